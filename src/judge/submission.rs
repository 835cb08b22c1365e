//! Judges one source on one problem: builds it, runs the tests, and gives the verdict and score.

use super::build::{build, check_arguments};
use super::options::{OnTest, Options};
use super::scoring::{self, max_score, score};
use super::{Context, schedule};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Event, Judgement, Verdict};
use crate::base::text;
use crate::language::{Build, Source};
use crate::problem::Problem;

/// Judges `source`. A compile error and a judge error are verdicts; `Err` means
/// that the call can't be served, as when the language is not installed.
pub fn judge(
    cx: &Context,
    problem: &Problem,
    source: &Source,
    options: &Options,
) -> Result<Judgement> {
    judge_watched(cx, problem, source, options, &|_| cx.emit(Event::Step))
}

pub(super) fn judge_watched(
    cx: &Context,
    problem: &Problem,
    source: &Source,
    options: &Options,
    on_test: OnTest,
) -> Result<Judgement> {
    if problem.tests.is_empty() {
        return Err(
            Diagnostic::input(format!("`{}` has no tests", problem.id)).in_file(&problem.root)
        );
    }
    let mut judgement = Judgement {
        problem: problem.id.clone(),
        language: source.language().to_owned(),
        verdict: Verdict::CompileError,
        score: 0.0,
        max_score: max_score(problem),
        sandbox: cx.sandbox.level(),
        message: String::new(),
        limits: problem.limits,
        compiler: cx.toolchain.version(source.language())?,
        worker: None,
        source_hash: source.hash(),
        sanitized: options.sanitize,
        total_tests: problem.tests.len(),
        subtasks: Vec::new(),
        package_verdict: Verdict::CompileError,
        tests: Vec::new(),
    };
    cx.stage("compiling", 0);
    let outcome = build(cx, problem, source, options.sanitize).and_then(|build| match build {
        Build::Built(program) => {
            judgement.tests = schedule::run(cx, problem, &program, options, on_test)?;
            check_arguments(cx, problem, source, &judgement.tests)?;
            conclude(cx, problem, options, &mut judgement)
        }
        Build::Failed(message) => {
            judgement.message = message;
            Ok(())
        }
    });
    match outcome {
        Err(error) if error.fault() == Fault::Input => return Err(error),
        Err(error) => {
            judgement.verdict = Verdict::JudgeError;
            judgement.package_verdict = Verdict::JudgeError;
            judgement.message = text::escape(error.to_string().as_bytes());
        }
        Ok(()) => {}
    }
    Ok(judgement)
}

fn conclude(
    cx: &Context,
    problem: &Problem,
    options: &Options,
    judgement: &mut Judgement,
) -> Result<()> {
    // With a judge error anywhere the score is unknown, so it outranks an earlier failure.
    if let Some(broken) = judgement
        .tests
        .iter()
        .find(|test| test.verdict == Verdict::JudgeError)
    {
        return Err(Diagnostic::judge(broken.message.clone()));
    }
    let mut verdicts = judgement.tests.iter().map(|test| test.verdict);
    judgement.verdict = verdicts
        .find(|verdict| !verdict.is_accepted())
        .unwrap_or(Verdict::Accepted);
    judgement.package_verdict = judgement.verdict;
    // A few chosen tests say nothing about the score.
    if options.only.is_empty() {
        let root = score(cx, problem, &judgement.tests)?;
        judgement.score = root.score;
        if root.max_score.is_none() {
            judgement.max_score = judgement.max_score.max(root.score);
        }
        judgement.package_verdict = root.verdict.unwrap_or(judgement.verdict);
        judgement.subtasks = scoring::subtasks(problem, root);
    }
    Ok(())
}
