//! Applies the deadline to a class: who has an extension, who is late, and what is not known.

use std::collections::HashSet;

use super::deadline::keys::{self, DeadlineSettings};
use super::deadline::policy::LatePolicy;
use super::names;
use super::roster::Roster;
use super::sites::Site;
use super::student::{Class, Student};
use super::student_lookup::StudentLookup;
use super::teams;
use crate::base::diagnostic::Result;
use crate::base::text;

/// Gives students the assignment file's extensions, which win over the roster's.
pub fn grant_extensions(
    settings: &DeadlineSettings,
    roster: Option<&Roster>,
    class: &mut Class,
) -> Result<()> {
    let Some(due) = settings
        .policy
        .due
        .as_ref()
        .filter(|_| !settings.extensions.is_empty())
    else {
        return Ok(());
    };
    let lookup = StudentLookup::new(&class.students, roster);
    let mut granted = Vec::new();
    let mut seen = HashSet::new();
    for extension in &settings.extensions {
        let (entry, who) = (&extension.entry, extension.entry.key());
        let is_member = |&index: &usize| class.students[index].team.as_deref() == Some(who);
        let mut students: Vec<usize> = (0..class.students.len()).filter(is_member).collect();
        // A team that is using its extension has no work yet, nor has any on a server.
        if let Some(roster) = roster
            && students.is_empty()
            && lookup.matches(who).is_empty()
        {
            students = listed_members(who, roster, &class.students);
        }
        // Without a roster, somebody who is using their extension is not among the students yet.
        if roster.is_none() && lookup.matches(who).is_empty() {
            let who = text::escape_line(who.as_bytes());
            class.warnings.push(format!(
                "`{who}` has an extension, and no work has that name"
            ));
        } else if students.is_empty() {
            students.push(
                lookup
                    .find(who)
                    .map_err(|error| keys::locate(entry, error))?,
            );
        }
        for student in students {
            if !seen.insert(student) {
                let name = &class.students[student].name;
                let error = entry.error(format!("a second extension for `{name}`"));
                return Err(error.fix("keep one of the two"));
            }
            granted.push((student, extension.until.counted_from(due)));
        }
    }
    for (student, own) in granted {
        let student = &mut class.students[student];
        if student
            .timing
            .extension
            .as_ref()
            .is_some_and(|listed| *listed != own)
        {
            let name = &student.name;
            class.warnings.push(format!(
                "the file's extension for `{name}` replaces the roster's"
            ));
        }
        student.timing.extension = Some(own);
    }
    Ok(())
}

/// The students whom the roster puts in this team.
fn listed_members(team: &str, roster: &Roster, students: &[Student]) -> Vec<usize> {
    let Some(column) = roster.team_column.or(roster.table.column(&teams::TITLES)) else {
        return Vec::new();
    };
    let team_of = |entry: usize| roster.table.rows[roster.entries[entry].row].get(column);
    let is_member = |&index: &usize| students[index].roster_index.map(team_of) == Some(team);
    (0..students.len()).filter(is_member).collect()
}

/// Settles who is late, now that every time is known, and warns of what has no effect.
pub fn settle(policy: &LatePolicy, roster: Option<&Roster>, class: &mut Class) {
    for student in &mut class.students {
        let latest = student.latest_time(0..student.files.len());
        let lateness = student.timing.lateness(policy, latest, student.late);
        student.late = lateness.map_or(true, |lateness| lateness.is_late);
    }
    let has_flags = class.site == Site::Canvas || roster.is_some_and(Roster::tells_lateness);
    let warnings = [
        unused_penalty(policy, roster, &class.students),
        unknown_times(policy, has_flags, &class.students),
        overruled_times(policy, &class.students),
    ];
    class.warnings.extend(warnings.into_iter().flatten());
}

fn unused_penalty(
    policy: &LatePolicy,
    roster: Option<&Roster>,
    students: &[Student],
) -> Option<String> {
    let late = students.iter().filter(|student| student.late).count();
    if late == 0 {
        return None;
    }
    if !policy.takes_late_work() {
        let students = text::count(late, "student");
        return Some(format!(
            "no late penalty is set, though {students} handed in late"
        ));
    }
    let is_flat = policy
        .penalty
        .is_some_and(|it| !it.per_day && it.share > 0.0);
    (is_flat && roster?.counts_days_late()).then(|| {
        "`days late` says only who was late: the penalty is the same for any number of days, \
         unless you write it as 10%/day"
            .into()
    })
}

fn unknown_times(policy: &LatePolicy, has_flags: bool, students: &[Student]) -> Option<String> {
    if has_flags {
        return None;
    }
    if policy.due.is_none() {
        let note = "the late penalty is not used: nothing says who was late; \
                    give a `due` date, or a roster with a column `late` or `days late`";
        return (policy.penalty?.share > 0.0).then(|| note.into());
    }
    let has_no_time = |student: &&Student| {
        let own_time = student.latest_time(0..student.files.len());
        !student.files.is_empty() && student.timing.moment(own_time).is_none()
    };
    let unknown = names::first_few(students.iter().filter(has_no_time).map(|it| &*it.name))?;
    Some(format!(
        "counted as on time, since nothing says when they handed in: {unknown}; \
         give a roster with a column `submitted`"
    ))
}

fn overruled_times(policy: &LatePolicy, students: &[Student]) -> Option<String> {
    let due = policy.due.as_ref()?;
    let disagrees = |student: &&Student| match (student.timing.days_late, student.timing.submitted)
    {
        (Some(days), Some(moment)) => policy.lateness(due, moment).days != Some(days),
        _ => false,
    };
    let overruled = names::first_few(students.iter().filter(disagrees).map(|it| &*it.name))?;
    Some(format!(
        "`days late` does not fit `submitted`, and wins over it, for {overruled}"
    ))
}
