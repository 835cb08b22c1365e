//! Gives a problem the tests and answers that it does not store.

use super::drawing::Drawing;
use super::recipe::Recipe;
use super::reference_check::Answers;
use super::{answers, grouping, lookup};
use crate::base::diagnostic::Result;
use crate::judge::Context;
use crate::problem::Problem;

/// Adds generated tests and subtask groups, and fills in missing answers.
///
/// With no `seed`, the lockfile's is used.
pub fn add_missing_tests(
    cx: &Context,
    problem: &mut Problem,
    seed: Option<u64>,
    drawing: Drawing,
) -> Result<Answers> {
    let mut given = Answers::of(problem);
    if let Some(recipe) = usable_recipe(cx, problem)? {
        let locks = lookup::find_locks(problem, &recipe, drawing)?;
        let plan = lookup::plan_of(&locks, &recipe, seed, drawing);
        let set = lookup::find_or_generate(cx, problem, &recipe, &locks, plan)?;
        if let Some(warning) = lookup::stale_lock_warning(&set, &locks) {
            cx.warn(&warning);
        }
        given.add_generated(&set, &locks);
        grouping::add_tests(problem, recipe.spec.as_ref(), &set)?;
        grouping::refuse_empty_groups(problem)?;
    }
    answers::fill(cx, problem)?;
    Ok(given)
}

/// Says what differs when the tests are made a second time; nothing, if all is well.
pub fn check_determinism(
    cx: &Context,
    problem: &Problem,
    seed: Option<u64>,
    drawing: Drawing,
) -> Result<Vec<String>> {
    match usable_recipe(cx, problem)? {
        Some(recipe) => lookup::compare_two_generations(cx, problem, &recipe, seed, drawing),
        None => Ok(Vec::new()),
    }
}

/// The problem's recipe, if it has one and a place for the tests that it makes.
pub fn usable_recipe(cx: &Context, problem: &Problem) -> Result<Option<Recipe>> {
    let recipe = Recipe::of(cx, problem)?;
    Ok(recipe.filter(|recipe| grouping::takes_generated_tests(problem, recipe.spec.as_ref())))
}
