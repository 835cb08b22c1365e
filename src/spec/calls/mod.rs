//! Specs for the arguments of a function, or for the calls to a class, as LeetCode has them.
//!
//! Such a spec draws text in which `NAME =` stands before each argument and `NAME()` before each
//! call. [`Interface::to_json`] turns that into the site's form, and [`draft`] writes such a spec
//! from a page's constraints. The examples give the structure, so unlike `spec::draft` this has
//! none to search for. The two share their formulas, and how they read signs and write values.

mod constraint;
mod drafting;
mod interface;
mod plan;
mod sentences;
mod write;

pub use self::drafting::draft;
pub use self::interface::{Call, Interface, Node, Parameter};
