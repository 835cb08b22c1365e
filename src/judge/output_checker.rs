//! Decides whether an output is right, by comparison or by the problem's checkers.

use std::fs::File;
use std::path::Path;

use super::CheckResult;
use super::Context;
use super::checker_program::{Checker, Pass};
use super::cms_outcome;
use super::compare::{self, Rules};
use super::testlib::Credit;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::Verdict;
use crate::language::Program;
use crate::problem::{Problem, Test};

pub struct OutputChecker {
    checkers: Vec<Checker>,
    /// Set where the output is a manager's own verdict.
    managers_credit: Option<Credit>,
    accepts_all: bool,
}

impl OutputChecker {
    /// For outputs that no program printed.
    pub fn new(cx: &Context, problem: &Problem) -> Result<Self> {
        Self::with(cx, problem, None)
    }

    /// For the outputs of `solution`, whose files a checker may look at.
    pub fn for_solution(cx: &Context, problem: &Problem, solution: &Program) -> Result<Self> {
        Self::with(cx, problem, Some(solution))
    }

    fn with(cx: &Context, problem: &Problem, solution: Option<&Program>) -> Result<Self> {
        let checkers = problem
            .checkers
            .iter()
            .map(|checker| Checker::new(cx, problem, checker, "checker", solution));
        Ok(Self {
            checkers: checkers.collect::<Result<_>>()?,
            managers_credit: problem.manager_decides().then(|| Credit::of(problem)),
            accepts_all: false,
        })
    }

    /// Checks an output. A checker's own failure is a judge error.
    pub fn check(&mut self, test: &Test, output: &Path) -> Result<CheckResult> {
        self.check_pass(
            Pass {
                test,
                previous: None,
            },
            output,
        )
    }

    pub(super) fn accept_all(&mut self) {
        self.accepts_all = true;
    }

    pub(super) fn reads_managers_verdict(&self) -> bool {
        self.managers_credit.is_some()
    }

    pub(super) fn has_checkers(&self) -> bool {
        !self.checkers.is_empty()
    }

    pub(super) fn check_pass(&mut self, pass: Pass, output: &Path) -> Result<CheckResult> {
        if self.accepts_all {
            return Ok(CheckResult::accepted());
        }
        if let Some(credit) = &self.managers_credit {
            let reply = cms_outcome::start_of(output)?;
            return cms_outcome::read(&reply, credit, pass.test).map_err(|cause| {
                Diagnostic::judge(format!("the manager failed on test `{}`", pass.test.name))
                    .cause(cause)
            });
        }
        if self.checkers.is_empty() {
            return compare(pass.test, output);
        }
        let mut kept = CheckResult::accepted();
        for checker in &mut self.checkers {
            let check = checker.check(pass, output)?;
            if !check.verdict.is_accepted() {
                return Ok(check);
            }
            kept = CheckResult {
                award: check.award.or(kept.award),
                next_pass: check.next_pass.or(kept.next_pass),
                ..check
            };
        }
        Ok(kept)
    }
}

fn compare(test: &Test, output: &Path) -> Result<CheckResult> {
    let answer = test.answer.as_ref().ok_or_else(|| {
        Diagnostic::input(format!("test `{}` has no answer", test.name))
            .in_file(&test.input)
            .fix("add an .ans file beside it, or name a solution with --ref")
    })?;
    let rules = Rules::parse(&test.checker_args)?;
    let mut expected = File::open(answer).or_input("read", answer)?;
    let mut actual = File::open(output).or_judge("read", output)?;
    Ok(
        match compare::compare(&mut actual, &mut expected, &rules).or_judge("read", answer)? {
            None => CheckResult::accepted(),
            Some(mismatch) if mismatch.is_crash => {
                CheckResult::failed(Verdict::RuntimeError, mismatch.message)
            }
            Some(mismatch) => CheckResult {
                difference: mismatch.difference,
                ..CheckResult::failed(Verdict::WrongAnswer, mismatch.message)
            },
        },
    )
}
