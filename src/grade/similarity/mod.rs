//! Finds pairs of programs that are suspiciously close.
//!
//! Time is linear in the size of the class, and memory is a few hundred bytes a
//! program: a sample says which fingerprints are common, each program's smallest
//! fingerprints nominate a few partners, and only those pairs are compared in full.

mod fingerprints;

use std::cmp::{Ordering, Reverse};
use std::collections::BTreeMap;

pub use self::fingerprints::FileSpan;
use self::fingerprints::RUN;
use super::blob_store::{Blob, BlobStore};
use super::source_text::SourceText;
use crate::base::diagnostic::Result;

/// How many programs of a language decide what is common.
const SAMPLE: usize = 300;
/// How many fingerprints stand for a program in the index.
const SKETCH: usize = 32;
/// Of the programs that share one fingerprint, how many each is paired with.
const NEIGHBOURS: usize = 24;
/// How many others a program is compared with in full ...
const PARTNERS: usize = 6;
/// ... each of which shares at least this many fingerprints of its sketch.
const LEAST_VOTES: usize = 3;
/// A pair is reported if this much of one program's own code is in the other ...
const LEAST_SHARE: f64 = 0.6;
/// ... and that is at least this many tokens, each counting less the more programs have it.
const LEAST_TOKENS: f64 = 30.0;
pub const MOST_PAIRS: usize = 100;

#[derive(Clone, Debug)]
pub struct Pair {
    pub students: [usize; 2],
    /// How much of each program's own code is in the other, from 0 to 1.
    pub shares: [f64; 2],
    pub tokens: usize,
    /// The mean share, lessened where others in the class wrote the same.
    pub strength: f64,
}

/// What is usual among the programs in one language for one problem.
pub struct CommonCode {
    /// Fingerprints that three or more of the sample share, with what they still count for.
    weights: Vec<(u32, f32)>,
}

impl CommonCode {
    fn new(mut sample: Vec<u32>, sampled: usize, class: usize, starter: &[SourceText]) -> Self {
        sample.sort_unstable();
        let weight = |holders: usize| {
            // Three friends alone in their language are not "most of the class".
            if holders * 2 > sampled && (holders >= 5 || holders * 2 > class) {
                0.0
            } else {
                1.0 - (holders as f32 / 2.0).ln() / (sampled.max(10) as f32).ln()
            }
        };
        let shared = sample.chunk_by(|a, b| a == b).filter(|same| same.len() > 2);
        let mut weights: BTreeMap<u32, f32> =
            shared.map(|same| (same[0], weight(same.len()))).collect();
        for file in starter.chunks(1) {
            for run in fingerprints::of(file).runs {
                weights.insert(run, 0.0);
            }
        }
        Self {
            weights: weights.into_iter().collect(),
        }
    }

    fn weight(&self, run: u32) -> f32 {
        self.weights
            .binary_search_by_key(&run, |&(run, _)| run)
            .map_or(1.0, |at| self.weights[at].1)
    }

    /// What each token of `own` counts for: `None` if it is discounted, 0 if `other` lacks it.
    fn cover(&self, own: &[u32], other: &[u32]) -> Vec<Option<f32>> {
        let other = distinct(other.to_vec());
        let mut tokens = vec![Some(0f32); own.len() + RUN - 1];
        for (start, &run) in own.iter().enumerate() {
            let weight = self.weight(run);
            let matched = other.binary_search(&run).is_ok();
            for token in &mut tokens[start..start + RUN] {
                if weight == 0.0 {
                    *token = None;
                } else if matched {
                    *token = token.map(|best| best.max(weight));
                }
            }
        }
        tokens
    }

    fn overlap(&self, own: &[u32], other: &[u32]) -> Overlap {
        let weights: Vec<f32> = self.cover(own, other).into_iter().flatten().collect();
        Overlap {
            counted: weights.len().max(1) as f64,
            matched: weights.iter().filter(|&&weight| weight > 0.0).count(),
            weight: f64::from(weights.iter().sum::<f32>()),
        }
    }

    /// `None` unless the two are close.
    fn compare(&self, students: [usize; 2], first: &[u32], second: &[u32]) -> Option<Pair> {
        let a = self.overlap(first, second);
        let b = self.overlap(second, first);
        let shares = [a.matched as f64 / a.counted, b.matched as f64 / b.counted];
        let is_close =
            a.weight.min(b.weight) >= LEAST_TOKENS && shares[0].max(shares[1]) >= LEAST_SHARE;
        is_close.then_some(Pair {
            students,
            shares,
            tokens: a.matched.min(b.matched),
            strength: (a.weight / a.counted + b.weight / b.counted) / 2.0,
        })
    }

    /// The parts of `own` that are also in `other`.
    pub fn matches(&self, own: &[SourceText], other: &[SourceText]) -> Vec<FileSpan> {
        let own = fingerprints::of(own);
        let cover = self.cover(&own.runs, &fingerprints::of(other).runs);
        let mut matches: Vec<FileSpan> = Vec::new();
        let mut last_matched = false;
        for (place, weight) in own.places.into_iter().zip(cover) {
            let matched = weight.is_some_and(|weight| weight > 0.0);
            if matched {
                match matches.last_mut() {
                    Some(last) if last_matched && last.file == place.file => {
                        last.span.end = place.span.end
                    }
                    _ => matches.push(place),
                }
            }
            last_matched = matched;
        }
        matches
    }

    /// The fingerprints that stand for a program in the index.
    fn sketch(&self, runs: Vec<u32>) -> Vec<u32> {
        let mut sketch = distinct(runs);
        sketch.retain(|&run| self.weight(run) > 0.0);
        // Rare ones first: a copy shares those, and a stranger does not.
        sketch.sort_by_key(|&run| self.weight(run) < 0.75);
        sketch.truncate(SKETCH);
        sketch
    }
}

/// How many of one program's tokens are in another.
struct Overlap {
    /// All of its tokens that are not discounted.
    counted: f64,
    matched: usize,
    /// What the matched ones count for.
    weight: f64,
}

/// Compares the programs of `students`, which are in one language, in a class of `class` programs.
/// Gives at most [`MOST_PAIRS`], the strongest first.
pub fn search(
    students: &[usize],
    class: usize,
    starter: &[SourceText],
    blobs: &BlobStore,
    read: impl Fn(usize) -> Result<Vec<SourceText>>,
) -> Result<(CommonCode, Vec<Pair>)> {
    let mut stored = Vec::with_capacity(students.len());
    for &student in students {
        stored.push(store_runs(blobs, &fingerprints::of(&read(student)?).runs)?);
    }
    let runs = |program: usize| load_runs(blobs, stored[program]);

    let sampled = students.len().min(SAMPLE);
    let mut sample = Vec::new();
    for draw in 0..sampled {
        sample.extend(distinct(runs(draw * students.len() / sampled)?));
    }
    let common = CommonCode::new(sample, sampled, class, starter);

    let mut index = Vec::with_capacity(students.len() * SKETCH);
    for program in 0..students.len() {
        for run in common.sketch(runs(program)?) {
            index.push((run, program as u32));
        }
    }
    index.sort_unstable();

    let mut pairs: Vec<Pair> = Vec::new();
    for program in 0..students.len() {
        for partner in partners(&index, program as u32, &distinct(runs(program)?)) {
            let (first, second) = (program.min(partner), program.max(partner));
            let owners = [students[first], students[second]];
            if pairs.iter().all(|pair| pair.students != owners) {
                pairs.extend(common.compare(owners, &runs(first)?, &runs(second)?));
            }
        }
        if pairs.len() > MOST_PAIRS {
            pairs.sort_by(strongest_first);
            pairs.truncate(MOST_PAIRS);
        }
    }
    pairs.sort_by(strongest_first);
    Ok((common, pairs))
}

fn store_runs(blobs: &BlobStore, runs: &[u32]) -> Result<Blob> {
    let bytes: Vec<u8> = runs.iter().flat_map(|run| run.to_le_bytes()).collect();
    blobs.put(&bytes)
}

fn load_runs(blobs: &BlobStore, blob: Blob) -> Result<Vec<u32>> {
    let bytes = blobs.get(blob)?;
    let (words, _) = bytes.as_chunks();
    Ok(words.iter().copied().map(u32::from_le_bytes).collect())
}

pub fn strongest_first(a: &Pair, b: &Pair) -> Ordering {
    b.strength
        .total_cmp(&a.strength)
        .then(b.tokens.cmp(&a.tokens))
        .then(a.students.cmp(&b.students))
}

/// The programs with most of their sketch among `runs`. Looking up every run
/// finds a copy even inside a much longer program.
fn partners(index: &[(u32, u32)], program: u32, runs: &[u32]) -> Vec<usize> {
    let mut votes: BTreeMap<u32, usize> = BTreeMap::new();
    for &run in runs {
        let here = index.partition_point(|&entry| entry < (run, program));
        let near = &index[here.saturating_sub(NEIGHBOURS)..index.len().min(here + NEIGHBOURS)];
        for &(fingerprint, other) in near {
            if fingerprint == run && other != program {
                *votes.entry(other).or_default() += 1;
            }
        }
    }
    let mut ranked: Vec<_> = votes
        .into_iter()
        .filter(|&(_, votes)| votes >= LEAST_VOTES)
        .collect();
    ranked.sort_by_key(|&(other, votes)| (Reverse(votes), other.abs_diff(program)));
    ranked
        .into_iter()
        .take(PARTNERS)
        .map(|(other, _)| other as usize)
        .collect()
}

fn distinct(mut runs: Vec<u32>) -> Vec<u32> {
    runs.sort_unstable();
    runs.dedup();
    runs
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;

    /// A function of random arithmetic, its variables named from `stem`.
    fn function(seed: u64, stem: &str, gap: &str) -> String {
        let mut rng = Rng::new(seed, "function");
        let mut line = |_| {
            let [a, b, c] = [(); 3].map(|()| rng.below(4));
            let sign = ["+", "-", "*", "^"][rng.index(4)];
            format!(
                "{stem}{a}{gap}={gap}{stem}{b}{sign}{stem}{c} % {};{gap}",
                rng.below(50)
            )
        };
        format!(
            "int {stem}f{seed}() {{{gap}{}}}\n",
            (0..8).map(&mut line).collect::<String>()
        )
    }

    fn code(text: &str) -> Vec<SourceText> {
        vec![SourceText {
            name: "a.c".into(),
            family: "c".into(),
            text: text.into(),
            ..SourceText::default()
        }]
    }

    fn pairs(programs: &[String], starter: &str) -> Vec<[usize; 2]> {
        let blobs = BlobStore::new_in(std::env::temp_dir()).unwrap();
        let all: Vec<usize> = (0..programs.len()).collect();
        let found = search(&all, all.len(), &code(starter), &blobs, |at| {
            Ok(code(&programs[at]))
        });
        found.unwrap().1.iter().map(|pair| pair.students).collect()
    }

    fn strangers(count: u64) -> Vec<String> {
        (0..count)
            .map(|seed| function(2 * seed, "v", " ") + &function(2 * seed + 1, "v", " "))
            .collect()
    }

    #[test]
    fn renaming_layout_comments_and_order_hide_nothing() {
        let mut class = strangers(20);
        class.push(
            function(7, "other", "\n /* mine */ ") + "// really\n" + &function(6, "names", ""),
        );
        assert_eq!(pairs(&class, ""), [[3, 20]]);
    }

    #[test]
    fn a_copy_is_found_inside_much_padding() {
        let mut class = strangers(10);
        class.push(
            (100..160)
                .map(|seed| function(seed, "v", " "))
                .collect::<String>()
                + &class[4],
        );
        assert_eq!(pairs(&class, ""), [[4, 10]]);
    }

    #[test]
    fn starter_code_and_what_most_share_are_discounted() {
        let given: String = (100..108).map(|seed| function(seed, "v", " ")).collect();
        let with_given = |count: usize| -> Vec<String> {
            let start = |at| {
                if at < count {
                    given.clone()
                } else {
                    String::new()
                }
            };
            strangers(10)
                .iter()
                .enumerate()
                .map(|(at, own)| start(at) + own)
                .collect()
        };
        assert_eq!(pairs(&with_given(2), ""), [[0, 1]]);
        assert!(pairs(&with_given(2), &given).is_empty());
        assert!(pairs(&with_given(6), "").is_empty());
    }

    #[test]
    fn a_rare_match_outranks_one_that_many_share() {
        let mut class = strangers(30);
        class.extend(vec![class[0].clone(); 8]);
        class.push(class[9].clone() + "int extra() { return 1 + 2 * 3; }");
        assert_eq!(pairs(&class, "")[0], [9, 38]);
    }

    #[test]
    fn only_the_copied_part_is_marked() {
        let (copied, own) = (
            function(1, "v", " "),
            "void mine() { while (1) puts(\"hi\"); }\n",
        );
        let text = format!("{own}{copied}");
        let matches =
            CommonCode::new(vec![], 2, 2, &[]).matches(&code(&text), &code(&function(1, "w", "")));
        let span = own.len()..text.rfind(';').unwrap();
        assert_eq!(matches, [FileSpan { file: 0, span }]);
    }
}
