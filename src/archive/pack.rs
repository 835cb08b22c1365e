//! Writes a zip whose bytes depend only on the names, contents and executable bits in it.

use std::fs::{self, File};
use std::io::{self, BufWriter, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use crate::diagnostic::{IoContext, Result};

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
        Ok(Self { zip: ZipWriter::new(BufWriter::new(file)), path: path.to_owned() })
    }

    pub fn add(&mut self, name: &str, executable: bool, bytes: &[u8]) -> Result<()> {
        self.add_stream(name, executable, bytes.len() as u64, bytes)
    }

    /// Adds a file or a folder. With an empty `name`, a folder's entries go at the top.
    pub fn add_tree(&mut self, name: &str, path: &Path, links: Links) -> Result<()> {
        let metadata = if links == Links::Keep { path.symlink_metadata() } else { path.metadata() };
        let (metadata, options) = (metadata.or_input("read", path)?, SimpleFileOptions::default());
        if metadata.is_symlink() {
            let target = fs::read_link(path).or_input("read", path)?;
            let added = self.zip.add_symlink(name, target.to_string_lossy(), options);
            return added.map_err(io::Error::from).or_input("write", &self.path);
        } else if !metadata.is_dir() {
            let file = File::open(path).or_input("read", path)?;
            return self.add_stream(name, metadata.permissions().mode() & 0o100 != 0, metadata.len(), file);
        } else if !name.is_empty() {
            self.zip.add_directory(name, options).map_err(io::Error::from).or_input("write", &self.path)?;
        }
        let list = || fs::read_dir(path)?.map(|entry| Ok(entry?.file_name())).collect::<io::Result<Vec<_>>>();
        let mut children = list().or_input("read", path)?;
        children.retain(|child| links == Links::Keep || path.join(child).exists());
        children.sort();
        children.iter().try_for_each(|child| {
            self.add_tree(&Path::new(name).join(child).to_string_lossy(), &path.join(child), links)
        })
    }

    fn add_stream(&mut self, name: &str, executable: bool, size: u64, mut bytes: impl Read) -> Result<()> {
        let options = SimpleFileOptions::default()
            .unix_permissions(if executable { 0o755 } else { 0o644 })
            .compression_level(Some(1))
            .large_file(size >= u64::from(u32::MAX) / 2);
        let started = self.zip.start_file(name, options).map_err(io::Error::from);
        started.and_then(|()| io::copy(&mut bytes, &mut self.zip)).map(drop).or_input("write", &self.path)
    }

    pub fn finish(self) -> Result<()> {
        let finished = self.zip.finish().map_err(io::Error::from);
        finished.and_then(|mut file| file.flush()).or_input("write", &self.path)
    }
}
