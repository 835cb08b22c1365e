//! Compares an output with its answer as JSON values, so that tolerances and orders reach inside lists.

use std::cmp::Ordering;
use std::io::{self, Read};

use serde_json::{Number, Value};

use super::nested::{self, Nested};
use super::rules::Rules;
use crate::base::text;

/// An output may be this many times as long as its answer, and this much more, before it is not read.
const MAX_GROWTH: u64 = 16;
const SLACK_BYTES: u64 = 1 << 20;
const SHOWN_CHARACTERS: usize = 60;

/// What is wrong with `output`, if anything is.
pub fn compare(
    output: &mut impl Read,
    answer: &mut impl Read,
    rules: &Rules,
) -> io::Result<Option<String>> {
    let (mut got, mut want) = (Vec::new(), Vec::new());
    answer.read_to_end(&mut want)?;
    let most = want.len() as u64 * MAX_GROWTH + SLACK_BYTES;
    output.take(most).read_to_end(&mut got)?;
    let want: Value = serde_json::from_slice(&want)
        .map_err(|error| io::Error::other(format!("the answer is not one JSON value: {error}")))?;
    let instead = |what: &str| Ok(Some(format!("expected `{}`, got {what}", shown(&want))));
    if got.len() as u64 == most {
        return instead("something far longer");
    } else if got.trim_ascii().is_empty() {
        return instead("no output");
    }
    let Ok(got) = serde_json::from_slice::<Value>(&got) else {
        return instead("what is not one value");
    };

    let depth = nested::free_depth(rules);
    let matches_at = |free_depth| nested::matches(&got, &want, free_depth, rules);
    if matches_at(depth) {
        return Ok(None);
    }
    let mut message = match depth {
        0 => first_difference(&got, &want, String::new(), rules),
        _ => format!("expected `{}` in some order", shown(&want)),
    };
    if matches_at(1) {
        message += "\nonly the order differs; if it is free, add --any-order";
    } else if matches_at(usize::MAX) {
        message +=
            "\nonly orders inside the items differ; if they are free, add --any-order=tokens";
    }
    Ok(Some(message))
}

impl Nested for Value {
    fn items_mut(&mut self) -> Option<&mut Vec<Self>> {
        self.as_array_mut()
    }

    fn order(&self, other: &Self) -> Ordering {
        let rank = |value: &Self| match value {
            Self::Null => 0,
            Self::Bool(flag) => 1 + u8::from(*flag),
            Self::Number(_) => 3,
            Self::String(_) => 4,
            Self::Array(_) => 5,
            Self::Object(_) => 6,
        };
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => number_order(a, b),
            (Self::String(a), Self::String(b)) => a.cmp(b),
            (Self::Array(a), Self::Array(b)) => {
                let mut orders = a.iter().zip(b).map(|(a, b)| a.order(b));
                orders
                    .find(|it| it.is_ne())
                    .unwrap_or(a.len().cmp(&b.len()))
            }
            _ => rank(self).cmp(&rank(other)),
        }
    }

    fn matches_in_order(&self, want: &Self, rules: &Rules) -> bool {
        match (self, want) {
            (Self::Array(got), Self::Array(want)) => nested::all_match(got, want, rules),
            (Self::Number(got), Self::Number(want)) => is_near(got, want, rules),
            _ => self == want,
        }
    }
}

fn is_near(got: &Number, want: &Number, rules: &Rules) -> bool {
    if number_order(got, want).is_eq() {
        return true;
    }
    let rules = match want.is_f64() && !rules.has_tolerance() {
        true => &Rules::for_printed_decimals(),
        false => rules,
    };
    let (Some(got_value), Some(want_value)) = (got.as_f64(), want.as_f64()) else {
        return false;
    };
    let tokens = [got.to_string(), want.to_string()];
    rules.tolerates(
        got_value,
        want_value,
        tokens.each_ref().map(String::as_bytes),
    )
}

/// Exact, even for whole numbers that no double can hold.
fn number_order(a: &Number, b: &Number) -> Ordering {
    let key = |number: &Number| {
        // Adding zero turns -0 into 0.
        let rough = number.as_f64().unwrap_or_default() + 0.0;
        (rough, number.as_i128().unwrap_or(rough as i128))
    };
    let (a, b) = (key(a), key(b));
    a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
}

/// `path` is the indices that lead to these two values.
fn first_difference(got: &Value, want: &Value, path: String, rules: &Rules) -> String {
    let mut length_note = String::new();
    if let (Value::Array(got), Value::Array(want)) = (got, want) {
        let mut pairs = got.iter().zip(want);
        match pairs.position(|(got, want)| !got.matches_in_order(want, rules)) {
            Some(at) if got.len() == want.len() => {
                return first_difference(&got[at], &want[at], format!("{path}[{at}]"), rules);
            }
            _ => {
                let wanted = text::count(want.len(), "item");
                length_note = format!(" ({wanted}, not {})", got.len());
            }
        }
    }
    let place = if path.is_empty() {
        path
    } else {
        format!("at {path}: ")
    };
    format!(
        "{place}expected `{}`{length_note}, got `{}`",
        shown(want),
        shown(got)
    )
}

fn shown(value: &Value) -> String {
    let short = text::shorten(&value.to_string(), SHOWN_CHARACTERS);
    text::escape_line(short.as_bytes())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fault(flags: &str, got: &str, want: &str) -> Option<String> {
        let flags = Vec::from_iter(flags.split_whitespace().map(String::from));
        let rules = Rules::parse(&[vec!["as_values".into()], flags].concat()).unwrap();
        compare(&mut got.as_bytes(), &mut want.as_bytes(), &rules).unwrap()
    }

    #[test]
    fn equal_values_pass_however_they_are_written() {
        for (flags, got, want) in [
            ("", "[0,1]\n", "[ 0, 1 ]"),
            ("", "[2.00000,-0.00000]", "[2,0.0]"),
            ("", "[0.33334]", "[0.33333]"),
            ("float_tolerance 0.1", "[[105]]", "[[100]]"),
            ("any_order", "[[2,1],[1,2]]", "[[1,2],[2,1]]"),
            (
                "any_order",
                "[[1.0,5],[1.00001,3]]",
                "[[1.00001,5],[1.0,3]]",
            ),
            ("any_token_order", r#"[["b","a"],[]]"#, r#"[[],["a","b"]]"#),
        ] {
            assert_eq!(fault(flags, got, want), None, "{flags} {got}");
        }
    }

    #[test]
    fn a_difference_is_placed_and_named() {
        for (flags, got, want, words) in [
            (
                "",
                "[[1],[2,4]]",
                "[[1],[2,3]]",
                "at [1][1]: expected `3`, got `4`",
            ),
            ("", "[1]", "[1,2]", "(2 items, not 1)"),
            ("", "1000001", "1000000", "expected `1000000`"),
            ("", "9007199254740993", "9007199254740992", "expected"),
            ("", "0.33335", "0.33333", "expected"),
            ("", r#""a b""#, r#""ab""#, "expected"),
            ("", r#""A""#, r#""a""#, "expected"),
            ("", "1", "true", "expected"),
            ("", "inf", "1", "not one value"),
            ("", "[2,1]", "[1,2]", "add --any-order"),
            ("any_order", "[1,1,2]", "[1,2,2]", "in some order"),
            ("any_order", "[[2,1]]", "[[1,2]]", "--any-order=tokens"),
        ] {
            let message = fault(flags, got, want).unwrap_or_default();
            assert!(message.contains(words), "{got}: {message}");
        }
    }
}
