//! Says how strongly two programs suggest a copy.
//!
//! The constants were fitted together on labelled programs. `docs/copies.md` says on which,
//! and how to measure a change.

use std::cmp::Ordering;

use super::profile::{Code, Print, Profile};

/// The part that short runs have in the share; long ones have the rest.
const SHORT_RUNS_PART: f64 = 0.6;
/// A program counts as at most this many times as long as the other, so padding hides nothing.
const MOST_PADDING: f64 = 2.0;
/// Between programs of this many tokens a difference counts double, since short ones are alike by chance.
const CHANCE_TOKENS: f64 = 95.0;
/// Below this many tokens even equal programs say less and less.
const FEWEST_TOKENS: f64 = 50.0;
/// Sharing this many tokens that nobody else has leaves half the doubt.
const DOUBT_TOKENS: f64 = 4.5;
/// How much it matters whether the shared part is rarer than the rest.
const RARITY_POWER: f64 = 0.42;
/// How much less need be shared where a large class has shown what is rare ...
const CLASS_ALLOWANCE: f64 = 0.43;
/// ... and how many other programs give about half of that.
const HALF_CLASS: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default)]
pub struct Likeness {
    /// From 0 to 1.
    pub strength: f64,
    /// How much of each program's own code is in the other, from 0 to 1.
    pub shares: [f64; 2],
    /// About how many tokens that is.
    pub tokens: usize,
    /// The share of short and long runs together, which is 1 only for equal programs.
    pub(super) mean_share: f64,
    /// The shorter program's tokens.
    pub(super) shorter_length: f64,
}

/// `programs` is how many the two are among.
pub fn of(first: &Profile, second: &Profile, programs: usize) -> Likeness {
    if first.whole.tokens > 0 && second.whole.tokens > 0 {
        compare([&first.whole, &second.whole], programs)
    } else {
        compare([&first.solution, &second.solution], programs)
    }
}

fn compare(codes: [&Code; 2], programs: usize) -> Likeness {
    let short = Overlap::of(codes.map(|code| &code.short[..]));
    let long = Overlap::of(codes.map(|code| &code.long[..]));
    if long.plain.shared == 0.0 || short.plain.shared == 0.0 {
        return Likeness::default();
    }
    let mix = |short: &Amounts, long: &Amounts| {
        short.share().powf(SHORT_RUNS_PART) * long.share().powf(1.0 - SHORT_RUNS_PART)
    };
    let share = mix(&short.plain, &long.plain);
    let rarity = mix(&short.weighted, &long.weighted) / share;

    let shares = short.plain.sizes.map(|size| short.plain.shared / size);
    let [first, second] = codes.map(|code| code.tokens as f64);
    let tokens = first.min(second);
    let shared_tokens = (first * shares[0]).min(second * shares[1]);
    let rare_tokens = shared_tokens * short.weighted.shared / short.plain.shared;

    let others = programs.saturating_sub(2) as f64;
    let allowance = CLASS_ALLOWANCE * others / (others + HALF_CLASS);
    let closeness = share.powf(1.0 + CHANCE_TOKENS / tokens - allowance);
    let certainty = rare_tokens / (rare_tokens + DOUBT_TOKENS);
    let length = (tokens / FEWEST_TOKENS).min(1.0).powi(2);
    Likeness {
        strength: (closeness * rarity.powf(RARITY_POWER) * certainty * length).min(1.0),
        shares,
        tokens: shared_tokens.round() as usize,
        mean_share: share,
        shorter_length: tokens,
    }
}

#[derive(Default)]
struct Overlap {
    plain: Amounts,
    weighted: Amounts,
}

#[derive(Default)]
struct Amounts {
    shared: f64,
    sizes: [f64; 2],
}

impl Overlap {
    fn of(lists: [&[Print]; 2]) -> Self {
        let mut overlap = Self::default();
        overlap.plain.sizes = lists.map(|list| list.len() as f64);
        overlap.weighted.sizes = lists.map(|list| list.iter().map(|it| f64::from(it.weight)).sum());
        let [mut first, mut second] = lists;
        while let ([a, after_a @ ..], [b, after_b @ ..]) = (first, second) {
            match a.hash.cmp(&b.hash) {
                Ordering::Less => first = after_a,
                Ordering::Greater => second = after_b,
                Ordering::Equal => {
                    overlap.plain.shared += 1.0;
                    overlap.weighted.shared += f64::from(a.weight);
                    (first, second) = (after_a, after_b);
                }
            }
        }
        overlap
    }
}

impl Amounts {
    /// Of the two programs' mean size.
    fn share(&self) -> f64 {
        let [a, b] = self.sizes;
        let smaller = a.min(b);
        let larger = a.max(b).min(smaller * MOST_PADDING);
        2.0 * self.shared / (smaller + larger)
    }
}
