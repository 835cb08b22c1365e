//! Arithmetic as a statement writes it, and as a draft prints it.

use super::spec_text::{quote, show_number};

pub type FieldId = usize;

/// A value as the statement calls it: `a_{i,j}` has the base `a` and the index `i,j`.
/// With no base it is whatever the sentence is about.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Name {
    pub base: String,
    pub index: String,
}

impl Name {
    pub fn plain(base: &str) -> Self {
        Self {
            base: base.into(),
            index: String::new(),
        }
    }

    pub fn has_numeric_index(&self) -> bool {
        self.index.starts_with(|first: char| first.is_ascii_digit())
    }
}

#[derive(Clone, Debug, PartialEq)]
pub enum Formula {
    Whole(i128),
    Decimal(String),
    Quoted(String),
    Name(Name),
    Field(FieldId),
    /// One item of a list, counted from 1.
    Item(FieldId, Box<Self>),
    /// The position in the list that is being described.
    Position,
    Binary(char, Box<Self>, Box<Self>),
    /// `abs` stands for `|x|`, which is a length if `x` turns out to be a string.
    Call(&'static str, Vec<Self>),
}

impl Formula {
    pub fn binary(op: char, left: Self, right: Self) -> Self {
        let formula = Self::Binary(op, left.into(), right.into());
        formula.constant().map_or(formula, Self::Whole)
    }

    pub fn call(function: &'static str, argument: Self) -> Self {
        Self::Call(function, vec![argument])
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Decimal(digits) if !digits.starts_with('-') => {
                Self::Decimal(format!("-{digits}"))
            }
            other => Self::binary('-', Self::Whole(0), other),
        }
    }

    pub fn plus(self, amount: i128) -> Self {
        let (rest, own) = match &self {
            Self::Binary(op @ ('+' | '-'), rest, last) if let Self::Whole(own) = **last => (
                (**rest).clone(),
                if *op == '+' {
                    own
                } else {
                    own.saturating_neg()
                },
            ),
            _ => (self, 0),
        };
        match own.saturating_add(amount) {
            0 => rest,
            sum if sum > 0 => Self::binary('+', rest, Self::Whole(sum)),
            sum => Self::binary('-', rest, Self::Whole(sum.saturating_neg())),
        }
    }

    pub fn constant(&self) -> Option<i128> {
        self.value(&|_| None)
    }

    pub fn value(&self, field: &dyn Fn(FieldId) -> Option<i128>) -> Option<i128> {
        match self {
            Self::Whole(value) => Some(*value),
            Self::Field(id) => field(*id),
            Self::Binary(op, left, right) => {
                let (left, right) = (left.value(field)?, right.value(field)?);
                match op {
                    '+' => left.checked_add(right),
                    '-' => left.checked_sub(right),
                    '*' => left.checked_mul(right),
                    '/' => left.checked_div_euclid(right),
                    '%' => left.checked_rem_euclid(right),
                    _ => left.checked_pow(right.try_into().ok()?),
                }
            }
            _ => None,
        }
    }

    /// Roughly the least and the most that it can be, given those of each field or length.
    pub fn hull(&self, field: &dyn Fn(FieldId) -> (f64, f64)) -> (f64, f64) {
        match self {
            Self::Whole(value) => (*value as f64, *value as f64),
            Self::Decimal(digits) if let Ok(value) = digits.parse() => (value, value),
            Self::Field(id) | Self::Item(id, _) => field(*id),
            Self::Call("len", arguments) => arguments[0].hull(field),
            Self::Binary(op, left, right) => {
                let ((a, b), (c, d)) = (left.hull(field), right.hull(field));
                let corners = [(a, c), (a, d), (b, c), (b, d)].map(|(x, y)| match op {
                    '+' => x + y,
                    '-' => x - y,
                    '*' => x * y,
                    '/' => x / y,
                    _ => x.powf(y),
                });
                (
                    corners.into_iter().fold(f64::MAX, f64::min),
                    corners.into_iter().fold(f64::MIN, f64::max),
                )
            }
            _ => (f64::MIN, f64::MAX),
        }
    }

    /// It and all its parts.
    pub fn parts(&self) -> Vec<&Self> {
        let mut parts = vec![self];
        let mut next = 0;
        while let Some(&part) = parts.get(next) {
            match part {
                Self::Binary(_, left, right) => parts.extend([&**left, &**right]),
                Self::Call(_, arguments) => parts.extend(arguments),
                Self::Item(_, position) => parts.push(position),
                _ => {}
            }
            next += 1;
        }
        parts
    }

    pub fn names(&self) -> Vec<&Name> {
        let names = self.parts().into_iter().filter_map(|part| match part {
            Self::Name(name) => Some(name),
            _ => None,
        });
        names.collect()
    }

    pub fn fields(&self) -> Vec<FieldId> {
        let fields = self.parts().into_iter().filter_map(|part| match part {
            Self::Field(id) | Self::Item(id, _) => Some(*id),
            _ => None,
        });
        fields.collect()
    }

    /// Rebuilds it from the leaves up; `None` if `change` refuses a part.
    pub fn map(&self, change: &dyn Fn(Self) -> Option<Self>) -> Option<Self> {
        change(match self {
            Self::Binary(op, left, right) => {
                Self::binary(*op, left.map(change)?, right.map(change)?)
            }
            Self::Call(function, arguments) => {
                let arguments = arguments.iter().map(|argument| argument.map(change));
                Self::Call(function, arguments.collect::<Option<_>>()?)
            }
            leaf => leaf.clone(),
        })
    }

    /// As a spec writes it. `leaf` names a field or the position.
    pub fn show(&self, leaf: &dyn Fn(&Self) -> String) -> String {
        self.show_within(0, leaf)
    }

    fn show_within(&self, outer: u8, leaf: &dyn Fn(&Self) -> String) -> String {
        let (text, level) = match self {
            Self::Whole(value) => {
                let text = show_number(*value);
                let level = if text.contains(['-', '^']) { 1 } else { 4 };
                (text, level)
            }
            Self::Decimal(digits) => (digits.clone(), 4),
            Self::Quoted(text) => (quote(text), 4),
            Self::Item(id, position) => (
                format!("{}[{}]", leaf(&Self::Field(*id)), position.show(leaf)),
                4,
            ),
            Self::Call(function, arguments) => {
                let arguments: Vec<_> = arguments
                    .iter()
                    .map(|argument| argument.show(leaf))
                    .collect();
                (format!("{function}({})", arguments.join(", ")), 4)
            }
            Self::Binary('-', left, right) if **left == Self::Whole(0) => {
                (format!("-{}", right.show_within(4, leaf)), 1)
            }
            Self::Binary(op, left, right) => {
                let level = match op {
                    '+' | '-' => 1,
                    '*' | '/' | '%' => 2,
                    _ => 3,
                };
                let left = left.show_within(level + u8::from(*op == '^'), leaf);
                (
                    format!("{left}{op}{}", right.show_within(level + 1, leaf)),
                    level,
                )
            }
            Self::Name(_) | Self::Field(_) | Self::Position => (leaf(self), 4),
        };
        if level < outer {
            format!("({text})")
        } else {
            text
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    AtMost,
    Less,
    Equal,
    Unequal,
}

impl Relation {
    /// What `mark` says, and whether it has the greater side first.
    pub fn of(mark: &str) -> Option<(Self, bool)> {
        Some(match mark {
            "<=" => (Self::AtMost, false),
            "<" => (Self::Less, false),
            ">=" => (Self::AtMost, true),
            ">" => (Self::Less, true),
            "=" | "==" => (Self::Equal, false),
            "!=" => (Self::Unequal, false),
            _ => return None,
        })
    }

    /// As a spec writes it.
    pub fn mark(self) -> &'static str {
        match self {
            Self::AtMost => "<=",
            Self::Less => "<",
            Self::Equal => "==",
            Self::Unequal => "!=",
        }
    }
}
