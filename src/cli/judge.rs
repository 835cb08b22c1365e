//! `cairn judge`.

use std::path::PathBuf;
use std::time::Duration;

use serde::Serialize;

use super::problem_args::{ProblemArgs, SourceArgs};
use super::{App, Exit, call};
use crate::diagnostic::Result;
use crate::grade::Reveal;
use crate::judge::{self, Options};
use crate::model::{Judgement, Verdict};
use crate::package::Problem;
use crate::report::gradescope;
use crate::report::judgement::{self, Extras};
use crate::stress::{self, Counterexample};
use crate::{prepare, text};

const SHRINK_TIME: Duration = Duration::from_secs(2);

const EXAMPLES: &str = "\
Examples:
  cairn judge stone-row sol.cpp                 a library problem
  cairn judge tests/ sol.py --tolerance 1e-6    a folder of .in and .ans files
  cairn judge tests/ sol.rs --ref brute.py      answers from your own reference
  cairn judge problem.zip Main.java --all       a contest package, every test";

/// Judge a solution on a problem's tests
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package (folder or zip), or a folder of .in and .ans files
    problem: String,
    /// A source file, or a folder for a program of several files
    source: PathBuf,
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
    judgement: &'a Judgement,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<&'a str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shrunk: Option<stress::Facts<'a>>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let source = args.building.read(&cx, &args.source)?;
    // A missing compiler should be known before any test is generated.
    cx.toolchain.version(source.language())?;
    let mut problem = prepare::problem(&cx, &args.problem, &args.settings.overrides())?;
    if args.building.sanitize {
        prepare::allow_for_sanitizers(&mut problem.limits);
    }
    let options = Options { all: args.all, sanitize: args.building.sanitize, only: args.test.clone() };
    if let Some(Format::Gradescope) = args.format {
        let judgement = judge::judge(&cx, &problem, &source, &options)?;
        app.print(&format!("{:#}\n", gradescope::results(&judgement, args.reveal.unwrap_or_default(), None)));
        if judgement.verdict == Verdict::JudgeError {
            app.note(&judgement.message);
        }
        return Ok(judgement.verdict.into());
    }
    let judgement = stress::saved::judge_with_cases(&cx, &problem, &args.source, &source, &options)?;
    let mut shrunk = None;
    if !args.no_shrink && args.test.is_empty() {
        // The verdict stands whatever becomes of this extra.
        match stress::shrink_failure(&cx, &problem, &source, &judgement, SHRINK_TIME) {
            Ok(found) => shrunk = found,
            Err(error) => app.warn(&format!("the failing input could not be shrunk: {}", error.brief())),
        }
    }
    present(app, &args, &problem, &judgement, shrunk.as_ref());
    Ok(judgement.verdict.into())
}

fn present(
    app: &App,
    args: &Args,
    problem: &Problem,
    judgement: &Judgement,
    shrunk: Option<&Counterexample>,
) {
    let source_name = args.source.to_string_lossy();
    let rerun = judgement.first_failure().map(|test| {
        call::this_one()
            .without(&["--all", "--json"])
            .without_valued(&["--test"])
            .with("--test", &test.name)
            .to_string()
    });
    let facts = Facts { judgement, rerun: rerun.as_deref(), shrunk: shrunk.map(Counterexample::facts) };
    app.report(&facts, || {
        let mut next_steps: Vec<_> = rerun.iter().map(|command| ("rerun", command.clone())).collect();
        if judgement.verdict == Verdict::TimeLimit && problem.spec.is_some() {
            let [problem, source] = [&args.problem, &*source_name].map(text::shell_quote);
            next_steps.push(("growth", format!("cairn complexity {problem} {source}")));
        }
        let partial = !args.test.is_empty();
        judgement::render(
            judgement,
            &Extras { source_name: &source_name, partial, list_tests: args.all, shrunk, next_steps },
        )
    });
}
