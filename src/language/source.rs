//! A program's source, held in memory with all that it needs.
//!
//! Once made, a `Source` never looks at the disk again: it can be hashed, sent
//! to a worker, and shown to a compiler without showing the folder it came from.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Component, Path, PathBuf};

use super::cargo::project::Project;
use super::catalogue::Catalogue;
use super::content::Content;
use super::definition::Language;
use super::entry::{self, is_main_name};
use super::syntax::{Syntax, is_header};
use super::{imports, java, lexer, python};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::model::MIB;
use crate::base::text;

/// Files that cairn adds to a source start with this, and crashes are not traced to them.
pub const DRIVER_PREFIX: &str = "cairn_";
/// The file that a debug build adds to C and C++.
pub(super) const DEBUG_HOOKS: &str = "cairn_debug.c";
pub(super) const MAX_BYTES: u64 = 32 * MIB;
pub(super) const MAX_FILES: usize = 2000;

#[derive(Clone, Debug, Default)]
pub struct SourceOptions {
    pub language: Option<String>,
    /// The file, or Java class, that starts a program of several files.
    pub entry: Option<String>,
    /// The user's own libraries of headers or modules.
    pub include_dirs: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source {
    /// As shown to the user.
    pub name: String,
    pub(super) language: String,
    pub(super) syntax: Syntax,
    pub(super) files: BTreeMap<String, Content>,
    /// The files that a compiler is given; it finds the rest by their names.
    pub(super) units: BTreeSet<String>,
    /// The user's main file.
    pub(super) main: String,
    /// The file that starts the program: `main`, unless a driver was added.
    pub(super) entry: String,
    /// The class to start, where the user named one.
    pub(super) class: Option<String>,
    pub(super) is_jurys: bool,
    pub(super) local: LocalBuild,
}

/// What only a user's own command can ask for. It never travels with a source.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct LocalBuild {
    pub debug: bool,
    pub kind: SourceKind,
    /// The Cargo project whose crates it may use.
    pub project: Option<Project>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum SourceKind {
    #[default]
    Code,
    /// Stands for a program that is already built.
    Command,
    /// The files that were submitted to an output-only task.
    Outputs,
}

impl Source {
    pub(super) fn assemble(
        catalogue: &Catalogue,
        name: &str,
        files: Vec<(String, Vec<u8>)>,
        options: &SourceOptions,
    ) -> Result<Self> {
        let borrowed = files
            .iter()
            .map(|(file, bytes)| (file.as_str(), &bytes[..]));
        check_files(name, &Vec::from_iter(borrowed))?;
        let mut language = choose_language(
            catalogue,
            name,
            files.iter().map(|(file, _)| file.as_str()),
            options,
        )?;
        let only_file = files.len() == 1;
        let mut contents = BTreeMap::new();
        let mut units = BTreeSet::new();
        for (file, bytes) in files {
            let is_unit = only_file
                || options.entry.as_ref() == Some(&file)
                || owns(catalogue, language, &file);
            let content = if is_unit || is_header(&file) {
                Content::code(bytes, language)
            } else {
                Content::data(bytes)
            };
            contents.insert(file.clone(), content);
            if is_unit {
                units.insert(file);
            }
        }
        let (main, class) =
            choose_entry(name, language, &contents, &units, options.entry.as_deref())?;
        if options.language.is_none()
            && language.syntax == Syntax::Python
            && python::shebang_names_python2(contents[&main].text())
        {
            language = catalogue.named("python2")?;
        }
        let mut source = Self {
            name: name.into(),
            language: language.id.clone(),
            syntax: language.syntax,
            files: contents,
            units,
            entry: main.clone(),
            main,
            class,
            local: LocalBuild::default(),
            is_jurys: false,
        };
        source.drop_included_units();
        Ok(source)
    }

    /// The language's own program that prints `ok`.
    pub(super) fn self_test(language: &Language) -> Self {
        let extension = language.extensions.first().map_or("txt", String::as_str);
        let file = format!("main.{extension}");
        Self {
            name: file.clone(),
            language: language.id.clone(),
            syntax: language.syntax,
            files: [(file.clone(), Content::Text(language.self_test.clone()))].into(),
            units: [file.clone()].into(),
            main: file.clone(),
            entry: file,
            class: None,
            local: LocalBuild::default(),
            is_jurys: false,
        }
    }

    /// A file that another one includes must not also be compiled by itself.
    pub(super) fn drop_included_units(&mut self) {
        if matches!(self.syntax, Syntax::C | Syntax::Cpp) && self.units.len() > 1 {
            for (file, content) in &self.files {
                for target in imports::includes(content.text()) {
                    let included =
                        imports::normalise(&Path::new(file).with_file_name("").join(target));
                    self.units
                        .retain(|unit| Path::new(unit) != included || unit == file);
                }
            }
        }
    }

    /// Holds a source that came from another machine to the rules for one made here.
    #[cfg(feature = "queue")]
    pub fn check(&self) -> Result<()> {
        if self
            .units
            .iter()
            .chain([&self.main, &self.entry])
            .any(|file| !self.files.contains_key(file))
        {
            return Err(Diagnostic::judge(format!(
                "`{}` names a file that it does not hold",
                self.name
            )));
        }
        check_files(&self.name, &Vec::from_iter(self.files()))
    }

    /// The hash of the language and the files.
    pub fn hash(&self) -> String {
        let key = Key::new()
            .with(&self.language)
            .with(&self.entry)
            .with(self.class.as_deref().unwrap_or_default());
        let add = |key: Key, (name, content): (&String, &Content)| {
            key.with(name)
                .with([u8::from(self.units.contains(name))])
                .with(content.bytes())
        };
        self.files.iter().fold(key, add).to_string()
    }

    /// The language's id.
    pub fn language(&self) -> &str {
        &self.language
    }

    /// Has it built as `--debug` asks. Sanitizers are asked for apart.
    pub fn set_debug(&mut self, debug: bool) {
        self.local.debug = debug;
    }

    /// Whether it only stands for a program that is already built.
    pub fn is_command(&self) -> bool {
        self.local.kind == SourceKind::Command
    }

    /// Whether it is the submission to an output-only task, and so in no language.
    pub fn is_outputs(&self) -> bool {
        self.local.kind == SourceKind::Outputs
    }

    /// The manifest of the Cargo project that it was read from.
    pub fn manifest(&self) -> Option<&Path> {
        Some(&self.local.project.as_ref()?.manifest)
    }

    pub fn is_debug(&self) -> bool {
        self.local.debug
    }

    /// Whether it is one of a problem's own programs, which a course's rules don't bind.
    pub fn is_jurys(&self) -> bool {
        self.is_jurys
    }

    pub fn syntax(&self) -> Syntax {
        self.syntax
    }

    pub fn files(&self) -> impl Iterator<Item = (&str, &[u8])> {
        self.files
            .iter()
            .map(|(name, content)| (name.as_str(), content.bytes()))
    }

    /// The files that are text, decoded.
    pub fn texts(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files
            .iter()
            .filter(|(_, content)| !matches!(content, Content::Data(_)))
            .map(|(name, content)| (name.as_str(), content.text()))
    }

    /// The name of the main file among [`files`](Self::files).
    pub fn main_name(&self) -> &str {
        &self.main
    }

    pub fn main_text(&self) -> &str {
        self.text_of(&self.main)
    }

    pub(super) fn text_of(&self, file: &str) -> &str {
        self.files.get(file).map_or("", Content::text)
    }

    /// With its main file under the name by which a grader imports it.
    pub fn with_main_named(&self, stem: &str) -> Source {
        let main = Path::new(&self.main);
        let name = format!(
            "{stem}.{}",
            main.extension().unwrap_or_default().to_string_lossy()
        );
        let name = main.with_file_name(name).to_string_lossy().into_owned();
        let mut source = self.clone();
        if !self.files.contains_key(&name)
            && let Some(content) = source.files.remove(&self.main)
        {
            source.files.insert(name.clone(), content);
            source.units.remove(&self.main);
            source.units.insert(name.clone());
            source.entry.clone_from(&name);
            source.main = name;
        }
        source
    }

    pub fn with_main_text(&self, text: String) -> Source {
        let mut source = self.clone();
        source.files.insert(self.main.clone(), self.like_main(text));
        source
    }

    /// A file that holds the main file's text, or some of it, in the same encoding.
    fn like_main(&self, text: String) -> Content {
        match self.files.get(&self.main) {
            Some(main) => main.with_text(text),
            None => Content::Text(text),
        }
    }

    /// For a source that arrived as characters, not bytes: an encoding that it declares is untrue by now.
    #[cfg(feature = "web")]
    pub fn already_decoded(mut self) -> Self {
        for (name, content) in &mut self.files {
            if self.syntax == Syntax::Python && self.units.contains(name) {
                *content = Content::Text(python::without_coding_line(content.text().into()));
            }
        }
        self
    }

    /// Adds a file for the others to include or import.
    pub fn add_file(&mut self, name: &str, text: String) {
        self.files.insert(name.into(), Content::Text(text));
    }

    /// Adds a file that is compiled too and starts the program.
    pub fn add_driver(&mut self, name: &str, text: String) {
        if self.units.contains(&self.main) {
            self.add_file(name, text);
        } else {
            self.files.insert(name.into(), self.like_main(text));
        }
        self.units.insert(name.into());
        self.entry = name.into();
        self.class = None;
        self.drop_included_units();
    }

    /// Keeps the main file from being compiled by itself, since a driver holds its text.
    pub fn leave_main_to_driver(&mut self) {
        self.units.remove(&self.main);
    }

    /// Whether some file of it starts a program, so that it needs no driver.
    pub fn is_whole_program(&self) -> bool {
        self.entry != self.main
            || self
                .units
                .iter()
                .any(|unit| lexer::is_program(self.text_of(unit), self.syntax))
    }

    /// Replaces each `{{name}}` by its value.
    pub fn substitute(&mut self, constants: &BTreeMap<String, String>) {
        for content in self.files.values_mut() {
            content.substitute(constants);
        }
    }
}

/// Whether `file` is in `language`, or in a relative of it, as `.py` is for PyPy.
pub(super) fn owns(catalogue: &Catalogue, language: &Language, file: &str) -> bool {
    catalogue.of_file(file).is_some_and(|own| {
        own.id == language.id
            || own.package_code() == language.package_code()
            || (own.syntax == language.syntax && own.syntax != Syntax::Other)
    })
}

fn check_files(name: &str, files: &[(&str, &[u8])]) -> Result<()> {
    let total: u64 = files.iter().map(|(_, bytes)| bytes.len() as u64).sum();
    if files.len() > MAX_FILES || total > MAX_BYTES {
        return Err(too_large(name));
    }
    let names: BTreeSet<&Path> = files.iter().map(|(file, _)| Path::new(file)).collect();
    for (file, _) in files {
        let path = Path::new(file);
        let plain = path
            .components()
            .all(|part| matches!(part, Component::Normal(part) if part.len() < 240));
        let clashes = path
            .ancestors()
            .skip(1)
            .any(|folder| names.contains(folder));
        if !plain
            || clashes
            || file.is_empty()
            || file.ends_with('/')
            || file.len() > 1000
            || file.contains('\0')
        {
            let shown = text::shorten(&text::escape_line(file.as_bytes()), 80);
            return Err(
                Diagnostic::input(format!("`{shown}` can't be the name of a source file"))
                    .fix("use a short relative path with no `..` in it"),
            );
        }
    }
    Ok(())
}

pub(super) fn too_large(name: &str) -> Diagnostic {
    Diagnostic::input(format!("`{name}` is too large to be a program"))
        .cause(format!(
            "the limits are {MAX_FILES} files and {}",
            text::size(MAX_BYTES)
        ))
        .fix("name the source file, or a folder that holds only the program")
}

pub(super) fn choose_language<'a, 'f>(
    catalogue: &'a Catalogue,
    name: &str,
    files: impl Iterator<Item = &'f str>,
    options: &SourceOptions,
) -> Result<&'a Language> {
    if let Some(language) = &options.language {
        return catalogue.named(language);
    }
    if let Some(language) = options
        .entry
        .as_deref()
        .and_then(|entry| catalogue.of_file(entry))
    {
        return Ok(language);
    }
    let found: BTreeMap<_, _> = files
        .filter_map(|file| catalogue.of_file(file))
        .map(|own| (&own.id, own))
        .collect();
    match found.into_values().collect::<Vec<_>>()[..] {
        [language] => Ok(language),
        [] => {
            let known = catalogue
                .languages
                .iter()
                .filter_map(|language| language.extensions.first());
            let known: Vec<_> = known.map(|extension| format!(".{extension}")).collect();
            Err(
                Diagnostic::input(format!("`{name}` is in no language that cairn knows"))
                    .cause(format!("it knows {}", known.join(" ")))
                    .fix("name the language with --lang, or define it in config.toml"),
            )
        }
        ref several => {
            let names: Vec<_> = several
                .iter()
                .map(|language| language.name.as_str())
                .collect();
            Err(Diagnostic::input(format!(
                "`{name}` holds several languages: {}",
                names.join(", ")
            ))
            .fix("name one file, or the language with --lang"))
        }
    }
}

/// The main file, and the class to start if `wanted` names one.
fn choose_entry(
    name: &str,
    language: &Language,
    files: &BTreeMap<String, Content>,
    units: &BTreeSet<String>,
    wanted: Option<&str>,
) -> Result<(String, Option<String>)> {
    let Some(first) = units.first() else {
        return Err(
            Diagnostic::input(format!("`{name}` holds no {} source", language.name))
                .fix("check --lang"),
        );
    };
    let stem = |file: &str| {
        Path::new(file)
            .with_extension("")
            .to_string_lossy()
            .into_owned()
    };
    if let Some(wanted) = wanted {
        if let Some(file) = units
            .iter()
            .find(|unit| *unit == wanted || stem(unit) == wanted)
        {
            return Ok((file.clone(), None));
        }
        if language.syntax == Syntax::Java {
            let holds = |unit: &&String| {
                java::outline(files[*unit].text()).main_class.as_deref() == Some(wanted)
            };
            return Ok((
                units.iter().find(holds).unwrap_or(first).clone(),
                Some(wanted.into()),
            ));
        }
        if units.len() > 1 {
            return Err(Diagnostic::input(format!(
                "`{name}` has no file `{wanted}` to start from"
            ))
            .fix(format!("name one of its files, such as `{first}`")));
        }
    }
    // A file that starts a program comes first, then one named `main`, then one that no
    // other imports, then the least nested.
    let family = language.family();
    let rank = |unit: &&String| {
        let starts = entry::starts_program(unit, files[*unit].text(), language.syntax);
        let imports_it =
            |user: &String| user != *unit && imports::mentions(files[user].text(), family, unit);
        let is_imported = language.syntax.is_scripted() && units.iter().any(imports_it);
        let depth = unit.matches('/').count();
        let is_build_script =
            language.syntax == Syntax::Rust && Path::new(unit).ends_with("build.rs");
        (
            is_build_script,
            !starts,
            !is_main_name(unit),
            is_imported,
            depth,
        )
    };
    let best = if units.len() == 1 {
        None
    } else {
        units.iter().min_by_key(rank)
    };
    Ok((best.unwrap_or(first).clone(), None))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assemble(files: &[(&str, &str)]) -> Result<Source> {
        let files = files
            .iter()
            .map(|&(name, text)| (name.into(), text.into()))
            .collect();
        Source::assemble(
            &Catalogue::with_changes("").unwrap(),
            "x",
            files,
            &SourceOptions::default(),
        )
    }

    #[test]
    fn the_entry_is_the_file_that_starts_a_program() {
        let source = assemble(&[
            ("a.cpp", "int f();"),
            ("b.cpp", "#include \"c.cpp\"\nint main() {}"),
            ("c.cpp", ""),
        ]);
        let source = source.unwrap();
        assert_eq!(source.entry, "b.cpp");
        assert_eq!(Vec::from_iter(source.units), ["a.cpp", "b.cpp"]);
        assert_eq!(
            assemble(&[("a.py", "print(input())"), ("main.py", "import a")])
                .unwrap()
                .entry,
            "main.py"
        );
    }

    #[test]
    fn names_that_leave_the_folder_are_refused() {
        for name in ["../a.c", "/a.c", "a/../../b.c", "", "a\0.c"] {
            assert!(assemble(&[(name, "")]).is_err(), "{name:?}");
        }
        assert!(assemble(&[("a.c", ""), ("a.c/b.c", "")]).is_err());
    }

    #[test]
    fn a_source_survives_json() {
        let source = assemble(&[("a.py", "#!/usr/bin/python2\nprint 1")]).unwrap();
        assert_eq!(source.language(), "python2");
        assert_eq!(
            serde_json::from_str::<Source>(&serde_json::to_string(&source).unwrap()).unwrap(),
            source
        );
    }
}
