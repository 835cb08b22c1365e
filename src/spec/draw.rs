//! Draws an input, and refuses within seconds a wish that can't be met.
//!
//! One walk nearly always does it. When the rules rule out the size or the
//! shape, a fixed list of other sizes is tried, nearest first.

use std::sync::Arc;

use super::fill::{Plan, Stuck, fill};
use super::grammar::{Grammar, MAX_VALUES, ROOT, Span};
use super::{DrawRequest, Instance, Shape, Size};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::rng::Rng;

const ATTEMPTS: u32 = 64;
/// Steps for all attempts together, and more for each value that one may hold.
const FUEL: i64 = 30_000_000;
const FUEL_PER_VALUE: i64 = 40;

/// The steps to allow for making an input of this many values.
pub fn fuel_for(values: usize) -> i64 {
    FUEL + FUEL_PER_VALUE * values.min(MAX_VALUES / 5) as i64
}

pub fn draw(grammar: &Arc<Grammar>, wish: &DrawRequest, rng: &mut Rng) -> Result<Instance> {
    let reach = match wish.size {
        Size::Smallest => 0,
        Size::About(size) => size.min(MAX_VALUES as u64),
        Size::Largest => MAX_VALUES as u64,
    };
    let mut fuel = fuel_for(grammar.weight(ROOT, reach.into()).min(MAX_VALUES as i128) as usize);
    let mut blame = Stuck::OutOfFuel;
    for attempt in 0..ATTEMPTS {
        // No one attempt may use all the steps, or a size that is too large would hide those that work.
        let allowance = if attempt == 0 {
            fuel - FUEL / 2
        } else {
            fuel / 2
        };
        let (wish, mut left) = (fallback(grammar, wish, attempt, rng), allowance);
        match fill(
            grammar,
            Plan {
                subtask: wish.subtask,
                wish: Some(&wish),
                ..Plan::default()
            },
            rng,
            &mut left,
        ) {
            Ok(instance) => return Ok(instance),
            Err(stuck @ Stuck::TooLarge(_)) if attempt == 0 => {
                return Err(refusal(grammar, wish.subtask, stuck));
            }
            Err(stuck @ Stuck::Unmet(_)) if !matches!(blame, Stuck::Unmet(at) if at != Span::default()) => {
                blame = stuck
            }
            Err(_) => {}
        }
        fuel -= allowance - left.max(0);
    }
    Err(refusal(grammar, wish.subtask, blame))
}

fn fallback(grammar: &Grammar, wish: &DrawRequest, attempt: u32, rng: &mut Rng) -> DrawRequest {
    let Some(step) = attempt.checked_sub(4) else {
        return if attempt < 2 {
            *wish
        } else {
            DrawRequest {
                shape: Shape::Random,
                max_value: None,
                ..*wish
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
    let size = match wish.size {
        Size::Largest => lower(largest, step + 1),
        Size::Smallest => higher(0, step * 2 / 3),
        Size::About(size) if step.is_multiple_of(2) => lower(size, step / 2 + 1),
        Size::About(size) => higher(size, step / 2),
    };
    let shapes = [
        wish.shape,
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
        ..*wish
    }
}

pub fn refusal(grammar: &Grammar, subtask: Option<usize>, stuck: Stuck) -> Diagnostic {
    let subtask = subtask.and_then(|index| grammar.subtasks.get(index));
    let what = subtask.map_or("the spec".into(), |subtask| {
        format!("subtask `{}`", subtask.name)
    });
    match stuck {
        Stuck::TooLarge(at) => grammar
            .error(at, format!("{what} allows an input that is too large to draw"))
            .cause(format!("an input holds at most {MAX_VALUES} values"))
            .fix("lower a bound, or bound the whole, as in `require r * c <= 1e6` or `require total(n) <= 2e5`"),
        Stuck::Unmet(at) if at != Span::default() => grammar
            .error(at, format!("found no input that meets {what}"))
            .cause(format!("`{}` could not be met at any size that was tried", crate::base::text::shorten(grammar.text(at), 100)))
            .fix("check it against the ranges; if it can be met, write a generator program for it"),
        _ => Diagnostic::input(format!("found no input that meets {what}"))
            .in_file(&grammar.origin)
            .cause("its rules take too long to meet, or what was written read back as something else")
            .fix("start each branch of `one of` with its own word, loosen the rules, or write a generator program"),
    }
}
