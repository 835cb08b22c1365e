//! Sorts the words of a typed date into its day, its time of day and its zone, in any order.

use jiff::civil::{Date, Time, Weekday};
use jiff::tz::{Offset, TimeZone};
use jiff::{Span, Timestamp};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub const EXAMPLE: &str = "write it as 2030-03-01 20:00";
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

/// The words of a date, sorted by what they are.
#[derive(Default)]
pub struct Pieces {
    /// Of the date, as they were written.
    numbers: Vec<String>,
    month: Option<i8>,
    /// Whether full stops part the numbers, as they do only where the day comes first.
    is_dotted: bool,
    has_dashes: bool,
    pub weekday: Option<Weekday>,
    pub time: Option<Time>,
    pub offset: Option<Offset>,
    pub zone: Option<TimeZone>,
    pub abbreviation: Option<String>,
}

impl Pieces {
    pub fn of(words: &str) -> Result<Self> {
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

    pub fn date(&self, words: &str, order: Option<DateOrder>) -> Result<Date> {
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

pub fn unusable(words: &str, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::input(format!(
        "the time `{}` can't be used",
        text::shorten(words, 60)
    ))
    .cause(cause)
}

pub fn not_a_date(words: &str) -> Diagnostic {
    Diagnostic::input(format!(
        "`{}` is not a date and time",
        text::shorten(words, 60)
    ))
    .fix(EXAMPLE)
}
