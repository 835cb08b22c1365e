//! `cairn export`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::app::{App, Exit};
use super::grade::RevealArg;
use super::problem_args::ProblemArgs;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::grade::{Reveal, gradescope};
use crate::setter::export::{ExportReport, Target, export};
use crate::testset::prepare;

const EXAMPLES: &str = "\
Examples:
  cairn export stone-row --format legacy --out stonerow          a folder, for problemtools and Kattis
  cairn export stone-row --format 2025-09 --out stonerow.zip
  cairn export stone-row --format domjudge --out stonerow.zip --seed 4711
  cairn export stone-row --format gradescope --out autograder.zip";

/// Write a problem, with its generated tests, for another judge
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package, or a folder of tests
    problem: String,
    /// What to write
    #[arg(long, value_name = "F")]
    format: Format,
    /// A zip if it ends in .zip or .kpp or is for Gradescope, else a new folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Drop the scoring: a solution must pass every test
    #[arg(long)]
    pass_fail: bool,
    /// How much of the hidden tests students see
    #[arg(long, value_name = "LEVEL", help_heading = "Gradescope")]
    reveal: Option<RevealArg>,
    /// What full marks are worth
    #[arg(long, value_name = "N", help_heading = "Gradescope", value_parser = super::grade::points)]
    points: Option<f64>,
    /// The cairn to put in the zip [default: this one]
    #[arg(long, value_name = "FILE", help_heading = "Gradescope")]
    binary: Option<PathBuf>,
    #[command(flatten)]
    settings: ProblemArgs,
}

#[derive(Clone, Copy, ValueEnum)]
enum Format {
    /// The ICPC package format that nearly all real packages use
    Legacy,
    /// The ICPC package format's present version
    #[value(name = "2025-09")]
    Current,
    /// A zip for DOMjudge's importer
    Domjudge,
    /// An autograder zip
    Gradescope,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let for_gradescope = args.reveal.is_some() || args.points.is_some() || args.binary.is_some();
    if for_gradescope && !matches!(args.format, Format::Gradescope) {
        return Err(
            Diagnostic::input("--reveal, --points and --binary are only for Gradescope")
                .fix("leave them out, or use --format gradescope"),
        );
    }
    let cx = app.context()?;
    let mut package = prepare::package(&cx, &args.problem, &args.settings.overrides())?;
    let mut write = |target| export(&cx, &mut package, target, args.pass_fail, &args.out);
    match args.format {
        Format::Legacy => write(Target::Legacy)?,
        Format::Current => write(Target::Current)?,
        Format::Domjudge => write(Target::Domjudge)?,
        Format::Gradescope => {
            prepare::settle_time_limit(&cx, &mut package)?;
            package.problem.scored &= !args.pass_fail;
            cx.stage("exporting", 0);
            let options = gradescope::ResultOptions {
                reveal: args.reveal.map(Reveal::from).unwrap_or_default(),
                points: args.points,
            };
            gradescope::write_autograder(
                &cx,
                &package.problem,
                options,
                args.binary.as_deref(),
                &args.out,
            )?;
        }
    }
    let format = args.format.to_possible_value().unwrap_or_default();
    let report = ExportReport::new(&package.problem, format.get_name(), &args.out);
    app.report(&report, || report.render());
    Ok(Exit::Done)
}
