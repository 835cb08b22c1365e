//! Lets a command that works on one problem take an assignment file in its place.

use std::path::{Path, PathBuf};

use super::problem_args::ProblemArgs;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;
use crate::base::model::Judgement;
#[cfg(feature = "grade")]
use crate::grade::problem_names::{self, ProblemNames};
#[cfg(feature = "grade")]
use crate::grade::{Reveal, Rubric, Settings};
use crate::judge::Context;
use crate::practice::workspace;
use crate::testset::prepare::Overrides;
use crate::testset::problem_list::ProblemList;

/// One problem, with what the flags and any assignment file say of it.
#[derive(Default)]
pub struct Task {
    pub name: String,
    pub locator: String,
    pub overrides: Overrides,
    pub per_test: bool,
    /// Whether it comes from an assignment file.
    pub is_listed: bool,
    #[cfg(feature = "grade")]
    pub reveal: Option<Reveal>,
    /// Its part of the assignment's points, if the file gives any.
    #[cfg(feature = "grade")]
    pub points: Option<f64>,
    #[cfg(feature = "grade")]
    pub rubric: Rubric,
    #[cfg(feature = "grade")]
    names: Option<ProblemNames>,
}

impl Task {
    /// Gives a judgement the score that `grade` would.
    pub fn score(&self, judgement: &mut Judgement) {
        if self.per_test {
            judgement.credit_each_test();
        }
    }
}

/// The problems that `locator` stands for: itself, or an assignment's.
pub fn tasks(cx: &Context, locator: &str, flags: &ProblemArgs) -> Result<Vec<Task>> {
    if ProblemList::is_list(locator) {
        return listed_tasks(cx, locator, flags);
    }
    Ok(vec![Task {
        name: locator.into(),
        locator: locator.into(),
        overrides: flags.overrides(),
        ..Task::default()
    }])
}

#[cfg(not(feature = "grade"))]
fn listed_tasks(_: &Context, _: &str, _: &ProblemArgs) -> Result<Vec<Task>> {
    Err(Diagnostic::missing_feature("grade"))
}

#[cfg(feature = "grade")]
fn listed_tasks(cx: &Context, file: &str, flags: &ProblemArgs) -> Result<Vec<Task>> {
    let settings = Settings::of(file)?;
    for note in flags.replaced(settings.problems.iter().map(|it| &it.overrides)) {
        cx.warn(&note);
    }
    let weights = settings.problems.iter().map(|it| it.weight.unwrap_or(1.0));
    let all_weight = weights.sum::<f64>().max(f64::MIN_POSITIVE);
    let mut tasks = Vec::new();
    for listed in &settings.problems {
        let problem = crate::problem::open(&cx.cache, &listed.locator)?.problem;
        let names = ProblemNames::new(listed, &problem);
        let share = listed.weight.unwrap_or(1.0) / all_weight;
        tasks.push(Task {
            name: names.name.clone(),
            locator: listed.locator.clone(),
            overrides: flags.over(&listed.overrides),
            per_test: listed.per_test,
            is_listed: true,
            reveal: settings.reveal,
            points: settings.points.map(|points| points * share),
            rubric: listed.rubric.clone(),
            names: Some(names),
        });
    }
    Ok(tasks)
}

#[cfg(feature = "grade")]
fn names_of(tasks: &[Task]) -> Vec<&ProblemNames> {
    tasks.iter().flat_map(|task| &task.names).collect()
}

#[cfg(feature = "grade")]
fn task_called(tasks: &[Task], name: &str) -> Option<usize> {
    problem_names::problem_called(&names_of(tasks), name)
}

/// The task that a student's file or folder is for, by its name.
#[cfg(feature = "grade")]
fn task_of(tasks: &[Task], path: &Path) -> Option<usize> {
    problem_names::problem_of(&names_of(tasks), &path.to_string_lossy())
}

#[cfg(not(feature = "grade"))]
fn task_called(_: &[Task], _: &str) -> Option<usize> {
    None
}

#[cfg(not(feature = "grade"))]
fn task_of(_: &[Task], _: &Path) -> Option<usize> {
    None
}

fn ask_which(message: String, tasks: &[Task]) -> Diagnostic {
    let names: Vec<&str> = tasks.iter().map(|task| task.name.as_str()).collect();
    Diagnostic::input(message).fix(format!("give --problem with one of: {}", names.join(", ")))
}

/// The index of the task that `--problem` names, or of the only one.
pub fn choose(tasks: &[Task], chosen: Option<&str>) -> Result<usize> {
    match chosen {
        None if tasks.len() == 1 => Ok(0),
        None => Err(ask_which(
            "the assignment has several problems".into(),
            tasks,
        )),
        Some(_) if !tasks[0].is_listed => {
            Err(Diagnostic::input("--problem is only for an assignment file").fix("leave it out"))
        }
        Some(name) => task_called(tasks, name)
            .ok_or_else(|| ask_which(format!("the assignment has no problem `{name}`"), tasks)),
    }
}

/// The tasks to judge, of an assignment that has several, each with its source if there is one.
pub fn pair_with_sources<'a>(
    cx: &Context,
    tasks: &'a [Task],
    chosen: Option<&str>,
    given: Option<&Path>,
) -> Result<Vec<(&'a Task, Option<PathBuf>)>> {
    let chosen = chosen.map(|name| choose(tasks, Some(name))).transpose()?;
    let folder = given.unwrap_or(Path::new("."));
    let found = if folder.is_dir() {
        sources_in(cx, tasks, folder)?
    } else {
        vec![None; tasks.len()]
    };
    let is_any_found = found.iter().any(Option::is_some);
    match (chosen.or(task_of(tasks, folder)), chosen) {
        (_, None) if is_any_found => Ok(tasks.iter().zip(found).collect()),
        (Some(index), _) => {
            let source = found[index].as_deref().or(given).ok_or_else(|| {
                Diagnostic::input(format!(
                    "no file here is named after `{}`",
                    tasks[index].name
                ))
                .fix("name the source after the assignment file")
            })?;
            Ok(vec![(&tasks[index], Some(source.to_owned()))])
        }
        (None, _) => {
            let what = given.map_or("any file here".into(), |it| format!("`{}`", it.display()));
            let message = format!("nothing says which problem {what} is for");
            Err(ask_which(message, tasks))
        }
    }
}

/// For each task, the file or sub-folder that is named after it.
fn sources_in(cx: &Context, tasks: &[Task], folder: &Path) -> Result<Vec<Option<PathBuf>>> {
    let mut teachers = Vec::new();
    for task in tasks {
        teachers.extend(Path::new(&task.locator).canonicalize());
        teachers.extend(task.overrides.programs().flat_map(|it| it.canonicalize()));
    }
    let mut sources = vec![None; tasks.len()];
    for entry in files::list(folder)? {
        let is_teachers = entry
            .path
            .canonicalize()
            .is_ok_and(|it| teachers.contains(&it));
        let is_source = if entry.is_folder() {
            workspace::source_in(&cx.toolchain, &entry.path).is_some()
        } else {
            cx.toolchain.language_of(&entry.name).is_some()
        };
        let task = task_of(tasks, Path::new(&entry.name));
        let Some(index) = task.filter(|_| is_source && !is_teachers) else {
            continue;
        };
        let path = entry.path.strip_prefix(".").unwrap_or(&entry.path);
        if let Some(other) = sources[index].replace(path.to_owned()) {
            let (first, second, name) = (other.display(), path.display(), &tasks[index].name);
            let message = format!("both `{first}` and `{second}` seem to be for `{name}`");
            return Err(Diagnostic::input(message).fix("name the one to judge"));
        }
    }
    Ok(sources)
}
