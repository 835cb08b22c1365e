//! An assignment on the server: the roster's students, each with their own deadline.

use std::path::PathBuf;

use jiff::{Timestamp, ZonedDateTime};
use serde::Serialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::deadline::dates;
use crate::grade::deadline::policy::LatePolicy;
use crate::grade::{Enrolment, Reveal, Settings, fold_name};
use crate::testset::problem_list::ProblemList;

/// The name of the organiser's account.
pub const ORGANISER: &str = "organiser";

#[derive(Clone, Debug)]
pub struct Course {
    pub file: PathBuf,
    pub policy: LatePolicy,
    pub enrolment: Enrolment,
    /// Whether students may learn the verdicts of hidden tests.
    pub shows_verdicts: bool,
}

/// One viewer's deadline, as it stands now.
#[derive(Debug, Serialize)]
pub struct ShownDeadline {
    pub due: Option<i64>,
    /// With its zone, as the teacher set it.
    pub due_text: Option<String>,
    pub extended: bool,
    /// When the last submission is taken, if there is such a moment.
    pub closes: Option<i64>,
    pub closes_text: Option<String>,
    pub late_policy: Option<String>,
    pub late: bool,
    /// The share that a submission made now would lose.
    pub late_penalty: f64,
}

impl Course {
    /// Whether a file without a `duration` was meant for a class.
    pub fn is_meant(list: &ProblemList) -> bool {
        !list.is_contest()
            && ["due", "roster"]
                .iter()
                .any(|key| list.file.get(key).is_some())
    }

    pub fn read(list: &ProblemList, settings: &Settings) -> Result<Self> {
        let Some(roster) = &settings.roster else {
            let error = list.file.error("this assignment has no `roster`");
            let fix = "add `roster: class.csv`, with a row for each student under `name,login`";
            return Err(error
                .cause("the server makes the students' accounts from it")
                .fix(fix));
        };
        let enrolment = Enrolment::read(roster, &settings.deadline)?;
        for (index, student) in enrolment.students.iter().enumerate() {
            if enrolment.owner_of(&student.login) != Some(index)
                || fold_name(&student.login) == ORGANISER
            {
                let error = Diagnostic::input(format!(
                    "two accounts would have the login `{}`",
                    student.login
                ));
                let fix = "give each student a `login` of their own";
                return Err(error.in_file(roster).on_line(student.line).fix(fix));
            }
        }
        let mut course = Self {
            file: list.file.file().to_owned(),
            policy: settings.deadline.policy.clone(),
            enrolment,
            shows_verdicts: settings.reveal != Some(Reveal::Score),
        };
        if course.policy.due.is_none() {
            course
                .enrolment
                .warnings
                .push("there is no `due` date, so work is taken at any time".into());
        }
        if matches!(settings.reveal, Some(Reveal::First | Reveal::All)) {
            let note = "`reveal` is for the feedback of `cairn grade`; the server shows no hidden test's data";
            course.enrolment.warnings.push(note.into());
        }
        Ok(course)
    }

    /// The deadline of the account with this login; with none, the class's.
    pub fn deadline(&self, login: Option<&str>, now: i64) -> ShownDeadline {
        let student = login.and_then(|login| self.enrolment.owner_of(login));
        let extension = student.and_then(|index| self.enrolment.students[index].extension.as_ref());
        let due = extension.or(self.policy.due.as_ref());
        let now = Timestamp::from_millisecond(now).unwrap_or_default();
        let lateness = due
            .map(|due| self.policy.lateness(due, now))
            .unwrap_or_default();
        let closes = due.and_then(|due| self.policy.closes(due));
        ShownDeadline {
            due: due
                .map(ZonedDateTime::timestamp)
                .map(Timestamp::as_millisecond),
            due_text: due.map(dates::show),
            extended: extension.is_some(),
            closes: closes.map(Timestamp::as_millisecond),
            closes_text: due.zip(closes).map(|(due, closes)| {
                dates::show(&closes.to_zoned_datetime(due.time_zone().clone()))
            }),
            late_policy: self.policy.describe_penalty(),
            late: lateness.is_late,
            late_penalty: lateness.penalty,
        }
    }
}
