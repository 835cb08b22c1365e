//! Finds a problem's statement and editorial: in English, and as text, where it can.

pub mod html;
pub mod terminal;

use std::path::PathBuf;

use super::Problem;
use crate::base::files;
use crate::base::model::MIB;
use crate::base::text;

#[derive(Clone, Debug)]
pub struct Statement {
    pub path: PathBuf,
    pub format: StatementFormat,
}

/// The form that is easiest to show comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum StatementFormat {
    Markdown,
    Text,
    Html,
    Latex,
    Pdf,
}

pub fn statement(problem: &Problem) -> Option<Statement> {
    find(
        problem,
        &["statement", "problem_statement", ""],
        &["problem", "statement"],
    )
}

pub fn editorial(problem: &Problem) -> Option<Statement> {
    find(
        problem,
        &["solution", "problem_statement", ""],
        &["solution", "editorial"],
    )
}

fn find(problem: &Problem, folders: &[&str], names: &[&str]) -> Option<Statement> {
    let entries = folders
        .iter()
        .flat_map(|folder| files::list(&problem.root.join(folder)).unwrap_or_default());
    let candidates = entries.filter(files::Entry::is_file).filter_map(|entry| {
        let format = match entry.extension().as_str() {
            "md" => StatementFormat::Markdown,
            "txt" => StatementFormat::Text,
            "html" => StatementFormat::Html,
            "tex" => StatementFormat::Latex,
            "pdf" => StatementFormat::Pdf,
            _ => return None,
        };
        let stem = entry.stem().to_lowercase();
        let (name, language) = files::split_extension(&stem);
        names
            .contains(&name)
            .then_some((!matches!(language, "" | "en"), format, entry.path))
    });
    candidates
        .min()
        .map(|(_, format, path)| Statement { path, format })
}

/// The title in a LaTeX statement, where legacy packages keep it.
pub(super) fn title(problem: &Problem) -> Option<String> {
    let statement =
        statement(problem).filter(|statement| statement.format == StatementFormat::Latex)?;
    let text = text::read(&statement.path, MIB).ok()?;
    let after = |marker: &str| {
        text.lines()
            .find_map(|line| Some(line.split_once(marker)?.1))
    };
    let title = after("plainproblemname:")
        .or_else(|| Some(after("\\problemname{")?.rsplit_once('}')?.0))?;
    Some(title.trim().to_owned()).filter(|title| !title.is_empty())
}
