//! Reads a sample by a layout.

use super::layout::{Count, Field, Form, Layout, Part};
use crate::spec::draft::formula::FieldId;

/// An input with one space between its words, and one line break after each line.
pub struct Sample {
    pub text: String,
    line_starts: Vec<usize>,
}

impl Sample {
    pub fn tidied(input: &str) -> Self {
        let (mut text, mut line_starts) = (String::new(), vec![0]);
        for line in input.trim_end().lines() {
            for (index, word) in line.split_whitespace().enumerate() {
                text.extend([if index > 0 { " " } else { "" }, word]);
            }
            text.push('\n');
            line_starts.push(text.len());
        }
        Self { text, line_starts }
    }

    pub fn lines(&self) -> usize {
        self.line_starts.len() - 1
    }

    pub fn line(&self, index: usize) -> Option<&str> {
        Some(&self.text[*self.line_starts.get(index)?..self.line_starts.get(index + 1)? - 1])
    }
}

/// Is shown what a walk finds. `values` has the latest whole number of each field.
pub trait Watcher {
    fn field(&mut self, _id: FieldId, _words: &[&str], _values: &[Option<i128>]) {}
    fn repeat_ended(&mut self, _body: &[Part], _turns: usize, _values: &[Option<i128>]) {}
}

impl Watcher for () {}

#[derive(Clone)]
pub struct Cursor<'a> {
    pub sample: &'a Sample,
    pub line: usize,
    pub values: Vec<Option<i128>>,
}

impl<'a> Cursor<'a> {
    pub fn new(sample: &'a Sample) -> Self {
        Self {
            sample,
            line: 0,
            values: Vec::new(),
        }
    }

    pub fn lines_left(&self) -> usize {
        self.sample.lines().saturating_sub(self.line)
    }

    pub fn words(&self, ahead: usize) -> Vec<&'a str> {
        self.sample
            .line(self.line + ahead)
            .unwrap_or_default()
            .split_ascii_whitespace()
            .collect()
    }

    pub fn reads_all(&mut self, layout: &Layout, watcher: &mut impl Watcher) -> bool {
        self.read(&layout.parts, &layout.fields, watcher).is_some() && self.lines_left() == 0
    }

    pub fn count(&self, count: &Count) -> Option<usize> {
        match count {
            Count::Exact(count) => count.value(&|id| *self.values.get(id)?)?.try_into().ok(),
            Count::Rest => Some(self.lines_left()),
            Count::Until(last) => (0..self.lines_left())
                .find(|ahead| self.sample.line(self.line + ahead) == Some(last)),
        }
    }

    pub fn read(
        &mut self,
        parts: &[Part],
        fields: &[Field],
        watcher: &mut impl Watcher,
    ) -> Option<()> {
        self.values.resize(fields.len(), None);
        for part in parts {
            match part {
                Part::Line(ids) => self.read_line(ids, &self.words(0), fields, watcher)?,
                Part::OneOf(branches) => {
                    let words = self.words(0);
                    let (keyword, rest) = words.split_first()?;
                    let (_, ids) = branches.iter().find(|(known, _)| known == keyword)?;
                    self.read_line(ids, rest, fields, watcher)?;
                }
                Part::Repeat(count, body) => self.read_repeat(count, body, fields, watcher)?,
            }
        }
        Some(())
    }

    fn read_repeat(
        &mut self,
        count: &Count,
        body: &[Part],
        fields: &[Field],
        watcher: &mut impl Watcher,
    ) -> Option<()> {
        let stated = match count {
            Count::Exact(_) => self
                .count(count)
                .filter(|turns| *turns <= self.lines_left())?,
            _ => 0,
        };
        let mut turns = 0;
        while match count {
            Count::Exact(_) => turns < stated,
            Count::Rest => self.lines_left() > 0,
            Count::Until(last) => self.sample.line(self.line)? != last,
        } {
            let start = self.line;
            self.read(body, fields, watcher)?;
            (self.line > start).then_some(())?;
            turns += 1;
        }
        self.line += usize::from(matches!(count, Count::Until(_)));
        watcher.repeat_ended(body, turns, &self.values);
        Some(())
    }

    /// An empty list may be one line past the end, since tidying drops a last empty line.
    fn read_line(
        &mut self,
        ids: &[FieldId],
        mut words: &[&str],
        fields: &[Field],
        watcher: &mut impl Watcher,
    ) -> Option<()> {
        let line = self.sample.line(self.line);
        (self.line <= self.sample.lines()).then_some(())?;
        for &id in ids {
            let length = match &fields[id].form {
                Form::Token => 1,
                Form::List(count @ Count::Exact(_)) => self.count(count)?,
                Form::List(_) | Form::Text => words.len(),
            };
            let (own, rest) = words.split_at_checked(length)?;
            match fields[id].form {
                Form::Token => self.values[id] = own[0].parse().ok(),
                _ => self.values[id] = None,
            }
            if fields[id].form == Form::Text {
                watcher.field(id, &[line?], &self.values);
            } else {
                watcher.field(id, own, &self.values);
            }
            words = rest;
        }
        self.line += 1;
        words.is_empty().then_some(())
    }
}
