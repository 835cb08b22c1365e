//! `cairn judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::{App, Exit};
use super::assignment::{self, Task};
use super::call::{self, Call};
use super::gradescope::{self, RevealArg};
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Verdict;
use crate::base::{style, text};
use crate::judge::report::{self, Extras};
use crate::judge::{self, Context, Options, streams_report};
use crate::language::Source;
use crate::practice::json::{AssignmentJson, JudgeJson};
use crate::practice::judge_solution::{JudgeRequest, JudgedSolution};
use crate::practice::{unanswered, workspace};
use crate::problem;
use crate::sandbox::Secrecy;
use crate::search::{hunt, stress};
use crate::testset::problem_list::ProblemList;

const EXAMPLES: &str = "\
Examples:
  cairn judge stone-row sol.cpp                 a library problem
  cairn judge tests/ sol.py --tolerance 1e-6    a folder of .in and .ans files
  cairn judge tests/ sol.rs --ref brute.py      answers from your own reference
  cairn judge stone-row sol.cpp --hunt          then search for an input that the tests miss
  cairn judge --watch                           this folder's problem and source, on every save
  cairn judge -v --debug                        every test's output and stderr, with sanitizers
  cairn judge tests/ --command ./a.out          a program that is already built
  cairn judge week3.yaml                        your files in this folder, by the course's rules
  cairn judge problem.zip Main.java --all       a contest package, every test";

/// Judge a solution on a problem's tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package (folder or zip), a folder of .in and .ans files, or an assignment file
    /// [default: this folder]
    problem: Option<PathBuf>,
    /// A source file, or a folder for a program of several files; for an output-only task, a folder or zip of outputs
    /// [default: the solution in this folder]
    source: Option<PathBuf>,
    /// Judge a program that is already built, in place of a source
    #[arg(long, value_name = "CMD", conflicts_with_all = ["source", "lang", "include", "sanitize", "debug", "no_cargo"])]
    command: Option<String>,
    /// Run every test, and show its input, output and stderr
    #[arg(short, long, conflicts_with = "format")]
    verbose: bool,
    /// Which of an assignment's problems [default: told from the source's name]
    #[arg(long = "problem", value_name = "NAME")]
    chosen: Option<String>,
    /// Judge again on every save
    #[arg(long)]
    watch: bool,
    /// Run every test, even after a failure, and list them
    #[arg(long)]
    all: bool,
    /// Run only this test
    #[arg(long, value_name = "NAME")]
    test: Vec<String>,
    /// If it passes, search for an input that breaks it
    #[arg(long, conflicts_with_all = ["test", "format"])]
    hunt: bool,
    /// How long to hunt [default: 5]
    #[arg(long, value_name = "S", requires = "hunt", value_parser = problem_args::milliseconds)]
    seconds: Option<u64>,
    /// Don't look for a smaller failing input
    #[arg(long)]
    no_shrink: bool,
    /// Print the result in another tool's form
    #[arg(long, value_name = "F", conflicts_with = "json")]
    format: Option<Format>,
    /// How much of the hidden tests that form shows
    #[arg(long, value_name = "LEVEL", requires = "format")]
    reveal: Option<RevealArg>,
    #[command(flatten)]
    building: SourceArgs,
    #[command(flatten)]
    settings: ProblemArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// Gradescope's results.json
    Gradescope,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let first = args.problem.as_deref().unwrap_or(Path::new(""));
    let mut tasks = assignment::tasks(&cx, &first.to_string_lossy(), &args.settings)?;
    if tasks.len() > 1 {
        return judge_several(&args, app, &cx, &tasks);
    }
    let mut task = tasks.remove(assignment::choose(&tasks, args.chosen.as_deref())?);
    let (locator, source_path) = args.resolve(&cx)?;
    if !task.is_listed {
        task.locator = locator;
    }
    judge_one(&args, app, &cx, &task, &source_path)
}

fn judge_one(
    args: &Args,
    app: &App,
    cx: &Context,
    task: &Task,
    source_path: &Path,
) -> Result<Exit> {
    if args.command.is_some() && task.overrides.rules.rules.reads_source() {
        return Err(Diagnostic::input(
            "the assignment's rules can't be checked on a built program",
        )
        .fix("give the source in place of --command"));
    }
    let source = args.read(cx, source_path)?;
    if args.watch {
        return watch(app, cx, args);
    }
    let request = args.request(task, source_path, &source);
    if let Some(Format::Gradescope) = args.format {
        cx.sandbox.set_secrecy(Secrecy::Closed);
        let mut judgement = judge::judge(cx, &request.problem(cx)?, &source, &request.options)?;
        task.score(&mut judgement);
        app.print(&gradescope::render_results(&judgement, args.reveal, task)?);
        if judgement.verdict == Verdict::JudgeError {
            app.note(&judgement.message);
        }
        return Ok(judgement.verdict.into());
    }
    let judged = run_request(args, app, cx, task, &request)?;
    let rerun = rerun_command(&judged).map(|call| call.to_string());
    app.report(&JudgeJson::new(&judged, rerun.as_deref()), || {
        render(&request, &judged, rerun.as_deref())
    });
    Ok(judged.judgement.verdict.into())
}

/// Judges, and prints the tests that are shown at length.
fn run_request(
    args: &Args,
    app: &App,
    cx: &Context,
    task: &Task,
    request: &JudgeRequest,
) -> Result<JudgedSolution> {
    let mut judged = request.run(cx)?;
    if !app.json() {
        app.print(&render_streams(args, request.source_path, &judged));
    }
    if judged.has_no_verdict() {
        return Err(unanswered::nothing_judged(&judged.unchecked[0].result.name));
    }
    task.score(&mut judged.judgement);
    Ok(judged)
}

/// Judges each problem of an assignment that has a source.
fn judge_several(args: &Args, app: &App, cx: &Context, tasks: &[Task]) -> Result<Exit> {
    if args.command.is_some() {
        let task = &tasks[assignment::choose(tasks, args.chosen.as_deref())?];
        return judge_one(args, app, cx, task, &args.resolve(cx)?.1);
    }
    let (chosen, given) = (args.chosen.as_deref(), args.source.as_deref());
    let work = assignment::pair_with_sources(cx, tasks, chosen, given)?;
    if let [(task, Some(source_path))] = &work[..] {
        return judge_one(args, app, cx, task, source_path);
    }
    if args.format.is_some() || !args.test.is_empty() {
        assignment::choose(tasks, None)?;
    }
    if args.watch {
        return watch(app, cx, args);
    }
    let (mut results, mut missing) = (Vec::new(), Vec::new());
    for (task, source_path) in &work {
        let Some(source_path) = source_path else {
            missing.push(task.name.as_str());
            continue;
        };
        let source = args.read(cx, source_path)?;
        let request = args.request(task, source_path, &source);
        let judged = run_request(args, app, cx, task, &request)?;
        let rerun = rerun_command(&judged).map(|it| it.with("--problem", &task.name).to_string());
        if !app.json() {
            app.print(&(render(&request, &judged, rerun.as_deref()) + "\n"));
        }
        results.push((judged, rerun));
    }
    let summary = AssignmentJson::new(&results, &missing);
    app.report(&summary, || {
        let accepted = results
            .iter()
            .filter(|it| it.0.judgement.verdict.is_accepted());
        let mut line = format!("{} of {} problems accepted", accepted.count(), work.len());
        if !missing.is_empty() {
            line += &format!(
                "; no file is named after {}",
                style::name(missing.join(", "))
            );
        }
        line + "\n"
    });
    Ok(summary.verdict.into())
}

impl Args {
    fn resolve(&self, cx: &Context) -> Result<(String, PathBuf)> {
        let source = self.command.as_deref().map(Path::new);
        workspace::resolve(
            &cx.toolchain,
            self.problem.as_deref(),
            source.or(self.source.as_deref()),
        )
    }

    fn read(&self, cx: &Context, path: &Path) -> Result<Source> {
        let reference = self.settings.overrides().reference;
        self.building.trust(cx, reference.as_deref());
        let problem = self.problem.as_deref().map(Path::to_string_lossy);
        let is_assignment = problem.is_some_and(|file| ProblemList::is_list(&file));
        match &self.command {
            Some(line) => cx.toolchain.use_command(line),
            // These stand for `grade`, which never builds a submission's own project.
            None if is_assignment || self.format.is_some() => {
                self.building.read_untrusted(cx, path)
            }
            None => match self.read_outputs(cx, path)? {
                Some(outputs) => Ok(outputs),
                None => self.building.read(cx, path),
            },
        }
    }

    /// The output files at `path`, if the problem takes those. What is plainly a source spares opening it twice.
    fn read_outputs(&self, cx: &Context, path: &Path) -> Result<Option<Source>> {
        if path.is_file() && cx.toolchain.language_of(&path.to_string_lossy()).is_some() {
            return Ok(None);
        }
        match problem::open(&cx.cache, &self.resolve(cx)?.0) {
            Ok(package) => judge::output_only::read(cx, &package.problem, path),
            // Judging reports it.
            Err(_) => Ok(None),
        }
    }

    fn request<'a>(
        &self,
        task: &'a Task,
        source_path: &'a Path,
        source: &'a Source,
    ) -> JudgeRequest<'a> {
        JudgeRequest {
            locator: &task.locator,
            overrides: task.overrides.clone(),
            source_path,
            source,
            options: Options {
                all: self.all || self.verbose || task.per_test,
                until_limit: false,
                sanitize: self.building.sanitize,
                only: self.test.clone(),
            },
            shrink: !self.no_shrink,
            verbose: self.verbose,
            hunt: self.hunt.then(|| {
                self.seconds
                    .map_or(hunt::DEFAULT_TIME, Duration::from_millis)
            }),
        }
    }
}

/// Watches the source with its headers, manifest and local crates, the programs that flags name,
/// and the problem's tests and settings.
fn watch(app: &App, cx: &Context, args: &Args) -> Result<Exit> {
    const POLLS_PER_TEST_SCAN: u32 = 10;
    let overrides = args.settings.overrides();
    let mut polls = 0;
    let mut tests = String::new();
    let mut last_content = String::new();
    let mut crate_folders = Vec::new();
    super::watch::run(app, || {
        let (locator, path) = args.resolve(cx).ok()?;
        // There may be thousands of tests, so they are looked at less often.
        if polls % POLLS_PER_TEST_SCAN == 0 {
            tests = workspace::stamp(Path::new(&locator), workspace::is_problem_file);
        }
        polls += 1;
        let source = args.read(cx, &path);
        let mut content = source.as_ref().map_or_else(Diagnostic::brief, Source::hash);
        let manifest = source.as_ref().ok().and_then(Source::manifest);
        for path in overrides.programs().map(PathBuf::as_path).chain(manifest) {
            content += &workspace::stamp(path, |_| true);
        }
        if args.command.is_some() {
            return source.is_ok().then(|| format!("{content} {tests}"));
        }
        // Asking Cargo takes a while, so it is asked only after an edit.
        if content != last_content {
            let folders = source.and_then(|source| cx.toolchain.local_crate_folders(&source));
            crate_folders = folders.unwrap_or_default();
            last_content.clone_from(&content);
        }
        let is_rust = |file: &Path| file.extension().is_some_and(|end| end == "rs");
        let crates = crate_folders.iter();
        let crates: String = crates.map(|it| workspace::stamp(it, is_rust)).collect();
        let own = workspace::stamp(&path, |_| true);
        path.exists()
            .then(|| format!("{content} {own} {crates} {tests}"))
    })
}

/// The tests that are shown at length, ahead of the report.
fn render_streams(args: &Args, source_path: &Path, judged: &JudgedSolution) -> String {
    let source = text::shell_quote(&source_path.to_string_lossy());
    let run_command = match &args.command {
        Some(line) => line.clone(),
        None if args.building.is_debug() => format!("cairn run --debug {source}"),
        None => format!("cairn run {source}"),
    };
    let mut out = String::new();
    for test in &judged.shown {
        out += &streams_report::checked(&test.result, &test.streams, &run_command);
    }
    for test in &judged.unchecked {
        out += &streams_report::unchecked(&test.result, &test.streams, &run_command);
    }
    out
}

fn rerun_command(judged: &JudgedSolution) -> Option<Call> {
    judged.judgement.first_failure().map(|test| {
        let call = call::this_one()
            .without(&["--all", "--json", "--hunt"])
            .without_valued(&["--test", "--seconds"]);
        call.with("--test", &test.name)
    })
}

fn render(request: &JudgeRequest, judged: &JudgedSolution, rerun: Option<&str>) -> String {
    let judgement = &judged.judgement;
    let source_name = request.source_path.to_string_lossy();
    let mut next_steps = Vec::new();
    if let Some(rerun) = rerun {
        next_steps.push(("rerun", rerun.to_owned()));
    }
    if judgement.verdict == Verdict::TimeLimit
        && judged.problem_has_spec
        && !request.source.is_command()
        && !request.source.is_outputs()
    {
        let [problem, source] = [request.locator, &source_name].map(text::shell_quote);
        next_steps.push(("growth", format!("cairn complexity {problem} {source}")));
    }
    let extras = Extras {
        source_name: &source_name,
        partial: !request.options.only.is_empty(),
        list_tests: request.options.all && !request.verbose,
        verbose: request.verbose,
        unchecked: judged.unchecked.len(),
        hints: &judged.hints,
        shrunk: judged.shrunk.as_ref().map(stress::report::counterexample),
        next_steps,
    };
    let hunted = judged.hunt.as_ref().map(hunt::report::render);
    report::render(judgement, &extras) + &hunted.unwrap_or_default()
}
