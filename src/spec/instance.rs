//! One valid input, and how it is written.

use std::fmt;
use std::sync::Arc;

use super::date;
use super::expr::Int;
use super::grammar::{BlockId, Domain, Grammar, Node, ROOT, Role, Until};
use super::state::{Column, Playback};
use crate::base::text;

/// An input that meets its spec. Cloning one is cheap.
#[derive(Clone)]
pub struct Instance {
    pub(super) grammar: Arc<Grammar>,
    pub(super) columns: Arc<[Column]>,
    /// A bit for each subtask that it is not in.
    pub(super) missed: u64,
}

impl Instance {
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut writer = Writer {
            grammar: &self.grammar,
            playback: Playback::new(&self.columns),
            out: Vec::with_capacity(self.values() * 4 + 16),
            line_is_empty: true,
        };
        writer.block(ROOT);
        writer.out
    }

    /// The n of complexity: the greatest length, summed over test cases.
    /// Where no length varies, it is the greatest magnitude of a value.
    pub fn size(&self) -> u64 {
        let vars = || self.grammar.vars.iter().zip(self.columns.iter());
        let lengths = vars()
            .filter(|(var, _)| var.sets_length())
            .map(|(var, column)| match var.is_sequence() {
                true => column.values.len() as Int,
                false => column.values.iter().sum(),
            });
        let magnitudes = vars()
            .filter(|(var, _)| var.is_written())
            .flat_map(|(var, column)| {
                column
                    .values
                    .iter()
                    .map(|value| value.abs() / Int::pow(10, var.domain.decimals()))
            });
        lengths
            .max()
            .or_else(|| magnitudes.max())
            .unwrap_or(0)
            .clamp(0, u64::MAX.into()) as u64
    }

    /// How many numbers, letters and words it holds.
    pub(super) fn values(&self) -> usize {
        let vars = self.grammar.vars.iter().zip(self.columns.iter());
        vars.filter(|(var, _)| var.is_written())
            .map(|(_, column)| column.values.len())
            .sum()
    }

    /// Whether `other` has the same lengths and branches.
    pub(super) fn has_layout_of(&self, other: &Self) -> bool {
        let pairs = self.columns.iter().zip(other.columns.iter());
        self.grammar
            .vars
            .iter()
            .zip(pairs)
            .all(|(var, (mine, theirs))| {
                let is_layout = matches!(var.role, Role::Turns | Role::Branch);
                mine.lengths == theirs.lengths && (!is_layout || mine.values == theirs.values)
            })
    }
}

impl PartialEq for Instance {
    fn eq(&self, other: &Self) -> bool {
        self.columns == other.columns
    }
}

impl Eq for Instance {}

impl fmt::Debug for Instance {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        text::shorten(&String::from_utf8_lossy(&self.to_bytes()), 200).fmt(out)
    }
}

struct Writer<'a> {
    grammar: &'a Grammar,
    playback: Playback<'a>,
    out: Vec<u8>,
    line_is_empty: bool,
}

impl Writer<'_> {
    fn block(&mut self, block: BlockId) {
        let grammar = self.grammar;
        for node in &grammar.blocks[block].nodes {
            match node {
                Node::Literal(text, _) => {
                    self.separate();
                    self.out.extend(text.as_bytes());
                }
                Node::EndLine(_) => {
                    self.out.push(b'\n');
                    self.line_is_empty = true;
                }
                Node::Scalar(var) => {
                    self.separate();
                    write_value(
                        &mut self.out,
                        &grammar.vars[*var].domain,
                        self.playback.value(*var),
                    );
                }
                Node::Sequence(id) => {
                    let var = &grammar.vars[*id];
                    let is_text = var.is_text();
                    for (index, &value) in self.playback.sequence(*id).iter().enumerate() {
                        if index == 0 || !is_text {
                            self.separate();
                        }
                        write_value(&mut self.out, &var.domain, value);
                    }
                }
                Node::Repeat(repeat) => {
                    for _ in 0..self.playback.value(repeat.var) {
                        self.block(repeat.body);
                    }
                    if let Until::Line(line) = &repeat.until {
                        self.out.extend(line.bytes().chain([b'\n']));
                    }
                }
                Node::Choice(choice) => {
                    let branch = self.playback.value(choice.var);
                    self.block(choice.branches[branch as usize]);
                }
                Node::Let(..) | Node::Require(_) | Node::Remember(..) | Node::Spend(..) => {}
            }
        }
    }

    fn separate(&mut self) {
        if !std::mem::take(&mut self.line_is_empty) {
            self.out.push(b' ');
        }
    }
}

fn write_value(out: &mut Vec<u8>, domain: &Domain, value: Int) {
    match domain
        .symbols()
        .map(|symbols| symbols[value as usize].as_bytes())
    {
        Some(&[byte]) => out.push(byte),
        Some(bytes) => out.extend_from_slice(bytes),
        None if let Domain::Date { separator } = domain => {
            out.extend(date::format(value, *separator).bytes())
        }
        None => write_number(out, value, domain.decimals() as usize),
    }
}

fn write_number(out: &mut Vec<u8>, value: Int, decimals: usize) {
    let mut digits = [b'0'; 48];
    let mut start = digits.len();
    let mut wide = value.unsigned_abs();
    // Dividing 128 bits is slow, so only the digits that need it pay for it.
    while wide > u128::from(u64::MAX) {
        start -= 1;
        digits[start] += (wide % 10) as u8;
        wide /= 10;
    }
    let mut narrow = wide as u64;
    while narrow > 0 {
        start -= 1;
        digits[start] += (narrow % 10) as u8;
        narrow /= 10;
    }
    let point = digits.len() - decimals;
    if value < 0 {
        out.push(b'-');
    }
    out.extend_from_slice(&digits[start.min(point - 1)..point]);
    if decimals > 0 {
        out.push(b'.');
        out.extend_from_slice(&digits[point..]);
    }
}

/// A value as it stands in an input.
pub fn show(domain: &Domain, value: Int) -> String {
    let mut out = Vec::new();
    write_value(&mut out, domain, value);
    String::from_utf8_lossy(&out).into_owned()
}
