//! Reads a task in CMS's Italian format, as CMS's loader and `cmsMake` do.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::gen_file::{self, DEFAULT, GenFile, TestLine, TestSource};
use super::task::{Input, Task, TaskTest};
use super::{cms_scoring, cms_solutions, programs, settings, working_folder};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::{self, Entry};
use crate::base::hash::hash_file;
use crate::base::text;
use crate::language::JuryProgram;
use crate::problem::findings::Findings;
use crate::problem::metadata::{mebibytes, milliseconds};
use crate::problem::programs::file_name;
use crate::problem::{Checker, Problem, Protocol, TaskType, Validator, ValidatorKind, Yaml};

#[rustfmt::skip]
const KEYS: &[&str] = &[
    "name", "nome_breve", "title", "nome", "time_limit", "timeout", "memory_limit", "memlimit", "infile", "outfile",
    "n_input", "total_value", "score_type", "score_type_parameters", "output_only", "num_processes", "user_io",
    "output_only_testcases", "output_optional_testcases",
];
/// Settings of a contest on CMS or of a training site, on which no verdict depends.
#[rustfmt::skip]
const UNUSED_KEYS: &[&str] = &[
    "token_mode", "token_max_number", "token_min_interval", "token_gen_initial", "token_gen_number",
    "token_gen_interval", "token_gen_max", "token_initial", "token_total", "token_gen_time", "token_max",
    "max_submission_number", "max_user_test_number", "min_submission_interval", "min_user_test_interval",
    "public_testcases", "risultati", "feedback_level", "score_mode", "score_precision", "primary_language",
    "version", "difficulty", "diff", "syllabuslevel", "viz_testcases",
];
/// The folders whose files contestants are given.
const PUBLIC_FOLDERS: [&str; 3] = ["att", "statement", "testo"];

pub fn read(cache: &Cache, problem: &mut Problem, findings: &Findings) -> Result<Task> {
    let root = &problem.root.clone();
    // task-maker writes `task.yaml` from the other.
    let written = Some(root.join("task.yaml")).filter(|path| path.exists());
    let yaml = Yaml::load(&written.unwrap_or(root.join("task.yaml.orig")))?;
    if root.join("managers").is_dir() && !root.join("gen").is_dir() {
        return Err(Diagnostic::input(format!(
            "`{}` is a task for Terry, not for CMS",
            problem.id
        ))
        .in_file(yaml.file())
        .cause("its managers/ draw a new input for each attempt, so it has no tests to judge by"));
    }
    settings::check(&yaml, KEYS, UNUSED_KEYS, findings)?;
    read_programs(cache, problem, &yaml, findings)?;
    read_settings(problem, &yaml, findings)?;

    problem.working_folder = Some(working_folder::read(root, &problem.id, findings)?.into());

    let mut task = Task::default();
    let listed = gen_file::read(root, findings)?;
    read_tests(cache, root, &yaml, listed.as_ref(), &mut task)?;
    read_validators(cache, root, listed.as_ref(), &mut task)?;
    task.subtasks = listed.map(|file| file.subtasks).unwrap_or_default();
    cms_scoring::apply(&yaml, &mut task, findings)?;
    if problem.task_type != TaskType::OutputOnly {
        mark_samples(root, &mut task)?;
    }
    task.solutions = cms_solutions::read(root, &task.subtasks, findings)?;
    Ok(task)
}

fn read_settings(problem: &mut Problem, yaml: &Yaml, findings: &Findings) -> Result<()> {
    let either = |key, older| {
        findings.superseded(yaml.get(older), yaml.get(key));
        yaml.get(key).or(yaml.get(older))
    };
    let name = either("name", "nome_breve").map(file_name).transpose()?;
    let name = name.unwrap_or(problem.id.clone());
    problem.name = either("title", "nome")
        .map_or(Ok(&*name), Yaml::text)?
        .into();
    problem.task_name = Some(name);
    let (time, memory) = (
        either("time_limit", "timeout"),
        either("memory_limit", "memlimit"),
    );
    problem.limits.cpu_ms = time.map_or(Ok(problem.jury_limits.cpu_ms), milliseconds)?;
    problem.limits.memory_bytes = memory.map_or(Ok(problem.jury_limits.memory_bytes), mebibytes)?;
    let (seconds, size) = (
        problem.limits.cpu_ms / 1000,
        text::size(problem.limits.memory_bytes),
    );
    for (key, stated, used) in [
        ("time_limit", time, format!("{seconds} s")),
        ("memory_limit", memory, size),
    ] {
        if stated.is_none() && problem.task_type != TaskType::OutputOnly {
            findings.warn(format!(
                "task.yaml has no `{key}`, which to CMS means none; using {used}"
            ));
        }
    }
    let named = |key, default: &str| match yaml.get(key) {
        None => Ok(Some(default.to_owned())),
        Some(value) if value.text()?.is_empty() => Ok(None),
        Some(value) => file_name(value).map(Some),
    };
    if problem.manager().is_none() {
        problem.input_file = named("infile", "input.txt")?;
        problem.output_file = named("outfile", "output.txt")?;
    }
    for key in ["output_only_testcases", "output_optional_testcases"] {
        if let Some(value) = yaml
            .get(key)
            .filter(|it| it.text().is_ok_and(|text| !text.is_empty()))
        {
            return Err(value
                .error("cairn can't judge a task that takes a program and outputs together")
                .fix(format!(
                    "take out `{key}` to judge the program on every test"
                )));
        }
    }
    Ok(())
}

fn read_programs(
    cache: &Cache,
    problem: &mut Problem,
    yaml: &Yaml,
    findings: &Findings,
) -> Result<()> {
    let root = &problem.root.clone();
    let solutions = root.join("sol");
    let mut headers = files::list(&solutions)?;
    headers.retain(|entry| ["h", "hpp", "hh"].contains(&entry.extension().as_str()));
    let is_output_only = yaml.read("output_only", Yaml::flag)?.unwrap_or(false);
    let manager = programs::find(cache, root, &["check/manager", "cor/manager"])?;
    let checker = programs::find(cache, root, &["check/checker", "cor/correttore"])?;
    let Some(program) = manager.filter(|_| !is_output_only) else {
        for setting in ["num_processes", "user_io"]
            .iter()
            .filter_map(|key| yaml.get(key))
        {
            findings.ignored(setting, "the task has no check/manager");
        }
        if is_output_only {
            problem.task_type = TaskType::OutputOnly;
        }
        problem.checkers.extend(checker.map(|program| Checker {
            program,
            protocol: Protocol::Cms,
        }));
        return programs::include_graders(cache, problem, &solutions, "grader", &headers);
    };
    if checker.is_some() {
        findings.warn("the checker is not used: in CMS the manager decides");
    }
    programs::include_graders(cache, problem, &solutions, "stub", &headers)?;
    problem.task_type = programs::communication(program, yaml, problem.includes.is_empty())?;
    Ok(())
}

/// A stored input wins over the line that makes it.
fn read_tests(
    cache: &Cache,
    root: &Path,
    yaml: &Yaml,
    listed: Option<&GenFile>,
    task: &mut Task,
) -> Result<()> {
    let stored = |role: &str, index: usize| {
        Some(root.join(format!("{role}/{role}{index}.txt"))).filter(|path| path.is_file())
    };
    let stated = yaml.read("n_input", settings::count)?;
    let found = listed.map_or_else(
        || (0..).map_while(|index| stored("input", index)).count(),
        |file| file.lines.len(),
    );
    if let Some(value) = yaml.get("n_input").filter(|_| stated != Some(found)) {
        let place = if listed.is_some() {
            "gen/ lists"
        } else {
            "input/ holds"
        };
        return Err(value
            .error(format!(
                "`n_input` is {}, but {place} {found} tests",
                value.text()?
            ))
            .fix("make them agree; inputs are named input0.txt, input1.txt and so on"));
    }
    let generator = programs::find(cache, root, &["gen/generator", "gen/generatore"])?;
    for index in 0..found {
        let line = listed.map(|file| (file, &file.lines[index]));
        let (input, answer) = match (stored("input", index), line) {
            (Some(path), _) => (Input::File(path), stored("output", index)),
            (None, Some((file, line))) => (
                listed_input(cache, root, file, line, generator.as_ref())?,
                None,
            ),
            (None, None) => break,
        };
        task.tests.push(TaskTest {
            name: format!("{index:03}"),
            input,
            answer,
            sample: false,
            validators: line
                .map(|(_, line)| line.validator.clone())
                .into_iter()
                .collect(),
        });
    }
    Ok(())
}

fn listed_input(
    cache: &Cache,
    root: &Path,
    file: &GenFile,
    line: &TestLine,
    default: Option<&JuryProgram>,
) -> Result<Input> {
    let error = |message: String| {
        Diagnostic::input(message)
            .in_file(&file.path)
            .on_line(line.number)
    };
    match &line.source {
        TestSource::Copy(name) => programs::file_in(root, "", name)
            .map(Input::File)
            .ok_or_else(|| {
                error(format!("the task has no file `{name}`"))
                    .fix("give its path from the task's folder")
            }),
        TestSource::Run { generator, args } => {
            let program = match (file.generators.get(generator), default) {
                (Some(declared), _) => programs::at(cache, &declared.path)?,
                (None, Some(program)) if generator == DEFAULT => program.clone(),
                _ => {
                    return Err(error(
                        "this test is not in input/, and its generator is missing".into(),
                    )
                    .fix(
                        "add gen/generator.EXT; in cases.gen, declare it with `: GEN NAME PATH`",
                    ));
                }
            };
            programs::command(root, program, args.clone()).map(Input::Generated)
        }
    }
}

fn read_validators(
    cache: &Cache,
    root: &Path,
    listed: Option<&GenFile>,
    task: &mut Task,
) -> Result<()> {
    let mut named = Vec::new();
    for (name, declared) in listed.iter().flat_map(|file| &file.validators) {
        named.push((name.as_str(), programs::at(cache, &declared.path)?));
    }
    if named.is_empty() {
        named.extend(
            programs::find(cache, root, &["gen/validator", "gen/valida"])?.map(|it| (DEFAULT, it)),
        );
    }
    named.sort_by_key(|(name, _)| *name);
    let label = |name: &str| {
        if name == DEFAULT {
            "the validator".to_owned()
        } else {
            format!("validator `{name}`")
        }
    };
    for (name, program) in named {
        task.validators.push(Validator {
            name: label(name),
            program,
            kind: ValidatorKind::Cms,
        });
    }
    for (name, _) in task.tests.iter_mut().flat_map(|test| &mut test.validators) {
        *name = label(name);
    }
    if listed.is_none_or(|file| file.validators.is_empty() && file.subtasks.is_empty()) {
        task.global_validators
            .push((label(DEFAULT), vec![ValidatorKind::CMS_INPUT.into()]));
    }
    Ok(())
}

/// The format has no samples. A test is one if contestants are given its input.
fn mark_samples(root: &Path, task: &mut Task) -> Result<()> {
    let mut public: Vec<Entry> = Vec::new();
    for folder in PUBLIC_FOLDERS {
        public.extend(
            files::list(&root.join(folder))?
                .into_iter()
                .filter(Entry::is_file),
        );
    }
    for test in &mut task.tests {
        let Input::File(path) = &test.input else {
            continue;
        };
        let size = path.metadata().map(|file| file.len()).ok();
        let alike: Vec<&PathBuf> = public
            .iter()
            .filter(|it| Some(it.size()) == size)
            .map(|it| &it.path)
            .collect();
        let hashes = alike
            .into_iter()
            .map(|it| hash_file(it))
            .collect::<Result<HashSet<_>>>()?;
        test.sample = !hashes.is_empty() && hashes.contains(&hash_file(path)?);
    }
    if let Some(first) = task.subtasks.first_mut() {
        let samples = (0..task.tests.len()).filter(|&index| task.tests[index].sample);
        first.is_samples = first.points == 0.0 && samples.eq(first.tests.iter().copied());
    }
    Ok(())
}
