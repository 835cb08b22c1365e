//! Gives each shape's value at one position of a list.
//!
//! A value depends on its position and on a key that is drawn once for each
//! list, never on its neighbours. So the same code draws an array and a number
//! in a repeat, whose range may change from row to row.

use crate::base::rng::Rng;
use crate::spec::expr::Int;
use crate::spec::shape::Shape;
use crate::spec::state::Turn;

#[derive(Clone, Copy)]
pub struct Pattern {
    pub shape: Shape,
    pub key: u64,
    /// For a row of a grid, which one.
    pub row: Option<Turn>,
}

/// Uniform in `low..=high`.
pub fn between(rng: &mut Rng, low: Int, high: Int) -> Int {
    match u64::try_from(high - low + 1) {
        Ok(width) => low + Int::from(rng.below(width)),
        Err(_) => {
            let wide = u128::from(rng.next_u64()) << 64 | u128::from(rng.next_u64());
            low + (wide % (high - low + 1) as u128) as Int
        }
    }
}

/// The part of `low..=high` within `reach` of zero, or of the bound nearest to it.
pub fn near_zero((low, high): (Int, Int), reach: Int) -> (Int, Int) {
    let centre = 0.clamp(low, high);
    (low.max(centre - reach), high.min(centre + reach))
}

impl Pattern {
    /// SplitMix64's finaliser over the key and `salt`.
    fn hash(&self, salt: u64) -> u64 {
        let mut mixed = self
            .key
            .wrapping_add(salt.wrapping_add(1).wrapping_mul(0x9E37_79B9_7F4A_7C15));
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xBF58_476D_1CE4_E5B9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94D0_49BB_1331_11EB);
        mixed ^ (mixed >> 31)
    }

    /// A setting of this list's, in `0..bound`.
    fn setting(&self, which: usize, bound: usize) -> usize {
        (self.hash(u64::MAX - which as u64) % bound.max(1) as u64) as usize
    }

    /// The same point of the range whenever `salt` is the same.
    fn fixed(&self, salt: usize, low: Int, high: Int) -> Int {
        let (width, fraction) = ((high - low + 1) as u128, u128::from(self.hash(salt as u64)));
        low + ((width >> 64) * fraction + ((u128::from(width as u64) * fraction) >> 64)) as Int
    }

    pub fn value(&self, at: Turn, (low, high): (Int, Int), rng: &mut Rng) -> Int {
        let Turn { index, of: length } = at;
        let end = |is_high: bool| if is_high { high } else { low };
        let row = self.row.map_or(0, |row| row.index);
        let stratum = |rank: usize, rng: &mut Rng| {
            let (width, length) = (high - low + 1, length.max(1) as Int);
            let edge = |rank: Int| low + width * rank / length;
            let from = edge(rank as Int);
            between(rng, from, (edge(rank as Int + 1) - 1).max(from))
        };
        let mirrored = length.saturating_sub(index + 1);
        let height = if index <= mirrored {
            2 * index
        } else {
            2 * mirrored + 1
        };
        let value = match self.shape {
            Shape::Minimum => low,
            Shape::Maximum | Shape::HeavyPath => high,
            Shape::Extremes if low < 0 && high > 0 && rng.chance(1, 8) => 0,
            Shape::Extremes => end(rng.chance(1, 2)),
            Shape::Equal => self.fixed(0, low, high),
            Shape::Sorted => stratum(index, rng),
            Shape::Reversed => stratum(mirrored, rng),
            Shape::Peaked => stratum(height, rng),
            Shape::Valley => stratum(length.saturating_sub(height + 1), rng),
            Shape::Alternating => {
                let slack = if self.setting(0, 2) == 0 {
                    0
                } else {
                    between(rng, 0, (high - low) / 8)
                };
                let phase = if high - low > 1 {
                    self.setting(1, 2)
                } else {
                    0
                };
                if (index + row + phase).is_multiple_of(2) {
                    low + slack
                } else {
                    high - slack
                }
            }
            Shape::Narrow => {
                let width = (1 + self.setting(0, 9) as Int)
                    .min((high - low) / 2 + 1)
                    .min(high - low);
                self.fixed(0, low, high - width) + between(rng, 0, width)
            }
            Shape::FewDistinct => self.fixed(rng.index(2 + self.setting(0, 4)), low, high),
            Shape::Outlier => {
                let place = |which, of: usize| {
                    [0, of.saturating_sub(1), of / 2, self.setting(which, of)]
                        [self.setting(which + 1, 4)]
                };
                let is_outlier = index == place(0, length)
                    && self.row.is_none_or(|row| row.index == place(2, row.of));
                end(is_outlier != (self.setting(4, 3) == 0))
            }
            Shape::NearlyPeriodic if rng.chance(3, length.max(12) as u64) => {
                between(rng, low, high)
            }
            Shape::Periodic | Shape::NearlyPeriodic => {
                let period = 2 + self.setting(
                    0,
                    if self.setting(1, 2) == 0 {
                        3
                    } else {
                        length.isqrt()
                    },
                );
                // The first two differ, or a short period over few letters is often no period at all.
                let first = self.fixed(0, low, high);
                match (index % period, self.fixed(index % period, low, high)) {
                    (1, second) if second == first => end(first == low),
                    (_, value) => value,
                }
            }
            Shape::Palindrome => self.fixed(index.min(mirrored) + row * length, low, high),
            Shape::Fibonacci => {
                // The Fibonacci word is the slope 1/φ² in steps; this is that slope in 64 bits.
                let steps = |count: usize| (count as u128 * 0x61C8_8646_80B5_83EA) >> 64;
                low + (steps(index + 2) - steps(index + 1)) as Int
            }
            // Its halves collide under every polynomial hash modulo 2^64.
            Shape::ThueMorse => low + Int::from(index.count_ones() % 2),
            Shape::Parities => self.with_skewed_residue(2, (low, high), rng),
            Shape::Thirds => self.with_skewed_residue(3, (low, high), rng),
            Shape::Residues => {
                self.with_skewed_residue([4, 5, 6, 7, 10][self.setting(0, 5)], (low, high), rng)
            }
            Shape::NearMaximum => {
                let slack = between(rng, 0, ((high - low) / 100).clamp(1, 1000));
                let is_low = -low > high || (-low == high && self.setting(0, 3) == 0);
                if is_low { low + slack } else { high - slack }
            }
            Shape::Powers | Shape::Magnitudes => {
                let is_negative = low < 0 && (high <= 0 || rng.chance(1, 2));
                let (least, most) = if is_negative {
                    (-high.min(0), -low)
                } else {
                    (low.max(0), high)
                };
                let power: Int =
                    1 << between(rng, least.max(1).ilog2().into(), most.max(1).ilog2().into());
                let magnitude = match self.shape {
                    Shape::Powers => power + between(rng, -1, 1),
                    _ => between(rng, power.min(most), (2 * power - 1).min(most)),
                };
                if is_negative { -magnitude } else { magnitude }
            }
            Shape::Scattered if !rng.chance(1, 4 << self.setting(0, 3)) => low,
            Shape::Scattered => between(rng, (low + 1).min(high), high),
            Shape::Frame | Shape::Island if let Some(rows) = self.row => {
                let is_edge = index.min(mirrored) == 0 || row == 0 || row + 1 == rows.of;
                end(is_edge == (self.shape == Shape::Frame))
            }
            Shape::Maze if self.row.is_some() => low + Int::from(self.is_wall(row, index)),
            Shape::Snake if self.row.is_some() => {
                low + Int::from(row % 2 == 1 && (if row % 4 == 1 { mirrored } else { index }) != 0)
            }
            _ => between(rng, low, high),
        };
        value.clamp(low, high)
    }

    fn with_skewed_residue(&self, modulus: usize, (low, high): (Int, Int), rng: &mut Rng) -> Int {
        let favourite = self.setting(1, modulus);
        let weight = |residue: usize| {
            if residue == favourite {
                8
            } else {
                [0, 1, 8, 8][self.setting(2 + residue, 4)]
            }
        };
        let (mut ticket, mut residue) = (rng.index((0..modulus).map(weight).sum()), 0);
        while ticket >= weight(residue) {
            ticket -= weight(residue);
            residue += 1;
        }
        let modulus = modulus as Int;
        let first = low + (residue as Int - low).rem_euclid(modulus);
        first + modulus * between(rng, 0, (high - first).max(0) / modulus)
    }

    /// A maze in which each cell at even coordinates opens either to the left or upwards.
    fn is_wall(&self, row: usize, column: usize) -> bool {
        let opens_left = |row: usize, column: usize| {
            row == 0 || (column > 0 && self.hash((row as u64) << 32 | column as u64) & 1 == 0)
        };
        match (row % 2, column % 2) {
            (0, 0) => false,
            (0, _) => !opens_left(row, column + 1),
            (_, 0) => opens_left(row + 1, column),
            _ => true,
        }
    }
}

/// Whether `shape` leaves this slot of a binary tree in level order empty, if it has a say.
pub fn is_empty_slot(shape: Shape, slot: usize) -> Option<bool> {
    match shape {
        Shape::Path => Some(slot.is_multiple_of(2)),
        Shape::Snake => Some(matches!(slot % 4, 2 | 3)),
        Shape::Caterpillar => Some(matches!(slot % 4, 3 | 0)),
        Shape::Binary => Some(false),
        Shape::Reversed => Some(true),
        _ => None,
    }
}
