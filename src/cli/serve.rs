//! `cairn serve`: the library for practice, a contest or an assignment, in the browser.

use std::net::{IpAddr, Ipv4Addr, SocketAddr};
use std::path::PathBuf;

use serde::Serialize;

use super::app::{App, Exit};
use super::executor;
use crate::base::diagnostic::Result;
use crate::base::style;
use crate::server::startup::{self, DEFAULT_PORT, StartRequest};
use crate::server::{contest, http};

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

An assignment file, with accounts from its roster and no scoreboard:
  title: Week 3
  due: 2030-03-01 20:00 Europe/Berlin
  late_penalty: 10%/day       # leave it out to close at the deadline
  roster: class.csv
  problems: [stone-row]

The organiser's password is printed once. Set CAIRN_ORGANISER_PASSWORD to choose it.";

/// Practise on the library in a browser, run a contest, or take in an assignment
#[derive(clap::Args)]
#[command(after_help = HELP)]
pub struct Args {
    /// A contest or assignment file [default: practise on the library]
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

#[derive(Serialize)]
struct BackupJson<'a> {
    backup: &'a str,
}

pub fn run(args: Args, app: &App) -> Result<Exit> {
    let data = match args.data {
        Some(data) => data,
        None => startup::default_data_folder(args.contest.as_deref())?,
    };
    if let Some(target) = &args.backup {
        contest::back_up(&data, target)?;
        let backup = &*target.to_string_lossy();
        app.report(&BackupJson { backup }, || {
            format!("wrote {}\n", style::name(backup))
        });
        return Ok(Exit::Done);
    }
    let local_only = args.bind.is_loopback() && args.allow_host.is_empty();
    let rules = startup::load_rules(args.contest.as_deref(), local_only)?;
    for warning in &rules.warnings {
        app.warn(warning);
    }
    let cx = app.context()?;
    app.require_isolation(args.trusted)?;
    // Bound first, so that a port in use is reported before the slow part.
    let listener = http::bind(SocketAddr::new(args.bind, args.port))?;
    let request = StartRequest {
        rules,
        data: &data,
        executor: executor::choose(&cx.quiet(), args.queue.as_deref(), &data, None)?,
        remote: args.queue.is_some(),
        host_names: args.allow_host,
        organiser_password: std::env::var(PASSWORD_VARIABLE).ok(),
        reset_password: args.reset_password,
    };
    let started = startup::start(&cx, &listener, request)?;
    app.report(&started.json, || format!("{}\n", started.json.url));
    app.note(&format!(
        "{}Open that address in a browser. Ctrl-C stops the server, and loses nothing.",
        started.notes
    ));
    http::serve(listener, started.site)?;
    Ok(Exit::Done)
}
