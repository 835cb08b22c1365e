//! Counts recent failed log-ins, to slow down guessing.
//!
//! An attempt is charged before it is checked and refunded if it succeeds, so a
//! burst of guesses sent at once gains nothing.

use std::collections::HashMap;
use std::sync::Mutex;

use super::clock::MINUTE;
use super::locked;

pub struct Throttle {
    per_minute: usize,
    charges: Mutex<HashMap<String, Vec<i64>>>,
}

impl Throttle {
    pub fn new(per_minute: usize) -> Self {
        Self {
            per_minute,
            charges: Mutex::default(),
        }
    }

    /// Charges `key` one attempt, or says how many milliseconds it must wait.
    pub fn charge(&self, key: &str, now: i64) -> Result<(), i64> {
        let mut charges = locked(&self.charges);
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
        locked(&self.charges).get_mut(key).and_then(Vec::pop);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn failures_count_for_a_minute_and_successes_not_at_all() {
        let throttle = Throttle::new(2);
        assert_eq!(
            [throttle.charge("a", 0), throttle.charge("a", 10)],
            [Ok(()); 2]
        );
        assert_eq!(
            [throttle.charge("a", 20), throttle.charge("b", 20)],
            [Err(MINUTE - 20), Ok(())]
        );
        throttle.refund("a");
        assert_eq!(
            [throttle.charge("a", 30), throttle.charge("a", MINUTE)],
            [Ok(()); 2]
        );
    }
}
