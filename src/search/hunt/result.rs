//! What a hunt came to.

use std::time::Duration;

use crate::base::diagnostic::Diagnostic;
use crate::judge::Context;
use crate::search::stress::Counterexample;

#[derive(Debug, Default)]
pub struct HuntResult {
    /// How many distinct inputs the program ran on.
    pub inputs: u64,
    pub elapsed: Duration,
    pub largest_size: u64,
    /// Whether no new input was left to try.
    pub ran_dry: bool,
    pub found: Option<Counterexample>,
    /// An input that the program passes, though a sanitizer stops it.
    pub undefined: Option<Counterexample>,
    /// The first input that had to be left out, since the reference or the checker failed on it.
    pub jury_failure: Option<Diagnostic>,
    /// What kept the probes from seeing everything.
    pub shortfall: Option<String>,
}

impl HuntResult {
    pub fn warn_of_jury_failure(&self, cx: &Context) {
        if let Some(failure) = &self.jury_failure {
            cx.warn(&format!("the hunt could not judge every input: {failure}"));
        }
    }
}
