//! The languages of this machine, and the way to read and build a source in one.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::builder::{BuildOptions, Builder};
use super::cargo::{self, Cargo, CargoFailure};
use super::catalogue::Catalogue;
use super::command::{self, BuiltCommand};
use super::definition::Language;
use super::own_sources::OwnSources;
use super::precompiled::{HeaderRecipe, HeaderTiming, Postponed};
use super::program::Build;
use super::read::Author;
use super::source::{Source, SourceOptions};
use super::tool::Tool;
use super::{debug, outside_files, unused_settings};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::hash::Key;
use crate::base::threads::lock;
use crate::sandbox::Host;

/// A server outlives updates of its compilers, so it looks at them again this often.
const TOOL_LIFETIME: Duration = Duration::from_secs(10);

pub struct Toolchain {
    pub(super) cache: Cache,
    pub(super) sandbox: Arc<Host>,
    pub(super) catalogue: Catalogue,
    tools: BTreeMap<String, Mutex<Option<Resolved>>>,
    postponed: Postponed,
    pub(super) own: OwnSources,
    pub(super) cargo: Cargo,
    /// What `--command` gave, which then counts as one more language.
    command: OnceLock<BuiltCommand>,
}

struct Resolved {
    at: Instant,
    tool: Result<Arc<Tool>>,
}

impl Toolchain {
    /// Reads the user's `config.toml`. Compilers are looked for when first needed.
    pub fn new(cache: Cache, sandbox: Arc<Host>) -> Result<Self> {
        let catalogue = Catalogue::load()?;
        let tools = catalogue
            .languages
            .iter()
            .map(|language| (language.id.clone(), Mutex::default()))
            .collect();
        Ok(Self {
            own: OwnSources::default(),
            cargo: Cargo::new(cache.clone()),
            command: OnceLock::new(),
            cache,
            sandbox,
            catalogue,
            tools,
            postponed: Postponed::default(),
        })
    }

    pub fn languages(&self) -> &[Language] {
        &self.catalogue.languages
    }

    /// The language with this id, name, alias or extension.
    pub fn language(&self, name: &str) -> Result<&Language> {
        match self.command_named(name) {
            Some(command) => Ok(&command.language),
            None => self.catalogue.named(name),
        }
    }

    pub fn language_of(&self, file_name: &str) -> Option<&Language> {
        self.catalogue.of_file(file_name)
    }

    /// Whether a folder that is read as a program in `language` gives this file to its compiler.
    pub fn is_unit_of(&self, language: &Language, file_name: &str) -> bool {
        super::source::owns(&self.catalogue, language, file_name)
    }

    /// The compiler's name and version, or what to install.
    pub fn version(&self, language: &str) -> Result<String> {
        match self.command_named(language) {
            Some(command) => Ok(command.line.clone()),
            None => Ok(self.tool(self.language(language)?)?.version.clone()),
        }
    }

    /// The [version](Self::version) of what builds `source`.
    pub fn compiler_of(&self, source: &Source) -> Result<String> {
        if source.is_outputs() {
            return Ok("output files".into());
        }
        self.version(source.language())
    }

    /// Whether `--sanitize` changes how `source` is built.
    pub fn can_sanitize(&self, source: &Source) -> bool {
        let language = self.language(source.language());
        language.is_ok_and(Language::has_sanitizers)
    }

    /// A source that stands for a program that is already built. A toolchain serves one command line.
    pub fn use_command(&self, line: &str) -> Result<Source> {
        let installed = |language: &Language| self.tool(language).ok();
        let command = BuiltCommand::parse(line, self.languages(), &installed)?;
        self.command.get_or_init(|| command).source()
    }

    fn command_named(&self, language: &str) -> Option<&BuiltCommand> {
        self.command.get().filter(|_| language == command::ID)
    }

    pub(super) fn tool(&self, language: &Language) -> Result<Arc<Tool>> {
        let mut slot = lock(&self.tools[&language.id]);
        slot.take_if(|known| known.at.elapsed() > TOOL_LIFETIME);
        let resolve = || Resolved {
            tool: Tool::resolve(&self.cache, language).map(Arc::new),
            at: Instant::now(),
        };
        slot.get_or_insert_with(resolve).tool.clone()
    }

    /// Reads a file with the local headers or modules that it names, or the code in a folder.
    pub fn read(&self, path: &Path, options: &SourceOptions) -> Result<Source> {
        self.own
            .read(&self.catalogue, path, options, Author::Contestant)
    }

    /// Says that the user wrote this source, so that its Cargo project may be built outside the sandbox.
    pub fn trust(&self, path: &Path) {
        self.own.add(path);
    }

    /// Whether building `source` starts Cargo, which may take a while.
    pub fn needs_cargo(&self, source: &Source) -> bool {
        let language = self.language(source.language());
        language.is_ok_and(|language| cargo::project_for(language, source).is_some())
    }

    /// The folders of the local crates that `source` may use.
    pub fn local_crate_folders(&self, source: &Source) -> Result<Vec<PathBuf>> {
        let language = self.language(source.language())?;
        match cargo::project_for(language, source) {
            Some(project) => self.cargo.local_folders(&project, &*self.tool(language)?),
            None => Ok(Vec::new()),
        }
    }

    /// Makes a source of files in memory. It touches no disk, whatever they include.
    pub fn source(
        &self,
        name: &str,
        files: Vec<(String, Vec<u8>)>,
        options: &SourceOptions,
    ) -> Result<Source> {
        Source::assemble(&self.catalogue, name, files, options)
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Build> {
        self.build_with_flags(source, options, &[])
    }

    /// Builds with a course's flags, which win over the language's own.
    pub fn build_with_flags(
        &self,
        source: &Source,
        options: &BuildOptions,
        flags: &[String],
    ) -> Result<Build> {
        if let Some(command) = self.command_named(source.language()) {
            return command.program(&self.cache).map(Build::Built);
        }
        let language = self.language(source.language())?;
        let tool = self.tool(language)?;
        let flagged = (!flags.is_empty()).then(|| language.with_flags(flags));
        let language = flagged.as_ref().unwrap_or(language);
        let crates = match self.cargo.crates(language, &tool, source, options.sanitize) {
            Ok(crates) => crates,
            Err(CargoFailure::Rejected(message)) => return Ok(Build::Failed(message)),
            Err(CargoFailure::Error(error)) => return Err(error),
        };
        let builder = Builder {
            crates: crates.as_deref(),
            ..self.builder(language, &tool)
        };
        let hooked = source.is_debug().then(|| debug::with_hooks(source));
        Ok(
            match builder.build(hooked.as_ref().unwrap_or(source), options)? {
                Build::Failed(message) => {
                    Build::Failed(cargo::with_advice(message, source, crates.as_deref()))
                }
                built => built,
            },
        )
    }

    pub(super) fn builder<'a>(&'a self, language: &'a Language, tool: &'a Tool) -> Builder<'a> {
        Builder {
            cache: &self.cache,
            sandbox: &self.sandbox,
            language,
            tool,
            postponed: &self.postponed,
            crates: None,
            outside_hash: outside_files::hash_for_language(&self.cache, language),
        }
    }

    pub fn set_header_timing(&self, timing: HeaderTiming) {
        *lock(&self.postponed.timing) = timing;
    }

    /// The precompiled headers that sources went without, and that the cache still lacks.
    pub fn missing_headers(&self) -> Vec<HeaderRecipe> {
        let is_missing = |recipe: &HeaderRecipe| -> Result<bool> {
            let language = self.language(&recipe.language)?;
            Ok(!self
                .builder(language, &*self.tool(language)?)
                .has_header(&recipe.flags))
        };
        let mut recipes = lock(&self.postponed.recipes).clone();
        recipes.retain(|recipe| is_missing(recipe).unwrap_or(false));
        recipes
    }

    /// Puts a precompiled header in the cache, and says whether that worked.
    pub fn build_header(&self, recipe: &HeaderRecipe) -> Result<bool> {
        let language = self.language(&recipe.language)?;
        Ok(self
            .builder(language, &*self.tool(language)?)
            .build_header(&recipe.flags)
            .is_some())
    }

    /// A hash of the language's definition and of the files outside `source` that it is built with.
    pub fn settings_hash(&self, source: &Source) -> Result<String> {
        let language = self.language(source.language())?;
        let outside = [
            outside_files::hash_for_language(&self.cache, language),
            outside_files::hash_for_source(&self.cache, language, source),
            self.hash_of_crates(language, source),
        ];
        // With no such files it is the hash that stored marks have.
        let outside = outside.iter().filter(|hash| !hash.is_empty());
        let definition = Key::new().with(language.fingerprint());
        Ok(outside.fold(definition, Key::with).to_string())
    }

    /// Empty if it uses none, or if they can't be built: its build will then say why.
    fn hash_of_crates(&self, language: &Language, source: &Source) -> String {
        let hash = || {
            cargo::project_for(language, source)?;
            let tool = self.tool(language).ok()?;
            let crates = self.cargo.crates(language, &tool, source, false).ok()??;
            Some(crates.hash.clone())
        };
        hash().unwrap_or_default()
    }

    /// A sentence for each setting in the config file that can have no effect.
    pub fn unused_settings(&self) -> Vec<String> {
        let languages = self.languages().iter();
        let mut faults: Vec<String> = Vec::new();
        for (id, fault) in languages.flat_map(unused_settings::find) {
            // What a language inherits is named once.
            if !faults.iter().any(|known| known.ends_with(&fault)) {
                faults.push(format!("config.toml, language `{id}`: {fault}"));
            }
        }
        faults
    }
}
