//! Matches a roster to what was handed in.
//!
//! A match has to be the only one both ways. Anything less is reported, since a
//! wrong match gives one student another's mark.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::deadline::timing::Timing;
use super::logins::Logins;
use super::names;
use super::roster::{Roster, RosterEntry};
use super::sites::Site;
use super::student::{Class, Student};
use super::teams::{self, Teams};
use crate::base::text;

/// Whom one piece of work may belong to.
#[derive(Default)]
struct Owners<'a> {
    /// Indexes into the roster's entries.
    entries: Vec<usize>,
    /// Set if they are all the members of this one team.
    team: Option<&'a str>,
}

impl Owners<'_> {
    fn is_sure(&self) -> bool {
        self.team.is_some() || self.entries.len() == 1
    }
}

/// Names the students of `class` from the roster, and adds those who handed in nothing.
///
/// A team's work becomes the work of each member.
pub fn apply(roster: &Roster, class: &mut Class) {
    let index = RosterIndex::new(roster, class.site);
    let works = std::mem::take(&mut class.students);
    let mut owners: Vec<Owners> = works.iter().map(|work| index.owners(work)).collect();
    class
        .notices
        .extend(match_without_shared_part(&index, &works, &mut owners));
    let mut works_of = vec![Vec::new(); roster.entries.len()];
    for (work, owners) in owners.iter().enumerate() {
        for &entry in &owners.entries {
            works_of[entry].push(work);
        }
    }
    let is_only_match = |entry: usize| {
        let sure = works_of[entry]
            .iter()
            .filter(|&&work| owners[work].is_sure());
        sure.count() == 1
    };

    let work_names: Vec<String> = works.iter().map(|work| work.name.clone()).collect();
    let mut is_matched = vec![false; roster.entries.len()];
    let mut unmatched_ids = HashSet::new();
    for (work, owners) in works.into_iter().zip(&owners) {
        let mut matched = owners.entries.clone();
        matched.retain(|&entry| owners.is_sure() && is_only_match(entry));
        for &entry in &matched {
            class
                .students
                .push(index.student(&work, entry, owners.team));
            is_matched[entry] = true;
        }
        if matched.is_empty() {
            class
                .notices
                .push(explain_no_match(roster, &work, &owners.entries));
            unmatched_ids.extend(work.site_id.clone());
            class.students.push(work);
        }
    }

    for (number, entry) in roster.entries.iter().enumerate() {
        if is_matched[number] {
            continue;
        }
        let possible_work = works_of[number].first().map(|&work| {
            let name = &work_names[work];
            format!("the work of `{name}` may be theirs; name it by their id")
        });
        let site_id = entry.site_id.clone();
        class.students.push(Student {
            name: entry.name.clone(),
            site_id: site_id.filter(|id| index.shares_ids() && !unmatched_ids.contains(id)),
            roster_index: Some(number),
            possible_work,
            timing: Timing {
                extension: entry.timing.extension.clone(),
                ..Timing::default()
            },
            ..Student::default()
        });
    }
}

/// Matches `hw1-ann` and `hw1-bo`, as GitHub Classroom names them, without what most names share.
fn match_without_shared_part<'a>(
    index: &RosterIndex<'a>,
    works: &[Student],
    owners: &mut [Owners<'a>],
) -> Option<String> {
    let mut rests: BTreeMap<&str, Vec<(usize, &str)>> = BTreeMap::new();
    for (number, work) in works.iter().enumerate() {
        if !owners[number].entries.is_empty() || work.site_id.is_some() || !work.sent.is_empty() {
            continue;
        }
        let name = &work.name;
        for (at, _) in name.match_indices(['-', '_', ' ', '.']) {
            rests
                .entry(&name[..=at])
                .or_default()
                .push((number, &name[at + 1..]));
            rests
                .entry(&name[at..])
                .or_default()
                .push((number, &name[..at]));
        }
    }
    rests.retain(|_, rests| rests.len() * 2 > works.len());
    let matches = |rests: &[(usize, &str)]| {
        let known = rests
            .iter()
            .filter(|(_, rest)| !index.owners_called(rest).entries.is_empty());
        known.count()
    };
    let (shared, rests) = rests
        .into_iter()
        .filter(|(_, rests)| matches(rests) > 0)
        .max_by_key(|(shared, rests)| (matches(rests), Reverse(shared.len())))?;
    for (number, rest) in rests {
        owners[number] = index.owners_called(rest);
    }
    Some(format!(
        "names were matched to the roster without their `{shared}`"
    ))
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
    teams: Teams<'a>,
    logins: Logins,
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
        let team_of = |column| {
            let rows = roster
                .entries
                .iter()
                .map(|entry| &roster.table.rows[entry.row]);
            Teams::new(rows.map(|row| row.get(column)))
        };
        Self {
            roster,
            download,
            teams: roster.team_column.map(team_of).unwrap_or_default(),
            by_key,
            logins: Logins::of(roster),
        }
    }

    /// Whether the roster and the download come from the same site.
    fn shares_ids(&self) -> bool {
        self.download == self.roster.site && self.download != Site::Plain
    }

    fn owners(&self, work: &Student) -> Owners<'a> {
        if !work.sent.is_empty() {
            return Owners {
                entries: Vec::from_iter(self.logins.entry_of(&work.download_name)),
                team: None,
            };
        }
        let by_name = self.owners_called(teams::name_of(work));
        let Some(id) = &work.site_id else {
            return by_name;
        };
        if by_name.team.is_some() {
            return by_name;
        }
        let mut entries = by_name.entries;
        if self.shares_ids() {
            entries = self.entries_with(&site_key(id)).to_vec();
            // A number that is not an account's may be a team's, and equal some student's by chance.
            entries
                .retain(|&entry| self.download.has_account_ids() || self.bears_name(entry, work));
        } else if self.download.has_account_ids() {
            let by_id = self.entries_with(id);
            if entries.iter().any(|entry| by_id.contains(entry)) {
                entries.retain(|entry| by_id.contains(entry));
            } else if entries.is_empty() {
                // Where the name is known, an equal number on a roster from elsewhere is chance.
                entries = by_id.to_vec();
            }
        }
        Owners {
            entries,
            team: None,
        }
    }

    fn owners_called(&self, name: &str) -> Owners<'a> {
        let keys = [names::squash(name), sorted_words(name)];
        let found = keys.iter().filter_map(|key| self.by_key.get(key));
        let mut entries = found
            .min_by_key(|entries| entries.len())
            .cloned()
            .unwrap_or_default();
        match self.teams.called(name)[..] {
            // A team may be named after one of its members, but not be taken for another student.
            [(team, members)] if entries.iter().all(|entry| members.contains(entry)) => Owners {
                entries: members.to_vec(),
                team: Some(team),
            },
            ref teams => {
                entries.extend(teams.iter().flat_map(|(_, members)| *members));
                Owners {
                    entries,
                    team: None,
                }
            }
        }
    }

    fn entries_with(&self, key: &str) -> &[usize] {
        self.by_key.get(key).map_or(&[], Vec::as_slice)
    }

    /// Whether the work has this entry's name in it, or the word that stands for a hidden one.
    fn bears_name(&self, entry: usize, work: &Student) -> bool {
        let entry = &self.roster.entries[entry];
        let letters = |name: &str| names::squash(name).replace(|c: char| c.is_ascii_digit(), "");
        let label = letters(self.roster.table.rows[entry.row].get(0));
        let listed = names::words(&entry.name);
        let mut shared = names::words(&work.name);
        shared.retain(|word| word.chars().count() > 1 && listed.contains(word));
        shared.len() >= 2
            || sorted_words(&work.name) == sorted_words(&entry.name)
            || names::squash(&work.name).ends_with(&listed.concat())
            || !label.is_empty() && letters(&work.name).ends_with(&label)
    }

    /// The student of one entry, with `work` as theirs.
    fn student(&self, work: &Student, number: usize, team: Option<&str>) -> Student {
        let entry = &self.roster.entries[number];
        let mut student = Student {
            name: entry.name.clone(),
            late: work.late || entry.late,
            timing: entry.timing.clone(),
            roster_index: Some(number),
            ..work.clone()
        };
        if let Some(team) = team {
            let member = entry
                .id
                .as_ref()
                .or(entry.aliases.first())
                .unwrap_or(&entry.name);
            student.download_name = format!("{}/{member}", work.download_name);
            student.site_id = entry.site_id.clone().filter(|_| self.shares_ids());
            student.team = Some(text::escape_line(team.as_bytes()));
        }
        student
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
