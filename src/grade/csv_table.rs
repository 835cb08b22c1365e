//! Reads a CSV file as people and spreadsheets save one, and writes one that is safe to open.
//!
//! Any usual encoding and separator will do, and titles or blank rows may stand
//! above the header. Columns are found by name, in any order and letter case.

use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::names;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::text;

/// The header is among the first so many rows.
const HEADER_WITHIN: usize = 30;
/// Of two that fit equally well, the later wins.
const SEPARATORS: [u8; 4] = [b'|', b'\t', b';', b','];
/// How `.xlsx` and `.xls` files start.
const WORKBOOK_SIGNATURES: [&[u8]; 2] = [b"PK\x03\x04", b"\xD0\xCF\x11\xE0"];

pub struct CsvTable {
    path: PathBuf,
    pub header: Vec<String>,
    pub rows: Vec<Row>,
}

#[derive(Default)]
pub struct Row {
    pub line: usize,
    pub cells: csv::StringRecord,
}

impl Row {
    /// The trimmed cell, without what keeps a spreadsheet from computing it.
    pub fn get(&self, column: usize) -> &str {
        let cell = self.cells.get(column).unwrap_or_default().trim();
        if let Some(rest) = cell.strip_prefix('\'')
            && rest.starts_with(['=', '+', '-', '@'])
        {
            return rest;
        }
        if let Some(quoted) = cell
            .strip_prefix("=\"")
            .and_then(|rest| rest.strip_suffix('"'))
        {
            return quoted;
        }
        // Data tools write the id 1007 as `1007.0`.
        let whole = cell.strip_suffix(".0");
        whole
            .filter(|digits| digits.parse::<u64>().is_ok())
            .unwrap_or(cell)
    }

    fn titles(&self) -> Vec<String> {
        self.cells
            .iter()
            .map(|cell| cell.trim().to_owned())
            .collect()
    }

    fn filled_cells_from(&self, column: usize) -> usize {
        self.cells
            .iter()
            .skip(column)
            .filter(|cell| !cell.trim().is_empty())
            .count()
    }
}

struct HeaderPosition {
    separator: u8,
    row: usize,
    width: usize,
}

impl CsvTable {
    /// Reads the table whose header `is_header` knows, given that row and the next; `None` if there is none.
    pub fn read(path: &Path, is_header: impl Fn(&[String], &Row) -> bool) -> Result<Option<Self>> {
        let bytes = text::read_bytes(path, 16 * MIB)?;
        if WORKBOOK_SIGNATURES
            .iter()
            .any(|start| bytes.starts_with(start))
        {
            let message = format!("`{}` is a workbook, not a CSV file", path.display());
            return Err(Diagnostic::input(message).fix("open it and save it as CSV"));
        }
        let text = text::decode(&bytes);
        let Some(found) = find_header(&text, is_header) else {
            return Ok(None);
        };
        // In a single column, a comma is part of a name.
        let separator = if found.width == 1 {
            b'\t'
        } else {
            found.separator
        };
        let mut rows = parse_rows(&text, separator).skip(found.row);
        let header = rows.next().unwrap_or_default().titles();
        let rows = rows.filter(|row| row.titles() != header).collect();
        let table = Self {
            path: path.to_owned(),
            header,
            rows,
        };
        if let Some(row) = table
            .rows
            .iter()
            .find(|row| row.filled_cells_from(table.header.len()) > 0)
        {
            let separator = char::from(found.separator);
            let error = Diagnostic::input("this row has more cells than the header").fix(format!(
                "put double quotes around any cell that holds `{separator}`"
            ));
            return Err(table.locate(row, error));
        }
        Ok(Some(table))
    }

    /// The column with the first of `titles` that is there.
    pub fn column(&self, titles: &[&str]) -> Option<usize> {
        column(&self.header, titles)
    }

    /// Empty if the table has none of these columns.
    pub fn cell<'a>(&self, row: &'a Row, titles: &[&str]) -> &'a str {
        self.column(titles).map_or("", |column| row.get(column))
    }

    /// Names the columns that have a title or a value, and that `is_used` does not know.
    pub fn unused_columns(&self, is_used: impl Fn(usize) -> bool) -> Option<String> {
        let mut unused = Vec::new();
        for (column, title) in self.header.iter().enumerate() {
            if is_used(column) {
                continue;
            }
            if !title.is_empty() {
                unused.push(format!("`{}`", text::escape_line(title.as_bytes())));
            } else if self.rows.iter().any(|row| !row.get(column).is_empty()) {
                unused.push(format!("number {}", column + 1));
            }
        }
        let noun = if unused.len() == 1 {
            "column"
        } else {
            "columns"
        };
        let path = self.path.display();
        (!unused.is_empty()).then(|| {
            format!(
                "cairn does not use the {noun} {} of `{path}`",
                unused.join(", ")
            )
        })
    }

    /// Whether `column` is the first with one of `titles`.
    pub fn is_any_of(&self, column: usize, titles: &[&str]) -> bool {
        titles
            .iter()
            .any(|title| self.column(&[title]) == Some(column))
    }

    /// A row's file and line.
    pub fn place(&self, row: &Row) -> String {
        format!("{}:{}", self.path.display(), row.line)
    }

    /// Adds the file and line of `row` to an error.
    pub fn locate(&self, row: &Row, error: Diagnostic) -> Diagnostic {
        error.in_file(&self.path).on_line(row.line)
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
    // Of two kinds of separator, the earlier parts the thousands.
    let plain = match (cell.rfind(','), cell.rfind('.')) {
        (Some(comma), Some(point)) if comma < point => cell.replace(',', ""),
        (Some(_), Some(_)) => cell.replace('.', "").replace(',', "."),
        _ => cell.replace(',', "."),
    };
    let number: f64 = plain.replace('−', "-").parse().ok()?;
    number.is_finite().then_some(number)
}

/// The widest row that could be the header, under any separator; of equals, the highest.
fn find_header(text: &str, is_header: impl Fn(&[String], &Row) -> bool) -> Option<HeaderPosition> {
    let blank = Row::default();
    let mut candidates = Vec::new();
    for separator in SEPARATORS {
        let top: Vec<Row> = parse_rows(text, separator).take(HEADER_WITHIN).collect();
        for (index, row) in top.iter().enumerate() {
            if is_header(&row.titles(), top.get(index + 1).unwrap_or(&blank)) {
                candidates.push(HeaderPosition {
                    separator,
                    row: index,
                    width: row.filled_cells_from(0),
                });
            }
        }
    }
    candidates
        .into_iter()
        .max_by_key(|header| (header.width, Reverse(header.row)))
}

/// The rows that hold a letter or a digit.
fn parse_rows(text: &str, separator: u8) -> impl Iterator<Item = Row> {
    csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes())
        .into_records()
        .flatten()
        .filter(|cells| cells.as_slice().contains(char::is_alphanumeric))
        .map(|cells| Row {
            line: line_of(&cells, text),
            cells,
        })
}

fn line_of(cells: &csv::StringRecord, text: &str) -> usize {
    let Some(position) = cells.position() else {
        return 1;
    };
    // The parser counts the empty lines before a record as part of it.
    let rest = text.bytes().skip(position.byte() as usize);
    position.line() as usize + rest.take_while(|&byte| byte == b'\n').count()
}

/// Escapes cells, since students choose their own names.
pub struct CsvWriter<'a>(csv::Writer<&'a mut dyn Write>);

impl<'a> CsvWriter<'a> {
    pub fn new(out: &'a mut dyn Write) -> Self {
        Self(csv::WriterBuilder::new().flexible(true).from_writer(out))
    }

    /// Starts with a byte order mark, without which Excel reads UTF-8 as a legacy encoding.
    pub fn for_spreadsheet(out: &'a mut dyn Write) -> io::Result<Self> {
        out.write_all(text::UTF8_BOM)?;
        Ok(Self::new(out))
    }

    pub fn row(&mut self, cells: impl IntoIterator<Item = impl AsRef<str>>) -> io::Result<()> {
        let cells = cells
            .into_iter()
            .map(|cell| text::escape_csv_cell(cell.as_ref()));
        Ok(self.0.write_record(cells)?)
    }

    /// For cells that a site wrote and will read back, where an escape would become their text.
    pub fn unescaped_row(&mut self, cells: &[String]) -> io::Result<()> {
        Ok(self.0.write_record(cells)?)
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.0.flush()
    }
}
