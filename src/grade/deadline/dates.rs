//! Reads dates, times and lengths of time as people, spreadsheets and course sites write them.
//!
//! Nothing is guessed: a text that could mean two days, or two zones, is refused with the cause.

use jiff::civil::{Date, Time};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Span, SpanTotal, Timestamp, Unit, ZonedDateTime};

pub use super::date_words::DateOrder;
use super::date_words::{EXAMPLE, Pieces, not_a_date, unusable};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::csv_table;

const MOST_DAYS: f64 = 366.0;

/// A date as it was written, perhaps with a time of day and a zone.
pub struct Written<'a> {
    words: &'a str,
    date: Date,
    time: Option<Time>,
    offset: Option<Offset>,
    zone: Option<TimeZone>,
    abbreviation: Option<String>,
}

impl<'a> Written<'a> {
    pub fn parse(words: &'a str, order: Option<DateOrder>) -> Result<Self> {
        let pieces = Pieces::of(words)?;
        let date = pieces.date(words, order)?;
        if let Some(weekday) = pieces.weekday.filter(|&it| it != date.weekday()) {
            let cause = format!("{date} is a {:?}, not a {weekday:?}", date.weekday());
            return Err(unusable(words, cause).fix("correct the date or the weekday"));
        }
        Ok(Self {
            words,
            date,
            time: pieces.time,
            offset: pieces.offset,
            zone: pieces.zone,
            abbreviation: pieces.abbreviation,
        })
    }

    /// As a deadline, which has to bring its time of day and its zone.
    pub fn with_own_zone(&self) -> Result<ZonedDateTime> {
        if self.time.is_none() {
            let fix = format!("add one, as in {} 23:59 Europe/Berlin", self.date);
            return Err(unusable(self.words, "it has no time of day").fix(fix));
        }
        let Some(zone) = self.zone.clone().or(self.offset.map(TimeZone::fixed)) else {
            let cause = match &self.abbreviation {
                Some(short) => format!("`{short}` does not say when the clocks change, or where"),
                None => "it has no time zone, so it would differ from machine to machine".into(),
            };
            let fix = match TimeZone::system().iana_name() {
                Some(name) if name.contains('/') && !name.starts_with("Etc/") => {
                    format!("end it with your zone's name; this machine's is {name}")
                }
                _ => {
                    "end it with your zone's name, such as Europe/Berlin or America/Chicago".into()
                }
            };
            return Err(unusable(self.words, cause).fix(fix));
        };
        Ok(self.exactly(&zone, Time::MIN)?.to_zoned_datetime(zone))
    }

    /// The one moment that it means, with `zone` and `time` in place of any that it lacks.
    pub fn exactly(&self, zone: &TimeZone, time: Time) -> Result<Timestamp> {
        match self.moments_at(zone, self.time.unwrap_or(time))? {
            [earliest, latest] if earliest == latest => Ok(earliest),
            _ => Err(self.too_vague()),
        }
    }

    /// The earliest and the latest minute that it may mean.
    pub fn range(&self, zone: &TimeZone) -> Result<[Timestamp; 2]> {
        if let Some(time) = self.time {
            return self.moments_at(zone, time);
        }
        // Some zones skip midnight, and nobody's deadline is the day's first second.
        let zone = self.zone.clone().unwrap_or(zone.clone());
        let at = |time: Time| self.date.to_datetime(time).to_zoned_datetime(zone.clone());
        match (
            at(Time::constant(0, 0, 1, 0)),
            at(Time::constant(23, 59, 0, 0)),
        ) {
            (Ok(first), Ok(last)) => Ok([first.timestamp(), last.timestamp()]),
            _ => Err(not_a_date(self.words)),
        }
    }

    /// For a [range](Self::range) whose ends would be treated differently.
    pub fn too_vague(&self) -> Diagnostic {
        if self.time.is_none() {
            let cause = "it has no time of day, and how late it is depends on that";
            return unusable(self.words, cause).fix(EXAMPLE);
        }
        unusable(
            self.words,
            "the clocks go back that night, so this time comes twice",
        )
        .fix("add its offset from UTC, such as +02:00")
    }

    fn moments_at(&self, zone: &TimeZone, time: Time) -> Result<[Timestamp; 2]> {
        let local = self.date.to_datetime(time);
        let zone = self.zone.as_ref().unwrap_or(zone);
        let offsets = match (self.offset, zone.to_ambiguous_timestamp(local).offset()) {
            (Some(offset), _) | (None, AmbiguousOffset::Unambiguous { offset }) => vec![offset],
            (None, AmbiguousOffset::Fold { before, after }) => vec![before, after],
            (None, AmbiguousOffset::Gap { .. }) => {
                let cause = "the clocks go forward that night, and skip this time";
                return Err(unusable(self.words, cause).fix("correct the time"));
            }
        };
        let mut moments = Vec::new();
        for offset in offsets {
            let moment = offset
                .to_timestamp(local)
                .map_err(|_| not_a_date(self.words))?;
            let in_use = zone.to_offset_info(moment);
            if self.zone.is_some() && in_use.offset() != offset {
                let cause = format!("that zone is at {} then", in_use.offset());
                return Err(unusable(self.words, cause).fix("leave the offset out"));
            }
            let is_meant = |short: &String| short.eq_ignore_ascii_case(in_use.abbreviation());
            if self.offset.is_some() || self.abbreviation.as_ref().is_none_or(is_meant) {
                moments.push(moment);
            }
        }
        match (moments.first(), moments.last()) {
            (Some(&earliest), Some(&latest)) => Ok([earliest, latest]),
            _ => {
                let short = self.abbreviation.as_deref().unwrap_or_default();
                let cause = format!("`{short}` is not the course's time zone on that day");
                Err(unusable(self.words, cause).fix("give an offset from UTC, such as -05:00"))
            }
        }
    }
}

/// `15m`, `36 hours`, `2 days` or `1 week`, up to a year.
pub fn length(words: &str) -> Option<Span> {
    let words = words.trim().trim_start_matches('+').to_lowercase();
    if words == "0" {
        return Some(Span::new());
    }
    let span: Span = words.parse().ok()?;
    let days = span
        .total(SpanTotal::from(Unit::Day).days_are_24_hours())
        .ok()?;
    (0.0..=MOST_DAYS).contains(&days).then_some(span)
}

/// `2`, a spreadsheet's `2.0`, or `1.5 days`, which is one calendar day and twelve hours.
pub fn days(words: &str) -> Option<Span> {
    let days = number_of_days(words).filter(|days| (0.0..=MOST_DAYS).contains(days))?;
    let minutes = (days.fract() * 24.0 * 60.0).round();
    Some(Span::new().days(days as i64).minutes(minutes as i64))
}

pub fn number_of_days(words: &str) -> Option<f64> {
    let words = words.trim().to_lowercase();
    let number = words.trim_end_matches("days").trim_end_matches("day");
    csv_table::number(number.trim_end())
}

/// As the reports show a moment: `2030-03-01 20:00 CET`.
pub fn show(moment: &ZonedDateTime) -> String {
    let format = if moment.second() == 0 {
        "%F %R %Z"
    } else {
        "%F %T %Z"
    };
    moment.strftime(format).to_string()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_berlin(words: &str) -> Result<String> {
        let berlin = TimeZone::get("Europe/Berlin").unwrap();
        let moment = Written::parse(words, None)?.exactly(&berlin, Time::MIN)?;
        Ok(moment.to_string())
    }

    #[test]
    fn one_moment_is_read_in_every_spelling() {
        for words in [
            "2030-03-21 20:00",
            "2030-03-21T20:00:00",
            "2030-03-21t19:00:00.000z",
            "2030-03-21T20:00:00+01:00[Europe/Berlin]",
            "2030-03-21 19:00:00 UTC",
            "2030-03-21 11:00:00 -0800",
            "2030-03-21 20:00 UTC +01:00",
            "2030/3/21 8:00:00 PM GMT+1",
            "2030-03-21 15:00 america/new_york",
            "21.03.2030 20.00 Uhr",
            "21. 3. 2030, 20h",
            "21/03/2030 20h00",
            "3/21/30 8pm",
            "21-Mar-30 20:00",
            "Mar/21/2030 20:00",
            "20300321 20:00",
            "March 21st, 2030 at 8 p.m.",
            "Thursday, 21 March 2030, 8:00\u{202F}PM",
            "Thu Mar 21 20:00:00 2030 +0100",
            "Thu Mar 21 20:00:00 CET 2030",
            "Thu, 21 Mar 2030 19:00:00 GMT",
            "47563.8333333",
            "1900350000",
        ] {
            assert_eq!(
                in_berlin(words).as_deref(),
                Ok("2030-03-21T19:00:00Z"),
                "{words}"
            );
        }
        for (words, moment) in [
            ("1.3.2030 12:00 AM", "2030-02-28T23:00:00Z"),
            ("03/03/2030 12:30 pm", "2030-03-03T11:30:00Z"),
            ("2030-03-01 24:00", "2030-03-01T22:59:59Z"),
            ("2030-10-27 02:30 CEST", "2030-10-27T00:30:00Z"),
            ("2030-10-27 02:30 CET", "2030-10-27T01:30:00Z"),
        ] {
            assert_eq!(in_berlin(words).as_deref(), Ok(moment), "{words}");
        }
    }

    #[test]
    fn what_could_mean_two_things_or_none_is_refused_with_the_cause() {
        for (words, cause) in [
            ("01/03/2030 20:00", "ambiguous"),
            ("30-03-01 20:00", "which part is the year"),
            ("1 March 20:00", "no year"),
            ("2030-02-30 20:00", "no such day"),
            ("2030-03-01 25:00", "not a date"),
            ("2030-03-01 20:00 pm", "not a date"),
            ("Monday 1 March 2030 20:00", "is a Friday"),
            ("2030-03-31 02:30", "go forward"),
            ("2030-10-27 02:30", "comes twice"),
            ("2030-03-01 20:00 IST", "not the course's time zone"),
            ("2030-03-01 20:00 +02:00 Europe/Berlin", "is at +01"),
            ("2030-03-01 20:00 Europe/Berln", "`Europe/Berlin`"),
            ("yes", "not a date"),
        ] {
            let error = in_berlin(words).expect_err(words).to_string();
            assert!(error.contains(cause), "{words}: {error}");
        }
    }

    #[test]
    fn a_number_of_days_may_have_a_fraction() {
        for (words, span) in [("2", "2d"), ("2.0", "2d"), ("1,5 Days", "1d 720m")] {
            assert_eq!(format!("{:#}", days(words).unwrap()), span);
        }
        assert!(days("-1").is_none() && days("47563").is_none());
    }

    #[test]
    fn a_table_tells_the_order_of_day_and_month_only_if_it_agrees_with_itself() {
        let order = |cells: &[&str]| DateOrder::shown_by(cells.iter().copied());
        assert_eq!(
            order(&["1/3/2030", "28/2/2030 9:00", ""]),
            Some(DateOrder::DayFirst)
        );
        assert_eq!(order(&["1/3/2030", "2/28/30"]), Some(DateOrder::MonthFirst));
        assert_eq!(order(&["1/3/2030", "2030-02-28"]), None);
        assert_eq!(order(&["28/2/2030", "2/28/2030"]), None);
    }

    proptest::proptest! {
        #![proptest_config(proptest::prelude::ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),
            ..Default::default()
        })]
        #[test]
        fn no_text_causes_a_panic(words in "([0-9]{1,9}|[-+:./ Thé]|am|pm|utc|mar|2030-03-01 ){0,9}") {
            if let Err(error) = in_berlin(&words) {
                proptest::prop_assert!(error.details().fix.is_some(), "{error}");
            }
        }
    }
}
