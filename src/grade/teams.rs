//! Finds the members of the teams that handed in work together.
//!
//! A site's number for a team is no student's number, so a team is known by its name alone.

use std::collections::BTreeMap;

use super::csv_table::CsvTable;
use super::names;
use super::sites::Site;
use super::student::{Class, Student};

pub const TITLES: [&str; 5] = ["group", "team", "groupname", "teamname", "groups"];

/// The roster's column of teams, if any work is named after one.
pub fn find_column(table: &CsvTable, site: Site, class: &Class) -> Option<usize> {
    let names_work = |&column: &usize| {
        let mut teams = table.rows.iter().map(|row| names::squash(row.get(column)));
        let work: Vec<String> = (class.students.iter())
            .map(|student| names::squash(name_of(student)))
            .collect();
        teams.any(|team| !team.is_empty() && work.iter().any(|name| name.ends_with(&team)))
    };
    let titled = table.column(&TITLES);
    titled
        .or_else(|| site.untitled_team_column(table))
        .filter(names_work)
}

/// What a download calls a team. Moodle gives its default group no number.
pub fn name_of(work: &Student) -> &str {
    let name = &work.name;
    name.split_once("_assignsubmission_")
        .map_or(name, |(team, _)| team)
}

/// Each team's members, as indexes into the roster's entries.
#[derive(Default)]
pub struct Teams<'a>(BTreeMap<&'a str, Vec<usize>>);

impl<'a> Teams<'a> {
    /// `teams` has the team of each entry in turn.
    pub fn new(teams: impl Iterator<Item = &'a str>) -> Self {
        let mut members: BTreeMap<&str, Vec<usize>> = BTreeMap::new();
        for (entry, team) in teams.enumerate().filter(|(_, team)| !team.is_empty()) {
            members.entry(team).or_default().push(entry);
        }
        Self(members)
    }

    /// The teams that `name` may mean, with their members. Sites drop marks from a name.
    pub fn called(&self, name: &str) -> Vec<(&'a str, &[usize])> {
        let teams = self.0.iter().map(|(&team, members)| (team, &members[..]));
        let squashed = names::squash(name);
        let mut alike: Vec<_> = teams
            .filter(|&(team, _)| {
                team == name || !squashed.is_empty() && names::squash(team) == squashed
            })
            .collect();
        if alike.iter().any(|&(team, _)| team == name) {
            alike.retain(|&(team, _)| team == name);
        }
        alike
    }
}
