//! What the samples hold in each field, summed up in one pass.

use std::collections::{BTreeSet, HashSet};

use crate::spec::draft::formula::FieldId;
use crate::spec::draft::structure::layout::{Form, Layout, Part};
use crate::spec::draft::structure::walk::{Cursor, Sample, Watcher};
use crate::spec::graph::DisjointSets;

/// More different words than this are no list of keywords.
pub const MAX_WORDS: usize = 8;
/// Only the first fields are compared with the rest.
const MAX_COMPARED: usize = 12;
const MAX_DIGITS: usize = 28;

/// The least and the most of some numbers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span(pub Option<(i128, i128)>);

impl Span {
    fn add(&mut self, value: i128) {
        self.0 = Some(self.0.map_or((value, value), |(low, high)| {
            (low.min(value), high.max(value))
        }));
    }

    pub fn is_just(self, value: i128) -> bool {
        self.0 == Some((value, value))
    }
}

#[derive(Clone, Debug, Default)]
pub struct Seen {
    pub count: usize,
    /// Some word is not a number as a spec writes one.
    pub has_words: bool,
    /// Decimals are rounded away from zero.
    pub values: Span,
    pub times_at_most: usize,
    pub decimals: u32,
    pub letters: BTreeSet<char>,
    /// Of a word, in letters.
    pub lengths: Span,
    /// The first few different ones.
    pub words: BTreeSet<String>,
    /// Of its list or its repeat.
    pub items: Span,
    /// By earlier field: its own value, and its length, less that field's value.
    pub above: Vec<Span>,
    pub length_above: Vec<Span>,
    pub lists: Lists,
    /// As the first of two columns.
    pub edges: Edges,
}

#[derive(Clone, Debug, Default)]
pub struct Lists {
    /// How many neighbouring pairs there are to judge by.
    pub pairs: usize,
    pub falls: bool,
    pub rises: bool,
    pub repeats: bool,
    pub is_no_permutation: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Edges {
    pub count: usize,
    pub has_loop: bool,
    pub has_parallel: bool,
    pub has_cycle: bool,
    /// By earlier field: that many vertices, less the edges of a spanning forest.
    pub components: Vec<Span>,
}

pub fn observe(layout: &Layout, samples: &[Sample]) -> Vec<Seen> {
    let fields = layout.fields.len();
    let mut observer = Observer {
        layout,
        seen: vec![Seen::default(); fields],
        columns: vec![Vec::new(); fields],
    };
    for sample in samples {
        Cursor::new(sample).reads_all(layout, &mut observer);
        observer.columns.iter_mut().for_each(Vec::clear);
    }
    observer.seen
}

struct Observer<'a> {
    layout: &'a Layout,
    seen: Vec<Seen>,
    /// The numbers of each field since its list or repeat began.
    columns: Vec<Vec<i128>>,
}

impl Watcher for Observer<'_> {
    fn field(&mut self, id: FieldId, words: &[&str], values: &[Option<i128>]) {
        let seen = &mut self.seen[id];
        let (mut own, mut lengths) = (Span::default(), Span::default());
        for word in words {
            lengths.add(word.chars().count() as i128);
            if let Some(value) = seen.add(word) {
                own.add(value);
                self.columns[id].push(value);
            }
        }
        let earlier = &values[..id.min(MAX_COMPARED)];
        compare(&mut seen.above, own, earlier);
        compare(&mut seen.length_above, lengths, earlier);
        if matches!(self.layout.fields[id].form, Form::List(_)) {
            seen.end_list(words.len(), &std::mem::take(&mut self.columns[id]));
        }
    }

    fn repeat_ended(&mut self, body: &[Part], turns: usize, values: &[Option<i128>]) {
        for part in body {
            let Part::Line(ids) = part else { continue };
            if let [from, to, ..] = ids[..] {
                let edges: Vec<_> = self.columns[from]
                    .iter()
                    .copied()
                    .zip(self.columns[to].iter().copied())
                    .collect();
                self.seen[from]
                    .edges
                    .add(&edges, &values[..from.min(MAX_COMPARED)]);
            }
            for &id in ids
                .iter()
                .filter(|&&id| !matches!(self.layout.fields[id].form, Form::List(_)))
            {
                self.seen[id].end_list(turns, &std::mem::take(&mut self.columns[id]));
            }
        }
    }
}

fn compare(differences: &mut Vec<Span>, own: Span, earlier: &[Option<i128>]) {
    differences.resize(earlier.len(), Span::default());
    for (difference, other) in differences.iter_mut().zip(earlier) {
        if let (Some((low, high)), Some(other)) = (own.0, other) {
            difference.add(low.saturating_sub(*other));
            difference.add(high.saturating_sub(*other));
        }
    }
}

/// A number as a spec writes it, rounded away from zero, and its decimals.
fn number(word: &str) -> Option<(i128, u32)> {
    let size = word.strip_prefix('-').unwrap_or(word);
    let (whole, fraction) = size.split_once('.').unwrap_or((size, ""));
    let is_digits = whole
        .bytes()
        .chain(fraction.bytes())
        .all(|byte| byte.is_ascii_digit());
    let is_plain =
        (whole.len() == 1 || !whole.starts_with('0')) && !size.ends_with('.') && word != "-0";
    (is_digits && is_plain && size.len() <= MAX_DIGITS && fraction.len() <= 18).then_some(())?;
    let rounded =
        whole.parse::<i128>().ok()? + i128::from(fraction.bytes().any(|digit| digit != b'0'));
    Some((
        if size.len() < word.len() {
            -rounded
        } else {
            rounded
        },
        fraction.len() as u32,
    ))
}

impl Seen {
    /// Whether it holds only numbers, some of them with decimals.
    pub fn is_real(&self) -> bool {
        !self.has_words && self.decimals > 0
    }

    fn add(&mut self, word: &str) -> Option<i128> {
        self.count += 1;
        self.lengths.add(word.chars().count() as i128);
        if self.words.len() <= MAX_WORDS && !self.words.contains(word) {
            self.words.insert(word.into());
        }
        let number = number(word);
        // Ten digits and two signs are all that numbers can add.
        if number.is_none() || self.count < 1000 {
            self.letters.extend(word.chars());
        }
        self.has_words |= number.is_none();
        let (value, decimals) = number?;
        match self.values.0 {
            Some((_, high)) if value < high => {}
            Some((_, high)) if value == high => self.times_at_most += 1,
            _ => self.times_at_most = 1,
        }
        self.values.add(value);
        if decimals > 0 {
            self.values.add(value - value.signum());
        }
        self.decimals = self.decimals.max(decimals);
        Some(value)
    }

    fn end_list(&mut self, length: usize, values: &[i128]) {
        self.items.add(length as i128);
        let lists = &mut self.lists;
        lists.pairs += values.len().saturating_sub(1);
        lists.falls |= values.windows(2).any(|pair| pair[0] > pair[1]);
        lists.rises |= values.windows(2).any(|pair| pair[0] < pair[1]);
        lists.repeats = lists.repeats || values.iter().collect::<HashSet<_>>().len() < values.len();
        lists.is_no_permutation |= lists.repeats
            || values
                .iter()
                .any(|value| !(1..=length as i128).contains(value));
    }
}

impl Edges {
    fn add(&mut self, edges: &[(i128, i128)], earlier: &[Option<i128>]) {
        self.count += edges.len();
        let vertices = earlier
            .iter()
            .flatten()
            .max()
            .map_or(0, |most| (*most).clamp(0, 2_000_000))
            + 1;
        if edges
            .iter()
            .any(|&(from, to)| from.min(to) < 0 || from.max(to) >= vertices)
        {
            self.has_cycle = true;
            return;
        }
        let used = edges
            .iter()
            .map(|&(from, to)| from.max(to) as usize + 1)
            .max()
            .unwrap_or(0);
        let mut parts = DisjointSets::new(used);
        let (mut known, mut joins) = (HashSet::new(), 0);
        for &(from, to) in edges {
            self.has_loop |= from == to;
            self.has_parallel |= !known.insert((from.min(to), from.max(to)));
            let were_apart = parts.join((from as u32, to as u32));
            self.has_cycle |= !were_apart;
            joins += i128::from(were_apart);
        }
        self.components.resize(earlier.len(), Span::default());
        for (components, vertices) in self.components.iter_mut().zip(earlier) {
            components.add(vertices.unwrap_or(0).saturating_sub(joins));
        }
    }
}
