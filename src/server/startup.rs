//! Starts a server, and says what its organiser needs to know.

use std::net::{Ipv4Addr, SocketAddr, TcpListener};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Serialize;

use super::contest::schedule::Phase;
use super::contest::service::Overview;
use super::contest::{Contest, ContestRules, Course, IssuedAccounts, ORGANISER, clock};
use super::http::Site;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{style, text, user_folders};
use crate::judge::{Context, Executor};

pub const DEFAULT_PORT: u16 = 8730;

pub struct StartRequest<'a> {
    pub rules: ContestRules,
    pub data: &'a Path,
    pub executor: Arc<dyn Executor>,
    /// Whether other machines judge, so that this one needs no compilers.
    pub remote: bool,
    pub host_names: Vec<String>,
    pub organiser_password: Option<String>,
    pub reset_password: bool,
}

pub struct Started {
    pub site: Site,
    pub json: StartedJson,
    /// Lines for the organiser's terminal.
    pub notes: String,
}

#[derive(Serialize)]
pub struct StartedJson {
    join_code: Option<String>,
    organiser_password: Option<String>,
    pub url: String,
}

/// Where the database goes unless the user says.
pub fn default_data_folder(contest_file: Option<&Path>) -> Result<PathBuf> {
    let Some(file) = contest_file else {
        return Ok(user_folders::data()?.join("server"));
    };
    let stem = file.file_stem().unwrap_or_default();
    Ok(file.with_file_name(format!("{}-data", stem.display())))
}

/// Those of the file, or else of practice.
pub fn load_rules(contest_file: Option<&Path>, local_only: bool) -> Result<ContestRules> {
    match contest_file {
        Some(file) => ContestRules::load(file),
        None if local_only => Ok(ContestRules::practice()),
        None => Err(Diagnostic::input("practice is for this machine only")
            .cause("it has no accounts, so anyone who reached it could run programs here")
            .fix("write a contest file; `cairn serve --help` shows one")),
    }
}

/// Opens the contest and starts judging. Requests wait until the site is served on `listener`.
pub fn start(cx: &Context, listener: &TcpListener, request: StartRequest) -> Result<Started> {
    let address = listener
        .local_addr()
        .map_err(|error| Diagnostic::judge("the port was lost").cause(error))?;
    let practice = request.rules.practice;
    let course = request.rules.course.clone();
    let source_bytes = request.rules.limits.source_kib << 10;
    let contest = Contest::open(
        request.rules,
        request.data,
        cx,
        request.executor,
        request.remote,
    )?;
    let contest = Arc::new(contest);
    let mut json = StartedJson {
        join_code: None,
        organiser_password: None,
        url: local_url(address),
    };
    let mut notes = style::field("data", &style::name(request.data.to_string_lossy()));
    if !practice {
        let chosen = request.organiser_password.as_deref();
        json.organiser_password = contest.set_up_organiser(chosen, request.reset_password)?;
        json.join_code = contest.join_code()?;
        notes += &match contest.enrol()? {
            Some(accounts) => accounts_note(&accounts),
            None => join_note(&json),
        };
        if let Some(accounts) = contest.make_listed_accounts()? {
            notes += &accounts_note(&accounts);
        }
        contest.watch_for_outages()?;
        notes += &organiser_note(&json);
        notes += &style::field("reach", &reach(address));
        if let Some(course) = &course {
            notes += &course_notes(course, request.data);
        } else if let Ok(overview) = contest.service(None)?.overview() {
            notes += &style::field("clock", &clock_state(&overview));
        }
    }
    let waiting = contest.start_judging()?;
    contest.start_trials();
    if waiting > 0 {
        let submissions = text::count(waiting, "submission");
        notes += &style::field("resumed", &format!("{submissions} without a verdict"));
    }
    let site = Site {
        contest,
        host_names: request.host_names,
        source_bytes,
    };
    Ok(Started { site, json, notes })
}

fn local_url(mut address: SocketAddr) -> String {
    if address.ip().is_unspecified() {
        address.set_ip(Ipv4Addr::LOCALHOST.into());
    }
    format!("http://{address}")
}

fn accounts_note(accounts: &IssuedAccounts) -> String {
    let file = style::name(accounts.file.to_string_lossy());
    let words = match (accounts.accounts, accounts.new) {
        (all, 0) => format!("{all}, as before"),
        (all, new) if all == new => format!("{all}; hand out the passwords in {file}"),
        (all, new) => format!("{all}; the passwords of the {new} new are at the end of {file}"),
    };
    style::field("accounts", &words)
}

fn course_notes(course: &Course, data: &Path) -> String {
    let quoted = |path: &Path| style::name(text::shell_quote(&path.to_string_lossy()));
    let grade = format!(
        "cairn grade {} {} --out marks",
        quoted(&course.file),
        quoted(data)
    );
    let policy = course
        .policy
        .describe()
        .map(|words| style::field("deadline", &words));
    policy.unwrap_or_default() + &style::field("to mark", &grade)
}

fn join_note(started: &StartedJson) -> String {
    let join = match &started.join_code {
        Some(code) => format!("with the code {}", style::name(code)),
        None => "closed".into(),
    };
    style::field("join", &join)
}

fn organiser_note(started: &StartedJson) -> String {
    let password = match &started.organiser_password {
        Some(password) => {
            let password = style::paint(style::BOLD, password);
            format!("with the password {password}\n(shown only this once)")
        }
        None => "(--reset-password makes a new password)".into(),
    };
    style::field("log in", &format!("as {ORGANISER} {password}"))
}

fn clock_state(overview: &Overview) -> String {
    let left = overview
        .deadline()
        .map(|deadline| clock::stopwatch(deadline - overview.now));
    match (overview.phase, left) {
        (Phase::Before, Some(left)) => format!("starts in {left}"),
        (Phase::Before, None) => "waits for Start on the organiser's page".into(),
        (Phase::Running, Some(left)) => format!("running, with {left} left"),
        (Phase::Ended, _) if overview.interrupted => {
            "the server was down at the end; resume or end the contest on the organiser's page"
                .into()
        }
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
