//! Judges on other machines, through NATS JetStream.
//!
//! A `sender` puts a problem and a source in the object store and an order in a
//! work-queue stream. A `worker` takes the order, stores its reply in a second
//! stream, and only then acknowledges it. An order is named by what it asks, so
//! one that is sent or delivered twice still has one reply.
//!
//! Everything stored can be made again by the sender. So whatever is lost, to
//! age or to a server that comes back empty, is simply sent again.

mod address;
mod connection;
mod consumer;
mod dispatcher;
mod messages;
mod object_store;
mod problem_download;
mod problem_upload;
mod sender;
mod speed;
mod worker;
mod worker_registry;

use std::sync::{Mutex, MutexGuard, PoisonError};

pub use self::address::Address;
pub use self::sender::QueueExecutor;
pub use self::worker::Worker;

/// A failure of the connection or the server, which may pass.
type Trouble = async_nats::Error;

/// The time of day. Equal warnings are shown once, so this sets one outage apart from the next.
fn clock() -> String {
    jiff::ZonedDateTime::now().strftime("%T").to_string()
}

fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
