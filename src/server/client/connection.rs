//! Sends requests to a server's API.
//!
//! A request that gets no answer is sent again for a while, so that a server's
//! restart loses nothing. A submission's key makes that safe.

use std::sync::Arc;
use std::time::{Duration, Instant};

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};
use ureq::http::StatusCode;
use ureq::tls::{Certificate, RootCerts, TlsConfig};

use crate::base::diagnostic::{Diagnostic, Result};

const RETRY_FOR: Duration = Duration::from_secs(60);
const RETRY_EVERY: Duration = Duration::from_millis(500);

pub struct Connection {
    pub address: String,
    pub token: Option<String>,
    agent: ureq::Agent,
    /// A server that has never answered is more likely misspelt than restarting.
    has_answered: bool,
}

impl Connection {
    /// `address` may be any page of the server. With no scheme, it is `http://`.
    pub fn new(address: &str) -> Result<Self> {
        let (scheme, rest) = address
            .trim()
            .split_once("://")
            .unwrap_or(("http", address.trim()));
        let scheme = scheme.to_ascii_lowercase();
        let host = rest.split('/').next().unwrap_or_default();
        let tls = match scheme.as_str() {
            "http" => TlsConfig::default(),
            "https" => tls_config(),
            _ => {
                let error = Diagnostic::input(format!("`{address}` is not a server's address"));
                return Err(error.fix("start it with http:// or https://"));
            }
        };
        let config = ureq::Agent::config_builder()
            .http_status_as_error(false)
            .proxy(None)
            .tls_config(tls)
            .max_redirects(0);
        let config = config
            .timeout_connect(Some(Duration::from_secs(5)))
            .timeout_global(Some(RETRY_FOR / 2));
        Ok(Self {
            address: format!("{scheme}://{host}"),
            token: None,
            agent: config.build().into(),
            has_answered: false,
        })
    }

    pub fn get(&mut self, route: &str) -> Result<Value> {
        self.call(route, None::<&()>)
    }

    pub fn post(&mut self, route: &str, body: &impl Serialize) -> Result<Value> {
        self.call(route, Some(body))
    }

    /// Reads a reply as a type.
    pub fn parse<T: DeserializeOwned>(&self, reply: &Value) -> Result<T> {
        T::deserialize(reply).map_err(|error| self.unknown_server().cause(error))
    }

    /// A refusal becomes a diagnostic in the server's words.
    fn call(&mut self, route: &str, body: Option<&impl Serialize>) -> Result<Value> {
        let began = Instant::now();
        let (status, bytes) = loop {
            match self.send(route, body) {
                Ok(reply) => break reply,
                Err(_) if self.has_answered && began.elapsed() < RETRY_FOR => {
                    std::thread::sleep(RETRY_EVERY)
                }
                Err(error) => {
                    let message = format!("can't reach a cairn server at {}", self.address);
                    let fix = if error.to_string().contains("certificate") {
                        "check the address; if the organiser has their own authority, name its PEM file in SSL_CERT_FILE"
                    } else {
                        "give the organiser's address with --server, or start one with `cairn serve`"
                    };
                    return Err(Diagnostic::input(message).cause(error).fix(fix));
                }
            }
        };
        self.has_answered = true;
        let mut reply: Map<String, Value> = serde_json::from_slice(&bytes).unwrap_or_default();
        let schema = reply.remove("schema");
        if schema != Some(1.into()) {
            return Err(self.unknown_server());
        }
        match reply.get("error").and_then(Value::as_str) {
            None => Ok(Value::Object(reply)),
            Some(words) if status.is_server_error() => {
                Err(Diagnostic::judge("the server failed").cause(words))
            }
            Some(words) => Err(Diagnostic::input("the server refused").cause(words)),
        }
    }

    fn send(
        &self,
        route: &str,
        body: Option<&impl Serialize>,
    ) -> Result<(StatusCode, Vec<u8>), ureq::Error> {
        let url = format!("{}/api/{route}", self.address);
        let bearer = format!("Bearer {}", self.token.as_deref().unwrap_or_default());
        let mut reply = match body {
            Some(body) => self
                .agent
                .post(&url)
                .header("authorization", &bearer)
                .send_json(body)?,
            None => self
                .agent
                .get(&url)
                .header("authorization", &bearer)
                .call()?,
        };
        // What a proxy says while the server behind it restarts.
        if let status @ 502..=504 = reply.status().as_u16() {
            return Err(ureq::Error::StatusCode(status));
        }
        Ok((reply.status(), reply.body_mut().read_to_vec()?))
    }

    fn unknown_server(&self) -> Diagnostic {
        let message = format!(
            "{} is not a server that this cairn can talk to",
            self.address
        );
        Diagnostic::input(message)
            .fix("check the address, its port, and whether it starts with https://")
    }
}

/// Trusts the system's authorities, or those that `SSL_CERT_FILE` or `SSL_CERT_DIR` names.
#[expect(
    deprecated,
    reason = "the queue uses ring too, and its successor is slow to build"
)]
fn tls_config() -> TlsConfig {
    let roots = rustls_native_certs::load_native_certs().certs;
    let roots: Vec<_> = roots
        .iter()
        .map(|der| Certificate::from_der(der).to_owned())
        .collect();
    TlsConfig::builder()
        .unversioned_rustls_crypto_provider(Arc::new(rustls::crypto::ring::default_provider()))
        .root_certs(RootCerts::new_with_certs(&roots))
        .build()
}
