//! Derives a time limit from the jury's runs, and measures the room on each side of it.

use serde::Serialize;

use super::Check;
use super::trial::{State, Trial};
use crate::base::diagnostic::Diagnostic;
use crate::base::model::{TestResult, Verdict};
use crate::base::text;
use crate::problem::{Bound, Problem, Severity};

#[derive(Serialize)]
pub struct TimeLimit {
    pub cpu_ms: u64,
    /// Whether the package left it open.
    pub derived: bool,
    /// The slowest run that must fit.
    pub below: Option<Room>,
    /// The submission that must be too slow and comes nearest to fitting.
    pub above: Option<Room>,
}

#[derive(Serialize)]
pub struct Room {
    pub path: String,
    pub test: String,
    pub cpu_ms: f64,
    /// Whether the run was stopped, so that it would have taken longer.
    pub stopped: bool,
    /// How many times the run fits in the limit, or the limit in the run.
    pub factor: f64,
    /// The factor that the package asks for.
    pub wanted: f64,
}

/// What a submission that must be too slow has to exceed.
pub fn safety_limit(problem: &Problem) -> u64 {
    (problem.limits.cpu_ms as f64 * problem.timing.slow_factor).ceil() as u64
}

/// For each rule that sets such a bound, its slowest run of those that `count`.
fn slowest<'a>(
    trials: &'a [Trial],
    bound: Bound,
    count: fn(&TestResult) -> bool,
) -> Vec<(&'a Trial<'a>, &'a TestResult)> {
    let of_trial = |trial: &'a Trial| {
        trial.bounds(bound).into_iter().filter_map(move |covers| {
            let runs = trial
                .runs
                .iter()
                .zip(covers)
                .filter_map(|(run, covered)| run.as_ref().filter(|_| covered));
            Some((
                trial,
                runs.filter(|run| count(run))
                    .max_by(|a, b| time(a).total_cmp(&time(b)))?,
            ))
        })
    };
    trials
        .iter()
        .filter(|trial| trial.is_ready())
        .flat_map(of_trial)
        .collect()
}

/// A run that was stopped for being idle has used little but wall time.
fn time(run: &TestResult) -> f64 {
    let idle = run.verdict == Verdict::TimeLimit && run.message.starts_with("idle");
    if idle { run.wall_ms } else { run.cpu_ms }
}

/// The least multiple of the resolution that leaves the slowest run its room.
/// A run that never ended is a miss of its submission's, and bounds nothing.
pub fn derive(problem: &Problem, trials: &[Trial]) -> Option<u64> {
    let runs = slowest(trials, Bound::Lower, |run| {
        run.verdict != Verdict::TimeLimit
    });
    let longest = runs
        .iter()
        .map(|(_, run)| run.cpu_ms)
        .max_by(f64::total_cmp)?;
    runs.iter()
        .find(|(trial, _)| trial.submission.expectation.is_accepted())?;
    let step = problem.timing.resolution_ms;
    Some(((longest * problem.timing.accepted_factor / step as f64).ceil() as u64).max(1) * step)
}

pub fn why_underived(problem: &Problem, trials: &[Trial]) -> Diagnostic {
    let message = format!(
        "`{}` states no time limit, and none can be derived",
        problem.id
    );
    let accepted = || {
        trials
            .iter()
            .filter(|trial| trial.submission.expectation.is_accepted())
    };
    let trial = accepted()
        .find(|trial| !matches!(trial.state, State::Skipped(_)))
        .or(accepted().next());
    let error = match trial.map(|trial| (&trial.submission.name, &trial.state)) {
        None => Diagnostic::input(message).cause("no accepted submission may be used for it"),
        Some((name, State::Skipped(why))) => {
            Diagnostic::input(message).cause(format!("{name}: {why}"))
        }
        Some((name, State::Stopped(_, why))) => {
            Diagnostic::judge(message).cause(format!("{name}: {why}"))
        }
        Some((name, State::Ready(..))) => {
            Diagnostic::judge(message).cause(format!("{name} does not end"))
        }
    };
    error.fix("give one with --time-limit SECONDS")
}

impl TimeLimit {
    pub(super) fn of(problem: &Problem, derived: bool, trials: &[Trial]) -> Self {
        let limit = problem.limits.cpu_ms as f64;
        let rooms = |bound| {
            let room = move |(trial, run): (&Trial, &TestResult)| {
                let (factor, wanted) = match bound {
                    Bound::Lower => (limit / time(run).max(1.0), problem.timing.accepted_factor),
                    Bound::Upper => (time(run) / limit, problem.timing.slow_factor),
                };
                let (path, test) = (trial.submission.name.clone(), run.name.clone());
                Room {
                    path,
                    test,
                    cpu_ms: time(run),
                    stopped: run.verdict == Verdict::TimeLimit,
                    factor,
                    wanted,
                }
            };
            slowest(trials, bound, |_| true)
                .into_iter()
                .map(room)
                .min_by(|a, b| a.factor.total_cmp(&b.factor))
        };
        Self {
            cpu_ms: problem.limits.cpu_ms,
            derived,
            below: rooms(Bound::Lower),
            above: rooms(Bound::Upper),
        }
    }

    /// Too little room is a warning: it depends on the machine, and changes no verdict here.
    pub(super) fn check(&self, problem: &Problem) -> Check {
        let mut check = Check::new("time limit");
        let origin = match (self.derived, &self.below) {
            (false, _) => String::new(),
            (true, Some(_)) => {
                format!(
                    ", derived: {} × the slowest run, rounded up",
                    problem.timing.accepted_factor
                )
            }
            (true, None) => ", a stand-in".into(),
        };
        check.summary = format!("{} s{origin}", text::number(self.cpu_ms as f64 / 1000.0, 3));
        if self.below.is_none() {
            check.skip("no accepted submission was timed");
        }
        for (side, room) in [("below", &self.below), ("above", &self.above)] {
            if let Some(room) = room
                .as_ref()
                .filter(|room| room.factor < room.wanted * 0.99)
            {
                check.note(
                    Severity::Warning,
                    format!("{} leaves too little room {side} the limit", room.path),
                );
            }
        }
        check
    }
}
