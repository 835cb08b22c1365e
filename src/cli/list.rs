//! `cairn list`: the practice library, easiest first.

use super::{App, Exit};
use crate::diagnostic::Result;
use crate::package::{self, LibraryEntry};
use crate::report::style::{self, BAD, BOLD, DIM, GOOD, WARN, paint};

const DIFFICULTIES: [(&str, anstyle::Style); 3] = [("easy", GOOD), ("medium", WARN), ("hard", BAD)];

/// List the problems of the practice library
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cairn list\n  cairn list --json")]
pub struct Args {}

pub fn run(_args: Args, app: &App) -> Result<Exit> {
    let mut problems = package::library();
    problems.sort_by_key(|problem| DIFFICULTIES.iter().position(|(name, _)| *name == problem.difficulty));
    app.report(&serde_json::json!({ "problems": problems }), || render(&problems));
    Ok(Exit::Done)
}

fn render(problems: &[LibraryEntry]) -> String {
    let mut rows = vec![["id", "name", "difficulty", "tags"].map(|title| paint(DIM, title)).to_vec()];
    rows.extend(problems.iter().map(|problem| {
        let colour = DIFFICULTIES.iter().find(|(name, _)| *name == problem.difficulty).map_or(DIM, |it| it.1);
        vec![
            paint(BOLD, &problem.id),
            problem.name.clone(),
            paint(colour, &problem.difficulty),
            problem.tags.join(", "),
        ]
    }));
    style::table(&rows) + "\nRead one with `cairn show ID`, and try it with `cairn judge ID SOURCE`.\n"
}
