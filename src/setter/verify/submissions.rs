//! Runs the jury's submissions, each on no more tests than its expectation needs.
//!
//! Those that must fit in the time limit go first, one at a time on all cores,
//! and settle the limit. The rest go side by side: they mostly end in one long
//! run, which more cores would not shorten.

use super::expectation::{self, assess, legacy_rule};
use super::json::SubmissionResult;
use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::base::{style, text};
use crate::judge::{Context, TestRunner};
use crate::problem::{Bound, Problem};
use crate::testset::jury::{self, JurySubmission, ScopedRule, SingleTestRunner, State};

/// Where timeouts are permitted, proving that no test gets another verdict could take
/// the whole limit on each. So that search ends after this many.
const ENOUGH_TIMEOUTS: usize = 2;
/// A run within this many times the limit may have been slowed by a busy machine.
const CLOSE_FACTOR: f64 = 1.5;

/// Runs all submissions, and returns the problem with its time limit settled.
pub fn run_all(
    cx: &Context,
    problem: &Problem,
    submissions: &mut [JurySubmission],
    all: bool,
) -> Result<Problem> {
    jury::measure(cx, problem, submissions, all)?;
    let was_open = problem.open_time_limit;
    let mut problem = problem.clone();
    if problem.open_time_limit
        && let Some(cpu_ms) = jury::limit_from_runs(&problem, submissions)
    {
        problem.limits.cpu_ms = cpu_ms;
    }
    problem.open_time_limit = false;

    let is_undecided = |it: &&mut JurySubmission| it.is_ready() && !it.is_cut_short;
    let mut ready: Vec<_> = submissions.iter_mut().filter(is_undecided).collect();
    // The longest first, so that no core is left alone with one at the end.
    ready.sort_by_key(|it| it.bounds(Bound::Upper).is_empty());
    let waiting = ready.iter().filter(|it| !it.expectation.is_accepted());
    let each = cx.with_jobs(cx.jobs / waiting.count().max(1));
    cx.stage("judging the other submissions", ready.len());
    jury::for_each_in_parallel(cx, ready, |submission| {
        // Timing ends at a failure. What follows it runs now, when a timeout costs little.
        let has_gaps = submission.runs.iter().any(Option::is_none);
        if was_open && has_gaps && submission.expectation.is_accepted() {
            submission.judge(&each, &problem, problem.limits.cpu_ms, all)?;
        }
        finish(&each, &problem, submission, all)
    })?;
    Ok(problem)
}

/// The result, or a skip for a submission that has neither met an expectation nor missed one.
pub fn result_of(cx: &Context, problem: &Problem, submission: &JurySubmission) -> SubmissionResult {
    let result = expectation::result_of(cx, problem, submission);
    let message = if submission.is_cut_short {
        let left_out = submission.runs.iter().filter(|run| run.is_none()).count();
        format!(
            "it takes up to {} a test, so it was not run on {}; state a time limit, or use --all",
            style::duration(result.cpu_ms),
            text::count(left_out, "test")
        )
    } else if let Some(verdict) = result.verdict
        && !result.ok
        && !submission.expectation.is_stated()
    {
        format!("it gets {verdict}, and the package does not say what to expect of it")
    } else {
        return result;
    };
    SubmissionResult {
        message,
        skipped: true,
        ok: false,
        verdict: None,
        score: None,
        ..result
    }
}

/// Runs what is still needed to tell whether the submission meets its expectation.
fn finish(
    cx: &Context,
    problem: &Problem,
    submission: &mut JurySubmission,
    all: bool,
) -> Result<()> {
    let expectation = submission.expectation;
    let limit = problem.limits.cpu_ms;
    let needs_judgement =
        all || problem.scored || expectation.overall.is_some() || !expectation.is_stated();
    if needs_judgement && !expectation.is_accepted() && submission.runs.iter().any(Option::is_none)
    {
        // Only a submission that must be too slow has to show by how much.
        let scopes = submission.bounds(Bound::Upper);
        let must_be_slow = scopes.iter().any(|covers| !covers.contains(&false));
        let stop = if must_be_slow && !problem.scored {
            jury::safety_limit(problem)
        } else {
            limit
        };
        submission.judge(&cx.without_margin(), problem, stop, all)?;
    }
    let misses = |submission: &JurySubmission| {
        submission.is_ready()
            && assess(cx, problem, submission).is_ok_and(|it| it.mismatch.is_some())
    };
    let mut rules = submission.rules.clone();
    if let Some(fallback) = legacy_rule(expectation, submission.runs.len())
        && misses(submission)
    {
        rules.push(fallback);
    }
    run_until_decided(cx, problem, submission, &rules)?;

    // These runs had no allowance for a busy machine, so a close miss is judged again with it.
    let close = limit as f64..CLOSE_FACTOR * limit as f64;
    let was_close = submission
        .runs
        .iter()
        .flatten()
        .any(|run| close.contains(&run.cpu_ms));
    if was_close && misses(submission) {
        submission.judge(cx, problem, limit, all)?;
        run_until_decided(cx, problem, submission, &rules)?;
    }
    for covers in submission.bounds(Bound::Upper) {
        measure_slowness(cx, problem, submission, &covers)?;
    }
    Ok(())
}

/// Runs tests, smallest first, until every rule is met or one is broken.
fn run_until_decided(
    cx: &Context,
    problem: &Problem,
    submission: &mut JurySubmission,
    rules: &[ScopedRule],
) -> Result<()> {
    let mut results = submission.results(problem);
    if rules
        .iter()
        .any(|rule| rule.forbidden_result(&results).is_some())
    {
        return Ok(());
    }
    let mut timeouts = results
        .iter()
        .flatten()
        .filter(|it| it.verdict == Verdict::TimeLimit)
        .count();
    let mut unmet: Vec<bool> = rules
        .iter()
        .map(|rule| rule.unmet_requirement(&results).is_some())
        .collect();
    let mut runner = SingleTestRunner::new(cx, problem);
    for index in submission.remaining_tests(problem) {
        let covering = rules
            .iter()
            .zip(&unmet)
            .filter(|(rule, _)| rule.covers[index]);
        let limits =
            covering.filter_map(|(rule, &unmet)| limit_needed(problem, rule, unmet, timeouts));
        let Some(limit) = limits.max() else { continue };
        runner.run(submission, index, limit)?;
        let Some(run) = &submission.runs[index] else {
            break;
        };
        let result = jury::under_limit(run, problem.limits.cpu_ms);
        if result.verdict == Verdict::TimeLimit {
            timeouts += 1;
        }
        results[index] = Some(result.clone());
        for (rule, unmet) in rules.iter().zip(&mut unmet) {
            if !rule.covers[index] {
                continue;
            }
            if rule.forbids(&result) {
                return Ok(());
            }
            if *unmet && rule.may_satisfy(&result) {
                *unmet = rule.unmet_requirement(&results).is_some();
            }
        }
    }
    Ok(())
}

/// The time limit under which the rule needs one more of its tests run, if it does.
fn limit_needed(
    problem: &Problem,
    scoped: &ScopedRule,
    unmet: bool,
    timeouts: usize,
) -> Option<u64> {
    let rule = &scoped.rule;
    if unmet && rule.bound() == Some(Bound::Upper) {
        return Some(jury::safety_limit(problem));
    }
    let given_up = timeouts >= ENOUGH_TIMEOUTS && rule.permits(Verdict::TimeLimit);
    let may_yet_break = rule.permitted.is_some() && !given_up;
    (unmet || may_yet_break).then_some(problem.limits.cpu_ms)
}

/// Reruns the largest covered test that timed out, unless a run has passed the safety limit already.
fn measure_slowness(
    cx: &Context,
    problem: &Problem,
    submission: &mut JurySubmission,
    covers: &[bool],
) -> Result<()> {
    let State::Ready(_, program) = &submission.state else {
        return Ok(());
    };
    let safety = jury::safety_limit(problem);
    let covered = || (0..covers.len()).filter(|&index| covers[index]);
    let cpu_ms = |index: usize| {
        submission.runs[index]
            .as_ref()
            .map_or(0.0, |run| run.cpu_ms)
    };
    let timed_out = covered().filter(|&index| submission.has_timed_out(index));
    let Some(index) = timed_out.max_by_key(|&index| jury::input_size(problem, index)) else {
        return Ok(());
    };
    let was_idle = cpu_ms(index) < problem.limits.cpu_ms as f64;
    if was_idle || covered().any(|index| cpu_ms(index) >= safety as f64) {
        return Ok(());
    }
    let mut runner = TestRunner::new(&cx.without_margin(), problem, program)?;
    runner.set_time_limit(safety);
    let run = runner.run(&problem.tests[index])?;
    // The verdict stands; only the time is wanted.
    if run.cpu_ms > cpu_ms(index) {
        submission.runs[index] = Some(run);
    }
    Ok(())
}
