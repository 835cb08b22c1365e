//! Finds and reads a problem's statement and editorial: in English, and as text, where it can.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::assets::Assets;
use super::document::{Document, MAX_NESTING, TooDeep};
use super::{latex, markdown, outline, raw_html};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::problem::Problem;

/// The file of a statement or an editorial.
#[derive(Clone, Debug)]
pub struct Statement {
    pub path: PathBuf,
    pub format: StatementFormat,
    pub(super) assets: Assets,
    constants: BTreeMap<String, String>,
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

impl StatementFormat {
    fn of_extension(extension: &str) -> Option<Self> {
        match extension {
            "md" => Some(Self::Markdown),
            "txt" => Some(Self::Text),
            "html" => Some(Self::Html),
            "tex" => Some(Self::Latex),
            "pdf" => Some(Self::Pdf),
            _ => None,
        }
    }

    fn of_markup(source: &str) -> Self {
        if ["</p>", "</pre>", "</div>"]
            .iter()
            .any(|tag| source.contains(tag))
        {
            Self::Html
        } else if source.contains("\\section") {
            Self::Latex
        } else {
            Self::Text
        }
    }
}

impl Statement {
    pub(super) fn new(path: &Path, format: StatementFormat, problem: &Problem) -> Self {
        Self {
            path: path.to_owned(),
            format,
            assets: Assets::beside(path, &problem.root),
            constants: problem.constants.clone(),
        }
    }

    /// A statement outside any problem. Its extension gives its format, or else its markup does.
    pub fn at(path: &Path) -> Result<Self> {
        let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
        let format = match StatementFormat::of_extension(&extension.to_string_lossy()) {
            Some(StatementFormat::Text) | None => {
                StatementFormat::of_markup(&text::read(path, MIB)?)
            }
            Some(format) => format,
        };
        Ok(Self {
            path: path.to_owned(),
            format,
            assets: Assets::beside(path, files::parent(path)),
            constants: BTreeMap::new(),
        })
    }

    /// Its text with headings, formulas and blocks marked, for a program to read.
    pub fn outline(&self) -> Result<String> {
        match self.parse()? {
            Document::Markup(nodes) => Ok(outline::render(&nodes)),
            Document::PlainText(text) => Ok(text),
            Document::Pdf(path) => Err(Diagnostic::input("cairn can't read the text of a PDF")
                .in_file(path)
                .fix("copy its text into a .txt file")),
        }
    }

    /// Its markup, with the problem's constants filled in; `None` for a PDF.
    pub fn source(&self) -> Result<Option<String>> {
        if self.format == StatementFormat::Pdf {
            return Ok(None);
        }
        let source = text::fill_in_statement(text::read(&self.path, MIB)?, &self.constants);
        // All samples are shown after the text, wherever it asks for them.
        Ok(Some(
            source
                .replace("{{nextsample}}", "")
                .replace("{{remainingsamples}}", ""),
        ))
    }

    pub fn parse(&self) -> Result<Document> {
        let source = self.source()?.unwrap_or_default();
        let nodes = match self.format {
            StatementFormat::Pdf => return Ok(Document::Pdf(self.path.clone())),
            StatementFormat::Text => return Ok(Document::PlainText(source)),
            StatementFormat::Markdown => markdown::parse(&source),
            StatementFormat::Html => raw_html::Parser::default().parse(&source),
            StatementFormat::Latex => latex::parse(&source, &self.assets),
        };
        nodes.map(Document::Markup).map_err(|TooDeep| {
            Diagnostic::input(format!(
                "the markup nests more than {MAX_NESTING} levels deep"
            ))
            .in_file(&self.path)
            .fix("look for braces, tags or environments that are never closed")
        })
    }
}

pub fn statement(problem: &Problem) -> Option<Statement> {
    if problem.task_name.is_some() {
        let names = ["statement", "testo", "english", "italian", "index"];
        return find(problem, &["statement", "testo"], &names);
    }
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
    let mut candidates = Vec::new();
    for entry in entries.filter(files::Entry::is_file) {
        let Some(format) = StatementFormat::of_extension(&entry.extension()) else {
            continue;
        };
        let stem = entry.stem().to_lowercase();
        let (name, language) = files::split_extension(&stem);
        if names.contains(&name) {
            let is_translation = !matches!(language, "" | "en");
            candidates.push((is_translation, format, entry.path));
        }
    }
    let (_, format, path) = candidates.into_iter().min()?;
    Some(Statement::new(&path, format, problem))
}

/// The title in a LaTeX statement, where legacy packages keep it.
pub fn latex_title(problem: &Problem) -> Option<String> {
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
