//! What the grader and a course site's file tell each other.

use crate::grade::csv_table::CsvTable;

/// What a site's name for a downloaded file or folder says.
#[derive(Debug, PartialEq, Eq)]
pub struct DownloadName<'a> {
    pub student: String,
    pub id: &'a str,
    pub late: bool,
    /// A number that grows with each upload.
    pub upload_number: Option<u64>,
    /// The student's own name for the file; empty for a folder.
    pub file: String,
}

/// What a row of a site's export says beyond the columns that any roster may have.
#[derive(Default)]
pub struct SiteColumns<'a> {
    /// The number that the site's download knows the student by.
    pub id: Option<&'a str>,
    /// The cell that holds that number among other words.
    pub label: Option<&'a str>,
    /// Their name, where no title says which column has it.
    pub name: Option<&'a str>,
    pub late: bool,
}

/// What a table to import is made from.
pub struct ClassTotals<'a> {
    pub title: &'a str,
    pub points: f64,
    /// Empty, or the least share for each value of the site's scale but the lowest.
    pub scale: &'a [f64],
    /// The roster, if it is this site's own export.
    pub export: Option<&'a CsvTable>,
    /// Only those who have a total.
    pub students: Vec<StudentTotal<'a>>,
}

pub struct StudentTotal<'a> {
    pub name: &'a str,
    pub download_name: &'a str,
    pub site_id: Option<&'a str>,
    pub roster_id: Option<&'a str>,
    /// An index into the roster's rows.
    pub roster_row: Option<usize>,
    /// Their share of full marks.
    pub share: f64,
}

/// Whether `word` could be a number from a site's database.
pub fn is_id(word: &str) -> bool {
    !word.starts_with('0') && !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_digit())
}
