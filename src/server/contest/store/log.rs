//! The copy of all submissions that stays in memory, since nearly every page needs it.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::server::contest::scoreboard::SubmissionOutcome;

/// Every submission, by id, which is the order that they came in.
pub type SubmissionLog = Arc<BTreeMap<i64, Arc<Submission>>>;

#[derive(Default)]
pub struct CachedLog {
    pub submissions: SubmissionLog,
    /// That of the last row read. Each read fetches only the rows written since.
    pub revision: i64,
}

#[derive(Debug)]
pub struct Submission {
    pub id: i64,
    pub user: i64,
    pub problem: String,
    pub language: String,
    pub at: i64,
    /// Its contest time, if it counts.
    pub contest_ms: Option<i64>,
    pub outcome: Option<SubmissionOutcome>,
    /// When it got that outcome.
    pub judged: Option<i64>,
}
