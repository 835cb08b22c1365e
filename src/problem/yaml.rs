//! YAML as a tree of text, in which every value knows its file and line.
//!
//! A scalar keeps the spelling that its author gave it: `1e-6` reaches a checker
//! as `1e-6`, and a problem named `No` is not `false`. What a value means is
//! decided when it is asked for, so `"2"` and `2` are the same number.

use std::fmt;
use std::path::Path;
use std::sync::Arc;

use serde::de::{Deserialize, Deserializer, MapAccess, SeqAccess, Visitor};
use serde_saphyr::Spanned;

use crate::base::diagnostic::{Diagnostic, Place, Result};
use crate::base::model::MIB;
use crate::base::text;

#[derive(Clone, Debug, Default)]
pub struct Yaml {
    file: Arc<str>,
    line: usize,
    /// The key that it stands under.
    key: String,
    value: Value,
}

#[derive(Clone, Debug, Default)]
enum Value {
    #[default]
    Null,
    Text(String),
    List(Vec<Yaml>),
    Map(Vec<Yaml>),
}

impl Yaml {
    /// Reads a file that holds a map. A missing or empty file is an empty map.
    pub fn load(path: &Path) -> Result<Self> {
        let text = if path.exists() {
            text::read(path, 4 * MIB)?
        } else {
            String::new()
        };
        Self::parse(&text, path)
    }

    pub fn parse(text: &str, path: &Path) -> Result<Self> {
        let file: Arc<str> = path.display().to_string().into();
        if text
            .lines()
            .all(|line| line.trim().is_empty() || line.trim_start().starts_with('#'))
        {
            return Ok(Self {
                file,
                ..Self::default()
            });
        }
        let options = serde_saphyr::options! {
            non_finite_float_policy: serde_saphyr::options::NonFiniteFloatPolicy::PassThrough,
        };
        let (format, fix) = match file.ends_with(".json") {
            true => (
                "JSON",
                "write each key once, with commas between entries and no comments",
            ),
            false => (
                "YAML",
                "write each key once, as `key: value`; indent with spaces; quote text that holds `:`",
            ),
        };
        let parsed = serde_saphyr::from_str_with_options(text, options).map_err(|error| {
            let line = error
                .location()
                .map(|at| at.line() as usize)
                .filter(|&line| line > 0);
            let column = error
                .location()
                .map(|at| at.column() as usize)
                .filter(|_| line.is_some());
            let excerpt = line
                .and_then(|line| text.lines().nth(line - 1))
                .map(str::to_owned);
            let cause = error
                .without_snippet()
                .render_with_formatter(&serde_saphyr::UserMessageFormatter);
            Diagnostic::input(format!("this is not valid {format}"))
                .at(Place {
                    file: file.to_string(),
                    line,
                    column,
                    excerpt,
                })
                .cause(cause.split(" at line ").next().unwrap_or_default())
                .fix(fix)
        })?;
        let yaml = Self::from_parsed(parsed, String::new(), text, &file);
        yaml.entries()?;
        Ok(yaml)
    }

    fn from_parsed(
        parsed: Spanned<ParsedValue>,
        key: String,
        source: &str,
        file: &Arc<str>,
    ) -> Self {
        let value = match parsed.value {
            ParsedValue::Null => Value::Null,
            ParsedValue::Text(text) => Value::Text(text),
            ParsedValue::Typed(text) => {
                let span = parsed.defined.span();
                let range = span.byte_offset().zip(span.byte_len());
                let spelling = range
                    .and_then(|(start, len)| source.get(start as usize..(start + len) as usize));
                Value::Text(
                    spelling
                        .filter(|spelling| !spelling.is_empty())
                        .map_or(text, str::to_owned),
                )
            }
            ParsedValue::List(items) => Value::List(
                items
                    .into_iter()
                    .map(|item| Self::from_parsed(item, key.clone(), source, file))
                    .collect(),
            ),
            ParsedValue::Map(pairs) => Value::Map(
                pairs
                    .into_iter()
                    .map(|(key, item)| Self {
                        line: key.referenced.line() as usize,
                        ..Self::from_parsed(item, key.value.unwrap_or_default(), source, file)
                    })
                    .collect(),
            ),
        };
        Self {
            file: file.clone(),
            line: parsed.referenced.line() as usize,
            key,
            value,
        }
    }

    pub fn key(&self) -> &str {
        &self.key
    }

    pub fn file(&self) -> &Path {
        Path::new(&*self.file)
    }

    pub fn line(&self) -> usize {
        self.line
    }

    pub fn is_map(&self) -> bool {
        matches!(self.value, Value::Map(_))
    }

    /// The value on one line, which reads back the same.
    pub fn to_flow_text(&self) -> String {
        let quoted = |text: &str| serde_json::Value::from(text).to_string();
        let entry = |entry: &Self| format!("{}: {}", quoted(&entry.key), entry.to_flow_text());
        match &self.value {
            Value::Null => "null".into(),
            Value::Text(text) => quoted(text),
            Value::List(items) => {
                format!(
                    "[{}]",
                    Vec::from_iter(items.iter().map(Self::to_flow_text)).join(", ")
                )
            }
            Value::Map(entries) => format!(
                "{{{}}}",
                Vec::from_iter(entries.iter().map(entry)).join(", ")
            ),
        }
    }

    /// The value under `key`, unless it is missing or null.
    pub fn get(&self, key: &str) -> Option<&Self> {
        let Value::Map(entries) = &self.value else {
            return None;
        };
        entries
            .iter()
            .find(|entry| entry.key == key && !matches!(entry.value, Value::Null))
    }

    /// The value under `key`, read by one of the methods below.
    pub fn read<'a, T>(
        &'a self,
        key: &str,
        read: impl FnOnce(&'a Self) -> Result<T>,
    ) -> Result<Option<T>> {
        self.get(key).map(read).transpose()
    }

    /// An error that says what this value should have been.
    pub fn expected(&self, what: &str) -> Diagnostic {
        let subject = if self.key.is_empty() {
            "the file".into()
        } else {
            format!("`{}`", self.key)
        };
        let found = match &self.value {
            Value::Null => "nothing".into(),
            Value::Text(text) => format!("`{}`", text::shorten(text, 60)),
            Value::List(_) => "a list".into(),
            Value::Map(_) => "`key: value` lines".into(),
        };
        self.error(format!("{subject} must be {what}"))
            .cause(format!("found {found}"))
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::input(message)
            .in_file(self.file())
            .on_line(self.line.max(1))
    }

    pub fn entries(&self) -> Result<&[Self]> {
        match &self.value {
            Value::Map(entries) => Ok(entries),
            Value::Null => Ok(&[]),
            _ => Err(self.expected("made of `key: value` lines")),
        }
    }

    /// A list's items; any other value is a list of one.
    pub fn items(&self) -> &[Self] {
        match &self.value {
            Value::List(items) => items,
            Value::Null => &[],
            _ => std::slice::from_ref(self),
        }
    }

    pub fn text(&self) -> Result<&str> {
        match &self.value {
            Value::Text(text) => Ok(text),
            _ => Err(self.expected("one value")),
        }
    }

    /// A list of arguments, or one text split at its spaces.
    pub fn words(&self) -> Result<Vec<String>> {
        match &self.value {
            Value::Text(text) => Ok(text.split_whitespace().map(str::to_owned).collect()),
            _ => self
                .items()
                .iter()
                .map(|item| item.text().map(str::to_owned))
                .collect(),
        }
    }

    pub fn number(&self) -> Result<f64> {
        let number = self
            .text()
            .ok()
            .and_then(|text| text.trim().replace('_', "").parse::<f64>().ok());
        number
            .filter(|number| number.is_finite())
            .ok_or_else(|| self.expected("a number, such as 2 or 0.5"))
    }

    pub fn flag(&self) -> Result<bool> {
        self.choice(&[
            ("true", true),
            ("false", false),
            ("yes", true),
            ("no", false),
        ])
    }

    /// The meaning of one of several words, in any letter case.
    pub fn choice<T: Clone>(&self, choices: &[(&str, T)]) -> Result<T> {
        let word = self.text().unwrap_or_default().trim();
        let chosen = choices
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(word));
        chosen.map(|(_, meaning)| meaning.clone()).ok_or_else(|| {
            let names: Vec<_> = choices
                .iter()
                .map(|(name, _)| format!("`{name}`"))
                .collect();
            self.expected(&format!("one of {}", names.join(", ")))
        })
    }
}

enum ParsedValue {
    Null,
    Text(String),
    /// A number or a truth value, whose spelling the parser has dropped.
    Typed(String),
    List(Vec<Spanned<ParsedValue>>),
    Map(Vec<(Spanned<Option<String>>, Spanned<ParsedValue>)>),
}

impl<'de> Deserialize<'de> for ParsedValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = ParsedValue;

    fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str("any value")
    }

    fn visit_unit<E>(self) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Null)
    }

    fn visit_none<E>(self) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Null)
    }

    fn visit_bool<E>(self, value: bool) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Typed(value.to_string()))
    }

    fn visit_i64<E>(self, value: i64) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Typed(value.to_string()))
    }

    fn visit_u64<E>(self, value: u64) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Typed(value.to_string()))
    }

    fn visit_f64<E>(self, value: f64) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Typed(value.to_string()))
    }

    fn visit_str<E>(self, value: &str) -> Result<ParsedValue, E> {
        Ok(ParsedValue::Text(value.to_owned()))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<ParsedValue, A::Error> {
        std::iter::from_fn(|| list.next_element().transpose())
            .collect::<Result<_, _>>()
            .map(ParsedValue::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<ParsedValue, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose())
            .collect::<Result<_, _>>()
            .map(ParsedValue::Map)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Yaml> {
        Yaml::parse(text, Path::new("a.yaml"))
    }

    #[test]
    fn scalars_keep_their_spelling() {
        let yaml =
            parse("é: é\n7: &x [1e-6, 2.50, No, 007, .inf, \"a b\"] # note\nagain: *x").unwrap();
        for key in ["7", "again"] {
            assert_eq!(
                yaml.get(key).unwrap().words().unwrap(),
                ["1e-6", "2.50", "No", "007", ".inf", "a b"]
            );
        }
    }

    #[test]
    fn errors_name_the_line() {
        let yaml = parse("a: 1\nb:\n  c: 1,5\n").unwrap();
        let error = yaml.get("b").unwrap().read("c", Yaml::number).unwrap_err();
        assert_eq!(
            error.brief(),
            "a.yaml:3: `c` must be a number, such as 2 or 0.5: found `1,5`"
        );
        assert!(
            parse("a: 1\na: 2\n")
                .unwrap_err()
                .brief()
                .starts_with("a.yaml:2")
        );
    }

    #[test]
    fn a_json_files_error_speaks_of_json() {
        let error = Yaml::parse("{\"a\": 1", Path::new("a.json")).unwrap_err();
        assert!(error.brief().contains("not valid JSON"));
    }

    #[test]
    fn endless_nesting_is_refused() {
        assert!(parse(&format!("a: {}", "[".repeat(100_000))).is_err());
    }
}
