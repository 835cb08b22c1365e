//! `cairn serve`: the library for practice, or a contest, in the browser.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::json;

use super::app::{App, Exit};
use super::executor;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::style;
use crate::base::{text, user_folders};
use crate::server::contest::clock::{self, Phase};
use crate::server::contest::service::Overview;
use crate::server::contest::{self, Contest, ContestRules, ORGANISER};
use crate::server::http::{self, Site};

pub const DEFAULT_PORT: u16 = 8730;
const PASSWORD_VARIABLE: &str = "CAIRN_ORGANISER_PASSWORD";

const HELP: &str = "\
A contest file:
  version: 1
  name: Club Round 1
  duration: 2h
  freeze: 30m                 # before the end
  scoring: icpc               # or ioi
  start: 2030-03-01 10:00     # leave it out to start by hand
  problems:
    - stone-row               # from `cairn list`
    - problem: packages/maze.zip
      time_limit: 2

The organiser's password is printed once. Set CAIRN_ORGANISER_PASSWORD to choose it.";

/// Practise on the library in a browser, or run a contest
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A contest file [default: practise on the library]
    contest: Option<PathBuf>,
    /// The port to listen on; 0 picks a free one
    #[arg(long, value_name = "N", default_value_t = DEFAULT_PORT)]
    port: u16,
    /// The address to listen on; 0.0.0.0 lets other machines in
    #[arg(long, value_name = "ADDRESS", default_value_t = Ipv4Addr::LOCALHOST.into())]
    bind: IpAddr,
    /// A host name that contestants reach this server by; may be repeated
    #[arg(long, value_name = "NAME")]
    allow_host: Vec<String>,
    /// The database's folder [default: CONTEST-data, or for practice the user's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Judge on the workers of this NATS server
    #[arg(long, value_name = "URL")]
    queue: Option<String>,
    /// Run even without isolation, because every submission is trusted
    #[arg(long)]
    trusted: bool,
    /// Print a new password for the organiser
    #[arg(long, requires = "contest")]
    reset_password: bool,
    /// Copy the database to FILE and exit; safe while the server runs
    #[arg(long, value_name = "FILE")]
    backup: Option<PathBuf>,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let data = match (&args.data, &args.contest) {
        (Some(data), _) => data.clone(),
        (None, Some(file)) => file.with_file_name(format!(
            "{}-data",
            file.file_stem().unwrap_or_default().display()
        )),
        (None, None) => user_folders::data()?.join("server"),
    };
    if let Some(target) = &args.backup {
        contest::back_up(&data, target)?;
        app.report(&json!({ "backup": target.to_string_lossy() }), || {
            format!("wrote {}\n", shown(target))
        });
        return Ok(Exit::Done);
    }
    let rules = args
        .contest
        .as_deref()
        .map_or_else(|| Ok(ContestRules::practice()), ContestRules::load)?;
    if rules.practice && !(args.bind.is_loopback() && args.allow_host.is_empty()) {
        return Err(Diagnostic::input("practice is for this machine only")
            .cause("it has no accounts, so anyone who reached it could run programs here")
            .fix("write a contest file; `cairn serve --help` shows one"));
    }
    let cx = app.context()?;
    app.require_isolation(args.trusted)?;
    // Bound first, so that a port in use is reported before the slow part.
    let listener = http::bind(SocketAddr::new(args.bind, args.port))?;
    let address = listener
        .local_addr()
        .map_err(|error| Diagnostic::judge("the port was lost").cause(error))?;
    let executor = executor::choose(&cx.quiet(), args.queue.as_deref(), &data, None)?;
    let (practice, source_bytes) = (rules.practice, rules.limits.source_kib << 10);
    let contest = Arc::new(Contest::open(
        rules,
        &data,
        &cx,
        executor,
        args.queue.is_some(),
    )?);

    let (mut join_code, mut password) = (None, None);
    if !practice {
        password = contest.set_up_organiser(
            std::env::var(PASSWORD_VARIABLE).ok().as_deref(),
            args.reset_password,
        )?;
        join_code = contest.join_code()?;
    }
    let waiting = contest.start_judging()?;
    let reachable = if address.ip().is_unspecified() {
        (Ipv4Addr::LOCALHOST, address.port()).into()
    } else {
        address
    };
    let url = format!("http://{reachable}");
    let facts = json!({ "url": url, "join_code": join_code, "organiser_password": password });
    app.report(&facts, || format!("{url}\n"));

    let mut notes = vec![("data", shown(&data))];
    if !practice {
        notes.push((
            "join",
            join_code.map_or("closed".into(), |code| {
                format!("with the code {}", style::name(code))
            }),
        ));
        let how = match password {
            Some(password) => {
                format!(
                    "with the password {}\n(shown only this once)",
                    style::paint(style::BOLD, password)
                )
            }
            None => "(--reset-password makes a new password)".into(),
        };
        notes.push(("log in", format!("as {ORGANISER} {how}")));
        notes.push(("reach", reach(address)));
        notes.extend(
            contest
                .service(None)?
                .overview()
                .ok()
                .map(|overview| ("clock", clock_state(&overview))),
        );
    }
    notes.extend((waiting > 0).then(|| {
        (
            "resumed",
            format!("{} without a verdict", text::count(waiting, "submission")),
        )
    }));
    let notes: String = notes
        .iter()
        .map(|(label, words)| style::field(label, words))
        .collect();
    app.note(&format!(
        "{notes}Open that address in a browser. Ctrl-C stops the server, and loses nothing."
    ));

    http::serve(
        listener,
        Site {
            contest,
            host_names: args.allow_host,
            source_bytes,
        },
    )?;
    Ok(Exit::Done)
}

fn clock_state(overview: &Overview) -> String {
    let left = overview
        .deadline()
        .map(|deadline| clock::stopwatch(deadline - overview.now));
    match (overview.phase, left) {
        (Phase::Before, Some(left)) => format!("starts in {left}"),
        (Phase::Before, None) => "waits for Start on the organiser's page".into(),
        (Phase::Running, Some(left)) => format!("running, with {left} left"),
        (Phase::Ended, _) => {
            "ended; a new contest needs a new start and a new --data folder".into()
        }
        _ => "each contestant starts their own".into(),
    }
}

fn reach(address: SocketAddr) -> String {
    match address.ip() {
        ip if ip.is_loopback() => "this machine only; --bind 0.0.0.0 lets contestants in".into(),
        ip if ip.is_unspecified() => {
            format!("port {} at any of this machine's addresses", address.port())
        }
        _ => format!("anyone who can connect to {address}"),
    }
}

fn shown(path: &Path) -> String {
    style::name(path.to_string_lossy())
}
