//! Remembers which sources the user wrote, and reads them with what only such a source may have.
//!
//! Building a Cargo project runs its build scripts outside the sandbox. So a source gets its
//! project only if a contestant's command named it, which `grade`, `serve` and `worker` never do.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::cargo::project::Project;
use super::catalogue::Catalogue;
use super::definition::Language;
use super::read::{self, Author};
use super::source::{Source, SourceOptions};
use super::syntax::Syntax;
use super::tool;
use crate::base::diagnostic::Result;
use crate::base::threads::lock;

/// Their real paths.
#[derive(Default)]
pub(super) struct OwnSources(Mutex<BTreeSet<PathBuf>>);

impl OwnSources {
    /// A path that leads nowhere is left for reading to report.
    pub fn add(&self, path: &Path) {
        lock(&self.0).extend(path.canonicalize());
    }

    pub fn read(
        &self,
        catalogue: &Catalogue,
        path: &Path,
        options: &SourceOptions,
        author: Author,
    ) -> Result<Source> {
        let own = path.canonicalize().ok();
        let own = own.filter(|real| lock(&self.0).contains(real));
        let project = own.as_deref().and_then(Project::around);
        let more_folders = |language: &Language| {
            // A package that leaned on the user's folders would build on no other machine.
            if author == Author::Jury && own.is_none() {
                return Vec::new();
            }
            let configured = language.include.iter().filter_map(|it| tool::expand(it));
            let mut folders: Vec<PathBuf> = configured.collect();
            folders.retain(|folder| folder.is_absolute() && folder.is_dir());
            if language.syntax == Syntax::Rust {
                folders.extend(project.as_ref().map(|it| it.folder().to_owned()));
            }
            folders
        };
        let mut source = read::source(catalogue, path, options, author, &more_folders)?;
        if source.syntax == Syntax::Rust {
            source.local.project = project;
        }
        Ok(source)
    }
}
