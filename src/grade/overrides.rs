//! The teacher's own decisions: a score or an adjustment with its reason, the file to judge,
//! points under the rubric's headings, or a comment for the student.
//!
//! cairn creates `overrides.csv`, and never changes it once anybody has written in it.
//! A row that can't be applied stops the run, so that no decision is dropped in silence.

use std::collections::{HashMap, HashSet};
use std::path::Path;

use super::assignment::Assignment;
use super::csv_table::{self, CsvTable, CsvWriter, Row};
use super::gradebook::Gradebook;
use super::mark::{MarkId, MarkStatus};
use super::names::{self, only};
use super::override_columns::{ADJUSTMENT, COMMENT, OTHERS, STUDENT};
use super::student::Student;
use super::student_lookup::StudentLookup;
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::text;

pub const HEADER: &str = "student,problem,score,reason,file\n";
/// What follows the headings in a file that is laid out for a rubric.
const SHEET_COLUMNS: [&str; 5] = ["comment", "adjustment", "score", "reason", "file"];

#[derive(Clone, Copy)]
pub enum Score {
    Set(f64),
    /// Added to what the tests and any late penalty leave.
    Adjusted(f64),
}

pub struct Override {
    pub score: Option<Score>,
    /// Under each heading of the problem's rubric.
    pub points: Vec<Option<f64>>,
    pub reason: String,
    /// For the student to read.
    pub comment: String,
    /// An index into the student's files.
    pub file: Option<usize>,
}

pub type Overrides = HashMap<MarkId, Override>;

/// Also gives a note of any columns that are not used.
pub fn read(path: &Path, gradebook: &Gradebook) -> Result<(Overrides, Option<String>)> {
    let headings = headings(&gradebook.assignment);
    let titles: Vec<String> = headings.iter().map(|name| names::squash(name)).collect();
    let titles: Vec<&str> = titles.iter().map(String::as_str).collect();
    let decisions = [&["score", "file"][..], &ADJUSTMENT, &COMMENT, &titles].concat();
    let is_header = |header: &[String], _: &Row| {
        csv_table::column(header, &STUDENT).is_some()
            && csv_table::column(header, &decisions).is_some()
    };
    let Some(table) = CsvTable::read(path, is_header)? else {
        return Err(Diagnostic::input("the overrides have no header")
            .in_file(path)
            .fix(format!("make the first row `{}`", HEADER.trim_end())));
    };
    let students = StudentLookup::new(&gradebook.students, gradebook.roster.as_ref());
    let mut overrides = Overrides::new();
    for row in &table.rows {
        // A row for the rubric that is still to be filled in.
        let is_empty = |title: &&str| table.cell(row, &[title]).is_empty();
        if !titles.is_empty() && decisions.iter().chain(&["reason"]).all(is_empty) {
            continue;
        }
        let (id, decision) = read_row(&table, row, &students, gradebook)
            .map_err(|error| table.locate(row, error))?;
        if overrides.insert(id, decision).is_some() {
            let error = Diagnostic::input("a second override for the same student and problem");
            return Err(table.locate(row, error.fix("keep one of the two rows")));
        }
    }
    let is_used = |column: usize| {
        table.is_any_of(column, &STUDENT)
            || table.is_any_of(column, &OTHERS)
            || table.is_any_of(column, &titles)
            || [table.column(&ADJUSTMENT), table.column(&COMMENT)].contains(&Some(column))
    };
    Ok((overrides, table.unused_columns(is_used)))
}

/// Gives a file that nobody has written in yet a column for each heading, and a row for each piece of work.
pub fn lay_out_rubric(path: &Path, gradebook: &Gradebook) -> Result<()> {
    let headings = headings(&gradebook.assignment);
    if headings.is_empty() || text::read(path, 16 * MIB)? != HEADER {
        return Ok(());
    }
    let header = [
        &["student", "student_id", "problem"],
        &headings[..],
        &SHEET_COLUMNS,
    ]
    .concat();
    let students = StudentLookup::new(&gradebook.students, gradebook.roster.as_ref());
    let mut bytes = Vec::new();
    let mut write = || {
        let mut table = CsvWriter::for_spreadsheet(&mut bytes)?;
        table.row(&header)?;
        for (id, mark) in gradebook.marks() {
            if mark.status == MarkStatus::Missing {
                continue;
            }
            // The id of one student may be the name of another.
            let is_theirs = |who: &&str| students.matches(who) == [id.student];
            let mut cells = vec![
                &*gradebook.students[id.student].name,
                gradebook
                    .student_id(id.student)
                    .filter(is_theirs)
                    .unwrap_or_default(),
                &gradebook.assignment.problems[id.problem].name,
            ];
            cells.resize(header.len(), "");
            table.row(cells)?;
        }
        table.finish()
    };
    write().or_input("write", path)?;
    write_atomically(path, &bytes)
}

/// The headings of every problem's rubric, each once.
fn headings(assignment: &Assignment) -> Vec<&str> {
    let all = assignment
        .problems
        .iter()
        .flat_map(|problem| &problem.rubric.headings);
    let mut seen = HashSet::new();
    all.map(|heading| heading.name.as_str())
        .filter(|name| seen.insert(names::squash(name)))
        .collect()
}

fn read_row(
    table: &CsvTable,
    row: &Row,
    students: &StudentLookup,
    gradebook: &Gradebook,
) -> Result<(MarkId, Override)> {
    let cell = |title: &str| table.cell(row, &[title]);
    let mut names = STUDENT.into_iter().map(cell).filter(|who| !who.is_empty());
    let who = names.next().unwrap_or_default();
    let student = students.find(who)?;
    let is_another = |name: &&str| students.find(name).is_ok_and(|other| other != student);
    if let Some(other) = names.find(is_another) {
        let message = format!("`{who}` and `{other}` are two different students");
        return Err(Diagnostic::input(message).fix("correct one of them"));
    }
    let problem = find_problem(cell("problem"), &gradebook.assignment)?;

    let max_score = gradebook.assignment.problems[problem].max_score;
    let decision = Override {
        score: read_score(cell("score"), table.cell(row, &ADJUSTMENT), max_score)?,
        points: read_points(table, row, &gradebook.assignment, problem)?,
        reason: text::escape(cell("reason").as_bytes()),
        comment: text::escape(table.cell(row, &COMMENT).as_bytes()),
        file: find_file(cell("file"), &gradebook.students[student])?,
    };
    let has_points = decision.points.iter().any(Option::is_some);
    if has_points && matches!(decision.score, Some(Score::Set(_))) {
        return Err(
            Diagnostic::input("this row has both a score and points for the rubric")
                .cause("a score is the whole mark, so the points would not count")
                .fix("keep one of them, or use `adjustment` in place of `score`"),
        );
    }
    if !has_points
        && decision.score.is_none()
        && decision.file.is_none()
        && decision.comment.is_empty()
    {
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

fn read_points(
    table: &CsvTable,
    row: &Row,
    assignment: &Assignment,
    problem: usize,
) -> Result<Vec<Option<f64>>> {
    let problem = &assignment.problems[problem];
    let mut points = vec![None; problem.rubric.headings.len()];
    for name in headings(assignment) {
        let cell = table.cell(row, &[&names::squash(name)]);
        if cell.is_empty() {
            continue;
        }
        let Some(index) = problem.rubric.position(name) else {
            let message = format!("the rubric of `{}` has no heading `{name}`", problem.name);
            return Err(Diagnostic::input(message).fix("leave that cell empty"));
        };
        let most = problem.rubric.headings[index].max_points;
        let out_of = cell
            .split_once('/')
            .filter(|(_, whole)| csv_table::number(whole.trim()) == Some(most));
        let number = csv_table::number(out_of.map_or(cell, |(part, _)| part.trim()));
        let Some(number) = number.filter(|number| (0.0..=most).contains(number)) else {
            let most = text::number(most, 2);
            return Err(Diagnostic::input(format!("`{cell}` can't be the points for `{name}`"))
                .fix(format!("give a number from 0 to {most}; a bonus or a deduction goes in `adjustment`")));
        };
        points[index] = Some(number);
    }
    Ok(points)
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
