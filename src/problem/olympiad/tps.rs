//! Reads a task of TPS, the IOI's Task Preparation System. Its own `scripts/` are never run.

use std::path::Path;

use super::task::{Claim, Solution, Subtask, Task, ValidatorCall};
use super::{programs, settings, tps_tests};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::model::Verdict::{RuntimeError, TimeLimit, WrongAnswer};
use crate::base::{files, text};
use crate::language::JuryProgram;
use crate::problem::findings::Findings;
use crate::problem::metadata::{check_keys, mebibytes, milliseconds};
use crate::problem::programs::{file_name, is_program};
use crate::problem::{Checker, Problem, Protocol, TaskType, Validator, ValidatorKind, Yaml};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "title", "type", "time_limit", "memory_limit", "has_grader", "grader_name", "has_checker", "has_manager",
    "num_processes", "user_io",
];
#[rustfmt::skip]
const UNUSED_KEYS: &[&str] = &[
    "code", "description", "tps_web_url", "score_precision", "cpp_enabled", "java_enabled", "pascal_enabled",
    "python_enabled",
];
const MODEL: &str = "model_solution";
const VERDICTS: [(&str, Claim); 9] = [
    (MODEL, Claim::Full),
    ("correct", Claim::Full),
    ("partially_correct", Claim::Partial),
    ("incorrect", Claim::Fails(&[WrongAnswer])),
    ("time_limit", Claim::Fails(&[TimeLimit])),
    ("memory_limit", Claim::Fails(&[RuntimeError])),
    ("runtime_error", Claim::Fails(&[RuntimeError])),
    (
        "time_limit_and_runtime_error",
        Claim::Fails(&[TimeLimit, RuntimeError]),
    ),
    ("failed", Claim::ANY_FAILURE),
];

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Batch,
    Communication,
    OutputOnly,
    TwoSteps,
}

pub fn read(cache: &Cache, problem: &mut Problem, findings: &Findings) -> Result<Task> {
    let root = &problem.root.clone();
    let json = Yaml::load(&root.join("problem.json"))?;
    settings::check(&json, KEYS, UNUSED_KEYS, findings)?;
    let name = file_name(required(&json, "name")?)?;
    let title = json.read("title", Yaml::text)?.filter(|it| !it.is_empty());
    problem.name = title.unwrap_or(&name).into();
    problem.task_name = Some(name);
    problem.limits.cpu_ms = milliseconds(required(&json, "time_limit")?)?;
    problem.limits.memory_bytes = mebibytes(required(&json, "memory_limit")?)?;
    read_programs(cache, problem, &json)?;

    let mut task = Task::default();
    read_subtasks(cache, root, &mut task, findings)?;
    tps_tests::read(cache, problem, &mut task, findings)?;
    task.solutions = read_solutions(root, &task.subtasks, findings)?;
    Ok(task)
}

fn required<'a>(map: &'a Yaml, key: &str) -> Result<&'a Yaml> {
    map.get(key)
        .ok_or_else(|| map.error(format!("`{key}` is missing")).fix("add it"))
}

fn read_programs(cache: &Cache, problem: &mut Problem, json: &Yaml) -> Result<()> {
    let root = &problem.root.clone();
    let kind = required(json, "type")?.choice(&[
        ("Batch", Kind::Batch),
        ("Communication", Kind::Communication),
        ("OutputOnly", Kind::OutputOnly),
        ("TwoSteps", Kind::TwoSteps),
    ])?;
    let has = |key, default| Ok::<_, Diagnostic>(json.read(key, Yaml::flag)?.unwrap_or(default));
    let missing = |what: &str, key: &str| {
        Diagnostic::input(format!("the task has no `{what}`"))
            .in_file(json.file())
            .fix(format!("add it, or set `{key}` to false"))
    };
    if has("has_grader", kind != Kind::OutputOnly)? {
        let stem = json
            .read("grader_name", file_name)?
            .unwrap_or("grader".into());
        for folder in files::list(&root.join("grader"))?
            .iter()
            .filter(|it| it.is_folder())
        {
            programs::include_graders(
                cache,
                problem,
                &folder.path,
                &stem,
                &files::list(&folder.path)?,
            )?;
        }
        if problem.includes.is_empty() {
            return Err(missing(&format!("grader/cpp/{stem}.cpp"), "has_grader"));
        }
    }
    if has(
        "has_checker",
        kind != Kind::Communication || scripts_always_check(root),
    )? {
        let program = programs::find(cache, root, &["checker/checker"])?;
        let program = program.ok_or_else(|| missing("checker/checker.cpp", "has_checker"))?;
        problem.checkers.push(Checker {
            program,
            protocol: Protocol::Cms,
        });
    }
    problem.task_type = match kind {
        _ if has("has_manager", kind == Kind::Communication)? => {
            let program = programs::find(cache, root, &["grader/manager"])?;
            let program = program.ok_or_else(|| missing("grader/manager.cpp", "has_manager"))?;
            programs::communication(program, json, script_redirects_stdio(root))?
        }
        Kind::OutputOnly => TaskType::OutputOnly,
        Kind::TwoSteps => TaskType::TwoSteps,
        Kind::Batch | Kind::Communication => TaskType::Batch,
    };
    Ok(())
}

/// Before there was `has_checker`, TPS's scripts ran the checker in a task of any type.
fn scripts_always_check(root: &Path) -> bool {
    let script = text::read(&root.join("scripts/internal/problem_data.sh"), MIB);
    script.is_ok_and(|script| !script.contains("has_checker"))
}

/// Before there was `user_io`, a task got standard streams by an edit to its copy of TPS's run script.
fn script_redirects_stdio(root: &Path) -> bool {
    let script = text::read(
        &root.join("scripts/templates/run.judge.communication.sh"),
        MIB,
    );
    script.is_ok_and(|script| script.contains("< \"${pipe_mgr2sol") && !script.contains("fifo_io"))
}

fn read_subtasks(cache: &Cache, root: &Path, task: &mut Task, findings: &Findings) -> Result<()> {
    let json = Yaml::load(&root.join("subtasks.json"))?;
    check_keys(
        &json,
        &[
            "subtasks",
            "global_validators",
            "subtask_sensitive_validators",
        ],
        findings,
    )?;
    let mut validators = Vec::new();
    let mut calls = |list: Option<&Yaml>, subtask: &str| -> Result<Vec<ValidatorCall>> {
        let mut calls = Vec::new();
        for command in list.map_or(&[][..], Yaml::items) {
            let name = command.text()?.to_owned();
            let mut words = name.split_whitespace();
            let file = words
                .next()
                .and_then(|file| programs::file_in(root, "validator", file));
            let Some(file) = file else {
                findings.ignored(command, &format!("`{name}` is no program in validator/"));
                continue;
            };
            if validators
                .iter()
                .all(|known: &Validator| known.name != name)
            {
                let program = programs::at(cache, &file)?;
                validators.push(Validator {
                    name: name.clone(),
                    program,
                    kind: ValidatorKind::Testlib,
                });
            }
            calls.push((
                name.clone(),
                words
                    .map(|word| word.replace("{subtask}", subtask))
                    .collect(),
            ));
        }
        Ok(calls)
    };
    task.global_validators = calls(json.get("global_validators"), "")?;
    let mut indexed = Vec::new();
    for entry in required(&json, "subtasks")?.entries()? {
        check_keys(entry, &["index", "score", "validators"], findings)?;
        let (name, points) = (entry.key(), settings::points(required(entry, "score")?)?);
        let sensitive = calls(json.get("subtask_sensitive_validators"), name)?;
        let subtask = Subtask {
            name: name.into(),
            points,
            tests: Vec::new(),
            validators: [sensitive, calls(entry.get("validators"), name)?].concat(),
            is_samples: name == "samples" && points == 0.0,
        };
        indexed.push((entry.read("index", settings::count)?, subtask));
    }
    indexed.sort_by_key(|(index, _)| *index);
    task.subtasks = indexed.into_iter().map(|(_, subtask)| subtask).collect();
    task.validators = validators;
    Ok(())
}

fn read_solutions(root: &Path, subtasks: &[Subtask], findings: &Findings) -> Result<Vec<Solution>> {
    let json = Yaml::load(&root.join("solutions.json"))?;
    let mut solutions = Vec::new();
    for entry in json.entries()? {
        check_keys(entry, &["verdict", "except"], findings)?;
        let Some(path) = programs::file_in(root, "solution", entry.key()) else {
            findings.ignored(entry, "solution/ has no such file");
            continue;
        };
        let verdict = required(entry, "verdict")?;
        solutions.push(Solution {
            name: entry.key().into(),
            program: JuryProgram {
                path,
                ..JuryProgram::default()
            },
            is_reference: verdict.text()? == MODEL,
            claims: claims(
                verdict.choice(&VERDICTS)?,
                entry.get("except"),
                subtasks,
                findings,
            )?,
        });
    }
    for entry in files::list(&root.join("solution"))? {
        if entry.is_file() && is_program(&entry) && json.get(&entry.name).is_none() {
            findings.remark(format!(
                "solution/{} is not run: solutions.json does not list it",
                entry.name
            ));
        }
    }
    solutions.sort_by_key(|solution| !solution.is_reference);
    Ok(solutions)
}

/// A verdict holds for each subtask that has no exception. Nothing has to fail the samples, unless it says so.
fn claims(
    usual: Claim,
    except: Option<&Yaml>,
    subtasks: &[Subtask],
    findings: &Findings,
) -> Result<Vec<(Option<usize>, Claim)>> {
    let exceptions = except.map_or(Ok(&[][..]), Yaml::entries)?;
    if usual == Claim::Full && exceptions.is_empty() {
        return Ok(vec![(None, usual)]);
    }
    for exception in exceptions
        .iter()
        .filter(|it| subtasks.iter().all(|known| known.name != it.key()))
    {
        findings.ignored(exception, "there is no such subtask");
    }
    let mut claims = Vec::new();
    for (index, subtask) in subtasks.iter().enumerate() {
        match exceptions.iter().find(|it| it.key() == subtask.name) {
            Some(exception) => claims.push((Some(index), exception.choice(&VERDICTS)?)),
            None if subtask.is_samples => {}
            None => claims.push((Some(index), usual)),
        }
    }
    Ok(claims)
}
