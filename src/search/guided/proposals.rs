//! Proposes the next input to try: a fresh one, or a change to one that did something new.

use std::ops::RangeInclusive;

use super::input::Input;
use crate::base::rng::Rng;
use crate::search::probes::Probed;
use crate::spec::{Change, ChangeKind, DrawRequest, Shape, Size, Spec};

/// Seeds are kept short, since lockfiles spell them out.
const SEEDS: u64 = 1 << 32;
const LONGEST_WORD: usize = 40;

/// An input to build on.
pub struct Parent {
    pub input: Input,
    /// The operands of its comparisons, at their nearest miss.
    pub operands: Vec<(i128, i128)>,
}

pub struct Proposer<'a> {
    spec: &'a Spec,
    shapes: Vec<Shape>,
    sizes: RangeInclusive<u64>,
    constants: Vec<i128>,
    words: Vec<String>,
    /// Inputs on which a program did something new.
    pub finds: Vec<Parent>,
    /// Inputs that are new only in themselves.
    pub others: Vec<Parent>,
}

impl<'a> Proposer<'a> {
    pub fn new(spec: &'a Spec, programs: &[&Probed], sizes: RangeInclusive<u64>) -> Self {
        let mut constants = Vec::new();
        let mut words = Vec::new();
        for program in programs {
            constants.extend(program.constants());
            let strings = program
                .strings()
                .iter()
                .filter_map(|bytes| str::from_utf8(bytes).ok());
            let usable = strings
                .flat_map(str::split_whitespace)
                .filter(|word| word.len() <= LONGEST_WORD);
            words.extend(usable.map(String::from));
        }
        Self {
            spec,
            shapes: spec.shapes(),
            sizes,
            constants,
            words,
            finds: Vec::new(),
            others: Vec::new(),
        }
    }

    pub fn propose(&self, rng: &mut Rng) -> Option<Input> {
        let subtasks = self.spec.subtasks().len();
        let subtask = (subtasks > 0).then(|| rng.index(subtasks));
        let parents = match rng.below(10) {
            0..=4 => &self.finds[..],
            5 | 6 => &self.others[..],
            _ => &[],
        };
        if parents.is_empty() {
            return self.fresh(subtask, rng);
        }
        // The shorter of two: it is cheaper, and one change to it does more.
        let two = [(); 2].map(|()| &parents[rng.index(parents.len())]);
        let parent = two
            .into_iter()
            .min_by_key(|parent| parent.input.bytes.len())?;
        let mut input = (0..4)
            .find_map(|_| self.change(&parent.input, self.any_change(parent, rng), subtask, rng))?;
        while rng.chance(1, 3) {
            input = self
                .change(&input, self.any_change(parent, rng), subtask, rng)
                .unwrap_or(input);
        }
        Some(input)
    }

    fn change(
        &self,
        input: &Input,
        kind: ChangeKind,
        subtask: Option<usize>,
        rng: &mut Rng,
    ) -> Option<Input> {
        let change = Change {
            kind,
            subtask,
            max_size: *self.sizes.end(),
        };
        input.changed(self.spec, change, rng.below(SEEDS))
    }

    fn fresh(&self, subtask: Option<usize>, rng: &mut Rng) -> Option<Input> {
        let is_mixed = rng.chance(1, 2);
        let shape = if rng.chance(1, 2) {
            Shape::Random
        } else {
            self.shapes[rng.index(self.shapes.len())]
        };
        let request = DrawRequest {
            subtask,
            size: self.any_size(rng),
            shape,
            max_value: rng
                .chance(1, 2)
                .then(|| [1, 2, 3, 5, 10, 30, 100, 1000][rng.index(8)]),
        };
        let mut input = Input::draw_cheaply(self.spec, request, rng.below(SEEDS))?;
        if is_mixed {
            input = self
                .change(&input, ChangeKind::Mix, subtask, rng)
                .unwrap_or(input);
        }
        if rng.chance(1, 4) {
            input = self
                .change(&input, ChangeKind::Relate, subtask, rng)
                .unwrap_or(input);
        }
        Some(input)
    }

    /// Mostly near the least size, where inputs are cheap and most bugs already show.
    fn any_size(&self, rng: &mut Rng) -> Size {
        if !self.spec.has_lengths() {
            return Size::Largest;
        }
        let (least, most) = (*self.sizes.start(), *self.sizes.end());
        let room = most.saturating_sub(least);
        let above = match rng.below(32) {
            0 => room,
            1..=3 => rng.below(room.saturating_add(1)) >> rng.below(4),
            4..=7 => rng.below(100),
            8..=15 => rng.below(20),
            _ => rng.below(7),
        };
        Size::About(least + above.min(room))
    }

    fn any_change(&self, parent: &Parent, rng: &mut Rng) -> ChangeKind {
        let slip = [0, 0, -1, 1][rng.index(4)];
        let constant = pick(&self.constants, rng).copied();
        let operands = pick(&parent.operands, rng).copied();
        match (rng.below(24), constant, operands) {
            (0..=2, _, Some((left, right))) => {
                ChangeKind::Replace(left, right.saturating_add(slip))
            }
            (3 | 4, _, Some((left, right))) => {
                ChangeKind::Replace(right, left.saturating_add(slip))
            }
            (5, _, Some((left, right))) => {
                let gap = left.saturating_sub(right) / [1, 1, 2, 3][rng.index(4)];
                ChangeKind::Shift(gap.saturating_add(slip))
            }
            (6 | 7, Some(constant), _) => ChangeKind::Set(constant.saturating_add(slip)),
            (8, Some(factor @ 2..), _) => ChangeKind::Multiple(factor),
            (9, Some(digit @ 0..=9), _) => ChangeKind::Digit(digit),
            (9, Some(code @ 48..=57), _) => ChangeKind::Digit(code - 48),
            (13, ..) if let Some(word) = spelt_word(&parent.operands, rng) => {
                ChangeKind::Insert(word)
            }
            (10..=12, ..) if let Some(word) = pick(&self.words, rng) => match word.parse() {
                Ok(digit @ 0..=9) if rng.chance(1, 2) => ChangeKind::Digit(digit),
                _ => ChangeKind::Insert(word.clone()),
            },
            _ => match rng.below(16) {
                0..=2 => ChangeKind::Nudge,
                3..=5 => ChangeKind::Notable,
                6..=9 => ChangeKind::Relate,
                10 => ChangeKind::Restyle,
                11 | 12 => ChangeKind::Reorder,
                _ if rng.chance(1, 16) => ChangeKind::Grow,
                _ => ChangeKind::Resize,
            },
        }
    }
}

/// Letters that a program tests for one after another often spell the word that it looks for.
fn spelt_word(operands: &[(i128, i128)], rng: &mut Rng) -> Option<String> {
    let letter = |&(_, right): &(i128, i128)| {
        u8::try_from(right)
            .ok()
            .filter(u8::is_ascii_graphic)
            .map(char::from)
    };
    let letters: Vec<char> = operands.iter().filter_map(letter).collect();
    let starts = letters.len().checked_sub(1).filter(|&starts| starts > 0)?;
    Some(
        letters[rng.index(starts)..]
            .iter()
            .take(2 + rng.index(4))
            .collect(),
    )
}

fn pick<'a, T>(items: &'a [T], rng: &mut Rng) -> Option<&'a T> {
    (!items.is_empty()).then(|| &items[rng.index(items.len())])
}
