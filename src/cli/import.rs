//! `cairn import`.

use std::path::PathBuf;

use serde_json::json;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::base::style;
use crate::base::text;
use crate::problem;
use crate::setter::exchange;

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
    let cx = app.context()?;
    let imported = exchange::import(&cx, &args.from, &args.out)?;
    let (mut problems, mut report) = (Vec::new(), String::new());
    for path in &imported.problems {
        let path = path.to_string_lossy();
        let problem = problem::open(&cx.cache, &path)?.problem;
        let tests = text::count(problem.tests.len(), "test");
        report += &format!(
            "imported {} into {}: {tests}\n",
            style::name(&problem.name),
            style::name(&path)
        );
        problems.push(json!({ "path": path, "name": problem.name, "tests": problem.tests.len() }));
    }
    app.report(
        &json!({ "format": imported.format, "problems": problems }),
        || report,
    );
    Ok(Exit::Done)
}
