//! The passwords of the accounts that the server made, kept in the data folder to be handed out.

use std::collections::HashMap;
use std::path::PathBuf;

use serde::Serialize;

use super::state::Contest;
use crate::base::atomic_write::AtomicFile;
use crate::base::diagnostic::{IoContext, Result};
use crate::grade::csv_table::{self, CsvTable, CsvWriter, Row};
use crate::grade::fold_name;

const FILE_NAME: &str = "accounts.csv";
const HEADER: [&str; 4] = ["name", "login", "password", "email"];

/// A row of the list.
pub struct IssuedPassword {
    pub name: String,
    pub login: String,
    pub password: String,
    pub email: String,
}

/// What the organiser is told at the start.
pub struct IssuedAccounts {
    pub accounts: usize,
    pub new: usize,
    /// Holds the passwords that were made.
    pub file: PathBuf,
}

#[derive(Debug, Serialize)]
pub struct PasswordSlip {
    pub name: String,
    pub affiliation: Option<String>,
    pub judge: bool,
    pub login: String,
    pub password: String,
}

impl Contest {
    pub(super) fn password_list(&self) -> PathBuf {
        self.store.folder().join(FILE_NAME)
    }

    /// Empty if the organiser has deleted the list.
    pub(super) fn issued_passwords(&self) -> Result<Vec<IssuedPassword>> {
        let path = self.password_list();
        if !path.exists() {
            return Ok(Vec::new());
        }
        let is_header =
            |header: &[String], _: &Row| csv_table::column(header, &["password"]).is_some();
        let Some(table) = CsvTable::read(&path, is_header)? else {
            return Ok(Vec::new());
        };
        let rows = table.rows.iter().map(|row| {
            let [name, login, password, email] =
                HEADER.map(|title| table.cell(row, &[title]).into());
            IssuedPassword {
                name,
                login,
                password,
                email,
            }
        });
        Ok(rows.collect())
    }

    /// Call it before the accounts are stored: one whose password was lost would not be made again.
    pub(super) fn issue_passwords(&self, new: Vec<IssuedPassword>) -> Result<()> {
        if new.is_empty() {
            return Ok(());
        }
        let mut all = self.issued_passwords()?;
        all.extend(new);
        self.write_password_list(&all)
    }

    pub(super) fn replace_listed_password(&self, login: &str, password: &str) -> Result<()> {
        let mut all = self.issued_passwords()?;
        let Some(row) = all.iter_mut().rfind(|it| fold_name(&it.login) == login) else {
            return Ok(());
        };
        row.password = password.into();
        self.write_password_list(&all)
    }

    fn write_password_list(&self, rows: &[IssuedPassword]) -> Result<()> {
        let (path, mut bytes) = (self.password_list(), Vec::new());
        let written = CsvWriter::for_spreadsheet(&mut bytes).and_then(|mut table| {
            table.row(HEADER)?;
            for it in rows {
                table.row([&it.name, &it.login, &it.password, &it.email])?;
            }
            table.finish()
        });
        written.or_input("write", &path)?;
        AtomicFile::create_private(&path)?.write(&bytes)
    }

    /// For each account that may log in and is on the list, in the order that they were made.
    pub(super) fn password_slips(&self) -> Result<Vec<PasswordSlip>> {
        let issued = self.issued_passwords()?.into_iter();
        let mut issued: HashMap<_, _> = issued.map(|it| (fold_name(&it.login), it)).collect();
        let mut users = self.store.users()?;
        users.retain(|user| !user.suspended);
        users.sort_by_key(|user| user.id);
        let slips = users.into_iter().filter_map(|user| {
            let IssuedPassword {
                login, password, ..
            } = issued.remove(&user.login)?;
            Some(PasswordSlip {
                name: user.name,
                affiliation: user.affiliation,
                judge: user.judge,
                login,
                password,
            })
        });
        Ok(slips.collect())
    }
}
