//! The class as the roster lists it before any work is in, with each student's own deadline.

use std::path::Path;

use jiff::ZonedDateTime;

use super::deadline::keys::DeadlineSettings;
use super::logins::Logins;
use super::roster::Roster;
use super::sites::Site;
use super::student::Class;
use super::{lateness, roster_matching};
use crate::base::diagnostic::Result;

#[derive(Clone, Debug)]
pub struct Enrolment {
    /// In the roster's order.
    pub students: Vec<Enrolled>,
    /// Columns, rows and extensions that have no effect.
    pub warnings: Vec<String>,
    logins: Logins,
}

#[derive(Clone, Debug)]
pub struct Enrolled {
    pub name: String,
    pub login: String,
    /// Ids, logins and addresses.
    pub aliases: Vec<String>,
    pub extension: Option<ZonedDateTime>,
    /// In the roster.
    pub line: usize,
}

impl Enrolment {
    pub fn read(roster: &Path, deadline: &DeadlineSettings) -> Result<Self> {
        let mut class = Class::empty(Site::Plain);
        let roster = Roster::read(roster, &class, &deadline.policy)?;
        roster_matching::apply(&roster, &mut class);
        lateness::grant_extensions(deadline, Some(&roster), &mut class)?;
        let students = roster.entries.iter().zip(class.students);
        let students = students.map(|(entry, student)| Enrolled {
            name: student.name,
            login: entry.login.clone(),
            aliases: entry.aliases.clone(),
            extension: student.timing.extension,
            line: roster.table.rows[entry.row].line,
        });
        Ok(Self {
            students: students.collect(),
            warnings: [&roster.unused[..], &class.warnings].concat(),
            logins: Logins::of(&roster),
        })
    }

    /// The index of the student whose account has this login.
    pub fn owner_of(&self, login: &str) -> Option<usize> {
        self.logins.entry_of(login)
    }
}
