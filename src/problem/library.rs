//! The practice library, which `build.rs` embeds in the binary.
//!
//! A problem's difficulty and tags are its `keywords`, so that its
//! `problem.yaml` holds nothing that the format does not know.

use std::fs;
use std::path::{Path, PathBuf};

use serde::Serialize;

use super::{Yaml, metadata};
use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::Key;
use crate::base::text;

const DIFFICULTIES: [&str; 3] = ["easy", "medium", "hard"];

struct Embedded {
    id: &'static str,
    files: &'static [(&'static str, &'static [u8])],
}

static PROBLEMS: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/library.rs"));

#[derive(Clone, Debug, Serialize)]
pub struct LibraryEntry {
    pub id: String,
    pub name: String,
    /// `easy`, `medium` or `hard`; empty if the problem does not say.
    pub difficulty: String,
    pub tags: Vec<String>,
}

/// The library's problems, by id.
pub fn library() -> Vec<LibraryEntry> {
    let entry = |problem: &Embedded| {
        let file = problem
            .files
            .iter()
            .find(|(name, _)| *name == "problem.yaml");
        let yaml =
            file.and_then(|(name, bytes)| Yaml::parse(&text::decode(bytes), Path::new(name)).ok());
        let yaml = yaml.unwrap_or_default();
        let keywords = yaml
            .read("keywords", Yaml::words)
            .ok()
            .flatten()
            .unwrap_or_default();
        let (difficulty, tags): (Vec<_>, _) = keywords
            .into_iter()
            .partition(|word| DIFFICULTIES.contains(&word.as_str()));
        LibraryEntry {
            id: problem.id.into(),
            name: metadata::title(&yaml)
                .ok()
                .flatten()
                .unwrap_or(problem.id.into()),
            difficulty: difficulty.into_iter().next().unwrap_or_default(),
            tags,
        }
    };
    PROBLEMS.iter().map(entry).collect()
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
    let key = files
        .iter()
        .fold(Key::new().with(id), |key, (name, bytes)| {
            key.with(name).with(bytes)
        });
    let folder = cache.get_or_fill("library", &key, |folder| {
        files.iter().try_for_each(|(name, bytes)| {
            let path = folder.join(id).join(name);
            path.parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| fs::write(&path, bytes))
                .or_judge("write", &path)
        })
    })?;
    Ok(folder.join(id))
}
