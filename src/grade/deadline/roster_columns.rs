//! Reads a roster's columns of times: when each student handed in, and their own deadline.

use jiff::{Timestamp, ZonedDateTime};

use super::dates::{self, DateOrder, Written};
use super::policy::{LatePolicy, Until};
use super::timing::Timing;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::csv_table::{CsvTable, Row};
use crate::grade::names;

pub const DAYS_LATE: [&str; 2] = ["dayslate", "latedays"];
const SUBMITTED: [&str; 6] = [
    "submitted",
    "submittedat",
    "submittedon",
    "submissiondate",
    "handedin",
    "timestamp",
];
/// As Moodle, Gradescope and GitHub Classroom call it.
const SITE_TIME: [&str; 3] = [
    "lastmodifiedsubmission",
    "submissiontime",
    "submissiontimestamp",
];
const EXTENSION: [&str; 7] = [
    "extension",
    "extensions",
    "extensiondays",
    "extendeduntil",
    "due",
    "duedate",
    "deadline",
];
/// How Moodle's English `Status` ends for a student who has one.
const GRANTED: &str = "Extension granted until:";
/// What people and programs write for an empty cell, [squashed](names::squash).
const NOTHING: [&str; 7] = ["", "no", "none", "na", "nan", "null", "notsubmitted"];
const MOST_DAYS: f64 = 10_000.0;

pub struct TimeColumns<'a> {
    table: &'a CsvTable,
    policy: &'a LatePolicy,
    days_late: Option<usize>,
    submitted: Option<usize>,
    site_time: Option<usize>,
    extension: Option<usize>,
    order: Option<DateOrder>,
    /// The class's due date in a Moodle worksheet, which is nobody's extension.
    sites_due: Option<&'a str>,
}

impl<'a> TimeColumns<'a> {
    /// Without a deadline, only `days late` has a meaning.
    pub fn find(table: &'a CsvTable, policy: &'a LatePolicy) -> Self {
        let column = |titles: &[&str]| table.column(titles).filter(|_| policy.due.is_some());
        let dated = [column(&SUBMITTED), column(&SITE_TIME), column(&EXTENSION)];
        let cells = |column: usize| table.rows.iter().map(move |row| row.get(column));
        let [submitted, site_time, extension] = dated;
        let is_usual = |date: &&str| {
            let same = extension
                .into_iter()
                .flat_map(cells)
                .filter(|other| other == date);
            same.count() * 2 > table.rows.len()
        };
        let is_worksheet = table.column(&[SITE_TIME[0]]).is_some();
        let mut due_dates = extension
            .filter(|&it| is_worksheet && table.is_any_of(it, &["duedate"]))
            .into_iter()
            .flat_map(cells);
        Self {
            sites_due: due_dates.find(is_usual),
            table,
            policy,
            days_late: table.column(&DAYS_LATE),
            submitted,
            site_time,
            extension,
            order: DateOrder::shown_by(dated.into_iter().flatten().flat_map(cells)),
        }
    }

    pub fn is_read(&self, column: usize) -> bool {
        [
            self.days_late,
            self.submitted,
            self.site_time,
            self.extension,
        ]
        .contains(&Some(column))
    }

    pub fn read(&self, row: &Row) -> Result<Timing> {
        self.read_cells(row)
            .map_err(|error| self.table.locate(row, error))
    }

    fn read_cells(&self, row: &Row) -> Result<Timing> {
        let cell = |column: Option<usize>| {
            let cell = row.get(column?);
            (!NOTHING.contains(&names::squash(cell).as_str())).then_some(cell)
        };
        let mut timing = Timing {
            days_late: cell(self.days_late).map(days_late).transpose()?,
            ..Timing::default()
        };
        let Some(due) = &self.policy.due else {
            return Ok(timing);
        };
        let status = self.table.cell(row, &["status"]);
        let granted = status.split_once(GRANTED).map(|(_, date)| date);
        let listed = cell(self.extension).filter(|&date| Some(date) != self.sites_due);
        if let Some(words) = granted.or(listed) {
            let own = Until::parse(words, due, self.order)?.counted_from(due);
            if own < *due {
                let message = format!("the extension `{}` ends before the deadline", words.trim());
                return Err(Diagnostic::input(message)
                    .fix("correct it, or make `due` the class's earliest deadline"));
            }
            timing.extension = (own != *due).then_some(own);
        }
        let due = timing.extension.as_ref().unwrap_or(due);
        let moment = |column| {
            cell(column)
                .map(|words| self.moment(words, due))
                .transpose()
        };
        (timing.submitted, timing.site_time) = (moment(self.submitted)?, moment(self.site_time)?);
        Ok(timing)
    }

    /// A date alone will do, where the time of day makes no difference.
    fn moment(&self, words: &str, due: &ZonedDateTime) -> Result<Timestamp> {
        let written = Written::parse(words, self.order)?;
        let [earliest, latest] = written.range(due.time_zone())?;
        let [best, worst] = [earliest, latest].map(|moment| self.policy.lateness(due, moment));
        if (best.is_late, best.penalty) != (worst.is_late, worst.penalty) {
            return Err(written.too_vague());
        }
        Ok(latest)
    }
}

/// A day that has begun counts. Work that came early is 0 days late.
fn days_late(cell: &str) -> Result<u32> {
    match dates::number_of_days(cell) {
        Some(days) => Ok(days.ceil().clamp(0.0, MOST_DAYS) as u32),
        None => Err(Diagnostic::input(format!("`days late` is `{cell}`")).fix("write a number")),
    }
}
