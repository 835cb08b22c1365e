//! What every request must pass, and what every response carries.
//!
//! A foreign Host is refused, which defeats DNS rebinding. A change needs a JSON
//! body, which no other site can send without a preflight that is never granted;
//! Origin and Sec-Fetch-Site are checked as well.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::{ConnectInfo, Request, State};
use axum::http::header::{self, HeaderValue};
use axum::http::{Method, StatusCode};
use axum::middleware::Next;
use axum::response::{IntoResponse, Response};

use super::caller::{Caller, header_text};
use super::state::{Endpoints, Server};
use super::{pages, reply};

const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; \
                      frame-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'";

pub async fn check(
    State(server): State<Arc<Server>>,
    ConnectInfo(endpoints): ConnectInfo<Endpoints>,
    caller: Caller,
    request: Request,
    next: Next,
) -> Response {
    let is_api = request.uri().path().starts_with("/api/");
    let mut response = match reason_to_refuse(&server, endpoints, &request, is_api) {
        Some(reason_to_refuse) => reason_to_refuse.into_response(),
        None => next.run(request).await,
    };
    if is_api {
        response = as_json_if_error(response).await;
    } else if response.status() == StatusCode::BAD_REQUEST {
        response = pages::bad_address(caller, reason(response).await).await;
    }
    for (name, value) in [
        ("content-security-policy", POLICY),
        ("cache-control", "no-store"),
        ("x-content-type-options", "nosniff"),
        ("referrer-policy", "same-origin"),
        ("cross-origin-resource-policy", "same-origin"),
    ] {
        response
            .headers_mut()
            .entry(name)
            .or_insert(HeaderValue::from_static(value));
    }
    response
}

fn reason_to_refuse(
    server: &Server,
    endpoints: Endpoints,
    request: &Request,
    is_api: bool,
) -> Option<(StatusCode, &'static str)> {
    let headers = request.headers();
    let host = header_text(headers, "host").unwrap_or_default();
    if !is_own_host(host, endpoints.local, &server.site.host_names) {
        let words = "This server does not answer to that host name. The organiser can add it with --allow-host.";
        return Some((StatusCode::FORBIDDEN, words));
    }
    let changes = ![Method::GET, Method::HEAD].contains(request.method());
    let own_origin = |origin: &str| {
        origin
            .split_once("://")
            .is_some_and(|(_, from)| from.eq_ignore_ascii_case(host))
    };
    let foreign = header_text(headers, "origin").is_some_and(|origin| !own_origin(origin))
        || header_text(headers, "sec-fetch-site")
            .is_some_and(|site| !matches!(site, "same-origin" | "none"));
    // A link from another site may lead to a page, but to nothing else.
    if foreign && (changes || is_api) {
        return Some((
            StatusCode::FORBIDDEN,
            "Requests from other sites are refused.",
        ));
    }
    let media = header_text(headers, "content-type").and_then(|value| value.split(';').next());
    if changes && !media.is_some_and(|media| media.trim().eq_ignore_ascii_case("application/json"))
    {
        let words = "Send JSON, with Content-Type: application/json. In a browser, the forms need JavaScript.";
        return Some((StatusCode::UNSUPPORTED_MEDIA_TYPE, words));
    }
    None
}

fn is_own_host(host: &str, local: Option<IpAddr>, names: &[String]) -> bool {
    let port = host
        .rsplit_once(':')
        .filter(|(_, port)| port.parse::<u16>().is_ok());
    let name = port
        .map_or(host, |(name, _)| name)
        .trim_start_matches('[')
        .trim_end_matches([']', '.']);
    name.parse::<IpAddr>()
        .is_ok_and(|address| address.is_loopback() || Some(address) == local)
        || names
            .iter()
            .map(String::as_str)
            .chain(["localhost"])
            .any(|known| known.eq_ignore_ascii_case(name))
}

/// Gives the framework's own refusals, which are plain text, the shape of ours.
async fn as_json_if_error(response: Response) -> Response {
    let status = response.status();
    if !status.is_client_error()
        || response
            .headers()
            .get(header::CONTENT_TYPE)
            .is_some_and(|it| it == "application/json")
    {
        return response;
    }
    reply::error(status, &reason(response).await)
}

/// Why the framework refused a request, less its own jargon.
async fn reason(refusal: Response) -> String {
    let status = refusal.status();
    let body = axum::body::to_bytes(refusal.into_body(), 4096).await;
    let body = String::from_utf8_lossy(&body.unwrap_or_default()).into_owned();
    match body.split_once(": ") {
        _ if status == StatusCode::PAYLOAD_TOO_LARGE => "The request is too large.".into(),
        _ if body.is_empty() => status.canonical_reason().unwrap_or_default().into(),
        Some((start, cause)) if start.contains("query string") || start.contains("URL") => {
            format!("Part of this address can't be used ({cause}).")
        }
        Some((start, cause)) if start.contains("JSON") && start.starts_with("Failed") => {
            format!("The request's JSON can't be used ({cause}).")
        }
        _ => body,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_this_machines_addresses_and_the_given_names_are_its_own() {
        let own = |host| is_own_host(host, "192.0.2.7".parse().ok(), &["Judge.example".into()]);
        assert!(
            [
                "localhost:80",
                "127.0.0.1",
                "[::1]:8080",
                "[::1]",
                "192.0.2.7:1",
                "judge.EXAMPLE."
            ]
            .into_iter()
            .all(own)
        );
        assert!(
            ![
                "",
                "192.0.2.8",
                "localhost.example",
                "127.0.0.1.example:80",
                "localhost:80@a.example"
            ]
            .into_iter()
            .any(own)
        );
    }
}
