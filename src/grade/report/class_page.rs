//! `index.html`: the whole class on one page.

use askama::Template;

use super::attention::{self, Concern};
use super::dispute::{self, ShownDispute};
use super::links::{self, PairLink, StudentLink};
use super::numbers;
use super::statistics::{HardTest, Spread, TestFailures};
use crate::grade::assignment::AssignedProblem;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::{Mark, MarkStatus};
use crate::grade::similarity::MOST_PAIRS;

#[derive(Template)]
#[template(path = "grade/index.html")]
pub struct ClassPage<'a> {
    pub gradebook: &'a Gradebook,
    pub slugs: &'a [String],
    pub failures: TestFailures,
}

struct StudentRow<'a> {
    student: StudentLink<'a>,
    late: bool,
    marks: &'a [Mark],
    total: Option<f64>,
    percent: usize,
}

impl<'a> ClassPage<'a> {
    fn rows(&self) -> impl Iterator<Item = StudentRow<'a>> {
        let gradebook = self.gradebook;
        (0..gradebook.students.len()).map(move |student| StudentRow {
            student: StudentLink::new(gradebook, self.slugs, student),
            late: gradebook.students[student].late,
            marks: gradebook.marks_of(student),
            total: gradebook.total(student),
            percent: (gradebook.share(student).unwrap_or(0.0).min(1.0) * 100.0) as usize,
        })
    }

    fn hardest(&self) -> Vec<HardTest<'_>> {
        self.failures.hardest(self.gradebook)
    }

    /// Each with one of the students who agree.
    fn disputes(&self) -> Vec<(ShownDispute<'a>, StudentLink<'a>)> {
        let with_example = |shown: ShownDispute<'a>| {
            let student = shown.dispute.agreeing[0];
            (shown, StudentLink::new(self.gradebook, self.slugs, student))
        };
        dispute::all(self.gradebook)
            .into_iter()
            .map(with_example)
            .collect()
    }

    fn spread(&self) -> Spread {
        Spread::of(self.gradebook)
    }

    fn concerns(&self) -> impl Iterator<Item = Concern<'a>> {
        attention::concerns(self.gradebook)
    }

    fn pairs(&self) -> Vec<PairLink<'a>> {
        links::pair_links(self.gradebook, self.slugs, None)
    }

    fn pairs_are_cut(&self) -> bool {
        self.gradebook.close_pairs.len() == MOST_PAIRS
    }

    fn absent(&self) -> usize {
        self.rows()
            .filter(|row| {
                row.marks
                    .iter()
                    .all(|mark| mark.status == MarkStatus::Missing)
            })
            .count()
    }

    fn left_out(&self) -> impl Iterator<Item = (StudentLink<'a>, &'a str, &'a str)> {
        let (gradebook, slugs) = (self.gradebook, self.slugs);
        (0..gradebook.students.len()).flat_map(move |student| {
            let files = gradebook.left_out(student).into_iter();
            files.map(move |(file, why)| (StudentLink::new(gradebook, slugs, student), file, why))
        })
    }

    fn limits(&self, problem: &AssignedProblem) -> String {
        numbers::limits(&problem.prepared.limits)
    }

    fn points(&self, score: &f64) -> String {
        numbers::points(*score)
    }

    fn score(&self, score: &Option<f64>) -> String {
        numbers::points_or_dash(*score)
    }
}
