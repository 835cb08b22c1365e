//! Copies a package as it now is, so that later edits can't reach a running contest.
//!
//! Code that its programs include from outside, and whatever its links lead to, is copied too.
//! All of it keeps its place relative to the package, so the copy is read as the original is.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};

use crate::base::atomic_write::temporary_folder_beside;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::files;
use crate::base::hash::{Key, hash_file};
use crate::judge::Context;
use crate::language::JuryProgram;
use crate::problem::statement::html;

/// In the data folder. It holds a folder for each copy, named by its hash.
const FOLDER: &str = "problem-versions";
/// The folders of a package's statement and editorial.
const TEXT_FOLDERS: [&str; 3] = ["statement", "problem_statement", "solution"];
const MARKUP: [&str; 3] = ["md", "tex", "html"];
const CLUTTER: [&str; 2] = [".git", "__pycache__"];

enum Item {
    Folder,
    File,
    /// With the real path that it leads to.
    Link(PathBuf),
}

pub struct PackageFiles {
    /// The package's own folder or file.
    root: PathBuf,
    /// The nearest folder above it that holds every item.
    top: PathBuf,
    /// By real path.
    items: BTreeMap<PathBuf, Item>,
    pub hash: String,
    /// Of all but the statement and the editorial.
    pub tests_hash: String,
}

impl PackageFiles {
    /// Lists and hashes the package at `root`, less the `data` folder should that be inside.
    pub fn read(cx: &Context, root: &Path, data: &Path) -> Result<Self> {
        let root = root.canonicalize().or_input("open", root)?;
        let items = list(cx, &root, &data.canonicalize().or_input("open", data)?)?;
        let holds_all = |folder: &&Path| items.keys().all(|path| path.starts_with(folder));
        let top = root.ancestors().skip(1).find(holds_all);
        let mut package = Self {
            top: top.unwrap_or(Path::new("/")).to_owned(),
            root,
            items,
            hash: String::new(),
            tests_hash: String::new(),
        };
        package.add_hashes()?;
        Ok(package)
    }

    fn name<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.top).unwrap_or(path)
    }

    fn add_hashes(&mut self) -> Result<()> {
        let (mut all, mut tests) = (Key::new(), Key::new());
        for (path, item) in &self.items {
            let content = match item {
                Item::Folder => String::new(),
                Item::File => hash_file(path)?,
                Item::Link(target) => self.name(target).display().to_string(),
            };
            let name = self.name(path).as_os_str().as_encoded_bytes();
            all = all.with(name).with(&content);
            if !self.is_text(path, item) {
                tests = tests.with(name).with(&content);
            }
        }
        (self.hash, self.tests_hash) = (all.to_string(), tests.to_string());
        Ok(())
    }

    /// Whether it plays no part in a verdict. The folder alone does not tell: an olympiad's task
    /// has its reference in `solution/`, and may take tests from `statement/`.
    fn is_text(&self, path: &Path, item: &Item) -> bool {
        let is_inside = |folder: &&str| path.starts_with(self.root.join(folder));
        let is_markup = MARKUP
            .iter()
            .any(|it| path.extension() == Some(it.as_ref()));
        let is_document = is_markup || html::media_type(path).is_some();
        TEXT_FOLDERS.iter().any(is_inside) && (is_document || matches!(item, Item::Folder))
    }

    /// Makes the copy unless `data` has it, and returns the package's path from there.
    pub fn copy_into(&self, data: &Path) -> Result<String> {
        let folder = Path::new(FOLDER).join(&self.hash);
        let destination = data.join(&folder);
        if !destination.exists() {
            let staging = temporary_folder_beside(&destination)?;
            for (path, item) in &self.items {
                let copy = staging.path().join(self.name(path));
                self.copy_item(path, item, &copy).or_input("copy", path)?;
            }
            fs::rename(staging.path(), &destination).or_input("create", &destination)?;
        }
        Ok(folder.join(self.name(&self.root)).display().to_string())
    }

    fn copy_item(&self, path: &Path, item: &Item, copy: &Path) -> std::io::Result<()> {
        fs::create_dir_all(files::parent(copy))?;
        match item {
            Item::Folder => fs::create_dir_all(copy),
            // A test that a power cut left short would give wrong verdicts.
            Item::File => fs::copy(path, copy).and_then(|_| File::open(copy)?.sync_all()),
            Item::Link(target) => {
                let up: PathBuf = self.name(path).iter().skip(1).map(|_| "..").collect();
                symlink(up.join(self.name(target)), copy)
            }
        }
    }
}

/// Deletes every copy in `data` but those with these hashes.
pub fn remove_other_copies(data: &Path, hashes: &[String]) {
    for entry in files::list(&data.join(FOLDER)).unwrap_or_default() {
        if !hashes.contains(&entry.name) {
            // What stays only takes room, and the next start tries again.
            _ = fs::remove_dir_all(entry.path);
        }
    }
}

fn list(cx: &Context, root: &Path, data: &Path) -> Result<BTreeMap<PathBuf, Item>> {
    let mut items = BTreeMap::new();
    let mut pending = vec![root.to_owned()];
    while let Some(path) = pending.pop() {
        let is_clutter = CLUTTER.iter().any(|name| path.ends_with(name));
        if is_clutter || path == data || items.contains_key(&path) {
            continue;
        }
        if path.is_file() {
            pending.extend(included_by(cx, &path));
        }
        let item = if path.is_symlink() {
            let Ok(target) = path.canonicalize() else {
                continue;
            };
            pending.push(target.clone());
            Item::Link(target)
        } else if path.is_dir() {
            for entry in fs::read_dir(&path).or_input("list", &path)? {
                pending.push(entry.or_input("list", &path)?.path());
            }
            Item::Folder
        } else if path.is_file() {
            Item::File
        } else {
            continue;
        };
        items.insert(path, item);
    }
    Ok(items)
}

/// The files that a source takes in, and the links on the way to them.
fn included_by(cx: &Context, path: &Path) -> Vec<PathBuf> {
    if cx.toolchain.language_of(&files::name_of(path)).is_none() {
        return Vec::new();
    }
    let program = JuryProgram {
        path: path.to_owned(),
        ..JuryProgram::default()
    };
    // A source that can't be read is reported if the problem needs it.
    let Ok(source) = cx.toolchain.read_jury(&program, &BTreeMap::new()) else {
        return Vec::new();
    };
    // The source names its files from the nearest folder that holds them all.
    let top = path
        .ancestors()
        .nth(Path::new(source.main_name()).iter().count());
    let included = source.files().filter_map(|(name, _)| Some(top?.join(name)));
    let mut paths = Vec::new();
    for file in included {
        let links = file.ancestors().filter(|it| it.is_symlink());
        paths.extend(links.last().map(Path::to_owned));
        paths.extend(file.canonicalize());
    }
    paths
}
