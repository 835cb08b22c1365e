//! How the class did as a whole: the spread of its totals, and the tests that it failed most.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::failure;
use crate::grade::gradebook::Gradebook;
use crate::grade::judgement_log::LogEntry;

const MOST_HARD_TESTS: usize = 8;

#[derive(Default)]
pub struct Spread {
    pub marked: usize,
    pub mean: f64,
    pub median: f64,
    /// Students in each tenth of the points; the last is full marks.
    bins: [usize; 11],
}

impl Spread {
    pub fn of(gradebook: &Gradebook) -> Self {
        let students = 0..gradebook.students.len();
        let mut shares: Vec<f64> = students
            .filter_map(|student| gradebook.share(student))
            .collect();
        if shares.is_empty() {
            return Self::default();
        }
        shares.sort_by(f64::total_cmp);
        let mut bins = [0; 11];
        for share in &shares {
            let tenth = (share * 10.0 + 1e-6) as usize;
            bins[tenth.min(10)] += 1;
        }
        let marked = shares.len();
        let points = gradebook.assignment.points;
        Self {
            marked,
            mean: shares.iter().sum::<f64>() / marked as f64 * points,
            median: (shares[(marked - 1) / 2] + shares[marked / 2]) / 2.0 * points,
            bins,
        }
    }

    /// Each bin's lowest percentage, count and height in percent.
    pub fn bars(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let tallest = self.bins.into_iter().fold(1, usize::max);
        self.bins
            .into_iter()
            .enumerate()
            .map(move |(bin, count)| (bin * 10, count, count * 100 / tallest))
    }
}

/// By problem and test name.
#[derive(Default)]
pub struct TestFailures(BTreeMap<(usize, String), TestCount>);

#[derive(Default)]
struct TestCount {
    /// Empty until somebody fails it.
    input: String,
    failed: usize,
    ran: usize,
}

pub struct HardTest<'a> {
    pub problem: &'a str,
    pub name: &'a str,
    /// Its start.
    pub input: &'a str,
    pub failed: usize,
    pub ran: usize,
}

impl TestFailures {
    /// Counts one student's judgements, given in the order of the problems.
    pub fn add(&mut self, entries: &[Option<LogEntry>]) {
        for (problem, entry) in entries.iter().enumerate() {
            for test in entry.iter().flat_map(|entry| &entry.judgement.tests) {
                let count = self.0.entry((problem, test.name.clone())).or_default();
                count.ran += 1;
                if !test.verdict.is_accepted() {
                    count.failed += 1;
                }
                if let Some(failed) = &test.failure
                    && count.input.is_empty()
                {
                    count.input = failure::excerpt(&failed.input);
                }
            }
        }
    }

    pub fn hardest<'a>(&'a self, gradebook: &'a Gradebook) -> Vec<HardTest<'a>> {
        let mut failed: Vec<_> = self
            .0
            .iter()
            .filter(|(_, count)| count.failed > 0)
            .collect();
        failed.sort_by_key(|(_, count)| Reverse(count.failed));
        let mut tests = Vec::new();
        for ((problem, name), count) in failed.into_iter().take(MOST_HARD_TESTS) {
            tests.push(HardTest {
                problem: &gradebook.assignment.problems[*problem].name,
                name,
                input: &count.input,
                failed: count.failed,
                ran: count.ran,
            });
        }
        tests
    }
}
