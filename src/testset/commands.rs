//! Makes the tests that a package gives as commands, with their arguments as they are written.
//!
//! What a command gave is kept in the cache under the generator's source and the arguments, so
//! editing one line or one generator makes only its own tests again.

use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::answers;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::{Key, hash_file, hash_tree};
use crate::base::model::{Event, MIB, Verdict};
use crate::base::threads::{in_parallel, map_in_parallel};
use crate::base::{files, text};
use crate::judge::{self, Context, Runner};
use crate::language::JuryProgram;
use crate::problem::{GeneratorCommand, GeneratorOutput, Package, Problem, WorkingFolder};
use crate::sandbox::Sandbox;

const KIND: &str = "command";
const PRINTED: &str = "printed.in";
/// The folder of an entry that holds what the generator wrote into its working folder.
const WRITTEN: &str = "written";

/// Points each test that is given as a command at its input. Does nothing a second time.
pub fn run_commands(cx: &Context, package: &mut Package) -> Result<()> {
    let problem = &package.problem;
    if problem.commands.inputs.is_empty() && problem.commands.solutions.is_empty() {
        return Ok(());
    }
    let made = make_inputs(cx, problem)?;
    let examples = package.output_examples.iter_mut();
    for test in (package.problem.tests.iter_mut()).chain(examples.map(|example| &mut example.test))
    {
        if let Some((input, answer)) = made.get(&test.input) {
            test.input.clone_from(input);
            test.answer = test.answer.take().or(answer.clone());
        }
    }
    for case in package.cases.iter_mut().chain(&mut package.invalid_inputs) {
        if let Some((input, _)) = made.get(&case.input) {
            case.input.clone_from(input);
        }
    }
    answer_with_own_solutions(cx, &mut package.problem)
}

/// Runs the commands that the cache lacks. Gives each one's input, and any answer, by its stand-in path.
pub fn make_inputs(
    cx: &Context,
    problem: &Problem,
) -> Result<HashMap<PathBuf, (PathBuf, Option<PathBuf>)>> {
    let runs = distinct_runs(cx, problem)?;
    let cached = |run: &Run| cx.cache.get(KIND, &run.key).is_some();
    let missing = Vec::from_iter(runs.iter().filter(|run| !cached(run)));
    run_each(
        cx,
        problem,
        &missing,
        "running generators",
        |runner, run| {
            let fill = |folder: &Path| execute(cx, runner, run.command, folder);
            cx.cache.get_or_fill(KIND, &run.key, fill)
        },
    )?;
    let mut made = HashMap::new();
    for run in &runs {
        let entry = run.entry(cx)?;
        for &(path, command) in &run.inputs {
            made.insert(path.clone(), files_of(command, &entry)?);
        }
    }
    Ok(made)
}

/// Runs every command again, and names those that give other bytes.
pub fn unrepeatable_commands(cx: &Context, problem: &Problem) -> Result<Vec<String>> {
    let runs = distinct_runs(cx, problem)?;
    let all = Vec::from_iter(&runs);
    let faults = run_each(
        cx,
        problem,
        &all,
        "running generators again",
        |runner, run| {
            let scratch = cx.cache.temp_dir()?;
            execute(cx, runner, run.command, scratch.path())?;
            let differs = hash_tree(scratch.path())? != hash_tree(&run.entry(cx)?)?;
            Ok(differs.then(|| differs_between_runs(&run.command.text())))
        },
    )?;
    Ok(faults.into_iter().flatten().collect())
}

pub fn differs_between_runs(command: &str) -> String {
    format!("the generator `{command}` printed different bytes on two runs")
}

pub fn printed_nothing(command: &str) -> Diagnostic {
    Diagnostic::judge(format!("the generator `{command}` printed nothing"))
        .fix("make it print one input on its standard output")
}

/// One run of a generator, which may serve several tests.
struct Run<'a> {
    command: &'a GeneratorCommand,
    generator: Arc<Generator>,
    key: Key,
    /// The inputs that it makes, each by its stand-in path and with its own command.
    inputs: Vec<(&'a PathBuf, &'a GeneratorCommand)>,
}

impl Run<'_> {
    fn entry(&self, cx: &Context) -> Result<PathBuf> {
        cx.cache.get(KIND, &self.key).ok_or_else(|| {
            Diagnostic::judge("the cache has lost a generated test").fix("run the command again")
        })
    }
}

/// What all runs of one program share.
struct Generator {
    working_folder: Option<Arc<WorkingFolder>>,
    /// Covers its source and the files of that folder.
    key: Key,
}

impl Generator {
    fn read(cx: &Context, problem: &Problem, program: &JuryProgram) -> Result<Self> {
        let settings = (&program.language, &program.entry, &problem.constants);
        let mut key = Key::new()
            .with(hash_tree(&program.path)?)
            .with(format!("{settings:?}"));
        let mut working_folder = problem.working_folder.clone();
        // This adds the headers and modules beside it. A folder that scripts build has none.
        if let Ok(source) = judge::read_jury_source(cx, problem, program) {
            let mut code = String::new();
            for (name, bytes) in source.files() {
                key = key.with(name).with(bytes);
                code += &String::from_utf8_lossy(bytes);
            }
            // So that editing the statement makes tests again only if they may depend on it.
            working_folder =
                working_folder.map(|it| it.reachable(|name| code.contains(name)).into());
        }
        if let Some(folder) = &working_folder {
            key = key.with(&folder.name);
            for (name, path) in &folder.files {
                key = key.with(name).with(hash_file(path)?);
            }
        }
        Ok(Self {
            working_folder,
            key,
        })
    }

    fn key_of(&self, command: &GeneratorCommand) -> Key {
        let writes_files = command.output != GeneratorOutput::Stdout;
        let call = format!("{:?}", (&command.args, &command.retries, writes_files));
        let key = command
            .frame
            .iter()
            .fold(self.key.clone().with(call), Key::with);
        let files = command.files.iter();
        files.fold(key, |key, (name, bytes)| key.with(name).with(bytes))
    }
}

/// Those of one generator are next to each other.
fn distinct_runs<'a>(cx: &Context, problem: &'a Problem) -> Result<Vec<Run<'a>>> {
    let mut generators = HashMap::new();
    let mut runs = BTreeMap::new();
    for (input, command) in &problem.commands.inputs {
        let path = &command.program.path;
        let generator = match generators.entry(path) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(new) => {
                new.insert(Arc::new(Generator::read(cx, problem, &command.program)?))
            }
        };
        let key = generator.key_of(command);
        let run = runs.entry((path, key.to_string())).or_insert(Run {
            command,
            generator: generator.clone(),
            key,
            inputs: Vec::new(),
        });
        run.inputs.push((input, command));
    }
    Ok(runs.into_values().collect())
}

/// Builds the generators of `runs`, and does `work` on each with a runner of its generator.
fn run_each<R: Send>(
    cx: &Context,
    problem: &Problem,
    runs: &[&Run],
    stage: &str,
    work: impl Fn(&mut Runner, &Run) -> Result<R> + Sync,
) -> Result<Vec<R>> {
    if runs.is_empty() {
        return Ok(Vec::new());
    }
    let by_generator = Vec::from_iter(runs.chunk_by(|a, b| a.command.program == b.command.program));
    cx.stage("compiling generators", by_generator.len());
    let programs = map_in_parallel(cx.jobs, &by_generator, |runs| {
        judge::build_jury(cx, problem, &runs[0].command.program).inspect(|_| cx.emit(Event::Step))
    })?;
    let mut numbered = Vec::new();
    for (generator, runs) in by_generator.into_iter().enumerate() {
        numbered.extend(runs.iter().map(|&run| (generator, run)));
    }
    cx.stage(stage, runs.len());
    let set_up = || Ok(None::<(usize, Runner)>);
    in_parallel(cx.jobs, &numbered, set_up, |last, &(generator, run)| {
        let (_, runner) = match last.take() {
            Some(same) if same.0 == generator => last.insert(same),
            _ => {
                let folder = run.generator.working_folder.clone();
                let runner =
                    Runner::in_folder(cx, &programs[generator], problem.jury_limits, folder)?;
                last.insert((generator, runner))
            }
        };
        work(runner, run).inspect(|_| cx.emit(Event::Step))
    })
}

/// Runs `command`, and leaves what it printed and wrote in `folder`.
fn execute(
    cx: &Context,
    runner: &mut Runner,
    command: &GeneratorCommand,
    folder: &Path,
) -> Result<()> {
    let given = command.files.iter();
    let given = Vec::from_iter(given.map(|(name, bytes)| (runner.place_of(name), bytes)));
    let put_files = |sandbox: &mut Sandbox| {
        let mut files = given.iter();
        files.try_for_each(|(name, bytes)| sandbox.put(name, &mut bytes.as_slice()))
    };
    let mut run = runner.run_with(None, &command.args, &put_files)?;
    for args in &command.retries {
        if !matches!(run.fault, Some((Verdict::RuntimeError, _))) {
            break;
        }
        run = runner.run_with(None, args, &put_files)?;
    }
    run.or_blame("the generator", &format!("`{}`", command.text()))?;
    files::copy_framed(runner.output(), &folder.join(PRINTED), &command.frame)?;
    if command.output != GeneratorOutput::Stdout {
        runner.save_files(&folder.join(WRITTEN))?;
    }
    let settings = text::read(&folder.join(WRITTEN).join("testcase.yaml"), MIB);
    if settings.is_ok_and(|settings| settings.contains("args")) {
        cx.warn(&format!(
            "the testcase.yaml that `{}` wrote is ignored; give its settings under `yaml:` in generators.yaml",
            command.text()
        ));
    }
    files_of(command, folder).map(drop)
}

/// The input that `command` left in `entry`, and the answer if it left one.
fn files_of(command: &GeneratorCommand, entry: &Path) -> Result<(PathBuf, Option<PathBuf>)> {
    let written = |name: &str| Some(entry.join(WRITTEN).join(name)).filter(|path| path.is_file());
    let printed = || {
        let path = entry.join(PRINTED);
        let has_text = path.metadata().is_ok_and(|file| file.len() > 0);
        has_text
            .then_some(path)
            .ok_or_else(|| printed_nothing(&command.text()))
    };
    match &command.output {
        GeneratorOutput::Stdout => Ok((printed()?, None)),
        GeneratorOutput::Testcase => {
            let input = written("testcase.in").map_or_else(printed, Ok)?;
            Ok((input, written("testcase.ans")))
        }
        GeneratorOutput::File(name) => match written(name) {
            Some(input) => Ok((input, None)),
            None => Err(Diagnostic::judge(format!(
                "the generator `{}` wrote no file `{name}`",
                command.text()
            ))
            .fix(format!(
                "with testlib, call `startTest({name})` before that test"
            ))),
        },
    }
}

/// Answers the tests for which the package names another solution than the reference.
fn answer_with_own_solutions(cx: &Context, problem: &mut Problem) -> Result<()> {
    let mut by_solution: BTreeMap<&Path, (&JuryProgram, Vec<usize>)> = BTreeMap::new();
    for (index, test) in problem.tests.iter().enumerate() {
        let solution = problem.commands.solutions.get(&test.name);
        if let Some(solution) = solution.filter(|&it| problem.references.first() != Some(it))
            && test.answer.is_none()
        {
            let (_, tests) = by_solution
                .entry(&solution.path)
                .or_insert((solution, Vec::new()));
            tests.push(index);
        }
    }
    let mut answered = Vec::new();
    for (solution, indices) in by_solution.into_values() {
        let mut part = Problem {
            tests: indices
                .iter()
                .map(|&index| problem.tests[index].clone())
                .collect(),
            references: vec![solution.clone()],
            ..problem.clone()
        };
        answers::fill(cx, &mut part)?;
        answered.extend(indices.into_iter().zip(part.tests));
    }
    for (index, test) in answered {
        problem.tests[index] = test;
    }
    Ok(())
}
