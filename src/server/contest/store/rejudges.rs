//! Results of a rejudge, which stay apart from the real ones until they are applied.

use rusqlite::Row;
use serde::Serialize;

use super::submissions::{put_outcome, put_report};
use super::versions::{ProblemVersion, put_version};
use super::{Json, Store, StoredReport};
use crate::base::diagnostic::Result;
use crate::server::contest::scoreboard::SubmissionOutcome;

#[derive(Debug, Serialize)]
pub struct Rejudge {
    pub id: i64,
    /// What was chosen, in words.
    pub scope: String,
    pub at: i64,
    /// `open`, `applied` or `discarded`.
    pub state: String,
}

impl Rejudge {
    pub fn is_open(&self) -> bool {
        self.state == "open"
    }
}

#[derive(Debug)]
pub struct Rejudged {
    pub submission: i64,
    pub old: SubmissionOutcome,
    pub new: Option<SubmissionOutcome>,
    /// Whether it got its first verdict after the rejudge began.
    pub late: bool,
}

fn rejudge(row: &Row) -> rusqlite::Result<Rejudge> {
    Ok(Rejudge {
        id: row.get(0)?,
        scope: row.get(1)?,
        at: row.get(2)?,
        state: row.get(3)?,
    })
}

impl Store {
    pub fn add_rejudge(
        &self,
        scope: &str,
        now: i64,
        submissions: &[i64],
        drafts: &[&ProblemVersion],
    ) -> Result<i64> {
        self.write(|db| {
            db.execute(
                "INSERT INTO rejudges (scope, at, state) VALUES (?, ?, 'open')",
                (scope, now),
            )?;
            let id = db.last_insert_rowid();
            let sql = "INSERT INTO rejudged (rejudge, submission, old_outcome)
                       SELECT ?, id, outcome FROM submissions WHERE id = ?";
            for submission in submissions {
                db.execute(sql, (id, submission))?;
            }
            for draft in drafts {
                put_version(db, draft, Some(id))?;
            }
            Ok(id)
        })
    }

    /// The newest first.
    pub fn rejudges(&self) -> Result<Vec<Rejudge>> {
        self.rows(
            "SELECT id, scope, at, state FROM rejudges ORDER BY id DESC",
            [],
            rejudge,
        )
    }

    pub fn rejudged(&self, rejudge: i64) -> Result<Vec<Rejudged>> {
        let sql = "SELECT submission, old_outcome, outcome, late FROM rejudged
                   WHERE rejudge = ? ORDER BY submission";
        self.rows(sql, [rejudge], |row| {
            Ok(Rejudged {
                submission: row.get(0)?,
                old: row.get(1)?,
                new: row.get(2)?,
                late: row.get(3)?,
            })
        })
    }

    pub fn rejudged_report(&self, rejudge: i64, submission: i64) -> Result<Option<StoredReport>> {
        let sql = "SELECT report FROM rejudged WHERE rejudge = ? AND submission = ? AND report IS NOT NULL";
        self.row(sql, (rejudge, submission), |row| {
            Ok(row.get::<_, Json<_>>(0)?.0)
        })
    }

    pub fn open_rejudge(&self) -> Result<Option<i64>> {
        let sql = "SELECT id FROM rejudges WHERE state = 'open'";
        self.row(sql, [], |row| row.get(0))
    }

    pub fn set_rejudged(
        &self,
        rejudge: i64,
        submission: i64,
        report: &StoredReport,
        version: u32,
    ) -> Result<()> {
        let sql =
            "UPDATE rejudged SET outcome = ?, report = ? WHERE rejudge = ? AND submission = ?";
        let values = (report.outcome(version), Json(report), rejudge, submission);
        self.change(sql, values).map(drop)
    }

    /// Makes the new versions and results the real ones, all at once. Where the judge failed, the
    /// old result stays. A submission with no new result yet waits for a verdict again.
    pub fn apply_rejudge(&self, rejudge: i64) -> Result<()> {
        self.write(|db| {
            for sql in [
                "UPDATE rejudges SET state = 'applied' WHERE id = ?",
                "UPDATE problem_versions SET rejudge = NULL WHERE rejudge = ?",
            ] {
                db.execute(sql, [rejudge])?;
            }
            let sql = "SELECT submission, outcome, report FROM rejudged
                       WHERE rejudge = ? AND outcome ->> 'verdict' IS NOT 'JE'";
            let mut statement = db.prepare(sql)?;
            let mut rows = statement.query([rejudge])?;
            while let Some(row) = rows.next()? {
                let submission = row.get(0)?;
                match row.get(1)? {
                    Some(outcome) => {
                        put_report(db, submission, &row.get::<_, Json<_>>(2)?.0, &outcome)?
                    }
                    None => put_outcome(db, submission, None)?,
                }
            }
            let sql = "DELETE FROM rejudged WHERE rejudge = ? AND outcome IS NULL";
            db.execute(sql, [rejudge]).map(drop)
        })
    }

    pub fn discard_rejudge(&self, rejudge: i64) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM problem_versions WHERE rejudge = ?", [rejudge])?;
            let sql = "UPDATE rejudges SET state = 'discarded' WHERE id = ?";
            db.execute(sql, [rejudge]).map(drop)
        })
    }
}
