//! The choices that one draw makes before it starts.

use super::patterns::between;
use crate::base::rng::Rng;
use crate::spec::expr::{Int, MAX_MAGNITUDE};
use crate::spec::grammar::{Grammar, VarId};
use crate::spec::request::{DrawRequest, Size};
use crate::spec::shape::{self, Shape};

#[derive(Default)]
pub struct DrawSettings {
    /// The size to aim for here. It drops inside a repeat whose turns have to share.
    pub reach: Int,
    /// How far from zero other values may lie.
    pub max_value: Option<Int>,
    /// A key for every list, so that two lists are sometimes the same.
    pub shared_key: Option<u64>,
    pub rows: Vec<VarId>,
    ranges: Vec<(VarId, VarId)>,
    pub sides: Vec<VarId>,
    /// The size that is exact when the others vary.
    pub exact_size: Option<VarId>,
}

impl DrawSettings {
    pub fn new(grammar: &Grammar, request: Option<&DrawRequest>, rng: &mut Rng) -> Self {
        let Some(request) = request else {
            return Self::default();
        };
        let reach = match request.size {
            Size::Smallest => 0,
            Size::About(size) => size.into(),
            Size::Largest => MAX_MAGNITUDE,
        };
        // With no length to vary, the values are the size.
        let by_size = (!grammar.vars.iter().any(|var| var.sets_length())).then_some(reach);
        let sides = shape::sides(grammar);
        let is_ranged = matches!(request.shape, Shape::WideRanges | Shape::NarrowRanges);
        Self {
            reach,
            max_value: request
                .max_value
                .map(Int::from)
                .into_iter()
                .chain(by_size)
                .min(),
            shared_key: rng.chance(1, 3).then(|| rng.next_u64()),
            rows: (0..grammar.vars.len())
                .filter(|&id| shape::is_row(grammar, &grammar.vars[id]))
                .collect(),
            ranges: if is_ranged {
                shape::ranges(grammar)
            } else {
                Vec::new()
            },
            exact_size: (!sides.is_empty()).then(|| sides[rng.index(sides.len())]),
            sides,
        }
    }

    /// The value of one end of a query range, for the two shapes that care.
    pub fn range_end(
        &self,
        id: VarId,
        shape: Shape,
        (low, high): (Int, Int),
        rng: &mut Rng,
    ) -> Option<Int> {
        let &(lower, upper) = self
            .ranges
            .iter()
            .find(|&&(lower, upper)| id == lower || id == upper)?;
        let (towards_high, slack) = match shape {
            Shape::WideRanges => (id == upper, (high - low) / 50),
            _ if id == lower.max(upper) => (id == lower, 2.min(high - low)),
            _ => return None,
        };
        let slack = if rng.chance(1, 2) {
            0
        } else {
            between(rng, 0, slack)
        };
        Some(if towards_high {
            high - slack
        } else {
            low + slack
        })
    }
}
