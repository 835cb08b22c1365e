//! Chooses the files that an Italian task's generators and validators find around them.

use std::path::Path;

use crate::base::diagnostic::Result;
use crate::base::files;
use crate::base::model::MIB;
use crate::problem::WorkingFolder;
use crate::problem::findings::Findings;
use crate::problem::programs::is_program;

/// Tests, solutions and the lists of tests, so that editing those makes no test again.
const LEFT_OUT: [&str; 6] = ["input", "output", "sol", "bin", "gen/GEN", "gen/cases.gen"];
/// Each file is copied for each run.
const MAX_FILE_BYTES: u64 = MIB;
const MAX_FILES: usize = 500;
const PICTURES: [&str; 6] = ["pdf", "png", "jpg", "jpeg", "eps", "svg"];

/// The small data files of `root`.
pub fn read(root: &Path, name: &str, findings: &Findings) -> Result<WorkingFolder> {
    let is_wanted = |entry: &files::Entry| !LEFT_OUT.contains(&entry.name.as_str());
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
    Ok(WorkingFolder {
        name: name.into(),
        files: entries.into_iter().map(|it| (it.name, it.path)).collect(),
    })
}
