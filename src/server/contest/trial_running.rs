//! The threads that do trial runs, on the cores that no submission wants.

use std::sync::Arc;
use std::thread;

use super::Contest;
use super::judging::catch_panic;
use super::trial_queue::Trial;
use crate::base::diagnostic::Result;
use crate::judge::{self, TrialOutcome};

/// How many samples are shown, and so are tried.
pub const MAX_SAMPLES: usize = 20;

impl Contest {
    pub fn start_trials(self: &Arc<Self>) {
        for _ in 0..self.cx.jobs {
            let contest = self.clone();
            thread::spawn(move || contest.do_trials());
        }
    }

    fn do_trials(&self) {
        loop {
            let trial = self.trials.take();
            self.activity.note(trial.job.user);
            let outcome = catch_panic(|| self.do_trial(&trial));
            self.cx.cache.halt_if_closing();
            let outcome = outcome.inspect_err(|error| self.log(error));
            let outcome = outcome.map_err(|error| error.to_string());
            self.trials.finish(trial.id, outcome);
            self.activity.note(trial.job.user);
        }
    }

    fn do_trial(&self, trial: &Trial) -> Result<TrialOutcome> {
        let job = &trial.job;
        let problem = self.prepared.ready(&self.cx, &self.store, job.problem)?;
        let source = self.source(&job.language, job.files.clone())?;
        let has_core = || self.has_core_for_trial(trial.id);
        let input = job.input.as_deref();
        judge::trial(&self.cx, &problem, &source, input, MAX_SAMPLES, &has_core)
    }

    pub(super) fn has_core_for_trial(&self, id: i64) -> bool {
        let submissions = if self.judges_remotely {
            0
        } else {
            self.pending.unfinished()
        };
        submissions + self.trials.ahead_of(id) < self.cx.jobs
    }
}
