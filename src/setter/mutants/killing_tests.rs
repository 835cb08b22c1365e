//! Runs a program on a problem's tests only as far as it takes to learn which kill it.
//!
//! Tests that have killed the most go first, so most mutants die within a few
//! runs. The order changes the cost alone: whether none, one or several tests
//! kill a program is the same in any order.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::judge::{Context, TestRunner};
use crate::language::Program;
use crate::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KilledBy {
    None,
    /// By this test, and by no other.
    Only(usize),
    Several,
}

pub struct KillSearch<'a> {
    cx: &'a Context,
    problem: &'a Problem,
    kills: Vec<AtomicUsize>,
}

impl<'a> KillSearch<'a> {
    pub fn new(cx: &'a Context, problem: &'a Problem) -> Self {
        Self {
            cx,
            problem,
            kills: problem.tests.iter().map(|_| AtomicUsize::new(0)).collect(),
        }
    }

    /// `name` says what `program` is, should the checker fail on its output.
    pub fn killed_by(&self, program: &Program, name: &str) -> Result<KilledBy> {
        let mut order: Vec<usize> = (0..self.kills.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(self.kills[index].load(Ordering::Relaxed)));
        let mut test_runner = TestRunner::new(self.cx, self.problem, program)?;
        let mut killed_by = KilledBy::None;
        let mut warned = false;
        for index in order {
            let result = test_runner.run(&self.problem.tests[index])?;
            match result.verdict {
                Verdict::Accepted => {}
                Verdict::JudgeError if warned => {}
                Verdict::JudgeError => {
                    warned = true;
                    self.cx
                        .warn(&format!("judge error on {name}: {}", result.message));
                }
                _ => {
                    self.kills[index].fetch_add(1, Ordering::Relaxed);
                    if killed_by != KilledBy::None {
                        return Ok(KilledBy::Several);
                    }
                    killed_by = KilledBy::Only(index);
                }
            }
        }
        Ok(killed_by)
    }
}
