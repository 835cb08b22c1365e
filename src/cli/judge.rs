//! `cairn judge`.

use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::app::{App, Exit};
use super::call;
use super::problem_args::{ProblemArgs, SourceArgs};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, Verdict};
use crate::base::text;
use crate::grade::Reveal;
use crate::grade::report::gradescope;
use crate::judge::json::JudgementJson;
use crate::judge::report::{self, Extras};
use crate::judge::{self, Context, Options};
use crate::practice::{history, workspace};
use crate::problem::Origin;
use crate::search::stress::{self, Counterexample};
use crate::testset::prepare::{self, Overrides};

const SHRINK_TIME: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Examples:
  cairn judge stone-row sol.cpp                 a library problem
  cairn judge tests/ sol.py --tolerance 1e-6    a folder of .in and .ans files
  cairn judge tests/ sol.rs --ref brute.py      answers from your own reference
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
    /// Don't look for a smaller failing input
    #[arg(long)]
    no_shrink: bool,
    /// Print the result in another tool's form
    #[arg(long, value_name = "F", conflicts_with = "json")]
    format: Option<Format>,
    /// How much of the hidden tests that form shows
    #[arg(long, value_name = "LEVEL", requires = "format")]
    reveal: Option<Reveal>,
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

#[derive(Serialize)]
struct Facts<'a> {
    #[serde(flatten)]
    judgement: JudgementJson,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<stress::Facts<'a>>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let (locator, source_path) = args.resolve(&cx)?;
    let source = args.building.read(&cx, &source_path)?;
    if args.watch {
        return watch(app, &cx, &args);
    }
    // A missing compiler should be known before any test is generated.
    cx.toolchain.version(source.language())?;
    let overrides = args.settings.overrides();
    let mut problem = prepare::problem(&cx, &locator, &overrides)?;
    if args.building.sanitize {
        prepare::allow_for_sanitizers(&mut problem.limits);
    }
    let options = Options {
        all: args.all,
        sanitize: args.building.sanitize,
        only: args.test.clone(),
    };
    if let Some(Format::Gradescope) = args.format {
        let judgement = judge::judge(&cx, &problem, &source, &options)?;
        app.print(&format!(
            "{:#}\n",
            gradescope::results(&judgement, args.reveal.unwrap_or_default(), None)
        ));
        if judgement.verdict == Verdict::JudgeError {
            app.note(&judgement.message);
        }
        return Ok(judgement.verdict.into());
    }
    let judgement =
        stress::saved_cases::judge_with_cases(&cx, &problem, &source_path, &source, &options)?;
    let mut shrunk = None;
    if !args.no_shrink && args.test.is_empty() {
        // The verdict stands whatever becomes of this extra.
        match stress::shrink_failure(&cx, &problem, &source, &judgement, SHRINK_TIME) {
            Ok(found) => shrunk = found,
            Err(error) => app.warn(&format!(
                "the failing input could not be shrunk: {}",
                error.brief()
            )),
        }
    }
    // A library problem is solved only on its own terms.
    let counts = problem.origin != Origin::Library || overrides == Overrides::default();
    if counts && args.test.is_empty() && judgement.verdict != Verdict::JudgeError {
        history::record(&locator, &problem, &judgement)
            .unwrap_or_else(|error| app.warn(&error.brief()));
    }
    let source_name = source_path.to_string_lossy();
    let hint = (judgement.verdict == Verdict::TimeLimit && problem.spec.is_some()).then(|| {
        format!(
            "cairn complexity {} {}",
            text::shell_quote(&locator),
            text::shell_quote(&source_name)
        )
    });
    present(app, &args, &source_name, &judgement, shrunk.as_ref(), hint);
    Ok(judgement.verdict.into())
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
    const GLANCES_PER_SURVEY: u32 = 10;
    let is_problem_file = |path: &Path| {
        path.extension().is_some_and(|end| {
            ["in", "ans", "out", "yaml", "spec", "zip"]
                .iter()
                .any(|known| end.eq_ignore_ascii_case(known))
        })
    };
    let (mut glances, mut tests) = (0, String::new());
    super::watch::run(app, || {
        let (locator, path) = args.resolve(cx).ok()?;
        // There may be thousands of tests, so they are looked at less often.
        if glances % GLANCES_PER_SURVEY == 0 {
            tests = workspace::stamp(Path::new(&locator), is_problem_file);
        }
        glances += 1;
        let content = args
            .building
            .read(cx, &path)
            .map_or_else(|error| error.brief(), |source| source.hash());
        path.exists()
            .then(|| format!("{content} {} {tests}", workspace::stamp(&path, |_| true)))
    })
}

fn present(
    app: &App,
    args: &Args,
    source_name: &str,
    judgement: &Judgement,
    shrunk: Option<&Counterexample>,
    growth_hint: Option<String>,
) {
    let rerun = judgement.first_failure().map(|test| {
        let call = call::this_one()
            .without(&["--all", "--json"])
            .without_valued(&["--test"]);
        call.with("--test", &test.name).to_string()
    });
    let facts = Facts {
        judgement: judgement.into(),
        rerun: rerun.as_deref(),
        shrunk: shrunk.map(Counterexample::facts),
    };
    app.report(&facts, || {
        let steps = [("rerun", rerun.clone()), ("growth", growth_hint)];
        let next_steps = steps
            .into_iter()
            .filter_map(|(label, command)| Some((label, command?)))
            .collect();
        let partial = !args.test.is_empty();
        report::render(
            judgement,
            &Extras {
                source_name,
                partial,
                list_tests: args.all,
                shrunk: shrunk.map(stress::report::counterexample),
                next_steps,
            },
        )
    });
}
