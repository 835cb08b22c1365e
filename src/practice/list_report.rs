//! What `cairn list` prints: the library, easiest first, and how far the user has come.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde::Serialize;

use super::history::Standing;
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::problem::{self, Difficulty};

const MAX_OWN_ROWS: usize = 10;

#[derive(Serialize)]
pub struct ListReport {
    problems: Vec<LibraryRow>,
    /// The user's other problems, the latest first.
    own: Vec<Standing>,
}

#[derive(Serialize)]
struct LibraryRow {
    id: String,
    name: String,
    /// Empty if the problem does not say.
    difficulty: &'static str,
    tags: Vec<String>,
    history: Option<Standing>,
    #[serde(skip)]
    difficulty_style: anstyle::Style,
}

impl ListReport {
    pub fn new(mut standings: BTreeMap<String, Standing>) -> Self {
        let mut problems = Vec::new();
        for entry in problem::library_easiest_first() {
            problems.push(LibraryRow {
                history: standings.remove(&entry.id),
                id: entry.id,
                name: entry.name,
                difficulty: entry.difficulty.map_or("", Difficulty::name),
                tags: entry.tags,
                difficulty_style: match entry.difficulty {
                    Some(Difficulty::Easy) => GOOD,
                    Some(Difficulty::Medium) => WARN,
                    Some(Difficulty::Hard) => BAD,
                    None => DIM,
                },
            });
        }
        let mut own: Vec<Standing> = standings.into_values().collect();
        own.sort_by_key(|standing| Reverse(standing.last_tried));
        Self { problems, own }
    }

    pub fn render(&self) -> String {
        let mut titles = vec!["id", "name", "difficulty", "tags"];
        if self.problems.iter().any(|row| row.history.is_some()) {
            titles.push("you");
        }
        let mut rows = vec![titles.iter().map(|title| paint(DIM, title)).collect()];
        rows.extend(self.problems.iter().map(library_cells));
        let mut out = style::table(&rows);
        if !self.own.is_empty() {
            let rows: Vec<_> = self.own.iter().take(MAX_OWN_ROWS).map(own_cells).collect();
            out += &format!("\n{}\n", paint(DIM, "your own problems, the latest first"));
            out += &style::table(&rows);
        }
        out + "\nRead one with `cairn show ID`, and try it with `cairn judge ID SOURCE`.\n"
    }
}

fn library_cells(row: &LibraryRow) -> Vec<String> {
    let mut cells = vec![
        paint(BOLD, &row.id),
        row.name.clone(),
        paint(row.difficulty_style, row.difficulty),
        row.tags.join(", "),
    ];
    cells.extend(row.history.as_ref().map(status));
    cells
}

fn own_cells(standing: &Standing) -> Vec<String> {
    vec![
        style::name(text::shorten(&standing.name, 40)),
        status(standing),
        paint(DIM, style::name(&standing.problem)),
    ]
}

fn status(standing: &Standing) -> String {
    if standing.solved {
        paint(GOOD, "solved")
    } else if standing.best_score > 0.0 {
        let best = text::number(standing.best_score, 2);
        let most = text::number(standing.max_score, 2);
        paint(WARN, format_args!("tried {best}/{most}"))
    } else {
        paint(WARN, "tried")
    }
}
