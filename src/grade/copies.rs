//! What the copy check found in a class and its archive.

use super::archive::Archive;
use super::similarity::{CommonCode, Likeness};

/// Whose program it is.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Author {
    Student(usize),
    /// An index into the archive's programs.
    Archived(usize),
}

pub struct Pair {
    pub problem: usize,
    /// A student first.
    pub authors: [Author; 2],
    pub likeness: Likeness,
    /// An index into [`Copies::common_code`].
    pub language: usize,
}

pub struct Ring {
    pub problem: usize,
    pub authors: Vec<Author>,
}

#[derive(Default)]
pub struct Copies {
    pub threshold: f64,
    pub archive: Archive,
    /// The close pairs and then the near misses, the strongest first.
    pub ranked: Vec<Pair>,
    /// The indexes of those that have a page, in order.
    pub with_page: Vec<usize>,
    /// The largest first.
    pub rings: Vec<Ring>,
    /// One for each problem and family of languages.
    pub common_code: Vec<CommonCode>,
}

impl Copies {
    /// The pairs at or above the threshold.
    pub fn close(&self) -> &[Pair] {
        let is_close = |pair: &Pair| pair.likeness.strength >= self.threshold;
        &self.ranked[..self.ranked.partition_point(is_close)]
    }

    pub fn near_misses(&self) -> &[Pair] {
        &self.ranked[self.close().len()..]
    }
}
