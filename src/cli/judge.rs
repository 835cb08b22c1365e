//! `cairn judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::{App, Exit};
use super::call;
use super::gradescope::{self, RevealArg};
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Verdict;
use crate::base::text;
use crate::judge::report::{self, Extras};
use crate::judge::{self, Context, Options, streams_report};
use crate::language::Source;
use crate::practice::json::JudgeJson;
use crate::practice::judge_solution::{JudgeRequest, JudgedSolution};
use crate::practice::{unanswered, workspace};
use crate::sandbox::Secrecy;
use crate::search::{hunt, stress};

const EXAMPLES: &str = "\
Examples:
  cairn judge stone-row sol.cpp                 a library problem
  cairn judge tests/ sol.py --tolerance 1e-6    a folder of .in and .ans files
  cairn judge tests/ sol.rs --ref brute.py      answers from your own reference
  cairn judge stone-row sol.cpp --hunt          then search for an input that the tests miss
  cairn judge --watch                           this folder's problem and source, on every save
  cairn judge -v --debug                        every test's output and stderr, with sanitizers
  cairn judge tests/ --command ./a.out          a program that is already built
  cairn judge problem.zip Main.java --all       a contest package, every test";

/// Judge a solution on a problem's tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package (folder or zip), or a folder of .in and .ans files
    /// [default: this folder]
    problem: Option<PathBuf>,
    /// A source file, or a folder for a program of several files
    /// [default: the solution in this folder]
    source: Option<PathBuf>,
    /// Judge a program that is already built, in place of a source
    #[arg(long, value_name = "CMD", conflicts_with_all = ["source", "lang", "include", "sanitize", "debug", "no_cargo"])]
    command: Option<String>,
    /// Run every test, and show its input, output and stderr
    #[arg(short, long, conflicts_with = "format")]
    verbose: bool,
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
    let (locator, source_path) = args.resolve(&cx)?;
    let source = args.read(&cx, &source_path)?;
    if args.watch {
        return watch(app, &cx, &args);
    }
    let request = JudgeRequest {
        locator: &locator,
        overrides: args.settings.overrides(),
        source_path: &source_path,
        source: &source,
        options: Options {
            all: args.all || args.verbose,
            sanitize: args.building.sanitize,
            only: args.test.clone(),
        },
        shrink: !args.no_shrink,
        verbose: args.verbose,
        hunt: args.hunt.then(|| {
            args.seconds
                .map_or(hunt::DEFAULT_TIME, Duration::from_millis)
        }),
    };
    if let Some(Format::Gradescope) = args.format {
        cx.sandbox.set_secrecy(Secrecy::Closed);
        let judgement = judge::judge(&cx, &request.problem(&cx)?, &source, &request.options)?;
        app.print(&gradescope::render_results(&judgement, args.reveal)?);
        if judgement.verdict == Verdict::JudgeError {
            app.note(&judgement.message);
        }
        return Ok(judgement.verdict.into());
    }
    let judged = request.run(&cx)?;
    if !app.json() {
        app.print(&render_streams(&args, &source_path, &judged));
    }
    if judged.has_no_verdict() {
        return Err(unanswered::nothing_judged(&judged.unchecked[0].result.name));
    }
    present(app, &request, &judged);
    Ok(judged.judgement.verdict.into())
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
        match (&self.command, self.format) {
            (Some(line), _) => cx.toolchain.use_command(line),
            // This form is for marking other people's work.
            (None, Some(Format::Gradescope)) => self.building.read_untrusted(cx, path),
            (None, None) => self.building.read(cx, path),
        }
    }
}

/// Watches the source with its headers and local crates, and the problem's tests and settings.
fn watch(app: &App, cx: &Context, args: &Args) -> Result<Exit> {
    const POLLS_PER_TEST_SCAN: u32 = 10;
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
        let content = source.as_ref().map_or_else(Diagnostic::brief, Source::hash);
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

fn present(app: &App, request: &JudgeRequest, judged: &JudgedSolution) {
    let judgement = &judged.judgement;
    let source_name = request.source_path.to_string_lossy();
    let rerun = judgement.first_failure().map(|test| {
        let call = call::this_one()
            .without(&["--all", "--json", "--hunt"])
            .without_valued(&["--test", "--seconds"]);
        call.with("--test", &test.name).to_string()
    });
    let mut next_steps = Vec::new();
    if let Some(rerun) = &rerun {
        next_steps.push(("rerun", rerun.clone()));
    }
    if judgement.verdict == Verdict::TimeLimit
        && judged.problem_has_spec
        && !request.source.is_command()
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
    app.report(&JudgeJson::new(judged, rerun.as_deref()), || {
        let hunted = judged.hunt.as_ref().map(hunt::report::render);
        report::render(judgement, &extras) + &hunted.unwrap_or_default()
    });
}
