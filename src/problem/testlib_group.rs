//! Tells a testlib program that asks for them the testset and the group of a test, as Polygon does.

use std::path::Path;

use super::model::{Checker, Problem, Protocol};
use crate::base::model::MIB;
use crate::base::{files, text};

/// Whether the source at `path` reads its group or testset from `object`, such as `validator`.
pub fn asks_for_group(path: &Path, object: &str) -> bool {
    let inside = files::files_under(path).unwrap_or_default().into_iter();
    let mut sources = inside.map(|(_, path)| path).chain([path.to_owned()]);
    sources.any(|source| {
        let asks = |code: String| code_asks_for_group(&code, object);
        !source.ends_with("testlib.h") && text::read(&source, MIB).is_ok_and(asks)
    })
}

pub fn code_asks_for_group(code: &str, object: &str) -> bool {
    let calls = ["group", "testset"].map(|call| format!("{object}.{call}("));
    calls.iter().any(|call| code.contains(call))
}

pub fn checker_asks_for_group(problem: &Problem) -> bool {
    let asks = |checker: &Checker| {
        checker.protocol == Protocol::Testlib && asks_for_group(&checker.program.path, "checker")
    };
    problem.checkers.iter().any(asks)
}

/// Adds to `args` each of `--testset` and `--group` that they lack, for the test named `test`.
pub fn add_group(args: &mut Vec<String>, test: &str) {
    let group = match Vec::from_iter(test.split('/'))[..] {
        ["secret", group, _, ..] | [group @ "sample", ..] => Some(group),
        _ => None,
    };
    for (flag, value) in [("--testset", Some("tests")), ("--group", group)] {
        if let Some(value) = value.filter(|_| args.iter().all(|arg| arg != flag)) {
            args.extend([flag.to_owned(), value.to_owned()]);
        }
    }
}
