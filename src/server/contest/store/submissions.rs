//! Submissions, their sources and their results.
//!
//! Nearly every page needs the whole log, so a copy stays in memory, and each
//! read fetches only the rows written since the last.

use std::collections::BTreeMap;
use std::sync::Arc;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Json, Store};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, TestResult};
use crate::server::contest::lock;
use crate::server::contest::scoreboard::SubmissionOutcome;

const NEXT_REVISION: &str = "(SELECT coalesce(max(revision), 0) + 1 FROM submissions)";

/// Every submission, by id, which is the order that they came in.
pub type Log = Arc<BTreeMap<i64, Arc<Submission>>>;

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
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SourceFile {
    pub name: String,
    pub text: String,
}

pub struct NewSubmission<'a> {
    pub user: i64,
    pub problem: &'a str,
    pub language: &'a str,
    pub at: i64,
    pub contest_ms: Option<i64>,
    pub retry_key: Option<&'a str>,
    pub files: &'a [SourceFile],
}

/// All that judging found, hidden data included.
#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum StoredReport {
    Judged {
        #[serde(with = "crate::judge::stored")]
        judgement: Box<Judgement>,
        shrunk: Option<StoredShrunk>,
    },
    /// Judging could not start, for this reason.
    Failed(String),
}

/// A small input that the submission also fails on.
#[derive(Debug, Serialize, Deserialize)]
pub struct StoredShrunk {
    pub input: String,
    #[serde(with = "crate::judge::stored")]
    pub result: TestResult,
}

impl StoredReport {
    pub fn outcome(&self) -> SubmissionOutcome {
        match self {
            Self::Judged { judgement, .. } => SubmissionOutcome::of(judgement),
            Self::Failed(_) => SubmissionOutcome::judge_error(),
        }
    }
}

pub(super) fn put_report(
    db: &Connection,
    submission: i64,
    report: &StoredReport,
) -> rusqlite::Result<()> {
    let sql =
        format!("UPDATE submissions SET outcome = ?, revision = {NEXT_REVISION} WHERE id = ?");
    db.execute(&sql, (Json(report.outcome()), submission))?;
    db.execute(
        "INSERT OR REPLACE INTO reports VALUES (?, ?)",
        (submission, Json(report)),
    )
    .map(drop)
}

impl Store {
    pub fn log(&self) -> Result<Log> {
        let mut guard = lock(&self.log);
        let (seen, log) = &mut *guard;
        let sql =
            "SELECT id, user, problem, language, at, contest_ms, outcome, revision FROM submissions
                   WHERE revision > ? ORDER BY revision";
        let fresh = self.rows(sql, [*seen], |row| {
            let submission = Submission {
                id: row.get(0)?,
                user: row.get(1)?,
                problem: row.get(2)?,
                language: row.get(3)?,
                at: row.get(4)?,
                contest_ms: row.get(5)?,
                outcome: row
                    .get::<_, Option<Json<SubmissionOutcome>>>(6)?
                    .map(|json| json.0),
            };
            Ok((submission, row.get(7)?))
        })?;
        for (submission, revision) in fresh {
            Arc::make_mut(log).insert(submission.id, Arc::new(submission));
            *seen = revision;
        }
        Ok(log.clone())
    }

    pub fn add_submission(&self, new: &NewSubmission) -> Result<i64> {
        let sql = format!(
            "INSERT INTO submissions (user, problem, language, at, contest_ms, retry_key, revision)
             VALUES (?, ?, ?, ?, ?, ?, {NEXT_REVISION})"
        );
        self.write(|db| {
            db.execute(
                &sql,
                (
                    new.user,
                    new.problem,
                    new.language,
                    new.at,
                    new.contest_ms,
                    new.retry_key,
                ),
            )?;
            let id = db.last_insert_rowid();
            db.execute("INSERT INTO sources VALUES (?, ?)", (id, Json(new.files)))?;
            Ok(id)
        })
    }

    pub fn submission_with_key(&self, user: i64, retry_key: &str) -> Result<Option<i64>> {
        self.row(
            "SELECT id FROM submissions WHERE user = ? AND retry_key = ?",
            (user, retry_key),
            |row| row.get(0),
        )
    }

    pub fn files(&self, submission: i64) -> Result<Vec<SourceFile>> {
        let sql = "SELECT files FROM sources WHERE submission = ?";
        Ok(self
            .row(sql, [submission], |row| Ok(row.get::<_, Json<_>>(0)?.0))?
            .unwrap_or_default())
    }

    pub fn report(&self, submission: i64) -> Result<Option<StoredReport>> {
        let sql = "SELECT report FROM reports WHERE submission = ?";
        self.row(sql, [submission], |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    pub fn set_report(&self, submission: i64, report: &StoredReport) -> Result<()> {
        self.write(|db| put_report(db, submission, report))
    }

    /// Adds a shrunk input to a report, unless a rejudge has overturned the failure meanwhile.
    pub fn set_shrunk(&self, submission: i64, shrunk: &StoredShrunk) -> Result<()> {
        let sql = "UPDATE reports SET report = json_set(report, '$.judged.shrunk', json(?))
                   WHERE submission = ? AND report ->> '$.judged.judgement.verdict' <> 'AC'";
        self.change(sql, (Json(shrunk), submission)).map(drop)
    }

    /// Makes a judged submission wait for a verdict again.
    pub fn clear_outcome(&self, submission: i64) -> Result<()> {
        let sql = format!(
            "UPDATE submissions SET outcome = NULL, revision = {NEXT_REVISION} WHERE id = ?"
        );
        self.change(&sql, [submission]).map(drop)
    }

    /// The cells revealed so far, as user and problem, in order.
    pub fn revealed(&self) -> Result<Vec<(i64, String)>> {
        self.rows(
            "SELECT user, problem FROM revealed ORDER BY rowid",
            [],
            |row| row.try_into(),
        )
    }

    pub fn reveal(&self, user: i64, problem: &str) -> Result<()> {
        self.change(
            "INSERT OR IGNORE INTO revealed VALUES (?, ?)",
            (user, problem),
        )
        .map(drop)
    }
}
