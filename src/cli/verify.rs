//! `cairn verify`.

use std::path::{Path, PathBuf};

use super::app::{App, Exit};
use super::problem_args::ProblemArgs;
use crate::base::diagnostic::Result;
use crate::setter::mutants::MutantOptions;
use crate::setter::verify::{VerifyOptions, report, verify, verify_list};
use crate::testset::problem_list::{ProblemList, Reader};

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
    let options = VerifyOptions {
        all: args.all,
        pypy: args.pypy,
        only: args.only,
        mutants: args.mutants.then_some(MutantOptions {
            uniform: args.uniform,
            only: args.mutate,
        }),
    };
    if !ProblemList::is_list(&args.problem) {
        let verified = verify(&cx, &args.problem, &args.overrides.overrides(), &options)?;
        app.report(&verified, || report::render(&verified));
        return Ok(exit_for(verified.judge_error, verified.ok));
    }
    let file = ProblemList::load(Path::new(&args.problem))?;
    let replaced = args
        .overrides
        .replaced(file.problems.iter().map(|it| &it.overrides));
    for note in file.unused_keys(Reader::Verify).iter().chain(&replaced) {
        app.warn(note);
    }
    let problems: Vec<_> = file
        .problems
        .into_iter()
        .map(|entry| (entry.locator, args.overrides.over(&entry.overrides)))
        .collect();
    let list = verify_list(&cx, &problems, &options, |locator, result| match result {
        Ok(_) if app.json() => {}
        Ok(verified) => app.print(&(report::render(verified) + "\n")),
        Err(error) => app.warn(&format!("{locator}: {error}")),
    });
    app.report(&list.to_json(), || report::render_list(&list));
    Ok(exit_for(list.judge_error(), list.ok()))
}

fn exit_for(judge_error: bool, ok: bool) -> Exit {
    if judge_error {
        Exit::JudgeError
    } else if ok {
        Exit::Done
    } else {
        Exit::Rejected
    }
}
