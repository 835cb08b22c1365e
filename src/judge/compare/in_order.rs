//! Walks two streams token by token until they part.

use std::io::{self, Read};

use super::rules::{Rules, Spacing, number};
use super::scanner::{PIECE, Scanner, is_space};

/// Tokens to take one by one before looking again for a run of equal bytes.
const PATIENCE: u32 = 64;

pub struct Divergence {
    pub kind: Kind,
    /// Where the differing tokens start.
    pub output: u64,
    pub answer: u64,
    /// How many of their first bytes agree.
    pub skip: u64,
}

pub enum Kind {
    Token,
    Number { error: f64 },
    Spacing,
}

pub fn compare(
    output: impl Read,
    answer: impl Read,
    rules: &Rules,
) -> io::Result<Option<Divergence>> {
    let (mut output, mut answer) = (Scanner::new(output)?, Scanner::new(answer)?);
    let mut wait = 0;
    loop {
        if wait > 0 {
            wait -= 1;
        } else if skip_equal_bytes(&mut output, &mut answer) < 256 {
            wait = PATIENCE;
        }
        let same_gap = skip_gaps(&mut output, &mut answer, rules.spacing)?;
        let (at_output, at_answer) = (output.offset(), answer.offset());
        let ended = (output.unread().is_empty(), answer.unread().is_empty());
        let kind = match compare_token(&mut output, &mut answer, rules)? {
            None if same_gap || (ended.0 && rules.spacing != Spacing::Exact) => None,
            None => Some((Kind::Spacing, 0)),
            differing => differing,
        };
        if kind.is_some() || ended == (true, true) {
            return Ok(kind.map(|(kind, skip)| Divergence {
                kind,
                output: at_output,
                answer: at_answer,
                skip,
            }));
        }
    }
}

/// Skips whole tokens whose bytes agree, far faster than splitting them would.
fn skip_equal_bytes(output: &mut Scanner<impl Read>, answer: &mut Scanner<impl Read>) -> usize {
    let (got, want) = (output.unread(), answer.unread());
    let equal: usize = got
        .chunks(256)
        .zip(want.chunks(256))
        .map_while(|(a, b)| common_chunk(a, b))
        .sum();
    let token_end = got[..equal]
        .windows(2)
        .rposition(|pair| !is_space(pair[0]) && is_space(pair[1]));
    let count = token_end.map_or(0, |last| last + 1);
    output.advance(count);
    answer.advance(count);
    count
}

fn common_chunk(got: &[u8], want: &[u8]) -> Option<usize> {
    let length = got.len().min(want.len());
    (got[..length] == want[..length]).then_some(length)
}

/// Whether the two gaps agree.
#[inline]
fn skip_gaps(
    output: &mut Scanner<impl Read>,
    answer: &mut Scanner<impl Read>,
    spacing: Spacing,
) -> io::Result<bool> {
    if spacing == Spacing::Free {
        output.skip_gap(drop)?;
        answer.skip_gap(drop)?;
        return Ok(true);
    }
    Ok(gap(output, spacing)? == gap(answer, spacing)?)
}

/// The part of a gap that counts: line breaks that stand for what they end, and bytes.
fn gap(scanner: &mut Scanner<impl Read>, spacing: Spacing) -> io::Result<(u64, Vec<u8>)> {
    let (mut breaks, mut bytes) = (0, Vec::new());
    scanner.skip_gap(|byte| {
        if byte == b'\n' && spacing != Spacing::Exact {
            breaks += 1;
            bytes.clear();
        } else if spacing != Spacing::Breaks {
            bytes.push(byte);
        }
    })?;
    Ok((breaks, bytes))
}

/// How the next tokens differ, and after how many bytes.
#[inline]
fn compare_token(
    output: &mut Scanner<impl Read>,
    answer: &mut Scanner<impl Read>,
    rules: &Rules,
) -> io::Result<Option<(Kind, u64)>> {
    let mut agreed = 0;
    loop {
        let (got, want) = (output.piece()?, answer.piece()?);
        if rules.same_text(got, want) {
            if want.len() < PIECE {
                return Ok(None);
            }
            agreed += PIECE as u64;
            continue;
        }
        let whole = agreed == 0 && got.len() < PIECE && want.len() < PIECE;
        let tokens = [got, want];
        if whole
            && rules.has_tolerance()
            && let Some((got, want)) = number(got).zip(number(want))
        {
            let error = (got - want).abs();
            return Ok((!rules.tolerates(got, want, tokens)).then_some((Kind::Number { error }, 0)));
        }
        let same = got
            .iter()
            .zip(want)
            .take_while(|&(&a, &b)| rules.same_text(&[a], &[b]))
            .count();
        return Ok(Some((Kind::Token, agreed + same as u64)));
    }
}
