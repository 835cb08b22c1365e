//! The API's replies: the envelope of all of them, and those that the service has no type for.

use axum::Json;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use serde::Serialize;

use crate::server::contest::service::{ListedProblem, ShownClarification};
use crate::server::contest::{OfferedLanguage, SourceFile};

const SCHEMA: u32 = 1;

/// A reply that has one field, named after its variant.
#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Field<'a> {
    Ok(bool),
    Error(&'a str),
    Id(i64),
    Password(String),
    Source(String),
    Files(Vec<SourceFile>),
    Languages(Vec<&'a OfferedLanguage>),
    Problems(Vec<ListedProblem>),
    Clarifications(Vec<ShownClarification>),
}

pub fn versioned(body: impl Serialize) -> impl Serialize {
    #[derive(Serialize)]
    struct Versioned<T> {
        schema: u32,
        #[serde(flatten)]
        body: T,
    }
    Versioned {
        schema: SCHEMA,
        body,
    }
}

pub fn json(body: &impl Serialize) -> Response {
    Json(versioned(body)).into_response()
}

pub fn ok() -> Response {
    json(&Field::Ok(true))
}

pub fn error(status: StatusCode, message: &str) -> Response {
    (status, json(&Field::Error(message))).into_response()
}

pub fn download(name: &str, media: &str, bytes: Vec<u8>) -> Response {
    let name = name.replace(
        |it: char| !it.is_ascii_alphanumeric() && !".-_".contains(it),
        "_",
    );
    let disposition = format!("attachment; filename=\"{name}\"");
    (
        [
            (header::CONTENT_TYPE, media),
            (header::CONTENT_DISPOSITION, &disposition),
        ],
        bytes,
    )
        .into_response()
}
