//! The JSON API, as `docs/api.md` describes it. Its routes and fields are promised for good.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::caller::{Caller, header_text};
use super::events;
use super::handling::{act, query, respond};
use super::organiser_api;
use super::reply::{self, Field};
use super::state::{Endpoints, Server};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::statement::html::{self, Rendered};
use crate::server::contest::service::{
    AnswerRequest, ClarificationRequest, ReadRequest, ScoreboardQuery, ShownProblem,
    SubmissionFilter, SubmissionRequest, TrialRequest,
};
use crate::server::contest::{Credentials, RequestError, RequestResult, Service};

const SMALL_BODY: usize = 64 << 10;
/// JSON may spend six bytes on one of the source's.
const WORST_ESCAPING: usize = 6;

type Id = Path<i64>;

#[derive(Deserialize)]
struct LanguageQuery {
    language: String,
}

pub fn routes(source_bytes: usize) -> Router<Arc<Server>> {
    let contest = |caller| query(caller, |service| service.overview());
    let join = |caller, endpoints, body| log_in(caller, endpoints, body, true);
    let login = |caller, endpoints, body| log_in(caller, endpoints, body, false);
    let start = |caller| act(caller, |service| service.start_clock());
    let languages = |caller| {
        respond(caller, |_, service| {
            Ok(reply::json(&Field::Languages(service.languages()?)))
        })
    };
    let read =
        |caller, Json(it): Json<ReadRequest>| act(caller, move |service| service.mark_read(&it));
    let clarifications = |caller| {
        query(caller, |service| {
            service.clarifications().map(Field::Clarifications)
        })
    };
    let ask = |caller, Json(it): Json<ClarificationRequest>| {
        query(caller, move |service| {
            service.post_clarification(&it).map(Field::Id)
        })
    };
    let answer = |caller, Path(id): Id, Json(it): Json<AnswerRequest>| {
        act(caller, move |service| service.answer(id, &it))
    };
    let withdraw = |caller, Path(id): Id| act(caller, move |it| it.withdraw_answer(id));
    Router::new()
        .route("/health", get(async || reply::ok()))
        .route("/contest", get(contest))
        .route("/join", post(join))
        .route("/login", post(login))
        .route("/logout", post(log_out))
        .route("/start", post(start))
        .route("/languages", get(languages))
        .route("/events", get(events::stream))
        .route("/scoreboard", get(scoreboard))
        .route("/clarifications/read", post(read))
        .route("/clarifications", get(clarifications).post(ask))
        .route("/clarifications/{id}/answer", post(answer))
        .route("/clarifications/{id}/withdraw", post(withdraw))
        .merge(problem_routes())
        .merge(submission_routes(source_bytes))
        .nest("/organiser", organiser_api::routes())
        .fallback(async || reply::error(StatusCode::NOT_FOUND, "The API has no such route."))
        .layer(DefaultBodyLimit::max(SMALL_BODY))
}

fn submission_routes(source_bytes: usize) -> Router<Arc<Server>> {
    let submit = |caller, Json(it): Json<SubmissionRequest>| {
        query(caller, |service| service.submission(service.submit(it)?))
    };
    let list = |caller, Query(it): Query<SubmissionFilter>| {
        query(caller, move |service| service.submissions(&it))
    };
    let show = |caller, Path(id): Id| query(caller, move |service| service.submission(id));
    let source =
        |caller, Path(id): Id| query(caller, move |service| service.files(id).map(Field::Files));
    let run =
        |caller, Json(it): Json<TrialRequest>| query(caller, |service| service.start_trial(it));
    let show_run = |caller, Path(id): Id| query(caller, move |service| service.trial(id));
    let large_body = DefaultBodyLimit::max(source_bytes * WORST_ESCAPING + SMALL_BODY);
    let with_input = DefaultBodyLimit::max(2 * source_bytes * WORST_ESCAPING + SMALL_BODY);
    Router::new()
        .route("/submissions", post(submit).layer(large_body).get(list))
        .route("/submissions/{id}", get(show))
        .route("/submissions/{id}/source", get(source))
        .route("/runs", post(run).layer(with_input))
        .route("/runs/{id}", get(show_run))
}

fn problem_routes() -> Router<Arc<Server>> {
    let list = |caller| query(caller, |service| service.problems().map(Field::Problems));
    let show = |caller, Path(label): Path<String>| {
        query(caller, move |service| FullProblem::of(service, &label))
    };
    let starter = |caller, Path(label): Path<String>, Query(it): Query<LanguageQuery>| {
        query(caller, move |service| {
            service.starter(&label, &it.language).map(Field::Source)
        })
    };
    let attachment = |caller, Path((label, name)): Path<(String, String)>| {
        respond(caller, move |_, service| {
            let bytes = service.attachment(&label, &name)?;
            Ok(reply::download(&name, "application/octet-stream", bytes))
        })
    };
    let statement = |caller, path| picture(caller, path, false);
    let editorial = |caller, path| picture(caller, path, true);
    Router::new()
        .route("/problems", get(list))
        .route("/problems/{label}", get(show))
        .route("/problems/{label}/starter", get(starter))
        .route("/problems/{label}/attachments/{name}", get(attachment))
        .route("/problems/{label}/statement/{index}", get(statement))
        .route("/problems/{label}/editorial/{index}", get(editorial))
}

/// The tag is weak because `elapsed_ms` moves on while the board stands still.
async fn scoreboard(
    caller: Caller,
    headers: HeaderMap,
    Query(query): Query<ScoreboardQuery>,
) -> Response {
    respond(caller, move |_, service| {
        let tag = format!("W/\"{:x}\"", service.scoreboard_version(query.unfrozen)?);
        let known = header_text(&headers, "if-none-match").unwrap_or_default();
        let body = if known.split(',').any(|known| known.trim() == tag) {
            StatusCode::NOT_MODIFIED.into_response()
        } else {
            reply::json(&service.scoreboard_rows(&query)?)
        };
        Ok(([(header::ETAG, tag)], body).into_response())
    })
    .await
}

/// A problem with its texts as HTML.
#[derive(Serialize)]
pub struct FullProblem {
    #[serde(flatten)]
    pub facts: ShownProblem,
    pub statement: Option<Rendered>,
    pub editorial: Option<Rendered>,
}

impl FullProblem {
    pub fn of(service: &Service, label: &str) -> RequestResult<Self> {
        Ok(Self {
            facts: service.problem(label)?,
            statement: render(service, label, false)?,
            editorial: render(service, label, true)?,
        })
    }
}

fn render(service: &Service, label: &str, editorial: bool) -> RequestResult<Option<Rendered>> {
    let (part, text) = if editorial {
        ("editorial", service.editorial(label)?)
    } else {
        ("statement", service.statement(label)?)
    };
    Ok(text
        .map(|text| html::render(&text, &format!("/api/problems/{label}/{part}")))
        .transpose()?)
}

async fn picture(
    caller: Caller,
    Path((label, index)): Path<(String, usize)>,
    editorial: bool,
) -> Response {
    let send = |path: &FilePath| -> RequestResult<Response> {
        let media = html::media_type(path).unwrap_or("application/octet-stream");
        // An SVG may hold a script. Browsers won't show a PDF under `sandbox`, and confine it themselves.
        let policy = match media {
            "application/pdf" => "frame-ancestors 'self'",
            _ => "default-src 'none'; style-src 'unsafe-inline'; img-src data:; sandbox",
        };
        let headers = [
            (header::CONTENT_TYPE, media),
            (header::CONTENT_SECURITY_POLICY, policy),
        ];
        Ok((headers, text::read_bytes(path, 64 * MIB)?).into_response())
    };
    respond(caller, move |_, service| {
        let files = render(service, &label, editorial)?
            .unwrap_or_default()
            .files;
        send(
            files
                .get(index)
                .ok_or_else(|| RequestError::NotFound("There is no such picture.".into()))?,
        )
    })
    .await
}

async fn log_in(
    caller: Caller,
    ConnectInfo(endpoints): ConnectInfo<Endpoints>,
    Json(credentials): Json<Credentials>,
    new_account: bool,
) -> Response {
    let permit = caller.server.hashing.clone().acquire_owned().await;
    respond(caller, move |caller, _| {
        let _permit = permit;
        let contest = &caller.server.site.contest;
        let session = if new_account {
            contest.join(endpoints.remote, &credentials)?
        } else {
            contest.log_in(endpoints.remote, &credentials)?
        };
        let cookie = caller.cookie(&session.token, session.expires_in_ms / 1000);
        Ok(([(header::SET_COOKIE, cookie)], reply::json(&session)).into_response())
    })
    .await
}

async fn log_out(caller: Caller) -> Response {
    respond(caller, |caller, _| {
        if let Some(token) = &caller.token {
            caller.server.site.contest.log_out(token)?;
        }
        Ok(([(header::SET_COOKIE, caller.cookie("", 0))], reply::ok()).into_response())
    })
    .await
}
