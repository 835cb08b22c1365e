//! Pauses this process's other work for a moment, so that a doubtful timeout can be run alone.
//!
//! Every wait here is bounded. A pause ends on time even if its run sleeps, it does
//! not wait long for a sleeper to finish, and work that was held back gets as long
//! again before the next pause.

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crate::base::threads::lock;

/// Its methods must not be nested.
#[derive(Default)]
pub struct RunLock {
    state: Mutex<State>,
    changed: Condvar,
    /// The lock that this one stands in for, if it is a guest.
    host: Option<Arc<RunLock>>,
}

#[derive(Default)]
struct State {
    running: usize,
    started: u64,
    /// No new work starts until then.
    paused_until: Option<Instant>,
    /// No new pause starts until then.
    next_pause: Option<Instant>,
    /// Whether the present pause has held anything back.
    held_back: bool,
}

impl RunLock {
    /// For work that counts as company for `host`'s, but never pauses it.
    #[cfg(feature = "web")]
    pub fn guest_of(host: Arc<Self>) -> Self {
        Self {
            host: Some(host),
            ..Self::default()
        }
    }

    #[cfg(feature = "web")]
    pub fn is_paused(&self) -> bool {
        time_left(lock(&self.state).paused_until).is_some()
    }

    /// Runs `work` beside whatever else is running, and says if anything was.
    pub fn among_others<T>(&self, work: impl FnOnce() -> T) -> (T, bool) {
        if let Some(host) = &self.host {
            return host.among_others(work);
        }
        let mut state = lock(&self.state);
        while let Some(left) = time_left(state.paused_until) {
            state.held_back = true;
            state = self.wait(state, left);
        }
        let had_company_at_start = state.running > 0;
        state.running += 1;
        state.started += 1;
        let number = state.started;
        drop(state);

        let result = work();
        let mut state = lock(&self.state);
        state.running -= 1;
        self.changed.notify_all();
        (result, had_company_at_start || state.started > number)
    }

    /// Runs `work`, which should need at most `length`, with no new work starting meanwhile.
    /// What is running already gets that long to finish.
    pub fn alone<T>(&self, length: Duration, work: impl FnOnce() -> T) -> T {
        if let Some(host) = &self.host {
            return host.among_others(work).0;
        }
        let mut state = lock(&self.state);
        while let Some(left) = time_left(state.paused_until.max(state.next_pause)) {
            state = self.wait(state, left);
        }
        let began = Instant::now();
        state.paused_until = Some(began + length * 2);
        state.held_back = false;
        while state.running > 0
            && let Some(left) = time_left(Some(began + length))
        {
            state = self.wait(state, left);
        }
        let until = Some(Instant::now() + length);
        state.paused_until = until;
        state.running += 1;
        state.started += 1;
        drop(state);

        let result = work();
        let mut state = lock(&self.state);
        state.running -= 1;
        // If the work outlasted its pause, another may have begun.
        if state.paused_until == until {
            state.paused_until = None;
            if state.held_back {
                state.next_pause = Some(Instant::now() + began.elapsed().min(length * 2));
            }
        }
        self.changed.notify_all();
        result
    }

    fn wait<'a>(&self, state: MutexGuard<'a, State>, most: Duration) -> MutexGuard<'a, State> {
        let waited = self.changed.wait_timeout(state, most);
        waited.unwrap_or_else(PoisonError::into_inner).0
    }
}

fn time_left(until: Option<Instant>) -> Option<Duration> {
    until?.checked_duration_since(Instant::now())
}

#[cfg(test)]
mod tests {
    use std::sync::mpsc::channel;

    use super::*;

    const SHORT: Duration = Duration::from_millis(20);

    /// Each of these would wait for ever under a plain lock.
    #[test]
    fn neither_a_sleeping_run_nor_a_sleeping_retry_holds_the_other_up() {
        let run_lock = RunLock::default();
        let inside_a_run = run_lock.among_others(|| run_lock.alone(SHORT, || 1));
        assert_eq!(inside_a_run, (1, true));
        let inside_a_retry = run_lock.alone(SHORT, || run_lock.among_others(|| 2));
        assert_eq!(inside_a_retry, (2, true));
    }

    #[test]
    fn new_work_waits_for_a_retry_to_end() {
        let run_lock = RunLock::default();
        let (sender, order) = channel();
        std::thread::scope(|scope| {
            run_lock.alone(Duration::from_secs(600), || {
                scope.spawn(|| run_lock.among_others(|| sender.send("other")));
                while !lock(&run_lock.state).held_back {
                    std::thread::yield_now();
                }
                sender.send("retry").unwrap();
            });
        });
        assert_eq!(Vec::from_iter(order.try_iter()), ["retry", "other"]);
    }
}
