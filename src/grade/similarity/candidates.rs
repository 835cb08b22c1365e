//! Picks the pairs that are worth comparing, so that time stays linear in a large class.
//!
//! A few rare fingerprints stand for each program in an index, and a program is compared
//! with those of which it has the most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::profile::{Print, Profile};
use crate::base::diagnostic::Result;

/// Among so few programs every pair is compared.
const FEW_PROGRAMS: usize = 100;
/// How many fingerprints stand for a program.
const SKETCH: usize = 32;
/// A fingerprint of less weight stands for a program only if it has too few others.
const RARE: f32 = 0.5;
/// Of the programs that share one fingerprint, how many on each side get a vote from it.
const NEIGHBOURS: usize = 24;
/// How many others a program is compared with ...
const PARTNERS: usize = 10;
/// ... each of which has at least this many votes.
const LEAST_VOTES: usize = 2;

/// Pairs in order, the lower number first. Programs from `current` on are not paired with each other.
pub fn pairs(
    programs: usize,
    current: usize,
    profile: impl Fn(usize) -> Result<Profile>,
) -> Result<Vec<[u32; 2]>> {
    let (programs, current) = (programs as u32, current as u32);
    if programs as usize <= FEW_PROGRAMS {
        let with_later = |first| (first + 1..programs).map(move |second| [first, second]);
        return Ok((0..current).flat_map(with_later).collect());
    }
    let mut index = Vec::with_capacity(programs as usize * SKETCH);
    for program in 0..programs {
        let mut prints = long_prints(profile(program as usize)?);
        prints.sort_by_key(|print| print.weight < RARE);
        index.extend(prints.iter().take(SKETCH).map(|it| (it.hash, program)));
    }
    index.sort_unstable();

    let mut pairs = Vec::new();
    for program in 0..programs {
        let prints = long_prints(profile(program as usize)?);
        let may_pair = |&other: &u32| other != program && other.min(program) < current;
        let partners = most_voted(&index, program, &prints).filter(may_pair);
        for other in partners.take(PARTNERS) {
            pairs.push([program.min(other), program.max(other)]);
        }
    }
    pairs.sort_unstable();
    pairs.dedup();
    Ok(pairs)
}

fn long_prints(profile: Profile) -> Vec<Print> {
    if profile.whole.tokens > 0 {
        profile.whole.long
    } else {
        profile.solution.long
    }
}

/// Looking up every fingerprint finds a copy even inside a much longer program.
fn most_voted(index: &[(u32, u32)], program: u32, prints: &[Print]) -> impl Iterator<Item = u32> {
    let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
    for print in prints {
        let here = index.partition_point(|&entry| entry < (print.hash, program));
        let has_it = |entry: &&(u32, u32)| entry.0 == print.hash;
        let earlier = index[..here].iter().rev().take(NEIGHBOURS);
        let later = index[here..].iter().take(NEIGHBOURS);
        for &(_, other) in earlier.take_while(has_it).chain(later.take_while(has_it)) {
            *votes.entry(other).or_default() += 1;
        }
    }
    let mut ranked = Vec::from_iter(votes);
    ranked.retain(|&(_, votes)| votes >= LEAST_VOTES);
    ranked.sort_by_key(|&(other, votes)| (Reverse(votes), other.abs_diff(program)));
    ranked.into_iter().map(|(other, _)| other)
}
