//! Lets two programs that take turns share one core.
//!
//! Waking a program on another core costs several times what switching to it on
//! the same one does, and the waker is charged for it. Only Linux can do this.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use crate::base::threads::lock;

/// The cores that are spoken for.
#[derive(Clone, Default)]
pub struct Cores(Arc<Mutex<BTreeSet<usize>>>);

/// Frees its core when dropped.
pub struct ReservedCore {
    cores: Cores,
    pub number: usize,
}

impl Cores {
    /// `None` if every core that this process may use is taken.
    pub fn reserve(&self) -> Option<ReservedCore> {
        let mut taken = lock(&self.0);
        let number = candidates()
            .into_iter()
            .find(|core| !taken.contains(core))?;
        taken.insert(number);
        Some(ReservedCore {
            cores: self.clone(),
            number,
        })
    }
}

impl Drop for ReservedCore {
    fn drop(&mut self) {
        lock(&self.cores.0).remove(&self.number);
    }
}

/// The present core first: the kernel chose it as a free one.
#[cfg(target_os = "linux")]
fn candidates() -> Vec<usize> {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_getcpu};

    let Ok(allowed) = sched_getaffinity(None) else {
        return Vec::new();
    };
    let first = sched_getcpu().min(CpuSet::MAX_CPU);
    let cores = (first..CpuSet::MAX_CPU).chain(0..first);
    cores.filter(|&core| allowed.is_set(core)).collect()
}

/// Processes that `start` starts stay on `core`. A refusal only costs them speed.
#[cfg(target_os = "linux")]
pub(super) fn start_on<T>(core: Option<usize>, start: impl FnOnce() -> T) -> T {
    use rustix::thread::{CpuSet, sched_getaffinity, sched_setaffinity};

    let Some(core) = core else { return start() };
    let Ok(allowed) = sched_getaffinity(None) else {
        return start();
    };
    let mut only = CpuSet::new();
    only.set(core);
    _ = sched_setaffinity(None, &only);
    let started = start();
    _ = sched_setaffinity(None, &allowed);
    started
}

#[cfg(not(target_os = "linux"))]
fn candidates() -> Vec<usize> {
    Vec::new()
}

#[cfg(not(target_os = "linux"))]
pub(super) fn start_on<T>(_: Option<usize>, start: impl FnOnce() -> T) -> T {
    start()
}
