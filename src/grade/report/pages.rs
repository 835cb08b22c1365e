//! The teacher's page for one student, and for one close pair.

use askama::Template;

use super::listing::{Listing, listings};
use super::overview::{PairRow, Person, pair_rows};
use super::{failure, notes, points, points_or_dash};
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, Limits, TestResult};
use crate::base::style;
use crate::base::text;
use crate::grade::{Book, Mark, Matches, Record, Suspect, Task};

#[derive(Template)]
#[template(path = "grade/student.html")]
pub struct StudentPage<'a> {
    title: &'a str,
    person: Person<'a>,
    late: bool,
    total: String,
    most: String,
    sections: Vec<Section<'a>>,
    pairs: Vec<PairRow<'a>>,
    left_out: Vec<(&'a str, &'a str)>,
}

struct Section<'a> {
    task: &'a Task,
    mark: &'a Mark,
    score: String,
    notes: Vec<String>,
    judgement: Option<&'a Judgement>,
    subtasks: Vec<(&'a str, String)>,
    facts: Vec<(&'static str, String)>,
    listings: Vec<Listing>,
}

impl Section<'_> {
    fn time(&self, test: &TestResult) -> String {
        style::duration(test.cpu_ms)
    }

    fn memory(&self, test: &TestResult) -> String {
        text::size(test.memory_kib * 1024)
    }

    /// All but the difference, which the page lays out itself.
    fn details(&self, test: &TestResult) -> Vec<(String, String)> {
        let mut details = failure::details(test);
        details.retain(|(label, _)| !matches!(label.as_str(), "why" | "expected" | "got"));
        details
    }
}

pub fn student<'a>(
    book: &'a Book,
    at: usize,
    records: &'a [Option<Record>],
    slugs: &'a [String],
) -> Result<StudentPage<'a>> {
    let section = |(number, task): (usize, &'a Task)| {
        let (mark, record) = (&book.marks_of(at)[number], records[number].as_ref());
        let mut notes = notes(mark);
        if mark.judged != mark.score {
            let late = (mark.penalty > 0.0)
                .then(|| format!(", less {}% for being late", points(mark.penalty * 100.0)));
            notes.extend(mark.judged.map(|judged| {
                format!(
                    "the tests gave {}{}",
                    points(judged),
                    late.unwrap_or_default()
                )
            }));
        }
        let groups = record
            .iter()
            .filter(|_| !task.per_test)
            .flat_map(|record| &record.judgement.subtasks);
        Ok(Section {
            task,
            mark,
            score: format!(
                "{} / {}",
                points_or_dash(mark.score),
                points(task.max_score)
            ),
            notes,
            judgement: record.map(|record| &record.judgement),
            subtasks: groups
                .map(|it| {
                    (
                        &*it.name,
                        format!("{} / {}", points(it.score), points_or_dash(it.max_score)),
                    )
                })
                .collect(),
            facts: record.map(facts).unwrap_or_default(),
            listings: listings(&book.code_of(at, number)?, &Matches::new()),
        })
    };
    Ok(StudentPage {
        title: &book.assignment.title,
        person: Person::of(book, slugs, at),
        late: book.students[at].late,
        total: points_or_dash(book.total(at)),
        most: points(book.assignment.points),
        sections: book
            .assignment
            .tasks
            .iter()
            .enumerate()
            .map(section)
            .collect::<Result<_>>()?,
        pairs: pair_rows(book, slugs, Some(at)).collect(),
        left_out: book.left_out(at),
    })
}

fn facts(record: &Record) -> Vec<(&'static str, String)> {
    let judgement = &record.judgement;
    let mut facts = vec![
        ("Compiler", judgement.compiler.clone()),
        ("Limits", limits(&judgement.limits)),
        ("Sandbox", judgement.sandbox.to_string()),
        ("Source hash", judgement.source_hash.clone()),
        ("Tests hash", record.tests_hash.clone()),
        (
            "Judged",
            record
                .judged_at
                .strftime("%Y-%m-%d %H:%M:%S UTC")
                .to_string(),
        ),
    ];
    facts.extend(
        judgement
            .worker
            .iter()
            .map(|worker| ("Worker", worker.name.clone())),
    );
    facts
}

pub fn limits(limits: &Limits) -> String {
    format!(
        "{}, {}",
        style::duration(limits.cpu_ms as f64),
        text::size(limits.memory_bytes)
    )
}

#[derive(Template)]
#[template(path = "grade/pair.html")]
pub struct PairPage<'a> {
    title: &'a str,
    problem: &'a str,
    tokens: usize,
    sides: [Side<'a>; 2],
}

struct Side<'a> {
    person: Person<'a>,
    percent: String,
    listings: Vec<Listing>,
}

pub fn pair<'a>(book: &'a Book, suspect: &Suspect, slugs: &'a [String]) -> Result<PairPage<'a>> {
    let [first, second] = suspect
        .pair
        .students
        .map(|at| book.code_of(at, suspect.task));
    let code = [first?, second?];
    Ok(PairPage {
        title: &book.assignment.title,
        problem: &book.assignment.tasks[suspect.task].name,
        tokens: suspect.pair.tokens,
        sides: [0, 1].map(|side| Side {
            person: Person::of(book, slugs, suspect.pair.students[side]),
            percent: format!("{:.0}%", suspect.pair.shares[side] * 100.0),
            listings: listings(
                &code[side],
                &book.norm(suspect).matches(&code[side], &code[1 - side]),
            ),
        }),
    })
}
