//! A joined source, and what went into it.

use crate::base::diagnostic::Result;
use crate::language::cargo::project::Project;
use crate::language::source::{self, MAX_BYTES};

#[derive(Clone, Debug, Default)]
pub struct Bundle {
    pub text: String,
    /// The files and crates that it holds, beside the main file.
    pub inlined: Vec<String>,
    /// The crates that the judge must have.
    pub needs: Vec<String>,
    /// Where those come from when it is checked.
    pub(super) project: Option<Project>,
}

impl Bundle {
    pub(super) fn of_text(text: String) -> Self {
        Self {
            text,
            ..Self::default()
        }
    }
}

/// Files that include each other twice over would double the text at each step.
pub(super) fn check_size(text: &str) -> Result<()> {
    if text.len() as u64 > MAX_BYTES {
        return Err(source::too_large("the bundle"));
    }
    Ok(())
}
