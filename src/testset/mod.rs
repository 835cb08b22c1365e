//! Turns a problem's input spec and reference into tests.
//!
//! The same problem and seed give the same bytes on any machine, with any
//! number of threads. A lockfile of hashes holds cairn to that: tests that
//! differ from their lock are an error, never a silent replacement.

mod answers;
mod attach;
mod boundary;
mod classes;
mod draw;
mod folder;
mod generate;
mod lock;
mod obtain;
mod oracle;
mod plan;
pub mod prepare;
pub mod problem_list;
mod programs;
mod publish;
mod recipe;

use std::path::PathBuf;

pub use self::lock::LOCK_FILE;
pub use self::publish::{Published, Request, publish};
use self::recipe::Recipe;
pub use self::recipe::{EQUIVALENT_MUTANTS, GENERATORS, KEPT_INPUTS, read_settings};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::judge::Context;
use crate::problem::{self, Member, Problem, Test};
use crate::spec::Spec;

/// Adds generated tests and subtask groups, and fills in missing answers.
///
/// With no `seed`, the lockfile's is used.
pub fn complete(cx: &Context, problem: &mut Problem, seed: Option<u64>) -> Result<()> {
    let recipe =
        Recipe::of(cx, problem)?.filter(|recipe| attach::has_room(problem, recipe.spec.as_ref()));
    if let Some(recipe) = recipe {
        let locks = obtain::find_locks(problem, &recipe)?;
        let set = obtain::obtain(cx, problem, &recipe, &locks, seed)?;
        if let Some(words) = obtain::staleness(&set, &locks) {
            cx.warn(&words);
        }
        attach::attach(problem, recipe.spec.as_ref(), &set)?;
        attach::refuse_empty_groups(problem)?;
    }
    answers::fill(cx, problem)
}

/// Says what differs when the tests are made a second time; nothing, if all is well.
pub fn check_determinism(
    cx: &Context,
    problem: &Problem,
    seed: Option<u64>,
) -> Result<Vec<String>> {
    match Recipe::of(cx, problem)?.filter(|recipe| attach::has_room(problem, recipe.spec.as_ref()))
    {
        Some(recipe) => obtain::check_again(cx, problem, &recipe, seed),
        None => Ok(Vec::new()),
    }
}

/// `problem` with as many uniform random tests in place of all of its own: a yardstick.
pub fn with_uniform_tests(cx: &Context, problem: &Problem) -> Result<Problem> {
    let no_spec = || {
        Diagnostic::input(format!(
            "`{}` has no input spec to draw uniform tests from",
            problem.id
        ))
        .fix("describe the input in generators/input.spec")
    };
    let recipe = Recipe::of(cx, problem)?.ok_or_else(no_spec)?;
    let spec = recipe.spec.as_ref().ok_or_else(no_spec)?;
    let count = problem.tests.len();
    let key = Key::new()
        .with(generate::generator_version())
        .with(&recipe.hash)
        .with(count.to_string());
    let folder = cx.cache.get_or_fill("uniform", &key, |folder| {
        let workshop = oracle::Workshop::new(cx, problem, Some(spec))?;
        let drafts = draw::uniform(&workshop, spec, obtain::DEFAULT_SEED, count)?;
        generate::store(drafts, &recipe, obtain::DEFAULT_SEED, folder).map(drop)
    })?;
    with_only(problem, &obtain::Set::cached(folder)?)
}

/// `problem` with the tests of another seed in place of its own, if it generates any.
pub fn with_other_tests(cx: &Context, problem: &Problem, seed: u64) -> Result<Option<Problem>> {
    let generate = |recipe| {
        with_only(
            problem,
            &obtain::obtain(cx, problem, &recipe, &[], Some(seed))?,
        )
    };
    Recipe::of(cx, problem)?.map(generate).transpose()
}

/// `problem` as a pass-fail one with no tests.
pub fn without_tests(problem: &Problem) -> Problem {
    Problem {
        tests: Vec::new(),
        tree: problem::empty_problem("").tree,
        scored: false,
        ..problem.clone()
    }
}

/// Adds `test` to a pass-fail problem, with the reference's answer.
pub fn add_test(cx: &Context, problem: &mut Problem, test: Test) -> Result<()> {
    problem.tree.members.push(Member::Test(problem.tests.len()));
    problem.tests.push(Test {
        checker_args: problem.secret_args.clone(),
        ..test
    });
    answers::fill(cx, problem)
}

fn with_only(problem: &Problem, set: &obtain::Set) -> Result<Problem> {
    let mut problem = without_tests(problem);
    attach::attach(&mut problem, None, set)?;
    Ok(problem)
}

/// Where `gen` writes unless told otherwise, and `judge` looks first.
fn default_folder(problem: &Problem) -> PathBuf {
    PathBuf::from("testcases").join(&problem.id)
}

/// Validates `input`, and gives its size and the subtasks that it counts in.
fn place(spec: &Spec, input: &[u8]) -> Result<(u64, Vec<usize>)> {
    let instance = spec.read(input)?;
    let subtasks = spec.subtasks_of(&instance);
    if subtasks.is_empty() && !spec.subtasks().is_empty() {
        return Err(
            Diagnostic::input("the input meets the condition of no subtask")
                .fix("add a subtask with no condition to the spec, or change the input"),
        );
    }
    Ok((instance.size(), subtasks))
}
