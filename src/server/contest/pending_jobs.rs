//! Decides what is judged next, so that one contestant's flood delays only that contestant.
//!
//! Each contestant has a lane, and all rejudging shares one more. The next job
//! comes from the lane with the fewest running, then from the one served longest ago.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use crate::base::model::TestResult;
use crate::base::threads::lock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Lane {
    Contestant(i64),
    Rejudging,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PendingJob {
    pub lane: Lane,
    pub submission: i64,
    pub rejudge: Option<i64>,
}

impl PendingJob {
    pub fn first(user: i64, submission: i64) -> Self {
        Self {
            lane: Lane::Contestant(user),
            submission,
            rejudge: None,
        }
    }

    pub fn rejudge(rejudge: i64, submission: i64) -> Self {
        Self {
            lane: Lane::Rejudging,
            submission,
            rejudge: Some(rejudge),
        }
    }
}

#[derive(Default)]
struct LaneState {
    waiting: VecDeque<PendingJob>,
    running: usize,
    last_turn: u64,
}

#[derive(Default)]
struct Lanes {
    by_lane: HashMap<Lane, LaneState>,
    turns: u64,
}

#[derive(Default)]
pub struct PendingJobs {
    lanes: Mutex<Lanes>,
    arrived: Condvar,
}

impl PendingJobs {
    pub fn push(&self, job: PendingJob) {
        lock(&self.lanes)
            .by_lane
            .entry(job.lane)
            .or_default()
            .waiting
            .push_back(job);
        self.arrived.notify_one();
    }

    /// Waits for a job. Call [`Self::finish`] when it is done.
    pub fn take(&self) -> PendingJob {
        let mut lanes = lock(&self.lanes);
        loop {
            lanes.turns += 1;
            let turn = lanes.turns;
            let busy = lanes
                .by_lane
                .values_mut()
                .filter(|state| !state.waiting.is_empty());
            if let Some(state) = busy
                .min_by_key(|state| (state.running, state.last_turn, state.waiting[0].submission))
                && let Some(job) = state.waiting.pop_front()
            {
                state.running += 1;
                state.last_turn = turn;
                return job;
            }
            lanes = self
                .arrived
                .wait(lanes)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn finish(&self, job: PendingJob) {
        if let Some(state) = lock(&self.lanes).by_lane.get_mut(&job.lane) {
            state.running -= 1;
        }
    }

    pub fn waiting(&self) -> usize {
        lock(&self.lanes)
            .by_lane
            .values()
            .map(|state| state.waiting.len())
            .sum()
    }

    pub fn running(&self) -> usize {
        lock(&self.lanes)
            .by_lane
            .values()
            .map(|state| state.running)
            .sum()
    }

    pub fn unfinished(&self) -> usize {
        let lanes = lock(&self.lanes);
        let states = lanes.by_lane.values();
        states.map(|it| it.waiting.len() + it.running).sum()
    }

    pub fn forget_rejudge(&self, rejudge: i64) {
        if let Some(state) = lock(&self.lanes).by_lane.get_mut(&Lane::Rejudging) {
            state.waiting.retain(|job| job.rejudge != Some(rejudge));
        }
    }
}

/// How far a submission that is being judged has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// `None` while its problem is being prepared.
    pub total_tests: Option<usize>,
    pub tests: Vec<TestResult>,
    /// Whether a failure will be followed by a search for a smaller input.
    pub will_shrink: bool,
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_or_a_rejudge_does_not_keep_others_waiting() {
        let queue = PendingJobs::default();
        for submission in 1..=50 {
            queue.push(PendingJob::rejudge(1, submission));
        }
        for submission in 51..=100 {
            queue.push(PendingJob::first(1, submission));
        }
        let next = || {
            let job = queue.take();
            queue.finish(job);
            job.submission
        };
        assert_eq!([next(), next(), next()], [1, 51, 2]);
        queue.push(PendingJob::first(2, 101));
        queue.push(PendingJob::first(2, 102));
        queue.push(PendingJob::first(3, 103));
        assert_eq!(
            [next(), next(), next(), next(), next()],
            [101, 103, 52, 3, 102]
        );
    }

    #[test]
    fn slow_submissions_do_not_take_every_worker() {
        let queue = PendingJobs::default();
        for (user, submission) in [(1, 1), (1, 2), (2, 3), (2, 4)] {
            queue.push(PendingJob::first(user, submission));
        }
        assert_eq!(queue.take().submission, 1);
        queue.finish(queue.take());
        assert_eq!(queue.take().submission, 4);
    }
}
