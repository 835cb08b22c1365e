//! Days of the Gregorian calendar, kept as their distance from 1970-01-01.

use std::ops::Range;

use super::expr::Int;

/// The marks that may stand between year, month and day.
pub const SEPARATORS: [u8; 3] = *b"-/.";
/// The length of `2024-02-29`.
pub const LENGTH: usize = 10;

/// Years start in March here, so that a leap day comes last.
fn days_from(year: Int, month: Int, day: Int) -> Int {
    let year = year - Int::from(month < 3);
    let leap_days = year / 4 - year / 100 + year / 400;
    365 * year + leap_days + (153 * ((month + 9) % 12) + 2) / 5 + day - 719_469
}

pub fn format(days: Int, separator: u8) -> String {
    let days = days.clamp(days_from(1, 1, 1), days_from(9999, 12, 31));
    let mut year = (days + 719_469) * 400 / 146_097 + 1;
    while days_from(year, 1, 1) > days {
        year -= 1;
    }
    let has_begun = |&month: &Int| days_from(year, month, 1) <= days;
    let month = (1..=12).rfind(has_begun).unwrap_or(1);
    let day = days - days_from(year, month, 0);
    let separator = char::from(separator);
    format!("{year:04}{separator}{month:02}{separator}{day:02}")
}

/// `None` unless `text` is a day of the years 1 to 9999, written in full.
pub fn parse(text: &[u8], separator: u8) -> Option<Int> {
    let text = str::from_utf8(text).ok()?;
    let part = |range: Range<usize>| text.get(range)?.parse::<u16>().ok().map(Int::from);
    let days = days_from(part(0..4)?, part(5..7)?, part(8..LENGTH)?);
    (format(days, separator) == text).then_some(days)
}
