//! Accounts and their sessions.

use rusqlite::Row;

use super::{Json, Store};
use crate::base::diagnostic::Result;
use crate::grade::fold_name;
use crate::server::contest::accounts_file::ListedUser;
use crate::server::contest::scoreboard::Entrant;

#[derive(Clone, Debug)]
pub struct User {
    pub id: i64,
    pub name: String,
    /// What they log in with, folded.
    pub login: String,
    /// Set for a judge too.
    pub organiser: bool,
    pub judge: bool,
    pub suspended: bool,
    /// When their personal clock started.
    pub started: Option<i64>,
    pub affiliation: Option<String>,
    pub category: Option<String>,
    /// Whether the accounts file has it; `None` if it never had.
    pub listed: Option<bool>,
}

const USER: &str =
    "SELECT id, name, organiser, suspended, started, folded_name, judge, affiliation,
                    category, listed FROM users";

impl User {
    /// `None` unless they are on the scoreboard.
    pub fn entrant(&self) -> Option<Entrant<'_>> {
        (!self.organiser && !self.suspended).then(|| Entrant {
            id: self.id,
            name: &self.name,
            affiliation: self.affiliation.as_deref(),
            category: self.category.as_deref(),
        })
    }
}

fn user(row: &Row) -> rusqlite::Result<User> {
    Ok(User {
        id: row.get(0)?,
        name: row.get(1)?,
        organiser: row.get(2)?,
        suspended: row.get(3)?,
        started: row.get(4)?,
        login: row.get(5)?,
        judge: row.get(6)?,
        affiliation: row.get(7)?,
        category: row.get(8)?,
        listed: row.get(9)?,
    })
}

impl Store {
    /// The new account's id, or `None` if the name is taken.
    pub fn add_user(
        &self,
        name: &str,
        folded: &str,
        password_hash: &str,
        organiser: bool,
    ) -> Result<Option<i64>> {
        let sql =
            "INSERT INTO users (name, folded_name, password_hash, organiser) VALUES (?, ?, ?, ?)
                   ON CONFLICT DO NOTHING";
        self.write(|db| {
            let added = db.execute(sql, (name, folded, password_hash, organiser))? > 0;
            Ok(added.then(|| db.last_insert_rowid()))
        })
    }

    /// Adds or updates each account of the file, and suspends those that have left it. Only a new
    /// account needs a password's hash.
    pub fn set_listed_users(&self, users: &[(&ListedUser, Option<String>)]) -> Result<()> {
        // An account that the file has again is restored; one that the organiser suspended is not.
        let put = "INSERT INTO users
                       (name, folded_name, password_hash, organiser, judge, affiliation, category, listed)
                   VALUES (?1, ?2, coalesce(?3, ''), ?4, ?4, ?5, ?6, 1)
                   ON CONFLICT (folded_name) DO UPDATE SET name = ?1, organiser = ?4, judge = ?4,
                       affiliation = ?5, category = ?6, suspended = suspended AND listed, listed = 1";
        let close = "UPDATE users SET listed = 0, suspended = 1
                     WHERE listed AND folded_name NOT IN (SELECT value FROM json_each(?))";
        self.write(|db| {
            let mut logins = Vec::new();
            for (it, hash) in users {
                let login = fold_name(&it.login);
                let values = (
                    &it.name,
                    &login,
                    hash,
                    it.judge,
                    &it.affiliation,
                    &it.category,
                );
                db.prepare_cached(put)?.execute(values)?;
                logins.push(login);
            }
            db.execute(close, [Json(logins)]).map(drop)
        })
    }

    pub fn users(&self) -> Result<Vec<User>> {
        self.rows(&format!("{USER} ORDER BY folded_name"), [], user)
    }

    pub fn user(&self, id: i64) -> Result<Option<User>> {
        self.row(&format!("{USER} WHERE id = ?"), [id], user)
    }

    /// An account's id and password hash.
    pub fn credentials(&self, folded_name: &str) -> Result<Option<(i64, String)>> {
        self.row(
            "SELECT id, password_hash FROM users WHERE folded_name = ?",
            [folded_name],
            |row| row.try_into(),
        )
    }

    /// Sets a password, and ends every session opened with the old one.
    pub fn set_password(&self, user: i64, password_hash: &str) -> Result<()> {
        self.write(|db| {
            db.execute(
                "UPDATE users SET password_hash = ? WHERE id = ?",
                (password_hash, user),
            )?;
            db.execute("DELETE FROM sessions WHERE user = ?", [user])
                .map(drop)
        })
    }

    pub fn set_suspended(&self, user: i64, suspended: bool) -> Result<()> {
        self.change(
            "UPDATE users SET suspended = ? WHERE id = ?",
            (suspended, user),
        )
        .map(drop)
    }

    pub fn start_clock(&self, user: i64, now: i64) -> Result<()> {
        self.change(
            "UPDATE users SET started = ? WHERE id = ? AND started IS NULL",
            (now, user),
        )
        .map(drop)
    }

    pub fn add_session(&self, token_hash: &str, user: i64, now: i64, expires: i64) -> Result<()> {
        self.write(|db| {
            db.execute("DELETE FROM sessions WHERE expires <= ?", [now])?;
            db.execute(
                "INSERT INTO sessions VALUES (?, ?, ?)",
                (token_hash, user, expires),
            )
            .map(drop)
        })
    }

    pub fn session_user(&self, token_hash: &str, now: i64) -> Result<Option<User>> {
        let sql = format!("{USER} JOIN sessions ON user = id WHERE token_hash = ? AND expires > ?");
        self.row(&sql, (token_hash, now), user)
    }

    pub fn end_session(&self, token_hash: &str) -> Result<()> {
        self.change("DELETE FROM sessions WHERE token_hash = ?", [token_hash])
            .map(drop)
    }
}
