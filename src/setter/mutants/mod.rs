//! Measures a test set by the small mistakes that it catches, and strengthens it.
//!
//! A mutant is an accepted solution with one slip in it. One that passes every
//! test shows a gap in the tests, unless no input at all can tell it apart.

mod equivalent;
mod harden;
pub mod report;
mod survey;
mod trial;

pub use self::harden::{Effort, Hardening, Outcome, harden};
pub use self::survey::{Mutant, Options, Survey, survey};
pub use crate::search::mutation::Kind;
