//! Checks that a problem's tests suit the way in which they are run and compared.
//!
//! A pattern that fits no answer, or a call that is not Python, would fail every student.

use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::judge::Context;
use crate::judge::compare::Rules;
use crate::language::{Build, BuildOptions, SourceOptions};
use crate::problem::{Calls, Problem, Test};

const MAX_BYTES: u64 = 1024 * MIB;
const CALLS_PER_BUILD: usize = 500;

/// Before any reference runs on them.
pub(super) fn check_calls(cx: &Context, problem: &Problem) -> Result<()> {
    let Some(Calls { setup }) = &problem.rules.calls else {
        return Ok(());
    };
    // With a queue, this machine may have no Python.
    if cx.toolchain.version("python").is_err() {
        return Ok(());
    }
    for tests in problem.tests.chunks(CALLS_PER_BUILD) {
        let mut files = vec![("setup.py".to_owned(), setup.clone().into_bytes())];
        for test in tests {
            let call = text::read(&test.input, 4 * MIB)?;
            if call.trim().is_empty() {
                let error = Diagnostic::input(format!("test `{}` holds no call", test.name));
                return Err(error.in_file(&test.input));
            }
            files.push((format!("test {}.py", test.name), call.trim().into()));
        }
        let options = SourceOptions {
            language: Some("python".into()),
            entry: Some("setup.py".into()),
            ..SourceOptions::default()
        };
        let source = cx.toolchain.source(&problem.id, files, &options)?;
        let options = BuildOptions {
            limits: problem.compile_limits,
            sanitize: false,
        };
        if let Build::Failed(message) = cx.toolchain.build(&source, &options)? {
            let what = format!(
                "a call or the setup of `{}` is not valid Python",
                problem.id
            );
            return Err(Diagnostic::input(what).cause(message));
        }
    }
    Ok(())
}

pub(super) fn check_answers(cx: &Context, problem: &Problem) -> Result<()> {
    let mut unfit: Vec<(&Test, &Path)> = Vec::new();
    for alike in problem
        .tests
        .chunk_by(|a, b| a.checker_args == b.checker_args)
    {
        let rules = Rules::parse(&alike[0].checker_args)?;
        for test in alike.iter().filter(|_| rules.reads_values()) {
            if let Some(path) = &test.answer
                && !rules.finds_values_in(&text::read_bytes(path, MAX_BYTES)?)
            {
                unfit.push((test, path));
            }
        }
    }
    let Some(&(test, path)) = unfit.first() else {
        return Ok(());
    };
    let (id, name) = (&problem.id, &test.name);
    let answer = text::shorten(text::read(path, MAX_BYTES)?.trim(), 100);
    let answer = text::escape_line(answer.as_bytes());
    let is_pattern = test.checker_args.iter().any(|flag| flag == "pattern");
    let lack = if is_pattern {
        "nothing that fits the pattern"
    } else {
        "no number"
    };
    if problem.rules.calls.is_some() {
        let what = format!("test `{name}` of `{id}` expects something that is not a Python value");
        return Err(Diagnostic::input(what)
            .cause(format!("found `{answer}`"))
            .fix("write what the call returns, with quotes around text; what it prints is not compared"));
    }
    if unfit.len() == problem.tests.len() {
        return Err(
            Diagnostic::input(format!("the answers of `{id}` hold {lack}"))
                .cause(format!("that of `{name}` is `{answer}`"))
                .fix("answers are read as outputs are, so they need the same wording"),
        );
    }
    cx.warn(&format!(
        "in {} of `{id}`, such as `{name}`, the answer holds {lack}; there the whole output is compared",
        text::count(unfit.len(), "test")
    ));
    Ok(())
}
