//! Decides when a timeout may be the machine's doing, and so is run again.
//!
//! Programs that share a core's caches or its second hardware thread use more
//! CPU time than they would alone, and a busy machine can starve one of wall time.

use std::time::Duration;

use super::run_lock::RunLock;
use crate::base::model::{Limits, Usage};
use crate::sandbox::Ending;

/// Other people's work can't be paused, so a timeout among it gets several tries:
/// this many at most, and no new one after this long.
const MOST_RERUNS: usize = 5;
const RERUN_TIME: Duration = Duration::from_secs(6);

/// What a pause allows for setting a run up.
const START_UP: Duration = Duration::from_millis(100);

/// How to make another attempt.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Retry {
    /// With this process's other work paused for so long.
    Alone(Duration),
    /// For a run that mostly waited: it would hold everybody up, and gain nothing by it.
    AmongOthers,
}

impl Retry {
    pub fn run<T>(self, run_lock: &RunLock, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Alone(length) => run_lock.alone(length, work),
            Self::AmongOthers => run_lock.among_others(work).0,
        }
    }
}

/// Decides, after each attempt at one run, whether to make another.
pub struct Retries {
    limits: Limits,
    first_had_company: bool,
    made: usize,
    spent: Duration,
}

impl Retries {
    pub fn new(limits: Limits, first_had_company: bool) -> Self {
        Self {
            limits,
            first_had_company,
            made: 0,
            spent: Duration::ZERO,
        }
    }

    pub fn after(&mut self, ending: Ending, usage: Usage) -> Option<Retry> {
        let was_first = self.made == 0;
        if !was_first {
            self.spent += usage.wall;
        }
        self.made += 1;
        let limit = self.limits.cpu();
        if ending == Ending::WallLimit && usage.cpu <= limit {
            let doubtful = was_first && !is_plainly_asleep(usage, self.limits.wall());
            return doubtful.then_some(Retry::AmongOthers);
        }
        let barely_over = ending != Ending::CpuLimit && usage.cpu > limit;
        let doubtful = was_first && barely_over && self.first_had_company;
        let crowded = self.spent < RERUN_TIME && is_crowded_out(ending, usage, limit);
        // Long enough for a run that passes, on a core that it has to share.
        let pause = limit * if crowded { 3 } else { 1 } + START_UP;
        (self.made <= MOST_RERUNS && (doubtful || crowded)).then_some(Retry::Alone(pause))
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

/// Whether a run used next to no CPU time and was stopped on time. Waiting for a core,
/// or a machine that stood still, would have made it last longer than its wall limit.
fn is_plainly_asleep(usage: Usage, wall_limit: Duration) -> bool {
    usage.cpu <= usage.wall / 10 && usage.wall <= wall_limit + wall_limit / 4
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
    fn only_a_timeout_that_company_or_load_could_cause_is_tried_again() {
        let retry = |ending, cpu_ms, wall_ms, had_company| {
            let [cpu, wall] = [cpu_ms, wall_ms].map(Duration::from_millis);
            let limits = Limits {
                cpu_ms: 1000,
                memory_bytes: 0,
                output_bytes: 0,
            };
            Retries::new(limits, had_company).after(
                ending,
                Usage {
                    cpu,
                    wall,
                    memory_kib: 0,
                },
            )
        };
        let alone = Some(Retry::Alone(Duration::from_secs(1) + START_UP));
        assert_eq!(retry(Ending::Exited(0), 1100, 1100, true), alone);
        assert_eq!(retry(Ending::Exited(0), 1100, 1100, false), None);
        assert_eq!(retry(Ending::Exited(0), 900, 900, true), None);
        assert_eq!(retry(Ending::CpuLimit, 1500, 1500, true), None);
        assert_eq!(retry(Ending::WallLimit, 20, 3010, true), None);
        assert_eq!(
            retry(Ending::WallLimit, 20, 9000, false),
            Some(Retry::AmongOthers)
        );
        assert_eq!(
            retry(Ending::WallLimit, 900, 3010, false),
            Some(Retry::AmongOthers)
        );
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
