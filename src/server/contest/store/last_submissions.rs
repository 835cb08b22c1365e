//! Reads the work that is to be graded from a database, and changes nothing in it.

use std::path::Path;

use rusqlite::Connection;

use super::stored::StoredFile;
use super::{FILE_NAME, Json, MIGRATIONS, connect, unusable};
use crate::base::diagnostic::Result;
use crate::base::format_version;

pub struct LastSubmission {
    pub name: String,
    pub login: String,
    pub problem: String,
    pub language: String,
    pub at: i64,
    pub files: Vec<StoredFile>,
}

/// In a contest, what came outside its time is left out.
const LAST: &str = "
    SELECT name, folded_name, problem, language, at, files
    FROM submissions JOIN users ON users.id = user JOIN sources ON submission = submissions.id
    WHERE NOT organiser AND submissions.id IN (
        SELECT max(id) FROM submissions
        WHERE contest_ms IS NOT NULL
           OR EXISTS (SELECT 1 FROM settings WHERE name = 'assignment' AND value = 'true')
        GROUP BY user, problem
    )
    ORDER BY problem";

/// Each account's last submission to each problem; `None` if `folder` has no database.
pub fn last_submissions(folder: &Path) -> Result<Option<Vec<LastSubmission>>> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return Ok(None);
    }
    let db = connect(&path).map_err(|error| unusable(&path, error))?;
    let version: u32 = db
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .map_err(|error| unusable(&path, error))?;
    format_version::check("this database", version.into(), MIGRATIONS.len() as u32)?;
    read(&db).map(Some).map_err(|error| unusable(&path, error))
}

fn read(db: &Connection) -> rusqlite::Result<Vec<LastSubmission>> {
    let mut query = db.prepare(LAST)?;
    let rows = query.query_map([], |row| {
        Ok(LastSubmission {
            name: row.get(0)?,
            login: row.get(1)?,
            problem: row.get(2)?,
            language: row.get(3)?,
            at: row.get(4)?,
            files: row.get::<_, Json<_>>(5)?.0,
        })
    })?;
    rows.collect()
}
