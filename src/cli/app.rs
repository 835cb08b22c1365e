//! What every command shares: global flags, the two output streams, exit codes.

use std::io::Write;
use std::num::NonZeroUsize;
use std::process::ExitCode;

use serde::Serialize;

use crate::diagnostic::{Diagnostic, Fault};
use crate::model::Isolation;
use crate::report::style;
use crate::text;

/// The version of the JSON that commands print.
const SCHEMA: u32 = 1;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Accepted, nothing found, or the work was done.
    Done = 0,
    /// Rejected, or a counterexample or fault was found.
    Rejected = 1,
    /// A wrong call, or a problem or file that can't be used.
    Unusable = 2,
    JudgeError = 3,
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// Programs to run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object in place of the report
    #[arg(long, global = true)]
    json: bool,
    /// The strongest isolation to use [default: the best that this machine has]
    #[arg(long, global = true, value_name = "LEVEL", env = "CAIRN_SANDBOX")]
    sandbox: Option<Isolation>,
}

pub struct App {
    global: GlobalArgs,
}

impl App {
    pub fn new(global: GlobalArgs) -> Self {
        Self { global }
    }

    pub fn json(&self) -> bool {
        self.global.json
    }

    /// Prints a result: `facts` with `--json`, else what `render` gives.
    pub fn report(&self, facts: &impl Serialize, render: impl FnOnce() -> String) {
        if self.json() { print_json(facts) } else { self.print(&render()) }
    }

    /// Writes to stdout. A closed pipe is the reader's choice, not an error.
    pub fn print(&self, text: &str) {
        let mut out = anstream::stdout().lock();
        _ = out.write_all(text.as_bytes()).and_then(|()| out.flush());
    }

    /// Writes a line to stderr.
    pub fn note(&self, text: &str) {
        _ = writeln!(anstream::stderr(), "{text}");
    }

    pub fn warn(&self, words: &str) {
        self.note(&format!(
            "{} {}",
            style::paint(style::WARN.bold(), "warning:"),
            text::escape(words.as_bytes())
        ));
    }

    pub fn fail(&self, error: &Diagnostic) -> Exit {
        let words = text::escape(error.to_string().as_bytes());
        self.note(&format!("{} {words}", style::paint(style::BAD.bold(), "error:")));
        if self.json() {
            print_json_error(error);
        }
        match error.fault() {
            Fault::Input => Exit::Unusable,
            Fault::Judge => Exit::JudgeError,
        }
    }
}

pub fn print_json_error(error: &Diagnostic) {
    print_json(&serde_json::json!({ "error": error.to_string() }));
}

fn print_json(facts: &impl Serialize) {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        facts: &'a T,
    }
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    _ = serde_json::to_writer(&mut out, &Versioned { schema: SCHEMA, facts });
    _ = writeln!(out).and_then(|()| out.flush());
}
