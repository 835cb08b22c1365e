//! Who reads the Contest API. Its tools send a name and password with every request.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use axum::extract::{ConnectInfo, FromRequestParts};
use axum::http::request::Parts;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::json;

use crate::base::threads::lock;
use crate::server::contest::service::clics::View;
use crate::server::contest::{Credentials, RequestError, RequestResult, Service};
use crate::server::http::caller::{Caller, SERVER_FAULT, header_text, status_and_message};
use crate::server::http::state::{Endpoints, Server};

const MAX_REMEMBERED: usize = 10_000;

/// The session that each `Authorization` header opened, by its hash, so that a password is
/// checked once. A new password ends the session, and so the header's worth.
#[derive(Default)]
pub struct BasicSessions(Mutex<HashMap<blake3::Hash, String>>);

#[derive(Clone)]
pub struct Reader(Caller);

pub fn error(status: StatusCode, message: &str) -> Response {
    let challenge = [(
        header::WWW_AUTHENTICATE,
        "Basic realm=\"cairn\", charset=\"UTF-8\"",
    )];
    let challenge = (status == StatusCode::UNAUTHORIZED).then_some(challenge);
    let body = json!({ "code": status.as_u16(), "message": message });
    (status, challenge, Json(body)).into_response()
}

fn refusal(service: &Service, refused: RequestError) -> Response {
    match status_and_message(service, refused) {
        (StatusCode::UNPROCESSABLE_ENTITY, words) => error(StatusCode::BAD_REQUEST, &words),
        (status, words) => error(status, &words),
    }
}

impl Reader {
    /// Runs `work` on what this reader may see. A refusal comes as the response to send.
    pub async fn view<T: Send + 'static>(
        &self,
        work: impl FnOnce(&View) -> RequestResult<T> + Send + 'static,
    ) -> Result<T, Box<Response>> {
        self.ask(|_, service| work(&service.clics()?)).await
    }

    pub async fn ask<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Caller, &Service) -> RequestResult<T> + Send + 'static,
    ) -> Result<T, Box<Response>> {
        let done = self.0.clone().on_thread(|caller, service| {
            work(caller, service).map_err(|refused| Box::new(refusal(service, refused)))
        });
        let failed = || {
            Err(Box::new(error(
                StatusCode::INTERNAL_SERVER_ERROR,
                SERVER_FAULT,
            )))
        };
        done.await.unwrap_or_else(failed)
    }

    async fn has_account(&self) -> bool {
        let user = self.ask(|_, service| Ok(service.overview()?.user)).await;
        matches!(user, Ok(Some(_)))
    }
}

fn decode(basic: &str) -> Option<Credentials> {
    let pair = String::from_utf8(BASE64_STANDARD.decode(basic.trim()).ok()?).ok()?;
    let (name, password) = pair.split_once(':')?;
    Some(Credentials {
        name: name.into(),
        password: password.into(),
        code: String::new(),
    })
}

impl FromRequestParts<Arc<Server>> for Reader {
    type Rejection = Response;

    async fn from_request_parts(parts: &mut Parts, server: &Arc<Server>) -> Result<Self, Response> {
        let Ok(caller) = Caller::from_request_parts(parts, server).await;
        let mut reader = Self(caller);
        let scheme = header_text(&parts.headers, "authorization").and_then(|it| it.split_once(' '));
        let Some((_, basic)) = scheme.filter(|(scheme, _)| scheme.eq_ignore_ascii_case("basic"))
        else {
            return Ok(reader);
        };
        let key = blake3::hash(basic.as_bytes());
        let malformed = || {
            error(
                StatusCode::UNAUTHORIZED,
                "Send a name and a password, in UTF-8.",
            )
        };
        let credentials = decode(basic).ok_or_else(malformed)?;
        let Extension(sessions) =
            Extension::<Arc<BasicSessions>>::from_request_parts(parts, server)
                .await
                .map_err(IntoResponse::into_response)?;
        reader.0.token = lock(&sessions.0).get(&key).cloned();
        if reader.has_account().await {
            return Ok(reader);
        }
        let ConnectInfo(endpoints) = ConnectInfo::<Endpoints>::from_request_parts(parts, server)
            .await
            .map_err(IntoResponse::into_response)?;
        let permit = server.hashing.clone().acquire_owned().await;
        let session = reader.ask(move |caller, _| {
            let _permit = permit;
            caller
                .server
                .site
                .contest
                .log_in(endpoints.remote, &credentials)
        });
        let token = session.await.map_err(|refusal| *refusal)?.token;
        let mut sessions = lock(&sessions.0);
        if sessions.len() >= MAX_REMEMBERED {
            sessions.clear();
        }
        sessions.insert(key, token.clone());
        reader.0.token = Some(token);
        Ok(reader)
    }
}
