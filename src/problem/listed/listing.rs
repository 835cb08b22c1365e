//! The files that a list of tests stands for, and their place in the cache.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files;
use crate::base::hash::Key;
use crate::language::JuryProgram;
use crate::problem::commands::GeneratorCommand;

pub const MAX_TESTS: usize = 10_000;

/// One file of the second `data/`.
#[derive(Clone, Debug)]
pub enum ListedFile {
    Text(String),
    /// The same as a file of the package.
    Copy(PathBuf),
    /// The same as another listed file.
    Link(String),
    /// An input that is yet to be made.
    Command(GeneratorCommand),
}

#[derive(Default)]
pub struct Listing {
    /// By their paths under `data/`.
    pub files: BTreeMap<String, ListedFile>,
    /// The solution that the listing names for all tests.
    pub reference: Option<JuryProgram>,
}

/// Lays `listed` out in the cache.
pub fn write(cache: &Cache, listed: &BTreeMap<String, ListedFile>) -> Result<PathBuf> {
    let key = Key::new().with(format!("{listed:?}"));
    cache.get_or_fill("listed", &key, |folder| {
        for (name, file) in listed {
            let path = folder.join(name);
            let write = || match file {
                ListedFile::Text(text) => fs::write(&path, text),
                // Tests with equal files count as one, so these must differ as their commands do.
                ListedFile::Command(command) => fs::write(&path, format!("{command:?}")),
                ListedFile::Copy(original) => symlink(original, &path),
                ListedFile::Link(target) => {
                    symlink("../".repeat(name.matches('/').count()) + target, &path)
                }
            };
            fs::create_dir_all(files::parent(&path))
                .and_then(|()| write())
                .or_judge("write", &path)?;
        }
        Ok(())
    })
}

pub fn too_many_tests() -> Diagnostic {
    Diagnostic::input(format!("the file lists more than {MAX_TESTS} tests"))
}
