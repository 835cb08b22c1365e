//! A sender's list of the workers that it has heard from lately.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::messages::{LEASE, Lane, Presence};
use crate::base::threads::lock;
use crate::judge::WorkerConsistency;
use crate::language::Language;

/// How long workers have to answer the roll call.
const ANSWER_TIME: Duration = Duration::from_secs(1);

pub struct WorkerRegistry {
    created: Instant,
    workers: Mutex<HashMap<String, (Instant, Presence)>>,
    consistency: Mutex<WorkerConsistency>,
    /// The languages of all workers ever heard, so that none is withdrawn while its worker restarts.
    offered: Mutex<HashSet<String>>,
}

impl WorkerRegistry {
    /// `own` are this machine's languages.
    pub fn new(own: &[Language]) -> Self {
        let mut consistency = WorkerConsistency::default();
        for language in own {
            consistency.expect(language);
        }
        Self {
            created: Instant::now(),
            workers: Mutex::default(),
            consistency: consistency.into(),
            offered: Mutex::default(),
        }
    }

    /// Returns how the workers differ, if this one is new.
    pub fn register(&self, worker: Presence) -> Vec<String> {
        let mut workers = lock(&self.workers);
        let mut differences = Vec::new();
        if !workers.contains_key(&worker.id) {
            let mut consistency = lock(&self.consistency);
            for (language, offer) in &worker.languages {
                consistency.add(language, &offer.compiler, Some(&offer.worker));
            }
            lock(&self.offered).extend(worker.languages.keys().cloned());
            differences = consistency.differences();
        }
        workers.insert(worker.id.clone(), (Instant::now(), worker));
        differences
    }

    /// Forgets those that have left.
    pub fn forget_absent(&self) {
        lock(&self.workers).retain(|_, (at, _)| at.elapsed() < LEASE);
    }

    pub fn slots(&self) -> usize {
        lock(&self.workers)
            .values()
            .map(|(_, worker)| worker.slots)
            .sum()
    }

    /// Before the first worker comes, any language may be on offer.
    pub fn offers(&self, language: &str) -> bool {
        let offered = lock(&self.offered);
        offered.is_empty() || offered.contains(language)
    }

    pub fn has_no_worker_for(&self, lane: &Lane) -> bool {
        self.created.elapsed() > ANSWER_TIME
            && !lock(&self.workers)
                .values()
                .any(|(_, worker)| lane.is_served_by(worker))
    }
}
