//! Streams the event feed.

use std::convert::Infallible;
use std::sync::Arc;
use std::time::{Duration, Instant};

use axum::Extension;
use axum::body::Body;
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use futures_util::stream;
use tokio::sync::{OwnedSemaphorePermit, Semaphore};

use super::reader::{Reader, error};
use crate::server::contest::service::clics::Feed;

/// Of callers outside the jury, who must not be able to crowd it out.
const MAX_OPEN: usize = 16;
const LOOK_EVERY: Duration = Duration::from_secs(1);
const KEEP_ALIVE: Duration = Duration::from_secs(30);

#[derive(Clone)]
pub struct OpenFeeds(Arc<Semaphore>);

impl Default for OpenFeeds {
    fn default() -> Self {
        Self(Arc::new(Semaphore::new(MAX_OPEN)))
    }
}

struct Stream {
    reader: Reader,
    /// `None` once the last event is sent.
    feed: Option<Feed>,
    follows: bool,
    is_behind: bool,
    _permit: Option<OwnedSemaphorePermit>,
}

impl Stream {
    /// Waits for events. It ends too when the reader loses the right to read.
    async fn next(mut self) -> Option<(Result<String, Infallible>, Self)> {
        let began = Instant::now();
        loop {
            let mut feed = self.feed.take()?;
            if !self.is_behind {
                tokio::time::sleep(LOOK_EVERY).await;
            }
            let step = self.reader.view(|view| Ok((feed.next_batch(view)?, feed)));
            let (batch, feed) = step.await.ok()?;
            self.is_behind = batch.is_partial;
            self.feed = (batch.is_partial || (self.follows && !batch.is_last)).then_some(feed);
            if !batch.lines.is_empty() {
                return Some((Ok(batch.lines), self));
            }
            if began.elapsed() > KEEP_ALIVE {
                return Some((Ok("\n".into()), self));
            }
        }
    }
}

pub async fn open(
    reader: Reader,
    Extension(OpenFeeds(open)): Extension<OpenFeeds>,
    query: &[(String, String)],
) -> Response {
    let follows = match query {
        [] => true,
        [(name, value)] if name == "stream" && value.parse::<bool>().is_ok() => value == "true",
        _ => {
            let words = "The feed always starts at the beginning, and takes only stream=false.";
            return error(StatusCode::BAD_REQUEST, words);
        }
    };
    let is_jury = reader.ask(|_, service| {
        service
            .clics()
            .and_then(|_| Ok(service.overview()?.is_organiser()))
    });
    let permit = match (is_jury.await, open.try_acquire_owned()) {
        (Err(refusal), _) => return *refusal,
        (Ok(true), _) => None,
        (Ok(false), Ok(permit)) => Some(permit),
        (Ok(false), Err(_)) => {
            let words = format!("Only {MAX_OPEN} feeds may be open at once, besides the jury's.");
            return error(StatusCode::TOO_MANY_REQUESTS, &words);
        }
    };
    let first = Stream {
        reader,
        feed: Some(Feed::default()),
        follows,
        is_behind: true,
        _permit: permit,
    };
    let headers = [
        (header::CONTENT_TYPE.as_str(), "application/x-ndjson"),
        // Or nginx would hold events back.
        ("x-accel-buffering", "no"),
    ];
    (
        headers,
        Body::from_stream(stream::unfold(first, Stream::next)),
    )
        .into_response()
}
