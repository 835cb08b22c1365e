//! Reads a Python value as `repr` writes it, or as a teacher types it. Nothing is evaluated.

use std::cmp::Ordering;

const MAX_DEPTH: usize = 200;

#[derive(Clone, Debug, PartialEq, PartialOrd)]
pub(super) enum Value {
    None,
    Bool(bool),
    /// Its digits, of which there may be any number.
    Int(String),
    Float(f64),
    /// Apart from the floats, since it is equal to none of them.
    NotANumber,
    Complex(String),
    /// Code points, which may be surrogates.
    Text(Vec<u32>),
    Bytes(Vec<u32>),
    List(Vec<Value>),
    Tuple(Vec<Value>),
    /// Sorted.
    Set(Vec<Value>),
    /// Sorted tuples of a key and its value.
    Dict(Vec<Value>),
    /// `Fraction(1, 2)`. The argument `x=1` is the object `x=(1)`.
    Object(String, Vec<Value>),
}

impl Value {
    pub fn parse(text: &str) -> Option<Self> {
        let mut parser = Parser { rest: text };
        let (mut values, has_comma) = parser.items("", 0)?;
        if has_comma {
            return Some(Self::Tuple(values));
        }
        values.pop()
    }

    /// No float here is a NaN, so the order is total.
    pub fn total_cmp(&self, other: &Self) -> Ordering {
        self.partial_cmp(other).unwrap_or(Ordering::Equal)
    }

    pub fn holds_object(&self) -> bool {
        match self {
            Self::List(items) | Self::Tuple(items) | Self::Set(items) | Self::Dict(items) => {
                items.iter().any(Self::holds_object)
            }
            value => matches!(value, Self::Object(..)),
        }
    }

    pub fn type_name(&self) -> &str {
        match self {
            Self::None => "None",
            Self::Bool(_) => "bool",
            Self::Int(_) => "int",
            Self::Float(_) | Self::NotANumber => "float",
            Self::Complex(_) => "complex",
            Self::Text(_) => "str",
            Self::Bytes(_) => "bytes",
            Self::List(_) => "list",
            Self::Tuple(_) => "tuple",
            Self::Set(_) => "set",
            Self::Dict(_) => "dict",
            Self::Object(name, _) => name,
        }
    }
}

fn sorted(mut values: Vec<Value>) -> Vec<Value> {
    values.sort_by(Value::total_cmp);
    values
}

struct Parser<'a> {
    rest: &'a str,
}

impl<'a> Parser<'a> {
    /// An empty `mark` is the end of the text.
    fn eat(&mut self, mark: &str) -> bool {
        self.rest = self.rest.trim_start();
        match self.rest.strip_prefix(mark) {
            Some(rest) if !mark.is_empty() || rest.is_empty() => self.rest = rest,
            _ => return false,
        }
        true
    }

    fn take(&mut self, length: usize) -> Option<&'a str> {
        let (taken, rest) = self.rest.split_at_checked(length)?;
        self.rest = rest;
        Some(taken)
    }

    /// The values up to `close`, and whether there was a comma among them.
    fn items(&mut self, close: &str, depth: usize) -> Option<(Vec<Value>, bool)> {
        let (mut values, mut has_comma) = (Vec::new(), false);
        while !self.eat(close) {
            let mut value = self.value(depth + 1)?;
            if close == "}" && self.eat(":") {
                value = Value::Object(":".into(), vec![value, self.value(depth + 1)?]);
            }
            values.push(value);
            if !self.eat(",") {
                return self.eat(close).then_some((values, has_comma));
            }
            has_comma = true;
        }
        Some((values, has_comma))
    }

    fn value(&mut self, depth: usize) -> Option<Value> {
        if depth > MAX_DEPTH {
            return None;
        }
        if self.eat("[") {
            return Some(Value::List(self.items("]", depth)?.0));
        }
        if self.eat("(") {
            let (mut values, has_comma) = self.items(")", depth)?;
            let is_tuple = has_comma || values.is_empty();
            return if is_tuple {
                Some(Value::Tuple(values))
            } else {
                values.pop()
            };
        }
        if self.eat("{") {
            return braced(self.items("}", depth)?.0);
        }
        let is_in_word = |each: char| each.is_alphanumeric() || "_.+-".contains(each);
        let length = self.rest.find(|each| !is_in_word(each));
        let word = self.take(length.unwrap_or(self.rest.len()))?;
        if self.rest.starts_with(['"', '\'']) {
            return self.quoted(&word.to_ascii_lowercase());
        }
        if word.starts_with(|first: char| first.is_alphabetic() || first == '_') {
            if self.eat("(") {
                return Some(object(word, self.items(")", depth)?.0));
            }
            if self.eat("=") {
                let name = format!("{word}=");
                return Some(Value::Object(name, vec![self.value(depth + 1)?]));
            }
        }
        scalar(word)
    }

    fn quoted(&mut self, prefix: &str) -> Option<Value> {
        if !["", "u", "r", "b", "rb", "br"].contains(&prefix) {
            return None;
        }
        let is_triple = self.rest.starts_with("'''") || self.rest.starts_with("\"\"\"");
        let quote = self.take(if is_triple { 3 } else { 1 })?;
        let mut points = Vec::new();
        while !self.rest.starts_with(quote) {
            match self.character()? {
                '\\' if prefix.contains('r') => {
                    points.extend(['\\', self.character()?].map(u32::from))
                }
                '\\' => self.escape(&mut points)?,
                other => points.push(other.into()),
            }
        }
        self.take(quote.len())?;
        Some(if prefix.contains('b') {
            Value::Bytes(points)
        } else {
            Value::Text(points)
        })
    }

    fn character(&mut self) -> Option<char> {
        let next = self.rest.chars().next()?;
        self.take(next.len_utf8())?;
        Some(next)
    }

    fn escape(&mut self, points: &mut Vec<u32>) -> Option<()> {
        let octal = self.rest.bytes().take(3);
        let octal = octal
            .take_while(|byte| (b'0'..=b'7').contains(byte))
            .count();
        if octal > 0 {
            points.push(u32::from_str_radix(self.take(octal)?, 8).ok()?);
            return Some(());
        }
        let point = match self.character()? {
            'x' => u32::from_str_radix(self.take(2)?, 16).ok()?,
            'u' => u32::from_str_radix(self.take(4)?, 16).ok()?,
            'U' => u32::from_str_radix(self.take(8)?, 16).ok()?,
            'a' => 7,
            'b' => 8,
            't' => 9,
            'n' => 10,
            'v' => 11,
            'f' => 12,
            'r' => 13,
            'N' => return None,
            '\n' => return Some(()),
            same @ ('\\' | '\'' | '"') => same.into(),
            other => {
                points.push('\\'.into());
                other.into()
            }
        };
        points.push(point);
        Some(())
    }
}

/// A dictionary if all items are pairs, a set if none is.
fn braced(items: Vec<Value>) -> Option<Value> {
    let (mut pairs, mut members) = (Vec::new(), Vec::new());
    for item in items {
        match item {
            Value::Object(name, pair) if name == ":" => pairs.push(Value::Tuple(pair)),
            member => members.push(member),
        }
    }
    if members.is_empty() {
        return Some(Value::Dict(sorted(pairs)));
    }
    let mut members = sorted(members);
    members.dedup();
    pairs.is_empty().then_some(Value::Set(members))
}

fn object(name: &str, arguments: Vec<Value>) -> Value {
    match (name, &arguments[..]) {
        ("set", []) => Value::Set(Vec::new()),
        ("float", [Value::Text(points)]) => {
            let word: String = points.iter().filter_map(|&it| char::from_u32(it)).collect();
            float(&word).unwrap_or(Value::Object(name.into(), arguments))
        }
        _ => Value::Object(name.into(), arguments),
    }
}

fn scalar(word: &str) -> Option<Value> {
    let word = word.replace('_', "");
    let digits = word.strip_prefix(['-', '+']).unwrap_or(&word);
    Some(match &*word {
        "None" => Value::None,
        "True" => Value::Bool(true),
        "False" => Value::Bool(false),
        _ if !digits.is_empty() && digits.bytes().all(|byte| byte.is_ascii_digit()) => {
            match digits.trim_start_matches('0') {
                "" => Value::Int("0".into()),
                digits if word.starts_with('-') => Value::Int(format!("-{digits}")),
                digits => Value::Int(digits.into()),
            }
        }
        _ if word.ends_with('j') && digits.starts_with(|first: char| first.is_ascii_digit()) => {
            Value::Complex(word)
        }
        _ => float(&word)?,
    })
}

fn float(word: &str) -> Option<Value> {
    let number: f64 = word.parse().ok()?;
    Some(if number.is_nan() {
        Value::NotANumber
    } else {
        Value::Float(number)
    })
}
