//! Reads a value as a problem's page writes it: JSON, and what editors and people make of JSON.

use serde_json::{Number, Value};

const MAX_NESTING: usize = 16;
const STRAIGHT_QUOTES: [char; 2] = ['"', '\''];
const CURLY_QUOTES: [char; 4] = ['“', '”', '‘', '’'];

/// What was expected, and the text that stood there.
pub struct Unexpected<'a> {
    pub expected: &'static str,
    pub rest: &'a str,
}

type Read<'a, T> = Result<(T, &'a str), Unexpected<'a>>;

/// White space, and the marks with which Markdown surrounds or escapes a value.
pub fn is_filler(character: char) -> bool {
    character.is_whitespace() || "*`\\".contains(character)
}

pub fn starts_value(text: &str) -> bool {
    let is_opener = |first: char| "[-".contains(first) || is_quote(first) || first.is_ascii_digit();
    text.starts_with(is_opener) || value(text).is_ok()
}

/// The value that `text` starts with, and what follows it.
pub fn value(text: &str) -> Read<'_, Value> {
    nested(text, 0)
}

fn nested(text: &str, depth: usize) -> Read<'_, Value> {
    let text = text.trim_start_matches(is_filler);
    match text.chars().next() {
        Some('[') if depth == MAX_NESTING => unexpected("lists at most 16 deep", text),
        Some('[') => list(&text[1..], depth + 1),
        Some(quote) if is_quote(quote) => string(text, quote),
        _ => word(text),
    }
}

fn list(mut text: &str, depth: usize) -> Read<'_, Value> {
    let mut items = Vec::new();
    loop {
        if let Some(rest) = text.trim_start_matches(is_filler).strip_prefix(']') {
            return Ok((Value::Array(items), rest));
        }
        let (item, rest) = nested(text, depth)?;
        items.push(item);
        let next = rest.trim_start_matches(is_filler);
        text = match next.strip_prefix(',') {
            Some(after_comma) => after_comma,
            None if next.starts_with(']') => next,
            None => return unexpected("`,` or `]`", rest),
        };
    }
}

fn string(text: &str, opener: char) -> Read<'_, Value> {
    let closes = |each: char| match CURLY_QUOTES.contains(&opener) {
        true => CURLY_QUOTES.contains(&each),
        false => each == opener,
    };
    let mut characters = text[opener.len_utf8()..].chars();
    // The same string in JSON, so that the library reads its escapes.
    let mut json = String::from('"');
    while let Some(each) = characters.next().filter(|&each| each != '\n') {
        let is_escape = |next: char| "\"\\/bfnrtu".contains(next);
        match each {
            _ if closes(each) => {
                return match serde_json::from_str(&(json + "\"")) {
                    Ok(value) => Ok((value, characters.as_str())),
                    Err(_) => unexpected("a string with valid escapes", text),
                };
            }
            '\\' if characters.as_str().starts_with(is_escape) => {
                json.push(each);
                json.extend(characters.next());
            }
            '\\' | '"' => json.extend(['\\', each]),
            '\t' => json += "\\t",
            _ => json.push(each),
        }
    }
    unexpected("a string that ends on its line", text)
}

fn word(text: &str) -> Read<'_, Value> {
    let is_inside = |each: char| each.is_ascii_alphanumeric() || "+-−.".contains(each);
    let length = text.find(|each| !is_inside(each)).unwrap_or(text.len());
    let word = text[..length].trim_end_matches('.');
    let value = match word.to_lowercase().replace('−', "-").as_str() {
        "true" => Some(Value::Bool(true)),
        "false" => Some(Value::Bool(false)),
        "null" | "none" => Some(Value::Null),
        decimal if decimal.contains(['.', 'e']) => {
            let number = decimal.parse().ok().and_then(Number::from_f64);
            number.map(Value::Number)
        }
        whole => {
            let number = whole.parse().ok().and_then(Number::from_i128);
            number.map(Value::Number)
        }
    };
    match value {
        Some(value) => Ok((value, &text[word.len()..])),
        None => unexpected(
            "a number of up to 64 bits, a quoted string, a list, true, false or null",
            text,
        ),
    }
}

fn is_quote(character: char) -> bool {
    STRAIGHT_QUOTES.contains(&character) || CURLY_QUOTES.contains(&character)
}

pub fn unexpected<'a, T>(expected: &'static str, rest: &'a str) -> Result<T, Unexpected<'a>> {
    Err(Unexpected { expected, rest })
}
