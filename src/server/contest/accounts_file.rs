//! Reads the table of a contest's teams and judges.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::account_limits::{MAX_ACCOUNTS, check_password, clean_name};
use super::course::ORGANISER;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::csv_table::{self, CsvTable, Row};
use crate::grade::fold_name;

const MAX_TEXT: usize = 120;

const NAME: [&str; 6] = [
    "teamname",
    "team",
    "name",
    "displayname",
    "fullname",
    "contestant",
];
const LOGIN: [&str; 4] = ["login", "username", "user", "account"];
const PASSWORD: [&str; 1] = ["password"];
const AFFILIATION: [&str; 6] = [
    "affiliation",
    "organisation",
    "organization",
    "institution",
    "university",
    "school",
];
const CATEGORY: [&str; 3] = ["category", "division", "group"];
const ROLE: [&str; 2] = ["role", "type"];
const COLUMNS: [&[&str]; 6] = [&NAME, &LOGIN, &PASSWORD, &AFFILIATION, &CATEGORY, &ROLE];

#[derive(Clone, Debug)]
pub struct AccountsFile {
    pub path: PathBuf,
    pub accounts: Vec<ListedAccount>,
    /// Names the columns that have no effect.
    pub warning: Option<String>,
}

#[derive(Clone, Debug)]
pub struct ListedAccount {
    pub user: ListedUser,
    pub password: Option<String>,
    pub line: usize,
}

/// What the database keeps of an account.
#[derive(Clone, Debug)]
pub struct ListedUser {
    pub name: String,
    /// As it is written there.
    pub login: String,
    pub judge: bool,
    pub affiliation: Option<String>,
    pub category: Option<String>,
}

impl AccountsFile {
    pub fn read(path: &Path) -> Result<Self> {
        let is_header = |header: &[String], _: &Row| {
            csv_table::column(header, &[&NAME[..], &LOGIN].concat()).is_some()
        };
        let Some(table) = CsvTable::read(path, is_header)? else {
            let error = Diagnostic::input("the accounts have no header that names their columns");
            let fix = "start with a row such as `name,login,affiliation,category,role`";
            return Err(error.in_file(path).fix(fix));
        };
        if table.rows.is_empty() || table.rows.len() > MAX_ACCOUNTS {
            let error = Diagnostic::input(format!("this file has {} accounts", table.rows.len()));
            return Err(error
                .in_file(path)
                .fix(format!("list from 1 to {MAX_ACCOUNTS}")));
        }
        let mut accounts = Vec::new();
        let mut lines_of_logins = HashMap::new();
        let mut spellings = HashMap::new();
        for row in &table.rows {
            let mut account = read_row(&table, row).map_err(|error| table.locate(row, error))?;
            let login = &account.user.login;
            if let Some(earlier) = lines_of_logins.insert(fold_name(login), row.line) {
                let error =
                    Diagnostic::input(format!("two accounts would have the login `{login}`"))
                        .cause(format!("line {earlier} has it too"))
                        .fix("keep one row for each team, or give each its own `login`");
                return Err(table.locate(row, error));
            }
            // `Juniors` and `juniors` are one category.
            let user = &mut account.user;
            for text in user.affiliation.iter_mut().chain(&mut user.category) {
                *text = spellings
                    .entry(fold_name(text))
                    .or_insert(text.clone())
                    .clone();
            }
            accounts.push(account);
        }
        let is_used = |column| {
            COLUMNS
                .iter()
                .any(|titles| table.column(titles) == Some(column))
        };
        Ok(Self {
            path: path.to_owned(),
            accounts,
            warning: table.unused_columns(is_used),
        })
    }
}

fn read_row(table: &CsvTable, row: &Row) -> Result<ListedAccount> {
    let text = |titles: &[&str]| match table.cell(row, titles) {
        "" => Ok(None),
        cell => clean_name(cell, MAX_TEXT).map(Some).map_err(|cause| {
            Diagnostic::input(format!("this {} can't be used", titles[0])).cause(cause)
        }),
    };
    let (name, login) = (text(&NAME)?, text(&LOGIN)?);
    let Some(login) = login.or(name.clone()) else {
        return Err(
            Diagnostic::input("this row has no name or login").fix("give one, or remove the row")
        );
    };
    if fold_name(&login) == ORGANISER {
        let error = Diagnostic::input(format!("the login `{ORGANISER}` is cairn's own"));
        return Err(error.fix("choose another, with the role `judge`"));
    }
    let judge = match fold_name(table.cell(row, &ROLE)).as_str() {
        "" | "team" | "contestant" => false,
        "judge" | "jury" => true,
        _ => {
            let role = text(&ROLE)?.unwrap_or_default();
            let error = Diagnostic::input(format!("`{role}` is not a role"));
            return Err(error.fix("write `team` or `judge`, or leave it empty for a team"));
        }
    };
    let password = Some(table.cell(row, &PASSWORD)).filter(|it| !it.is_empty());
    if let Some(Err(cause)) = password.map(check_password) {
        let error = Diagnostic::input("this password can't be used").cause(cause);
        return Err(error.fix("leave it empty, and cairn makes one"));
    }
    Ok(ListedAccount {
        user: ListedUser {
            name: name.unwrap_or_else(|| login.clone()),
            login,
            judge,
            affiliation: text(&AFFILIATION)?,
            category: text(&CATEGORY)?,
        },
        password: password.map(String::from),
        line: row.line,
    })
}
