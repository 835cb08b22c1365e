//! Polygon's names for languages.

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

/// The folders under `include/` that take a resource. `for_types` is a list such as `cpp.*;java8`.
pub fn include_folders(path: &str, for_types: &str) -> Vec<&'static str> {
    let families: Vec<&str> = for_types
        .split([';', ',', ' '])
        .filter(|pattern| !pattern.is_empty())
        .filter_map(|pattern| {
            pattern
                .split(|next: char| !next.is_ascii_alphabetic())
                .next()
        })
        .collect();
    let extension = files::split_extension(path).1;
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

/// The family of compilers for a folder under `include/`.
pub fn family_of_code(code: &str) -> Option<&'static str> {
    let (family, ..) = LANGUAGES.iter().find(|(_, own, _)| *own == code)?;
    Some(family)
}

/// The `type` of a source.
pub fn compiler_of(path: &str) -> &str {
    match files::split_extension(path).1 {
        "cpp" | "cc" | "cxx" => "cpp.g++17",
        "c" => "c.gcc",
        "java" => "java11",
        "py" | "py3" => "python.3",
        "py2" => "python.2",
        "kt" => "kotlin",
        "rs" => "rust",
        "pas" => "pas.fpc",
        "cs" => "csharp.mono",
        other => other,
    }
}
