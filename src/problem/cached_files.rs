//! Gives files that a reader holds in memory a folder in the cache.

use std::fs;
use std::path::{Path, PathBuf};

use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::files;
use crate::base::hash::Key;

/// The folder that holds just `contents`, each under its path.
pub fn folder_of(
    cache: &Cache,
    kind: &str,
    contents: &[(impl AsRef<str>, impl AsRef<[u8]>)],
) -> Result<PathBuf> {
    let mut key = Key::new();
    for (name, bytes) in contents {
        key = key.with(name.as_ref()).with(bytes);
    }
    cache.get_or_fill(kind, &key, |folder: &Path| {
        for (name, bytes) in contents {
            let path = folder.join(name.as_ref());
            fs::create_dir_all(files::parent(&path)).or_judge("write", &path)?;
            fs::write(&path, bytes).or_judge("write", &path)?;
        }
        Ok(())
    })
}
