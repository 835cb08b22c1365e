//! Writes a problem's whole test set, with its lockfile, into a user's folder.
//!
//! The folder's old lockfile says which files are cairn's. No other file is ever
//! replaced or deleted, and nothing is written until that is known to hold.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::generate::{self, generator_version};
use super::lock::{self, LOCK_FILE, Lock, NEWER};
use super::obtain::{self, Set};
use super::oracle::read_head;
use super::recipe::Recipe;
use super::{answers, attach, classes::Classes};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::Context;
use crate::problem::Problem;

pub struct Request {
    pub out: Option<PathBuf>,
    pub seed: Option<u64>,
    /// Generate afresh, whatever the lockfile says.
    pub update: bool,
}

#[derive(Serialize)]
pub struct Published {
    pub problem: String,
    pub path: String,
    pub seed: u64,
    pub generator: String,
    /// All tests written, the problem's stored ones included.
    pub tests: usize,
    pub generated: usize,
    pub bytes: u64,
    /// Inputs that the folder's earlier lockfile lacked, and inputs that only it had.
    pub added: usize,
    pub removed: usize,
    /// Tests with the same input as before and another answer.
    pub changed_answers: usize,
    pub replaced_lock: bool,
    pub groups: Vec<Tally>,
}

/// The generated tests that count in one subtask, or in the whole problem.
#[derive(Serialize)]
pub struct Tally {
    pub name: String,
    pub max_score: Option<f64>,
    pub tests: usize,
    pub largest_size: u64,
    /// Where answers are few: how often each comes up at the largest size.
    pub answers_at_largest: BTreeMap<String, usize>,
}

/// A file to write: its name in the folder, where it is now, and its hash.
type Entry = (String, PathBuf, String);

pub fn publish(cx: &Context, mut problem: Problem, request: &Request) -> Result<Published> {
    let out = request
        .out
        .clone()
        .unwrap_or_else(|| super::default_folder(&problem));
    let old = match Set::find(&out) {
        Err(error) if request.update && error.details().message != NEWER => None,
        old => old?,
    };
    let recipe =
        Recipe::of(cx, &problem)?.filter(|recipe| attach::has_room(&problem, recipe.spec.as_ref()));
    if recipe.is_none() && problem.tests.is_empty() {
        return Err(Diagnostic::input(format!(
            "`{}` has no tests, and nothing to make them from",
            problem.id
        ))
        .fix("describe the input in generators/input.spec"));
    }

    let scratch = cx.cache.temp_dir()?;
    let mut locks = Vec::from_iter(old.clone());
    let set = match &recipe {
        Some(recipe) if request.update => {
            let seed = obtain::seed_of(&locks, request.seed);
            let lock = generate::generate(cx, &problem, recipe, seed, scratch.path())?.lock;
            Set {
                folder: scratch.path().to_owned(),
                lock,
            }
        }
        Some(recipe) => {
            locks.extend(obtain::find_locks(&problem, recipe)?);
            obtain::obtain(cx, &problem, recipe, &locks, request.seed)?
        }
        None => {
            let (tests, copies) = Default::default();
            let lock = Lock {
                generator: generator_version(),
                seed: 0,
                recipe: String::new(),
                tests,
                copies,
            };
            Set {
                folder: out.clone(),
                lock,
            }
        }
    };
    let stored = problem.tests.len();
    attach::attach(
        &mut problem,
        recipe.as_ref().and_then(|recipe| recipe.spec.as_ref()),
        &set,
    )?;
    answers::fill(cx, &mut problem)?;

    let mut copies: Vec<Entry> = Vec::new();
    for test in &problem.tests[..stored] {
        for (extension, path) in [("in", &test.input)]
            .into_iter()
            .chain(test.answer.iter().map(|path| ("ans", path)))
        {
            copies.push((
                format!("{}.{extension}", test.name),
                path.clone(),
                lock::short_hash(path)?,
            ));
        }
    }
    let groups = tallies(&set, recipe.as_ref())?;
    let lock = write(&out, old.as_ref().map(|set| &set.lock), &set, &copies)?;

    let before = old.map(|set| set.lock.tests).unwrap_or_default();
    let earlier = |test: &lock::Locked| before.iter().find(|old| old.input == test.input);
    let kept = lock
        .tests
        .iter()
        .filter_map(|test| Some((earlier(test)?, test)));
    Ok(Published {
        problem: problem.id,
        path: out.display().to_string(),
        seed: lock.seed,
        generator: lock.generator.clone(),
        tests: stored + lock.tests.len(),
        generated: lock.tests.len(),
        bytes: lock.tests.iter().map(|test| test.bytes).sum(),
        added: lock.tests.len() - kept.clone().count(),
        removed: before.len().saturating_sub(kept.clone().count()),
        changed_answers: kept.filter(|(old, new)| old.answer != new.answer).count(),
        replaced_lock: !before.is_empty() && before != lock.tests,
        groups,
    })
}

/// Brings `out` from `old` to `set` and `copies`, and gives the lock that it wrote.
fn write(out: &Path, old: Option<&Lock>, set: &Set, copies: &[Entry]) -> Result<Lock> {
    let mut ours: BTreeMap<String, String> = old.map(|old| old.copies.clone()).unwrap_or_default();
    let old_tests = old
        .iter()
        .flat_map(|old| &old.tests)
        .flat_map(lock::Locked::files);
    ours.extend(old_tests.map(|(name, hash)| (name, hash.to_owned())));

    let generated = set.lock.tests.iter().flat_map(lock::Locked::files);
    let generated: Vec<Entry> = generated
        .map(|(name, hash)| (name.clone(), set.folder.join(name), hash.to_owned()))
        .collect();
    let mut wanted = BTreeMap::new();
    let mut to_write = Vec::new();
    for (name, from, hash) in generated.iter().chain(copies) {
        let path = out.join(name);
        let present = path
            .symlink_metadata()
            .is_ok()
            .then(|| lock::short_hash(&path).unwrap_or_default());
        let clashes = wanted.insert(name, hash).is_some_and(|other| other != hash);
        if clashes
            || present
                .as_ref()
                .is_some_and(|present| present != hash && !ours.contains_key(name))
        {
            return Err(
                Diagnostic::input(format!("`{}` is in the way of a test", path.display()))
                    .cause("it is not a file that `cairn gen` wrote, so it is not replaced")
                    .fix("move it, or choose another folder with `--out`"),
            );
        }
        if present.as_ref() != Some(hash) {
            to_write.push((name, from));
        }
    }

    for (name, from) in &to_write {
        copy(from, &out.join(name)).or_input("write", out.join(name))?;
    }
    for (name, hash) in ours.iter().filter(|(name, _)| !wanted.contains_key(name)) {
        // One that has been edited since is the user's now.
        let path = out.join(name);
        if lock::short_hash(&path).is_ok_and(|present| present == *hash) {
            fs::remove_file(&path).or_input("remove", &path)?;
            _ = path
                .parent()
                .filter(|&parent| parent != out)
                .map(fs::remove_dir);
        }
    }
    let is_ours = |name: &String| {
        ours.contains_key(name) || to_write.iter().any(|(written, _)| *written == name)
    };
    let copies = copies
        .iter()
        .filter(|(name, ..)| is_ours(name))
        .map(|(name, _, hash)| (name.clone(), hash.clone()));
    let lock = Lock {
        copies: copies.collect(),
        ..set.lock.clone()
    };
    if old != Some(&lock) {
        write_atomically(&out.join(LOCK_FILE), lock.to_text().as_bytes())?;
    }
    Ok(lock)
}

/// Through a temporary file, so that an interrupted run leaves no half of a test.
fn copy(from: &Path, to: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    let folder = to.parent().unwrap_or(Path::new("."));
    fs::create_dir_all(folder)?;
    let mut file = tempfile::Builder::new()
        .prefix(".cairn-")
        .permissions(fs::Permissions::from_mode(0o666))
        .tempfile_in(folder)?;
    io::copy(&mut File::open(from)?, file.as_file_mut())?;
    file.persist(to).map(drop).map_err(|error| error.error)
}

fn tallies(set: &Set, recipe: Option<&Recipe>) -> Result<Vec<Tally>> {
    let Some(spec) = recipe.and_then(|recipe| recipe.spec.as_ref()) else {
        return Ok(Vec::new());
    };
    let tests = &set.lock.tests;
    let heads: Vec<_> = tests
        .iter()
        .map(|test| read_head(&set.folder.join(format!("{}.ans", test.name))))
        .collect::<Result<_>>()?;
    let few = Classes::of(heads.iter()).few;
    let tally = |subtask: Option<usize>| {
        let members = tests
            .iter()
            .zip(&heads)
            .filter(|(test, _)| subtask.is_none_or(|own| test.subtasks.contains(&own)));
        let largest_size = members
            .clone()
            .map(|(test, _)| test.size)
            .max()
            .unwrap_or(0);
        let mut answers_at_largest: BTreeMap<String, usize> = BTreeMap::new();
        if few {
            answers_at_largest.extend(heads.iter().flatten().map(|head| (head.clone(), 0)));
            let largest = members
                .clone()
                .filter(|(test, _)| test.size == largest_size);
            largest
                .filter_map(|(_, head)| head.clone())
                .for_each(|head| *answers_at_largest.entry(head).or_default() += 1);
        }
        let subtask = subtask.map(|index| &spec.subtasks()[index]);
        let name = subtask.map_or("secret", |subtask| &subtask.name).to_owned();
        Tally {
            name,
            max_score: subtask.map(|subtask| subtask.points),
            tests: members.count(),
            largest_size,
            answers_at_largest,
        }
    };
    Ok(super::plan::scopes(spec).into_iter().map(tally).collect())
}
