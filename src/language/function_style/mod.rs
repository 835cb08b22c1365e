//! Wraps a function-style source in a program that reads its arguments and prints its result.
//!
//! The user's file keeps its name and its line numbers, so compilers and
//! tracebacks point at the user's own lines. The driver keeps standard output
//! to itself: what the solution prints goes to stderr. See `docs/function-style.md`.

mod callee;
mod check_input;
mod class;
mod codegen;
mod cpp;
mod declarations;
mod explicit_this;
mod inference;
mod java;
mod javascript;
mod outline;
mod python;
mod rust;
mod signature;
mod starter;
mod wrap;

pub use callee::{Callee, ParameterNote};
pub use outline::Outline;
pub use signature::Signature;
#[cfg(feature = "web")]
pub use starter::has_function_style;
pub use starter::{function_starter, program_starter};
pub use wrap::wrap;
