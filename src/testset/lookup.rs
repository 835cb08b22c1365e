//! Finds a problem's generated tests: on disk, in the cache, or by making them.
//!
//! A lock *binds* when it was made from the problem as it now is, with the seed, generator
//! and budget asked for. Tests that differ from a lock that binds are refused. A lock that
//! the problem has outgrown only draws a warning, since the setter made the change.

use std::path::PathBuf;

use super::commands::differs_between_runs;
use super::drawing::{Drawing, GeneratorVersion, SetPlan};
use super::generate::{self, Generated};
use super::integrity;
use super::lockfile::{GENERATOR_1_FOLDER, TestSet};
use super::programs;
use super::recipe::{self, Recipe};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::judge::Context;
use crate::problem::Problem;

pub const DEFAULT_SEED: u64 = 0;

/// Where `gen` writes unless told otherwise, and `judge` looks first.
pub fn default_folder(problem: &Problem) -> PathBuf {
    PathBuf::from("testcases").join(&problem.id)
}

/// The locks that may bind, the stronger claim first.
pub fn find_locks(problem: &Problem, recipe: &Recipe, drawing: Drawing) -> Result<Vec<TestSet>> {
    let mut folders = vec![default_folder(problem), recipe.folder.clone()];
    if drawing.generator == Some(GeneratorVersion::One) {
        folders.extend(
            [default_folder(problem), recipe.folder.clone()]
                .map(|folder| folder.join(GENERATOR_1_FOLDER)),
        );
    }
    folders
        .iter()
        .filter_map(|folder| TestSet::find(folder).transpose())
        .collect()
}

pub fn seed_of(locks: &[TestSet], asked: Option<u64>) -> u64 {
    asked
        .or(locks.first().map(|set| set.lock.seed))
        .unwrap_or(DEFAULT_SEED)
}

/// What was asked for, and for the rest what a lock of the same seed has.
pub fn plan_of(locks: &[TestSet], recipe: &Recipe, seed: Option<u64>, drawing: Drawing) -> SetPlan {
    let seed = seed_of(locks, seed);
    let same_seed = locks.iter().filter(|set| set.lock.seed == seed);
    let earlier = same_seed.min_by_key(|set| set.lock.recipe != recipe.hash);
    drawing.plan(seed, earlier.map(|set| set.lock.plan()))
}

fn binding<'a>(locks: &'a [TestSet], recipe: &Recipe, plan: SetPlan) -> Option<&'a TestSet> {
    let has_plan =
        |set: &TestSet| set.lock.plan() == plan || !recipe.draw && set.lock.seed == plan.seed;
    locks
        .iter()
        .find(|set| set.lock.recipe == recipe.hash && has_plan(set))
}

pub fn find_or_generate(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    locks: &[TestSet],
    plan: SetPlan,
) -> Result<TestSet> {
    let binding = binding(locks, recipe, plan);
    if let Some(set) = binding.filter(|set| set.folder != recipe.folder)
        && integrity::matches_lockfile(cx, set)?
    {
        let folder = set.folder.canonicalize().or_input("open", &set.folder)?;
        cx.sandbox.hide(&folder);
        return Ok(TestSet {
            folder,
            lock: set.lock.clone(),
        });
    }
    from_cache(cx, problem, recipe, plan, binding)
}

/// The lock is part of the key, so an entry that exists is known to have matched it.
fn from_cache(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    plan: SetPlan,
    binding: Option<&TestSet>,
) -> Result<TestSet> {
    let mut key = Key::new()
        .with(plan.generator.full_name())
        .with(&recipe.hash)
        .with(plan.seed.to_le_bytes());
    if !plan.budget.is_default() {
        let max_tests = plan.budget.max_tests.map_or(0, |most| most as u64);
        let parts = [
            max_tests,
            recipe.stored_tests as u64,
            plan.budget.max_bytes.unwrap_or(0),
        ];
        key = key.with(parts.map(u64::to_le_bytes).concat());
    }
    if let Some(locked) = binding {
        key = locked.lock.fold_into(key);
    } else if plan.generator == GeneratorVersion::Two {
        // A build without probes searches otherwise.
        key = key.with([u8::from(cfg!(feature = "analysis"))]);
        key = recipe::with_validators(cx, key, problem);
    }
    let folder = cx.cache.get_or_fill("tests", &key, |folder| {
        let made = generate::generate(cx, problem, recipe, plan, binding, folder)?;
        match binding {
            Some(locked) => check_against_lock(cx, problem, recipe, locked, &made),
            None => Ok(()),
        }
    })?;
    TestSet::cached(folder)
}

fn check_against_lock(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    locked: &TestSet,
    made: &Generated,
) -> Result<()> {
    // Where a checker or a tolerance judges, a stand-in may rightly print another answer.
    let lenient = !problem.checkers.is_empty()
        || problem
            .secret_args
            .iter()
            .any(|flag| flag.contains("tolerance"));
    let compare_answers = !lenient || made.stand_in.is_none();
    let Some(difference) = locked.lock.first_difference(&made.lock, compare_answers) else {
        return Ok(());
    };
    let message = format!("the generated tests no longer match their lockfile: {difference}");
    let update = "run `cairn gen PROBLEM --update` to replace the locked tests";
    let error = if locked.lock.generator != made.lock.generator {
        Diagnostic::input(message)
            .cause(format!(
                "generator {} made them, and this cairn has {}",
                locked.lock.generator, made.lock.generator
            ))
            .fix(format!("{update}, or use the cairn that made them"))
    } else if let Some(language) = &made.stand_in {
        Diagnostic::judge(message)
            .cause(format!(
                "the reference's language is missing, and the {language} solution that stood in disagrees"
            ))
            .fix("install the reference's compiler; `cairn doctor` says how")
    } else if let Some(fault) = nondeterministic_generators(cx, problem, recipe, made.lock.seed)?
        .into_iter()
        .next()
    {
        Diagnostic::judge(message).cause(fault).fix(format!(
            "seed it from its first argument only, then {update}"
        ))
    } else {
        Diagnostic::judge(message)
            .cause("the reference or a generator behaves otherwise than when they were locked, or the lockfile was edited")
            .fix(format!("make them independent of the clock and the machine, then {update}"))
    };
    Err(error.in_file(locked.lock_path()))
}

fn nondeterministic_generators(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: u64,
) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for call in programs::calls(cx, problem, recipe, seed)? {
        if call.run(cx, problem)? != call.run(cx, problem)? {
            faults.push(differs_between_runs(&call.command()));
        }
    }
    Ok(faults)
}

/// A warning, if the nearest lock is for this seed but not for these tests.
pub fn stale_lock_warning(set: &TestSet, locks: &[TestSet]) -> Option<String> {
    let nearest = locks.first()?;
    if nearest.lock.recipe == set.lock.recipe || nearest.lock.seed != set.lock.seed {
        return None;
    }
    let difference = nearest.lock.first_difference(&set.lock, true)?;
    Some(format!(
        "the problem has changed since `{}` was written ({difference}); `cairn gen` brings it up to date",
        nearest.lock_path().display()
    ))
}

/// Compares two independent generations. A lock that binds is one of them.
pub fn compare_two_generations(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: Option<u64>,
    drawing: Drawing,
) -> Result<Vec<String>> {
    let locks = find_locks(problem, recipe, drawing)?;
    let plan = plan_of(&locks, recipe, seed, drawing);
    let binding = binding(&locks, recipe, plan);
    let mut faults = nondeterministic_generators(cx, problem, recipe, plan.seed)?;
    if !faults.is_empty() {
        return Ok(faults);
    }
    let first = match from_cache(cx, problem, recipe, plan, binding) {
        Err(error) if binding.is_some() => return Ok(vec![error.brief()]),
        first => first?,
    };
    if binding.is_none() {
        let scratch = cx.cache.temp_dir()?;
        let second = generate::generate(cx, problem, recipe, plan, Some(&first), scratch.path())?;
        if let Some(difference) = first.lock.first_difference(&second.lock, true) {
            faults.push(format!(
                "the reference is not deterministic: on a second run {difference}"
            ));
        }
    }
    Ok(faults)
}
