//! Compares lines or tokens as multisets, in bounded memory.
//!
//! Each item's 128-bit hash is added into one of many buckets for the answer
//! and taken out again for the output. If a bucket is left uneven, a second
//! pass over just its items finds one to name.

use std::collections::BTreeMap;
use std::io::{self, Read, Seek};

use super::rules::{Order, Rules};
use super::scanner::{PIECE, Scanner};
use crate::base::text;

const BUCKETS: usize = 1 << 12;
const SHOWN_BYTES: usize = 60;

/// A message that names one item, if the two differ.
pub fn compare(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<String>> {
    let by_line = match rules.order {
        Order::Any => {
            let mut lines = 0u64;
            each_item(answer, true, rules, |_, _| lines += 1)?;
            lines > 1
        }
        order => order == Order::AnyLines,
    };
    let bucket = |hash: u128| hash as usize % BUCKETS;
    let mut sums = vec![0u128; BUCKETS];
    each_item(answer, by_line, rules, |hash, _| {
        sums[bucket(hash)] = sums[bucket(hash)].wrapping_add(hash)
    })?;
    each_item(output, by_line, rules, |hash, _| {
        sums[bucket(hash)] = sums[bucket(hash)].wrapping_sub(hash)
    })?;
    let Some(uneven) = sums.iter().position(|&sum| sum != 0) else {
        return Ok(None);
    };

    let mut counts: BTreeMap<u128, ([usize; 2], Vec<u8>)> = BTreeMap::new();
    let mut tally = |side: usize, hash: u128, start: &[u8]| {
        if bucket(hash) == uneven {
            counts
                .entry(hash)
                .or_insert_with(|| ([0, 0], start.to_vec()))
                .0[side] += 1;
        }
    };
    each_item(answer, by_line, rules, |hash, start| tally(0, hash, start))?;
    each_item(output, by_line, rules, |hash, start| tally(1, hash, start))?;
    let ([want, got], start) = counts
        .into_values()
        .find(|([want, got], _)| want != got)
        .unwrap_or_default();
    Ok(Some(format!(
        "the {} `{}` comes {} in the output and {} in the answer",
        if by_line { "line" } else { "token" },
        text::shorten(&text::escape_line(&start), SHOWN_BYTES - 1),
        text::count(got, "time"),
        text::count(want, "time"),
    )))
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
    let (mut hasher, mut start, mut folded) = (blake3::Hasher::new(), Vec::new(), Vec::new());
    loop {
        let mut item_ends = !by_line;
        scanner.skip_gap(|byte| item_ends |= byte == b'\n')?;
        let ended = scanner.unread().is_empty();
        if (item_ends || ended) && !start.is_empty() {
            let mut hash = [0; 16];
            hasher.finalize_xof().fill(&mut hash);
            see(u128::from_le_bytes(hash), start.trim_ascii_end());
            hasher.reset();
            start.clear();
        }
        if ended {
            return Ok(());
        }
        loop {
            let piece = scanner.piece()?;
            let token_ends = piece.len() < PIECE;
            folded.clear();
            folded.extend(piece.iter().chain(token_ends.then_some(&b' ')));
            start.extend(folded.iter().take(SHOWN_BYTES - start.len()));
            if !rules.case_sensitive {
                folded.make_ascii_lowercase();
            }
            hasher.update(&folded);
            if token_ends {
                break;
            }
        }
    }
}
