//! The reports on the problems that a contest or assignment file lists, and their `--json`.

use serde::Serialize;
use serde_json::Value;

use super::json::VerifyReport;
use crate::base::diagnostic::{Diagnostic, Fault};
use crate::base::model::Verdict;

#[derive(Default)]
pub struct ListReport {
    pub reports: Vec<VerifyReport>,
    /// The problems that could not be verified at all.
    pub unusable: Vec<(String, Diagnostic)>,
}

/// The fields of one problem's report, over all of them, and then each report.
#[derive(Serialize)]
struct ListJson<'a> {
    ok: bool,
    complete: bool,
    submissions: Vec<SubmissionJson<'a>>,
    problems: &'a [VerifyReport],
    unusable: Vec<UnusableJson<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mutants: Option<MutantsJson>,
}

#[derive(Serialize)]
struct SubmissionJson<'a> {
    problem: &'a str,
    path: &'a str,
    expected: &'a str,
    verdict: Option<Verdict>,
    ok: bool,
    skipped: bool,
}

#[derive(Serialize)]
struct UnusableJson<'a> {
    problem: &'a str,
    error: String,
}

#[derive(Default, Serialize)]
struct MutantsJson {
    total: usize,
    killed: usize,
    survived: usize,
}

impl ListReport {
    pub fn ok(&self) -> bool {
        self.unusable.is_empty() && self.reports.iter().all(|report| report.ok)
    }

    pub fn judge_error(&self) -> bool {
        self.reports.iter().any(|report| report.judge_error)
            || self
                .unusable
                .iter()
                .any(|(_, error)| error.fault() == Fault::Judge)
    }

    /// A `Value`, since this output has its keys sorted at every depth.
    pub fn to_json(&self) -> Value {
        let mut submissions = Vec::new();
        let mut mutants: Option<MutantsJson> = None;
        for report in &self.reports {
            submissions.extend(report.submissions.iter().map(|result| SubmissionJson {
                problem: &report.problem,
                path: &result.path,
                expected: &result.expected,
                verdict: result.verdict,
                ok: result.ok,
                skipped: result.skipped,
            }));
            if let Some(own) = &report.mutants {
                let sum = mutants.get_or_insert_default();
                sum.total += own.total;
                sum.killed += own.killed;
                sum.survived += own.survived;
            }
        }
        let unusable = self.unusable.iter().map(|(problem, error)| UnusableJson {
            problem,
            error: error.to_string(),
        });
        let json = ListJson {
            ok: self.ok(),
            complete: self.unusable.is_empty() && self.reports.iter().all(|report| report.complete),
            submissions,
            problems: &self.reports,
            unusable: unusable.collect(),
            mutants,
        };
        serde_json::to_value(json).expect("a report has only strings as keys")
    }
}
