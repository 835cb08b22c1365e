//! Shrinks a failing input to one that is as simple as can be found, and still valid.
//!
//! Simpler is a total order: fewer values, then values nearer to zero in sum,
//! then earlier values nearer to zero. A pass edits a draft, `fill` makes it
//! valid, and it is tried only if it is simpler and new. Passes run boldest
//! first, and again until none helps. Each trial costs two program runs, so
//! searches bisect, and a pass over a long list gives up when it finds nothing.

mod cuts;
mod values;

use std::cmp::Ordering;
use std::collections::HashSet;

use super::draw::{draw, step_budget};
use super::expr::Int;
use super::fill::{Cut, Plan, fill};
use super::grammar::{Role, VarId};
use super::instance::Instance;
use super::request::{DrawRequest, Size};
use super::shape::Shape;
use super::state::Column;
use crate::base::rng::Rng;

/// The names of the random streams. Their text is part of the seed, so it never changes.
const REPAIR_STREAM: &str = "shrink";
const SMALLER_STREAM: &str = "smaller";
/// How many attempts in a row may come to nothing before a pass moves on.
const MAX_IDLE_ATTEMPTS: usize = 20;
/// Up to this many values every single and paired change is worth a trial.
const SMALL: usize = 40;

/// What became of one input that the shrinker offered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateResult {
    Fails,
    Passes,
    /// Time is up: keep the best so far.
    Stop,
}

pub fn shrink(start: Instance, test: &mut dyn FnMut(&Instance) -> CandidateResult) -> Instance {
    let mut shrinker = Shrinker {
        best: start,
        test,
        passed: HashSet::new(),
        is_stopped: false,
    };
    let passes = [
        Shrinker::cut_ends,
        Shrinker::simplify_columns,
        Shrinker::cut_saturated,
        Shrinker::cut_chunks,
        Shrinker::simplify_values,
        Shrinker::simplify_pairs,
        Shrinker::draw_smaller,
    ];
    loop {
        let start = shrinker.best.clone();
        for (index, pass) in passes.into_iter().enumerate() {
            // The costly passes wait until the cheap ones have nothing more to remove.
            if shrinker.is_stopped || index > 3 && shrinker.best.values() < start.values() {
                break;
            }
            pass(&mut shrinker);
        }
        if shrinker.is_stopped || shrinker.best == start {
            return shrinker.best;
        }
    }
}

struct Shrinker<'a> {
    best: Instance,
    test: &'a mut dyn FnMut(&Instance) -> CandidateResult,
    /// Hashes of the inputs that were tried and did not fail.
    passed: HashSet<blake3::Hash>,
    is_stopped: bool,
}

/// Zero, then 1, −1, 2, −2 and so on.
fn rank(value: Int) -> Int {
    2 * value.abs() - Int::from(value > 0)
}

fn compare(left: &Instance, right: &Instance) -> Ordering {
    fn ranks(instance: &Instance) -> impl Iterator<Item = Int> {
        let columns = instance.grammar.vars.iter().zip(instance.columns.iter());
        let columns = columns.filter(|(var, _)| var.role != Role::Derived);
        columns.flat_map(|(_, column)| column.values.iter().map(|&value| rank(value)))
    }
    let sum = |instance| ranks(instance).fold(0, Int::saturating_add);
    let order = left
        .values()
        .cmp(&right.values())
        .then_with(|| sum(left).cmp(&sum(right)));
    order.then_with(|| ranks(left).cmp(ranks(right)))
}

impl Shrinker<'_> {
    /// Whether `candidate` is simpler and fails, and so has become the best.
    fn consider(&mut self, candidate: Instance) -> bool {
        if self.is_stopped || compare(&candidate, &self.best).is_ge() {
            return false;
        }
        let hash = blake3::hash(&candidate.to_bytes());
        if self.passed.contains(&hash) {
            return false;
        }
        let result = (self.test)(&candidate);
        match result {
            CandidateResult::Fails => self.best = candidate,
            CandidateResult::Passes => _ = self.passed.insert(hash),
            CandidateResult::Stop => self.is_stopped = true,
        }
        result == CandidateResult::Fails
    }

    fn repaired(&self, draft: &[Column], cut: Option<&Cut>) -> Option<Instance> {
        let plan = Plan {
            draft: Some(draft),
            cut,
            ..Plan::default()
        };
        let mut steps_left = step_budget(self.best.values()) / 4;
        if self.is_stopped {
            return None;
        }
        let mut rng = Rng::new(0, REPAIR_STREAM);
        fill(&self.best.grammar, plan, &mut rng, &mut steps_left).ok()
    }

    fn attempt(&mut self, draft: &[Column], cut: Option<&Cut>) -> bool {
        self.repaired(draft, cut)
            .is_some_and(|candidate| self.consider(candidate))
    }

    /// Tries the best input with `edit` made to it.
    fn edit(&mut self, edit: impl FnOnce(&mut [Column])) -> bool {
        if self.is_stopped {
            return false;
        }
        let mut draft = self.best.columns.to_vec();
        edit(&mut draft);
        *draft != *self.best.columns && self.attempt(&draft, None)
    }

    /// Looks for the least number below `known` whose candidate fails: small ones first, then by bisection.
    fn least(&mut self, known: Int, mut candidate: impl FnMut(&Self, Int) -> Option<Instance>) {
        let mut fails = |shrinker: &mut Self, number| {
            // Repair may lead back to the best, which is known to fail.
            candidate(shrinker, number)
                .is_some_and(|instance| instance == shrinker.best || shrinker.consider(instance))
        };
        let (mut passing, mut failing) = (-1, known);
        for probe in [0, 1, 2, 3, 16, 1 << 8, 1 << 16, 1 << 32] {
            if probe < (failing / 2).max(failing.min(4)) {
                if fails(self, probe) {
                    failing = probe
                } else {
                    passing = probe
                }
            }
        }
        // An edge that is already reached is confirmed in three trials. The second steps over a parity.
        if failing == known
            && known - passing > 8
            && ![known / 2, known - 1, known - 2]
                .into_iter()
                .any(|near| fails(self, near))
        {
            return;
        }
        while failing - passing > 1 && !self.is_stopped {
            let middle = Int::midpoint(passing, failing);
            if fails(self, middle) {
                failing = middle
            } else {
                passing = middle
            }
        }
    }

    /// The variables that hold values of the input, other than the sizes that cuts see to.
    fn value_vars(&self) -> Vec<VarId> {
        let vars = self.best.grammar.vars.iter().enumerate();
        vars.filter(|(_, var)| var.is_written() && (!var.is_size || var.is_sequence()))
            .map(|(id, _)| id)
            .collect()
    }

    /// Leaves a local minimum for a shorter input that has other values altogether.
    fn draw_smaller(&mut self) {
        let grammar = self.best.grammar.clone();
        let mut rng = Rng::new(0, SMALLER_STREAM);
        if self.best.values() > SMALL || !grammar.vars.iter().any(|var| var.sets_length()) {
            return;
        }
        for size in 1..self.best.size().min(6) {
            for max_value in [Some(2), Some(3), Some(10), None]
                .into_iter()
                .cycle()
                .take(16)
            {
                let request = DrawRequest {
                    subtask: None,
                    size: Size::About(size),
                    shape: Shape::Random,
                    max_value,
                };
                let Some(drawn) = draw(&grammar, &request, &mut rng)
                    .ok()
                    .filter(|_| !self.is_stopped)
                else {
                    return;
                };
                if drawn.values() < self.best.values() && self.consider(drawn) {
                    return;
                }
            }
        }
    }
}
