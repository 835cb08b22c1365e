//! Moodle: the names in its bulk download, and its grading worksheet, which we read and fill in.
//!
//! A worksheet's titles are in the teacher's language, so its columns are also found by position.

use std::collections::HashSet;
use std::io::{self, Write};

use super::model::{ClassTotals, DownloadName, SiteColumns, is_id};
use crate::base::text;
use crate::grade::csv_table::{self, CsvTable, CsvWriter, Row};
use crate::grade::mark::rounded;
use crate::grade::names;

pub const TABLE_FILE: &str = "moodle.csv";
/// What a text entry is downloaded as.
pub const TYPED_FILE: &str = "onlinetext.html";
const PARTICIPANT: &str = "Participant";

pub fn is_download(names: &[&str]) -> bool {
    names.iter().any(|name| parse_name(name).is_some())
}

/// Reads `Full Name_ID_assignsubmission_PLUGIN[_FILE]`.
pub fn parse_name(name: &str) -> Option<DownloadName<'_>> {
    let (owner, rest) = name.split_once("_assignsubmission_")?;
    let (student, id) = owner.rsplit_once('_').filter(|&(_, id)| is_id(id))?;
    let is_anonymous = student == PARTICIPANT;
    Some(DownloadName {
        student: if is_anonymous {
            format!("{PARTICIPANT} {id}")
        } else {
            student.to_owned()
        },
        id,
        late: false,
        upload_number: None,
        file: rest
            .split_once('_')
            .map_or("", |(_plugin, file)| file)
            .to_owned(),
    })
}

/// The number in `Participant 17`, in any language.
fn participant_number(cell: &str) -> Option<&str> {
    let word = cell.trim_end_matches(|c: char| c.is_ascii_digit());
    let number = &cell[word.len()..];
    (word.starts_with(char::is_alphabetic) && !number.is_empty()).then_some(number)
}

pub fn has_worksheet_shape(header: &[String], row: &Row) -> bool {
    header.len() > 6 && participant_number(row.get(0)).is_some()
}

pub fn is_worksheet(table: &CsvTable) -> bool {
    table
        .rows
        .iter()
        .any(|row| table.cell(row, &["identifier"]).starts_with(PARTICIPANT))
}

/// A translated worksheet is known by its shape, and by holding a number from the download.
pub fn is_translated_worksheet(table: &CsvTable, download_ids: &HashSet<&str>) -> bool {
    let mut numbers = table
        .rows
        .iter()
        .filter_map(|row| participant_number(row.get(0)));
    table
        .rows
        .iter()
        .all(|row| has_worksheet_shape(&table.header, row))
        && numbers.any(|number| download_ids.contains(number))
}

pub fn read_roster_row<'a>(table: &CsvTable, row: &'a Row) -> SiteColumns<'a> {
    let identifier = table.column(&["identifier"]);
    let label = row.get(identifier.unwrap_or(0));
    SiteColumns {
        id: participant_number(label),
        label: Some(label),
        name: identifier.is_none().then(|| row.get(1)),
        late: names::words(table.cell(row, &["status"])).contains(&"late".into()),
    }
}

/// Fills in the teacher's own worksheet if there is one, since Moodle expects its translated titles.
pub fn write_table(totals: &ClassTotals, out: &mut dyn Write) -> io::Result<()> {
    let mut table = CsvWriter::for_spreadsheet(out)?;
    if let Some(worksheet) = totals.export
        && let Some(grade_column) = grade_column(worksheet)
    {
        fill_worksheet(totals, worksheet, grade_column, &mut table)?;
    } else {
        write_new_worksheet(totals, &mut table)?;
    }
    table.finish()
}

/// In any language, it is the last column that is all numbers.
fn maximum_column(worksheet: &CsvTable) -> Option<usize> {
    let is_numeric = |&column: &usize| {
        worksheet
            .rows
            .iter()
            .all(|row| csv_table::number(row.get(column)).is_some())
    };
    worksheet
        .column(&["maximumgrade"])
        .or_else(|| (2..worksheet.header.len()).rfind(is_numeric))
}

fn grade_column(worksheet: &CsvTable) -> Option<usize> {
    worksheet
        .column(&["grade"])
        .or_else(|| maximum_column(worksheet)?.checked_sub(1))
}

fn fill_worksheet(
    totals: &ClassTotals,
    worksheet: &CsvTable,
    grade_column: usize,
    table: &mut CsvWriter,
) -> io::Result<()> {
    let mut shares = vec![None; worksheet.rows.len()];
    for student in &totals.students {
        if let Some(row) = student.roster_row {
            shares[row] = Some(student.share);
        }
    }
    let maximum_column = maximum_column(worksheet);
    table.row(&worksheet.header)?;
    for (row, share) in worksheet.rows.iter().zip(shares) {
        let mut cells: Vec<String> = row.cells.iter().map(str::to_owned).collect();
        cells.resize(worksheet.header.len(), String::new());
        if let Some(share) = share {
            let maximum = maximum_column.and_then(|column| csv_table::number(row.get(column)));
            // Moodle skips a grade above the maximum without a word.
            cells[grade_column] =
                text::number(share.min(1.0) * maximum.unwrap_or(totals.points), 2);
        }
        table.row(cells)?;
    }
    Ok(())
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
        if let Some(id) = student.site_id {
            let grade = text::number(rounded(student.share * totals.points), 2);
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_taken_apart() {
        for (name, expected) in [
            ("Zoë B_17_assignsubmission_file_", ("Zoë B", "17", "")),
            (
                "Zoë B_17_assignsubmission_file_my_sol.py",
                ("Zoë B", "17", "my_sol.py"),
            ),
            (
                "Participant_9_assignsubmission_onlinetext",
                ("Participant 9", "9", ""),
            ),
        ] {
            let name = parse_name(name).unwrap();
            assert_eq!((&*name.student, name.id, &*name.file), expected);
            assert!(!name.late);
        }
    }
}
