//! `.cairn/examples.json`: the small failing input of each judged program, so that a regrade
//! searches for none twice and feedback stays as it was handed back.
//!
//! A field may be added if it has a default; none may be renamed or removed.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::example::Example;
use super::judgement_log::LogEntry;
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::format_version;
use crate::base::hash::Key;
use crate::base::model::Verdict;

pub const NAME: &str = "examples.json";
const VERSION: u32 = 1;

/// By [`key`]; `None` where the search found nothing.
pub type Examples = BTreeMap<String, Option<Example>>;

#[derive(Serialize, Deserialize)]
struct ExampleFile {
    version: u32,
    programs: BTreeMap<String, Option<StoredExample>>,
}

#[derive(Serialize, Deserialize)]
struct StoredExample {
    verdict: Verdict,
    input: String,
    expected: String,
    actual: String,
    why: String,
    log: String,
    symptom: String,
}

/// Names a judgement, so that whatever has a program judged again has it searched again.
pub fn key(entry: &LogEntry) -> String {
    let key = Key::new()
        .with(&entry.judgement.source_hash)
        .with(&entry.tests_hash)
        .with(&entry.language_hash)
        .with(entry.judged_at.to_string());
    key.to_string()
}

/// A file that is missing or damaged costs only a new search.
pub fn read(path: &Path) -> Result<Examples> {
    let json = fs::read(path).unwrap_or_default();
    format_version::check_json(&format!("`{}`", path.display()), &json, VERSION)?;
    let Ok(ExampleFile { programs, .. }) = serde_json::from_slice(&json) else {
        return Ok(Examples::new());
    };
    let example = |stored: StoredExample| Example {
        verdict: stored.verdict,
        input: stored.input,
        expected: stored.expected,
        actual: stored.actual,
        why: stored.why,
        log: stored.log,
        symptom: stored.symptom,
    };
    let programs = programs.into_iter();
    Ok(programs.map(|(key, it)| (key, it.map(example))).collect())
}

pub fn write(path: &Path, examples: &Examples) -> Result<()> {
    let stored = |example: Example| StoredExample {
        verdict: example.verdict,
        input: example.input,
        expected: example.expected,
        actual: example.actual,
        why: example.why,
        log: example.log,
        symptom: example.symptom,
    };
    let programs = examples.clone().into_iter();
    let file = ExampleFile {
        version: VERSION,
        programs: programs.map(|(key, it)| (key, it.map(stored))).collect(),
    };
    let json = serde_json::to_vec(&file).map_err(io::Error::other);
    write_atomically(path, &json.or_judge("write", path)?)
}
