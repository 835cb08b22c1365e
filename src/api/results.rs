//! What the library gives back. These types are promised, so they stand apart from those that do the work.

use std::fmt;
use std::time::Duration;

use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::model::{self, Verdict};
use crate::search::stress;

/// Why a call could not be served. It prints as the command's errors do, with a cause and a fix.
#[derive(Clone, Debug)]
pub struct Error(Diagnostic);

impl Error {
    /// True where a checker, a reference or cairn itself failed; false for a call or file that can't be used.
    pub fn is_judge_error(&self) -> bool {
        self.0.fault() == Fault::Judge
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(out)
    }
}

impl std::error::Error for Error {}

#[doc(hidden)]
impl From<Diagnostic> for Error {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(diagnostic)
    }
}

/// The result of one source on one problem.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Judgement {
    /// That of the first test that failed, or a judge error if any test met one.
    pub verdict: Verdict,
    /// Means nothing after a judge error.
    pub score: f64,
    /// 100 for a pass-fail problem.
    pub max_score: f64,
    /// The compiler's message, or the cause of a judge error.
    pub message: String,
    /// The tests that ran, in the problem's order.
    pub tests: Vec<TestResult>,
}

/// The result of one test.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct TestResult {
    /// Such as `secret/small/03`.
    pub name: String,
    /// How it went.
    pub verdict: Verdict,
    /// Of all threads and child processes.
    pub cpu_time: Duration,
    /// Peak resident memory.
    pub memory_kib: u64,
    /// Why it failed. May quote the test's data.
    pub message: String,
}

#[doc(hidden)]
impl From<model::Judgement> for Judgement {
    fn from(judgement: model::Judgement) -> Self {
        let tests = judgement.tests.into_iter().map(|test| TestResult {
            name: test.name,
            verdict: test.verdict,
            cpu_time: Duration::from_secs_f64(test.cpu_ms / 1000.0),
            memory_kib: test.memory_kib,
            message: test.message,
        });
        Self {
            verdict: judgement.verdict,
            score: judgement.score,
            max_score: judgement.max_score,
            message: judgement.message,
            tests: tests.collect(),
        }
    }
}

/// What a stress test found.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct StressResult {
    /// Gives the same search again.
    pub seed: u64,
    /// How many inputs the solution ran on.
    pub iterations: u64,
    /// `None` if the solution passed them all.
    pub counterexample: Option<Counterexample>,
}

/// A shrunk input on which a solution fails.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Counterexample {
    /// How it fails.
    pub verdict: Verdict,
    /// The cause, in words.
    pub message: String,
    /// Valid by the spec.
    pub input: Vec<u8>,
    /// The reference's output.
    pub expected: Vec<u8>,
    /// The first MiB of the solution's output.
    pub actual: Vec<u8>,
}

#[doc(hidden)]
impl From<stress::StressResult> for StressResult {
    fn from(result: stress::StressResult) -> Self {
        Self {
            seed: result.seed,
            iterations: result.iterations,
            counterexample: result.found.map(|found| Counterexample {
                verdict: found.result.verdict,
                message: found.result.message,
                input: found.input,
                expected: found.expected,
                actual: found.actual,
            }),
        }
    }
}
