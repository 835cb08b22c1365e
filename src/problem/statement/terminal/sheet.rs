//! Gathers what a solver is told about a problem, from its files alone.
//!
//! No test is generated and nothing is compiled, so it is quick and needs no
//! compiler. The serialised names are the fields of `cairn show --json`.

use std::fs::{self, File};
use std::io::Read;
use std::path::{Path, PathBuf};

use serde::{Serialize, Serializer};

use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;
use crate::base::text;
use crate::judge;
use crate::problem::{self, Group, Member, Origin, Problem, Statement, StatementFormat};
use crate::spec::Spec;

const LONGEST_STATEMENT: u64 = MIB;
/// Longer samples are cut short.
const LONGEST_SAMPLE: u64 = 16 << 10;

#[derive(Serialize)]
pub struct Sheet {
    pub problem: String,
    pub name: String,
    pub difficulty: Option<String>,
    pub tags: Vec<String>,
    /// `None` where the package leaves it to be derived.
    pub time_limit_ms: Option<u64>,
    pub memory_limit_mib: u64,
    pub interactive: bool,
    pub signature: Option<String>,
    pub statement: Option<Document>,
    pub subtasks: Vec<Subtask>,
    pub samples: Vec<Sample>,
    /// Left out unless asked for, since it spoils the problem.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub editorial: Option<Document>,
}

#[derive(Serialize)]
pub struct Document {
    pub path: PathBuf,
    #[serde(serialize_with = "format_name")]
    pub format: StatementFormat,
    /// `None` for a PDF.
    pub source: Option<String>,
}

#[derive(Serialize)]
pub struct Subtask {
    pub name: String,
    pub max_score: Option<f64>,
    pub condition: String,
}

#[derive(Serialize)]
pub struct Sample {
    pub name: String,
    pub input: Option<String>,
    pub answer: Option<String>,
    pub interaction: Option<String>,
}

impl Sheet {
    pub fn read(problem: &Problem, with_editorial: bool) -> Result<Self> {
        let entry = problem::library()
            .into_iter()
            .find(|it| problem.origin == Origin::Library && it.id == problem.id);
        let (difficulty, tags) = entry.map_or((None, Vec::new()), |entry| {
            (Some(entry.difficulty), entry.tags)
        });
        let document =
            |found: Option<Statement>| found.map(|it| Document::read(it, problem)).transpose();
        Ok(Self {
            problem: problem.id.clone(),
            name: problem.name.clone(),
            difficulty,
            tags,
            time_limit_ms: (!problem.open_time_limit).then_some(problem.limits.cpu_ms),
            memory_limit_mib: problem.limits.memory_bytes.div_ceil(MIB),
            interactive: problem.interactor.is_some(),
            signature: problem.signature.clone(),
            statement: document(problem::statement(problem))?,
            subtasks: subtasks(problem)?,
            samples: samples(problem)?,
            editorial: document(problem::editorial(problem).filter(|_| with_editorial))?,
        })
    }
}

impl Document {
    fn read(Statement { path, format }: Statement, problem: &Problem) -> Result<Self> {
        if format == StatementFormat::Pdf {
            return Ok(Self {
                path,
                format,
                source: None,
            });
        }
        let source =
            text::fill_in_statement(text::read(&path, LONGEST_STATEMENT)?, &problem.constants);
        let source = source
            .replace("{{nextsample}}", "")
            .replace("{{remainingsamples}}", "");
        Ok(Self {
            path,
            format,
            source: Some(source),
        })
    }
}

fn format_name<S: Serializer>(format: &StatementFormat, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&format!("{format:?}").to_lowercase())
}

/// The spec's subtasks, or else the groups of secret tests that carry points.
fn subtasks(problem: &Problem) -> Result<Vec<Subtask>> {
    let spec = problem.spec.as_deref().map(Spec::load).transpose()?;
    let mut subtasks: Vec<Subtask> = (spec.iter().flat_map(Spec::subtasks))
        .map(|it| Subtask {
            name: it.name.clone(),
            max_score: Some(it.points),
            condition: it.condition.clone(),
        })
        .collect();
    if subtasks.is_empty() && problem.scored {
        let secret = groups(&problem.tree).filter(|group| group.name == "secret");
        subtasks.extend(secret.flat_map(groups).map(|group| Subtask {
            name: group.name.trim_start_matches("secret/").into(),
            max_score: judge::best_score(problem, group),
            condition: String::new(),
        }));
    }
    Ok(subtasks)
}

fn groups(group: &Group) -> impl Iterator<Item = &Group> {
    group.members.iter().filter_map(|member| {
        if let Member::Group(group) = member {
            Some(group)
        } else {
            None
        }
    })
}

fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let data = problem.root.join("data");
    let tests = || problem.tests.iter().filter(|test| test.sample);
    let mut names: Vec<String> = tests().map(|test| test.name.clone()).collect();
    // Older packages have interactions with no test beside them.
    let mut loose: Vec<String> = (fs::read_dir(data.join("sample"))
        .into_iter()
        .flatten()
        .flatten())
    .filter_map(|entry| {
        Some(format!(
            "sample/{}",
            entry.file_name().to_str()?.strip_suffix(".interaction")?
        ))
    })
    .filter(|name| !names.contains(name))
    .collect();
    loose.sort();
    names.append(&mut loose);

    let sample = |name: String| {
        let beside = |extension: &str| {
            Some(data.join(format!("{name}.{extension}"))).filter(|path| path.is_file())
        };
        // An interactor's files are its secrets, not what the program reads and writes.
        let test = tests().find(|test| test.name == name && problem.interactor.is_none());
        let input = beside("in.statement").or(test.map(|test| test.input.clone()));
        let output = beside("ans.statement")
            .or(beside("out"))
            .or(test.and_then(|test| test.answer.clone()));
        let read = |path: Option<PathBuf>| path.as_deref().map(read_start).transpose();
        Ok(Sample {
            input: read(input)?,
            answer: read(output)?,
            interaction: read(beside("interaction"))?,
            name,
        })
    };
    let mut samples = names.into_iter().map(sample).collect::<Result<Vec<_>>>()?;
    samples.retain(|sample| sample.input.is_some() || sample.interaction.is_some());
    Ok(samples)
}

fn read_start(path: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(LONGEST_SAMPLE + 2).read_to_end(&mut bytes))
        .or_input("read", path)?;
    let note = format!("…\n(cut short; the whole is in {})\n", path.display());
    Ok(text::decode(&bytes)
        + if bytes.len() as u64 > LONGEST_SAMPLE + 1 {
            &note
        } else {
            ""
        })
}
