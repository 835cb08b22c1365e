//! Finds an olympiad task's programs and graders, and lays them out as cairn builds them.

use std::fs;
use std::path::{Component, Path, PathBuf};

use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::files::{self, Entry};
use crate::base::hash::{Key, hash_file};
use crate::base::model::MIB;
use crate::base::text;
use crate::language::JuryProgram;
use crate::problem::programs::is_program;
use crate::problem::samples::Excerpt;
use crate::problem::{GeneratorCommand, Manager, Problem, TaskType, Yaml};

pub const KIND: &str = "olympiad";
/// Each has a sandbox, on each core.
const MAX_PROCESSES: usize = 32;
/// The extensions of graders, each with its language's name under a package's `include/`.
#[rustfmt::skip]
const GRADER_LANGUAGES: [(&str, &str); 11] = [
    ("c", "c"), ("cpp", "cpp"), ("cs", "csharp"), ("go", "go"), ("hs", "haskell"), ("java", "java"),
    ("js", "javascript"), ("kt", "kotlin"), ("pas", "pascal"), ("py", "python3"), ("rs", "rust"),
];

/// The first of `stems` in `root` that has a source, or else the first that is an executable.
pub fn find(cache: &Cache, root: &Path, stems: &[&str]) -> Result<Option<JuryProgram>> {
    for stem in stems {
        let wanted = root.join(stem);
        let mut sources = files::list(files::parent(&wanted))?;
        sources.retain(|it| it.is_file() && it.stem() == files::name_of(&wanted) && is_program(it));
        if let Some(source) = sources.iter().min_by_key(|it| preference(it)) {
            return at(cache, &source.path).map(Some);
        }
    }
    let built = stems
        .iter()
        .map(|stem| root.join(stem))
        .find(|path| path.is_file());
    built.map(|path| at(cache, &path)).transpose()
}

/// Where a program is there in several languages, the one likeliest to be fast and installed comes first.
pub fn preference(source: &Entry) -> usize {
    let order = ["cpp", "cc", "c", "rs", "java", "py"];
    let extension = source.extension();
    order
        .iter()
        .position(|it| *it == extension)
        .unwrap_or(order.len())
}

/// A shell script or an executable becomes a folder's `run`.
pub fn at(cache: &Cache, file: &Path) -> Result<JuryProgram> {
    let name = files::name_of(file);
    let path = match files::split_extension(&name).1 {
        "" | "sh" | "exe" if file.is_file() => {
            gather(cache, &[(format!("{name}/run"), file.to_owned())])?.join(name)
        }
        _ => file.to_owned(),
    };
    Ok(JuryProgram {
        path,
        ..JuryProgram::default()
    })
}

/// Includes each `stem.EXT` of `folder` with the submissions in its language, and the `companions` that suit it.
pub fn include_graders(
    cache: &Cache,
    problem: &mut Problem,
    folder: &Path,
    stem: &str,
    companions: &[Entry],
) -> Result<()> {
    for (extension, language) in GRADER_LANGUAGES {
        let name = format!("{stem}.{extension}");
        let grader = folder.join(&name);
        if grader.is_file() {
            let others = companions
                .iter()
                .filter(|it| it.is_file() && it.name != name);
            let mut parts = Vec::from_iter(others.map(|it| (it.name.clone(), it.path.clone())));
            parts.push((name, grader));
            problem
                .includes
                .insert(language.into(), gather(cache, &parts)?);
        }
    }
    Ok(())
}

/// A folder in the cache that holds each file under the name given.
fn gather(cache: &Cache, parts: &[(String, PathBuf)]) -> Result<PathBuf> {
    let mut key = Key::new();
    for (name, path) in parts {
        key = key.with(name).with(hash_file(path)?);
    }
    cache.get_or_fill(KIND, &key, |folder| {
        for (name, path) in parts {
            let copy = folder.join(name);
            fs::create_dir_all(files::parent(&copy)).or_judge("write", &copy)?;
            fs::copy(path, copy).or_input("read", path)?;
        }
        Ok(())
    })
}

/// A generator's command, as if it ran in `folder`: it finds the files there that its arguments name.
pub fn command(folder: &Path, program: JuryProgram, args: Vec<String>) -> Result<GeneratorCommand> {
    let mut command = GeneratorCommand::new(program.path, args);
    if asks_for_pypy(&command.program.path) {
        command.program.language = Some("pypy".into());
    }
    for name in command
        .args
        .iter()
        .map(|word| word.trim_start_matches("./"))
    {
        let is_new = command.files.iter().all(|(known, _)| known != name);
        if is_new && files::stays_inside(name) && folder.join(name).is_file() {
            command
                .files
                .push((name.into(), text::read_bytes(&folder.join(name), 64 * MIB)?));
        }
    }
    Ok(command)
}

/// These formats start a script by its `#!` line, and CPython may take many times as long.
fn asks_for_pypy(script: &Path) -> bool {
    let start = Excerpt::read(script, 100).unwrap_or_default().text;
    let first = start.lines().next().unwrap_or_default();
    first.starts_with("#!") && first.contains("pypy3")
}

/// The file that `name` means from `folder`, if it is there and lies in the task's `root`.
pub fn file_in(root: &Path, folder: &str, name: &str) -> Option<PathBuf> {
    let mut inside = PathBuf::new();
    for part in Path::new(folder).join(name).components() {
        match part {
            Component::Normal(part) => inside.push(part),
            Component::CurDir => {}
            Component::ParentDir if inside.pop() => {}
            _ => return None,
        }
    }
    Some(root.join(inside)).filter(|path| path.is_file())
}

/// A communication task, by the settings that both formats spell alike.
pub fn communication(
    program: JuryProgram,
    settings: &Yaml,
    stdio_by_default: bool,
) -> Result<TaskType> {
    let processes = settings.read("num_processes", |value| {
        let count = value
            .text()?
            .parse()
            .ok()
            .filter(|count| (1..=MAX_PROCESSES).contains(count));
        count.ok_or_else(|| value.expected(&format!("a whole number from 1 to {MAX_PROCESSES}")))
    })?;
    let uses_stdio = settings.read("user_io", |value| {
        value.choice(&[("std_io", true), ("fifo_io", false)])
    })?;
    Ok(TaskType::Communication(Manager {
        program,
        processes: processes.unwrap_or(1),
        uses_stdio: uses_stdio.unwrap_or(stdio_by_default),
    }))
}
