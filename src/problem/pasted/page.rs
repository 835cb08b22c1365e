//! Finds the examples in the text of a problem's page, or of the site's report on a failed test.

use std::path::Path;

use serde_json::Value;

use super::literal::{self, Unexpected, is_filler, unexpected};
use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::model::MIB;
use crate::base::text;

pub const MAX_BYTES: u64 = 16 * MIB;
const MAX_EXAMPLES: usize = 1000;
const MAX_ARGUMENTS: usize = 32;
const INVISIBLE: [char; 4] = ['\u{200B}', '\u{200C}', '\u{2060}', '\u{FEFF}'];

pub struct Page {
    pub text: String,
    pub examples: Vec<Example>,
    pub warnings: Vec<String>,
}

#[derive(Default)]
pub struct Example {
    /// Empty where the page gives the arguments no names.
    pub names: Vec<String>,
    pub arguments: Vec<Value>,
    pub answer: Option<Value>,
}

#[derive(Clone, Copy, PartialEq)]
enum Label {
    Input,
    Output,
    /// In a report this is the answer, and `Output` is what the solution gave.
    Expected,
    Explanation,
}

const LABELS: [(&str, Label); 7] = [
    ("input", Label::Input),
    ("output", Label::Output),
    ("expected output", Label::Expected),
    ("expected", Label::Expected),
    ("explanation", Label::Explanation),
    ("输入", Label::Input),
    ("输出", Label::Output),
];

impl Page {
    /// A file with no `Input:` in it has no examples, which is no error.
    pub fn read(path: &Path) -> Result<Self> {
        let text = text::read(path, MAX_BYTES)?
            .replace(INVISIBLE, "")
            .replace(['\u{A0}', '\u{202F}'], " ");
        let mut reader = Reader::default();
        if let Err(error) = reader.read(&text) {
            return Err(Diagnostic::input("an example can't be read")
                .at(place(path, &text, error.rest))
                .cause(format!("expected {}", error.expected))
                .fix("write it like `Input: nums = [2,7], target = 9` and `Output: [0,1]`"));
        }
        let warning = |rest: &&str| {
            let place = place(Path::new(path.file_name().unwrap_or_default()), &text, rest);
            format!("{place}: this output follows no `Input:`, so it is no test")
        };
        Ok(Self {
            warnings: Vec::from_iter(reader.stray_output.iter().map(warning)),
            examples: reader.examples,
            text,
        })
    }
}

impl Example {
    /// For a design problem, each call's name and arguments. The first makes the object.
    pub fn calls(&self) -> Option<Vec<(&str, &[Value])>> {
        let [Value::Array(names), Value::Array(arguments)] = &self.arguments[..] else {
            return None;
        };
        let has_result_for_each = match self.answer.as_ref().map(Value::as_array) {
            Some(Some(results)) => results.first() == Some(&Value::Null),
            Some(None) => false,
            None => self.names.is_empty(),
        };
        if !has_result_for_each || names.is_empty() || names.len() != arguments.len() {
            return None;
        }
        let calls = names.iter().zip(arguments).map(|(name, arguments)| {
            let name = name.as_str().filter(|name| is_identifier(name))?;
            // Some pages write `null` or `[null]` for no arguments.
            let arguments = match arguments {
                Value::Null => &[][..],
                Value::Array(values) if values[..] == [Value::Null] => &[],
                other => other.as_array()?,
            };
            Some((name, arguments))
        });
        calls.collect()
    }

    /// The arguments as the site takes them: one value a line.
    pub fn input(&self) -> String {
        let Some(calls) = self.calls() else {
            return self.arguments.iter().map(|it| format!("{it}\n")).collect();
        };
        let (names, arguments): (Vec<&str>, Vec<&[Value]>) = calls.into_iter().unzip();
        format!("{}\n{}\n", Value::from(names), Value::from(arguments))
    }
}

#[derive(Default)]
struct Reader<'a> {
    examples: Vec<Example>,
    /// The last example's output. One that can't be read is no fault if `Expected` follows.
    output: Option<Result<Value, Unexpected<'a>>>,
    stray_output: Option<&'a str>,
}

impl<'a> Reader<'a> {
    fn read(&mut self, text: &'a str) -> Result<(), Unexpected<'a>> {
        let mut rest = text;
        while !rest.is_empty() {
            let next_line = rest.split_once('\n').map_or("", |(_, next)| next);
            rest = match label(rest) {
                Some((Label::Input, after)) => self.input(after)?,
                Some((Label::Explanation, _)) | None => next_line,
                Some((label, after)) => {
                    self.output(label, after);
                    next_line
                }
            };
        }
        self.close_example()
    }

    fn input(&mut self, text: &'a str) -> Result<&'a str, Unexpected<'a>> {
        self.close_example()?;
        if self.examples.len() == MAX_EXAMPLES {
            return unexpected("at most 1000 examples", text);
        }
        let (mut example, rest) = arguments(text)?;
        if let Some(first) = self.examples.first() {
            if example.arguments.len() != first.arguments.len() {
                return unexpected("as many arguments as the first example has", text);
            }
            order_like(first, &mut example);
        }
        self.examples.push(example);
        Ok(rest)
    }

    fn output(&mut self, label: Label, text: &'a str) {
        let value = literal::value(text).and_then(|(value, rest)| match ends_line(rest) {
            true => Ok(value),
            false => unexpected("one value, and then the end of the line", rest),
        });
        let is_awaited = !self.examples.is_empty() && self.output.is_none();
        if is_awaited || (label == Label::Expected && value.is_ok()) {
            self.output = Some(value);
        } else if value.is_ok() {
            self.stray_output.get_or_insert(text);
        }
    }

    fn close_example(&mut self) -> Result<(), Unexpected<'a>> {
        let answer = self.output.take().transpose()?;
        if let Some(last) = self.examples.last_mut() {
            last.answer = answer;
        }
        Ok(())
    }
}

/// The label that a line starts with, and the text after it.
fn label(text: &str) -> Option<(Label, &str)> {
    let is_mark = |each: char| each != '\n' && (each.is_whitespace() || "*_`#>-,;".contains(each));
    let text = text.trim_start_matches(is_mark);
    LABELS.iter().find_map(|&(word, label)| {
        let (start, rest) = text.split_at_checked(word.len())?;
        if !start.eq_ignore_ascii_case(word) {
            return None;
        }
        let rest = rest.trim_start_matches(|each: char| " \t*_0123456789".contains(each));
        let stands_alone = rest.is_empty() || rest.starts_with(['\n', '[']);
        let rest = rest
            .strip_prefix([':', '：'])
            .or(stands_alone.then_some(rest))?;
        Some((label, rest))
    })
}

/// Whether only punctuation or the next label is left on the line.
fn ends_line(text: &str) -> bool {
    let is_padding = |each: char| each != '\n' && (is_filler(each) || ",;.".contains(each));
    let rest = text.trim_start_matches(is_padding);
    rest.is_empty() || rest.starts_with('\n') || label(rest).is_some()
}

fn arguments(mut text: &str) -> Result<(Example, &str), Unexpected<'_>> {
    let mut example = Example::default();
    loop {
        let next = text.trim_start_matches(|each| is_filler(each) || each == ',');
        let named = name(next);
        // `3 1 2` is another site's input, whose lines would be lost here.
        let is_parted = text[..text.len() - next.len()].contains([',', '\n']);
        let continues = match &example.arguments[..] {
            [] => true,
            _ if example.names.is_empty() => is_parted && literal::starts_value(next),
            _ => named.is_some(),
        };
        if !continues && ends_line(text) {
            return Ok((example, text));
        } else if !continues {
            return unexpected("`NAME = VALUE`, or the end of the line", next);
        } else if example.arguments.len() == MAX_ARGUMENTS {
            return unexpected("at most 32 arguments", next);
        }
        let (value, rest) = literal::value(named.map_or(next, |(_, rest)| rest))?;
        example.names.extend(named.map(|(name, _)| name.to_owned()));
        example.arguments.push(value);
        text = rest;
    }
}

/// The name in `name =`, and the text after the sign.
fn name(text: &str) -> Option<(&str, &str)> {
    let length = text.find(|each: char| !each.is_ascii_alphanumeric() && each != '_')?;
    let (name, rest) = text.split_at(length);
    let rest = rest
        .trim_start_matches([' ', '\t', '*', '`'])
        .strip_prefix('=')?;
    is_identifier(name).then_some((name, rest))
}

fn is_identifier(word: &str) -> bool {
    let is_inside = |each: char| each.is_ascii_alphanumeric() || each == '_';
    word.starts_with(|first: char| !first.is_ascii_digit()) && word.chars().all(is_inside)
}

/// Puts arguments that have the first example's names in its order.
fn order_like(first: &Example, example: &mut Example) {
    let position = |name| example.names.iter().position(|own| own == name);
    let order: Option<Vec<usize>> = first.names.iter().map(position).collect();
    let is_shuffled =
        |order: &Vec<usize>| (0..example.arguments.len()).all(|at| order.contains(&at));
    if let Some(order) = order.filter(is_shuffled) {
        example.arguments = Vec::from_iter(order.iter().map(|&at| example.arguments[at].take()));
        example.names.clone_from(&first.names);
    }
}

/// Where `rest`, which ends `text`, begins.
fn place(path: &Path, text: &str, rest: &str) -> Place {
    Place {
        file: path.display().to_string(),
        ..Place::of_offset(text, text.len() - rest.trim_start_matches(' ').len())
    }
}
