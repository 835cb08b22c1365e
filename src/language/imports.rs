//! Finds the headers and modules that a source includes or imports.

use std::path::{Component, Path, PathBuf};

use super::lexer;
use super::syntax::Syntax;
use crate::base::files::split_extension;

/// The name in one `#include` line, and what follows it.
pub(super) fn include_on(line: &str) -> Option<(&str, &str)> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("include")?
        .trim_start();
    rest.strip_prefix('"')
        .and_then(|rest| rest.split_once('"'))
        .or_else(|| rest.strip_prefix('<')?.split_once('>'))
}

/// The name of a preprocessor's directive, and what follows it.
pub(super) fn directive_on(line: &str) -> Option<(&str, &str)> {
    let rest = line.trim_start().strip_prefix('#')?.trim_start();
    let end = rest.find(|each: char| !each.is_ascii_alphabetic());
    let (name, rest) = rest.split_at(end.unwrap_or(rest.len()));
    Some((name, rest.trim()))
}

pub(super) fn includes(text: &str) -> impl Iterator<Item = &str> {
    text.lines().filter_map(include_on).map(|(name, _)| name)
}

/// Relative paths of the files that `text` may mean.
pub fn references(text: &str, stem: &str, syntax: Syntax) -> Vec<String> {
    let mut names: Vec<String> = match syntax {
        Syntax::C | Syntax::Cpp => includes(text).map(str::to_owned).collect(),
        Syntax::Python => lexer::mask(text, syntax)
            .split(['\n', ';'])
            .flat_map(python_imports)
            .collect(),
        Syntax::Rust => {
            let masked = lexer::mask(text, syntax);
            let tokens = lexer::tokens(&masked);
            let modules = tokens
                .windows(3)
                .filter(|words| words[0].text == "mod" && words[2].text == ";");
            let paths = |name| {
                [
                    format!("{name}.rs"),
                    format!("{name}/mod.rs"),
                    format!("{stem}/{name}.rs"),
                    format!("{stem}/{name}/mod.rs"),
                ]
            };
            let named = lexer::find(&tokens, &["[", "path", "="])
                .chain(lexer::find(&tokens, &["include", "!", "("]))
                .filter_map(|at| lexer::string_at(text, &tokens, at + 3));
            let modules = modules.flat_map(|words| paths(words[1].text));
            modules.chain(named.map(str::to_owned)).collect()
        }
        Syntax::JavaScript => {
            let relative = text
                .split(['"', '\''])
                .filter(|word| word.starts_with("./") || word.starts_with("../"));
            relative
                .flat_map(|name| {
                    [
                        name.into(),
                        format!("{name}.js"),
                        format!("{name}/index.js"),
                    ]
                })
                .collect()
        }
        Syntax::Java | Syntax::Other => Vec::new(),
    };
    names.retain(|name| !name.starts_with('/'));
    names.sort();
    names.dedup();
    names
}

fn python_imports(statement: &str) -> Vec<String> {
    let statement = statement.trim_start();
    let (package, names) = match statement
        .strip_prefix("from ")
        .and_then(|rest| rest.split_once(" import "))
    {
        Some((package, names)) => (package.trim(), names),
        None => ("", statement.strip_prefix("import ").unwrap_or_default()),
    };
    let mut files = Vec::new();
    for name in names
        .split(',')
        .filter_map(|name| name.trim_start_matches([' ', '(']).split([' ', ')']).next())
    {
        let mut path = String::new();
        for part in package
            .split('.')
            .chain(name.split('.'))
            .filter(|part| !part.is_empty())
        {
            files.extend([
                format!("{path}{part}.py"),
                format!("{path}{part}/__init__.py"),
            ]);
            path = format!("{path}{part}/");
        }
    }
    files
}

/// Whether `text` seems to include or import `file`, in whichever folder that lies.
///
/// Unlike `references`, this serves files whose folders may have been lost on upload.
pub fn mentions(text: &str, family: &str, file: &str) -> bool {
    let mut stems = file.rsplit('/').map(|part| split_extension(part).0);
    let module = stems
        .find(|stem| !matches!(*stem, "mod" | "__init__"))
        .unwrap_or_default();
    if !text.contains(module) {
        return false;
    }
    let names_module = |line: &str| {
        line.split(|each: char| !(each.is_alphanumeric() || "_-".contains(each)))
            .any(|word| word == module)
    };
    let same_name = |path: &str| path.rsplit('/').next() == file.rsplit('/').next();
    let mut lines = text.lines().map(str::trim_start);
    match family {
        "c" => includes(text).any(|name| same_name(name) && text.contains(&format!("\"{name}\""))),
        "rust" => lexer::has_pair(text, family, |first, second| {
            first == "mod" && second == module
        }),
        "java" | "kotlin" => {
            let is_defined = lexer::has_pair(text, family, |first, second| {
                first == "class" && second == module
            });
            !is_defined && lexer::has_pair(text, family, |_, word| word == module)
        }
        "python" => lines.any(|line| {
            (line.starts_with("import ") || line.starts_with("from ")) && names_module(line)
        }),
        _ => lines.any(|line| {
            ["require", "import", "from"]
                .iter()
                .any(|word| line.contains(word))
                && names_module(line)
        }),
    }
}

/// Resolves `.` and `..` without asking the disk.
pub fn normalise(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        match part {
            Component::ParentDir => _ = plain.pop(),
            Component::CurDir => {}
            _ => plain.push(part),
        }
    }
    plain
}
