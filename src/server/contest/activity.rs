//! Tells a person's open pages at once that their own work has moved on.
//!
//! Much of that, such as a test passed or a trial run, is never written to the database.

use std::collections::HashMap;
use std::sync::Mutex;

use tokio::sync::watch;

use crate::base::threads::lock;

/// Counts events, for each user and for all together.
#[derive(Default)]
pub struct Activity {
    by_user: Mutex<HashMap<i64, watch::Sender<u64>>>,
    of_anyone: watch::Sender<u64>,
}

impl Activity {
    pub fn note(&self, user: i64) {
        let mut by_user = lock(&self.by_user);
        for counter in [by_user.entry(user).or_default(), &self.of_anyone] {
            counter.send_modify(|count| *count += 1);
        }
    }

    pub fn of(&self, user: i64) -> watch::Receiver<u64> {
        lock(&self.by_user).entry(user).or_default().subscribe()
    }

    pub fn of_anyone(&self) -> watch::Receiver<u64> {
        self.of_anyone.subscribe()
    }
}
