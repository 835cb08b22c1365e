//! Meets a rule on the shape of whole lists by building that shape from what they hold.

use std::collections::HashSet;

use super::patterns::between;
use super::{Filler, polygons};
use crate::spec::expr::{Expr, Int};
use crate::spec::grammar::{Rule, VarId};
use crate::spec::property::{self, Property};

const ATTEMPTS: usize = 40;
/// How often one row that repeats another is drawn again.
const GUESSES: u32 = 200;

impl Filler<'_> {
    /// Whether `rule` could be met by rebuilding the lists whose shape it asks about.
    pub(super) fn repair_properties(&mut self, rule: &Rule) -> bool {
        let mut parts = Vec::new();
        rule.condition.visit(&mut |part| {
            if let Expr::Property(property, lists) = part {
                parts.push((&**property, lists.as_slice()));
            }
        });
        if parts.is_empty() {
            return false;
        }
        for attempt in 0..ATTEMPTS * parts.len() {
            let (property, vars) = parts[attempt % parts.len()];
            let before: Vec<Vec<Int>> = vars
                .iter()
                .map(|&var| self.state.list(var).to_vec())
                .collect();
            let mut lists = before.clone();
            self.state.spend_steps(4 * lists[0].len() + 16);
            self.rebuild(property, vars, &mut lists, attempt / parts.len());
            self.replace_lists(vars, &lists);
            if self.state.holds(&rule.condition) {
                return true;
            }
            self.replace_lists(vars, &before);
            if self.state.is_exhausted() {
                break;
            }
        }
        false
    }

    /// Only a string's list may change its length, since it is one sequence.
    fn replace_lists(&mut self, vars: &[VarId], lists: &[Vec<Int>]) {
        for (&var, list) in vars.iter().zip(lists) {
            let (start, column) = (self.state.starts[var], &mut self.state.columns[var]);
            if let Some(length) = column
                .lengths
                .last_mut()
                .filter(|_| column.values.len() != start + list.len())
            {
                *length = list.len();
            }
            column.values.truncate(start);
            column.values.extend(list);
        }
    }

    fn rebuild(
        &mut self,
        property: &Property,
        vars: &[VarId],
        lists: &mut [Vec<Int>],
        attempt: usize,
    ) {
        let length = lists[0].len();
        let is_ragged = lists.iter().any(|list| list.len() != length);
        let views: Vec<&[Int]> = lists.iter().map(Vec::as_slice).collect();
        let holds = property.of(&views) == Some(1);
        match property {
            Property::Order { alphabets, literal } => {
                self.reorder(vars, lists, alphabets, literal, attempt)
            }
            _ if is_ragged => {}
            Property::Degree | Property::Depth(_) => self.reshape(vars, lists, attempt),
            Property::Clockwise => {
                for list in lists {
                    list.reverse();
                }
            }
            // The rule asks for the opposite, which one changed item nearly always gives.
            _ if holds && length > 0 => {
                let (index, other) = (self.rng.index(length), self.rng.index(length));
                for (&var, list) in vars.iter().zip(lists) {
                    let (low, high) = self.spans[var];
                    list[index] = if attempt.is_multiple_of(2) {
                        list[other]
                    } else {
                        between(self.rng, low, high)
                    };
                }
            }
            Property::Balanced(brackets) => self.balance(vars[0], &mut lists[0], brackets),
            Property::MadeOf(words) => self.respell(vars[0], &mut lists[0], words),
            Property::Symmetric => {
                let side = length.isqrt();
                for (row, column) in
                    (0..side).flat_map(|row| (0..row).map(move |column| (row, column)))
                {
                    lists[0][row * side + column] = lists[0][column * side + row];
                }
            }
            Property::DistinctRows => self.separate_rows(vars, lists),
            Property::SimplePolygon | Property::ConvexPolygon if length < 3 => {}
            Property::SimplePolygon => {
                // Points that all lie on one line make no polygon in any order.
                for (&var, list) in vars.iter().zip(lists.iter_mut()).filter(|_| attempt > 0) {
                    let index = self.rng.index(length);
                    list[index] = self.near(var, list[index], 1 << (attempt / 4));
                }
                self.separate_rows(vars, lists);
                let points = polygons::simple(property::points(&[&lists[0], &lists[1]]), self.rng);
                (lists[0], lists[1]) = points.into_iter().unzip();
            }
            Property::ConvexPolygon => {
                let frame = [vars[0], vars[1]].map(|var| match attempt {
                    0..8 => self.draw_range(&self.grammar.vars[var], self.spans[var], 0),
                    _ => self.spans[var],
                });
                let is_drawing = self.plan.request.is_some();
                let spare = if is_drawing {
                    length >> (attempt % 8 * 3).min(30)
                } else {
                    0
                };
                if let Some(points) = polygons::convex(length, spare, frame, is_drawing, self.rng) {
                    (lists[0], lists[1]) = points.into_iter().unzip();
                }
            }
        }
    }

    /// Some value of `var` within `radius` of `value`.
    fn near(&mut self, var: VarId, value: Int, radius: Int) -> Int {
        let (low, high) = self.spans[var];
        let centre = value.clamp(low, high);
        between(
            self.rng,
            low.max(centre - radius),
            high.min(centre + radius),
        )
    }

    /// Moves each row that repeats an earlier one, ever further until it is new.
    fn separate_rows(&mut self, vars: &[VarId], lists: &mut [Vec<Int>]) {
        let mut seen = HashSet::new();
        for index in 0..lists[0].len() {
            for guess in 0..GUESSES {
                self.state.spend_steps(4);
                let row: Vec<Int> = lists.iter().map(|list| list[index]).collect();
                if seen.insert(row) || self.state.is_exhausted() {
                    break;
                }
                for (&var, list) in vars.iter().zip(lists.iter_mut()) {
                    list[index] = self.near(
                        var,
                        list[index],
                        (1 + index.isqrt() as Int) << guess.min(60),
                    );
                }
            }
        }
    }
}
