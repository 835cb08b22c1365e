//! Runs a plain folder's inputs that have no answer, apart from the tests that can be judged.
//!
//! Such an input can fail, by a crash or a limit. It can never pass.

use std::fs;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Judgement, TestResult, Verdict};
use crate::judge::{self, Context, Options};
use crate::language::Source;
use crate::problem::{Member, Origin, Problem, Test};

/// Takes the inputs that nothing can answer out of `problem`.
pub fn take_from(problem: &mut Problem) -> Vec<Test> {
    let can_go_without = problem.origin == Origin::PlainFolder
        && problem.references.is_empty()
        && problem.interactor.is_none()
        && problem.passes <= 1
        && !problem.scored;
    if !can_go_without || problem.tests.iter().all(|test| test.answer.is_some()) {
        return Vec::new();
    }
    let tests = std::mem::take(&mut problem.tests).into_iter();
    let (answered, unanswered) = tests.partition(|test| test.answer.is_some());
    set_tests(problem, answered);
    unanswered
}

fn set_tests(problem: &mut Problem, tests: Vec<Test>) {
    problem.tree.members = (0..tests.len()).map(Member::Test).collect();
    problem.tests = tests;
}

/// Whether `--test NAME` means this input.
pub fn is_named(test: &Test, name: &str) -> bool {
    let name = name.strip_suffix(".in").unwrap_or(name);
    test.name == name || test.name.ends_with(&format!("/{name}"))
}

/// Runs them all against an empty answer, so `AC` and `WA` both mean only that a run ended well.
pub fn run(
    cx: &Context,
    problem: &Problem,
    mut inputs: Vec<Test>,
    source: &Source,
    options: &Options,
) -> Result<Judgement> {
    let folder = cx.cache.temp_dir()?;
    let nothing = folder.path().join("empty");
    fs::write(&nothing, "").or_judge("write", &nothing)?;
    for input in &mut inputs {
        input.answer = Some(nothing.clone());
        input.checker_args.clear();
    }
    let mut problem = problem.clone();
    problem.checkers.clear();
    set_tests(&mut problem, inputs);
    let options = Options {
        all: true,
        only: Vec::new(),
        ..options.clone()
    };
    judge::judge(cx, &problem, source, &options)
}

/// Joins their runs to the judgement of the other tests, if there are any.
/// Gives the judgement, and the runs that ended well and so are no part of it.
pub fn join(judged: Option<Judgement>, mut ran: Judgement) -> (Judgement, Vec<TestResult>) {
    let ended_well =
        |test: &TestResult| matches!(test.verdict, Verdict::Accepted | Verdict::WrongAnswer);
    let tests = std::mem::take(&mut ran.tests).into_iter();
    let (unchecked, failed): (Vec<_>, Vec<_>) = tests.partition(ended_well);
    if matches!(ran.verdict, Verdict::CompileError | Verdict::JudgeError) {
        return (ran, Vec::new());
    }
    let mut judgement = judged.unwrap_or(Judgement {
        verdict: Verdict::Accepted,
        score: 0.0,
        total_tests: 0,
        ..ran
    });
    if let Some(first) = failed.first().filter(|_| judgement.verdict.is_accepted()) {
        judgement.verdict = first.verdict;
        judgement.package_verdict = first.verdict;
        judgement.score = 0.0;
    }
    judgement.total_tests += failed.len();
    judgement.tests.extend(failed);
    (judgement, unchecked)
}

/// Why there is no verdict when only such inputs ran.
pub fn nothing_judged(first: &str) -> Diagnostic {
    Diagnostic::input(format!("`{first}` has no answer, so nothing was judged"))
        .fix("add its `.ans` file, or name a correct solution with `--ref SOURCE`")
}
