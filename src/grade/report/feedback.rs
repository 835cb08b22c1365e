//! The file that a student gets back.
//!
//! It leaves out all that could name a classmate or quote a hidden test: close
//! pairs, the cause of a judge error, and the teacher's reason for an override.

use super::{failure, points};
use crate::base::model::{Judgement, Verdict};
use crate::base::style;
use crate::base::text;
use crate::grade::{Book, Mark, Record, Reveal, Status, Task};

pub fn render(book: &Book, student: usize, records: &[Option<Record>]) -> String {
    let assignment = &book.assignment;
    let id = book
        .id(student)
        .map(|id| format!(" ({id})"))
        .unwrap_or_default();
    let mut out = format!(
        "{}\n{}{id}\n",
        assignment.title, book.students[student].name
    );
    if let Some(total) = book.total(student) {
        out += &format!("Total: {} / {}\n", points(total), points(assignment.points));
    }
    for ((task, mark), record) in assignment
        .tasks
        .iter()
        .zip(book.marks_of(student))
        .zip(records)
    {
        out += &format!("\n{}: {}\n", task.name, standing(task, mark));
        if let (Some(Record { judgement, .. }), Some(_)) = (record, mark.score) {
            let files: Vec<&str> = mark
                .files
                .iter()
                .map(|&at| &*book.students[student].files[at].path)
                .collect();
            out += &format!("  {}: {}\n", files.join(", "), judgement.verdict.words());
            out += &outcome(task, judgement, book.reveal);
        }
    }
    let left_out = book.left_out(student);
    if !left_out.is_empty() {
        out += "\nFiles that were left out:\n";
        out.extend(
            left_out
                .iter()
                .map(|(file, why)| format!("  {file}: {why}\n")),
        );
    }
    out
}

fn standing(task: &Task, mark: &Mark) -> String {
    let score = format!(
        "{} / {}",
        points(mark.score.unwrap_or(0.0)),
        points(task.max_score)
    );
    match mark.status {
        Status::Missing => "nothing was handed in".into(),
        Status::Unmarked => "not marked yet; your teacher will look at it".into(),
        Status::Overridden => format!("{score} (set by your teacher)"),
        _ if mark.penalty > 0.0 => {
            format!(
                "{score} ({} less {}% for being late)",
                points(mark.judged.unwrap_or(0.0)),
                points(mark.penalty * 100.0)
            )
        }
        _ => score,
    }
}

fn outcome(task: &Task, judgement: &Judgement, reveal: Reveal) -> String {
    if judgement.verdict == Verdict::CompileError {
        return judgement
            .message
            .lines()
            .map(|line| format!("    {line}\n"))
            .collect();
    }
    let passed = judgement
        .tests
        .iter()
        .filter(|test| test.verdict.is_accepted())
        .count();
    let mut out = format!(
        "  {passed} of {} passed",
        text::count(judgement.total_tests, "test")
    );
    if judgement.tests.len() < judgement.total_tests {
        out += &format!(
            "; {} could not change the score and did not run",
            judgement.total_tests - judgement.tests.len()
        );
    }
    out.push('\n');
    for group in judgement.subtasks.iter().filter(|_| !task.per_test) {
        let most = group
            .max_score
            .map(|most| format!(" / {}", points(most)))
            .unwrap_or_default();
        out += &format!("  subtask {}: {}{most}\n", group.name, points(group.score));
    }
    let width = reveal
        .tests(judgement)
        .map(|(test, _)| test.name.chars().count())
        .max();
    out.extend(width.map(|_| '\n'));
    for (test, open) in reveal.tests(judgement) {
        let (width, time) = (width.unwrap_or(0), style::duration(test.cpu_ms));
        out += &format!(
            "  {:<width$}  {time:>7}  {}\n",
            test.name,
            test.verdict.words()
        );
        if open && !test.verdict.is_accepted() {
            out += &failure::as_text(test, "      ");
        }
    }
    out
}
