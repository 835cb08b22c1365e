//! The files outside a source that its build or run may read, so that a change to one is noticed.
//!
//! Whole folders count, not only what a compiler opened last time: a new file may hide
//! another, a failed compile names none, and an interpreter reads them only later.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use super::definition::Language;
use super::source::Source;
use super::syntax::Syntax;
use super::{imports, tool};
use crate::base::atomic_write::write_atomically;
use crate::base::cache::Cache;
use crate::base::hash::Key;
use crate::base::listing::{Listing, Reach};
use crate::base::model::MIB;
use crate::base::text;

/// Flags that a path may be joined to. After `=`, `:` or `,` any flag may have one.
const PATH_FLAGS: [&str; 11] = [
    "@",
    "-I",
    "-L",
    "-B",
    "-F",
    "-T",
    "-isystem",
    "-iquote",
    "-idirafter",
    "-include",
    "-imacros",
];
/// Paths that say where to write, or name far more than anything reads.
const NOT_INPUTS: [&str; 4] = ["/", "/usr", "/tmp", "/usr/bin"];
const DEVICES: [&str; 3] = ["/dev", "/proc", "/sys"];
const LOCAL_HEADERS: &str = "/usr/local/include";
const SYSTEM_HEADERS: &str = "/usr/include";
/// More than this is known by its stamps alone.
const MOST_HASHED_BYTES: u64 = 64 * MIB;
const MOST_FLAG_FILES: usize = 64;

/// The paths that the user's commands, flags and variables name.
pub(super) fn named_paths(language: &Language) -> Vec<(PathBuf, Reach)> {
    let mut words = language.users_flags();
    for (key, own) in [
        ("compile", &language.compile),
        ("run", &language.run),
        ("sanitize", &language.sanitize),
        ("choices", &language.choices.concat()),
    ] {
        if language.is_users(key) {
            words.extend_from_slice(own);
        }
    }
    if language.is_users("retries") {
        words.extend(language.retries.iter().flat_map(|retry| retry.add.clone()));
    }
    if language.is_users("env") {
        for (name, value) in language.env.iter().filter(|(name, _)| *name != "PATH") {
            if name.ends_with("LIBRARY_PATH") {
                words.push("-L".into());
            }
            words.push(value.clone());
        }
    }
    let mut paths = Vec::new();
    let mut flag_files = 0;
    let mut next = 0;
    while let Some(word) = words.get(next).cloned() {
        let previous = next.checked_sub(1).map_or("", |at| words[at].as_str());
        let holds_libraries = word.starts_with("-L") || previous == "-L" || word.contains("-rpath");
        let reach = if holds_libraries {
            Reach::Folder
        } else {
            Reach::LinkedTree
        };
        paths.extend(paths_in(&word).into_iter().map(|path| (path, reach)));
        if let Some(file) = word.strip_prefix('@').filter(|file| file.starts_with('/'))
            && flag_files < MOST_FLAG_FILES
        {
            flag_files += 1;
            words.extend(split_flags(
                &text::read(file.as_ref(), MIB).unwrap_or_default(),
            ));
        }
        next += 1;
    }
    paths.retain(|(path, _)| {
        !NOT_INPUTS.iter().any(|broad| path == Path::new(broad))
            && !DEVICES.iter().any(|folder| path.starts_with(folder))
    });
    paths.extend(system_libraries(&words).map(|path| (path, Reach::Folder)));
    paths
}

/// The absolute paths in one word. A space may be part of a path, or part a script's words.
fn paths_in(word: &str) -> BTreeSet<PathBuf> {
    let pieces = word
        .split([':', ',', '='])
        .chain(word.split([':', ',', '=', ' ', '\n', '"', '\'']));
    let mut paths = BTreeSet::new();
    for piece in pieces.chain([word]) {
        if let Some((flag, path)) = piece.find('/').map(|at| piece.split_at(at))
            && (flag.is_empty() || PATH_FLAGS.contains(&flag))
        {
            // A class path may end in `*`.
            paths.insert(path.trim_end_matches('*').into());
        }
    }
    paths
}

/// The words of an `@file`, where quotes keep spaces.
fn split_flags(text: &str) -> Vec<String> {
    let mut words = vec![String::new()];
    let mut quote = None;
    let mut characters = text.chars();
    while let Some(character) = characters.next() {
        let last = words.len() - 1;
        match character {
            '\\' => words[last].extend(characters.next()),
            _ if quote == Some(character) => quote = None,
            '"' | '\'' if quote.is_none() => quote = Some(character),
            _ if quote.is_none() && character.is_whitespace() => words.push(String::new()),
            _ => words[last].push(character),
        }
    }
    words.retain(|word| !word.is_empty());
    words
}

/// What `-lname` finds where a linker looks by itself.
fn system_libraries(words: &[String]) -> impl Iterator<Item = PathBuf> {
    let mut files = Vec::new();
    for (at, word) in words.iter().enumerate() {
        let name = match word.strip_prefix("-l") {
            Some("") => words.get(at + 1).map_or("", String::as_str),
            Some(name) => name,
            None => continue,
        };
        match name.strip_prefix(':') {
            Some(file) => files.push(file.to_owned()),
            None => files.extend([format!("lib{name}.a"), format!("lib{name}.so")]),
        }
    }
    let by_processor = format!("/usr/lib/{}-linux-gnu", std::env::consts::ARCH);
    let folders = ["/usr/local/lib", "/usr/lib", "/usr/lib64", &by_processor].map(PathBuf::from);
    files
        .into_iter()
        .flat_map(move |file| folders.clone().map(|folder| folder.join(&file)))
        .filter(|path| path.is_file())
}

/// The `readable` paths that come from the config file.
pub(super) fn users_readable(language: &Language) -> Vec<PathBuf> {
    if language.is_users("readable") {
        tool::existing_paths(&language.readable)
    } else {
        Vec::new()
    }
}

/// A hash of what the language's settings lead to; empty for the built-in settings.
pub(super) fn hash_for_language(cache: &Cache, language: &Language) -> String {
    let mut paths = named_paths(language);
    let readable = users_readable(language);
    if !paths.is_empty() {
        // A header in one of these folders may include a file from any other.
        paths.retain(|(path, _)| !readable.iter().any(|folder| path.starts_with(folder)));
        paths.extend(readable.into_iter().map(|path| (path, Reach::LinkedTree)));
    }
    let mut listing = Listing::default();
    for (path, reach) in paths {
        listing.add(&path, reach, &|path| !is_cache(cache, path));
    }
    hash(cache, &listing)
}

/// A hash of what the source itself leads to: `readable` paths that it spells out,
/// and headers that were installed by hand. Usually empty.
pub(super) fn hash_for_source(cache: &Cache, language: &Language, source: &Source) -> String {
    let mut listing = Listing::default();
    for path in users_readable(language) {
        let name = path.to_string_lossy();
        if source.texts().any(|(_, text)| text.contains(&*name)) {
            listing.add(&path, Reach::LinkedTree, &|path| !is_cache(cache, path));
        }
    }
    let mut pending: Vec<_> = included(source, LOCAL_HEADERS).collect();
    while let Some(path) = pending.pop() {
        if path.is_file() && !listing.contains(&path) {
            listing.add(&path, Reach::Folder, &|_| true);
            for name in imports::includes(&text::read(&path, 8 * MIB).unwrap_or_default()) {
                let places = [path.with_file_name(""), LOCAL_HEADERS.into()];
                let places = places.map(|folder| imports::normalise(&folder.join(name)));
                pending.extend(
                    places
                        .into_iter()
                        .filter(|it| it.starts_with(LOCAL_HEADERS)),
                );
            }
        }
    }
    hash(cache, &listing)
}

/// The stamp of the system's headers that the source names, which an upgrade of their package moves.
pub(super) fn stamp_of_system_headers(source: &Source) -> String {
    let mut listing = Listing::default();
    for path in included(source, SYSTEM_HEADERS) {
        listing.add(&path, Reach::Folder, &|_| false);
    }
    listing.stamp(Path::new("/"))
}

/// Where under `folder` each header that the source includes would be.
fn included(source: &Source, folder: &'static str) -> impl Iterator<Item = PathBuf> {
    let is_c = matches!(source.syntax, Syntax::C | Syntax::Cpp);
    source
        .texts()
        .filter(move |_| is_c)
        .flat_map(|(_, text)| imports::includes(text))
        .map(move |name| imports::normalise(&Path::new(folder).join(name)))
        .filter(move |path| path.starts_with(folder))
}

fn is_cache(cache: &Cache, path: &Path) -> bool {
    path == cache.root()
}

/// Files are read only when their stamps are new.
fn hash(cache: &Cache, listing: &Listing) -> String {
    if listing.is_empty() {
        return String::new();
    }
    let stamp = listing.stamp(Path::new("/"));
    if listing.bytes() > MOST_HASHED_BYTES {
        return stamp;
    }
    let memo = cache.root().join(format!("tools/{stamp}-files"));
    if let Ok(hash) = fs::read_to_string(&memo)
        && hash.len() == stamp.len()
    {
        return hash;
    }
    let has_settled = listing.has_settled();
    let contents = listing.contents(Path::new("/")).into_iter();
    let hash = contents
        .fold(Key::new(), |key, (name, hash)| key.with(name).with(hash))
        .to_string();
    if has_settled {
        // Failing to remember only means reading them again.
        _ = write_atomically(&memo, hash.as_bytes());
    }
    hash
}
