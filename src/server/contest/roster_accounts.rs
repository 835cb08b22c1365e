//! Makes an account for each student on the roster, and a list of their passwords to hand out.

use std::collections::HashSet;
use std::fs::OpenOptions;
use std::io::{self, Write};
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};

use super::secrets::{hash_password, readable_secret};
use super::state::Contest;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::grade::{Enrolled, fold_name};

const FILE_NAME: &str = "accounts.csv";

pub struct RosterAccounts {
    pub students: usize,
    pub new: usize,
    /// Holds the passwords that were made.
    pub file: PathBuf,
}

impl Contest {
    /// Gives an account to each student who has none. `None` unless this is an assignment.
    pub fn enrol(&self) -> Result<Option<RosterAccounts>> {
        let Some(course) = &self.rules.course else {
            return Ok(None);
        };
        let enrolment = &course.enrolment;
        let mut enrolled = HashSet::new();
        for user in self.store.users()?.iter().filter(|user| !user.organiser) {
            match enrolment.owner_of(&user.login) {
                Some(student) => _ = enrolled.insert(student),
                None => self.cx.warn(&format!(
                    "the account `{}` is no longer on the roster, so it is closed; its work is kept",
                    user.login
                )),
            }
        }
        let mut new = Vec::new();
        for (index, student) in enrolment.students.iter().enumerate() {
            if !enrolled.contains(&index) {
                new.push((student, readable_secret(3)?));
            }
        }
        let hashes = map_in_parallel(self.cx.jobs, &new, |(_, password)| hash_password(password))?;
        // The list first: an account whose password was lost would not be made again.
        let file = self.store.folder().join(FILE_NAME);
        if !new.is_empty() {
            append(&file, &new).or_input("write", &file)?;
        }
        for ((student, _), hash) in new.iter().zip(hashes) {
            self.store
                .add_user(&student.name, &fold_name(&student.login), &hash, false)?;
        }
        Ok(Some(RosterAccounts {
            students: enrolment.students.len(),
            new: new.len(),
            file,
        }))
    }
}

fn append(path: &Path, accounts: &[(&Enrolled, String)]) -> io::Result<()> {
    let mut file = OpenOptions::new()
        .create(true)
        .append(true)
        .mode(0o600)
        .open(path)?;
    if file.metadata()?.len() == 0 {
        file.write_all(text::UTF8_BOM)?;
        file.write_all(b"name,login,password,email\n")?;
    }
    let mut table = csv::Writer::from_writer(&file);
    for (student, password) in accounts {
        let email = student.aliases.iter().find(|alias| alias.contains('@'));
        let cells = [
            student.name.as_str(),
            &student.login,
            password,
            email.map_or("", String::as_str),
        ];
        table.write_record(cells.map(text::escape_csv_cell))?;
    }
    table.flush()?;
    file.sync_all()
}
