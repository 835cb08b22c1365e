//! The deadline, and the share of a score that late work loses.
//!
//! A day ends at the deadline's time of day in the deadline's zone, so one that
//! holds a change of the clocks has 23 or 25 hours.

use jiff::{Span, Timestamp, ZonedDateTime};

use super::dates::{self, DateOrder, Written};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const DAY_SECONDS: i64 = 86_400;
/// A penalty that takes longer than this to reach 100% never closes an assignment.
const MOST_DAYS: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LatePenalty {
    /// From 0 to 1.
    pub share: f64,
    /// Whether it is taken again for each day that has begun.
    pub per_day: bool,
}

/// A later moment, as a length of time or as a date.
#[derive(Clone, Copy, Debug)]
pub enum Until {
    After(Span),
    At(Timestamp),
}

impl Until {
    /// A bare number is days. A date takes the zone and the time of day of `due`, if it has none.
    pub fn parse(words: &str, due: &ZonedDateTime, order: Option<DateOrder>) -> Result<Self> {
        if let Some(span) = dates::length(words).or_else(|| dates::days(words)) {
            return Ok(Self::After(span));
        }
        if words.matches(|it: char| it.is_ascii_digit()).count() < 4 {
            let message = format!(
                "`{}` is neither a length of time nor a date",
                text::shorten(words, 60)
            );
            return Err(
                Diagnostic::input(message).fix("write it as 2 days, 36h or 2030-03-04 12:00")
            );
        }
        let moment = Written::parse(words, order)?.exactly(due.time_zone(), due.time())?;
        Ok(Self::At(moment))
    }

    pub fn counted_from(self, due: &ZonedDateTime) -> ZonedDateTime {
        match self {
            Self::After(span) => due.saturating_add(span),
            Self::At(moment) => moment.to_zoned_datetime(due.time_zone().clone()),
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct LatePolicy {
    pub due: Option<ZonedDateTime>,
    pub penalty: Option<LatePenalty>,
    /// Work that comes this soon after the deadline is on time.
    pub grace: Span,
    /// The most that the penalty comes to.
    pub cap: Option<f64>,
    /// Late work that comes after this earns nothing.
    pub cutoff: Option<Until>,
}

/// How late one piece of work is.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Lateness {
    pub is_late: bool,
    /// The days that have begun since the deadline, where that is known.
    pub days: Option<u32>,
    /// The share of the score that it loses.
    pub penalty: f64,
}

/// In each method, `due` is one student's own deadline.
impl LatePolicy {
    pub fn is_per_day(&self) -> bool {
        self.penalty.is_some_and(|penalty| penalty.per_day)
    }

    /// Whether anything says what late work is worth.
    pub fn takes_late_work(&self) -> bool {
        self.penalty.is_some() || self.cutoff.is_some()
    }

    pub fn on_time_until(&self, due: &ZonedDateTime) -> Timestamp {
        due.saturating_add(self.grace).timestamp()
    }

    /// The last moment at which work can earn anything, if there is one.
    pub fn closes(&self, due: &ZonedDateTime) -> Option<Timestamp> {
        let on_time = self.on_time_until(due);
        if !self.takes_late_work() {
            return Some(on_time);
        }
        let cutoff = self
            .cutoff
            .map(|cutoff| cutoff.counted_from(due).timestamp());
        let is_worthless = |days: &u32| self.penalty_for(*days) >= 1.0;
        let worthless_from = Some(MOST_DAYS)
            .filter(is_worthless)
            .and_then(|most| (1..=most).find(is_worthless));
        let last_day = worthless_from.map(|days| days_after(due, days - 1));
        let earliest = cutoff.into_iter().chain(last_day).min()?;
        Some(earliest.max(on_time))
    }

    pub fn lateness(&self, due: &ZonedDateTime, submitted: Timestamp) -> Lateness {
        // Times are shown in whole seconds, so the deadline's own second is in time.
        let submitted = Timestamp::from_second(submitted.as_second()).unwrap_or(submitted);
        if submitted <= self.on_time_until(due) {
            return self.days_late(0);
        }
        // No change of the clocks is longer than a day.
        let seconds = submitted.as_second() - due.timestamp().as_second();
        let at_least = u32::try_from(seconds / DAY_SECONDS - 1).unwrap_or(0);
        let days = (at_least..at_least + 3).find(|&days| submitted <= days_after(due, days));
        let mut lateness = self.days_late(days.unwrap_or(at_least + 3));
        if self
            .cutoff
            .is_some_and(|cutoff| submitted > cutoff.counted_from(due).timestamp())
        {
            lateness.penalty = 1.0;
        }
        lateness
    }

    pub fn days_late(&self, days: u32) -> Lateness {
        Lateness {
            is_late: days > 0,
            days: Some(days),
            penalty: self.penalty_for(days),
        }
    }

    pub fn penalty_for(&self, days: u32) -> f64 {
        let Some(LatePenalty { share, per_day }) = self.penalty else {
            return 0.0;
        };
        let times = if per_day { days } else { days.min(1) };
        // So that three tenths are 0.3.
        let total = (share * f64::from(times) * 1e12).round() / 1e12;
        total.min(self.cap.unwrap_or(1.0))
    }

    /// What late work costs, for students to read: `10% a day, at most 30%`.
    pub fn describe_penalty(&self) -> Option<String> {
        let penalty = self.penalty?;
        let mut words = percent(penalty.share);
        if penalty.per_day {
            words += " a day";
        }
        if let Some(cap) = self.cap {
            words += &format!(", at most {}", percent(cap));
        }
        Some(words)
    }

    /// The whole policy in a sentence, if there is a deadline.
    pub fn describe(&self) -> Option<String> {
        let due = self.due.as_ref()?;
        let mut words = format!("Due {}", dates::show(due));
        if !self.grace.is_zero() {
            words += &format!(", with {:#} of grace", self.grace);
        }
        if let Some(penalty) = self.describe_penalty() {
            words += &format!("; late work loses {penalty}");
        }
        if let Some(cutoff) = self.cutoff {
            words += &format!(
                "; nothing counts after {}",
                dates::show(&cutoff.counted_from(due))
            );
        }
        Some(words + ".")
    }
}

pub fn days_after(due: &ZonedDateTime, days: u32) -> Timestamp {
    let span = Span::new().try_days(days);
    span.map_or(Timestamp::MAX, |span| due.saturating_add(span).timestamp())
}

pub fn percent(share: f64) -> String {
    format!("{}%", text::number(share * 100.0, 2))
}

#[cfg(test)]
mod tests {
    use jiff::ToSpan;

    use super::*;

    fn per_day(share: f64) -> LatePolicy {
        LatePolicy {
            penalty: Some(LatePenalty {
                share,
                per_day: true,
            }),
            ..LatePolicy::default()
        }
    }

    /// Reads the wall clock and the calendar, and knows nothing of lengths of time.
    fn days_late_naive(due: &ZonedDateTime, submitted: &ZonedDateTime) -> u32 {
        let dates_apart = (submitted.date() - due.date()).get_days();
        (dates_apart + i32::from(submitted.time() > due.time())).max(0) as u32
    }

    #[test]
    fn days_are_calendar_days_across_both_changes_of_the_clocks() {
        for due in [
            "2030-03-29 20:00[Europe/Berlin]",
            "2030-10-25 20:00[Europe/Berlin]",
            "2030-04-05 23:30[Australia/Lord_Howe]",
        ] {
            let due: ZonedDateTime = due.parse().unwrap();
            for step in -10..500 {
                let submitted = &due + (step * 15).minutes();
                let days = per_day(0.1).lateness(&due, submitted.timestamp()).days;
                assert_eq!(days, Some(days_late_naive(&due, &submitted)), "{submitted}");
            }
        }
    }

    #[test]
    fn work_is_taken_exactly_as_long_as_it_can_earn_something() {
        let due: ZonedDateTime = "2030-03-29 20:00[Europe/Berlin]".parse().unwrap();
        let capped = LatePolicy {
            cap: Some(0.3),
            ..per_day(0.1)
        };
        assert_eq!(capped.closes(&due), None);
        assert_eq!(capped.lateness(&due, Timestamp::MAX).penalty, 0.3);
        for (policy, closes) in [
            (per_day(0.1), "2030-04-07T18:00:00Z"),
            (per_day(0.3), "2030-04-01T18:00:00Z"),
            (
                LatePolicy {
                    grace: 5.minutes(),
                    ..per_day(1.0)
                },
                "2030-03-29T19:05:00Z",
            ),
            (
                LatePolicy {
                    cutoff: Some(Until::After(5.days())),
                    ..capped
                },
                "2030-04-03T18:00:00Z",
            ),
        ] {
            let closes: Timestamp = closes.parse().unwrap();
            assert_eq!(policy.closes(&due), Some(closes));
            assert!(policy.lateness(&due, closes + 999.milliseconds()).penalty < 1.0);
            assert_eq!(policy.lateness(&due, closes + 1.second()).penalty, 1.0);
        }
    }
}
