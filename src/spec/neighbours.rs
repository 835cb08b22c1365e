//! Steps from one input towards another, or to a neighbour, for finding where an answer changes.

use std::collections::HashMap;

use super::draw::step_budget;
use super::expr::Int;
use super::fill::{Plan, between, fill};
use super::grammar::{Role, VarId};
use super::instance::Instance;
use super::state::Column;
use crate::base::rng::Rng;

const ATTEMPTS: usize = 12;

/// Makes `draft`, an edited copy of `like`, valid.
fn repaired(like: &Instance, draft: &[Column], plan: Plan, rng: &mut Rng) -> Option<Instance> {
    fill(
        &like.grammar,
        Plan {
            draft: Some(draft),
            ..plan
        },
        rng,
        &mut (step_budget(like.values()) / 8),
    )
    .ok()
}

fn pairs<'a>(
    a: &'a Instance,
    b: &'a Instance,
) -> impl Iterator<Item = (VarId, usize, Int, Int)> + 'a {
    let written = (0..a.columns.len()).filter(|&var| a.grammar.vars[var].is_written());
    written.flat_map(move |var| {
        let values = a.columns[var]
            .values
            .iter()
            .zip(&b.columns[var].values)
            .enumerate();
        values
            .filter(|(_, (left, right))| left != right)
            .map(move |(index, (&left, &right))| (var, index, left, right))
    })
}

/// In how many places two inputs of one layout differ, and by how much in all.
fn distance(a: &Instance, b: &Instance) -> (usize, Int) {
    pairs(a, b).fold((0, 0), |(places, sum), (_, _, left, right)| {
        (places + 1, sum + (left - right).abs())
    })
}

/// Every result is nearer to both ends than they are to each other, so a bisection ends.
pub fn halfway(
    a: &Instance,
    b: &Instance,
    subtask: Option<usize>,
    rng: &mut Rng,
) -> Option<Instance> {
    if !a.has_layout_of(b) {
        return None;
    }
    let whole = distance(a, b);
    let mut places: Vec<(VarId, usize)> =
        pairs(a, b).map(|(var, index, ..)| (var, index)).collect();
    // Rows go over whole: the columns of one repeat are equally long, so they sort together.
    let depth = |&(var, index): &(VarId, usize)| {
        ((index as u64) << 32) / a.columns[var].values.len() as u64
    };
    if places.first().map(|place| place.0) != places.last().map(|place| place.0) {
        places.sort_by_key(depth);
    }
    let plan = Plan {
        subtask,
        stay_between: Some([&a.columns, &b.columns]),
        ..Plan::default()
    };
    let (_, total_difference) = whole;
    if total_difference <= 1 {
        return None;
    }
    for attempt in 0..ATTEMPTS {
        let mut draft = a.columns.to_vec();
        if places.len() > 1 && attempt % 3 != 2 {
            if attempt > 1 {
                rng.shuffle(&mut places);
            }
            let mut half = places.len() / 2;
            let is_mid_row = |half: usize| depth(&places[half - 1]) == depth(&places[half]);
            if attempt == 0 {
                half = (half..places.len())
                    .take(16)
                    .find(|&half| !is_mid_row(half))
                    .unwrap_or(half);
            }
            copy_places(a, b, &places[..half], &mut draft);
        } else {
            for &(var, index) in places
                .iter()
                .filter(|(var, _)| a.grammar.vars[*var].role == Role::Value)
            {
                let (left, right) = (a.columns[var].values[index], b.columns[var].values[index]);
                draft[var].values[index] = match attempt {
                    0..=2 => left + (right - left) / 2,
                    _ => between(rng, left.min(right), left.max(right)),
                };
            }
        }
        let is_between = |middle: &Instance| {
            a.has_layout_of(middle) && distance(a, middle) < whole && distance(middle, b) < whole
        };
        if let Some(middle) = repaired(a, &draft, plan, rng).filter(is_between) {
            return Some(middle);
        }
    }
    None
}

/// Copies `places` from `b`. In an array of distinct values that is a swap with the place that had the value.
fn copy_places(a: &Instance, b: &Instance, places: &[(VarId, usize)], draft: &mut [Column]) {
    let mut holders = HashMap::new();
    let mut occurrences = vec![Vec::new(); draft.len()];
    for (id, var) in a.grammar.vars.iter().enumerate() {
        if var.traits.distinct && !var.traits.sorted && !var.traits.descending {
            let lengths = draft[id].lengths.iter().enumerate();
            occurrences[id] = lengths
                .flat_map(|(occurrence, &length)| std::iter::repeat_n(occurrence, length))
                .collect();
            let values = draft[id].values.iter().zip(&occurrences[id]).enumerate();
            holders.extend(
                values.map(|(index, (&value, &occurrence))| ((id, occurrence, value), index)),
            );
        }
    }
    for &(var, index) in places {
        let wanted = b.columns[var].values[index];
        let old = std::mem::replace(&mut draft[var].values[index], wanted);
        if let Some(&occurrence) = occurrences[var].get(index) {
            holders.remove(&(var, occurrence, old));
            if let Some(holder) = holders.insert((var, occurrence, wanted), index) {
                draft[var].values[holder] = old;
                holders.insert((var, occurrence, old), holder);
            }
        }
    }
}

pub fn neighbour(instance: &Instance, subtask: Option<usize>, rng: &mut Rng) -> Option<Instance> {
    let grammar = &instance.grammar;
    let is_movable = |&id: &VarId| {
        let var = &grammar.vars[id];
        var.is_written()
            && !var.is_size
            && var.hull.0 < var.hull.1
            && !instance.columns[id].values.is_empty()
    };
    let vars: Vec<VarId> = (0..grammar.vars.len()).filter(is_movable).collect();
    if vars.is_empty() {
        return None;
    }
    let plan = Plan {
        subtask,
        ..Plan::default()
    };
    for _ in 0..2 * ATTEMPTS {
        let id = vars[rng.index(vars.len())];
        let mut draft = instance.columns.to_vec();
        let values = &mut draft[id].values;
        let (index, other) = (rng.index(values.len()), rng.index(values.len()));
        let (low, high) = grammar.vars[id].hull;
        match rng.below(8) {
            0 => values.swap(index, other),
            1 => values.swap(index, index.saturating_sub(1)),
            2 => values[index] = values[other],
            3 if grammar.vars[id].high.constant().is_some() => {
                values[index] = between(rng, low, high)
            }
            _ => values[index] += [-2, -1, -1, 1, 1, 2][rng.index(6)],
        }
        if let Some(neighbour) = repaired(instance, &draft, plan, rng)
            && neighbour != *instance
        {
            return Some(neighbour);
        }
    }
    None
}
