//! `cairn list`: the practice library, easiest first, and how far the user has come.

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::practice::history;
use crate::practice::list_report::ListReport;

/// List the practice library, and what you have solved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cairn list\n  cairn list --json")]
pub struct Args {}

pub fn run(_args: Args, app: &App) -> Result<Exit> {
    let standings = match history::standings() {
        Ok(standings) => standings,
        Err(error) => {
            app.warn(&error.brief());
            Default::default()
        }
    };
    let report = ListReport::new(standings);
    app.report(&report, || report.render());
    Ok(Exit::Done)
}
