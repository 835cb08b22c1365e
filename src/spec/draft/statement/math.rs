//! Reads formulas, and lists of them, out of a sentence's tokens.

use super::tokens::{DOTS, Kind, Token, text_at, tokens};
use crate::spec::draft::formula::{Formula, Name};

const MAX_DEPTH: usize = 10;
#[rustfmt::skip]
const NUMBER_WORDS: [&str; 11] = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

/// The longest formula that starts at `at`, and where it ends.
pub fn formula(tokens: &[Token], at: usize) -> Option<(Formula, usize)> {
    sum(tokens, at, 0)
}

/// Also takes a number that is spelt out.
pub fn amount(tokens: &[Token], at: usize) -> Option<(Formula, usize)> {
    let spelt = NUMBER_WORDS
        .iter()
        .position(|word| *word == text_at(tokens, at));
    spelt
        .map(|value| (Formula::Whole(value as i128), at + 1))
        .or_else(|| formula(tokens, at))
}

/// The formula that all of a subscript is.
pub fn subscript(text: &str) -> Option<Formula> {
    let tokens = tokens(&format!("${text}$"));
    formula(&tokens, 0)
        .filter(|(_, end)| *end == tokens.len())
        .map(|(formula, _)| formula)
}

/// Formulas parted by commas. `a_1, ..., a_n` becomes `a_i`.
pub fn list(tokens: &[Token], at: usize) -> Option<(Vec<Formula>, usize)> {
    let (first, mut end) = formula(tokens, at)?;
    let (mut items, mut has_dots) = (vec![first], false);
    loop {
        let mut next = end;
        while matches!(text_at(tokens, next), "," | DOTS) {
            has_dots |= text_at(tokens, next) == DOTS;
            next += 1;
        }
        // A constant on either side of a comma belongs to another chain, as in `a <= 5, 1 <= b`.
        let has_names = |item: &Formula| !item.names().is_empty();
        match formula(tokens, next)
            .filter(|(item, _)| next > end && has_names(item) && has_names(&items[0]))
        {
            Some((item, after)) => {
                items.push(item);
                end = after;
            }
            None => break,
        }
    }
    if has_dots {
        items = items.iter().map(any_item).collect();
        items.dedup();
    }
    Some((items, end))
}

/// `formula` with `i` for each numeric or last subscript.
pub fn any_item(formula: &Formula) -> Formula {
    let changed = formula.map(&|part| match part {
        Formula::Name(name) if !name.index.is_empty() => Some(Formula::Name(Name {
            index: "i".into(),
            ..name
        })),
        other => Some(other),
    });
    changed.unwrap_or_else(|| formula.clone())
}

fn sum(tokens: &[Token], at: usize, depth: usize) -> Option<(Formula, usize)> {
    if depth > MAX_DEPTH {
        return None;
    }
    let is_negative = text_at(tokens, at) == "-";
    let (mut left, mut end) = product(tokens, at + usize::from(is_negative), depth)?;
    if is_negative {
        left = left.negated();
    }
    while let op @ ("+" | "-") = text_at(tokens, end) {
        if text_at(tokens, end + 1) == DOTS {
            let (last, after) = product(
                tokens,
                end + 2 + usize::from(text_at(tokens, end + 2) == "+"),
                depth,
            )?;
            (left, end) = (Formula::call("sum", any_item(&last)), after);
            continue;
        }
        let Some((right, after)) = product(tokens, end + 1, depth) else {
            break;
        };
        (left, end) = (
            Formula::binary(if op == "+" { '+' } else { '-' }, left, right),
            after,
        );
    }
    Some((left, end))
}

fn product(tokens: &[Token], at: usize, depth: usize) -> Option<(Formula, usize)> {
    let (mut left, mut end) = power(tokens, at, depth)?;
    while let Some(token) = tokens.get(end) {
        let (op, next) = match token.text() {
            "*" => ('*', end + 1),
            "/" => ('/', end + 1),
            text if !token.spaced && (text == "(" || token.name().is_some()) => ('*', end),
            _ => break,
        };
        let Some((right, after)) = power(tokens, next, depth) else {
            break;
        };
        left = match (&left, right.constant()) {
            (Formula::Decimal(digits), Some(scale)) if op == '*' => {
                Formula::Whole((digits.parse::<f64>().ok()? * scale as f64).round() as i128)
            }
            _ => Formula::binary(op, left, right),
        };
        end = after;
    }
    Some((left, end))
}

fn power(tokens: &[Token], at: usize, depth: usize) -> Option<(Formula, usize)> {
    let (base, end) = atom(tokens, at, depth)?;
    if text_at(tokens, end) != "^" {
        return Some((base, end));
    }
    let (exponent, end) = atom(tokens, end + 1, depth)?;
    match (base.constant(), exponent.constant()) {
        (Some(10), Some(places @ -18..0)) => Some((
            Formula::Decimal(format!("0.{}1", "0".repeat((-places - 1) as usize))),
            end,
        )),
        _ => Some((Formula::binary('^', base, exponent), end)),
    }
}

fn atom(tokens: &[Token], at: usize, depth: usize) -> Option<(Formula, usize)> {
    let enclosed = |from: usize, close: &str| {
        let (inside, end) = sum(tokens, from, depth + 1)?;
        (text_at(tokens, end) == close).then_some((inside, end + 1))
    };
    let token = tokens.get(at)?;
    match (&token.kind, token.text()) {
        (Kind::Number(digits), _) if digits.contains('.') => {
            Some((Formula::Decimal(digits.clone()), at + 1))
        }
        (Kind::Number(digits), _) => Some((Formula::Whole(digits.parse().ok()?), at + 1)),
        (Kind::Name(name), _) => Some((Formula::Name(name.clone()), at + 1)),
        (_, "(") => enclosed(at + 1, ")"),
        (_, "{") => enclosed(at + 1, "}"),
        (_, "|") => enclosed(at + 1, "|").map(|(inside, end)| (Formula::call("abs", inside), end)),
        (_, "len") => {
            enclosed(at + 2, ")").map(|(inside, end)| (Formula::call("len", inside), end))
        }
        (_, "sum") if depth < MAX_DEPTH => product(tokens, at + 1, depth + 1)
            .map(|(inside, end)| (Formula::call("sum", inside), end)),
        (_, function @ ("min" | "max")) if matches!(text_at(tokens, at + 1), "(" | "{") => {
            let (first, next) = enclosed(at + 2, ",")?;
            let (second, end) = sum(tokens, next, depth + 1)?;
            let function = if function == "min" { "min" } else { "max" };
            matches!(text_at(tokens, end), ")" | "}")
                .then(|| (Formula::Call(function, vec![first, second]), end + 1))
        }
        _ => None,
    }
}
