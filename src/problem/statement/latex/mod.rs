//! Parses the LaTeX that problem statements usually use.
//!
//! It is no TeX engine. An unknown command is dropped and its arguments are kept,
//! so the words survive.

mod parser;
mod preprocess;
pub mod scanner;
pub mod symbols;

pub use self::parser::parse;
