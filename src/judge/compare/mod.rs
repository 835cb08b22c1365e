//! Compares an output with its answer, and finds the first difference.
//!
//! Both are read as streams, so memory stays small whatever their size. The
//! comparison itself tracks only byte offsets; lines, positions and the text
//! around them are worked out afterwards, and only for a mismatch.

mod in_order;
mod rules;
mod scanner;
mod unordered;
mod window;

use std::io::{self, Read, Seek};

use self::rules::Order;
pub use self::rules::Rules;
use crate::base::model::{Difference, Window};
use crate::base::text;

/// Why an output is wrong.
#[derive(Debug)]
pub struct Mismatch {
    pub message: String,
    pub difference: Option<Difference>,
}

/// `None` if `output` matches `answer`.
pub fn compare(
    output: &mut (impl Read + Seek),
    answer: &mut (impl Read + Seek),
    rules: &Rules,
) -> io::Result<Option<Mismatch>> {
    if rules.order != Order::Fixed {
        let message = unordered::compare(output, answer, rules)?;
        return Ok(message.map(|message| Mismatch {
            message,
            difference: None,
        }));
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
        message,
        difference: Some(Difference { expected, actual }),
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
