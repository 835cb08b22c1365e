//! `index.html`: the whole class on one page.

use askama::Template;

use super::attention::{self, Concern};
use super::copy_links::{self, PairLink, RingLink};
use super::dispute::{self, ShownDispute};
use super::links::StudentLink;
use super::statistics::{HardTest, Spread, TestFailures};
use super::{failure, numbers};
use crate::grade::assignment::AssignedProblem;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::{Mark, MarkStatus};
use crate::grade::mistakes::Mistake;
use crate::search::stress::SmallFailures;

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

    fn awaited(&self) -> Vec<String> {
        attention::awaited_in_short(self.gradebook)
    }

    fn concerns(&self) -> impl Iterator<Item = Concern<'a>> {
        attention::concerns(self.gradebook)
    }

    fn pairs(&self) -> Vec<PairLink<'a>> {
        copy_links::pair_links(self.gradebook, self.slugs, None)
    }

    fn rings(&self) -> Vec<RingLink<'a>> {
        copy_links::ring_links(self.gradebook, self.slugs)
    }

    fn crowded_problems(&self) -> Vec<&'a str> {
        copy_links::crowded_problems(self.gradebook)
    }

    /// In percent, rounded down as strengths are.
    fn threshold(&self) -> usize {
        (self.gradebook.copies.threshold * 100.0 + 1e-6) as usize
    }

    /// Below this there are no more pairs to show.
    fn lowest_threshold(&self) -> usize {
        let weakest = self.gradebook.copies.ranked.last();
        let strength = weakest.map_or(0, copy_links::strength_in_percent);
        strength.min(self.threshold())
    }

    fn shared_mistakes(&self) -> &'a [Mistake] {
        self.gradebook.mistakes.shared()
    }

    fn students_of(&self, mistake: &Mistake) -> Vec<StudentLink<'a>> {
        let link = |&student| StudentLink::new(self.gradebook, self.slugs, student);
        mistake.students.iter().map(link).collect()
    }

    /// The heading has the cause, and a log is one student's.
    fn outputs(&self, mistake: &Mistake) -> Vec<(&'static str, String)> {
        let mut parts = failure::example_parts(&mistake.example);
        parts.retain(|(label, _)| !matches!(*label, "why" | "log"));
        parts
    }

    fn lacks_small_inputs(&self) -> bool {
        let problems = &self.gradebook.assignment.problems;
        let mut mistakes = self.shared_mistakes().iter();
        mistakes.any(|it| !SmallFailures::suits(&problems[it.problem].prepared))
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
