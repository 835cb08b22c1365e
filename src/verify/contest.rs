//! Reads the problems that a contest or assignment file lists.

use std::path::Path;

use serde::Serialize;

use super::Report;
use crate::archive;
use crate::diagnostic::Result;
use crate::package::Yaml;

/// The reports on several problems.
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
        self.unusable.push(Unusable { problem: problem.into(), error });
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
        let surveys = || self.reports.iter().filter_map(|report| report.mutants.as_ref());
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

/// The locators under `problems:`, or `None` if `locator` is not such a file.
pub fn listed_problems(locator: &str) -> Result<Option<Vec<String>>> {
    let path = Path::new(locator);
    let is_yaml = path
        .extension()
        .is_some_and(|extension| ["yaml", "yml"].iter().any(|known| extension.eq_ignore_ascii_case(known)));
    if !path.is_file() || !is_yaml || path.ends_with("problem.yaml") || archive::is_zip(path) {
        return Ok(None);
    }
    let yaml = Yaml::load(path)?;
    let Some(list) = yaml.get("problems").filter(|list| !list.items().is_empty()) else {
        return Err(yaml
            .error("this file lists no problems")
            .fix("add a list such as `problems: [stone-row, ./sum]`"));
    };
    let locate = |item: &Yaml| {
        let name = item.get("problem").unwrap_or(item).text();
        let name = name.map_err(|_| item.expected("a list of problems, each a name or `problem: NAME`"))?;
        let beside = path.with_file_name("").join(name);
        let in_library = !beside.exists() && crate::package::library().iter().any(|entry| entry.id == name);
        Ok(if in_library { name.to_owned() } else { beside.to_string_lossy().into_owned() })
    };
    list.items().iter().map(locate).collect::<Result<_>>().map(Some)
}
