//! Finds pairs of programs that are suspiciously close.
//!
//! Time is linear in the size of the class, and memory is a few hundred bytes a
//! program: a sample says which prints are common, each program's smallest
//! prints nominate a few partners, and only those pairs are compared in full.

mod prints;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use self::prints::RUN;
use super::Code;
use super::spool::{Blob, Spool};
use crate::base::diagnostic::Result;

/// How many programs of a language decide what is common.
const SAMPLE: usize = 300;
const SKETCH: usize = 32;
/// Of the programs that share one print, how many each is paired with.
const NEIGHBOURS: usize = 24;
const PARTNERS: usize = 6;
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

/// The bytes of each file that match the other program.
pub type Matches = Vec<(usize, Range<usize>)>;

/// What is usual among the programs in one language for one problem.
pub struct Norm {
    /// Prints that three or more of the sample share, with what they still count for.
    weights: Vec<(u32, f32)>,
}

impl Norm {
    fn new(mut sample: Vec<u32>, sampled: usize, class: usize, starter: &[Code]) -> Self {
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
        weights.extend(
            starter
                .chunks(1)
                .flat_map(|file| prints::of(file).runs)
                .map(|run| (run, 0.0)),
        );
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
            let (weight, matched) = (self.weight(run), other.binary_search(&run).is_ok());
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

    fn compare(&self, students: [usize; 2], a: &[u32], b: &[u32]) -> Option<Pair> {
        let covers = [self.cover(a, b), self.cover(b, a)];
        let own = covers
            .each_ref()
            .map(|tokens| tokens.iter().flatten().count().max(1) as f64);
        let matched = covers
            .each_ref()
            .map(|tokens| tokens.iter().flatten().filter(|&&it| it > 0.0).count());
        let weighed = covers
            .each_ref()
            .map(|tokens| f64::from(tokens.iter().flatten().sum::<f32>()));
        let (tokens, shares) = (
            matched[0].min(matched[1]),
            [0, 1].map(|side| matched[side] as f64 / own[side]),
        );
        let strength = (weighed[0] / own[0] + weighed[1] / own[1]) / 2.0;
        let close =
            weighed[0].min(weighed[1]) >= LEAST_TOKENS && shares[0].max(shares[1]) >= LEAST_SHARE;
        close.then_some(Pair {
            students,
            shares,
            tokens,
            strength,
        })
    }

    /// The parts of `own` that are also in `other`.
    pub fn matches(&self, own: &[Code], other: &[Code]) -> Matches {
        let prints = prints::of(own);
        let cover = self.cover(&prints.runs, &prints::of(other).runs);
        let mut matches = Matches::new();
        let mut open = false;
        for ((file, span), weight) in prints.places.into_iter().zip(cover) {
            let matched = weight.is_some_and(|weight| weight > 0.0);
            match matches.last_mut() {
                Some((last, range)) if matched && open && *last == file => range.end = span.end,
                _ if matched => matches.push((file, span)),
                _ => {}
            }
            open = matched;
        }
        matches
    }
}

pub struct Findings {
    pub norm: Norm,
    /// The strongest first; at most [`MOST_PAIRS`].
    pub pairs: Vec<Pair>,
}

/// Compares the programs of `students`, which are in one language, in a class of `class` programs.
pub fn search(
    students: &[usize],
    class: usize,
    starter: &[Code],
    spool: &Spool,
    read: impl Fn(usize) -> Result<Vec<Code>>,
) -> Result<Findings> {
    let put = |&student: &usize| {
        spool.put(
            &prints::of(&read(student)?)
                .runs
                .iter()
                .flat_map(|run| run.to_le_bytes())
                .collect::<Vec<_>>(),
        )
    };
    let blobs: Vec<Blob> = students.iter().map(put).collect::<Result<_>>()?;
    let runs = |program: usize| -> Result<Vec<u32>> {
        Ok(spool
            .get(blobs[program])?
            .as_chunks()
            .0
            .iter()
            .copied()
            .map(u32::from_le_bytes)
            .collect())
    };

    let sampled = students.len().min(SAMPLE);
    let mut sample = Vec::new();
    for draw in 0..sampled {
        sample.extend(distinct(runs(draw * students.len() / sampled)?));
    }
    let norm = Norm::new(sample, sampled, class, starter);

    let sketch = |program: usize| -> Result<Vec<u32>> {
        let mut own = distinct(runs(program)?);
        own.retain(|&run| norm.weight(run) > 0.0);
        // Rare prints first: a copy shares those, and a stranger does not.
        own.sort_by_key(|&run| norm.weight(run) < 0.75);
        own.truncate(SKETCH);
        Ok(own)
    };
    let mut index = Vec::with_capacity(students.len() * SKETCH);
    for program in 0..students.len() {
        index.extend(
            sketch(program)?
                .into_iter()
                .map(|run| (run, program as u32)),
        );
    }
    index.sort_unstable();

    let mut pairs: Vec<Pair> = Vec::new();
    for program in 0..students.len() {
        let own = runs(program)?;
        for partner in partners(&index, program as u32, &distinct(own.clone())) {
            let names = [
                students[program.min(partner)],
                students[program.max(partner)],
            ];
            if pairs.iter().all(|pair| pair.students != names) {
                let other = runs(partner)?;
                let (first, second) = if program < partner {
                    (&own, &other)
                } else {
                    (&other, &own)
                };
                pairs.extend(norm.compare(names, first, second));
            }
        }
        if pairs.len() > MOST_PAIRS {
            pairs.sort_by(stronger);
            pairs.truncate(MOST_PAIRS);
        }
    }
    pairs.sort_by(stronger);
    Ok(Findings { norm, pairs })
}

pub fn stronger(a: &Pair, b: &Pair) -> std::cmp::Ordering {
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
        for &(_, other) in near
            .iter()
            .filter(|&&(print, other)| print == run && other != program)
        {
            *votes.entry(other).or_default() += 1;
        }
    }
    let mut ranked: Vec<_> = votes.into_iter().filter(|&(_, votes)| votes >= 3).collect();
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

    fn code(text: &str) -> Vec<Code> {
        vec![Code {
            name: "a.c".into(),
            family: "c".into(),
            text: text.into(),
        }]
    }

    fn pairs(programs: &[String], starter: &str) -> Vec<[usize; 2]> {
        let spool = Spool::new_in(std::env::temp_dir()).unwrap();
        let all: Vec<usize> = (0..programs.len()).collect();
        let found = search(&all, all.len(), &code(starter), &spool, |at| {
            Ok(code(&programs[at]))
        });
        found
            .unwrap()
            .pairs
            .iter()
            .map(|pair| pair.students)
            .collect()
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
            Norm::new(vec![], 2, 2, &[]).matches(&code(&text), &code(&function(1, "w", "")));
        assert_eq!(matches, [(0, own.len()..text.rfind(';').unwrap())]);
    }
}
