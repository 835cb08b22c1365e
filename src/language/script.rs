//! Jury programs that bring their own `build` and `run` scripts.
//!
//! `build` runs in the sandbox on a copy of the folder, and must leave a `run`.
//! Both see the toolchains of the languages that the folder holds or names.

use std::collections::BTreeMap;
use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::compile::{self, Job, Refusal};
use super::gather::{self, Author};
use super::program::{Blanks, Facts, Program};
use super::source::{self, Content};
use super::syntax::Syntax;
use super::{Build, Language, Toolchain, tool};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::Limits;

/// Executable bits are often lost in a zip, so every file gets one. A link would not be kept.
const STEPS: &str = "chmod -R u+x . && { [ ! -f build ] || ./build; } && \
    { [ ! -h run ] || { cp -L run .run && mv -f .run run; }; } && \
    { [ -f run ] || { echo 'the build script left no file named run' >&2; exit 1; }; }";

pub(super) fn has_scripts(path: &Path) -> bool {
    ["build", "run"]
        .iter()
        .any(|script| path.join(script).is_file())
}

/// The languages whose tools the scripts call. Of several that share a tool, the first will do.
#[cfg(feature = "queue")]
pub(super) fn named_languages(toolchain: &Toolchain, folder: &Path) -> Vec<String> {
    let scripts = ["build", "run"]
        .iter()
        .filter_map(|name| fs::read(folder.join(name)).ok());
    let scripts = String::from_utf8_lossy(&scripts.collect::<Vec<_>>().join(&b'\n')).into_owned();
    let mut named: Vec<&Language> = Vec::new();
    for language in toolchain
        .languages()
        .iter()
        .filter(|language| is_named(language, &scripts))
    {
        if !named
            .iter()
            .any(|other| other.tools.iter().any(|tool| language.tools.contains(tool)))
        {
            named.push(language);
        }
    }
    named
        .into_iter()
        .map(|language| language.id.clone())
        .collect()
}

pub(super) fn build(
    toolchain: &Toolchain,
    folder: &Path,
    constants: &BTreeMap<String, String>,
    limits: Limits,
) -> Result<Build> {
    let mut files = BTreeMap::new();
    for (name, bytes) in gather::read_all(
        &folder.display().to_string(),
        gather::list(folder, Author::Jury)?,
    )? {
        let is_script = bytes.starts_with(b"#!");
        let mut content = Content::new(bytes, is_script, Syntax::Other);
        source::substitute(&mut content, constants);
        files.insert(name, content);
    }
    let scripts: String = ["build", "run"]
        .iter()
        .filter_map(|name| files.get(*name))
        .map(Content::text)
        .collect();
    let (mut tools, mut missing) = (Vec::new(), None);
    for language in toolchain.languages() {
        let is_named = is_named(language, &scripts);
        if is_named
            || files.keys().any(|name| {
                toolchain
                    .language_of(name)
                    .is_some_and(|own| own.id == language.id)
            })
        {
            match toolchain.tool(language) {
                Ok(tool) => tools.push(tool),
                Err(error) => missing = missing.or(is_named.then_some(error)),
            }
        }
    }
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
    let blanks = Blanks {
        env: tool::environment(tools.iter().flat_map(|tool| tool.folders())),
        ..Blanks::default()
    };

    let fill = |entry: &Path| {
        let command = blanks.command(&["/bin/sh", "-c", STEPS].map(String::from), limits);
        let files = files
            .iter()
            .map(|(name, content)| (name.as_str(), content.bytes()))
            .collect();
        Job {
            cache: &toolchain.cache,
            sandbox: &toolchain.sandbox,
            readable: readable.clone(),
            files,
            primed: None,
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
        (Err(Refusal::Error(error)), _) | (Err(_), Some(error)) => return Err(error),
        (Err(Refusal::Rejected(message) | Refusal::Stopped(message)), None) => {
            return Ok(Build::Failed(compile::cut_short(&message)));
        }
    };
    Ok(Build::Built(Program::new(Facts {
        language: "script".into(),
        readable,
        // A shell also starts a script that has no `#!` line.
        run: ["/bin/sh", "-c", "exec \"$0\" \"$@\"", "{out}/run"]
            .map(String::from)
            .into(),
        blanks: blanks.with("out", &folder),
        folder,
        sanitized: false,
        out_of_memory: Vec::new(),
        files: files.into_keys().map(|name| (name.clone(), name)).collect(),
    })))
}

fn is_named(language: &Language, scripts: &str) -> bool {
    let mut words = scripts.split(|each: char| each.is_whitespace() || "/;\"'".contains(each));
    words.any(|word| {
        language.tools.iter().any(|tool| tool == word) || (word == "java" && language.id == word)
    })
}
