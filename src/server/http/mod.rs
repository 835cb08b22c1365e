//! The contest server over HTTP: a JSON API under `/api`, and pages.
//!
//! Pages only read. Every change goes through the API, from their script or from
//! `cairn submit`. Both get their facts from a `contest::Service` and nowhere else.

mod api;
mod assets;
mod caller;
mod chart;
mod clics;
pub mod companion;
mod compiler_errors;
mod events;
mod filter_links;
mod guard;
mod handling;
mod organiser_api;
mod pages;
mod reply;
mod state;
mod wording;

use std::net::{SocketAddr, TcpListener};
use std::sync::Arc;

use axum::{Router, middleware};
use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};
use tokio::sync::Semaphore;

pub use self::state::Site;
use self::state::{Endpoints, Server, Turns};
use crate::base::diagnostic::{Diagnostic, Result};

/// Requests that may use the database at once. Others wait their turn.
const REQUEST_THREADS: usize = 16;
const OPEN_FILES: u64 = 16_384;
/// Converting a formula recurses.
const STACK_BYTES: usize = 16 << 20;

pub fn bind(address: SocketAddr) -> Result<TcpListener> {
    TcpListener::bind(address).map_err(|error| {
        let fix = match error.kind() {
            std::io::ErrorKind::AddrNotAvailable => "give --bind one of this machine's addresses",
            _ => "choose another with --port; 0 picks a free one",
        };
        Diagnostic::input(format!("can't listen on {address}"))
            .cause(error)
            .fix(fix)
    })
}

/// Answers requests until the process ends.
pub fn serve(listener: TcpListener, site: Site) -> Result<()> {
    raise_open_file_limit();
    let run = || {
        let cookie_name = format!("cairn-{}", listener.local_addr()?.port());
        let server = Arc::new(Server {
            site,
            cookie_name,
            hashing: Arc::new(Semaphore::new(1)),
            writing: Arc::new(Semaphore::new(REQUEST_THREADS / 2)),
            turns: Turns::default(),
        });
        let routes = Router::new()
            .nest("/api", api::routes(server.site.source_bytes))
            .merge(clics::routes())
            .merge(pages::routes())
            .layer(middleware::from_fn_with_state(server.clone(), guard::check))
            .with_state(server);
        let mut runtime = tokio::runtime::Builder::new_multi_thread();
        runtime
            .worker_threads(2)
            .max_blocking_threads(REQUEST_THREADS)
            .thread_stack_size(STACK_BYTES);
        listener.set_nonblocking(true)?;
        runtime.enable_all().build()?.block_on(async {
            let listener = tokio::net::TcpListener::from_std(listener)?;
            axum::serve(
                listener,
                routes.into_make_service_with_connect_info::<Endpoints>(),
            )
            .await
        })
    };
    run().map_err(|error| Diagnostic::judge("the server stopped").cause(error))
}

/// A class's browsers hold more connections than the usual soft limit allows.
fn raise_open_file_limit() {
    let Rlimit { current, maximum } = getrlimit(Resource::Nofile);
    let wanted = current.map(|current| current.max(OPEN_FILES.min(maximum.unwrap_or(u64::MAX))));
    _ = setrlimit(
        Resource::Nofile,
        Rlimit {
            current: wanted,
            maximum,
        },
    );
}
