//! Makes a problem of LeetCode's examples, as they are pasted from its page.
//!
//! Each example becomes a test in the form that the site takes. The signature is left open:
//! it says only what the examples show, and each solution's source gives the rest.

mod literal;
mod page;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::page::{Example, Page};
use super::findings::Findings;
use super::{Problem, Test, cached_files};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::language::function_style::Outline;

const FILE_NAMES: [&str; 3] = ["examples.txt", "example.txt", "examples.md"];

/// The file in a folder that examples are pasted into.
pub fn file_in(folder: &Path) -> Option<PathBuf> {
    let entries = files::list(folder).unwrap_or_default().into_iter();
    let mut named = entries.filter(|it| FILE_NAMES.contains(&it.name.to_lowercase().as_str()));
    named.find(files::Entry::is_file).map(|entry| entry.path)
}

/// The page that a problem was made of, if it was.
pub fn page_of(problem: &Problem) -> Result<Option<Page>> {
    let is_pasted = problem
        .signature
        .as_deref()
        .and_then(Outline::parse)
        .is_some();
    let file = is_pasted.then(|| file_in(&problem.root)).flatten();
    file.as_deref().map(Page::read).transpose()
}

/// A folder that holds only the examples in the file at `path`; `None` if that has none.
pub(super) fn folder_for(cache: &Cache, path: &Path) -> Result<Option<PathBuf>> {
    let may_be_page = |file: fs::Metadata| file.is_file() && file.len() <= page::MAX_BYTES;
    if !path.metadata().is_ok_and(may_be_page) {
        return Ok(None);
    }
    let page = Page::read(path)?;
    if page.examples.is_empty() {
        return Ok(None);
    }
    cached_files::folder_of(cache, "page", &[(FILE_NAMES[0], page.text)]).map(Some)
}

/// Gives `problem` the examples in the file at `path` as its tests.
pub(super) fn add_tests(
    cache: &Cache,
    path: &Path,
    problem: &mut Problem,
    findings: &Findings,
) -> Result<()> {
    let page = Page::read(path)?;
    if page.examples.is_empty() {
        return Err(Diagnostic::input("there is no example in this file")
            .in_file(path)
            .cause("no line starts with `Input:`")
            .fix("paste the examples from the problem's page"));
    }
    for warning in &page.warnings {
        findings.warn(warning);
    }
    problem.secret_args.insert(0, "as_values".into());
    if allows_any_order(&page) {
        findings.warn("the page allows any order, so the order of a result's items does not count");
        problem.secret_args.insert(1, "any_order".into());
    }
    if problem.signature.is_none() {
        problem.signature = Some(outline(&page.examples).to_string());
    }

    let name = |index: usize| format!("example-{}", index + 1);
    let mut contents = Vec::new();
    for (index, example) in page.examples.iter().enumerate() {
        contents.push((name(index) + ".in", example.input()));
        let answer = example.answer.as_ref();
        contents.extend(answer.map(|value| (name(index) + ".ans", format!("{value}\n"))));
    }
    let folder = cached_files::folder_of(cache, "examples", &contents)?;
    for (index, example) in page.examples.iter().enumerate() {
        let answer = folder.join(name(index) + ".ans");
        problem.tests.push(Test {
            name: name(index),
            input: folder.join(name(index) + ".in"),
            answer: example.answer.is_some().then_some(answer),
            sample: true,
            checker_args: problem.secret_args.clone(),
            ..Test::default()
        });
    }
    Ok(())
}

fn outline(examples: &[Example]) -> Outline {
    let designs: Option<Vec<_>> = examples.iter().map(Example::calls).collect();
    let Some(designs) = designs else {
        let first = &examples[0];
        let name = |index| first.names.get(index).cloned().unwrap_or("_".into());
        return Outline::Function((0..first.arguments.len()).map(name).collect());
    };
    let mut methods: Vec<(String, usize)> = Vec::new();
    for (name, arguments) in designs.into_iter().flatten() {
        if methods.len() <= Outline::MAX_METHODS && methods.iter().all(|(known, _)| known != name) {
            methods.push((name.to_owned(), arguments.len()));
        }
    }
    Outline::Class(methods)
}

/// Whether a sentence says that the result, and not some step towards it, may be in any order.
fn allows_any_order(page: &Page) -> bool {
    let returns_list = |example: &Example| {
        example.calls().is_none() && example.answer.as_ref().is_some_and(|it| it.is_array())
    };
    let text = page.text.to_lowercase().replace(['*', '_'], "");
    let says_so = |sentence: &str| {
        let before = sentence
            .split_once("in any order")
            .map(|(before, _)| before);
        before.is_some_and(|before| before.contains("return"))
    };
    page.examples.iter().any(returns_list) && text.split(['.', '\n']).any(says_so)
}
