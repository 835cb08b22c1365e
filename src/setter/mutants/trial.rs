//! Runs a program on a problem's tests only as far as it takes to learn which catch it.
//!
//! Tests that have caught the most go first, so most mutants die within a few
//! runs. The order changes the cost alone: whether none, one or several tests
//! catch a program is the same in any order.

use std::cmp::Reverse;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::judge::{Context, TestRunner};
use crate::language::Program;
use crate::problem::Problem;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Caught {
    Never,
    /// By this test, and by no other.
    Only(usize),
    Often,
}

pub struct Court<'a> {
    cx: &'a Context,
    problem: &'a Problem,
    catches: Vec<AtomicUsize>,
}

impl<'a> Court<'a> {
    pub fn new(cx: &'a Context, problem: &'a Problem) -> Self {
        Self {
            cx,
            problem,
            catches: problem.tests.iter().map(|_| AtomicUsize::new(0)).collect(),
        }
    }

    /// `name` says what `program` is, should the checker fail on its output.
    pub fn try_program(&self, program: &Program, name: &str) -> Result<Caught> {
        let mut order: Vec<usize> = (0..self.catches.len()).collect();
        order.sort_by_cached_key(|&index| Reverse(self.catches[index].load(Ordering::Relaxed)));
        let mut test_runner = TestRunner::new(self.cx, self.problem, program)?;
        let (mut caught, mut warned) = (Caught::Never, false);
        for index in order {
            let result = test_runner.run(&self.problem.tests[index])?;
            match result.verdict {
                Verdict::Accepted => {}
                Verdict::JudgeError if std::mem::replace(&mut warned, true) => {}
                Verdict::JudgeError => self
                    .cx
                    .warn(&format!("judge error on {name}: {}", result.message)),
                _ => {
                    self.catches[index].fetch_add(1, Ordering::Relaxed);
                    if caught != Caught::Never {
                        return Ok(Caught::Often);
                    }
                    caught = Caught::Only(index);
                }
            }
        }
        Ok(caught)
    }
}
