//! Finds two nearly equal large inputs whose answers differ, and records the way to them.
//!
//! Bisecting towards another shape reaches a boundary from any distance, but tends to find the
//! commonest. A random walk of small steps finds those close by.

use super::selection::Choice;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::search::guided::{Bisection, Input};
use crate::spec::{Instance, Shape, Spec};
use crate::testset::candidate::Oracle;
use crate::testset::generator_1::AnswerClasses;

/// Shapes to try for a partner with another answer.
const PARTNER_TRIES: usize = 4;
const MAX_HALVINGS: usize = 200;
const RANDOM_WALK_STEPS: usize = 10;

pub struct BoundarySearch<'a, 'o> {
    pub spec: &'a Spec,
    pub classes: &'a AnswerClasses,
    /// The kind of answer on the inside.
    pub class: usize,
    pub subtask: Option<usize>,
    pub oracle: &'a mut Oracle<'o>,
    pub rng: Rng,
}

impl BoundarySearch<'_, '_> {
    pub fn find_pair(&mut self, start: &Choice, walks_first: bool) -> Result<Option<[Choice; 2]>> {
        let input = start.input(self.spec)?;
        let mut pair = None;
        if walks_first {
            pair = self.random_walk(input.clone())?;
        }
        if pair.is_none() {
            pair = self.bisect(&input)?;
        }
        let choice = |side, input| Choice::new(format!("edge-{}-{side}", start.label), &input);
        Ok(pair.map(|[inside, outside]| [choice("a", inside), choice("b", outside)]))
    }

    fn is_outside(&mut self, instance: &Instance) -> Result<bool> {
        Ok(self.classes.class(&self.oracle.answer_head(instance)?) != self.class)
    }

    fn bisect(&mut self, start: &Input) -> Result<Option<[Input; 2]>> {
        let mut shapes = self.spec.shapes();
        self.rng.shuffle(&mut shapes);
        for shape in shapes
            .into_iter()
            .take(PARTNER_TRIES)
            .chain([Shape::Random])
        {
            let seed = self.rng.below(1 << 32);
            let Some(mut bisection) =
                Bisection::start(self.spec, &start.instance, self.subtask, shape, seed)
            else {
                continue;
            };
            if !self.is_outside(&bisection.outside)? {
                continue;
            }
            while bisection.route.turns.len() < MAX_HALVINGS
                && let Some(middle) = bisection.middle(self.spec)
            {
                let is_outside = self.is_outside(&middle)?;
                bisection.narrow(middle, is_outside);
            }
            return Ok(Some(start.ends_of(bisection)));
        }
        Ok(None)
    }

    /// Drifts on the inside by small steps, and gives the last step that left it.
    fn random_walk(&mut self, mut inside: Input) -> Result<Option<[Input; 2]>> {
        let mut crossing = None;
        for _ in 0..RANDOM_WALK_STEPS {
            let Some(next) = inside.neighbour(self.spec, self.subtask, self.rng.below(1 << 32))
            else {
                continue;
            };
            if self.is_outside(&next.instance)? {
                crossing = Some([inside.clone(), next]);
            } else {
                inside = next;
            }
        }
        Ok(crossing)
    }
}
