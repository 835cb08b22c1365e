//! Adds the fork loop and the probes' code to a source.

use crate::language::Source;
use crate::language::syntax::Syntax;
use crate::problem::{Problem, TaskType};

const C: &str = include_str!("drivers/cairn_probes.h");
const RUST: &str = include_str!("drivers/cairn_probes.rs");
const PYTHON: &str = include_str!("drivers/cairn_probes.py");

/// Whether a fork loop can stand in for ordinary runs of `source`.
pub fn fits(problem: &Problem, source: &Source) -> bool {
    let has_driver = problem.signature.is_some() && !source.is_whole_program();
    let language_fits = match source.syntax() {
        Syntax::C | Syntax::Cpp => true,
        Syntax::Rust => cfg!(feature = "analysis") && !has_driver,
        Syntax::Python => source.language() != "python2" && !has_driver,
        _ => false,
    };
    let uses_files = problem.input_file.is_some() || problem.output_file.is_some();
    let is_one_process = matches!(problem.task_type, TaskType::Batch | TaskType::OutputOnly);
    language_fits
        && !uses_files
        && is_one_process
        && problem.interactor.is_none()
        && problem.passes <= 1
}

/// `source` with `text` as its main file, which holds probes for so many sites.
pub fn attach(source: &Source, text: &str, sites: usize) -> Source {
    let inserted =
        |at: usize, line: &str| source.with_main_text([&text[..at], line, &text[at..]].concat());
    match source.syntax() {
        Syntax::Rust => source.with_main_text(format!(
            "{text}\nextern crate self as cairn_root;\n#[allow(warnings)]\nmod cairn_probes {{\n{RUST}\nconst SITES: usize = {sites};\n}}\n"
        )),
        Syntax::Python => {
            let start = format!("__import__('cairn_probes').start({sites})\n");
            let mut source = inserted(after_future_imports(text), &start);
            source.add_file("cairn_probes.py", PYTHON.into());
            source
        }
        _ => {
            let streams = u8::from(text.contains("<iostream>") || text.contains("stdc++.h"));
            let include = format!("#define CAIRN_SITES {sites}\n#define CAIRN_STREAMS {streams}\n#include \"cairn_probes.h\"\n");
            let mut source = inserted(after_precompiled_header(text), &include);
            source.add_file("cairn_probes.h", C.into());
            source
        }
    }
}

fn end_of_line(text: &str, at: usize) -> usize {
    text[at..].find('\n').map_or(0, |length| at + length + 1)
}

fn after_future_imports(text: &str) -> usize {
    let last = text.rfind("from __future__ import");
    last.map_or(0, |at| end_of_line(text, at))
}

/// A line ahead of `<bits/stdc++.h>` would cost the precompiled header; a macro ahead of ours could break it.
fn after_precompiled_header(text: &str) -> usize {
    let Some(at) = text.find("bits/stdc++.h") else {
        return 0;
    };
    let before = &text[..at];
    let in_comment = before.rfind("/*") > before.rfind("*/");
    if in_comment || before.contains("define") || before.contains("#if") {
        return 0;
    }
    end_of_line(text, at)
}
