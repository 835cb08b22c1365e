//! Lets a doubtful timeout be run again with this process's other work paused.
//!
//! Programs that share a core's caches or its second hardware thread use more
//! CPU time than they would alone, and a busy machine can starve one of wall time.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{PoisonError, RwLock};
use std::time::Duration;

use crate::base::model::{Limits, Usage};
use crate::sandbox::Ending;

/// Other people's work can't be paused, so a timeout among it gets several tries:
/// this many at most, and no new one after this long.
const MOST_RERUNS: usize = 5;
const RERUN_TIME: Duration = Duration::from_secs(6);

/// Runs and builds share this lock; a retry holds it alone. Its methods must not be nested.
#[derive(Default)]
pub struct RunLock {
    lock: RwLock<()>,
    started: AtomicU64,
    finished: AtomicU64,
}

impl RunLock {
    /// Runs `work` beside whatever else is running, and says if anything was.
    pub fn among_others<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        let _shared = self.lock.read().unwrap_or_else(PoisonError::into_inner);
        let finished_before = self.finished.load(Ordering::SeqCst);
        self.started.fetch_add(1, Ordering::SeqCst);
        let result = work();
        let had_company = self.started.load(Ordering::SeqCst) > finished_before + 1;
        self.finished.fetch_add(1, Ordering::SeqCst);
        (result, had_company)
    }

    pub fn alone<T>(&self, work: impl FnOnce() -> T) -> T {
        let _exclusive = self.lock.write().unwrap_or_else(PoisonError::into_inner);
        work()
    }
}

/// Decides, after each attempt at one run, whether to make another.
pub struct Retries {
    limit: Duration,
    first_had_company: bool,
    made: usize,
    spent: Duration,
}

impl Retries {
    pub fn new(limit: Duration, first_had_company: bool) -> Self {
        Self {
            limit,
            first_had_company,
            made: 0,
            spent: Duration::ZERO,
        }
    }

    pub fn wants_another(&mut self, ending: Ending, usage: Usage) -> bool {
        let was_first = self.made == 0;
        if !was_first {
            self.spent += usage.wall;
        }
        self.made += 1;
        let doubtful = was_first && is_doubtful(ending, usage, self.limit, self.first_had_company);
        let crowded = self.spent < RERUN_TIME && is_crowded_out(ending, usage, self.limit);
        self.made <= MOST_RERUNS && (doubtful || crowded)
    }
}

/// Programs are stopped some way past their limit, so that "just over" can be
/// told from "far too slow". Company can slow one by far more than noise does.
pub fn margin_percent(jobs: usize) -> u64 {
    if jobs > 1 { 50 } else { 10 }
}

pub fn stopping_limits(limits: Limits, margin_percent: u64) -> Limits {
    Limits {
        cpu_ms: limits.cpu_ms + limits.cpu_ms * margin_percent / 100,
        ..limits
    }
}

/// Whether a run timed out in a way that may be the machine's doing.
pub fn is_doubtful(ending: Ending, usage: Usage, limit: Duration, had_company: bool) -> bool {
    match ending {
        Ending::CpuLimit => false,
        _ if usage.cpu > limit => had_company,
        _ => ending == Ending::WallLimit,
    }
}

/// Whether a run passed its CPU time while it had to share its core for half the time or more.
/// CPU time itself can double in a burst on such a machine.
fn is_crowded_out(ending: Ending, usage: Usage, limit: Duration) -> bool {
    (ending == Ending::CpuLimit || usage.cpu > limit) && usage.wall >= usage.cpu * 2
}

/// Whether a slightly faster or slower machine might have decided otherwise.
pub fn is_near(ending: Ending, usage: Usage, limit: Duration) -> bool {
    !matches!(ending, Ending::CpuLimit | Ending::WallLimit) && usage.cpu >= limit.mul_f64(0.8)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_timeout_that_company_or_load_could_cause_is_doubted() {
        let doubtful = |ending, cpu_ms, had_company| {
            let usage = Usage {
                cpu: Duration::from_millis(cpu_ms),
                ..Usage::default()
            };
            is_doubtful(ending, usage, Duration::from_secs(1), had_company)
        };
        assert!(doubtful(Ending::Exited(0), 1100, true));
        assert!(doubtful(Ending::WallLimit, 300, false));
        assert!(!doubtful(Ending::Exited(0), 1100, false));
        assert!(!doubtful(Ending::Exited(0), 900, true));
        assert!(!doubtful(Ending::CpuLimit, 1500, true));
    }

    #[test]
    fn a_timeout_is_tried_again_while_the_machine_is_plainly_busy() {
        let crowded = |ending, cpu_ms, wall_ms| {
            let [cpu, wall] = [cpu_ms, wall_ms].map(Duration::from_millis);
            is_crowded_out(
                ending,
                Usage {
                    cpu,
                    wall,
                    memory_kib: 0,
                },
                Duration::from_secs(1),
            )
        };
        assert!(crowded(Ending::CpuLimit, 1500, 4500) && crowded(Ending::Exited(0), 1100, 3000));
        assert!(!crowded(Ending::CpuLimit, 1500, 1600) && !crowded(Ending::Exited(0), 900, 3000));
    }
}
