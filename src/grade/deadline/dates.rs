//! Reads dates, times and lengths of time as people, spreadsheets and course sites write them.
//!
//! Nothing is guessed: a text that could mean two days, or two zones, is refused with the cause.

use jiff::civil::{Date, Time, Weekday};
use jiff::tz::{AmbiguousOffset, Offset, TimeZone};
use jiff::{Span, SpanTotal, Timestamp, Unit, ZonedDateTime};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

const EXAMPLE: &str = "write it as 2030-03-01 20:00";
const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
];
const FILLERS: [&str; 7] = ["at", "on", "of", "the", "h", "uhr", "-"];
const YEARS: std::ops::RangeInclusive<i16> = 1990..=2199;
/// The days from 1990 to 2199 as a spreadsheet counts them.
const SERIAL_DAYS: std::ops::Range<f64> = 32_874.0..109_575.0;
const UNIX_SECONDS: std::ops::Range<f64> = 1e9..7e9;
const MOST_DAYS: f64 = 366.0;

/// Which comes first in a date such as 01/03/2030.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DateOrder {
    DayFirst,
    MonthFirst,
}

impl DateOrder {
    /// The order that the dates of one table show, if some show one and none the other.
    pub fn shown_by<'a>(cells: impl Iterator<Item = &'a str>) -> Option<Self> {
        let mut orders = cells.filter_map(|cell| Pieces::of(cell).ok()?.evident_order());
        let first = orders.next()?;
        orders.all(|order| order == first).then_some(first)
    }
}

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

/// The words of a date, sorted by what they are.
#[derive(Default)]
struct Pieces {
    /// Of the date, as they were written.
    numbers: Vec<String>,
    month: Option<i8>,
    /// Whether full stops part the numbers, as they do only where the day comes first.
    is_dotted: bool,
    has_dashes: bool,
    weekday: Option<Weekday>,
    time: Option<Time>,
    offset: Option<Offset>,
    zone: Option<TimeZone>,
    abbreviation: Option<String>,
}

impl Pieces {
    fn of(words: &str) -> Result<Self> {
        let mut pieces = Self::default();
        let plain = as_calendar_date(words).unwrap_or_else(|| words.to_owned());
        for word in split_words(&plain) {
            if word.contains('/')
                && word.starts_with(char::is_alphabetic)
                && !starts_with_month(&word)
            {
                pieces.zone = Some(find_zone(&word)?);
            } else {
                pieces
                    .add(&word.to_lowercase())
                    .ok_or_else(|| not_a_date(words))?;
            }
        }
        Ok(pieces)
    }

    fn add(&mut self, word: &str) -> Option<()> {
        if word.is_empty() || FILLERS.contains(&word) {
            return Some(());
        }
        if let Some(offset) = read_offset(word) {
            // In `UTC +01:00`, the second word says it all.
            let earlier = self.offset.replace(offset);
            return earlier
                .is_none_or(|it| it == Offset::UTC || it == offset)
                .then_some(());
        }
        let is_after_date = self.numbers.len() + usize::from(self.month.is_some()) >= 3;
        if let Some((time, rest)) = read_time(word, is_after_date) {
            return self.time.replace(time).is_none().then(|| self.add(rest))?;
        }
        self.is_dotted |= word.contains('.');
        self.has_dashes |= word.contains('-');
        for part in word.split(['-', '/', '.']).filter(|part| !part.is_empty()) {
            self.add_date_part(part)?;
        }
        Some(())
    }

    fn add_date_part(&mut self, part: &str) -> Option<()> {
        let (digits, rest) = split_digits(part);
        if digits.len() == 8 && rest.is_empty() {
            self.numbers
                .extend([&digits[..4], &digits[4..6], &digits[6..]].map(String::from));
        } else if !digits.is_empty() && ["", "st", "nd", "rd", "th"].contains(&rest) {
            self.numbers.push(digits.into());
        } else if let Some(index) = position_of(&MONTHS, part) {
            return self.month.replace(index + 1).is_none().then_some(());
        } else if let Some(index) = position_of(&WEEKDAYS, part) {
            self.weekday = Weekday::from_monday_zero_offset(index).ok();
        } else {
            let is_short = (2..=5).contains(&part.len()) && part.ends_with(['t', 'k']);
            let is_first = self.abbreviation.replace(part.to_uppercase()).is_none();
            return (is_short && is_first && self.time.is_some()).then_some(());
        }
        Some(())
    }

    fn evident_order(&self) -> Option<DateOrder> {
        let [first, second, _] = &self.numbers[..] else {
            return None;
        };
        match (first.parse::<u8>().ok()?, second.parse::<u8>().ok()?) {
            (13.., _) => Some(DateOrder::DayFirst),
            (_, 13..) => Some(DateOrder::MonthFirst),
            _ => None,
        }
    }

    fn date(&self, words: &str, order: Option<DateOrder>) -> Result<Date> {
        let named_month = self.month.map(|month| month.to_string());
        let (year, month, day) = match (&self.numbers[..], &named_month) {
            ([year, day], Some(month)) if year.len() == 4 => (year, month, day),
            ([day, year], Some(month)) => (year, month, day),
            ([year, month, day], None) if year.len() == 4 => (year, month, day),
            ([_, _, year], None) if year.len() < 4 && self.has_dashes => {
                return Err(unusable(words, "it is not clear which part is the year").fix(EXAMPLE));
            }
            ([first, second, year], None) => {
                let is_day_first = self.is_dotted || first.parse::<u8>() == second.parse();
                let usual = is_day_first.then_some(DateOrder::DayFirst);
                match self.evident_order().or(order).or(usual) {
                    Some(DateOrder::DayFirst) => (year, second, first),
                    Some(DateOrder::MonthFirst) => (year, first, second),
                    None => {
                        let cause = "it is ambiguous: either the day or the month may come first";
                        return Err(
                            unusable(words, cause).fix(format!("{EXAMPLE}, the year first"))
                        );
                    }
                }
            }
            ([_], Some(_)) | ([_, _], None) => {
                return Err(unusable(words, "it has no year").fix(EXAMPLE));
            }
            _ => return Err(not_a_date(words)),
        };
        let century = if year.len() == 2 { "20" } else { "" };
        let date = || {
            let year = format!("{century}{year}")
                .parse()
                .ok()
                .filter(|it| YEARS.contains(it))?;
            Date::new(year, month.parse().ok()?, day.parse().ok()?).ok()
        };
        date().ok_or_else(|| unusable(words, "there is no such day").fix(EXAMPLE))
    }
}

/// A spreadsheet's count of days, or Unix seconds, as an ordinary date.
fn as_calendar_date(words: &str) -> Option<String> {
    let number: f64 = words.trim().replace(',', ".").parse().ok()?;
    if UNIX_SECONDS.contains(&number) {
        return Some(Timestamp::from_second(number as i64).ok()?.to_string());
    }
    if !SERIAL_DAYS.contains(&number) {
        return None;
    }
    let seconds = Span::new().seconds((number * 86_400.0).round() as i64);
    let moment = Date::constant(1899, 12, 30)
        .at(0, 0, 0, 0)
        .checked_add(seconds)
        .ok()?;
    if number.fract() == 0.0 {
        return Some(moment.date().to_string());
    }
    Some(moment.to_string())
}

/// Parts a date from its time at a `T`, and joins a time to its `am` or `pm`.
fn split_words(text: &str) -> Vec<String> {
    let is_gap = |it: char| it.is_whitespace() || ",;()[]@".contains(it);
    let text = text.replace(['−', '–'], "-");
    let mut words: Vec<String> = Vec::new();
    for word in text.split(is_gap).filter(|word| !word.is_empty()) {
        let half_day = word.replace('.', "").to_lowercase();
        if let ("am" | "pm", Some(time)) = (half_day.as_str(), words.last_mut()) {
            *time += &half_day;
        } else if let Some((date, time)) = word.split_once(['T', 't'])
            && date.ends_with(|it: char| it.is_ascii_digit())
            && time.starts_with(|it: char| it.is_ascii_digit())
        {
            words.extend([date.into(), time.into()]);
        } else {
            words.push(word.into());
        }
    }
    words
}

/// The time of day that `word` starts with, and the rest. `20.30` is one only after a whole date.
fn read_time(word: &str, is_after_date: bool) -> Option<(Time, &str)> {
    if word == "noon" {
        return Some((Time::constant(12, 0, 0, 0), ""));
    }
    let separators: &[char] = if is_after_date {
        &[':', 'h', '.']
    } else {
        &[':', 'h']
    };
    let (hour, mut rest) = split_digits(word);
    let mut hour: i8 = hour.parse().ok()?;
    let mut smaller: Vec<i8> = Vec::new();
    while smaller.len() < 2
        && let Some((digits, after)) = rest.strip_prefix(separators).map(split_digits)
        && digits.len() == 2
    {
        smaller.push(digits.parse().ok()?);
        rest = after;
    }
    if smaller.len() == 2
        && let Some(fraction) = rest.strip_prefix('.')
    {
        rest = split_digits(fraction).1;
    }
    match rest.split_at_checked(2) {
        Some((half @ ("am" | "pm"), after)) if (1..=12).contains(&hour) => {
            hour = hour % 12 + if half == "pm" { 12 } else { 0 };
            rest = after;
        }
        _ if smaller.is_empty() && rest != "h" => return None,
        _ => {}
    }
    smaller.resize(2, 0);
    if (hour, &smaller[..]) == (24, &[0, 0][..]) {
        return Some((Time::constant(23, 59, 59, 0), rest));
    }
    Some((Time::new(hour, smaller[0], smaller[1], 0).ok()?, rest))
}

/// `z`, `utc`, `+01:00`, `-0500` or `gmt+1`.
fn read_offset(word: &str) -> Option<Offset> {
    if ["z", "utc", "gmt"].contains(&word) {
        return Some(Offset::UTC);
    }
    let signed = word.trim_start_matches("utc").trim_start_matches("gmt");
    let digits = signed.strip_prefix(['+', '-'])?.replace(':', "");
    let number: u16 = digits.parse().ok()?;
    let (hours, minutes) = match digits.len() {
        1 | 2 => (number, 0),
        _ => (number / 100, number % 100),
    };
    if hours > 14 || minutes >= 60 {
        return None;
    }
    let seconds = i32::from(hours * 60 + minutes) * 60;
    Offset::from_seconds(if signed.starts_with('-') {
        -seconds
    } else {
        seconds
    })
    .ok()
}

fn find_zone(name: &str) -> Result<TimeZone> {
    TimeZone::get(name).map_err(|_| {
        let known: Vec<String> = jiff::tz::db()
            .available()
            .map(|it| it.to_string())
            .collect();
        let fix = match text::closest(name, known.iter().map(String::as_str)) {
            Some(near) => format!("did you mean `{near}`?"),
            None if known.is_empty() => "install the package tzdata, which lists the zones".into(),
            None => "name a continent and a city, such as America/New_York".into(),
        };
        Diagnostic::input(format!(
            "there is no time zone `{}`",
            text::shorten(name, 60)
        ))
        .fix(fix)
    })
}

fn split_digits(word: &str) -> (&str, &str) {
    word.split_at(
        word.find(|it: char| !it.is_ascii_digit())
            .unwrap_or(word.len()),
    )
}

/// The name that `word` is, or is the first three or more letters of.
fn position_of(names: &[&str], word: &str) -> Option<i8> {
    let index = names
        .iter()
        .position(|name| word.len() >= 3 && name.starts_with(word))?;
    i8::try_from(index).ok()
}

fn starts_with_month(word: &str) -> bool {
    let first = word.split('/').next().unwrap_or_default();
    position_of(&MONTHS, &first.to_lowercase()).is_some()
}

fn unusable(words: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::input(format!(
        "the time `{}` can't be used",
        text::shorten(words, 60)
    ))
    .cause(cause)
}

fn not_a_date(words: &str) -> Diagnostic {
    Diagnostic::input(format!(
        "`{}` is not a date and time",
        text::shorten(words, 60)
    ))
    .fix(EXAMPLE)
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
