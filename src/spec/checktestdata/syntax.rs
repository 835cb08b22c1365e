//! A parsed script.

use std::cmp::Ordering;

use super::value::Value;

/// The line of the script, and what is wrong on it.
pub type SyntaxError = (usize, String);

pub struct Program {
    pub commands: Vec<Command>,
    /// The variables' names. Elsewhere a variable is an index into this.
    pub names: Vec<String>,
}

pub struct Command {
    pub line: usize,
    pub action: Action,
}

pub enum Action {
    Eof,
    Int(Range, Option<Place>),
    Float {
        range: Range,
        decimals: Option<Range>,
        into: Option<Place>,
        /// Whether it must have an exponent, or must not.
        is_scientific: Option<bool>,
    },
    /// Also `SPACE` and `NEWLINE`.
    String(Expr),
    Regex(Expr, Option<Place>),
    Assert(Test),
    Set(Vec<(Place, Expr)>),
    Unset(Vec<usize>),
    Loop(Box<Loop>),
    If(Test, Vec<Command>, Vec<Command>),
}

/// The least and the greatest.
pub type Range = [Expr; 2];

pub struct Loop {
    pub counter: Option<Place>,
    pub bound: Bound,
    pub separator: Option<Command>,
    pub body: Vec<Command>,
}

pub enum Bound {
    Count(Expr),
    While(Test),
}

/// A variable, or one item of it.
pub struct Place {
    pub variable: usize,
    pub indices: Vec<Expr>,
}

pub enum Expr {
    Literal(Value),
    Read(Place),
    Length(Box<Expr>),
    /// Operators of one precedence, taken from the left.
    Chain(Box<Expr>, Vec<(char, Expr)>),
}

pub enum Test {
    Not(Box<Test>),
    /// Taken from the left; `true` stands for `&&`, and `false` for `||`.
    Chain(Box<Test>, Vec<(bool, Test)>),
    Compare(Expr, fn(Ordering) -> bool, Expr),
    IsEof,
    Match(Expr),
    Unique(Vec<usize>),
    InArray(Expr, usize),
}
