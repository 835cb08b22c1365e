//! Starts a small problem that already verifies.

use std::path::Path;

use super::staging::Staging;
use super::{quoted, uuid};
use crate::base::diagnostic::Result;
use crate::base::rng;

macro_rules! templates {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../../templates/new/", $name)))),*]
    };
}

const FILES: [(&str, &str); 8] = templates![
    "statement/problem.en.md",
    "generators/input.spec",
    "data/sample/1.in",
    "data/sample/1.ans",
    "data/invalid_input/too-few-values.in",
    "submissions/accepted/reference.rs",
    "submissions/accepted/plain.py",
    "submissions/wrong_answer/forgets_negatives.py",
];

/// Writes the package, and gives the names of its files.
pub fn scaffold(folder: &Path) -> Result<Vec<&'static str>> {
    let staging = Staging::for_folder(folder)?;
    let name = std::path::absolute(folder)
        .ok()
        .and_then(|path| Some(path.file_name()?.to_string_lossy().into_owned()));
    let metadata = format!(
        "problem_format_version: 2025-09\nname: {}\nuuid: {}\nlimits:\n  time_limit: 1\n  memory: 256\n",
        quoted(&name.unwrap_or_default()),
        uuid(&rng::fresh_seed().to_le_bytes()),
    );
    staging.write("problem.yaml", metadata)?;
    FILES
        .iter()
        .try_for_each(|(name, text)| staging.write(name, text))?;
    staging.finish_as_folder()?;
    Ok(["problem.yaml"]
        .into_iter()
        .chain(FILES.map(|(name, _)| name))
        .collect())
}
