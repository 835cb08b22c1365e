//! The passes that bring values nearer to zero. `fill` clamps zero to the simplest value in range.

use super::{MAX_IDLE_ATTEMPTS, SMALL, Shrinker, rank};
use crate::spec::expr::Int;
use crate::spec::fill::DraftBranch;
use crate::spec::grammar::{Choice, Node, Role, VarId};
use crate::spec::state::Column;

/// A variable, and an index in its column.
type Slot = (VarId, usize);

impl Shrinker<'_> {
    fn get(&self, (var, index): Slot) -> Option<Int> {
        self.best.columns[var].values.get(index).copied()
    }

    fn simplest(&self, var: VarId) -> Int {
        let (low, high) = self.best.grammar.vars[var].hull;
        0.clamp(low, high)
    }

    /// The slots that are not yet as simple as their range allows.
    fn slots(&self, vars: &[VarId]) -> Vec<Slot> {
        let slots = vars.iter().flat_map(|&var| {
            (0..self.best.columns[var].values.len()).map(move |index| (var, index))
        });
        slots
            .filter(|&slot| self.get(slot) != Some(self.simplest(slot.0)))
            .collect()
    }

    /// Searches for the least `amount` below `known` at which `edit` leaves a failure.
    fn minimise(&mut self, known: Int, edit: impl Fn(&mut [Column], Int)) {
        let base = self.best.columns.clone();
        self.least(known, |shrinker, amount| {
            let mut draft = base.to_vec();
            edit(&mut draft, amount);
            shrinker.repaired(&draft, None)
        });
    }

    fn map(&mut self, vars: &[VarId], change: impl Fn(Int) -> Int) -> bool {
        self.edit(|draft| {
            for &var in vars {
                for value in &mut draft[var].values {
                    *value = change(*value);
                }
            }
        })
    }

    /// Changes whole columns at once: all of them, then each.
    pub(super) fn simplify_columns(&mut self) {
        let (grammar, all) = (self.best.grammar.clone(), self.value_vars());
        let plain: Vec<VarId> = all
            .iter()
            .copied()
            .filter(|&var| grammar.vars[var].role == Role::Value)
            .collect();
        self.map(&all, |_| 0);
        for (_, graph) in grammar.graphs() {
            self.map(&graph.ends, |_| 0);
        }
        for vars in [plain.as_slice()].into_iter().chain(plain.chunks(1)) {
            if self.slots(vars).is_empty() || self.map(vars, |_| 0) || self.slots(vars).len() < 2 {
                continue;
            }
            // Small values in the same order, with the same signs, or with the same remainders.
            let mut ranked: Vec<Int> = vars
                .iter()
                .flat_map(|&var| self.best.columns[var].values.clone())
                .collect();
            ranked.sort_unstable();
            ranked.dedup();
            let floor = vars
                .iter()
                .map(|&var| self.simplest(var))
                .max()
                .unwrap_or(0)
                .max(0);
            let order = |value: Int| ranked.partition_point(|&other| other < value) as Int;
            let signed =
                |value: Int| order(value) - order(0) + Int::from(value > 0 && order(0) == order(1));
            if !self.map(vars, |value| floor + order(value)) {
                self.map(vars, signed);
            }
            for modulus in [2, 3, 10] {
                if self.map(vars, |value| (value - 1).rem_euclid(modulus) + 1) {
                    break;
                }
            }
        }
        for node in grammar.nodes() {
            if let Node::Choice(
                choice @ Choice {
                    condition: None, ..
                },
            ) = node
            {
                self.prefer_early_branches(choice);
            }
        }
    }

    fn prefer_early_branches(&mut self, choice: &Choice) {
        let places = self.best.columns[choice.var].values.len();
        let singles = (0..places)
            .filter(|_| places <= SMALL)
            .map(|index| index..index + 1);
        for range in std::iter::once(0..places).chain(singles) {
            for wanted in 0..choice.branches.len().min(8) {
                let is_simpler = self.edit(|draft| {
                    let branches = draft[choice.var].values.iter_mut();
                    for branch in branches.take(range.end).skip(range.start) {
                        let held = *branch as usize;
                        *branch = DraftBranch { held, wanted }.into();
                    }
                });
                if is_simpler {
                    break;
                }
            }
        }
    }

    pub(super) fn simplify_values(&mut self) {
        let vars = self.value_vars();
        for &var in &vars {
            self.clear_runs(var);
        }
        // In a long list the first value takes up the slack of a sum, before equal ones share it out.
        for &var in &vars {
            let slots = self.slots(&[var]);
            if slots.len() > SMALL {
                self.lower(&slots[..1]);
            }
        }
        self.lower_equals(&vars);
        for var in vars {
            let (slots, mut idle) = (self.slots(&[var]), 0);
            let max_idle = if slots.len() <= SMALL { SMALL } else { 2 };
            for slot in slots {
                let before = self.get(slot);
                self.lower(&[slot]);
                idle = if self.get(slot) == before {
                    idle + 1
                } else {
                    0
                };
                if idle > max_idle || self.is_stopped {
                    break;
                }
            }
        }
    }

    /// Makes runs of a long column as simple as can be, each half as long as the last.
    fn clear_runs(&mut self, var: VarId) {
        let mut chunk = self.slots(&[var]).len() / 2;
        while chunk > 1 {
            let (slots, mut idle) = (self.slots(&[var]), 0);
            for run in slots.chunks(chunk) {
                let is_cleared = self.edit(|draft| set_all(draft, run, 0));
                idle = if is_cleared { 0 } else { idle + 1 };
                if idle == MAX_IDLE_ATTEMPTS / 2 || self.is_stopped {
                    return;
                }
            }
            chunk /= 2;
        }
    }

    /// Lowers together the values that are equal, for a bug that needs them to be.
    fn lower_equals(&mut self, vars: &[VarId]) {
        let mut slots = self.slots(vars);
        slots.sort_by_key(|&slot| self.get(slot));
        let groups: Vec<&[Slot]> = slots
            .chunk_by(|&left, &right| self.get(left) == self.get(right))
            .collect();
        for group in groups
            .into_iter()
            .filter(|group| group.len() > 1)
            .take(MAX_IDLE_ATTEMPTS)
        {
            self.lower(group);
        }
    }

    /// Gives `slots`, which are equal, the simplest value that still fails.
    fn lower(&mut self, slots: &[Slot]) {
        let put = |draft: &mut [Column], value: Int| set_all(draft, slots, value);
        let (first, floor) = (slots[0], self.simplest(slots[0].0));
        let current = |shrinker: &Self| shrinker.get(first).unwrap_or(floor);
        if current(self) < 0 {
            let value = current(self);
            if !self.edit(|draft| put(draft, 0)) {
                self.edit(|draft| put(draft, -value));
            }
        }
        let value = current(self);
        let sign = (value - floor).signum();
        self.minimise((value - floor).abs(), |draft, distance| {
            put(draft, floor + sign * distance)
        });
        if self.best.values() > SMALL {
            return;
        }
        // Bisection misses a value that fails for its remainder or its last digits.
        let value = current(self);
        let small = (4..=10)
            .map(|distance| floor + sign * distance)
            .chain([-1, 1 - value.abs()].into_iter().filter(|_| value > 0));
        let remainders = [100, 1000, 1 << 8, 1 << 16, 1 << 32].map(|modulus| value % modulus);
        let simpler = small
            .chain(remainders)
            .chain([value / 10, value / 3])
            .filter(|&other| rank(other) < rank(value));
        for other in simpler {
            if self.edit(|draft| put(draft, other)) {
                break;
            }
        }
    }

    /// Changes two values at once, keeping their sum or their difference, or trading their places.
    pub(super) fn simplify_pairs(&mut self) {
        let (grammar, vars) = (self.best.grammar.clone(), self.value_vars());
        let all = vars.iter().flat_map(|&var| {
            (0..self.best.columns[var].values.len()).map(move |index| (var, index))
        });
        let all: Vec<Slot> = all.take(SMALL + 1).collect();
        if all.len() > SMALL {
            return;
        }
        for (_, graph) in grammar.graphs() {
            self.relabel(graph.ends);
        }
        let reach = if all.len() <= 12 { all.len() } else { 2 };
        for (position, &first) in all.iter().enumerate() {
            for &second in all[position + 1..].iter().take(reach) {
                self.simplify_pair(first, second);
            }
        }
    }

    fn simplify_pair(&mut self, first: Slot, second: Slot) {
        let grammar = self.best.grammar.clone();
        let put = move |draft: &mut [Column], left, right| {
            set(draft, first, left);
            set(draft, second, right);
        };
        let both = |shrinker: &Self| shrinker.get(first).zip(shrinker.get(second));
        let (vars, floor) = (
            [first.0, second.0].map(|var| &grammar.vars[var]),
            self.simplest(first.0),
        );
        if vars[0].domain != vars[1].domain || vars[0].role != vars[1].role {
            return;
        }
        if let Some((left, right)) = both(self).filter(|&(left, right)| rank(right) < rank(left)) {
            self.edit(|draft| put(draft, right, left));
        }
        for keeps_sum in [false, true]
            .into_iter()
            .filter(|_| vars[0].role == Role::Value)
        {
            let Some((left, right)) = both(self) else {
                return;
            };
            let (sign, distance) = ((left - floor).signum(), (left - floor).abs());
            let direction = if keeps_sum { sign } else { -sign };
            let (low, high) = vars[1].hull;
            // Stop where the second reaches its bound, since clamping it would change the sum.
            let reach = distance.min(if direction > 0 {
                high - right
            } else {
                right - low
            });
            self.minimise(reach, |draft, left_over| {
                let step = reach - left_over;
                put(draft, left - sign * step, right + direction * step);
            });
        }
    }

    /// Numbers the vertices of a small graph in a simpler way, and sorts its edges.
    fn relabel(&mut self, ends: [VarId; 2]) {
        let grammar = self.best.grammar.clone();
        let size = grammar.vars[ends[0]].points_into;
        let points_at_vertices = |var: &VarId| {
            ends.contains(var) || size.is_some() && grammar.vars[*var].points_into == size
        };
        let vars: Vec<VarId> = (0..grammar.vars.len()).filter(points_at_vertices).collect();
        let labels = ends.iter().flat_map(|&end| &self.best.columns[end].values);
        let (first, Some(&last @ ..=10)) = (grammar.vars[ends[0]].hull.0, labels.max()) else {
            return;
        };
        for (left, right) in
            (first..last).flat_map(|left| (left + 1..=last).map(move |right| (left, right)))
        {
            self.map(&vars, |label| {
                if label == left {
                    right
                } else if label == right {
                    left
                } else {
                    label
                }
            });
        }
        let body = grammar.blocks[grammar.vars[ends[0]].block]
            .vars
            .iter()
            .copied();
        let body: Vec<VarId> = body
            .filter(|&var| grammar.vars[var].is_written() && grammar.vars[var].count.is_none())
            .collect();
        for row in 1..self.best.columns[ends[0]].values.len() {
            self.edit(|draft| {
                for &var in &body {
                    if let Some(pair) = draft[var].values.get_mut(row - 1..=row) {
                        pair.reverse();
                    }
                }
            });
        }
    }
}

/// An earlier edit may have shortened the column, so a slot that is gone is passed over.
fn set(draft: &mut [Column], (var, index): Slot, value: Int) {
    if let Some(slot) = draft[var].values.get_mut(index) {
        *slot = value;
    }
}

fn set_all(draft: &mut [Column], slots: &[Slot], value: Int) {
    for &slot in slots {
        set(draft, slot, value);
    }
}
