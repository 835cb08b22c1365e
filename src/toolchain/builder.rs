//! Turns a source into a program with one language's tool, once.
//!
//! A key covers the files, the language's whole definition and the tool's
//! version and metadata. Looking one up starts no process.

use std::fs;
use std::path::{Path, PathBuf};

use super::compile::{self, Job, OUT, Refusal};
use super::language::Language;
use super::program::{Blanks, Facts, Program};
use super::scan::Syntax;
use super::tool::Tool;
use super::{Build, BuildOptions, DEFAULT_COMPILE_LIMITS, Source, java, precompiled};
use crate::cache::{Cache, Key};
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::model::Limits;

/// In a cache entry, the message that stands in place of a program.
const REJECTION: &str = ".rejected";

pub(super) struct Builder<'a> {
    pub cache: &'a Cache,
    pub language: &'a Language,
    pub tool: &'a Tool,
}

impl Builder<'_> {
    pub fn key(&self) -> Key {
        Key::new().with(self.language.fingerprint()).with(&self.tool.version).with(&self.tool.stamp)
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Build> {
        let sanitize = options.sanitize && !self.language.sanitize.is_empty();
        // Under weaker isolation a compiler can read more, and so may build something else.
        let level = crate::sandbox::probe().level.to_string();
        let key = self.key().with(source.hash()).with([u8::from(sanitize)]).with(level);
        let layout = Layout::new(source, self.language);
        let fill = |entry: &Path| match self.fill(&layout, sanitize, options.limits, entry) {
            Err(Refusal::Rejected(message)) => {
                Ok(compile::store(entry, REJECTION, layout.reword(&message).as_bytes())?)
            }
            other => other,
        };
        let folder = match self.cache.get_or_fill("build", &key, fill) {
            Ok(folder) => folder,
            Err(Refusal::Error(error)) => return Err(error),
            Err(Refusal::Stopped(message) | Refusal::Rejected(message)) => {
                return Ok(Build::Failed(layout.reword(&message)));
            }
        };
        let rejection = folder.join(REJECTION);
        if rejection.exists() {
            return fs::read_to_string(&rejection).or_judge("read", &rejection).map(Build::Failed);
        }
        let mut blanks = Blanks::new(self.language, self.tool).with("out", &folder);
        blanks = blanks.with("entry", folder.join(layout.name_of(&source.entry))).with("class", layout.class());
        blanks.flags = [&self.language.flags[..], &self.language.extra_flags].concat();
        let needs_tool = self.language.run.first().is_none_or(|program| !program.starts_with("{out}"));
        // A dynamically linked program finds its libraries in the compiler's installation.
        let needs_tool = needs_tool || matches!(self.language.syntax, Syntax::C | Syntax::Cpp | Syntax::Other);
        Ok(Build::Built(Program::new(Facts {
            language: self.language.id.clone(),
            compiler: self.tool.version.clone(),
            key: key.to_string(),
            folder,
            readable: if needs_tool { self.tool.readable.clone() } else { Vec::new() },
            run: self.language.run.clone(),
            blanks,
            sanitized: sanitize,
            out_of_memory: self.language.out_of_memory.clone(),
            files: layout.users_files(),
        })))
    }

    fn fill(&self, layout: &Layout, sanitize: bool, limits: Limits, entry: &Path) -> Result<(), Refusal> {
        if !self.language.compile.is_empty() {
            let mut flags = self.flags(self.chosen_flags()?);
            if sanitize {
                flags.retain(|flag| flag != "-static");
                flags.extend(self.language.sanitize.iter().cloned());
            }
            self.compile_or_blame(layout, &flags, limits, entry)?;
        }
        if self.language.is_interpreted() {
            for (name, bytes) in layout.files().into_iter().filter(|&(name, _)| name != REJECTION) {
                compile::store(entry, name, bytes)?;
            }
        }
        if self.language.syntax == Syntax::Java && layout.main_class().is_none() {
            return Err(Refusal::Rejected("no class has a `public static void main(String[] args)`".into()));
        }
        Ok(())
    }

    /// The user's own flags come last, where they win.
    fn flags(&self, chosen: Vec<String>) -> Vec<String> {
        [&chosen[..], &self.language.flags, &self.language.extra_flags].concat()
    }

    fn compile_or_blame(&self, layout: &Layout, flags: &[String], limits: Limits, into: &Path) -> Result<(), Refusal> {
        let header = precompiled::header_for(self, layout.source, flags);
        let mut refusal = match self.compile(layout, flags, header.as_deref(), limits, into) {
            Ok(()) => return Ok(()),
            Err(refusal) => refusal,
        };
        // A damaged precompiled header is no fault of the source.
        if header.is_some() && matches!(&refusal, Refusal::Rejected(message) if precompiled::is_blamed(message)) {
            let Err(again) = self.compile(layout, flags, None, limits, into) else { return Ok(()) };
            refusal = again;
        }
        match &refusal {
            Refusal::Rejected(message) => {
                for flags in self.retries(message, flags) {
                    match self.compile(layout, &flags, None, limits, into) {
                        Err(Refusal::Rejected(_)) => {}
                        other => return other,
                    }
                }
                if !compile::blames_source(message, &layout.users_files()) {
                    self.control(flags)?;
                }
            }
            Refusal::Stopped(_) => self.control(flags)?,
            Refusal::Error(_) => {}
        }
        Err(refusal)
    }

    /// The other sets of flags that the language suggests for this message.
    fn retries(&self, message: &str, flags: &[String]) -> Vec<Vec<String>> {
        let retries = self.language.retries.iter().filter(|retry| retry.when.iter().any(|mark| message.contains(mark)));
        let changed = retries.filter_map(|retry| {
            let is_dropped = |flag: &&String| retry.drop.as_ref().is_some_and(|start| flag.starts_with(start));
            let users_choice = self.language.extra_flags.iter().any(|flag| is_dropped(&flag));
            (!users_choice).then(|| flags.iter().filter(|flag| !is_dropped(flag)).chain(&retry.add).cloned().collect())
        });
        changed.collect()
    }

    fn compile(
        &self,
        layout: &Layout,
        flags: &[String],
        header: Option<&Path>,
        limits: Limits,
        into: &Path,
    ) -> Result<(), Refusal> {
        let mut blanks = Blanks::new(self.language, self.tool).with("out", OUT);
        blanks = blanks.with("entry", as_argument(layout.name_of(&layout.source.entry))).with("class", layout.class());
        blanks.sources = layout.source.units.iter().map(|unit| as_argument(layout.name_of(unit))).collect();
        blanks.flags = flags.to_vec();
        let mut readable = self.tool.readable.clone();
        if let Some(header) = header {
            blanks.flags.extend(["-include".into(), header.to_string_lossy().into_owned()]);
            readable.extend(header.parent().map(PathBuf::from));
        }
        let command = blanks.command(&self.language.compile, limits);
        Job { cache: self.cache, readable, files: layout.files(), command, keep: OUT }.run(into)
    }

    pub fn self_test_source(&self) -> Source {
        let extension = self.language.extensions.first().map_or("txt", String::as_str);
        Source::single(self.language, &format!("main.{extension}"), self.language.self_test.clone())
    }

    /// Compiles the self-test. `Some` holds the compiler's complaint.
    fn try_flags(&self, flags: &[String]) -> Result<Option<String>> {
        let (source, folder) = (self.self_test_source(), self.cache.temp_dir()?);
        let layout = Layout::new(&source, self.language);
        match self.compile(&layout, flags, None, DEFAULT_COMPILE_LIMITS, folder.path()) {
            Ok(()) => Ok(None),
            Err(Refusal::Rejected(message) | Refusal::Stopped(message)) => Ok(Some(message)),
            Err(Refusal::Error(error)) => Err(error),
        }
    }

    /// Fails if the compiler can't even build a program that is known to be right.
    fn control(&self, flags: &[String]) -> Result<()> {
        if self.language.self_test.is_empty() {
            return Ok(());
        }
        let Some(message) = self.try_flags(flags)? else { return Ok(()) };
        // What was chosen may have been uninstalled since.
        _ = fs::remove_file(self.choices_memo());
        Err(Diagnostic::input(format!("{} is not fully installed, or its flags are wrong", self.language.name))
            .cause(format!("`{}` can't build a trivial program:\n{}", self.tool.path.display(), compile::cut_short(&message)))
            .fix(format!("{}; check any changes in config.toml", self.language.install_hint)))
    }

    fn choices_memo(&self) -> PathBuf {
        self.cache.root().join("tools").join(format!("{}-choices.json", self.key()))
    }

    /// From each of the language's `choices`, the first flag that works here.
    fn chosen_flags(&self) -> Result<Vec<String>> {
        let choices = &self.language.choices;
        if choices.is_empty() || self.language.self_test.is_empty() {
            return Ok(Vec::new());
        }
        let memo = self.choices_memo();
        if let Some(chosen) = fs::read(&memo).ok().and_then(|bytes| serde_json::from_slice(&bytes).ok()) {
            return Ok(chosen);
        }
        let mut chosen: Vec<String> = choices.iter().filter_map(|group| group.first().cloned()).collect();
        if self.try_flags(&self.flags(chosen.clone()))?.is_some() {
            self.control(&self.flags(Vec::new()))?;
            chosen.clear();
            for group in choices {
                for flag in group {
                    chosen.push(flag.clone());
                    if self.try_flags(&self.flags(chosen.clone()))?.is_none() {
                        break;
                    }
                    chosen.pop();
                }
            }
        }
        _ = serde_json::to_vec(&chosen).map(|bytes| crate::cache::write_atomically(&memo, &bytes));
        Ok(chosen)
    }
}

/// A name that can't be taken for a flag or for a file of flags.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) { format!("./{name}") } else { name.into() }
}

/// A source under the file names that its compiler insists on.
struct Layout<'a> {
    source: &'a Source,
    /// The user's name and the compiler's, where they differ.
    renamed: Vec<(&'a str, String)>,
}

impl<'a> Layout<'a> {
    fn new(source: &'a Source, language: &Language) -> Self {
        let rename = |(number, unit): (usize, &'a String)| {
            let path = Path::new(unit);
            let name = match source.syntax {
                Syntax::Java => {
                    let class = java::outline(source.text_of(unit)).public_class;
                    let stem = class.unwrap_or_else(|| path.file_stem().unwrap_or_default().to_string_lossy().into());
                    // A folder of its own keeps two files that want one name apart.
                    let name = format!("{stem}.java");
                    if path.ends_with(&name) { unit.clone() } else { format!(".{number}/{name}") }
                }
                Syntax::Other | Syntax::JavaScript => {
                    let own = path.extension().unwrap_or_default();
                    let known = language.extensions.iter().find(|known| own.eq_ignore_ascii_case(known));
                    path.with_extension(known.or(language.extensions.first())?).to_string_lossy().into_owned()
                }
                _ => return None,
            };
            (name != *unit).then_some((unit.as_str(), name))
        };
        Self { source, renamed: source.units.iter().enumerate().filter_map(rename).collect() }
    }

    fn name_of<'s>(&'s self, file: &'s str) -> &'s str {
        self.renamed.iter().find(|(own, _)| *own == file).map_or(file, |(_, name)| name)
    }

    fn files(&self) -> Vec<(&str, &[u8])> {
        let files = self.source.files().filter(|(name, _)| !Path::new(name).starts_with(OUT));
        files.map(|(name, bytes)| (self.name_of(name), bytes)).collect()
    }

    /// Base names in the build, each with the name to show, drivers aside.
    fn users_files(&self) -> Vec<(String, String)> {
        let base = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
        let own = self.source.files.keys().filter(|name| !name.to_ascii_lowercase().starts_with(super::DRIVER_PREFIX));
        own.map(|name| (base(self.name_of(name)), name.clone())).collect()
    }

    fn main_class(&self) -> Option<String> {
        self.source.class.clone().or_else(|| java::outline(self.source.text_of(&self.source.entry)).main_class)
    }

    fn class(&self) -> String {
        let class = (self.source.syntax == Syntax::Java).then(|| self.main_class()).flatten();
        class.unwrap_or_else(|| "Main".into())
    }

    /// A compiler's message in terms of the user's own file names, cut short.
    fn reword(&self, message: &str) -> String {
        let restore = |message: String, (own, name): &(&str, String)| {
            message.replace(name, &crate::text::escape_line(own.as_bytes()))
        };
        let mut message = compile::cut_short(&self.renamed.iter().fold(message.to_owned(), restore));
        if message.contains("fatal error: ") && message.contains("No such file") {
            message += "\nnote: a compiler sees only headers in or below the source's folder; --include DIR adds more";
        }
        message
    }
}
