//! Parses a solution and lists the small changes that could be made to it.
//!
//! Working on the syntax tree keeps changes out of comments, strings and type
//! arguments, where `<` is no comparison.

mod edit;
#[cfg(feature = "analysis")]
mod enumerate;
mod grammar;
#[cfg(feature = "analysis")]
mod rules;

pub use self::edit::{Mutation, MutationKind, one_line};
#[cfg(feature = "analysis")]
pub use self::enumerate::parse_into_macros;
pub use self::grammar::Grammar;
use crate::base::diagnostic::Result;

/// Every distinct mutation of `source`, in the order of the text; `None` if there are more than `limit`.
#[cfg(feature = "analysis")]
pub fn mutations(grammar: Grammar, source: &str, limit: usize) -> Result<Option<Vec<Mutation>>> {
    Ok(enumerate::mutations(grammar, source, limit))
}

#[cfg(not(feature = "analysis"))]
pub fn mutations(_: Grammar, _: &str, _: usize) -> Result<Option<Vec<Mutation>>> {
    Err(crate::base::diagnostic::Diagnostic::missing_feature(
        "analysis",
    ))
}
