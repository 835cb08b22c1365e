//! Lists the files that `gen` is about to write, so that a later run knows them if this one is killed.
//!
//! The list is only appended to, so a kill can cut no line but the last. A line claims
//! a file only if the file has the line's hash, so a cut or unknown line claims nothing.

use std::collections::BTreeSet;
use std::fs::{self, OpenOptions};
use std::io::Write;
use std::path::{Path, PathBuf};

use crate::base::atomic_write::TEMPORARY_PREFIX;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};

const FILE: &str = ".tests.unfinished";
const HEADING: &str = "# version 1";

pub struct Unfinished {
    folder: PathBuf,
    /// The names and hashes that killed runs meant to write.
    pub files: Vec<(String, String)>,
}

impl Unfinished {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(FILE);
        let mut files = Vec::new();
        if path.is_file() {
            for line in text::read(&path, 64 * MIB)?.lines() {
                if let Some((hash, name)) = line.split_once(' ')
                    && line != HEADING
                    && files::stays_inside(name)
                {
                    files.push((name.to_owned(), hash.to_owned()));
                }
            }
        }
        Ok(Self {
            folder: folder.to_owned(),
            files,
        })
    }

    /// Adds names and hashes, before the files are written.
    pub fn add<'a>(&self, files: impl Iterator<Item = (&'a str, &'a str)>) -> Result<()> {
        let lines: String = files
            .flat_map(|(name, hash)| [hash, " ", name, "\n"])
            .collect();
        let path = self.folder.join(FILE);
        let append = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = OpenOptions::new().create(true).append(true).open(&path)?;
            file.write_all(format!("\n{HEADING}\n{lines}").as_bytes())
        };
        append().or_input("write", &path)
    }

    /// Once the lockfile is written: removes what killed runs left half written, then the list.
    pub fn clear(self) -> Result<()> {
        let path = self.folder.join(FILE);
        if !path.is_file() {
            return Ok(());
        }
        let mut folders = BTreeSet::new();
        for (name, _) in &self.files {
            folders.insert(files::parent(&self.folder.join(name)).to_owned());
            folders.insert(self.folder.clone());
        }
        for folder in folders.iter().rev() {
            for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                let stray = entry.path();
                if files::name_of(&stray).starts_with(TEMPORARY_PREFIX) && stray.is_file() {
                    fs::remove_file(&stray).or_input("remove", &stray)?;
                }
            }
            // This fails unless the folder is empty.
            _ = fs::remove_dir(folder);
        }
        fs::remove_file(&path).or_input("remove", &path)
    }
}
