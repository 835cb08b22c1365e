//! Hashes the runs of a program's words, in two lengths.
//!
//! Short runs survive a rewrite, and long ones tell a copy from a like-minded stranger.
//! Each function and each movable statement is a part of its own, so their order does not
//! matter. In a long run a name is the distance to its last use: renaming changes nothing,
//! while `a = a + b` still differs from `a = b + c`.

use super::normal_form::{Word, WordKind};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Length {
    Short = 3,
    Long = 8,
}

/// Gives `visit` each run's hash, and the places of its words. A part of fewer words than a run is one run.
pub fn for_each_run(words: &[Word], length: Length, mut visit: impl FnMut(u32, &[usize])) {
    let codes: Vec<u32> = words.iter().map(|word| code(word, length)).collect();
    let part_of = |&at: &usize| (words[at].role.definition, words[at].movable_statement);
    let mut places: Vec<usize> = (0..words.len()).collect();
    places.sort_by_key(part_of);
    for part in places.chunk_by(|a, b| part_of(a) == part_of(b)) {
        for run in part.windows(part.len().min(length as usize)) {
            let code_in_run = |(offset, &at): (usize, &usize)| {
                if length == Length::Short || words[at].kind != WordKind::Name {
                    return codes[at];
                }
                let mut earlier = run[..offset].iter().rev();
                let distance = earlier.position(|&other| words[other].text == words[at].text);
                distance.map_or(0, |distance| distance as u32 + 1)
            };
            visit(hash(run.iter().enumerate().map(code_in_run)), run);
        }
    }
}

/// One for each run, sorted. A run that comes twice gives two different ones.
pub fn of(words: &[Word], length: Length) -> Vec<u32> {
    let mut hashes = Vec::with_capacity(words.len());
    for_each_run(words, length, |hash, _| hashes.push(hash));
    hashes.sort_unstable();
    let mut prints = Vec::with_capacity(hashes.len());
    for same in hashes.chunk_by(|a, b| a == b) {
        for repeat in 0..same.len() {
            prints.push(hash([same[0], repeat as u32, length as u32]));
        }
    }
    prints.sort_unstable();
    prints.dedup();
    prints
}

/// Only short runs tell strings apart, so rewording messages hides little. Their spacing and
/// letter case hide nothing.
fn code(word: &Word, length: Length) -> u32 {
    let is_character = word.text.starts_with('\'') && word.text.len() == 3;
    match word.kind {
        WordKind::Name => 0,
        WordKind::Text if length == Length::Long && !is_character => hash(*b"\""),
        WordKind::Text => {
            let letters = word.text.bytes().filter(|byte| !b"\"' ".contains(byte));
            hash(letters.map(|byte| byte.to_ascii_lowercase()))
        }
        WordKind::Fixed => hash(word.text.bytes()),
    }
}

/// Fixed for good, unlike the standard library's, so that reports repeat.
fn hash<T: Into<u64>>(parts: impl IntoIterator<Item = T>) -> u32 {
    let step = |state: u64, part: T| {
        (state.rotate_left(29) ^ part.into()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    (parts.into_iter().fold(0x243F_6A88_85A3_08D3, step) >> 32) as u32
}
