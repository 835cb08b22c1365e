//! Gives stored inputs that have no answer the reference's, computed once.

use std::path::{Path, PathBuf};

use super::candidate::{self, reference_limits, store_answer};
use super::recipe;
use super::reference_check;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::model::Event;
use crate::base::threads::in_parallel;
use crate::judge::{self, Context, Runner};
use crate::problem::{Origin, Problem, Test};

const KIND: &str = "answer";
const FILE: &str = "answer.ans";

pub fn fill(cx: &Context, problem: &mut Problem) -> Result<()> {
    let missing: Vec<usize> = (0..problem.tests.len())
        .filter(|&index| problem.tests[index].answer.is_none())
        .collect();
    if missing.is_empty() {
        return Ok(());
    }
    let tests: Vec<&Test> = missing.iter().map(|&index| &problem.tests[index]).collect();
    let folders = if candidate::has_answers(problem) {
        answer_folders(cx, problem, &tests)?
    } else {
        let empty = |folder: &Path| store_answer(None, &folder.join(FILE));
        vec![cx.cache.get_or_fill(KIND, &Key::new(), empty)?; tests.len()]
    };
    for (index, folder) in missing.into_iter().zip(folders) {
        problem.tests[index].answer = Some(folder.join(FILE));
    }
    Ok(())
}

/// The cache entry that holds each test's answer.
fn answer_folders(cx: &Context, problem: &Problem, tests: &[&Test]) -> Result<Vec<PathBuf>> {
    if problem.references.is_empty() {
        return Err(no_reference(problem, tests));
    }
    let reference = Key::new().with(recipe::reference_hash(cx, problem)?);
    let keyed: Vec<(&Test, Key)> = tests
        .iter()
        .map(|&test| Ok((test, key_of(test, reference.clone())?)))
        .collect::<Result<_>>()?;
    let cached = keyed.iter().map(|(_, key)| cx.cache.get(KIND, key));
    if let Some(folders) = cached.collect() {
        return Ok(folders);
    }

    let program = judge::build_reference(cx, problem)?;
    cx.stage("computing answers", keyed.len());
    let start = || Runner::for_solution(cx, problem, &program, reference_limits(problem));
    in_parallel(cx.jobs, &keyed, start, |runner, (test, key)| {
        let entry = cx.cache.get_or_fill(KIND, key, |folder| {
            runner
                .run_test(test)?
                .or_blame("the reference", &format!("`{}`", test.input.display()))
                .map_err(|error| reference_check::explain_failure(cx, problem, test, error))?;
            store_answer(Some(runner.output()), &folder.join(FILE))
        });
        cx.emit(Event::Step);
        entry
    })
}

fn key_of(test: &Test, reference: Key) -> Result<Key> {
    let key = test
        .args
        .iter()
        .fold(reference.with(hash_file(&test.input)?), Key::with);
    match &test.files {
        Some(folder) => recipe::with_folder(key, folder),
        None => Ok(key),
    }
}

fn no_reference(problem: &Problem, tests: &[&Test]) -> Diagnostic {
    let others = match tests.len() - 1 {
        0 => String::new(),
        more => format!(", nor have {more} more"),
    };
    let fix = match problem.origin {
        _ if problem.task_name.is_some() => {
            "add the task's official solution, or name one with `--ref SOURCE`"
        }
        Origin::PlainFolder => {
            "add its `.ans` file, or name a correct solution with `--ref SOURCE`"
        }
        _ => "add its `.ans` file, or put a correct solution in submissions/accepted/",
    };
    Diagnostic::input(format!("`{}.in` has no answer{others}", tests[0].name))
        .in_file(&tests[0].input)
        .cause("there is no reference solution to compute one")
        .fix(fix)
}
