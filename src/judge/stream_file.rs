//! A file for one run's input or output.
//!
//! Each run gets a new one, so that no flag or attribute set by a program
//! reaches the next. Where it can't grow large it lives in memory, which spares
//! a tiny test the cost of a disk's journal.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::MIB;

const LARGEST_IN_MEMORY: u64 = 128 * MIB;

pub struct RunFile {
    file: File,
    name: Name,
}

enum Name {
    Descriptor(PathBuf),
    OnDisk(TempPath),
}

impl RunFile {
    /// An empty file that will hold at most about `bytes`.
    pub fn new(cache: &Cache, bytes: u64) -> Result<Self> {
        if bytes <= LARGEST_IN_MEMORY
            && let Some((file, path)) = in_memory()
        {
            return Ok(Self {
                file,
                name: Name::Descriptor(path),
            });
        }
        let folder = cache.private_dir();
        let (file, path) = NamedTempFile::new_in(folder)
            .or_judge("make a temporary file in", folder)?
            .into_parts();
        Ok(Self {
            file,
            name: Name::OnDisk(path),
        })
    }

    pub fn holding(cache: &Cache, bytes: &[u8]) -> Result<Self> {
        let spool = Self::new(cache, bytes.len() as u64)?;
        spool
            .file()
            .write_all(bytes)
            .or_judge("write", spool.path())?;
        Ok(spool)
    }

    pub fn file(&self) -> &File {
        &self.file
    }

    /// Fails if the disk is full: output lost that way is not the program's fault.
    pub fn check_room(&self) -> Result<()> {
        let on_disk = matches!(self.name, Name::OnDisk(_));
        if on_disk
            && rustix::fs::fstatvfs(&self.file)
                .is_ok_and(|disk| disk.f_bavail * disk.f_frsize < MIB)
        {
            return Err(std::io::ErrorKind::StorageFull.into()).or_judge("write", self.path());
        }
        Ok(())
    }

    /// Opens the file afresh, in this process only.
    pub fn path(&self) -> &Path {
        match &self.name {
            Name::Descriptor(path) => path,
            Name::OnDisk(path) => path,
        }
    }
}

#[cfg(target_os = "linux")]
fn in_memory() -> Option<(File, PathBuf)> {
    use std::os::fd::AsRawFd;
    use std::sync::LazyLock;

    static HAS_PROC: LazyLock<bool> = LazyLock::new(|| Path::new("/proc/self/fd").is_dir());
    let file = rustix::fs::memfd_create("cairn", rustix::fs::MemfdFlags::CLOEXEC)
        .ok()
        .filter(|_| *HAS_PROC)?;
    let path = format!("/proc/self/fd/{}", file.as_raw_fd());
    Some((file.into(), path.into()))
}

#[cfg(not(target_os = "linux"))]
fn in_memory() -> Option<(File, PathBuf)> {
    None
}
