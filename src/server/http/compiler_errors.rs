//! Finds the lines of a source that a compiler's message blames, for the editor to mark.

use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;
use serde::Serialize;

use crate::server::contest::SourceFile;

/// `a.c:3:5: error: …`, `A.java:3: error: …`, ` --> a.rs:3:5`, or Node's bare `a.js:3`.
static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"^(?<arrow>\s*--> )?(?<file>\S[^:]*):(?<line>\d+)(?::\d+)?(?:: *(?<words>.*))?$")
        .expect("the pattern is valid")
});
static PYTHON_PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"^\s*File "(?<file>[^"]+)", line (?<line>\d+)"#).expect("the pattern is valid")
});

/// A source, with what its compiler said of its lines.
#[derive(Serialize)]
pub struct MarkedSource<'a> {
    source: &'a str,
    errors: Vec<LineError<'a>>,
}

#[derive(Debug, PartialEq, Eq, Serialize)]
struct LineError<'a> {
    /// From 1.
    line: usize,
    words: &'a str,
}

impl<'a> MarkedSource<'a> {
    pub fn new(file: &'a SourceFile, message: &'a str) -> Self {
        Self {
            source: &file.text,
            errors: errors(&file.name, message),
        }
    }

    pub fn json(&self) -> String {
        serde_json::to_string(self).unwrap_or_default()
    }
}

fn errors<'a>(file_name: &str, message: &'a str) -> Vec<LineError<'a>> {
    let lines: Vec<&str> = message.lines().collect();
    let error_at = |index: usize| {
        let text = lines[index];
        let place = PYTHON_PLACE
            .captures(text)
            .or_else(|| PLACE.captures(text))?;
        // rustc explains before the place, and interpreters after it.
        let words = match (place.name("arrow"), place.name("words")) {
            (Some(_), _) => lines[..index].last()?,
            (_, Some(words)) => words.as_str(),
            _ => lines[index..].iter().find(|it| it.contains("Error: "))?,
        };
        let is_remark = ["warning", "note", "help", "required "]
            .iter()
            .any(|start| words.starts_with(start));
        let line = place["line"].parse().ok()?;
        (!is_remark && is_main_file(&place["file"], file_name)).then_some(LineError { line, words })
    };
    (0..lines.len()).filter_map(error_at).collect()
}

/// A Java source is compiled under the name of its class.
fn is_main_file(path: &str, file_name: &str) -> bool {
    let is_java = |name: &str| name.ends_with(".java") && !name.contains("cairn_");
    let is_same = Path::new(path).file_name() == Path::new(file_name).file_name();
    is_same || (is_java(path) && is_java(file_name))
}
