//! The teacher's own decisions: a score or an adjustment with its reason, the file to judge,
//! or a comment for the student.
//!
//! cairn creates `overrides.csv` empty and never writes to it again. A row that
//! can't be applied stops the run, so that no decision is dropped in silence.

use std::collections::HashMap;
use std::path::Path;

use super::assignment::Assignment;
use super::csv_table::{self, CsvTable, Row};
use super::gradebook::Gradebook;
use super::mark::MarkId;
use super::names::{self, only};
use super::student::Student;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub const HEADER: &str = "student,problem,score,reason,file\n";
/// The first of these that a row fills in names its student.
const STUDENT_COLUMNS: [&str; 4] = ["studentid", "id", "student", "name"];

const ADJUSTMENT: [&str; 2] = ["adjustment", "adjust"];
const COMMENT: [&str; 3] = ["comment", "comments", "feedback"];

#[derive(Clone, Copy)]
pub enum Score {
    Set(f64),
    /// Added to what the tests and any late penalty leave.
    Adjusted(f64),
}

pub struct Override {
    pub score: Option<Score>,
    pub reason: String,
    /// For the student to read.
    pub comment: String,
    /// An index into the student's files.
    pub file: Option<usize>,
}

pub type Overrides = HashMap<MarkId, Override>;

/// Also gives a note of any columns that are not used.
pub fn read(path: &Path, gradebook: &Gradebook) -> Result<(Overrides, Option<String>)> {
    let is_header = |header: &[String], _: &Row| {
        csv_table::column(header, &STUDENT_COLUMNS).is_some()
            && csv_table::column(
                header,
                &[&["score", "file"][..], &ADJUSTMENT, &COMMENT].concat(),
            )
            .is_some()
    };
    let Some(table) = CsvTable::read(path, is_header)? else {
        return Err(Diagnostic::input("the overrides have no header")
            .in_file(path)
            .fix(format!("make the first row `{}`", HEADER.trim_end())));
    };
    let mut overrides = Overrides::new();
    for row in &table.rows {
        let (id, decision) =
            read_row(&table, row, gradebook).map_err(|error| table.locate(row, error))?;
        if overrides.insert(id, decision).is_some() {
            let error = Diagnostic::input("a second override for the same student and problem");
            return Err(table.locate(row, error.fix("keep one of the two rows")));
        }
    }
    let is_used = |column: usize| {
        table.is_any_of(column, &STUDENT_COLUMNS)
            || table.is_any_of(column, &["problem", "score", "reason", "file"])
            || [table.column(&ADJUSTMENT), table.column(&COMMENT)].contains(&Some(column))
    };
    Ok((overrides, table.unused_columns(is_used)))
}

fn read_row(table: &CsvTable, row: &Row, gradebook: &Gradebook) -> Result<(MarkId, Override)> {
    let cell = |title: &str| table.cell(row, &[title]);
    let mut names = STUDENT_COLUMNS
        .into_iter()
        .map(cell)
        .filter(|who| !who.is_empty());
    let who = names.next().unwrap_or_default();
    let student = find_student(who, gradebook)?;
    let is_another =
        |name: &&str| find_student(name, gradebook).is_ok_and(|other| other != student);
    if let Some(other) = names.find(is_another) {
        let message = format!("`{who}` and `{other}` are two different students");
        return Err(Diagnostic::input(message).fix("correct one of them"));
    }
    let problem = find_problem(cell("problem"), &gradebook.assignment)?;

    let max_score = gradebook.assignment.problems[problem].max_score;
    let decision = Override {
        score: read_score(cell("score"), table.cell(row, &ADJUSTMENT), max_score)?,
        reason: text::escape(cell("reason").as_bytes()),
        comment: text::escape(table.cell(row, &COMMENT).as_bytes()),
        file: find_file(cell("file"), &gradebook.students[student])?,
    };
    if decision.score.is_none() && decision.file.is_none() && decision.comment.is_empty() {
        return Err(Diagnostic::input("this row decides nothing")
            .fix("fill in `score`, `adjustment`, `file` or `comment`, or remove the row"));
    }
    if decision.score.is_some() && decision.reason.is_empty() {
        return Err(
            Diagnostic::input("this override has no reason").fix("say why in the column `reason`")
        );
    }
    Ok((MarkId { student, problem }, decision))
}

/// A score with a sign is an adjustment too.
fn read_score(score: &str, adjustment: &str, max_score: f64) -> Result<Option<Score>> {
    let (cell, is_adjustment) = match (score, adjustment) {
        ("", "") => return Ok(None),
        ("", adjustment) => (adjustment, true),
        (score, "") => (score, score.starts_with(['+', '-', '−'])),
        _ => {
            return Err(
                Diagnostic::input("this row has both a score and an adjustment")
                    .fix("keep one of them"),
            );
        }
    };
    match csv_table::number(cell).filter(|number| number.abs() <= max_score * 2.0) {
        Some(number) if is_adjustment => Ok(Some(Score::Adjusted(number))),
        Some(number) => Ok(Some(Score::Set(number))),
        None => {
            let worth = text::number(max_score, 2);
            Err(
                Diagnostic::input(format!("`{cell}` can't be the score")).fix(format!(
                    "give a number, or +5 or -5 to adjust the mark; the problem is worth {worth}"
                )),
            )
        }
    }
}

fn find_student(who: &str, gradebook: &Gradebook) -> Result<usize> {
    let names_of = |index: usize| {
        let student = &gradebook.students[index];
        let aliases = gradebook
            .roster_entry(index)
            .into_iter()
            .flat_map(|entry| &entry.aliases);
        [&student.name, &student.download_name]
            .into_iter()
            .chain(&student.site_id)
            .chain(aliases)
    };
    let students = 0..gradebook.students.len();
    let mut found = Vec::new();
    if !who.is_empty() {
        found.extend(
            students
                .clone()
                .filter(|&index| names_of(index).any(|name| name == who)),
        );
    }
    let squashed = names::squash(who);
    if found.is_empty() && !squashed.is_empty() {
        found.extend(
            students.filter(|&index| names_of(index).any(|name| names::squash(name) == squashed)),
        );
    }
    match found[..] {
        [student] => Ok(student),
        [] => {
            let known = gradebook
                .students
                .iter()
                .map(|student| student.name.as_str());
            let fix = match text::closest(who, known) {
                Some(name) => format!("did you mean `{name}`?"),
                None => "use a name or id from grades.csv".into(),
            };
            Err(Diagnostic::input(format!("no student is called `{who}`")).fix(fix))
        }
        _ => Err(
            Diagnostic::input(format!("{} students are called `{who}`", found.len()))
                .fix("use their id"),
        ),
    }
}

fn find_problem(name: &str, assignment: &Assignment) -> Result<usize> {
    if name.is_empty() && assignment.problems.len() == 1 {
        return Ok(0);
    }
    assignment.problem_called(name).ok_or_else(|| {
        let known: Vec<&str> = assignment
            .problems
            .iter()
            .map(|problem| &*problem.name)
            .collect();
        Diagnostic::input(format!("no problem is called `{name}`"))
            .fix(format!("name one of: {}", known.join(", ")))
    })
}

fn find_file(pattern: &str, student: &Student) -> Result<Option<usize>> {
    if pattern.is_empty() {
        return Ok(None);
    }
    let paths: Vec<&str> = student.files.iter().map(|file| &*file.path).collect();
    let exact = paths.iter().position(|&path| path == pattern);
    let matching = (0..paths.len()).filter(|&file| names::glob(pattern, paths[file]));
    match exact.or_else(|| only(matching)) {
        Some(file) => Ok(Some(file)),
        None => {
            let message = format!("`{pattern}` does not name one source file of this student");
            Err(Diagnostic::input(message).fix(format!("name one of: {}", paths.join(", "))))
        }
    }
}
