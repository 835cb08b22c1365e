//! The teacher's page for one student.

use askama::Template;

use super::copy_links::{self, PairLink};
use super::failure;
use super::links::StudentLink;
use super::numbers::{self, points, points_or_dash};
use super::source_listing::{self, SourceListing};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, TestResult};
use crate::base::{style, text};
use crate::grade::gradebook::Gradebook;
use crate::grade::judgement_log::LogEntry;
use crate::grade::mark::{Mark, MarkId};

#[derive(Template)]
#[template(path = "grade/student.html")]
pub struct StudentPage<'a> {
    title: &'a str,
    student: StudentLink<'a>,
    late: bool,
    total: String,
    max_total: String,
    sections: Vec<ProblemSection<'a>>,
    pairs: Vec<PairLink<'a>>,
    left_out: Vec<(&'a str, &'a str)>,
}

impl<'a> StudentPage<'a> {
    pub fn new(
        gradebook: &'a Gradebook,
        student: usize,
        entries: &'a [Option<LogEntry>],
        slugs: &'a [String],
    ) -> Result<Self> {
        let mut sections = Vec::new();
        for (problem, entry) in entries.iter().enumerate() {
            let id = MarkId { student, problem };
            sections.push(ProblemSection::new(gradebook, id, entry.as_ref())?);
        }
        Ok(Self {
            title: &gradebook.assignment.title,
            student: StudentLink::new(gradebook, slugs, student),
            late: gradebook.students[student].late,
            total: points_or_dash(gradebook.total(student)),
            max_total: points(gradebook.assignment.points),
            sections,
            pairs: copy_links::pair_links(gradebook, slugs, Some(student)),
            left_out: gradebook.left_out(student),
        })
    }
}

struct ProblemSection<'a> {
    problem: &'a str,
    mark: &'a Mark,
    score: String,
    notes: Vec<String>,
    /// The failing input that leads the student's feedback.
    example: Vec<(&'static str, String)>,
    judgement: Option<&'a Judgement>,
    subtasks: Vec<(&'a str, String)>,
    conditions: Vec<(&'static str, String)>,
    listings: Vec<SourceListing>,
}

impl<'a> ProblemSection<'a> {
    fn new(gradebook: &'a Gradebook, id: MarkId, entry: Option<&'a LogEntry>) -> Result<Self> {
        let problem = &gradebook.assignment.problems[id.problem];
        let mark = gradebook.mark(id);
        let judgement = entry.map(|entry| &entry.judgement);
        let mut subtasks = Vec::new();
        if !problem.per_test {
            for group in judgement.iter().flat_map(|judgement| &judgement.subtasks) {
                let score = format!(
                    "{} / {}",
                    points(group.score),
                    points_or_dash(group.max_score)
                );
                subtasks.push((&*group.name, score));
            }
        }
        Ok(Self {
            problem: &problem.name,
            mark,
            score: format!(
                "{} / {}",
                points_or_dash(mark.score),
                points(problem.max_score)
            ),
            notes: [super::mark_facts::lines(gradebook, id), notes(mark)].concat(),
            example: (gradebook.mistakes.shown.get(&id))
                .map(failure::example_parts)
                .unwrap_or_default(),
            judgement,
            subtasks,
            conditions: entry.map(judging_conditions).unwrap_or_default(),
            listings: source_listing::of_files(&gradebook.sources(id)?, &[]),
        })
    }

    fn time(&self, test: &TestResult) -> String {
        style::duration(test.cpu_ms)
    }

    fn memory(&self, test: &TestResult) -> String {
        text::size(test.memory_kib * 1024)
    }

    /// The page lays out the difference itself.
    fn details(&self, test: &TestResult) -> Vec<(&'static str, String)> {
        let failed = test.failure.as_ref();
        failed
            .map(|failed| failure::labelled_data(failed, None))
            .unwrap_or_default()
    }
}

fn notes(mark: &Mark) -> Vec<String> {
    let mut notes = mark.notes();
    if let Some(earned) = mark.earned()
        && mark.score != Some(earned)
    {
        let has_points = mark.points.iter().any(Option::is_some);
        let givers = if has_points {
            "the tests and the rubric"
        } else {
            "the tests"
        };
        let mut note = format!("{givers} gave {}", points(earned));
        if mark.penalty > 0.0 {
            note += &format!(", less {}% for being late", points(mark.penalty * 100.0));
        }
        notes.push(note);
    }
    notes
}

fn judging_conditions(entry: &LogEntry) -> Vec<(&'static str, String)> {
    let judgement = &entry.judgement;
    let time = entry.judged_at.strftime("%Y-%m-%d %H:%M:%S UTC");
    let mut conditions = vec![
        ("Compiler", judgement.compiler.clone()),
        ("Limits", numbers::limits(&judgement.limits)),
        ("Sandbox", judgement.sandbox.to_string()),
        ("Source hash", judgement.source_hash.clone()),
        ("Tests hash", entry.tests_hash.clone()),
        ("Judged", time.to_string()),
    ];
    if let Some(worker) = &judgement.worker {
        conditions.push(("Worker", worker.name.clone()));
    }
    conditions
}
