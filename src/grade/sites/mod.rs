//! The course sites: a file for each, and here the choice between them.
//!
//! A site with a bulk download is a variant of [`Site`]. Gradescope has none: it runs
//! cairn itself, on one submission at a time.

pub mod canvas;
pub mod gradescope;
mod gradescope_binary;
mod gradescope_lateness;
mod model;
mod moodle;
mod moodle_import;

use std::collections::HashSet;
use std::io::{self, Write};

pub use self::model::{ClassTotals, DownloadName, SiteColumns, StudentTotal};
pub use self::moodle_import::check_scale;
use super::csv_table::{CsvTable, Row};

/// Every file that [`Site::table_file`] can name.
pub const TABLE_FILES: [&str; 2] = [canvas::TABLE_FILE, moodle::TABLE_FILE];

/// Where a download or a roster is from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Site {
    /// From no site: files or rows that are named after the students.
    Plain,
    Canvas,
    Moodle,
}

impl Site {
    /// As `results.json` has it.
    pub fn name(self) -> &'static str {
        match self {
            Self::Plain => "plain",
            Self::Canvas => "canvas",
            Self::Moodle => "moodle",
        }
    }

    /// The site of a download with these names at its top.
    pub fn of_download(names: &[&str]) -> Self {
        if moodle::is_download(names) {
            Self::Moodle
        } else if canvas::is_download(names) {
            Self::Canvas
        } else {
            Self::Plain
        }
    }

    pub fn parse_name(self, name: &str) -> Option<DownloadName<'_>> {
        match self {
            Self::Plain => None,
            Self::Canvas => canvas::parse_name(name),
            Self::Moodle => moodle::parse_name(name),
        }
    }

    /// Whether a student's number is their account's, and not just for one assignment.
    pub fn has_account_ids(self) -> bool {
        match self {
            Self::Canvas => true,
            Self::Plain | Self::Moodle => false,
        }
    }

    /// Whether this is the header of the site's export, in a language whose titles we don't know.
    pub fn is_translated_header(self, header: &[String], next: &Row) -> bool {
        match self {
            Self::Moodle => moodle::has_worksheet_shape(header, next),
            Self::Plain | Self::Canvas => false,
        }
    }

    pub fn of_roster(table: &CsvTable, download: Self, download_ids: &HashSet<&str>) -> Self {
        if moodle::is_worksheet(table)
            || download == Self::Moodle && moodle::is_translated_worksheet(table, download_ids)
        {
            Self::Moodle
        } else if canvas::is_export(table) {
            Self::Canvas
        } else {
            Self::Plain
        }
    }

    pub fn read_roster_row<'a>(self, table: &CsvTable, row: &'a Row) -> SiteColumns<'a> {
        match self {
            Self::Plain => SiteColumns::default(),
            Self::Canvas => canvas::read_roster_row(table, row),
            Self::Moodle => moodle::read_roster_row(table, row),
        }
    }

    pub fn is_student_row(self, name: &str, columns: &SiteColumns) -> bool {
        match self {
            // A plain roster may be a few columns cut from Canvas's export.
            Self::Plain => name != canvas::MAXIMUM_ROW,
            Self::Canvas | Self::Moodle => columns.id.is_some(),
        }
    }

    /// Whether the site itself puts this column in its export.
    pub fn owns_column(self, table: &CsvTable, column: usize) -> bool {
        match self {
            Self::Plain => false,
            Self::Canvas => canvas::owns_column(&table.header[column]),
            Self::Moodle => moodle::owns_column(table, column),
        }
    }

    /// Where an export in another language would have the students' teams.
    pub fn untitled_team_column(self, table: &CsvTable) -> Option<usize> {
        match self {
            Self::Plain | Self::Canvas => None,
            Self::Moodle => moodle::translated_team_column(table),
        }
    }

    pub fn export_tells_lateness(self, table: &CsvTable) -> bool {
        self == Self::Moodle && moodle::tells_lateness(table)
    }

    /// What the teacher must know before importing the table.
    pub fn import_notes(self, totals: &ClassTotals) -> Vec<String> {
        match self {
            Self::Plain | Self::Canvas => canvas::import_notes(totals),
            Self::Moodle => moodle_import::notes(totals),
        }
    }

    /// The site that gets a table of totals to import.
    pub fn to_import_into(download: Self, roster: Option<Self>) -> Self {
        if download == Self::Moodle || roster == Some(Self::Moodle) {
            Self::Moodle
        } else {
            Self::Canvas
        }
    }

    pub fn table_file(self) -> &'static str {
        match self {
            Self::Plain | Self::Canvas => canvas::TABLE_FILE,
            Self::Moodle => moodle::TABLE_FILE,
        }
    }

    pub fn write_table(self, totals: &ClassTotals, out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Plain | Self::Canvas => canvas::write_table(totals, out),
            Self::Moodle => moodle_import::write_table(totals, out),
        }
    }
}

/// Whether a file holds what a student typed into a site's text box.
pub fn is_typed_text(path: &str) -> bool {
    canvas::TYPED_FILES.contains(&path) || path == moodle::TYPED_FILE
}
