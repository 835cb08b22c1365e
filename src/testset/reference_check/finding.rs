//! Evidence against a reference, in words and as the cache keeps it.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, IoContext, Result};

const FILE: &str = "finding.json";

/// What came of a check.
#[derive(Default)]
pub struct Outcome {
    pub finding: Option<Finding>,
    /// What could not be tried, and why.
    pub remarks: Vec<String>,
    /// On how many tests it ran with sanitizers, and a second time.
    pub sanitized: usize,
    pub repeated: usize,
}

#[derive(Serialize, Deserialize)]
pub struct Finding {
    pub message: String,
    /// What happened and on which line, then the input.
    pub cause: String,
}

impl Finding {
    pub(super) fn to_error(&self) -> Diagnostic {
        Diagnostic::judge(&self.message).cause(&self.cause).fix(
            "mend the solution, or the spec if it should not allow this input\n\
             to take the reference as it is, pass --trust-ref or put `trust_reference: true` in problem.yaml",
        )
    }

    pub(super) fn store(&self, folder: &Path) -> Result<()> {
        let json = serde_json::to_vec(self).expect("strings always serialise");
        fs::write(folder.join(FILE), json).or_judge("write in", folder)
    }

    pub(super) fn load(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(FILE);
        if !path.exists() {
            return Ok(None);
        }
        let read = || Ok(serde_json::from_slice(&fs::read(&path)?)?);
        let finding: std::io::Result<Self> = read();
        finding.map(Some).or_judge("read", &path)
    }
}
