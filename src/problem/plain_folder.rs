//! Reads a plain folder: each `NAME.in` with its `NAME.ans` or `NAME.out`, at any depth.
//!
//! Other layouts give tests only where there is no `.in` file and nothing is generated,
//! so that a scratch file never joins a set that people have been marked on.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::data::{Case, ValidationData};
use super::findings::Findings;
use super::metadata::Metadata;
use super::pairing::{self, Pair, Pairing};
use super::{Problem, Test, clean_tests, pasted, scoring};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};
use crate::base::text;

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

/// Whether it has `.in` files.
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
    let pairs = find_pairs(problem, &entries, findings)?;

    // `oj` keeps the tests in `test/`, which says nothing about any one of them.
    let wrapper = ["test/", "tests/"]
        .into_iter()
        .find(|top| pairs.iter().all(|pair| pair.name.starts_with(top)));
    let mut largest_answer = 0;
    for Pair {
        name,
        input,
        answer,
    } in pairs
    {
        if let Some(odd) = [Some(input), answer]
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
        largest_answer = largest_answer.max(answer.map_or(0, Entry::size));
        let sample = names_a_sample(&name);
        let name = &name[wrapper.map_or(0, str::len)..];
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
            sample,
            checker_args: metadata.checker_args.clone(),
            ..Test::default()
        });
    }
    if !metadata.output_limit_stated {
        problem.limits.output_bytes = problem.limits.output_bytes.max(2 * largest_answer);
    }
    clean_tests::replace_unclean(cache, &mut problem.tests)?;
    problem.secret_args = metadata.checker_args.clone();
    match pasted::file_in(&problem.root) {
        Some(path) if problem.tests.is_empty() && !is_generated(problem) => {
            pasted::add_tests(cache, &path, problem, findings)?;
        }
        Some(path) => findings.warn(format!(
            "{} is not read, since the folder has other tests; to use it, name it as the problem",
            files::name_of(&path)
        )),
        None => {}
    }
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

fn is_generated(problem: &Problem) -> bool {
    problem.spec.is_some() || problem.root.join("generators/tests.toml").exists()
}

/// The folder's tests, in the order in which they run.
fn find_pairs<'a>(
    problem: &Problem,
    entries: &'a [Entry],
    findings: &Findings,
) -> Result<Vec<Pair<'a>>> {
    let mut pairs = pairs_by_extension(entries);
    let answered = pairs.iter().filter(|pair| pair.answer.is_some());
    let settled: HashSet<String> = answered.map(|pair| pair.name.to_lowercase()).collect();
    let is_open = |entry: &&Entry| !settled.contains(&entry.stem().to_lowercase());
    let open = Vec::from_iter(entries.iter().filter(is_open));

    let mut others = if pairs.is_empty() && !is_generated(problem) {
        let mut found = pairing::pair(&open)?;
        pairs = without_scratch_pair(std::mem::take(&mut found.pairs), findings);
        found
    } else {
        pairing::pair(&open).unwrap_or_else(|error| {
            findings.warn(error.brief());
            Pairing::default()
        })
    };
    others.pairs.retain(|other| other.answer.is_some());
    let mut answers: HashMap<&str, &Entry> = (others.pairs.iter())
        .filter_map(|other| Some((other.input.name.as_str(), other.answer?)))
        .collect();
    for pair in pairs.iter_mut().filter(|pair| pair.answer.is_none()) {
        pair.answer = answers.remove(pair.input.name.as_str());
    }
    if let Some((input, answer)) = answers.iter().min_by_key(|(input, _)| *input) {
        findings.warn(format!(
            "{} left out, such as {input} with {}: beside `.in` files or generated tests, an input must end in `.in`",
            text::count(answers.len(), "test"),
            answer.name
        ));
    }
    warn_of_stray_answers(&open, &pairs, &others, findings);
    pairs.sort_by(|a, b| files::natural_order(&a.name, &b.name));
    // Samples go first, since theirs is the failure that can be shown.
    pairs.sort_by_cached_key(|pair| !names_a_sample(&pair.name));
    Ok(pairs)
}

/// Each `NAME.in`, with the `NAME.ans` or `NAME.out` beside it.
fn pairs_by_extension(entries: &[Entry]) -> Vec<Pair<'_>> {
    let ending_in = |extension| entries.iter().filter(move |it| it.extension() == extension);
    let mut answers: HashMap<String, Vec<&Entry>> = HashMap::new();
    // `.ans` comes first: beside one, an `.out` is more likely somebody's output.
    for entry in ending_in("ans").chain(ending_in("out")) {
        let stem = entry.stem().to_lowercase();
        answers.entry(stem).or_default().push(entry);
    }
    let mut spellings: HashMap<String, usize> = HashMap::new();
    for input in ending_in("in") {
        *spellings.entry(input.stem().to_lowercase()).or_default() += 1;
    }
    let pairs = ending_in("in").map(|input| {
        let lower_case = input.stem().to_lowercase();
        let mut candidates = answers.get(&lower_case).into_iter().flatten().copied();
        Pair {
            name: input.stem().to_owned(),
            input,
            answer: candidates.find(|it| it.stem() == input.stem() || spellings[&lower_case] == 1),
        }
    });
    pairs.collect()
}

/// A bare `input.txt` and `output.txt` beside other tests are what a program last read and wrote.
fn without_scratch_pair<'a>(mut pairs: Vec<Pair<'a>>, findings: &Findings) -> Vec<Pair<'a>> {
    if let [only] = &mut pairs[..]
        && only.name.is_empty()
    {
        only.name = only.input.stem().to_owned();
    }
    if let Some(at) = pairs.iter().position(|pair| pair.name.is_empty()) {
        let scratch = pairs.remove(at);
        findings.warn(format!(
            "{} is left out: beside other tests, it needs a number or a name",
            scratch.input.name
        ));
    }
    pairs
}

fn warn_of_stray_answers(open: &[&Entry], pairs: &[Pair], others: &Pairing, findings: &Findings) {
    let paired = pairs.iter().chain(&others.pairs);
    let used: HashSet<&str> = paired
        .filter_map(|pair| Some(pair.answer?.name.as_str()))
        .collect();
    let has_in_files = pairs.iter().any(|pair| pair.input.extension() == "in");
    if !has_in_files && !pairs.is_empty() {
        for stray in &others.strays {
            findings.warn(format!("{} has no input, so it is no test", stray.name));
        }
        return;
    }
    for entry in open {
        let is_answer = ["ans", "out"].contains(&entry.extension().as_str());
        if is_answer && entry.file_name() != "a.out" && !used.contains(entry.name.as_str()) {
            findings.warn(format!(
                "{} has no `.in` file, so it is no test",
                entry.name
            ));
        }
    }
}

fn names_a_sample(name: &str) -> bool {
    name.to_lowercase().split('/').any(is_sample)
}

/// `sample`, `samples`, `sample-1`, `example2`; not `sampler`.
fn is_sample(part: &str) -> bool {
    let word = part
        .split(|character: char| !character.is_alphabetic())
        .next();
    matches!(word, Some("sample" | "samples" | "example" | "examples"))
}
