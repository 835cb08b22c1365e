//! Lists, walks and copies folders, in the same order on every machine.

use std::cmp::Ordering;
use std::collections::HashSet;
use std::fs;
use std::io::{self, Read};
use std::os::unix::fs::MetadataExt;
use std::path::{Component, Path, PathBuf};

use super::diagnostic::{Diagnostic, IoContext, Result};

const MAX_DEPTH: usize = 32;

#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    pub path: PathBuf,
    /// Of what a link leads to; `None` for a link that leads nowhere.
    pub metadata: Option<fs::Metadata>,
    pub is_link: bool,
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        self.metadata.as_ref().is_some_and(fs::Metadata::is_dir)
    }

    pub fn is_file(&self) -> bool {
        self.metadata.as_ref().is_some_and(fs::Metadata::is_file)
    }

    /// The last part of its name.
    pub fn file_name(&self) -> &str {
        self.name.rsplit('/').next().unwrap_or_default()
    }

    /// How many folders lie between it and the top of a walk.
    pub fn depth(&self) -> usize {
        self.name.matches('/').count()
    }

    /// Whether it is hidden, or something that an editor or another tool leaves behind.
    fn is_clutter(&self) -> bool {
        let name = self.file_name();
        matches!(
            name,
            "__MACOSX" | "__pycache__" | "Thumbs.db" | "desktop.ini"
        ) || name.starts_with('.')
            || name.ends_with('~')
    }

    pub fn size(&self) -> u64 {
        self.metadata.as_ref().map_or(0, fs::Metadata::len)
    }

    /// The same for every link to one file.
    pub fn identity(&self) -> Option<(u64, u64)> {
        self.metadata
            .as_ref()
            .map(|metadata| (metadata.dev(), metadata.ino()))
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

/// Whether `name`, joined to a folder, is still in that folder.
pub fn stays_inside(name: impl AsRef<Path>) -> bool {
    name.as_ref()
        .components()
        .all(|part| matches!(part, Component::Normal(_)))
}

/// A file's first bytes, or all of it if it is no longer than that.
pub fn read_start(path: &Path, most_bytes: u64) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let file = fs::File::open(path)?;
    file.take(most_bytes).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Copies a file, with a header before it and a footer after it.
pub fn copy_framed(from: &Path, to: &Path, [header, footer]: &[Vec<u8>; 2]) -> Result<()> {
    let body = fs::File::open(from).or_input("read", from)?;
    let mut framed = header.chain(body).chain(&footer[..]);
    let copied = fs::File::create(to).and_then(|mut file| io::copy(&mut framed, &mut file));
    copied.map(drop).or_judge("write", to)
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or(path.as_os_str())
        .to_string_lossy()
        .into_owned()
}

/// `folder/name`, where the folder may be the root, which has no name.
pub fn join(folder: &str, name: &str) -> String {
    if folder.is_empty() {
        name.into()
    } else {
        format!("{folder}/{name}")
    }
}

/// The folder that holds `path`, which is `.` for a bare name.
pub fn parent(path: &Path) -> &Path {
    match path.parent() {
        Some(parent) if !parent.as_os_str().is_empty() => parent,
        _ => Path::new("."),
    }
}

/// A folder's entries by name, without clutter. A missing folder is empty.
pub fn list(folder: &Path) -> Result<Vec<Entry>> {
    if !folder.is_dir() {
        return Ok(Vec::new());
    }
    let mut entries = list_all(folder)?;
    entries.retain(|entry| !entry.is_clutter());
    Ok(entries)
}

fn list_all(folder: &Path) -> Result<Vec<Entry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder).or_input("list", folder)? {
        let entry = entry.or_input("list", folder)?;
        let path = entry.path();
        entries.push(Entry {
            name: name_of(&path),
            metadata: path.metadata().ok(),
            is_link: entry.file_type().is_ok_and(|kind| kind.is_symlink()),
            path,
        });
    }
    entries.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(entries)
}

/// Refuses folders nested without end, as a link to a parent makes them.
pub fn check_depth(depth: usize, folder: &Path) -> Result<()> {
    if depth <= MAX_DEPTH {
        return Ok(());
    }
    Err(
        Diagnostic::input(format!("folders nest more than {MAX_DEPTH} deep"))
            .in_file(folder)
            .fix("remove any link that leads back to a folder above it"),
    )
}

/// Shows `visitor` everything under `folder`, named by its path from there. A folder,
/// or a link to one, is entered if `visitor` returns true, once its siblings have been shown.
pub fn visit(folder: &Path, visitor: &mut dyn FnMut(&Entry) -> Result<bool>) -> Result<()> {
    let mut pending = vec![(String::new(), folder.to_owned(), 0)];
    while let Some((prefix, current, depth)) = pending.pop() {
        check_depth(depth, &current)?;
        for mut entry in list_all(&current)? {
            entry.name = join(&prefix, &entry.name);
            if visitor(&entry)? && entry.is_folder() {
                pending.push((entry.name, entry.path, depth + 1));
            }
        }
    }
    Ok(())
}

/// Everything but folders and clutter under `folder`, by name. Each folder is
/// entered once, however many links lead to it, and only if `enter` agrees.
pub fn walk(folder: &Path, enter: &dyn Fn(&Entry) -> bool) -> Result<Vec<Entry>> {
    let Some(top) = folder.metadata().ok().filter(fs::Metadata::is_dir) else {
        return Ok(Vec::new());
    };
    let mut seen = HashSet::from([Some((top.dev(), top.ino()))]);
    let mut found = Vec::new();
    visit(folder, &mut |entry| {
        if entry.is_clutter() {
            return Ok(false);
        }
        if entry.is_folder() {
            return Ok(enter(entry) && seen.insert(entry.identity()));
        }
        found.push(entry.clone());
        Ok(false)
    })?;
    found.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(found)
}

/// The regular files under `folder`, without clutter, each with its path from there.
pub fn files_under(folder: &Path) -> Result<Vec<(String, PathBuf)>> {
    let files = walk(folder, &|_| true)?.into_iter().filter(Entry::is_file);
    Ok(files.map(|entry| (entry.name, entry.path)).collect())
}

/// Copies what `wanted` accepts to the new folder `to`, following links.
pub fn copy_tree(from: &Path, to: &Path, wanted: &dyn Fn(&Entry) -> bool) -> Result<()> {
    fs::create_dir(to).or_input("create", to)?;
    visit(from, &mut |entry| {
        if !wanted(entry) {
            return Ok(false);
        }
        let copy = to.join(&entry.name);
        if entry.is_folder() {
            fs::create_dir(&copy).or_input("create", &copy)?;
        } else {
            fs::copy(&entry.path, &copy).or_input("copy", &entry.path)?;
        }
        Ok(true)
    })
}

/// The order that people expect: `2` before `10`, and letter case aside.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    fn pieces(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes()
            .chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit())
            .map(|piece| match piece[0] {
                b'0'..=b'9' => {
                    let digits = &piece[piece.iter().take_while(|&&digit| digit == b'0').count()..];
                    (b'0', digits.len(), digits)
                }
                b'/' => (0, 0, &[][..]),
                other => (other.to_ascii_lowercase(), 0, &[][..]),
            })
    }
    pieces(a).cmp(pieces(b)).then_with(|| a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn natural_order_reads_numbers_of_any_length_as_numbers() {
        let sorted = [
            "1",
            "02",
            "2",
            "10",
            "99999999999999999999999",
            "a/9",
            "a-1",
            "a2",
            "A10",
            "b",
        ];
        for (index, a) in sorted.iter().enumerate() {
            for (other, b) in sorted.iter().enumerate() {
                assert_eq!(natural_order(a, b), index.cmp(&other), "{a} against {b}");
            }
        }
    }
}
