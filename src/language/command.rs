//! A program that is already built, given as a command line.
//!
//! It runs in the sandbox's own empty folder like any solution. So each word that names a path
//! is made absolute, and the sandbox shows that path with the files beside it.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::definition::Language;
use super::program::{Placeholders, Program, ProgramData};
use super::source::{Source, SourceKind};
use super::tool::{self, Tool};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files;
use crate::base::hash::{Key, hash_file};
use crate::base::text;

/// Its id as a language.
pub(super) const ID: &str = "command";
const SHELL_OPERATORS: [&str; 8] = ["|", "||", "&&", ";", "<", ">", "2>", "2>&1"];

/// Finds a language's real tool, if it is installed.
type Installed<'a> = &'a dyn Fn(&Language) -> Option<Arc<Tool>>;

pub(super) struct BuiltCommand {
    pub line: String,
    pub language: Language,
    env: Vec<(String, String)>,
    readable: Vec<PathBuf>,
    /// The user's files among its words.
    files: Vec<PathBuf>,
}

impl BuiltCommand {
    pub fn parse(line: &str, languages: &[Language], installed: Installed) -> Result<Self> {
        let mut words = split(line)?.into_iter().peekable();
        let mut settings = Vec::new();
        while let Some(setting) = words.peek().and_then(|word| variable(word)) {
            settings.push(setting);
            words.next();
        }
        let name = words.next().ok_or_else(|| {
            Diagnostic::input("--command names no program").fix("write, say, --command ./a.out")
        })?;
        let (program, mut readable) = locate(&name, languages, installed)?;
        let mut env = tool::environment(program.parent().into_iter());
        env.retain(|(name, _)| !settings.iter().any(|(own, _)| own == name));
        env.extend(settings);
        let mut named = Vec::from_iter(name.contains('/').then(|| program.clone()));
        let mut run = vec![program.to_string_lossy().into_owned()];
        for word in words {
            if !Path::new(&word).exists() {
                run.push(word);
                continue;
            }
            let path = std::path::absolute(&word).or_input("read", &word)?;
            run.push(path.to_string_lossy().into_owned());
            named.push(path);
        }
        readable.extend_from_slice(&named);
        named.retain(|path| path.is_file());
        readable.extend(named.iter().map(|file| files::parent(file).to_owned()));
        let memory_marks = languages.iter().flat_map(|it| it.out_of_memory.clone());
        Ok(Self {
            line: text::escape_line(line.as_bytes()),
            language: Language {
                id: ID.into(),
                name: "a command".into(),
                run,
                out_of_memory: memory_marks.collect(),
                ..Language::default()
            },
            env,
            readable,
            files: named,
        })
    }

    /// A stand-in whose hash changes with the command and with the files that it names.
    pub fn source(&self) -> Result<Source> {
        let mut described = self.line.clone();
        for file in &self.files {
            described += &format!("\n{}", hash_file(file)?);
        }
        let mut source = Source::self_test(&self.language).with_main_text(described);
        source.name.clone_from(&self.line);
        source.local.kind = SourceKind::Command;
        Ok(source)
    }

    pub fn program(&self, cache: &Cache) -> Result<Program> {
        let nothing = |_: &Path| -> Result<()> { Ok(()) };
        let names = self.files.iter().map(|file| files::name_of(file));
        Ok(Program::new(ProgramData {
            language: ID.into(),
            folder: cache.get_or_fill(ID, &Key::new().with(ID), nothing)?,
            readable: self.readable.clone(),
            run: self.language.run.clone(),
            placeholders: Placeholders {
                env: self.env.clone(),
                ..Placeholders::default()
            },
            // It may have been built with them, and their options harm no other program.
            sanitized: true,
            out_of_memory: self.language.out_of_memory.clone(),
            files: names.map(|name| (name.clone(), name)).collect(),
            ..ProgramData::default()
        }))
    }
}

fn split(line: &str) -> Result<Vec<String>> {
    let words = shlex::split(line).ok_or_else(|| {
        Diagnostic::input("--command has a quote that is never closed").fix("close it")
    })?;
    let is_operator = |word: &&String| SHELL_OPERATORS.contains(&word.as_str());
    if let Some(operator) = words.iter().find(is_operator) {
        return Err(Diagnostic::input(format!("--command can't hold `{operator}`"))
            .cause("it starts one program, with no shell; cairn gives it each input and reads its output")
            .fix("build first and name only the program, or put the steps in a script"));
    }
    Ok(words)
}

/// Reads `NAME=value`.
fn variable(word: &str) -> Option<(String, String)> {
    let (name, value) = word.split_once('=')?;
    let is_in_name = |each: char| each.is_ascii_alphanumeric() || each == '_';
    (!name.is_empty() && name.chars().all(is_in_name)).then(|| (name.into(), value.into()))
}

/// The real program, and what the sandbox must show for it to run.
fn locate(
    name: &str,
    languages: &[Language],
    installed: Installed,
) -> Result<(PathBuf, Vec<PathBuf>)> {
    // A shim such as pyenv's would not work in the sandbox.
    for language in languages {
        let is_tool = language.tools.first().is_some_and(|first| first == name);
        let is_beside_tool = language.run.first() == Some(&format!("{{bin}}/{name}"));
        if (is_tool || is_beside_tool)
            && let Some(tool) = installed(language)
        {
            let program = if is_tool {
                tool.path.clone()
            } else {
                tool.path.with_file_name(name)
            };
            return Ok((program, tool.readable.clone()));
        }
    }
    if name == "cargo" {
        return Err(Diagnostic::input("Cargo can't build inside the sandbox")
            .fix("name the source in place of --command, or the built program under target/"));
    }
    let wanted = if name.contains('/') && !name.starts_with(['~', '$']) {
        let path = std::path::absolute(name).or_input("read", name)?;
        path.to_string_lossy().into_owned()
    } else {
        name.to_owned()
    };
    let program = tool::search(&wanted).ok_or_else(|| not_runnable(name))?;
    let real = program.canonicalize().or_input("read", &program)?;
    let readable = [&program, &real].map(|path| tool::installation(path));
    Ok((program, readable.into()))
}

fn not_runnable(name: &str) -> Diagnostic {
    let fix = match (Path::new(name).is_file(), name.contains('/')) {
        (true, true) => "make it executable, or put its interpreter before it".into(),
        (true, false) => format!("write ./{name}"),
        (false, _) => "build it first, or check its path".into(),
    };
    Diagnostic::input(format!("`{name}` is no program that can be run")).fix(fix)
}
