//! Finds the samples that are shown with a statement.

use std::path::{Path, PathBuf};

use super::{Origin, Problem, Test};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::{files, text};

/// What a solver sees of a sample: an input, an interaction, or both.
pub struct Sample {
    pub name: String,
    pub input: Option<PathBuf>,
    pub answer: Option<PathBuf>,
    pub interaction: Option<PathBuf>,
}

/// The start of a sample's file.
#[derive(Default)]
pub struct Excerpt {
    pub text: String,
    pub is_cut: bool,
}

pub fn samples(problem: &Problem) -> Result<Vec<Sample>> {
    let is_ready = |test: &&Test| test.sample && !problem.commands.is_pending(&test.input);
    let tests = problem.tests.iter().filter(is_ready);
    let mut samples: Vec<Sample> = tests.map(|test| sample_of(problem, test)).collect();
    // Older packages have interactions with no test beside them.
    for entry in files::list(&problem.root.join("data/sample"))? {
        let is_listed = |sample: &Sample| sample.interaction.as_ref() == Some(&entry.path);
        if entry.is_file() && entry.extension() == "interaction" && !samples.iter().any(is_listed) {
            samples.push(Sample {
                name: format!("sample/{}", entry.stem()),
                input: None,
                answer: None,
                interaction: Some(entry.path),
            });
        }
    }
    samples.retain(|sample| sample.input.is_some() || sample.interaction.is_some());
    Ok(samples)
}

fn sample_of(problem: &Problem, test: &Test) -> Sample {
    let beside =
        |extension| Some(test.input.with_extension(extension)).filter(|path| path.is_file());
    let mut input = beside("in.statement");
    let mut answer = beside("ans.statement");
    // In a plain folder, an `.out` that is not the answer is somebody's output.
    if problem.origin != Origin::PlainFolder {
        answer = answer.or_else(|| beside("out"));
    }
    // An interactor's files are its secrets, not what the program reads and writes.
    if problem.interactor.is_none() {
        input = input.or_else(|| Some(test.input.clone()));
        answer = answer.or_else(|| test.answer.clone());
    }
    Sample {
        name: test.name.clone(),
        input,
        answer,
        interaction: beside("interaction"),
    }
}

impl Excerpt {
    pub fn read(path: &Path, max_bytes: usize) -> Result<Self> {
        let mut bytes = files::read_start(path, max_bytes as u64 + 1).or_input("read", path)?;
        let is_cut = bytes.len() > max_bytes;
        bytes.truncate(max_bytes);
        Ok(Self {
            text: text::decode(&bytes),
            is_cut,
        })
    }
}
