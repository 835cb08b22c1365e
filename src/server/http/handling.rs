//! Runs a request of the API on the service, and turns what comes of it into a reply.

use axum::http::header;
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use super::caller::{Caller, status_and_message};
use super::reply;
use crate::server::contest::{RequestError, RequestResult, Service};

pub async fn respond(
    caller: Caller,
    work: impl FnOnce(&Caller, &Service) -> RequestResult<Response> + Send + 'static,
) -> Response {
    caller
        .with_service(move |caller, service| {
            work(caller, service).unwrap_or_else(|error| error_reply(service, error))
        })
        .await
}

fn error_reply(service: &Service, error: RequestError) -> Response {
    let retry_after = match error {
        RequestError::TooFast { seconds, .. } => Some([(header::RETRY_AFTER, seconds.to_string())]),
        _ => None,
    };
    let (status, message) = status_and_message(service, error);
    (retry_after, reply::error(status, &message)).into_response()
}

/// Replies with what `work` returns, as JSON.
pub async fn query<T: Serialize>(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<T> + Send + 'static,
) -> Response {
    respond(caller, |_, service| Ok(reply::json(&work(service)?))).await
}

/// Replies with `ok` once `work` is done.
pub async fn act(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<()> + Send + 'static,
) -> Response {
    respond(caller, |_, service| work(service).map(|()| reply::ok())).await
}
