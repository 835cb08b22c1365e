//! The lines of the input as a statement describes them.

use crate::spec::draft::formula::{Formula, Name};

/// How many there are of something, and what the first is numbered.
#[derive(Clone, Debug, PartialEq)]
pub struct Extent {
    pub count: Formula,
    pub first: i128,
}

impl Extent {
    pub fn of(count: Formula) -> Self {
        Self { count, first: 1 }
    }
}

/// One value, list or string on a line.
#[derive(Clone, Debug, Default)]
pub struct Mention {
    pub name: Name,
    pub length: Option<Extent>,
    /// Its items are letters with nothing between them.
    pub is_joined: bool,
}

#[derive(Clone, Debug, Default)]
pub struct DescribedLine {
    /// How often it is repeated.
    pub rows: Option<Extent>,
    pub mentions: Vec<Mention>,
}

/// One kind of query, as in `1 l r`.
#[derive(Clone, Debug)]
pub struct DescribedQuery {
    pub keyword: String,
    pub names: Vec<Name>,
}
