//! What all judging work shares: the cache, the sandbox, the compilers, the cores and a watcher.

use std::sync::Arc;

use super::run_lock::RunLock;
use super::timeout_retry;
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::model::{Event, Isolation};
use crate::language::Toolchain;
use crate::sandbox::Host;

#[derive(Clone)]
pub struct Context {
    pub cache: Cache,
    pub sandbox: Arc<Host>,
    pub toolchain: Arc<Toolchain>,
    /// How many programs this piece of work may run at once.
    pub jobs: usize,
    /// How far past its time limit a program may run before it is stopped.
    pub(super) margin_percent: u64,
    pub(super) run_lock: Arc<RunLock>,
    watcher: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Context {
    /// Sandboxes get the best level that the machine has, up to `strongest`.
    pub fn new(
        cache: Cache,
        strongest: Isolation,
        jobs: usize,
        watcher: impl Fn(Event) + Send + Sync + 'static,
    ) -> Result<Self> {
        let sandbox = Arc::new(Host::new(cache.clone(), strongest));
        let toolchain = Arc::new(Toolchain::new(cache.clone(), sandbox.clone())?);
        Ok(Self {
            cache,
            sandbox,
            toolchain,
            run_lock: Arc::default(),
            jobs,
            margin_percent: timeout_retry::margin_percent(jobs),
            watcher: Arc::new(watcher),
        })
    }

    pub fn emit(&self, event: Event) {
        (self.watcher)(event);
    }

    pub fn warn(&self, words: &str) {
        self.emit(Event::Warning(words));
    }

    pub fn stage(&self, name: &str, steps: usize) {
        self.emit(Event::Stage { name, steps });
    }

    /// For work inside a larger stage: passes on warnings and nothing else.
    pub fn quiet(&self) -> Self {
        let outer = self.watcher.clone();
        let watcher = move |event: Event| {
            if matches!(event, Event::Warning(_)) {
                outer(event);
            }
        };
        Self {
            watcher: Arc::new(watcher),
            ..self.clone()
        }
    }

    /// For work whose limit is generous already: programs are stopped right at it.
    pub fn without_margin(&self) -> Self {
        Self {
            margin_percent: 0,
            ..self.clone()
        }
    }

    pub fn with_jobs(&self, jobs: usize) -> Self {
        Self {
            jobs: jobs.max(1),
            ..self.clone()
        }
    }
}
