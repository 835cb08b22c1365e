//! `cairn verify`.

use std::path::PathBuf;

use super::app::{App, Exit};
use super::problem_args::ProblemArgs;
use crate::base::diagnostic::{Fault, Result};
use crate::judge::Context;
use crate::problem;
use crate::setter::mutants;
use crate::setter::verify::{self, Contest, Report};
use crate::testset::prepare;
use crate::testset::prepare::Overrides;
use crate::testset::problem_list::ProblemList;

const EXAMPLES: &str = "\
Examples:
  cairn verify ./sum                    a package that you are writing
  cairn verify sum.zip --pypy           a contest's package, with Python timed as it was there
  cairn verify ./sum --only slow.cpp    one submission
  cairn verify ./sum --mutants          do the tests catch small slips in the solutions?
  cairn verify contest.yaml             every problem of a contest or an assignment";

/// Check a problem: its metadata, its tests, and the verdicts of the jury's submissions
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package (folder or zip), a folder of tests, or a YAML file with a `problems:` list
    problem: String,
    /// Run every submission on every test, even once its verdict is known
    #[arg(long)]
    all: bool,
    /// Run only the submissions whose path holds TEXT; may be repeated
    #[arg(long, value_name = "TEXT")]
    only: Vec<String>,
    /// Run Python submissions on PyPy, as most contests do
    #[arg(long)]
    pypy: bool,
    /// Also make small changes to the accepted solutions, and report those that the tests miss
    #[arg(long)]
    mutants: bool,
    /// Judge the mutants on as many uniformly random tests instead, for comparison
    #[arg(long, requires = "mutants")]
    uniform: bool,
    /// An accepted solution to mutate; may be repeated [default: all]
    #[arg(long, value_name = "SOURCE", requires = "mutants")]
    mutate: Vec<PathBuf>,
    #[command(flatten)]
    overrides: ProblemArgs,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    if args.pypy {
        cx.toolchain.version("pypy")?;
    }
    if !ProblemList::is_list(&args.problem) {
        let report = verify_one(&cx, &args.problem, args.overrides.overrides(), &args)?;
        app.report(&report, || verify::report::render(&report));
        return Ok(exit_for(&report));
    }
    let (mut contest, mut exits) = (Contest::default(), Vec::new());
    for listed in ProblemList::load(args.problem.as_ref())?.problems {
        let locator = listed.locator;
        match verify_one(&cx, &locator, args.overrides.over(&listed.overrides), &args) {
            Ok(report) => {
                if !app.json() {
                    app.print(&(verify::report::render(&report) + "\n"));
                }
                exits.push(exit_for(&report));
                contest.reports.push(report);
            }
            Err(error) => {
                app.warn(&format!("{locator}: {error}"));
                // The contest file could be used, and a problem that can't is a fault in it.
                exits.push(if error.fault() == Fault::Judge {
                    Exit::JudgeError
                } else {
                    Exit::Rejected
                });
                contest.add_unusable(&locator, error.to_string());
            }
        }
    }
    app.report(&contest.to_json(), || {
        verify::report::render_contest(&contest)
    });
    Ok(exits
        .into_iter()
        .max_by_key(|&exit| exit as u8)
        .unwrap_or(Exit::Done))
}

fn verify_one(cx: &Context, locator: &str, overrides: Overrides, args: &Args) -> Result<Report> {
    let options = verify::Options {
        all: args.all,
        pypy: args.pypy,
        only: args.only.clone(),
        seed: overrides.seed,
        mutants: args.mutants.then(|| mutants::Options {
            uniform: args.uniform,
            only: args.mutate.clone(),
        }),
    };
    // Not `prepare::open`: the report lists the package's warnings itself.
    let mut package = problem::open(&cx.cache, locator)?;
    cx.sandbox.hide(&package.problem.root);
    overrides.apply(&mut package.problem)?;
    verify::verify(cx, &prepare::complete(cx, package, &overrides)?, &options)
}

fn exit_for(report: &Report) -> Exit {
    match (report.judge_error, report.ok) {
        (true, _) => Exit::JudgeError,
        (_, true) => Exit::Done,
        (_, false) => Exit::Rejected,
    }
}
