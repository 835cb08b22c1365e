//! Turns a source into a program with one language's tool, once.
//!
//! A key covers the files, the language's whole definition, the files outside that
//! either leads to, and the tool's version and metadata. Looking one up starts no process.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use super::build_files::BuildFiles;
use super::cargo::crates::Crates;
use super::compile::{self, CompileFailure, CompileJob, DEFAULT_COMPILE_LIMITS, OUT};
use super::debug;
use super::definition::Language;
use super::fork_start;
use super::java;
use super::outside_files;
use super::precompiled::{self, HeaderRecipe, Postponed};
use super::program::{Build, Placeholders, Program, ProgramData};
use super::source::Source;
use super::syntax::Syntax;
use super::tool::Tool;
use crate::base::atomic_write::write_atomically;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::Limits;
use crate::sandbox::Host;

/// In a cache entry, the message that stands in place of a program.
const REJECTION: &str = ".rejected";

#[derive(Clone, Copy, Debug)]
pub struct BuildOptions {
    pub limits: Limits,
    /// Builds with run-time checks, in the languages that have them.
    pub sanitize: bool,
}

pub(super) struct Builder<'a> {
    pub cache: &'a Cache,
    pub sandbox: &'a Host,
    pub language: &'a Language,
    pub tool: &'a Tool,
    pub postponed: &'a Postponed,
    /// Of the files that the language's settings lead to.
    pub outside_hash: String,
    /// The built crates that the source may use.
    pub crates: Option<&'a Crates>,
}

impl Builder<'_> {
    pub fn key(&self) -> Key {
        Key::new()
            .with(self.language.fingerprint())
            .with(&self.tool.version)
            .with(&self.tool.stamp)
            .with(&self.outside_hash)
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Build> {
        let sanitize = options.sanitize && self.language.has_sanitizers();
        let hash_for_source = || outside_files::hash_for_source(self.cache, self.language, source);
        let sources_outside_hash = hash_for_source();
        // Under weaker isolation a compiler can read more, and so may build something else.
        let level = self.sandbox.strength();
        let key = self
            .key()
            .with(source.hash())
            .with(&sources_outside_hash)
            .with(outside_files::stamp_of_system_headers(source))
            .with([u8::from(sanitize), u8::from(source.local.debug)])
            .with(level);
        let key = self.local_flags(source).iter().fold(key, Key::with);
        let build_files = BuildFiles::new(source, self.language);
        let mut was_edited = false;
        let fill = |entry: &Path| {
            let filled = self.fill(&build_files, sanitize, options.limits, entry);
            was_edited = hash_for_source() != sources_outside_hash
                || outside_files::hash_for_language(self.cache, self.language) != self.outside_hash;
            match filled {
                Err(CompileFailure::Rejected(message)) => Ok(compile::store(
                    entry,
                    REJECTION,
                    build_files.reword(&message).as_bytes(),
                )?),
                other => other,
            }
        };
        let folder = match self.cache.get_or_fill("build", &key, fill) {
            Ok(folder) => folder,
            Err(CompileFailure::Error(error)) => return Err(error),
            Err(CompileFailure::Stopped(message) | CompileFailure::Rejected(message)) => {
                return Ok(Build::Failed(build_files.reword(&message)));
            }
        };
        // What was compiled during an edit may be of either version, so it serves only this once.
        let folder = if was_edited {
            self.cache.set_aside(&folder)?
        } else {
            folder
        };
        let rejection = folder.join(REJECTION);
        if rejection.exists() {
            if !self.cache.verify_bytes(&[&rejection]) {
                return Err(
                    Diagnostic::judge("a compiler's message was damaged in the cache")
                        .fix("run the command again"),
                );
            }
            return fs::read_to_string(&rejection)
                .or_judge("read", &rejection)
                .map(Build::Failed);
        }
        let mut placeholders = Placeholders::new(self.language, self.tool)
            .with("out", &folder)
            .with("entry", folder.join(build_files.name_of(&source.entry)))
            .with("class", build_files.class())
            .with("main", folder.join(build_files.name_of(&source.main)));
        placeholders.flags = [&self.language.flags[..], &self.language.extra_flags].concat();
        let runs_own_output = self
            .language
            .run
            .first()
            .is_some_and(|program| program.starts_with("{out}"));
        // A dynamically linked program finds its libraries in the compiler's installation.
        let may_link_dynamically = matches!(
            self.language.syntax,
            Syntax::C | Syntax::Cpp | Syntax::Other
        );
        let needs_tool = !runs_own_output || may_link_dynamically;
        let mut program = ProgramData {
            fork_server: fork_start::server(self.cache, self.language, self.tool, source)?,
            language: self.language.id.clone(),
            folder,
            readable: if needs_tool {
                self.tool.readable.clone()
            } else {
                Vec::new()
            },
            run: self.language.run.clone(),
            placeholders,
            sanitized: sanitize || self.asks_for_sanitizers(),
            debug: false,
            outputs: None,
            out_of_memory: self.language.out_of_memory.clone(),
            files: build_files.users_files(),
            sources: source
                .files()
                .map(|(name, bytes)| (name.to_owned(), bytes.to_vec()))
                .collect(),
        };
        if source.local.debug {
            debug::change_start(&mut program);
        }
        Ok(Build::Built(Program::new(program)))
    }

    /// The flags that come of `--debug` and of crates, which the language's fingerprint leaves out.
    fn local_flags(&self, source: &Source) -> Vec<String> {
        let mut flags = Vec::new();
        self.add_local_flags(source, &mut flags);
        flags
    }

    fn add_local_flags(&self, source: &Source, flags: &mut Vec<String>) {
        if source.local.debug {
            debug::change_flags(self.language, flags);
        }
        let project = source.local.project.as_ref();
        let edition = project.and_then(|project| project.edition.as_ref());
        if let Some(edition) = edition {
            flags.retain(|flag| !flag.starts_with("--edition="));
            flags.push(format!("--edition={edition}"));
        }
        if let Some(crates) = self.crates {
            flags.extend_from_slice(&crates.flags);
        }
    }

    fn fill(
        &self,
        build_files: &BuildFiles,
        sanitize: bool,
        limits: Limits,
        entry: &Path,
    ) -> Result<(), CompileFailure> {
        let source = build_files.source;
        if source.syntax == Syntax::Java {
            java::check_jdk_can_start(
                &source.name,
                source.text_of(&source.entry),
                self.language,
                self.tool,
            )?;
        }
        if !self.language.compile.is_empty() {
            let mut flags = self.flags(self.chosen_flags()?);
            if sanitize {
                // Sanitizers need their shared libraries, and symbols to name a line.
                flags.retain(|flag| flag != "-static" && flag != "-s");
                flags.extend(self.language.sanitize.iter().cloned());
            }
            self.add_local_flags(source, &mut flags);
            if *build_files.source == Source::self_test(self.language) {
                flags = self.language.without_warnings(&flags);
            }
            self.compile_with_retries(build_files, &flags, limits, entry)?;
        }
        if self.language.is_interpreted() {
            // A renamed file is kept under its own name too, by which the others know it.
            let files: BTreeMap<_, _> = build_files
                .source
                .files()
                .chain(build_files.files())
                .collect();
            for (name, bytes) in files
                .into_iter()
                .filter(|&(name, _)| !name.starts_with(REJECTION))
            {
                compile::store(entry, name, bytes)?;
            }
        }
        if self.language.syntax == Syntax::Java && build_files.main_class().is_none() {
            return Err(CompileFailure::Rejected(
                "no class has a `public static void main(String[] args)`".into(),
            ));
        }
        Ok(())
    }

    fn asks_for_sanitizers(&self) -> bool {
        let flags = self.language.users_flags();
        let mut words = flags.iter().chain(&self.language.compile);
        // A file of flags may ask for them too, and their options harm no other program.
        words.any(|word| word.contains("-fsanitize=") || word.starts_with('@'))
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

    fn compile_with_retries(
        &self,
        build_files: &BuildFiles,
        flags: &[String],
        limits: Limits,
        into: &Path,
    ) -> Result<(), CompileFailure> {
        let header = self.precompiled_header(build_files.source, flags);
        let mut failure = match self.compile(build_files, flags, header.as_deref(), limits, into) {
            Ok(()) => return Ok(()),
            Err(failure) => failure,
        };
        // A damaged precompiled header is no fault of the source.
        let is_blamed = matches!(&failure, CompileFailure::Rejected(message) if precompiled::is_blamed(message));
        let is_lost = |entry: &Path| self.cache.stamp_if_whole(entry).is_none();
        if let Some(entry) = header.as_deref().and_then(Path::parent)
            && (is_blamed || is_lost(entry))
        {
            let Err(again) = self.compile(build_files, flags, None, limits, into) else {
                return Ok(());
            };
            failure = again;
        }
        match &failure {
            CompileFailure::Rejected(message) => {
                for flags in self.retries(message, flags) {
                    match self.compile(build_files, &flags, None, limits, into) {
                        Err(CompileFailure::Rejected(_)) => {}
                        other => return other,
                    }
                }
                if !compile::blames_source(message, &build_files.users_files()) {
                    self.check_compiler_works(flags)?;
                }
            }
            CompileFailure::Stopped(_) => self.check_compiler_works(flags)?,
            CompileFailure::Error(_) => {}
        }
        Err(failure)
    }

    /// The other sets of flags that the language suggests for this message.
    fn retries(&self, message: &str, flags: &[String]) -> Vec<Vec<String>> {
        let mut sets = Vec::new();
        for retry in &self.language.retries {
            let is_dropped = |flag: &String| {
                retry
                    .drop
                    .as_ref()
                    .is_some_and(|start| flag.starts_with(start))
            };
            let applies = retry.when.iter().any(|words| message.contains(words));
            let is_lenient = retry.add.iter().any(|flag| flag.starts_with("-Wno-"));
            let overrides_user = self
                .language
                .extra_flags
                .iter()
                .any(|flag| is_dropped(flag) || is_lenient && flag == "-pedantic-errors");
            if applies && !overrides_user {
                let kept = flags.iter().filter(|flag| !is_dropped(flag));
                sets.push(kept.chain(&retry.add).cloned().collect());
            }
        }
        sets
    }

    fn compile(
        &self,
        build_files: &BuildFiles,
        flags: &[String],
        header: Option<&Path>,
        limits: Limits,
        into: &Path,
    ) -> Result<(), CompileFailure> {
        CompileJob {
            primed_cache: self.primed_cache(flags),
            ..self.job(build_files, flags, header, limits)
        }
        .run(into)
    }

    /// The header to name with `-include`. A failure costs only time: the source is compiled without it.
    fn precompiled_header(&self, source: &Source, flags: &[String]) -> Option<PathBuf> {
        let is_supported =
            !self.language.precompile.is_empty() && !self.tool.version.contains("clang");
        if !is_supported || !precompiled::is_safe_for(source, flags) {
            return None;
        }
        let recipe = HeaderRecipe {
            language: self.language.id.clone(),
            flags: flags.to_vec(),
        };
        if !self.has_header(flags) && self.postponed.accepts(recipe) {
            return None;
        }
        self.build_header(flags)
    }

    fn header_key(&self, flags: &[String]) -> Key {
        flags.iter().fold(self.key(), |key, flag| key.with(flag))
    }

    pub fn has_header(&self, flags: &[String]) -> bool {
        self.cache.get("header", &self.header_key(flags)).is_some()
    }

    pub fn build_header(&self, flags: &[String]) -> Option<PathBuf> {
        let fill = |entry: &Path| -> Result<(), CompileFailure> {
            let text = precompiled::header_text();
            let mut placeholders = Placeholders::new(self.language, self.tool)
                .with("out", OUT)
                .with("entry", precompiled::HEADER);
            placeholders.flags = flags.to_vec();
            let job = CompileJob {
                cache: self.cache,
                sandbox: self.sandbox,
                readable: self.tool.readable.clone(),
                files: vec![(precompiled::HEADER, text.as_bytes())],
                primed_cache: None,
                command: placeholders.command(&self.language.precompile, DEFAULT_COMPILE_LIMITS),
                keep: OUT,
            };
            job.run(entry)?;
            // The compiler falls back on this if it finds the precompiled form unfit.
            Ok(compile::store(entry, precompiled::HEADER, text.as_bytes())?)
        };
        let key = self.header_key(flags);
        let folder = self.cache.get_or_fill("header", &key, fill).ok()?;
        Some(folder.join(precompiled::HEADER))
    }

    /// What the compiler left in its own cache after building the language's primer.
    fn primed_cache(&self, flags: &[String]) -> Option<PathBuf> {
        if self.language.primer.is_empty() {
            return None;
        }
        let fill = |entry: &Path| {
            let source =
                Source::self_test(self.language).with_main_text(self.language.primer.clone());
            let build_files = BuildFiles::new(&source, self.language);
            let limits = Limits {
                cpu_ms: 5 * DEFAULT_COMPILE_LIMITS.cpu_ms,
                ..DEFAULT_COMPILE_LIMITS
            };
            CompileJob {
                keep: compile::OWN_CACHE,
                ..self.job(&build_files, flags, None, limits)
            }
            .run(entry)
        };
        self.cache.get_or_fill("primed", &self.key(), fill).ok()
    }

    fn job<'j>(
        &'j self,
        build_files: &'j BuildFiles,
        flags: &[String],
        header: Option<&Path>,
        limits: Limits,
    ) -> CompileJob<'j> {
        let mut placeholders = Placeholders::new(self.language, self.tool)
            .with("out", OUT)
            .with(
                "entry",
                as_argument(build_files.name_of(&build_files.source.entry)),
            )
            .with("class", build_files.class())
            .with(
                "main",
                as_argument(build_files.name_of(&build_files.source.main)),
            );
        placeholders.sources = build_files
            .source
            .units
            .iter()
            .map(|unit| as_argument(build_files.name_of(unit)))
            .collect();
        placeholders.flags = flags.to_vec();
        let mut readable = self.tool.readable.clone();
        readable.extend(self.crates.map(|crates| crates.folder.clone()));
        if let Some(header) = header {
            placeholders
                .flags
                .extend(["-include".into(), header.to_string_lossy().into_owned()]);
            readable.extend(header.parent().map(PathBuf::from));
        }
        let command = placeholders.command(&self.language.compile, limits);
        CompileJob {
            cache: self.cache,
            sandbox: self.sandbox,
            readable,
            files: build_files.files(),
            primed_cache: None,
            command,
            keep: OUT,
        }
    }

    /// Compiles the self-test. `Some` holds the compiler's complaint.
    fn try_flags(&self, flags: &[String]) -> Result<Option<String>> {
        let source = Source::self_test(self.language);
        let folder = self.cache.temp_dir()?;
        let build_files = BuildFiles::new(&source, self.language);
        match self.compile(
            &build_files,
            &self.language.without_warnings(flags),
            None,
            DEFAULT_COMPILE_LIMITS,
            folder.path(),
        ) {
            Ok(()) => Ok(None),
            Err(CompileFailure::Rejected(message) | CompileFailure::Stopped(message)) => {
                Ok(Some(message))
            }
            Err(CompileFailure::Error(error)) => Err(error),
        }
    }

    /// Fails if the compiler can't even build a program that is known to be right.
    fn check_compiler_works(&self, flags: &[String]) -> Result<()> {
        if self.language.self_test.is_empty() {
            return Ok(());
        }
        let Some(message) = self.try_flags(flags)? else {
            return Ok(());
        };
        // What was chosen may have been uninstalled since.
        _ = fs::remove_file(self.choices_file());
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

    fn choices_file(&self) -> PathBuf {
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
        let cache_file = self.choices_file();
        if let Some(chosen) = fs::read(&cache_file)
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
            // Most often only the last choice, a faster linker, is missing.
            chosen.pop();
            let mut untried: Vec<&[String]> = choices.iter().map(Vec::as_slice).collect();
            if self.try_flags(&self.flags(chosen.clone()))?.is_none() {
                let last = untried.into_iter().rfind(|group| !group.is_empty());
                untried = Vec::from_iter(last.map(|group| &group[1..]));
            } else {
                self.check_compiler_works(&self.flags(Vec::new()))?;
                chosen.clear();
            }
            for group in untried {
                for flag in group {
                    chosen.push(flag.clone());
                    if self.try_flags(&self.flags(chosen.clone()))?.is_none() {
                        break;
                    }
                    chosen.pop();
                }
            }
        }
        if let Ok(bytes) = serde_json::to_vec(&chosen) {
            _ = write_atomically(&cache_file, &bytes);
        }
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
