//! Turns a graded class into tables, pages, feedback and a summary.
//!
//! Each report is written as a stream, one student at a time.

pub mod failure;
mod feedback;
pub mod gradescope;
mod json;
mod listing;
mod overview;
mod pages;
mod summary;
mod tables;

use std::collections::HashSet;

pub use self::json::facts;
pub use self::summary::summary;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::grade::{Book, Draft, Mark, Record, names};

pub fn write_all(book: &Book, draft: &mut Draft) -> Result<()> {
    let slugs = slugs(book);
    let mut tally = overview::Tally::new(book);
    for (student, slug) in slugs.iter().enumerate() {
        let records: Vec<Option<Record>> = book
            .marks_of(student)
            .iter()
            .map(|mark| book.record(mark))
            .collect();
        tally.add(&records);
        let page = pages::student(book, student, &records, &slugs)?;
        draft.write(&format!("students/{slug}.html"), |out| {
            askama::Template::write_into(&page, out)
        })?;
        let feedback = feedback::render(book, student, &records);
        draft.write(&format!("feedback/{slug}.txt"), |out| {
            out.write_all(feedback.as_bytes())
        })?;
    }
    for (rank, suspect) in (1..).zip(&book.suspects) {
        let page = pages::pair(book, suspect, &slugs)?;
        draft.write(&format!("pairs/{rank}.html"), |out| {
            askama::Template::write_into(&page, out)
        })?;
    }
    let index = overview::Index {
        book,
        slugs: &slugs,
        tally,
    };
    draft.write("index.html", |out| {
        askama::Template::write_into(&index, out)
    })?;
    draft.write("results.json", |out| json::write(book, &slugs, out))?;
    tables::write_all(book, draft)
}

/// A file name for each student, no two alike even where letter case is ignored.
fn slugs(book: &Book) -> Vec<String> {
    let mut slugs: Vec<String> = book
        .students
        .iter()
        .map(|student| names::slug(&student.name))
        .collect();
    let mut order: Vec<usize> = (0..slugs.len()).collect();
    order.sort_by_key(|&student| &slugs[student]);
    let clashing = order
        .chunk_by(|&a, &b| slugs[a] == slugs[b])
        .filter(|same| same.len() > 1);
    let mut taken = HashSet::new();
    for student in clashing.flatten().copied().collect::<Vec<_>>() {
        // No slug holds `_`, so these can only clash with each other.
        let ends = book
            .id(student)
            .map(names::slug)
            .into_iter()
            .chain((1..).map(|number: usize| number.to_string()));
        let mut candidates =
            ends.map(|end| format!("{}_{}", slugs[student], text::shorten(&end, 12)));
        slugs[student] = candidates
            .find(|slug| taken.insert(slug.clone()))
            .unwrap_or_default();
    }
    slugs
}

/// A score as people read it.
fn points(score: f64) -> String {
    text::number(score, 2)
}

fn points_or_dash(score: Option<f64>) -> String {
    score.map_or("–".into(), points)
}

/// All that the teacher should know about a mark, but its numbers.
fn notes(mark: &Mark) -> Vec<String> {
    let reason = mark
        .reason
        .iter()
        .map(|reason| format!("overridden: {reason}"));
    reason
        .chain(
            [&mark.trouble, &mark.remark]
                .into_iter()
                .flatten()
                .map(|note| note.to_string()),
        )
        .collect()
}

/// What a person should look at: open marks, kept ones, and files that could not be read.
#[derive(serde::Serialize)]
struct Concern<'a> {
    #[serde(skip)]
    at: usize,
    student: &'a str,
    problem: &'a str,
    status: &'static str,
    reason: String,
}

fn concerns(book: &Book) -> impl Iterator<Item = Concern<'_>> {
    book.marks()
        .filter(|(.., mark)| mark.reason.is_none())
        .filter_map(|(at, task, mark)| {
            let student = &book.students[at];
            let lost = student.skipped.iter().find(|file| file.is_loss_for(task));
            let lost = lost.map(|file| format!("`{}` {}", file.path, file.why));
            let reason = mark.trouble.as_deref().map(str::to_owned).or(lost)?;
            let problem = &book.assignment.tasks[task].name;
            Some(Concern {
                at,
                student: &student.name,
                problem,
                status: mark.status.word(),
                reason,
            })
        })
}
