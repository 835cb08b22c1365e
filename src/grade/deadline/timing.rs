//! What is known of when one student handed in, and how late that makes them.

use jiff::{Timestamp, ZonedDateTime};

use super::dates;
use super::policy::{LatePolicy, Lateness, days_after};
use crate::base::text;

#[derive(Clone, Debug, Default)]
pub struct Timing {
    /// Their own deadline, where it is not the class's.
    pub extension: Option<ZonedDateTime>,
    /// The teacher's word, which wins over any other time.
    pub submitted: Option<Timestamp>,
    /// The teacher's word too, counted from the class's deadline.
    pub days_late: Option<u32>,
    /// What the course site's export says, which counts where the work has no time of its own.
    pub site_time: Option<Timestamp>,
}

impl Timing {
    pub fn due<'a>(&'a self, policy: &'a LatePolicy) -> Option<&'a ZonedDateTime> {
        self.extension.as_ref().or(policy.due.as_ref())
    }

    /// Adds another row of the same student, whose last time counts. False if their deadlines differ.
    pub fn merge(&mut self, other: Self) -> bool {
        self.submitted = self.submitted.max(other.submitted);
        self.days_late = self.days_late.max(other.days_late);
        self.site_time = self.site_time.max(other.site_time);
        other
            .extension
            .is_none_or(|other| *self.extension.get_or_insert(other.clone()) == other)
    }

    /// The moment by which the teacher says that the work was in.
    pub fn stated(&self, policy: &LatePolicy) -> Option<Timestamp> {
        let by_days = || Some(days_after(policy.due.as_ref()?, self.days_late?));
        by_days().or(self.submitted)
    }

    /// When it came in, given the time that the work itself has from git or the server.
    pub fn moment(&self, own_time: Option<Timestamp>) -> Option<Timestamp> {
        self.submitted.or(own_time).or(self.site_time)
    }

    /// `is_flagged` says that a site or the roster calls the work late. `Err` says why a person must decide.
    pub fn lateness(
        &self,
        policy: &LatePolicy,
        own_time: Option<Timestamp>,
        is_flagged: bool,
    ) -> Result<Lateness, &'static str> {
        let moment = self.stated(policy).or(self.moment(own_time));
        if let (Some(due), Some(moment)) = (self.due(policy), moment) {
            return Ok(policy.lateness(due, moment));
        }
        match self.days_late {
            Some(days) => Ok(policy.days_late(days)),
            _ if !is_flagged => Ok(Lateness::default()),
            _ if self.cost_depends_on_time(policy) => Err(
                "it is late, and nothing says by how long; give `days late` or `submitted` in the roster",
            ),
            _ => Ok(Lateness {
                is_late: true,
                days: None,
                penalty: policy.penalty_for(1),
            }),
        }
    }

    /// Whether two pieces of work that a site calls late may lose different shares.
    fn cost_depends_on_time(&self, policy: &LatePolicy) -> bool {
        let may_be_on_time = self.extension.is_some() || !policy.grace.is_zero();
        policy.is_per_day() || policy.cutoff.is_some() || may_be_on_time && policy.penalty.is_some()
    }

    /// For the student and the teacher: `handed in …, 2 days late; due …`.
    pub fn describe(
        &self,
        policy: &LatePolicy,
        submitted: Option<Timestamp>,
        lateness: Lateness,
    ) -> Option<String> {
        let days = lateness.days.filter(|&days| days > 0);
        let late = days.map(|days| format!("{} late", text::count(days as usize, "day")));
        let Some(due) = self.due(policy) else {
            return late.filter(|_| policy.is_per_day());
        };
        let show =
            |moment: Timestamp| dates::show(&moment.to_zoned_datetime(due.time_zone().clone()));
        let mut words = match (submitted, late) {
            (Some(moment), Some(late)) => format!("handed in {}, {late}", show(moment)),
            (Some(moment), None) => format!("handed in {}, on time", show(moment)),
            (None, late) => late?,
        };
        if self.extension.is_some() {
            words += &format!("; the deadline was moved to {}", dates::show(due));
        } else if lateness.is_late {
            words += &format!("; it was due {}", dates::show(due));
        }
        Some(words)
    }
}
