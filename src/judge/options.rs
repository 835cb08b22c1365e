//! What a caller may ask of one judgement.

use crate::base::model::TestResult;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// Runs every test, even those that can no longer change the score.
    pub all: bool,
    /// Runs no test after one that exceeded a limit. The score then means nothing.
    pub until_limit: bool,
    pub sanitize: bool,
    /// If not empty, the names of the only tests to run.
    pub only: Vec<String>,
}

/// Sees each test's result as it comes.
pub type OnTest<'a> = &'a (dyn Fn(&TestResult) + Sync);
