//! Finds a problem's generated tests: on disk, in the cache, or by making them.
//!
//! A lock *binds* when it was made from the problem as it now is, with the seed
//! asked for. Tests that differ from a lock that binds are refused. A lock that
//! the problem has outgrown only draws a warning, since the setter made the change.

use std::path::{Path, PathBuf};

use super::folder;
use super::generate::{self, Generated, generator_version};
use super::lock::{LOCK_FILE, Lock};
use super::programs;
use super::recipe::Recipe;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::judge::Context;
use crate::problem::Problem;

pub const DEFAULT_SEED: u64 = 0;

/// A lockfile, and the folder that holds it and perhaps its tests.
#[derive(Clone)]
pub struct Set {
    pub folder: PathBuf,
    pub lock: Lock,
}

impl Set {
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        Ok(Lock::find(folder)?.map(|lock| Self {
            folder: folder.to_owned(),
            lock,
        }))
    }

    pub fn cached(folder: PathBuf) -> Result<Self> {
        Self::find(&folder)?.ok_or_else(|| {
            Diagnostic::judge("the cache has lost part of a test set")
                .in_file(&folder)
                .fix("delete that folder")
        })
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join(LOCK_FILE)
    }
}

/// The locks that may bind, the stronger claim first.
pub fn find_locks(problem: &Problem, recipe: &Recipe) -> Result<Vec<Set>> {
    [super::default_folder(problem), recipe.folder.clone()]
        .iter()
        .filter_map(|folder| Set::find(folder).transpose())
        .collect()
}

pub fn seed_of(locks: &[Set], asked: Option<u64>) -> u64 {
    asked
        .or(locks.first().map(|set| set.lock.seed))
        .unwrap_or(DEFAULT_SEED)
}

fn binding<'a>(locks: &'a [Set], recipe: &Recipe, seed: u64) -> Option<&'a Set> {
    locks
        .iter()
        .find(|set| set.lock.recipe == recipe.hash && set.lock.seed == seed)
}

pub fn obtain(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    locks: &[Set],
    seed: Option<u64>,
) -> Result<Set> {
    let seed = seed_of(locks, seed);
    let binding = binding(locks, recipe, seed);
    if let Some(set) = binding.filter(|set| set.folder != recipe.folder)
        && folder::holds_its_tests(cx, set)?
    {
        let folder = set.folder.canonicalize().or_input("open", &set.folder)?;
        cx.sandbox.hide(&folder);
        return Ok(Set {
            folder,
            lock: set.lock.clone(),
        });
    }
    from_cache(cx, problem, recipe, seed, binding)
}

/// The lock is part of the key, so an entry that exists is known to have matched it.
fn from_cache(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: u64,
    binding: Option<&Set>,
) -> Result<Set> {
    let key = Key::new()
        .with(generator_version())
        .with(&recipe.hash)
        .with(seed.to_le_bytes());
    let key = binding.iter().fold(key, |key, set| set.lock.fold_into(key));
    Set::cached(cx.cache.get_or_fill("tests", &key, |folder| {
        let made = generate::generate(cx, problem, recipe, seed, folder)?;
        binding.map_or(Ok(()), |locked| {
            hold_to_lock(cx, problem, recipe, locked, &made)
        })
    })?)
}

fn hold_to_lock(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    locked: &Set,
    made: &Generated,
) -> Result<()> {
    // Where a checker or a tolerance judges, a stand-in may rightly print another answer.
    let lenient = !problem.checkers.is_empty()
        || problem
            .secret_args
            .iter()
            .any(|flag| flag.contains("tolerance"));
    let Some(difference) = locked
        .lock
        .first_difference(&made.lock, !(lenient && made.stand_in.is_some()))
    else {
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
    } else if let Some(fault) = unsteady_generators(cx, problem, recipe, made.lock.seed)?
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

fn unsteady_generators(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: u64,
) -> Result<Vec<String>> {
    let mut faults = Vec::new();
    for call in programs::calls(cx, problem, recipe, seed)? {
        if call.run(cx, problem)? != call.run(cx, problem)? {
            faults.push(format!(
                "the generator `{}` printed different bytes on two runs",
                call.command()
            ));
        }
    }
    Ok(faults)
}

/// Words for the user, if the nearest lock is for this seed but not for these tests.
pub fn staleness(set: &Set, locks: &[Set]) -> Option<String> {
    let nearest = locks
        .first()
        .filter(|nearest| nearest.lock.recipe != set.lock.recipe)?;
    let difference = nearest
        .lock
        .first_difference(&set.lock, true)
        .filter(|_| nearest.lock.seed == set.lock.seed)?;
    Some(format!(
        "the problem has changed since `{}` was written ({difference}); `cairn gen` brings it up to date",
        nearest.lock_path().display()
    ))
}

/// Compares two independent generations. A lock that binds is one of them.
pub fn check_again(
    cx: &Context,
    problem: &Problem,
    recipe: &Recipe,
    seed: Option<u64>,
) -> Result<Vec<String>> {
    let locks = find_locks(problem, recipe)?;
    let seed = seed_of(&locks, seed);
    let binding = binding(&locks, recipe, seed);
    let mut faults = unsteady_generators(cx, problem, recipe, seed)?;
    if !faults.is_empty() {
        return Ok(faults);
    }
    let first = match from_cache(cx, problem, recipe, seed, binding) {
        Err(error) if binding.is_some() => return Ok(vec![error.brief()]),
        first => first?,
    };
    if binding.is_none() {
        let scratch = cx.cache.temp_dir()?;
        let second = generate::generate(cx, problem, recipe, seed, scratch.path())?;
        let difference = first.lock.first_difference(&second.lock, true);
        faults.extend(
            difference.map(|words| {
                format!("the reference is not deterministic: on a second run {words}")
            }),
        );
    }
    Ok(faults)
}
