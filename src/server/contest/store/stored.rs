//! The JSON in the database's columns. A field may be added if it has a default; none may be
//! renamed or removed.

use serde::{Deserialize, Serialize};

use crate::base::model::{Judgement, TestResult, Verdict};
use crate::judge::stored;
use crate::server::contest::schedule::ScheduleChanges;
use crate::server::contest::scoreboard::{SubmissionOutcome, SubtaskScore};

/// All that judging found, hidden data included.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredReport {
    Judged {
        #[serde(with = "stored")]
        judgement: Box<Judgement>,
        shrunk: Option<StoredShrunk>,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        hunt: Option<Box<StoredHunt>>,
    },
    /// Judging could not start, for this reason.
    Failed(String),
}

impl StoredReport {
    /// `version` is that of the tests that it was judged on.
    pub fn outcome(&self, version: u32) -> SubmissionOutcome {
        let outcome = match self {
            Self::Judged { judgement, .. } => SubmissionOutcome::of(judgement),
            Self::Failed(_) => SubmissionOutcome::without_score(Verdict::JudgeError),
        };
        SubmissionOutcome { version, ..outcome }
    }
}

/// A small input that the submission also fails on.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredShrunk {
    pub input: String,
    #[serde(with = "stored")]
    pub result: TestResult,
}

/// What a hunt of an accepted submission found. The verdict stays as it is.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredHunt {
    pub inputs: u64,
    pub failure: Option<StoredShrunk>,
    pub undefined_behaviour: Option<StoredShrunk>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredOutcome {
    verdict: Verdict,
    score: f64,
    max_score: f64,
    subtasks: Vec<StoredSubtask>,
    #[serde(default)]
    version: Option<u32>,
}

#[derive(Serialize, Deserialize)]
struct StoredSubtask {
    name: String,
    score: f64,
}

impl From<SubmissionOutcome> for StoredOutcome {
    fn from(outcome: SubmissionOutcome) -> Self {
        let subtasks = outcome.subtasks.into_iter().map(|it| StoredSubtask {
            name: it.name,
            score: it.score,
        });
        Self {
            verdict: outcome.verdict,
            score: outcome.score,
            max_score: outcome.max_score,
            version: Some(outcome.version),
            subtasks: subtasks.collect(),
        }
    }
}

impl From<StoredOutcome> for SubmissionOutcome {
    fn from(stored: StoredOutcome) -> Self {
        let subtasks = stored.subtasks.into_iter().map(|it| SubtaskScore {
            name: it.name,
            score: it.score,
        });
        Self {
            verdict: stored.verdict,
            score: stored.score,
            max_score: stored.max_score,
            version: stored.version.unwrap_or(1),
            subtasks: subtasks.collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct StoredFile {
    pub name: String,
    pub text: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredScheduleChanges {
    start: Option<i64>,
    length: Option<i64>,
    freeze_at: Option<i64>,
    thawed: bool,
    thawed_at: Option<i64>,
    added: Option<i64>,
    interrupted: Option<i64>,
    finalised: Option<i64>,
}

impl From<&ScheduleChanges> for StoredScheduleChanges {
    fn from(changes: &ScheduleChanges) -> Self {
        Self {
            start: changes.start,
            length: changes.length,
            freeze_at: changes.freeze_at,
            thawed: changes.thawed,
            thawed_at: changes.thawed_at,
            added: changes.added,
            interrupted: changes.interrupted,
            finalised: changes.finalised,
        }
    }
}

impl From<StoredScheduleChanges> for ScheduleChanges {
    fn from(stored: StoredScheduleChanges) -> Self {
        Self {
            start: stored.start,
            length: stored.length,
            freeze_at: stored.freeze_at,
            thawed: stored.thawed,
            thawed_at: stored.thawed_at,
            added: stored.added,
            interrupted: stored.interrupted,
            finalised: stored.finalised,
        }
    }
}
