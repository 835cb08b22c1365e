//! The teacher's own decisions: a score with its reason, or the file to judge.
//!
//! cairn creates `overrides.csv` empty and never writes to it again. A row that
//! can't be applied stops the run, so that no decision is dropped in silence.

use std::collections::HashMap;
use std::path::Path;

use super::assignment::Assignment;
use super::names;
use super::roster::Roster;
use super::sheet::{self, Row, Sheet};
use super::student::Student;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub const HEADER: &str = "student,problem,score,reason,file\n";

pub struct Override {
    pub score: Option<f64>,
    pub reason: String,
    /// An index into the student's files.
    pub file: Option<usize>,
}

/// By student and problem.
pub type Overrides = HashMap<(usize, usize), Override>;

pub fn read(
    path: &Path,
    assignment: &Assignment,
    students: &[Student],
    roster: Option<&Roster>,
) -> Result<Overrides> {
    const WHO: [&str; 4] = ["student", "name", "studentid", "id"];
    let has = |header: &[String], titles: &[&str]| sheet::column(header, titles).is_some();
    let Some(sheet) = Sheet::read(path, |header, _| {
        has(header, &WHO) && has(header, &["score", "file"])
    })?
    else {
        return Err(Diagnostic::input("the overrides have no header")
            .in_file(path)
            .fix(format!("make the first row `{}`", HEADER.trim_end())));
    };
    let mut overrides = Overrides::new();
    for row in &sheet.rows {
        let cell = |title: &str| row.get(sheet.column(&[title]));
        let who = ["studentid", "id", "student", "name"]
            .map(cell)
            .into_iter()
            .find(|who| !who.is_empty());
        let student = find_student(&sheet, row, who.unwrap_or_default(), students, roster)?;
        let task = find_task(&sheet, row, cell("problem"), assignment)?;
        let most = assignment.tasks[task].max_score;
        let score = sheet::number(cell("score")).filter(|score| (0.0..=most * 2.0).contains(score));
        let fault = |message: String, fix: &str| Err(sheet.fault(row, message).fix(fix));
        if score.is_none() && (!cell("score").is_empty() || cell("file").is_empty()) {
            let fix = format!(
                "give a number; the problem is worth {}",
                text::number(most, 2)
            );
            return fault(format!("`{}` can't be the score", cell("score")), &fix);
        } else if score.is_some() && cell("reason").is_empty() {
            return fault(
                "this override has no reason".into(),
                "say why in the column `reason`",
            );
        }
        let files = &students[student].files;
        let exact = files.iter().position(|file| file.path == cell("file"));
        let mut fitting = (0..files.len()).filter(|&at| names::glob(cell("file"), &files[at].path));
        let file = exact.or(fitting.next().filter(|_| fitting.next().is_none()));
        if file.is_none() && !cell("file").is_empty() {
            let paths: Vec<&str> = files.iter().map(|file| file.path.as_str()).collect();
            let fix = format!("name one of: {}", paths.join(", "));
            return fault(
                format!(
                    "`{}` does not name one source file of this student",
                    cell("file")
                ),
                &fix,
            );
        }
        let reason = text::escape(cell("reason").as_bytes());
        if overrides
            .insert(
                (student, task),
                Override {
                    score,
                    reason,
                    file,
                },
            )
            .is_some()
        {
            return fault(
                "a second override for the same student and problem".into(),
                "keep one of the two rows",
            );
        }
    }
    Ok(overrides)
}

fn find_student(
    sheet: &Sheet,
    row: &Row,
    who: &str,
    students: &[Student],
    roster: Option<&Roster>,
) -> Result<usize> {
    let called = |same: &dyn Fn(&str) -> bool| -> Vec<usize> {
        let fits = |student: &Student| {
            let aliases = roster
                .zip(student.row)
                .into_iter()
                .flat_map(|(roster, row)| &roster.people[row].aliases);
            [&student.name, &student.given_name]
                .into_iter()
                .chain(&student.site_id)
                .chain(aliases)
                .any(|it| same(it))
        };
        (0..students.len())
            .filter(|&at| !who.is_empty() && fits(&students[at]))
            .collect()
    };
    let (mut found, squashed) = (called(&|name| name == who), names::squash(who));
    if found.is_empty() && !squashed.is_empty() {
        found = called(&|name| names::squash(name) == squashed);
    }
    match found[..] {
        [student] => Ok(student),
        [] => {
            let near = text::closest(who, students.iter().map(|student| student.name.as_str()));
            let fix = near.map_or("use a name or id from grades.csv".into(), |name| {
                format!("did you mean `{name}`?")
            });
            Err(sheet
                .fault(row, format!("no student is called `{who}`"))
                .fix(fix))
        }
        _ => Err(sheet
            .fault(row, format!("{} students are called `{who}`", found.len()))
            .fix("use their id")),
    }
}

fn find_task(sheet: &Sheet, row: &Row, name: &str, assignment: &Assignment) -> Result<usize> {
    let found = if name.is_empty() && assignment.tasks.len() == 1 {
        Some(0)
    } else {
        assignment.task_called(name)
    };
    found.ok_or_else(|| {
        let names: Vec<&str> = assignment
            .tasks
            .iter()
            .map(|task| task.name.as_str())
            .collect();
        sheet
            .fault(row, format!("no problem is called `{name}`"))
            .fix(format!("name one of: {}", names.join(", ")))
    })
}
