//! The API's other end, for `cairn submit`, with the sessions that it remembers.
//!
//! A request that gets no answer is sent again for a while, so that a server's
//! restart loses nothing. A submission's key makes that safe.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::user_folders;

const PATIENCE: Duration = Duration::from_secs(60);
const SESSIONS_VERSION: u32 = 1;

pub struct Client {
    pub address: String,
    pub token: Option<String>,
    agent: ureq::Agent,
    /// A server that has never answered is more likely misspelt than restarting.
    has_answered: bool,
}

impl Client {
    /// `address` may be any page of the server, with or without `http://`.
    pub fn new(address: &str) -> Result<Self> {
        if address.starts_with("https://") {
            return Err(Diagnostic::input("`cairn submit` speaks plain HTTP only")
                .fix("submit in the browser, or call the API with curl"));
        }
        let host = address
            .trim()
            .trim_start_matches("http://")
            .split('/')
            .next()
            .unwrap_or_default();
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .max_redirects(0);
        let config = config
            .timeout_connect(Some(Duration::from_secs(5)))
            .timeout_global(Some(PATIENCE / 2));
        Ok(Self {
            address: format!("http://{host}"),
            token: None,
            agent: config.build().into(),
            has_answered: false,
        })
    }

    /// GET, or with a body POST. A refusal becomes a diagnostic in the server's words.
    pub fn call(&mut self, route: &str, body: Option<&Value>) -> Result<Value> {
        let (url, began) = (format!("{}/api/{route}", self.address), Instant::now());
        let bearer = format!("Bearer {}", self.token.as_deref().unwrap_or_default());
        let (status, text) = loop {
            let sent = match body {
                Some(body) => self
                    .agent
                    .post(&url)
                    .header("authorization", &bearer)
                    .send_json(body),
                None => self.agent.get(&url).header("authorization", &bearer).call(),
            };
            match sent.and_then(|mut reply| Ok((reply.status(), reply.body_mut().read_to_vec()?))) {
                Ok(reply) => break reply,
                Err(_) if self.has_answered && began.elapsed() < PATIENCE => {
                    std::thread::sleep(Duration::from_millis(500))
                }
                Err(error) => {
                    return Err(Diagnostic::input(format!("can't reach a cairn server at {}", self.address))
                        .cause(error)
                        .fix("give the organiser's address with --server, or start one with `cairn serve`"));
                }
            }
        };
        self.has_answered = true;
        let reply = serde_json::from_slice::<Map<String, Value>>(&text).ok();
        let reply = reply
            .and_then(|mut reply| (reply.remove("schema")? == 1).then_some(Value::Object(reply)));
        let reply = reply.ok_or_else(|| {
            Diagnostic::input(format!(
                "{} is not a server that this cairn can talk to",
                self.address
            ))
            .fix("check the address and its port")
        })?;
        match reply["error"].as_str() {
            None => Ok(reply),
            Some(words) if status.is_server_error() => {
                Err(Diagnostic::judge("the server failed").cause(words))
            }
            Some(words) => Err(Diagnostic::input("the server refused").cause(words)),
        }
    }
}

/// The servers that this user has logged in to.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Sessions {
    version: u32,
    pub latest: Option<String>,
    pub tokens: BTreeMap<String, String>,
}

impl Sessions {
    /// A missing or damaged file only means logging in again.
    pub fn load() -> Result<Self> {
        let path = Self::path()?;
        let stored = fs::read(&path)
            .ok()
            .and_then(|text| serde_json::from_slice(&text).ok());
        let stored: serde_json::Value = stored.unwrap_or_default();
        if stored["version"].as_u64() > Some(SESSIONS_VERSION.into()) {
            return Err(Diagnostic::input("a newer cairn wrote this file")
                .in_file(path)
                .fix("use that cairn, or delete it"));
        }
        Ok(Self {
            version: SESSIONS_VERSION,
            ..serde_json::from_value(stored).unwrap_or_default()
        })
    }

    pub fn save(&self) -> Result<()> {
        let path = Self::path()?;
        let write = || {
            let folder = path.with_file_name("");
            fs::create_dir_all(&folder)?;
            // A temporary file is born private, as tokens must be.
            let mut file = tempfile::NamedTempFile::new_in(folder)?;
            file.write_all(&serde_json::to_vec_pretty(self)?)?;
            file.persist(&path).map(drop).map_err(|error| error.error)
        };
        write().or_input("write", &path)
    }

    fn path() -> Result<PathBuf> {
        Ok(user_folders::data()?.join("sessions.json"))
    }
}
