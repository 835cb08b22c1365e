//! Draws the numbers, and lists of numbers, on which programs tend to go wrong.

use crate::base::rng::Rng;
use crate::spec::expr::Int;
use crate::spec::fill::{between, near_zero};

/// Mostly nothing, else one either way.
pub fn slip(rng: &mut Rng) -> Int {
    [0, 0, -1, 1][rng.index(4)]
}

/// A number of `low..=high`: an end, a small one, a power, a round one, or one of any magnitude.
pub fn number(rng: &mut Rng, (low, high): (Int, Int)) -> Int {
    let inset = [0, 0, 0, 0, 1, 1, 2, 3][rng.index(8)];
    let value = match rng.below(16) {
        0 | 1 => low + inset,
        2 | 3 => high - inset,
        4..=6 => {
            let (from, to) = near_zero((low, high), [1, 3, 6, 12, 30][rng.index(5)]);
            between(rng, from, to)
        }
        7 => low.midpoint(high) + slip(rng),
        8 | 9 => between(rng, low, high),
        _ if low < 0 && (high <= 0 || rng.chance(1, 2)) => -magnitude(rng, -low),
        _ => magnitude(rng, high),
    };
    value.clamp(low, high)
}

/// A number of about `0..=most`, with each number of bits equally likely.
fn magnitude(rng: &mut Rng, most: Int) -> Int {
    let most = most.max(1);
    let power: Int = 1 << between(rng, 0, most.ilog2().into());
    let any = between(rng, power, (2 * power - 1).min(most));
    let power_of_ten = Int::pow(10, any.ilog10());
    let root = any.isqrt();
    match rng.below(12) {
        0 => power + slip(rng),
        1 => power_of_ten + slip(rng),
        2 => any - any % power_of_ten + slip(rng),
        3 => any - any % [5, 10, 12, 25, 60, 100][rng.index(6)],
        4 => [root * root, root * (root + 1) / 2][rng.index(2)] + slip(rng),
        5 | 6 => {
            let digits = 1 + between(rng, 0, most.ilog10().into());
            let palette = [0, 9, between(rng, 0, 9), between(rng, 0, 9)];
            let palette = &palette[rng.index(4)..];
            (0..digits).fold(0, |number, _| {
                10 * number + palette[rng.index(palette.len())]
            })
        }
        _ => any,
    }
}

/// Fills `values` in one of several styles. `pick` gives a notable value.
pub fn list(
    rng: &mut Rng,
    values: &mut [Int],
    (low, high): (Int, Int),
    pick: impl Fn(&mut Rng) -> Int,
) {
    let palette: Vec<Int> = (0..2 + rng.index(4)).map(|_| pick(rng)).collect();
    let base = palette[0];
    match rng.below(10) {
        0 => values.fill(base),
        1 => {
            values.fill(base);
            values[position(rng, values.len())] = palette[1];
        }
        2 => values.fill_with(|| palette[rng.index(palette.len())]),
        3 => values.fill_with(|| palette[skewed(rng, palette.len())]),
        4 => {
            let mut rest = values;
            let longest = 1 + rng.index(rest.len());
            while !rest.is_empty() {
                let (run, later) = rest.split_at_mut(1 + rng.index(longest.min(rest.len())));
                run.fill(palette[rng.index(palette.len())]);
                rest = later;
            }
        }
        5 => {
            let spread = 1 + rng.index(4) as Int;
            values.fill_with(|| base + between(rng, -spread, spread));
        }
        6 => {
            let step = [1, 1, 2, ((high - low) / values.len() as Int).max(1)][rng.index(4)];
            let step = if base > low.midpoint(high) {
                -step
            } else {
                step
            };
            for (index, value) in (0..).zip(values) {
                *value = base + index * step;
            }
        }
        7 => {
            let many: Vec<Int> = (0..32).map(|_| between(rng, low, high)).collect();
            values.fill_with(|| many[skewed(rng, many.len())]);
        }
        _ => values.fill_with(|| pick(rng)),
    }
}

/// An index below `length`, the early ones far more often.
pub fn skewed(rng: &mut Rng, length: usize) -> usize {
    let bound = 1 + rng.index(length);
    let bound = 1 + rng.index(bound);
    rng.index(bound)
}

/// An index below `length`, often the first or the last.
pub fn position(rng: &mut Rng, length: usize) -> usize {
    match rng.below(6) {
        0 => 0,
        1 => length - 1,
        _ => rng.index(length),
    }
}
