//! What is usual among the programs in one language for one problem, and so no sign of copying.

use std::collections::HashSet;

use super::fingerprints::{self, Length};
use super::normal_form::{self, FileSpan, Word};
use super::profile::{Code, Print, Profile};
use crate::base::diagnostic::Result;
use crate::grade::source_text::SourceText;

/// How many programs decide what is common.
const SAMPLE: usize = 300;
/// A shorter passage may be the usual way to solve the task, and is left to the weights.
/// One of this many words was handed out, if most programs have it ...
const SHORTEST_PASSAGE: usize = 150;
/// ... and they are this many. Three friends alone in their language are not "most of the class".
const FEWEST_HOLDERS: usize = 5;
/// A program with fewer words than this beside such passages is one of many copies, not built on a handout.
const LEAST_OWN_WORDS: usize = 20;
/// Even what everybody has counts a little, or a whole class could hand in one long program.
const LEAST_WEIGHT: f32 = 0.03;
/// A solution of fewer tokens says less about its author than the unused code around it.
const SHORT_SOLUTION: usize = 80;

#[derive(Default)]
pub struct CommonCode {
    /// The long runs of the starter code.
    starter: HashSet<u32>,
    /// The long runs that most programs have.
    widespread: HashSet<u32>,
    /// The fingerprints that three or more of the sample have, in order.
    weights: Vec<Print>,
}

impl CommonCode {
    pub fn learn(
        programs: usize,
        starter: &[SourceText],
        read: impl Fn(usize) -> Result<Vec<SourceText>>,
    ) -> Result<Self> {
        let mut common = Self::default();
        // A call hashes otherwise where the file that defines the function is missing.
        for files in starter.chunks(1).chain([starter]) {
            common.starter.extend(long_runs(&normal_form::words(files)));
        }
        let sampled = programs.min(SAMPLE);
        let sample = || (0..sampled).map(|draw| read(draw * programs / sampled));

        let mut runs = Vec::new();
        for sources in sample() {
            runs.extend(long_runs(&normal_form::words(&sources?)));
        }
        let widespread = holders(&mut runs)
            .filter(|&(_, holders)| holders >= FEWEST_HOLDERS && holders * 2 > sampled);
        common.widespread = widespread.map(|(run, _)| run).collect();

        runs.clear();
        for sources in sample() {
            let sources = sources?;
            let words = common.own_words(&sources);
            runs.extend(fingerprints::of(&words, Length::Short));
            runs.extend(fingerprints::of(&words, Length::Long));
        }
        for (hash, holders) in holders(&mut runs).filter(|&(_, holders)| holders > 2) {
            let commonness = (holders as f32 / 2.0).ln() / (sampled.max(10) as f32 / 2.0).ln();
            let weight = LEAST_WEIGHT.max(1.0 - commonness);
            common.weights.push(Print { hash, weight });
        }
        Ok(common)
    }

    pub fn profile(&self, sources: &[SourceText]) -> Profile {
        let words = self.own_words(sources);
        let solution = solution_of(&words);
        Profile {
            solution: self.code(&solution),
            whole: if needs_whole(&words) {
                self.code(&words)
            } else {
                Code::default()
            },
        }
    }

    /// The parts of `own` that count and are also in `other`.
    pub fn matches(&self, own: &[SourceText], other: &[SourceText]) -> Vec<FileSpan> {
        let (mut own, mut other) = (self.own_words(own), self.own_words(other));
        if !(needs_whole(&own) && needs_whole(&other)) {
            (own, other) = (solution_of(&own), solution_of(&other));
        }
        let is_matched = covered(&own, &long_runs(&other));
        let mut matches: Vec<FileSpan> = Vec::new();
        for (at, word) in own.iter().enumerate().filter(|&(at, _)| is_matched[at]) {
            let goes_on = at > 0 && is_matched[at - 1] && own[at - 1].number + 1 == word.number;
            match matches.last_mut() {
                Some(last) if goes_on && last.file == word.place.file => {
                    last.span.end = word.place.span.end;
                }
                _ => matches.push(word.place.clone()),
            }
        }
        matches
    }

    /// A program's words, less what was handed out.
    fn own_words<'a>(&self, sources: &'a [SourceText]) -> Vec<Word<'a>> {
        let words = normal_form::words(sources);
        let in_starter = covered(&words, &self.starter);
        let mut is_given = covered(&words, &self.widespread);
        for passage in is_given.chunk_by_mut(|a, b| a == b) {
            if passage.len() < SHORTEST_PASSAGE {
                passage.fill(false);
            }
        }
        let own = (0..words.len()).filter(|&at| !is_given[at] && !in_starter[at]);
        if own.count() < LEAST_OWN_WORDS {
            is_given.fill(false);
        }
        let is_own = |word: &Word| !is_given[word.number] && !in_starter[word.number];
        words.into_iter().filter(is_own).collect()
    }

    fn code(&self, words: &[Word]) -> Code {
        let prints = |length| {
            let hashes = fingerprints::of(words, length).into_iter();
            hashes.map(|hash| self.weighted(hash)).collect()
        };
        Code {
            tokens: words.iter().map(|word| word.tokens).sum(),
            short: prints(Length::Short),
            long: prints(Length::Long),
        }
    }

    fn weighted(&self, hash: u32) -> Print {
        let found = self.weights.binary_search_by_key(&hash, |it| it.hash);
        found.map_or(Print { hash, weight: 1.0 }, |at| self.weights[at])
    }
}

fn solution_of<'a>(words: &[Word<'a>]) -> Vec<Word<'a>> {
    let solution = words.iter().filter(|word| word.role.is_solution);
    solution.cloned().collect()
}

/// Whether the solution is short, and a third or more of the program is something else.
fn needs_whole(words: &[Word]) -> bool {
    let tokens = |is_solution| -> usize {
        let part = words.iter().filter(|it| it.role.is_solution == is_solution);
        part.map(|word| word.tokens).sum()
    };
    tokens(true) < SHORT_SOLUTION && tokens(false) * 2 > tokens(true)
}

fn long_runs(words: &[Word]) -> HashSet<u32> {
    let mut runs = HashSet::new();
    fingerprints::for_each_run(words, Length::Long, |hash, _| _ = runs.insert(hash));
    runs
}

/// Whether each word is in one of these long runs.
fn covered(words: &[Word], runs: &HashSet<u32>) -> Vec<bool> {
    let mut is_covered = vec![false; words.len()];
    if !runs.is_empty() {
        fingerprints::for_each_run(words, Length::Long, |hash, places| {
            if runs.contains(&hash) {
                for &at in places {
                    is_covered[at] = true;
                }
            }
        });
    }
    is_covered
}

/// Each hash in order, with how often it comes.
fn holders(hashes: &mut [u32]) -> impl Iterator<Item = (u32, usize)> {
    hashes.sort_unstable();
    let groups = hashes.chunk_by(|a, b| a == b);
    groups.map(|same| (same[0], same.len()))
}
