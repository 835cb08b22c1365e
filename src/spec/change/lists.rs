//! The changes to lists: their style, their order, their length and the words in them.

use std::ops::Range;

use super::values::notable_value;
use super::{Draft, Place, notable};
use crate::spec::expr::Int;
use crate::spec::fill::{Cut, between};
use crate::spec::grammar::{Role, Var, VarId};
use crate::spec::state::Column;

/// A draft is not stretched past this many values.
const MAX_STRETCHED: usize = 4_000_000;

fn is_list(var: &Var, column: &Column) -> bool {
    var.role == Role::Value && !var.is_size && column.values.len() > 1
}

/// Where one occurrence of a sequence lies in its column.
fn span(column: &Column, occurrence: usize) -> Range<usize> {
    let start = column.lengths[..occurrence].iter().sum();
    start..start + column.lengths[occurrence]
}

impl Draft<'_> {
    fn restyle(&mut self, id: VarId, part: Range<usize>) {
        let (var, range) = (&self.grammar.vars[id], self.range(id));
        let values = &mut self.columns[id].values[part];
        notable::list(self.rng, values, range, |rng| {
            notable_value(var, range, rng)
        });
        for value in values {
            *value = (*value).clamp(range.0, range.1);
        }
    }

    /// A stretch of a column that is not empty: often all of it, or one end.
    fn any_part(&mut self, id: VarId) -> Range<usize> {
        let length = self.columns[id].values.len();
        let [from, to] = [(); 2].map(|()| self.rng.index(length));
        let (from, to) = (from.min(to), from.max(to) + 1);
        match self.rng.below(4) {
            0 => 0..length,
            1 => 0..to,
            2 => from..length,
            _ => from..to,
        }
    }

    pub(super) fn restyle_part(&mut self) -> Option<()> {
        let id = self.pick(&self.changeable(is_list))?;
        let part = self.any_part(id);
        self.restyle(id, part);
        Some(())
    }

    pub(super) fn mix(&mut self) -> Option<()> {
        for id in self.changeable(|var, _| var.role == Role::Value && !var.is_size) {
            self.restyle(id, 0..self.columns[id].values.len());
        }
        Some(())
    }

    pub(super) fn reorder(&mut self) -> Option<()> {
        let id = self.pick(&self.changeable(is_list))?;
        let part = self.any_part(id);
        let values = &mut self.columns[id].values;
        match self.rng.below(6) {
            0 => values[part].sort_unstable(),
            1 => values[part].reverse(),
            2 => values[part].rotate_left(1),
            3 => {
                let to = self.rng.index(values.len() - part.len() + 1);
                values.copy_within(part, to);
            }
            _ => values.swap(part.start, part.end - 1),
        }
        Some(())
    }

    fn sizes(&self) -> Vec<VarId> {
        let vars = self.grammar.vars.iter().enumerate();
        let sizes = vars.filter(|(id, var)| var.sets_length() && self.occurrences(*id) > 0);
        sizes.map(|(id, _)| id).collect()
    }

    fn occurrences(&self, id: VarId) -> usize {
        match self.grammar.vars[id].is_sequence() {
            true => self.columns[id].lengths.len(),
            false => self.columns[id].values.len(),
        }
    }

    /// The greatest that the size or free length `id` may be made.
    fn longest(&self, id: VarId) -> Int {
        match &self.grammar.vars[id].count {
            Some(count) => self.hull(count.most(), None).1.min(self.max_size),
            None => self.range(id).1,
        }
    }

    pub(super) fn resize(&mut self) -> Option<()> {
        let id = self.pick(&self.sizes())?;
        let occurrence = self.rng.index(self.occurrences(id));
        let length = match self.grammar.vars[id].is_sequence() {
            true => self.columns[id].lengths[occurrence] as Int,
            false => self.get((id, occurrence)),
        };
        let longest = self.longest(id);
        if length < longest && (length < 2 || self.rng.chance(1, 2)) {
            let wanted = match self.rng.below(4) {
                0 => notable::number(self.rng, (length + 1, longest)),
                1 => between(self.rng, length + 1, 2 * length.max(1)),
                _ => length + 1,
            };
            return self.lengthen((id, occurrence), wanted.min(longest));
        }
        let length = usize::try_from(length).ok().filter(|&length| length > 0)?;
        let start = notable::position(self.rng, length);
        self.cut = Some(Cut {
            var: id,
            occurrence: Some(occurrence),
            items: start..start + 1 + notable::skewed(self.rng, length - start),
            renumbers: true,
        });
        Some(())
    }

    pub(super) fn grow(&mut self) -> Option<()> {
        for id in self.sizes() {
            if self.grammar.cases.is_some_and(|cases| cases.counter == id) {
                self.set((id, 0), 1)?;
            } else {
                self.lengthen((id, 0), self.longest(id))?;
            }
        }
        Some(())
    }

    fn lengthen(&mut self, (id, occurrence): Place, length: Int) -> Option<()> {
        match self.grammar.vars[id].count {
            Some(_) => self.stretch(id, Some(occurrence), length),
            None => self.set((id, occurrence), length),
        }
    }

    /// Lengthens the lists whose length the size at `place` gives, for it to become `value`.
    pub(super) fn stretch_for(&mut self, (size, occurrence): Place, value: Int) -> Option<()> {
        let vars = &self.grammar.vars;
        for (id, var) in vars.iter().enumerate() {
            let count = var.count.as_ref().filter(|count| !count.is_free());
            if let Some(count) = count.filter(|count| count.most().reads(size)) {
                let length = self.hull(count.most(), Some((size, value))).1;
                let only = (var.block == vars[size].block).then_some(occurrence);
                self.stretch(id, only, length)?;
            }
        }
        Some(())
    }

    /// Repeats the items of a sequence, or the turns of a repeat, up to `length`.
    /// What is left short here, `fill` pads with the simplest values.
    fn stretch(&mut self, id: VarId, only: Option<usize>, length: Int) -> Option<()> {
        let length = usize::try_from(length).ok()?;
        if !self.grammar.vars[id].is_sequence() {
            return self.stretch_repeat(id, length);
        }
        let old = std::mem::take(&mut self.columns[id]);
        let new = &mut self.columns[id];
        let mut rest = &old.values[..];
        for (occurrence, &held) in old.lengths.iter().enumerate() {
            let items = rest.split_off(..held)?;
            let grows = held > 0 && only.is_none_or(|only| only == occurrence);
            let length = if grows { length.max(held) } else { held };
            if new.values.len().saturating_add(length) > MAX_STRETCHED {
                return None;
            }
            new.values.extend(items.iter().cycle().take(length));
            new.lengths.push(length);
        }
        Some(())
    }

    fn stretch_repeat(&mut self, id: VarId, turns: usize) -> Option<()> {
        let [held @ (1..)] = self.columns[id].values[..] else {
            return Some(());
        };
        let body = self
            .grammar
            .blocks
            .iter()
            .find(|block| block.repeat == Some(id))?;
        let times = turns.div_ceil(held as usize).max(1);
        let values: usize = body
            .vars
            .iter()
            .map(|&var| self.columns[var].values.len())
            .sum();
        if values.max(1).saturating_mul(times) > MAX_STRETCHED {
            return None;
        }
        for &var in body.vars.iter().filter(|&&var| var != id) {
            let column = &mut self.columns[var];
            column.values = column.values.repeat(times);
            column.lengths = column.lengths.repeat(times);
        }
        self.columns[id].values[0] = held * times as Int;
        Some(())
    }

    /// Writes `word` once, a few times in a row, or in part.
    pub(super) fn insert(&mut self, word: &str) -> Option<()> {
        let id = self.pick(&self.changeable(|var, _| var.domain.symbols().is_some()))?;
        let var = &self.grammar.vars[id];
        let symbols = var.domain.symbols()?;
        let index_of = |wanted: &str| Some(symbols.iter().position(|it| it == wanted)? as Int);
        if !var.is_text() {
            let index = notable::position(self.rng, self.columns[id].values.len());
            return self.set((id, index), index_of(word)?);
        }
        let letters = word
            .chars()
            .map(|letter| index_of(letter.encode_utf8(&mut [0; 4])));
        let mut letters = letters
            .collect::<Option<Vec<Int>>>()
            .filter(|it| !it.is_empty())?;
        match self.rng.below(6) {
            0 => letters.truncate(1 + self.rng.index(letters.len())),
            1 | 2 => letters = letters.repeat(2 + notable::skewed(self.rng, 8)),
            _ => {}
        }
        let column = &mut self.columns[id];
        let occurrence = self.rng.index(column.lengths.len());
        let text = span(column, occurrence);
        let has_room = ((text.len() + letters.len()) as Int) <= self.max_size;
        if var.sets_length() && has_room && self.rng.chance(2, 3) {
            let at = text.start + notable::position(self.rng, text.len() + 1);
            column.lengths[occurrence] += letters.len();
            column.values.splice(at..at, letters);
        } else {
            letters.truncate(text.len());
            let at = text.start + notable::position(self.rng, text.len() - letters.len() + 1);
            column.values[at..at + letters.len()].copy_from_slice(&letters);
        }
        Some(())
    }
}
