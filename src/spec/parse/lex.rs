//! Splits a spec into tokens. Comments go, and `;` becomes a line break.

use crate::base::diagnostic::{Diagnostic, Result};
use crate::spec::expr::{Int, MAX_MAGNITUDE};
use crate::spec::grammar::{Grammar, Span};

/// The declarations that are written like a call.
pub const KINDS: [&str; 5] = ["string", "text", "char", "grid", "permutation"];
pub const MAX_DECIMALS: u32 = 18;

/// Each spelling and the mark that it stands for, longer spellings first.
const MARKS: &[(&str, &str)] = &[
    ("..=", ".."),
    ("..", ".."),
    ("<=", "<="),
    (">=", ">="),
    ("==", "=="),
    ("!=", "!="),
    ("**", "^"),
    ("&&", "and"),
    ("||", "or"),
    ("≤", "<="),
    ("≥", ">="),
    ("≠", "!="),
    ("−", "-"),
    ("×", "*"),
    ("·", "*"),
    ("!", "not"),
];
const SINGLE_MARKS: &str = "<>=+-*/%^()[]{},:|";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Token {
    /// A name, a keyword or a mark.
    Word(String),
    /// `digits / 10^decimals`.
    Number {
        digits: Int,
        decimals: u32,
    },
    Quoted(String),
    Break,
    End,
}

pub fn tokens(grammar: &Grammar) -> Result<Vec<(Token, Span)>> {
    let source = grammar.source.as_str();
    let mut tokens = Vec::new();
    let mut start = 0;
    let mut brackets = 0usize;
    while let Some(first) = source[start..].chars().next() {
        let rest = &source[start..];
        let fail = |message: String| grammar.error(Span { start, end: start }, message);
        let run = |keep: fn(char) -> bool| rest.find(|letter| !keep(letter)).unwrap_or(rest.len());
        let word = |text: &str| Some(Token::Word(text.to_owned()));
        let (token, length) = match first {
            '\n' if brackets > 0 => (None, 1),
            '\n' | ';' => (Some(Token::Break), 1),
            _ if first.is_whitespace() => (None, first.len_utf8()),
            _ if first == '#' || rest.starts_with("//") => (None, run(|letter| letter != '\n')),
            '0'..='9' => number(rest, &fail).map(|(token, length)| (Some(token), length))?,
            '"' | '\'' | '“' | '‘' => {
                quoted(rest, first, &fail).map(|(token, length)| (Some(token), length))?
            }
            _ if first.is_alphabetic() || first == '_' => {
                let length = run(|letter| letter.is_alphanumeric() || letter == '_');
                (word(&rest[..length]), length)
            }
            _ if rest.starts_with("...") || first == '…' => {
                return Err(fail("a range has two dots".into()).fix("write it as in `1..10`"));
            }
            _ if let Some((spelling, mark)) = MARKS
                .iter()
                .find(|(spelling, _)| rest.starts_with(spelling)) =>
            {
                (word(mark), spelling.len())
            }
            _ if SINGLE_MARKS.contains(first) => (word(&rest[..1]), 1),
            _ => {
                let fix = if first == '.' {
                    "write a range as `1..10` and a decimal as `0.5`"
                } else {
                    "remove it"
                };
                return Err(fail(format!(
                    "`{}` means nothing in a spec",
                    first.escape_debug()
                ))
                .fix(fix));
            }
        };
        match first {
            '(' | '[' => brackets += 1,
            ')' | ']' => brackets = brackets.saturating_sub(1),
            _ => {}
        }
        if let Some(token) = token {
            let end = start + length;
            tokens.push((token, Span { start, end }));
        }
        start += length;
    }
    let end = source.trim_end().len();
    tokens.push((Token::End, Span { start: end, end }));
    Ok(tokens)
}

fn number(text: &str, fail: &dyn Fn(String) -> Diagnostic) -> Result<(Token, usize)> {
    let bytes = text.as_bytes();
    let digit_at = |index: usize| bytes.get(index).is_some_and(u8::is_ascii_digit);
    let digits_from = |from: usize| {
        (from..)
            .find(|&at| !digit_at(at) && bytes.get(at) != Some(&b'_'))
            .unwrap_or(from)
    };
    let mut end = digits_from(0);
    let mut fraction = 0;
    if bytes.get(end) == Some(&b'.') && digit_at(end + 1) {
        let point = end;
        end = digits_from(point + 1);
        fraction = (point..end).filter(|&at| digit_at(at)).count() as i64;
    }
    let mantissa = text[..end].replace(['_', '.'], "").parse::<Int>().ok();
    let mut exponent = Some(0);
    let sign = usize::from(matches!(bytes.get(end + 1), Some(b'+' | b'-')));
    if matches!(bytes.get(end), Some(b'e' | b'E')) && digit_at(end + 1 + sign) {
        let from = end + 1;
        end = digits_from(from + sign);
        exponent = text[from..end].parse::<i16>().ok();
    }
    if text[end..].starts_with(char::is_alphabetic) {
        let fix = format!(
            "to multiply, write `{}*…`; a power of ten is written `1e5`",
            &text[..end]
        );
        return Err(fail("a letter follows this number".into()).fix(fix));
    }
    let token = mantissa.zip(exponent).and_then(|(mantissa, exponent)| {
        let shift = i64::from(exponent) - fraction;
        let digits = mantissa.checked_mul(Int::checked_pow(10, shift.max(0) as u32)?)?;
        let decimals = (-shift).max(0) as u32;
        (digits <= MAX_MAGNITUDE && decimals <= MAX_DECIMALS)
            .then_some(Token::Number { digits, decimals })
    });
    token.map(|token| (token, end)).ok_or_else(|| {
        fail("this number has too many digits".into())
            .cause(format!("the limits are 1e30 and {MAX_DECIMALS} decimals"))
            .fix("describe a longer number as `string(1..100, \"0-9\")`")
    })
}

fn quoted(
    text: &str,
    opening: char,
    fail: &dyn Fn(String) -> Diagnostic,
) -> Result<(Token, usize)> {
    let closing = match opening {
        '“' => '”',
        '‘' => '’',
        plain => plain,
    };
    let mut content = String::new();
    let mut letters = text
        .char_indices()
        .skip(1)
        .take_while(|&(_, letter)| letter != '\n');
    while let Some((index, letter)) = letters.next() {
        match letter {
            _ if letter == closing => {
                return Ok((Token::Quoted(content), index + letter.len_utf8()));
            }
            '\\' => match letters.next() {
                Some((_, escaped @ ('\\' | '"' | '\''))) => content.push(escaped),
                _ => {
                    return Err(fail("unknown escape in this text".into())
                        .fix(r"write a backslash as `\\`"));
                }
            },
            _ if letter.is_control() => {
                return Err(fail("this text holds a control character".into()).fix("remove it"));
            }
            _ => content.push(letter),
        }
    }
    Err(fail("this text has no closing quote".into())
        .fix(format!("add {closing} before the end of the line")))
}
