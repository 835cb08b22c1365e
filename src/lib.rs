//! cairn, a competitive-programming judge and grader.

mod base;
mod cli;
mod grade;
mod judge;
mod language;
mod practice;
mod problem;
#[cfg(feature = "queue")]
mod queue;
mod sandbox;
mod search;
#[cfg(feature = "web")]
mod server;
mod setter;
mod spec;
mod testset;

pub use cli::main;
