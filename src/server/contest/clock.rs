//! When a contest starts, freezes and ends. All times are milliseconds.
//!
//! The organiser's changes are kept apart from the file's rules, and none of
//! them can show a result that was hidden or hide one that was shown.

use serde::{Deserialize, Serialize};

use super::rules::ContestRules;

pub const MINUTE: i64 = 60_000;
const YEAR: i64 = 366 * 24 * 60 * MINUTE;

/// Unix milliseconds.
pub fn now() -> i64 {
    jiff::Timestamp::now().as_millisecond()
}

/// `1:05:09`.
pub fn stopwatch(milliseconds: i64) -> String {
    let seconds = milliseconds.max(0) / 1000;
    format!(
        "{}:{:02}:{:02}",
        seconds / 3600,
        seconds / 60 % 60,
        seconds % 60
    )
}

/// Reads `90m`, `2h 30m`, `7 days`, `2:30` or `2:30:00`. A bare number has no unit, so only 0 passes.
pub fn parse_length(words: &str) -> Option<i64> {
    let words = words.trim().to_lowercase();
    let length =
        match words.matches(':').count() {
            _ if words == "0" => 0,
            1 | 2 => words.split(':').zip([3_600_000, MINUTE, 1000]).try_fold(
                0,
                |sum, (part, unit)| {
                    let part: u32 = part
                        .parse()
                        .ok()
                        .filter(|&part| part < 60 || unit > MINUTE)?;
                    Some(sum + i64::from(part) * unit)
                },
            )?,
            _ => {
                let span: jiff::Span = words.parse().ok()?;
                span.total(jiff::SpanTotal::from(jiff::Unit::Millisecond).days_are_24_hours())
                    .ok()? as i64
            }
        };
    (0..=YEAR).contains(&length).then_some(length)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Practice,
    Before,
    /// A personal clock that its owner may start.
    Ready,
    Running,
    Ended,
}

/// What the organiser has changed while the server ran.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct ScheduleChanges {
    pub start: Option<i64>,
    pub length: Option<i64>,
    pub freeze_at: Option<i64>,
    pub thawed: bool,
}

/// The rules with the organiser's changes applied.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub start: Option<i64>,
    pub length: i64,
    /// The contest time from which results are hidden, until all are revealed.
    pub freeze_at: Option<i64>,
}

impl Schedule {
    pub fn new(rules: &ContestRules, changes: &ScheduleChanges) -> Self {
        let length = changes.length.unwrap_or(rules.duration_ms);
        let freeze_at = changes.freeze_at.unwrap_or(length - rules.freeze_ms);
        Self {
            start: changes.start.or(rules.start),
            length,
            freeze_at: (freeze_at < length && !changes.thawed).then_some(freeze_at),
        }
    }

    pub fn frozen(&self, elapsed: i64) -> bool {
        self.freeze_at.is_some_and(|at| elapsed >= at)
    }
}

impl ScheduleChanges {
    /// Ends the contest. If it had not frozen yet, it never does.
    pub fn end(&mut self, schedule: &Schedule, elapsed: i64) {
        self.freeze_at = schedule.freeze_at.or(Some(schedule.length));
        self.length = Some(elapsed);
    }

    /// Adds time. A freeze that has begun stays where it is; one to come moves with the end.
    pub fn extend(&mut self, schedule: &Schedule, elapsed: i64, extra: i64) {
        if schedule.frozen(elapsed) {
            self.freeze_at = schedule.freeze_at;
        }
        self.length = Some((schedule.length + extra).min(YEAR));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_are_read_as_people_write_them() {
        for words in [
            "90m",
            "1h30m",
            "1h 30m",
            "90 minutes",
            "1:30",
            "1:30:00",
            "1.5h",
            "1H30M",
        ] {
            assert_eq!(parse_length(words), Some(90 * MINUTE), "{words}");
        }
        assert_eq!(parse_length("2 days"), Some(48 * 60 * MINUTE));
        for words in ["90", "", "-1h", "1:90", "1:2:3:4", "2 months", "400d"] {
            assert_eq!(parse_length(words), None, "{words}");
        }
    }

    #[test]
    fn changing_the_end_neither_lifts_a_freeze_nor_backdates_one() {
        let rules = ContestRules {
            duration_ms: 100,
            freeze_ms: 30,
            ..ContestRules::default()
        };
        let freeze_after = |change: &dyn Fn(&mut ScheduleChanges, &Schedule)| {
            let mut changes = ScheduleChanges::default();
            change(
                &mut changes,
                &Schedule::new(&rules, &ScheduleChanges::default()),
            );
            Schedule::new(&rules, &changes).freeze_at
        };
        assert_eq!(
            freeze_after(&|changes, schedule| changes.extend(schedule, 80, 50)),
            Some(70)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.extend(schedule, 60, 50)),
            Some(120)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.end(schedule, 80)),
            Some(70)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.end(schedule, 60)),
            None
        );
    }
}
