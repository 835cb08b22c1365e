//! Chooses each number and sequence: the draft's if there is one, else the shape's.

use std::ops::Range;

use super::patterns::{Pattern, near_zero};
use super::{FillError, FillResult, Filler};
use crate::base::rng::Rng;
use crate::spec::expr::{Expr, Int, MAX_MAGNITUDE};
use crate::spec::grammar::{Count, Domain, End, MAX_VALUES, Role, Var, VarId};
use crate::spec::shape::Shape;
use crate::spec::state::Turn;

impl Filler<'_> {
    /// `low..=high`, narrowed by the rules that apply. A rule that would empty it leaves its nearest end.
    fn narrowed(
        &self,
        var: &Var,
        on_length: bool,
        low: &Expr,
        high: &Expr,
    ) -> FillResult<(Int, Int)> {
        let mut low = self
            .eval(low, var.at)?
            .max(if on_length { 0 } else { -MAX_MAGNITUDE });
        let mut high = self.eval(high, var.at)?.min(MAX_MAGNITUDE);
        if low > high {
            return Err(FillError::Unmet(var.at));
        }
        for limit in var
            .limits
            .iter()
            .filter(|limit| limit.on_length == on_length && self.applies(limit.scope))
        {
            match self.state.eval(&limit.bound) {
                Some(bound) if limit.is_upper => high = bound.clamp(low, high),
                Some(bound) => low = bound.clamp(low, high),
                None => {}
            }
        }
        Ok((low, high))
    }

    pub(super) fn bounds(&mut self, id: VarId) -> FillResult<(Int, Int)> {
        let var = &self.grammar.vars[id];
        self.spans[id] = self.narrowed(var, false, &var.low, &var.high)?;
        Ok(self.spans[id])
    }

    pub(super) fn length_bounds(&self, id: VarId) -> FillResult<(Int, Int)> {
        let var = &self.grammar.vars[id];
        match &var.count {
            Some(Count::Between(least, most)) => self.narrowed(var, true, least, most),
            Some(Count::Exact(count)) => match self.eval(count, var.at)? {
                ..0 => Err(FillError::Unmet(var.at)),
                count => Ok((count, count)),
            },
            None => Ok((1, 1)),
        }
    }

    fn keeps_draft_of(&self, var: &Var) -> bool {
        self.plan.request.is_none() || !var.is_content()
    }

    pub(super) fn scalar(&mut self, id: VarId) -> FillResult {
        let var = &self.grammar.vars[id];
        self.reserve(1, var.at)?;
        let drafted = self.playback.as_mut().map(|playback| playback.value(id));
        if var.role == Role::Vertex {
            self.state.push(id, self.ends[0]);
            self.ends.swap(0, 1);
            return Ok(());
        }
        let bounds = self.bounds(id)?;
        let value = match drafted.filter(|_| self.keeps_draft_of(var)) {
            Some(value) if var.is_size => self.drafted_size(id, value),
            Some(value) => self.renumbered(var, value),
            None if self.plan.request.is_none() => 0,
            None if var.is_size => self.choose_size(id, bounds),
            None => self.draw_scalar(id, bounds),
        };
        self.state.push(id, nearest_allowed(var, value, bounds));
        Ok(())
    }

    /// The draft's value of a size, less what the cut takes.
    fn drafted_size(&mut self, id: VarId, value: Int) -> Int {
        let Some((cut, playback)) = self.plan.cut.zip(self.playback.as_ref()) else {
            return value;
        };
        let occurrence = playback.passed(id) - 1;
        if cut.var != id {
            let revised = self
                .revisions
                .iter()
                .find(|revision| (revision.var, revision.occurrence) == (id, occurrence));
            return revised.map_or(value, |revision| revision.value);
        }
        self.cutting = cut
            .occurrence
            .is_none_or(|wanted| wanted == occurrence)
            .then_some(value);
        let within = |position: usize| (position as Int).min(value);
        if self.cutting.is_some() {
            value - (within(cut.items.end) - within(cut.items.start))
        } else {
            value
        }
    }

    /// Where a pointer goes once the items before its own are cut.
    fn renumbered(&self, var: &Var, value: Int) -> Int {
        match self.plan.cut.filter(|cut| {
            cut.renumbers && self.cutting.is_some() && var.points_into == Some(cut.var)
        }) {
            Some(cut) => {
                let position = value - var.hull.0.clamp(0, 1);
                value - (position + 1 - cut.items.start as Int).clamp(0, cut.items.len() as Int)
            }
            None => value,
        }
    }

    /// The length of a sequence or a repeat.
    pub(super) fn length(&mut self, id: VarId, drafted: Option<usize>) -> FillResult<usize> {
        let (var, (least, most)) = (&self.grammar.vars[id], self.length_bounds(id)?);
        let wanted = match drafted {
            _ if !var.sets_length() => least,
            Some(length) => self.drafted_size(id, length as Int),
            None if self.plan.request.is_none() => least,
            None => self.choose_size(id, (least, most)),
        };
        let length = wanted.clamp(least, most);
        if length > MAX_VALUES as Int {
            Err(FillError::TooLarge(var.at))
        } else {
            Ok(length as usize)
        }
    }

    /// Which of the draft's items go, when `drafted` of them have to become `length`.
    pub(super) fn dropped(&self, id: VarId, drafted: usize, length: usize) -> Range<usize> {
        let follows = |var| {
            var == id
                || self.grammar.vars[id]
                    .count
                    .iter()
                    .any(|count| count.most().reads(var))
        };
        let start = match self
            .plan
            .cut
            .zip(self.cutting)
            .filter(|(cut, _)| follows(cut.var))
        {
            // A list of n − 1 has no item for the first vertex, and one of 2n has two for each.
            Some((cut, size)) if cut.renumbers && size > drafted as Int => cut
                .items
                .start
                .saturating_sub((size - drafted as Int) as usize),
            Some((cut, size)) => cut
                .items
                .start
                .saturating_mul((drafted as Int / size.max(1)).max(1) as usize),
            None => length,
        };
        let start = start.min(length).min(drafted);
        start..start + drafted.saturating_sub(length)
    }

    pub(super) fn sequence(&mut self, id: VarId) -> FillResult {
        let var = &self.grammar.vars[id];
        let drafted = self.playback.as_mut().map(|playback| playback.sequence(id));
        let length = self.length(id, drafted.map(<[Int]>::len))?;
        self.reserve(length, var.at)?;
        self.state.spend_steps(length);
        self.state.columns[id].lengths.push(length);
        if length == 0 {
            return Ok(());
        }
        let bounds = self.bounds(id)?;
        let mut values = std::mem::take(&mut self.state.columns[id].values);
        let start = values.len();
        values.reserve(length);
        match (drafted.filter(|_| self.keeps_draft_of(var)), self.shape()) {
            (Some(drafted), _) => {
                let dropped = self.dropped(id, drafted.len(), length);
                values.extend_from_slice(&drafted[..dropped.start]);
                values.extend_from_slice(&drafted[dropped.end..]);
                if self.cutting.is_some() && !var.traits.distinct {
                    for value in &mut values[start..] {
                        *value = self.renumbered(var, *value);
                    }
                }
            }
            (None, Some(shape)) => self.draw_sequence(id, shape, length, bounds, &mut values),
            (None, None) => {}
        }
        values.resize(start + length, 0);
        let fits = conform(var, &mut values[start..], bounds);
        self.state.columns[id].values = values;
        if fits {
            Ok(())
        } else {
            Err(FillError::Unmet(var.at))
        }
    }

    /// The part of `bounds` that drawing keeps to, for a list that needs `room` different values.
    pub(super) fn draw_range(&self, var: &Var, bounds: (Int, Int), room: usize) -> (Int, Int) {
        let is_size = |&id: &VarId| self.grammar.vars[id].is_size;
        let reach = if var.is_size || var.bounded_by.iter().any(is_size) {
            Some(self.settings.reach)
        } else {
            self.settings.max_value
        };
        match (&var.domain, reach) {
            (Domain::Listed(listed), _) => (0, listed.len() as Int - 1),
            // A pointer is as small as what it points into.
            (Domain::Number { .. } | Domain::Letters(_), Some(reach))
                if var.points_into.is_none() =>
            {
                let unit = Int::pow(10, var.domain.decimals());
                near_zero(
                    bounds,
                    reach
                        .saturating_mul(unit)
                        .clamp(room as Int, 2 * MAX_MAGNITUDE),
                )
            }
            _ => bounds,
        }
    }

    fn pattern(
        &mut self,
        id: VarId,
        shape: Shape,
        is_new_list: bool,
        row: Option<Turn>,
    ) -> Pattern {
        if is_new_list || self.keys[id] == 0 {
            self.keys[id] = self
                .settings
                .shared_key
                .unwrap_or_else(|| self.rng.next_u64());
        }
        Pattern {
            shape,
            key: self.keys[id],
            row,
        }
    }

    /// This turn's share of a range that the later turns need too.
    fn paced(&self, var: &Var, (low, high): (Int, Int)) -> (Int, Int) {
        let Some(end) = var.paced_from else {
            return (low, high);
        };
        let turns_left = (self.turn.of - self.turn.index) as Int;
        let share = (high - low + 1 - turns_left).max(0) / turns_left;
        match end {
            End::Low => (low, low + share),
            End::High => (high - share, high),
        }
    }

    fn draw_scalar(&mut self, id: VarId, bounds: (Int, Int)) -> Int {
        let (var, shape) = (
            &self.grammar.vars[id],
            self.shape().unwrap_or(Shape::Random),
        );
        let draw_range = self.draw_range(var, self.paced(var, bounds), 0);
        let value = self
            .settings
            .range_end(id, shape, draw_range, self.rng)
            .unwrap_or_else(|| {
                self.pattern(id, shape, self.turn.index == 0, None)
                    .value(self.turn, draw_range, self.rng)
            });
        listed_at(var, value)
    }

    pub(super) fn draw_sequence(
        &mut self,
        id: VarId,
        shape: Shape,
        length: usize,
        bounds: (Int, Int),
        out: &mut Vec<Int>,
    ) {
        let var = &self.grammar.vars[id];
        let draw_range = self.draw_range(var, bounds, if var.traits.distinct { length } else { 0 });
        let row = self.settings.rows.contains(&id).then_some(self.turn);
        let pattern = self.pattern(id, shape, row.is_none_or(|row| row.index == 0), row);
        let start = out.len();
        let rng = &mut *self.rng;
        for index in 0..length {
            let value = pattern.value(Turn { index, of: length }, draw_range, rng);
            out.push(listed_at(var, value));
        }
        let has_order = matches!(
            shape,
            Shape::Sorted
                | Shape::Reversed
                | Shape::Peaked
                | Shape::Valley
                | Shape::Alternating
                | Shape::Minimum
        );
        if var.traits.distinct && !has_order {
            scatter(&mut out[start..], draw_range, rng);
        }
    }
}

fn listed_at(var: &Var, index: Int) -> Int {
    if let Domain::Listed(listed) = &var.domain {
        listed[index as usize]
    } else {
        index
    }
}

/// The nearest value to `value` that `var` may take.
pub fn nearest_allowed(var: &Var, value: Int, (low, high): (Int, Int)) -> Int {
    let value = value.clamp(low, high);
    let Domain::Listed(listed) = &var.domain else {
        return value;
    };
    let distance = |&item: &Int| (item < low || item > high, (item - value).abs(), item < 0);
    let after = listed.partition_point(|&item| item < value);
    let neighbours = &listed[after.saturating_sub(1)..listed.len().min(after + 1)];
    neighbours
        .iter()
        .copied()
        .min_by_key(distance)
        .unwrap_or(value)
}

/// Makes `values` distinct with no order among those that were equal.
fn scatter(values: &mut [Int], bounds: (Int, Int), rng: &mut Rng) {
    values.sort_unstable();
    push_apart(values.iter_mut(), bounds);
    rng.shuffle(values);
}

/// Moves sorted values as little as makes them distinct and within bounds, if there is room.
fn push_apart<'a>(values: impl ExactSizeIterator<Item = &'a mut Int>, (low, high): (Int, Int)) {
    let (mut floor, mut ceiling) = (low, high - values.len() as Int + 1);
    for value in values {
        *value = (*value).min(ceiling).max(floor);
        (floor, ceiling) = (*value + 1, ceiling + 1);
    }
}

/// Makes `values` distinct and within bounds, keeping their order by size. False if there is no room.
pub fn make_distinct(values: &mut [Int], bounds: (Int, Int)) -> bool {
    if values.len() as Int > bounds.1 - bounds.0 + 1 {
        return false;
    }
    let mut ranked: Vec<(Int, usize)> = values.iter().copied().zip(0..).collect();
    ranked.sort_unstable();
    push_apart(ranked.iter_mut().map(|(value, _)| value), bounds);
    for (value, index) in ranked {
        values[index] = value;
    }
    true
}

/// Brings a sequence within its range and its traits. One that is there already is left alone.
pub fn conform(var: &Var, values: &mut [Int], (low, high): (Int, Int)) -> bool {
    if var.traits.distinct {
        if !make_distinct(values, (low, high)) {
            return false;
        }
    } else {
        for value in values.iter_mut() {
            *value = nearest_allowed(var, *value, (low, high));
        }
    }
    if var.traits.sorted {
        values.sort_unstable();
    } else if var.traits.descending {
        values.sort_unstable_by(|left, right| right.cmp(left));
    }
    if let Some((space, last)) = var.trimmed_space().zip(values.len().checked_sub(1)) {
        for end in [0, last] {
            if values[end] == space {
                values[end] = Int::from(space == 0);
            }
        }
    }
    true
}
