//! `cairn import`.

use std::path::PathBuf;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::setter::import::import;

const EXAMPLES: &str = "\
Examples:
  cairn import 'sum-3$linux.zip' --out sum     a Polygon package, as a zip or a folder
  cairn import sol.cpp --out sum               the tests that cph keeps for this source
  cairn import . --out sum                     a folder with oj's test/, or cph's .cph/";

/// Convert a Polygon package, or the tests of cph or oj
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// What to import
    from: PathBuf,
    /// The new folder to put it in
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let report = import(&app.context()?, &args.from, &args.out)?;
    app.report(&report, || report.render());
    Ok(Exit::Done)
}
