//! The passes that make an input shorter.

use std::ops::Range;

use super::{MAX_IDLE_ATTEMPTS, SMALL, Shrinker};
use crate::spec::expr::Int;
use crate::spec::fill::Cut;
use crate::spec::grammar::{Role, VarId};
use crate::spec::state::Column;

/// One time that a size occurs, or every time.
type Extent = (VarId, Option<usize>);

fn cut((var, occurrence): Extent, items: Range<usize>, renumbers: bool) -> Cut {
    Cut {
        var,
        occurrence,
        items,
        renumbers,
    }
}

impl Shrinker<'_> {
    /// The size at each occurrence of `var`.
    fn sizes(&self, var: VarId) -> Vec<usize> {
        let column = &self.best.columns[var];
        match self.best.grammar.vars[var].is_sequence() {
            true => column.lengths.clone(),
            false => column
                .values
                .iter()
                .map(|&size| size.clamp(0, u32::MAX.into()) as usize)
                .collect(),
        }
    }

    fn length(&self, (var, occurrence): Extent) -> usize {
        let sizes = self.sizes(var);
        occurrence
            .map_or(sizes.iter().max(), |occurrence| sizes.get(occurrence))
            .copied()
            .unwrap_or(0)
    }

    /// Calls `pass` on each extent, outermost first, until it has long stopped helping.
    fn each_extent(&mut self, mut pass: impl FnMut(&mut Self, Extent)) {
        let grammar = self.best.grammar.clone();
        for (id, var) in grammar
            .vars
            .iter()
            .enumerate()
            .filter(|(_, var)| var.sets_length())
        {
            if self.sizes(id).len() > 1 {
                pass(self, (id, None));
            }
            let least = var
                .count
                .as_ref()
                .map_or(var.hull.0, |count| grammar.hull(count.least()).0);
            let (sizes, mut idle) = (self.sizes(id), 0);
            for occurrence in
                (0..sizes.len()).filter(|&occurrence| sizes[occurrence] as Int > least)
            {
                let before = self.best.values();
                pass(self, (id, Some(occurrence)));
                idle = if self.best.values() < before {
                    0
                } else {
                    idle + 1
                };
                if self.is_stopped || idle > MAX_IDLE_ATTEMPTS / 2 {
                    break;
                }
            }
        }
    }

    fn keep_front(&mut self, base: &[Column], extent: Extent) {
        let length = self.length(extent);
        self.least(length as Int, |shrinker, kept| {
            shrinker.repaired(base, Some(&cut(extent, kept as usize..length, true)))
        });
    }

    /// Keeps the shortest front part that fails, then the shortest back part.
    pub(super) fn cut_ends(&mut self) {
        self.each_extent(|shrinker, extent| {
            shrinker.keep_front(&shrinker.best.columns.clone(), extent);
            let (base, length) = (shrinker.best.columns.clone(), shrinker.length(extent));
            shrinker.least(length as Int, |shrinker, kept| {
                shrinker.repaired(&base, Some(&cut(extent, 0..length - kept as usize, true)))
            });
        });
    }

    /// An overflow needs fewer values when each is as large as it may be.
    pub(super) fn cut_saturated(&mut self) {
        let grammar = self.best.grammar.clone();
        let mut vars = self.value_vars();
        vars.retain(|&id| {
            let var = &grammar.vars[id];
            var.role == Role::Value && var.domain.symbols().is_none() && var.points_into.is_none()
        });
        self.each_extent(|shrinker, extent| {
            let mut base = shrinker.best.columns.to_vec();
            for &var in &vars {
                let (low, high) = grammar.vars[var].hull;
                let is_negative = base[var].values.iter().sum::<Int>() < 0;
                // A list that has been made as simple as can be is no part of an overflow.
                if base[var]
                    .values
                    .iter()
                    .any(|&value| value != 0.clamp(low, high))
                {
                    base[var].values.fill(if is_negative { low } else { high });
                }
            }
            if shrinker.length(extent) > 1 {
                shrinker.keep_front(&base, extent);
            }
        });
    }

    /// Removes runs from the middle, each half as long as the last.
    pub(super) fn cut_chunks(&mut self) {
        self.each_extent(|shrinker, extent| {
            let (mut chunk, mut idle_sizes) = (shrinker.length(extent).div_ceil(2), 0);
            while chunk > 0 && extent.1.is_some() {
                let before = shrinker.length(extent);
                shrinker.cut_runs(extent, chunk);
                idle_sizes =
                    if shrinker.length(extent) < before || chunk * MAX_IDLE_ATTEMPTS > before {
                        0
                    } else {
                        idle_sizes + 1
                    };
                chunk = match chunk {
                    3 => 2,
                    _ if idle_sizes > 0 => chunk.min(2) / 2,
                    _ => chunk / 2,
                };
            }
            shrinker.merge_neighbours(extent);
        });
    }

    fn cut_runs(&mut self, extent: Extent, chunk: usize) {
        let has_pointers = self
            .best
            .grammar
            .vars
            .iter()
            .any(|var| var.points_into == Some(extent.0));
        let styles: &[bool] = if has_pointers {
            &[true, false]
        } else {
            &[true]
        };
        let (is_small, mut start, mut idle) = (self.length(extent) <= SMALL, 0, 0);
        while start + chunk <= self.length(extent)
            && (is_small || idle < MAX_IDLE_ATTEMPTS)
            && !self.is_stopped
        {
            let (base, length) = (self.best.columns.clone(), self.length(extent));
            let is_cut = styles
                .iter()
                .any(|&style| self.attempt(&base, Some(&cut(extent, start..start + chunk, style))));
            idle = if is_cut { 0 } else { idle + 1 };
            if self.length(extent) >= length {
                // Pairs overlap, since a rule on parity may allow no single cut.
                start += if is_small && chunk == 2 { 1 } else { chunk };
            }
        }
    }

    /// Cuts one item and adds its value to the next, for a bug that needs a sum.
    fn merge_neighbours(&mut self, extent: Extent) {
        let grammar = self.best.grammar.clone();
        for var in self
            .value_vars()
            .into_iter()
            .filter(|&var| grammar.vars[var].domain.symbols().is_none())
        {
            let mut index = 0;
            while index + 1 < self.length(extent) && self.length(extent) <= SMALL {
                let mut draft = self.best.columns.to_vec();
                if draft[var].values.len() != self.length(extent)
                    || grammar.vars[var].role != Role::Value
                {
                    break;
                }
                draft[var].values[index + 1] += draft[var].values[index];
                if !self.attempt(&draft, Some(&cut(extent, index..index + 1, true))) {
                    index += 1;
                }
            }
        }
    }
}
