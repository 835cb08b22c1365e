//! Turns a program into prints: one hash for each run of [`RUN`] tokens.
//!
//! Comments, layout, braces and imports are dropped, and every string is the
//! same string. A name is hashed as the distance to its last use within the run,
//! so renaming changes nothing, while `a = a + b` still differs from `a = b + c`.

use std::collections::HashMap;
use std::ops::Range;

use crate::grade::Code;
use crate::language::lexer::{self, Kind};

pub const RUN: usize = 14;
/// Longer programs are compared by their start.
const MOST_TOKENS: usize = 20_000;
const IMPORTS: [&str; 7] = [
    "#include",
    "#pragma",
    "import ",
    "from ",
    "using namespace",
    "use ",
    "package ",
];

#[derive(Default)]
pub struct Prints {
    /// The hash of the run that starts at each token.
    pub runs: Vec<u32>,
    /// Each token's file, and its place there.
    pub places: Vec<(usize, Range<usize>)>,
}

enum Item {
    Fixed(u64),
    /// A name, with the number of tokens since it was last seen.
    Name(usize),
}

pub fn of(files: &[Code]) -> Prints {
    let mut prints = Prints::default();
    let mut items = Vec::new();
    let mut last_seen = HashMap::new();
    for (number, file) in files.iter().enumerate() {
        let text = file.text.as_str();
        let mut import_end = 0;
        for token in lexer::scan(text, &file.family) {
            let (word, rest) = (&text[token.span.clone()], &text[token.span.start..]);
            let opens_line = || {
                text[..token.span.start]
                    .trim_end_matches([' ', '\t'])
                    .bytes()
                    .last()
            };
            if IMPORTS.iter().any(|start| rest.starts_with(start))
                && matches!(opens_line(), None | Some(b'\n'))
            {
                import_end = token.span.start + rest.find(['\n', ';']).unwrap_or(0);
            }
            if token.span.start < import_end
                || token.kind == Kind::Comment
                || ";{}\\".contains(word)
            {
                continue;
            }
            if items.len() == MOST_TOKENS {
                break;
            }
            let here = items.len();
            items.push(match token.kind {
                Kind::Name => Item::Name(
                    last_seen
                        .insert(word, here)
                        .map_or(usize::MAX, |last| here - last),
                ),
                Kind::Text => Item::Fixed(hash(*b"\"")),
                _ => Item::Fixed(hash(word.bytes())),
            });
            prints.places.push((number, token.span));
        }
    }
    prints.runs = items.windows(RUN).map(hash_run).collect();
    prints
}

fn hash_run(run: &[Item]) -> u32 {
    let codes = run.iter().enumerate().map(|(offset, item)| match *item {
        Item::Fixed(code) => code,
        Item::Name(distance) if distance <= offset => distance as u64,
        Item::Name(_) => 0,
    });
    (hash(codes) >> 32) as u32
}

/// Fixed for good, unlike the standard library's, so that reports repeat.
fn hash<T: Into<u64>>(parts: impl IntoIterator<Item = T>) -> u64 {
    let step = |state: u64, part: T| {
        (state.rotate_left(29) ^ part.into()).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    };
    parts.into_iter().fold(1, step)
}
