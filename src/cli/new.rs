//! `cairn new`.

use std::path::PathBuf;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::setter::scaffold::scaffold;

/// Start a small problem that already verifies
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cairn new largest && cairn verify largest")]
pub struct Args {
    /// The folder to make
    name: PathBuf,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let report = scaffold(&args.name)?;
    app.report(&report, || report.render());
    Ok(Exit::Done)
}
