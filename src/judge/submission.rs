//! Judges one source on one problem: builds it, runs the tests, and gives the verdict and score.
//!
//! A failure stands only if what ran was whole and its language works here. After
//! damage to the cache, what was lost is made again and the source is judged anew.

use std::sync::Arc;

use super::build::{announce_build, build, check_arguments, check_runtime};
use super::cache_watch::CacheWatch;
use super::options::{OnTest, Options};
use super::scoring::{self, max_score, score};
use super::{Context, course_rules, memory_check, schedule};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Event, Judgement, Verdict};
use crate::base::text;
use crate::language::{Build, Source};
use crate::problem::Problem;

/// How often a source is judged while the cache keeps being damaged.
const ATTEMPTS: usize = 3;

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
    let refusal = course_rules::language_refusal(cx, problem, source);
    // A language that is not allowed need not be installed.
    let compiler = match refusal {
        Some(_) => String::new(),
        None => cx.toolchain.compiler_of(source)?,
    };
    let mut judgement = Judgement {
        problem: problem.id.clone(),
        language: source.language().to_owned(),
        verdict: Verdict::CompileError,
        score: 0.0,
        max_score: max_score(problem),
        sandbox: cx.sandbox.level(),
        message: String::new(),
        limits: problem.limits,
        compiler,
        worker: None,
        source_hash: source.hash(),
        sanitized: options.sanitize && cx.toolchain.can_sanitize(source),
        total_tests: problem.tests.len(),
        subtasks: Vec::new(),
        package_verdict: Verdict::CompileError,
        tests: Vec::new(),
        deductions: Vec::new(),
    };
    if let Some(message) = refusal {
        judgement.message = message;
        return Ok(judgement);
    }
    let outcome = judge_on_whole_cache(cx, problem, &mut judgement, |cx, judgement| {
        announce_build(cx, source);
        check_arguments(cx, problem, source)?;
        match build(cx, problem, source, options.sanitize)? {
            Build::Built(program) => {
                if let Some(message) = course_rules::name_refusal(problem, source)? {
                    judgement.message = message;
                    return Ok(());
                }
                judgement.tests = schedule::run(cx, problem, &program, options, on_test)?;
                check_runtime(cx, source, judgement)?;
                conclude(cx, problem, options, judgement)?;
                judgement.deductions = memory_check::deductions(cx, problem, source, judgement)?;
                judgement.score *= judgement.kept_share();
                Ok(())
            }
            Build::Failed(message) => {
                judgement.message = message;
                Ok(())
            }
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

/// Has `attempt` fill in `judgement`, afresh each time that the cache may be to blame for a failure.
fn judge_on_whole_cache(
    cx: &Context,
    problem: &Problem,
    judgement: &mut Judgement,
    attempt: impl Fn(&Context, &mut Judgement) -> Result<()>,
) -> Result<()> {
    let damaged = |cause: String| {
        Diagnostic::judge("files in the cache were deleted or changed during the run")
            .cause(cause)
            .fix("leave the cache alone while cairn runs, then judge again")
    };
    let mut cause = format!("it happened {ATTEMPTS} times in a row");
    for _ in 0..ATTEMPTS {
        let mut watch = CacheWatch::new(&cx.cache, problem);
        if !watch.began_whole() {
            let restored = cx.restore(&problem.root);
            watch = CacheWatch::new(&cx.cache, problem);
            if !watch.began_whole() {
                let why = restored.err().map(|error| format!(": {}", error.brief()));
                cause = format!(
                    "the problem's files can't be made again{}",
                    why.unwrap_or_default()
                );
                continue;
            }
        }
        let watch = Arc::new(watch);
        let mut watched = cx.clone();
        watched.cache_watch = Some(watch.clone());
        let mut fresh = judgement.clone();
        let outcome = attempt(&watched, &mut fresh);
        let passed = outcome.is_ok() && fresh.verdict.is_accepted() && watch.began_whole();
        let is_full_score = !problem.scored || fresh.score >= fresh.max_score;
        if (passed && is_full_score) || watch.stayed_whole(problem, &fresh.tests) {
            *judgement = fresh;
            return outcome;
        }
    }
    Err(damaged(cause))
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
