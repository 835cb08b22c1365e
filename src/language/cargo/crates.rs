//! Has Cargo build a project's crates, and keeps a copy of them for the sandboxed compiler.
//!
//! All projects share one target folder in the cache, so a crate is compiled once and not once
//! a contest. Cargo decides what is stale there. The copy is kept by the hash of its bytes.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};

use super::call::CargoCall;
use super::project::{Project, Role};
use super::wire::BuildEvent;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::{files, text};
use crate::language::compile;
use crate::language::tool::Tool;

/// Why there are no crates.
#[derive(Clone)]
pub enum CargoFailure {
    /// A library of the user's own does not compile.
    Rejected(String),
    Error(Diagnostic),
}

impl From<Diagnostic> for CargoFailure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

pub struct Crates {
    pub project: Project,
    /// Every crate that a source could have named.
    pub offered: Vec<String>,
    pub folder: PathBuf,
    /// For rustc.
    pub flags: Vec<String>,
    pub hash: String,
}

/// A compiled crate's file, by the id of its package.
type Libraries = BTreeMap<String, PathBuf>;

impl Crates {
    /// Builds those in `named`, or with `None` all. `checked` turns on overflow checks and assertions.
    pub fn build(
        cache: &Cache,
        tool: &Tool,
        project: &Project,
        named: Option<&BTreeSet<String>>,
        checked: bool,
    ) -> Result<Self, CargoFailure> {
        let cargo = CargoCall::new(project, tool)?;
        let graph = cargo.graph()?;
        let mut wanted = match &project.role {
            Role::Bundled(crates) => crates.clone(),
            Role::Own | Role::Provided => graph.crates_of_programs(),
        };
        let offered = wanted.iter().map(|(name, _)| name.clone()).collect();
        wanted.retain(|(name, _)| named.is_none_or(|named| named.contains(name)));

        let work = cache.work_folder("cargo", &Key::new().with(&tool.stamp))?;
        // Another project's build could replace the files before they are copied.
        let turn = File::open(&work).or_judge("open", &work)?;
        turn.lock().or_judge("lock", &work)?;
        let mut libraries = Libraries::new();
        if !wanted.is_empty() {
            // The project is named too, so that its manifest decides each crate's features.
            let ids = wanted.iter().map(|(_, id)| id).chain([&graph.root]);
            libraries = compile_all(&cargo, project, ids.collect(), &work, checked)?;
        }
        let (folder, mut key) = copy(cache, &libraries)?;

        let mut flags = vec![format!("-Ldependency={}", folder.display())];
        for (name, id) in &wanted {
            let file = libraries.get(id).ok_or_else(|| {
                Diagnostic::input(format!("Cargo built no Rust library for `{name}`"))
                    .in_file(&project.manifest)
            })?;
            let file = files::name_of(file);
            flags.push(format!("--extern={name}={}", folder.join(&file).display()));
            key = key.with(name).with(file);
        }
        if project.role == Role::Own {
            let features = graph.features(&graph.root).iter();
            flags.extend(features.map(|feature| format!("--cfg=feature={feature:?}")));
        }
        Ok(Self {
            project: project.clone(),
            offered,
            folder,
            flags,
            hash: key.to_string(),
        })
    }
}

fn compile_all(
    cargo: &CargoCall,
    project: &Project,
    ids: BTreeSet<&String>,
    work: &Path,
    checked: bool,
) -> Result<Libraries, CargoFailure> {
    let mut command = cargo.command("build")?;
    command
        .args(["--release", "--lib", "--message-format=json"])
        .args(["--target", &cargo.target, "--target-dir"])
        .arg(work);
    for id in ids {
        command.args(["--package", id]);
    }
    let checks = checked.to_string();
    // The first two must match the solution's own build, or it would not link.
    for (setting, value) in [
        ("PANIC", "unwind"),
        ("LTO", "false"),
        ("DEBUG_ASSERTIONS", &checks),
        ("OVERFLOW_CHECKS", &checks),
        ("DEBUG", if checked { "1" } else { "0" }),
    ] {
        command.env(format!("CARGO_PROFILE_RELEASE_{setting}"), value);
    }
    let output = command.output().or_judge("start", "cargo")?;
    let mut libraries = Libraries::new();
    let mut errors = String::new();
    for line in output.stdout.split(|&byte| byte == b'\n') {
        match serde_json::from_slice(line) {
            Ok(BuildEvent::CompilerArtifact {
                package_id,
                target,
                filenames,
            }) => {
                let file = library_among(&filenames, target.is_macro(), &cargo.target);
                libraries.extend(file.map(|file| (package_id, file)));
            }
            Ok(BuildEvent::CompilerMessage { message }) if message.level == "error" => {
                errors.extend(message.rendered);
            }
            _ => {}
        }
    }
    if output.status.success() {
        return Ok(libraries);
    }
    let errors = compile::cut_short(&text::escape(errors.as_bytes()));
    Err(match project.role {
        _ if errors.is_empty() => cargo.failure(&output).into(),
        // What a teacher provides is never a student's compile error.
        Role::Provided => cargo.failure(&output).cause(errors).into(),
        Role::Own | Role::Bundled(_) => CargoFailure::Rejected(errors),
    })
}

/// What was built only for a macro or a build script to use lies outside the target's folder.
fn library_among(filenames: &[PathBuf], is_macro: bool, target: &str) -> Option<PathBuf> {
    let with_extension = |wanted: &str| {
        let mut files = filenames.iter();
        files.find(|file| file.extension().is_some_and(|own| own == wanted))
    };
    if is_macro {
        return with_extension(std::env::consts::DLL_EXTENSION).cloned();
    }
    let library = with_extension("rlib").filter(|file| file.iter().any(|part| part == target))?;
    // Cargo reports a named crate under a link without its hash, which two versions would share.
    let original = with_extension("rmeta").map(|file| file.with_extension("rlib"));
    original.filter(|it| it.is_file()).or(Some(library.clone()))
}

fn copy(cache: &Cache, libraries: &Libraries) -> Result<(PathBuf, Key)> {
    let mut key = Key::new();
    for file in libraries.values() {
        key = key.with(files::name_of(file)).with(hash_file(file)?);
    }
    let fill = |entry: &Path| -> Result<()> {
        for file in libraries.values() {
            fs::copy(file, entry.join(files::name_of(file))).or_judge("copy", file)?;
        }
        Ok(())
    };
    Ok((cache.get_or_fill("crates", &key, fill)?, key))
}
