//! Holds what a class handed in, in one temporary file.
//!
//! Memory then stays flat however large the class is, no name that a student
//! chose ever becomes a path, and a file that changes mid-run changes no mark.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::path::PathBuf;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::diagnostic::{IoContext, Result};

pub struct BlobStore {
    file: File,
    folder: PathBuf,
    end: AtomicU64,
}

/// Where some bytes are in a store.
#[derive(Clone, Copy, Debug, Default)]
pub struct Blob {
    offset: u64,
    length: usize,
}

impl BlobStore {
    pub fn new_in(folder: impl Into<PathBuf>) -> Result<Self> {
        let folder = folder.into();
        let file = tempfile::tempfile_in(&folder).or_judge("make a temporary file in", &folder)?;
        Ok(Self {
            file,
            folder,
            end: AtomicU64::new(0),
        })
    }

    pub fn put(&self, bytes: &[u8]) -> Result<Blob> {
        let offset = self.end.fetch_add(bytes.len() as u64, Ordering::Relaxed);
        self.file
            .write_all_at(bytes, offset)
            .or_input("write a temporary file in", &self.folder)?;
        Ok(Blob {
            offset,
            length: bytes.len(),
        })
    }

    pub fn get(&self, blob: Blob) -> Result<Vec<u8>> {
        let mut bytes = vec![0; blob.length];
        self.file
            .read_exact_at(&mut bytes, blob.offset)
            .or_judge("read a temporary file in", &self.folder)?;
        Ok(bytes)
    }
}
