//! Just enough lexing to tell code from comments and strings.
//!
//! It never fails and takes linear time, since it also reads sources that don't
//! compile. Nothing here is a guard: the sandbox decides what a compiler sees.

use serde::{Deserialize, Serialize};

/// The family of languages whose files a source is read as.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Syntax {
    C,
    Cpp,
    Rust,
    Python,
    Java,
    JavaScript,
    #[default]
    Other,
}

/// `text` with comments and the insides of strings blanked. Offsets and lines are kept.
pub fn mask(text: &str, syntax: Syntax) -> String {
    let bytes = text.as_bytes();
    let mut masked = bytes.to_vec();
    let mut at = 0;
    while at < bytes.len() {
        let (blank, end) = if let Some(end) = comment_end(text, at, syntax) {
            (at..end, end)
        } else if let Some(end) = literal_end(text, at, syntax) {
            (
                at + 1..if bytes[end - 1].is_ascii() {
                    end - 1
                } else {
                    end
                },
                end,
            )
        } else {
            at += text[at..].chars().next().map_or(1, char::len_utf8);
            continue;
        };
        blank
            .filter(|&index| bytes[index] != b'\n')
            .for_each(|index| masked[index] = b' ');
        at = end;
    }
    String::from_utf8_lossy(&masked).into_owned()
}

/// Just past the first `closer` at or after `from`, or the end of the text.
fn past(text: &str, from: usize, closer: &str) -> usize {
    text[from..]
        .find(closer)
        .map_or(text.len(), |found| from + found + closer.len())
}

fn comment_end(text: &str, at: usize, syntax: Syntax) -> Option<usize> {
    let bytes = text.as_bytes();
    match (&bytes[at..], syntax) {
        ([b'#', ..], Syntax::Python) => Some(past(text, at, "\n")),
        (_, Syntax::Python) => None,
        ([b'/', b'/', ..], _) => {
            let mut end = past(text, at, "\n");
            while matches!(syntax, Syntax::C | Syntax::Cpp)
                && end < text.len()
                && bytes[end - 2] == b'\\'
            {
                end = past(text, end, "\n");
            }
            Some(end)
        }
        ([b'/', b'*', ..], Syntax::Rust) => {
            let (mut depth, mut end) = (1, at + 2);
            while depth > 0 && end < bytes.len() {
                (depth, end) = match bytes[end..] {
                    [b'/', b'*', ..] => (depth + 1, end + 2),
                    [b'*', b'/', ..] => (depth - 1, end + 2),
                    _ => (depth, end + 1),
                };
            }
            Some(end)
        }
        ([b'/', b'*', ..], _) => Some(past(text, at + 2, "*/")),
        _ => None,
    }
}

fn literal_end(text: &str, at: usize, syntax: Syntax) -> Option<usize> {
    let (before, rest) = text.split_at(at);
    let quoted = |closer: &str, many_lines: bool| {
        let (bytes, mut end) = (text.as_bytes(), at + closer.len());
        while end < bytes.len() && !bytes[end..].starts_with(closer.as_bytes()) {
            if bytes[end] == b'\n' && !many_lines {
                return Some(end);
            }
            end += if bytes[end] == b'\\' { 2 } else { 1 };
        }
        Some((end + closer.len()).min(bytes.len()))
    };
    match (rest.as_bytes(), syntax) {
        ([b'"', b'"', b'"', ..], Syntax::Python | Syntax::Java) => quoted("\"\"\"", true),
        ([b'\'', b'\'', b'\'', ..], Syntax::Python) => quoted("'''", true),
        ([b'"', ..], Syntax::Cpp) if before.ends_with('R') => {
            match rest.bytes().take(18).position(|byte| byte == b'(') {
                Some(open) => Some(past(text, at + open, &format!("){}\"", &rest[1..open]))),
                None => quoted("\"", false),
            }
        }
        ([b'"', ..], Syntax::Rust) if before.trim_end_matches('#').ends_with('r') => Some(past(
            text,
            at + 1,
            &format!("\"{}", &before[before.trim_end_matches('#').len()..]),
        )),
        ([b'"', ..], _) => quoted("\"", syntax == Syntax::Rust),
        // A lifetime, not a character.
        ([b'\'', next, ..], Syntax::Rust)
            if *next != b'\\' && rest.chars().nth(2) != Some('\'') =>
        {
            None
        }
        // A separator of digits.
        ([b'\'', ..], Syntax::C | Syntax::Cpp)
            if before.ends_with(|last: char| last.is_ascii_hexdigit()) =>
        {
            None
        }
        ([b'\'', ..], _) => quoted("'", false),
        ([b'`', ..], Syntax::JavaScript) => quoted("`", true),
        ([b'/', ..], Syntax::JavaScript)
            if before
                .trim_end()
                .ends_with(['(', ',', '=', ':', '[', '!', '&', '|']) =>
        {
            quoted("/", false)
        }
        _ => None,
    }
}

/// A word, or one mark of punctuation.
#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub text: &'a str,
    pub offset: usize,
    /// How many braces are open around it.
    pub depth: usize,
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
}

/// The tokens of text that has been [masked](mask).
pub fn tokens(masked: &str) -> Vec<Token<'_>> {
    let (mut tokens, mut depth, mut offset) = (Vec::new(), 0_usize, 0);
    while let Some(first) = masked[offset..].chars().next() {
        let rest = &masked[offset..];
        let word = rest
            .find(|character| !is_word_character(character))
            .unwrap_or(rest.len());
        let text = &rest[..word.max(first.len_utf8())];
        depth = depth.saturating_sub(usize::from(first == '}'));
        if !first.is_whitespace() {
            tokens.push(Token {
                text,
                offset,
                depth,
            });
        }
        depth += usize::from(first == '{');
        offset += text.len();
    }
    tokens
}

/// Each index at which `words` follow one another.
pub fn find<'a>(tokens: &'a [Token], words: &'a [&str]) -> impl Iterator<Item = usize> + 'a {
    let matches = |window: &[Token]| {
        window
            .iter()
            .map(|token| token.text)
            .eq(words.iter().copied())
    };
    tokens
        .windows(words.len())
        .enumerate()
        .filter(move |(_, window)| matches(window))
        .map(|(at, _)| at)
}

pub fn has(tokens: &[Token], words: &[&str]) -> bool {
    find(tokens, words).next().is_some()
}

/// Whether the text is a program of its own, as against a library or a bare function.
pub fn is_program(text: &str, syntax: Syntax) -> bool {
    let masked = mask(text, syntax);
    let tokens = tokens(&masked);
    let any = |words: &[&str]| tokens.iter().any(|token| words.contains(&token.text));
    let called = |name| {
        find(&tokens, &[name, "("])
            .any(|at| at == 0 || ![".", "def"].contains(&tokens[at - 1].text))
    };
    match syntax {
        Syntax::C | Syntax::Cpp | Syntax::Rust | Syntax::Other => {
            // Branches of an `#if` can leave braces unbalanced, so depth alone won't do.
            find(&tokens, &["main", "("])
                .any(|at| tokens[at].depth == 0 || ["int", "signed"].contains(&tokens[at - 1].text))
        }
        Syntax::Java => has(&tokens, &["void", "main", "("]),
        Syntax::Python => {
            let reads = any(&["stdin", "fileinput"])
                || ["input", "raw_input", "open"].into_iter().any(called);
            (reads || has(&tokens, &["read", "(", "0"])) && any(&["print", "stdout", "write"])
        }
        Syntax::JavaScript => any(&["stdin", "readFileSync", "readSync", "createReadStream"]),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn words(text: &str, syntax: Syntax) -> String {
        let masked = mask(text, syntax);
        masked
            .split(|character: char| !character.is_alphabetic())
            .filter(|word| !word.is_empty())
            .collect()
    }

    #[test]
    fn comments_and_strings_are_blanked() {
        assert_eq!(
            words(
                "a // x \\\n x\nb /* x */ \"x\\\"x\" 1'000 c R\"x(\")x\" d",
                Syntax::Cpp
            ),
            "abcRd"
        );
        assert_eq!(
            words("a /* /* x */ x */ <'b> 'x' r#\"x\"x\"# c", Syntax::Rust),
            "abrc"
        );
        assert_eq!(words("a # x\n'''x\n'x''' b // c", Syntax::Python), "abc");
        assert_eq!(words("a(/'x/) / b `x\nx` c", Syntax::JavaScript), "abc");
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn masking_keeps_every_offset(text in "[\"'`/*#\\\\\nRré(){} ]{0,24}") {
            for syntax in [Syntax::Cpp, Syntax::Rust, Syntax::Python, Syntax::Java, Syntax::JavaScript] {
                prop_assert_eq!(mask(&text, syntax).len(), text.len());
                is_program(&text, syntax);
            }
        }
    }
}
