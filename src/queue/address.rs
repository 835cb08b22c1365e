//! Where the queue is, and how to log in: its URL, and the variables that NATS's own tools read.

use std::error::Error;
use std::path::PathBuf;
use std::{fmt, io};

use async_nats::{Client, ConnectError, ConnectErrorKind, ConnectOptions, ServerAddr};
use percent_encoding::percent_decode_str;

use super::messages::LEASE;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::sandbox::Host;

/// The servers of one queue. Shown without any password.
#[derive(Clone)]
pub struct Address(Vec<ServerAddr>);

impl Address {
    /// Reads one URL, or those of a cluster with commas between them.
    pub fn parse(urls: &str) -> Result<Self> {
        let server = |url: &str| {
            url.trim()
                .parse::<ServerAddr>()
                .ok()
                .filter(|it| !it.is_websocket())
        };
        // The URL is not quoted, since it may hold a password.
        urls.split(',')
            .map(server)
            .collect::<Option<_>>()
            .map(Self)
            .ok_or_else(|| {
                Diagnostic::input("the queue's URL can't be read")
                    .fix("write nats://HOST:4222 or tls://HOST:4222")
            })
    }

    pub(super) async fn connect(&self) -> Result<Client> {
        let options = ConnectOptions::new().name("cairn").ping_interval(LEASE);
        let options = with_tls(self.with_login(options)?)?;
        options.connect(&self.0[..]).await.map_err(|error| {
            let fix = match error.kind() {
                ConnectErrorKind::Authentication | ConnectErrorKind::AuthorizationViolation => {
                    "check NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_NKEY or NATS_CREDS"
                }
                _ if is_tls_failure(&error) => "check NATS_CA, and NATS_CERT with NATS_KEY",
                _ => "check the address, and start `nats-server --jetstream` there",
            };
            Diagnostic::input(format!("can't connect to the queue at {self}"))
                .cause(error)
                .fix(fix)
        })
    }

    fn with_login(&self, mut options: ConnectOptions) -> Result<ConnectOptions> {
        let in_url = self.0.iter().find(|server| server.has_user_pass());
        let decoded =
            |part: Option<&str>| Some(percent_decode_str(part?).decode_utf8_lossy().into_owned());
        let (user, password) = match in_url {
            Some(server) => (decoded(server.username()), decoded(server.password())),
            None => (
                variable("NATS_USER").or_else(|| variable("NATS_TOKEN")),
                None,
            ),
        };
        options = match (user, password.or_else(|| variable("NATS_PASSWORD"))) {
            (Some(user), Some(password)) => options.user_and_password(user, password),
            (Some(token), None) => options.token(token),
            (None, _) => options,
        };
        if let Some(path) = secret_file("NATS_NKEY")? {
            let text = text::read(&path, MIB)?;
            let seed = text.split_whitespace().find(|word| word.starts_with("SU"));
            let none = || Diagnostic::input("NATS_NKEY holds no user's seed").in_file(&path);
            options = options.nkey(seed.ok_or_else(none)?.into());
        }
        if let Some(path) = secret_file("NATS_CREDS")? {
            options = options
                .credentials(&text::read(&path, MIB)?)
                .or_input("use", &path)?;
        }
        Ok(options)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let servers = self
            .0
            .iter()
            .map(|it| format!("{}://{}:{}", it.scheme(), it.host(), it.port()));
        out.write_str(&servers.collect::<Vec<_>>().join(","))
    }
}

/// A refused certificate, ours or the server's, comes as an I/O error of invalid data.
fn is_tls_failure(error: &ConnectError) -> bool {
    let cause = error.source().and_then(|it| it.downcast_ref::<io::Error>());
    error.kind() == ConnectErrorKind::Tls
        || cause.is_some_and(|it| it.kind() == io::ErrorKind::InvalidData)
}

fn with_tls(mut options: ConnectOptions) -> Result<ConnectOptions> {
    if let Some(authority) = secret_file("NATS_CA")? {
        options = options.add_root_certificates(authority);
    }
    match (secret_file("NATS_CERT")?, secret_file("NATS_KEY")?) {
        (Some(certificate), Some(key)) => Ok(options.add_client_certificate(certificate, key)),
        (None, None) => Ok(options),
        _ => Err(
            Diagnostic::input("only one of NATS_CERT and NATS_KEY is set")
                .fix("set both, or neither"),
        ),
    }
}

/// Keeps the files that hold keys and certificates from every sandbox.
pub fn hide_secrets(sandbox: &Host) {
    for name in [
        "NATS_NKEY",
        "NATS_CREDS",
        "NATS_CA",
        "NATS_CERT",
        "NATS_KEY",
    ] {
        if let Some(path) = variable(name) {
            sandbox.hide(path.as_ref());
        }
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// The file that a variable names.
fn secret_file(name: &str) -> Result<Option<PathBuf>> {
    let Some(path) = variable(name).map(PathBuf::from) else {
        return Ok(None);
    };
    path.metadata()
        .or_input(&format!("read {name}, which is"), &path)?;
    Ok(Some(path))
}
