//! Takes a share off the score of a C or C++ program for a memory error or a leak.
//!
//! The tests that it passed run again on a build with AddressSanitizer. That build is slower and
//! larger, so only its two exit codes count, never its time, memory or output. What is said of a
//! finding is in our own words, since the program could put a hidden test into the report.

use super::build::build_with_memory_check;
use super::{Context, TestRunner};
use crate::base::diagnostic::Result;
use crate::base::model::{Crash, Deduction, Judgement, MIB, MemoryFault, TestResult, Verdict};
use crate::language::{Source, memory_check};
use crate::problem::Problem;

/// The sanitizer's names for errors, or parts of them, and ours.
const ERRORS: [(&str, &str); 8] = [
    ("use-after-free", "memory is used after it was freed"),
    ("double-free", "memory is freed twice"),
    (
        "not malloc()-ed",
        "something is freed that was never allocated",
    ),
    (
        "mismatch",
        "memory is freed in a way that does not match its allocation",
    ),
    (
        "heap-buffer-overflow",
        "a read or write goes outside an allocated block",
    ),
    (
        "container-overflow",
        "a read or write goes past the end of a vector",
    ),
    ("stack-use-after", "a local variable is used after its end"),
    ("-buffer-", "a read or write goes outside an array"),
];

pub(super) fn deductions(
    cx: &Context,
    problem: &Problem,
    source: &Source,
    judgement: &Judgement,
) -> Result<Vec<Deduction>> {
    let rules = &problem.rules;
    let passed = judgement.tests.iter().filter(|it| it.verdict.is_accepted());
    let passed: std::collections::HashSet<&str> = passed.map(|it| it.name.as_str()).collect();
    let applies = rules.checks_memory() && memory_check::suits(source) && !source.is_jurys();
    if !applies || passed.is_empty() {
        return Ok(Vec::new());
    }
    cx.stage("checking memory", 0);
    let program = build_with_memory_check(cx, problem, source)?;
    let mut roomy = problem.clone();
    roomy.rules.any_exit_code = false;
    roomy.limits.cpu_ms *= 10;
    roomy.limits.memory_bytes = roomy.limits.memory_bytes * 4 + 512 * MIB;
    let mut runner = TestRunner::new(&cx.without_margin(), &roomy, &program)?;

    let mut open = vec![
        (
            memory_check::ERROR_CODE,
            MemoryFault::Error,
            rules.memory_errors,
        ),
        (
            memory_check::LEAK_CODE,
            MemoryFault::Leak,
            rules.memory_leaks,
        ),
    ];
    open.retain(|&(_, _, share)| share > 0.0);
    let mut found = Vec::new();
    let mut has_crashed = false;
    for test in problem.tests.iter().filter(|it| passed.contains(&*it.name)) {
        let result = runner.run(test)?;
        let is_shown = |&(code, ..): &(i32, _, _)| result.crash == Some(Crash::ExitCode(code));
        if let Some(index) = open.iter().position(is_shown) {
            let (_, fault, share) = open.remove(index);
            found.push(Deduction {
                fault,
                share,
                test: test.name.clone(),
                message: describe(fault, &result, source),
            });
        } else {
            has_crashed |= result.verdict == Verdict::RuntimeError;
        }
        if open.is_empty() {
            break;
        }
    }
    // Where the sanitizer can't start, every program would seem clean.
    if has_crashed && found.is_empty() {
        let check = || {
            let toolchain = &cx.toolchain;
            toolchain.check_runtime(source.language(), roomy.limits, true, Verdict::RuntimeError)
        };
        cx.run_lock.among_others(check).0?;
    }
    Ok(found)
}

fn describe(fault: MemoryFault, result: &TestResult, source: &Source) -> String {
    let known = ERRORS
        .iter()
        .find(|(name, _)| result.message.contains(name));
    let (what, link) = match (fault, known) {
        (MemoryFault::Leak, _) => ("memory is never freed", "; it was allocated at"),
        (MemoryFault::Error, Some((_, words))) => (*words, ", at"),
        (MemoryFault::Error, None) => ("memory is used that is not the program's", ", at"),
    };
    match place_in(&result.message, source) {
        Some(place) => format!("{what}{link} {place}"),
        None => what.into(),
    }
}

/// The `file:line` that ends a crash's explanation, if the source has such a line.
fn place_in<'a>(message: &'a str, source: &Source) -> Option<&'a str> {
    let (_, place) = message.rsplit_once(", at ")?;
    let (file, line) = place.rsplit_once(':')?;
    let (_, text) = source.texts().find(|(name, _)| *name == file)?;
    let line: usize = line.parse().ok()?;
    (line <= text.lines().count() && place == format!("{file}:{line}")).then_some(place)
}
