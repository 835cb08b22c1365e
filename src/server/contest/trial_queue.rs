//! The trial runs that wait or run, and the latest that are done.
//!
//! It lives in memory only: a trial counts for nothing, and is quickly asked for again.

use std::collections::BTreeMap;
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::clock::MINUTE;
use super::rate_limit::RateLimit;
use super::store::SourceFile;
use super::{RequestError, RequestResult};
use crate::base::text;
use crate::base::threads::lock;
use crate::judge::TrialOutcome;

/// These two bound the memory that trials hold.
const MAX_UNFINISHED: usize = 200;
const MAX_FINISHED: usize = 200;

pub struct TrialJob {
    pub user: i64,
    /// Its index in the contest.
    pub problem: usize,
    pub language: String,
    pub files: Vec<SourceFile>,
    /// `None` for the samples.
    pub input: Option<String>,
}

#[derive(Clone)]
pub enum TrialState {
    Waiting,
    Running,
    /// Or the cause of a judge error.
    Done(Arc<Result<TrialOutcome, String>>),
}

#[derive(Clone)]
pub struct Trial {
    pub id: i64,
    pub job: Arc<TrialJob>,
    pub state: TrialState,
}

pub struct TrialQueue {
    per_minute: usize,
    rate: RateLimit,
    /// By id, so the oldest is first. The newest is never dropped.
    trials: Mutex<BTreeMap<i64, Trial>>,
    arrived: Condvar,
}

impl Trial {
    fn is_done(&self) -> bool {
        matches!(self.state, TrialState::Done(_))
    }
}

impl TrialQueue {
    pub fn new(per_minute: usize) -> Self {
        Self {
            per_minute,
            rate: RateLimit::new(per_minute),
            trials: Mutex::default(),
            arrived: Condvar::new(),
        }
    }

    pub fn push(&self, job: TrialJob, now: i64) -> RequestResult<Trial> {
        let mut trials = lock(&self.trials);
        let unfinished = trials.values().filter(|it| !it.is_done());
        if unfinished.clone().any(|it| it.job.user == job.user) {
            return Err(RequestError::too_fast("Your last run has not ended.", 2000));
        }
        if unfinished.count() >= MAX_UNFINISHED {
            let words = "Too many runs are waiting. Submissions are still taken.";
            return Err(RequestError::too_fast(words, MINUTE / 4));
        }
        if let Err(wait) = self.rate.charge(&job.user.to_string(), now) {
            let runs = text::count(self.per_minute, "run");
            let words = format!("You may make {runs} a minute.");
            return Err(RequestError::too_fast(&words, wait));
        }
        // Ids start at the time, so that none is used again after a restart.
        let id = trials.last_key_value().map_or(now, |(id, _)| id + 1);
        let trial = Trial {
            id,
            job: Arc::new(job),
            state: TrialState::Waiting,
        };
        trials.insert(id, trial.clone());
        self.arrived.notify_one();
        Ok(trial)
    }

    /// Waits for the oldest that no thread has. Call [`Self::finish`] when it is done.
    pub fn take(&self) -> Trial {
        let mut trials = lock(&self.trials);
        loop {
            let is_waiting = |it: &&mut Trial| matches!(it.state, TrialState::Waiting);
            if let Some(trial) = trials.values_mut().find(is_waiting) {
                trial.state = TrialState::Running;
                return trial.clone();
            }
            let waited = self.arrived.wait(trials);
            trials = waited.unwrap_or_else(PoisonError::into_inner);
        }
    }

    /// How many have a better claim to a core than this one.
    pub fn ahead_of(&self, id: i64) -> usize {
        let trials = lock(&self.trials);
        trials.range(..id).filter(|(_, it)| !it.is_done()).count()
    }

    pub fn finish(&self, id: i64, outcome: Result<TrialOutcome, String>) {
        let mut trials = lock(&self.trials);
        let finished = || trials.values().filter(|it| it.is_done());
        if finished().count() >= MAX_FINISHED
            && let Some(oldest) = finished().next().map(|it| it.id)
        {
            trials.remove(&oldest);
        }
        if let Some(trial) = trials.get_mut(&id) {
            trial.state = TrialState::Done(Arc::new(outcome));
        }
    }

    /// The newest of a user's trials that is `wanted`.
    pub fn find(&self, user: i64, wanted: impl Fn(&Trial) -> bool) -> Option<Trial> {
        let trials = lock(&self.trials);
        let mut own = trials.values().rev().filter(|it| it.job.user == user);
        own.find(|it| wanted(it)).cloned()
    }
}
