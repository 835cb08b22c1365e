//! Copies of a problem with other tests in place of its own, to measure or extend those.

use super::candidate::GenerationContext;
use super::drawing::{GeneratorVersion, SetBudget, SetPlan};
use super::lockfile::TestSet;
use super::lookup::{self, DEFAULT_SEED};
use super::recipe::{self, Recipe};
use super::{answers, generate, generator_1, grouping};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::judge::Context;
use crate::problem::{self, Member, Problem, Test};
use crate::search::validity;

/// Generator 1 costs no search, and draws more large inputs.
fn unsearched(seed: u64) -> SetPlan {
    SetPlan {
        seed,
        generator: GeneratorVersion::One,
        budget: SetBudget::default(),
    }
}

/// `problem` with as many uniform random tests in place of all of its own, for comparison.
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
        .with(GeneratorVersion::One.full_name())
        .with(&recipe.hash)
        .with(count.to_string());
    let key = recipe::with_validators(cx, key, problem);
    let folder = cx.cache.get_or_fill("uniform", &key, |folder| {
        let spec = &validity::restrict(cx, problem, spec.clone(), None)?;
        let generation = GenerationContext::new(cx, problem, Some(spec))?;
        let candidates = generator_1::draw_uniform(&generation, spec, DEFAULT_SEED, count)?;
        generate::store(candidates, &recipe, unsearched(DEFAULT_SEED), folder).map(drop)
    })?;
    with_only(problem, &TestSet::cached(folder)?)
}

/// `problem` with the tests of another seed in place of its own, if it generates any.
pub fn with_other_tests(cx: &Context, problem: &Problem, seed: u64) -> Result<Option<Problem>> {
    let Some(recipe) = Recipe::of(cx, problem)? else {
        return Ok(None);
    };
    let set = lookup::find_or_generate(cx, problem, &recipe, &[], unsearched(seed))?;
    with_only(problem, &set).map(Some)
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

/// Adds `test` to any complete problem, with the reference's answer. False if its spec refuses the input.
#[cfg(feature = "grade")]
pub fn add_input(
    cx: &Context,
    problem: &mut Problem,
    spec: &crate::spec::Spec,
    test: Test,
) -> Result<bool> {
    let checker_args = problem.secret_args.clone();
    let is_added = grouping::add_one(
        problem,
        spec,
        Test {
            checker_args,
            ..test
        },
    )?;
    answers::fill(cx, problem)?;
    Ok(is_added)
}

fn with_only(problem: &Problem, set: &TestSet) -> Result<Problem> {
    let mut problem = without_tests(problem);
    grouping::add_tests(&mut problem, None, set)?;
    Ok(problem)
}
