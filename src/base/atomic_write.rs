//! Replaces a file in one step: a reader, or a crash, sees the old bytes or the new.

use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempDir};

use super::diagnostic::{IoContext, Result};

/// How the names of unfinished files and folders start.
pub const TEMPORARY_PREFIX: &str = ".cairn-";

/// A file that is written beside its destination, and goes if it is dropped unfinished.
pub struct AtomicFile {
    temporary: NamedTempFile,
    destination: PathBuf,
}

impl AtomicFile {
    pub fn create(destination: &Path) -> Result<Self> {
        Self::with_mode(destination, 0o666)
    }

    /// For a file that only its owner may read.
    pub fn create_private(destination: &Path) -> Result<Self> {
        Self::with_mode(destination, 0o600)
    }

    fn with_mode(destination: &Path, mode: u32) -> Result<Self> {
        let create = || {
            tempfile::Builder::new()
                .prefix(TEMPORARY_PREFIX)
                .permissions(Permissions::from_mode(mode))
                .tempfile_in(make_parent(destination)?)
        };
        Ok(Self {
            temporary: create().or_input("write", destination)?,
            destination: destination.to_owned(),
        })
    }

    /// Where the file is until it is committed.
    pub fn path(&self) -> &Path {
        self.temporary.path()
    }

    pub fn write(self, bytes: &[u8]) -> Result<()> {
        let mut file = self.temporary.as_file();
        file.write_all(bytes).or_input("write", &self.destination)?;
        self.commit()
    }

    pub fn commit(self) -> Result<()> {
        self.sync()?;
        self.rename()
    }

    /// Like [`commit`](Self::commit), but fails if the destination exists.
    pub fn commit_new(self) -> Result<()> {
        self.sync()?;
        let persisted = self.temporary.persist_noclobber(&self.destination);
        persisted
            .map_err(io::Error::from)
            .or_input("write", &self.destination)?;
        Ok(())
    }

    fn sync(&self) -> Result<()> {
        self.temporary
            .as_file()
            .sync_data()
            .or_input("write", &self.destination)
    }

    fn rename(self) -> Result<()> {
        let persisted = self.temporary.persist(&self.destination);
        persisted
            .map_err(io::Error::from)
            .or_input("write", &self.destination)?;
        Ok(())
    }
}

pub fn write_atomically(path: &Path, bytes: &[u8]) -> Result<()> {
    AtomicFile::create(path)?.write(bytes)
}

/// For files that can be made again, so it does not wait for the disk.
pub fn copy_atomically(from: &Path, to: &Path) -> Result<()> {
    let mut source = File::open(from).or_input("read", from)?;
    let copy = AtomicFile::create(to)?;
    io::copy(&mut source, &mut copy.temporary.as_file()).or_input("write", to)?;
    copy.rename()
}

/// A hidden folder on the file system of `destination`, in which to build what will be renamed to it.
pub fn temporary_folder_beside(destination: &Path) -> Result<TempDir> {
    make_parent(destination)
        .and_then(|parent| TempDir::with_prefix_in(TEMPORARY_PREFIX, parent))
        .or_input("write", destination)
}

fn make_parent(path: &Path) -> io::Result<&Path> {
    let parent = super::files::parent(path);
    fs::create_dir_all(parent)?;
    Ok(parent)
}
