//! Logs in to a server, sends it a source, and waits for the verdict.

use std::path::Path;
use std::time::Duration;

use serde::Deserialize;
use serde_json::Value;

use super::connection::Connection;
use super::report::{RemoteSubmission, SubmitReport};
use super::sessions::StoredSessions;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{rng, text};
use crate::grade::fold_name;
use crate::language::Source;
use crate::server::contest::service::SubmissionRequest;
use crate::server::contest::{Credentials, SourceFile};
use crate::server::startup::DEFAULT_PORT;

const POLL_EVERY: Duration = Duration::from_millis(200);
const POLL_WAITING_EVERY: Duration = Duration::from_millis(600);

pub struct Client {
    connection: Connection,
    sessions: StoredSessions,
    contest: RemoteContest,
}

/// What is needed of `GET /api/contest`.
#[derive(Deserialize)]
struct RemoteContest {
    phase: String,
    scoring: String,
    limits: RemoteLimits,
    user: Option<RemoteUser>,
}

#[derive(Deserialize)]
struct RemoteLimits {
    source_kib: u64,
}

#[derive(Deserialize)]
struct RemoteUser {
    name: String,
    /// An older server sends none.
    login: Option<String>,
}

#[derive(Deserialize)]
struct RemoteSession {
    token: String,
}

impl Client {
    /// With no `address`, connects to the last server used, or else to this machine.
    pub fn connect(address: Option<&str>) -> Result<Self> {
        let sessions = StoredSessions::load()?;
        let local = format!("127.0.0.1:{DEFAULT_PORT}");
        let address = address.or(sessions.latest.as_deref()).unwrap_or(&local);
        let mut connection = Connection::new(address)?;
        connection.token = sessions.tokens.get(&connection.address).cloned();
        let contest = connection.get("contest")?;
        Ok(Self {
            contest: connection.parse(&contest)?,
            connection,
            sessions,
        })
    }

    /// Whether there is no session yet, or one under another name than `name`.
    pub fn needs_login(&self, name: Option<&str>) -> bool {
        match &self.contest.user {
            _ if self.contest.phase == "practice" => false,
            Some(user) => name.is_some_and(|name| {
                fold_name(name) != fold_name(user.login.as_ref().unwrap_or(&user.name))
            }),
            None => true,
        }
    }

    /// With a `join_code`, makes the account first.
    pub fn log_in(
        &mut self,
        name: String,
        password: String,
        join_code: Option<String>,
    ) -> Result<()> {
        let route = if join_code.is_some() { "join" } else { "login" };
        let credentials = Credentials {
            name,
            password,
            code: join_code.unwrap_or_default(),
        };
        let reply = self.connection.post(route, &credentials)?;
        let RemoteSession { token } = self.connection.parse(&reply)?;
        self.sessions
            .tokens
            .insert(self.connection.address.clone(), token.clone());
        self.connection.token = Some(token);
        Ok(())
    }

    /// Saves the server and the session for the next call.
    pub fn remember(&mut self) -> Result<()> {
        self.sessions.latest = Some(self.connection.address.clone());
        self.sessions.save()
    }

    /// Returns once the server has stored the source, which was read from `path`.
    pub fn submit(&mut self, problem: &str, source: &Source, path: &Path) -> Result<SubmitReport> {
        // The server would hang up on a body far over the limit, which looks like a restart.
        let limit = self.contest.limits.source_kib.saturating_mul(1024);
        let size: u64 = source.files().map(|(_, bytes)| bytes.len() as u64).sum();
        if size > limit {
            let error = Diagnostic::input(format!("`{}` is too large", path.display()));
            return Err(error.cause(format!("the server takes at most {}", text::size(limit))));
        }
        let mut extra_files = Vec::new();
        for (name, text) in source.texts() {
            if name != source.main_name() {
                extra_files.push(SourceFile {
                    name: name.into(),
                    text: text.into(),
                });
            }
        }
        let request = SubmissionRequest {
            problem: problem.into(),
            source: source.main_text().into(),
            language: Some(source.language().into()),
            file_name: Some(source.main_name().into()),
            extra_files,
            key: Some(rng::fresh_seed().to_string()),
        };
        let reply = self.connection.post("submissions", &request)?;
        self.report(reply)
    }

    /// Asks until judging is over, and shows `on_progress` how far it has come.
    pub fn wait(
        &mut self,
        mut report: SubmitReport,
        on_progress: impl Fn(&str),
    ) -> Result<SubmitReport> {
        let route = format!("submissions/{}", report.submission.id);
        while !report.submission.is_done() {
            on_progress(&report.submission.progress());
            let is_waiting = report.submission.is_waiting();
            std::thread::sleep(if is_waiting {
                POLL_WAITING_EVERY
            } else {
                POLL_EVERY
            });
            let reply = self
                .connection
                .get(&route)
                .map_err(|error| error.fix(format!("it is stored; see {}", report.url)))?;
            report = self.report(reply)?;
        }
        Ok(report)
    }

    fn report(&self, json: Value) -> Result<SubmitReport> {
        let submission: RemoteSubmission = self.connection.parse(&json)?;
        Ok(SubmitReport {
            url: format!("{}/submissions/{}", self.connection.address, submission.id),
            scored: self.contest.scoring == "ioi" || self.contest.phase == "practice",
            submission,
            json,
        })
    }
}
