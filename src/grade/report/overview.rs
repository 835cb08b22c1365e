//! `index.html`: the whole class on one page.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use askama::Template;

use super::{Concern, concerns, pages, points, points_or_dash};
use crate::grade::{Book, MOST_PAIRS, Mark, Record, Status, Task};

const HARDEST: usize = 8;

#[derive(Template)]
#[template(path = "grade/index.html")]
pub struct Index<'a> {
    pub book: &'a Book,
    pub slugs: &'a [String],
    pub tally: Tally,
}

/// For each problem, how many programs failed each test and how many ran it.
pub struct Tally(Vec<BTreeMap<String, (usize, usize)>>);

impl Tally {
    pub fn new(book: &Book) -> Self {
        Self(vec![BTreeMap::new(); book.assignment.tasks.len()])
    }

    pub fn add(&mut self, records: &[Option<Record>]) {
        for (tests, record) in self.0.iter_mut().zip(records) {
            for test in record.iter().flat_map(|record| &record.judgement.tests) {
                let (failed, ran) = tests.entry(test.name.clone()).or_default();
                (*failed, *ran) = (*failed + usize::from(!test.verdict.is_accepted()), *ran + 1);
            }
        }
    }
}

#[derive(Default)]
pub struct Spread {
    pub marked: usize,
    pub mean: f64,
    pub median: f64,
    /// Students in each tenth of the points; the last is full marks.
    bins: [usize; 11],
}

impl Spread {
    pub fn of(book: &Book) -> Self {
        let mut shares: Vec<f64> = (0..book.students.len())
            .filter_map(|student| book.share(student))
            .collect();
        shares.sort_by(f64::total_cmp);
        let mut spread = Self {
            marked: shares.len(),
            ..Self::default()
        };
        if let count @ 1.. = shares.len() {
            spread.mean = shares.iter().sum::<f64>() / count as f64 * book.assignment.points;
            spread.median =
                (shares[(count - 1) / 2] + shares[count / 2]) / 2.0 * book.assignment.points;
        }
        shares
            .iter()
            .for_each(|share| spread.bins[((share * 10.0 + 1e-6) as usize).min(10)] += 1);
        spread
    }

    /// Each bin's lowest percentage, count and height in percent.
    fn bars(&self) -> impl Iterator<Item = (usize, usize, usize)> {
        let tallest = self.bins.iter().copied().max().unwrap_or(0).max(1);
        self.bins
            .into_iter()
            .enumerate()
            .map(move |(bin, count)| (bin * 10, count, count * 100 / tallest))
    }
}

pub struct Person<'a> {
    pub name: &'a str,
    pub id: &'a str,
    pub slug: &'a str,
}

impl<'a> Person<'a> {
    pub fn of(book: &'a Book, slugs: &'a [String], at: usize) -> Self {
        Self {
            name: &book.students[at].name,
            id: book.id(at).unwrap_or_default(),
            slug: &slugs[at],
        }
    }
}

pub struct PairRow<'a> {
    pub rank: usize,
    pub problem: &'a str,
    pub people: [Person<'a>; 2],
    pub shares: String,
    pub tokens: usize,
}

/// All close pairs, or those of one student.
pub fn pair_rows<'a>(
    book: &'a Book,
    slugs: &'a [String],
    of: Option<usize>,
) -> impl Iterator<Item = PairRow<'a>> {
    let wanted = (1..)
        .zip(&book.suspects)
        .filter(move |(_, it)| of.is_none_or(|at| it.pair.students.contains(&at)));
    wanted.map(|(rank, suspect)| PairRow {
        rank,
        problem: &book.assignment.tasks[suspect.task].name,
        people: suspect.pair.students.map(|at| Person::of(book, slugs, at)),
        shares: format!(
            "{:.0}% and {:.0}%",
            suspect.pair.shares[0] * 100.0,
            suspect.pair.shares[1] * 100.0
        ),
        tokens: suspect.pair.tokens,
    })
}

struct Row<'a> {
    person: Person<'a>,
    late: bool,
    marks: &'a [Mark],
    total: Option<f64>,
    percent: usize,
}

struct HardTest<'a> {
    problem: &'a str,
    name: &'a str,
    failed: usize,
    ran: usize,
}

impl<'a> Index<'a> {
    fn rows(&self) -> impl Iterator<Item = Row<'a>> {
        (0..self.book.students.len()).map(|at| Row {
            person: Person::of(self.book, self.slugs, at),
            late: self.book.students[at].late,
            marks: self.book.marks_of(at),
            total: self.book.total(at),
            percent: self
                .book
                .share(at)
                .map_or(0, |share| (share.min(1.0) * 100.0) as usize),
        })
    }

    fn hardest(&self) -> Vec<HardTest<'_>> {
        let by_task = self.book.assignment.tasks.iter().zip(&self.tally.0);
        let tests = by_task.flat_map(|(task, tests)| {
            tests.iter().map(|(name, &(failed, ran))| HardTest {
                problem: &task.name,
                name,
                failed,
                ran,
            })
        });
        let mut tests: Vec<HardTest> = tests.filter(|test| test.failed > 0).collect();
        tests.sort_by_key(|test| Reverse(test.failed));
        tests.truncate(HARDEST);
        tests
    }

    fn spread(&self) -> Spread {
        Spread::of(self.book)
    }

    fn concerns(&self) -> impl Iterator<Item = Concern<'a>> {
        concerns(self.book)
    }

    fn pairs(&self) -> impl Iterator<Item = PairRow<'a>> {
        pair_rows(self.book, self.slugs, None)
    }

    fn pairs_are_cut(&self) -> bool {
        self.book.suspects.len() == MOST_PAIRS
    }

    fn absent(&self) -> usize {
        self.rows()
            .filter(|row| row.marks.iter().all(|mark| mark.status == Status::Missing))
            .count()
    }

    fn left_out(&self) -> impl Iterator<Item = (Person<'a>, &'a str, &'a str)> {
        let (book, slugs) = (self.book, self.slugs);
        let of = move |at| {
            book.left_out(at)
                .into_iter()
                .map(move |(file, why)| (Person::of(book, slugs, at), file, why))
        };
        (0..book.students.len()).flat_map(of)
    }

    fn limits(&self, task: &Task) -> String {
        pages::limits(&task.problem.limits)
    }

    fn points(&self, score: &f64) -> String {
        points(*score)
    }

    fn score(&self, score: &Option<f64>) -> String {
        points_or_dash(*score)
    }
}
