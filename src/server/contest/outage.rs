//! Notices that the server was down when the contest should have ended.
//!
//! Such a contest is over for nobody: it opens no test and takes no upsolving until the organiser
//! has added minutes or ended it.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::clock;
use super::schedule::Schedule;
use super::state::Contest;
use crate::base::diagnostic::Result;
use crate::base::threads::lock;

const HEARTBEAT_MS: i64 = 5000;

impl Contest {
    /// Marks the contest if it was interrupted, and from now on notes that the server runs.
    pub fn watch_for_outages(self: &Arc<Self>) -> Result<()> {
        if !self.rules.has_common_end() {
            return Ok(());
        }
        let mut changes = self.store.schedule_changes()?;
        let end = Schedule::new(&self.rules, &changes).end();
        let spans_end = |&alive: &i64| end.is_some_and(|end| alive < end && end <= clock::now());
        let interrupted = self.store.last_alive()?.filter(spans_end);
        if interrupted != changes.interrupted {
            changes.interrupted = interrupted;
            self.store.set_schedule_changes(&changes)?;
        }
        let mut wait_ms = self.heartbeat()?;
        let contest = self.clone();
        thread::spawn(move || {
            loop {
                thread::sleep(Duration::from_millis(wait_ms.unsigned_abs()));
                // A disk that fails is reported by whatever else is being written.
                wait_ms = contest.heartbeat().unwrap_or(HEARTBEAT_MS);
            }
        });
        Ok(())
    }

    /// Returns the time to the next, which never skips the end.
    fn heartbeat(&self) -> Result<i64> {
        let _guard = lock(&self.write_lock);
        let schedule = Schedule::new(&self.rules, &self.store.schedule_changes()?);
        let (now, end) = (clock::now(), schedule.end().unwrap_or(i64::MAX));
        let has_seen_end = self.store.last_alive()?.is_some_and(|alive| end <= alive);
        if schedule.start.is_some() && !schedule.interrupted && !has_seen_end {
            self.store.set_last_alive(now)?;
        }
        Ok(if now < end {
            HEARTBEAT_MS.min(end - now)
        } else {
            HEARTBEAT_MS
        })
    }
}
