//! Derives a time limit from the jury's runs, by the package format's rule.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use super::pace::Pace;
use super::scoped_rule::{ScopedRule, covered};
use super::submission::{JurySubmission, State, folder_bound};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Event, TestResult, Verdict};
use crate::base::threads::{in_parallel, lock, map_in_parallel};
use crate::judge::{Context, TestRunner};
use crate::language::JuryProgram;
use crate::problem::{Bound, Expectation, Package, Problem, TimingRule};

/// What a solution may use while the time limit is not yet known.
const MEASURING_MS: u64 = 60_000;

/// The time limit of a complete package that leaves it open.
pub fn derive_time_limit(cx: &Context, package: &Package) -> Result<u64> {
    let problem = &package.problem;
    let mut bounding = Vec::from_iter(&package.submissions);
    bounding.retain(|submission| bounds_from_below(&submission.expectation));
    cx.stage("compiling the jury's solutions", bounding.len());
    let mut submissions = map_in_parallel(cx.jobs, &bounding, |submission| {
        let compiled = JurySubmission::new(cx, package, submission, false);
        cx.emit(Event::Step);
        compiled
    })?;
    // Verdicts will rest on this limit, so no solution is cut short.
    measure(cx, problem, &mut submissions, true)?;
    limit_from_runs(problem, &submissions).ok_or_else(|| cannot_derive(problem, &submissions))
}

pub fn bounds_from_below(expectation: &Expectation) -> bool {
    folder_bound(expectation) == Some(Bound::Lower)
        || expectation
            .rules
            .iter()
            .any(|rule| rule.bound() == Some(Bound::Lower))
}

/// What a submission that must be too slow has to exceed.
pub fn safety_limit(problem: &Problem) -> u64 {
    (problem.limits.cpu_ms as f64 * problem.timing.slow_factor).ceil() as u64
}

/// Runs the accepted submissions and, if the time limit is open, all else that bounds it from below.
pub fn measure(
    cx: &Context,
    problem: &Problem,
    submissions: &mut [JurySubmission],
    all: bool,
) -> Result<()> {
    let mut ready = Vec::from_iter(submissions.iter_mut().filter(|it| it.is_ready()));
    if problem.open_time_limit {
        return measure_without_limit(cx, problem, ready, all);
    }
    ready.retain(|submission| submission.expectation.is_accepted());
    cx.stage("timing the accepted submissions", ready.len());
    for submission in ready {
        submission.judge(&cx.without_margin(), problem, safety_limit(problem), all)?;
        cx.emit(Event::Step);
    }
    Ok(())
}

fn measure_without_limit(
    cx: &Context,
    problem: &Problem,
    mut submissions: Vec<&mut JurySubmission>,
    all: bool,
) -> Result<()> {
    // The reference's order puts the quick ones first, and the others are held against those.
    submissions.sort_by_key(|submission| {
        let is_own = |program: &JuryProgram| program.path.ends_with(submission.name);
        problem
            .references
            .iter()
            .position(is_own)
            .unwrap_or(usize::MAX)
    });
    let tests_of = |submission: &JurySubmission| {
        let scopes = submission.bounds(Bound::Lower);
        let mut tests = submission.remaining_tests(problem);
        if !submission.expectation.is_accepted() {
            tests.retain(|&index| scopes.iter().any(|covers| covers[index]));
        }
        tests
    };
    let steps = submissions.iter().map(|it| tests_of(it).len()).sum();
    cx.stage("timing the solutions, as no time limit is stated", steps);
    let mut quickest_ms = None;
    for submission in submissions {
        let pace = Pace::new(quickest_ms.filter(|_| !all));
        time_tests(cx, problem, submission, &tests_of(submission), pace)?;
        let cpu_ms = |run: &Option<TestResult>| {
            let passed = run.as_ref().filter(|run| run.verdict.is_accepted());
            passed.map(|run| run.cpu_ms)
        };
        if let Some(times) = submission
            .runs
            .iter()
            .map(cpu_ms)
            .collect::<Option<Vec<_>>>()
        {
            let slowest = times.into_iter().fold(0.0, f64::max);
            quickest_ms = Some(slowest.min(quickest_ms.unwrap_or(slowest)));
        }
    }
    Ok(())
}

/// Runs `tests`, which go from small to large, until one times out or `pace` has had enough.
fn time_tests(
    cx: &Context,
    problem: &Problem,
    submission: &mut JurySubmission,
    tests: &[usize],
    pace: Pace,
) -> Result<()> {
    let State::Ready(_, program) = &submission.state else {
        return Ok(());
    };
    let (pace, has_ended) = (Mutex::new(pace), AtomicBool::new(false));
    let ends_it = |verdict: Verdict| match verdict {
        Verdict::TimeLimit | Verdict::JudgeError => true,
        _ => !verdict.is_accepted() && submission.expectation.is_accepted() && !problem.scored,
    };
    let set_up = || {
        let mut runner = TestRunner::new(&cx.without_margin(), problem, program)?;
        runner.set_time_limit(MEASURING_MS);
        Ok(runner)
    };
    let numbered = Vec::from_iter(tests.iter().zip((0..tests.len()).rev()));
    let runs = in_parallel(cx.jobs, &numbered, set_up, |runner, &(&index, larger)| {
        let is_wanted = !has_ended.load(Ordering::Relaxed) && lock(&pace).allows(larger);
        let run = is_wanted
            .then(|| runner.run(&problem.tests[index]))
            .transpose()?;
        if let Some(run) = &run {
            lock(&pace).note(run.cpu_ms);
            has_ended.fetch_or(ends_it(run.verdict), Ordering::Relaxed);
        }
        cx.emit(Event::Step);
        Ok(run)
    })?;
    let has_left_out = runs.iter().any(Option::is_none) && !has_ended.into_inner();
    for (&index, run) in tests.iter().zip(runs) {
        if let Some(run) = run
            .as_ref()
            .filter(|run| run.verdict == Verdict::JudgeError)
        {
            submission.state = State::Stopped(run.verdict, run.message.clone());
        }
        submission.runs[index] = run;
    }
    let breaks_a_rule = |rule: &ScopedRule| rule.forbidden_result(&submission.runs).is_some();
    submission.is_cut_short = has_left_out && !submission.rules.iter().any(breaks_a_rule);
    Ok(())
}

/// For each rule that sets such a bound, the slowest of its runs that `counts` accepts.
pub fn slowest_runs<'a>(
    submissions: &'a [JurySubmission],
    bound: Bound,
    counts: fn(&TestResult) -> bool,
) -> Vec<(&'a JurySubmission<'a>, &'a TestResult)> {
    let mut slowest = Vec::new();
    for submission in submissions
        .iter()
        .filter(|submission| submission.is_ready())
    {
        for covers in submission.bounds(bound) {
            let runs = covered(&submission.runs, &covers).filter(|run| counts(run));
            if let Some(run) = runs.max_by(|a, b| time_taken(a).total_cmp(&time_taken(b))) {
                slowest.push((submission, run));
            }
        }
    }
    slowest
}

/// A run that was stopped for being idle has used little but wall time.
pub fn time_taken(run: &TestResult) -> f64 {
    if run.idle { run.wall_ms } else { run.cpu_ms }
}

/// The least multiple of the resolution that leaves the slowest run its margin; `None` unless
/// an accepted submission was timed. A run that never ended bounds nothing.
pub fn limit_from_runs(problem: &Problem, submissions: &[JurySubmission]) -> Option<u64> {
    let runs = slowest_runs(submissions, Bound::Lower, |run| {
        run.verdict != Verdict::TimeLimit
    });
    if !runs
        .iter()
        .any(|(submission, _)| submission.expectation.is_accepted())
    {
        return None;
    }
    let longest = runs.iter().map(|(_, run)| run.cpu_ms).fold(0.0, f64::max);
    Some(limit_for(longest, problem.timing))
}

fn limit_for(slowest_ms: f64, rule: TimingRule) -> u64 {
    let steps = (slowest_ms * rule.accepted_factor / rule.resolution_ms as f64).ceil() as u64;
    steps.max(1) * rule.resolution_ms
}

fn cannot_derive(problem: &Problem, submissions: &[JurySubmission]) -> Diagnostic {
    let message = format!(
        "`{}` states no time limit, and none can be derived",
        problem.id
    );
    let accepted = || {
        submissions
            .iter()
            .filter(|submission| submission.expectation.is_accepted())
    };
    let tried = accepted().find(|submission| !matches!(submission.state, State::Skipped(_)));
    let error = match tried.or(accepted().next()) {
        None => Diagnostic::input(message).cause("no accepted submission may be used for it"),
        Some(JurySubmission { name, state, .. }) => match state {
            State::Skipped(why) => Diagnostic::input(message).cause(format!("{name}: {why}")),
            State::Stopped(_, why) => Diagnostic::judge(message).cause(format!("{name}: {why}")),
            State::Ready(..) => Diagnostic::judge(message).cause(format!("{name} does not end")),
        },
    };
    error.fix("give one with --time-limit SECONDS")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::problem::{Overall, Rule};

    #[test]
    fn the_limit_is_the_least_multiple_of_the_resolution_that_leaves_the_margin() {
        let rule = TimingRule {
            accepted_factor: 2.0,
            slow_factor: 1.5,
            resolution_ms: 500,
        };
        for (slowest_ms, limit) in [(0.0, 500), (250.0, 500), (250.5, 1000), (1400.0, 3000)] {
            assert_eq!(limit_for(slowest_ms, rule), limit, "{slowest_ms}");
        }
    }

    #[test]
    fn only_what_must_never_time_out_bounds_the_limit_from_below() {
        let folder = |verdict| Expectation {
            overall: Some(Overall::Folder(verdict)),
            rules: Vec::new(),
        };
        assert!(bounds_from_below(&folder(Verdict::Accepted)));
        assert!(!bounds_from_below(&folder(Verdict::WrongAnswer)));
        let permitting = |verdict, untimed| Expectation {
            overall: None,
            rules: vec![Rule {
                permitted: Some(vec![Verdict::Accepted, verdict]),
                untimed,
                ..Rule::default()
            }],
        };
        assert!(bounds_from_below(&permitting(Verdict::WrongAnswer, false)));
        assert!(!bounds_from_below(&permitting(Verdict::WrongAnswer, true)));
        assert!(!bounds_from_below(&permitting(Verdict::TimeLimit, false)));
    }
}
