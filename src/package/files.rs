//! Lists folders the same way on every machine.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};

use crate::cache::{self, Key};
use crate::diagnostic::{Diagnostic, IoContext, Result};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    /// Of what a link leads to; `None` for a link that leads nowhere.
    pub metadata: Option<fs::Metadata>,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.metadata.as_ref().is_some_and(fs::Metadata::is_dir)
    }

    pub fn is_file(&self) -> bool {
        self.metadata.as_ref().is_some_and(fs::Metadata::is_file)
    }

    pub fn size(&self) -> u64 {
        self.metadata.as_ref().map_or(0, fs::Metadata::len)
    }

    /// The same for every link to one file.
    pub fn identity(&self) -> Option<(u64, u64)> {
        self.metadata.as_ref().map(|metadata| (metadata.dev(), metadata.ino()))
    }

    pub fn stem(&self) -> &str {
        split_extension(&self.name).0
    }

    /// In lower case.
    pub fn extension(&self) -> String {
        split_extension(&self.name).1.to_ascii_lowercase()
    }
}

pub fn split_extension(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

pub fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// `folder/name`, where the folder may be the root, which has no name.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() { name.into() } else { format!("{folder}/{name}") }
}

/// A folder's entries by name, but for hidden ones and tools' litter. A missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).or_input("list", folder)? {
        let path = entry.or_input("list", folder)?.path();
        let name = name_of(&path);
        let litter = matches!(name.as_str(), "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini");
        if !(litter || name.starts_with('.') || name.ends_with('~')) {
            entries.push(Entry { name, metadata: path.metadata().ok(), path });
        }
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// Refuses folders nested without end, as a link to a parent makes them.
pub fn check_depth(depth: usize, folder: &Path) -> Result<()> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(Diagnostic::input(format!("folders nest more than {MAX_DEPTH} deep"))
        .in_file(folder)
        .fix("remove any link that leads back to a folder above it"))
}

/// Everything but folders under `folder`, named by its path from there. Each
/// folder is entered once, however many links lead to it, and only if `enter` agrees.
pub fn walk(folder: &Path, enter: &dyn Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
    let top = Entry { name: String::new(), path: folder.to_owned(), metadata: folder.metadata().ok() };
    let mut seen = HashSet::from([top.identity()]);
    let (mut found, mut pending) = (Vec::new(), vec![(top, 0)]);
    while let Some((parent, depth)) = pending.pop() {
        check_depth(depth, &parent.path)?;
        for entry in list(&parent.path)? {
            let entry = Entry { name: join(&parent.name, &entry.name), ..entry };
            if !entry.is_folder() {
                found.push(entry);
            } else if enter(&entry) && seen.insert(entry.identity()) {
                pending.push((entry, depth + 1));
            }
        }
    }
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// The hash of a file, or of the names and bytes of all files in a folder.
pub fn hash_tree(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return cache::hash_file(path);
    }
    let mut key = Key::new();
    for entry in walk(path, &|_| true)?.iter().filter(|entry| entry.is_file()) {
        key = key.with(&entry.name).with(cache::hash_file(&entry.path)?);
    }
    Ok(key.to_string())
}

/// The order that people expect: `2` before `10`, and letter case aside.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|piece| {
            match piece[0] {
                b'0'..=b'9' => {
                    let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                    (b'0', digits.len(), digits)
                }
                b'/' => (0, 0, &[][..]),
                other => (other.to_ascii_lowercase(), 0, &[][..]),
            }
        })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn natural_order_reads_numbers_of_any_length_as_numbers() {
        let sorted = ["1", "02", "2", "10", "99999999999999999999999", "a/9", "a-1", "a2", "A10", "b"];
        for (index, a) in sorted.iter().enumerate() {
            for (other, b) in sorted.iter().enumerate() {
                assert_eq!(natural_order(a, b), index.cmp(&other), "{a} against {b}");
            }
        }
    }
}
