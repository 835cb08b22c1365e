//! `results.json`, and the shorter object that `--json` prints.

use std::io::{self, Write};
use std::path::Path;

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{concerns, notes};
use crate::grade::{Book, Mark, rounded};

const SCHEMA: u32 = 1;

/// A list whose items are made as they are written.
struct Lazy<F>(F);

impl<F: Fn() -> I, I: Iterator<Item: Serialize>> Serialize for Lazy<F> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        out.collect_seq(self.0())
    }
}

pub fn write(book: &Book, slugs: &[String], out: &mut dyn Write) -> io::Result<()> {
    #[derive(Serialize)]
    struct Results<Head, Students, Marks, Findings> {
        schema: u32,
        #[serde(flatten)]
        head: Head,
        students: Students,
        results: Marks,
        #[serde(flatten)]
        findings: Findings,
    }
    let problems = book.assignment.tasks.iter().map(|task| {
        json!({
            "problem": task.name,
            "tests": task.problem.tests.len(),
            "tests_hash": task.tests_hash,
            "seed": task.seed,
            "limits": task.problem.limits,
            "max_score": task.max_score,
            "weight": task.weight,
            "per_test": task.per_test,
        })
    });
    let head = json!({
        "title": book.assignment.title,
        "max_total": book.assignment.points,
        "late_penalty": book.assignment.late_penalty,
        "layout": book.layout,
        "problems": problems.collect::<Value>(),
    });
    let students = Lazy(|| {
        slugs
            .iter()
            .enumerate()
            .map(|(at, slug)| student(book, at, slug))
    });
    let results = Lazy(|| {
        book.marks()
            .map(|(student, task, mark)| result(book, student, task, mark))
    });
    serde_json::to_writer(
        &mut *out,
        &Results {
            schema: SCHEMA,
            head,
            students,
            results,
            findings: findings(book),
        },
    )?;
    writeln!(out)
}

fn student(book: &Book, at: usize, slug: &str) -> Value {
    let left_out = book
        .left_out(at)
        .into_iter()
        .map(|(file, why)| json!({ "file": file, "reason": why }));
    json!({
        "student": book.students[at].name,
        "student_id": book.id(at),
        "late": book.students[at].late,
        "total": book.total(at),
        "page": format!("students/{slug}.html"),
        "feedback": format!("feedback/{slug}.txt"),
        "left_out": left_out.collect::<Value>(),
    })
}

fn result(book: &Book, at: usize, task: usize, mark: &Mark) -> Value {
    let (student, task) = (&book.students[at], &book.assignment.tasks[task]);
    let mut result = json!({
        "student": student.name,
        "student_id": book.id(at),
        "problem": task.name,
        "status": mark.status,
        "verdict": mark.verdict,
        "score": mark.score,
        "max_score": task.max_score,
        "judged_score": mark.judged,
        "late_penalty": mark.penalty,
        "override_reason": mark.reason,
        "files": mark.files.iter().map(|&file| &*student.files[file].path).collect::<Value>(),
        "notes": notes(mark),
    });
    if let Some(mut record) = book.record(mark) {
        record
            .judgement
            .tests
            .iter_mut()
            .for_each(|test| test.failure = None);
        let judgement = json!(crate::judge::json::JudgementJson::from(&record.judgement));
        for key in [
            "language",
            "compiler",
            "sandbox",
            "limits",
            "source_hash",
            "message",
            "subtasks",
            "tests",
        ] {
            result[key] = judgement[key].clone();
        }
        result["worker"] = json!(record.judgement.worker.map(|worker| worker.name));
        result["tests_hash"] = json!(record.tests_hash);
        result["judged_at"] = json!(record.judged_at);
    }
    result
}

fn findings(book: &Book) -> impl Serialize {
    #[derive(Serialize)]
    struct Findings<'a, Attention, Changes, Similar> {
        attention: Attention,
        changes: Changes,
        similar: Similar,
        notices: &'a [String],
    }
    let similar = Lazy(|| {
        book.suspects.iter().map(|suspect| {
            json!({
                "problem": book.assignment.tasks[suspect.task].name,
                "students": suspect.pair.students.map(|at| &book.students[at].name),
                "student_ids": suspect.pair.students.map(|at| book.id(at)),
                "shares": suspect.pair.shares.map(rounded),
                "tokens": suspect.pair.tokens,
                "strength": rounded(suspect.pair.strength),
            })
        })
    });
    Findings {
        attention: Lazy(|| concerns(book)),
        changes: &book.changes,
        similar,
        notices: &book.notices,
    }
}

/// What a run did and found.
pub fn facts(book: &Book, out: &Path) -> impl Serialize {
    #[derive(Serialize)]
    struct Facts<Findings> {
        path: String,
        students: usize,
        judged: usize,
        reused: usize,
        #[serde(flatten)]
        findings: Findings,
    }
    let Book { judged, reused, .. } = *book;
    Facts {
        path: out.display().to_string(),
        students: book.students.len(),
        judged,
        reused,
        findings: findings(book),
    }
}
