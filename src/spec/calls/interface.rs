//! What examples show of each argument, and how drawn text becomes arguments in JSON.

use serde_json::{Number, Value};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub struct Interface {
    /// The function; or the constructor and then the methods.
    pub calls: Vec<Call>,
    pub is_class: bool,
}

pub struct Call {
    pub name: String,
    pub parameters: Vec<Parameter>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Node {
    List,
    Tree,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Item {
    Integer,
    Decimal,
    Boolean,
    Text,
    /// In a list. A spec may write them with no space between.
    Character,
}

pub struct Parameter {
    pub(super) name: String,
    pub(super) node: Option<Node>,
    pub(super) item: Item,
    /// How many lists lie around an item.
    pub(super) depth: usize,
    /// Its value in each example.
    pub(super) seen: Vec<Value>,
}

impl Parameter {
    pub fn new(name: String, node: Option<Node>, seen: Vec<Value>) -> Self {
        let depth = seen.iter().map(depth_of).max().unwrap_or(0);
        let items = at_depth(&seen, depth);
        let is_character = |it: &&Value| it.as_str().is_some_and(|it| it.chars().count() == 1);
        let item = match items.iter().find(|it| !it.is_null()) {
            Some(Value::Bool(_)) => Item::Boolean,
            Some(Value::String(_)) if depth > 0 && items.iter().all(is_character) => {
                Item::Character
            }
            Some(Value::String(_)) => Item::Text,
            _ if items.iter().any(|it| it.is_f64()) => Item::Decimal,
            _ => Item::Integer,
        };
        Self {
            name,
            node,
            item,
            depth,
            seen,
        }
    }

    /// The examples' values that lie inside so many lists.
    pub(super) fn seen_at(&self, depth: usize) -> Vec<&Value> {
        at_depth(&self.seen, depth)
    }

    fn item(&self, word: &str) -> Result<Value, String> {
        let value = match (self.item, word) {
            (Item::Text | Item::Character, _) => Some(word.into()),
            (Item::Boolean, "true" | "1") => Some(true.into()),
            (Item::Boolean, "false" | "0") => Some(false.into()),
            (Item::Boolean, _) => None,
            (Item::Integer, "null") => Some(Value::Null),
            (Item::Integer, _) => word.parse::<i64>().ok().map(Value::from),
            (Item::Decimal, _) => word
                .parse()
                .ok()
                .and_then(Number::from_f64)
                .map(Value::Number),
        };
        value.ok_or_else(|| {
            let word = text::shorten(word, 20);
            format!("`{}` gets `{word}`, which is not of its type", self.name)
        })
    }

    fn row(&self, line: &str) -> Result<Vec<Value>, String> {
        let words = line.split_whitespace();
        if self.item == Item::Character {
            return Ok(words
                .flat_map(str::chars)
                .map(|it| it.to_string().into())
                .collect());
        }
        words.map(|word| self.item(word)).collect()
    }

    /// From the rest of its label's line, and the lines that follow.
    fn labelled(&self, first: &str, lines: &[&str]) -> Result<Value, String> {
        let mut lines = [first]
            .into_iter()
            .filter(|it| !it.is_empty())
            .chain(lines.iter().copied());
        match self.depth {
            0 => self.item(lines.next().unwrap_or_default()),
            1 => Ok(self.row(&Vec::from_iter(lines).join(" "))?.into()),
            2 => lines.map(|line| self.row(line)).collect(),
            _ => Err(format!("`{}` has lists more than 2 deep", self.name)),
        }
    }

    /// From words with no labels: a list has its length first, and a matrix its rows and columns.
    fn counted<'a>(&self, words: &mut impl Iterator<Item = &'a str>) -> Result<Value, String> {
        let mut next = || {
            words
                .next()
                .ok_or_else(|| format!("it ends inside `{}`", self.name))
        };
        let mut sizes = Vec::new();
        for _ in 0..self.depth {
            let size = next()?.parse::<u32>();
            sizes.push(
                size.map_err(|_| format!("`{}` has no length before it", self.name))? as usize,
            );
        }
        if sizes.is_empty() {
            return self.item(next()?);
        }
        let mut row = |length: usize| {
            let mut items = Vec::new();
            while items.len() < length {
                items.extend(self.row(next()?)?);
            }
            Ok(Value::Array(items))
        };
        match sizes[..] {
            [length] => row(length),
            [rows, columns @ (1..)] | [rows @ 0, columns] => {
                (0..rows).map(|_| row(columns)).collect()
            }
            _ => Err(format!(
                "`{}` has empty rows, or lists more than 2 deep",
                self.name
            )),
        }
    }
}

fn depth_of(value: &Value) -> usize {
    let inner = |items: &Vec<Value>| items.iter().map(depth_of).max().unwrap_or(0);
    value.as_array().map_or(0, |items| 1 + inner(items))
}

fn at_depth(values: &[Value], depth: usize) -> Vec<&Value> {
    let mut level = Vec::from_iter(values);
    for _ in 0..depth {
        level = level
            .into_iter()
            .filter_map(Value::as_array)
            .flatten()
            .collect();
    }
    level
}

impl Interface {
    /// What a spec drew, in the form that the site takes: one JSON value a line.
    pub fn to_json(&self, drawn: &[u8]) -> Result<Vec<u8>> {
        let drawn = String::from_utf8_lossy(drawn);
        let lines = Vec::from_iter(drawn.lines());
        let values = match &self.calls[..] {
            [function] if !self.is_class => function.arguments(&lines),
            _ => self.calls_in(&lines),
        };
        let values = values.map_err(|cause| {
            Diagnostic::input("the spec does not give the solution's arguments")
                .cause(cause)
                .fix("put its name before each, as in: n: 1..9; \"nums =\", nums[n]: 1..100")
        })?;
        Ok(values
            .iter()
            .flat_map(|value| format!("{value}\n").into_bytes())
            .collect())
    }

    /// The names of the calls, and the arguments of each.
    fn calls_in(&self, lines: &[&str]) -> Result<Vec<Value>, String> {
        let (mut names, mut arguments) = (Vec::new(), Vec::new());
        let called = |line: &str| {
            let name = line.strip_suffix("()")?;
            self.calls.iter().position(|call| call.name == name)
        };
        for part in lines.chunk_by(|_, next| called(next).is_none()) {
            let Some(index) = called(part[0]) else {
                continue;
            };
            if (index == 0) != names.is_empty() {
                names.clear();
                break;
            }
            names.push(Value::from(self.calls[index].name.as_str()));
            arguments.push(Value::from(self.calls[index].arguments(&part[1..])?));
        }
        match self.calls.first().filter(|_| names.is_empty()) {
            Some(first) => Err(format!(
                "the line `{}()` must be the first call, and only that",
                first.name
            )),
            None => Ok(vec![names.into(), arguments.into()]),
        }
    }
}

impl Call {
    fn arguments(&self, lines: &[&str]) -> Result<Vec<Value>, String> {
        if lines.iter().all(|line| label(line).is_none()) {
            let mut words = lines.iter().flat_map(|line| line.split_whitespace());
            let read = |parameter: &Parameter| parameter.counted(&mut words);
            let arguments = self.parameters.iter().map(read).collect::<Result<_, _>>()?;
            return match words.next() {
                Some(_) => Err("more follows the last argument".into()),
                None => Ok(arguments),
            };
        }
        let parts = Vec::from_iter(lines.chunk_by(|_, next| label(next).is_none()));
        let read = |parameter: &Parameter| {
            let own = parts.iter().find_map(|part| {
                let (name, first) = label(part[0])?;
                (name == parameter.name).then_some((first, &part[1..]))
            });
            let missing = || format!("no line starts with `{} =`", parameter.name);
            let (first, rest) = own.ok_or_else(missing)?;
            parameter.labelled(first, rest)
        };
        self.parameters.iter().map(read).collect()
    }
}

/// The name in a line that starts `name =`, and the rest of the line.
fn label(line: &str) -> Option<(&str, &str)> {
    let (name, rest) = line.split_once(' ')?;
    let rest = rest.strip_prefix('=')?;
    let is_name = name.starts_with(|first: char| first.is_alphabetic() || first == '_');
    is_name.then(|| (name, rest.strip_prefix(' ').unwrap_or(rest)))
}
