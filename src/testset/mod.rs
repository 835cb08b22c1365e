//! Turns a problem's input spec and reference into tests.

use crate::diagnostic::Result;
use crate::package::Problem;

/// Adds generated tests and subtask groups, and fills in missing answers.
pub fn complete<Context>(_cx: &Context, _problem: &mut Problem, _seed: Option<u64>) -> Result<()> {
    Ok(())
}
