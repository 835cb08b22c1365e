//! `cairn doctor`: the isolation level and why, and a real run in each language.

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::language::doctor;

const EXAMPLES: &str = "\
Examples:
  cairn doctor                      the sandbox and every language
  cairn doctor cpp java             only these, and fail if one is missing
  cairn doctor --sandbox reduced    the same at a lower level

The exit code is 1 if a language is broken, or was asked for and is missing.";

/// Check the sandbox and each language on this machine
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The languages to check [default: all]
    #[arg(value_name = "LANGUAGE")]
    languages: Vec<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context_without_warning()?;
    let report = doctor::examine(&cx.toolchain, &args.languages, app.jobs())?;
    app.report(&report, || doctor::render(&report));
    Ok(if report.ok {
        Exit::Done
    } else {
        Exit::Rejected
    })
}
