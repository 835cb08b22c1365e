//! Chooses the tests to run, and runs them on several cores.
//!
//! Cores run ahead on the guess that every open test will pass. A failure takes
//! tests off the list, and what ran ahead in vain is dropped, so the outcome is
//! exactly what one core would have reached.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::{Context, OnTest, Options, TestRunner};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{TestResult, Verdict};
use crate::base::text;
use crate::base::threads::{lock, on_threads};
use crate::language::Program;
use crate::problem::{Aggregation, Group, Member, Problem, VerdictRule};

pub fn run(
    cx: &Context,
    problem: &Problem,
    program: &Program,
    options: &Options,
    on_test: OnTest,
) -> Result<Vec<TestResult>> {
    let schedule = Schedule::new(problem, options, cx.jobs)?;
    let steps = schedule.wanted.iter().filter(|&&wanted| wanted).count();
    let threads = cx.jobs.min(steps);
    let schedule = Mutex::new(schedule);
    cx.stage("judging", steps);
    on_threads(threads, |thread| {
        let mut test_runner = None;
        let mut run_test = |index: usize, abandoned| {
            let test_runner = match &mut test_runner {
                Some(test_runner) => test_runner,
                None => test_runner.insert(TestRunner::new(cx, problem, program)?),
            };
            test_runner.abandon_on(abandoned);
            test_runner.run(&problem.tests[index])
        };
        loop {
            let Some((index, abandoned)) = lock(&schedule).take(thread) else {
                return;
            };
            let result = run_test(index, abandoned.clone());
            if abandoned.load(Ordering::Relaxed) {
                continue;
            }
            if let Ok(result) = &result {
                on_test(result);
            }
            lock(&schedule).record(index, result);
        }
    });
    let Schedule {
        results,
        wanted,
        end,
        ..
    } = schedule
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    results
        .into_iter()
        .zip(wanted)
        .take(end)
        .filter_map(|(result, wanted)| result.filter(|_| wanted))
        .collect()
}

struct Schedule<'a> {
    problem: &'a Problem,
    /// Tests only ever leave this list.
    wanted: Vec<bool>,
    /// Whether a failure of each test may spare others.
    decisive: Vec<bool>,
    results: Vec<Option<Result<TestResult>>>,
    next: usize,
    /// Nothing runs past a judge error, or with `until_limit` past an exceeded limit.
    end: usize,
    until_limit: bool,
    /// The test that each thread runs, and the flag that stops it.
    running: Vec<(usize, Arc<AtomicBool>)>,
}

impl<'a> Schedule<'a> {
    fn new(problem: &'a Problem, options: &Options, running: usize) -> Result<Self> {
        let count = problem.tests.len();
        let mut wanted = vec![options.only.is_empty(); count];
        for name in &options.only {
            wanted[find_test(problem, name)?] = true;
        }
        let mut decisive = vec![false; count];
        if !options.all && options.only.is_empty() {
            mark_decisive(&problem.tree, false, &mut decisive);
        }
        let running = (0..running.min(count))
            .map(|_| (0, Arc::default()))
            .collect();
        Ok(Self {
            problem,
            wanted,
            decisive,
            results: vec![None; count],
            next: 0,
            end: count,
            until_limit: options.until_limit,
            running,
        })
    }

    fn take(&mut self, thread: usize) -> Option<(usize, Arc<AtomicBool>)> {
        let index = (self.next..self.end).find(|&index| self.wanted[index])?;
        self.next = index + 1;
        self.running[thread] = (index, Arc::default());
        Some(self.running[thread].clone())
    }

    fn verdict(&self, index: usize) -> Option<Verdict> {
        let result = self.results[index].as_ref()?;
        Some(
            result
                .as_ref()
                .map_or(Verdict::JudgeError, |result| result.verdict),
        )
    }

    fn record(&mut self, index: usize, result: Result<TestResult>) {
        self.results[index] = Some(result);
        let verdict = self.verdict(index);
        let replans = verdict != Some(Verdict::Accepted) && self.decisive[index];
        if replans {
            let mut plan = Plan {
                schedule: self,
                wanted: vec![false; self.wanted.len()],
                whole: Vec::new(),
            };
            plan.visit(&self.problem.tree);
            self.wanted = plan.wanted;
            for (_, flag) in self
                .running
                .iter()
                .filter(|(running, _)| !self.wanted[*running])
            {
                flag.store(true, Ordering::Relaxed);
            }
        }
        if replans || self.is_last(index) {
            self.end = (0..self.wanted.len())
                .find(|&index| self.wanted[index] && self.is_last(index))
                .map_or(self.wanted.len(), |first| first + 1);
        }
    }

    fn is_last(&self, index: usize) -> bool {
        match self.verdict(index) {
            Some(Verdict::JudgeError) => true,
            Some(Verdict::TimeLimit | Verdict::MemoryLimit | Verdict::OutputLimit) => {
                self.until_limit
            }
            _ => false,
        }
    }
}

/// The tests that the score needs, if all those still open pass.
struct Plan<'a> {
    schedule: &'a Schedule<'a>,
    wanted: Vec<bool>,
    /// The groups so far in which no test has failed.
    whole: Vec<&'a str>,
}

impl<'a> Plan<'a> {
    /// Whether the group may yet be accepted, and whether all its tests may be.
    fn visit(&mut self, group: &'a Group) -> (bool, bool) {
        if !group
            .requires
            .iter()
            .all(|name| self.whole.contains(&name.as_str()))
        {
            return (false, false);
        }
        let (mut any, mut all, mut whole) = (false, true, true);
        for member in &group.members {
            let (accepted, all_passed) = match member {
                Member::Group(inner) => self.visit(inner),
                &Member::Test(index) => {
                    self.wanted[index] = true;
                    let accepted = self
                        .schedule
                        .verdict(index)
                        .is_none_or(Verdict::is_accepted);
                    (accepted, accepted)
                }
            };
            whole &= all_passed;
            if self.schedule.problem.is_ignored(group, member) {
                continue;
            }
            any |= accepted;
            all &= accepted;
            if !accepted && stops_early(group) {
                break;
            }
        }
        if whole {
            self.whole.push(&group.name);
        }
        let lenient = group.verdict_rule == VerdictRule::AlwaysAccept
            || matches!(group.aggregation, Aggregation::Custom(_));
        (all || lenient || (any && group.accept_if_any), whole)
    }
}

/// Whether nothing after a rejected member can change the group's result.
fn stops_early(group: &Group) -> bool {
    let settled = match group.aggregation {
        Aggregation::AllOrNothing => true,
        Aggregation::Min => {
            group.reject_score <= 0.0
                && group
                    .members
                    .iter()
                    .all(|member| matches!(member, Member::Test(_)))
        }
        _ => false,
    };
    !group.continue_on_reject
        || (settled && !group.accept_if_any && group.verdict_rule != VerdictRule::WorstError)
}

fn mark_decisive(group: &Group, inherited: bool, decisive: &mut [bool]) {
    let has_dependents = |member: &Member| matches!(member, Member::Group(inner) if depends(inner));
    let matters = inherited || stops_early(group) || group.members.iter().any(has_dependents);
    for member in &group.members {
        match member {
            &Member::Test(index) => decisive[index] |= matters,
            Member::Group(inner) => mark_decisive(inner, matters, decisive),
        }
    }
}

fn depends(group: &Group) -> bool {
    !group.requires.is_empty()
        || group
            .members
            .iter()
            .any(|member| matches!(member, Member::Group(inner) if depends(inner)))
}

/// Finds a test by its full name, or by an ending that only it has.
fn find_test(problem: &Problem, name: &str) -> Result<usize> {
    let name = name.strip_suffix(".in").unwrap_or(name);
    let names = || problem.tests.iter().map(|test| test.name.as_str());
    let ending = format!("/{name}");
    let mut endings = names()
        .enumerate()
        .filter(|(_, full)| full.ends_with(&ending))
        .map(|(index, _)| index);
    let by_ending = endings.next().filter(|_| endings.next().is_none());
    names()
        .position(|full| full == name)
        .or(by_ending)
        .ok_or_else(|| {
            let example = text::closest(name, names())
                .or(names().next())
                .unwrap_or_default();
            Diagnostic::input(format!("`{name}` names no single test of `{}`", problem.id)).fix(
                format!("give a name as reports show it, such as `{example}`"),
            )
        })
}
