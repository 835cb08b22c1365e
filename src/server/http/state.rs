//! What every request's handler is given: the server's shared state, and the connection's addresses.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::sync::Semaphore;

use crate::server::contest::Contest;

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
    /// Hashing a password takes a core and 19 MiB. One at a time leaves the rest for pages.
    pub hashing: Arc<Semaphore>,
    /// Writes may take only half of the threads, so that a slow disk never stops pages.
    pub writing: Arc<Semaphore>,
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
