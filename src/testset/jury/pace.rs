//! Decides when timing a solution that is far slower than another has taken long enough.

/// A run is slow if it takes this many times as long as the quickest accepted solution ever does,
const SLOW_FACTOR: f64 = 10.0;
/// and this long.
const SLOW_MS: f64 = 3000.0;
/// What one solution's slow runs may take together.
const BUDGET_MS: f64 = 30_000.0;
/// How many of the largest tests still run after that, since they likely set the limit.
const LARGEST_KEPT: usize = 2;

pub struct Pace {
    /// `None` where every test must run.
    slow_ms: Option<f64>,
    spent_ms: f64,
}

impl Pace {
    /// `quickest_ms` is the slowest run of the quickest accepted solution so far.
    pub fn new(quickest_ms: Option<f64>) -> Self {
        Self {
            slow_ms: quickest_ms.map(|ms| SLOW_MS.max(SLOW_FACTOR * ms)),
            spent_ms: 0.0,
        }
    }

    pub fn note(&mut self, cpu_ms: f64) {
        if self.slow_ms.is_some_and(|slow| cpu_ms > slow) {
            self.spent_ms += cpu_ms;
        }
    }

    /// Whether to run a test, given how many have larger inputs.
    pub fn allows(&self, larger_tests: usize) -> bool {
        self.spent_ms < BUDGET_MS || larger_tests < LARGEST_KEPT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Which of 40 tests run, if each takes `cpu_ms`.
    fn runs(quickest_ms: Option<f64>, cpu_ms: f64) -> Vec<usize> {
        let mut pace = Pace::new(quickest_ms);
        let is_run = |test: &usize| {
            let is_allowed = pace.allows(39 - test);
            pace.note(if is_allowed { cpu_ms } else { 0.0 });
            is_allowed
        };
        (0..40).filter(is_run).collect()
    }

    #[test]
    fn only_a_solution_far_slower_than_another_is_cut_short_and_it_keeps_its_largest_tests() {
        assert_eq!(runs(Some(100.0), 12_000.0), [0, 1, 2, 38, 39]);
        for (quickest_ms, cpu_ms) in [
            (None, 12_000.0),
            (Some(2000.0), 12_000.0),
            (Some(1.0), 2500.0),
        ] {
            assert_eq!(runs(quickest_ms, cpu_ms).len(), 40);
        }
    }
}
