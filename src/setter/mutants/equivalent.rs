//! `generators/equivalent.toml`: mutants that the setter has shown no input can kill.
//!
//! A record names a line by its text, not its number, so edits elsewhere leave it
//! valid. Recorded mutants are still judged, and a record that proves false is reported.

use std::path::PathBuf;

use serde::Deserialize;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::problem::Problem;
use crate::search::mutation::{Mutation, one_line};
use crate::testset::{self, EQUIVALENT_MUTANTS, GENERATORS};

const VERSION: u32 = 1;

#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
struct File {
    #[serde(default)]
    mutant: Vec<Entry>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    source: String,
    line: String,
    becomes: Lines,
    reason: String,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`becomes` must be a line of code, or a list of them"
)]
enum Lines {
    One(String),
    Many(Vec<String>),
}

pub struct EquivalentMutant {
    /// The solution's path under `submissions/`.
    pub source: String,
    pub line: String,
    pub becomes: String,
    pub reason: String,
}

impl EquivalentMutant {
    pub fn covers(&self, source: &str, mutation: &Mutation) -> bool {
        self.source == source && self.line == mutation.line && self.becomes == mutation.becomes
    }
}

pub fn path(problem: &Problem) -> PathBuf {
    problem.root.join(GENERATORS).join(EQUIVALENT_MUTANTS)
}

pub fn read(problem: &Problem) -> Result<Vec<EquivalentMutant>> {
    let file: File = testset::read_settings(&path(problem), VERSION)?.unwrap_or_default();
    let mut records = Vec::new();
    for entry in file.mutant {
        let Entry {
            source,
            line,
            becomes,
            reason,
        } = entry;
        if reason.trim().is_empty() {
            return Err(
                Diagnostic::input(format!("the record for `{line}` gives no reason"))
                    .in_file(path(problem))
                    .fix("say why no valid input can tell the mutant from the original"),
            );
        }
        let lines = match becomes {
            Lines::One(line) => vec![line],
            Lines::Many(lines) => lines,
        };
        records.extend(lines.iter().map(|becomes| EquivalentMutant {
            source: source.clone(),
            line: one_line(&line),
            becomes: one_line(becomes),
            reason: one_line(&reason),
        }));
    }
    Ok(records)
}
