//! Runs a source on a problem's samples or on a given input, and keeps what it printed.
//!
//! A trial is not a judgement, and gives way to those: it never pauses other work, and
//! a test that must give up its core is stopped, then run again from its start.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use super::run_lock::RunLock;
use super::stream_file::RunFile;
use super::{Context, TestRunner, build, course_rules, excerpts};
use crate::base::diagnostic::Result;
use crate::base::model::{Excerpt, TestResult};
use crate::language::{Build, Source};
use crate::problem::{Problem, Test};

/// Of each output and each stderr.
const KEPT_BYTES: usize = 8 << 10;
const POLL_INTERVAL: Duration = Duration::from_millis(20);

#[derive(Clone, Debug)]
pub enum TrialOutcome {
    /// With the compiler's message, or the course's rule that the source breaks.
    Refused(String),
    Ran(Vec<TrialTest>),
}

#[derive(Clone, Debug)]
pub struct TrialTest {
    /// On a given input nothing is checked, so AC means only that the program ended well.
    pub result: TestResult,
    pub output: Excerpt,
    pub stderr: Excerpt,
    /// With an interactor, in place of the output.
    pub transcript: Option<String>,
}

/// Runs on `input`, or else on the first `most_samples` samples. `has_core` says whether it may run now.
pub fn trial(
    cx: &Context,
    problem: &Problem,
    source: &Source,
    input: Option<&str>,
    most_samples: usize,
    has_core: &(dyn Fn() -> bool + Sync),
) -> Result<TrialOutcome> {
    let may_run = || has_core() && !cx.run_lock.is_paused();
    let mut cx = cx.with_jobs(1).without_margin();
    cx.run_lock = Arc::new(RunLock::guest_of(cx.run_lock.clone()));
    if let Some(message) = course_rules::language_refusal(&cx, problem, source) {
        return Ok(TrialOutcome::Refused(message));
    }
    wait_until(&may_run);
    let program = match build(&cx, problem, source, false)? {
        Build::Built(program) => program,
        Build::Failed(message) => return Ok(TrialOutcome::Refused(message)),
    };
    if let Some(message) = course_rules::name_refusal(problem, source)? {
        return Ok(TrialOutcome::Refused(message));
    }
    let mut problem = problem.clone();
    problem.tests.retain(|test| test.sample);
    problem.tests.truncate(most_samples);
    let input = input.map(|text| RunFile::holding(&cx.cache, text.as_bytes()));
    let input = input.transpose()?;
    if let Some(input) = &input {
        use_only_input(&mut problem, input);
    }
    let mut runner = TestRunner::new(&cx, &problem, &program)?;
    if input.is_some() {
        runner.accept_any_output();
    }
    let tests = problem.tests.iter();
    let results = tests.map(|test| run_giving_way(&mut runner, test, &may_run));
    Ok(TrialOutcome::Ran(results.collect::<Result<_>>()?))
}

/// No jury program sees the input: none was written for an invalid one, and each would give answers away.
fn use_only_input(problem: &mut Problem, input: &RunFile) {
    let first_sample = problem.tests.first().cloned().unwrap_or_default();
    problem.tests = vec![Test {
        name: "input".into(),
        input: input.path().into(),
        answer: None,
        sample: true,
        ..first_sample
    }];
    problem.checkers.clear();
    problem.interactor = None;
    problem.passes = 1;
}

fn wait_until(condition: &dyn Fn() -> bool) {
    while !condition() {
        thread::sleep(POLL_INTERVAL);
    }
}

fn run_giving_way(
    runner: &mut TestRunner,
    test: &Test,
    may_run: &(dyn Fn() -> bool + Sync),
) -> Result<TrialTest> {
    loop {
        wait_until(may_run);
        let abandoned = Arc::new(AtomicBool::new(false));
        runner.abandon_on(abandoned.clone());
        let ran = thread::scope(|scope| {
            let (_running, ended) = mpsc::channel::<()>();
            let abandoned = &abandoned;
            scope.spawn(move || {
                while ended.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout) {
                    abandoned.fetch_or(!may_run(), Ordering::Relaxed);
                }
            });
            run_once(runner, test)
        });
        if !abandoned.load(Ordering::Relaxed) {
            return ran;
        }
    }
}

fn run_once(runner: &mut TestRunner, test: &Test) -> Result<TrialTest> {
    let (mut stderr, mut transcript) = (Excerpt::default(), None);
    let result = runner.run_observed(test, &mut |captured, dialogue| {
        let kept = &captured.head[..captured.head.len().min(KEPT_BYTES)];
        stderr = excerpts::of_stream(kept, captured.total);
        transcript = dialogue.map(String::from);
    })?;
    Ok(TrialTest {
        output: excerpts::of_file(runner.output(), KEPT_BYTES as u64)?,
        result,
        stderr,
        transcript,
    })
}
