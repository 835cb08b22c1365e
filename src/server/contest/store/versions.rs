//! The versions that each problem has had.

use rusqlite::Connection;

use super::Store;
use crate::base::diagnostic::Result;

#[derive(Clone, Debug, Default)]
pub struct ProblemVersion {
    pub problem: String,
    pub number: u32,
    /// The number of the version that brought its tests. A new statement leaves it as it is.
    pub tests_version: u32,
    pub at: i64,
    pub hash: String,
    pub tests_hash: String,
    /// Of its copy, from the data folder. A library problem has none.
    pub path: Option<String>,
    /// The open rejudge that previews it.
    pub rejudge: Option<i64>,
}

pub(super) fn put_version(
    db: &Connection,
    it: &ProblemVersion,
    rejudge: Option<i64>,
) -> rusqlite::Result<()> {
    let values = (
        &it.problem,
        it.number,
        it.tests_version,
        it.at,
        &it.hash,
        &it.tests_hash,
        &it.path,
        rejudge,
    );
    let sql = "INSERT INTO problem_versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)";
    db.execute(sql, values).map(drop)
}

impl Store {
    /// The oldest first.
    pub fn problem_versions(&self) -> Result<Vec<ProblemVersion>> {
        let sql = "SELECT problem, number, tests_version, at, hash, tests_hash, path, rejudge
                   FROM problem_versions ORDER BY number";
        self.rows(sql, [], |row| {
            Ok(ProblemVersion {
                problem: row.get(0)?,
                number: row.get(1)?,
                tests_version: row.get(2)?,
                at: row.get(3)?,
                hash: row.get(4)?,
                tests_hash: row.get(5)?,
                path: row.get(6)?,
                rejudge: row.get(7)?,
            })
        })
    }

    pub fn add_problem_version(&self, version: &ProblemVersion) -> Result<()> {
        self.write(|db| put_version(db, version, None))
    }
}
