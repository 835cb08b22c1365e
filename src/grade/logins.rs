//! Finds whose account on a server is whose on the roster.
//!
//! The server and the grader both ask here, so they can't give one account to two students.

use std::collections::HashMap;

use unicode_normalization::UnicodeNormalization;

use super::names;
use super::roster::Roster;

#[derive(Clone, Debug)]
pub struct Logins {
    /// The entries that have each login.
    own: HashMap<String, Vec<usize>>,
    /// Those that have each other name. An account outlives a new column of logins.
    others: HashMap<String, Vec<usize>>,
}

impl Logins {
    pub fn of(roster: &Roster) -> Self {
        let mut own: HashMap<String, Vec<usize>> = HashMap::new();
        let mut others = own.clone();
        for (index, entry) in roster.entries.iter().enumerate() {
            own.entry(fold_name(&entry.login)).or_default().push(index);
            for name in entry.aliases.iter().chain([&entry.name]) {
                let entries = others.entry(fold_name(name)).or_default();
                entries.push(index);
                entries.dedup();
            }
        }
        Self { own, others }
    }

    /// An index into the roster's entries, if only one fits.
    pub fn entry_of(&self, login: &str) -> Option<usize> {
        let login = fold_name(login);
        let entries = self.own.get(&login).or(self.others.get(&login))?;
        names::only(entries.iter().copied())
    }
}

/// The form in which two names that differ only in case, spacing or encoding are equal.
pub fn fold_name(name: &str) -> String {
    names::single_spaced(name)
        .nfkc()
        .collect::<String>()
        .to_lowercase()
}
