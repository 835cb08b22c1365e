//! Makes a whole test set in a folder: distinct, ordered small to large, and named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::candidate::{Candidate, GenerationContext};
use super::drawing::{GeneratorVersion, SetPlan};
use super::generator_1::{self, READABLE};
use super::generator_2;
use super::lockfile::{self, LOCK_FILE, Lock, LockedTest, TestSet};
use super::programs;
use super::recipe::Recipe;
use crate::base::diagnostic::{IoContext, Result};
use crate::judge::Context;
use crate::problem::{Problem, Validator, ValidatorKind};
use crate::search::validity;
use crate::spec::Spec;

pub struct Generated {
    pub lock: Lock,
    /// The language of the solution that answered, if the reference could not.
    pub stand_in: Option<String>,
}

/// `locked` is a set of the same recipe and plan. If it says how its inputs were made, no search is needed.
pub fn generate(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    plan: SetPlan,
    locked: Option<&TestSet>,
    folder: &Path,
) -> Result<Generated> {
    let generation = GenerationContext::new(cx, problem, recipe.spec.as_ref())?;
    // The setter's own inputs come first: their faults show early, and their names outlive a duplicate.
    let mut candidates = programs::read_kept_inputs(&generation, recipe)?;
    candidates.extend(programs::run_generators(&generation, recipe, plan.seed)?);
    if let Some(spec) = recipe.spec.as_ref().filter(|_| recipe.draw) {
        let mut checked = problem.clone();
        if plan.generator == GeneratorVersion::One {
            // Its locked sets were drawn with no validator, and have to stay as they are.
            checked.validators.clear();
        }
        // Nor were the sets of either generator drawn with these scripts.
        let is_script = |validator: &Validator| validator.kind == ValidatorKind::Checktestdata;
        for (script, _) in checked.validators.extract_if(.., |(it, _)| is_script(it)) {
            let name = script.name;
            cx.warn(&format!(
                "drawn tests are not filtered by {name}; `cairn verify` checks them"
            ));
        }
        let spec = &validity::restrict(cx, &checked, spec.clone(), None)?;
        let drawn = match (plan.generator, locked.filter(|set| set.lock.has_origins())) {
            (GeneratorVersion::One, _) => generator_1::draw_tests(&generation, spec, plan.seed)?,
            (GeneratorVersion::Two, Some(set)) => {
                let choices = generator_2::locked_choices(spec, set)?;
                generator_2::make(&generation, spec, &choices, Some(set))?
            }
            (GeneratorVersion::Two, None) => {
                let own = recipe.stored_tests + candidates.len();
                let choices = generator_2::choose(&generation, spec, plan, own)?;
                generator_2::make(&generation, spec, &choices, None)?
            }
        };
        candidates.extend(drawn);
    }
    let lock = store(candidates, recipe, plan, folder)?;
    Ok(Generated {
        lock,
        stand_in: generation.stand_in().map(str::to_owned),
    })
}

/// Moves the candidates into `folder`, and writes their lockfile there.
pub fn store(
    mut candidates: Vec<Candidate>,
    recipe: &Recipe,
    plan: SetPlan,
    folder: &Path,
) -> Result<Lock> {
    let mut seen = BTreeSet::new();
    candidates.retain(|candidate| seen.insert(candidate.input_hash.clone()));
    // Short numbers first where a person will read them; elsewhere the two sides of a pair stay together.
    candidates.sort_by_key(|candidate| {
        let is_readable = candidate.size <= READABLE;
        (candidate.size, is_readable.then_some(candidate.bytes))
    });

    let digits = candidates.len().to_string().len().max(3);
    let mut tests = Vec::new();
    for (index, candidate) in candidates.iter().enumerate() {
        let spec = recipe.spec.as_ref();
        let group = match spec.and_then(|spec| narrowest_subtask(spec, candidate, &candidates)) {
            Some(subtask) => format!("secret/{}", programs::file_safe(subtask)),
            None => "secret".to_owned(),
        };
        let test = LockedTest {
            name: format!(
                "{group}/{:0digits$}-{}",
                index + 1,
                programs::file_safe(&candidate.label)
            ),
            size: candidate.size,
            bytes: candidate.bytes,
            subtasks: candidate.subtasks.clone(),
            input: candidate.input_hash.clone(),
            answer: lockfile::short_hash(&candidate.answer)?,
            origin: candidate.origin.clone(),
        };
        fs::create_dir_all(folder.join(&group)).or_judge("create", folder.join(&group))?;
        for (from, (name, _)) in [&candidate.input, &candidate.answer]
            .into_iter()
            .zip(test.files())
        {
            fs::rename(from, folder.join(&name)).or_judge("store", folder.join(&name))?;
        }
        tests.push(test);
    }
    let lock = Lock {
        generator: plan.generator.full_name(),
        seed: plan.seed,
        max_tests: plan.budget.max_tests,
        max_bytes: plan.budget.max_bytes,
        recipe: recipe.hash.clone(),
        tests,
        copies: BTreeMap::new(),
    };
    fs::write(folder.join(LOCK_FILE), lock.to_text()).or_judge("write", folder.join(LOCK_FILE))?;
    Ok(lock)
}

/// The subtask whose folder holds `candidate`: of those that it meets, the one with the fewest tests.
fn narrowest_subtask<'a>(
    spec: &'a Spec,
    candidate: &Candidate,
    all: &[Candidate],
) -> Option<&'a str> {
    let members = |subtask: &&usize| {
        all.iter()
            .filter(|other| other.subtasks.contains(subtask))
            .count()
    };
    candidate
        .subtasks
        .iter()
        .min_by_key(members)
        .map(|&subtask| spec.subtasks()[subtask].name.as_str())
}
