//! Derives a time limit from the jury's runs, by the package format's rule.

use super::scoped_rule::covered;
use super::submission::{
    JurySubmission, SingleTestRunner, State, folder_bound, for_each_in_parallel,
};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Event, TestResult, Verdict};
use crate::base::threads::map_in_parallel;
use crate::judge::Context;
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
    measure(cx, problem, &mut submissions, false)?;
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
    let (accepted, mut others): (Vec<_>, Vec<_>) = submissions
        .iter_mut()
        .filter(|submission| submission.is_ready())
        .partition(|submission| submission.expectation.is_accepted());
    let mut limit = MEASURING_MS;
    if !problem.open_time_limit {
        limit = safety_limit(problem);
        others.clear();
    }
    cx.stage(
        "timing the accepted submissions",
        accepted.len() + others.len(),
    );
    for submission in accepted {
        submission.judge(&cx.without_margin(), problem, limit, all)?;
        cx.emit(Event::Step);
    }
    for_each_in_parallel(cx, others, |submission| {
        let scopes = submission.bounds(Bound::Lower);
        let mut runner = SingleTestRunner::new(cx, problem);
        for index in submission.remaining_tests(problem) {
            if scopes.iter().any(|covers| covers[index]) {
                runner.run(submission, index, limit)?;
                if submission.has_timed_out(index) {
                    break;
                }
            }
        }
        Ok(())
    })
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
