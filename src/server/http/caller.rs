//! Who is calling, and the step from async HTTP to the synchronous contest.

use std::convert::Infallible;
use std::sync::Arc;

use axum::extract::FromRequestParts;
use axum::http::request::Parts;
use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::Response;

use super::reply;
use super::state::Server;
use crate::server::contest::{RequestError, Service};

#[derive(Clone)]
pub struct Caller {
    pub server: Arc<Server>,
    pub token: Option<String>,
    /// Whether the browser reached us over TLS, through a proxy.
    pub secure: bool,
    writes: bool,
}

pub fn header_text<'a>(headers: &'a HeaderMap, name: &str) -> Option<&'a str> {
    headers
        .get(name)
        .map(|value| value.to_str().unwrap_or_default())
}

impl FromRequestParts<Arc<Server>> for Caller {
    type Rejection = Infallible;

    async fn from_request_parts(
        parts: &mut Parts,
        server: &Arc<Server>,
    ) -> Result<Self, Infallible> {
        let bearer = header_text(&parts.headers, "authorization")
            .and_then(|value| value.strip_prefix("Bearer "));
        let cookie = || {
            let mut cookies = header_text(&parts.headers, "cookie")?.split(';');
            cookies.find_map(|cookie| {
                cookie
                    .trim()
                    .strip_prefix(&server.cookie_name)?
                    .strip_prefix('=')
            })
        };
        let writes = parts.method == Method::POST;
        let secure = header_text(&parts.headers, "origin")
            .is_some_and(|origin| origin.starts_with("https://"));
        Ok(Self {
            server: server.clone(),
            token: bearer.or_else(cookie).map(String::from),
            secure,
            writes,
        })
    }
}

impl Caller {
    pub async fn with_service(
        self,
        work: impl FnOnce(&Caller, &Service) -> Response + Send + 'static,
    ) -> Response {
        let failed = || reply::error(StatusCode::INTERNAL_SERVER_ERROR, SERVER_FAULT);
        self.on_thread(work).await.unwrap_or_else(failed)
    }

    /// Runs `work` on a thread where it may block. `None` if the server failed.
    pub async fn on_thread<T: Send + 'static>(
        self,
        work: impl FnOnce(&Caller, &Service) -> T + Send + 'static,
    ) -> Option<T> {
        let permit = if self.writes {
            self.server.writing.clone().acquire_owned().await.ok()
        } else {
            None
        };
        let done = tokio::task::spawn_blocking(move || {
            let _permit = permit;
            let contest = &self.server.site.contest;
            match contest.service(self.token.as_deref()) {
                Ok(service) => Some(work(&self, &service)),
                Err(error) => {
                    contest.log(&error);
                    None
                }
            }
        });
        done.await.ok().flatten()
    }

    pub fn cookie(&self, token: &str, seconds: i64) -> String {
        let name = &self.server.cookie_name;
        let secure = if self.secure { "; Secure" } else { "" };
        format!("{name}={token}; Path=/; Max-Age={seconds}; HttpOnly; SameSite=Lax{secure}")
    }
}

pub const SERVER_FAULT: &str =
    "Something went wrong on the server. The organiser's terminal has the cause.";

/// The status and the words that an error is sent with.
pub fn status_and_message(service: &Service, error: RequestError) -> (StatusCode, String) {
    match error {
        RequestError::SignIn(words) => (StatusCode::UNAUTHORIZED, words),
        RequestError::Forbidden(words) => (StatusCode::FORBIDDEN, words),
        RequestError::NotFound(words) => (StatusCode::NOT_FOUND, words),
        RequestError::Invalid(words) => (StatusCode::UNPROCESSABLE_ENTITY, words),
        RequestError::Conflict(words) => (StatusCode::CONFLICT, words),
        RequestError::TooLarge(words) => (StatusCode::PAYLOAD_TOO_LARGE, words),
        RequestError::TooFast { words, .. } => (StatusCode::TOO_MANY_REQUESTS, words),
        RequestError::Failed(error) => (
            StatusCode::INTERNAL_SERVER_ERROR,
            service
                .report_fault(&error)
                .unwrap_or_else(|| SERVER_FAULT.into()),
        ),
    }
}
