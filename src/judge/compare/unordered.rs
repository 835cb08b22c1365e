//! Compares lines or tokens as multisets, in bounded memory.
//!
//! Each item's 128-bit hash is added into one of many buckets for the answer
//! and taken out again for the output. If a bucket is left uneven, its first item
//! is usually one to name; else a second pass over just its items finds one.
//! The hash is a quick one, not a secret: only who knows the answer could aim at it.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use super::rules::{Order, Rules};
use super::scanner::{PIECE, Scanner};
use crate::base::text;

const BUCKETS: usize = 1 << 12;
const SHOWN_BYTES: usize = 60;

#[derive(Clone, Default)]
struct Bucket {
    sum: u128,
    first: Option<(u128, Tally)>,
}

/// How often an item comes in the answer and in the output, and how it starts.
#[derive(Clone, Default)]
struct Tally {
    counts: [usize; 2],
    start: Vec<u8>,
}

impl Tally {
    fn of(start: &[u8]) -> Self {
        Self {
            counts: [0, 0],
            start: start.to_vec(),
        }
    }

    fn is_uneven(&self) -> bool {
        self.counts[0] != self.counts[1]
    }
}

impl Bucket {
    #[inline]
    fn add(&mut self, side: usize, hash: u128, start: &[u8]) {
        self.sum = if side == 0 {
            self.sum.wrapping_add(hash)
        } else {
            self.sum.wrapping_sub(hash)
        };
        let (first, tally) = self.first.get_or_insert_with(|| (hash, Tally::of(start)));
        if *first == hash {
            tally.counts[side] += 1;
        }
    }
}

/// A message that names one item, if the two differ.
pub fn compare(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<String>> {
    let by_line = match rules.order {
        Order::Any => has_several_lines(answer)?,
        order => order == Order::AnyLines,
    };
    let place = |hash: u128| hash as usize % BUCKETS;
    let mut buckets = vec![Bucket::default(); BUCKETS];
    each_item(answer, by_line, rules, |hash, start| {
        buckets[place(hash)].add(0, hash, start)
    })?;
    each_item(output, by_line, rules, |hash, start| {
        buckets[place(hash)].add(1, hash, start)
    })?;
    let Some(uneven) = buckets.iter().position(|bucket| bucket.sum != 0) else {
        return Ok(None);
    };

    let firsts = buckets.into_iter().filter_map(|bucket| bucket.first);
    let mut found = firsts.map(|(_, tally)| tally).find(Tally::is_uneven);
    if found.is_none() {
        let mut tallies: BTreeMap<u128, Tally> = BTreeMap::new();
        let mut count = |side: usize, hash: u128, start: &[u8]| {
            if place(hash) == uneven {
                let tally = tallies.entry(hash).or_insert_with(|| Tally::of(start));
                tally.counts[side] += 1;
            }
        };
        each_item(answer, by_line, rules, |hash, start| count(0, hash, start))?;
        each_item(output, by_line, rules, |hash, start| count(1, hash, start))?;
        found = tallies.into_values().find(Tally::is_uneven);
    }
    let Tally {
        counts: [want, got],
        start,
    } = found.unwrap_or_default();
    Ok(Some(format!(
        "the {} `{}` comes {} in the output and {} in the answer",
        if by_line { "line" } else { "token" },
        text::shorten(&text::escape_line(&start), SHOWN_BYTES - 1),
        text::count(got, "time"),
        text::count(want, "time"),
    )))
}

/// Whether tokens stand on more than one line.
fn has_several_lines(stream: &mut (impl Read + Seek)) -> io::Result<bool> {
    stream.rewind()?;
    let mut scanner = Scanner::new(stream)?;
    scanner.skip_gap(drop)?;
    scanner.skip_line()?;
    scanner.skip_gap(drop)?;
    Ok(!scanner.unread().is_empty())
}

/// Adds a piece of a token to `hash`, fifteen bytes and their number at a time.
#[inline]
fn absorb(mut hash: u128, piece: &[u8], token_ends: bool, case_sensitive: bool) -> u128 {
    let mut rest = piece;
    loop {
        let (chunk, after) = rest.split_at(rest.len().min(15));
        let is_last = after.is_empty();
        let mut block = 1 + 2 * chunk.len() as u128 + 32 * u128::from(is_last && token_ends);
        for &byte in chunk {
            let byte = if case_sensitive {
                byte
            } else {
                byte.to_ascii_lowercase()
            };
            block = block << 8 | u128::from(byte);
        }
        hash = mix(hash ^ block);
        if is_last {
            return hash;
        }
        rest = after;
    }
}

/// A bijection in which every bit stirs all the others.
#[inline]
fn mix(mut value: u128) -> u128 {
    const ODD: u128 = 0x2360_ED05_1FC6_5DA4_4385_DF64_9FCC_F645;
    for _ in 0..3 {
        value = (value ^ value >> 64).wrapping_mul(ODD);
    }
    value ^ value >> 64
}

/// Shows `see` the hash and the first bytes of each token, or of each line that has any.
fn each_item(
    stream: &mut (impl Read + Seek),
    by_line: bool,
    rules: &Rules,
    mut see: impl FnMut(u128, &[u8]),
) -> io::Result<()> {
    stream.rewind()?;
    let mut scanner = Scanner::new(stream)?;
    let (mut hash, mut start) = (0, Vec::with_capacity(SHOWN_BYTES));
    loop {
        let mut item_ends = !by_line;
        scanner.skip_gap(|byte| item_ends |= byte == b'\n')?;
        let ended = scanner.unread().is_empty();
        if (item_ends || ended) && !start.is_empty() {
            see(std::mem::take(&mut hash), start.trim_ascii_end());
            start.clear();
        }
        if ended {
            return Ok(());
        }
        loop {
            let piece = scanner.piece()?;
            let token_ends = piece.len() < PIECE;
            start.extend_from_slice(&piece[..piece.len().min(SHOWN_BYTES - start.len())]);
            hash = absorb(hash, piece, token_ends, rules.case_sensitive);
            if token_ends {
                break;
            }
        }
        if start.len() < SHOWN_BYTES {
            start.push(b' ');
        }
    }
}
