//! Reads and writes times and lengths of time, all in milliseconds.

pub const MINUTE: i64 = 60_000;
pub const YEAR: i64 = 366 * 24 * 60 * MINUTE;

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
    let length = match words.matches(':').count() {
        _ if words == "0" => 0,
        1 | 2 => parse_stopwatch(&words)?,
        _ => {
            let span: jiff::Span = words.parse().ok()?;
            let in_ms = jiff::SpanTotal::from(jiff::Unit::Millisecond).days_are_24_hours();
            span.total(in_ms).ok()? as i64
        }
    };
    (0..=YEAR).contains(&length).then_some(length)
}

fn parse_stopwatch(words: &str) -> Option<i64> {
    let mut length = 0;
    for (part, unit) in words.split(':').zip([60 * MINUTE, MINUTE, 1000]) {
        let amount: u32 = part.parse().ok()?;
        if unit <= MINUTE && amount >= 60 {
            return None;
        }
        length += i64::from(amount) * unit;
    }
    Some(length)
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
}
