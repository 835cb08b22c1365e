//! Holds the inputs worth choosing from, and picks those that add most to the tests so far.
//!
//! A feature is worth most the first time, and less with each further test that has it. So the
//! first picks cover all that the search saw, and the room that is left goes to what is rare.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use super::selection::{Choice, Selection};
use crate::search::guided::{Feature, FeatureCounts, FeatureKind, Tried, Worth};
use crate::search::probes::Ending;

/// An input is kept while some feature of it has fewer holders than this.
const HOLDERS: u8 = 2;
/// An input this long is worth half as much as a short one with the same features.
const HALF_WORTH_BYTES: u64 = 4096;

pub struct Entry {
    pub label: &'static str,
    pub tried: Tried,
}

pub struct Pool {
    pub entries: Vec<Entry>,
    /// Up to this many entries, any input is kept.
    least: usize,
    held: FeatureCounts,
    /// The entry that holds each record.
    records: BTreeMap<u64, usize>,
}

impl Entry {
    pub fn choice(&self) -> Choice {
        Choice::new(self.label, &self.tried.input)
    }

    /// Whether the reference was cut off on it, so that it may be costly as a test.
    pub fn is_slow(&self) -> bool {
        self.tried
            .traces
            .iter()
            .any(|trace| trace.ending == Ending::OutOfSteps)
    }
}

/// What one more test with a feature is worth, when `times` tests have it already.
fn worth(kind: FeatureKind, times: u64) -> u64 {
    match (kind, times) {
        (FeatureKind::Required | FeatureKind::Answer | FeatureKind::Probe, 0) => 10_000,
        (FeatureKind::Required, _) => 0,
        (FeatureKind::Answer, _) => 1200 / times,
        (FeatureKind::Probe, _) => 600 / times,
        (FeatureKind::Value, 0) => 1200,
        (FeatureKind::Value, _) => 300 / (times * times),
        (FeatureKind::Pair, 0) => 600,
        (FeatureKind::Pair, _) => 150 / (times * times),
        (FeatureKind::Combination, 0) => 300,
        (FeatureKind::Combination, _) => 75 / (times * times),
    }
}

impl Pool {
    pub fn new(least: usize) -> Self {
        Self {
            entries: Vec::new(),
            least,
            held: FeatureCounts::default(),
            records: BTreeMap::new(),
        }
    }

    pub fn offer(&mut self, label: &'static str, round: Vec<Tried>) {
        for tried in round {
            let is_rare = tried
                .features
                .iter()
                .any(|&feature| self.held.get(feature) < HOLDERS);
            if is_rare || !tried.records.is_empty() || self.entries.len() < self.least {
                self.held.add(&tried.features);
                self.records
                    .extend(tried.records.iter().map(|&key| (key, self.entries.len())));
                self.entries.push(Entry { label, tried });
            }
        }
    }

    /// Gives each holder of a record a feature that no other input has.
    pub fn require_record_holders(&mut self) {
        for index in std::mem::take(&mut self.records).into_values() {
            self.require(index);
        }
    }

    pub fn require(&mut self, index: usize) {
        let feature = Feature::new(FeatureKind::Required, &[index as u64]);
        let features = &mut self.entries[index].tried.features;
        if !features.contains(&feature) {
            features.push(feature);
        }
    }

    /// The indices of up to `count` entries that are not in `selection`, the most telling first.
    /// At most `slow` of them are slow, and together they fit the bytes that are left.
    pub fn best(&self, selection: &Selection, count: usize, mut slow: usize) -> Vec<usize> {
        let worth = Worth::new(worth);
        let mut covered = FeatureCounts::default();
        let mut queue = BinaryHeap::new();
        for (index, entry) in self.entries.iter().enumerate() {
            if selection.has(&entry.choice()) {
                covered.add(&entry.tried.features);
            } else {
                queue.push((u64::MAX, Reverse(index)));
            }
        }
        let mut bytes_left = selection.bytes_left;
        let mut picked = Vec::new();
        // Gains only fall. So an entry whose fresh gain still tops the others' old ones is the best.
        while picked.len() < count
            && let Some((_, Reverse(index))) = queue.pop()
        {
            let entry = &self.entries[index];
            let bytes = entry.tried.input.bytes.len() as u64;
            if bytes > bytes_left || (slow == 0 && entry.is_slow()) {
                continue;
            }
            let sum = covered.sum(&entry.tried.features, &worth);
            let rank = (
                sum * HALF_WORTH_BYTES / (HALF_WORTH_BYTES + bytes),
                Reverse(index),
            );
            if queue.peek().is_some_and(|next| *next > rank) {
                queue.push(rank);
                continue;
            }
            covered.add(&entry.tried.features);
            bytes_left -= bytes;
            slow -= usize::from(entry.is_slow());
            picked.push(index);
        }
        picked
    }
}
