//! Keeps the cases that stress testing found, so that `judge` tries them first.
//!
//! They are plain `.in` and `.ans` files under `.cairn/cases/` in the working
//! folder. People reuse names like `tests` and `sol.cpp` for one problem after
//! another, so a case is never matched to a problem by name alone.

use std::fs;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{Counterexample, Programs, keep};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::model::{Judgement, Verdict};
use crate::base::{files, format_version};
use crate::judge::{self, Context, Options, Runner};
use crate::language::{Source, SourceOptions};
use crate::problem::{Group, Member, Problem, Test};
use crate::spec::Spec;

const ROOT: &str = ".cairn/cases";
const ORIGIN: &str = "origin.json";
const VERSION: u32 = 1;
/// How many of a problem's tests a reference must pass to be taken for its own.
const TESTS_TO_PASS: usize = 3;

/// Which reference gave the answers of cases found without a problem.
#[derive(Serialize, Deserialize)]
struct StoredOrigin {
    version: u32,
    reference: PathBuf,
    reference_hash: String,
}

fn short(key: &Key) -> String {
    key.to_string()[..8].to_owned()
}

/// The folder for a problem's cases, named also for its spec or its first test.
pub fn folder_for_problem(problem: &Problem) -> Result<PathBuf> {
    let first_input = problem.tests.first().map(|test| &test.input);
    let identifying = problem.spec.as_ref().or(first_input);
    let hash = identifying.map(|path| hash_file(path)).transpose()?;
    Ok(Path::new(ROOT).join(format!(
        "{}-{}",
        problem.id,
        short(&Key::new().with(hash.unwrap_or_default()))
    )))
}

/// The folder for cases of `source` that have no problem, only a reference.
pub fn folder_for_pair(
    source: &Path,
    reference_path: &Path,
    reference: &Source,
) -> Result<PathBuf> {
    let reference_hash = reference.hash();
    let folder = Path::new(ROOT).join(format!(
        "{}{}",
        prefix_for(source),
        short(&Key::new().with(&reference_hash))
    ));
    let origin = StoredOrigin {
        version: VERSION,
        reference: reference_path.to_owned(),
        reference_hash,
    };
    // A path that is not UTF-8 can't be written; its cases are then only replayed by hand.
    if let Ok(json) = serde_json::to_vec_pretty(&origin) {
        write_atomically(&folder.join(ORIGIN), &json)?;
    }
    Ok(folder)
}

fn prefix_for(source: &Path) -> String {
    format!(
        "{}-",
        source.file_name().unwrap_or_default().to_string_lossy()
    )
}

/// Saves a case, and gives its input's path.
pub fn save(folder: &Path, found: &Counterexample) -> Result<PathBuf> {
    let input = folder.join(format!("{}.in", short(&Key::new().with(&found.input))));
    write_atomically(&input.with_extension("ans"), &found.expected)?;
    write_atomically(&input, &found.input)?;
    Ok(input)
}

/// Saves an input that has no answer, and so is no case for `judge`. Gives its path.
pub fn save_unanswered(input: &[u8]) -> Result<PathBuf> {
    let name = format!("{}.in", short(&Key::new().with(input)));
    let path = Path::new(ROOT).with_file_name("inputs").join(name);
    write_atomically(&path, input)?;
    Ok(path)
}

/// Saves a find on a problem, and makes it the verdict of a judgement that had passed, as the next one will.
pub fn add_to_judgement(
    cx: &Context,
    problem: &Problem,
    found: &Counterexample,
    judgement: &mut Judgement,
) -> Result<()> {
    let mut result = found.result.clone();
    let input = match save(&folder_for_problem(problem)?, found) {
        Ok(input) => {
            result.name = name_of_case(&input);
            input
        }
        Err(error) => {
            cx.warn(&format!("the case is not saved: {}", error.brief()));
            keep(&cx.cache, &found.input)?
        }
    };
    if let Some(failure) = &mut result.failure {
        failure.input_path = input;
    }
    judgement.verdict = result.verdict;
    judgement.package_verdict = result.verdict;
    judgement.score = if problem.scored { judgement.score } else { 0.0 };
    judgement.total_tests += 1;
    judgement.tests.push(result);
    Ok(())
}

fn name_of_case(input: &Path) -> String {
    format!(
        "saved/{}",
        input.file_stem().unwrap_or_default().to_string_lossy()
    )
}

/// Judges `source` on the cases saved for it, and then on the problem's own tests.
/// A saved case decides the verdict if it fails, but never earns points.
pub fn judge_with_cases(
    cx: &Context,
    problem: &Problem,
    source_path: &Path,
    source: &Source,
    options: &Options,
) -> Result<Judgement> {
    if !Path::new(ROOT).is_dir() {
        return judge::judge(cx, problem, source, options);
    }
    let answers = cx.cache.temp_dir()?;
    let mut cases = cases(cx, problem, source_path, answers.path())?;
    let (chosen, only): (Vec<_>, Vec<_>) = options
        .only
        .iter()
        .cloned()
        .partition(|name| cases.iter().any(|case| &case.name == name));
    if !options.only.is_empty() {
        cases.retain(|case| chosen.contains(&case.name));
    }
    if cases.is_empty() {
        return judge::judge(cx, problem, source, options);
    }
    let first = judge::judge(
        cx,
        &with_tests(problem, cases),
        source,
        &Options {
            only: chosen,
            ..options.clone()
        },
    )?;
    let decided = match first.verdict {
        Verdict::CompileError | Verdict::JudgeError => true,
        _ if !options.only.is_empty() => only.is_empty(),
        verdict => !verdict.is_accepted() && !problem.scored && !options.all,
    };
    let total_tests = first.total_tests + problem.tests.len();
    if decided {
        return Ok(Judgement {
            total_tests,
            max_score: judge::max_score(problem),
            ..first
        });
    }
    let mut rest = judge::judge(
        cx,
        problem,
        source,
        &Options {
            only,
            ..options.clone()
        },
    )?;
    if !first.verdict.is_accepted() && rest.verdict != Verdict::JudgeError {
        rest.verdict = first.verdict;
        rest.package_verdict = first.verdict;
        rest.score = if problem.scored { rest.score } else { 0.0 };
    }
    Ok(Judgement {
        total_tests,
        tests: [first.tests, rest.tests].concat(),
        ..rest
    })
}

/// A pass-fail problem like `problem`, with other tests.
fn with_tests(problem: &Problem, tests: Vec<Test>) -> Problem {
    let tree = Group {
        members: (0..tests.len()).map(Member::Test).collect(),
        ..Group::default()
    };
    Problem {
        tests,
        tree,
        scored: false,
        checker_scores: false,
        ..problem.clone()
    }
}

fn cases(cx: &Context, problem: &Problem, source_path: &Path, answers: &Path) -> Result<Vec<Test>> {
    let own = folder_for_problem(problem)?;
    let prefix = prefix_for(source_path);
    let mut inputs = Vec::new();
    // A source's name may start with a dot, so hidden folders count.
    files::visit(Path::new(ROOT), &mut |entry| {
        if entry.depth() == 0 {
            let for_source = entry.name.starts_with(&prefix);
            return Ok(
                entry.path == own || (for_source && reference_fits(cx, problem, &entry.path))
            );
        }
        if entry.name.ends_with(".in") {
            inputs.push(entry.path.clone());
        }
        Ok(false)
    })?;
    if let Some(spec) = problem.spec.as_ref().filter(|_| !inputs.is_empty()) {
        let spec = Spec::load(spec)?;
        inputs.retain(|input| fs::read(input).is_ok_and(|bytes| spec.read(&bytes).is_ok()));
    }
    inputs.sort_by_cached_key(|input| {
        (
            input.metadata().map_or(0, |file| file.len()),
            input.file_name().map(ToOwned::to_owned),
        )
    });
    inputs.dedup_by(|a, b| a.file_name() == b.file_name());

    let mut tests = Vec::new();
    for input in inputs {
        let input = std::path::absolute(&input).or_input("read", &input)?;
        tests.push(Test {
            name: name_of_case(&input),
            answer: Some(input.with_extension("ans")),
            checker_args: problem.secret_args.clone(),
            input,
            ..Test::default()
        });
    }
    if !tests.is_empty() && !problem.references.is_empty() && Programs::need_answers(problem) {
        tests = answer_by_reference(cx, problem, tests, answers)?;
    }
    Ok(tests)
}

/// The saved answers may be a faulty brute force's, so the problem's own reference overrules them.
fn answer_by_reference(
    cx: &Context,
    problem: &Problem,
    tests: Vec<Test>,
    folder: &Path,
) -> Result<Vec<Test>> {
    let mut reference = Runner::for_solution(
        cx,
        problem,
        &judge::build_reference(cx, problem)?,
        problem.jury_limits,
    )?;
    let mut answered = Vec::new();
    for (number, test) in tests.into_iter().enumerate() {
        if reference.run(Some(&test.input), &[])?.fault.is_some() {
            cx.warn(&format!(
                "the reference fails on `{}`, so it is left out",
                test.input.display()
            ));
            continue;
        }
        let answer = folder.join(number.to_string());
        reference.save_output(&answer)?;
        answered.push(Test {
            answer: Some(answer),
            ..test
        });
    }
    Ok(answered)
}

/// Whether the folder's reference is unchanged and solves this very problem.
fn reference_fits(cx: &Context, problem: &Problem, folder: &Path) -> bool {
    let fits = || {
        let json = fs::read(folder.join(ORIGIN)).ok()?;
        if format_version::check_json("this case", &json, VERSION).is_err() {
            cx.warn(&format!(
                "a newer cairn saved the cases in `{}`, so they are left out",
                folder.display()
            ));
            return None;
        }
        let origin: StoredOrigin = serde_json::from_slice(&json).ok()?;
        let reference = cx
            .toolchain
            .read(&origin.reference, &SourceOptions::default())
            .ok()?;
        if reference.hash() != origin.reference_hash {
            return None;
        }
        let first_tests = with_tests(
            problem,
            problem.tests.iter().take(TESTS_TO_PASS).cloned().collect(),
        );
        let tests = judge::judge(&cx.quiet(), &first_tests, &reference, &Options::default())
            .ok()?
            .tests;
        // A brute force may well be too slow for all but the first.
        let sound = tests
            .iter()
            .all(|test| matches!(test.verdict, Verdict::Accepted | Verdict::TimeLimit));
        Some(sound && tests.first()?.verdict.is_accepted())
    };
    fits().unwrap_or(false)
}
