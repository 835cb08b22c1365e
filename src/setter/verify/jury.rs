//! Runs the jury's submissions, each on no more tests than its expectation needs.
//!
//! Those that must fit in the time limit go first, one at a time on all cores,
//! and settle the limit. The rest go side by side: they mostly end in one long
//! run, which more cores would not shorten.

use std::sync::{Mutex, PoisonError};

use super::expectation::Scoped;
use super::timing;
use super::trial::{State, Trial, retime};
use crate::base::diagnostic::Result;
use crate::base::model::{Event, Verdict};
use crate::base::threads::in_parallel;
use crate::judge::{Context, Options, TestRunner};
use crate::problem::{Bound, Problem};

/// What a solution may use while the time limit is not yet known.
const MEASURING_MS: u64 = 60_000;

/// Runs all trials, and returns the problem with its time limit settled.
pub fn sit(cx: &Context, problem: &Problem, trials: &mut [Trial], all: bool) -> Result<Problem> {
    measure(cx, problem, trials, all)?;
    let mut problem = problem.clone();
    if std::mem::take(&mut problem.open_time_limit) {
        problem.limits.cpu_ms = timing::derive(&problem, trials).unwrap_or(problem.limits.cpu_ms);
    }
    let mut ready: Vec<_> = trials.iter_mut().filter(|trial| trial.is_ready()).collect();
    // The longest first, so that no core is left alone with one at the end.
    ready.sort_by_key(|trial| trial.bounds(Bound::Upper).is_empty());
    let waiting = ready
        .iter()
        .filter(|trial| !trial.submission.expectation.is_accepted())
        .count();
    let each = cx.with_jobs(cx.jobs / waiting.max(1));
    cx.stage("judging the other submissions", ready.len());
    side_by_side(cx, ready, |trial| finish(&each, &problem, trial, all))?;
    Ok(problem)
}

/// Runs the accepted submissions and, if the time limit is open, all else that bounds it from below.
pub fn measure(cx: &Context, problem: &Problem, trials: &mut [Trial], all: bool) -> Result<()> {
    let limit = if problem.open_time_limit {
        MEASURING_MS
    } else {
        timing::safety_limit(problem)
    };
    let (accepted, others): (Vec<_>, Vec<_>) = trials
        .iter_mut()
        .filter(|trial| trial.is_ready())
        .partition(|trial| trial.submission.expectation.is_accepted());
    cx.stage(
        "timing the accepted submissions",
        accepted.len()
            + if problem.open_time_limit {
                others.len()
            } else {
                0
            },
    );
    for trial in accepted {
        trial.judge(
            &cx.without_margin(),
            problem,
            limit,
            &Options {
                all,
                ..Options::default()
            },
        )?;
        cx.emit(Event::Step);
    }
    if !problem.open_time_limit {
        return Ok(());
    }
    side_by_side(cx, others, |trial| {
        let scopes = trial.bounds(Bound::Lower);
        let mut timed_out = false;
        examine(cx, problem, trial, |trial, index, last| {
            timed_out |= last.is_some_and(|last| has_timed_out(trial, last));
            (!timed_out && scopes.iter().any(|covers| covers[index])).then_some(limit)
        })
    })
}

fn side_by_side(
    cx: &Context,
    trials: Vec<&mut Trial>,
    work: impl Fn(&mut Trial) -> Result<()> + Sync,
) -> Result<()> {
    let trials: Vec<_> = trials.into_iter().map(Mutex::new).collect();
    let step = |(): &mut (), trial: &Mutex<&mut Trial>| {
        work(&mut trial.lock().unwrap_or_else(PoisonError::into_inner))
            .map(|()| cx.emit(Event::Step))
    };
    in_parallel(cx.jobs, &trials, || Ok(()), step).map(drop)
}

/// Runs what is still needed to tell whether the trial meets its expectation.
fn finish(cx: &Context, problem: &Problem, trial: &mut Trial, all: bool) -> Result<()> {
    let expectation = &trial.submission.expectation;
    let limit = problem.limits.cpu_ms;
    let needs_score = problem.scored || expectation.overall.is_some();
    if !expectation.is_accepted() && (all || needs_score) && trial.runs.iter().any(Option::is_none)
    {
        // Only a submission that must be too slow has to show by how much.
        let wholly_slow = trial
            .bounds(Bound::Upper)
            .iter()
            .any(|covers| covers.iter().all(|&covered| covered));
        let stop = if wholly_slow && !problem.scored {
            timing::safety_limit(problem)
        } else {
            limit
        };
        trial.judge(
            &cx.without_margin(),
            problem,
            stop,
            &Options {
                all,
                ..Options::default()
            },
        )?;
    }
    let misses = |trial: &Trial| {
        trial.is_ready()
            && trial
                .standing(cx, problem)
                .is_ok_and(|standing| standing.miss.is_some())
    };
    let wording = trial.wording().filter(|_| misses(trial));
    follow_rules(cx, problem, trial, wording.as_ref())?;

    // These runs were stopped without the judge's care for a busy machine, so a miss gets that now.
    let close = |cpu_ms: f64| (limit as f64..1.5 * limit as f64).contains(&cpu_ms);
    let doubtful = trial.runs.iter().flatten().any(|run| close(run.cpu_ms));
    if doubtful && misses(trial) {
        trial.judge(
            cx,
            problem,
            limit,
            &Options {
                all,
                ..Options::default()
            },
        )?;
        follow_rules(cx, problem, trial, wording.as_ref())?;
    }
    show_slowness(cx, problem, trial)
}

/// Runs tests until every rule is met or one is broken. Where timeouts are
/// permitted, proving that no test gets another verdict could take the whole
/// limit on each, so that search ends at the second timeout.
fn follow_rules(
    cx: &Context,
    problem: &Problem,
    trial: &mut Trial,
    extra: Option<&Scoped>,
) -> Result<()> {
    let limit = problem.limits.cpu_ms;
    let mut results = trial.results(problem);
    let mut timeouts = results
        .iter()
        .flatten()
        .filter(|result| result.verdict == Verdict::TimeLimit)
        .count();
    let mut broken = trial
        .rules
        .iter()
        .chain(extra)
        .any(|scoped| scoped.breach(&results).is_some());
    let mut lacking: Vec<_> = trial
        .rules
        .iter()
        .chain(extra)
        .map(|scoped| scoped.lack(&results).is_some())
        .collect();
    examine(cx, problem, trial, |trial, index, last| {
        let rules = || trial.rules.iter().chain(extra);
        if let Some((last, Some(run))) = last.map(|last| (last, &trial.runs[last])) {
            let result = results[last].insert(retime(run, limit)).clone();
            timeouts += usize::from(result.verdict == Verdict::TimeLimit);
            for (scoped, lacks) in rules()
                .zip(&mut lacking)
                .filter(|(scoped, _)| scoped.covers[last])
            {
                broken |= scoped.forbids(&result);
                *lacks =
                    *lacks && (!scoped.may_satisfy(&result) || scoped.lack(&results).is_some());
            }
        }
        let needs = |(scoped, &lacks): (&Scoped, &bool)| {
            let restricts = scoped.rule.permitted.is_some()
                && (timeouts < 2 || !scoped.rule.permits(Verdict::TimeLimit));
            let proves_slowness = lacks && scoped.rule.bound() == Some(Bound::Upper);
            (scoped.covers[index] && (lacks || restricts)).then(|| {
                if proves_slowness {
                    timing::safety_limit(problem)
                } else {
                    limit
                }
            })
        };
        rules()
            .zip(&lacking)
            .filter_map(needs)
            .max()
            .filter(|_| !broken)
    })
}

/// Makes sure that a submission which must be too slow has had its chance to pass the safety limit.
fn show_slowness(cx: &Context, problem: &Problem, trial: &mut Trial) -> Result<()> {
    let safety = timing::safety_limit(problem);
    for covers in trial.bounds(Bound::Upper) {
        let State::Ready(_, program) = &trial.state else {
            break;
        };
        let covered = || (0..covers.len()).filter(|&index| covers[index]);
        let cpu_ms = |index: usize| trial.runs[index].as_ref().map_or(0.0, |run| run.cpu_ms);
        let stopped = covered()
            .filter(|&index| has_timed_out(trial, index))
            .max_by_key(|&index| input_size(problem, index));
        // An idle run has shown all that it can.
        if let Some(index) = stopped.filter(|&index| cpu_ms(index) >= problem.limits.cpu_ms as f64)
            && covered().all(|index| cpu_ms(index) < safety as f64)
        {
            let mut test_runner = TestRunner::new(&cx.without_margin(), problem, program)?;
            test_runner.set_time_limit(safety);
            let run = test_runner.run(&problem.tests[index])?;
            // The verdict stands; only the time is wanted.
            if run.cpu_ms > cpu_ms(index) {
                trial.runs[index] = Some(run);
            }
        }
    }
    Ok(())
}

fn has_timed_out(trial: &Trial, index: usize) -> bool {
    trial.runs[index]
        .as_ref()
        .is_some_and(|run| run.verdict == Verdict::TimeLimit)
}

fn input_size(problem: &Problem, index: usize) -> u64 {
    problem.tests[index]
        .input
        .metadata()
        .map_or(0, |metadata| metadata.len())
}

/// Offers the tests that have not run, smallest first, to `limit_for`, which
/// gives a time limit or passes. It is also told of the test that ran since its last call.
fn examine(
    cx: &Context,
    problem: &Problem,
    trial: &mut Trial,
    mut limit_for: impl FnMut(&Trial, usize, Option<usize>) -> Option<u64>,
) -> Result<()> {
    let mut open: Vec<_> = (0..trial.runs.len())
        .filter(|&index| trial.runs[index].is_none())
        .collect();
    open.sort_by_cached_key(|&index| input_size(problem, index));
    let (mut test_runner, mut last) = (None, None);
    for index in open {
        let State::Ready(_, program) = &trial.state else {
            break;
        };
        let Some(limit) = limit_for(trial, index, last.take()) else {
            continue;
        };
        let test_runner = match &mut test_runner {
            Some(test_runner) => test_runner,
            None => test_runner.insert(TestRunner::new(&cx.without_margin(), problem, program)?),
        };
        test_runner.set_time_limit(limit);
        let run = test_runner.run(&problem.tests[index])?;
        if run.verdict == Verdict::JudgeError {
            trial.state = State::Stopped(run.verdict, run.message.clone());
        }
        (trial.runs[index], last) = (Some(run), Some(index));
    }
    Ok(())
}
