//! Writes a zip whose bytes depend only on the names, contents and executable bits in it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::base::diagnostic::{IoContext, Result};
use crate::base::files;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Links {
    Keep,
    /// Packs what a link leads to, and leaves out one that leads nowhere.
    Follow,
}

pub struct Packer {
    zip: ZipWriter<BufWriter<File>>,
    path: PathBuf,
}

impl Packer {
    pub fn create(path: &Path) -> Result<Self> {
        let file = File::create(path).or_input("write", path)?;
        Ok(Self {
            zip: ZipWriter::new(BufWriter::new(file)),
            path: path.to_owned(),
        })
    }

    pub fn add(&mut self, name: &str, executable: bool, bytes: &[u8]) -> Result<()> {
        self.add_stream(name, executable, bytes.len() as u64, bytes)
    }

    /// Adds a file or a folder. With an empty `name`, a folder's entries go at the top.
    pub fn add_tree(&mut self, name: &str, path: &Path, links: Links) -> Result<()> {
        let follow = links == Links::Follow;
        let mut entries = vec![(name.to_owned(), path.to_owned())];
        if path.is_dir() && (follow || !path.is_symlink()) {
            files::visit(path, &mut |entry| {
                if !follow || entry.metadata.is_some() {
                    entries.push((files::join(name, &entry.name), entry.path.clone()));
                }
                Ok(follow || !entry.is_link)
            })?;
        }
        entries.sort_by(|a, b| a.1.cmp(&b.1));
        for (name, path) in entries {
            self.add_entry(&name, &path, links)?;
        }
        Ok(())
    }

    fn add_entry(&mut self, name: &str, path: &Path, links: Links) -> Result<()> {
        let options = SimpleFileOptions::default();
        let metadata = match links {
            Links::Keep => path.symlink_metadata(),
            Links::Follow => path.metadata(),
        };
        let metadata = metadata.or_input("read", path)?;
        let added = if metadata.is_symlink() {
            let target = fs::read_link(path).or_input("read", path)?;
            self.zip
                .add_symlink(name, target.to_string_lossy(), options)
        } else if !metadata.is_dir() {
            let file = File::open(path).or_input("read", path)?;
            let executable = metadata.permissions().mode() & 0o100 != 0;
            return self.add_stream(name, executable, metadata.len(), file);
        } else if name.is_empty() {
            return Ok(());
        } else {
            self.zip.add_directory(name, options)
        };
        added.map_err(io::Error::from).or_input("write", &self.path)
    }

    fn add_stream(
        &mut self,
        name: &str,
        executable: bool,
        size: u64,
        mut bytes: impl Read,
    ) -> Result<()> {
        let options = SimpleFileOptions::default()
            .unix_permissions(if executable { 0o755 } else { 0o644 })
            .compression_level(Some(1))
            .large_file(size >= u64::from(u32::MAX) / 2);
        let started = self.zip.start_file(name, options).map_err(io::Error::from);
        started
            .and_then(|()| io::copy(&mut bytes, &mut self.zip))
            .map(drop)
            .or_input("write", &self.path)
    }

    pub fn finish(self) -> Result<()> {
        let finished = self.zip.finish().map_err(io::Error::from);
        finished
            .and_then(|mut file| file.flush())
            .or_input("write", &self.path)
    }
}
