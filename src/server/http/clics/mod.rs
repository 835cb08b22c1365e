//! The ICPC Contest API under `/clics`, as `docs/clics.md` describes it. It only reads.

mod feed;
mod reader;

use std::sync::Arc;

use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::get;
use axum::{Extension, Json, Router};
use serde_json::json;

use self::feed::OpenFeeds;
use self::reader::{BasicSessions, Reader};
use super::reply;
use super::state::Server;
use crate::server::contest::service::clics::{CONTEST_ID, Collection, View};
use crate::server::contest::{RequestError, RequestResult};

const VERSION: &str = "2026-01";

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/clics", get(information))
        .route("/clics/", get(information))
        .route("/clics/{*path}", get(endpoint))
        .method_not_allowed_fallback(async || {
            reader::error(StatusCode::METHOD_NOT_ALLOWED, "This API only reads.")
        })
        .layer(Extension(Arc::new(BasicSessions::default())))
        .layer(Extension(OpenFeeds::default()))
}

async fn information() -> Response {
    let information = json!({
        "version": VERSION,
        "version_url": format!("https://ccs-specs.icpc.io/{VERSION}/contest_api"),
        "provider": { "name": "cairn", "version": env!("CARGO_PKG_VERSION") },
    });
    Json(information).into_response()
}

async fn endpoint(
    reader: Reader,
    open_feeds: Extension<OpenFeeds>,
    Path(path): Path<String>,
    Query(query): Query<Vec<(String, String)>>,
) -> Response {
    let path = path.trim_end_matches('/').to_owned();
    if path == format!("contests/{CONTEST_ID}/event-feed") {
        return feed::open(reader, open_feeds, &query).await;
    }
    let answer = reader.view(move |view| answer(view, &Vec::from_iter(path.split('/')), &query));
    answer.await.unwrap_or_else(|refusal| *refusal)
}

fn answer(view: &View, path: &[&str], query: &[(String, String)]) -> RequestResult<Response> {
    let missing = || RequestError::NotFound("The Contest API has no such endpoint.".into());
    let collection = |name| Collection::named(name).ok_or_else(missing);
    let rest = match path {
        ["contests"] => return Ok(Json([view.contest()?]).into_response()),
        ["contests", CONTEST_ID, rest @ ..] => rest,
        _ => return Err(missing()),
    };
    let object = match (rest, query) {
        ([], _) => view.contest()?,
        (["access"], _) => view.access(),
        (["state"], _) => view.state()?,
        (["scoreboard"], []) => view.scoreboard(None)?,
        (["scoreboard"], [(name, id)]) if name == "group_id" => view.scoreboard(Some(id))?,
        (["scoreboard"], _) => {
            return Err(RequestError::Invalid(
                "The scoreboard takes only group_id.".into(),
            ));
        }
        (["submissions", id, "files"], _) => {
            return Ok(reply::download(
                "files.zip",
                "application/zip",
                view.files(id)?,
            ));
        }
        ([name], filters) => {
            let array = view.collection(collection(name)?, filters)?;
            return Ok(([(header::CONTENT_TYPE, "application/json")], array).into_response());
        }
        ([name, id], _) => view.object(collection(name)?, id)?,
        _ => return Err(missing()),
    };
    Ok(Json(object).into_response())
}
