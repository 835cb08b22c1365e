//! Chooses the sizes of a drawn input from the request and the shape.

use super::Filler;
use super::patterns::between;
use crate::spec::expr::Int;
use crate::spec::grammar::{BlockId, MAX_VALUES, Node, ROOT, VarId};
use crate::spec::request::Size;
use crate::spec::shape::Shape;

/// Up to this size the sizes of one input differ, since some bugs need n ≠ m.
const SMALL: Int = 32;
/// The values in an input whose spec would allow more than can be held.
const LARGE_INPUT_VALUES: Int = 2_000_000;

impl Filler<'_> {
    fn wants_largest(&self) -> bool {
        self.plan
            .request
            .is_some_and(|request| request.size == Size::Largest)
    }

    /// The size to aim for. The caller clamps it.
    pub(super) fn choose_size(&mut self, id: VarId, (low, high): (Int, Int)) -> Int {
        let (grammar, reach) = (self.grammar, self.settings.reach);
        let (shape, aim) = (
            self.shape().unwrap_or(Shape::Random),
            reach.clamp(low, high),
        );
        if let Some(cases) = grammar.cases.filter(|cases| cases.counter == id) {
            return self.choose_cases(cases.body, shape, (low, aim));
        }
        for (repeat, graph) in grammar.graphs().filter(|(_, graph)| !graph.rules.is_tree()) {
            let edges = &grammar.vars[repeat.var];
            if graph.vertices.reads(id) && shape == Shape::Dense {
                return aim.min(((2 * edges.hull.1.clamp(0, reach)).isqrt() + 1).max(12));
            }
            let vertices = self
                .state
                .eval(&graph.vertices)
                .filter(|_| edges.high.reads(id) && !graph.vertices.reads(id));
            if let Some(vertices) = vertices
                .filter(|_| reach > 0)
                .map(|vertices| vertices.clamp(0, MAX_VALUES as Int))
            {
                return match shape {
                    Shape::Path
                    | Shape::HeavyPath
                    | Shape::Star
                    | Shape::Caterpillar
                    | Shape::Binary
                    | Shape::Broom
                    | Shape::DoubleStar => vertices - 1,
                    Shape::Cycle => vertices,
                    Shape::Sparse | Shape::Disconnected => {
                        between(self.rng, vertices / 2, vertices + vertices / 8)
                    }
                    Shape::Dense => reach.max(vertices * (vertices - 1) / 2),
                    _ if reach <= SMALL => between(self.rng, low, (2 * reach).clamp(low, high)),
                    _ if self.wants_largest() => 2 * reach,
                    _ => reach,
                };
            }
        }
        let is_first = self.settings.sides.first() == Some(&id);
        let is_one_of_many = self.turn.of > 1;
        let varies = match shape {
            Shape::Tall if !is_first => return low.max(1).min(aim),
            Shape::Flat if is_first => return low.max(1).min(aim),
            Shape::Tall | Shape::Flat => false,
            _ if reach <= SMALL => is_one_of_many || self.settings.exact_size != Some(id),
            Shape::Random | Shape::FewCases => is_one_of_many && self.turn.index + 1 < self.turn.of,
            _ => false,
        };
        if varies && (is_one_of_many || self.rng.chance(1, 2)) {
            between(self.rng, low, aim)
        } else {
            aim
        }
    }

    fn choose_cases(&mut self, body: BlockId, shape: Shape, (low, aim): (Int, Int)) -> Int {
        let weight = self.grammar.weight(body, self.settings.reach);
        match shape {
            Shape::ManyCases => aim.min(LARGE_INPUT_VALUES / 2),
            Shape::OneCase => low.max(1),
            Shape::FewCases if self.has_budget(body) => between(self.rng, 2, 5),
            Shape::FewCases => between(self.rng, 2, 5)
                .min(MAX_VALUES as Int / weight)
                .max(1),
            _ if self.settings.reach <= SMALL => {
                between(self.rng, low.max(1).min(aim), aim.min(low.max(3)))
            }
            _ if self.wants_largest() && !self.has_budget(body) => {
                match aim.saturating_mul(weight) {
                    values if values <= 5 * LARGE_INPUT_VALUES => aim,
                    _ => (LARGE_INPUT_VALUES / weight).max(1),
                }
            }
            _ => low.max(1),
        }
    }

    fn has_budget(&self, body: BlockId) -> bool {
        let blocks =
            (ROOT..self.grammar.blocks.len()).filter(|&block| self.grammar.is_within(block, body));
        blocks
            .flat_map(|block| &self.grammar.blocks[block].nodes)
            .any(|node| matches!(node, Node::Spend(..)))
    }

    /// Lowers the reach for `turns` turns of `body`, so that together they stay in proportion.
    pub(super) fn share_reach(&mut self, body: BlockId, turns: usize) {
        let (grammar, reach) = (self.grammar, self.settings.reach);
        if turns < 2 || reach < 2 || !grammar.varies_in_length(body) {
            return;
        }
        self.state
            .spend_steps(200 * grammar.blocks[body].vars.len());
        let values = |cap| grammar.weight(body, cap).saturating_mul(turns as Int);
        let is_cases = grammar.cases.is_some_and(|cases| cases.body == body);
        let allowed = match self.wants_largest() {
            true if self.has_budget(body) || values(reach) <= MAX_VALUES as Int => return,
            true => LARGE_INPUT_VALUES,
            false if is_cases && self.shape() != Some(Shape::ManyCases) => return,
            false => (16 * reach).clamp(1000, 2 * LARGE_INPUT_VALUES),
        };
        let (mut fits, mut too_much) = (1, reach.min(MAX_VALUES as Int) + 1);
        while too_much - fits > 1 {
            let middle = Int::midpoint(fits, too_much);
            if values(middle) <= allowed {
                fits = middle
            } else {
                too_much = middle
            }
        }
        self.settings.reach = fits;
    }
}
