//! The worksheet that Moodle imports: the teacher's own with the grades filled in, or a new one.
//!
//! Moodle skips, without an error, a grade that is empty, above the maximum, not on the
//! scale, locked, or changed there since the date in the worksheet.

use std::io::{self, Write};

use super::model::{ClassTotals, StudentTotal};
use super::moodle::{self, PARTICIPANT, TABLE_FILE};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::grade::csv_table::{self, CsvTable, CsvWriter, Row};
use crate::grade::mark::rounded;
use crate::grade::names;

const TEAM_WORDS: [&str; 7] = [
    "group", "team", "gruppe", "groupe", "grupo", "gruppo", "equipe",
];

/// Fails unless `bounds` is empty, or has a rising share for each step of the worksheet's scale.
pub fn check_scale(worksheet: Option<&CsvTable>, bounds: &[f64]) -> Result<()> {
    if bounds.is_empty() {
        return Ok(());
    }
    let Some(values) = worksheet.and_then(moodle::scale) else {
        return Err(
            Diagnostic::input("--scale is only for a Moodle worksheet that has a scale")
                .fix("give that worksheet as --roster, or leave out --scale"),
        );
    };
    if bounds.len() + 1 == values.len() && bounds.is_sorted() {
        return Ok(());
    }
    let message = format!("--scale does not fit the scale {}", values.join(", "));
    Err(Diagnostic::input(message).fix(format!(
        "give {}, rising: the least total for each value but the lowest",
        text::count(values.len() - 1, "percentage")
    )))
}

/// Fills in the teacher's own worksheet if there is one, since Moodle expects its translated titles.
pub fn write_table(totals: &ClassTotals, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvWriter::for_spreadsheet(out)?;
    match Worksheet::of(totals) {
        Some(worksheet) => worksheet.fill(&mut table)?,
        None => write_new_worksheet(totals, &mut table)?,
    }
    table.finish()
}

pub fn notes(totals: &ClassTotals) -> Vec<String> {
    let mut notes = Vec::new();
    let mut note = |words: &str, test: &dyn Fn(&StudentTotal) -> bool| {
        let students = totals.students.iter().filter(|it| test(it));
        if let Some(names) = names::first_few(students.map(|it| it.name)) {
            notes.push(format!("{TABLE_FILE} {words}: {names}"));
        }
    };
    note(
        "cuts totals above the maximum, which Moodle would skip",
        &|it| it.share > 1.0,
    );
    if let Some(worksheet) = Worksheet::of(totals) {
        note("has no row for", &|it| it.roster_row.is_none());
        note("can't change a locked grade", &|it| worksheet.locks(it));
        note(
            "gives no value of the scale for a partial total until --scale says where each begins, such as --scale 50%",
            &|it| it.roster_row.is_some() && worksheet.grade(it.share).is_none(),
        );
        notes.extend(worksheet.scaling());
    } else {
        note("leaves out what has no participant's number", &|it| {
            participant(it).is_none()
        });
        notes.push(format!(
            "{TABLE_FILE} is out of {} and is right only if nobody worked in a team; \
             give Moodle's grading worksheet as --roster to be sure",
            text::number(totals.points, 2)
        ));
    }
    notes.push(format!(
        "to replace earlier grades with {TABLE_FILE}, tick \"Allow updating records that have been \
         modified more recently in Moodle than in the spreadsheet\""
    ));
    notes
}

struct Worksheet<'a> {
    totals: &'a ClassTotals<'a>,
    table: &'a CsvTable,
    grade_column: usize,
    maximum_column: Option<usize>,
    scale: Option<Vec<&'a str>>,
}

impl<'a> Worksheet<'a> {
    fn of(totals: &'a ClassTotals<'a>) -> Option<Self> {
        let table = totals.export?;
        Some(Self {
            totals,
            table,
            grade_column: moodle::grade_column(table)?,
            maximum_column: moodle::maximum_column(table),
            scale: moodle::scale(table),
        })
    }

    fn row_of(&self, student: &StudentTotal) -> Option<&'a Row> {
        Some(&self.table.rows[student.roster_row?])
    }

    fn locks(&self, student: &StudentTotal) -> bool {
        self.row_of(student)
            .is_some_and(|row| self.table.cell(row, &["gradecanbechanged"]) == "No")
    }

    /// Every row has the same, so one damaged cell changes no grade.
    fn maximum(&self) -> Option<f64> {
        let column = self.maximum_column?;
        let mut cells = self.table.rows.iter().map(|row| row.get(column));
        cells.find_map(csv_table::number)
    }

    /// Says so if the grades are not out of the assignment's own points, or may not be.
    fn scaling(&self) -> Option<String> {
        if self.scale.is_some() {
            return None;
        }
        match self.maximum() {
            Some(maximum) if maximum == self.totals.points => None,
            Some(maximum) => Some(format!(
                "{TABLE_FILE} is scaled to the worksheet's maximum of {}",
                text::number(maximum, 2)
            )),
            None => Some(format!(
                "the worksheet gives no maximum, so {TABLE_FILE} is out of {}; --points changes that",
                text::number(self.totals.points, 2)
            )),
        }
    }

    /// `None` where only the teacher can say which value of a scale it earns.
    fn grade(&self, share: f64) -> Option<String> {
        let Some(values) = &self.scale else {
            let maximum = self.maximum().unwrap_or(self.totals.points);
            return Some(text::number(share.min(1.0) * maximum, 2));
        };
        let share = rounded(share * 100.0);
        let value = match self.totals.scale {
            [] if share <= 0.0 => values.first(),
            [] if share >= 100.0 => values.last(),
            [] => None,
            bounds => values.get(bounds.partition_point(|bound| rounded(bound * 100.0) <= share)),
        };
        value.map(|&value| value.to_owned())
    }

    /// Every cell but the grades stays as it is, since Moodle stores changed comments.
    fn fill(&self, out: &mut CsvWriter) -> io::Result<()> {
        let mut shares = vec![None; self.table.rows.len()];
        for student in &self.totals.students {
            if let Some(row) = student.roster_row {
                shares[row] = Some(student.share);
            }
        }
        out.unescaped_row(&self.table.header)?;
        for (row, share) in self.table.rows.iter().zip(shares) {
            let mut cells: Vec<String> = row.cells.iter().map(str::to_owned).collect();
            cells.resize(self.table.header.len(), String::new());
            if let Some(grade) = share.and_then(|share| self.grade(share)) {
                cells[self.grade_column] = grade;
            }
            out.unescaped_row(&cells)?;
        }
        Ok(())
    }
}

/// A team's number would be taken for some participant's.
fn participant<'a>(student: &StudentTotal<'a>) -> Option<&'a str> {
    let words = names::words(student.download_name);
    let is_team = words.iter().any(|word| TEAM_WORDS.contains(&word.as_str()));
    student.site_id.filter(|_| !is_team)
}

fn write_new_worksheet(totals: &ClassTotals, table: &mut CsvWriter) -> io::Result<()> {
    table.row([
        "Identifier",
        "Full name",
        "Grade",
        "Maximum Grade",
        "Last modified (grade)",
    ])?;
    let maximum = text::number(totals.points, 4);
    for student in &totals.students {
        if let Some(id) = participant(student) {
            let grade = text::number(rounded(student.share.min(1.0) * totals.points), 2);
            table.row([
                &format!("{PARTICIPANT} {id}"),
                student.name,
                &grade,
                &maximum,
                "-",
            ])?;
        }
    }
    Ok(())
}
