//! Gives the grader what a server's data folder holds, whether or not the server is running.

use std::collections::BTreeMap;
use std::path::Path;

use jiff::Timestamp;

use super::rules::{key_of_path, problem_key};
use super::store::{self, LastSubmission};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::grade::{SentProgram, SentWork};
use crate::testset::problem_list::ProblemList;

/// Each account's last submission to each of the problems that `locator` names.
/// `None` if `folder` is no server's.
pub fn sent_work(
    folder: &Path,
    locator: &str,
    warn: &dyn Fn(&str),
) -> Result<Option<Vec<SentWork>>> {
    let Some(submissions) = store::last_submissions(folder)? else {
        return Ok(None);
    };
    let keys: Vec<String> = if ProblemList::is_list(locator) {
        let list = ProblemList::load(Path::new(locator))?;
        list.problems
            .iter()
            .map(problem_key)
            .collect::<Result<_>>()?
    } else {
        vec![key_of_path(locator)]
    };
    let mut works: BTreeMap<String, SentWork> = BTreeMap::new();
    let mut unlisted: BTreeMap<String, usize> = BTreeMap::new();
    for LastSubmission {
        name,
        login,
        problem,
        language,
        at,
        files,
    } in submissions
    {
        let Some(problem) = keys.iter().position(|key| *key == problem) else {
            *unlisted.entry(problem).or_default() += 1;
            continue;
        };
        let work = works.entry(login.clone()).or_insert(SentWork {
            name,
            login,
            programs: Vec::new(),
        });
        work.programs.push(SentProgram {
            problem,
            language,
            at: Timestamp::from_millisecond(at).unwrap_or_default(),
            files: files
                .into_iter()
                .map(|file| (file.name, file.text))
                .collect(),
        });
    }
    for (key, students) in unlisted {
        warn(&format!(
            "the work of {} on `{key}` is left out, since no problem is listed so; if you moved it, give it `id: {key}`",
            text::count(students, "student")
        ));
    }
    if works.is_empty() {
        let error = Diagnostic::input(format!(
            "`{}` holds no submissions to grade",
            folder.display()
        ));
        return Err(error
            .fix("give the file that the server was started with, once a student has submitted"));
    }
    Ok(Some(works.into_values().collect()))
}
