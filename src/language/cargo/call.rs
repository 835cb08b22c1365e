//! Starts Cargo on a project, outside the sandbox and with the very compiler that builds solutions.

use std::path::Path;
use std::process::{Command, Output, Stdio};

use super::graph::Graph;
use super::project::Project;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::text;
use crate::language::compile;
use crate::language::tool::{self, Tool};

pub struct CargoCall<'a> {
    project: &'a Project,
    rustc: &'a Path,
    /// The machine's own target, which a project's settings may have replaced by another.
    pub target: String,
}

impl<'a> CargoCall<'a> {
    pub fn new(project: &'a Project, tool: &'a Tool) -> Result<Self> {
        let manifest = &project.manifest;
        if !manifest.is_absolute() || !manifest.is_file() {
            return Err(
                Diagnostic::input(format!("there is no `{}`", manifest.display()))
                    .fix("give `crates` in config.toml the full path of a Cargo project"),
            );
        }
        let reply = Command::new(&tool.path).arg("-vV").output();
        let reply = text::escape(&reply.or_judge("start", &tool.path)?.stdout);
        let target = reply.lines().find_map(|line| line.strip_prefix("host: "));
        let target = target.ok_or_else(|| Diagnostic::judge("rustc does not name its host"))?;
        Ok(Self {
            project,
            rustc: &tool.path,
            target: target.to_owned(),
        })
    }

    pub fn command(&self, subcommand: &str) -> Result<Command> {
        let beside = Some(self.rustc.with_file_name("cargo")).filter(|path| path.is_file());
        let cargo = beside.or_else(|| tool::search("cargo")).ok_or_else(|| {
            Diagnostic::input("Cargo is not installed, and the source uses crates")
                .fix("install Rust from https://rustup.rs")
        })?;
        let mut command = Command::new(cargo);
        command
            .args([subcommand, "--quiet", "--color=never", "--manifest-path"])
            .arg(&self.project.manifest)
            .current_dir(self.project.folder())
            .env("RUSTC", self.rustc)
            .stdin(Stdio::null());
        Ok(command)
    }

    pub fn graph(&self) -> Result<Graph> {
        let mut command = self.command("metadata")?;
        command.args(["--format-version=1", "--filter-platform", &self.target]);
        let output = command.output().or_judge("start", "cargo")?;
        if !output.status.success() {
            return Err(self.failure(&output));
        }
        let metadata = serde_json::from_slice(&output.stdout)
            .map_err(|error| Diagnostic::judge("Cargo's metadata can't be read").cause(error))?;
        Graph::new(metadata).ok_or_else(|| {
            Diagnostic::input("this is a workspace, not a package")
                .in_file(&self.project.manifest)
                .fix("name one of its members")
        })
    }

    pub fn failure(&self, output: &Output) -> Diagnostic {
        Diagnostic::input("Cargo can't build the crates of this project")
            .in_file(&self.project.manifest)
            .cause(compile::cut_short(&text::escape(&output.stderr)))
            .fix("mend the project until `cargo build` works there")
    }
}
