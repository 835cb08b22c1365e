//! A judgement as version 1 of the grading journal, the contest database and the queue hold it.
//!
//! These types are a contract, apart from those that do the work. A field may be
//! added if it has a default; none may be renamed or removed.

use std::path::PathBuf;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::model::{
    Award, Deduction, Difference, Excerpt, Failure, GroupResult, Isolation, Judgement, MemoryFault,
    TestResult, Verdict, Window, WorkerInfo,
};
use crate::problem::stored::StoredLimits;

#[derive(Serialize, Deserialize)]
pub struct StoredJudgement {
    problem: String,
    language: String,
    verdict: Verdict,
    score: f64,
    max_score: f64,
    sandbox: Isolation,
    message: String,
    limits: StoredLimits,
    compiler: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    worker: Option<StoredWorkerInfo>,
    source_hash: String,
    #[serde(default)]
    sanitized: bool,
    total_tests: usize,
    subtasks: Vec<StoredGroupResult>,
    package_verdict: Verdict,
    tests: Vec<StoredTestResult>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    deductions: Vec<StoredDeduction>,
}

impl From<&Judgement> for StoredJudgement {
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

impl From<StoredJudgement> for Judgement {
    fn from(stored: StoredJudgement) -> Self {
        Self {
            problem: stored.problem,
            language: stored.language,
            verdict: stored.verdict,
            score: stored.score,
            max_score: stored.max_score,
            sandbox: stored.sandbox,
            message: stored.message,
            limits: stored.limits.into(),
            compiler: stored.compiler,
            worker: stored.worker.map(Into::into),
            source_hash: stored.source_hash,
            sanitized: stored.sanitized,
            total_tests: stored.total_tests,
            subtasks: stored.subtasks.into_iter().map(Into::into).collect(),
            package_verdict: stored.package_verdict,
            tests: stored.tests.into_iter().map(Into::into).collect(),
            deductions: stored.deductions.into_iter().map(Into::into).collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDeduction {
    fault: MemoryFault,
    share: f64,
    test: String,
    message: String,
}

impl From<&Deduction> for StoredDeduction {
    fn from(deduction: &Deduction) -> Self {
        Self {
            fault: deduction.fault,
            share: deduction.share,
            test: deduction.test.clone(),
            message: deduction.message.clone(),
        }
    }
}

impl From<StoredDeduction> for Deduction {
    fn from(stored: StoredDeduction) -> Self {
        Self {
            fault: stored.fault,
            share: stored.share,
            test: stored.test,
            message: stored.message,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredTestResult {
    name: String,
    verdict: Verdict,
    cpu_ms: f64,
    wall_ms: f64,
    memory_kib: u64,
    message: String,
    sample: bool,
    near_limit: bool,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    award: Option<StoredAward>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    failure: Option<StoredFailure>,
}

impl From<&TestResult> for StoredTestResult {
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

impl From<StoredTestResult> for TestResult {
    fn from(stored: StoredTestResult) -> Self {
        Self {
            name: stored.name,
            verdict: stored.verdict,
            cpu_ms: stored.cpu_ms,
            wall_ms: stored.wall_ms,
            memory_kib: stored.memory_kib,
            message: stored.message,
            sample: stored.sample,
            near_limit: stored.near_limit,
            idle: false,
            crash: None,
            award: stored.award.map(Into::into),
            failure: stored.failure.map(|failure| Box::new(failure.into())),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredGroupResult {
    name: String,
    verdict: Option<Verdict>,
    score: f64,
    max_score: Option<f64>,
    passed: usize,
    total: usize,
    failed_test: Option<String>,
    groups: Vec<StoredGroupResult>,
}

impl From<&GroupResult> for StoredGroupResult {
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

impl From<StoredGroupResult> for GroupResult {
    fn from(stored: StoredGroupResult) -> Self {
        Self {
            name: stored.name,
            verdict: stored.verdict,
            score: stored.score,
            max_score: stored.max_score,
            passed: stored.passed,
            total: stored.total,
            failed_test: stored.failed_test,
            groups: stored.groups.into_iter().map(Into::into).collect(),
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct StoredFailure {
    input_path: PathBuf,
    input: StoredExcerpt,
    difference: Option<StoredDifference>,
    output: Option<StoredExcerpt>,
    #[serde(skip_serializing_if = "Option::is_none")]
    output_hash: Option<String>,
    stderr: String,
    transcript: Option<String>,
}

impl From<&Failure> for StoredFailure {
    fn from(failure: &Failure) -> Self {
        Self {
            input_path: failure.input_path.clone(),
            input: (&failure.input).into(),
            difference: failure.difference.as_ref().map(Into::into),
            output: failure.output.as_ref().map(Into::into),
            output_hash: failure.output_hash.clone(),
            stderr: failure.stderr.clone(),
            transcript: failure.transcript.clone(),
        }
    }
}

impl From<StoredFailure> for Failure {
    fn from(stored: StoredFailure) -> Self {
        Self {
            input_path: stored.input_path,
            input: stored.input.into(),
            difference: stored.difference.map(Into::into),
            output: stored.output.map(Into::into),
            output_hash: stored.output_hash,
            stderr: stored.stderr,
            stack: None,
            transcript: stored.transcript,
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
struct StoredExcerpt {
    text: String,
    bytes: u64,
    cut: bool,
}

impl From<&Excerpt> for StoredExcerpt {
    fn from(excerpt: &Excerpt) -> Self {
        Self {
            text: excerpt.text.clone(),
            bytes: excerpt.bytes,
            cut: excerpt.cut,
        }
    }
}

impl From<StoredExcerpt> for Excerpt {
    fn from(stored: StoredExcerpt) -> Self {
        Self {
            text: stored.text,
            bytes: stored.bytes,
            cut: stored.cut,
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredDifference {
    expected: StoredWindow,
    actual: StoredWindow,
}

impl From<&Difference> for StoredDifference {
    fn from(difference: &Difference) -> Self {
        Self {
            expected: (&difference.expected).into(),
            actual: (&difference.actual).into(),
        }
    }
}

impl From<StoredDifference> for Difference {
    fn from(stored: StoredDifference) -> Self {
        Self {
            expected: stored.expected.into(),
            actual: stored.actual.into(),
        }
    }
}

#[derive(Serialize, Deserialize)]
struct StoredWindow {
    line: u64,
    position: u64,
    before: String,
    token: String,
    after: String,
}

impl From<&Window> for StoredWindow {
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

impl From<StoredWindow> for Window {
    fn from(stored: StoredWindow) -> Self {
        Self {
            line: stored.line,
            position: stored.position,
            before: stored.before,
            token: stored.token,
            after: stored.after,
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredWorkerInfo {
    name: String,
    probe_ms: f64,
    settings: String,
}

impl From<&WorkerInfo> for StoredWorkerInfo {
    fn from(info: &WorkerInfo) -> Self {
        Self {
            name: info.name.clone(),
            probe_ms: info.probe_ms,
            settings: info.settings.clone(),
        }
    }
}

impl From<StoredWorkerInfo> for WorkerInfo {
    fn from(stored: StoredWorkerInfo) -> Self {
        Self {
            name: stored.name,
            probe_ms: stored.probe_ms,
            settings: stored.settings,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum StoredAward {
    Points(f64),
    Share(f64),
}

impl From<&Award> for StoredAward {
    fn from(award: &Award) -> Self {
        match award {
            Award::Points(value) => Self::Points(*value),
            Award::Share(value) => Self::Share(*value),
        }
    }
}

impl From<StoredAward> for Award {
    fn from(stored: StoredAward) -> Self {
        match stored {
            StoredAward::Points(value) => Self::Points(value),
            StoredAward::Share(value) => Self::Share(value),
        }
    }
}

/// With [`deserialize`], stores a working type through `#[serde(with = "stored")]`.
pub fn serialize<T: Stored, S: Serializer>(value: &T, serializer: S) -> Result<S::Ok, S::Error> {
    value.to_stored().serialize(serializer)
}

pub fn deserialize<'de, T: Stored, D: Deserializer<'de>>(deserializer: D) -> Result<T, D::Error> {
    T::Form::deserialize(deserializer).map(T::from_stored)
}

/// A working type that has a stored form.
pub trait Stored {
    type Form: Serialize + serde::de::DeserializeOwned;
    fn to_stored(&self) -> Self::Form;
    fn from_stored(form: Self::Form) -> Self;
}

impl Stored for Judgement {
    type Form = StoredJudgement;
    fn to_stored(&self) -> Self::Form {
        self.into()
    }
    fn from_stored(form: Self::Form) -> Self {
        form.into()
    }
}

impl Stored for TestResult {
    type Form = StoredTestResult;
    fn to_stored(&self) -> Self::Form {
        self.into()
    }
    fn from_stored(form: Self::Form) -> Self {
        form.into()
    }
}

impl Stored for WorkerInfo {
    type Form = StoredWorkerInfo;
    fn to_stored(&self) -> Self::Form {
        self.into()
    }
    fn from_stored(form: Self::Form) -> Self {
        form.into()
    }
}

impl<T: Stored> Stored for Box<T> {
    type Form = T::Form;
    fn to_stored(&self) -> Self::Form {
        T::to_stored(self)
    }
    fn from_stored(form: Self::Form) -> Self {
        Box::new(T::from_stored(form))
    }
}
