//! Measures the margin on each side of the time limit.

use super::json::{Check, Margin, TimeLimit};
use crate::base::model::Verdict;
use crate::base::text;
use crate::problem::{Bound, Problem, Severity};
use crate::testset::jury::{JurySubmission, slowest_runs, time_taken};

pub const CHECK_NAME: &str = "time limit";

fn least_margin(problem: &Problem, jury: &[JurySubmission], bound: Bound) -> Option<Margin> {
    let limit = problem.limits.cpu_ms as f64;
    let margins = slowest_runs(jury, bound, |_| true)
        .into_iter()
        .map(|(submission, run)| {
            let cpu_ms = time_taken(run);
            let (factor, wanted) = match bound {
                Bound::Lower => (limit / cpu_ms.max(1.0), problem.timing.accepted_factor),
                Bound::Upper => (cpu_ms / limit, problem.timing.slow_factor),
            };
            Margin {
                path: submission.name.to_owned(),
                test: run.name.clone(),
                cpu_ms,
                stopped: run.verdict == Verdict::TimeLimit,
                factor,
                wanted,
            }
        });
    margins.min_by(|a, b| a.factor.total_cmp(&b.factor))
}

impl TimeLimit {
    pub(super) fn of(problem: &Problem, derived: bool, jury: &[JurySubmission]) -> Self {
        Self {
            cpu_ms: problem.limits.cpu_ms,
            derived,
            below: least_margin(problem, jury, Bound::Lower),
            above: least_margin(problem, jury, Bound::Upper),
        }
    }

    /// Too small a margin is a warning: it depends on the machine, and changes no verdict here.
    pub(super) fn check(&self, problem: &Problem) -> Check {
        let mut check = Check::new(CHECK_NAME);
        let factor = problem.timing.accepted_factor;
        let origin = match (self.derived, &self.below) {
            (false, _) => String::new(),
            (true, Some(_)) => format!(", derived: {factor} × the slowest run, rounded up"),
            (true, None) => ", a stand-in".into(),
        };
        check.summary = format!("{} s{origin}", text::number(self.cpu_ms as f64 / 1000.0, 3));
        if self.below.is_none() {
            check.skip("no accepted submission was timed");
        }
        for (side, margin) in [("below", &self.below), ("above", &self.above)] {
            if let Some(margin) = margin
                && margin.factor < margin.wanted * 0.99
            {
                let words = format!("{} leaves too little room {side} the limit", margin.path);
                check.note(Severity::Warning, words);
            }
        }
        check
    }
}
