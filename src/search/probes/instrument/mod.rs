//! Writes probes into a source's text. Each wraps an expression and leaves its meaning alone.

mod c;
mod literals;
mod python;
mod rewriter;
mod rust;

use self::rewriter::{Rewriter, walk};
use super::site::{Detail, Instrumented};
use crate::language::syntax::Syntax;
use crate::search::mutation::{Grammar, parse_into_macros};

/// A source with more is a pasted library or a table, and would take too long to compile.
const MAX_SITES: usize = 5000;

pub fn instrument(syntax: Syntax, text: &str, detail: Detail) -> Option<Instrumented> {
    let tree = match syntax {
        Syntax::C | Syntax::Cpp => Grammar::Cpp.parse(text.as_bytes())?,
        Syntax::Python => Grammar::Python.parse(text.as_bytes())?,
        Syntax::Rust => parse_into_macros(text)?,
        _ => return None,
    };
    let root = tree.root_node();
    let mut rewriter = Rewriter::new(text, detail);
    match syntax {
        Syntax::Python => walk(root, |node| python::visit(&mut rewriter, node)),
        Syntax::Rust => rust::instrument(&mut rewriter, root)?,
        _ => c::instrument(&mut rewriter, root),
    }
    let (probed, sites) = rewriter.finish();
    let (constants, strings) = literals::collect(root, text);
    (sites.len() <= MAX_SITES).then_some(Instrumented {
        text: probed,
        sites,
        constants,
        strings,
    })
}
