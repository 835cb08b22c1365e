//! Collects what is amiss in a package that can still be judged.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    /// The package is wrong: it fails `verify`.
    Fault,
    /// The package may not mean what it was taken to mean.
    Warning,
    /// It strays from the format, which changes no verdict.
    Remark,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Finding {
    pub severity: Severity,
    pub message: String,
}

pub(super) struct Findings {
    root: PathBuf,
    findings: RefCell<Vec<Finding>>,
}

impl Findings {
    pub fn new(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            findings: RefCell::default(),
        }
    }

    /// A path as the package's setter knows it.
    pub fn show(&self, path: &Path) -> String {
        path.strip_prefix(&self.root)
            .unwrap_or(path)
            .display()
            .to_string()
    }

    pub fn fault(&self, message: impl Into<String>) {
        self.add(Severity::Fault, message.into());
    }

    pub fn warn(&self, message: impl Into<String>) {
        self.add(Severity::Warning, message.into());
    }

    pub fn remark(&self, message: impl Into<String>) {
        self.add(Severity::Remark, message.into());
    }

    fn add(&self, severity: Severity, message: String) {
        self.findings
            .borrow_mut()
            .push(Finding { severity, message });
    }

    pub fn into_findings(self) -> Vec<Finding> {
        let mut findings = self.findings.into_inner();
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

/// The findings that may bear on a verdict, cut to a few lines.
pub(super) fn for_everybody(findings: &[Finding]) -> Vec<String> {
    const SHOWN: usize = 5;
    let mut serious = findings
        .iter()
        .filter(|finding| finding.severity != Severity::Remark);
    let mut warnings: Vec<_> = serious
        .by_ref()
        .take(SHOWN)
        .map(|finding| finding.message.clone())
        .collect();
    match serious.count() {
        0 => {}
        more => warnings.push(format!("and {more} more, which `cairn verify` lists")),
    }
    warnings
}
