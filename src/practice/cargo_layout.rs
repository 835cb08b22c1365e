//! Knows where a Cargo project keeps its programs, and where their tests tend to lie.
//!
//! A contest is often one project, with `src/bin/a.rs` for the tests in `tests/a/`.

use std::path::{Path, PathBuf};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::language::cargo::project::{MANIFEST, Project};

const TEST_FOLDERS: [&str; 4] = ["tests", "test", "testcases", ""];

/// The path from here to the top of the project that the working folder is in; empty at the top.
fn root() -> Option<PathBuf> {
    let here = std::env::current_dir().ok()?;
    let project = Project::around(&here)?;
    let below = here.strip_prefix(project.folder()).ok()?;
    Some(below.iter().map(|_| "..").collect())
}

pub fn is_at_top() -> bool {
    Path::new(MANIFEST).is_file()
}

/// The program that is named for the problem, or else the best by `rank` among the programs and `loose`,
/// which is the best source in the working folder itself.
pub fn choose_program<Rank: Ord>(
    loose: Option<PathBuf>,
    problem: Option<&Path>,
    rank: &dyn Fn(&Path) -> Rank,
) -> Option<PathBuf> {
    let Some(root) = root() else { return loose };
    let programs = programs(&root);
    let folder = std::path::absolute(problem.unwrap_or(".".as_ref())).ok()?;
    let named = programs
        .iter()
        .find(|it| is_folder_of(&folder, it))
        .cloned();
    if !is_at_top() {
        return loose.or(named);
    }
    let loose = loose.filter(|path| !path.ends_with("build.rs"));
    let best = programs.into_iter().chain(loose).max_by_key(|it| rank(it));
    named.filter(|_| problem.is_some()).or(best)
}

/// The main file of each of a project's programs.
fn programs(root: &Path) -> Vec<PathBuf> {
    let binaries = files::list(&root.join("src/bin")).unwrap_or_default();
    let main_file = |entry: files::Entry| {
        if entry.is_folder() {
            entry.path.join("main.rs")
        } else {
            entry.path
        }
    };
    let mut programs: Vec<PathBuf> = binaries.into_iter().map(main_file).collect();
    programs.push(root.join("src/main.rs"));
    programs.retain(|path| path.is_file() && path.extension().is_some_and(|end| end == "rs"));
    programs
}

/// The `a` of `src/bin/a.rs` or `src/bin/a/main.rs`.
pub fn binary_name(program: &Path) -> Option<String> {
    let binary = if program.ends_with("main.rs") {
        program.parent()?
    } else {
        program
    };
    let name = binary.file_stem()?.to_string_lossy().into_owned();
    binary.parent()?.ends_with("src/bin").then_some(name)
}

/// Whether the folder is named for this program: `a`, `A`, or `a-two-piles` as `cairn listen` has it.
fn is_folder_of(folder: &Path, program: &Path) -> bool {
    let folder = files::name_of(folder).to_lowercase();
    binary_name(program).is_some_and(|name| {
        let rest = folder.strip_prefix(&name.to_lowercase());
        rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('-'))
    })
}

fn folders_of(root: &Path, program: &Path) -> Vec<PathBuf> {
    let mut folders = Vec::new();
    for parent in TEST_FOLDERS.map(|name| root.join(name)) {
        let entries = files::list(&Path::new(".").join(&parent)).unwrap_or_default();
        for entry in entries {
            if entry.is_folder() && is_folder_of(&entry.path, program) {
                folders.push(parent.join(entry.name));
            }
        }
    }
    folders
}

/// The top of the project, if `program` is one of its `src/bin/` files.
fn root_of(program: &Path) -> Option<&Path> {
    binary_name(program)?;
    let bin = program.ancestors().find(|it| it.ends_with("src/bin"))?;
    let root = bin.parent()?.parent()?;
    root.join(MANIFEST).is_file().then_some(root)
}

/// The folder of tests that is named for `program`. `None` if the project has no such folders.
pub fn tests_of(program: &Path) -> Result<Option<PathBuf>> {
    let Some(root) = root_of(program) else {
        // From inside `src/`, the path as it was typed does not show the project.
        return match std::path::absolute(program) {
            Ok(whole) if program.is_relative() => tests_of(&whole),
            _ => Ok(None),
        };
    };
    let shown = program.display();
    let has_folder = |other: &PathBuf| !folders_of(root, other).is_empty();
    match &folders_of(root, program)[..] {
        [only] => Ok(Some(only.clone())),
        [first, second, ..] => Err(Diagnostic::input(format!(
            "both `{}` and `{}` may hold the tests of `{shown}`",
            first.display(),
            second.display()
        ))
        .fix("name one: cairn judge PROBLEM SOURCE")),
        // Other programs' tests would only give it a wrong verdict.
        [] if programs(root).iter().any(has_folder) => Err(Diagnostic::input(format!(
            "there are no tests for `{shown}`"
        ))
        .cause("other programs of the project have a folder that is named for them")
        .fix("save a case with `cairn add`, or name the tests: cairn judge PROBLEM SOURCE")),
        [] => Ok(None),
    }
}

/// Where the first test of `program` goes, in a project of several programs.
pub fn new_tests_of(program: &Path) -> Option<PathBuf> {
    let root = root_of(program)?;
    Some(root.join("tests").join(binary_name(program)?))
}
