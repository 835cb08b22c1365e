//! What `judge`, `run`, `add`, `bundle` and `stress` print with `--json`.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use std::borrow::Cow;
use std::path::Path;

use serde::Serialize;

use super::add_case::AddedCase;
use super::bundle_solution::BundledSolution;
use super::judge_solution::{JudgedSolution, ShownTest};
use crate::base::model::{Isolation, Verdict};
use crate::judge::json::{CompileErrorJson, JudgementJson};
use crate::judge::{Run, ShownStream};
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
    #[serde(skip_serializing_if = "Vec::is_empty")]
    shown: Vec<ShownTestJson<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    unchecked: Vec<ShownTestJson<'a>>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    hints: &'a [String],
}

#[derive(Serialize)]
struct ShownTestJson<'a> {
    name: &'a str,
    input: ShownStreamJson<'a>,
    output: ShownStreamJson<'a>,
    stderr: ShownStreamJson<'a>,
    stack: Option<&'a str>,
    /// Only beside a wrong output.
    expected: Option<ShownStreamJson<'a>>,
    transcript: Option<&'a str>,
}

impl<'a> From<&'a ShownTest> for ShownTestJson<'a> {
    fn from(ShownTest { result, streams }: &'a ShownTest) -> Self {
        Self {
            name: &result.name,
            input: (&streams.input).into(),
            output: (&streams.output).into(),
            stderr: (&streams.stderr).into(),
            stack: streams.stack.as_deref(),
            expected: streams.answer.as_ref().map(Into::into),
            transcript: streams.transcript.as_deref(),
        }
    }
}

#[derive(Serialize)]
struct ShownStreamJson<'a> {
    text: &'a str,
    bytes: u64,
    cut: bool,
    path: Option<Cow<'a, str>>,
}

impl<'a> From<&'a ShownStream> for ShownStreamJson<'a> {
    fn from(stream: &'a ShownStream) -> Self {
        Self {
            text: &stream.text,
            bytes: stream.bytes,
            cut: stream.is_cut,
            path: stream.whole.as_deref().map(Path::to_string_lossy),
        }
    }
}

#[derive(Serialize)]
pub struct AddedCaseJson<'a> {
    name: &'a str,
    input_path: Cow<'a, str>,
    answer_path: Option<Cow<'a, str>>,
}

impl<'a> From<&'a AddedCase> for AddedCaseJson<'a> {
    fn from(case: &'a AddedCase) -> Self {
        Self {
            name: &case.name,
            input_path: case.input.to_string_lossy(),
            answer_path: case.answer.as_deref().map(Path::to_string_lossy),
        }
    }
}

#[derive(Serialize)]
pub struct BundleJson<'a> {
    /// Null if the bundle failed its check.
    text: Option<&'a str>,
    inlined: &'a [String],
    needs: &'a [String],
    /// Null if it was compiled but not run.
    verdict: Option<Verdict>,
    message: &'a str,
    passed: usize,
}

impl<'a> From<&'a BundledSolution> for BundleJson<'a> {
    fn from(bundled: &'a BundledSolution) -> Self {
        Self {
            text: bundled.is_usable().then_some(&bundled.bundle.text),
            inlined: &bundled.bundle.inlined,
            needs: &bundled.bundle.needs,
            verdict: bundled.verdict(),
            message: bundled.message(),
            passed: bundled.passed(),
        }
    }
}

/// The problems of an assignment, judged together.
#[derive(Serialize)]
pub struct AssignmentJson<'a> {
    /// JE if any problem met one, else that of the first that was not accepted.
    pub verdict: Verdict,
    problems: Vec<JudgeJson<'a>>,
    /// The names of those without a source.
    missing: &'a [&'a str],
}

impl<'a> AssignmentJson<'a> {
    /// Each result comes with the command that reruns its failure.
    pub fn new(results: &'a [(JudgedSolution, Option<String>)], missing: &'a [&'a str]) -> Self {
        let verdicts = results.iter().map(|(judged, _)| judged.judgement.verdict);
        let gravest = verdicts.min_by_key(|&it| (it != Verdict::JudgeError, it.is_accepted()));
        let problems = results.iter();
        Self {
            verdict: gravest.unwrap_or(Verdict::Accepted),
            problems: problems
                .map(|(judged, rerun)| JudgeJson::new(judged, rerun.as_deref()))
                .collect(),
            missing,
        }
    }
}

#[derive(Serialize)]
struct HuntJson<'a> {
    found: bool,
    iterations: u64,
    wall_ms: u128,
    largest_size: u64,
    note: Option<&'a str>,
    undefined_behaviour: Option<CounterexampleJson<'a>>,
}

impl<'a> From<&'a HuntResult> for HuntJson<'a> {
    fn from(hunt: &'a HuntResult) -> Self {
        Self {
            found: hunt.found.is_some(),
            iterations: hunt.inputs,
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
            shown: judged.shown.iter().map(Into::into).collect(),
            unchecked: judged.unchecked.iter().map(Into::into).collect(),
            hints: &judged.hints,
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
    answers_checked: bool,
    inputs_left_out: u64,
    inputs_beyond_reference: u64,
    size_beyond_reference: Option<u64>,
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
            answers_checked: result.is_checked,
            inputs_left_out: result.left_out,
            inputs_beyond_reference: result.beyond_reference.map_or(0, |(count, _)| count),
            size_beyond_reference: result.beyond_reference.map(|(_, size)| size),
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
