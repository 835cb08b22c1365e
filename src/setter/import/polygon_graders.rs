//! Finds the languages for which a Polygon resource is a part of every solution.

use super::polygon_xml::File;
use crate::base::files;

/// Polygon's name for a family of compilers, the package format's code, and the extensions.
const LANGUAGES: [(&str, &str, &[&str]); 9] = [
    ("cpp", "cpp", &["cpp", "cc", "cxx", "h", "hpp"]),
    ("c", "c", &["c", "h"]),
    ("java", "java", &["java"]),
    ("python", "python3", &["py"]),
    ("kotlin", "kotlin", &["kt"]),
    ("rust", "rust", &["rs"]),
    ("go", "go", &["go"]),
    ("pas", "pascal", &["pas"]),
    ("csharp", "csharp", &["cs"]),
];

/// The folders under `include/` that take the file. `for-types` is a list such as `cpp.*;java8`.
pub fn include_folders(file: &File) -> Vec<&'static str> {
    let families: Vec<&str> = file
        .for_types
        .split([';', ',', ' '])
        .filter(|pattern| !pattern.is_empty())
        .filter_map(|pattern| {
            pattern
                .split(|next: char| !next.is_ascii_alphabetic())
                .next()
        })
        .collect();
    let extension = files::split_extension(&file.path).1;
    let takes_it = |family: &str, extensions: &[&str]| {
        if families.iter().all(|family| family.is_empty()) {
            let is_code = LANGUAGES
                .iter()
                .any(|(_, _, known)| known.contains(&extension));
            !is_code || extensions.contains(&extension)
        } else {
            families.contains(&family)
        }
    };
    LANGUAGES
        .iter()
        .filter(|(family, _, extensions)| takes_it(family, extensions))
        .map(|&(_, code, _)| code)
        .collect()
}
