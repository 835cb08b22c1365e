//! Looks for an input on which a solution fails, and makes it as small as it can be.

mod input_tester;
pub mod report;
pub mod saved_cases;
mod search;
mod shrink;
mod size_schedule;

use std::borrow::Cow;
use std::time::Duration;

use serde::Serialize;

pub use self::input_tester::Programs;
pub use self::search::{Inputs, search};
pub use self::shrink::shrink_failure;
use crate::base::diagnostic::Result;
use crate::base::model::{TestResult, Verdict};
use crate::judge::Context;
use crate::language::Program;
use crate::problem::Problem;
use crate::spec::Spec;

/// How long to search. Shrinking a find may take longer.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    pub seed: u64,
    pub time: Duration,
    pub iterations: Option<u64>,
}

#[derive(Debug)]
pub struct StressResult {
    pub seed: u64,
    /// How many inputs the solution ran on, up to the one found.
    pub iterations: u64,
    pub elapsed: Duration,
    /// The largest size tried, if a spec tells sizes.
    pub largest_size: Option<u64>,
    /// What a slow reference kept from being tried.
    pub limitation: Option<String>,
    pub found: Option<Counterexample>,
}

#[derive(Clone, Debug)]
pub struct Counterexample {
    pub input: Vec<u8>,
    pub expected: Vec<u8>,
    /// The start of the solution's output.
    pub actual: Vec<u8>,
    pub result: TestResult,
    /// The input's size when it was found.
    pub original_bytes: u64,
    /// Whether shrinking had to stop before it was done.
    pub out_of_time: bool,
}

/// A counterexample's JSON fields.
#[derive(Serialize)]
pub struct Facts<'a> {
    verdict: Verdict,
    message: &'a str,
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    actual: Cow<'a, str>,
    stderr: &'a str,
    original_bytes: u64,
}

impl Counterexample {
    pub fn facts(&self) -> Facts<'_> {
        Facts {
            verdict: self.result.verdict,
            message: &self.result.message,
            input: String::from_utf8_lossy(&self.input),
            expected: String::from_utf8_lossy(&self.expected),
            actual: String::from_utf8_lossy(&self.actual),
            stderr: self
                .result
                .failure
                .as_ref()
                .map_or("", |failure| &failure.stderr),
            original_bytes: self.original_bytes,
        }
    }
}

/// Stress-tests `solution` on inputs from `spec`, checked as the problem checks its own.
pub fn hunt(
    cx: &Context,
    problem: &Problem,
    spec: &Spec,
    solution: &Program,
    reference: &Program,
    plan: &SearchOptions,
) -> Result<StressResult> {
    search(
        cx,
        &Programs::new(problem, solution, Some(reference)),
        Inputs::Spec(spec),
        plan,
    )
}
