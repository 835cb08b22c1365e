//! Collects what is amiss in a package that can still be judged.

use std::cell::RefCell;
use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::Yaml;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    /// The package is wrong: it fails `verify`.
    Fault,
    /// The package may not mean what it was taken to mean.
    Warning,
    /// It strays from the format, which changes no verdict.
    Remark,
}

#[derive(Clone, Debug, PartialEq, Eq)]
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
    pub fn relative_path(&self, path: &Path) -> String {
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

    /// Warns that a known key has no effect.
    pub fn ignored(&self, setting: &Yaml, why: &str) {
        let file = self.relative_path(setting.file());
        self.warn(format!(
            "{file}:{}: `{}` is ignored: {why}",
            setting.line(),
            setting.key()
        ));
    }

    /// Warns if both of two settings for one thing are given.
    pub fn superseded(&self, loser: Option<&Yaml>, winner: Option<&Yaml>) {
        if let (Some(loser), Some(winner)) = (loser, winner) {
            let file = self.relative_path(winner.file());
            self.ignored(loser, &format!("`{}` in {file} counts", winner.key()));
        }
    }

    pub fn extend(&self, others: Self) {
        self.findings.borrow_mut().extend(others.findings.take());
    }

    fn add(&self, severity: Severity, message: String) {
        self.findings
            .borrow_mut()
            .push(Finding { severity, message });
    }

    pub fn into_sorted(self) -> Vec<Finding> {
        let mut findings = self.findings.into_inner();
        let mut seen = HashSet::new();
        findings.retain(|finding| seen.insert(finding.message.clone()));
        findings.sort_by_key(|finding| finding.severity);
        findings
    }
}

/// The findings that may bear on a verdict, cut to a few lines.
pub(super) fn summarise_warnings(findings: &[Finding]) -> Vec<String> {
    const SHOWN: usize = 5;
    let serious: Vec<_> = findings
        .iter()
        .filter(|finding| finding.severity != Severity::Remark)
        .collect();
    let shown = serious.iter().take(SHOWN);
    let mut warnings: Vec<_> = shown.map(|finding| finding.message.clone()).collect();
    if serious.len() > SHOWN {
        let more = serious.len() - SHOWN;
        warnings.push(format!("and {more} more, which `cairn verify` lists"));
    }
    warnings
}
