//! Checks the checker and the stored answers.

use std::fs;

use super::json::Check;
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::model::Verdict;
use crate::base::text;
use crate::judge::{self, Context, OutputChecker};
use crate::problem::{Package, Problem, Severity};
use crate::testset::jury::JurySubmission;

/// Outputs that some contestant will surely send.
const JUNK: [(&str, &[u8]); 2] = [
    ("an empty output", b""),
    ("garbage", b"(?!) \xff\x00 -1e999 nan\n#\n"),
];

/// Tries the checker on junk and on the package's example outputs. Also returns
/// what keeps any submission from being judged, such as a checker that won't build.
pub fn check_checker(
    cx: &Context,
    package: &Package,
) -> Result<(Option<Check>, Option<Diagnostic>)> {
    let problem = &package.problem;
    let mut check = Check::new("checker");
    let programs = problem
        .checkers
        .iter()
        .chain(&problem.interactor)
        .map(|checker| &checker.program);
    if let Some(error) = programs
        .chain(&problem.grader)
        .chain(problem.manager().map(|manager| &manager.program))
        .find_map(|program| judge::build_jury(cx, problem, program).err())
    {
        check.summary = "can't be run".into();
        match error.fault() {
            Fault::Input => check.skip(error.brief()),
            Fault::Judge => check.note(Severity::Fault, error.to_string()),
        }
        return Ok((Some(check), Some(error)));
    }
    if problem.interactor.is_some() || problem.manager().is_some() || problem.passes > 1 {
        check.summary = "builds".into();
        if !package.output_examples.is_empty() {
            check
                .skip("example outputs: they can't stand for an interaction or for several passes");
        }
        return Ok((Some(check), None));
    }
    if problem.checkers.is_empty() && package.output_examples.is_empty() {
        return Ok((None, None));
    }

    let mut checker = OutputChecker::new(cx, problem)?;
    let folder = cx.cache.temp_dir()?;
    let path = folder.path().join("junk");
    let tried = [problem.tests.first(), problem.tests.last()];
    for (what, bytes) in JUNK.into_iter().filter(|_| !problem.checkers.is_empty()) {
        fs::write(&path, bytes).or_judge("write", &path)?;
        let results = tried
            .iter()
            .flatten()
            .map(|test| checker.check(test, &path));
        match results.collect::<Result<Vec<_>>>() {
            Err(error) => check.note(Severity::Fault, format!("given {what}, {}", error.brief())),
            Ok(results) if results.iter().all(|result| result.verdict.is_accepted()) => {
                check.note(
                    Severity::Warning,
                    format!("it accepts {what} on the first test and on the last"),
                );
            }
            Ok(_) => {}
        }
    }
    for example in &package.output_examples {
        let name = &example.test.name;
        match checker.check(&example.test, &example.output) {
            Err(error) => check.note(Severity::Fault, format!("{name}.out: {}", error.brief())),
            Ok(result) if result.verdict.is_accepted() == example.valid => {}
            Ok(result) if example.valid => check.note(
                Severity::Fault,
                format!("{name}.out is rejected: {}", result.message),
            ),
            Ok(_) => check.note(Severity::Fault, format!("{name}.out is accepted")),
        }
    }
    let examples = text::count(package.output_examples.len(), "example output");
    check.summary = match (problem.checkers.len(), package.output_examples.len()) {
        (0, _) => format!("tried on {examples}"),
        (_, 0) => "tried on junk".into(),
        _ => format!("tried on junk and {examples}"),
    };
    Ok((Some(check), None))
}

/// Whether some accepted submission bears out each answer.
pub fn check_answers(problem: &Problem, jury: &[JurySubmission]) -> Check {
    let mut check = Check::new("answers");
    let accepted: Vec<_> = jury
        .iter()
        .filter(|submission| submission.expectation.is_accepted())
        .collect();
    let (mut confirmed, mut open) = (0, 0);
    for (index, test) in problem.tests.iter().enumerate() {
        let results: Vec<_> = accepted
            .iter()
            .filter_map(|submission| submission.runs[index].as_ref())
            .collect();
        let wrong = results
            .iter()
            .find(|result| result.verdict == Verdict::WrongAnswer);
        match wrong {
            _ if results.iter().any(|result| result.verdict.is_accepted()) => confirmed += 1,
            Some(result) => {
                let words = format!(
                    "no accepted submission agrees with {}: {}",
                    test.name, result.message
                );
                check.note(Severity::Fault, words.trim_end_matches([':', ' ']));
            }
            None => open += 1,
        }
        let size = test
            .answer
            .as_ref()
            .and_then(|path| path.metadata().ok())
            .map_or(0, |metadata| metadata.len());
        if size > problem.limits.output_bytes {
            let [size, limit] = [size, problem.limits.output_bytes].map(text::size);
            check.note(
                Severity::Warning,
                format!(
                    "the answer of {} has {size}; the output limit is {limit}",
                    test.name
                ),
            );
        }
    }
    if open > 0 {
        check.skip(format!(
            "no accepted submission gave an output for {}",
            text::count(open, "test")
        ));
    }
    check.summary = format!(
        "{confirmed} of {} agree with an accepted submission",
        problem.tests.len()
    );
    check
}
