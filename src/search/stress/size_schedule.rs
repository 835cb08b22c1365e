//! Chooses what to draw next: small inputs first and most often, and nothing
//! that the reference is too slow for.

use std::time::Duration;

use crate::base::rng::Rng;
use crate::spec::{DrawRequest, Shape, Size};

/// Bounds on values, tightest first. Small values make ties, which most bugs need.
const VALUE_BOUNDS: [Option<u64>; 4] = [Some(3), Some(20), Some(1000), None];
/// A size from which on the spec's own bounds are the only ones.
const TOP: u64 = 1 << 21;
/// Every so many inputs, one is as large as is yet allowed.
const LARGEST_EVERY: u64 = 4;
/// Sizes climb one by one at first, as a brute force may be exponential.
const SINGLE_STEPS: u64 = 24;
const SMALL: u64 = 10;
const MEDIUM: u64 = 200;
/// A reference that takes this much more than its quickest run gets no larger input.
const SLOW: Duration = Duration::from_millis(200);
/// Below this size, a slow reference is slow in the values, or hangs.
const TINY: u64 = 5;

#[derive(Clone, Copy)]
pub struct Step {
    size: u64,
    /// An index into [`VALUE_BOUNDS`].
    values: usize,
    shape: Shape,
}

impl Step {
    pub fn draw_request(self) -> DrawRequest {
        let size = match self.size {
            0 => Size::Smallest,
            TOP.. => Size::Largest,
            size => Size::About(size),
        };
        DrawRequest {
            subtask: None,
            size,
            shape: self.shape,
            max_value: VALUE_BOUNDS[self.values],
        }
    }
}

pub struct SizeSchedule {
    shapes: Vec<Shape>,
    size_cap: u64,
    values_cap: usize,
    /// The largest size that the reference has managed.
    proven: u64,
    quickest: Duration,
    /// If small sizes have been tried already, the largest of them.
    floor: Option<u64>,
}

impl SizeSchedule {
    pub fn new(shapes: Vec<Shape>) -> Self {
        Self {
            shapes,
            size_cap: TOP,
            values_cap: VALUE_BOUNDS.len() - 1,
            proven: 0,
            quickest: Duration::MAX,
            floor: None,
        }
    }

    /// With a `floor` it draws only larger inputs, and every other one as large as can be.
    pub fn above(self, floor: Option<u64>) -> Self {
        Self { floor, ..self }
    }

    pub fn step(&self, iteration: u64, rng: &mut Rng) -> Step {
        match self.floor {
            Some(floor) => self.large_step(floor, iteration, rng),
            None => self.rising_step(iteration, rng),
        }
    }

    fn large_step(&self, floor: u64, iteration: u64, rng: &mut Rng) -> Step {
        if iteration.is_multiple_of(2) {
            return Step {
                size: TOP,
                values: VALUE_BOUNDS.len() - 1,
                shape: self.shapes[(iteration / 2) as usize % self.shapes.len()],
            };
        }
        Step {
            size: floor.saturating_add(spread(TOP, rng)).min(TOP),
            values: rng.index(VALUE_BOUNDS.len()),
            shape: self.shapes[rng.index(self.shapes.len())],
        }
    }

    fn rising_step(&self, iteration: u64, rng: &mut Rng) -> Step {
        let round = iteration / LARGEST_EVERY;
        let ceiling = ceiling(round);
        let climbing = ceiling < TOP;
        let size = match iteration % LARGEST_EVERY {
            0 if climbing || round.is_multiple_of(16) => ceiling,
            0 if round.is_multiple_of(8) => spread(ceiling, rng),
            1 => spread(ceiling.min(MEDIUM), rng),
            _ => spread(ceiling.min(SMALL), rng).max(spread(ceiling.min(SMALL), rng)),
        };
        let widest = VALUE_BOUNDS.len() - 1;
        let values = if size > MEDIUM && rng.chance(2, 3) {
            widest
        } else {
            rng.index(widest + 2)
        };
        let shape = if rng.chance(1, 2) {
            Shape::Random
        } else {
            self.shapes[rng.index(self.shapes.len())]
        };
        Step {
            size: size.min(self.size_cap),
            values: values.min(self.values_cap),
            shape,
        }
    }

    pub fn reference_took(&mut self, step: Step, time: Duration) {
        self.proven = self.proven.max(step.size);
        self.quickest = self.quickest.min(time);
        if time > self.quickest + SLOW && step.size >= TINY {
            self.size_cap = self.size_cap.min(step.size);
        }
    }

    /// Steps back after the reference passed a limit; false if there is no easier input.
    pub fn step_back(&mut self, step: Step) -> bool {
        if step.size >= TINY && (step.size > self.proven || step.size > SINGLE_STEPS) {
            self.size_cap = self.size_cap.min(step.size * 3 / 4);
        } else if step.values > 0 {
            self.values_cap = self.values_cap.min(step.values - 1);
        } else {
            return false;
        }
        true
    }

    /// The largest size that the reference is fit for; `None` if it is slow in the values too.
    pub fn affordable_size(&self) -> Option<u64> {
        let size = match self.size_cap {
            TOP.. if self.proven >= TOP => u64::MAX,
            cap => cap.min(self.proven),
        };
        VALUE_BOUNDS[self.values_cap].is_none().then_some(size)
    }

    pub fn is_held_back(&self) -> bool {
        self.size_cap < TOP || VALUE_BOUNDS[self.values_cap].is_some()
    }

    /// What was held back for the reference's sake.
    pub fn limitation(&self) -> Option<String> {
        let sizes = (self.size_cap < TOP).then(|| format!("sizes to {}", self.size_cap));
        let values = VALUE_BOUNDS[self.values_cap].map(|bound| format!("values within {bound}"));
        let kept: Vec<String> = sizes.into_iter().chain(values).collect();
        (!kept.is_empty()).then(|| {
            format!(
                "the reference is slow, so the search kept {}",
                kept.join(" and ")
            )
        })
    }
}

/// The largest size allowed in a round: one more each time at first, then half as much again.
fn ceiling(round: u64) -> u64 {
    let leaps = round.saturating_sub(SINGLE_STEPS).min(64);
    (0..leaps).fold(round.min(SINGLE_STEPS), |size, _| (size * 3 / 2).min(TOP))
}

/// A size up to `most`, with each order of magnitude as likely as the next.
fn spread(most: u64, rng: &mut Rng) -> u64 {
    let Some(bits) = most.checked_ilog2() else {
        return 0;
    };
    let low = 1 << rng.below(u64::from(bits) + 1);
    low + rng.below(low.min(most - low + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sizes(schedule: &SizeSchedule, count: u64) -> Vec<u64> {
        let mut rng = Rng::new(0, "schedule");
        (0..count)
            .map(|iteration| schedule.step(iteration, &mut rng).size)
            .collect()
    }

    #[test]
    fn sizes_start_smallest_reach_the_top_and_stay_mostly_small() {
        let sizes = sizes(&SizeSchedule::new(vec![Shape::Random]), 2000);
        assert!(sizes[0] == 0 && sizes[..40].iter().all(|&size| size < 10));
        assert!(sizes[..300].contains(&TOP));
        assert!(sizes.iter().filter(|&&size| size <= SMALL).count() > 1400);
    }

    #[test]
    fn a_slow_reference_bounds_sizes_and_a_hanging_one_is_given_up_on() {
        let mut schedule = SizeSchedule::new(vec![Shape::Random]);
        let step = |size, values| Step {
            size,
            values,
            shape: Shape::Random,
        };
        assert!(schedule.step_back(step(20, 3)));
        assert_eq!(sizes(&schedule, 500).into_iter().max(), Some(15));
        assert!(schedule.step_back(step(2, 3)) && !schedule.step_back(step(2, 0)));
    }
}
