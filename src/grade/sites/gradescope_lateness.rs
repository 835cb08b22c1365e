//! The deadline inside a Gradescope autograder, which the site tells who submitted, and when.

use std::path::Path;

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};
use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::grade::deadline::policy::percent;
use crate::grade::deadline::stored::{StoredDeadline, StoredExtension};
use crate::grade::deadline::timing::Timing;
use crate::grade::enrolment::Enrolment;
use crate::grade::logins::fold_name;
use crate::grade::settings::Settings;

/// Lies beside the submission's folder.
const METADATA: &str = "submission_metadata.json";

/// What is needed of the site's file.
#[derive(Deserialize)]
struct Metadata {
    created_at: Timestamp,
    #[serde(default)]
    assignment: SiteDates,
    #[serde(default)]
    users: Vec<SiteUser>,
}

#[derive(Default, Deserialize)]
struct SiteDates {
    due_date: Option<Timestamp>,
}

#[derive(Deserialize)]
struct SiteUser {
    name: Option<String>,
    email: Option<String>,
    sid: Option<String>,
    /// With any extension that was given on the site.
    assignment: Option<SiteDates>,
}

impl SiteUser {
    fn has(&self, extension: &StoredExtension) -> bool {
        let login = self
            .email
            .as_deref()
            .and_then(|email| Some(email.split_once('@')?.0));
        let own = [
            self.name.as_deref(),
            self.email.as_deref(),
            self.sid.as_deref(),
            login,
        ];
        let mut own = own.into_iter().flatten().map(fold_name);
        own.any(|own| extension.names.iter().any(|name| fold_name(name) == own))
    }
}

pub struct LateRuling {
    /// The share of the score that is taken off.
    pub penalty: f64,
    /// For the student.
    pub words: String,
}

/// What an autograder needs of an assignment's deadline, if it has one or a penalty.
pub fn deadline_to_store(settings: &Settings) -> Result<Option<StoredDeadline>> {
    let deadline = &settings.deadline;
    let policy = &deadline.policy;
    let mut extensions = Vec::new();
    match (&policy.due, &settings.roster) {
        (None, _) if policy.penalty.is_none() => return Ok(None),
        (None, _) => {}
        (Some(due), None) => {
            for extension in &deadline.extensions {
                extensions.push(StoredExtension {
                    names: vec![extension.entry.key().into()],
                    due: extension.until.counted_from(due),
                });
            }
        }
        (Some(_), Some(roster)) => {
            let students = Enrolment::read(roster, deadline)?.students;
            for student in &students {
                let Some(due) = student.extension.clone() else {
                    continue;
                };
                let namesakes = students.iter().filter(|other| other.name == student.name);
                let mut names = student.aliases.clone();
                if namesakes.count() == 1 {
                    names.push(student.name.clone());
                }
                extensions.push(StoredExtension { names, due });
            }
        }
    }
    Ok(Some(StoredDeadline::new(policy, extensions)))
}

/// A group has the latest deadline of its members. With no `due` date, the site's counts.
pub fn rule(deadline: &StoredDeadline, submission: &Path) -> Result<LateRuling> {
    let unknown = || LateRuling {
        penalty: 0.0,
        words: "Nothing says whether this is late, so no penalty was taken off.".into(),
    };
    let path = submission.with_file_name(METADATA);
    if !path.exists() {
        return Ok(unknown());
    }
    let metadata: Metadata =
        serde_json::from_str(&text::read(&path, 256 * MIB)?).map_err(|error| {
            Diagnostic::judge("can't tell when this was submitted")
                .cause(error)
                .in_file(&path)
        })?;
    let mut policy = deadline.policy();
    let site_due = metadata.assignment.due_date;
    policy.due = policy
        .due
        .or(site_due.map(|due| due.to_zoned_datetime(TimeZone::UTC)));
    let Some(due) = &policy.due else {
        return Ok(unknown());
    };
    let mut extensions: Vec<ZonedDateTime> = Vec::new();
    for user in &metadata.users {
        let listed = deadline.extensions.iter().filter(|it| user.has(it));
        extensions.extend(listed.map(|it| it.due.clone()));
        let own = user.assignment.as_ref().and_then(|dates| dates.due_date);
        let granted = own.filter(|&own| Some(own) > site_due && own > due.timestamp());
        extensions.extend(granted.map(|own| own.to_zoned_datetime(due.time_zone().clone())));
    }
    let timing = Timing {
        extension: extensions.into_iter().max(),
        ..Timing::default()
    };
    let submitted = metadata.created_at;
    let lateness = policy.lateness(timing.extension.as_ref().unwrap_or(due), submitted);
    let facts = timing
        .describe(&policy, Some(submitted), lateness)
        .unwrap_or_default();
    let mut words = format!("This was {facts}.");
    if lateness.penalty > 0.0 {
        words += &format!(" It loses {} of its score.", percent(lateness.penalty));
    }
    Ok(LateRuling {
        penalty: lateness.penalty,
        words,
    })
}
