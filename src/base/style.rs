//! The colours and small layouts that every terminal report shares.
//!
//! Reports always hold colour codes; `cli` strips them where they don't belong.

use std::fmt::Display;

use anstyle::{AnsiColor, Style};

use super::model::Verdict;
use super::text;

pub const GOOD: Style = AnsiColor::Green.on_default();
pub const BAD: Style = AnsiColor::Red.on_default();
pub const WARN: Style = AnsiColor::Yellow.on_default();
pub const DIM: Style = Style::new().dimmed();
pub const BOLD: Style = Style::new().bold();

pub fn paint(style: Style, text: impl Display) -> String {
    format!("{style}{text}{style:#}")
}

pub fn verdict_style(verdict: Verdict) -> Style {
    match verdict {
        Verdict::Accepted => GOOD,
        Verdict::WrongAnswer | Verdict::RuntimeError => BAD,
        Verdict::JudgeError => AnsiColor::Magenta.on_default(),
        _ => WARN,
    }
}

/// The verdict's code, coloured and three columns wide.
pub fn verdict(verdict: Verdict) -> String {
    paint(verdict_style(verdict).bold(), format_args!("{verdict:<3}"))
}

/// A user's words, such as a file or test name, made safe for one line.
pub fn name(words: impl AsRef<str>) -> String {
    text::escape_line(words.as_ref().as_bytes())
}

/// A label and its text, with later lines aligned under the first.
pub fn field(label: &str, body: &str) -> String {
    let body = body.trim_end_matches('\n').replace('\n', "\n             ");
    format!("    {} {body}\n", paint(DIM, format_args!("{label:<8}")))
}

/// `3 ms`, `1.25 s`.
pub fn duration(milliseconds: f64) -> String {
    match milliseconds {
        ..9.95 => format!("{} ms", text::number(milliseconds, 1)),
        ..999.5 => format!("{milliseconds:.0} ms"),
        _ => format!("{} s", text::number(milliseconds / 1000.0, 2)),
    }
}

/// Lines up cells, which may be coloured, in columns two spaces apart.
pub fn table(rows: &[Vec<String>]) -> String {
    let width = |cell: &String| text::width(&anstream::adapter::strip_str(cell).to_string());
    let columns = rows.iter().map(Vec::len).max().unwrap_or(0);
    let widths: Vec<usize> = (0..columns)
        .map(|column| {
            rows.iter()
                .filter_map(|row| row.get(column))
                .map(width)
                .max()
                .unwrap_or(0)
        })
        .collect();
    let mut out = String::new();
    for row in rows {
        let cells = row
            .iter()
            .zip(&widths)
            .map(|(cell, full)| cell.clone() + &" ".repeat(full - width(cell) + 2));
        out += cells.collect::<String>().trim_end();
        out.push('\n');
    }
    out
}
