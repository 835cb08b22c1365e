//! The routes under `/api/organiser`.

use std::sync::Arc;

use axum::extract::Path;
use axum::routing::{get, post};
use axum::{Json, Router};
use serde::Deserialize;

use super::handling::{act, query, respond};
use super::reply::{self, Field};
use super::state::Server;
use crate::server::contest::service::{ClockChange, RejudgeScope};

type Id = Path<i64>;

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

pub fn routes() -> Router<Arc<Server>> {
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
