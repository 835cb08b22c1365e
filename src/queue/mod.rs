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
mod error;
mod executor;
mod messages;
mod object_store;
mod order_fetcher;
mod order_router;
mod problem_download;
mod problem_upload;
mod speed;
mod wire;
mod worker;
mod worker_registry;

pub use self::address::Address;
pub use self::executor::QueueExecutor;
pub use self::worker::Worker;

/// The time of day. Equal warnings are shown once, so this sets one outage apart from the next.
fn time_of_day() -> String {
    jiff::ZonedDateTime::now().strftime("%T").to_string()
}
