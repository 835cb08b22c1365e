//! A seeded generator whose output never changes.
//!
//! Locked test sets depend on every bit of it. ChaCha8's stream is fixed by its
//! definition; ranges and shuffles are written here because libraries don't
//! promise to keep theirs.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng as _, SeedableRng};

#[derive(Clone, Debug)]
pub struct Rng(ChaCha8Rng);

impl Rng {
    /// An independent stream for each `label`, so that work may run in any order.
    pub fn new(seed: u64, label: &str) -> Self {
        let key = blake3::Hasher::new()
            .update(&seed.to_le_bytes())
            .update(label.as_bytes())
            .finalize();
        Self(ChaCha8Rng::from_seed(*key.as_bytes()))
    }

    pub fn next_u64(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// Uniform in `0..bound`. A bound of 0 stands for 2^64.
    pub fn below(&mut self, bound: u64) -> u64 {
        if bound == 0 {
            return self.next_u64();
        }
        loop {
            let product = u128::from(self.next_u64()) * u128::from(bound);
            let low = product as u64;
            if low >= bound || low >= bound.wrapping_neg() % bound {
                return (product >> 64) as u64;
            }
        }
    }

    /// Uniform in `0..length`, which must not be empty.
    pub fn index(&mut self, length: usize) -> usize {
        debug_assert!(length > 0);
        self.below(length as u64) as usize
    }

    /// True `times` in `out_of`.
    pub fn chance(&mut self, times: u64, out_of: u64) -> bool {
        self.below(out_of) < times
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.index(last + 1));
        }
    }
}

/// A seed that differs from run to run.
pub fn fresh_seed() -> u64 {
    use std::hash::{BuildHasher, RandomState};
    RandomState::new().hash_one(std::process::id())
}
