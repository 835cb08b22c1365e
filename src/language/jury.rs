//! Reads and builds a package's own programs, and adds its `include/` files to a submission.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::builder::BuildOptions;
use super::content::Content;
use super::definition::Language;
use super::entry::is_main_name;
use super::program::Build;
use super::read::{self, Author};
use super::source::{self, Source, SourceOptions};
use super::syntax::{Syntax, is_header};
use super::toolchain::Toolchain;
use super::{imports, lexer, python, script};
use crate::base::diagnostic::Result;
use crate::base::model::Limits;

/// A program of a package's own: one file, or a folder.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct JuryProgram {
    pub path: PathBuf,
    pub language: Option<String>,
    pub entry: Option<String>,
}

impl Language {
    /// The one of a package's `include/` folders that goes with this language.
    pub fn folder_among<'a>(&self, includes: &'a BTreeMap<String, PathBuf>) -> Option<&'a PathBuf> {
        let codes = [self.package_code(), &self.id, "default"];
        codes.into_iter().find_map(|code| includes.get(code))
    }
}

impl Toolchain {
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
        let mut source = self
            .own
            .read(&self.catalogue, &program.path, &options, Author::Jury)?;
        source.substitute(constants);
        source.is_jurys = true;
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
            return script::named_languages(self, &program.path, constants);
        }
        self.read_jury(program, constants)
            .iter()
            .map(|source| source.language().to_owned())
            .collect()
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

    /// Copies a package's `include/` folder for the source's language over it.
    pub fn overlay(
        &self,
        source: &Source,
        includes: &BTreeMap<String, PathBuf>,
        constants: &BTreeMap<String, String>,
    ) -> Result<Source> {
        let language = self.language(source.language())?;
        let mut source = source.clone();
        let Some(folder) = language.folder_among(includes) else {
            return Ok(source);
        };
        let beside_main = Path::new(&source.main).with_file_name("");
        let mut entries = Vec::new();
        for (name, bytes) in read::jury_folder(folder)? {
            let is_unit = source::owns(&self.catalogue, language, &name);
            let mut content = if is_unit || is_header(&name) {
                Content::code(bytes, language)
            } else {
                Content::data(bytes)
            };
            content.substitute(constants);
            let name = beside_main.join(name).to_string_lossy().into_owned();
            let starts = if source.syntax.is_scripted() {
                let imports = imports::references(content.text(), "", source.syntax);
                let is_main = |file: &String| {
                    imports::normalise(&beside_main.join(file)) == Path::new(&source.main)
                };
                is_main_name(&name) || imports.iter().any(is_main)
            } else {
                lexer::is_program(content.text(), source.syntax)
            };
            if is_unit && starts {
                entries.push(name.clone());
            }
            if is_unit {
                source.units.insert(name.clone());
            }
            source.files.insert(name, content);
        }
        if let Some(entry) = entries.into_iter().min_by_key(|name| !is_main_name(name)) {
            source.entry = entry;
            source.class = None;
        }
        source.drop_included_units();
        Ok(source)
    }
}
