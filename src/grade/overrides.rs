//! The teacher's own decisions: a score with its reason, or the file to judge.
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

pub struct Override {
    pub score: Option<f64>,
    pub reason: String,
    /// An index into the student's files.
    pub file: Option<usize>,
}

pub type Overrides = HashMap<MarkId, Override>;

pub fn read(path: &Path, gradebook: &Gradebook) -> Result<Overrides> {
    let is_header = |header: &[String], _: &Row| {
        csv_table::column(header, &STUDENT_COLUMNS).is_some()
            && csv_table::column(header, &["score", "file"]).is_some()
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
    Ok(overrides)
}

fn read_row(table: &CsvTable, row: &Row, gradebook: &Gradebook) -> Result<(MarkId, Override)> {
    let cell = |title: &str| table.cell(row, &[title]);
    let who = STUDENT_COLUMNS
        .into_iter()
        .map(cell)
        .find(|who| !who.is_empty());
    let student = find_student(who.unwrap_or_default(), gradebook)?;
    let problem = find_problem(cell("problem"), &gradebook.assignment)?;

    let max_score = gradebook.assignment.problems[problem].max_score;
    let score =
        csv_table::number(cell("score")).filter(|score| (0.0..=max_score * 2.0).contains(score));
    let names_only_a_file = cell("score").is_empty() && !cell("file").is_empty();
    if score.is_none() && !names_only_a_file {
        let worth = text::number(max_score, 2);
        return Err(
            Diagnostic::input(format!("`{}` can't be the score", cell("score")))
                .fix(format!("give a number; the problem is worth {worth}")),
        );
    }
    if score.is_some() && cell("reason").is_empty() {
        return Err(
            Diagnostic::input("this override has no reason").fix("say why in the column `reason`")
        );
    }
    let decision = Override {
        score,
        reason: text::escape(cell("reason").as_bytes()),
        file: find_file(cell("file"), &gradebook.students[student])?,
    };
    Ok((MarkId { student, problem }, decision))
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
