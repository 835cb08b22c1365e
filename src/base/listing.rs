//! Lists a tree of files, to tell cheaply whether it has changed and surely whether it is the same.

use std::collections::{BTreeMap, HashSet};
use std::fs::{self, Metadata};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::hash::{Key, hash_file};

/// A file this fresh could be written again within one tick of a coarse clock.
const SETTLING_TIME: Duration = Duration::from_secs(2);
/// Folders that change by themselves, and that no program is made of.
const IGNORED: [&str; 2] = ["__pycache__", ".git"];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reach {
    /// Everything below, with links as links.
    Tree,
    /// Everything below, through links.
    LinkedTree,
    /// A folder's own files, through links.
    Folder,
}

/// Files, folders and links by path. What is missing or can't be reached is left out.
#[derive(Default)]
pub struct Listing(BTreeMap<PathBuf, Metadata>);

impl Listing {
    pub fn of_tree(root: &Path) -> Self {
        let mut listing = Self::default();
        listing.add(root, Reach::Tree, &|_| true);
        listing
    }

    /// Adds a file, or a folder with what `wanted` accepts in it.
    pub fn add(&mut self, root: &Path, reach: Reach, wanted: &dyn Fn(&Path) -> bool) {
        let mut entered = HashSet::new();
        let mut pending = vec![root.to_owned()];
        while let Some(path) = pending.pop() {
            let metadata = match reach {
                Reach::Tree => path.symlink_metadata(),
                Reach::LinkedTree | Reach::Folder => path.metadata(),
            };
            let Ok(metadata) = metadata else { continue };
            if metadata.is_dir()
                && (reach != Reach::Folder || path == root)
                && entered.insert((metadata.dev(), metadata.ino()))
            {
                let first = pending.len();
                for entry in fs::read_dir(&path).into_iter().flatten().flatten() {
                    let child = entry.path();
                    if !IGNORED.iter().any(|name| child.ends_with(name)) && wanted(&child) {
                        pending.push(child);
                    }
                }
                // Of two links to one folder, the same one is entered every time.
                pending[first..].sort();
            }
            self.0.insert(path, metadata);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn contains(&self, path: &Path) -> bool {
        self.0.contains_key(path)
    }

    pub fn bytes(&self) -> u64 {
        self.0.values().map(Metadata::len).sum()
    }

    /// Whether any further write is sure to change the [stamp](Self::stamp).
    pub fn has_settled(&self) -> bool {
        let newest = self.files().map(|(_, file)| file.ctime()).max();
        let changed = UNIX_EPOCH + Duration::from_secs(newest.unwrap_or(0).max(0).unsigned_abs());
        SystemTime::now() > changed + SETTLING_TIME
    }

    fn files(&self) -> impl Iterator<Item = (&PathBuf, &Metadata)> {
        self.0.iter().filter(|(_, file)| !file.is_dir())
    }

    /// A hash of the names, from `base`, and of the inodes and change times, which
    /// the kernel moves on any write and nobody can set back.
    pub fn stamp(&self, base: &Path) -> String {
        let mut bytes = Vec::new();
        for (path, file) in &self.0 {
            let name = path.strip_prefix(base).unwrap_or(path);
            bytes.extend(name.as_os_str().as_bytes());
            bytes.push(0);
            if !file.is_dir() {
                bytes.extend(file.ino().to_le_bytes());
                bytes.extend(file.len().to_le_bytes());
                bytes.extend(file.ctime().to_le_bytes());
                bytes.extend(file.ctime_nsec().to_le_bytes());
            }
        }
        Key::new().with(bytes).to_string()
    }

    /// Each name, from `base`, with a hash of what it holds. This reads every file.
    pub fn contents(&self, base: &Path) -> BTreeMap<String, String> {
        let describe = |(path, file): (&PathBuf, &Metadata)| {
            let content = if file.is_file() {
                let hash = hash_file(path).unwrap_or_default();
                format!("{hash} {:o}", file.mode() & 0o500)
            } else {
                path.read_link().unwrap_or_default().display().to_string()
            };
            let name = path.strip_prefix(base).unwrap_or(path);
            (name.to_string_lossy().into_owned(), content)
        };
        self.0.iter().map(describe).collect()
    }
}
