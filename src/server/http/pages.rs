//! The pages: each fills one template with what the service returns, and changes nothing.

use std::sync::Arc;

use askama::Template;
use axum::Router;
use axum::extract::{Path, Query};
use axum::http::StatusCode;
use axum::response::{Html, IntoResponse, Redirect, Response};
use axum::routing::get;
use serde::Deserialize;

use super::api::FullProblem;
use super::assets;
use super::caller::{Caller, status_and_message};
use super::chart::Chart;
use super::compiler_errors::MarkedSource;
use super::state::Server;
use super::wording::{Amount, Counted, Fraction, Message, Milliseconds, Toned};
use crate::base::diagnostic::Diagnostic;
use crate::base::model::{MemoryFault, Verdict};
use crate::server::contest::schedule::Phase;
use crate::server::contest::service::{
    Dashboard, ListedProblem, ListedSubmission, Overview, RejudgePreview, ScoreboardPart,
    ScoreboardQuery, ShownClarification, ShownSubmission, ShownTrial, SubmissionFilter,
    SubmissionList, SubmissionStatus, TrialStatus,
};
use crate::server::contest::{
    Cell, Clock, OfferedLanguage, PasswordSlip, RequestError, RequestResult, Row, Scoring, Service,
    SourceFile,
};

pub fn routes() -> Router<Arc<Server>> {
    Router::new()
        .route("/", get(start_page))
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
        .route(
            "/organiser/passwords",
            get(|caller| page(caller, passwords)),
        )
        .merge(assets::routes())
        .fallback(|caller| {
            page(caller, |_, _| {
                Err(RequestError::NotFound(
                    "There is no page at this address.".into(),
                ))
            })
        })
}

/// For an address that the framework could not read.
pub async fn bad_address(caller: Caller, words: String) -> Response {
    page(caller, |_, site| {
        error_page(site, StatusCode::BAD_REQUEST, words)
    })
    .await
}

fn error_page(site: &Overview, status: StatusCode, words: String) -> RequestResult<Response> {
    let page = html(&ErrorPage {
        site,
        status,
        words,
    })?;
    Ok((status, page).into_response())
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
                    error_page(&site, status, words)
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
    /// Whether the browser still holds a session that the server has ended.
    logged_out: bool,
}

#[derive(Template)]
#[template(path = "web/home.html")]
struct Home<'a> {
    site: &'a Overview,
    /// `None` until the viewer's contest starts.
    problems: Option<Vec<ListedProblem>>,
}

async fn start_page(caller: Caller) -> Response {
    let logged_out = caller.token.as_ref().is_some_and(|token| !token.is_empty());
    page(caller, move |service, site| match site.user {
        Some(_) => home(service, site),
        None => html(&Welcome { site, logged_out }),
    })
    .await
}

fn home(service: &Service, site: &Overview) -> RequestResult<Response> {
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
    /// What has been said of this problem.
    notes: Vec<ShownClarification>,
    trial: Option<ShownTrial>,
    earlier: Option<EarlierSubmission>,
}

/// One to start from.
struct EarlierSubmission {
    language: String,
    file: SourceFile,
    message: String,
}

impl ProblemPage<'_> {
    /// The compiler's errors for the editor, in the submission that it opens or else the last trial.
    fn marks(&self) -> Option<String> {
        let (file, message) = match (&self.earlier, &self.trial) {
            (Some(earlier), _) => (&earlier.file, &earlier.message),
            (_, Some(trial)) => (&trial.main_file, &trial.message),
            _ => return None,
        };
        if message.is_empty() {
            return Some(String::new());
        }
        Some(MarkedSource::new(file, message).json())
    }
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
        let trial = service.latest_trial(&label)?;
        let mut notes = service.clarifications()?;
        notes.retain(|it| it.problem.as_ref() == Some(&problem.facts.label));
        notes.retain(|it| it.public || !site.is_organiser());
        let mine = SubmissionFilter {
            problem: Some(label),
            user: site.user.as_ref().map(|user| user.id),
            ..SubmissionFilter::default()
        };
        let recent = service
            .submissions(&mine)?
            .submissions
            .into_iter()
            .take(5)
            .collect();
        let mut earlier = None;
        if let Some(id) = query.from {
            let shown = service.submission(id)?;
            let main_file = service.files(id)?.into_iter().next();
            earlier = main_file.map(|file| EarlierSubmission {
                language: shown.summary.language,
                message: shown.message,
                file,
            });
        }
        html(&ProblemPage {
            site,
            problem,
            languages: service.languages()?,
            recent,
            notes,
            trial,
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
    problems: Vec<ListedProblem>,
}

async fn submissions(caller: Caller, Query(filter): Query<SubmissionFilter>) -> Response {
    page(caller, |service, site| {
        html(&SubmissionsPage {
            site,
            page: service.submissions(&filter)?,
            filter,
            problems: service.problems().unwrap_or_default(),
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
    part: ScoreboardPart,
    chart: Option<Chart>,
    query: ScoreboardQuery,
}

impl ScoreboardPage<'_> {
    /// The page's own, with the viewer's above or below them if it is on another page.
    fn rows(&self) -> Vec<&Row> {
        let mut rows: Vec<_> = self.part.board.rows.iter().collect();
        if let Some(own) = &self.part.own_row
            && self.query.find.is_empty()
            && !rows.iter().any(|row| row.user == own.user)
        {
            rows.insert(rows.partition_point(|row| row.rank <= own.rank), own);
        }
        rows
    }

    fn address_of(&self, page: usize) -> String {
        let Ok(find) = askama::filters::urlencode_strict(&self.query.find);
        let unfrozen = self.query.unfrozen;
        let mut address = format!("/scoreboard?page={page}&unfrozen={unfrozen}&find={find}");
        if let Some(category) = &self.query.category {
            let Ok(category) = askama::filters::urlencode_strict(category);
            address += &format!("&category={category}");
        }
        address
    }

    fn is_viewer(&self, row: &Row) -> bool {
        self.site
            .user
            .as_ref()
            .is_some_and(|user| user.id == row.user)
    }

    fn just_revealed(&self, row: &Row, cell: &Cell) -> bool {
        self.part.board.last_revealed.is_some_and(|position| {
            position.user == row.user && std::ptr::eq(cell, &row.cells[position.column])
        })
    }
}

async fn scoreboard(caller: Caller, Query(query): Query<ScoreboardQuery>) -> Response {
    page(caller, move |service, site| {
        let part = service.scoreboard_page(&query)?;
        html(&ScoreboardPage {
            site,
            chart: Chart::of(&part),
            part,
            query,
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

impl ClarificationsPage<'_> {
    fn problem_name(&self, label: &str) -> &str {
        let problem = self.problems.iter().find(|it| it.label == label);
        problem.map_or("", |it| &it.name)
    }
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
#[template(path = "web/passwords.html")]
struct PasswordsPage<'a> {
    site: &'a Overview,
    slips: Vec<PasswordSlip>,
}

fn passwords(service: &Service, site: &Overview) -> RequestResult<Response> {
    html(&PasswordsPage {
        site,
        slips: service.password_slips()?,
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
