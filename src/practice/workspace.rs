//! Finds the problem and the source in the working folder, and notices when they change.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::{cargo_layout, companions};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry, files_under};
use crate::base::hash::Key;
use crate::language::Toolchain;
use crate::problem::{pairing, pasted};

const SOLUTION_NAMES: [&str; 3] = ["sol", "solution", "main"];
/// How the other programs in a contestant's folder tend to begin.
const HELPER_NAMES: [&str; 11] = [
    "bundle",
    "submit",
    "gen",
    "brute",
    "ref",
    "naive",
    "slow",
    "check",
    "interactor",
    "template",
    "stress",
];

fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = files::list(folder).unwrap_or_default();
    entries.into_iter().map(|entry| entry.path)
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// A shell has just made an empty file if the command is `cairn bundle > joined.cpp`.
fn has_text(path: &Path) -> bool {
    path.metadata().is_ok_and(|file| file.len() > 0)
}

/// Fills in what the user left out. A lone argument is the source if it is a file in a known language.
pub fn resolve(
    toolchain: &Toolchain,
    first: Option<&Path>,
    second: Option<&Path>,
) -> Result<(String, PathBuf)> {
    let is_source =
        |path: &Path| !path.is_dir() && toolchain.language_of(&path.to_string_lossy()).is_some();
    let (problem, source) = match (first, second) {
        (Some(only), None) if is_source(only) => (None, Some(only)),
        given => given,
    };
    let source = source.map_or_else(|| source_here(toolchain, problem), |it| Ok(it.to_owned()));
    let problem = match (problem, &source) {
        (Some(path), _) => path.to_string_lossy().into_owned(),
        (None, Ok(source)) => problem_of(source)?,
        (None, Err(_)) => problem_here()?,
    };
    Ok((problem, source?))
}

/// The solution in this folder, or among the programs of the Cargo project around it.
pub fn source_here(toolchain: &Toolchain, problem: Option<&Path>) -> Result<PathBuf> {
    let loose = source_in(toolchain, Path::new("."));
    let loose = loose.and_then(|path| Some(PathBuf::from(path.file_name()?)));
    let is_helper = |path: &Path| {
        let name = cargo_layout::binary_name(path).unwrap_or_else(|| files::name_of(path));
        let name = name.to_lowercase();
        HELPER_NAMES.iter().any(|start| name.starts_with(start)) || companions::is_companion(path)
    };
    let source = cargo_layout::choose_program(loose, problem, &|path| {
        (has_text(path), !is_helper(path), modified(path))
    });
    source.ok_or_else(|| {
        Diagnostic::input("there is no source file here").fix("name it: cairn judge PROBLEM SOURCE")
    })
}

/// This folder, unless a Cargo project keeps the tests of `source` in one of their own.
pub fn problem_of(source: &Path) -> Result<String> {
    if !cargo_layout::is_at_top() && problem_here().is_ok() {
        return problem_here();
    }
    match cargo_layout::tests_of(source)? {
        Some(folder) => Ok(folder.to_string_lossy().into_owned()),
        None => problem_here(),
    }
}

/// The same, or else the source's own folder if that has tests.
pub fn problem_near(source: &Path) -> Option<String> {
    let folder = files::parent(source);
    let has_sign = ["problem.yaml", "tests", "test"].map(|name| folder.join(name).exists());
    if has_sign.contains(&true) {
        return Some(folder.to_string_lossy().into_owned());
    }
    problem_of(source).ok()
}

/// The problem that a bare `judge` would use, or a new folder that it would find.
pub fn place_for_tests(toolchain: &Toolchain) -> String {
    let source = source_here(toolchain, None).unwrap_or_default();
    problem_of(&source).unwrap_or_else(|_| {
        let folder = cargo_layout::new_tests_of(&source).unwrap_or("tests".into());
        folder.to_string_lossy().into_owned()
    })
}

/// Only a folder that shows a sign of being a problem is searched for tests.
fn problem_here() -> Result<String> {
    let is_sign = |path: PathBuf| {
        let named = ["problem.yaml", "tests", "test"]
            .iter()
            .any(|name| path.ends_with(name));
        named
            || path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("in"))
    };
    let here = Path::new(".");
    if entries(here).any(is_sign) || pasted::file_in(here).is_some() || has_paired_files(here) {
        return Ok(".".into());
    }
    Err(Diagnostic::input("there is no problem in this folder")
        .cause("it has no problem.yaml, no tests/, no examples.txt, and no inputs with answers")
        .fix("name one: cairn judge PROBLEM SOURCE (see `cairn list`)"))
}

/// Whether tests in some other layout lie in the folder, or in ones such as `in/`, `samples/` and `case1/`.
fn has_paired_files(folder: &Path) -> bool {
    const TEST_FOLDERS: [&str; 5] = ["sample", "example", "test", "testcase", "case"];
    let enter = |entry: &Entry| {
        let name = entry.file_name().to_lowercase();
        let word = name.trim_end_matches(|letter: char| !letter.is_alphabetic() || letter == 's');
        entry.depth() < 2 && (pairing::is_marked(&name) || TEST_FOLDERS.contains(&word))
    };
    let entries = files::walk(folder, &enter).unwrap_or_default();
    // An ambiguous folder is a problem's too, and opening it says what is wrong.
    !pairing::pair(&Vec::from_iter(&entries)).is_ok_and(|found| found.pairs.is_empty())
}

/// The source saved last, among those named like a solution, or else among those not named like a helper.
pub fn source_in(toolchain: &Toolchain, folder: &Path) -> Option<PathBuf> {
    let sources = entries(folder)
        .filter(|path| path.is_file() && toolchain.language_of(&path.to_string_lossy()).is_some());
    sources.max_by_key(|path| {
        let stem = path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .to_lowercase();
        let is_helper = HELPER_NAMES.iter().any(|name| stem.starts_with(name))
            || companions::is_companion(path);
        (
            SOLUTION_NAMES.contains(&stem.as_str()),
            has_text(path),
            !is_helper,
            modified(path),
            path.clone(),
        )
    })
}

/// Changes whenever a file at or under `path` that `counts` is saved, added or removed.
pub fn stamp(path: &Path, counts: impl Fn(&Path) -> bool) -> String {
    let files = if path.is_dir() {
        files_under(path).unwrap_or_default()
    } else {
        vec![(String::new(), path.to_owned())]
    };
    let files = files.iter().filter(|(_, path)| counts(path));
    files
        .fold(Key::new(), |key, (name, path)| {
            key.with(name).with(format!("{:?}", modified(path)))
        })
        .to_string()
}

/// Whether a change to this file may change a problem's verdicts.
pub fn is_problem_file(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    let known = ["in", "ans", "out", "yaml", "spec", "zip", "txt", "md"];
    let name = files::name_of(path);
    let is_numbered = name.starts_with(|first: char| first.is_ascii_digit());
    let is_marked = [path, files::parent(path)].map(|it| pairing::is_marked(&files::name_of(it)));
    let is_known = |known: &&str| extension.eq_ignore_ascii_case(known);
    known.iter().any(is_known) || is_marked.contains(&true) || is_numbered
}
