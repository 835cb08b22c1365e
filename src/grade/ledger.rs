//! Remembers the marks of the last run, to keep one that a judge error would lose and to say what moved.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::book::{Book, Mark, Status, rounded};
use super::journal::{Receipt, Record};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::Verdict;

#[derive(Serialize, Deserialize)]
struct Line {
    key: String,
    student: String,
    problem: String,
    verdict: Option<Verdict>,
    judged: Option<f64>,
    score: Option<f64>,
    max_score: f64,
    penalty: f64,
    reason: Option<Box<str>>,
    receipt: Option<Receipt>,
}

/// A mark that is not what it was.
#[derive(Serialize)]
pub struct Change {
    pub student: String,
    pub problem: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub reason: String,
}

pub fn write(book: &Book, out: &mut dyn Write) -> io::Result<()> {
    for (student, task, mark) in book.marks() {
        let (student, task) = (&book.students[student], &book.assignment.tasks[task]);
        let line = Line {
            key: student.key(),
            student: student.name.clone(),
            problem: task.name.clone(),
            verdict: mark.verdict,
            judged: mark.judged,
            score: mark.score,
            max_score: task.max_score,
            penalty: mark.penalty,
            reason: mark.reason.clone(),
            receipt: mark.receipt,
        };
        serde_json::to_writer(&mut *out, &line)?;
        writeln!(out)?;
    }
    Ok(())
}

/// Shows `visit` each earlier mark, with its place in `book` if it has one.
fn replay(book: &Book, path: &Path, mut visit: impl FnMut(Option<usize>, Line)) -> Result<()> {
    let file = match File::open(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        file => file.or_input("read", path)?,
    };
    let mut by_key: Vec<usize> = (0..book.students.len()).collect();
    by_key.sort_by_cached_key(|&student| book.students[student].key());
    let tasks = &book.assignment.tasks;
    for (number, line) in BufReader::new(file).split(b'\n').enumerate() {
        let line: Line =
            serde_json::from_slice(&line.or_input("read", path)?).map_err(|error| {
                let damaged =
                    Diagnostic::input("the record of the earlier marks is damaged").cause(error);
                damaged
                    .in_file(path)
                    .on_line(number + 1)
                    .fix("delete that file; no judgement is lost with it")
            })?;
        let student = by_key
            .binary_search_by_key(&line.key, |&student| book.students[student].key())
            .ok();
        let task = tasks.iter().position(|task| task.name == line.problem);
        visit(
            student
                .zip(task)
                .map(|(student, task)| by_key[student] * tasks.len() + task),
            line,
        );
    }
    Ok(())
}

/// Gives each of the marks in `failed`, which is sorted, what it had before.
pub fn keep_earlier(book: &mut Book, failed: &[usize], path: &Path) -> Result<()> {
    let mut kept = Vec::new();
    if !failed.is_empty() {
        replay(book, path, |at, line| {
            kept.extend(
                at.filter(|at| line.judged.is_some() && failed.binary_search(at).is_ok())
                    .zip(Some(line)),
            );
        })?;
    }
    for (at, line) in kept {
        let most = book.assignment.tasks[at % book.assignment.tasks.len()].max_score;
        let scale = if line.max_score > 0.0 {
            most / line.max_score
        } else {
            1.0
        };
        let mark = &mut book.marks[at];
        (mark.status, mark.verdict, mark.receipt) = (Status::Kept, line.verdict, line.receipt);
        mark.judged = line.judged.map(|judged| rounded(judged * scale));
    }
    Ok(())
}

/// Empty on a first run.
pub fn changes(book: &Book, path: &Path) -> Result<Vec<Change>> {
    let mut changes = Vec::new();
    let mut known = vec![!path.exists(); book.marks.len()];
    replay(book, path, |at, line| {
        let mark = at.map(|at| &book.marks[at]);
        at.into_iter().for_each(|at| known[at] = true);
        let to = mark.and_then(|mark| mark.score);
        if to != line.score {
            let why = mark.map_or(
                "no longer among the submissions or problems".into(),
                |mark| why(book, &line, mark),
            );
            changes.push(Change {
                student: line.student,
                problem: line.problem,
                old: line.score,
                new: to,
                reason: why,
            });
        }
    })?;
    for ((student, task, mark), _) in book
        .marks()
        .zip(known)
        .filter(|((.., mark), known)| !known && mark.score.is_some())
    {
        let (student, problem) = (
            book.students[student].name.clone(),
            book.assignment.tasks[task].name.clone(),
        );
        changes.push(Change {
            student,
            problem,
            old: None,
            new: mark.score,
            reason: "newly handed in".into(),
        });
    }
    Ok(changes)
}

fn why(book: &Book, old: &Line, new: &Mark) -> String {
    match (&new.reason, &new.trouble) {
        (Some(reason), _) => return format!("overridden: {reason}"),
        (_, Some(trouble)) if new.score.is_none() => return trouble.to_string(),
        _ if new.status == Status::Missing => return "nothing is handed in now".into(),
        _ => {}
    }
    let mut causes = Vec::new();
    if old.reason.is_some() {
        causes.push("the override was removed".to_owned());
    } else if old.penalty != new.penalty && old.score.is_some() {
        causes.push(format!(
            "the late penalty is now {}%",
            rounded(new.penalty * 100.0)
        ));
    }
    match (
        old.receipt.and_then(|receipt| book.journal.read(receipt)),
        book.record(new),
    ) {
        (Some(_), _) if old.receipt == new.receipt && old.judged.is_none() => {
            causes.push("it is now clear which files count".into());
        }
        (Some(before), Some(now)) if old.judged != new.judged => {
            causes.push(compare(&before, &now))
        }
        (None, _) if old.reason.is_none() => causes.push("it could not be judged before".into()),
        _ => {}
    }
    causes.join("; ")
}

fn compare(before: &Record, now: &Record) -> String {
    let (old, new) = (&before.judgement, &now.judgement);
    let differences = [
        (old.source_hash != new.source_hash, "source"),
        (before.tests_hash != now.tests_hash, "tests"),
        (old.limits != new.limits, "limits"),
        (
            old.compiler != new.compiler || before.language_hash != now.language_hash,
            "compiler",
        ),
    ];
    let changed: Vec<&str> = differences
        .iter()
        .filter(|(differs, _)| *differs)
        .map(|&(_, what)| what)
        .collect();
    let cause = match changed[..] {
        [] if old.verdict != new.verdict => "judged again".into(),
        [] => "the way of giving credit changed".into(),
        _ => format!("the {} changed", changed.join(" and ")),
    };
    let place = new
        .first_failure()
        .map(|test| format!(" on {}", test.name))
        .unwrap_or_default();
    format!("{cause}: {} → {}{place}", old.verdict, new.verdict)
}
