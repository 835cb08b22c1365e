//! What every request's handler is given: the server's shared state, and the connection's addresses.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::sync::{Mutex, MutexGuard, Semaphore};
use tokio::time::{Instant, sleep_until};

use crate::server::contest::Contest;

/// So at most 500 event streams a second get a turn, and as many pages are fetched in reply.
const TURN: Duration = Duration::from_millis(2);

pub struct Site {
    pub contest: Arc<Contest>,
    /// Host names that lead here, besides `localhost` and the machine's own addresses.
    pub host_names: Vec<String>,
    pub source_bytes: usize,
}

pub struct Server {
    pub site: Site,
    /// Cookies ignore ports, so two servers on one machine need two names.
    pub cookie_name: String,
    /// Passwords are hashed one at a time. Those who wait for that must not hold a thread.
    pub hashing: Arc<Semaphore>,
    /// Writes may take only half of the threads, so that a slow disk never stops pages.
    pub writing: Arc<Semaphore>,
    pub turns: Turns,
}

/// Lets one through at a time, in the order of asking, and not too often.
#[derive(Default)]
pub struct Turns {
    last_began: Mutex<Option<Instant>>,
}

/// The next waits until this is dropped.
pub type Turn<'a> = MutexGuard<'a, Option<Instant>>;

impl Turns {
    pub async fn take(&self) -> Turn<'_> {
        let (mut last_began, now) = (self.last_began.lock().await, Instant::now());
        let start = last_began.map_or(now, |last| now.max(last + TURN));
        sleep_until(start).await;
        *last_began = Some(start);
        last_began
    }
}

/// The two ends of a connection.
#[derive(Clone, Copy)]
pub struct Endpoints {
    pub local: Option<IpAddr>,
    pub remote: IpAddr,
}

impl Connected<IncomingStream<'_, tokio::net::TcpListener>> for Endpoints {
    fn connect_info(stream: IncomingStream<'_, tokio::net::TcpListener>) -> Self {
        _ = stream.io().set_nodelay(true);
        let local = stream
            .io()
            .local_addr()
            .ok()
            .map(|address| address.ip().to_canonical());
        Self {
            local,
            remote: stream.remote_addr().ip().to_canonical(),
        }
    }
}
