//! Takes the problems that the Competitive Companion browser extension posts.
//!
//! Any web page can send a request to a loopback port. A page can't hide its
//! `Origin`, send JSON across sites without a preflight, which is never granted,
//! or reach us under its own name without that name showing in `Host`.

use std::net::{Ipv4Addr, Ipv6Addr, TcpListener};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};

use axum::Router;
use axum::body::Bytes;
use axum::extract::{DefaultBodyLimit, State};
use axum::http::{HeaderMap, StatusCode};
use axum::routing::post;

use super::caller::header_text;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::setter::import::CompanionProblem;

/// The extension posts to all of these. Those of the commonest other tools come last.
const PORTS: [u16; 7] = [10043, 6174, 10042, 4244, 1327, 10045, 27121];
const EXTENSION_SCHEMES: [&str; 3] = [
    "chrome-extension://",
    "moz-extension://",
    "safari-web-extension://",
];
const MOST_WAITING: usize = 256;

/// Listens on loopback, on `port` or the first free one that the extension knows.
/// Gives the port, and the problems as they come.
pub fn listen(port: Option<u16>) -> Result<(u16, Receiver<Result<CompanionProblem>>)> {
    let ports = port.as_ref().map_or(&PORTS[..], std::slice::from_ref);
    let listener = ports
        .iter()
        .find_map(|&port| TcpListener::bind((Ipv4Addr::LOCALHOST, port)).ok())
        .ok_or_else(|| {
            Diagnostic::input("there is no free port to listen on")
                .cause(format!(
                    "tried {}",
                    ports
                        .iter()
                        .map(u16::to_string)
                        .collect::<Vec<_>>()
                        .join(", ")
                ))
                .fix("choose one with --port, and add it to the extension's custom ports")
        })?;
    let failed = |error| Diagnostic::judge("can't listen").cause(error);
    let port = listener.local_addr().map_err(failed)?.port();
    let runtime = tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()
        .map_err(failed)?;
    let (sender, receiver) = sync_channel(MOST_WAITING);
    let router = Router::new()
        .route("/", post(take))
        .layer(DefaultBodyLimit::max(CompanionProblem::MOST_BYTES as usize))
        .with_state(sender);
    // A browser may take `localhost` for either address.
    for listener in [listener]
        .into_iter()
        .chain(TcpListener::bind((Ipv6Addr::LOCALHOST, port)))
    {
        let _inside = runtime.enter();
        let listener = listener
            .set_nonblocking(true)
            .and_then(|()| tokio::net::TcpListener::from_std(listener));
        runtime.spawn(axum::serve(listener.map_err(failed)?, router.clone()).into_future());
    }
    std::thread::spawn(move || runtime.block_on(std::future::pending::<()>()));
    Ok((port, receiver))
}

/// Answers at once, since the extension gives up after half a second.
async fn take(
    State(sender): State<SyncSender<Result<CompanionProblem>>>,
    headers: HeaderMap,
    body: Bytes,
) -> StatusCode {
    if !is_from_extension(&headers) {
        return StatusCode::FORBIDDEN;
    }
    let task = CompanionProblem::parse(&String::from_utf8_lossy(&body));
    let status = if task.is_ok() {
        StatusCode::OK
    } else {
        StatusCode::BAD_REQUEST
    };
    sender
        .try_send(task)
        .map_or(StatusCode::SERVICE_UNAVAILABLE, |()| status)
}

fn is_from_extension(headers: &HeaderMap) -> bool {
    let host = header_text(headers, "host").unwrap_or_default();
    let host = host
        .trim_end_matches(|character: char| character.is_ascii_digit())
        .strip_suffix(':')
        .unwrap_or(host);
    let media_type = header_text(headers, "content-type")
        .and_then(|value| value.split(';').next())
        .unwrap_or_default();
    ["localhost", "127.0.0.1", "[::1]"].contains(&host)
        && media_type.trim().eq_ignore_ascii_case("application/json")
        && header_text(headers, "origin").is_none_or(|origin| {
            EXTENSION_SCHEMES
                .iter()
                .any(|scheme| origin.starts_with(scheme))
        })
}
