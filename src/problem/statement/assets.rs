//! Finds the pictures and included files that a statement names.

use std::path::{Path, PathBuf};

/// Where a statement's files are looked for.
#[derive(Clone, Debug)]
pub struct Assets {
    folder: PathBuf,
    package_root: PathBuf,
}

impl Assets {
    pub fn beside(statement: &Path, package_root: &Path) -> Self {
        Self {
            folder: statement.with_file_name(""),
            package_root: package_root
                .canonicalize()
                .unwrap_or_else(|_| package_root.to_owned()),
        }
    }

    /// The file, if it lies in the package and is no part of a hidden test.
    pub fn find(&self, name: &str) -> Option<PathBuf> {
        let path = self.folder.join(name).canonicalize().ok()?;
        let is_public = path.starts_with(&self.package_root)
            && !path.starts_with(self.package_root.join("data/secret"));
        (is_public && path.is_file()).then_some(path)
    }
}
