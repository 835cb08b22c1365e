//! The practice library, which `build.rs` embeds in the binary.
//!
//! A problem's difficulty and tags are its `keywords`, so that its
//! `problem.yaml` holds nothing that the format does not know.

use std::path::{Path, PathBuf};

use super::{Origin, Problem, Yaml, cached_files, metadata};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::{files, text};
use crate::language::JuryProgram;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difficulty {
    Easy,
    Medium,
    Hard,
}

impl Difficulty {
    pub fn name(self) -> &'static str {
        match self {
            Self::Easy => "easy",
            Self::Medium => "medium",
            Self::Hard => "hard",
        }
    }

    fn from_keyword(keyword: &str) -> Option<Self> {
        [Self::Easy, Self::Medium, Self::Hard]
            .into_iter()
            .find(|difficulty| difficulty.name() == keyword)
    }
}

struct Embedded {
    id: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

static PROBLEMS: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

#[derive(Clone, Debug)]
pub struct LibraryEntry {
    pub id: String,
    pub name: String,
    pub difficulty: Option<Difficulty>,
    pub tags: Vec<String>,
}

/// The library's problems, by id.
pub fn library() -> Vec<LibraryEntry> {
    PROBLEMS.iter().map(Embedded::entry).collect()
}

pub fn library_easiest_first() -> Vec<LibraryEntry> {
    let mut entries = library();
    entries.sort_by_key(|entry| entry.difficulty);
    entries
}

impl Embedded {
    fn entry(&self) -> LibraryEntry {
        let file = self.files.iter().find(|(name, _)| *name == "problem.yaml");
        let yaml = file
            .and_then(|(name, bytes)| Yaml::parse(&text::decode(bytes), Path::new(name)).ok())
            .unwrap_or_default();
        let mut keywords = yaml
            .read("keywords", Yaml::words)
            .ok()
            .flatten()
            .unwrap_or_default();
        let difficulty = keywords
            .iter()
            .find_map(|keyword| Difficulty::from_keyword(keyword));
        keywords.retain(|keyword| Difficulty::from_keyword(keyword).is_none());
        LibraryEntry {
            id: self.id.into(),
            name: metadata::title(&yaml)
                .ok()
                .flatten()
                .unwrap_or(self.id.into()),
            difficulty,
            tags: keywords,
        }
    }
}

pub fn ids<'a>() -> impl Iterator<Item = &'a str> {
    PROBLEMS.iter().map(|problem| problem.id)
}

pub fn has(id: &str) -> bool {
    ids().any(|known| known == id)
}

/// The problem's folder in the cache.
pub fn unpack(cache: &Cache, id: &str) -> Result<PathBuf> {
    let files = PROBLEMS
        .iter()
        .find(|problem| problem.id == id)
        .map_or(&[][..], |problem| problem.files);
    let files = Vec::from_iter(
        files
            .iter()
            .map(|(name, bytes)| (files::join(id, name), bytes)),
    );
    let folder = cached_files::folder_of(cache, "library", &files)?;
    Ok(folder.join(id))
}

/// The same program in other languages, so that the library needs only C++ or only Python.
pub fn stand_ins(problem: &Problem, program: &JuryProgram) -> Vec<JuryProgram> {
    if problem.origin != Origin::Library {
        return Vec::new();
    }
    let stand_in = problem
        .root
        .join("stand_ins")
        .join(files::name_of(&program.path));
    ["cpp", "py"]
        .into_iter()
        .map(|extension| stand_in.with_extension(extension))
        .filter(|path| path.is_file())
        .map(|path| JuryProgram {
            path,
            ..JuryProgram::default()
        })
        .collect()
}
