//! Turns a source into a program with one language's tool, once.
//!
//! A key covers the files, the language's whole definition and the tool's
//! version and metadata. Looking one up starts no process.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::compile::{self, Job, OUT, Refusal};
use super::definition::Language;
use super::layout::Layout;
use super::program::{Blanks, Facts, Program};
use super::syntax::Syntax;
use super::tool::Tool;
use super::{Build, BuildOptions, DEFAULT_COMPILE_LIMITS, Source, precompiled};
use crate::base::atomic_write::write_atomically;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::Limits;
use crate::sandbox::Host;

/// In a cache entry, the message that stands in place of a program.
const REJECTION: &str = ".rejected";

pub(super) struct Builder<'a> {
    pub cache: &'a Cache,
    pub sandbox: &'a Host,
    pub language: &'a Language,
    pub tool: &'a Tool,
}

impl Builder<'_> {
    pub fn key(&self) -> Key {
        Key::new()
            .with(self.language.fingerprint())
            .with(&self.tool.version)
            .with(&self.tool.stamp)
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Build> {
        let sanitize = options.sanitize && !self.language.sanitize.is_empty();
        // Under weaker isolation a compiler can read more, and so may build something else.
        let level = self.sandbox.level().name();
        let key = self
            .key()
            .with(source.hash())
            .with([u8::from(sanitize)])
            .with(level);
        let layout = Layout::new(source, self.language);
        let fill = |entry: &Path| match self.fill(&layout, sanitize, options.limits, entry) {
            Err(Refusal::Rejected(message)) => Ok(compile::store(
                entry,
                REJECTION,
                layout.reword(&message).as_bytes(),
            )?),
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
            return fs::read_to_string(&rejection)
                .or_judge("read", &rejection)
                .map(Build::Failed);
        }
        let mut blanks = Blanks::new(self.language, self.tool).with("out", &folder);
        blanks = blanks
            .with("entry", folder.join(layout.name_of(&source.entry)))
            .with("class", layout.class());
        blanks = blanks.with("main", folder.join(layout.name_of(&source.main)));
        blanks.flags = [&self.language.flags[..], &self.language.extra_flags].concat();
        let needs_tool = self
            .language
            .run
            .first()
            .is_none_or(|program| !program.starts_with("{out}"));
        // A dynamically linked program finds its libraries in the compiler's installation.
        let needs_tool = needs_tool
            || matches!(
                self.language.syntax,
                Syntax::C | Syntax::Cpp | Syntax::Other
            );
        Ok(Build::Built(Program::new(Facts {
            language: self.language.id.clone(),
            folder,
            readable: if needs_tool {
                self.tool.readable.clone()
            } else {
                Vec::new()
            },
            run: self.language.run.clone(),
            blanks,
            sanitized: sanitize,
            out_of_memory: self.language.out_of_memory.clone(),
            files: layout.users_files(),
        })))
    }

    fn fill(
        &self,
        layout: &Layout,
        sanitize: bool,
        limits: Limits,
        entry: &Path,
    ) -> Result<(), Refusal> {
        if !self.language.compile.is_empty() {
            let mut flags = self.flags(self.chosen_flags()?);
            if sanitize {
                // Sanitizers need their shared libraries, and symbols to name a line.
                flags.retain(|flag| flag != "-static" && flag != "-s");
                flags.extend(self.language.sanitize.iter().cloned());
            }
            self.compile_or_blame(layout, &flags, limits, entry)?;
        }
        if self.language.is_interpreted() {
            // A renamed file is kept under its own name too, by which the others know it.
            let files: BTreeMap<_, _> = layout.source.files().chain(layout.files()).collect();
            for (name, bytes) in files
                .into_iter()
                .filter(|&(name, _)| !name.starts_with(REJECTION))
            {
                compile::store(entry, name, bytes)?;
            }
        }
        if self.language.syntax == Syntax::Java && layout.main_class().is_none() {
            return Err(Refusal::Rejected(
                "no class has a `public static void main(String[] args)`".into(),
            ));
        }
        Ok(())
    }

    /// The user's own flags come last, where they win.
    fn flags(&self, chosen: Vec<String>) -> Vec<String> {
        [
            &chosen[..],
            &self.language.flags,
            &self.language.extra_flags,
        ]
        .concat()
    }

    fn compile_or_blame(
        &self,
        layout: &Layout,
        flags: &[String],
        limits: Limits,
        into: &Path,
    ) -> Result<(), Refusal> {
        let header = precompiled::header_for(self, layout.source, flags);
        let mut refusal = match self.compile(layout, flags, header.as_deref(), limits, into) {
            Ok(()) => return Ok(()),
            Err(refusal) => refusal,
        };
        // A damaged precompiled header is no fault of the source.
        if header.is_some()
            && matches!(&refusal, Refusal::Rejected(message) if precompiled::is_blamed(message))
        {
            let Err(again) = self.compile(layout, flags, None, limits, into) else {
                return Ok(());
            };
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
        let retries = self
            .language
            .retries
            .iter()
            .filter(|retry| retry.when.iter().any(|mark| message.contains(mark)));
        let changed = retries.filter_map(|retry| {
            let is_dropped = |flag: &&String| {
                retry
                    .drop
                    .as_ref()
                    .is_some_and(|start| flag.starts_with(start))
            };
            let users_choice = self
                .language
                .extra_flags
                .iter()
                .any(|flag| is_dropped(&flag));
            (!users_choice).then(|| {
                flags
                    .iter()
                    .filter(|flag| !is_dropped(flag))
                    .chain(&retry.add)
                    .cloned()
                    .collect()
            })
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
        Job {
            primed: self.primed(flags),
            ..self.job(layout, flags, header, limits)
        }
        .run(into)
    }

    /// What the compiler left in its own cache after building the language's primer.
    fn primed(&self, flags: &[String]) -> Option<PathBuf> {
        if self.language.primer.is_empty() {
            return None;
        }
        let fill = |entry: &Path| {
            let source = self
                .self_test_source()
                .with_main_text(self.language.primer.clone());
            let layout = Layout::new(&source, self.language);
            let limits = Limits {
                cpu_ms: 5 * DEFAULT_COMPILE_LIMITS.cpu_ms,
                ..DEFAULT_COMPILE_LIMITS
            };
            Job {
                keep: compile::OWN_CACHE,
                ..self.job(&layout, flags, None, limits)
            }
            .run(entry)
        };
        self.cache.get_or_fill("primed", &self.key(), fill).ok()
    }

    fn job<'j>(
        &'j self,
        layout: &'j Layout,
        flags: &[String],
        header: Option<&Path>,
        limits: Limits,
    ) -> Job<'j> {
        let mut blanks = Blanks::new(self.language, self.tool).with("out", OUT);
        blanks = blanks
            .with("entry", as_argument(layout.name_of(&layout.source.entry)))
            .with("class", layout.class());
        blanks = blanks.with("main", as_argument(layout.name_of(&layout.source.main)));
        blanks.sources = layout
            .source
            .units
            .iter()
            .map(|unit| as_argument(layout.name_of(unit)))
            .collect();
        blanks.flags = flags.to_vec();
        let mut readable = self.tool.readable.clone();
        if let Some(header) = header {
            blanks
                .flags
                .extend(["-include".into(), header.to_string_lossy().into_owned()]);
            readable.extend(header.parent().map(PathBuf::from));
        }
        let command = blanks.command(&self.language.compile, limits);
        Job {
            cache: self.cache,
            sandbox: self.sandbox,
            readable,
            files: layout.files(),
            primed: None,
            command,
            keep: OUT,
        }
    }

    pub fn self_test_source(&self) -> Source {
        let extension = self
            .language
            .extensions
            .first()
            .map_or("txt", String::as_str);
        Source::single(
            self.language,
            &format!("main.{extension}"),
            self.language.self_test.clone(),
        )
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
        let Some(message) = self.try_flags(flags)? else {
            return Ok(());
        };
        // What was chosen may have been uninstalled since.
        _ = fs::remove_file(self.choices_memo());
        Err(Diagnostic::input(format!(
            "{} is not fully installed, or its flags are wrong",
            self.language.name
        ))
        .cause(format!(
            "`{}` can't build a trivial program:\n{}",
            self.tool.path.display(),
            compile::cut_short(&message)
        ))
        .fix(format!(
            "{}; check any changes in config.toml",
            self.language.install_hint
        )))
    }

    fn choices_memo(&self) -> PathBuf {
        self.cache
            .root()
            .join("tools")
            .join(format!("{}-choices.json", self.key()))
    }

    /// From each of the language's `choices`, the first flag that works here.
    fn chosen_flags(&self) -> Result<Vec<String>> {
        let choices = &self.language.choices;
        if choices.is_empty() || self.language.self_test.is_empty() {
            return Ok(Vec::new());
        }
        let memo = self.choices_memo();
        if let Some(chosen) = fs::read(&memo)
            .ok()
            .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        {
            return Ok(chosen);
        }
        let mut chosen: Vec<String> = choices
            .iter()
            .filter_map(|group| group.first().cloned())
            .collect();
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
        _ = serde_json::to_vec(&chosen).map(|bytes| write_atomically(&memo, &bytes));
        Ok(chosen)
    }
}

/// A name that can't be taken for a flag or for a file of flags.
fn as_argument(name: &str) -> String {
    if name.starts_with(['-', '@']) {
        format!("./{name}")
    } else {
        name.into()
    }
}
