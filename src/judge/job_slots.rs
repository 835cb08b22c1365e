//! Bounds how many jobs are judged at once, and lends out the core of a job that sleeps.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::base::threads::lock;

/// A core must stand idle this long before it is lent; a wait for the disk is shorter.
const IDLE_TIME: Duration = Duration::from_millis(120);
/// Sleepers keep their memory, so only this many for each core give way.
const SLEEPERS_PER_CORE: usize = 2;

pub struct JobSlots {
    cores: usize,
    state: Mutex<State>,
    freed: Condvar,
}

#[derive(Default)]
struct State {
    next_id: u64,
    /// The jobs that count against the cores, oldest first.
    active: Vec<u64>,
    /// How many more are running, but were taken to be asleep.
    sleepers: usize,
    idle_since: Option<Instant>,
}

impl JobSlots {
    pub fn new(cores: usize) -> Self {
        Self {
            cores,
            state: Mutex::default(),
            freed: Condvar::new(),
        }
    }

    /// Waits for a slot, and holds it while `work` runs.
    pub fn run<T>(&self, work: impl FnOnce() -> T) -> T {
        let waited = self
            .freed
            .wait_while(lock(&self.state), |state| state.active.len() >= self.cores);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        state.next_id += 1;
        let slot = Slot {
            slots: self,
            id: state.next_id,
        };
        state.active.push(slot.id);
        drop(state);
        work()
    }

    /// How many jobs may run now. Call it often: it is also when sleepers are noticed.
    pub fn recount(&self) -> usize {
        self.recount_with(busy_cores, Instant::now())
    }

    fn recount_with(&self, busy_cores: impl FnOnce() -> Option<usize>, now: Instant) -> usize {
        let mut state = lock(&self.state);
        let may_lend =
            state.active.len() >= self.cores && state.sleepers < self.cores * SLEEPERS_PER_CORE;
        if !(may_lend && busy_cores().is_some_and(|busy| busy < self.cores)) {
            state.idle_since = None;
        } else if now - *state.idle_since.get_or_insert(now) >= IDLE_TIME {
            // A sleeper outlasts the jobs around it, so it is most likely the oldest.
            state.active.remove(0);
            state.sleepers += 1;
            state.idle_since = None;
            self.freed.notify_one();
        }
        self.cores + state.sleepers
    }
}

/// Gives its place back when dropped, after a panic too.
struct Slot<'a> {
    slots: &'a JobSlots,
    id: u64,
}

impl Drop for Slot<'_> {
    fn drop(&mut self) {
        let mut state = lock(&self.slots.state);
        match state.active.iter().position(|&id| id == self.id) {
            Some(index) => _ = state.active.remove(index),
            None => state.sleepers -= 1,
        }
        self.slots.freed.notify_one();
    }
}

/// How many threads of the whole machine are ready to run, this one aside. Only Linux tells.
fn busy_cores() -> Option<usize> {
    let load = std::fs::read_to_string("/proc/loadavg").ok()?;
    let (runnable, _) = load.split_whitespace().nth(3)?.split_once('/')?;
    runnable.parse::<usize>().ok()?.checked_sub(1)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_slot_is_lent_only_while_its_job_leaves_a_core_idle() {
        let (slots, start) = (JobSlots::new(1), Instant::now());
        let count = |busy, periods| slots.recount_with(|| Some(busy), start + IDLE_TIME * periods);
        assert_eq!([count(0, 0), count(0, 1)], [1, 1], "nothing is running");
        slots.run(|| {
            assert_eq!([count(1, 2), count(0, 3), count(1, 4), count(0, 5)], [1; 4]);
            assert_eq!(count(0, 6), 2);
            assert_eq!(slots.run(|| count(1, 7)), 2);
        });
        assert_eq!(count(0, 8), 1);
    }
}
