//! Spreads work over threads.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::diagnostic::Result;

/// Locks a mutex even if a thread panicked while holding it. That panic is reported where it is joined.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Maps `work` over `items` on up to `jobs` threads. Results keep their order,
/// and the error is that of the first item that failed.
pub fn map_in_parallel<T: Sync, R: Send>(
    jobs: usize,
    items: &[T],
    work: impl Fn(&T) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    in_parallel(jobs, items, || Ok(()), |(), item| work(item))
}

/// Like [`map_in_parallel`], with state that each thread sets up when it first needs it.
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
            lock(&done).push((index, result));
        }
    });
    let mut done = done.into_inner().unwrap_or_else(PoisonError::into_inner);
    done.sort_by_key(|&(index, _)| index);
    done.into_iter().map(|(_, result)| result).collect()
}

/// Runs `work` on `count` threads, this one among them, and gives each its number.
pub fn on_threads(count: usize, work: impl Fn(usize) + Sync) {
    std::thread::scope(|scope| {
        for number in 1..count {
            let work = &work;
            scope.spawn(move || work(number));
        }
        work(0);
    });
}
