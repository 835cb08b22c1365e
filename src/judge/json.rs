//! A judgement as `--json` and `results.json` print it.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use std::path::PathBuf;

use serde::Serialize;

use crate::base::model::{
    Award, Deduction, Difference, Excerpt, Failure, GroupResult, Isolation, Judgement, Limits,
    MemoryFault, TestResult, Verdict, Window, WorkerInfo,
};
#[cfg(feature = "grade")]
use crate::problem::Problem;

#[derive(Serialize)]
pub struct JudgementJson {
    problem: String,
    language: String,
    verdict: Verdict,
    score: f64,
    max_score: f64,
    sandbox: Isolation,
    message: String,
    limits: LimitsJson,
    compiler: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    worker: Option<WorkerInfoJson>,
    source_hash: String,
    sanitized: bool,
    total_tests: usize,
    subtasks: Vec<GroupResultJson>,
    package_verdict: Verdict,
    tests: Vec<TestResultJson>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    deductions: Vec<DeductionJson>,
}

impl From<&Judgement> for JudgementJson {
    fn from(judgement: &Judgement) -> Self {
        Self {
            problem: judgement.problem.clone(),
            language: judgement.language.clone(),
            verdict: judgement.verdict,
            score: judgement.score,
            max_score: judgement.max_score,
            sandbox: judgement.sandbox,
            message: judgement.message.clone(),
            limits: (&judgement.limits).into(),
            compiler: judgement.compiler.clone(),
            worker: judgement.worker.as_ref().map(Into::into),
            source_hash: judgement.source_hash.clone(),
            sanitized: judgement.sanitized,
            total_tests: judgement.total_tests,
            subtasks: judgement.subtasks.iter().map(Into::into).collect(),
            package_verdict: judgement.package_verdict,
            tests: judgement.tests.iter().map(Into::into).collect(),
            deductions: judgement.deductions.iter().map(Into::into).collect(),
        }
    }
}

#[derive(Serialize)]
pub struct DeductionJson {
    fault: MemoryFault,
    share: f64,
    test: String,
    message: String,
}

impl From<&Deduction> for DeductionJson {
    fn from(deduction: &Deduction) -> Self {
        Self {
            fault: deduction.fault,
            share: deduction.share,
            test: deduction.test.clone(),
            message: deduction.message.clone(),
        }
    }
}

/// What a problem was judged under, beyond its tests and limits.
#[cfg(feature = "grade")]
#[derive(Serialize)]
pub struct RulesJson<'a> {
    languages: &'a [String],
    flags: &'a std::collections::BTreeMap<String, Vec<String>>,
    banned: &'a [String],
    required: &'a [String],
    memory_errors: f64,
    memory_leaks: f64,
    any_exit_code: bool,
    calls: bool,
    comparison: &'a [String],
    checker: Option<String>,
    interactor: Option<String>,
}

#[cfg(feature = "grade")]
impl<'a> From<&'a Problem> for RulesJson<'a> {
    fn from(problem: &'a Problem) -> Self {
        let rules = &problem.rules;
        let name = |it: &crate::problem::Checker| crate::base::files::name_of(&it.program.path);
        Self {
            languages: &rules.languages,
            flags: &rules.flags,
            banned: &rules.banned,
            required: &rules.required,
            memory_errors: rules.memory_errors,
            memory_leaks: rules.memory_leaks,
            any_exit_code: rules.any_exit_code,
            calls: rules.calls.is_some(),
            comparison: problem.compare_flags(),
            checker: problem.checkers.first().map(name),
            interactor: problem.interactor.as_ref().map(name),
        }
    }
}

#[derive(Serialize)]
pub struct TestResultJson {
    name: String,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: String,
    sample: bool,
    near_limit: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    award: Option<AwardJson>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failure: Option<FailureJson>,
}

impl From<&TestResult> for TestResultJson {
    fn from(result: &TestResult) -> Self {
        Self {
            name: result.name.clone(),
            verdict: result.verdict,
            cpu_ms: result.cpu_ms,
            wall_ms: result.wall_ms,
            memory_kib: result.memory_kib,
            message: result.message.clone(),
            sample: result.sample,
            near_limit: result.near_limit,
            award: result.award.as_ref().map(Into::into),
            failure: result.failure.as_deref().map(Into::into),
        }
    }
}

#[derive(Serialize)]
pub struct GroupResultJson {
    name: String,
    verdict: Option<Verdict>,
    score: f64,
    max_score: Option<f64>,
    passed: usize,
    total: usize,
    failed_test: Option<String>,
    groups: Vec<GroupResultJson>,
}

impl From<&GroupResult> for GroupResultJson {
    fn from(result: &GroupResult) -> Self {
        Self {
            name: result.name.clone(),
            verdict: result.verdict,
            score: result.score,
            max_score: result.max_score,
            passed: result.passed,
            total: result.total,
            failed_test: result.failed_test.clone(),
            groups: result.groups.iter().map(Into::into).collect(),
        }
    }
}

#[derive(Serialize)]
struct FailureJson {
    input_path: PathBuf,
    input: ExcerptJson,
    difference: Option<DifferenceJson>,
    output: Option<ExcerptJson>,
    stderr: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    stack: Option<String>,
    transcript: Option<String>,
}

impl From<&Failure> for FailureJson {
    fn from(failure: &Failure) -> Self {
        Self {
            input_path: failure.input_path.clone(),
            input: (&failure.input).into(),
            difference: failure.difference.as_ref().map(Into::into),
            output: failure.output.as_ref().map(Into::into),
            stderr: failure.stderr.clone(),
            stack: failure.stack.clone(),
            transcript: failure.transcript.clone(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct ExcerptJson {
    pub text: String,
    pub bytes: u64,
    pub cut: bool,
}

impl From<&Excerpt> for ExcerptJson {
    fn from(excerpt: &Excerpt) -> Self {
        Self {
            text: excerpt.text.clone(),
            bytes: excerpt.bytes,
            cut: excerpt.cut,
        }
    }
}

#[derive(Debug, Serialize)]
pub struct DifferenceJson {
    pub expected: WindowJson,
    pub actual: WindowJson,
}

impl From<&Difference> for DifferenceJson {
    fn from(difference: &Difference) -> Self {
        Self {
            expected: (&difference.expected).into(),
            actual: (&difference.actual).into(),
        }
    }
}

#[derive(Debug, Serialize)]
pub struct WindowJson {
    pub line: u64,
    pub position: u64,
    pub before: String,
    pub token: String,
    pub after: String,
}

impl From<&Window> for WindowJson {
    fn from(window: &Window) -> Self {
        Self {
            line: window.line,
            position: window.position,
            before: window.before.clone(),
            token: window.token.clone(),
            after: window.after.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct WorkerInfoJson {
    name: String,
    probe_ms: f64,
    settings: String,
}

impl From<&WorkerInfo> for WorkerInfoJson {
    fn from(info: &WorkerInfo) -> Self {
        Self {
            name: info.name.clone(),
            probe_ms: info.probe_ms,
            settings: info.settings.clone(),
        }
    }
}

#[derive(Serialize)]
pub struct LimitsJson {
    cpu_ms: u64,
    memory_bytes: u64,
    output_bytes: u64,
}

impl From<&Limits> for LimitsJson {
    fn from(limits: &Limits) -> Self {
        Self {
            cpu_ms: limits.cpu_ms,
            memory_bytes: limits.memory_bytes,
            output_bytes: limits.output_bytes,
        }
    }
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
enum AwardJson {
    Points(f64),
    Share(f64),
}

impl From<&Award> for AwardJson {
    fn from(award: &Award) -> Self {
        match award {
            Award::Points(value) => Self::Points(*value),
            Award::Share(value) => Self::Share(*value),
        }
    }
}

/// For the commands that have no judgement to show.
#[derive(Serialize)]
pub struct CompileErrorJson<'a> {
    verdict: Verdict,
    message: &'a str,
}

impl<'a> CompileErrorJson<'a> {
    pub fn new(message: &'a str) -> Self {
        Self {
            verdict: Verdict::CompileError,
            message,
        }
    }
}
