//! Changes a valid input into another: edits a draft freely, and has `fill` make it valid again.
//!
//! Lockfiles name these changes and their seeds, so what each does with its
//! random numbers must stay as it is. A new idea is a new kind of change.

mod lists;
mod notable;
mod values;

use super::expr::{Expr, Int};
use super::fill::{Cut, Plan, fill};
use super::grammar::{Grammar, Role, Var, VarId};
use super::instance::Instance;
use super::state::Column;
use crate::base::rng::Rng;

/// Steps for repairing any draft, and more for each of its values.
const BASE_STEPS: i64 = 30_000;
const STEPS_PER_VALUE: i64 = 80;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ChangeKind {
    /// Moves one value a little.
    Nudge,
    /// Makes one value an end of its range, a power, a round number or the like.
    Notable,
    /// Works one value out from others: a copy, a sum, a half, a multiple.
    Relate,
    /// Gives one list, or a part of it, another style.
    Restyle,
    /// Gives every value and list a style of its own, and keeps the lengths.
    Mix,
    /// Swaps, copies, sorts or reverses within a list.
    Reorder,
    /// Lengthens a list, or cuts a part out.
    Resize,
    /// Repeats the lists until they are as long as they may be.
    Grow,
    Set(Int),
    Shift(Int),
    /// Turns a value or letter that is the first number into the second.
    Replace(Int, Int),
    /// Moves one value to a multiple, or next to one.
    Multiple(Int),
    /// Writes a decimal digit over some of a number's.
    Digit(Int),
    /// Writes a word into a string.
    Insert(String),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Change {
    pub kind: ChangeKind,
    pub subtask: Option<usize>,
    /// No size is raised past this.
    pub max_size: u64,
}

/// One value of an input: its variable, and its index in that one's column.
type Place = (VarId, usize);

struct Draft<'a> {
    grammar: &'a Grammar,
    columns: Vec<Column>,
    cut: Option<Cut>,
    max_size: Int,
    rng: &'a mut Rng,
}

/// `None` if the change does not suit the input, or can't be made valid at little cost.
pub fn apply(instance: &Instance, change: &Change, rng: &mut Rng) -> Option<Instance> {
    let mut draft = Draft {
        grammar: &instance.grammar,
        columns: instance.columns.to_vec(),
        cut: None,
        max_size: change.max_size.into(),
        rng,
    };
    match &change.kind {
        ChangeKind::Nudge => draft.nudge(),
        ChangeKind::Notable => draft.make_notable(),
        ChangeKind::Relate => draft.relate(),
        ChangeKind::Restyle => draft.restyle_part(),
        ChangeKind::Mix => draft.mix(),
        ChangeKind::Reorder => draft.reorder(),
        ChangeKind::Resize => draft.resize(),
        ChangeKind::Grow => draft.grow(),
        ChangeKind::Set(value) => draft.set_any(*value),
        ChangeKind::Shift(amount) => draft.shift(*amount),
        ChangeKind::Replace(from, to) => draft.replace(*from, *to),
        ChangeKind::Multiple(factor) => draft.round_to_multiple(*factor),
        ChangeKind::Digit(digit) => draft.write_digit(*digit),
        ChangeKind::Insert(word) => draft.insert(word),
    }?;
    let mut steps_left = BASE_STEPS + STEPS_PER_VALUE * draft.values() as i64;
    let plan = Plan {
        subtask: change.subtask,
        draft: Some(&draft.columns),
        cut: draft.cut.as_ref(),
        ..Plan::default()
    };
    fill(&instance.grammar, plan, draft.rng, &mut steps_left).ok()
}

impl Draft<'_> {
    fn values(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).sum()
    }

    fn get(&self, (id, index): Place) -> Int {
        self.columns[id].values[index]
    }

    /// The variables whose values can change, of those that `suits` accepts.
    fn changeable(&self, suits: impl Fn(&Var, &Column) -> bool) -> Vec<VarId> {
        let is_changeable = |&id: &VarId| {
            let (var, column) = (&self.grammar.vars[id], &self.columns[id]);
            var.is_written()
                && var.hull.0 < var.hull.1
                && !column.values.is_empty()
                && suits(var, column)
        };
        (0..self.columns.len()).filter(is_changeable).collect()
    }

    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        (!items.is_empty()).then(|| items[self.rng.index(items.len())])
    }

    /// Any value. A list has a few turns, so that a long one does not drown the single numbers.
    fn any_place(&mut self, suits: impl Fn(&Var, &Column) -> bool) -> Option<Place> {
        let turns = |id: VarId| std::iter::repeat_n(id, self.columns[id].values.len().min(3));
        let vars: Vec<VarId> = self.changeable(suits).into_iter().flat_map(turns).collect();
        let id = self.pick(&vars)?;
        Some((
            id,
            notable::position(self.rng, self.columns[id].values.len()),
        ))
    }

    /// Bounds on `expr`, given the draft's single values and perhaps one more that is `known`.
    fn hull(&self, expr: &Expr, known: Option<(VarId, Int)>) -> (Int, Int) {
        expr.hull(&|id| {
            let var = &self.grammar.vars[id];
            match (known, &self.columns[id].values[..]) {
                (Some((known, value)), _) if known == id => (value, value),
                (_, &[value]) if var.role == Role::Value => (value, value),
                _ => var.hull,
            }
        })
    }

    /// The range of `id` as the other values now stand.
    fn range(&self, id: VarId) -> (Int, Int) {
        let var = &self.grammar.vars[id];
        let low = self.hull(&var.low, None).0.clamp(var.hull.0, var.hull.1);
        let high = self.hull(&var.high, None).1.clamp(low, var.hull.1);
        if var.is_size {
            (low, high.min(self.max_size).max(low))
        } else {
            (low, high)
        }
    }

    fn set(&mut self, (id, index): Place, value: Int) -> Option<()> {
        let var = &self.grammar.vars[id];
        let mut value = value.clamp(var.hull.0, var.hull.1);
        let old = self.get((id, index));
        if var.is_size && value > old {
            value = value.min(self.max_size.max(old));
            self.stretch_for((id, index), value)?;
        }
        self.columns[id].values[index] = value;
        Some(())
    }
}
