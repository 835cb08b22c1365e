//! Decides whether an output is right, by comparison or by the problem's checkers.

use std::fs::File;
use std::path::Path;

use super::Context;
use super::checker::{Checker, NextPass, Pass};
use crate::check::{self, Rules};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::model::{Award, Difference, Verdict};
use crate::package::{Problem, Test};

pub struct Mark {
    pub verdict: Verdict,
    pub message: String,
    pub award: Option<Award>,
    pub difference: Option<Difference>,
    pub(super) next_pass: Option<NextPass>,
}

impl Mark {
    pub(super) fn accepted() -> Self {
        Self {
            verdict: Verdict::Accepted,
            message: String::new(),
            award: None,
            difference: None,
            next_pass: None,
        }
    }

    pub(super) fn failed(verdict: Verdict, message: String) -> Self {
        Self { verdict, message, ..Self::accepted() }
    }
}

pub struct Marker {
    checkers: Vec<Checker>,
}

impl Marker {
    pub fn new(cx: &Context, problem: &Problem) -> Result<Self> {
        let checkers = problem.checkers.iter().map(|checker| Checker::new(cx, problem, checker, "checker"));
        Ok(Self { checkers: checkers.collect::<Result<_>>()? })
    }

    /// Marks an output. A checker's own failure is a judge error.
    pub fn mark(&mut self, test: &Test, output: &Path) -> Result<Mark> {
        self.mark_pass(Pass { test, previous: None }, output)
    }

    pub(super) fn has_checkers(&self) -> bool {
        !self.checkers.is_empty()
    }

    pub(super) fn mark_pass(&mut self, pass: Pass, output: &Path) -> Result<Mark> {
        if self.checkers.is_empty() {
            return compare(pass.test, output);
        }
        let mut kept = Mark::accepted();
        for checker in &mut self.checkers {
            let mark = checker.check(pass, output)?;
            if !mark.verdict.is_accepted() {
                return Ok(mark);
            }
            kept = Mark {
                award: mark.award.or(kept.award),
                next_pass: mark.next_pass.or(kept.next_pass),
                ..mark
            };
        }
        Ok(kept)
    }
}

fn compare(test: &Test, output: &Path) -> Result<Mark> {
    let answer = test.answer.as_ref().ok_or_else(|| {
        Diagnostic::input(format!("test `{}` has no answer", test.name))
            .in_file(&test.input)
            .fix("add an .ans file beside it, or name a solution with --ref")
    })?;
    let rules = Rules::parse(&test.checker_args)?;
    let mut expected = File::open(answer).or_input("read", answer)?;
    let mut actual = File::open(output).or_judge("read", output)?;
    Ok(match check::compare(&mut actual, &mut expected, &rules).or_judge("read", answer)? {
        None => Mark::accepted(),
        Some(mismatch) => {
            Mark { difference: mismatch.difference, ..Mark::failed(Verdict::WrongAnswer, mismatch.message) }
        }
    })
}
