//! Finds the student whom the teacher means by a name, an id or a login.

use super::names;
use super::roster::Roster;
use super::student::Student;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub struct StudentLookup<'a> {
    students: &'a [Student],
    /// Each student's names, as they are and [squashed](names::squash).
    names: Vec<(&'a str, String, usize)>,
}

impl<'a> StudentLookup<'a> {
    pub fn new(students: &'a [Student], roster: Option<&'a Roster>) -> Self {
        let mut names = Vec::new();
        let prefix = shared_prefix(students);
        for (index, student) in students.iter().enumerate() {
            let entry = roster
                .zip(student.roster_index)
                .map(|(roster, at)| &roster.entries[at]);
            let own = [&student.name, &student.download_name]
                .into_iter()
                .chain(&student.site_id);
            let listed = entry.into_iter().flat_map(|entry| &entry.aliases);
            let short = student
                .name
                .strip_prefix(prefix)
                .filter(|_| entry.is_none());
            for name in own.chain(listed).map(String::as_str).chain(short) {
                names.push((name, names::squash(name), index));
            }
        }
        Self { students, names }
    }

    /// Everybody whom `who` may mean. An exact match leaves out the others.
    pub fn matches(&self, who: &str) -> Vec<usize> {
        let squashed = names::squash(who);
        let exact = self
            .names
            .iter()
            .filter(|(name, ..)| !who.is_empty() && *name == who);
        let mut found: Vec<usize> = exact.map(|&(.., student)| student).collect();
        if found.is_empty() && !squashed.is_empty() {
            let alike = self.names.iter().filter(|(_, name, _)| *name == squashed);
            found.extend(alike.map(|&(.., student)| student));
        }
        found.dedup();
        found
    }

    pub fn find(&self, who: &str) -> Result<usize> {
        match self.matches(who)[..] {
            [student] => Ok(student),
            [] => {
                let known = self.students.iter().map(|student| student.name.as_str());
                let fix = match text::closest(who, known) {
                    Some(name) => format!("did you mean `{name}`?"),
                    None => "use a name or id from grades.csv or the roster".into(),
                };
                Err(Diagnostic::input(format!("no student is called `{who}`")).fix(fix))
            }
            ref several => {
                let message = format!("{} students are called `{who}`", several.len());
                Err(Diagnostic::input(message).fix("use their id"))
            }
        }
    }
}

/// The `hw1-` with which GitHub Classroom starts every name, or nothing.
fn shared_prefix(students: &[Student]) -> &str {
    let [first, _, ..] = students else {
        return "";
    };
    let mut prefixes = first
        .name
        .rmatch_indices('-')
        .map(|(at, _)| &first.name[..=at]);
    let is_shared = |prefix: &&str| students.iter().all(|it| it.name.starts_with(prefix));
    prefixes.find(is_shared).unwrap_or_default()
}
