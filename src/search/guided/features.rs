//! Says what is remarkable about a tried input, as a set of features.
//!
//! A wrong program has branches that the reference lacks. So beside what the probes
//! saw, the features describe the input itself: where each measure lies in its range,
//! its residues, and how measures compare, alone and together with the kind of answer.

use std::collections::BTreeSet;

use crate::search::probes::{Ending, Trace};
use crate::spec::{Measure, MeasureKind};

const INDEX_BITS: u32 = 22;
/// Measures that are compared in pairs, and single values that are compared in threes.
const MAX_PAIRED: usize = 24;
const MAX_IN_TRIPLES: usize = 6;
/// Words of answers that are told apart, beside those in the programs' sources.
const MAX_LEARNT_WORDS: usize = 12;
const ANSWER_TOKENS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FeatureKind {
    /// A probe saw a branch, a count or the outcome of a comparison.
    Probe,
    /// The kind of answer, or of failure.
    Answer,
    /// One measure of the input is of some class.
    Value,
    /// Two measures are of some classes, or related in some way.
    Pair,
    /// Features of other kinds come together.
    Combination,
    /// No test set should lack it: two values are at extremes, or a caller has asked for the input.
    Required,
}

const KINDS: [FeatureKind; 6] = [
    FeatureKind::Probe,
    FeatureKind::Answer,
    FeatureKind::Value,
    FeatureKind::Pair,
    FeatureKind::Combination,
    FeatureKind::Required,
];

/// A kind, and a short hash. The rare two that share a hash count as one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Feature(u32);

/// How many inputs have had each feature, up to 255.
pub struct FeatureCounts(Vec<u8>);

/// A number for each kind of feature and each count.
pub struct Worth([[u64; 256]; KINDS.len()]);

/// The words that count as kinds of answer. Any other word is known only by its length.
#[derive(Default)]
pub struct Vocabulary {
    words: BTreeSet<Vec<u8>>,
    learnt: usize,
}

fn mix(hash: u64, part: u64) -> u64 {
    let mixed = (hash ^ part)
        .wrapping_add(1)
        .wrapping_mul(0x9E37_79B9_7F4A_7C15);
    (mixed ^ mixed >> 29).wrapping_mul(0xBF58_476D_1CE4_E5B9)
}

impl Feature {
    pub fn new(kind: FeatureKind, parts: &[u64]) -> Self {
        let mut hash = kind as u64;
        for &part in parts {
            hash = mix(hash, part);
        }
        Self((kind as u32) << INDEX_BITS | (hash >> (64 - INDEX_BITS)) as u32)
    }

    pub fn kind(self) -> FeatureKind {
        KINDS[(self.0 >> INDEX_BITS) as usize]
    }
}

impl Worth {
    pub fn new(worth: impl Fn(FeatureKind, u64) -> u64) -> Self {
        Self(KINDS.map(|kind| std::array::from_fn(|count| worth(kind, count as u64))))
    }
}

impl Default for FeatureCounts {
    fn default() -> Self {
        Self(vec![0; KINDS.len() << INDEX_BITS])
    }
}

impl FeatureCounts {
    pub fn get(&self, feature: Feature) -> u8 {
        self.0[feature.0 as usize]
    }

    /// Adds up what `worth` gives for each feature's kind and count.
    pub fn sum(&self, features: &[Feature], worth: &Worth) -> u64 {
        // This loop is most of what choosing tests costs, so it is kept bare for unoptimised builds.
        let (counts, mut sum, mut rest) = (&self.0[..], 0, features);
        while let [Feature(id), later @ ..] = rest {
            sum += worth.0[(*id >> INDEX_BITS) as usize][counts[*id as usize] as usize];
            rest = later;
        }
        sum
    }

    pub fn add(&mut self, features: &[Feature]) {
        for feature in features {
            let count = &mut self.0[feature.0 as usize];
            *count = count.saturating_add(1);
        }
    }
}

fn tokens(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(u8::is_ascii_whitespace)
        .filter(|token| !token.is_empty())
}

/// The whole part of a number.
fn as_number(token: &[u8]) -> Option<i128> {
    str::from_utf8(token).ok()?.split('.').next()?.parse().ok()
}

impl Vocabulary {
    pub fn add_literal(&mut self, literal: &[u8]) {
        let words = tokens(literal).filter(|word| word.len() > 1);
        self.words.extend(words.map(<[u8]>::to_vec));
    }

    pub fn learn(&mut self, answer: &[u8]) {
        if self.learnt < MAX_LEARNT_WORDS
            && let Some(word) = tokens(answer)
                .next()
                .filter(|word| as_number(word).is_none())
        {
            self.learnt += usize::from(self.words.insert(word.to_vec()));
        }
    }

    /// A token's class. A number up to `exact` is a class of its own, and larger ones go by `bits` at a time.
    fn class(&self, token: &[u8], exact: u128, bits: u32) -> u64 {
        match as_number(token) {
            Some(number) if number.unsigned_abs() <= exact => mix(1, number as u64),
            Some(number) => mix(2, magnitude(number, bits)),
            None if self.words.contains(token) => {
                token.iter().fold(3, |hash, &byte| mix(hash, byte.into()))
            }
            None => mix(4, magnitude(token.len() as i128, bits)),
        }
    }
}

/// The sign, and the length in units of `bits`.
fn magnitude(value: i128, bits: u32) -> u64 {
    let length = 128 - value.unsigned_abs().leading_zeros();
    u64::from(length.div_ceil(bits)) << 1 | u64::from(value < 0)
}

/// Where a measure lies in its range, in a few classes.
fn coarse_class(
    &Measure {
        value,
        range: (low, high),
        ..
    }: &Measure,
) -> u64 {
    let near = high.saturating_sub(low) / 8;
    match value {
        _ if value == low => 0,
        _ if value == high => 1,
        -1..=2 => (3 + value) as u64,
        _ if value >= high - near => 6,
        _ if value < 0 && value <= low + near => 7,
        -12..=12 => 8 + u64::from(value < 0),
        _ => 10 + u64::from(value < 0),
    }
}

/// How two numbers compare: equal, one apart, or further.
fn difference(left: i128, right: i128) -> u64 {
    (left.saturating_sub(right).clamp(-2, 2) + 2) as u64
}

/// The sorted features of an input that counts in `subtasks`.
pub fn features(
    measures: &[Measure],
    subtasks: &[usize],
    traces: &[Trace],
    words: &Vocabulary,
) -> Vec<Feature> {
    let mut set = FeatureSet {
        features: Vec::new(),
        answer: None,
    };
    let values = measures
        .iter()
        .filter(|measure| measure.kind != MeasureKind::Statistic);
    let largest = values.map(|measure| measure.value.abs()).max().unwrap_or(0);
    let scale = u64::from(largest > 12) + u64::from(largest > 1000) + u64::from(largest > 1 << 24);
    // Overflow and lost precision need several values to be large at once.
    let is_high = |measure: &&Measure| {
        measure.kind != MeasureKind::Statistic
            && measure.value.abs() > (measure.range.1 / 3 * 2).max(12)
    };
    let scale = 4 * measures.iter().filter(is_high).take(3).count() as u64 + scale;
    for (program, trace) in (0..).zip(traces) {
        set.add_answer(program, trace, subtasks, words);
        set.add_probes(program, trace, subtasks, scale);
    }
    for measure in measures {
        set.add_classes(measure);
    }
    let paired = &measures[..measures.len().min(MAX_PAIRED)];
    for (index, left) in paired.iter().enumerate() {
        for right in &paired[..index] {
            set.add_pair(left, right);
        }
    }
    let singles = measures
        .iter()
        .filter(|measure| measure.kind == MeasureKind::Single);
    set.add_singles(&singles.take(MAX_IN_TRIPLES).collect::<Vec<_>>());
    set.features.sort_unstable();
    set.features.dedup();
    set.features
}

struct FeatureSet {
    features: Vec<Feature>,
    /// The rough kind of the first program's answer.
    answer: Option<u64>,
}

impl FeatureSet {
    fn add(&mut self, kind: FeatureKind, parts: &[u64]) {
        self.features.push(Feature::new(kind, parts));
    }

    /// Adds a feature alone, and together with the kind of answer.
    fn add_crossed(&mut self, kind: FeatureKind, parts: &[u64]) {
        let feature = Feature::new(kind, parts);
        self.features.push(feature);
        if let Some(answer) = self.answer {
            self.add(FeatureKind::Combination, &[0, answer, feature.0.into()]);
        }
    }

    fn add_answer(&mut self, program: u64, trace: &Trace, subtasks: &[usize], words: &Vocabulary) {
        match trace.ending {
            Ending::Finished => {}
            Ending::Crashed => return self.add(FeatureKind::Answer, &[program, 0]),
            Ending::OutOfSteps => return self.add(FeatureKind::Answer, &[program, 1]),
        }
        let start: Vec<&[u8]> = tokens(&trace.output_start).take(ANSWER_TOKENS).collect();
        let first = start.first().copied().unwrap_or_default();
        let rough = words.class(first, 1, 16);
        self.answer = self.answer.or(Some(rough));
        self.add(
            FeatureKind::Answer,
            &[program, 2, words.class(first, 10, 2)],
        );
        let outline = start
            .iter()
            .fold(0, |hash, token| mix(hash, words.class(token, 0, 64)));
        self.add(FeatureKind::Answer, &[program, 3, outline]);
        for &subtask in subtasks {
            self.add(FeatureKind::Answer, &[program, 4, subtask as u64, rough]);
        }
        if let Some(number) = as_number(first) {
            self.add(
                FeatureKind::Value,
                &[program, 5, number.clamp(-64, 64) as u64],
            );
            self.add(FeatureKind::Value, &[program, 6, magnitude(number, 1)]);
        }
    }

    fn add_probes(&mut self, program: u64, trace: &Trace, subtasks: &[usize], scale: u64) {
        let mut path = 0;
        for &probe in &trace.features {
            path = mix(path, probe);
            self.add(FeatureKind::Probe, &[program, probe]);
            self.add(FeatureKind::Combination, &[1, program, probe, scale]);
            if let Some(answer) = self.answer {
                self.add(FeatureKind::Combination, &[2, program, probe, answer]);
            }
            for &subtask in subtasks {
                self.add(FeatureKind::Pair, &[program, probe, subtask as u64]);
            }
        }
        self.add(FeatureKind::Value, &[program, 7, path]);
    }

    fn add_classes(&mut self, measure: &Measure) {
        let Measure {
            id,
            value,
            range: (low, high),
            kind,
        } = *measure;
        self.add_crossed(FeatureKind::Value, &[id, 10, coarse_class(measure)]);
        if kind != MeasureKind::Single {
            self.add_crossed(FeatureKind::Pair, &[id, 11, value.clamp(-9, 9) as u64]);
            self.add(FeatureKind::Pair, &[id, 12, magnitude(value, 2)]);
            self.add_crossed(FeatureKind::Pair, &[id, 13, value.rem_euclid(2) as u64]);
            self.add(
                FeatureKind::Pair,
                &[id, 14, high.saturating_sub(value).min(3) as u64],
            );
            return;
        }
        self.add_crossed(FeatureKind::Value, &[id, 11, value.clamp(-13, 13) as u64]);
        self.add_crossed(FeatureKind::Value, &[id, 12, magnitude(value, 2)]);
        self.add(FeatureKind::Value, &[id, 13, (value - low).min(4) as u64]);
        self.add(FeatureKind::Value, &[id, 14, (high - value).min(4) as u64]);
        self.add(FeatureKind::Pair, &[id, 15, value.clamp(-100, 100) as u64]);
        for modulus in [2, 3, 4, 5, 6, 7, 10] {
            let residue = value.rem_euclid(modulus) as u64;
            self.add_crossed(
                FeatureKind::Pair,
                &[id, 16, modulus as u64, residue, u64::from(value < 0)],
            );
        }
        if value.abs() > 12 {
            self.add_number_theory(id, value.abs());
        }
    }

    /// Powers, squares and patterns of digits.
    fn add_number_theory(&mut self, id: u64, number: i128) {
        let size = magnitude(number, 8);
        for (offset, near) in (0..).zip(number - 1..=number + 1) {
            let forms = [
                near.count_ones() == 1,
                near == 10_i128.pow(near.ilog10()),
                near.isqrt().pow(2) == near,
                near % 100 == 0,
            ];
            for (form, _) in (0..).zip(forms).filter(|&(_, holds)| holds) {
                self.add(FeatureKind::Value, &[id, 17, form, offset, size]);
            }
        }
        let length = number.ilog10();
        let digits = (0..=length).map(|place| number / 10_i128.pow(place) % 10);
        let used = digits.fold(0_u64, |used, digit| used | 1 << digit);
        self.add(
            FeatureKind::Pair,
            &[id, 18, (number / 10_i128.pow(length)) as u64],
        );
        self.add_crossed(FeatureKind::Pair, &[id, 19, length.into()]);
        self.add(
            FeatureKind::Pair,
            &[id, 20, used.count_ones().min(4).into(), used & 1, used >> 9],
        );
    }

    fn add_pair(&mut self, left: &Measure, right: &Measure) {
        use MeasureKind::{Single, Statistic};
        let kinds = [left.kind, right.kind];
        if kinds.contains(&Statistic) && !kinds.contains(&Single) {
            return;
        }
        let (id, a, b) = (mix(left.id << 32, right.id), left.value, right.value);
        self.add_crossed(FeatureKind::Pair, &[id, 0, difference(a, b)]);
        if kinds.contains(&Statistic) {
            return;
        }
        let is_extreme = |it: &Measure| [0, it.range.0, it.range.1].contains(&it.value);
        let kind = match is_extreme(left) && is_extreme(right) {
            true if kinds == [Single, Single] => FeatureKind::Required,
            true => FeatureKind::Value,
            false => FeatureKind::Pair,
        };
        self.add(kind, &[id, 1, coarse_class(left), coarse_class(right)]);
        if kinds != [Single, Single] {
            return;
        }
        let is_large = u64::from(a.abs().max(b.abs()) > 12);
        self.add_crossed(
            FeatureKind::Pair,
            &[id, 2, (a & 1) as u64, (b & 1) as u64, difference(a, b)],
        );
        self.add(
            FeatureKind::Pair,
            &[id, 3, difference(2 * a, b), difference(a, 2 * b), is_large],
        );
        self.add(FeatureKind::Pair, &[id, 4, difference(a, -b), is_large]);
        self.add(
            FeatureKind::Pair,
            &[id, 5, magnitude(a, 6), magnitude(b, 6)],
        );
        let divides =
            |divisor: i128, number: i128| u64::from(divisor.abs() > 1 && number % divisor == 0);
        self.add_crossed(
            FeatureKind::Pair,
            &[id, 6, divides(a, b), divides(b, a), is_large],
        );
    }

    /// The order of the single values, all their classes at once, and sums that meet a third.
    fn add_singles(&mut self, singles: &[&Measure]) {
        let (mut order, mut classes) = (0, 0);
        for (index, left) in singles.iter().enumerate() {
            classes = mix(classes, coarse_class(left).min(2));
            for (other, right) in singles[..index].iter().enumerate() {
                order = mix(order, left.value.cmp(&right.value) as u64);
                let thirds = singles
                    .iter()
                    .enumerate()
                    .filter(|&(at, _)| at != index && at != other);
                for (_, third) in thirds {
                    let excess = difference(left.value + right.value, third.value);
                    self.add(FeatureKind::Pair, &[left.id, right.id, third.id, excess]);
                }
            }
        }
        self.add_crossed(FeatureKind::Pair, &[21, order]);
        self.add(FeatureKind::Value, &[22, classes]);
    }
}
