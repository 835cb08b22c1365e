//! Writes a problem's whole test set, with its lockfile, into a user's folder.
//!
//! The folder's old lockfile says which files are cairn's. No other file is ever
//! replaced or deleted, and nothing is written until that is known to hold.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::complete::usable_recipe;
use super::generate::{self, generator_version};
use super::lockfile::{self, LOCK_FILE, Lock, TestSet};
use super::recipe::Recipe;
use super::reference_check::{Answers, Policy};
use super::summary::{Published, summarise_groups};
use super::unfinished::Unfinished;
use super::{answers, drafts, grouping, lookup};
use crate::base::atomic_write::{copy_atomically, write_atomically};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::Context;
use crate::problem::{Problem, Test};

#[derive(Clone)]
pub struct Request {
    pub out: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Generate afresh, whatever the lockfile says.
    pub update: bool,
    pub reference_check: Policy,
}

/// A file that the folder must hold.
struct TestFile {
    name: String,
    source: PathBuf,
    hash: String,
}

pub fn publish(cx: &Context, mut problem: Problem, request: &Request) -> Result<Published> {
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| lookup::default_folder(&problem));
    let old = if request.update {
        TestSet::find_unless_damaged(&out)?
    } else {
        TestSet::find(&out)?
    };
    let recipe = usable_recipe(cx, &problem)?;
    if recipe.is_none() && problem.tests.is_empty() {
        let message = format!(
            "`{}` has no tests, and nothing to make them from",
            problem.id
        );
        return Err(Diagnostic::input(message).fix("describe the input in generators/input.spec"));
    }

    let scratch = cx.cache.temp_dir()?;
    let set = match &recipe {
        Some(recipe) => generated_set(cx, &problem, recipe, request, old.clone(), scratch.path())?,
        None => TestSet {
            folder: out.clone(),
            lock: Lock {
                generator: generator_version(),
                ..Lock::default()
            },
        },
    };
    let spec = recipe.as_ref().and_then(|recipe| recipe.spec.as_ref());
    let stored = problem.tests.len();
    let mut given = Answers::of(&problem);
    let mut locks = Vec::new();
    if let Some(recipe) = recipe.as_ref().filter(|_| !request.update) {
        locks.extend(old.clone());
        locks.extend(lookup::find_locks(&problem, recipe)?);
    }
    given.add_generated(&set, &locks);
    grouping::add_tests(&mut problem, spec, &set)?;
    answers::fill(cx, &mut problem)?;
    given.check(cx, &problem, request.reference_check)?;

    let copies = files_of(&problem.tests[..stored])?;
    let groups = match spec {
        Some(spec) => summarise_groups(&set, spec)?,
        None => Vec::new(),
    };
    let old = old.map(|old| old.lock).unwrap_or_default();
    // The note comes before the tests and goes after them, so that none is ever without it.
    let is_drafted = drafts::gives_drafted_tests(&problem, stored, &out);
    if is_drafted {
        drafts::leave_note(&out)?;
    }
    let lock = update_folder(&out, &old, &set, &copies)?;
    if !is_drafted {
        drafts::remove_note(&out)?;
    }
    Ok(Published::new(
        problem, stored, &out, &old.tests, lock, groups,
    ))
}

fn generated_set(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    request: &Request,
    old: Option<TestSet>,
    scratch: &Path,
) -> Result<TestSet> {
    let mut locks = Vec::from_iter(old);
    if request.update {
        let seed = lookup::seed_of(&locks, request.seed);
        let lock = generate::generate(cx, problem, recipe, seed, scratch)?.lock;
        return Ok(TestSet {
            folder: scratch.to_owned(),
            lock,
        });
    }
    locks.extend(lookup::find_locks(problem, recipe)?);
    lookup::find_or_generate(cx, problem, recipe, &locks, request.seed)
}

fn files_of(tests: &[Test]) -> Result<Vec<TestFile>> {
    let mut files = Vec::new();
    for test in tests {
        for (extension, path) in [("in", Some(&test.input)), ("ans", test.answer.as_ref())] {
            let Some(path) = path else { continue };
            files.push(TestFile {
                name: format!("{}.{extension}", test.name),
                source: path.clone(),
                hash: lockfile::short_hash(path)?,
            });
        }
    }
    Ok(files)
}

/// Brings `out` from `old` to `set` and `copies`, and gives the lock that it wrote.
fn update_folder(out: &Path, old: &Lock, set: &TestSet, copies: &[TestFile]) -> Result<Lock> {
    let mut ours = old.copies.clone();
    ours.extend(old.test_files().map(|(name, hash)| (name, hash.to_owned())));
    let unfinished = Unfinished::read(out)?;
    for (name, hash) in &unfinished.files {
        if has_hash(&out.join(name), hash) {
            ours.insert(name.clone(), hash.clone());
        }
    }
    let mut generated = Vec::new();
    for (name, hash) in set.lock.test_files() {
        let source = set.folder.join(&name);
        generated.push(TestFile {
            name,
            source,
            hash: hash.to_owned(),
        });
    }

    let mut wanted = BTreeMap::new();
    let mut to_write = Vec::new();
    for file in generated.iter().chain(copies) {
        let path = out.join(&file.name);
        let exists = path.symlink_metadata().is_ok();
        let is_current = exists && has_hash(&path, &file.hash);
        let namesake = wanted.insert(&file.name, &file.hash);
        let is_foreign = exists && !is_current && !ours.contains_key(&file.name);
        if is_foreign || namesake.is_some_and(|other| *other != file.hash) {
            return Err(
                Diagnostic::input(format!("`{}` is in the way of a test", path.display()))
                    .cause("it is not a file that `cairn gen` wrote, so it is not replaced")
                    .fix("move it, or choose another folder with `--out`"),
            );
        }
        if !is_current {
            to_write.push(file);
        }
    }

    if !to_write.is_empty() {
        unfinished.add(to_write.iter().map(|file| (&*file.name, &*file.hash)))?;
    }
    for file in &to_write {
        copy_atomically(&file.source, &out.join(&file.name))?;
    }
    for (name, hash) in &ours {
        let path = out.join(name);
        // A file that has been edited since is the user's now.
        if !wanted.contains_key(name) && has_hash(&path, hash) {
            fs::remove_file(&path).or_input("remove", &path)?;
            if let Some(parent) = path.parent()
                && parent != out
            {
                // This fails unless the folder is empty.
                _ = fs::remove_dir(parent);
            }
        }
    }

    let mut lock = Lock {
        copies: BTreeMap::new(),
        ..set.lock.clone()
    };
    for copy in copies {
        if ours.contains_key(&copy.name) || to_write.iter().any(|file| file.name == copy.name) {
            lock.copies.insert(copy.name.clone(), copy.hash.clone());
        }
    }
    if *old != lock {
        write_atomically(&out.join(LOCK_FILE), lock.to_text().as_bytes())?;
    }
    unfinished.clear()?;
    Ok(lock)
}

fn has_hash(path: &Path, hash: &str) -> bool {
    lockfile::short_hash(path).is_ok_and(|present| present == hash)
}
