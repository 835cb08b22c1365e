//! What a comparison, a checker or an interactor decided about one output.

use std::path::PathBuf;

use tempfile::TempDir;

use crate::base::model::{Award, Difference, Verdict};

/// The folder in which a checker writes, and the file there that asks for another pass.
pub(super) const FEEDBACK: &str = "feedback";
pub(super) const NEXT_PASS: &str = "nextpass.in";

pub struct CheckResult {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub difference: Option<Difference>,
    pub(super) next_pass: Option<NextPass>,
}

impl CheckResult {
    pub(super) fn accepted() -> Self {
        Self {
            verdict: Verdict::Accepted,
            message: String::new(),
            award: None,
            difference: None,
            next_pass: None,
        }
    }

    pub(super) fn failed(verdict: Verdict, message: String) -> Self {
        Self {
            verdict,
            message,
            ..Self::accepted()
        }
    }
}

/// What one pass of a multi-pass test leaves for the next.
pub struct NextPass {
    pub(super) folder: TempDir,
}

impl NextPass {
    pub fn input(&self) -> PathBuf {
        self.folder.path().join(NEXT_PASS)
    }

    pub(super) fn feedback(&self) -> PathBuf {
        self.folder.path().join(FEEDBACK)
    }
}
