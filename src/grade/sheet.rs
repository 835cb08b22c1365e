//! Reads a CSV file as people and spreadsheets save one.
//!
//! Any usual encoding and separator will do, and titles or blank rows may stand
//! above the header. Columns are found by name, in any order and letter case.

use std::path::{Path, PathBuf};

use super::names;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;

const HEADER_WITHIN: usize = 30;

pub struct Sheet {
    path: PathBuf,
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

pub struct Row {
    pub line: usize,
    pub cells: csv::StringRecord,
}

impl Row {
    /// The trimmed cell, without the quote that keeps a spreadsheet from computing it.
    pub fn get(&self, column: Option<usize>) -> &str {
        let cell = column
            .and_then(|column| self.cells.get(column))
            .unwrap_or_default()
            .trim();
        let guarded = cell
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']));
        // Data tools write the id 1007 as `1007.0`.
        let whole = || {
            cell.strip_suffix(".0")
                .filter(|digits| digits.parse::<u64>().is_ok())
        };
        guarded
            .or_else(|| cell.strip_prefix("=\"")?.strip_suffix('"'))
            .or_else(whole)
            .unwrap_or(cell)
    }
}

impl Sheet {
    /// Reads the table whose header `is_header` knows, given that row and the next; `None` if there is none.
    pub fn read(path: &Path, is_header: impl Fn(&[String], &Row) -> bool) -> Result<Option<Self>> {
        let bytes = text::read_bytes(path, 16 * MIB)?;
        if bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xD0\xCF\x11\xE0") {
            return Err(Diagnostic::input(format!(
                "`{}` is a workbook, not a CSV file",
                path.display()
            ))
            .fix("open it and save it as CSV"));
        }
        let text = text::decode(&bytes);
        let blank = Row {
            line: 0,
            cells: csv::StringRecord::new(),
        };
        let candidates = [b'|', b'\t', b';', b','].into_iter().flat_map(|separator| {
            let top: Vec<Row> = rows(&text, separator).take(HEADER_WITHIN).collect();
            let is_it =
                |at: &usize| is_header(&titles(&top[*at]), top.get(at + 1).unwrap_or(&blank));
            let width = |at: usize| {
                top[at]
                    .cells
                    .iter()
                    .filter(|cell| !cell.trim().is_empty())
                    .count()
            };
            (0..top.len())
                .filter(is_it)
                .map(|at| (width(at), std::cmp::Reverse(at), separator))
                .collect::<Vec<_>>()
        });
        let Some((width, at, separator)) = candidates.max_by_key(|&(width, at, _)| (width, at))
        else {
            return Ok(None);
        };
        // In a single column, a comma is part of a name.
        let mut rows = rows(&text, if width == 1 { b'\t' } else { separator }).skip(at.0);
        let header = rows.next().as_ref().map(titles).unwrap_or_default();
        let rows = rows.filter(|row| titles(row) != header).collect();
        let sheet = Self {
            path: path.to_owned(),
            header,
            rows,
        };
        let overflows = |row: &&Row| {
            row.cells
                .iter()
                .skip(sheet.header.len())
                .any(|cell| !cell.trim().is_empty())
        };
        match sheet.rows.iter().find(overflows) {
            Some(row) => Err(sheet
                .fault(row, "this row has more cells than the header")
                .fix(format!(
                    "put double quotes around any cell that holds `{}`",
                    char::from(separator)
                ))),
            None => Ok(Some(sheet)),
        }
    }

    /// The column with the first of `titles` that is there.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        column(&self.header, titles)
    }

    pub fn fault(&self, row: &Row, message: impl Into<String>) -> Diagnostic {
        Diagnostic::input(message)
            .in_file(&self.path)
            .on_line(row.line)
    }
}

/// `titles` are [squashed](names::squash).
pub fn column(header: &[String], titles: &[&str]) -> Option<usize> {
    titles
        .iter()
        .find_map(|title| header.iter().position(|cell| names::squash(cell) == *title))
}

/// A number with a decimal point or comma.
pub fn number(cell: &str) -> Option<f64> {
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|number: &f64| number.is_finite())
}

fn titles(row: &Row) -> Vec<String> {
    row.cells
        .iter()
        .map(|cell| cell.trim().to_owned())
        .collect()
}

fn rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    let mut builder = csv::ReaderBuilder::new();
    let reader = builder
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let filled = reader
        .into_records()
        .flatten()
        .filter(|cells| cells.as_slice().contains(char::is_alphanumeric));
    filled.map(|cells| {
        // A record's position is that of the empty lines before it.
        let (line, byte) = cells
            .position()
            .map_or((1, 0), |at| (at.line() as usize, at.byte() as usize));
        Row {
            line: line
                + text
                    .bytes()
                    .skip(byte)
                    .take_while(|&byte| byte == b'\n')
                    .count(),
            cells,
        }
    })
}
