//! Splits source code into tokens, in any language and however broken.
//!
//! It never fails and takes linear time, since it also reads sources that don't
//! compile. Nothing here is a guard: the sandbox decides what a compiler sees.
//!
//! One loop serves two readers, who differ in what counts as a string. Building
//! [masks](mask) a source by its compiler's own rules. The copy check and listings
//! [scan] it by rules under which a stray quote never hides the code after it.

use std::ops::Range;

use super::syntax::{self, Syntax};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    Text,
    Comment,
    Symbol,
}

#[derive(Clone, Debug)]
pub struct Token<'a> {
    pub kind: Kind,
    pub text: &'a str,
    pub span: Range<usize>,
    /// How many braces are open around it.
    pub depth: usize,
}

/// `comment_or_string` gives the kind and the end of one that starts at an offset.
fn lex(
    text: &str,
    comment_or_string: impl Fn(usize) -> Option<(Kind, usize)>,
) -> impl Iterator<Item = Token<'_>> {
    let mut position = 0;
    let mut open_braces = 0_usize;
    std::iter::from_fn(move || {
        let rest = text[position..].trim_start();
        let start = text.len() - rest.len();
        let first = rest.chars().next()?;
        let word_end = || {
            rest.find(|each| !is_word_character(each))
                .map_or(text.len(), |length| start + length)
        };
        let (kind, end) = match comment_or_string(start) {
            Some(found) => found,
            None if first.is_ascii_digit() => (Kind::Number, word_end()),
            None if is_word_character(first) => (Kind::Name, word_end()),
            None => (Kind::Symbol, start + first.len_utf8()),
        };
        position = end;
        if first == '}' {
            open_braces = open_braces.saturating_sub(1);
        }
        let depth = open_braces;
        if first == '{' {
            open_braces += 1;
        }
        Some(Token {
            kind,
            text: &text[start..end],
            span: start..end,
            depth,
        })
    })
}

/// Every token of a source in a [family](super::Language::family) of languages, with keywords marked.
pub fn scan<'a>(text: &'a str, family: &'a str) -> impl Iterator<Item = Token<'a>> {
    lex(text, move |at| lenient_comment_or_string(text, at, family)).map(move |mut token| {
        if token.kind == Kind::Name && syntax::is_keyword(family, token.text) {
            token.kind = Kind::Keyword;
        }
        token
    })
}

/// Every token by the compiler's own rules, comments and strings among them.
pub(super) fn strict_tokens(text: &str, syntax: Syntax) -> impl Iterator<Item = Token<'_>> {
    lex(text, move |at| match comment_end(text, at, syntax) {
        Some(end) => Some((Kind::Comment, end)),
        None => Some((Kind::Text, literal_end(text, at, syntax)?)),
    })
}

/// What stood in `text` between the quotes at this index of its masked tokens.
pub(super) fn string_at<'a>(text: &'a str, tokens: &[Token], at: usize) -> Option<&'a str> {
    match tokens.get(at..at + 2)? {
        [open, close] if open.text == "\"" && close.text == "\"" => {
            text.get(open.span.end..close.span.start)
        }
        _ => None,
    }
}

/// `text` with comments and the insides of strings blanked. Offsets and lines are kept.
pub fn mask(text: &str, syntax: Syntax) -> String {
    let mut masked = text.as_bytes().to_vec();
    for Token { kind, span, .. } in strict_tokens(text, syntax) {
        let blanked = match kind {
            Kind::Comment => span,
            // The quotes stay. A string that is never closed may end in any character.
            Kind::Text if masked[span.end - 1].is_ascii() => span.start + 1..span.end - 1,
            Kind::Text => span.start + 1..span.end,
            _ => continue,
        };
        for index in blanked {
            if masked[index] != b'\n' {
                masked[index] = b' ';
            }
        }
    }
    String::from_utf8_lossy(&masked).into_owned()
}

/// The tokens of text that has been [masked](mask).
pub fn tokens(masked: &str) -> Vec<Token<'_>> {
    lex(masked, |_| None).collect()
}

fn line_end(text: &str, from: usize) -> usize {
    text[from..]
        .find('\n')
        .map_or(text.len(), |length| from + length)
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
        ([b'#', ..], Syntax::Python) => Some(line_end(text, at)),
        (_, Syntax::Python) => None,
        ([b'/', b'/', ..], _) => {
            let mut end = line_end(text, at);
            while matches!(syntax, Syntax::C | Syntax::Cpp)
                && end < text.len()
                && bytes[end - 1] == b'\\'
            {
                end = line_end(text, end + 1);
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

fn lenient_comment_or_string(text: &str, at: usize, family: &str) -> Option<(Kind, usize)> {
    let is_python = family == "python";
    let comment_syntax = if is_python {
        Syntax::Python
    } else {
        Syntax::Other
    };
    if let Some(end) = comment_end(text, at, comment_syntax) {
        return Some((Kind::Comment, end));
    }
    let rest = &text[at..];
    match rest.chars().next()? {
        _ if rest.starts_with("\"\"\"") || rest.starts_with("'''") => {
            // Python's are nearly always documentation.
            let kind = if is_python { Kind::Comment } else { Kind::Text };
            Some((kind, past(text, at + 3, &rest[..3])))
        }
        '`' if matches!(family, "javascript" | "go") => Some((Kind::Text, past(text, at + 1, "`"))),
        quote @ ('"' | '\'') => {
            // Elsewhere a single quote holds one character, or is a lifetime or a digit separator.
            let is_long =
                quote == '"' || is_python || family == "javascript" || rest[1..].starts_with('\\');
            let reach = if is_long { 2000 } else { 2 };
            Some((Kind::Text, at + closed_string_length(rest, quote, reach)?))
        }
        _ => None,
    }
}

/// The length of the string that `text` opens, if it closes on its line within `reach` characters.
fn closed_string_length(text: &str, quote: char, reach: usize) -> Option<usize> {
    let mut escaped = false;
    for (at, character) in text.char_indices().skip(1).take(reach) {
        match character {
            _ if escaped => escaped = false,
            '\\' => escaped = true,
            '\n' => return None,
            _ if character == quote => return Some(at + 1),
            _ => {}
        }
    }
    None
}

pub fn is_word_character(character: char) -> bool {
    character.is_alphanumeric() || matches!(character, '_' | '$')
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

/// Whether two neighbouring tokens, comments aside, satisfy `test`.
pub fn has_pair(text: &str, family: &str, test: impl Fn(&str, &str) -> bool) -> bool {
    let mut previous = "";
    for token in scan(text, family).filter(|token| token.kind != Kind::Comment) {
        if test(previous, token.text) {
            return true;
        }
        previous = token.text;
    }
    false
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

    fn of_kind<'a>(kind: Kind, text: &'a str, family: &'a str) -> Vec<&'a str> {
        scan(text, family)
            .filter(|token| token.kind == kind)
            .map(|token| &text[token.span])
            .collect()
    }

    #[test]
    fn comments_and_strings_follow_the_language() {
        assert_eq!(
            of_kind(Kind::Comment, "a // b # c\n'#' \"\"\"d\"\"\"", "python"),
            ["# c", "\"\"\"d\"\"\""]
        );
        assert_eq!(
            of_kind(Kind::Comment, "#x \"//\\\"\" /* a */ // b", "c"),
            ["/* a */", "// b"]
        );
        assert_eq!(
            of_kind(Kind::Text, "f<'a>(x: &'a str, 'b', '\\'')", "rust"),
            ["'b'", "'\\''"]
        );
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: proptest::test_runner::RngSeed::Fixed(1), ..Default::default() })]
        #[test]
        fn tokens_hold_every_character_but_spaces(text in "[a1 \n\"'`/*#\\\\é]{0,30}") {
            for family in ["c", "python", "javascript"] {
                let joined: String = scan(&text, family).map(|token| &text[token.span]).collect();
                assert_eq!(joined.replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
            }
        }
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
