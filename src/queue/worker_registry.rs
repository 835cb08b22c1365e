//! A sender's list of the workers that it has heard from lately.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;
use std::time::{Duration, Instant};

use super::locked;
use super::messages::{LEASE, Lane, Presence};
use crate::judge::WorkerConsistency;
use crate::language::Language;

/// How long workers have to answer the roll call.
const ANSWER_TIME: Duration = Duration::from_secs(1);

pub struct Roll {
    called: Instant,
    heard: Mutex<HashMap<String, (Instant, Presence)>>,
    panel: Mutex<WorkerConsistency>,
    /// The languages of all workers ever heard, so that none is withdrawn while its worker restarts.
    offered: Mutex<HashSet<String>>,
}

impl Roll {
    /// `own` are this machine's languages.
    pub fn new(own: &[Language]) -> Self {
        let mut panel = WorkerConsistency::default();
        own.iter().for_each(|language| panel.expect(language));
        Self {
            called: Instant::now(),
            heard: Mutex::default(),
            panel: panel.into(),
            offered: Mutex::default(),
        }
    }

    /// Returns how the workers differ, if this one is new.
    pub fn hear(&self, worker: Presence) -> Vec<String> {
        let mut heard = locked(&self.heard);
        let mut differences = Vec::new();
        if !heard.contains_key(&worker.id) {
            let mut panel = locked(&self.panel);
            for (language, offer) in &worker.languages {
                panel.add(language, &offer.compiler, Some(&offer.worker));
            }
            locked(&self.offered).extend(worker.languages.keys().cloned());
            differences = panel.differences();
        }
        heard.insert(worker.id.clone(), (Instant::now(), worker));
        differences
    }

    /// Forgets those that have left.
    pub fn tidy(&self) {
        locked(&self.heard).retain(|_, (at, _)| at.elapsed() < LEASE);
    }

    pub fn slots(&self) -> usize {
        locked(&self.heard)
            .values()
            .map(|(_, worker)| worker.slots)
            .sum()
    }

    /// Before the first worker comes, any language may be on offer.
    pub fn offers(&self, language: &str) -> bool {
        let offered = locked(&self.offered);
        offered.is_empty() || offered.contains(language)
    }

    pub fn lacks(&self, lane: &Lane) -> bool {
        self.called.elapsed() > ANSWER_TIME
            && !locked(&self.heard)
                .values()
                .any(|(_, worker)| lane.is_served_by(worker))
    }
}
