//! Starts a small problem that already verifies.

use std::path::Path;

use serde::Serialize;

use super::package_text::{quoted, uuid};
use super::staging::Staging;
use crate::base::diagnostic::Result;
use crate::base::{rng, style, text};

macro_rules! templates {
    ($($name:literal),* $(,)?) => {
        [$(($name, include_str!(concat!("../../templates/new/", $name)))),*]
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

/// The `--json` of `cairn new`.
#[derive(Serialize)]
pub struct ScaffoldReport {
    files: Vec<&'static str>,
    path: String,
}

impl ScaffoldReport {
    pub fn render(&self) -> String {
        let next = format!("cairn verify {}", text::shell_quote(&self.path));
        format!("made {}\n", style::name(&self.path))
            + &style::field("files", &self.files.join("\n"))
            + &style::field("next", &style::name(next))
    }
}

pub fn scaffold(folder: &Path) -> Result<ScaffoldReport> {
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
    let mut files = vec!["problem.yaml"];
    for (name, content) in FILES {
        staging.write(name, content)?;
        files.push(name);
    }
    staging.finish_as_folder()?;
    Ok(ScaffoldReport {
        files,
        path: folder.to_string_lossy().into_owned(),
    })
}
