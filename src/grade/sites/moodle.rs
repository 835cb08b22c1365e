//! Moodle: the names in its bulk download, and the columns of its grading worksheet.
//!
//! A worksheet's titles are in the teacher's language, so its columns are also found by position.

use std::collections::HashSet;

use super::model::{DownloadName, SiteColumns, is_id};
use crate::grade::csv_table::{self, CsvTable, Row};
use crate::grade::names;

pub const TABLE_FILE: &str = "moodle.csv";
/// What a text entry is downloaded as.
pub const TYPED_FILE: &str = "onlinetext.html";
pub const PARTICIPANT: &str = "Participant";
/// How the squashed English titles of a worksheet start.
const OWN_COLUMNS: [&str; 15] = [
    "status",
    "group",
    "grade",
    "maximumgrade",
    "scale",
    "marker",
    "marking",
    "lastmodified",
    "feedback",
    "onlinetext",
    "duedate",
    "cutoffdate",
    "allowsubmissions",
    "department",
    "institution",
];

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

/// A translated worksheet is known by its shape, and by a number from the download or a maximum.
pub fn is_translated_worksheet(table: &CsvTable, download_ids: &HashSet<&str>) -> bool {
    let mut numbers = table
        .rows
        .iter()
        .filter_map(|row| participant_number(row.get(0)));
    table
        .rows
        .iter()
        .all(|row| has_worksheet_shape(&table.header, row))
        && (numbers.any(|number| download_ids.contains(number))
            // The numbers of teams are not in it.
            || grade_column(table).is_some() && table.column(&["name", "login", "username"]).is_none())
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

/// Whether the statuses are in English, the only language in which we know the word for late.
pub fn tells_lateness(table: &CsvTable) -> bool {
    table.column(&["identifier"]).is_some() && table.column(&["status"]).is_some()
}

/// In another language we can't tell Moodle's titles from the teacher's.
pub fn owns_column(table: &CsvTable, column: usize) -> bool {
    let title = names::squash(&table.header[column]);
    table.column(&["identifier"]).is_none()
        || OWN_COLUMNS.iter().any(|start| title.starts_with(start))
}

/// Teams stand between the status and the grade, before any marker.
pub fn translated_team_column(table: &CsvTable) -> Option<usize> {
    let column = grade_column(table)?.checked_sub(1)?;
    (table.column(&["identifier"]).is_none() && column > 1).then_some(column)
}

/// The column that lists the values of the assignment's scale, one on each line.
fn scale_column(worksheet: &CsvTable) -> Option<usize> {
    if worksheet.column(&["maximumgrade"]).is_some() {
        return None;
    }
    let is_scale =
        |&column: &usize| constant(worksheet, column).is_some_and(|cell| cell.contains('\n'));
    let by_shape = || {
        (2..worksheet.header.len())
            .find(is_scale)
            .filter(|_| worksheet.column(&["identifier"]).is_none())
    };
    worksheet.column(&["scale"]).or_else(by_shape)
}

/// The scale's values, the lowest first, with any spaces: Moodle compares those too.
pub fn scale(worksheet: &CsvTable) -> Option<Vec<&str>> {
    let cell = worksheet
        .rows
        .first()?
        .cells
        .get(scale_column(worksheet)?)?;
    Some(cell.lines().collect()).filter(|values: &Vec<_>| !values.is_empty())
}

/// In any language, it is the last column with the same number in every row.
pub fn maximum_column(worksheet: &CsvTable) -> Option<usize> {
    let is_maximum = |&column: &usize| {
        constant(worksheet, column)
            .and_then(csv_table::number)
            .is_some()
    };
    let first = worksheet.column(&["grade"]).map_or(2, |grade| grade + 1);
    worksheet
        .column(&["maximumgrade"])
        .or_else(|| (first..worksheet.header.len()).rfind(is_maximum))
}

pub fn grade_column(worksheet: &CsvTable) -> Option<usize> {
    let next = || scale_column(worksheet).or_else(|| maximum_column(worksheet));
    worksheet
        .column(&["grade"])
        .or_else(|| next()?.checked_sub(1))
}

/// The cell that every row has in this column.
fn constant(worksheet: &CsvTable, column: usize) -> Option<&str> {
    let first = worksheet.rows.first()?.get(column);
    worksheet
        .rows
        .iter()
        .all(|row| row.get(column) == first)
        .then_some(first)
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
