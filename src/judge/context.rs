//! What all judging work shares: the cache, the compilers, the cores and a watcher.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::fairness;
use crate::cache::Cache;
use crate::diagnostic::Result;
use crate::model::Event;
use crate::toolchain::Toolchain;

#[derive(Clone)]
pub struct Context {
    pub cache: Cache,
    pub toolchain: Arc<Toolchain>,
    /// How many programs this piece of work may run at once.
    pub jobs: usize,
    /// How far past its time limit a program may run before it is stopped.
    pub(super) margin_percent: u64,
    watcher: Arc<dyn Fn(Event) + Send + Sync>,
}

impl Context {
    pub fn new(cache: Cache, jobs: usize, watcher: impl Fn(Event) + Send + Sync + 'static) -> Result<Self> {
        let toolchain = Arc::new(Toolchain::new(cache.clone())?);
        Ok(Self {
            cache,
            toolchain,
            jobs,
            margin_percent: fairness::margin_percent(jobs),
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
        Self { watcher: Arc::new(watcher), ..self.clone() }
    }

    /// For work whose limit is generous already: programs are stopped right at it.
    pub fn without_margin(&self) -> Self {
        Self { margin_percent: 0, ..self.clone() }
    }

    pub fn with_jobs(&self, jobs: usize) -> Self {
        Self { jobs: jobs.max(1), ..self.clone() }
    }
}

/// Maps `work` over `items` on up to `jobs` threads, each with its own state.
/// Results keep their order, and the error is that of the first item that failed.
pub fn in_parallel<T: Sync, S, R: Send>(
    jobs: usize,
    items: &[T],
    set_up: impl Fn() -> Result<S> + Sync,
    work: impl Fn(&mut S, &T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    let next = AtomicUsize::new(0);
    let done = Mutex::new(Vec::with_capacity(items.len()));
    on_threads(jobs.min(items.len()), |_| {
        let mut state = None;
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            let Some(item) = items.get(index) else { return };
            let result = match &mut state {
                Some(state) => work(state, item),
                None => set_up().and_then(|fresh| work(state.insert(fresh), item)),
            };
            if result.is_err() {
                next.store(items.len(), Ordering::Relaxed);
            }
            done.lock().unwrap_or_else(PoisonError::into_inner).push((index, result));
        }
    });
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Runs `work` on `count` threads, this one among them, and gives each its number.
pub(super) fn on_threads(count: usize, work: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        for number in 1..count {
            let work = &work;
            scope.spawn(move || work(number));
        }
        work(0);
    });
}
