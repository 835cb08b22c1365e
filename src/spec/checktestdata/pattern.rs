//! POSIX extended regular expressions, which take the longest match and not the first.

use regex_automata::hybrid::dfa::{Cache, DFA};
use regex_automata::nfa::thompson;
use regex_automata::util::syntax;
use regex_automata::{Anchored, Input, MatchKind};

const MAX_BYTES: usize = 128 << 20;

pub struct Pattern {
    automaton: DFA,
    cache: Cache,
}

impl Pattern {
    pub fn new(source: &[u8]) -> Option<Self> {
        let bytewise = syntax::Config::new().unicode(false).utf8(false);
        let longest = DFA::config().match_kind(MatchKind::All);
        let automaton = DFA::builder()
            .configure(longest.skip_cache_capacity_check(true))
            .syntax(bytewise.dot_matches_new_line(true))
            .thompson(
                thompson::Config::new()
                    .utf8(false)
                    .nfa_size_limit(Some(MAX_BYTES)),
            )
            .build(&translate(source)?)
            .ok()?;
        let cache = automaton.create_cache();
        Some(Self { automaton, cache })
    }

    /// The length of the longest start of `text` that matches.
    pub fn matched_length(&mut self, text: &[u8]) -> Option<usize> {
        let input = Input::new(text).anchored(Anchored::Yes);
        let end = self.automaton.try_search_fwd(&mut self.cache, &input);
        Some(end.ok()??.offset())
    }

    pub fn heap_bytes(&self) -> u64 {
        (self.automaton.get_nfa().memory_usage() + self.cache.memory_usage()) as u64
    }
}

fn literal(byte: u8) -> String {
    format!("\\x{byte:02X}")
}

/// Into the `regex` crate's syntax.
fn translate(mut rest: &[u8]) -> Option<String> {
    let mut out = String::new();
    loop {
        rest = match rest {
            [] => return Some(out),
            [b'[', rest @ ..] => bracket(rest, &mut out)?,
            [b'\\', byte, rest @ ..] | [byte @ 0x80..=0xFF, rest @ ..] => {
                out += &literal(*byte);
                rest
            }
            [byte, rest @ ..] => {
                out.push(char::from(*byte));
                rest
            }
        }
    }
}

/// Translates what follows a `[`, where a backslash is itself, and returns what follows its `]`.
fn bracket<'a>(mut rest: &'a [u8], out: &mut String) -> Option<&'a [u8]> {
    out.push('[');
    if let [b'^', after @ ..] = rest {
        out.push('^');
        rest = after;
    }
    let start = out.len();
    loop {
        rest = match rest {
            [] => return None,
            [b']', rest @ ..] if out.len() > start => {
                out.push(']');
                return Some(rest);
            }
            [b'[', b':', ..] => {
                let length = rest.windows(2).position(|pair| pair == b":]")? + 2;
                *out += std::str::from_utf8(&rest[..length]).ok()?;
                &rest[length..]
            }
            [first, b'-', last, rest @ ..] if *last != b']' => {
                *out += &format!("{}-{}", literal(*first), literal(*last));
                rest
            }
            [byte, rest @ ..] => {
                *out += &literal(*byte);
                rest
            }
        }
    }
}
