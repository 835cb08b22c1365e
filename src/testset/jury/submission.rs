//! One of the jury's submissions, and its runs so far.
//!
//! Runs are kept as they were measured, often under a looser limit than the
//! problem's. Their verdicts under the real limit follow from their times.

use std::collections::HashMap;
use std::sync::Mutex;

use super::scoped_rule::ScopedRule;
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Event, TestResult, Verdict};
use crate::base::text;
use crate::base::threads::{lock, map_in_parallel};
use crate::judge::{self, Context, TestRunner};
use crate::language::{Build, JuryProgram, Program, Source};
use crate::problem::{Bound, Expectation, Overall, Package, Problem, Submission};

pub struct JurySubmission<'a> {
    /// Its path under `submissions/`.
    pub name: &'a str,
    pub expectation: &'a Expectation,
    pub state: State,
    pub rules: Vec<ScopedRule>,
    /// By the index of the test.
    pub runs: Vec<Option<TestResult>>,
    /// Whether tests were left out because it is so slow, though it broke no rule on the others.
    pub is_cut_short: bool,
}

pub enum State {
    Ready(Box<Source>, Program),
    Skipped(String),
    /// A compile error or a judge error, and its cause.
    Stopped(Verdict, String),
}

impl<'a> JurySubmission<'a> {
    /// Compiles the submission.
    pub fn new(
        cx: &Context,
        package: &Package,
        submission: &'a Submission,
        pypy: bool,
    ) -> Result<Self> {
        let problem = &package.problem;
        let build = || {
            let mut source = judge::read_jury_source(cx, problem, &submission.program)?;
            if pypy && source.language() == "python" {
                let program = JuryProgram {
                    language: Some("pypy".into()),
                    ..submission.program.clone()
                };
                source = judge::read_jury_source(cx, problem, &program)?;
            }
            judge::build(cx, problem, &source, false).map(|build| (source, build))
        };
        let state = match build() {
            Ok((source, Build::Built(program))) => State::Ready(Box::new(source), program),
            Ok((_, Build::Failed(message))) => State::Stopped(Verdict::CompileError, message),
            Err(error) if error.fault() == Fault::Input => {
                let path = format!("`{}`", submission.program.path.display());
                State::Skipped(error.details().message.replace(&path, "it"))
            }
            Err(error) => return Err(error),
        };
        let rules = submission
            .expectation
            .rules
            .iter()
            .map(|rule| ScopedRule::new(package, rule))
            .collect();
        Ok(Self {
            state,
            rules,
            ..Self::skipped(package, submission, "")
        })
    }

    pub fn skipped(package: &Package, submission: &'a Submission, why: &str) -> Self {
        let runs = vec![None; package.problem.tests.len()];
        Self {
            name: &submission.name,
            expectation: &submission.expectation,
            state: State::Skipped(why.into()),
            rules: Vec::new(),
            runs,
            is_cut_short: false,
        }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready(..))
    }

    /// Skips the submission, since the problem's own programs can't judge it.
    pub fn skip_for(&mut self, obstacle: &Diagnostic) {
        if self.is_ready() {
            self.state = State::Skipped(format!(
                "it can't be judged: {}",
                obstacle.details().message
            ));
        }
    }

    /// Judges it under a limit of `cpu_ms`, on every test if `all`, and keeps the runs.
    pub fn judge(&mut self, cx: &Context, problem: &Problem, cpu_ms: u64, all: bool) -> Result<()> {
        let State::Ready(source, _) = &self.state else {
            return Ok(());
        };
        let mut problem = problem.clone();
        problem.limits.cpu_ms = cpu_ms;
        let options = judge::Options {
            all,
            ..judge::Options::default()
        };
        let judgement = judge::judge(&cx.quiet(), &problem, source, &options)?;
        let mut by_name: HashMap<_, _> = judgement
            .tests
            .into_iter()
            .map(|run| (run.name.clone(), run))
            .collect();
        for (test, slot) in problem.tests.iter().zip(&mut self.runs) {
            if let Some(run) = by_name.remove(&test.name) {
                *slot = Some(run);
            }
        }
        if matches!(
            judgement.verdict,
            Verdict::JudgeError | Verdict::CompileError
        ) {
            self.state = State::Stopped(judgement.verdict, judgement.message);
        }
        Ok(())
    }

    /// The runs, as they stand under the problem's time limit.
    pub fn results(&self, problem: &Problem) -> Vec<Option<TestResult>> {
        self.runs
            .iter()
            .map(|run| {
                run.as_ref()
                    .map(|run| under_limit(run, problem.limits.cpu_ms))
            })
            .collect()
    }

    /// For each rule that sets this bound on the time limit, the tests that it speaks of.
    pub fn bounds(&self, bound: Bound) -> Vec<Vec<bool>> {
        let whole = folder_bound(self.expectation) == Some(bound);
        let scopes = self
            .rules
            .iter()
            .filter(|scoped| scoped.rule.bound() == Some(bound));
        scopes
            .map(|scoped| scoped.covers.clone())
            .chain(whole.then(|| vec![true; self.runs.len()]))
            .collect()
    }

    pub fn has_timed_out(&self, index: usize) -> bool {
        self.runs[index]
            .as_ref()
            .is_some_and(|run| run.verdict == Verdict::TimeLimit)
    }

    /// The indexes of the tests that it has not run, smallest input first.
    pub fn remaining_tests(&self, problem: &Problem) -> Vec<usize> {
        let mut remaining: Vec<_> = (0..self.runs.len())
            .filter(|&index| self.runs[index].is_none())
            .collect();
        remaining.sort_by_cached_key(|&index| input_size(problem, index));
        remaining
    }
}

/// Runs chosen tests of one submission, with no second try for a close time.
pub struct SingleTestRunner<'a> {
    cx: Context,
    problem: &'a Problem,
    /// Started by the first run, since many submissions need none.
    runner: Option<TestRunner>,
}

impl<'a> SingleTestRunner<'a> {
    pub fn new(cx: &Context, problem: &'a Problem) -> Self {
        Self {
            cx: cx.without_margin(),
            problem,
            runner: None,
        }
    }

    /// Runs a test and keeps its result. A judge error stops the submission.
    pub fn run(
        &mut self,
        submission: &mut JurySubmission,
        index: usize,
        cpu_ms: u64,
    ) -> Result<()> {
        let State::Ready(_, program) = &submission.state else {
            return Ok(());
        };
        let runner = match &mut self.runner {
            Some(runner) => runner,
            None => self
                .runner
                .insert(TestRunner::new(&self.cx, self.problem, program)?),
        };
        runner.set_time_limit(cpu_ms);
        let run = runner.run(&self.problem.tests[index])?;
        if run.verdict == Verdict::JudgeError {
            submission.state = State::Stopped(run.verdict, run.message.clone());
        }
        submission.runs[index] = Some(run);
        Ok(())
    }
}

/// Does `work` on several submissions at once, each a step of the progress bar.
pub fn for_each_in_parallel(
    cx: &Context,
    submissions: Vec<&mut JurySubmission>,
    work: impl Fn(&mut JurySubmission) -> Result<()> + Sync,
) -> Result<()> {
    let submissions: Vec<_> = submissions.into_iter().map(Mutex::new).collect();
    map_in_parallel(cx.jobs, &submissions, |submission| {
        work(&mut lock(submission))?;
        cx.emit(Event::Step);
        Ok(())
    })?;
    Ok(())
}

/// The bound on the time limit that a legacy folder sets.
pub fn folder_bound(expectation: &Expectation) -> Option<Bound> {
    match expectation.overall {
        Some(Overall::Folder(Verdict::Accepted)) => Some(Bound::Lower),
        Some(Overall::Folder(Verdict::TimeLimit)) => Some(Bound::Upper),
        _ => None,
    }
}

pub fn input_size(problem: &Problem, index: usize) -> u64 {
    problem.tests[index]
        .input
        .metadata()
        .map_or(0, |metadata| metadata.len())
}

/// The result that `run` would have had under a limit of `limit_ms`.
pub fn under_limit(run: &TestResult, limit_ms: u64) -> TestResult {
    let mut result = TestResult {
        failure: None,
        name: run.name.clone(),
        message: run.message.clone(),
        ..*run
    };
    if run.cpu_ms > limit_ms as f64 {
        let [used, limit] = [run.cpu_ms, limit_ms as f64].map(|ms| text::number(ms / 1000.0, 2));
        let at_least = if run.verdict == Verdict::TimeLimit {
            "at least "
        } else {
            ""
        };
        result.message = format!("used {at_least}{used} s of CPU time; the limit is {limit} s");
        result.verdict = Verdict::TimeLimit;
        result.award = None;
    }
    result
}
