//! `cairn add`.

use std::io::{IsTerminal, Read};
use std::path::PathBuf;

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{style, text};
use crate::practice::add_case::Destination;
use crate::practice::json::AddedCaseJson;
use crate::practice::workspace;

const MOST_BYTES: u64 = 256 * MIB;
/// A terminal drops what is typed or pasted past this point of a line.
const LONGEST_TYPED_LINE: usize = 4095;

const EXAMPLES: &str = "\
Examples:
  cairn add                           paste the input, Ctrl-D; then the answer, Ctrl-D
  cairn add --input '2 3' --answer 5
  python3 gen.py | cairn add          an input with no answer is run and shown";

/// Save a typed or pasted case as a test
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A folder of tests, a package or a library id [default: this folder's problem]
    problem: Option<PathBuf>,
    /// The input [default: what is typed or piped]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    input: Option<String>,
    /// The right output, if you know it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    answer: Option<String>,
    /// The test's name [default: user-1, user-2 and so on]
    #[arg(long)]
    name: Option<String>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let cx = app.context_without_warning()?;
    let locator = match &args.problem {
        Some(path) => path.to_string_lossy().into_owned(),
        None => workspace::place_for_tests(&cx.toolchain),
    };
    let destination = Destination::of(&cx, &locator)?;
    let is_typed = args.input.is_none() && std::io::stdin().is_terminal();
    let input = match args.input {
        Some(input) => input.into_bytes(),
        None => ask(app, "the input, then Ctrl-D")?,
    };
    let mut answer = args.answer.map(String::into_bytes);
    if answer.is_none() && is_typed && !input.is_empty() {
        answer = Some(ask(app, "the answer if you know it, then Ctrl-D")?);
    }
    let case = destination.add(&cx, args.name.as_deref(), &input, answer.as_deref())?;
    app.report(&AddedCaseJson::from(&case), || {
        let saved = [&case.input].into_iter().chain(&case.answer);
        let saved: Vec<_> = saved.map(|path| path.to_string_lossy()).collect();
        let mut next = String::from("cairn judge");
        if args.problem.is_some() {
            next += &format!(" {}", text::shell_quote(&locator));
        }
        format!("saved {}\n", style::name(saved.join(" and ")))
            + &style::field("next", &style::name(next))
    });
    Ok(Exit::Done)
}

fn ask(app: &App, what: &str) -> Result<Vec<u8>> {
    let stdin = std::io::stdin();
    if stdin.is_terminal() {
        let prompt = format_args!("type or paste {what}");
        app.note(&style::paint(style::DIM, prompt));
    }
    let mut bytes = Vec::new();
    let mut reader = stdin.lock().take(MOST_BYTES + 1);
    reader.read_to_end(&mut bytes).or_input("read", "stdin")?;
    if bytes.len() as u64 > MOST_BYTES {
        let limit = text::size(MOST_BYTES);
        return Err(Diagnostic::input(format!("the input is over {limit}")));
    }
    let mut lines = bytes.split(|&byte| byte == b'\n');
    if stdin.is_terminal() && lines.any(|line| line.len() >= LONGEST_TYPED_LINE) {
        return Err(Diagnostic::input("the terminal has cut a long line short")
            .fix("pipe the text in, or pass it with --input and --answer"));
    }
    Ok(bytes)
}
