//! What `verify` found. These types are its `--json`, and its text is rendered from them.

use serde::{Serialize, Serializer};

use crate::base::model::Verdict;
use crate::problem::Severity;
use crate::setter::mutants::MutantReport;

#[derive(Serialize)]
pub struct VerifyReport {
    pub problem: String,
    pub name: String,
    /// Whether no fault was found.
    pub ok: bool,
    /// Whether nothing was skipped.
    pub complete: bool,
    /// `None` for a plain folder.
    pub format: Option<&'static str>,
    /// `None` for a pass-fail problem.
    pub max_score: Option<f64>,
    pub time_limit: TimeLimit,
    pub tests: Vec<String>,
    pub checks: Vec<Check>,
    pub submissions: Vec<SubmissionResult>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<MutantReport>,
    /// Whether one of the problem's own programs broke down.
    #[serde(skip)]
    pub judge_error: bool,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    pub summary: String,
    pub findings: Vec<Finding>,
    /// What could not be run, and why.
    pub skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

/// What became of one of the jury's submissions.
#[derive(Default, Serialize)]
pub struct SubmissionResult {
    /// Under `submissions/`.
    pub path: String,
    pub expected: String,
    /// That of the first test that failed; `None` if it was skipped.
    pub verdict: Option<Verdict>,
    pub ok: bool,
    pub skipped: bool,
    pub language: Option<String>,
    pub score: Option<f64>,
    /// Of its slowest run.
    pub cpu_ms: f64,
    /// Why it missed or was skipped, or what is odd though it passed.
    pub message: String,
    /// In the order of [`VerifyReport::tests`]; `None` where it did not run.
    pub tests: Vec<Option<TestRun>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct TestRun {
    pub verdict: Verdict,
    pub cpu_ms: f64,
}

#[derive(Serialize)]
pub struct TimeLimit {
    pub cpu_ms: u64,
    /// Whether the package left it open.
    pub derived: bool,
    /// The slowest run that must fit.
    pub below: Option<Margin>,
    /// The submission that must be too slow and comes nearest to fitting.
    pub above: Option<Margin>,
}

#[derive(Serialize)]
pub struct Margin {
    pub path: String,
    pub test: String,
    pub cpu_ms: f64,
    /// Whether the run was stopped, so that it would have taken longer.
    pub stopped: bool,
    /// How many times the run fits in the limit, or the limit in the run.
    pub factor: f64,
    /// The factor that the package asks for.
    pub wanted: f64,
}

#[derive(Serialize)]
pub struct Finding {
    #[serde(serialize_with = "serialize_severity")]
    pub severity: Severity,
    pub message: String,
}

pub fn severity_name(severity: Severity) -> &'static str {
    match severity {
        Severity::Fault => "fault",
        Severity::Warning => "warning",
        Severity::Remark => "remark",
    }
}

fn serialize_severity<S: Serializer>(severity: &Severity, out: S) -> Result<S::Ok, S::Error> {
    out.serialize_str(severity_name(*severity))
}

impl Check {
    pub(super) fn new(name: &'static str) -> Self {
        Self {
            name,
            status: Status::Passed,
            summary: String::new(),
            findings: Vec::new(),
            skipped: Vec::new(),
        }
    }

    pub(super) fn note(&mut self, severity: Severity, message: impl Into<String>) {
        if severity == Severity::Fault {
            self.status = Status::Failed;
        }
        self.findings.push(Finding {
            severity,
            message: message.into(),
        });
    }

    pub(super) fn skip(&mut self, what: impl Into<String>) {
        if self.status == Status::Passed {
            self.status = Status::Skipped;
        }
        self.skipped.push(what.into());
    }
}
