//! Finds the files that were submitted to an output-only task, and the test that each is for.

use std::collections::BTreeMap;
use std::path::Path;

use super::Context;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files::{self, Entry};
use crate::base::{archive, text};
use crate::language::{Program, Source, output_files};
use crate::problem::pairing::{loose_name, test_of_output};
use crate::problem::{Problem, TaskType, Test};

/// The outputs in a folder, a zip or one file. `None` if the problem takes none, or `path` is a program.
pub fn read(cx: &Context, problem: &Problem, path: &Path) -> Result<Option<Source>> {
    if problem.task_type != TaskType::OutputOnly || !path.exists() {
        return Ok(None);
    }
    let unpacked = cx.cache.temp_dir()?;
    let mut entries = if path.is_dir() {
        files::walk(path, &|_| true)?
    } else if archive::is_zip(path) {
        archive::unpack(path, unpacked.path(), &archive::Limits::default())?;
        files::walk(unpacked.path(), &|_| true)?
    } else {
        vec![Entry {
            name: files::name_of(path),
            path: path.to_owned(),
            metadata: Some(path.metadata().or_input("read", path)?),
            is_link: false,
        }]
    };
    let is_code = |entry: &Entry| cx.toolchain.language_of(&entry.name).is_some();
    let has_code = entries.iter().any(is_code);
    entries.retain(|entry| entry.is_file() && test_of_output(&entry.name).is_some());
    let is_for_a_test = |entry: &Entry| !tests_for(problem, &entry.name).is_empty();
    if entries.is_empty() || (has_code && !entries.iter().any(is_for_a_test)) {
        return Ok(None);
    }
    output_files::source(&path.display().to_string(), &entries).map(Some)
}

/// Puts each output under the name of its test.
pub(super) fn build(cx: &Context, problem: &Problem, source: &Source) -> Result<Program> {
    let example = problem.tests.last().map_or("", |test| &test.name);
    let fix = format!(
        "name each file after its test, such as `{example}.out`; the folders may be left out"
    );
    let refuse = |message: String| Diagnostic::input(message).in_file(&source.name).fix(&fix);
    let mut by_test = BTreeMap::new();
    let mut strays = Vec::new();
    for (file, bytes) in source.files() {
        let mut tests = tests_for(problem, file);
        if tests.is_empty()
            && source.files().count() == 1
            && let [only] = &problem.tests[..]
        {
            tests.push(only);
        }
        match tests[..] {
            [] => strays.push(file),
            [test] => {
                if let Some((other, _)) = by_test.insert(&test.name, (file, bytes)) {
                    return Err(refuse(format!(
                        "`{other}` and `{file}` are both outputs for test `{}`",
                        test.name
                    )));
                }
            }
            [first, second, ..] => {
                return Err(refuse(format!(
                    "`{file}` may be for test `{}` or for `{}`",
                    first.name, second.name
                )));
            }
        }
    }
    if by_test.is_empty() {
        return Err(refuse("no file is named after a test".into()));
    }
    if !strays.is_empty() {
        cx.warn(&format!(
            "named after no test, so not judged: {}",
            text::shorten(&strays.join(", "), 200)
        ));
    }
    let outputs = by_test
        .into_iter()
        .map(|(test, (_, bytes))| (test.clone(), bytes.to_vec()));
    output_files::program(&cx.cache, outputs.collect())
}

/// The tests whose names end as the file's does, in as many parts as any. A sample yields to a secret test.
fn tests_for<'a>(problem: &'a Problem, file: &str) -> Vec<&'a Test> {
    let name = test_of_output(file).unwrap_or_default();
    let rank = |test: &Test| {
        let own = loose_name(&test.name);
        let shared = own
            .rsplit('/')
            .zip(name.rsplit('/'))
            .take_while(|(a, b)| a == b);
        (shared.count(), !test.sample)
    };
    let ranks = Vec::from_iter(problem.tests.iter().map(rank));
    let best = ranks.iter().max().filter(|(parts, _)| *parts > 0);
    let ranked = problem.tests.iter().zip(&ranks);
    ranked
        .filter(|(_, rank)| Some(*rank) == best)
        .map(|(test, _)| test)
        .collect()
}
