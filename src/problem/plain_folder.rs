//! Reads a plain folder: each `NAME.in` with its `NAME.ans` or `NAME.out`, at any depth.

use std::collections::HashMap;
use std::path::Path;

use super::data::{Case, ValidationData};
use super::findings::Findings;
use super::metadata::Metadata;
use super::{Problem, Test, clean_tests, scoring};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};

fn files_of(root: &Path) -> Result<Vec<Entry>> {
    const NOT_TESTS: &[&str] = &[
        "generators",
        "submissions",
        "input_validators",
        "output_validator",
        "node_modules",
    ];
    // Build tools mark the folders that they own with this file.
    let enter = |folder: &Entry| {
        !NOT_TESTS.contains(&folder.name.as_str())
            && !folder.name.starts_with("data/invalid_")
            && !folder.path.join("CACHEDIR.TAG").exists()
    };
    files::walk(root, &enter)
}

pub fn has_tests(root: &Path) -> Result<bool> {
    Ok(files_of(root)?
        .iter()
        .any(|entry| entry.extension() == "in"))
}

pub fn read(
    cache: &Cache,
    problem: &mut Problem,
    metadata: &Metadata,
    findings: &Findings,
) -> Result<ValidationData> {
    let entries = files_of(&problem.root)?;
    let mut inputs: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.extension() == "in")
        .collect();
    inputs.sort_by(|a, b| files::natural_order(a.stem(), b.stem()));
    let mut answers: HashMap<String, Vec<&Entry>> = HashMap::new();
    // `.ans` comes first: beside one, an `.out` is more likely somebody's output.
    for extension in ["ans", "out"] {
        for entry in entries
            .iter()
            .filter(|entry| entry.extension() == extension)
        {
            answers
                .entry(entry.stem().to_lowercase())
                .or_default()
                .push(entry);
        }
    }
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for input in &inputs {
        *spellings.entry(input.stem().to_lowercase()).or_default() += 1;
    }
    for entry in entries
        .iter()
        .filter(|entry| entry.extension() == "ans" || entry.extension() == "out")
    {
        if !spellings.contains_key(&entry.stem().to_lowercase())
            && files::name_of(&entry.path) != "a.out"
        {
            findings.warn(format!(
                "{} has no `.in` file, so it is no test",
                entry.name
            ));
        }
    }

    // `oj` keeps the tests in `test/`, which says nothing about any one of them.
    let wrapper = ["test/", "tests/"]
        .into_iter()
        .find(|top| inputs.iter().all(|input| input.name.starts_with(top)));
    let mut largest_answer = 0;
    for input in inputs {
        let lower_case = input.stem().to_lowercase();
        let candidates = answers.get(&lower_case).map_or(&[][..], Vec::as_slice);
        let answer = candidates
            .iter()
            .find(|answer| answer.stem() == input.stem() || spellings[&lower_case] == 1);
        if let Some(odd) = [Some(&input), answer]
            .into_iter()
            .flatten()
            .find(|entry| !entry.is_file())
        {
            return Err(Diagnostic::input(format!(
                "`{}` can't be read as a test",
                odd.path.display()
            ))
            .cause("it is not a regular file, nor a link to one"));
        }
        largest_answer = largest_answer.max(answer.map_or(0, |answer| answer.size()));
        let name = &input.stem()[wrapper.map_or(0, str::len)..];
        if problem.tests.last().is_some_and(|last| last.name == name) {
            return Err(
                Diagnostic::input(format!("two files give the input of test `{name}`"))
                    .in_file(&input.path)
                    .fix("remove or rename one of them"),
            );
        }
        problem.tests.push(Test {
            name: name.to_owned(),
            input: input.path.clone(),
            answer: answer.map(|answer| answer.path.clone()),
            sample: lower_case.split('/').any(is_sample),
            checker_args: metadata.checker_args.clone(),
            ..Test::default()
        });
    }
    if !metadata.output_limit_stated {
        problem.limits.output_bytes = problem.limits.output_bytes.max(2 * largest_answer);
    }
    clean_tests::replace_unclean(cache, &mut problem.tests)?;
    problem.secret_args = metadata.checker_args.clone();
    problem.tree = scoring::pass_fail(problem.tests.len());
    if problem.scored {
        scoring::share_equally(&mut problem.tree);
    }
    let case = |test: &Test| Case {
        name: test.name.clone(),
        test: test.name.clone(),
        input: test.input.clone(),
        validator_args: Default::default(),
    };
    Ok(ValidationData {
        cases: problem.tests.iter().map(case).collect(),
        ..ValidationData::default()
    })
}

/// `sample`, `samples`, `sample-1`, `example2`; not `sampler`.
fn is_sample(part: &str) -> bool {
    let word = part
        .split(|character: char| !character.is_alphabetic())
        .next();
    matches!(word, Some("sample" | "samples" | "example" | "examples"))
}
