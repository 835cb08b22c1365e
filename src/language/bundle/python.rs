//! Puts a Python source's local modules ahead of it, as strings that `import` finds.
//!
//! So each module keeps its own names, and runs when it is first imported, as it did before.

use std::collections::BTreeMap;
use std::path::Path;

use super::model::Bundle;
use crate::language::source::Source;
use crate::language::syntax::Syntax;
use crate::language::{lexer, python};

const IMPORTER: &str = include_str!("importer.py");

pub fn bundle(source: &Source) -> Bundle {
    let home = Path::new(&source.main).with_file_name("");
    let mut inlined = Vec::new();
    // Whether each is a package, and its code.
    let mut modules: BTreeMap<String, (bool, &str)> = BTreeMap::new();
    for (file, text) in source.texts().filter(|(file, _)| *file != source.main) {
        let path = Path::new(file).strip_prefix(&home).unwrap_or(file.as_ref());
        let name = path.with_extension("").to_string_lossy().replace('/', ".");
        let package = name.strip_suffix(".__init__");
        modules.insert(package.unwrap_or(&name).into(), (package.is_some(), text));
        // A folder needs no `__init__.py` to be a package.
        for (end, _) in name.match_indices('.') {
            modules.entry(name[..end].into()).or_insert((true, ""));
        }
        inlined.push(file.to_owned());
    }
    let mut preamble = format!("{IMPORTER}\n\n_add_bundled_modules({{\n");
    for (name, (is_package, text)) in modules {
        let is_package = if is_package { "True" } else { "False" };
        let text = text.replace('\\', "\\\\").replace("\"\"\"", "\\\"\\\"\\\"");
        preamble += &format!("\"{name}\": ({is_package}, \"\"\"\\\n{text}\n\"\"\"),\n");
    }
    let main = python::without_coding_line(source.main_text().to_owned());
    let (first, rest) = main.split_at(end_of_opening(&main));
    Bundle {
        inlined,
        ..Bundle::of_text(format!("{first}{preamble}}})\n\n{rest}"))
    }
}

/// Past the `#!` line and the `__future__` imports, which must stay first.
fn end_of_opening(text: &str) -> usize {
    let masked = lexer::mask(text, Syntax::Python);
    let line_end = |at: usize| text[at..].find('\n').map_or(0, |length| at + length + 1);
    let Some(start) = masked.rfind("from __future__") else {
        return if text.starts_with("#!") {
            line_end(0)
        } else {
            0
        };
    };
    let is_bracketed = masked[start..]
        .lines()
        .next()
        .is_some_and(|it| it.contains('('));
    let closing = masked[start..].find(')').filter(|_| is_bracketed);
    line_end(start + closing.unwrap_or(0))
}
