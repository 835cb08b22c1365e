//! cairn, a competitive-programming judge and grader.
//!
//! [`Cairn`] opens a problem, judges a source, generates tests and stress-tests.
//! All else is in the `cairn` command; `docs/architecture.md` is a map of the code.

mod api;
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

pub use api::{
    Cairn, Counterexample, Error, Judgement, Problem, StressOptions, StressResult, TestResult,
};
pub use base::model::Verdict;
pub use cli::main;
