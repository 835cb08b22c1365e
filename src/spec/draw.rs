//! Draws an input, and refuses within seconds a request that can't be met.
//!
//! One walk nearly always does it. When the rules rule out the size or the
//! shape, a fixed list of other sizes is tried, nearest first.

use std::sync::Arc;

use super::fill::{FillError, Plan, fill};
use super::grammar::{Grammar, MAX_VALUES, ROOT, Span};
use super::instance::Instance;
use super::request::{DrawRequest, Size};
use super::shape::Shape;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::rng::Rng;
use crate::base::text;

const ATTEMPTS: u32 = 64;
/// Steps for all attempts together, and more for each value that one may hold.
const BASE_STEPS: i64 = 30_000_000;
const CHEAP_STEPS: i64 = 50_000;
const STEPS_PER_VALUE: i64 = 40;

/// The steps to allow for making an input of this many values.
pub fn step_budget(values: usize) -> i64 {
    BASE_STEPS + STEPS_PER_VALUE * values.min(MAX_VALUES / 5) as i64
}

/// The most values that an input drawn for `request` may hold.
fn weight(grammar: &Grammar, request: &DrawRequest) -> usize {
    let reach = match request.size {
        Size::Smallest => 0,
        Size::About(size) => size.min(MAX_VALUES as u64),
        Size::Largest => MAX_VALUES as u64,
    };
    grammar.weight(ROOT, reach.into()).min(MAX_VALUES as i128) as usize
}

/// The first attempt of [`draw`], for a search that would rather ask for something else than wait.
pub fn draw_cheaply(
    grammar: &Arc<Grammar>,
    request: &DrawRequest,
    rng: &mut Rng,
) -> Option<Instance> {
    let plan = Plan {
        subtask: request.subtask,
        request: Some(request),
        ..Plan::default()
    };
    let mut steps_left = step_budget(weight(grammar, request)) - BASE_STEPS + CHEAP_STEPS;
    let instance = fill(grammar, plan, rng, &mut steps_left).ok();
    // A repair that ran out of steps would have gone another way in `draw`.
    instance.filter(|_| steps_left >= 0)
}

pub fn draw(grammar: &Arc<Grammar>, request: &DrawRequest, rng: &mut Rng) -> Result<Instance> {
    let steps = step_budget(weight(grammar, request));
    draw_within(grammar, request, rng, steps)
}

/// Gives up after about this many steps.
pub fn draw_within(
    grammar: &Arc<Grammar>,
    request: &DrawRequest,
    rng: &mut Rng,
    mut steps_left: i64,
) -> Result<Instance> {
    let mut blame = FillError::OutOfSteps;
    for attempt in 0..ATTEMPTS {
        // No one attempt may use all the steps, or a size that is too large would hide those that work.
        let allowance = if attempt == 0 {
            steps_left - steps_left.min(BASE_STEPS) / 2
        } else {
            steps_left / 2
        };
        let request = fallback(grammar, request, attempt, rng);
        let plan = Plan {
            subtask: request.subtask,
            request: Some(&request),
            ..Plan::default()
        };
        let mut left = allowance;
        let has_rule_to_blame = matches!(blame, FillError::Unmet(at) if at != Span::default());
        match fill(grammar, plan, rng, &mut left) {
            Ok(instance) => return Ok(instance),
            Err(error @ FillError::TooLarge(_)) if attempt == 0 => {
                return Err(draw_error(grammar, request.subtask, error));
            }
            Err(error @ FillError::Unmet(_)) if !has_rule_to_blame => blame = error,
            Err(_) => {}
        }
        steps_left -= allowance - left.max(0);
    }
    Err(draw_error(grammar, request.subtask, blame))
}

/// Whether the largest input is seen at once to hold too many values.
pub fn is_too_large(grammar: &Arc<Grammar>, rng: &mut Rng) -> bool {
    let request = DrawRequest::random(Size::Largest);
    let plan = Plan {
        request: Some(&request),
        ..Plan::default()
    };
    grammar.weight(ROOT, MAX_VALUES as i128) > MAX_VALUES as i128
        && matches!(
            fill(grammar, plan, rng, &mut 300_000),
            Err(FillError::TooLarge(_))
        )
}

fn fallback(grammar: &Grammar, request: &DrawRequest, attempt: u32, rng: &mut Rng) -> DrawRequest {
    let Some(step) = attempt.checked_sub(4) else {
        return if attempt < 2 {
            *request
        } else {
            DrawRequest {
                shape: Shape::Random,
                max_value: None,
                ..*request
            }
        };
    };
    let lengths = grammar
        .vars
        .iter()
        .filter_map(|var| var.count.as_ref())
        .map(|count| grammar.hull(count.most()).1);
    let largest = lengths
        .max()
        .map_or(u64::MAX, |most| most.clamp(1, MAX_VALUES as i128) as u64);
    let lower =
        |size: u64, step: u32| (0..step).fold(size.min(largest), |size, _| size - size.div_ceil(3));
    let higher =
        |size: u64, step: u32| (0..=step).fold(size, |size, _| size.saturating_add(1 + size / 2));
    let size = match request.size {
        Size::Largest => lower(largest, step + 1),
        Size::Smallest => higher(0, step * 2 / 3),
        Size::About(size) if step.is_multiple_of(2) => lower(size, step / 2 + 1),
        Size::About(size) => higher(size, step / 2),
    };
    let shapes = [
        request.shape,
        Shape::Random,
        Shape::Random,
        Shape::Minimum,
        Shape::Maximum,
        Shape::Magnitudes,
    ];
    DrawRequest {
        size: Size::About(size),
        shape: shapes[rng.index(shapes.len())],
        max_value: None,
        ..*request
    }
}

pub fn draw_error(grammar: &Grammar, subtask: Option<usize>, error: FillError) -> Diagnostic {
    let subtask = subtask.and_then(|index| grammar.subtasks.get(index));
    let what = subtask.map_or("the spec".into(), |subtask| {
        format!("subtask `{}`", subtask.name)
    });
    match error {
        FillError::TooLarge(at) => grammar
            .error(at, format!("{what} allows an input that is too large to draw"))
            .cause(format!("an input holds at most {MAX_VALUES} values"))
            .fix("lower a bound, or bound the whole, as in `require r * c <= 1e6` or `require total(n) <= 2e5`"),
        FillError::Unmet(at) if at != Span::default() => grammar
            .error(at, format!("found no input that meets {what}"))
            .cause(format!("`{}` could not be met at any size that was tried", text::shorten(grammar.text(at), 100)))
            .fix("check it against the ranges; if it can be met, write a generator program for it"),
        _ => Diagnostic::input(format!("found no input that meets {what}"))
            .in_file(&grammar.origin)
            .cause("its rules take too long to meet, or what was written read back as something else")
            .fix("start each branch of `one of` with its own word, loosen the rules, or write a generator program"),
    }
}
