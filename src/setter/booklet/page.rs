//! The booklet as one page of HTML, with its pictures in a folder beside it.

use std::fs;
use std::path::{Path, PathBuf};

use askama::Template;

use super::tools;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{files, text};
use crate::judge::Context;
use crate::problem::samples::{Excerpt, Sample};
use crate::problem::statement::html;
use crate::problem::{self, Problem};

const MAX_SAMPLE_BYTES: usize = 4 << 10;
/// A sample with a longer line does not fit in half the page's width.
const HALF_WIDTH: usize = 42;
/// A sample of more lines may run on to the next page.
const MOST_LINES_KEPT_TOGETHER: usize = 25;

pub struct Cover {
    pub title: String,
    pub date: Option<String>,
}

/// One problem of a booklet.
pub struct Entry {
    /// Its letter in a contest.
    pub label: Option<String>,
    pub problem: Problem,
    pub samples: Vec<Sample>,
}

#[derive(Template)]
#[template(path = "booklet/page.html")]
pub struct Page<'a> {
    title: &'a str,
    cover: Option<&'a Cover>,
    problems: Vec<PrintedProblem<'a>>,
}

struct PrintedProblem<'a> {
    label: Option<&'a str>,
    name: &'a str,
    time: String,
    memory: String,
    /// More to say beside the limits, each with its heading.
    facts: Vec<(&'static str, String)>,
    /// Sanitised.
    html: String,
    /// Pictures of a statement that is a PDF, which has its own heading and samples.
    pages: Vec<String>,
    /// The name, the points and the condition of each.
    subtasks: Vec<[String; 3]>,
    has_conditions: bool,
    samples: Vec<PrintedSample>,
}

struct PrintedSample {
    input: String,
    answer: Option<String>,
    /// What the judge says, and what the program says, turn by turn.
    turns: Vec<[String; 2]>,
    is_wide: bool,
    is_long: bool,
}

impl<'a> Page<'a> {
    pub fn new(
        cx: &Context,
        cover: Option<&'a Cover>,
        entries: &'a [Entry],
        folder: &Path,
    ) -> Result<Self> {
        let mut problems = Vec::new();
        for (index, entry) in entries.iter().enumerate() {
            problems.push(PrintedProblem::new(
                cx,
                entry,
                &folder.join(format!("problem{index}")),
            )?);
        }
        let first_name = entries.first().map_or("", |entry| &entry.problem.name);
        Ok(Self {
            title: cover.map_or(first_name, |cover| &cover.title),
            cover,
            problems,
        })
    }

    pub fn to_html(&self) -> Result<String> {
        self.render()
            .map_err(|error| Diagnostic::judge("the booklet can't be laid out").cause(error))
    }
}

impl<'a> PrintedProblem<'a> {
    /// Its pictures go into the new `folder`.
    fn new(cx: &Context, entry: &'a Entry, folder: &Path) -> Result<Self> {
        let problem = &entry.problem;
        let subtasks = Vec::from_iter(problem::subtasks(problem)?.into_iter().map(|subtask| {
            let points = subtask.max_score.map(|points| text::number(points, 2));
            let condition = subtask.readable_condition();
            [subtask.name, points.unwrap_or_default(), condition]
        }));
        let samples = entry.samples.iter().map(|it| PrintedSample::read(cx, it));
        let mut printed = Self {
            label: entry.label.as_deref(),
            name: &problem.name,
            time: format!(
                "{} s",
                text::number(problem.limits.cpu_ms as f64 / 1000.0, 3)
            ),
            memory: text::size(problem.limits.memory_bytes),
            facts: facts(problem),
            html: String::new(),
            pages: Vec::new(),
            has_conditions: subtasks
                .iter()
                .any(|[_, _, condition]| !condition.is_empty()),
            subtasks,
            samples: samples.collect::<Result<_>>()?,
        };
        match problem::statement(problem) {
            Some(statement) => printed.add_statement(cx, &statement, folder)?,
            None => cx.warn(&format!(
                "`{}` has no statement, so only its limits and samples are printed",
                problem.id
            )),
        }
        Ok(printed)
    }

    fn add_statement(
        &mut self,
        cx: &Context,
        statement: &problem::Statement,
        folder: &Path,
    ) -> Result<()> {
        fs::create_dir(folder).or_input("create", folder)?;
        let address = files::name_of(folder);
        let rendered = html::render(statement, &address)?;
        let mut html = rendered.html.unwrap_or_default();
        for (index, file) in rendered.files.iter().enumerate() {
            let old = format!("{address}/{index}");
            if html::media_type(file) != Some("application/pdf") {
                // With no server to name a picture's type, its extension must.
                let extension = file.extension().unwrap_or_default().to_string_lossy();
                let copy = folder.join(format!("{index}.{extension}"));
                fs::copy(file, copy).or_input("read", file)?;
                html = html.replace(
                    &format!("src=\"{old}\""),
                    &format!("src=\"{old}.{extension}\""),
                );
                continue;
            }
            let pages = tools::pictures_of(file, &folder.join(index.to_string()))?;
            let pages = Vec::from_iter(pages.iter().map(|page| format!("{old}/{page}")));
            html = html::with_picture(&html, &old, &pages[0]);
            if rendered.pdf.is_some() {
                self.pages = pages;
            }
        }
        for (class, what) in [
            ("missing", "a picture that is missing or drawn with TikZ"),
            ("math-source", "a formula that is printed as its source"),
        ] {
            if html.contains(&format!("class=\"{class}\"")) {
                cx.warn(&format!("the statement of `{}` has {what}", self.name));
            }
        }
        let has_heading = |word: &str| html.contains(&format!(">{word}</h"));
        if html.contains("<table") && (has_heading("Scoring") || has_heading("Subtasks")) {
            // The statement lists them itself.
            self.subtasks.clear();
        }
        self.html = html;
        Ok(())
    }
}

fn facts(problem: &Problem) -> Vec<(&'static str, String)> {
    let mut facts = Vec::new();
    facts.extend(problem.input_file.clone().map(|name| ("Input file", name)));
    facts.extend(
        problem
            .output_file
            .clone()
            .map(|name| ("Output file", name)),
    );
    if problem.interactor.is_some() {
        facts.push(("Kind", "interactive".into()));
    }
    facts.extend(problem.task_type.name().map(|name| ("Kind", name.into())));
    if problem.passes > 1 {
        facts.push(("Passes", format!("up to {}", problem.passes)));
    }
    facts
}

impl PrintedSample {
    fn read(cx: &Context, sample: &Sample) -> Result<Self> {
        let read = |path: &PathBuf| {
            let Excerpt { text, is_cut } = Excerpt::read(path, MAX_SAMPLE_BYTES)?;
            if is_cut {
                let most = text::size(MAX_SAMPLE_BYTES as u64);
                cx.warn(&format!(
                    "only the first {most} of `{}` are printed",
                    path.display()
                ));
            }
            Ok::<_, Diagnostic>(
                text.trim_end_matches('\n').to_owned() + if is_cut { "…" } else { "" },
            )
        };
        let [input, answer, interaction] = [&sample.input, &sample.answer, &sample.interaction]
            .map(|path| path.as_ref().map(read).transpose());
        let (input, answer, interaction) = (input?.unwrap_or_default(), answer?, interaction?);
        let turns = Vec::from_iter(interaction.iter().flat_map(|it| it.lines()).map(|line| {
            match line.strip_prefix('>') {
                Some(said) => [String::new(), said.to_owned()],
                None => [
                    line.strip_prefix('<').unwrap_or(line).to_owned(),
                    String::new(),
                ],
            }
        }));
        let sides = [&*input, answer.as_deref().unwrap_or_default()];
        let lines = sides
            .map(|side| side.lines().count())
            .into_iter()
            .chain([turns.len()]);
        Ok(Self {
            is_wide: sides
                .iter()
                .flat_map(|side| side.lines())
                .any(|line| line.chars().count() > HALF_WIDTH),
            is_long: lines.max() > Some(MOST_LINES_KEPT_TOGETHER),
            input,
            answer,
            turns,
        })
    }
}
