//! Counts recent attempts, such as failed log-ins, to slow them down.
//!
//! A log-in is charged before it is checked and refunded if it succeeds, so a
//! burst of guesses sent at once gains nothing.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::Mutex;

use super::clock::{self, MINUTE};
use super::{RequestError, RequestResult};
use crate::base::text;
use crate::base::threads::lock;

/// How much of a name is remembered.
const KEY_CHARACTERS: usize = 40;

/// The limits on guessing passwords and join codes.
pub struct LoginLimiter {
    /// By address and name together, so that nobody can lock a rival out.
    per_name: RateLimit,
    per_address: RateLimit,
}

impl Default for LoginLimiter {
    fn default() -> Self {
        Self {
            per_name: RateLimit::new(10),
            per_address: RateLimit::new(100),
        }
    }
}

impl LoginLimiter {
    /// Runs `attempt` within the limits. Only a wrong secret uses them up.
    pub fn admit<T>(
        &self,
        from: IpAddr,
        name: &str,
        attempt: impl FnOnce() -> RequestResult<T>,
    ) -> RequestResult<T> {
        let address = from.to_string();
        let address_and_name = format!("{from} {}", text::shorten(name, KEY_CHARACTERS));
        let too_fast = |wait| RequestError::too_fast("Too many failed attempts.", wait);
        self.per_name
            .charge(&address_and_name, clock::now())
            .map_err(too_fast)?;
        if let Err(wait) = self.per_address.charge(&address, clock::now()) {
            self.per_name.refund(&address_and_name);
            return Err(too_fast(wait));
        }
        let result = attempt();
        if !matches!(result, Err(RequestError::SignIn(_))) {
            self.per_name.refund(&address_and_name);
            self.per_address.refund(&address);
        }
        result
    }
}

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
        for times in charges.values_mut() {
            times.retain(|&time| time > now - MINUTE);
        }
        charges.retain(|_, times| !times.is_empty());
        let times = charges.entry(key.into()).or_default();
        if times.len() >= self.per_minute {
            return Err(times[0] + MINUTE - now);
        }
        times.push(now);
        Ok(())
    }

    fn refund(&self, key: &str) {
        if let Some(times) = lock(&self.charges).get_mut(key) {
            times.pop();
        }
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
