//! Jury programs that bring their own `build` and `run` scripts.
//!
//! `build` runs in the sandbox on a copy of the folder, and must leave a `run`.
//! Both see the toolchains of the languages that the folder holds or names.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::compile::{self, CompileFailure, CompileJob};
use super::content::Content;
use super::definition::Language;
use super::program::{Build, Placeholders, Program, ProgramData};
use super::toolchain::Toolchain;
use super::{read, tool};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::Limits;

const SCRIPTS: [&str; 2] = ["build", "run"];
/// Executable bits are often lost in a zip, so every file gets one. A link would not be kept.
const STEPS: &str = "chmod -R u+x . && { [ ! -f build ] || ./build; } && \
    { [ ! -h run ] || { cp -L run .run && mv -f .run run; }; } && \
    { [ -f run ] || { echo 'the build script left no file named run' >&2; exit 1; }; }";

pub(super) fn has_scripts(path: &Path) -> bool {
    SCRIPTS.iter().any(|script| path.join(script).is_file())
}

/// A program's folder, with the package's constants filled in.
struct ScriptFolder(BTreeMap<String, Content>);

impl ScriptFolder {
    fn read(folder: &Path, constants: &BTreeMap<String, String>) -> Result<Self> {
        let mut files = BTreeMap::new();
        for (name, bytes) in read::jury_folder(folder)? {
            let is_script = bytes.starts_with(b"#!");
            let mut content = if is_script {
                Content::script(&bytes)
            } else {
                Content::data(bytes)
            };
            content.substitute(constants);
            files.insert(name, content);
        }
        Ok(Self(files))
    }

    /// Whether `build` or `run` names one of the language's tools.
    fn calls(&self, language: &Language) -> bool {
        let is_tool = |word: &str| {
            language.tools.iter().any(|tool| tool == word)
                || (word == "java" && language.id == word)
        };
        let is_separator = |each: char| each.is_whitespace() || "/;\"'".contains(each);
        let mut scripts = SCRIPTS.iter().filter_map(|name| self.0.get(*name));
        scripts.any(|script| {
            String::from_utf8_lossy(script.bytes())
                .split(is_separator)
                .any(is_tool)
        })
    }
}

/// The languages whose tools the scripts call. Of several that share a tool, the first will do.
#[cfg(feature = "queue")]
pub(super) fn named_languages(
    toolchain: &Toolchain,
    folder: &Path,
    constants: &BTreeMap<String, String>,
) -> Vec<String> {
    // Building reports a folder that can't be read.
    let Ok(scripts) = ScriptFolder::read(folder, constants) else {
        return Vec::new();
    };
    let mut named: Vec<&Language> = Vec::new();
    for language in toolchain.languages() {
        let shares_tool =
            |other: &&Language| other.tools.iter().any(|tool| language.tools.contains(tool));
        if scripts.calls(language) && !named.iter().any(shares_tool) {
            named.push(language);
        }
    }
    named.iter().map(|language| language.id.clone()).collect()
}

pub(super) fn build(
    toolchain: &Toolchain,
    folder: &Path,
    constants: &BTreeMap<String, String>,
    limits: Limits,
) -> Result<Build> {
    let scripts = ScriptFolder::read(folder, constants)?;
    let mut tools = Vec::new();
    let mut missing = None;
    for language in toolchain.languages() {
        let is_called = scripts.calls(language);
        let mut held = scripts
            .0
            .keys()
            .filter_map(|name| toolchain.language_of(name));
        if is_called || held.any(|own| own.id == language.id) {
            match toolchain.tool(language) {
                Ok(tool) => tools.push(tool),
                Err(error) if is_called && missing.is_none() => missing = Some(error),
                Err(_) => {}
            }
        }
    }
    let ScriptFolder(files) = scripts;
    let key = Key::new()
        .with(STEPS)
        .with(toolchain.sandbox.level().name());
    let key = tools.iter().fold(key, |key, tool| key.with(&tool.stamp));
    let key = files.iter().fold(key, |key, (name, content)| {
        key.with(name).with(content.bytes())
    });
    let readable: Vec<_> = tools
        .iter()
        .flat_map(|tool| tool.readable.clone())
        .collect();
    let placeholders = Placeholders {
        env: tool::environment(tools.iter().flat_map(|tool| tool.folders())),
        ..Placeholders::default()
    };

    let fill = |entry: &Path| {
        let command = placeholders.command(&["/bin/sh", "-c", STEPS].map(String::from), limits);
        let files = files
            .iter()
            .map(|(name, content)| (name.as_str(), content.bytes()))
            .collect();
        CompileJob {
            cache: &toolchain.cache,
            sandbox: &toolchain.sandbox,
            readable: readable.clone(),
            files,
            primed_cache: None,
            command,
            keep: "",
        }
        .run(entry)?;
        let run = entry.join("run");
        Ok(fs::set_permissions(&run, fs::Permissions::from_mode(0o755))
            .or_judge("prepare", &run)?)
    };
    let folder = match (toolchain.cache.get_or_fill("build", &key, fill), missing) {
        (Ok(folder), _) => folder,
        (Err(CompileFailure::Error(error)), _) | (Err(_), Some(error)) => return Err(error),
        (Err(CompileFailure::Rejected(message) | CompileFailure::Stopped(message)), None) => {
            return Ok(Build::Failed(compile::cut_short(&message)));
        }
    };
    Ok(Build::Built(Program::new(ProgramData {
        language: "script".into(),
        readable,
        // A shell also starts a script that has no `#!` line.
        run: ["/bin/sh", "-c", "exec \"$0\" \"$@\"", "{out}/run"]
            .map(String::from)
            .into(),
        placeholders: placeholders.with("out", &folder),
        folder,
        files: files.into_keys().map(|name| (name.clone(), name)).collect(),
        ..ProgramData::default()
    })))
}
