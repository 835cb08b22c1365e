//! What a release promised: flags, JSON, exit codes, stored files, routes and queue messages.
//!
//! The files in `snapshots/` were recorded from a released binary, and are never
//! edited. A new flag, field or route passes them. To promise it too, give it a
//! test with a snapshot of its own, and record that by running it with `INSTA_UPDATE=always`.

#[cfg(feature = "web")]
mod api;
#[cfg(feature = "web")]
mod contest;
#[cfg(feature = "web")]
mod database;
mod exchange;
mod flags;
mod generate;
mod generator_1;
mod grade;
mod judge;
#[cfg(feature = "web")]
mod listen;
#[cfg(feature = "web")]
mod pages;
mod practice;
mod problems;
#[cfg(all(feature = "queue", feature = "web"))]
mod queue;
mod snapshot;
mod stress;
#[cfg(feature = "web")]
mod submit;
mod verify;
