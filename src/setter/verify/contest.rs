//! The reports on the problems that a contest or assignment file lists.

use serde::Serialize;

use super::Report;

#[derive(Default)]
pub struct Contest {
    pub reports: Vec<Report>,
    pub unusable: Vec<Unusable>,
}

/// A problem that could not be verified at all.
#[derive(Serialize)]
pub struct Unusable {
    pub problem: String,
    pub error: String,
}

impl Contest {
    pub fn ok(&self) -> bool {
        self.unusable.is_empty() && self.reports.iter().all(|report| report.ok)
    }

    pub fn add_unusable(&mut self, problem: &str, error: String) {
        self.unusable.push(Unusable {
            problem: problem.into(),
            error,
        });
    }

    /// The fields of one problem's report, over all of them, and then each report.
    pub fn to_json(&self) -> serde_json::Value {
        let submissions = self.reports.iter().flat_map(|report| {
            report.submissions.iter().map(|outcome| {
                serde_json::json!({
                    "problem": report.problem, "path": outcome.path, "expected": outcome.expected,
                    "verdict": outcome.verdict, "ok": outcome.ok, "skipped": outcome.skipped,
                })
            })
        });
        let mut json = serde_json::json!({
            "ok": self.ok(),
            "complete": self.unusable.is_empty() && self.reports.iter().all(|report| report.complete),
            "submissions": submissions.collect::<Vec<_>>(),
            "problems": self.reports,
            "unusable": self.unusable,
        });
        let surveys = || {
            self.reports
                .iter()
                .filter_map(|report| report.mutants.as_ref())
        };
        if surveys().next().is_some() {
            json["mutants"] = serde_json::json!({
                "total": surveys().map(|survey| survey.total).sum::<usize>(),
                "killed": surveys().map(|survey| survey.killed).sum::<usize>(),
                "survived": surveys().map(|survey| survey.survived).sum::<usize>(),
            });
        }
        json
    }
}
