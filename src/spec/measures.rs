//! Sums an input up in a few numbers, by which inputs can be told apart whatever their length.

use super::expr::Int;
use super::grammar::{Domain, Grammar, ROOT, Role, VarId};
use super::instance::Instance;

/// Each value of a list of a fixed length up to this is a measure of its own.
const FEW: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MeasureKind {
    /// A number that stands alone in the input, or a length.
    Single,
    /// The first, last, least or greatest item of a list.
    Item,
    /// A sum, a count or a position.
    Statistic,
}

#[derive(Clone, Copy, Debug)]
pub struct Measure {
    /// The same for the same measure of another input.
    pub id: u64,
    pub kind: MeasureKind,
    pub value: Int,
    /// The least and the greatest that it could be.
    pub range: (Int, Int),
}

pub fn measures(instance: &Instance) -> Vec<Measure> {
    let grammar = &instance.grammar;
    let mut measures = Vec::new();
    for (id, (var, column)) in grammar.vars.iter().zip(instance.columns.iter()).enumerate() {
        let values = &column.values[..];
        let mut number = (id as u64) << 8;
        let mut add = |kind, value, range| {
            number += 1;
            measures.push(Measure {
                id: number,
                kind,
                value,
                range,
            });
        };
        if let Some(count) = var.count.as_ref().filter(|count| count.is_free()) {
            let length = match var.role {
                Role::Turns => values.last().copied(),
                _ => column.lengths.last().map(|&length| length as Int),
            };
            let range = (grammar.hull(count.least()).0, grammar.hull(count.most()).1);
            add(MeasureKind::Single, length.unwrap_or(0), range);
        }
        let varies = var.hull.0 < var.hull.1 && !values.is_empty();
        if !varies || matches!(var.role, Role::Turns | Role::Derived) {
            continue;
        }
        if values.len() <= FEW && has_fixed_length(grammar, id) {
            for &value in values {
                add(MeasureKind::Single, value, var.hull);
            }
            if values.len() > 1 {
                add_sum(values, var.hull, &mut add);
            }
        } else {
            add_list(values, var.hull, &mut add);
            if matches!(var.domain, Domain::Number { .. } | Domain::Listed(_)) {
                add_sum(values, var.hull, &mut add);
            }
        }
    }
    measures
}

fn has_fixed_length(grammar: &Grammar, id: VarId) -> bool {
    let repeats = grammar.repeats_between(grammar.vars[id].block, ROOT);
    let owners = repeats.into_iter().chain([id]);
    owners
        .filter_map(|owner| grammar.vars[owner].count.as_ref())
        .all(|count| !count.is_free() && count.most().constant().is_some())
}

fn add_sum(
    values: &[Int],
    (low, high): (Int, Int),
    add: &mut impl FnMut(MeasureKind, Int, (Int, Int)),
) {
    let length = values.len() as Int;
    let range = (low.saturating_mul(length), high.saturating_mul(length));
    add(MeasureKind::Statistic, values.iter().sum(), range);
}

fn add_list(values: &[Int], hull: (Int, Int), add: &mut impl FnMut(MeasureKind, Int, (Int, Int))) {
    let mut sorted = values.to_vec();
    sorted.sort_unstable();
    let last = values.len() - 1;
    let (least, greatest) = (sorted[0], sorted[last]);
    for item in [values[0], values[last], least, greatest] {
        add(MeasureKind::Item, item, hull);
    }
    let tallies = run_lengths(&sorted);
    let runs = run_lengths(values);
    let counts = [
        tallies.len(),
        tallies[0],
        tallies[tallies.len() - 1],
        runs.iter().copied().fold(1, usize::max),
        runs[0],
        runs[runs.len() - 1],
    ];
    for count in counts {
        add(MeasureKind::Statistic, count as Int, (1, last as Int + 1));
    }
    let position = |wanted| {
        values
            .iter()
            .position(|&value| value == wanted)
            .unwrap_or(0)
    };
    let rises = values.windows(2).filter(|pair| pair[0] < pair[1]).count();
    let odd_tallies = tallies.iter().filter(|&tally| tally % 2 == 1).count();
    for count in [position(least), position(greatest), rises, odd_tallies] {
        add(MeasureKind::Statistic, count as Int, (0, last as Int));
    }
}

fn run_lengths(values: &[Int]) -> Vec<usize> {
    values.chunk_by(Int::eq).map(<[Int]>::len).collect()
}
