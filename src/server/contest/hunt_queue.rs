//! The accepted practice submissions that wait to be hunted.
//!
//! It lives in memory only: a hunt is an extra, and one that a restart drops is not missed.

use std::collections::{HashSet, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::threads::lock;
use crate::judge::Job;

/// Past this many, the oldest is dropped: its author has long since moved on.
const MAX_WAITING: usize = 20;

#[derive(Default)]
pub struct HuntQueue {
    state: Mutex<State>,
    arrived: Condvar,
}

#[derive(Default)]
struct State {
    waiting: VecDeque<(i64, Job)>,
    running: HashSet<i64>,
}

impl HuntQueue {
    pub fn push(&self, submission: i64, job: Job) {
        let mut state = lock(&self.state);
        state.waiting.push_front((submission, job));
        state.waiting.truncate(MAX_WAITING);
        self.arrived.notify_one();
    }

    /// Waits for the newest. Call [`Self::finish`] once its result is stored.
    pub fn take(&self) -> (i64, Job) {
        let mut state = lock(&self.state);
        loop {
            if let Some((submission, job)) = state.waiting.pop_front() {
                state.running.insert(submission);
                return (submission, job);
            }
            state = self
                .arrived
                .wait(state)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn finish(&self, submission: i64) {
        lock(&self.state).running.remove(&submission);
    }

    pub fn holds(&self, submission: i64) -> bool {
        let state = lock(&self.state);
        state.running.contains(&submission) || state.waiting.iter().any(|(id, _)| *id == submission)
    }
}
