//! Compares an output with its answer, and finds the first difference.
//!
//! Both are read as streams, so memory stays small whatever their size. The
//! comparison itself tracks only byte offsets; lines, positions and the text
//! around them are worked out afterwards, and only for a mismatch. Only rules that
//! take values out of the text, by a pattern or as Python, read it whole.

mod decimal;
mod extract;
mod in_order;
mod mismatch;
mod nested;
mod python_literal;
mod python_values;
mod rules;
mod scanner;
mod unordered;
mod values;
mod window;

use std::io::{self, Cursor, Read, Seek, SeekFrom};

use self::extract::Extraction;
pub use self::mismatch::Mismatch;
use self::rules::Order;
pub use self::rules::Rules;
use crate::base::model::{Difference, Window};
use crate::base::text;

impl Rules {
    /// Whether values are taken out of the text, and not all of it is compared.
    pub fn reads_values(&self) -> bool {
        self.python_values || self.extraction.is_some()
    }

    /// Whether `answer` holds what these rules look for.
    pub fn finds_values_in(&self, answer: &[u8]) -> bool {
        match &self.extraction {
            Some(extraction) => !extraction.values(answer).is_empty(),
            None => !self.python_values || python_values::is_value(&text::decode(answer)),
        }
    }
}

/// The end-of-file mark that DOS editors and `copy` leave.
const CTRL_Z: u8 = 0x1A;

/// `None` if `output` matches `answer`. An answer that no output could match is an error.
pub fn compare(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    if !rules.reads_values() {
        return compare_text(output, answer, rules);
    }
    let (mut got, mut want) = (Vec::new(), Vec::new());
    output.read_to_end(&mut got)?;
    answer.read_to_end(&mut want)?;
    match &rules.extraction {
        Some(extraction) => compare_extracted(&got, &want, extraction, rules),
        None => python_values::compare(&String::from_utf8_lossy(&got), &text::decode(&want), rules),
    }
}

fn compare_extracted(
    output: &[u8],
    answer: &[u8],
    extraction: &Extraction,
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    let (got, want) = (extraction.values(output), extraction.values(answer));
    // Else any output without a value, an empty one included, would do for `No solution`.
    if want.is_empty() {
        return compare_text(&mut Cursor::new(output), &mut Cursor::new(answer), rules);
    }
    let Some(mismatch) = compare_all(&mut Cursor::new(&got), &mut Cursor::new(&want), rules)?
    else {
        return Ok(None);
    };
    let Some(Difference { expected, actual }) = &mismatch.difference else {
        return Ok(Some(mismatch));
    };
    let (noun, number) = (extraction.noun(), expected.line);
    let message = match (&*expected.token, &*actual.token) {
        (want, "") if got.is_empty() => format!("the output has no {noun}; expected `{want}`"),
        (want, "") => format!("{noun} {number} is missing; expected `{want}`"),
        ("", got) => format!("one {noun} too many: `{got}`"),
        (want, got) => format!("{noun} {number}: expected `{want}`, got `{got}`"),
    };
    Ok(Some(Mismatch::plain(message)))
}

fn compare_text(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    let Some(mismatch) = compare_all(output, answer, rules)? else {
        return Ok(None);
    };
    if is_marked_utf16(answer)? && !is_marked_utf16(output)? {
        return Err(io::Error::other(
            "the answer is saved as UTF-16; save it as UTF-8",
        ));
    }
    let Some(length) = length_before_ctrl_z(answer)? else {
        return Ok(Some(mismatch));
    };
    output.rewind()?;
    answer.rewind()?;
    compare_all(output, &mut answer.take(length), rules)
}

fn is_marked_utf16(stream: &mut (impl Read + Seek)) -> io::Result<bool> {
    let mut head = Vec::new();
    stream.rewind()?;
    stream.take(2).read_to_end(&mut head)?;
    Ok(matches!(head[..], [0xFF, 0xFE] | [0xFE, 0xFF]))
}

/// Where the text ends, if only Ctrl-Z and white space follow it.
fn length_before_ctrl_z(stream: &mut (impl Read + Seek)) -> io::Result<Option<u64>> {
    // CP/M pads a file's last record of 128 bytes.
    let start = stream.seek(SeekFrom::End(0))?.saturating_sub(256);
    let mut tail = Vec::new();
    stream.seek(SeekFrom::Start(start))?;
    stream.read_to_end(&mut tail)?;
    let is_text = |&byte: &u8| byte != CTRL_Z && !scanner::is_space(byte);
    let text_end = tail.iter().rposition(is_text).map_or(0, |last| last + 1);
    let mark = memchr::memchr(CTRL_Z, &tail[text_end..]);
    Ok(mark.map(|at| start + (text_end + at) as u64))
}

fn compare_all(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    if rules.as_values {
        return Ok(values::compare(output, answer, rules)?.map(Mismatch::plain));
    }
    if rules.order != Order::Fixed {
        let message = unordered::compare(output, answer, rules)?;
        return Ok(message.map(Mismatch::plain));
    }
    let Some(divergence) = in_order::compare(&mut *output, &mut *answer, rules)? else {
        return Ok(None);
    };
    let actual = window::around(output, divergence.output, divergence.skip)?;
    let expected = window::around(answer, divergence.answer, divergence.skip)?;
    let message = match divergence.kind {
        in_order::Kind::Spacing => {
            format!("line {}: the spacing or line breaks differ", actual.line)
        }
        in_order::Kind::Token => describe(&expected, &actual, None),
        in_order::Kind::Number { error } => describe(&expected, &actual, Some(error)),
    };
    Ok(Some(Mismatch {
        difference: Some(Difference { expected, actual }),
        ..Mismatch::plain(message)
    }))
}

fn describe(expected: &Window, actual: &Window, error: Option<f64>) -> String {
    let (want, got) = (
        text::shorten(&expected.token, 40),
        text::shorten(&actual.token, 40),
    );
    let place = |window: &Window| format!("line {}, token {}", window.line, window.position);
    if got.is_empty() && actual.before.trim().is_empty() && expected.before.trim().is_empty() {
        return format!("no output; expected `{want}`");
    } else if got.is_empty() {
        return format!(
            "too few tokens: the output ends where `{want}` is expected ({})",
            place(expected)
        );
    } else if want.is_empty() {
        return format!(
            "too many tokens: `{got}` ({}) comes after the answer's end",
            place(actual)
        );
    }
    let joins = |split: &Window, whole: &Window| {
        let next = split.after.split_ascii_whitespace().next();
        next.is_some_and(|next| whole.token.starts_with(&format!("{}{next}", split.token)))
    };
    let hint = match error {
        Some(error) => format!(" (off by {error:.1e})"),
        None if joins(expected, actual) => " (a space or line break is missing)".into(),
        None if joins(actual, expected) => " (a space or line break too many)".into(),
        None if expected.token.eq_ignore_ascii_case(&actual.token) => {
            " (letter case counts)".into()
        }
        None => String::new(),
    };
    format!("{}: expected `{want}`, got `{got}`{hint}", place(actual))
}

#[cfg(test)]
mod tests;
