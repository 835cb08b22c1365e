//! One of the jury's submissions, and its runs so far.
//!
//! Runs are kept as they were measured, often under a looser limit than the
//! problem's. Their verdicts under the real limit follow from their times.

use std::collections::HashMap;

use super::expectation::{self, Scoped};
use super::{Cell, Outcome, inputs};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{GroupResult, TestResult, Verdict};
use crate::base::text;
use crate::judge::{self, Context};
use crate::language::JuryProgram;
use crate::language::{Build, Program, Source};
use crate::problem::{Bound, Member, Overall, Package, Problem, Rule, Submission};

pub struct Trial<'a> {
    pub submission: &'a Submission,
    pub state: State,
    pub rules: Vec<Scoped>,
    /// By the index of the test.
    pub runs: Vec<Option<TestResult>>,
}

pub enum State {
    Ready(Box<Source>, Program),
    Skipped(String),
    /// A compile error or a judge error, and its cause.
    Stopped(Verdict, String),
}

/// How a trial compares with its expectation.
pub struct Standing {
    pub root: GroupResult,
    pub miss: Option<String>,
    /// Whether it passes only by the legacy format's wording.
    pub by_wording: bool,
}

impl<'a> Trial<'a> {
    /// Compiles the submission.
    pub fn new(
        cx: &Context,
        package: &Package,
        submission: &'a Submission,
        pypy: bool,
    ) -> Result<Self> {
        let problem = &package.problem;
        if !submission.expectation.is_stated() {
            return Ok(Self::skipped(
                package,
                submission,
                "the package does not say what to expect of it",
            ));
        }
        let build = || {
            let mut source = judge::read_jury_source(cx, problem, &submission.program)?;
            if pypy && source.language() == "python" {
                let program = JuryProgram {
                    language: Some("pypy".into()),
                    ..submission.program.clone()
                };
                source = judge::read_jury_source(cx, problem, &program)?;
            }
            judge::build(cx, problem, &source, false).map(|build| (source, build))
        };
        let state = match build() {
            Ok((source, Build::Built(program))) => State::Ready(Box::new(source), program),
            Ok((_, Build::Failed(message))) => State::Stopped(Verdict::CompileError, message),
            Err(error) if error.fault() == Fault::Input => {
                let path = format!("`{}`", submission.program.path.display());
                State::Skipped(error.details().message.replace(&path, "it"))
            }
            Err(error) => return Err(error),
        };
        let rules = submission
            .expectation
            .rules
            .iter()
            .map(|rule| scope(package, rule))
            .collect();
        Ok(Self {
            state,
            rules,
            ..Self::skipped(package, submission, "")
        })
    }

    pub fn skipped(package: &Package, submission: &'a Submission, why: &str) -> Self {
        let runs = vec![None; package.problem.tests.len()];
        Self {
            submission,
            state: State::Skipped(why.into()),
            rules: Vec::new(),
            runs,
        }
    }

    pub fn is_ready(&self) -> bool {
        matches!(self.state, State::Ready(..))
    }

    /// Skips the submission, since the problem's own programs can't judge it.
    pub fn give_up(&mut self, obstacle: &Diagnostic) {
        if self.is_ready() {
            self.state = State::Skipped(format!(
                "it can't be judged: {}",
                obstacle.details().message
            ));
        }
    }

    /// Judges it under a limit of `cpu_ms`, and keeps the runs.
    pub fn judge(
        &mut self,
        cx: &Context,
        problem: &Problem,
        cpu_ms: u64,
        options: &judge::Options,
    ) -> Result<()> {
        let State::Ready(source, _) = &self.state else {
            return Ok(());
        };
        let mut problem = problem.clone();
        problem.limits.cpu_ms = cpu_ms;
        let judgement = judge::judge(&cx.quiet(), &problem, source, options)?;
        let mut by_name: HashMap<_, _> = judgement
            .tests
            .into_iter()
            .map(|run| (run.name.clone(), run))
            .collect();
        for (test, slot) in problem.tests.iter().zip(&mut self.runs) {
            *slot = by_name.remove(&test.name).or(slot.take());
        }
        if matches!(
            judgement.verdict,
            Verdict::JudgeError | Verdict::CompileError
        ) {
            self.state = State::Stopped(judgement.verdict, judgement.message);
        }
        Ok(())
    }

    /// The runs, as they stand under the problem's time limit.
    pub fn results(&self, problem: &Problem) -> Vec<Option<TestResult>> {
        self.runs
            .iter()
            .map(|run| run.as_ref().map(|run| retime(run, problem.limits.cpu_ms)))
            .collect()
    }

    /// For each rule that bounds the time limit so, the tests that it speaks of.
    pub fn bounds(&self, bound: Bound) -> Vec<Vec<bool>> {
        let whole = expectation::folder_bound(&self.submission.expectation) == Some(bound);
        let scopes = self
            .rules
            .iter()
            .filter(|scoped| scoped.rule.bound() == Some(bound));
        scopes
            .map(|scoped| scoped.covers.clone())
            .chain(whole.then(|| vec![true; self.runs.len()]))
            .collect()
    }

    /// The rule to fall back on, where a legacy folder's verdict is not the overall one.
    pub fn wording(&self) -> Option<Scoped> {
        let rule = expectation::legacy_wording(&self.submission.expectation)?;
        Some(Scoped {
            rule,
            covers: vec![true; self.runs.len()],
        })
    }

    pub fn standing(&self, cx: &Context, problem: &Problem) -> Result<Standing> {
        let results = self.results(problem);
        let root = judge::score(
            cx,
            problem,
            &results.iter().flatten().cloned().collect::<Vec<_>>(),
        )?;
        let overall = self.submission.expectation.overall.as_ref();
        let miss = overall
            .and_then(|overall| expectation::overall_miss(problem, overall, &results, &root));
        let by_wording = miss.is_some()
            && self
                .wording()
                .is_some_and(|rule| rule.miss(&results, &root).is_none());
        let miss = miss.filter(|_| !by_wording).or_else(|| {
            self.rules
                .iter()
                .find_map(|rule| rule.miss(&results, &root))
        });
        Ok(Standing {
            root,
            miss,
            by_wording,
        })
    }

    pub fn outcome(&self, cx: &Context, problem: &Problem) -> Outcome {
        let expectation = &self.submission.expectation;
        let results = self.results(problem);
        let cell = |result: &TestResult| Cell {
            verdict: result.verdict,
            cpu_ms: result.cpu_ms,
        };
        let outcome = Outcome {
            path: self.submission.name.clone(),
            expected: expectation::label(expectation),
            cpu_ms: results
                .iter()
                .flatten()
                .map(|result| result.cpu_ms)
                .fold(0.0, f64::max),
            tests: results
                .iter()
                .map(|result| result.as_ref().map(cell))
                .collect(),
            ..Outcome::default()
        };
        let stopped = |verdict, message: &str, outcome| {
            let ok = matches!(&expectation.overall, Some(Overall::OneOf(verdicts)) if verdicts.contains(&verdict));
            Outcome {
                verdict: Some(verdict),
                ok,
                message: if ok { "" } else { message }.into(),
                ..outcome
            }
        };
        let source = match &self.state {
            State::Ready(source, _) => source,
            State::Skipped(why) => {
                return Outcome {
                    skipped: true,
                    message: why.clone(),
                    ..outcome
                };
            }
            State::Stopped(verdict, message) => return stopped(*verdict, message, outcome),
        };
        let Standing {
            root,
            miss,
            by_wording,
        } = match self.standing(cx, problem) {
            Ok(standing) => standing,
            Err(error) => return stopped(Verdict::JudgeError, &error.to_string(), outcome),
        };
        let failure = results
            .iter()
            .flatten()
            .find(|result| !result.verdict.is_accepted());
        let short =
            expectation.is_accepted() && expectation::is_best(problem, &root) == Some(false);
        let oddity = match failure {
            Some(failure) if short => format!(
                "it scores only {}, so it belongs in partially_accepted: {}",
                text::number(root.score, 6),
                expectation::describe(failure)
            ),
            Some(failure) if expectation.is_accepted() => {
                format!("{} does not count", expectation::describe(failure))
            }
            Some(failure)
                if by_wording
                    && expectation::coarse(failure.verdict).code() != outcome.expected =>
            {
                format!(
                    "a judge that stops early sees {}",
                    expectation::describe(failure)
                )
            }
            None if short => {
                format!(
                    "it passes every test, yet scores only {}",
                    text::number(root.score, 6)
                )
            }
            _ => String::new(),
        };
        Outcome {
            verdict: Some(failure.map_or(Verdict::Accepted, |failure| failure.verdict)),
            ok: miss.is_none(),
            language: Some(source.language().to_owned()),
            score: problem.scored.then_some(root.score),
            message: miss.unwrap_or(oddity),
            ..outcome
        }
    }
}

pub fn retime(run: &TestResult, limit_ms: u64) -> TestResult {
    let mut result = TestResult {
        failure: None,
        name: run.name.clone(),
        message: run.message.clone(),
        ..*run
    };
    if run.cpu_ms > limit_ms as f64 {
        let [used, limit] = [run.cpu_ms, limit_ms as f64].map(|ms| text::number(ms / 1000.0, 2));
        let at_least = if run.verdict == Verdict::TimeLimit {
            "at least "
        } else {
            ""
        };
        result.message = format!("used {at_least}{used} s of CPU time; the limit is {limit} s");
        (result.verdict, result.award) = (Verdict::TimeLimit, None);
    }
    result
}

/// A shared test lies in a scope under any of its names, or as a member of any of its groups.
fn scope(package: &Package, rule: &Rule) -> Scoped {
    let tests = &package.problem.tests;
    let mut covers = vec![rule.scope.is_none(); tests.len()];
    if let Some(glob) = &rule.scope {
        let indexes: HashMap<&str, usize> = tests
            .iter()
            .map(|test| test.name.as_str())
            .zip(0..)
            .collect();
        for case in inputs::all_cases(package)
            .iter()
            .filter(|case| glob.covers(&case.name))
        {
            indexes
                .get(case.test.as_str())
                .into_iter()
                .for_each(|&index| covers[index] = true);
        }
        let mut groups = vec![&package.problem.tree];
        while let Some(group) = groups.pop() {
            for member in &group.members {
                match member {
                    Member::Group(inner) => groups.push(inner),
                    Member::Test(index) => {
                        covers[*index] |= !group.name.is_empty() && glob.covers(&group.name)
                    }
                }
            }
        }
    }
    Scoped {
        rule: rule.clone(),
        covers,
    }
}
