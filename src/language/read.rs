//! Reads a source from disk, with the local headers and modules that it names.
//!
//! A source's folder may also hold answers and other people's solutions. So a
//! submission gets only code, only from its own folder down, and never a
//! neighbour that is a solution itself. `--include` folders widen that.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::catalogue::Catalogue;
use super::content::Content;
use super::definition::Language;
use super::source::{self, MAX_BYTES, MAX_FILES, Source, SourceOptions};
use super::syntax::is_header;
use super::{imports, lexer};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::{files, text};

const BUILD_FOLDERS: [&str; 4] = ["__MACOSX", "__pycache__", "node_modules", "target"];
const MAX_DEPTH: usize = 16;

/// Whose program is being read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Author {
    Contestant,
    /// May use data files, and code from anywhere in its package.
    Jury,
}

/// `more_folders` gives include folders beyond those in `options`, once the language is known.
pub(super) fn source(
    catalogue: &Catalogue,
    path: &Path,
    options: &SourceOptions,
    author: Author,
    more_folders: &dyn Fn(&Language) -> Vec<PathBuf>,
) -> Result<Source> {
    let name = path.display().to_string();
    let is_folder = path.metadata().or_input("read", path)?.is_dir();
    let (folder, names) = if is_folder {
        (path, list(path, author)?)
    } else {
        (
            files::parent(path),
            vec![(files::name_of(path), path.to_owned())],
        )
    };
    let language = source::choose_language(
        catalogue,
        &name,
        names.iter().map(|(file, _)| file.as_str()),
        options,
    )?;
    let is_code = |file: &str| is_header(file) || source::owns(catalogue, language, file);
    let wanted = names
        .into_iter()
        .filter(|(file, _)| !is_folder || author == Author::Jury || is_code(file));
    let mut source = Source::assemble(catalogue, &name, read_all(&name, wanted)?, options)?;

    let canonical = |folder: &Path| folder.canonicalize().or_input("read", folder);
    let libraries = options
        .include_dirs
        .iter()
        .chain(&more_folders(language))
        .map(|folder| canonical(folder))
        .collect::<Result<_>>()?;
    let finder = DependencyFinder {
        catalogue,
        language,
        author,
        home: canonical(folder)?,
        libraries,
    };
    finder.add_dependencies(&mut source)?;
    Ok(source)
}

/// The files under `folder` by their relative names, hidden ones and build output aside.
fn list(folder: &Path, author: Author) -> Result<Vec<(String, PathBuf)>> {
    let home = folder.canonicalize().or_input("read", folder)?;
    let mut found = Vec::new();
    let mut seen = 0;
    files::visit(folder, &mut |entry| {
        seen += 1;
        if seen > 10 * MAX_FILES {
            return Err(source::too_large(&folder.display().to_string()));
        }
        let is_clutter =
            entry.file_name().starts_with('.') || BUILD_FOLDERS.contains(&entry.file_name());
        let leads_out = entry.is_link
            && !entry
                .path
                .canonicalize()
                .is_ok_and(|to| to.starts_with(&home));
        if is_clutter || (leads_out && author == Author::Contestant) {
            return Ok(false);
        }
        if entry.is_file() {
            found.push((entry.name.clone(), entry.path.clone()));
        }
        Ok(entry.depth() < MAX_DEPTH)
    })?;
    found.sort();
    Ok(found)
}

/// Every file of one of a package's folders, with its bytes.
pub(super) fn jury_folder(folder: &Path) -> Result<Vec<(String, Vec<u8>)>> {
    read_all(&folder.display().to_string(), list(folder, Author::Jury)?)
}

fn read_all(
    name: &str,
    paths: impl IntoIterator<Item = (String, PathBuf)>,
) -> Result<Vec<(String, Vec<u8>)>> {
    let mut contents = Vec::new();
    let mut total = 0;
    for (file, path) in paths {
        let bytes = text::read_bytes(&path, MAX_BYTES)?;
        total += bytes.len() as u64;
        if total > MAX_BYTES {
            return Err(source::too_large(name));
        }
        contents.push((file, bytes));
    }
    Ok(contents)
}

struct DependencyFinder<'a> {
    catalogue: &'a Catalogue,
    language: &'a Language,
    author: Author,
    home: PathBuf,
    libraries: Vec<PathBuf>,
}

impl DependencyFinder<'_> {
    /// Adds what the source names, and what that names in turn.
    fn add_dependencies(&self, source: &mut Source) -> Result<()> {
        // Files are placed as if under `home`, those of libraries too.
        let own = std::mem::take(&mut source.files);
        let mut placed: BTreeMap<_, _> = own
            .into_iter()
            .map(|(name, file)| (self.home.join(name), file))
            .collect();
        let mut pending: Vec<_> = placed
            .keys()
            .map(|path| (path.clone(), path.clone()))
            .collect();
        let mut total = 0;
        while let Some((place, origin)) = pending.pop() {
            let stem = place
                .file_stem()
                .unwrap_or_default()
                .to_string_lossy()
                .into_owned();
            for name in imports::references(placed[&place].text(), &stem, source.syntax) {
                let beside = (
                    place.with_file_name("").join(&name),
                    origin.with_file_name("").join(&name),
                );
                let roots = [&self.home].into_iter().chain(&self.libraries);
                let rooted = roots.map(|root| (self.home.join(&name), root.join(&name)));
                for (place, origin) in [beside].into_iter().chain(rooted) {
                    let place = imports::normalise(&place);
                    if placed.contains_key(&place) {
                        break;
                    }
                    let Some(content) = self.read_if_allowed(&origin)? else {
                        continue;
                    };
                    total += content.bytes().len() as u64;
                    if placed.len() >= MAX_FILES || total > MAX_BYTES {
                        return Err(source::too_large(&source.name));
                    }
                    placed.insert(place.clone(), content);
                    pending.push((place, origin));
                    break;
                }
            }
        }
        // A name with `..` in it moves the root up.
        let root = self
            .home
            .ancestors()
            .find(|root| placed.keys().all(|path| path.starts_with(root)));
        let relative = |path: &Path| {
            path.strip_prefix(root.unwrap_or(&self.home))
                .unwrap_or(path)
                .to_string_lossy()
                .into_owned()
        };
        let moved = |name: &String| relative(&self.home.join(name));
        source.main = moved(&source.main);
        source.entry = moved(&source.entry);
        source.units = source.units.iter().map(moved).collect();
        source.files = placed
            .into_iter()
            .map(|(path, content)| (relative(&path), content))
            .collect();
        Ok(())
    }

    /// The file's text, if it exists and the source may have it.
    fn read_if_allowed(&self, path: &Path) -> Result<Option<Content>> {
        let Some(real) = path.is_file().then(|| path.canonicalize().ok()).flatten() else {
            return Ok(None);
        };
        let name = real.to_string_lossy();
        let in_library = self
            .libraries
            .iter()
            .any(|library| real.starts_with(library));
        let family = self.language.family();
        let is_code = is_header(&name)
            || (self.catalogue.of_file(&name)).is_some_and(|own| own.family() == family)
            || source::owns(self.catalogue, self.language, &name);
        let in_reach = in_library || self.author == Author::Jury || real.starts_with(&self.home);
        if !(in_reach && (is_code || in_library && real.extension().is_none())) {
            return Ok(None);
        }
        let syntax = self.language.syntax;
        let content = Content::code(text::read_bytes(&real, MAX_BYTES)?, self.language);
        let is_solution = || {
            let masked = lexer::mask(content.text(), syntax);
            let tokens = lexer::tokens(&masked);
            let bare = ["class", "impl", "struct"]
                .into_iter()
                .any(|word| lexer::has(&tokens, &[word, "Solution"]));
            bare || lexer::is_program(content.text(), syntax)
        };
        Ok((in_library || self.author == Author::Jury || !is_solution()).then_some(content))
    }
}
