//! The JSON API, as `docs/api.md` describes it. Its routes and fields are promised for good.

use std::path::Path as FilePath;
use std::sync::Arc;

use axum::extract::{ConnectInfo, DefaultBodyLimit, Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::{Deserialize, Serialize};
use serde_json::json;

use super::caller::{Caller, status_and_words};
use super::{Endpoints, Server};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::statement::html::{self, Rendered};
use crate::server::contest::service::{
    AnswerRequest, ClarificationRequest, ClockChange, RejudgeScope, ShownProblem, SubmissionFilter,
    SubmissionRequest,
};
use crate::server::contest::{Credentials, RequestError, RequestResult, Service};

const SCHEMA: u32 = 1;
const SMALL_BODY: usize = 64 << 10;
/// JSON may spend six bytes on one of the source's.
const WORST_ESCAPING: usize = 6;

type Id = Path<i64>;

#[derive(Deserialize)]
pub struct BoardQuery {
    #[serde(default)]
    pub unfrozen: bool,
}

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
    let submit = |caller, Json(request): Json<SubmissionRequest>| {
        facts(caller, |service| {
            service.submission(service.submit(request)?)
        })
    };
    Router::new()
        .route("/health", get(async || reply(&json!({ "ok": true }))))
        .route(
            "/contest",
            get(|caller| facts(caller, |service| service.overview())),
        )
        .route(
            "/join",
            post(|caller, ends, body| enter(caller, ends, body, true)),
        )
        .route(
            "/login",
            post(|caller, ends, body| enter(caller, ends, body, false)),
        )
        .route("/logout", post(log_out))
        .route(
            "/start",
            post(|caller| act(caller, |service| service.start_clock())),
        )
        .route(
            "/languages",
            get(|caller| {
                facts(caller, |service| {
                    Ok(json!({ "languages": service.languages()? }))
                })
            }),
        )
        .merge(problem_routes())
        .route(
            "/submissions",
            post(submit)
                .layer(DefaultBodyLimit::max(
                    source_bytes * WORST_ESCAPING + SMALL_BODY,
                ))
                .get(|caller, Query(filter): Query<SubmissionFilter>| {
                    facts(caller, move |service| service.submissions(&filter))
                }),
        )
        .route(
            "/submissions/{id}",
            get(|caller, Path(id): Id| facts(caller, move |service| service.submission(id))),
        )
        .route(
            "/submissions/{id}/source",
            get(|caller, Path(id): Id| {
                facts(caller, move |service| {
                    Ok(json!({ "files": service.files(id)? }))
                })
            }),
        )
        .route(
            "/scoreboard",
            get(|caller, Query(query): Query<BoardQuery>| {
                facts(caller, move |service| service.scoreboard(query.unfrozen))
            }),
        )
        .route(
            "/clarifications",
            get(|caller| {
                facts(caller, |service| {
                    Ok(json!({ "clarifications": service.clarifications()? }))
                })
            })
            .post(|caller, Json(note): Json<ClarificationRequest>| {
                facts(caller, move |service| {
                    Ok(json!({ "id": service.post_clarification(&note)? }))
                })
            }),
        )
        .route(
            "/clarifications/{id}/answer",
            post(|caller, Path(id): Id, Json(it): Json<AnswerRequest>| {
                act(caller, move |service| service.answer(id, &it))
            }),
        )
        .nest("/organiser", organiser_routes())
        .fallback(async || error(StatusCode::NOT_FOUND, "The API has no such route."))
        .layer(DefaultBodyLimit::max(SMALL_BODY))
}

fn problem_routes() -> Router<Arc<Server>> {
    let starter = |caller, Path(label): Path<String>, Query(query): Query<LanguageQuery>| {
        facts(caller, move |service| {
            Ok(json!({ "source": service.starter(&label, &query.language)? }))
        })
    };
    let attachment = |caller, Path((label, name)): Path<(String, String)>| {
        respond(caller, move |_, service| {
            Ok(download(
                &name,
                "application/octet-stream",
                service.attachment(&label, &name)?,
            ))
        })
    };
    Router::new()
        .route(
            "/problems",
            get(|caller| {
                facts(caller, |service| {
                    Ok(json!({ "problems": service.problems()? }))
                })
            }),
        )
        .route(
            "/problems/{label}",
            get(|caller, Path(label): Path<String>| {
                facts(caller, move |service| FullProblem::of(service, &label))
            }),
        )
        .route("/problems/{label}/starter", get(starter))
        .route("/problems/{label}/attachments/{name}", get(attachment))
        .route(
            "/problems/{label}/statement/{index}",
            get(|caller, path| picture(caller, path, false)),
        )
        .route(
            "/problems/{label}/editorial/{index}",
            get(|caller, path| picture(caller, path, true)),
        )
}

fn organiser_routes() -> Router<Arc<Server>> {
    let results = |caller| {
        respond(caller, |_, service| {
            Ok(download(
                "results.csv",
                "text/csv; charset=utf-8",
                service.results_csv()?,
            ))
        })
    };
    Router::new()
        .route(
            "/",
            get(|caller| facts(caller, |service| service.dashboard())),
        )
        .route(
            "/clock",
            post(|caller, Json(it): Json<ClockChange>| {
                act(caller, move |service| service.change_clock(it))
            }),
        )
        .route(
            "/reveal",
            post(|caller, Json(it): Json<Reveal>| {
                act(caller, move |service| service.reveal(it.all))
            }),
        )
        .route(
            "/joining",
            post(|caller, Json(it): Json<Joining>| {
                act(caller, move |service| service.set_joining(it.open))
            }),
        )
        .route(
            "/contestants/{id}/suspension",
            post(|caller, Path(id): Id, Json(it): Json<Suspension>| {
                act(caller, move |service| service.suspend(id, it.suspended))
            }),
        )
        .route(
            "/contestants/{id}/password",
            post(|caller, Path(id): Id| {
                facts(caller, move |service| {
                    Ok(json!({ "password": service.reset_password(id)? }))
                })
            }),
        )
        .route(
            "/rejudges",
            post(|caller, Json(it): Json<RejudgeScope>| {
                facts(caller, move |service| {
                    service.preview(service.start_rejudge(&it)?)
                })
            }),
        )
        .route(
            "/rejudges/{id}",
            get(|caller, Path(id): Id| facts(caller, move |service| service.preview(id))),
        )
        .route(
            "/rejudges/{id}/apply",
            post(|caller, Path(id): Id| {
                act(caller, move |service| service.close_rejudge(id, true))
            }),
        )
        .route(
            "/rejudges/{id}/discard",
            post(|caller, Path(id): Id| {
                act(caller, move |service| service.close_rejudge(id, false))
            }),
        )
        .route("/results.csv", get(results))
        .route(
            "/backup",
            get(|caller| {
                respond(caller, |_, service| {
                    Ok(download(
                        "backup.sqlite",
                        "application/vnd.sqlite3",
                        service.backup()?,
                    ))
                })
            }),
        )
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

async fn enter(
    caller: Caller,
    ConnectInfo(ends): ConnectInfo<Endpoints>,
    Json(who): Json<Credentials>,
    new: bool,
) -> Response {
    let turn = caller.server.hashing.clone().acquire_owned().await;
    respond(caller, move |caller, _| {
        let (contest, _turn) = (&caller.server.site.contest, turn);
        let session = if new {
            contest.join(ends.remote, &who)?
        } else {
            contest.log_in(ends.remote, &who)?
        };
        let cookie = caller.cookie(&session.token, session.expires_in_ms / 1000);
        Ok(([(header::SET_COOKIE, cookie)], reply(&session)).into_response())
    })
    .await
}

async fn log_out(caller: Caller) -> Response {
    respond(caller, |caller, _| {
        caller
            .token
            .as_deref()
            .map_or(Ok(()), |token| caller.server.site.contest.log_out(token))?;
        Ok((
            [(header::SET_COOKIE, caller.cookie("", 0))],
            reply(&json!({ "ok": true })),
        )
            .into_response())
    })
    .await
}

async fn respond(
    caller: Caller,
    work: impl FnOnce(&Caller, &Service) -> RequestResult<Response> + Send + 'static,
) -> Response {
    let refuse = |service: &Service, refusal| {
        let wait = if let RequestError::TooFast { seconds, .. } = refusal {
            Some(seconds)
        } else {
            None
        };
        let (status, words) = status_and_words(service, refusal);
        (
            wait.map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]),
            error(status, &words),
        )
            .into_response()
    };
    caller
        .service(move |caller, service| {
            work(caller, service).unwrap_or_else(|refusal| refuse(service, refusal))
        })
        .await
}

async fn facts<T: Serialize>(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<T> + Send + 'static,
) -> Response {
    respond(caller, |_, service| {
        work(service).map(|facts| reply(&facts))
    })
    .await
}

async fn act(
    caller: Caller,
    work: impl FnOnce(&Service) -> RequestResult<()> + Send + 'static,
) -> Response {
    facts(caller, |service| {
        work(service).map(|()| json!({ "ok": true }))
    })
    .await
}

fn reply(facts: &impl Serialize) -> Response {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        facts: &'a T,
    }
    Json(Versioned {
        schema: SCHEMA,
        facts,
    })
    .into_response()
}

pub fn error(status: StatusCode, words: &str) -> Response {
    (status, reply(&json!({ "error": words }))).into_response()
}

fn download(name: &str, media: &str, bytes: Vec<u8>) -> Response {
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
