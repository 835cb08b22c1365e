//! What a search learns from one run.

use super::batch::{Ending, Record, Slot};
use super::site::SiteKind;

const OUTPUT_START_BYTES: usize = 256;
/// The flags of a value that count where it is no remainder: 0, 1 and the kinds of fraction.
const TELLING_VALUES: u32 = 0x1f_0003;
const EQUAL_FLAG: u32 = 2;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Trace {
    pub ending: Ending,
    pub output_start: Vec<u8>,
    /// Of its tokens, whatever blanks part them.
    pub output_hash: u64,
    /// How often a probe was hit.
    pub steps: u64,
    /// The sites that it reached, sorted.
    pub sites: Vec<u32>,
    /// Sorted. Each is a site, shifted left by 16, and something that happened there.
    pub features: Vec<u64>,
    /// A key and a value, the larger the better. A site's greatest value is under twice its
    /// number, and its least, negated, under the next key.
    pub extremes: Vec<(u32, i128)>,
    /// A site and its operands where they were nearest, though unequal if they ever were.
    pub comparisons: Vec<(u32, i128, i128)>,
}

#[derive(Clone, Copy)]
enum Feature {
    Trues,
    Falses,
    Flag,
    Negative,
    Past32Bits,
}

impl Trace {
    pub(super) fn new(record: &Record, sites: &[SiteKind]) -> Self {
        let output = &record.output;
        let mut trace = Self {
            ending: record.ending,
            output_start: output[..output.len().min(OUTPUT_START_BYTES)].to_vec(),
            output_hash: hash_of_tokens(output),
            steps: record.steps,
            sites: record.slots.iter().map(|slot| slot.site).collect(),
            features: Vec::with_capacity(4 * record.slots.len()),
            extremes: Vec::new(),
            comparisons: Vec::new(),
        };
        for slot in &record.slots {
            if let Some(&kind) = sites.get(slot.site as usize) {
                trace.add(slot, kind);
            }
        }
        trace
    }

    pub fn reached(&self, site: u32) -> bool {
        self.sites.binary_search(&site).is_ok()
    }

    /// Whether the operands of the comparison at `site` were ever equal.
    pub fn was_equal(&self, site: u32) -> bool {
        let equal = feature_id(site, Feature::Flag, EQUAL_FLAG);
        self.features.binary_search(&equal).is_ok()
    }

    fn add(&mut self, slot: &Slot, kind: SiteKind) {
        let (x, y) = (i128::from(slot.pair.0), i128::from(slot.pair.1));
        let site = slot.site;
        match kind {
            SiteKind::Block => self.count(site, Feature::Trues, slot.hits),
            SiteKind::Branch | SiteKind::Comparison => {
                self.count(site, Feature::Trues, slot.trues);
                self.count(site, Feature::Falses, slot.hits.saturating_sub(slot.trues));
                self.flags(site, slot.flags);
                if slot.flags != 0 {
                    self.comparisons.push((site, x, y));
                }
            }
            _ => {
                let telling = match kind {
                    SiteKind::Remainder => u32::MAX,
                    _ => TELLING_VALUES,
                };
                self.flags(site, slot.flags & telling);
                if x < 0 {
                    self.note(site, Feature::Negative, 0);
                }
                if x < i32::MIN.into() || y > i32::MAX.into() {
                    self.note(site, Feature::Past32Bits, 0);
                }
                self.extremes.push((2 * site, y));
                self.extremes.push((2 * site + 1, -x));
            }
        }
    }

    /// Counts of 1, 2 and 3 are told apart, and larger ones by their order of size.
    fn count(&mut self, site: u32, feature: Feature, count: u64) {
        match count {
            0 => {}
            1..=3 => self.note(site, feature, count as u32),
            _ => self.note(site, feature, 3 + count.ilog2() / 2),
        }
    }

    fn flags(&mut self, site: u32, mut flags: u32) {
        while flags != 0 {
            self.note(site, Feature::Flag, flags.trailing_zeros());
            flags &= flags - 1;
        }
    }

    fn note(&mut self, site: u32, feature: Feature, bucket: u32) {
        self.features.push(feature_id(site, feature, bucket));
    }
}

fn feature_id(site: u32, feature: Feature, bucket: u32) -> u64 {
    u64::from(site) << 16 | (feature as u64) << 8 | u64::from(bucket)
}

/// FNV-1a over the tokens, each followed by a space.
pub fn hash_of_tokens(text: &[u8]) -> u64 {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    let mut add = |byte: u8| hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3);
    let mut in_token = false;
    for &byte in text {
        let is_blank = byte.is_ascii_whitespace();
        if !is_blank {
            add(byte);
        } else if in_token {
            add(b' ');
        }
        in_token = !is_blank;
    }
    if in_token {
        add(b' ');
    }
    hash
}
