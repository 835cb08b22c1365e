//! Makes a whole test set in a folder: distinct, ordered small to large, and named.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

use super::lock::{self, LOCK_FILE, Lock, Locked};
use super::oracle::{Draft, Workshop};
use super::recipe::Recipe;
use super::{draw, programs};
use crate::base::diagnostic::{IoContext, Result};
use crate::judge::Context;
use crate::problem::Problem;
use crate::spec::{self, Spec};

/// Raised whenever this module may choose other tests from the same draws.
const PLAN_VERSION: u32 = 1;

pub fn generator_version() -> String {
    format!("{}.{PLAN_VERSION}", spec::GENERATOR_VERSION)
}

pub struct Generated {
    pub lock: Lock,
    /// The language of the solution that answered, if the reference could not.
    pub stand_in: Option<String>,
}

pub fn generate(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: u64,
    folder: &Path,
) -> Result<Generated> {
    let workshop = Workshop::new(cx, problem, recipe.spec.as_ref())?;
    // The setter's own inputs come first: their faults show early, and their names outlive a duplicate.
    let mut drafts = programs::kept(&workshop, recipe)?;
    drafts.extend(programs::generated(&workshop, recipe, seed)?);
    if let Some(spec) = recipe.spec.as_ref().filter(|_| recipe.draw) {
        drafts.extend(draw::planned(&workshop, spec, seed)?);
    }
    let lock = store(drafts, recipe, seed, folder)?;
    Ok(Generated {
        lock,
        stand_in: workshop.stand_in().map(str::to_owned),
    })
}

/// Moves the drafts into `folder`, and writes their lockfile there.
pub fn store(mut drafts: Vec<Draft>, recipe: &Recipe, seed: u64, folder: &Path) -> Result<Lock> {
    let mut seen = BTreeSet::new();
    drafts.retain(|draft| seen.insert(draft.input_hash.clone()));
    // Short numbers first where a person will read them; elsewhere the two sides of a pair stay together.
    drafts.sort_by_key(|draft| {
        (
            draft.size,
            if draft.size <= super::plan::READABLE {
                draft.bytes
            } else {
                0
            },
        )
    });

    let digits = drafts.len().to_string().len().max(3);
    let mut tests = Vec::new();
    for (index, draft) in drafts.iter().enumerate() {
        let group = recipe
            .spec
            .as_ref()
            .and_then(|spec| home(spec, draft, &drafts));
        let group = group.map_or("secret".to_owned(), |name| {
            format!("secret/{}", programs::file_safe(name))
        });
        let test = Locked {
            name: format!(
                "{group}/{:0digits$}-{}",
                index + 1,
                programs::file_safe(&draft.label)
            ),
            size: draft.size,
            bytes: draft.bytes,
            subtasks: draft.subtasks.clone(),
            input: draft.input_hash.clone(),
            answer: lock::short_hash(&draft.answer)?,
        };
        fs::create_dir_all(folder.join(&group)).or_judge("create", folder.join(&group))?;
        for (from, (name, _)) in [&draft.input, &draft.answer].into_iter().zip(test.files()) {
            fs::rename(from, folder.join(&name)).or_judge("store", folder.join(&name))?;
        }
        tests.push(test);
    }
    let lock = Lock {
        generator: generator_version(),
        seed,
        recipe: recipe.hash.clone(),
        tests,
        copies: BTreeMap::new(),
    };
    fs::write(folder.join(LOCK_FILE), lock.to_text()).or_judge("write", folder.join(LOCK_FILE))?;
    Ok(lock)
}

/// The subtask whose folder holds `draft`: the narrowest that it meets.
fn home<'a>(spec: &'a Spec, draft: &Draft, all: &[Draft]) -> Option<&'a str> {
    let members = |subtask: &&usize| {
        all.iter()
            .filter(|other| other.subtasks.contains(subtask))
            .count()
    };
    draft
        .subtasks
        .iter()
        .min_by_key(members)
        .map(|&subtask| spec.subtasks()[subtask].name.as_str())
}
