//! The JSON API, as `docs/api.md` describes it. Its routes and fields are promised for good.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Query};
use axum::http::{HeaderMap, StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};

use super::caller::{Caller, header_text, status_and_message};
use super::events;
use super::reply::{self, Field};
use super::state::{Endpoints, Server};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::statement::html::{self, Rendered};
use crate::server::contest::service::{
    AnswerRequest, ClarificationRequest, ClockChange, ReadRequest, RejudgeScope, ScoreboardQuery,
    ShownProblem, SubmissionFilter, SubmissionRequest, TrialRequest,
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

#[derive(Deserialize)]
struct Reveal {
    #[serde(default)]
    all: bool,
}

#[derive(Deserialize)]
struct Joining {
    open: bool,
}

#[derive(Deserialize)]
struct Suspension {
    suspended: bool,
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
        .merge(problem_routes())
        .merge(submission_routes(source_bytes))
        .nest("/organiser", organiser_routes())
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

fn organiser_routes() -> Router<Arc<Server>> {
    let dashboard = |caller| query(caller, |service| service.dashboard());
    let clock =
        |caller, Json(it): Json<ClockChange>| act(caller, move |service| service.change_clock(it));
    let reveal =
        |caller, Json(it): Json<Reveal>| act(caller, move |service| service.reveal(it.all));
    let joining =
        |caller, Json(it): Json<Joining>| act(caller, move |service| service.set_joining(it.open));
    let suspension = |caller, Path(id): Id, Json(it): Json<Suspension>| {
        act(caller, move |service| service.suspend(id, it.suspended))
    };
    let password = |caller, Path(id): Id| {
        query(caller, move |service| {
            service.reset_password(id).map(Field::Password)
        })
    };
    let rejudge = |caller, Json(it): Json<RejudgeScope>| {
        query(caller, move |service| {
            service.preview(service.start_rejudge(&it)?)
        })
    };
    let preview = |caller, Path(id): Id| query(caller, move |service| service.preview(id));
    let apply = |caller, Path(id): Id| act(caller, move |it| it.close_rejudge(id, true));
    let discard = |caller, Path(id): Id| act(caller, move |it| it.close_rejudge(id, false));
    let results = |caller| {
        respond(caller, |_, service| {
            let csv = service.results_csv()?;
            Ok(reply::download(
                "results.csv",
                "text/csv; charset=utf-8",
                csv,
            ))
        })
    };
    let backup = |caller| {
        respond(caller, |_, service| {
            let copy = service.backup()?;
            Ok(reply::download(
                "backup.sqlite",
                "application/vnd.sqlite3",
                copy,
            ))
        })
    };
    Router::new()
        .route("/", get(dashboard))
        .route("/clock", post(clock))
        .route("/reveal", post(reveal))
        .route("/joining", post(joining))
        .route("/contestants/{id}/suspension", post(suspension))
        .route("/contestants/{id}/password", post(password))
        .route("/rejudges", post(rejudge))
        .route("/rejudges/{id}", get(preview))
        .route("/rejudges/{id}/apply", post(apply))
        .route("/rejudges/{id}/discard", post(discard))
        .route("/results.csv", get(results))
        .route("/backup", get(backup))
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

async fn respond(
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
async fn query<T: Serialize>(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<T> + Send + 'static,
) -> Response {
    respond(caller, |_, service| Ok(reply::json(&work(service)?))).await
}

/// Replies with `ok` once `work` is done.
async fn act(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<()> + Send + 'static,
) -> Response {
    respond(caller, |_, service| work(service).map(|()| reply::ok())).await
}
