//! Compares what a Python call gave with the value that is expected. The type counts.
//!
//! The driver prints the value, or `raises NAME: why`. After that, each line that starts with `or`
//! is another true way to say it: a `Counter` as a plain dictionary, an exception by its base class.

use std::cmp::Ordering;

use super::mismatch::Mismatch;
use super::nested::{self, Nested};
use super::python_literal::Value;
use super::rules::Rules;
use crate::base::text;

const ALTERNATIVE: &str = "\nor ";
const RAISES: &str = "raises ";
const TRACEBACK: &str = "Traceback (most recent call last)";
const SHOWN: usize = 80;

#[derive(PartialEq)]
enum Outcome<'a> {
    Returned(Value),
    /// The exception's class, without its module.
    Raised(&'a str),
}

impl<'a> Outcome<'a> {
    fn parse(text: &'a str) -> Option<Self> {
        let text = text.trim();
        let exception = if text.starts_with(TRACEBACK) {
            let mut lines = text.lines().skip(1);
            lines.find(|line| line.starts_with(char::is_alphabetic))?
        } else if let Some(exception) = text.strip_prefix(RAISES) {
            exception
        } else {
            return Value::parse(text).map(Self::Returned);
        };
        let class = exception.split([':', '(']).next()?.trim();
        Some(Self::Raised(class.rsplit('.').next()?))
    }
}

/// The first form in an answer, which may be the driver's output for a reference.
fn first_form(text: &str) -> &str {
    text.split(ALTERNATIVE).next().unwrap_or_default().trim()
}

/// The forms that the driver could have printed. The student's code can write there too, and
/// must not pass by offering `True` or `False`.
fn forms(output: &str) -> Vec<Outcome<'_>> {
    let mut forms = output.split(ALTERNATIVE).map(Outcome::parse);
    let first = forms.next().flatten();
    let others: Vec<Outcome> = match &first {
        Some(Outcome::Raised(_)) => forms
            .flatten()
            .filter(|it| matches!(it, Outcome::Raised(_)))
            .collect(),
        Some(Outcome::Returned(value)) if !value.holds_object() => Vec::new(),
        _ => forms.take(1).flatten().collect(),
    };
    first.into_iter().chain(others).collect()
}

pub(super) fn is_value(answer: &str) -> bool {
    Outcome::parse(first_form(answer)).is_some()
}

/// `Err` if the answer is no value.
pub(super) fn compare(
    output: &str,
    answer: &str,
    rules: &Rules,
) -> std::io::Result<Option<Mismatch>> {
    let Some(expected) = Outcome::parse(first_form(answer)) else {
        return Err(std::io::Error::other("the answer is not a Python value"));
    };
    let mut forms = forms(output).into_iter();
    let is_right = forms.any(|form| match (form, &expected) {
        (Outcome::Returned(got), Outcome::Returned(want)) => {
            nested::matches(&got, want, nested::free_depth(rules), rules)
        }
        (form, expected) => form == *expected,
    });
    if is_right {
        return Ok(None);
    }
    let show = |text: &str| {
        let line = Vec::from_iter(text.lines().map(str::trim)).join(" ");
        text::escape_line(text::shorten(&line, SHOWN).as_bytes())
    };
    let want = match &expected {
        Outcome::Returned(_) => format!("`{}`", show(first_form(answer))),
        Outcome::Raised(class) => format!("it to raise {}", show(class)),
    };
    let got = first_form(output);
    let exception = got.strip_prefix(RAISES);
    let message = match (exception, Outcome::parse(got), &expected) {
        (Some(exception), ..) => {
            let exception = text::escape_line(text::shorten(exception, 200).as_bytes());
            format!("expected {want}, but the call raised {exception}")
        }
        _ if got.is_empty() => format!("expected {want}, but the program ended during the call"),
        (_, Some(Outcome::Returned(Value::None)), Outcome::Returned(_)) => {
            format!("expected {want}, got `None` (is a `return` missing? printing does not count)")
        }
        (_, Some(Outcome::Returned(value)), Outcome::Returned(wanted))
            if value.type_name() != wanted.type_name() =>
        {
            let (its, ours) = (value.type_name(), wanted.type_name());
            let types = show(&format!("{its}, not {ours}"));
            format!(
                "expected {want}, got `{}` (the type counts: {types})",
                show(got)
            )
        }
        _ => format!("expected {want}, got `{}`", show(got)),
    };
    Ok(Some(Mismatch {
        is_crash: exception.is_some(),
        ..Mismatch::plain(message)
    }))
}

impl Nested for Value {
    fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        match self {
            Self::List(items) | Self::Tuple(items) => Some(items),
            _ => None,
        }
    }

    fn order(&self, other: &Self) -> Ordering {
        self.total_cmp(other)
    }

    fn matches_in_order(&self, want: &Self, rules: &Rules) -> bool {
        match (self, want) {
            (&Self::Float(got), &Self::Float(want)) if got.is_finite() && want.is_finite() => {
                let tokens = [got, want].map(|number| format!("{number:e}"));
                got == want || rules.tolerates(got, want, tokens.each_ref().map(String::as_bytes))
            }
            (Self::Set(got), Self::Set(want)) => nested::pair_up(got, want, rules),
            (Self::List(got), Self::List(want))
            | (Self::Tuple(got), Self::Tuple(want))
            | (Self::Dict(got), Self::Dict(want)) => nested::all_match(got, want, rules),
            (Self::Object(name, got), Self::Object(wanted, want)) => {
                name == wanted && nested::all_match(got, want, rules)
            }
            _ => self == want,
        }
    }
}
