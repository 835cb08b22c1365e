//! Finds pairs of nearly equal inputs whose answers differ.
//!
//! A solution that guesses, or is off by one, is wrong on one side of such a
//! pair. Bisecting between two shapes reaches a boundary from any distance, but
//! tends to find the commonest. A random walk of small steps finds those close by.

use super::classes::AnswerClasses;
use crate::base::diagnostic::Result;
use crate::base::rng::Rng;
use crate::spec::{Instance, Shape, Spec};
use crate::testset::candidate::{Candidate, Oracle};

/// Shapes to try for a partner with another answer.
const PARTNER_TRIES: usize = 6;
/// More halvings than any 64-bit range in any input needs.
const MAX_HALVINGS: usize = 200;
const RANDOM_WALK_STEPS: usize = 12;

/// An input, and a neighbour with another answer.
type Pair = (Instance, Instance);

pub struct BoundarySearch<'a, 'o> {
    pub spec: &'a Spec,
    pub shapes: &'a [Shape],
    pub classes: &'a AnswerClasses,
    pub subtask: Option<usize>,
    pub oracle: &'a mut Oracle<'o>,
    pub rng: Rng,
}

impl BoundarySearch<'_, '_> {
    /// Both sides of a boundary reached from `start`, or nothing.
    pub fn find_pair(&mut self, start: &Candidate, random_walk: bool) -> Result<Vec<Candidate>> {
        let class = self.classes.class(&start.head);
        let instance = start.instance(self.spec)?;
        if random_walk && let Some(pair) = self.random_walk(instance.clone(), class)? {
            return self.keep(&format!("at-{}", start.label), &pair);
        }
        let Some((partner, shape)) = self.partner(&instance, class)? else {
            return Ok(Vec::new());
        };
        let pair = self.bisect(instance, partner, class)?;
        self.keep(&format!("{}-to-{}", start.label, shape.name()), &pair)
    }

    fn keep(&mut self, label: &str, (inside, outside): &Pair) -> Result<Vec<Candidate>> {
        Ok(vec![
            self.oracle.keep(&format!("edge-{label}-a"), inside)?,
            self.oracle.keep(&format!("edge-{label}-b"), outside)?,
        ])
    }

    fn is_in(&mut self, class: usize, instance: &Instance) -> Result<bool> {
        Ok(self.classes.class(&self.oracle.answer_head(instance)?) == class)
    }

    /// An input of the same lengths, whose answer is not of `class`.
    fn partner(&mut self, like: &Instance, class: usize) -> Result<Option<(Instance, Shape)>> {
        let mut shapes = self.shapes.to_vec();
        self.rng.shuffle(&mut shapes);
        let tries = shapes.into_iter().cycle().take(PARTNER_TRIES);
        for shape in tries.chain([Shape::Random]) {
            if let Ok(other) = self
                .spec
                .redraw_contents(like, shape, self.subtask, &mut self.rng)
                && !self.is_in(class, &other)?
            {
                return Ok(Some((other, shape)));
            }
        }
        Ok(None)
    }

    fn bisect(
        &mut self,
        mut inside: Instance,
        mut outside: Instance,
        class: usize,
    ) -> Result<Pair> {
        for _ in 0..MAX_HALVINGS {
            let Some(middle) = self
                .spec
                .halfway(&inside, &outside, self.subtask, &mut self.rng)
            else {
                break;
            };
            if self.is_in(class, &middle)? {
                inside = middle
            } else {
                outside = middle
            }
        }
        Ok((inside, outside))
    }

    /// Drifts within `class` by small steps, and gives the last step that left it.
    fn random_walk(&mut self, mut inside: Instance, class: usize) -> Result<Option<Pair>> {
        let mut crossing = None;
        for _ in 0..RANDOM_WALK_STEPS {
            let Some(next) = self.spec.neighbour(&inside, self.subtask, &mut self.rng) else {
                continue;
            };
            if self.is_in(class, &next)? {
                inside = next
            } else {
                crossing = Some((inside.clone(), next))
            }
        }
        Ok(crossing)
    }
}
