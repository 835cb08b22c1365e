//! Reads the assignment file's keys for the deadline, and the flags that replace them.

use jiff::{Span, ZonedDateTime};

use super::dates::{self, Written};
use super::policy::{LatePenalty, LatePolicy, Until};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::problem::Yaml;
use crate::testset::listed_rules::{percentage, share};

const PER_DAY: [&str; 6] = ["/day", "/d", "perday", "aday", "eachday", "daily"];
const NEED_DUE: [&str; 3] = ["grace", "cutoff", "extensions"];

#[derive(Clone, Default)]
pub struct DeadlineSettings {
    pub policy: LatePolicy,
    pub extensions: Vec<Extension>,
}

#[derive(Clone)]
pub struct Extension {
    /// Its key names the student.
    pub entry: Yaml,
    pub until: Until,
}

impl DeadlineSettings {
    pub fn read(file: &Yaml) -> Result<Self> {
        let penalty = |yaml: &Yaml| late_penalty(yaml.text()?).map_err(|what| yaml.expected(&what));
        let mut policy = LatePolicy {
            due: file.read("due", |yaml| {
                due(yaml.text()?).map_err(|error| locate(yaml, error))
            })?,
            penalty: file.read("late_penalty", penalty)?,
            grace: file.read("grace", grace)?.unwrap_or_default(),
            cap: file.read("late_cap", share)?,
            cutoff: None,
        };
        if let Some(cap) = file.get("late_cap").filter(|_| !policy.is_per_day()) {
            let error = cap.error("`late_cap` needs a penalty that grows");
            return Err(error.fix("add `late_penalty: 10%/day`, or remove `late_cap`"));
        }
        let mut extensions = Vec::new();
        if let Some(due) = &policy.due {
            policy.cutoff = file.read("cutoff", |yaml| until(yaml, due))?;
            for entry in file.read("extensions", Yaml::entries)?.unwrap_or_default() {
                extensions.push(Extension {
                    until: until(entry, due)?,
                    entry: entry.clone(),
                });
            }
        } else if let Some(yaml) = NEED_DUE.into_iter().find_map(|key| file.get(key)) {
            let error = yaml.error(format!("`{}` needs a deadline", yaml.key()));
            return Err(error.fix("add `due: 2030-03-01 20:00 Europe/Berlin`"));
        }
        Ok(Self { policy, extensions })
    }

    /// With the flags that were given in place of the file's keys.
    pub fn under(mut self, due: Option<ZonedDateTime>, penalty: Option<LatePenalty>) -> Self {
        self.policy.due = due.or(self.policy.due);
        self.policy.penalty = penalty.or(self.policy.penalty);
        self
    }
}

pub fn due(words: &str) -> Result<ZonedDateTime> {
    Written::parse(words, None)?.with_own_zone()
}

/// `10%`, or `10%/day`.
pub fn late_penalty(words: &str) -> Result<LatePenalty, String> {
    let joined = words.to_lowercase().replace(char::is_whitespace, "");
    let daily = PER_DAY.iter().find_map(|unit| joined.strip_suffix(unit));
    let share = percentage(daily.unwrap_or(&joined)).map_err(|what| what + " or 10%/day")?;
    Ok(LatePenalty {
        share,
        per_day: daily.is_some(),
    })
}

fn grace(yaml: &Yaml) -> Result<Span> {
    dates::length(yaml.text()?).ok_or_else(|| yaml.expected("a length of time, such as 15m or 2h"))
}

fn until(yaml: &Yaml, due: &ZonedDateTime) -> Result<Until> {
    let until = Until::parse(yaml.text()?, due, None).map_err(|error| locate(yaml, error))?;
    if until.counted_from(due) < *due {
        return Err(yaml.expected(&format!("later than `due`, {}", dates::show(due))));
    }
    Ok(until)
}

pub fn locate(yaml: &Yaml, error: Diagnostic) -> Diagnostic {
    error.in_file(yaml.file()).on_line(yaml.line())
}
