//! cairn, a competitive-programming judge and grader.
//!
//! The promised interface is the command line and its JSON; see the README.
//! Modules are listed by layer, and each imports only from layers above its
//! own (`docs/architecture.md`).

// Words
mod diagnostic;
mod folders;
mod model;
mod rng;
mod text;

// Parts
mod archive;
mod cache;
mod sandbox;
mod spec;

// Things
mod package;
mod toolchain;

// Steps
mod check;
mod harness;

// Core
mod judge;
mod testset;

// Jobs
mod complexity;
#[cfg(feature = "web")]
mod contest;
mod exchange;
mod grade;
mod mutate;
mod practice;
mod prepare;
mod stress;
mod verify;

// Faces
mod cli;
#[cfg(feature = "queue")]
mod queue;
mod report;
#[cfg(feature = "web")]
mod web;

pub use cli::main;
