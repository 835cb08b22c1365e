//! Times and ids as the Contest API spells them.

use crate::base::hash::Key;
use crate::server::contest::clock;

/// The id of the only contest.
pub const CONTEST_ID: &str = "main";

/// `2030-03-01T10:00:00.000Z`.
pub fn time(unix_ms: i64) -> String {
    let moment = jiff::Timestamp::from_millisecond(unix_ms).unwrap_or_default();
    format!("{moment:.3}")
}

/// `1:05:09.250`.
pub fn relative_time(milliseconds: i64) -> String {
    let sign = if milliseconds < 0 { "-" } else { "" };
    let length = milliseconds.abs();
    format!("{sign}{}.{:03}", clock::stopwatch(length), length % 1000)
}

/// To the millisecond.
pub fn seconds(milliseconds: f64) -> f64 {
    milliseconds.round() / 1000.0
}

/// Of a group or an organisation, whose name may hold anything.
pub fn id_of_name(name: &str) -> String {
    Key::new().with(name).to_string()[..12].into()
}

pub fn language_id(own: &str) -> &str {
    if own == "python" { "python3" } else { own }
}
