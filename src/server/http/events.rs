//! `GET /api/events`: server-sent events that say when what the caller sees has changed.
//!
//! Any write wakes every stream. They then take turns to look, which bounds the work and
//! spreads out the pages that are fetched in reply. A look queues for a thread as pages do,
//! so the turns slow down when the server is busy. One's own work does not wait for a turn.

use std::convert::Infallible;
use std::pin::pin;
use std::time::Duration;

use axum::response::sse::{Event, Sse};
use axum::response::{IntoResponse, Response};
use futures_util::future::{Either, select};
use futures_util::stream;
use serde::Serialize;
use tokio::time::{Instant, sleep, timeout_at};

use super::caller::Caller;
use super::reply;
use super::state::{Turn, Turns};
use crate::server::contest::service::{Signals, Versions};

/// An event is sent at least this often, so that both ends notice a dead connection.
const HEARTBEAT: Duration = Duration::from_secs(20);
/// Between two looks of one stream.
const PAUSE: Duration = Duration::from_millis(200);
const RECONNECT: Duration = Duration::from_secs(2);

#[derive(Serialize)]
struct Change<'a> {
    now: i64,
    #[serde(flatten)]
    versions: &'a Versions,
}

struct Watcher {
    caller: Caller,
    last: Option<Look>,
    sent_at: Instant,
}

struct Look {
    now: i64,
    user: Option<i64>,
    is_organiser: bool,
    versions: Versions,
    signals: Signals,
}

pub async fn stream(caller: Caller) -> Response {
    let watcher = Watcher {
        caller,
        last: None,
        sent_at: Instant::now(),
    };
    let events = stream::unfold(watcher, async |mut watcher| {
        let event = watcher.next_event().await?;
        Some((Ok::<_, Infallible>(event), watcher))
    });
    // Or nginx would hold the events back.
    ([("x-accel-buffering", "no")], Sse::new(events)).into_response()
}

impl Watcher {
    /// `None` ends the stream. A browser then connects again, as whoever it is by now.
    async fn next_event(&mut self) -> Option<Event> {
        loop {
            let server = self.caller.server.clone();
            let turn = self.wait(&server.turns).await;
            let look = self.look().await?;
            drop(turn);
            let last = self.last.take();
            if last.as_ref().is_some_and(|last| last.user != look.user) {
                return None;
            }
            let look = self.last.insert(look);
            let is_news = last.is_none_or(|last| last.versions.differ_from(&look.versions));
            if is_news || self.sent_at.elapsed() >= HEARTBEAT {
                self.sent_at = Instant::now();
                let change = reply::versioned(Change {
                    now: look.now,
                    versions: &look.versions,
                });
                let event = Event::default().retry(RECONNECT).event("change");
                return event.json_data(change).ok();
            }
        }
    }

    async fn wait<'a>(&mut self, turns: &'a Turns) -> Option<Turn<'a>> {
        let last = self.last.as_mut()?;
        let Signals {
            writes,
            own_work,
            moment,
        } = &mut last.signals;
        let until_moment = moment.map(|at| Duration::from_millis((at - last.now) as u64 + 1));
        let until_heartbeat = HEARTBEAT.saturating_sub(self.sent_at.elapsed());
        let patience = until_heartbeat.min(until_moment.unwrap_or(HEARTBEAT));
        let deadline = Instant::now() + patience;
        sleep(PAUSE).await;
        let turn = async {
            _ = timeout_at(deadline, writes.changed()).await;
            if last.is_organiser {
                return None;
            }
            Some(turns.take().await)
        };
        match select(pin!(own_work.changed()), pin!(turn)).await {
            Either::Left(_) => None,
            Either::Right((turn, _)) => turn,
        }
    }

    async fn look(&self) -> Option<Look> {
        let watched = self.caller.clone().on_thread(|_, service| {
            let (site, signals) = service.watch().ok()?;
            Some(Look {
                now: site.now,
                user: site.user.as_ref().map(|user| user.id),
                is_organiser: site.is_organiser(),
                versions: site.versions,
                signals,
            })
        });
        watched.await.flatten()
    }
}
