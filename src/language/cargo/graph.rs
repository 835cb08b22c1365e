//! Answers questions about a project's crates, as Cargo has resolved them.

use std::path::PathBuf;

use super::wire::{Metadata, Node, Package, Target};
use crate::base::files;

pub struct Graph {
    metadata: Metadata,
    /// The id of the project's own package.
    pub root: String,
}

impl Target {
    pub fn is_macro(&self) -> bool {
        self.kind.iter().any(|kind| kind == "proc-macro")
    }

    fn is_library(&self) -> bool {
        self.is_macro() || self.kind.iter().any(|kind| kind == "lib" || kind == "rlib")
    }
}

impl Package {
    pub fn library(&self) -> Option<&Target> {
        self.targets.iter().find(|target| target.is_library())
    }

    /// Whether it comes from a path or from git, so that no judge has it.
    pub fn is_private(&self) -> bool {
        let source = self.source.as_deref();
        source.is_none_or(|source| source.starts_with("git+"))
    }
}

impl Graph {
    /// `None` for a workspace's manifest that is no package.
    pub fn new(metadata: Metadata) -> Option<Self> {
        let root = metadata.resolve.root.clone()?;
        Some(Self { metadata, root })
    }

    pub fn packages(&self) -> &[Package] {
        &self.metadata.packages
    }

    pub fn package(&self, id: &str) -> Option<&Package> {
        self.packages().iter().find(|package| package.id == id)
    }

    fn node(&self, id: &str) -> Option<&Node> {
        let nodes = &self.metadata.resolve.nodes;
        nodes.iter().find(|node| node.id == id)
    }

    pub fn features(&self, id: &str) -> &[String] {
        self.node(id).map_or(&[], |node| &node.features)
    }

    /// The crates that a package's library can name: each one's name there, and its id.
    pub fn dependencies(&self, id: &str) -> Vec<(String, String)> {
        let all = self.node(id).into_iter().flat_map(|node| &node.deps);
        all.filter(|it| it.dep_kinds.iter().any(|kind| kind.kind.is_none()))
            .map(|it| (it.name.clone(), it.pkg.clone()))
            .collect()
    }

    /// The same for the project's programs, which can name its own library too.
    pub fn crates_of_programs(&self) -> Vec<(String, String)> {
        let mut crates = self.dependencies(&self.root);
        if let Some(library) = self.package(&self.root).and_then(Package::library) {
            crates.push((library.name.replace('-', "_"), self.root.clone()));
        }
        crates
    }

    /// The folders that hold the code of path crates.
    pub fn local_folders(&self) -> Vec<PathBuf> {
        let local = self.packages().iter().filter(|it| it.source.is_none());
        let libraries = local.filter_map(Package::library);
        libraries
            .map(|library| files::parent(&library.src_path).to_owned())
            .collect()
    }
}
