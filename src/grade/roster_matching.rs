//! Matches a roster to what was handed in.
//!
//! A match has to be the only one both ways. Anything less is reported, since a
//! wrong match gives one student another's mark.

use std::collections::{HashMap, HashSet};

use super::names;
use super::roster::{Roster, RosterEntry};
use super::sites::Site;
use super::student::{Class, Student};
use crate::base::text;

/// Names the students of `class` from the roster, and adds those who handed in nothing.
pub fn apply(roster: &Roster, class: &mut Class) {
    let index = RosterIndex::new(roster, class.site);
    let entries_of: Vec<&[usize]> = class
        .students
        .iter()
        .map(|student| index.entries_of(student))
        .collect();
    let mut students_of = vec![Vec::new(); roster.entries.len()];
    for (student, entries) in entries_of.iter().enumerate() {
        for &entry in *entries {
            students_of[entry].push(student);
        }
    }
    let is_only_match = |entry: usize| {
        let sure = students_of[entry]
            .iter()
            .filter(|&&student| entries_of[student].len() == 1);
        sure.count() == 1
    };

    let mut is_matched = vec![false; roster.entries.len()];
    let mut unmatched_ids = HashSet::new();
    for (student, &entries) in class.students.iter_mut().zip(&entries_of) {
        if let [entry] = *entries
            && is_only_match(entry)
        {
            student.name.clone_from(&roster.entries[entry].name);
            student.late |= roster.entries[entry].late;
            student.roster_index = Some(entry);
            is_matched[entry] = true;
        } else {
            class
                .notices
                .push(explain_no_match(roster, student, entries));
            unmatched_ids.extend(student.site_id.clone());
        }
    }

    for (number, entry) in roster.entries.iter().enumerate() {
        if is_matched[number] {
            continue;
        }
        let possible_work = students_of[number].first().map(|&student| {
            let name = &class.students[student].name;
            format!("the work of `{name}` may be theirs; name it by their id")
        });
        let site_id = entry.site_id.clone();
        class.students.push(Student {
            name: entry.name.clone(),
            site_id: site_id.filter(|id| index.shares_ids() && !unmatched_ids.contains(id)),
            roster_index: Some(number),
            possible_work,
            ..Student::default()
        });
    }
}

fn explain_no_match(roster: &Roster, student: &Student, entries: &[usize]) -> String {
    let trouble = match *entries {
        [] => "is not on the roster".to_owned(),
        [entry] => format!(
            "is one of several submissions that fit `{}`",
            roster.entries[entry].name
        ),
        _ => format!("fits {} of the roster", text::count(entries.len(), "row")),
    };
    format!("`{}` {trouble}; graded under that name", student.name)
}

struct RosterIndex<'a> {
    roster: &'a Roster,
    download: Site,
    by_key: HashMap<String, Vec<usize>>,
}

impl<'a> RosterIndex<'a> {
    fn new(roster: &'a Roster, download: Site) -> Self {
        let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
        for (number, entry) in roster.entries.iter().enumerate() {
            for key in keys_of(entry) {
                let entries = by_key.entry(key).or_default();
                if entries.last() != Some(&number) {
                    entries.push(number);
                }
            }
        }
        Self {
            roster,
            download,
            by_key,
        }
    }

    /// Whether the roster and the download come from the same site.
    fn shares_ids(&self) -> bool {
        self.download == self.roster.site && self.download != Site::Plain
    }

    /// The entries that may be this student.
    fn entries_of(&self, student: &Student) -> &[usize] {
        let mut keys = vec![names::squash(&student.name), sorted_words(&student.name)];
        match &student.site_id {
            Some(id) if self.shares_ids() => keys = vec![site_key(id)],
            Some(id) if self.download.has_account_ids() => keys.push(id.clone()),
            _ => {}
        }
        let found = keys.iter().filter_map(|key| self.by_key.get(key));
        let Some(entries) = found.min_by_key(|entries| entries.len()) else {
            return &[];
        };
        // A number that is not an account's may be a team's, and equal some student's by chance.
        let needs_name = self.shares_ids() && !self.download.has_account_ids();
        if needs_name && !self.shares_a_name(entries[0], student) {
            return &[];
        }
        entries
    }

    fn shares_a_name(&self, entry: usize, student: &Student) -> bool {
        let entry = &self.roster.entries[entry];
        let first_cell = self.roster.table.rows[entry.row].get(0);
        let listed = names::squash(&format!("{} {first_cell}", entry.name));
        names::words(&student.name)
            .iter()
            .any(|word| word.starts_with(char::is_alphabetic) && listed.contains(word))
    }
}

/// Everything that a file or folder of this student's might be called.
fn keys_of(entry: &RosterEntry) -> Vec<String> {
    let mut keys = vec![sorted_words(&entry.name)];
    // A site may put the family name first, and that may be several words.
    let mut words = names::words(&entry.name);
    for _ in 0..words.len() {
        keys.push(words.concat());
        words.rotate_left(1);
    }
    for alias in &entry.aliases {
        keys.push(names::squash(alias));
        if let Some((login, _)) = alias.split_once('@') {
            keys.push(names::squash(login));
        }
    }
    if let Some(id) = &entry.id {
        keys.push(sorted_words(&format!("{} {id}", entry.name)));
    }
    keys.extend(entry.site_id.as_deref().map(site_key));
    keys.retain(|key| !key.is_empty());
    keys
}

fn site_key(id: &str) -> String {
    format!("site {id}")
}

fn sorted_words(name: &str) -> String {
    let mut words = names::words(name);
    words.sort();
    words.join(" ")
}
