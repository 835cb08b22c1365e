//! The folder in which a task's generators and validators start, where its format runs them in the task's own.

use std::path::{Path, PathBuf};

use super::findings::Findings;
use super::programs::is_program;
use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::model::MIB;

/// Each file is copied for each run.
const MAX_FILE_BYTES: u64 = MIB;
const MAX_FILES: usize = 500;
const PICTURES: [&str; 6] = ["pdf", "png", "jpg", "jpeg", "eps", "svg"];

#[derive(Clone, Debug)]
pub struct WorkingFolder {
    /// The name of the task's folder, by which a program may find the statement.
    pub name: String,
    /// Each by its path from there.
    pub files: Vec<(String, PathBuf)>,
}

impl WorkingFolder {
    /// The small data files of `root`, but for the folders and files in `left_out`.
    pub(super) fn read(
        root: &Path,
        name: &str,
        left_out: &[&str],
        findings: &Findings,
    ) -> Result<Self> {
        let is_wanted = |entry: &files::Entry| !left_out.contains(&entry.name.as_str());
        let mut entries = files::walk(root, &is_wanted)?;
        for entry in entries.iter().filter(|it| it.metadata.is_none()) {
            let target = entry.path.read_link().unwrap_or_default();
            let words = format!(
                "{} is a link to `{}`, which is missing",
                entry.name,
                target.display()
            );
            if is_program(entry) {
                findings.warn(words);
            } else {
                findings.remark(words);
            }
        }
        entries.retain(|entry| {
            let is_data = !is_program(entry) && !PICTURES.contains(&entry.extension().as_str());
            entry.is_file() && is_wanted(entry) && is_data && entry.size() <= MAX_FILE_BYTES
        });
        if entries.len() > MAX_FILES {
            findings.warn(format!(
                "generators and validators get only the first {MAX_FILES} of the task's files"
            ));
            entries.truncate(MAX_FILES);
        }
        Ok(Self {
            name: name.into(),
            files: entries.into_iter().map(|it| (it.name, it.path)).collect(),
        })
    }

    /// With only the files that a program can reach if `mentions` says which names it holds.
    pub fn reachable(&self, mentions: impl Fn(&str) -> bool) -> Self {
        let mut folder = self.clone();
        folder
            .files
            .retain(|(name, _)| name.split('/').next().is_some_and(&mentions));
        folder
    }
}
