//! cairn, a competitive-programming judge and grader.
//!
//! [`Cairn`] opens a problem, judges a source, generates tests and stress-tests.
//! All else is in the `cairn` command; `docs/architecture.md` is a map of the code.

// What only a missing feature would use is not worth a condition of its own.
#![cfg_attr(
    not(all(
        feature = "analysis",
        feature = "grade",
        feature = "queue",
        feature = "web"
    )),
    allow(dead_code, unused_imports)
)]

mod api;
mod base;
mod cli;
#[cfg(feature = "grade")]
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
