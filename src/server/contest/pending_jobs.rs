//! Decides what is judged next, so that one contestant's flood delays only that contestant.
//!
//! Each contestant has a lane, and all rejudging shares one more. The next task
//! comes from the lane with the fewest running, then from the one served longest ago.

use std::collections::{HashMap, VecDeque};
use std::sync::{Condvar, Mutex, PoisonError};

use super::lock;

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

    pub fn again(rejudge: i64, submission: i64) -> Self {
        Self {
            lane: Lane::Rejudging,
            submission,
            rejudge: Some(rejudge),
        }
    }
}

#[derive(Default)]
struct Line {
    waiting: VecDeque<PendingJob>,
    running: usize,
    last_turn: u64,
}

#[derive(Default)]
struct Lines {
    by_lane: HashMap<Lane, Line>,
    turns: u64,
}

#[derive(Default)]
pub struct PendingJobs {
    lines: Mutex<Lines>,
    arrived: Condvar,
}

impl PendingJobs {
    pub fn push(&self, task: PendingJob) {
        lock(&self.lines)
            .by_lane
            .entry(task.lane)
            .or_default()
            .waiting
            .push_back(task);
        self.arrived.notify_one();
    }

    /// Waits for a task. Call [`Self::finish`] when it is done.
    pub fn take(&self) -> PendingJob {
        let mut lines = lock(&self.lines);
        loop {
            lines.turns += 1;
            let turn = lines.turns;
            let busy = lines
                .by_lane
                .values_mut()
                .filter(|line| !line.waiting.is_empty());
            if let Some(line) =
                busy.min_by_key(|line| (line.running, line.last_turn, line.waiting[0].submission))
                && let Some(task) = line.waiting.pop_front()
            {
                line.running += 1;
                line.last_turn = turn;
                return task;
            }
            lines = self
                .arrived
                .wait(lines)
                .unwrap_or_else(PoisonError::into_inner);
        }
    }

    pub fn finish(&self, task: PendingJob) {
        lock(&self.lines)
            .by_lane
            .entry(task.lane)
            .and_modify(|line| line.running -= 1);
    }

    pub fn forget_rejudge(&self, rejudge: i64) {
        let forget = |line: &mut Line| line.waiting.retain(|task| task.rejudge != Some(rejudge));
        lock(&self.lines)
            .by_lane
            .entry(Lane::Rejudging)
            .and_modify(forget);
    }

    /// How many tasks wait, and how many run.
    pub fn load(&self) -> (usize, usize) {
        let lines = lock(&self.lines);
        lines.by_lane.values().fold((0, 0), |sum, line| {
            (sum.0 + line.waiting.len(), sum.1 + line.running)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_flood_or_a_rejudge_does_not_keep_others_waiting() {
        let queue = PendingJobs::default();
        (1..=50).for_each(|submission| queue.push(PendingJob::again(1, submission)));
        (51..=100).for_each(|submission| queue.push(PendingJob::first(1, submission)));
        let next = || {
            let task = queue.take();
            queue.finish(task);
            task.submission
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
