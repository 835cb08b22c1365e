//! `cairn export`.

use std::path::PathBuf;

use super::problem_args::ProblemArgs;
use super::{App, Exit};
use crate::diagnostic::Result;
use crate::grade::Reveal;
use crate::grade::autograder::{self, Wishes};
use crate::prepare;
use crate::report::style;

/// Write a problem in another system's format
#[derive(clap::Args)]
pub struct Args {
    /// A library id, a package, or a folder of tests
    problem: String,
    #[arg(long, value_name = "F")]
    format: Format,
    /// The file to write
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    #[command(flatten)]
    gradescope: GradescopeArgs,
    #[command(flatten)]
    tests: ProblemArgs,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Format {
    /// An autograder zip
    Gradescope,
}

#[derive(clap::Args)]
#[command(next_help_heading = "For Gradescope")]
struct GradescopeArgs {
    /// What students see of the hidden tests
    #[arg(long, value_name = "LEVEL", default_value = "verdicts")]
    reveal: Reveal,
    /// What full marks are worth there [default: the problem's maximum]
    #[arg(long, value_name = "N", value_parser = super::grade::points)]
    points: Option<f64>,
    /// The cairn to put in the zip, built for x86-64 Linux [default: this one]
    #[arg(long, value_name = "PATH")]
    binary: Option<PathBuf>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let problem = prepare::problem(&cx, &args.problem, &args.tests.overrides())?;
    match args.format {
        Format::Gradescope => {
            let GradescopeArgs { reveal, points, binary } = args.gradescope;
            autograder::write_zip(&cx, &problem, Wishes { reveal, points }, binary.as_deref(), &args.out)?;
        }
    }
    let out = args.out.to_string_lossy();
    app.report(&serde_json::json!({ "out": out }), || format!("wrote {}\n", style::name(&out)));
    Ok(Exit::Done)
}
