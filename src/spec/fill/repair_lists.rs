//! Meets a rule on a list by moves that are kept only if they bring it closer.
//!
//! The moves know the size of the gap, so a sum or a count is met in one of
//! them however long the list is. A parity takes one step in one place.

use super::Filler;
use super::patterns::between;
use super::values::{conform, make_distinct};
use crate::spec::expr::{Aggregate, Expr, Int};
use crate::spec::grammar::{Node, Role, Rule, VarId};
use crate::spec::shape::Shape;

const MOVES: usize = 300;
const HINT_MOVES: usize = 24;

impl Filler<'_> {
    /// Whether `rule` could be met by changing the lists that it reads.
    pub(super) fn repair_lists(&mut self, rule: &Rule, run: &[Node]) -> bool {
        if let Expr::Fresh(_, vars) = &rule.condition {
            return self.redraw_row(&rule.condition, vars);
        }
        let mut parts = Vec::new();
        rule.condition.visit(&mut |part| match part {
            Expr::Aggregate(Aggregate::Size, _) => {}
            Expr::Aggregate(_, var) | Expr::Item(var, _) | Expr::Occurrences(var, _) => {
                parts.push((*var, part))
            }
            _ => {}
        });
        parts.retain(|&(var, _)| {
            self.grammar.vars[var].role == Role::Value && !self.state.list(var).is_empty()
        });
        let earlier = run[..run.len() - 1].iter().filter_map(|node| match node {
            Node::Require(earlier) if self.applies(earlier.scope) && !earlier.scope.is_hint => {
                Some(&earlier.condition)
            }
            _ => None,
        });
        let earlier: Vec<&Expr> = earlier.collect();
        let moves = if parts.is_empty() {
            0
        } else if rule.scope.is_hint {
            HINT_MOVES
        } else {
            MOVES
        };
        let mut gap = self.state.gap(&rule.condition);
        for attempt in 0..moves {
            if gap == 0 || self.state.is_exhausted() {
                break;
            }
            let (var, part) = parts[self.rng.index(parts.len())];
            let before = self.state.list(var).to_vec();
            let mut list = before.clone();
            self.state.spend_steps(list.len() + 16);
            self.change(var, part, &mut list, gap, attempt);
            let start = self.state.starts[var];
            self.state.columns[var].values[start..].copy_from_slice(&list);
            self.conform_list(var);
            let new_gap = self.state.gap(&rule.condition);
            // Later on an earlier rule may be broken, for the next walk to repair in another way.
            let is_closer = new_gap < gap || (new_gap == gap && attempt >= MOVES / 4);
            if is_closer
                && (attempt >= MOVES / 8 || earlier.iter().all(|earlier| self.state.holds(earlier)))
            {
                gap = new_gap;
            } else {
                self.state.columns[var].values[start..].copy_from_slice(&before);
            }
        }
        gap == 0
    }

    /// The range of the item at `index` of the current list of `id`.
    fn room(&self, id: VarId, index: usize) -> (Int, Int) {
        let var = &self.grammar.vars[id];
        let bounded = self.plan.stay_between.and_then(|[left, right]| {
            let index = self.state.starts[id] + index;
            let (left, right) = (*left[id].values.get(index)?, *right[id].values.get(index)?);
            Some((left.min(right), left.max(right)))
        });
        bounded
            .filter(|_| !var.traits.distinct)
            .unwrap_or(self.spans[id])
    }

    /// The first index from `start` on, going round, whose item has room to change.
    fn movable(&self, id: VarId, length: usize, start: usize) -> usize {
        let has_room = |&index: &usize| matches!(self.room(id, index), (low, high) if low < high);
        (start..length)
            .chain(0..start)
            .find(has_room)
            .unwrap_or(start)
    }

    fn change(&mut self, id: VarId, part: &Expr, list: &mut [Int], gap: Int, attempt: usize) {
        let sign = if self.rng.chance(1, 2) { 1 } else { -1 };
        let style = self.rng.below(if attempt < 8 { 2 } else { 5 });
        let start = self.rng.index(list.len());
        match (part, style) {
            (Expr::Aggregate(Aggregate::Sum, _), 0 | 1) if gap > 1 => {
                self.spread(id, list, sign * gap, start)
            }
            (Expr::Aggregate(Aggregate::Sum, _), 0..=2) => {
                self.saturate(id, list, sign * gap, start)
            }
            (Expr::Aggregate(Aggregate::Xor, _), 0..=2) => {
                let all = list.iter().fold(0, |all, item| all ^ item);
                let flipped = all ^ (all + sign * gap);
                let fits = |&index: &usize| {
                    let (low, high) = self.room(id, index);
                    (low..=high).contains(&(list[index] ^ flipped))
                };
                if let Some(index) = (start..list.len()).chain(0..start).find(fits) {
                    list[index] ^= flipped;
                }
            }
            (Expr::Aggregate(Aggregate::Sorted, _), _) => list.sort_unstable(),
            (Expr::Aggregate(Aggregate::Distinct, _), _) => _ = make_distinct(list, self.spans[id]),
            (Expr::Aggregate(fold @ (Aggregate::Min | Aggregate::Max), _), 0..=2) => {
                let upwards = if *fold == Aggregate::Max { 1 } else { -1 };
                let extreme = (0..list.len())
                    .max_by_key(|&index| upwards * list[index])
                    .unwrap_or(0);
                let target = list[extreme] + sign * gap;
                for value in list.iter_mut() {
                    *value = upwards * (upwards * *value).min(upwards * target);
                }
                list[extreme] = target;
            }
            (Expr::Occurrences(_, value), 0..=3) => {
                let Some(value) = self.state.eval(value) else {
                    return;
                };
                // A gap in `count(a, 0) == count(a, 1)` closes from both sides.
                let amount = if style == 1 { (gap + 1) / 2 } else { gap };
                self.recount(id, list, value, sign * amount.min(list.len() as Int));
            }
            _ => {
                let named = if let Expr::Item(_, index) = part {
                    self.state.eval(index)
                } else {
                    None
                };
                let named = named.and_then(|index| usize::try_from(index).ok()?.checked_sub(1));
                let index = named
                    .filter(|&index| index < list.len())
                    .unwrap_or_else(|| self.movable(id, list.len(), start));
                let (low, high) = self.room(id, index);
                let value = match style {
                    0 | 1 => list[index] + sign * gap,
                    2 => list[index] + sign,
                    3 if sign > 0 => high,
                    3 => low,
                    _ => between(self.rng, low, high),
                };
                list[index] = value.clamp(low, high);
            }
        }
    }

    /// Changes how many items equal `value` by `amount`.
    fn recount(&mut self, id: VarId, list: &mut [Int], value: Int, amount: Int) {
        let can_change = |&index: &usize| {
            let (low, high) = self.room(id, index);
            (list[index] == value) == (amount < 0) && low < high && (low..=high).contains(&value)
        };
        let mut places: Vec<usize> = (0..list.len()).filter(can_change).collect();
        self.rng.shuffle(&mut places);
        for index in places.into_iter().take(amount.unsigned_abs() as usize) {
            let (low, high) = self.room(id, index);
            let other = between(self.rng, low, high - 1);
            list[index] = if amount > 0 {
                value
            } else {
                other + Int::from(other >= value)
            };
        }
    }

    fn slack(&self, id: VarId, list: &[Int], index: usize, amount: Int) -> Int {
        let (low, high) = self.room(id, index);
        let slack = if amount > 0 {
            high - list[index]
        } else {
            list[index] - low
        };
        slack.max(0)
    }

    /// Adds `amount` to the sum in proportion to each item's room, which keeps the list's shape.
    fn spread(&mut self, id: VarId, list: &mut [Int], amount: Int, start: usize) {
        let mut room = (0..list.len())
            .map(|index| self.slack(id, list, index, amount))
            .fold(0, Int::saturating_add);
        let mut left = amount.abs().min(room);
        // Each takes its share of what is left, so that what rounding drops goes to later items.
        for index in (start..list.len()).chain(0..start) {
            let slack = self.slack(id, list, index, amount);
            let share = slack
                .checked_mul(left)
                .map_or_else(|| slack / (room / left), |product| product / room.max(1));
            let step = share.min(slack).min(left);
            list[index] += amount.signum() * step;
            (left, room) = (left - step, (room - slack).max(left - step));
        }
    }

    /// Adds `amount` to the sum by taking as few items as it can to their bound.
    fn saturate(&mut self, id: VarId, list: &mut [Int], amount: Int, start: usize) {
        let mut left = amount.abs();
        for index in (start..list.len()).chain(0..start) {
            let step = self.slack(id, list, index, amount).min(left);
            list[index] += amount.signum() * step;
            left -= step;
            if left == 0 {
                break;
            }
        }
    }

    /// Puts each occurrence in the current list of `id` back within its traits.
    fn conform_list(&mut self, id: VarId) {
        let (var, span, start) = (
            &self.grammar.vars[id],
            self.spans[id],
            self.state.starts[id],
        );
        let column = &mut self.state.columns[id];
        let mut list = &mut column.values[start..];
        if !var.is_sequence() {
            // Each turn may have had its own range. The next walk sees to that.
            conform(var, list, var.hull);
            return;
        }
        for &length in column.lengths.iter().rev() {
            let Some(split) = list.len().checked_sub(length).filter(|_| !list.is_empty()) else {
                break;
            };
            let (rest, last) = list.split_at_mut(split);
            conform(var, last, span);
            list = rest;
        }
    }

    /// Draws the sequence that ends a repeated row again, at random and in time longer.
    fn redraw_row(&mut self, condition: &Expr, vars: &[VarId]) -> bool {
        let grammar = self.grammar;
        let Some(id) = vars
            .iter()
            .copied()
            .filter(|&var| grammar.vars[var].is_sequence())
            .max()
        else {
            return false;
        };
        let (Ok((least, most)), Ok(bounds)) = (self.length_bounds(id), self.bounds(id)) else {
            return false;
        };
        let length = self.state.latest(id).len() as Int;
        let max_value = self.settings.max_value.take();
        let mut is_fresh = false;
        for attempt in 0..MOVES as Int {
            let length =
                between(self.rng, length, length + attempt / 2).clamp(least, most) as usize;
            let mut column = std::mem::take(&mut self.state.columns[id]);
            let start = column.values.len() - column.lengths.pop().unwrap_or(0);
            column.values.truncate(start);
            column.lengths.push(length);
            self.draw_sequence(id, Shape::Random, length, bounds, &mut column.values);
            conform(&grammar.vars[id], &mut column.values[start..], bounds);
            self.state.columns[id] = column;
            is_fresh = self.state.holds(condition);
            if is_fresh || self.state.is_exhausted() {
                break;
            }
        }
        self.settings.max_value = max_value;
        is_fresh && !self.state.is_exhausted()
    }
}
