//! Turns a program into fingerprints: one hash for each run of [`RUN`] tokens.
//!
//! Comments, layout, braces and imports are dropped, and every string is the
//! same string. A name is hashed as the distance to its last use within the run,
//! so renaming changes nothing, while `a = a + b` still differs from `a = b + c`.

use std::collections::HashMap;
use std::ops::Range;

use crate::grade::source_text::SourceText;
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
pub struct Fingerprints {
    /// The hash of the run that starts at each token.
    pub runs: Vec<u32>,
    /// Where each token is.
    pub places: Vec<FileSpan>,
}

/// Some bytes in one of a program's files.
#[derive(Debug, PartialEq, Eq)]
pub struct FileSpan {
    pub file: usize,
    pub span: Range<usize>,
}

enum Item {
    Fixed(u64),
    /// A name, with the number of tokens since it was last seen.
    Name(usize),
}

pub fn of(files: &[SourceText]) -> Fingerprints {
    let mut fingerprints = Fingerprints::default();
    let mut items = Vec::new();
    let mut last_seen = HashMap::new();
    for (number, file) in files.iter().enumerate() {
        let text = file.text.as_str();
        let mut import_end = 0;
        for token in lexer::scan(text, &file.family) {
            let start = token.span.start;
            if starts_import(text, start) {
                import_end = start + text[start..].find(['\n', ';']).unwrap_or(0);
            }
            if start < import_end || token.kind == Kind::Comment || ";{}\\".contains(token.text) {
                continue;
            }
            if items.len() == MOST_TOKENS {
                break;
            }
            let here = items.len();
            items.push(match token.kind {
                Kind::Name => {
                    let last = last_seen.insert(token.text, here);
                    Item::Name(last.map_or(usize::MAX, |last| here - last))
                }
                Kind::Text => Item::Fixed(hash(*b"\"")),
                _ => Item::Fixed(hash(token.text.bytes())),
            });
            fingerprints.places.push(FileSpan {
                file: number,
                span: token.span,
            });
        }
    }
    fingerprints.runs = items.windows(RUN).map(hash_run).collect();
    fingerprints
}

fn starts_import(text: &str, start: usize) -> bool {
    if !IMPORTS.iter().any(|word| text[start..].starts_with(word)) {
        return false;
    }
    let before = text[..start].trim_end_matches([' ', '\t']);
    before.is_empty() || before.ends_with('\n')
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
