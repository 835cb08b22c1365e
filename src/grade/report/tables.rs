//! The CSV files: for a spreadsheet, for Canvas and for Moodle.
//!
//! Every cell goes through [`text::escape_csv_cell`], since students choose their own names.

use std::io::{self, Write};

use super::notes;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::grade::{Book, Draft, Layout, Roster, names, sheet_number};

pub fn write_all(book: &Book, draft: &mut Draft) -> Result<()> {
    draft.write("grades.csv", |out| {
        grades(book, Table::for_spreadsheet(out)?)
    })?;
    draft.write("totals.csv", |out| {
        totals(book, Table::for_spreadsheet(out)?)
    })?;
    let export = |kind| book.roster.as_ref().filter(|roster| roster.kind == kind);
    match export(Layout::Moodle) {
        Some(sheet) => draft.write("moodle.csv", |out| {
            filled_worksheet(book, sheet, Table::for_spreadsheet(out)?)
        }),
        None if book.layout == Layout::Moodle => draft.write("moodle.csv", |out| {
            new_worksheet(book, Table::for_spreadsheet(out)?)
        }),
        None => draft.write("canvas.csv", |out| {
            canvas(book, export(Layout::Canvas), Table::new(out))
        }),
    }
}

struct Table<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> Table<'a> {
    fn new(out: &'a mut dyn Write) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(out))
    }

    /// Without the mark, Excel reads UTF-8 as a legacy encoding.
    fn for_spreadsheet(out: &'a mut dyn Write) -> io::Result<Self> {
        out.write_all(text::UTF8_BOM)?;
        Ok(Self::new(out))
    }

    fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        Ok(self.0.write_record(
            cells
                .into_iter()
                .map(|cell| text::escape_csv_cell(cell.as_ref())),
        )?)
    }
}

fn number(value: Option<f64>) -> String {
    value
        .map(|value| text::number(value, 4))
        .unwrap_or_default()
}

fn yes_or_no(truth: bool) -> &'static str {
    if truth { "yes" } else { "no" }
}

fn grades(book: &Book, mut table: Table) -> io::Result<()> {
    let header = "student student_id problem verdict score max_score status late judged_score weight language \
                  passed tests files note";
    table.row(header.split(' '))?;
    for (at, which, mark) in book.marks() {
        let (student, task) = (&book.students[at], &book.assignment.tasks[which]);
        let judgement = book.record(mark).map(|record| record.judgement);
        let passed = judgement.as_ref().map(|it| {
            it.tests
                .iter()
                .filter(|test| test.verdict.is_accepted())
                .count()
        });
        let files: Vec<&str> = mark
            .files
            .iter()
            .map(|&file| &*student.files[file].path)
            .collect();
        let lost = student
            .skipped
            .iter()
            .filter(|file| file.is_loss_for(which) && mark.trouble.is_none());
        let notes: Vec<String> = notes(mark)
            .into_iter()
            .chain(lost.map(|it| format!("`{}` {}", it.path, it.why)))
            .collect();
        table.row([
            student.name.as_str(),
            book.id(at).unwrap_or_default(),
            &task.name,
            mark.verdict.map_or("", |verdict| verdict.code()),
            &number(mark.score),
            &number(Some(task.max_score)),
            mark.status.word(),
            yes_or_no(student.late),
            &number(mark.judged),
            &number(Some(task.weight)),
            judgement
                .as_ref()
                .map_or("", |judgement| &judgement.language),
            &number(passed.map(|passed| passed as f64)),
            &number(
                judgement
                    .as_ref()
                    .map(|judgement| judgement.total_tests as f64),
            ),
            &files.join(" "),
            &notes
                .join(". ")
                .split_whitespace()
                .collect::<Vec<_>>()
                .join(" "),
        ])?;
    }
    table.0.flush()
}

fn totals(book: &Book, mut table: Table) -> io::Result<()> {
    let problems = book.assignment.tasks.iter().map(|task| task.name.as_str());
    table.row(
        ["student", "student_id", "total", "max_total", "late"]
            .into_iter()
            .chain(problems),
    )?;
    for (at, student) in book.students.iter().enumerate() {
        let (total, most) = (number(book.total(at)), number(Some(book.assignment.points)));
        let own = [
            &student.name,
            book.id(at).unwrap_or_default(),
            &total,
            &most,
            yes_or_no(student.late),
        ];
        table.row(
            own.map(str::to_owned)
                .into_iter()
                .chain(book.marks_of(at).iter().map(|mark| number(mark.score))),
        )?;
    }
    table.0.flush()
}

/// Students with no total are left out: to Canvas, an empty cell erases a grade.
fn canvas(book: &Book, export: Option<&Roster>, mut table: Table) -> io::Result<()> {
    const WHO: [&str; 5] = ["Student", "ID", "SIS User ID", "SIS Login ID", "Section"];
    let (mut title, mut points) = (book.assignment.title.as_str(), book.assignment.points);
    let is_ours = |column: &String| {
        column
            .rsplit_once(" (")
            .is_some_and(|(it, _)| names::squash(it) == names::squash(title))
    };
    if let Some(Roster { sheet, .. }) = export
        && let Some(column) = sheet.header.iter().position(is_ours)
    {
        let maxima = sheet
            .rows
            .iter()
            .find(|row| row.get(sheet.column(&["student"])) == "Points Possible");
        title = &sheet.header[column];
        points = maxima
            .and_then(|row| sheet_number(row.get(Some(column))))
            .unwrap_or(points);
    }
    table.row(WHO.into_iter().chain([title]))?;
    table.row(["Points Possible", "", "", "", "", &number(Some(points))])?;
    for (at, student) in book.students.iter().enumerate() {
        let Some(share) = book.share(at) else {
            continue;
        };
        let who = match (export, book.person(at)) {
            (Some(Roster { sheet, .. }), Some(person)) => {
                WHO.map(|title| sheet.rows[person.row].get(sheet.column(&[&names::squash(title)])))
            }
            (_, person) => {
                let site_id = student
                    .site_id
                    .as_deref()
                    .filter(|_| !student.given_name.starts_with("anon "));
                let own_id = person
                    .and_then(|person| person.id.as_deref())
                    .filter(|&id| Some(id) != site_id);
                [
                    &student.name,
                    site_id.unwrap_or_default(),
                    own_id.unwrap_or_default(),
                    "",
                    "",
                ]
            }
        };
        table.row(
            who.into_iter()
                .chain([text::number(share * points, 2).as_str()]),
        )?;
    }
    table.0.flush()
}

fn new_worksheet(book: &Book, mut table: Table) -> io::Result<()> {
    table.row([
        "Identifier",
        "Full name",
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
    ])?;
    let most = number(Some(book.assignment.points));
    for (at, student) in book.students.iter().enumerate() {
        if let (Some(id), Some(total)) = (&student.site_id, book.total(at)) {
            table.row([
                &format!("Participant {id}"),
                &student.name,
                &text::number(total, 2),
                &most,
                "-",
            ])?;
        }
    }
    table.0.flush()
}

/// The teacher's own worksheet with its grades filled in, since Moodle knows columns by their translated titles.
fn filled_worksheet(book: &Book, roster: &Roster, mut table: Table) -> io::Result<()> {
    let sheet = &roster.sheet;
    // In any language, the maximum is the last column that is all numbers, and the grade is before it.
    let all_numbers = |&column: &usize| {
        sheet
            .rows
            .iter()
            .all(|row| sheet_number(row.get(Some(column))).is_some())
    };
    let maximum = sheet
        .column(&["maximumgrade"])
        .or_else(|| (2..sheet.header.len()).rfind(all_numbers));
    let Some(grade) = sheet
        .column(&["grade"])
        .or(maximum.map(|maximum| maximum - 1))
    else {
        return new_worksheet(book, table);
    };
    let mut shares = vec![None; sheet.rows.len()];
    for at in 0..book.students.len() {
        book.person(at)
            .into_iter()
            .for_each(|person| shares[person.row] = book.share(at));
    }
    table.row(&sheet.header)?;
    for (row, share) in sheet.rows.iter().zip(shares) {
        let most = sheet_number(row.get(maximum)).unwrap_or(book.assignment.points);
        // Moodle skips a grade above the maximum without a word.
        let filled = share.map(|share: f64| text::number(share.min(1.0) * most, 2));
        let cell = |column| {
            filled
                .as_deref()
                .filter(|_| column == grade)
                .or(row.cells.get(column))
                .unwrap_or("")
        };
        table.row((0..sheet.header.len()).map(cell))?;
    }
    table.0.flush()
}
