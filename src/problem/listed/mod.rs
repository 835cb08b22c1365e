//! Reads the files in `generators/` that list tests: a Polygon script, and BAPCtools' `generators.yaml`.
//!
//! What they list and `data/` lacks is laid out in the cache as a second `data/`, and the two are
//! read as one. So settings, groups and scores mean what they mean for stored tests.

mod generators_yaml;
mod listing;
mod polygon_script;
mod template;

use std::path::{Path, PathBuf};

use self::listing::{ListedFile, Listing, write};
use super::Problem;
use super::findings::Findings;
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::language::JuryProgram;

/// What the package lists beyond `data/`.
#[derive(Default)]
pub struct Listed {
    /// The second `data/`.
    pub folder: Option<PathBuf>,
    pub reference: Option<JuryProgram>,
}

/// Whether the package at `root` has a file that lists tests.
pub fn exists(root: &Path) -> bool {
    polygon_script::find(root).is_some() || root.join(generators_yaml::FILE).is_file()
}

/// Fills in the problem's commands.
pub fn read(cache: &Cache, problem: &mut Problem, findings: &Findings) -> Result<Listed> {
    let mut listing = Listing::default();
    generators_yaml::read(cache, problem, &mut listing, findings)?;
    polygon_script::read(&problem.root, &mut listing, findings)?;
    if listing.files.is_empty() {
        return Ok(Listed::default());
    }
    let folder = write(cache, &listing.files)?;
    for (name, file) in &listing.files {
        let original = match file {
            ListedFile::Link(target) => &listing.files[target],
            file => file,
        };
        if let ListedFile::Command(command) = original {
            let inputs = &mut problem.commands.inputs;
            inputs.insert(folder.join(name), command.clone());
        }
    }
    Ok(Listed {
        folder: Some(folder),
        reference: listing.reference,
    })
}
