//! What all judging work shares: the cache, the sandbox, the compilers, the cores and a watcher.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::cache_watch::CacheWatch;
use super::recording::Recording;
use super::run_lock::RunLock;
use super::timeout_retry;
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::model::{Event, Isolation};
use crate::base::threads::lock;
use crate::language::Toolchain;
use crate::sandbox::{Cores, Host};

/// Puts a problem's files back in the cache.
type Restore = Arc<dyn Fn(&Context) -> Result<()> + Send + Sync>;

#[derive(Clone)]
pub struct Context {
    pub cache: Cache,
    pub sandbox: Arc<Host>,
    pub toolchain: Arc<Toolchain>,
    /// How many programs this piece of work may run at once.
    pub jobs: usize,
    /// How far past its time limit a program may run before it is stopped.
    pub(super) margin_percent: u64,
    pub(super) cores: Cores,
    pub(super) run_lock: Arc<RunLock>,
    /// Learns of each program that is built, while a submission is being judged.
    pub(super) cache_watch: Option<Arc<CacheWatch>>,
    pub(super) recording: Option<Arc<Recording>>,
    /// By the problem's root and a name for the settings that it was opened with.
    restorers: Arc<Mutex<BTreeMap<(PathBuf, String), Restore>>>,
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
        for words in toolchain.unused_settings() {
            watcher(Event::Warning(&words));
        }
        Ok(Self {
            cache_watch: None,
            recording: None,
            restorers: Arc::default(),
            cache,
            sandbox,
            toolchain,
            cores: Cores::default(),
            run_lock: Arc::default(),
            jobs,
            margin_percent: timeout_retry::margin_percent(jobs),
            watcher: Arc::new(watcher),
        })
    }

    /// Says how to make the cached files of the problem at `root` again, should they be lost.
    pub fn restore_with(
        &self,
        root: &Path,
        settings: String,
        restore: impl Fn(&Context) -> Result<()> + Send + Sync + 'static,
    ) {
        lock(&self.restorers).insert((root.to_owned(), settings), Arc::new(restore));
    }

    pub(super) fn restore(&self, root: &Path) -> Result<()> {
        let restorers = lock(&self.restorers).clone();
        let mut own = restorers.iter().filter(|((known, _), _)| known == root);
        own.try_for_each(|(_, restore)| restore(&self.quiet()))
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

    /// For work whose tests the user wants to see.
    pub fn recorded_by(&self, recording: &Arc<Recording>) -> Self {
        Self {
            recording: Some(recording.clone()),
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
