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
use super::{Ends, Server};
use crate::base::model::MIB;
use crate::base::text;
use crate::problem::statement::html::{self, Rendered};
use crate::server::contest::service::{
    ClockChange, Draft, Filter, Note, Reply, Scope, ShownProblem,
};
use crate::server::contest::{Answer, Credentials, Refusal, Visit};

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
    let submit = |caller, Json(draft): Json<Draft>| {
        facts(caller, |visit| visit.submission(visit.submit(draft)?))
    };
    Router::new()
        .route("/health", get(async || reply(&json!({ "ok": true }))))
        .route(
            "/contest",
            get(|caller| facts(caller, |visit| visit.overview())),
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
            post(|caller| act(caller, |visit| visit.start_clock())),
        )
        .route(
            "/languages",
            get(|caller| {
                facts(caller, |visit| {
                    Ok(json!({ "languages": visit.languages()? }))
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
                .get(|caller, Query(filter): Query<Filter>| {
                    facts(caller, move |visit| visit.submissions(&filter))
                }),
        )
        .route(
            "/submissions/{id}",
            get(|caller, Path(id): Id| facts(caller, move |visit| visit.submission(id))),
        )
        .route(
            "/submissions/{id}/source",
            get(|caller, Path(id): Id| {
                facts(caller, move |visit| {
                    Ok(json!({ "files": visit.files(id)? }))
                })
            }),
        )
        .route(
            "/scoreboard",
            get(|caller, Query(query): Query<BoardQuery>| {
                facts(caller, move |visit| visit.scoreboard(query.unfrozen))
            }),
        )
        .route(
            "/clarifications",
            get(|caller| {
                facts(caller, |visit| {
                    Ok(json!({ "clarifications": visit.clarifications()? }))
                })
            })
            .post(|caller, Json(note): Json<Note>| {
                facts(caller, move |visit| {
                    Ok(json!({ "id": visit.post_note(&note)? }))
                })
            }),
        )
        .route(
            "/clarifications/{id}/answer",
            post(|caller, Path(id): Id, Json(it): Json<Reply>| {
                act(caller, move |visit| visit.answer(id, &it))
            }),
        )
        .nest("/organiser", organiser_routes())
        .fallback(async || error(StatusCode::NOT_FOUND, "The API has no such route."))
        .layer(DefaultBodyLimit::max(SMALL_BODY))
}

fn problem_routes() -> Router<Arc<Server>> {
    let starter = |caller, Path(label): Path<String>, Query(query): Query<LanguageQuery>| {
        facts(caller, move |visit| {
            Ok(json!({ "source": visit.starter(&label, &query.language)? }))
        })
    };
    let attachment = |caller, Path((label, name)): Path<(String, String)>| {
        respond(caller, move |_, visit| {
            Ok(download(
                &name,
                "application/octet-stream",
                visit.attachment(&label, &name)?,
            ))
        })
    };
    Router::new()
        .route(
            "/problems",
            get(|caller| facts(caller, |visit| Ok(json!({ "problems": visit.problems()? })))),
        )
        .route(
            "/problems/{label}",
            get(|caller, Path(label): Path<String>| {
                facts(caller, move |visit| FullProblem::of(visit, &label))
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
        respond(caller, |_, visit| {
            Ok(download(
                "results.csv",
                "text/csv; charset=utf-8",
                visit.results_csv()?,
            ))
        })
    };
    Router::new()
        .route("/", get(|caller| facts(caller, |visit| visit.dashboard())))
        .route(
            "/clock",
            post(|caller, Json(it): Json<ClockChange>| {
                act(caller, move |visit| visit.change_clock(it))
            }),
        )
        .route(
            "/reveal",
            post(|caller, Json(it): Json<Reveal>| act(caller, move |visit| visit.reveal(it.all))),
        )
        .route(
            "/joining",
            post(|caller, Json(it): Json<Joining>| {
                act(caller, move |visit| visit.set_joining(it.open))
            }),
        )
        .route(
            "/contestants/{id}/suspension",
            post(|caller, Path(id): Id, Json(it): Json<Suspension>| {
                act(caller, move |visit| visit.suspend(id, it.suspended))
            }),
        )
        .route(
            "/contestants/{id}/password",
            post(|caller, Path(id): Id| {
                facts(caller, move |visit| {
                    Ok(json!({ "password": visit.reset_password(id)? }))
                })
            }),
        )
        .route(
            "/rejudges",
            post(|caller, Json(it): Json<Scope>| {
                facts(caller, move |visit| {
                    visit.preview(visit.start_rejudge(&it)?)
                })
            }),
        )
        .route(
            "/rejudges/{id}",
            get(|caller, Path(id): Id| facts(caller, move |visit| visit.preview(id))),
        )
        .route(
            "/rejudges/{id}/apply",
            post(|caller, Path(id): Id| act(caller, move |visit| visit.close_rejudge(id, true))),
        )
        .route(
            "/rejudges/{id}/discard",
            post(|caller, Path(id): Id| act(caller, move |visit| visit.close_rejudge(id, false))),
        )
        .route("/results.csv", get(results))
        .route(
            "/backup",
            get(|caller| {
                respond(caller, |_, visit| {
                    Ok(download(
                        "backup.sqlite",
                        "application/vnd.sqlite3",
                        visit.backup()?,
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
    pub fn of(visit: &Visit, label: &str) -> Answer<Self> {
        Ok(Self {
            facts: visit.problem(label)?,
            statement: render(visit, label, false)?,
            editorial: render(visit, label, true)?,
        })
    }
}

fn render(visit: &Visit, label: &str, editorial: bool) -> Answer<Option<Rendered>> {
    let (part, text) = if editorial {
        ("editorial", visit.editorial(label)?)
    } else {
        ("statement", visit.statement(label)?)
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
    let send = |path: &FilePath| -> Answer<Response> {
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
    respond(caller, move |_, visit| {
        let files = render(visit, &label, editorial)?.unwrap_or_default().files;
        send(
            files
                .get(index)
                .ok_or_else(|| Refusal::NotFound("There is no such picture.".into()))?,
        )
    })
    .await
}

async fn enter(
    caller: Caller,
    ConnectInfo(ends): ConnectInfo<Ends>,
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
    work: impl FnOnce(&Caller, &Visit) -> Answer<Response> + Send + 'static,
) -> Response {
    let refuse = |visit: &Visit, refusal| {
        let wait = if let Refusal::TooFast { seconds, .. } = refusal {
            Some(seconds)
        } else {
            None
        };
        let (status, words) = status_and_words(visit, refusal);
        (
            wait.map(|seconds| [(header::RETRY_AFTER, seconds.to_string())]),
            error(status, &words),
        )
            .into_response()
    };
    caller
        .visit(move |caller, visit| {
            work(caller, visit).unwrap_or_else(|refusal| refuse(visit, refusal))
        })
        .await
}

async fn facts<T: Serialize>(
    caller: Caller,
    work: impl FnOnce(&Visit) -> Answer<T> + Send + 'static,
) -> Response {
    respond(caller, |_, visit| work(visit).map(|facts| reply(&facts))).await
}

async fn act(caller: Caller, work: impl FnOnce(&Visit) -> Answer<()> + Send + 'static) -> Response {
    facts(caller, |visit| work(visit).map(|()| json!({ "ok": true }))).await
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
