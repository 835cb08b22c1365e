//! Statements and editorials: found, parsed into one model, and rendered.
//!
//! `markdown`, `latex` and `raw_html` each parse a format into [`document`]'s
//! nodes. `terminal` and `html` render the nodes, whatever they were parsed from.

mod assets;
pub mod document;
mod file;
#[cfg(feature = "web")]
pub mod html;
mod latex;
mod markdown;
mod outline;
mod raw_html;
pub mod terminal;

pub(super) use self::file::latex_title;
pub use self::file::{Statement, StatementFormat, editorial, statement};
