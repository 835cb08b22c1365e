//! Finds the Cargo project that a source lies in, without starting Cargo.

use std::path::{Path, PathBuf};

use crate::base::model::MIB;
use crate::base::{files, text};

pub const MANIFEST: &str = "Cargo.toml";

/// Which of a project's crates a source gets.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Role {
    /// The project is the source's own: those that it names, and the project's features.
    Own,
    /// The config file gives all of them to every source.
    Provided,
    /// The source is a bundle: those that it names of these, by name and id, which a judge must have.
    Bundled(Vec<(String, String)>),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    pub manifest: PathBuf,
    /// Where the manifest states one, or takes its workspace's.
    pub edition: Option<String>,
    pub role: Role,
}

impl Project {
    /// The nearest package at or above an absolute path.
    pub fn around(path: &Path) -> Option<Self> {
        let mut manifests = path.ancestors().map(|folder| folder.join(MANIFEST));
        let manifest = manifests.find(|manifest| manifest.is_file())?;
        // One that can't be read is kept, so that Cargo says what is wrong with it.
        let edition = match read_manifest(&manifest) {
            Some(table) => edition_of(table.get("package")?, files::parent(&manifest)),
            None => None,
        };
        let project = Self {
            manifest,
            edition: None,
            role: Role::Own,
        };
        // Cargo itself builds nothing else in the project, so other files keep the usual edition.
        let is_target = ["src", "examples"].map(|it| path.starts_with(project.folder().join(it)));
        Some(Self {
            edition: edition.filter(|_| is_target.contains(&true) || path == project.folder()),
            ..project
        })
    }

    /// `path` is a manifest or its folder.
    pub fn provided(path: &Path) -> Self {
        let manifest = if path.ends_with(MANIFEST) {
            path.to_owned()
        } else {
            path.join(MANIFEST)
        };
        Self {
            manifest,
            edition: None,
            role: Role::Provided,
        }
    }

    pub fn folder(&self) -> &Path {
        files::parent(&self.manifest)
    }
}

fn read_manifest(path: &Path) -> Option<toml::Table> {
    text::read(path, MIB).ok()?.parse().ok()
}

/// `package` is that table of the manifest in `folder`.
fn edition_of(package: &toml::Value, folder: &Path) -> Option<String> {
    let stated = package.get("edition")?;
    if let Some(edition) = stated.as_str() {
        return Some(edition.into());
    }
    let named_root = package.get("workspace").and_then(toml::Value::as_str);
    let start = folder.join(named_root.unwrap_or_default());
    let workspace = start
        .ancestors()
        .find_map(|root| read_manifest(&root.join(MANIFEST))?.remove("workspace"))?;
    let inherited = workspace.get("package")?.get("edition")?;
    inherited.as_str().map(String::from)
}
