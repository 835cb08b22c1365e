//! One description of a problem's input that validates, generates and shrinks.
//!
//! Whatever comes out of this module as an [`Instance`] meets its spec, and
//! the same spec, request and seed give the same bytes on every machine: all
//! arithmetic is on whole numbers, and work is bounded by steps, not by time.
//! `docs/spec.md` describes the language.

pub mod bounds;
pub mod calls;
mod change;
pub mod checktestdata;
mod date;
pub mod draft;
mod draw;
mod enumerate;
mod expr;
mod fill;
mod filter;
mod grammar;
mod graph;
mod instance;
mod measures;
mod mismatch;
mod neighbours;
mod number;
mod parse;
mod parsed;
mod polygon;
mod property;
mod read;
pub mod report;
mod request;
mod shape;
mod shrink;
mod state;
#[cfg(test)]
mod tests;
mod validator;

pub use self::change::{Change, ChangeKind};
pub use self::instance::Instance;
pub use self::measures::{Measure, MeasureKind};
pub use self::parsed::Spec;
pub use self::request::{DrawRequest, Size};
pub use self::shape::Shape;
pub use self::shrink::CandidateResult;

/// Raised whenever the same spec, request and seed may draw other bytes.
pub const GENERATOR_VERSION: u32 = 1;
