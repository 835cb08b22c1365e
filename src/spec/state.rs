//! The values of an input so far, and what expressions come to over them.
//!
//! Values are kept by variable, not by line: one column holds every value that
//! a variable takes. An array and a number inside a repeat then look alike to
//! `sum`, to the shapes and to the shrinker, and no row needs an allocation.

use std::cell::Cell;
use std::collections::HashSet;

use super::expr::{Aggregate, Expr, INFINITY, Int, Op, is_prime};
use super::grammar::{AccumulatorId, BlockId, Grammar, Node, VarId};

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Column {
    pub values: Vec<Int>,
    /// For a sequence, the length of each occurrence.
    pub lengths: Vec<usize>,
}

/// A position in a column.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cursor {
    value: usize,
    length: usize,
}

/// Reads finished columns in the order of the input.
pub struct Playback<'a> {
    columns: &'a [Column],
    cursors: Vec<Cursor>,
}

impl<'a> Playback<'a> {
    pub fn new(columns: &'a [Column]) -> Self {
        Self {
            columns,
            cursors: vec![Cursor::default(); columns.len()],
        }
    }

    pub fn value(&mut self, var: VarId) -> Int {
        self.cursors[var].value += 1;
        self.columns[var].values[self.cursors[var].value - 1]
    }

    pub fn sequence(&mut self, var: VarId) -> &'a [Int] {
        let length = self.columns[var].lengths[self.cursors[var].length];
        self.cursors[var].length += 1;
        self.take(var, length)
    }

    pub fn upcoming(&self, var: VarId, count: usize) -> &'a [Int] {
        &self.columns[var].values[self.cursors[var].value..][..count]
    }

    fn take(&mut self, var: VarId, count: usize) -> &'a [Int] {
        let values = self.upcoming(var, count);
        self.cursors[var].value += count;
        values
    }

    /// How many times `var` has been passed.
    pub fn passed(&self, var: VarId) -> usize {
        let cursor = self.cursors[var];
        if self.columns[var].lengths.is_empty() {
            cursor.value
        } else {
            cursor.length
        }
    }

    pub fn skip(&mut self, grammar: &Grammar, block: BlockId, turns: usize) {
        if turns == 0 {
            return;
        }
        for node in &grammar.blocks[block].nodes {
            match node {
                Node::Scalar(var) => _ = self.take(*var, turns),
                Node::Sequence(var) => {
                    for _ in 0..turns {
                        self.sequence(*var);
                    }
                }
                Node::Repeat(repeat) => {
                    let inner = self.take(repeat.var, turns).iter().sum::<Int>();
                    self.skip(grammar, repeat.body, inner as usize);
                }
                Node::Choice(choice) => {
                    let taken = self.take(choice.var, turns);
                    for (index, &branch) in choice.branches.iter().enumerate() {
                        let times = taken.iter().filter(|&&taken| taken == index as Int).count();
                        self.skip(grammar, branch, times);
                    }
                }
                _ => {}
            }
        }
    }
}

#[derive(Clone, Default)]
pub struct Accumulator {
    /// Only ever asked for membership, so its order can't reach the output.
    pub seen: HashSet<Vec<Int>>,
    pub spent: Int,
}

/// Where a repeat has got to.
#[derive(Clone, Copy, Debug)]
pub struct Turn {
    pub index: usize,
    pub of: usize,
}

impl Turn {
    pub const ONLY: Self = Self { index: 0, of: 1 };
}

pub struct State<'a> {
    grammar: &'a Grammar,
    pub columns: Vec<Column>,
    /// Where each variable's current list starts in its column.
    pub starts: Vec<usize>,
    pub turns: Vec<Turn>,
    pub accumulators: Vec<Accumulator>,
    /// A bit for each subtask whose condition has failed.
    pub missed: u64,
    /// Steps left. Counting steps, not time, gives up at the same point on every machine.
    pub steps_left: Cell<i64>,
    /// Ends of columns, for `try_or_roll_back`.
    saved: Vec<Cursor>,
}

impl<'a> State<'a> {
    pub fn new(grammar: &'a Grammar, steps_left: i64) -> Self {
        let vars = grammar.vars.len();
        Self {
            grammar,
            columns: vec![Column::default(); vars],
            starts: vec![0; vars],
            turns: vec![Turn::ONLY; vars],
            accumulators: vec![Accumulator::default(); grammar.accumulators],
            missed: 0,
            steps_left: Cell::new(steps_left),
            saved: Vec::new(),
        }
    }

    pub fn spend_steps(&self, steps: usize) {
        self.steps_left.set(self.steps_left.get() - steps as i64);
    }

    pub fn is_exhausted(&self) -> bool {
        self.steps_left.get() < 0
    }

    pub fn enter(&mut self, block: BlockId) {
        let block = &self.grammar.blocks[block];
        self.spend_steps(block.nodes.len() + 1);
        for &var in &block.lists {
            self.starts[var] = self.columns[var].values.len();
        }
        for &accumulator in &block.accumulators {
            self.accumulators[accumulator] = Accumulator::default();
        }
    }

    /// Runs `attempt` on `block`, and takes back what it added if it fails.
    pub fn try_or_roll_back<T, E>(
        walker: &mut T,
        state: fn(&mut T) -> &mut Self,
        block: BlockId,
        attempt: impl FnOnce(&mut T) -> Result<(), E>,
    ) -> Result<(), E> {
        let this = state(walker);
        let block = &this.grammar.blocks[block];
        let vars = || block.vars.iter().chain(&block.assigns);
        let base = this.saved.len();
        let missed = this.missed;
        this.spend_steps(block.vars.len());
        for &var in vars() {
            let column = &this.columns[var];
            this.saved.push(Cursor {
                value: column.values.len(),
                length: column.lengths.len(),
            });
        }
        let outcome = attempt(walker);
        let this = state(walker);
        if outcome.is_err() {
            this.missed = missed;
            for (&var, end) in vars().zip(&this.saved[base..]) {
                this.columns[var].values.truncate(end.value);
                this.columns[var].lengths.truncate(end.length);
            }
        }
        this.saved.truncate(base);
        outcome
    }

    pub fn push(&mut self, var: VarId, value: Int) {
        self.columns[var].values.push(value);
    }

    pub fn list(&self, var: VarId) -> &[Int] {
        let list = self.columns[var]
            .values
            .get(self.starts[var]..)
            .unwrap_or_default();
        self.spend_steps(list.len() / 4);
        list
    }

    /// The latest value of a scalar, or the latest occurrence of a sequence.
    pub fn latest(&self, var: VarId) -> &[Int] {
        let column = &self.columns[var];
        &column.values[column
            .values
            .len()
            .saturating_sub(column.lengths.last().copied().unwrap_or(1))..]
    }

    fn row(&self, vars: &[VarId]) -> Vec<Int> {
        let mut row = Vec::with_capacity(vars.len());
        for &var in vars {
            row.extend(
                self.columns[var]
                    .lengths
                    .last()
                    .map(|&length| length as Int),
            );
            row.extend(self.latest(var));
        }
        self.spend_steps(row.len() + 4);
        row
    }

    pub fn remember(&mut self, accumulator: AccumulatorId, vars: &[VarId]) {
        let row = self.row(vars);
        self.accumulators[accumulator].seen.insert(row);
    }

    pub fn holds(&self, condition: &Expr) -> bool {
        self.eval(condition).is_some_and(|truth| truth != 0)
    }

    /// Notes whether the input is still in `subtask`.
    pub fn observe(&mut self, subtask: usize, condition: &Expr) {
        if self.missed >> subtask & 1 == 0 && !self.holds(condition) {
            self.missed |= 1 << subtask;
        }
    }

    #[inline]
    pub fn eval(&self, expr: &Expr) -> Option<Int> {
        match expr {
            Expr::Const(value) => Some(*value),
            Expr::Value(var) => self.columns[*var].values.last().copied(),
            _ => self.compute(expr),
        }
    }

    fn compute(&self, expr: &Expr) -> Option<Int> {
        self.spend_steps(1);
        Some(match expr {
            Expr::Const(_) | Expr::Value(_) => self.eval(expr)?,
            Expr::Length(var) => *self.columns[*var].lengths.last()? as Int,
            Expr::Turn(var) => self.turns[*var].index as Int,
            Expr::Aggregate(Aggregate::Size, var) => {
                (self.columns[*var].values.len() - self.starts[*var]) as Int
            }
            Expr::Aggregate(Aggregate::Sum, var) => self
                .list(*var)
                .iter()
                .try_fold(0, |sum: Int, &x| sum.checked_add(x))?,
            Expr::Aggregate(Aggregate::Min, var) => {
                self.list(*var).iter().copied().min().unwrap_or(INFINITY)
            }
            Expr::Aggregate(Aggregate::Max, var) => {
                self.list(*var).iter().copied().max().unwrap_or(-INFINITY)
            }
            Expr::Aggregate(Aggregate::Xor, var) => {
                self.list(*var).iter().fold(0, |all, item| all ^ item)
            }
            Expr::Property(property, vars) => {
                let lists: Vec<&[Int]> = vars.iter().map(|&var| self.list(var)).collect();
                self.spend_steps(2 * lists[0].len());
                property.of(&lists)?
            }
            Expr::Aggregate(Aggregate::Sorted, var) => self.list(*var).is_sorted().into(),
            Expr::Aggregate(Aggregate::Distinct, var) => {
                let list = self.list(*var);
                self.spend_steps(list.len() * 4);
                first_repeat(list).is_none().into()
            }
            Expr::Item(var, index) => {
                let index = usize::try_from(self.eval(index)?).ok()?.checked_sub(1)?;
                *self.columns[*var]
                    .values
                    .get(self.starts[*var].checked_add(index)?)?
            }
            Expr::Occurrences(var, value) => {
                let value = self.eval(value)?;
                self.list(*var)
                    .iter()
                    .filter(|&&item| item == value)
                    .count() as Int
            }
            Expr::Prime(value) => {
                self.spend_steps(20);
                is_prime(self.eval(value)?)?.into()
            }
            Expr::Binary(op, left, right) => match (op, self.eval(left)?) {
                (Op::And, 0) => 0,
                (Op::Or, 1) => 1,
                (_, left) => op.apply(left, self.eval(right)?)?,
            },
            Expr::Fresh(accumulator, vars) => (!self.accumulators[*accumulator]
                .seen
                .contains(&self.row(vars)))
            .into(),
            Expr::Share(accumulator, total, repeats) => {
                let left = self
                    .eval(total)?
                    .checked_sub(self.accumulators[*accumulator].spent)?;
                let turns_left = repeats
                    .iter()
                    .map(|&var| self.turns[var].of - self.turns[var].index);
                turns_left.fold(left, |left, turns| left / turns.max(1) as Int)
            }
        })
    }

    /// How far `condition` is from holding: 0 if it does. This is what repairs descend.
    pub fn gap(&self, condition: &Expr) -> Int {
        let gap = match condition {
            Expr::Binary(Op::And, left, right) => Some(self.gap(left) + self.gap(right)),
            Expr::Binary(Op::Or, left, right) => {
                // A left side that can't be worked out fails the whole.
                self.eval(left).map(|_| self.gap(left).min(self.gap(right)))
            }
            Expr::Binary(op @ (Op::Equal | Op::Less | Op::AtMost), left, right) => {
                let excess = self
                    .eval(left)
                    .zip(self.eval(right))
                    .map(|(left, right)| left.saturating_sub(right));
                excess.map(|excess| match op {
                    Op::Equal => excess.saturating_abs(),
                    Op::Less => excess.saturating_add(1).max(0),
                    _ => excess.max(0),
                })
            }
            _ => self.eval(condition).map(|truth| (truth == 0).into()),
        };
        gap.map_or(INFINITY, |gap| gap.min(INFINITY))
    }
}

/// The index of the first value that equals an earlier one.
pub fn first_repeat(values: &[Int]) -> Option<usize> {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    if sorted.windows(2).all(|pair| pair[0] != pair[1]) {
        return None;
    }
    let mut seen = HashSet::new();
    values.iter().position(|value| !seen.insert(value))
}
