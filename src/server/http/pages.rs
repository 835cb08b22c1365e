//! The pages: each fills one template with what the service returns, and changes nothing.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query};
use axum::http::{StatusCode, header};
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::{MethodRouter, get};
use serde::Deserialize;

use super::api::{BoardQuery, FullProblem};
use super::caller::{Caller, status_and_message};
use super::chart::Chart;
use super::state::Server;
use super::wording::{Amount, Counted, Fraction, Milliseconds, Toned};
use crate::base::diagnostic::Diagnostic;
use crate::base::model::Verdict;
use crate::server::contest::schedule::Phase;
use crate::server::contest::service::{
    Dashboard, ListedProblem, ListedSubmission, Overview, RejudgePreview, Scoreboard,
    ShownClarification, ShownSubmission, SubmissionFilter, SubmissionList, SubmissionStatus,
};
use crate::server::contest::{
    Cell, Clock, OfferedLanguage, RequestError, RequestResult, Row, Scoring, Service, SourceFile,
};

const VERDICTS: [Verdict; 8] = {
    use Verdict::*;
    [
        Accepted,
        WrongAnswer,
        TimeLimit,
        MemoryLimit,
        OutputLimit,
        RuntimeError,
        CompileError,
        JudgeError,
    ]
};

macro_rules! asset {
    ($media:literal, $name:literal) => {
        asset(
            $media,
            include_str!(concat!("../../../templates/web/", $name)),
        )
    };
}

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/", get(|caller| page(caller, home)))
        .route("/problems/{label}", get(problem))
        .route("/submissions", get(submissions))
        .route("/submissions/{id}", get(submission))
        .route("/scoreboard", get(scoreboard))
        .route(
            "/clarifications",
            get(|caller| page(caller, clarifications)),
        )
        .route("/organiser", get(|caller| page(caller, organiser)))
        .route("/organiser/rejudges/{id}", get(rejudge))
        .route("/static/style.css", asset!("text/css", "style.css"))
        .route("/static/statement.css", asset!("text/css", "statement.css"))
        .route("/static/live.js", asset!("text/javascript", "live.js"))
        .route("/static/forms.js", asset!("text/javascript", "forms.js"))
        .route("/static/editor.js", asset!("text/javascript", "editor.js"))
        .route("/static/icon.svg", asset!("image/svg+xml", "icon.svg"))
        .fallback(|caller| {
            page(caller, |_, _| {
                Err(RequestError::NotFound(
                    "There is no page at this address.".into(),
                ))
            })
        })
}

fn asset(media: &'static str, text: &'static str) -> MethodRouter<Arc<Server>> {
    get(async move || {
        (
            [
                (header::CONTENT_TYPE, media),
                (header::CACHE_CONTROL, "max-age=300"),
            ],
            text,
        )
    })
}

async fn page(
    caller: Caller,
    draw: impl FnOnce(&Service, &Overview) -> RequestResult<Response> + Send + 'static,
) -> Response {
    let answer = move |_: &Caller, service: &Service| {
        let drawn = service
            .overview()
            .and_then(|site| match draw(service, &site) {
                Err(RequestError::SignIn(_)) => Ok(Redirect::to("/").into_response()),
                Err(error) => {
                    let (status, words) = status_and_message(service, error);
                    Ok((
                        status,
                        html(&ErrorPage {
                            site: &site,
                            status,
                            words,
                        })?,
                    )
                        .into_response())
                }
                drawn => drawn,
            });
        drawn.unwrap_or_else(|error| status_and_message(service, error).into_response())
    };
    caller.with_service(answer).await
}

fn html(page: &impl Template) -> RequestResult<Response> {
    let text = page
        .render()
        .map_err(|error| Diagnostic::judge("can't draw a page").cause(error))?;
    Ok(Html(text).into_response())
}

/// Ids start at 1, so anything that is not one finds nothing.
fn id(Path(id): Path<String>) -> i64 {
    id.parse().unwrap_or(0)
}

#[derive(Template)]
#[template(path = "web/error.html")]
struct ErrorPage<'a> {
    site: &'a Overview,
    status: StatusCode,
    words: String,
}

#[derive(Template)]
#[template(path = "web/welcome.html")]
struct Welcome<'a> {
    site: &'a Overview,
}

#[derive(Template)]
#[template(path = "web/home.html")]
struct Home<'a> {
    site: &'a Overview,
    /// `None` until the viewer's contest starts.
    problems: Option<Vec<ListedProblem>>,
}

fn home(service: &Service, site: &Overview) -> RequestResult<Response> {
    if site.user.is_none() {
        return html(&Welcome { site });
    }
    html(&Home {
        site,
        problems: if service.is_waiting() {
            None
        } else {
            Some(service.problems()?)
        },
    })
}

#[derive(Template)]
#[template(path = "web/problem.html")]
struct ProblemPage<'a> {
    site: &'a Overview,
    problem: FullProblem,
    languages: Vec<&'a OfferedLanguage>,
    recent: Vec<ListedSubmission>,
    /// An earlier submission to start from.
    earlier: Option<(String, SourceFile)>,
}

#[derive(Deserialize)]
struct ProblemQuery {
    from: Option<i64>,
}

async fn problem(
    caller: Caller,
    Path(label): Path<String>,
    Query(query): Query<ProblemQuery>,
) -> Response {
    page(caller, move |service, site| {
        let problem = FullProblem::of(service, &label)?;
        let mine = SubmissionFilter {
            problem: Some(label),
            user: site.user.as_ref().map(|user| user.id),
            before: None,
        };
        let recent = service
            .submissions(&mine)?
            .submissions
            .into_iter()
            .take(5)
            .collect();
        let mut earlier = None;
        if let Some(id) = query.from {
            let language = service.submission(id)?.summary.language;
            let main_file = service.files(id)?.into_iter().next();
            earlier = main_file.map(|file| (language, file));
        }
        html(&ProblemPage {
            site,
            problem,
            languages: service.languages()?,
            recent,
            earlier,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "web/submissions.html")]
struct SubmissionsPage<'a> {
    site: &'a Overview,
    page: SubmissionList,
    filter: SubmissionFilter,
}

async fn submissions(caller: Caller, Query(filter): Query<SubmissionFilter>) -> Response {
    page(caller, |service, site| {
        html(&SubmissionsPage {
            site,
            page: service.submissions(&filter)?,
            filter,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "web/submission.html")]
struct SubmissionPage<'a> {
    site: &'a Overview,
    shown: ShownSubmission,
    files: Vec<SourceFile>,
}

async fn submission(caller: Caller, path: Path<String>) -> Response {
    let id = id(path);
    page(caller, move |service, site| {
        html(&SubmissionPage {
            site,
            shown: service.submission(id)?,
            files: service.files(id)?,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "web/scoreboard.html", whitespace = "minimize")]
struct ScoreboardPage<'a> {
    site: &'a Overview,
    board: Scoreboard,
    chart: Option<Chart>,
    unfrozen: bool,
}

impl ScoreboardPage<'_> {
    fn is_viewer(&self, row: &Row) -> bool {
        self.site
            .user
            .as_ref()
            .is_some_and(|user| user.id == row.user)
    }

    fn just_revealed(&self, row: &Row, cell: &Cell) -> bool {
        self.board.last_revealed.is_some_and(|position| {
            position.user == row.user && std::ptr::eq(cell, &row.cells[position.column])
        })
    }
}

async fn scoreboard(caller: Caller, Query(BoardQuery { unfrozen }): Query<BoardQuery>) -> Response {
    page(caller, move |service, site| {
        let board = service.scoreboard(unfrozen)?;
        let viewer = site.user.as_ref().map(|user| user.id);
        html(&ScoreboardPage {
            site,
            chart: Chart::of(&board, viewer),
            board,
            unfrozen,
        })
    })
    .await
}

#[derive(Template)]
#[template(path = "web/clarifications.html")]
struct ClarificationsPage<'a> {
    site: &'a Overview,
    notes: Vec<ShownClarification>,
    problems: Vec<ListedProblem>,
}

fn clarifications(service: &Service, site: &Overview) -> RequestResult<Response> {
    html(&ClarificationsPage {
        site,
        notes: service.clarifications()?,
        problems: service.problems().unwrap_or_default(),
    })
}

#[derive(Template)]
#[template(path = "web/organiser.html")]
struct OrganiserPage<'a> {
    site: &'a Overview,
    dashboard: Dashboard,
    problems: Vec<ListedProblem>,
}

fn organiser(service: &Service, site: &Overview) -> RequestResult<Response> {
    html(&OrganiserPage {
        site,
        dashboard: service.dashboard()?,
        problems: service.problems()?,
    })
}

#[derive(Template)]
#[template(path = "web/rejudge.html")]
struct RejudgePage<'a> {
    site: &'a Overview,
    preview: RejudgePreview,
}

async fn rejudge(caller: Caller, path: Path<String>) -> Response {
    let id = id(path);
    page(caller, move |service, site| {
        html(&RejudgePage {
            site,
            preview: service.preview(id)?,
        })
    })
    .await
}
