//! Lays out styled text for a terminal: wrapped paragraphs, lists and tables.
//!
//! Every character is escaped on the way in, so no statement can send the
//! terminal a control sequence.

use std::mem::take;

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthChar;

use crate::base::style;
use crate::base::text;

pub const CODE: Style = AnsiColor::Cyan.on_default();
/// Shown as a space, but no line breaks there.
const NO_BREAK_SPACE: char = '\u{A0}';

const MIN_WIDTH: usize = 20;
const MAX_MARGIN: usize = 24;

type StyledChar = (char, Style);

#[derive(Default)]
pub struct Layout {
    width: usize,
    out: String,
    /// The paragraph or table cell being written.
    characters: Vec<StyledChar>,
    /// The width of each open list item or quotation.
    margins: Vec<usize>,
    /// The bullet that the next line starts with.
    marker: String,
    gap_wanted: bool,
    table: Option<Table>,
}

#[derive(Default)]
struct Table {
    rows: Vec<Vec<Vec<StyledChar>>>,
    row: Vec<Vec<StyledChar>>,
    /// Tables inside this one, which are run together in their cell.
    nested: usize,
}

impl Layout {
    pub fn new(width: usize) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    /// Adds running text, in which any run of white space is one space.
    pub fn text(&mut self, words: &str, style: Style) {
        for character in text::escape(words.as_bytes()).chars() {
            if !character.is_ascii_whitespace() {
                self.characters.push((character, style));
            } else if self.characters.last().is_some_and(|&(last, _)| last != ' ') {
                self.characters.push((' ', style));
            }
        }
    }

    /// Adds text that stays on one line if it is short, such as a formula.
    pub fn phrase(&mut self, words: &str, style: Style) {
        if text::width(words) <= self.width / 3 {
            self.text(&words.replace(' ', &NO_BREAK_SPACE.to_string()), style);
        } else {
            self.text(words, style);
        }
    }

    pub fn end_line(&mut self) {
        if self.table.is_some() {
            return self.text(" ", Style::new());
        }
        let characters = take(&mut self.characters);
        for line in wrap(&characters, self.room()) {
            self.line(&paint(line));
        }
    }

    pub fn end_paragraph(&mut self) {
        self.end_line();
        self.gap_wanted |= self.marker.is_empty();
    }

    /// Starts a list item, or with a blank marker an indented block.
    pub fn indent(&mut self, marker: &str) {
        self.end_line();
        let marker = text::escape_line(marker.as_bytes());
        if !marker.trim().is_empty() {
            self.marker = format!("{}{marker} ", " ".repeat(self.margin()));
        }
        self.margins.push((text::width(&marker) + 1).min(6));
    }

    pub fn outdent(&mut self) {
        self.end_line();
        self.marker.clear();
        self.margins.pop();
    }

    /// Adds lines that are shown as they are.
    pub fn verbatim(&mut self, lines: &str) {
        if self.table.is_some() {
            return self.text(lines, CODE);
        }
        self.end_paragraph();
        for line in text::escape(lines.trim_matches('\n').trim_end().as_bytes()).lines() {
            self.line(&format!("    {}", style::paint(CODE, line)));
        }
        self.end_paragraph();
    }

    /// Adds a formula on lines of its own.
    pub fn display(&mut self, formula: &str) {
        self.end_paragraph();
        self.indent("   ");
        for line in formula.lines() {
            self.text(line, Style::new());
            self.end_line();
        }
        self.outdent();
        self.end_paragraph();
    }

    pub fn begin_table(&mut self) {
        self.end_paragraph();
        match &mut self.table {
            Some(table) => table.nested += 1,
            None => self.table = Some(Table::default()),
        }
    }

    pub fn end_cell(&mut self) {
        match &mut self.table {
            Some(table) if table.nested == 0 => table.row.push(take(&mut self.characters)),
            _ => self.text(" ", Style::new()),
        }
    }

    /// Ends a table's row; outside a table, a line.
    pub fn end_row(&mut self) {
        let Some(table) = self.table.as_mut().filter(|table| table.nested == 0) else {
            return self.end_line();
        };
        if !self.characters.is_empty() {
            table.row.push(take(&mut self.characters));
        }
        let row = take(&mut table.row);
        if row.iter().any(|cell| !cell.is_empty()) {
            table.rows.push(row);
        }
    }

    pub fn end_table(&mut self) {
        self.end_row();
        match self.table.take() {
            Some(table) if table.nested > 0 => {
                self.table = Some(Table {
                    nested: table.nested - 1,
                    ..table
                })
            }
            Some(table) => self.write_table(&table.rows),
            None => {}
        }
        self.end_paragraph();
    }

    fn write_table(&mut self, rows: &[Vec<Vec<StyledChar>>]) {
        let mut widths = vec![0; rows.iter().map(Vec::len).max().unwrap_or(0)];
        for row in rows {
            for (widest, cell) in widths.iter_mut().zip(row) {
                *widest = width(trim_end(cell)).max(*widest);
            }
        }
        // The widest columns give way, and their cells wrap.
        let needs = |cap: usize| {
            widths
                .iter()
                .map(|&width| width.min(cap) + 2)
                .sum::<usize>()
        };
        let cap = (10..=self.room())
            .rev()
            .find(|&cap| needs(cap) <= self.room())
            .unwrap_or(10);
        let mut lines: Vec<Vec<String>> = Vec::new();
        for (index, row) in rows.iter().enumerate() {
            let cells: Vec<_> = row.iter().map(|cell| wrap(cell, cap)).collect();
            for line in 0..cells.iter().map(Vec::len).max().unwrap_or(0) {
                lines.push(
                    cells
                        .iter()
                        .map(|cell| cell.get(line).map_or(String::new(), |part| paint(part)))
                        .collect(),
                );
            }
            if index == 0 && rows.len() > 1 {
                lines.push(
                    widths
                        .iter()
                        .map(|&width| style::paint(style::DIM, "─".repeat(width.min(cap))))
                        .collect(),
                );
            }
        }
        for line in style::table(&lines).lines() {
            self.line(&format!("  {line}"));
        }
    }

    pub fn finish(mut self) -> String {
        while self.table.is_some() {
            self.end_table();
        }
        self.end_line();
        self.out
    }

    fn margin(&self) -> usize {
        self.margins
            .iter()
            .take(MAX_MARGIN)
            .sum::<usize>()
            .min(MAX_MARGIN)
    }

    fn room(&self) -> usize {
        self.width.saturating_sub(self.margin()).max(MIN_WIDTH)
    }

    fn line(&mut self, line: &str) {
        if take(&mut self.gap_wanted) && !self.out.is_empty() {
            self.out.push('\n');
        }
        let marker = take(&mut self.marker);
        let start = if marker.is_empty() {
            " ".repeat(self.margin())
        } else {
            marker
        };
        self.out.extend([&start, line, "\n"]);
    }
}

fn width(characters: &[StyledChar]) -> usize {
    characters
        .iter()
        .map(|(character, _)| character.width().unwrap_or(0))
        .sum()
}

fn trim_end(characters: &[StyledChar]) -> &[StyledChar] {
    if let [start @ .., (' ', _)] = characters {
        start
    } else {
        characters
    }
}

/// Breaks at spaces, or anywhere in a word that is longer than a line.
fn wrap(mut rest: &[StyledChar], room: usize) -> Vec<&[StyledChar]> {
    let mut lines = Vec::new();
    while let Some(start) = rest.iter().position(|&(character, _)| character != ' ') {
        rest = &rest[start..];
        let overflow = first_beyond(rest, room);
        let at_space = |end: usize| {
            rest[..=end]
                .iter()
                .rposition(|&(character, _)| character == ' ')
                .unwrap_or(end)
        };
        let (line, later) = rest.split_at(overflow.map_or(rest.len(), at_space));
        lines.push(trim_end(line));
        rest = later;
    }
    lines
}

/// The index of the first character that does not fit in `room` columns.
fn first_beyond(characters: &[StyledChar], room: usize) -> Option<usize> {
    let mut used = 0;
    for (index, (character, _)) in characters.iter().enumerate() {
        used += character.width().unwrap_or(0);
        if used > room {
            return Some(index);
        }
    }
    None
}

fn paint(characters: &[StyledChar]) -> String {
    let shown = |&(character, _): &StyledChar| match character {
        NO_BREAK_SPACE | '\u{202f}' | '\u{2003}' => ' ',
        _ => character,
    };
    characters
        .chunk_by(|a, b| a.1 == b.1)
        .map(|run| style::paint(run[0].1, run.iter().map(shown).collect::<String>()))
        .collect()
}
