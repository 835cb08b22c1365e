//! The lines of `journal.jsonl` and `marks.jsonl` in an output folder, and the id of a job.
//!
//! These types are a contract. A field may be added if it has a default; none may be
//! renamed or removed. If a job's id changes, every class is judged again.

use serde::{Deserialize, Serialize};

use crate::base::hash::Key;
use crate::base::model::{Limits, Verdict};
use crate::judge::Job;
use crate::judge::stored::StoredJudgement;

/// The version of everything under `.cairn`.
pub const VERSION: u32 = 1;

/// A line of the judgement log, after which no earlier judgement is used again.
pub const FRESH_START: &[u8] = b"{\"rejudge\":true}\n";

/// Any other line of the judgement log.
#[derive(Serialize, Deserialize)]
pub struct StoredLogEntry {
    pub job: JobId,
    pub tests_hash: String,
    pub language_hash: String,
    pub judged_at: jiff::Timestamp,
    pub judgement: StoredJudgement,
}

/// As much of a [`StoredLogEntry`] as the log's index needs.
#[derive(Deserialize)]
pub struct StoredLogKey {
    pub job: JobId,
}

/// Where an entry is in the judgement log.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogPosition {
    pub job: JobId,
    pub offset: u64,
    pub length: usize,
}

/// A line of the previous marks.
#[derive(Serialize, Deserialize)]
pub struct StoredMark {
    /// What finds the student again, whatever a roster calls them.
    pub key: String,
    pub student: String,
    pub problem: String,
    pub verdict: Option<Verdict>,
    pub judged: Option<f64>,
    pub score: Option<f64>,
    /// The most that `judged` could be.
    pub max_score: f64,
    pub penalty: f64,
    /// Under each of the rubric's headings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub points: Vec<Option<f64>>,
    #[serde(rename = "reason")]
    pub override_reason: Option<Box<str>>,
    /// The file that the overrides named as the program.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub chosen_file: Option<String>,
    #[serde(rename = "receipt")]
    pub log_position: Option<LogPosition>,
}

/// The hash of all that shapes a judgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobId([u64; 2]);

impl JobId {
    pub fn of(job: &Job, tests_hash: &str, compiler: &str, language_hash: &str) -> Self {
        let limits = hashed_limits(&job.problem.limits);
        let compile_limits = hashed_limits(&job.problem.compile_limits);
        let mut key = Key::new()
            .with(job.source.hash())
            .with(tests_hash)
            .with(format!("[{limits},{compile_limits},{}]", job.options.all))
            .with(compiler)
            .with(language_hash);
        if job.options.sanitize {
            key = key.with("sanitized");
        }
        if job.options.until_limit {
            key = key.with("until a limit");
        }
        let bits = u128::from_str_radix(&key.to_string(), 16).unwrap_or_default();
        Self([(bits >> 64) as u64, bits as u64])
    }
}

fn hashed_limits(limits: &Limits) -> String {
    format!(
        r#"{{"cpu_ms":{},"memory_bytes":{},"output_bytes":{}}}"#,
        limits.cpu_ms, limits.memory_bytes, limits.output_bytes
    )
}
