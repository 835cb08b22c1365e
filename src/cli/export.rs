//! `cairn export`.

use std::path::PathBuf;

use clap::ValueEnum;

use super::app::{App, Exit};
use super::assignment;
use super::gradescope::AutograderArgs;
use super::problem_args::ProblemArgs;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::setter::export::{ExportReport, Target, export};
use crate::testset::problem_list::ProblemList;
use crate::testset::{drafts, prepare};

const EXAMPLES: &str = "\
Examples:
  cairn export stone-row --format legacy --out stonerow          a folder, for problemtools and Kattis
  cairn export stone-row --format 2025-09 --out stonerow.zip
  cairn export stone-row --format domjudge --out stonerow.zip --seed 4711
  cairn export stone-row --format cms --out stonerow
  cairn export stone-row --format polygon --out stonerow.zip
  cairn export contest.yaml --format pdf --out booklet.pdf
  cairn export stone-row --format gradescope --out autograder.zip";

/// Write a problem, with its generated tests, for another judge
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, a package, a folder of tests, or for Gradescope and PDF a file that lists problems
    problem: String,
    /// Which of the assignment's problems
    #[arg(long = "problem", value_name = "NAME")]
    chosen: Option<String>,
    /// What to write
    #[arg(long, value_name = "F")]
    format: Format,
    /// A zip if it ends in .zip or .kpp or is for Gradescope; the PDF; else a new folder
    #[arg(long, value_name = "FILE")]
    out: PathBuf,
    /// Drop the scoring: a solution must pass every test
    #[arg(long)]
    pass_fail: bool,
    #[command(flatten)]
    autograder: AutograderArgs,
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
    /// A task in CMS's Italian format, for cmsImportTask
    Cms,
    /// A full Polygon package
    Polygon,
    /// The statements, as a booklet to print
    Pdf,
    /// An autograder zip
    Gradescope,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    if !matches!(args.format, Format::Gradescope) {
        args.autograder.refuse_any()?;
        if matches!(args.format, Format::Pdf) {
            return print(&args, app);
        }
        if ProblemList::is_list(&args.problem) {
            return Err(
                Diagnostic::input("only Gradescope takes an assignment's rules")
                    .fix("name the problem itself, or use --format gradescope"),
            );
        }
    }
    let cx = app.context()?;
    let tasks = assignment::tasks(&cx, &args.problem, &args.settings)?;
    let task = &tasks[assignment::choose(&tasks, args.chosen.as_deref())?];
    let mut package = prepare::package(&cx, &task.locator, &task.overrides)?;
    drafts::refuse_drafted_tests(&package.problem)?;
    let mut write = |target| export(&cx, &mut package, target, args.pass_fail, &args.out);
    match args.format {
        Format::Legacy => write(Target::Legacy)?,
        Format::Current => write(Target::Current)?,
        Format::Domjudge => write(Target::Domjudge)?,
        Format::Cms => write(Target::Cms)?,
        Format::Polygon => write(Target::Polygon)?,
        Format::Pdf => unreachable!("a PDF needs no tests, and is printed above"),
        Format::Gradescope => {
            prepare::settle_time_limit(&cx, &mut package)?;
            package.problem.scored &= !args.pass_fail;
            if cx.toolchain.language("rust")?.provides_crates() {
                cx.warn("the autograder does not carry the `crates` of config.toml, so Rust that uses them is CE there");
            }
            cx.stage("exporting", 0);
            args.autograder
                .write(&cx, &package.problem, task, &args.problem, &args.out)?;
        }
    }
    let format = args.format.to_possible_value().unwrap_or_default();
    let report = ExportReport::new(&package.problem, format.get_name(), &args.out);
    app.report(&report, || report.render());
    Ok(Exit::Done)
}

#[cfg(feature = "web")]
fn print(args: &Args, app: &App) -> Result<Exit> {
    if args.pass_fail {
        return Err(Diagnostic::input("a PDF has no scoring to drop").fix("leave out --pass-fail"));
    }
    super::booklet::run(
        app,
        &args.problem,
        args.chosen.as_deref(),
        &args.settings,
        &args.out,
    )
}

#[cfg(not(feature = "web"))]
fn print(_: &Args, _: &App) -> Result<Exit> {
    Err(Diagnostic::missing_feature("web"))
}
