//! The constant bounds of a spec's values, and how near inputs come to them.

use super::grammar::{Count, Domain, Role, Var};
use super::instance::Instance;
use super::parsed::Spec;

/// A value of the input, with a lower and an upper figure where it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bounded {
    pub name: String,
    /// The figures are those of a string's length.
    pub is_length: bool,
    pub ends: [Option<i128>; 2],
}

fn named(var: &Var) -> bool {
    var.role == Role::Value
}

fn bounded(var: &Var, ends: [Option<i128>; 2]) -> Bounded {
    let is_length = matches!(var.domain, Domain::Letters(_));
    let has_figures = var.is_text() || var.domain == Domain::INTEGER;
    Bounded {
        name: var.name.clone(),
        is_length,
        ends: ends.map(|end| end.filter(|_| has_figures)),
    }
}

/// The bounds that are written as constants, on whole numbers and on the lengths of strings.
pub fn declared(spec: &Spec) -> Vec<Bounded> {
    let each = spec.0.vars.iter().filter(|var| named(var)).map(|var| {
        let length = var.count.as_ref().filter(|_| var.is_text());
        let ends = [
            length.map_or(&var.low, Count::least),
            length.map_or(&var.high, Count::most),
        ];
        bounded(var, ends.map(|end| end.constant()))
    });
    each.collect()
}

/// The least and the most that an input has of each value, in the order of [`declared`].
pub fn reached(instance: &Instance) -> Vec<Bounded> {
    let columns = instance.grammar.vars.iter().zip(instance.columns.iter());
    let each = columns.filter(|(var, _)| named(var)).map(|(var, column)| {
        let ends = match var.is_text() {
            true => [column.lengths.iter().min(), column.lengths.iter().max()]
                .map(|end| end.map(|&length| length as i128)),
            false => [
                column.values.iter().min().copied(),
                column.values.iter().max().copied(),
            ],
        };
        bounded(var, ends)
    });
    each.collect()
}
