//! A parsed spec: blocks of nodes over a table of variables.
//!
//! Every form of the language comes down to a few nodes. A matrix is a repeat
//! of arrays, a tree is a repeat of two vertices with a rule on top, and each
//! `require` sits right behind the last value that it needs. So the reader,
//! the writer and the generator each have little to tell apart.

pub use super::expr::{AccumulatorId, MAX_VALUES, VarId};
use super::expr::{Expr, Int};
use super::graph::GraphRules;
use crate::base::diagnostic::{Diagnostic, Place};

pub const ROOT: BlockId = 0;

pub type BlockId = usize;

/// Byte offsets in the spec's text.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub start: usize,
    pub end: usize,
}

impl Span {
    pub fn to(self, last: Self) -> Self {
        Self {
            start: self.start,
            end: last.end.max(self.start),
        }
    }
}

#[derive(Debug, Default)]
pub struct Grammar {
    pub source: String,
    pub origin: String,
    pub vars: Vec<Var>,
    pub blocks: Vec<Block>,
    pub accumulators: usize,
    pub subtasks: Vec<Subtask>,
    /// The repeat over independent test cases, and the variable that counts them.
    pub cases: Option<Cases>,
    /// Written text might read back another way, so what is generated has to be reread.
    pub is_ambiguous: bool,
    /// The exit code by which the reference says that an input is invalid.
    pub refusal_code: Option<u8>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Subtask {
    pub name: String,
    pub points: f64,
    /// As the spec has it; empty if there is none.
    pub condition: String,
}

#[derive(Clone, Copy, Debug)]
pub struct Cases {
    pub counter: VarId,
    pub body: BlockId,
}

#[derive(Debug, Default)]
pub struct Block {
    pub parent: Option<BlockId>,
    /// The repeat whose body this is. A branch and the root have none.
    pub repeat: Option<VarId>,
    pub nodes: Vec<Node>,
    /// The variables whose list starts afresh when this block does.
    pub lists: Vec<VarId>,
    pub accumulators: Vec<AccumulatorId>,
    /// Every variable in this block or below it.
    pub vars: Vec<VarId>,
    /// Each `var` of an outer block that is assigned in this block or below it.
    pub assigns: Vec<VarId>,
}

#[derive(Debug)]
pub enum Node {
    Literal(String, Span),
    EndLine(Span),
    Scalar(VarId),
    Sequence(VarId),
    /// A value that is worked out, and is no part of the input.
    Let(VarId, Expr),
    Repeat(Repeat),
    Choice(Choice),
    Require(Rule),
    /// Adds this row to those that `Expr::Fresh` refuses.
    Remember(AccumulatorId, Vec<VarId>),
    /// Takes an amount from what `Expr::Share` divides.
    Spend(AccumulatorId, Expr),
}

impl Node {
    pub fn scalar(&self) -> Option<VarId> {
        match self {
            Self::Scalar(var) => Some(*var),
            _ => None,
        }
    }
}

#[derive(Debug)]
pub struct Repeat {
    pub var: VarId,
    pub body: BlockId,
    pub until: Until,
    pub graph: Option<Graph>,
}

/// What ends a repeat.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Until {
    Counted,
    EndOfLine,
    EndOfFile,
    Line(String),
}

#[derive(Debug)]
pub struct Graph {
    pub vertices: Expr,
    /// The label of the first vertex.
    pub first: Int,
    pub ends: [VarId; 2],
    pub rules: GraphRules,
}

#[derive(Debug)]
pub struct Choice {
    pub var: VarId,
    pub branches: Vec<BlockId>,
    /// With a condition this is an `if`: the first branch when it holds, else the second.
    pub condition: Option<Expr>,
    /// A place in a binary tree: a node, or else `null`.
    pub is_slot: bool,
}

#[derive(Debug)]
pub struct Rule {
    pub condition: Expr,
    pub scope: Scope,
    pub at: Span,
}

/// When a rule applies.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Scope {
    pub subtask: Option<usize>,
    /// A hint steers the generator away from dead ends. It makes no input invalid.
    pub is_hint: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Value,
    Vertex,
    Derived,
    /// Holds the number of turns of a repeat.
    Turns,
    /// Holds the branch that a choice took.
    Branch,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Domain {
    /// Kept as a whole number of `10^-decimals`.
    Number { decimals: u32 },
    /// One of these whole numbers, which are sorted.
    Listed(Vec<Int>),
    /// Kept as an index. Letters are written with nothing between them.
    Letters(Vec<String>),
    /// Kept as an index.
    Words(Vec<String>),
    /// Kept as the days since 1970-01-01.
    Date { separator: u8 },
}

impl Domain {
    pub const INTEGER: Self = Self::Number { decimals: 0 };

    pub fn symbols(&self) -> Option<&[String]> {
        match self {
            Self::Letters(symbols) | Self::Words(symbols) => Some(symbols),
            _ => None,
        }
    }

    pub fn decimals(&self) -> u32 {
        if let Self::Number { decimals } = self {
            *decimals
        } else {
            0
        }
    }
}

#[derive(Clone, Debug)]
pub enum Count {
    Exact(Expr),
    /// The input does not state it.
    Between(Expr, Expr),
}

impl Count {
    pub fn most(&self) -> &Expr {
        match self {
            Self::Exact(most) | Self::Between(_, most) => most,
        }
    }

    pub fn least(&self) -> &Expr {
        match self {
            Self::Exact(least) | Self::Between(least, _) => least,
        }
    }

    pub fn is_free(&self) -> bool {
        matches!(self, Self::Between(..))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traits {
    pub distinct: bool,
    pub sorted: bool,
    pub descending: bool,
    /// Neither end is a space.
    pub trimmed: bool,
}

/// A bound that a rule puts on a variable, so that it is met by construction.
#[derive(Debug)]
pub struct Limit {
    pub scope: Scope,
    pub on_length: bool,
    pub is_upper: bool,
    pub bound: Expr,
}

/// An end of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum End {
    Low,
    High,
}

#[derive(Debug)]
pub struct Var {
    pub name: String,
    pub at: Span,
    pub role: Role,
    pub block: BlockId,
    /// The block in which its values make one list, as `sum` sees them.
    pub home: Option<BlockId>,
    pub domain: Domain,
    pub low: Expr,
    pub high: Expr,
    /// Bounds that hold whatever the other values are.
    pub hull: (Int, Int),
    /// The length of a sequence, or the turns of a repeat.
    pub count: Option<Count>,
    pub traits: Traits,
    pub limits: Vec<Limit>,
    /// Some length depends on it.
    pub is_size: bool,
    /// Changing it may change a length or a branch.
    pub is_structural: bool,
    /// The size whose items it points at, as `u: 1..n` does.
    pub points_into: Option<VarId>,
    /// A `var`, whose value changes with each assignment.
    pub is_state: bool,
    /// It uses up a range that later turns need, so it is drawn near this end.
    pub paced_from: Option<End>,
    /// The later values that its bounds name.
    pub bounded_by: Vec<VarId>,
}

impl Var {
    pub fn is_sequence(&self) -> bool {
        self.role == Role::Value && self.count.is_some()
    }

    pub fn is_text(&self) -> bool {
        self.is_sequence() && matches!(self.domain, Domain::Letters(_))
    }

    pub fn is_written(&self) -> bool {
        matches!(self.role, Role::Value | Role::Vertex)
    }

    /// Whether it sets a length: as a number in the input, or as a length that the input leaves unsaid.
    pub fn sets_length(&self) -> bool {
        self.count
            .as_ref()
            .map_or(self.is_size && self.role == Role::Value, Count::is_free)
    }

    /// Whether its values can change while every length and branch stays.
    pub fn is_content(&self) -> bool {
        self.is_written() && !self.is_structural
    }

    /// The index of the space in its alphabet, if neither end may be one.
    pub fn trimmed_space(&self) -> Option<Int> {
        let symbols = self.domain.symbols().filter(|_| self.traits.trimmed)?;
        symbols
            .iter()
            .position(|symbol| symbol == " ")
            .map(|index| index as Int)
    }
}

impl Grammar {
    pub fn text(&self, at: Span) -> &str {
        self.source.get(at.start..at.end).unwrap_or_default()
    }

    pub fn place(&self, at: Span) -> Place {
        Place {
            file: self.origin.clone(),
            ..Place::of_offset(&*self.source, at.start)
        }
    }

    pub fn error(&self, at: Span, message: impl Into<String>) -> Diagnostic {
        Diagnostic::input(message).at(self.place(at))
    }

    /// `block`, its parent, and so on up to the root.
    pub fn chain(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        std::iter::successors(Some(block), |&block| self.blocks[block].parent)
    }

    pub fn is_within(&self, inner: BlockId, outer: BlockId) -> bool {
        self.chain(inner).any(|block| block == outer)
    }

    /// The repeats that lie between `inner` and `outer`, innermost first.
    pub fn repeats_between(&self, inner: BlockId, outer: BlockId) -> Vec<VarId> {
        let blocks = self.chain(inner).take_while(|&block| block != outer);
        blocks
            .filter_map(|block| self.blocks[block].repeat)
            .collect()
    }

    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        self.blocks.iter().flat_map(|block| &block.nodes)
    }

    pub fn graphs(&self) -> impl Iterator<Item = (&Repeat, &Graph)> {
        self.nodes().filter_map(|node| match node {
            Node::Repeat(repeat) => Some((repeat, repeat.graph.as_ref()?)),
            _ => None,
        })
    }

    pub fn reads_state(&self, expr: &Expr) -> bool {
        expr.uses().iter().any(|used| self.vars[used.var].is_state)
    }

    pub fn hull(&self, expr: &Expr) -> (Int, Int) {
        expr.hull(&|var| self.vars[var].hull)
    }

    /// Whether one turn of `block` may be longer than another.
    pub fn varies_in_length(&self, block: BlockId) -> bool {
        self.blocks[block]
            .vars
            .iter()
            .any(|&var| self.vars[var].sets_length())
    }

    /// The most values in one turn of `block`, if no size passes `cap` where it has the choice.
    pub fn weight(&self, block: BlockId, cap: Int) -> Int {
        let capped = |(low, high): (Int, Int)| (low, high.min(cap).max(low));
        let hull = |id: VarId| {
            let var = &self.vars[id];
            if var.is_size && self.is_within(var.block, block) {
                capped(var.hull)
            } else {
                var.hull
            }
        };
        let most = |id: VarId| match &self.vars[id].count {
            Some(Count::Between(low, high)) => {
                capped((low.hull(&hull).0, high.hull(&hull).1)).1.max(0)
            }
            Some(Count::Exact(count)) => count.hull(&hull).1.max(0),
            None => 1,
        };
        let written = self.blocks[block]
            .vars
            .iter()
            .filter(|&&id| self.vars[id].is_written());
        let each = written.map(|&id| {
            let repeats = self.repeats_between(self.vars[id].block, block);
            repeats
                .into_iter()
                .map(most)
                .fold(most(id), Int::saturating_mul)
        });
        each.fold(1, Int::saturating_add)
    }
}
