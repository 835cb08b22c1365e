//! Fills in what a call of `cairn stress` leaves out, from the folder that it is made in.

use std::path::{Path, PathBuf};

use super::{companions, workspace};
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::judge::Context;
use crate::language::{Source, Toolchain};
use crate::problem::{self, Origin, pasted};

/// The problem and the solution among up to two arguments. A lone one is the solution if it can be.
pub fn problem_and_source(
    toolchain: &Toolchain,
    first: Option<&str>,
    second: Option<&Path>,
) -> Result<(Option<String>, PathBuf)> {
    let (problem, source) = match (first, second) {
        (Some(only), None) if !is_problem(toolchain, only) => (None, Some(Path::new(only))),
        given => given,
    };
    let source = match source {
        Some(source) => source.to_owned(),
        None => workspace::source_here(toolchain, problem.map(Path::new))
            .map_err(|error| error.fix("name it: cairn stress [PROBLEM] SOURCE"))?,
    };
    Ok((problem.map(String::from), source))
}

fn is_problem(toolchain: &Toolchain, argument: &str) -> bool {
    let path = Path::new(argument);
    let is_source = |name: &str| toolchain.language_of(name).is_some();
    if path.is_dir() {
        let inside = files::files_under(path).unwrap_or_default();
        return path.join("problem.yaml").exists()
            || !inside.iter().any(|(name, _)| is_source(name));
    }
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let is_page = || pasted::Page::read(path).is_ok_and(|page| !page.examples.is_empty());
    match path.exists() {
        true => !is_source(argument) && (extension == "zip" || extension == "yaml" || is_page()),
        false => problem::is_in_library(argument),
    }
}

/// The problem of the working folder, for a call that names none.
///
/// With `--ref`, tests alone don't make one: they may be another problem's.
pub fn problem_here(path: &Path, source: &Source, has_reference: bool) -> Option<String> {
    let here = Path::new(".");
    let has_examples = pasted::file_in(here).is_some() && !source.is_whole_program();
    if has_examples || here.join("problem.yaml").is_file() {
        return Some(".".into());
    }
    workspace::problem_of(path).ok().filter(|_| !has_reference)
}

/// What was found for flags that were not given.
#[derive(Default)]
pub struct Found {
    pub reference: Option<PathBuf>,
    pub spec: Option<PathBuf>,
    pub generator: Option<PathBuf>,
}

/// What the call has already.
pub struct Given {
    pub reference: bool,
    pub inputs: bool,
}

/// Looks beside the solution for what neither the call nor the problem has.
pub fn find(cx: &Context, locator: Option<&str>, source: &Path, mut given: Given) -> Result<Found> {
    let mut folders = vec![files::parent(source), Path::new(".")];
    if let Some(locator) = locator {
        let problem = problem::open(&cx.cache, locator)?.problem;
        if problem.origin == Origin::Library {
            return Ok(Found::default());
        }
        given.reference |= !problem.references.is_empty() || problem.interactor.is_some();
        given.inputs |= problem.spec.is_some();
        folders.push(Path::new(locator));
    }
    let program = |role| companions::program(&cx.toolchain, role, source, &folders);
    let mut found = Found::default();
    if !given.reference {
        found.reference = program(&companions::REFERENCE)?;
    }
    if !given.inputs {
        found.spec = companions::spec(source, &folders)?;
    }
    if !given.inputs && found.spec.is_none() {
        found.generator = program(&companions::GENERATOR)?;
    }
    Ok(found)
}
