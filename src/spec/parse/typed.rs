//! An expression with its type and its place in the spec.

use crate::spec::expr::Expr;
use crate::spec::grammar::{Span, VarId};

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ValueType {
    /// With this many decimals.
    Number(u32),
    Truth,
    /// A letter or word of this variable's.
    Symbol(VarId),
    Quoted(String),
    /// A whole array or string, which has no value of its own.
    Sequence(VarId),
    /// A named tree or graph, by the variable that counts its edges.
    Graph(VarId),
}

#[derive(Clone, Debug)]
pub struct Typed {
    pub expr: Expr,
    pub kind: ValueType,
    pub at: Span,
}
