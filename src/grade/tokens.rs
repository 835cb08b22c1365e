//! Splits source code into tokens, in any language and however broken.
//!
//! A parser would fail on just the submissions that don't compile, and on the
//! languages that users add. Knowing comments, strings and keywords is enough.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Name,
    Keyword,
    Number,
    Text,
    Comment,
    Symbol,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Token {
    pub kind: Kind,
    pub span: Range<usize>,
}

/// Languages whose files may make up one program share a family, such as `c` for C and C++.
pub fn family(language: &str) -> &str {
    match language {
        "cpp" => "c",
        "pypy" => "python",
        other => other,
    }
}

fn is_keyword(family: &str, word: &str) -> bool {
    let own = match family {
        "python" => {
            "and as assert class def del elif except False from import in is lambda None not or pass \
                     raise True try with yield"
        }
        "rust" => {
            "as const enum false fn impl in let loop match mod mut pub self struct trait true use"
        }
        "javascript" => {
            "case class const do false function import in let new null of switch this true var"
        }
        "go" => "case const false func import map nil package range struct switch true type var",
        "kotlin" => "class do false fun import in null package true until val var when",
        _ => {
            "auto bool boolean case catch char class const do double false final float import int long \
              namespace new package private public short signed sizeof static struct switch template this \
              throws true try typedef unsigned using void"
        }
    };
    matches!(
        word,
        "if" | "else" | "for" | "while" | "return" | "break" | "continue"
    ) || own.split(' ').any(|keyword| keyword == word)
}

pub fn scan<'a>(text: &'a str, family: &'a str) -> impl Iterator<Item = Token> + 'a {
    let mut end = 0;
    std::iter::from_fn(move || {
        let rest = text[end..].trim_start();
        let start = text.len() - rest.len();
        let (kind, length) = first_token(rest, family)?;
        end = start + length;
        Some(Token {
            kind,
            span: start..end,
        })
    })
}

fn first_token(text: &str, family: &str) -> Option<(Kind, usize)> {
    let first = text.chars().next()?;
    let python = family == "python";
    let through = |from: usize, end: &str| {
        text[from..]
            .find(end)
            .map_or(text.len(), |at| from + at + end.len())
    };
    let word = || {
        text.find(|c: char| !(c.is_alphanumeric() || c == '_' || c == '$'))
            .unwrap_or(text.len())
    };
    Some(match first {
        _ if text.starts_with(if python { "#" } else { "//" }) => {
            (Kind::Comment, text.find('\n').unwrap_or(text.len()))
        }
        '/' if !python && text.starts_with("/*") => (Kind::Comment, through(2, "*/")),
        // Python's are nearly always documentation.
        '"' | '\'' if text.starts_with("\"\"\"") || text.starts_with("'''") => (
            if python { Kind::Comment } else { Kind::Text },
            through(3, &text[..3]),
        ),
        '`' if matches!(family, "javascript" | "go") => (Kind::Text, through(1, "`")),
        '"' | '\'' => {
            // Elsewhere a single quote holds one character, or is a lifetime or a digit separator.
            let long =
                first == '"' || python || family == "javascript" || text[1..].starts_with('\\');
            quoted(text, first, if long { 2000 } else { 2 })
                .map_or((Kind::Symbol, 1), |end| (Kind::Text, end))
        }
        '0'..='9' => (Kind::Number, word()),
        _ if first.is_alphanumeric() || first == '_' || first == '$' => {
            let length = word();
            (
                if is_keyword(family, &text[..length]) {
                    Kind::Keyword
                } else {
                    Kind::Name
                },
                length,
            )
        }
        _ => (Kind::Symbol, first.len_utf8()),
    })
}

/// The length of the string that `text` opens, if it closes on its line within `reach` characters.
fn quoted(text: &str, quote: char, reach: usize) -> Option<usize> {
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

#[cfg(test)]
mod tests {
    use super::*;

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

    proptest::proptest! {
        #[test]
        fn tokens_hold_every_character_but_spaces(text in "[a1 \n\"'`/*#\\\\é]{0,30}") {
            for family in ["c", "python", "javascript"] {
                let joined: String = scan(&text, family).map(|token| &text[token.span]).collect();
                assert_eq!(joined.replace([' ', '\n'], ""), text.replace([' ', '\n'], ""));
            }
        }
    }
}
