//! Why a request was not carried out, in words that its sender may read.

use crate::base::diagnostic::Diagnostic;

pub type RequestResult<T> = Result<T, RequestError>;

#[derive(Debug)]
pub enum RequestError {
    SignIn(String),
    Forbidden(String),
    NotFound(String),
    Invalid(String),
    /// Right in itself, but not at this moment.
    Conflict(String),
    TooLarge(String),
    TooFast {
        words: String,
        seconds: i64,
    },
    /// Ours or a problem's fault. It may quote hidden data, so it goes to the log only.
    Failed(Diagnostic),
}

impl RequestError {
    pub fn too_fast(what: &str, wait_ms: i64) -> Self {
        let seconds = (wait_ms + 999).max(1000) / 1000;
        Self::TooFast {
            words: format!("{what} Try again in {seconds} s."),
            seconds,
        }
    }
}

impl From<Diagnostic> for RequestError {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}
