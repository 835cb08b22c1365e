//! Turns a source into a program, in any language that is described as data.
//!
//! Compilers run in the sandbox on a copy of the source, and what they make is
//! cached by content. A source that does not compile is a [`Build::Failed`]; a
//! compiler that is missing or was let down by the machine is an error.

mod builder;
mod compile;
mod crash;
mod definition;
pub mod function_style;
mod gather;
pub mod imports;
mod java;
mod layout;
pub mod lexer;
mod precompiled;
mod program;
mod python;
mod script;
mod source;
pub mod syntax;
mod tool;

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use self::definition::Catalogue;
pub use self::definition::Language;
use builder::Builder;
use gather::Author;
pub use program::Program;
use source::Content;
pub use source::Source;
use syntax::{Syntax, is_header};
use tool::Tool;

use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Limits, MIB};
use crate::base::text;
use crate::sandbox::{Ending, Host, Sandbox, View};

pub const DEFAULT_COMPILE_LIMITS: Limits = Limits {
    cpu_ms: 60_000,
    memory_bytes: 2048 * MIB,
    output_bytes: 256 * MIB,
};
/// Files that cairn adds to a source start with this, and crashes are not traced to them.
pub const DRIVER_PREFIX: &str = "cairn_";
/// A server outlives updates of its compilers, so it looks at them again this often.
const TOOL_LIFETIME: Duration = Duration::from_secs(10);

#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    pub language: Option<String>,
    /// The file, or Java class, that starts a program of several files.
    pub entry: Option<String>,
    /// The user's own libraries of headers or modules.
    pub include_dirs: Vec<PathBuf>,
}

/// A program of a package's own: one file, or a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JuryProgram {
    pub path: PathBuf,
    pub language: Option<String>,
    pub entry: Option<String>,
}

#[derive(Clone, Copy, Debug)]
pub struct BuildOptions {
    pub limits: Limits,
    /// Builds with run-time checks, in the languages that have them.
    pub sanitize: bool,
}

#[derive(Clone, Debug)]
pub enum Build {
    Built(Program),
    /// The compiler's message, escaped and cut short.
    Failed(String),
}

pub struct Toolchain {
    cache: Cache,
    sandbox: Arc<Host>,
    catalogue: Catalogue,
    tools: BTreeMap<String, Mutex<Option<Resolved>>>,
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
            cache,
            sandbox,
            catalogue,
            tools,
        })
    }

    pub fn languages(&self) -> &[Language] {
        &self.catalogue.languages
    }

    /// The language with this id, name, alias or extension.
    pub fn language(&self, name: &str) -> Result<&Language> {
        self.catalogue.named(name)
    }

    pub fn language_of(&self, file_name: &str) -> Option<&Language> {
        self.catalogue.of_file(file_name)
    }

    /// The compiler's name and version, or what to install.
    pub fn version(&self, language: &str) -> Result<String> {
        Ok(self.tool(self.language(language)?)?.version.clone())
    }

    fn tool(&self, language: &Language) -> Result<Arc<Tool>> {
        let mut slot = self.tools[&language.id]
            .lock()
            .unwrap_or_else(PoisonError::into_inner);
        slot.take_if(|known| known.at.elapsed() > TOOL_LIFETIME);
        let resolve = || Resolved {
            tool: Tool::resolve(&self.cache, language).map(Arc::new),
            at: Instant::now(),
        };
        slot.get_or_insert_with(resolve).tool.clone()
    }

    /// Reads a file with the local headers or modules that it names, or the code in a folder.
    pub fn read(&self, path: &Path, options: &SourceOptions) -> Result<Source> {
        gather::read(&self.catalogue, path, options, Author::Contestant)
    }

    /// Reads one of a package's programs, with its constants filled in.
    pub fn read_jury(
        &self,
        program: &JuryProgram,
        constants: &BTreeMap<String, String>,
    ) -> Result<Source> {
        // A package's `python3` leaves the choice between CPython and PyPy to the user.
        let by_name = self.language_of(&program.path.to_string_lossy());
        let language = match (&program.language, by_name) {
            (Some(code), Some(own)) if own.package_code() == code => Some(own.id.clone()),
            (code, _) => code.clone(),
        };
        let options = SourceOptions {
            language,
            entry: program.entry.clone(),
            include_dirs: Vec::new(),
        };
        let mut source = gather::read(&self.catalogue, &program.path, &options, Author::Jury)?;
        source.substitute(constants);
        let unmarked = source.syntax == Syntax::Python && program.language.is_none();
        if unmarked
            && source
                .units
                .iter()
                .any(|unit| python::is_plainly_python2(source.text_of(unit)))
        {
            source.language = "python2".into();
        }
        Ok(source)
    }

    /// The languages without which one of a package's programs can't be built.
    #[cfg(feature = "queue")]
    pub fn needed_by(
        &self,
        program: &JuryProgram,
        constants: &BTreeMap<String, String>,
    ) -> Vec<String> {
        if script::has_scripts(&program.path) {
            return script::named_languages(self, &program.path);
        }
        self.read_jury(program, constants)
            .iter()
            .map(|source| source.language().to_owned())
            .collect()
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

    /// Copies a package's `include/` folder for the source's language over it.
    pub fn overlay(
        &self,
        source: &Source,
        includes: &BTreeMap<String, PathBuf>,
        constants: &BTreeMap<String, String>,
    ) -> Result<Source> {
        let language = self.language(source.language())?;
        let mut source = source.clone();
        let codes = [language.package_code(), &language.id, "default"];
        let Some(folder) = codes.into_iter().find_map(|code| includes.get(code)) else {
            return Ok(source);
        };
        let beside_main = Path::new(&source.main).with_file_name("");
        let mut entries = Vec::new();
        for (name, bytes) in gather::read_all(
            &folder.display().to_string(),
            gather::list(folder, Author::Jury)?,
        )? {
            let is_unit = source::owns(&self.catalogue, language, &name);
            let mut content = Content::new(bytes, is_unit || is_header(&name), source.syntax);
            source::substitute(&mut content, constants);
            let name = beside_main.join(name).to_string_lossy().into_owned();
            let scripted = matches!(source.syntax, Syntax::Python | Syntax::JavaScript);
            let starts = if scripted {
                let imports = imports::references(content.text(), "", source.syntax);
                let is_main = |file: &String| {
                    gather::normalise(&beside_main.join(file)) == Path::new(&source.main)
                };
                source::is_main_name(&name) || imports.iter().any(is_main)
            } else {
                lexer::is_program(content.text(), source.syntax)
            };
            if is_unit && starts {
                entries.push(name.clone());
            }
            source.units.extend(is_unit.then(|| name.clone()));
            source.files.insert(name, content);
        }
        if let Some(entry) = entries
            .into_iter()
            .min_by_key(|name| !source::is_main_name(name))
        {
            (source.entry, source.class) = (entry, None);
        }
        source.drop_included_units();
        Ok(source)
    }

    pub fn build(&self, source: &Source, options: &BuildOptions) -> Result<Build> {
        let language = self.language(source.language())?;
        Builder {
            cache: &self.cache,
            sandbox: &self.sandbox,
            language,
            tool: &*self.tool(language)?,
        }
        .build(source, options)
    }

    /// Builds a checker, validator or generator, by its own scripts if it has them.
    pub fn build_jury(
        &self,
        program: &JuryProgram,
        constants: &BTreeMap<String, String>,
        limits: Limits,
    ) -> Result<Build> {
        if script::has_scripts(&program.path) {
            return script::build(self, &program.path, constants, limits);
        }
        self.build(
            &self.read_jury(program, constants)?,
            &BuildOptions {
                limits,
                sanitize: false,
            },
        )
    }

    /// Builds the language's self-test and runs it in the sandbox.
    pub fn self_test(&self, language: &str) -> Result<()> {
        let language = self.language(language)?;
        let builder = Builder {
            cache: &self.cache,
            sandbox: &self.sandbox,
            language,
            tool: &*self.tool(language)?,
        };
        let failed = |cause: String| {
            Diagnostic::input(format!("{} fails its self-test", language.name))
                .cause(cause)
                .fix(&language.install_hint)
        };
        if language.self_test.is_empty() {
            return Err(failed("it has none".into())
                .fix("give it a `self_test` that prints ok, in config.toml"));
        }
        let options = BuildOptions {
            limits: DEFAULT_COMPILE_LIMITS,
            sanitize: false,
        };
        let program = match builder.build(&builder.self_test_source(), &options)? {
            Build::Built(program) => program,
            Build::Failed(message) => return Err(failed(message)),
        };
        let folder = self.cache.temp_dir()?;
        let path = folder.path().join("output");
        let output = File::create(&path).or_judge("create", &path)?;
        let nothing = File::open("/dev/null").or_judge("open", "/dev/null")?;
        let command = program.command(
            Limits {
                cpu_ms: 20_000,
                memory_bytes: 256 * MIB,
                output_bytes: MIB,
            },
            &[],
        );
        let mut sandbox = Sandbox::new(
            &self.sandbox,
            &View {
                readable: program.readable(),
                scratch_bytes: MIB,
            },
        )?;
        let outcome = sandbox.run(&command, nothing.as_fd(), output.as_fd())?;
        let printed = fs::read(&path).or_judge("read", &path)?;
        if outcome.ending == Ending::Exited(0) && printed.trim_ascii() == b"ok" {
            return Ok(());
        }
        let said = compile::cut_short(&text::escape(&[printed, outcome.stderr.head].concat()));
        Err(failed(format!(
            "the program did not print `ok` and exit; it said:\n{said}"
        )))
    }
}
