//! Makes a folder for each problem that the browser sends.
//!
//! It only ever adds files: whatever is there already, the user's code above all, stays as it is.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::workspace;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;
use crate::base::{text, user_folders};
use crate::language::Toolchain;
use crate::language::function_style;
use crate::problem::Yaml;
use crate::setter::import::CompanionProblem;

const LONGEST_NAME: usize = 50;

/// What a new solution starts as.
pub struct Starter {
    file_name: String,
    bytes: Vec<u8>,
}

impl Starter {
    /// The given template; else `template.EXT` in the config folder; else a bare program, in C++ by default.
    pub fn choose(
        toolchain: &Toolchain,
        template: Option<&Path>,
        language: Option<&str>,
        interactive: bool,
    ) -> Result<Self> {
        let language = language.map(|name| toolchain.language(name)).transpose()?;
        let own_template = || {
            let folder = user_folders::config().ok()?;
            let languages = language.map_or(toolchain.languages(), std::slice::from_ref);
            let names = languages.iter().flat_map(|language| &language.extensions);
            names
                .map(|extension| folder.join(format!("template.{extension}")))
                .find(|path| path.is_file())
        };
        if let Some(path) = template.map(Path::to_owned).or_else(own_template) {
            let file_name = Path::new("sol").with_extension(path.extension().unwrap_or_default());
            return Ok(Self {
                file_name: file_name.to_string_lossy().into_owned(),
                bytes: text::read_bytes(&path, MIB)?,
            });
        }
        let language = language.map_or_else(|| toolchain.language("cpp"), Ok)?;
        let extension = language.extensions.first().map_or("py", String::as_str);
        Ok(Self {
            file_name: format!("sol.{extension}"),
            bytes: function_style::program_starter(&language.id, interactive)?.into_bytes(),
        })
    }
}

/// Files `task` under `root`, and gives its folder.
pub fn receive(
    toolchain: &Toolchain,
    root: &Path,
    task: &CompanionProblem,
    starter: &Starter,
) -> Result<PathBuf> {
    let in_contest = task.batch.as_ref().is_some_and(|batch| batch.size > 1);
    let contest = task.group.as_deref().filter(|_| in_contest).map(|group| {
        group
            .split_once(" - ")
            .map_or(group, |(_, contest)| contest)
    });
    let parent = contest.map_or(root.to_owned(), |contest| root.join(slug(contest)));
    let name = slug(&task.name);
    let mut folder = parent.join(&name);
    for number in 2.. {
        if folder.symlink_metadata().is_err() || holds(&folder, task) {
            break;
        }
        folder = parent.join(format!("{name}-{number}"));
    }
    for (name, text) in task.files() {
        add(&folder.join(name), text.as_bytes())?;
    }
    if workspace::source_in(toolchain, &folder).is_none() {
        add(&folder.join(&starter.file_name), &starter.bytes)?;
    }
    Ok(folder)
}

/// Whether the folder was made for this very problem.
fn holds(folder: &Path, task: &CompanionProblem) -> bool {
    Yaml::load(&folder.join("problem.yaml")).is_ok_and(|yaml| {
        let value = |key| yaml.get(key).and_then(|value| value.text().ok());
        value("name") == Some(&task.name)
            && value("source_url").unwrap_or_default() == task.url.as_deref().unwrap_or_default()
    })
}

fn add(path: &Path, bytes: &[u8]) -> Result<()> {
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .or_input("write", path)?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(()),
        file => file
            .and_then(|mut file| file.write_all(bytes))
            .or_input("write", path),
    }
}

/// Letters and digits of any script, joined by dashes: safe in a path and in a shell.
fn slug(name: &str) -> String {
    let name = name.to_lowercase();
    let words: Vec<&str> = name
        .split(|character: char| !character.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    let slug: String = words.join("-").chars().take(LONGEST_NAME).collect();
    if slug.is_empty() {
        "problem".into()
    } else {
        slug.trim_end_matches('-').into()
    }
}
