//! Decides whether a Python program's runs can be forked from a started interpreter, and what it loads first.
//!
//! Only the imports that open the source are loaded ahead. No statement runs
//! before those, so the program can't tell that they were made before the fork.

use std::fs;

use super::compile;
use super::definition::Language;
use super::lexer;
use super::source::Source;
use super::syntax::Syntax;
use super::tool::Tool;
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::environment::is_switched_on;
use crate::base::hash::Key;
use crate::sandbox::ForkServer;

const SERVER: &str = include_str!("fork_server.py");
const SERVER_FILE: &str = "sitecustomize.py";
/// Flags that leave the interpreter's start as the server expects it.
const KNOWN_FLAGS: [&str; 5] = ["-s", "-B", "-O", "-OO", "-u"];
/// Modules whose import touches no stream, starts nothing, and keeps no time or seed that a fork would repeat.
#[rustfmt::skip]
const PRELOADABLE: [&str; 38] = [
    "__future__", "abc", "array", "atexit", "bisect", "cmath", "collections", "collections.abc", "copy",
    "dataclasses", "datetime", "decimal", "enum", "fractions", "functools", "gc", "heapq", "io", "itertools",
    "json", "math", "numbers", "numpy", "operator", "os", "pprint", "queue", "random", "re", "statistics",
    "string", "struct", "sys", "threading", "time", "traceback", "types", "typing",
];
/// A program that works with processes or C's streams could tell a fork from a new process.
const TELLING_WORDS: [&str; 8] = [
    "/proc",
    "os.fork",
    "os.system",
    "popen",
    "subprocess",
    "multiprocessing",
    "ctypes",
    "getppid",
];

pub(super) fn server(
    cache: &Cache,
    language: &Language,
    tool: &Tool,
    source: &Source,
) -> Result<Option<ForkServer>> {
    if language.syntax != Syntax::Python
        || !is_switched_on("CAIRN_FORK")?
        || !is_python3(tool)
        || could_tell(source)
    {
        return Ok(None);
    }
    let Some(fixed_args) = usual_arguments(language) else {
        return Ok(None);
    };
    let folder = cache.get_or_fill("fork", &Key::new().with(SERVER), |entry| {
        compile::store(entry, SERVER_FILE, SERVER.as_bytes())
    })?;
    let is_whole = fs::read(folder.join(SERVER_FILE)).is_ok_and(|bytes| bytes == SERVER.as_bytes());
    let Some(path) = folder
        .to_str()
        .filter(|path| is_whole && !path.contains(':'))
    else {
        return Ok(None);
    };
    let preloads = opening_imports(source.text_of(&source.entry));
    Ok(Some(ForkServer {
        env: vec![
            ("PYTHONPATH".into(), path.into()),
            ("CAIRN_PRELOAD".into(), preloads.join(" ")),
        ],
        folder,
        fixed_args,
    }))
}

fn is_python3(tool: &Tool) -> bool {
    let name = tool.path.file_name().unwrap_or_default().to_string_lossy();
    tool.version.starts_with("Python 3.")
        || (tool.version.starts_with("PyPy") && name.starts_with("pypy3"))
}

fn could_tell(source: &Source) -> bool {
    source.files().any(|(_, bytes)| {
        let text = String::from_utf8_lossy(bytes);
        TELLING_WORDS.iter().any(|word| text.contains(word))
    })
}

/// How many arguments the interpreter gets, if it is started in a way that the server knows.
fn usual_arguments(language: &Language) -> Option<usize> {
    let [tool, middle @ .., entry] = &language.run[..] else {
        return None;
    };
    let mut flags = Vec::new();
    for word in middle {
        if word == "{flags}" {
            flags.extend(language.flags.iter().chain(&language.extra_flags));
        } else {
            flags.push(word);
        }
    }
    // A seed drawn at the start would be the same in every run.
    let has_fixed_hashes = language
        .env
        .get("PYTHONHASHSEED")
        .is_some_and(|seed| seed.parse::<u32>().is_ok());
    let is_usual = tool == "{tool}"
        && entry == "{entry}"
        && flags
            .iter()
            .all(|flag| KNOWN_FLAGS.contains(&flag.as_str()))
        && flags.iter().any(|flag| *flag == "-s")
        && has_fixed_hashes
        && !language.env.contains_key("PYTHONPATH");
    is_usual.then_some(flags.len() + 1)
}

/// The modules that the source imports before it does anything else, as far as they are safe to load ahead.
fn opening_imports(text: &str) -> Vec<String> {
    let masked = lexer::mask(text.trim_start_matches('\u{feff}'), Syntax::Python);
    let statements = masked.split(['\n', '\r', ';']).map(str::trim);
    // What masking leaves of a comment or a docstring.
    let is_blank = |statement: &str| statement.chars().all(|each| "\"' \t".contains(each));
    let mut modules = Vec::new();
    for statement in statements.filter(|statement| !is_blank(statement)) {
        let names = match statement.split_once(' ') {
            Some(("import", names)) => names.split(',').collect(),
            Some(("from", rest)) => vec![rest],
            _ => return modules,
        };
        for name in names {
            match name.split_whitespace().next() {
                Some(name) if PRELOADABLE.contains(&name) => modules.push(name.to_owned()),
                _ => return modules,
            }
        }
    }
    modules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_imports_before_any_other_statement_are_loaded_ahead() {
        for (text, modules) in [
            (
                "#!/bin/python\n'''import re\n'''\nimport sys, numpy as np # x\r\nfrom math import *\n",
                "sys numpy math",
            ),
            ("import os; os.environ['A'] = '1'\nimport numpy", "os"),
            ("import re, mine, json", "re"),
            ("if 0:\n    import re", ""),
            ("from . import re", ""),
        ] {
            assert_eq!(opening_imports(text).join(" "), modules, "{text}");
        }
    }
}
