//! Reads LeetCode's examples, `Input: nums = [1,2], k = 3`, as inputs in the form that a signature reads.

use serde_json::Value;

use super::lines::{DescribedLine, Extent, Mention};
use crate::spec::draft::formula::{Formula, Name};

const MAX_EXAMPLES: usize = 20;
const MAX_ARGUMENTS: usize = 10;

pub struct Calls {
    pub lines: Vec<DescribedLine>,
    pub samples: Vec<String>,
    /// The statement, with the arguments' names as formulas.
    pub text: String,
}

pub fn read(text: &str) -> Option<Calls> {
    let examples = text
        .lines()
        .filter_map(|line| arguments(line.split_once("Input:")?.1));
    let examples: Vec<_> = examples.take(MAX_EXAMPLES).collect();
    let mut calls = Calls {
        lines: Vec::new(),
        samples: vec![String::new(); examples.len()],
        text: text.into(),
    };
    for (position, (name, _)) in examples.first()?.iter().enumerate() {
        let values: Vec<_> = examples
            .iter()
            .map(|arguments| Some(&arguments.get(position)?.1))
            .collect::<Option<_>>()?;
        let is_matrix = values.iter().any(|value| value[0].is_array());
        let is_joined = values
            .iter()
            .any(|value| value[0][0].as_str().is_some_and(|cell| cell.len() == 1));
        let size = |suffix: &str| Name::plain(&format!("{name}_{suffix}"));
        let extent = |suffix: &str| Some(Extent::of(Formula::Name(size(suffix))));
        let sizes: &[&str] = match values[0].is_array() {
            true if is_matrix => &["rows", "columns"],
            true => &["length"],
            false => &[],
        };
        if !sizes.is_empty() {
            let mentions = sizes.iter().map(|suffix| Mention {
                name: size(suffix),
                ..Mention::default()
            });
            calls.lines.push(DescribedLine {
                rows: None,
                mentions: mentions.collect(),
            });
        }
        let length = sizes.last().and_then(|suffix| extent(suffix));
        let mentions = vec![Mention {
            name: Name::plain(name),
            length,
            is_joined,
        }];
        calls.lines.push(DescribedLine {
            rows: extent("rows").filter(|_| is_matrix),
            mentions,
        });
        for (sample, value) in calls.samples.iter_mut().zip(values) {
            *sample += &plain(value, is_matrix, if is_joined { "" } else { " " });
        }
        calls.text = calls
            .text
            .replace(&format!("`{name}`"), &format!("${name}$"));
    }
    Some(calls)
}

fn arguments(line: &str) -> Option<Vec<(String, Value)>> {
    let mut rest = line.trim_matches(['*', '`', ' ']);
    let mut arguments = Vec::new();
    while !rest.is_empty() && arguments.len() < MAX_ARGUMENTS {
        let (name, after) = rest.split_once('=')?;
        let name = name.trim_matches([',', ' ']);
        (!name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric())).then_some(())?;
        let mut values = serde_json::Deserializer::from_str(after).into_iter();
        arguments.push((name.to_owned(), values.next()?.ok()?));
        rest = after[values.byte_offset()..].trim();
    }
    (!arguments.is_empty()).then_some(arguments)
}

fn plain(value: &Value, is_matrix: bool, gap: &str) -> String {
    let word = |value: &Value| {
        value
            .as_str()
            .map_or_else(|| value.to_string(), String::from)
    };
    let row = |row: &Value| {
        row.as_array()
            .into_iter()
            .flatten()
            .map(word)
            .collect::<Vec<_>>()
            .join(gap)
            + "\n"
    };
    match value.as_array() {
        Some(rows) if is_matrix => {
            let columns = value[0].as_array().map_or(0, Vec::len);
            format!(
                "{} {columns}\n{}",
                rows.len(),
                rows.iter().map(row).collect::<String>()
            )
        }
        Some(items) => format!("{}\n{}", items.len(), row(value)),
        None => word(value) + "\n",
    }
}
