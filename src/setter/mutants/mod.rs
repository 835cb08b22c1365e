//! Measures a test set by the small mistakes that it catches, and strengthens it.
//!
//! A mutant is an accepted solution with one slip in it. One that passes every
//! test shows a gap in the tests, unless no input at all can tell it apart.

mod equivalent;
mod harden;
mod json;
mod killing_tests;
pub mod report;
mod score;

pub use self::harden::{HardenOptions, harden};
pub use self::json::{HardenReport, HardenResult, MutantReport};
pub use self::score::{MutantOptions, score};
