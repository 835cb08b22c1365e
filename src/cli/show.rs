//! `cairn show`: a problem's statement, its editorial, or a file to start from.

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::language::function_style::{self, Signature};
use crate::problem::statement::terminal::{self, Sheet};
use crate::problem::{self, Problem};

const EXAMPLES: &str = "\
Examples:
  cairn show handshakes
  cairn show handshakes --editorial
  cairn show stone-row --starter cpp > sol.cpp";

/// Prose is hard to read in longer lines.
const WIDEST: usize = 88;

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
        return starter(&problem, &cx.toolchain.language(language)?.id, app);
    }
    let sheet = Sheet::read(&problem, args.editorial)?;
    if args.editorial && sheet.editorial.is_none() {
        return Err(
            Diagnostic::input(format!("`{}` has no editorial", problem.id))
                .fix("a package keeps it in `solution/solution.en.md` or `.tex`"),
        );
    }
    app.report(&sheet, || match &sheet.editorial {
        Some(editorial) => terminal::render_editorial(&sheet, editorial, width()),
        None => terminal::render(&sheet, width()),
    });
    Ok(Exit::Done)
}

fn starter(problem: &Problem, language: &str, app: &App) -> Result<Exit> {
    let signature = problem
        .signature
        .as_deref()
        .map(Signature::parse)
        .transpose()?;
    let starter = function_style::starter(language, signature.as_ref())?;
    app.report(
        &serde_json::json!({ "problem": problem.id, "language": language, "source": starter }),
        || starter.clone(),
    );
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
        .min(WIDEST)
}
