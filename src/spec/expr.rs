//! Expressions, in whole numbers only.
//!
//! The parser scales decimals to whole numbers and truth is 0 or 1, so every
//! machine gets the same result. What can't be worked out (overflow, division
//! by zero, an index past the end) is `None`, and fails the rule that needs it.

pub use super::number::Int;
use super::property::Property;

/// The most numbers, letters and words in one input.
pub const MAX_VALUES: usize = 25_000_000;
pub type VarId = usize;
/// Names what a repeat remembers across its turns: rows seen, or an amount spent.
pub type AccumulatorId = usize;

/// No value lies further from zero, so that no sum of values overflows.
pub const MAX_MAGNITUDE: Int = 10i128.pow(30);
/// The least of no values; its negation is the greatest of none.
pub const INFINITY: Int = 10i128.pow(31);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    Min,
    Max,
    Gcd,
    Xor,
    Equal,
    Unequal,
    Less,
    AtMost,
    And,
    Or,
}

/// A function of one whole list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Aggregate {
    Sum,
    Min,
    Max,
    Size,
    Distinct,
    Sorted,
    Xor,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Expr {
    Const(Int),
    /// The latest value of a scalar.
    Value(VarId),
    /// The length of the latest sequence.
    Length(VarId),
    /// The turn that a repeat is in, from 0.
    Turn(VarId),
    Aggregate(Aggregate, VarId),
    /// An item of a list, from 1.
    Item(VarId, Box<Expr>),
    /// How many items of a list have this value.
    Occurrences(VarId, Box<Expr>),
    Prime(Box<Expr>),
    /// What these whole lists come to together.
    Property(Box<Property>, Vec<VarId>),
    Binary(Op, Box<Expr>, Box<Expr>),
    /// No earlier turn had these values.
    Fresh(AccumulatorId, Vec<VarId>),
    /// This turn's even share of what is left of a total, over these repeats.
    Share(AccumulatorId, Box<Expr>, Vec<VarId>),
}

/// A variable that an expression reads: its latest value, or its whole list.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Use {
    pub var: VarId,
    pub as_list: bool,
}

impl Op {
    #[inline]
    pub fn apply(self, left: Int, right: Int) -> Option<Int> {
        Some(match self {
            Self::Add => left.checked_add(right)?,
            Self::Subtract => left.checked_sub(right)?,
            Self::Multiply => left.checked_mul(right)?,
            Self::Divide => left.checked_div_euclid(right)?,
            Self::Remainder => left.checked_rem_euclid(right)?,
            Self::Power => {
                left.checked_pow(u32::try_from(right).ok().filter(|&power| power < 128)?)?
            }
            Self::Min => left.min(right),
            Self::Max => left.max(right),
            Self::Gcd => {
                let (mut left, mut right) = (left.checked_abs()?, right.checked_abs()?);
                while right != 0 {
                    (left, right) = (right, left % right);
                }
                left
            }
            Self::Xor => left ^ right,
            Self::Equal => (left == right).into(),
            Self::Unequal => (left != right).into(),
            Self::Less => (left < right).into(),
            Self::AtMost => (left <= right).into(),
            Self::And => (left != 0 && right != 0).into(),
            Self::Or => (left != 0 || right != 0).into(),
        })
    }
}

impl Expr {
    /// `self op right`, worked out at once if both are constants.
    pub fn with(self, op: Op, right: impl Into<Self>) -> Self {
        match (self, op, right.into()) {
            (Self::Const(left), _, Self::Const(right))
                if let Some(value) = op.apply(left, right) =>
            {
                Self::Const(value)
            }
            (left, Op::Add | Op::Subtract, Self::Const(0))
            | (left, Op::Multiply, Self::Const(1)) => left,
            (Self::Const(1), Op::Multiply, right) => right,
            (left, _, right) => Self::Binary(op, Box::new(left), Box::new(right)),
        }
    }

    pub fn negated(self) -> Self {
        match self {
            Self::Binary(Op::Equal, left, right) => Self::Binary(Op::Unequal, left, right),
            Self::Binary(Op::Unequal, left, right) => Self::Binary(Op::Equal, left, right),
            Self::Binary(Op::Less, left, right) => Self::Binary(Op::AtMost, right, left),
            Self::Binary(Op::AtMost, left, right) => Self::Binary(Op::Less, right, left),
            other => other.with(Op::Equal, 0),
        }
    }

    /// How many whole numbers lie in `low..high`.
    pub fn width(low: &Self, high: &Self) -> Self {
        high.clone()
            .with(Op::Subtract, low.clone().with(Op::Subtract, 1))
    }

    pub fn constant(&self) -> Option<Int> {
        if let Self::Const(value) = self {
            Some(*value)
        } else {
            None
        }
    }

    /// Calls `look` on this expression and on each inside it.
    pub fn visit<'a>(&'a self, look: &mut impl FnMut(&'a Self)) {
        look(self);
        match self {
            Self::Item(_, inner)
            | Self::Occurrences(_, inner)
            | Self::Prime(inner)
            | Self::Share(_, inner, _) => {
                inner.visit(look);
            }
            Self::Binary(_, left, right) => {
                left.visit(look);
                right.visit(look);
            }
            _ => {}
        }
    }

    pub fn terms(&self) -> usize {
        let mut terms = 0;
        self.visit(&mut |_| terms += 1);
        terms
    }

    pub fn uses(&self) -> Vec<Use> {
        let mut uses = Vec::new();
        let mut add = |var, as_list| {
            if !uses.contains(&Use { var, as_list }) {
                uses.push(Use { var, as_list });
            }
        };
        self.visit(&mut |expr| match expr {
            Self::Value(var) | Self::Length(var) => add(*var, false),
            Self::Aggregate(_, var) | Self::Item(var, _) | Self::Occurrences(var, _) => {
                add(*var, true)
            }
            Self::Property(_, vars) => {
                for &var in vars {
                    add(var, true);
                }
            }
            Self::Fresh(_, vars) => {
                for &var in vars {
                    add(var, false);
                }
            }
            _ => {}
        });
        uses
    }

    /// Whether it reads the latest value of the scalar `var`.
    pub fn reads(&self, var: VarId) -> bool {
        let mut found = false;
        self.visit(&mut |expr| {
            found |= *expr == Self::Value(var)
                || matches!(expr, Self::Fresh(_, vars) if vars.contains(&var));
        });
        found
    }

    /// Bounds on its value, given those of each variable. They need not be tight.
    pub fn hull(&self, of: &impl Fn(VarId) -> (Int, Int)) -> (Int, Int) {
        const ANY: (Int, Int) = (-INFINITY, INFINITY);
        let (low, high) = match self {
            Self::Const(value) => (*value, *value),
            Self::Value(var)
            | Self::Item(var, _)
            | Self::Aggregate(Aggregate::Min | Aggregate::Max, var) => of(*var),
            Self::Turn(var) => (0, (of(*var).1 - 1).max(0)),
            Self::Length(_) | Self::Occurrences(..) | Self::Aggregate(Aggregate::Size, _) => {
                (0, INFINITY)
            }
            Self::Aggregate(Aggregate::Sum, var) if of(*var).0 >= 0 => (0, INFINITY),
            Self::Aggregate(Aggregate::Sum | Aggregate::Xor, _) | Self::Share(..) => ANY,
            Self::Property(property, _) => property.hull(),
            Self::Aggregate(..) | Self::Prime(_) | Self::Fresh(..) => (0, 1),
            Self::Binary(op, left, right) => {
                let (left, right) = (left.hull(of), right.hull(of));
                let corners = |apply: &dyn Fn(Int, Int) -> Int| {
                    let all = [left.0, left.1]
                        .map(|left| [right.0, right.1].map(|right| apply(left, right)));
                    let all = all.as_flattened().iter();
                    all.fold((Int::MAX, Int::MIN), |(low, high), &value| {
                        (low.min(value), high.max(value))
                    })
                };
                let plain = |left, right| op.apply(left, right).unwrap_or(INFINITY);
                match op {
                    Op::Add | Op::Subtract | Op::Min | Op::Max | Op::Less | Op::AtMost => {
                        corners(&plain)
                    }
                    Op::Multiply => corners(&Int::saturating_mul),
                    Op::Divide if right.0 > 0 => corners(&plain),
                    Op::Power if left.0 > 0 && right.0 >= 0 => corners(&plain),
                    Op::Remainder => (0, right.0.abs().max(right.1.abs())),
                    Op::Xor if left.0 >= 0 && right.0 >= 0 => (0, left.1 + right.1),
                    Op::Divide | Op::Power | Op::Gcd | Op::Xor => ANY,
                    Op::Equal | Op::Unequal | Op::And | Op::Or => (0, 1),
                }
            }
        };
        (
            low.clamp(-INFINITY, INFINITY),
            high.clamp(-INFINITY, INFINITY),
        )
    }
}

impl From<Int> for Expr {
    fn from(value: Int) -> Self {
        Self::Const(value)
    }
}

/// Miller–Rabin with the bases that decide every 64-bit number. `None` past that.
pub fn is_prime(value: Int) -> Option<bool> {
    const BASES: [u128; 12] = [2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37];
    if value < 2 {
        return Some(false);
    }
    let number = u128::from(u64::try_from(value).ok()?);
    if let Some(&base) = BASES.iter().find(|&&base| number.is_multiple_of(base)) {
        return Some(number == base);
    }
    let twos = (number - 1).trailing_zeros();
    Some(BASES.iter().all(|&base| {
        let (mut power, mut square, mut exponent) = (1, base, (number - 1) >> twos);
        while exponent > 0 {
            if exponent & 1 == 1 {
                power = power * square % number;
            }
            (square, exponent) = (square * square % number, exponent >> 1);
        }
        let mut squares = std::iter::successors(Some(power), |power| Some(power * power % number));
        power == 1
            || squares
                .by_ref()
                .take(twos as usize)
                .any(|square| square == number - 1)
    }))
}
