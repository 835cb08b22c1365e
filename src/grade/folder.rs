//! The output folder: claims it, and replaces its reports without ever leaving half of one.
//!
//! Reports are written in full under `.cairn/draft`, and only then renamed into
//! place, so a full disk leaves the earlier ones whole. A report that somebody
//! has edited is moved to `edited/`, never overwritten.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::overrides;
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};

/// The version of everything under `.cairn`.
const VERSION: u32 = 1;
const FILES: [&str; 6] = [
    "grades.csv",
    "totals.csv",
    "canvas.csv",
    "moodle.csv",
    "results.json",
    "index.html",
];
const FOLDERS: [&str; 3] = ["students", "feedback", "pairs"];

pub struct Folder {
    pub path: PathBuf,
    pub state: PathBuf,
    _lock: File,
}

impl Folder {
    pub fn claim(path: &Path) -> Result<Self> {
        let state = path.join(".cairn");
        let stamp = state.join("version");
        let taken = FILES
            .iter()
            .chain(&FOLDERS)
            .find(|name| path.join(name).exists());
        if let (false, Some(name)) = (state.exists(), taken) {
            return Err(
                Diagnostic::input(format!("`{}` already holds `{name}`", path.display()))
                    .cause("cairn did not write it, and would replace it")
                    .fix("give --out a new or empty folder"),
            );
        }
        fs::create_dir_all(&state).or_input("create", path)?;
        let lock = File::open(&state).or_input("open", &state)?;
        // The children of a run that was killed may hold the lock for a moment.
        let locked = |_| {
            lock.try_lock()
                .inspect_err(|_| std::thread::sleep(Duration::from_millis(100)))
                .is_ok()
        };
        if !(0..20).any(locked) {
            return Err(Diagnostic::input(format!(
                "another cairn is grading into `{}`",
                path.display()
            ))
            .fix("wait for it to finish, or give another --out"));
        }
        match fs::read_to_string(&stamp).map(|version| version.trim().to_owned()) {
            Ok(version) if version == VERSION.to_string() => {}
            Ok(version) => {
                return Err(Diagnostic::input(format!(
                    "`{}` holds results of version {version}",
                    path.display()
                ))
                .cause(format!("this cairn reads version {VERSION}"))
                .fix("use a newer cairn, or give another --out"));
            }
            Err(_) => write_atomically(&stamp, format!("{VERSION}\n").as_bytes())?,
        }
        let folder = Self {
            path: path.to_owned(),
            state,
            _lock: lock,
        };
        if !folder.overrides().exists() {
            write_atomically(&folder.overrides(), overrides::HEADER.as_bytes())?;
        }
        Ok(folder)
    }

    /// Whether writing results into `out` would touch `path`.
    pub fn would_replace(out: &Path, path: &Path) -> bool {
        path == out || FOLDERS.iter().any(|name| path.starts_with(out.join(name)))
    }

    pub fn overrides(&self) -> PathBuf {
        self.path.join("overrides.csv")
    }

    /// The marks of the last run that finished.
    pub fn ledger(&self) -> PathBuf {
        self.state.join("marks.jsonl")
    }

    pub fn draft(&self) -> Result<Draft<'_>> {
        let path = self.state.join("draft");
        _ = fs::remove_dir_all(&path);
        for name in FOLDERS {
            fs::create_dir_all(path.join(name)).or_input("create", &path)?;
        }
        Ok(Draft {
            folder: self,
            path,
            hashes: Vec::new(),
        })
    }
}

pub struct Draft<'a> {
    folder: &'a Folder,
    path: PathBuf,
    hashes: Vec<[u8; 8]>,
}

impl Draft<'_> {
    pub fn write(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let write = || {
            let mut out = BufWriter::new(File::create(&path)?);
            fill(&mut out)?;
            out.flush()?;
            hash(&path)
        };
        self.hashes
            .push(write().or_input("write", self.folder.path.join(name))?);
        Ok(())
    }

    /// Puts the reports in place, and then the ledger. Gives the new paths of edited files.
    pub fn publish(
        mut self,
        ledger: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<PathBuf>> {
        let (folder, state) = (&self.folder.path, &self.folder.state);
        self.write("ledger", ledger)?;
        // Old and new alike are ours until the swap is over, wherever a kill cuts it.
        let list = state.join("written");
        let mut ours = fs::read(&list)
            .unwrap_or_default()
            .as_chunks::<8>()
            .0
            .to_vec();
        ours.extend(&self.hashes);
        ours.sort_unstable();
        write_atomically(&list, ours.as_flattened())?;
        let sync = |name| File::open(self.path.join(name)).and_then(|file| file.sync_data());
        ["ledger", "grades.csv", "results.json"]
            .into_iter()
            .try_for_each(sync)
            .or_input("write", folder)?;

        let mut edited = Vec::new();
        let mut retire = |name: &Path| -> io::Result<()> {
            let old = folder.join(name);
            if old.exists() && !hash(&old).is_ok_and(|hash| ours.binary_search(&hash).is_ok()) {
                let places =
                    (1..).map(|round| folder.join("edited").join(round.to_string()).join(name));
                let place = places
                    .into_iter()
                    .find(|place| !place.exists())
                    .unwrap_or_default();
                place.parent().map_or(Ok(()), fs::create_dir_all)?;
                fs::rename(&old, &place)?;
                edited.push(place);
            }
            Ok(())
        };
        let mut swap = || -> io::Result<()> {
            for name in FOLDERS {
                for child in fs::read_dir(folder.join(name)).into_iter().flatten() {
                    let child = child?.file_name();
                    if !child.as_encoded_bytes().starts_with(b".") {
                        retire(&Path::new(name).join(child))?;
                    }
                }
                if folder.join(name).exists() {
                    fs::rename(folder.join(name), self.path.join(format!("old-{name}")))?;
                }
                fs::rename(self.path.join(name), folder.join(name))?;
            }
            for name in FILES {
                retire(Path::new(name))?;
                if self.path.join(name).exists() {
                    fs::rename(self.path.join(name), folder.join(name))?;
                } else if folder.join(name).exists() {
                    fs::remove_file(folder.join(name))?;
                }
            }
            fs::rename(self.path.join("ledger"), self.folder.ledger())
        };
        swap().or_input("replace the reports in", folder)?;
        // Only a tidying: the longer list is still right.
        _ = write_atomically(&list, self.hashes.as_flattened());
        Ok(edited)
    }
}

impl Drop for Draft<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
    }
}

fn hash(path: &Path) -> io::Result<[u8; 8]> {
    let mut hash = [0; 8];
    blake3::Hasher::new()
        .update_reader(File::open(path)?)?
        .finalize_xof()
        .fill(&mut hash);
    Ok(hash)
}
