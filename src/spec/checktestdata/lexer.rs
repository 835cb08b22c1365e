//! Splits a script into tokens.

use super::syntax::SyntaxError;
use super::value::Value;

/// The longer before any that they start with.
#[rustfmt::skip]
const SYMBOLS: &[&str] = &[
    "&&", "||", "<=", ">=", "==", "!=", "<", ">", "!", "=", "(", ")", "[", "]", ",", "+", "-", "*", "/", "%", "^",
];

pub enum Token<'a> {
    /// A word in capitals, or a symbol.
    Keyword(&'a str),
    Name(&'a str),
    Literal(Value),
}

/// Each with the number of its line.
pub fn tokens(source: &str) -> Result<Vec<(usize, Token<'_>)>, SyntaxError> {
    let mut tokens = Vec::new();
    let (mut rest, mut line) = (source, 1);
    while let Some(first) = rest.chars().next() {
        let run_of = |fits: fn(char) -> bool| rest.find(|it| !fits(it)).unwrap_or(rest.len());
        let (length, token) = match first {
            '#' => (run_of(|it| it != '\n'), None),
            _ if first.is_whitespace() => (first.len_utf8(), None),
            'A'..='Z' => {
                let length = run_of(|it| it.is_ascii_uppercase());
                (length, Some(Token::Keyword(&rest[..length])))
            }
            'a'..='z' => {
                let length = run_of(|it| it.is_ascii_lowercase() || it.is_ascii_digit());
                (length, Some(Token::Name(&rest[..length])))
            }
            '0'..='9' => {
                let length = number_length(rest.as_bytes());
                let value = Value::number(&rest[..length]).map_err(|why| (line, why))?;
                (length, Some(Token::Literal(value)))
            }
            '"' => {
                let unclosed = || (line, "a string is not closed".to_owned());
                let (length, bytes) = string(rest.as_bytes()).ok_or_else(unclosed)?;
                (length, Some(Token::Literal(Value::Text(bytes.into()))))
            }
            _ => match SYMBOLS.iter().find(|symbol| rest.starts_with(**symbol)) {
                Some(symbol) => (symbol.len(), Some(Token::Keyword(symbol))),
                None => return Err((line, format!("`{first}` means nothing here"))),
            },
        };
        tokens.extend(token.map(|token| (line, token)));
        line += rest[..length].matches('\n').count();
        rest = &rest[length..];
    }
    Ok(tokens)
}

fn number_length(text: &[u8]) -> usize {
    let after_digits = |from: usize| {
        from + text[from..]
            .iter()
            .take_while(|it| it.is_ascii_digit())
            .count()
    };
    let mut end = after_digits(0);
    if text.get(end) == Some(&b'.') {
        end = after_digits(end + 1);
    }
    match text[end..] {
        [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => after_digits(end + 2),
        [b'e' | b'E', b'0'..=b'9', ..] => after_digits(end + 1),
        _ => end,
    }
}

/// The length of the string that starts `text`, quotes included, and its bytes.
fn string(text: &[u8]) -> Option<(usize, Vec<u8>)> {
    let mut bytes = Vec::new();
    let mut at = 1;
    loop {
        let (length, byte) = match text[at..] {
            [] => return None,
            [b'"', ..] => return Some((at + 1, bytes)),
            [b'\\', b'0'..=b'7', ..] => {
                let digits = text[at + 1..]
                    .iter()
                    .take(3)
                    .take_while(|it| matches!(it, b'0'..=b'7'));
                let code = digits
                    .clone()
                    .fold(0u8, |code, digit| code.wrapping_mul(8) + (digit - b'0'));
                (1 + digits.count(), Some(code))
            }
            [b'\\', b'\n', ..] => (2, None),
            [b'\\', b'n', ..] => (2, Some(b'\n')),
            [b'\\', b't', ..] => (2, Some(b'\t')),
            [b'\\', b'r', ..] => (2, Some(b'\r')),
            [b'\\', b'b', ..] => (2, Some(0x08)),
            [b'\\', b'f', ..] => (2, Some(0x0c)),
            [b'\\', byte @ (b'"' | b'\\'), ..] => (2, Some(byte)),
            [byte, ..] => (1, Some(byte)),
        };
        bytes.extend(byte);
        at += length;
    }
}
