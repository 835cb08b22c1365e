//! Takes the answer out of a text that has prompts and wording around it.

use std::sync::LazyLock;

use regex::bytes::{Regex, RegexBuilder};

use crate::base::diagnostic::{Diagnostic, Result};

/// Stands for a value that is only white space, which a comparison of tokens would skip.
const BLANK: &[u8] = b"(blank)";

/// A word is matched too, so that the digit of `num1` is passed over.
static WORD_OR_NUMBER: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?-u)[A-Za-z_]\w*\.?|(?:\B-)?(?:\d+(?:\.\d+)?|\B\.\d+)(?:[eE][-+]?\d+)?";
    Regex::new(pattern).expect("the pattern is valid")
});

#[derive(Clone, Debug)]
pub(super) enum Extraction {
    Numbers,
    Pattern(Regex),
}

impl Extraction {
    pub fn pattern(pattern: &str, case_sensitive: bool) -> Result<Self> {
        let built = RegexBuilder::new(pattern)
            .case_insensitive(!case_sensitive)
            .multi_line(true)
            .crlf(true)
            .build();
        let regex = built.map_err(|error| {
            let cause = error.to_string();
            let cause = cause.lines().last().unwrap_or_default();
            Diagnostic::input(format!(
                "the pattern `{pattern}` is not a regular expression"
            ))
            .cause(cause.trim_start_matches("error: "))
            .fix(r"put the answer in brackets, as in `sum is (-?\d+)`")
        })?;
        if regex.is_match(b"") {
            return Err(
                Diagnostic::input(format!("the pattern `{pattern}` fits an empty output"))
                    .fix("make it ask for at least one character, with `+` in place of `*`"),
            );
        }
        Ok(Self::Pattern(regex))
    }

    /// What one value is called in a message.
    pub fn noun(&self) -> &'static str {
        match self {
            Self::Numbers => "number",
            Self::Pattern(_) => "match",
        }
    }

    /// The values in `text`, one a line.
    pub fn values(&self, text: &[u8]) -> Vec<u8> {
        let mut values = Vec::new();
        match self {
            Self::Numbers => {
                let found = WORD_OR_NUMBER.find_iter(text).map(|it| it.as_bytes());
                for number in found.filter(|it| !it[0].is_ascii_alphabetic() && it[0] != b'_') {
                    push_number(&mut values, number);
                    values.push(b'\n');
                }
            }
            Self::Pattern(regex) => {
                let first_group = usize::from(regex.captures_len() > 1);
                for captures in regex.captures_iter(text) {
                    let groups = captures.iter().skip(first_group).flatten();
                    let groups: Vec<&[u8]> = groups.map(|it| it.as_bytes()).collect();
                    let value = groups.join(&b' ');
                    let value = Some(value.trim_ascii()).filter(|it| !it.is_empty());
                    let on_one_line = |&byte: &u8| if byte == b'\n' { b' ' } else { byte };
                    values.extend(value.unwrap_or(BLANK).iter().map(on_one_line));
                    values.push(b'\n');
                }
            }
        }
        values
    }
}

/// Writes `06.50` as `6.5`, `.5` as `0.5` and `-0.0` as `0`.
fn push_number(out: &mut Vec<u8>, number: &[u8]) {
    let number = str::from_utf8(number).unwrap_or_default();
    let digits = number.trim_start_matches('-');
    let (mantissa, exponent) = digits.split_at(digits.find(['e', 'E']).unwrap_or(digits.len()));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let (whole, fraction) = (
        whole.trim_start_matches('0'),
        fraction.trim_end_matches('0'),
    );
    if number.starts_with('-') && !(whole.is_empty() && fraction.is_empty()) {
        out.push(b'-');
    }
    out.extend(if whole.is_empty() { "0" } else { whole }.bytes());
    if !fraction.is_empty() {
        out.push(b'.');
        out.extend(fraction.bytes());
    }
    out.extend(exponent.bytes());
}
