//! `cairn submit`: sends a source to a contest server through its API, and waits for the verdict.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};

use super::app::{App, Exit};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::language::SourceOptions;
use crate::server::client::Client;

const PASSWORD_VARIABLE: &str = "CAIRN_PASSWORD";

const HELP: &str = "\
Examples:
  cairn submit A a.cpp --server 192.0.2.7:8730 --name Otter    the first time
  cairn submit B b.py                                          the server and the log-in are remembered

The password is asked for, or read from CAIRN_PASSWORD.";

/// Send a solution to a `cairn serve`, and wait for its verdict
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// The problem's label, such as A; in practice, its id
    problem: String,
    /// A file, or a folder for a program of several files
    source: PathBuf,
    /// The server's address [default: the last one used, or this machine]
    #[arg(long, value_name = "URL", env = "CAIRN_SERVER")]
    server: Option<String>,
    /// Log in under this name
    #[arg(long)]
    name: Option<String>,
    /// Make the account first, with this join code
    #[arg(long, value_name = "CODE")]
    join: Option<String>,
    /// The language, where the extension does not tell
    #[arg(long, value_name = "L")]
    lang: Option<String>,
    /// Return once the server has stored it
    #[arg(long)]
    no_wait: bool,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let options = SourceOptions {
        language: args.lang.clone(),
        ..SourceOptions::default()
    };
    let source = app.context()?.toolchain.read(&args.source, &options)?;
    let mut client = Client::connect(args.server.as_deref())?;
    if client.needs_login(args.name.as_deref()) {
        let name = match args.name {
            Some(name) => name,
            None => ask("Name", false)?,
        };
        let password = match std::env::var(PASSWORD_VARIABLE) {
            Ok(password) => password,
            Err(_) => ask("Password", true)?,
        };
        client.log_in(name, password, args.join)?;
    }
    client.remember()?;
    let report = client.submit(&args.problem, &source, &args.source)?;
    if args.no_wait {
        app.report(&report.json, || format!("stored as {}\n", report.url));
        return Ok(Exit::Done);
    }
    let show_progress = |line: &str| {
        if io::stderr().is_terminal() {
            eprint!("\r\x1b[K{line}");
        }
    };
    let report = client.wait(report, show_progress)?;
    show_progress("");
    app.report(&report.json, || report.render());
    Ok(report.verdict().into())
}

fn ask(question: &str, secret: bool) -> Result<String> {
    let stdin = io::stdin();
    let usual = tcgetattr(&stdin).map_err(|_| {
        Diagnostic::input("you are not logged in to this server").fix(format!(
            "give --name, and the password in {PASSWORD_VARIABLE}; for a new account, also --join CODE"
        ))
    })?;
    let mut asking = usual.clone();
    if secret {
        asking.local_modes = (asking.local_modes - LocalModes::ECHO) | LocalModes::ECHONL;
    }
    _ = tcsetattr(&stdin, OptionalActions::Now, &asking);
    _ = write!(io::stderr(), "{question}: ");
    let mut line = String::new();
    let read = stdin.read_line(&mut line);
    _ = tcsetattr(&stdin, OptionalActions::Now, &usual);
    read.map_err(|error| Diagnostic::input("can't read the answer").cause(error))?;
    Ok(line.trim_end_matches(['\r', '\n']).into())
}
