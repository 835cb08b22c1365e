//! Counts recent failed log-ins, to slow down guessing.
//!
//! An attempt is charged before it is checked and refunded if it succeeds, so a
//! burst of guesses sent at once gains nothing.

use std::collections::HashMap;
use std::sync::Mutex;

use super::clock::MINUTE;
use super::lock;

pub struct RateLimit {
    per_minute: usize,
    charges: Mutex<HashMap<String, Vec<i64>>>,
}

impl RateLimit {
    pub fn new(per_minute: usize) -> Self {
        Self {
            per_minute,
            charges: Mutex::default(),
        }
    }

    /// Charges `key` one attempt, or says how many milliseconds it must wait.
    pub fn charge(&self, key: &str, now: i64) -> Result<(), i64> {
        let mut charges = lock(&self.charges);
        charges.retain(|_, times| {
            times.retain(|&time| time > now - MINUTE);
            !times.is_empty()
        });
        let times = charges.entry(key.into()).or_default();
        if times.len() >= self.per_minute {
            return Err(times[0] + MINUTE - now);
        }
        times.push(now);
        Ok(())
    }

    pub fn refund(&self, key: &str) {
        lock(&self.charges).get_mut(key).and_then(Vec::pop);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_count_for_a_minute_and_successes_not_at_all() {
        let limit = RateLimit::new(2);
        assert_eq!([limit.charge("a", 0), limit.charge("a", 10)], [Ok(()); 2]);
        assert_eq!(
            [limit.charge("a", 20), limit.charge("b", 20)],
            [Err(MINUTE - 20), Ok(())]
        );
        limit.refund("a");
        assert_eq!(
            [limit.charge("a", 30), limit.charge("a", MINUTE)],
            [Ok(()); 2]
        );
    }
}
