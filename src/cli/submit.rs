//! `cairn submit`: sends a source to a contest server through its API, and waits for the verdict.

use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;
use std::time::Duration;

use rustix::termios::{LocalModes, OptionalActions, tcgetattr, tcsetattr};
use serde_json::{Value, json};

use super::app::{App, Exit};
use super::serve::DEFAULT_PORT;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Verdict;
use crate::base::style;
use crate::base::{rng, text};
use crate::language::SourceOptions;
use crate::server::http::client::{Client, Sessions};

const PASSWORD_VARIABLE: &str = "CAIRN_PASSWORD";
const POLL: Duration = Duration::from_millis(200);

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
    let extra_files: Vec<Value> = (source
        .files()
        .filter(|(name, _)| *name != source.main_name()))
    .filter_map(|(name, bytes)| Some(json!({ "name": name, "text": str::from_utf8(bytes).ok()? })))
    .collect();

    let (mut client, contest) = connect(&args)?;
    // The server would hang up on a body far over the limit, which looks like a restart.
    let limit = contest["limits"]["source_kib"]
        .as_u64()
        .unwrap_or(u64::MAX)
        .saturating_mul(1024);
    if source
        .files()
        .map(|(_, bytes)| bytes.len() as u64)
        .sum::<u64>()
        > limit
    {
        return Err(
            Diagnostic::input(format!("`{}` is too large", args.source.display()))
                .cause(format!("the server takes at most {}", text::size(limit))),
        );
    }
    let draft = json!({
        "problem": args.problem,
        "language": source.language(),
        "file_name": source.main_name(),
        "source": source.main_text(),
        "extra_files": extra_files,
        "key": rng::fresh_seed().to_string(),
    });
    let mut submission = client.call("submissions", Some(&draft))?;
    let route = format!(
        "submissions/{}",
        submission["id"].as_i64().unwrap_or_default()
    );
    let url = format!("{}/{route}", client.address);
    if args.no_wait {
        app.report(&submission, || format!("stored as {url}\n"));
        return Ok(Exit::Done);
    }
    let live = io::stderr().is_terminal();
    while submission["status"] != "done" {
        if live {
            eprint!("\r\x1b[K{}", progress(&submission));
        }
        std::thread::sleep(if submission["status"] == "waiting" {
            POLL * 3
        } else {
            POLL
        });
        submission = client
            .call(&route, None)
            .map_err(|error| error.fix(format!("it is stored; see {url}")))?;
    }
    if live {
        eprint!("\r\x1b[K");
    }
    let verdict: Verdict =
        serde_json::from_value(submission["verdict"].clone()).unwrap_or(Verdict::JudgeError);
    let scored = contest["scoring"] == "ioi" || contest["phase"] == "practice";
    app.report(&submission, || {
        render(&submission, verdict, scored) + &style::field("page", &url)
    });
    Ok(match verdict {
        Verdict::Accepted => Exit::Done,
        Verdict::JudgeError => Exit::JudgeError,
        _ => Exit::Rejected,
    })
}

/// A client that is logged in, and what the server says of its contest.
fn connect(args: &Args) -> Result<(Client, Value)> {
    let mut sessions = Sessions::load()?;
    let address = args.server.clone().or_else(|| sessions.latest.clone());
    let mut client = Client::new(&address.unwrap_or_else(|| format!("127.0.0.1:{DEFAULT_PORT}")))?;
    client.token = sessions.tokens.get(&client.address).cloned();
    let contest = client.call("contest", None)?;
    let known = contest["user"]["name"].as_str();
    let is_wanted = |known: &str| {
        args.name
            .as_ref()
            .is_none_or(|name| name.to_lowercase() == known.to_lowercase())
    };
    if contest["phase"] != "practice" && !known.is_some_and(is_wanted) {
        let name = args.name.clone().map_or_else(|| ask("Name", false), Ok)?;
        let password = std::env::var(PASSWORD_VARIABLE).or_else(|_| ask("Password", true))?;
        let credentials = json!({ "name": name, "password": password, "code": args.join.as_deref().unwrap_or_default() });
        let session = client.call(
            if args.join.is_some() { "join" } else { "login" },
            Some(&credentials),
        )?;
        client.token = session["token"].as_str().map(String::from);
        sessions.tokens.extend(
            client
                .token
                .clone()
                .map(|token| (client.address.clone(), token)),
        );
    }
    sessions.latest = Some(client.address.clone());
    sessions.save()?;
    Ok((client, contest))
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

/// A server's text, made safe for the terminal.
fn words(value: &Value) -> String {
    text::escape(value.as_str().unwrap_or_default().as_bytes())
}

fn tests(submission: &Value) -> &[Value] {
    submission["tests"].as_array().map_or(&[], Vec::as_slice)
}

fn total(submission: &Value) -> usize {
    submission["total_tests"].as_u64().unwrap_or(0) as usize
}

fn progress(submission: &Value) -> String {
    match tests(submission).len() {
        done if done > 0 && submission["status"] == "judging" => {
            format!("judging: test {done} of {}", total(submission))
        }
        _ => words(&submission["status"]),
    }
}

fn render(submission: &Value, verdict: Verdict, scored: bool) -> String {
    let failed = tests(submission)
        .iter()
        .find(|test| test["verdict"] != "AC");
    let place = match failed.and_then(|test| test["number"].as_u64()) {
        Some(number) => format!(" on test {number} of {}", total(submission)),
        None if verdict.is_accepted() => format!(", {}", text::count(total(submission), "test")),
        None => String::new(),
    };
    let mut out = format!(
        "{} problem {}: {}{place}\n",
        style::verdict(verdict),
        words(&submission["problem"]),
        verdict.words()
    );
    if let (true, Some(score), Some(max)) = (
        scored,
        submission["score"].as_f64(),
        submission["max_score"].as_f64(),
    ) {
        out += &style::field(
            "score",
            &format!("{} of {}", text::number(score, 2), text::number(max, 2)),
        );
    }
    let shrunk = &submission["shrunk"];
    let why = if shrunk.is_null() {
        failed.unwrap_or(&Value::Null)
    } else {
        &shrunk["result"]
    };
    for (label, value) in [
        ("message", &submission["message"]),
        ("input", &shrunk["input"]),
        ("why", &why["message"]),
    ] {
        out.extend(
            Some(words(value))
                .filter(|body| !body.is_empty())
                .map(|body| style::field(label, &body)),
        );
    }
    out
}
