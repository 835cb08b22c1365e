//! Finds the programs in one language for one problem that are suspiciously alike.
//!
//! `normal_form` and `outline` reduce a program to the words of its solution, `common_code`
//! takes out what was handed out and weighs the `fingerprints` of the rest, `candidates` picks
//! pairs, `likeness` and `usual_solution` score them, and `rings` groups them. Profiles stay on
//! disk, so memory is a few hundred bytes a program.

mod candidates;
mod common_code;
mod fingerprints;
mod likeness;
mod normal_form;
mod outline;
mod profile;
mod rings;
#[cfg(test)]
mod tests;
mod usual_solution;

use std::cmp::Ordering;

pub use self::common_code::CommonCode;
pub use self::likeness::Likeness;
pub use self::normal_form::FileSpan;
use self::profile::Profile;
use self::usual_solution::{Nearest, UsualSolution};
use super::blob_store::BlobStore;
use super::source_text::SourceText;
use crate::base::diagnostic::Result;

/// The strength from which a pair is close.
pub const DEFAULT_THRESHOLD: f64 = 0.43;
/// Pairs down to this part of the threshold are kept, for the teacher to see what just missed it.
const NEAR_MISS: f64 = 0.6;

/// The programs are numbered from 0, this class's first and then the archive's.
pub struct Search<'a> {
    pub current: usize,
    pub archived: usize,
    pub starter: &'a [SourceText],
    pub threshold: f64,
    pub blobs: &'a BlobStore,
}

pub struct Pair {
    /// The lower number first.
    pub programs: [usize; 2],
    pub likeness: Likeness,
}

pub struct Found {
    pub common: CommonCode,
    /// The close pairs and the near misses, the strongest first.
    pub pairs: Vec<Pair>,
    pub rings: Vec<Vec<usize>>,
}

impl Search<'_> {
    pub fn run(&self, read: impl Fn(usize) -> Result<Vec<SourceText>>) -> Result<Found> {
        let programs = self.current + self.archived;
        let common = CommonCode::learn(programs, self.starter, &read)?;
        let mut stored = Vec::with_capacity(programs);
        for program in 0..programs {
            let profile = common.profile(&read(program)?);
            stored.push(self.blobs.put(&profile.to_bytes())?);
        }
        let profile = |program: usize| -> Result<Profile> {
            Ok(Profile::from_bytes(&self.blobs.get(stored[program])?))
        };

        let is_kept = |likeness: &Likeness| likeness.strength > self.threshold * NEAR_MISS;
        let mut pairs = Vec::new();
        let mut nearest = vec![Nearest::default(); programs];
        let candidates = candidates::pairs(programs, self.current, profile)?;
        for with_same_first in candidates.chunk_by(|a, b| a[0] == b[0]) {
            let first = profile(with_same_first[0][0] as usize)?;
            for pair in with_same_first {
                let pair = pair.map(|program| program as usize);
                let likeness = likeness::of(&first, &profile(pair[1])?, programs);
                for program in pair {
                    nearest[program].note(&likeness);
                }
                if is_kept(&likeness) {
                    pairs.push(Pair {
                        programs: pair,
                        likeness,
                    });
                }
            }
        }
        let usual = UsualSolution::of(&nearest[..self.current]);
        for pair in &mut pairs {
            pair.likeness = usual.discount(pair.likeness);
        }
        pairs.retain(|pair| is_kept(&pair.likeness));
        pairs.sort_by(|a, b| strongest_first(&a.likeness, &b.likeness));

        let close = pairs
            .iter()
            .filter(|it| it.likeness.strength >= self.threshold);
        let strength = |[a, b]: [usize; 2]| {
            let likeness = likeness::of(&profile(a)?, &profile(b)?, programs);
            Ok(usual.discount(likeness).strength)
        };
        let rings = rings::find(
            programs,
            close.map(|it| it.programs),
            self.threshold,
            strength,
        )?;
        Ok(Found {
            common,
            pairs,
            rings,
        })
    }
}

pub fn strongest_first(a: &Likeness, b: &Likeness) -> Ordering {
    let by_strength = b.strength.total_cmp(&a.strength);
    by_strength.then(b.tokens.cmp(&a.tokens))
}
