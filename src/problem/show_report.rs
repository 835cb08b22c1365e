//! What `cairn show` tells a solver about a problem, as JSON and as text.
//!
//! No test is generated and nothing is compiled, so it is quick and needs no compiler.

use std::path::{Path, PathBuf};

use serde::Serialize;

use super::samples::{self, Excerpt};
use super::statement::document::Document;
use super::statement::{self, Statement, StatementFormat, terminal};
use super::{Origin, Problem, library};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::MIB;
use crate::base::style::{self, BOLD, DIM, paint};
use crate::base::text;
use crate::spec::Spec;

const MAX_SAMPLE_BYTES: usize = 16 << 10;

#[derive(Serialize)]
pub struct ShowReport {
    problem: String,
    name: String,
    difficulty: Option<&'static str>,
    tags: Vec<String>,
    /// `None` where the package leaves it to be derived.
    time_limit_ms: Option<u64>,
    /// Rounded up.
    memory_limit_mib: u64,
    memory_limit_bytes: u64,
    interactive: bool,
    /// Null for a batch problem.
    #[serde(serialize_with = "in_snake_case")]
    task_type: Option<&'static str>,
    signature: Option<String>,
    statement: Option<ShownStatement>,
    subtasks: Vec<ShownSubtask>,
    samples: Vec<ShownSample>,
    /// Left out unless asked for, since it spoils the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    editorial: Option<ShownStatement>,
}

#[derive(Serialize)]
struct ShownStatement {
    path: PathBuf,
    format: &'static str,
    /// `None` for a PDF.
    source: Option<String>,
    #[serde(skip)]
    document: Document,
}

#[derive(Serialize)]
pub struct ShownSubtask {
    pub name: String,
    pub max_score: Option<f64>,
    condition: String,
}

#[derive(Serialize)]
struct ShownSample {
    name: String,
    input: Option<String>,
    answer: Option<String>,
    interaction: Option<String>,
}

/// A file to start a solution from.
#[derive(Serialize)]
pub struct StarterReport {
    language: String,
    problem: String,
    pub source: String,
}

impl StarterReport {
    pub fn new(problem: &Problem, language: &str) -> Result<Self> {
        Ok(Self {
            language: language.into(),
            problem: problem.id.clone(),
            source: problem.starter(language)?,
        })
    }
}

fn in_snake_case<S: serde::Serializer>(name: &Option<&str>, to: S) -> Result<S::Ok, S::Error> {
    name.map(|name| name.replace('-', "_")).serialize(to)
}

impl ShowReport {
    pub fn new(problem: &Problem) -> Result<Self> {
        let entry = library::library()
            .into_iter()
            .find(|entry| problem.origin == Origin::Library && entry.id == problem.id);
        Ok(Self {
            problem: problem.id.clone(),
            name: problem.name.clone(),
            difficulty: entry
                .as_ref()
                .and_then(|entry| Some(entry.difficulty?.name())),
            tags: entry.map(|entry| entry.tags).unwrap_or_default(),
            time_limit_ms: (!problem.open_time_limit).then_some(problem.limits.cpu_ms),
            memory_limit_mib: problem.limits.memory_bytes.div_ceil(MIB),
            memory_limit_bytes: problem.limits.memory_bytes,
            interactive: problem.interactor.is_some(),
            task_type: problem.task_type.name(),
            signature: problem.signature.clone(),
            statement: statement::statement(problem)
                .map(ShownStatement::read)
                .transpose()?,
            subtasks: subtasks(problem)?,
            samples: samples::samples(problem)?
                .into_iter()
                .map(ShownSample::read)
                .collect::<Result<_>>()?,
            editorial: None,
        })
    }

    pub fn with_editorial(problem: &Problem) -> Result<Self> {
        let Some(editorial) = statement::editorial(problem) else {
            return Err(
                Diagnostic::input(format!("`{}` has no editorial", problem.id))
                    .fix("a package keeps it in `solution/solution.en.md` or `.tex`"),
            );
        };
        Ok(Self {
            editorial: Some(ShownStatement::read(editorial)?),
            ..Self::new(problem)?
        })
    }

    /// The editorial if it was asked for, or else all the rest.
    pub fn render(&self, width: usize) -> String {
        if let Some(editorial) = &self.editorial {
            let title = paint(BOLD, format!("{}: editorial", style::name(&self.name)));
            return format!(
                "{title}\n\n{}",
                terminal::render(&editorial.document, width)
            );
        }
        let mut parts = vec![self.header()];
        parts.push(match &self.statement {
            Some(statement) => terminal::render(&statement.document, width),
            None => "This problem has no statement.\n".into(),
        });
        if !self.subtasks.is_empty() {
            let rows: Vec<_> = self.subtasks.iter().map(ShownSubtask::row).collect();
            parts.push(format!(
                "{}\n\n{}",
                paint(BOLD, "Subtasks"),
                style::table(&rows)
            ));
        }
        for (index, sample) in self.samples.iter().enumerate() {
            parts.push(sample.render(index + 1));
        }
        parts.join("\n")
    }

    fn header(&self) -> String {
        let time = match self.time_limit_ms {
            Some(limit) => style::duration(limit as f64),
            None => "time limit set by the jury's solutions".into(),
        };
        let mut details = vec![
            style::name(&self.problem),
            time,
            text::size(self.memory_limit_bytes),
        ];
        details.extend(self.difficulty.map(String::from));
        details.extend(self.task_type.map(String::from));
        if self.interactive {
            details.push("interactive".into());
        }
        if self.signature.is_some() {
            details.push("function style allowed".into());
        }
        format!(
            "{}\n{}\n",
            paint(BOLD, style::name(&self.name)),
            paint(DIM, details.join(" · "))
        )
    }
}

impl ShownStatement {
    fn read(statement: Statement) -> Result<Self> {
        Ok(Self {
            format: match statement.format {
                StatementFormat::Markdown => "markdown",
                StatementFormat::Text => "text",
                StatementFormat::Html => "html",
                StatementFormat::Latex => "latex",
                StatementFormat::Pdf => "pdf",
            },
            source: statement.source()?,
            document: statement.parse()?,
            path: statement.path,
        })
    }
}

/// The spec's subtasks, or else the groups of secret tests that carry points.
pub fn subtasks(problem: &Problem) -> Result<Vec<ShownSubtask>> {
    let mut subtasks = Vec::new();
    if let Some(path) = &problem.spec {
        for subtask in Spec::load(path)?.subtasks() {
            subtasks.push(ShownSubtask {
                name: subtask.name.clone(),
                max_score: Some(subtask.points),
                condition: subtask.condition.clone(),
            });
        }
    }
    if subtasks.is_empty() && problem.scored {
        let secret = problem
            .tree
            .subgroups()
            .filter(|group| group.name == "secret");
        for group in secret.flat_map(|secret| secret.subgroups()) {
            subtasks.push(ShownSubtask {
                name: group.name.trim_start_matches("secret/").into(),
                max_score: problem.best_score(group),
                condition: String::new(),
            });
        }
    }
    Ok(subtasks)
}

impl ShownSubtask {
    pub fn readable_condition(&self) -> String {
        self.condition.replace("<=", "≤").replace(">=", "≥")
    }

    fn row(&self) -> Vec<String> {
        let points = self
            .max_score
            .map(|points| format!("{} points", text::number(points, 2)));
        vec![
            format!("  {}", style::name(&self.name)),
            points.unwrap_or_default(),
            style::name(self.readable_condition()),
        ]
    }
}

impl ShownSample {
    fn read(sample: samples::Sample) -> Result<Self> {
        let read = |path: Option<PathBuf>| path.as_deref().map(read_start).transpose();
        Ok(Self {
            name: sample.name,
            input: read(sample.input)?,
            answer: read(sample.answer)?,
            interaction: read(sample.interaction)?,
        })
    }

    fn render(&self, number: usize) -> String {
        let mut out = paint(BOLD, format_args!("Sample {number}")) + "\n\n";
        if let Some(interaction) = &self.interaction {
            for line in text::escape(interaction.as_bytes()).lines() {
                out += &match line.split_at_checked(1) {
                    Some(("<", said)) => style::field("judge", said),
                    Some((">", said)) => style::field("you", &paint(BOLD, said)),
                    _ => style::field("", line),
                };
            }
            return out;
        }
        // Data stands on lines of its own, at the margin, so that it can be copied.
        for (label, data) in [("input", &self.input), ("output", &self.answer)] {
            if let Some(data) = data {
                let title = paint(DIM, format_args!("── {label} ──"));
                out += &format!(
                    "{title}\n{}\n",
                    text::escape(data.as_bytes()).trim_end_matches('\n')
                );
            }
        }
        out
    }
}

fn read_start(path: &Path) -> Result<String> {
    let Excerpt { mut text, is_cut } = Excerpt::read(path, MAX_SAMPLE_BYTES)?;
    if is_cut {
        text += &format!("…\n(cut short; the whole is in {})\n", path.display());
    }
    Ok(text)
}
