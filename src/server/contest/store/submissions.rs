//! Submissions, their sources and their results.

use std::sync::Arc;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::log::{Submission, SubmissionLog};
use super::stored::{StoredFile, StoredHunt, StoredReport, StoredShrunk};
use super::{Json, Store};
use crate::base::diagnostic::Result;
use crate::base::threads::lock;
use crate::server::contest::clock;
use crate::server::contest::scoreboard::SubmissionOutcome;

const NEXT_REVISION: &str = "(SELECT coalesce(max(revision), 0) + 1 FROM submissions)";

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

pub(super) fn put_outcome(
    db: &Connection,
    submission: i64,
    outcome: Option<&SubmissionOutcome>,
) -> rusqlite::Result<()> {
    let sql = format!(
        "UPDATE submissions SET outcome = ?, judged = ?, revision = {NEXT_REVISION} WHERE id = ?"
    );
    let judged = outcome.map(|_| clock::now());
    db.execute(&sql, (outcome, judged, submission)).map(drop)
}

pub(super) fn put_report(
    db: &Connection,
    submission: i64,
    report: &StoredReport,
    outcome: &SubmissionOutcome,
) -> rusqlite::Result<()> {
    put_outcome(db, submission, Some(outcome))?;
    db.execute(
        "INSERT OR REPLACE INTO reports VALUES (?, ?)",
        (submission, Json(report)),
    )
    .map(drop)
}

impl Store {
    pub fn log(&self) -> Result<SubmissionLog> {
        let mut log = lock(&self.log);
        let sql = "SELECT id, user, problem, language, at, contest_ms, outcome, revision, judged
                   FROM submissions WHERE revision > ? ORDER BY revision";
        let fresh = self.rows(sql, [log.revision], |row| {
            let submission = Submission {
                id: row.get(0)?,
                user: row.get(1)?,
                problem: row.get(2)?,
                language: row.get(3)?,
                at: row.get(4)?,
                contest_ms: row.get(5)?,
                outcome: row.get(6)?,
                judged: row.get(8)?,
            };
            Ok((submission, row.get(7)?))
        })?;
        for (submission, revision) in fresh {
            Arc::make_mut(&mut log.submissions).insert(submission.id, Arc::new(submission));
            log.revision = revision;
        }
        Ok(log.submissions.clone())
    }

    pub fn add_submission(&self, new: &NewSubmission) -> Result<i64> {
        let sql = format!(
            "INSERT INTO submissions (user, problem, language, at, contest_ms, retry_key, revision)
             VALUES (?, ?, ?, ?, ?, ?, {NEXT_REVISION})"
        );
        let files = new.files.iter().cloned();
        let files: Vec<_> = files
            .map(|SourceFile { name, text }| StoredFile { name, text })
            .collect();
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
            db.execute("INSERT INTO sources VALUES (?, ?)", (id, Json(files)))?;
            Ok(id)
        })
    }

    /// Rises whenever a submission is added or its outcome is written: one of this user's, or anybody's.
    pub fn revision(&self, user: Option<i64>) -> Result<u64> {
        let read = |row: &rusqlite::Row| row.get::<_, Option<i64>>(0);
        let latest = match user {
            // The `+` keeps SQLite from searching everybody's rows, by revision.
            Some(user) => self.row(
                "SELECT max(+revision) FROM submissions WHERE user = ?",
                [user],
                read,
            ),
            None => self.row("SELECT max(revision) FROM submissions", [], read),
        };
        Ok(latest?.flatten().unwrap_or(0) as u64)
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
        let files: Option<Vec<StoredFile>> =
            self.row(sql, [submission], |row| Ok(row.get::<_, Json<_>>(0)?.0))?;
        let files = files.into_iter().flatten();
        Ok(files
            .map(|StoredFile { name, text }| SourceFile { name, text })
            .collect())
    }

    pub fn report(&self, submission: i64) -> Result<Option<StoredReport>> {
        let sql = "SELECT report FROM reports WHERE submission = ?";
        self.row(sql, [submission], |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    /// Stores a first result. The submission also joins `rejudge`, and this says whether it is new there.
    pub fn set_report(
        &self,
        submission: i64,
        report: &StoredReport,
        version: u32,
        rejudge: Option<i64>,
    ) -> Result<bool> {
        self.write(|db| {
            put_report(db, submission, report, &report.outcome(version))?;
            let sql = "INSERT OR IGNORE INTO rejudged (rejudge, submission, old_outcome, late)
                       SELECT ?1, id, outcome, 1 FROM submissions WHERE id = ?2 AND ?1 IS NOT NULL";
            Ok(db.execute(sql, (rejudge, submission))? > 0)
        })
    }

    /// Adds a shrunk input to a report, unless a rejudge has overturned the failure meanwhile.
    pub fn set_shrunk(&self, submission: i64, shrunk: &StoredShrunk) -> Result<()> {
        let sql = "UPDATE reports SET report = json_set(report, '$.judged.shrunk', json(?))
                   WHERE submission = ? AND report ->> '$.judged.judgement.verdict' <> 'AC'";
        self.change(sql, (Json(shrunk), submission)).map(drop)
    }

    /// Adds a hunt's result to a report, unless a rejudge has overturned the pass meanwhile.
    pub fn set_hunt(&self, submission: i64, hunt: &StoredHunt) -> Result<()> {
        let sql = "UPDATE reports SET report = json_set(report, '$.judged.hunt', json(?))
                   WHERE submission = ? AND report ->> '$.judged.judgement.verdict' = 'AC'";
        self.change(sql, (Json(hunt), submission)).map(drop)
    }

    /// Makes a judged submission wait for a verdict again.
    pub fn clear_outcome(&self, submission: i64) -> Result<()> {
        self.write(|db| put_outcome(db, submission, None))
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
