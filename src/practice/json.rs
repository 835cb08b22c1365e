//! What `judge`, `run` and `stress` print with `--json`.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use std::borrow::Cow;

use serde::Serialize;

use super::judge_solution::JudgedSolution;
use crate::base::model::{Isolation, Verdict};
use crate::judge::Run;
use crate::judge::json::{CompileErrorJson, JudgementJson};
use crate::search::hunt::HuntResult;
use crate::search::stress::{Counterexample, StressResult};

#[derive(Serialize)]
pub struct JudgeJson<'a> {
    #[serde(flatten)]
    judgement: JudgementJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<CounterexampleJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    hunt: Option<HuntJson<'a>>,
}

#[derive(Serialize)]
struct HuntJson<'a> {
    found: bool,
    inputs: u64,
    wall_ms: u128,
    largest_size: u64,
    note: Option<&'a str>,
    undefined_behaviour: Option<CounterexampleJson<'a>>,
}

impl<'a> From<&'a HuntResult> for HuntJson<'a> {
    fn from(hunt: &'a HuntResult) -> Self {
        Self {
            found: hunt.found.is_some(),
            inputs: hunt.inputs,
            wall_ms: hunt.elapsed.as_millis(),
            largest_size: hunt.largest_size,
            note: hunt.shortfall.as_deref(),
            undefined_behaviour: hunt.undefined.as_ref().map(Into::into),
        }
    }
}

impl<'a> JudgeJson<'a> {
    pub fn new(judged: &'a JudgedSolution, rerun: Option<&'a str>) -> Self {
        Self {
            judgement: (&judged.judgement).into(),
            rerun,
            shrunk: judged.shrunk.as_ref().map(Into::into),
            hunt: judged.hunt.as_ref().map(Into::into),
        }
    }
}

#[derive(Serialize)]
struct CounterexampleJson<'a> {
    verdict: Verdict,
    message: &'a str,
    input: Cow<'a, str>,
    expected: Cow<'a, str>,
    actual: Cow<'a, str>,
    stderr: &'a str,
    original_bytes: u64,
}

impl<'a> From<&'a Counterexample> for CounterexampleJson<'a> {
    fn from(found: &'a Counterexample) -> Self {
        let failure = found.result.failure.as_ref();
        Self {
            verdict: found.result.verdict,
            message: &found.result.message,
            input: String::from_utf8_lossy(&found.input),
            expected: String::from_utf8_lossy(&found.expected),
            actual: String::from_utf8_lossy(&found.actual),
            stderr: failure.map_or("", |failure| &failure.stderr),
            original_bytes: found.original_bytes,
        }
    }
}

#[derive(Default, Serialize)]
pub struct StressJson<'a> {
    found: bool,
    iterations: u64,
    distinct_inputs: u64,
    guided_inputs: u64,
    doubts: &'a [String],
    seed: u64,
    wall_ms: u128,
    largest_size: Option<u64>,
    note: Option<&'a str>,
    #[serde(flatten)]
    counterexample: Option<CounterexampleJson<'a>>,
    #[serde(flatten)]
    saved: Option<&'a SavedCaseJson>,
    #[serde(flatten)]
    compile_error: Option<CompileErrorJson<'a>>,
}

#[derive(Serialize)]
pub struct SavedCaseJson {
    pub saved: String,
    pub replay: String,
}

impl<'a> StressJson<'a> {
    pub fn new(result: &'a StressResult, saved: Option<&'a SavedCaseJson>) -> Self {
        Self {
            found: result.found.is_some(),
            iterations: result.iterations,
            distinct_inputs: result.distinct,
            guided_inputs: result.guided,
            doubts: &result.doubts,
            seed: result.seed,
            wall_ms: result.elapsed.as_millis(),
            largest_size: result.largest_size,
            note: result.limitation.as_deref(),
            counterexample: result.found.as_ref().map(Into::into),
            saved,
            compile_error: None,
        }
    }

    pub fn compile_error(seed: u64, message: &'a str) -> Self {
        Self {
            seed,
            compile_error: Some(CompileErrorJson::new(message)),
            ..Self::default()
        }
    }
}

#[derive(Serialize)]
pub struct RunJson<'a> {
    language: &'a str,
    verdict: Verdict,
    message: &'a str,
    sandbox: Isolation,
    #[serde(flatten)]
    details: Option<RunDetailsJson<'a>>,
}

#[derive(Serialize)]
struct RunDetailsJson<'a> {
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    stdout: Cow<'a, str>,
    stderr: Cow<'a, str>,
}

impl<'a> RunJson<'a> {
    pub fn new(language: &'a str, sandbox: Isolation, run: &'a Run, stdout: &'a [u8]) -> Self {
        let (verdict, message) = match &run.fault {
            Some((verdict, message)) => (*verdict, message.as_str()),
            None => (Verdict::Accepted, ""),
        };
        let details = RunDetailsJson {
            cpu_ms: run.usage.cpu_ms(),
            wall_ms: run.usage.wall_ms(),
            memory_kib: run.usage.memory_kib,
            stdout: String::from_utf8_lossy(stdout),
            stderr: String::from_utf8_lossy(&run.stderr.tail),
        };
        Self {
            language,
            verdict,
            message,
            sandbox,
            details: Some(details),
        }
    }

    pub fn compile_error(language: &'a str, sandbox: Isolation, message: &'a str) -> Self {
        Self {
            language,
            verdict: Verdict::CompileError,
            message,
            sandbox,
            details: None,
        }
    }
}
