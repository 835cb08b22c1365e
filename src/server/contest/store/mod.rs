//! The contest's SQLite database: all that must outlive the process.
//!
//! A write returns only once it is on the disk. Reads use connections of their
//! own, so that a page never waits for another request's write.

mod clarifications;
mod last_submissions;
mod log;
mod people;
mod read_marks;
mod rejudges;
mod settings;
mod stored;
mod submissions;
mod versions;

use std::fs::{self, File};
use std::os::unix::fs::{DirBuilderExt, OpenOptionsExt};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::time::Duration;

use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ValueRef};
use rusqlite::{Connection, OpenFlags, OptionalExtension, Params, Row, ToSql, TransactionBehavior};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tokio::sync::watch;

pub use self::clarifications::Clarification;
pub use self::last_submissions::{LastSubmission, last_submissions};
use self::log::CachedLog;
pub use self::log::{Submission, SubmissionLog};
pub use self::people::User;
pub use self::rejudges::{Rejudge, Rejudged};
use self::stored::StoredOutcome;
pub use self::stored::{StoredHunt, StoredReport, StoredShrunk};
pub use self::submissions::{NewSubmission, SourceFile};
pub use self::versions::ProblemVersion;
use super::scoreboard::SubmissionOutcome;
use crate::base::atomic_write::AtomicFile;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::format_version;
use crate::base::threads::lock;

const FILE_NAME: &str = "cairn.sqlite";
/// Step N takes a database from version N to N + 1. A released step never changes.
const MIGRATIONS: &[&str] = &[include_str!("schema-1.sql"), include_str!("schema-2.sql")];

pub struct Store {
    path: PathBuf,
    writer: Mutex<Connection>,
    readers: Mutex<Vec<Connection>>,
    log: Mutex<CachedLog>,
    writes: watch::Sender<u64>,
    /// Two servers on one folder would each judge what is waiting.
    _claim: File,
}

impl Store {
    pub fn open(folder: &Path) -> Result<Self> {
        fs::DirBuilder::new()
            .recursive(true)
            .mode(0o700)
            .create(folder)
            .or_input("create", folder)?;
        let claim = File::open(folder).or_input("open", folder)?;
        if claim.try_lock().is_err() {
            return Err(Diagnostic::input(format!(
                "another cairn server is using `{}`",
                folder.display()
            ))
            .fix("stop it, or give this one its own folder with --data"));
        }
        let path = folder.join(FILE_NAME);
        // SQLite gives its journals the mode of the database, which holds everyone's code.
        fs::OpenOptions::new()
            .create(true)
            .append(true)
            .mode(0o600)
            .open(&path)
            .or_input("open", &path)?;
        let unusable = |error| {
            unusable(&path, error)
                .fix("put a backup in its place, or name another folder with --data")
        };
        let mut writer = connect(&path).map_err(unusable)?;
        let settings =
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;";
        writer.execute_batch(settings).map_err(unusable)?;
        migrate(&mut writer, MIGRATIONS).map_err(|error| error.in_file(&path))?;
        Ok(Self {
            path,
            writer: Mutex::new(writer),
            readers: Mutex::default(),
            log: Mutex::default(),
            writes: watch::Sender::default(),
            _claim: claim,
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(&self.path)
    }

    /// Counts the writes since it was opened.
    pub fn writes(&self) -> watch::Receiver<u64> {
        self.writes.subscribe()
    }

    fn read<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let idle = lock(&self.readers).pop();
        let connection = idle
            .map_or_else(|| connect(&self.path), Ok)
            .map_err(failed)?;
        let result = work(&connection);
        lock(&self.readers).push(connection);
        result.map_err(failed)
    }

    fn rows<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        self.read(|db| db.prepare_cached(sql)?.query_map(params, read)?.collect())
    }

    fn row<T>(
        &self,
        sql: &str,
        params: impl Params,
        read: fn(&Row) -> rusqlite::Result<T>,
    ) -> Result<Option<T>> {
        self.read(|db| db.prepare_cached(sql)?.query_row(params, read).optional())
    }

    /// Runs `work` as one transaction.
    fn write<T>(&self, work: impl FnOnce(&Connection) -> rusqlite::Result<T>) -> Result<T> {
        let mut writer = lock(&self.writer);
        let transaction = writer
            .transaction_with_behavior(TransactionBehavior::Immediate)
            .map_err(failed)?;
        let result = work(&transaction).map_err(failed)?;
        transaction.commit().map_err(failed)?;
        self.writes.send_modify(|count| *count += 1);
        Ok(result)
    }

    /// Runs one statement, and says whether it changed anything.
    fn change(&self, sql: &str, params: impl Params) -> Result<bool> {
        self.write(|db| db.execute(sql, params))
            .map(|rows| rows > 0)
    }
}

/// Writes a whole and consistent copy of the database in `folder`, whether or not a server is using it.
pub fn back_up(folder: &Path, target: &Path) -> Result<()> {
    let path = folder.join(FILE_NAME);
    if !path.is_file() {
        return Err(
            Diagnostic::input(format!("there is no database in `{}`", folder.display())).fix(
                "give the contest file and the --data folder that the server was started with",
            ),
        );
    }
    let copy = AtomicFile::create_private(target)?;
    connect(&path)
        .and_then(|db| db.execute("VACUUM INTO ?", [copy.path().to_string_lossy()]))
        .map_err(failed)?;
    copy.commit_new()
        .map_err(|error| error.fix("name a file that does not exist yet"))
}

fn unusable(path: &Path, error: rusqlite::Error) -> Diagnostic {
    Diagnostic::input(format!("can't use the database `{}`", path.display()))
        .cause(error)
        .fix("put a backup in its place, or name another folder")
}

fn connect(path: &Path) -> rusqlite::Result<Connection> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(Duration::from_secs(10))?;
    connection.set_prepared_statement_cache_capacity(32);
    Ok(connection)
}

fn migrate(db: &mut Connection, steps: &[&str]) -> Result<()> {
    let transaction = db.transaction().map_err(failed)?;
    let version: u32 = transaction
        .pragma_query_value(None, "user_version", |row| row.get(0))
        .map_err(failed)?;
    format_version::check("this database", version.into(), steps.len() as u32)?;
    for script in &steps[version as usize..] {
        transaction.execute_batch(script).map_err(failed)?;
    }
    transaction
        .pragma_update(None, "user_version", steps.len() as u32)
        .map_err(failed)?;
    transaction.commit().map_err(failed)
}

fn failed(error: rusqlite::Error) -> Diagnostic {
    Diagnostic::judge("the contest's database failed").cause(error)
}

/// A column that holds JSON.
struct Json<T>(T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        let text = serde_json::to_string(&self.0);
        text.map_err(|error| rusqlite::Error::ToSqlConversionFailure(error.into()))?
            .to_sql(assign)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(value.as_str()?)
            .map(Json)
            .map_err(|error| FromSqlError::Other(error.into()))
    }
}

impl ToSql for SubmissionOutcome {
    fn to_sql(&self, assign: Assign) -> rusqlite::Result<()> {
        Json(StoredOutcome::from(self.clone())).to_sql(assign)
    }
}

impl FromSql for SubmissionOutcome {
    fn column_result(value: ValueRef<'_>) -> FromSqlResult<Self> {
        let Json(stored) = Json::<StoredOutcome>::column_result(value)?;
        Ok(stored.into())
    }
}
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn migrations_run_once_and_whole_and_a_newer_database_is_refused() {
        let mut db = Connection::open_in_memory().unwrap();
        let first = "CREATE TABLE t (a); INSERT INTO t VALUES (7);";
        let second = "ALTER TABLE t ADD b DEFAULT 1;";
        migrate(&mut db, &[first]).unwrap();
        assert!(migrate(&mut db, &[first, second, "nonsense"]).is_err());
        migrate(&mut db, &[first, second]).unwrap();
        assert_eq!(
            db.query_row("SELECT sum(a + b) FROM t", [], |row| row.get(0)),
            Ok(8)
        );
        assert!(
            migrate(&mut db, &[first])
                .unwrap_err()
                .to_string()
                .contains("has version 2")
        );
    }
}
