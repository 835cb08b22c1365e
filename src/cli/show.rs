//! `cairn show`: a problem's statement, its editorial, or a file to start from.

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::problem::{self, ShowReport, StarterReport};

const EXAMPLES: &str = "\
Examples:
  cairn show handshakes
  cairn show handshakes --editorial
  cairn show stone-row --starter cpp > sol.cpp";

/// Prose is hard to read in longer lines.
const MAX_WIDTH: usize = 88;

/// Show a problem's statement, limits and samples
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A library id, or a package's folder or zip
    problem: String,
    /// Show how to solve it
    #[arg(long)]
    editorial: bool,
    /// Print a file to start from, in a language such as cpp, python, java, rust or javascript
    #[arg(long, value_name = "LANG", conflicts_with = "editorial")]
    starter: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context()?;
    let problem = problem::open(&cx.cache, &args.problem)?.problem;
    if let Some(language) = &args.starter {
        let starter = StarterReport::new(&problem, &cx.toolchain.language(language)?.id)?;
        app.report(&starter, || starter.source.clone());
        return Ok(Exit::Done);
    }
    let report = if args.editorial {
        ShowReport::with_editorial(&problem)?
    } else {
        ShowReport::new(&problem)?
    };
    app.report(&report, || report.render(width()));
    Ok(Exit::Done)
}

/// The columns to fill: those of the terminal, or 80 for a file or pipe.
fn width() -> usize {
    let terminal = rustix::termios::tcgetwinsize(std::io::stdout())
        .ok()
        .map(|size| usize::from(size.ws_col));
    terminal
        .filter(|&columns| columns > 0)
        .unwrap_or(80)
        .min(MAX_WIDTH)
}
