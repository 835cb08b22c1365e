//! `cairn judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::app::{App, Exit};
use super::call;
use super::gradescope::{self, RevealArg};
use super::problem_args::{self, ProblemArgs, SourceArgs};
use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::base::text;
use crate::judge::report::{self, Extras};
use crate::judge::{self, Context, Options};
use crate::practice::json::JudgeJson;
use crate::practice::judge_solution::{JudgeRequest, JudgedSolution};
use crate::practice::workspace;
use crate::sandbox::Secrecy;
use crate::search::{hunt, stress};

const EXAMPLES: &str = "\
Examples:
  cairn judge stone-row sol.cpp                 a library problem
  cairn judge tests/ sol.py --tolerance 1e-6    a folder of .in and .ans files
  cairn judge tests/ sol.rs --ref brute.py      answers from your own reference
  cairn judge stone-row sol.cpp --hunt          then search for an input that the tests miss
  cairn judge --watch                           this folder's problem and source, on every save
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
    let source = args.building.read(&cx, &source_path)?;
    if args.watch {
        return watch(app, &cx, &args);
    }
    let request = JudgeRequest {
        locator: &locator,
        overrides: args.settings.overrides(),
        source_path: &source_path,
        source: &source,
        options: Options {
            all: args.all,
            sanitize: args.building.sanitize,
            only: args.test.clone(),
        },
        shrink: !args.no_shrink,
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
    present(app, &request, &judged);
    Ok(judged.judgement.verdict.into())
}

impl Args {
    fn resolve(&self, cx: &Context) -> Result<(String, PathBuf)> {
        workspace::resolve(
            &cx.toolchain,
            self.problem.as_deref(),
            self.source.as_deref(),
        )
    }
}

/// Watches the source with its headers, and the problem's tests and settings.
fn watch(app: &App, cx: &Context, args: &Args) -> Result<Exit> {
    const POLLS_PER_TEST_SCAN: u32 = 10;
    let mut polls = 0;
    let mut tests = String::new();
    super::watch::run(app, || {
        let (locator, path) = args.resolve(cx).ok()?;
        // There may be thousands of tests, so they are looked at less often.
        if polls % POLLS_PER_TEST_SCAN == 0 {
            tests = workspace::stamp(Path::new(&locator), workspace::is_problem_file);
        }
        polls += 1;
        let content = args
            .building
            .read(cx, &path)
            .map_or_else(|error| error.brief(), |source| source.hash());
        path.exists()
            .then(|| format!("{content} {} {tests}", workspace::stamp(&path, |_| true)))
    })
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
    if judgement.verdict == Verdict::TimeLimit && judged.problem_has_spec {
        let [problem, source] = [request.locator, &source_name].map(text::shell_quote);
        next_steps.push(("growth", format!("cairn complexity {problem} {source}")));
    }
    let extras = Extras {
        source_name: &source_name,
        partial: !request.options.only.is_empty(),
        list_tests: request.options.all,
        shrunk: judged.shrunk.as_ref().map(stress::report::counterexample),
        next_steps,
    };
    app.report(&JudgeJson::new(judged, rerun.as_deref()), || {
        let hunted = judged.hunt.as_ref().map(hunt::report::render);
        report::render(judgement, &extras) + &hunted.unwrap_or_default()
    });
}
