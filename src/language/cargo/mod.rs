//! Gives a Rust source the crates of its own Cargo project, or those that the config file provides.
//!
//! Cargo builds only libraries, as trusted code. The source itself is compiled in the sandbox
//! like any other, and Cargo never reads a word of a submission.

pub(super) mod call;
pub(super) mod crates;
pub(super) mod graph;
pub(super) mod names;
pub mod project;
mod provider;
mod wire;

pub(super) use self::crates::CargoFailure;
pub(super) use self::provider::{Cargo, project_for, with_advice};
pub(super) use self::wire::Package;
