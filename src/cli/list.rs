//! `cairn list`: the practice library, easiest first, and how far the user has come.

use serde::Serialize;

use super::app::{App, Exit};
use crate::base::diagnostic::Result;
use crate::base::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};
use crate::base::text;
use crate::practice::history::{self, Standing};
use crate::problem::{self, LibraryEntry};

const DIFFICULTIES: [(&str, anstyle::Style); 3] = [("easy", GOOD), ("medium", WARN), ("hard", BAD)];
const RECENT_OWN: usize = 10;

/// List the practice library, and what you have solved
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cairn list\n  cairn list --json")]
pub struct Args {}

#[derive(Serialize)]
struct Facts {
    problems: Vec<Entry>,
    /// The user's other problems, the latest first.
    own: Vec<Standing>,
}

#[derive(Serialize)]
struct Entry {
    #[serde(flatten)]
    problem: LibraryEntry,
    history: Option<Standing>,
}

pub fn run(_args: Args, app: &App) -> Result<Exit> {
    let mut standings = history::standings()
        .inspect_err(|error| app.warn(&error.brief()))
        .unwrap_or_default();
    let mut problems = problem::library();
    problems.sort_by_key(|problem| {
        DIFFICULTIES
            .iter()
            .position(|(name, _)| *name == problem.difficulty)
    });
    let problems = problems
        .into_iter()
        .map(|problem| Entry {
            history: standings.remove(&problem.id),
            problem,
        })
        .collect();
    let mut own: Vec<Standing> = standings.into_values().collect();
    own.sort_by_key(|standing| std::cmp::Reverse(standing.last_tried));
    let facts = Facts { problems, own };
    app.report(&facts, || render(&facts));
    Ok(Exit::Done)
}

fn status(standing: &Standing) -> String {
    match standing {
        Standing { solved: true, .. } => paint(GOOD, "solved"),
        &Standing {
            best_score,
            max_score,
            ..
        } if best_score > 0.0 => paint(
            WARN,
            format_args!(
                "tried {}/{}",
                text::number(best_score, 2),
                text::number(max_score, 2)
            ),
        ),
        _ => paint(WARN, "tried"),
    }
}

fn render(facts: &Facts) -> String {
    let any_tried = facts.problems.iter().any(|entry| entry.history.is_some());
    let titles = [
        "id",
        "name",
        "difficulty",
        "tags",
        if any_tried { "you" } else { "" },
    ];
    let mut rows = vec![
        titles
            .iter()
            .filter(|title| !title.is_empty())
            .map(|title| paint(DIM, title))
            .collect(),
    ];
    rows.extend(facts.problems.iter().map(|Entry { problem, history }| {
        let colour = DIFFICULTIES
            .iter()
            .find(|(name, _)| *name == problem.difficulty)
            .map_or(DIM, |it| it.1);
        let cells = [
            paint(BOLD, &problem.id),
            problem.name.clone(),
            paint(colour, &problem.difficulty),
            problem.tags.join(", "),
        ];
        cells
            .into_iter()
            .chain(history.as_ref().map(status))
            .collect()
    }));
    let mut out = style::table(&rows);
    if !facts.own.is_empty() {
        let row = |standing: &Standing| {
            vec![
                style::name(text::shorten(&standing.name, 40)),
                status(standing),
                paint(DIM, style::name(&standing.problem)),
            ]
        };
        out += &format!("\n{}\n", paint(DIM, "your own problems, the latest first"));
        out += &style::table(
            &facts
                .own
                .iter()
                .take(RECENT_OWN)
                .map(row)
                .collect::<Vec<_>>(),
        );
    }
    out + "\nRead one with `cairn show ID`, and try it with `cairn judge ID SOURCE`.\n"
}
