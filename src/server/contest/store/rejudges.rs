//! Results of a rejudge, which stay apart from the real ones until they are applied.

use rusqlite::Row;
use serde::Serialize;

use super::submissions::put_report;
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
    pub fn add_rejudge(&self, scope: &str, now: i64, submissions: &[i64]) -> Result<i64> {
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
        let sql = "SELECT submission, old_outcome, outcome FROM rejudged WHERE rejudge = ? ORDER BY submission";
        self.rows(sql, [rejudge], |row| {
            Ok(Rejudged {
                submission: row.get(0)?,
                old: row.get(1)?,
                new: row.get(2)?,
            })
        })
    }

    pub fn rejudged_report(&self, rejudge: i64, submission: i64) -> Result<Option<StoredReport>> {
        let sql = "SELECT report FROM rejudged WHERE rejudge = ? AND submission = ? AND report IS NOT NULL";
        self.row(sql, (rejudge, submission), |row| {
            Ok(row.get::<_, Json<_>>(0)?.0)
        })
    }

    pub fn set_rejudged(&self, rejudge: i64, submission: i64, report: &StoredReport) -> Result<()> {
        let sql =
            "UPDATE rejudged SET outcome = ?, report = ? WHERE rejudge = ? AND submission = ?";
        self.change(sql, (report.outcome(), Json(report), rejudge, submission))
            .map(drop)
    }

    /// Makes the new results the real ones, all at once. Where the judge failed, the old one stays.
    pub fn apply_rejudge(&self, rejudge: i64) -> Result<()> {
        self.write(|db| {
            let sql = "UPDATE rejudges SET state = 'applied' WHERE id = ? AND state = 'open'";
if db.execute(sql, [rejudge])? == 0
            {
                return Ok(());
            }
            let sql =
                "SELECT submission, report FROM rejudged WHERE rejudge = ? AND outcome ->> 'verdict' <> 'JE'";
            let mut statement = db.prepare(sql)?;
            let mut rows = statement.query([rejudge])?;
            while let Some(row) = rows.next()? {
                put_report(db, row.get(0)?, &row.get::<_, Json<_>>(1)?.0)?;
            }
            Ok(())
        })
    }

    pub fn discard_rejudge(&self, rejudge: i64) -> Result<()> {
        self.change(
            "UPDATE rejudges SET state = 'discarded' WHERE id = ? AND state = 'open'",
            [rejudge],
        )
        .map(drop)
    }
}
