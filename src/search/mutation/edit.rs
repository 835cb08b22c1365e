//! One small change to a source.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MutationKind {
    Comparison,
    Bound,
    Constant,
    Operator,
    /// A narrower number type in one place.
    Type,
    /// A narrower number type wherever the wider one stands.
    Types,
    Statement,
}

/// New text for a span of the source.
pub struct Edit {
    pub kind: MutationKind,
    pub span: Range<usize>,
    pub text: String,
}

/// With each run of blanks as one space, so that reformatting changes nothing.
pub fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// One mutant's text, and the change as a one-line diff.
#[derive(Clone, Debug)]
pub struct Mutation {
    pub kind: MutationKind,
    pub line_number: usize,
    pub line: String,
    pub becomes: String,
    pub text: String,
}
