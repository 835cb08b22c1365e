//! Hashes of content: of a list of parts, of a file and of a folder.

use std::fmt;
use std::fs::File;
use std::path::Path;

use super::diagnostic::{IoContext, Result};
use super::files;

/// The hash of everything that shapes a cache entry or a result.
#[derive(Clone, Debug, Default)]
pub struct Key(blake3::Hasher);

impl Key {
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds one part. Its length goes in too, so that parts can't run together.
    pub fn with(mut self, part: impl AsRef<[u8]>) -> Self {
        let part = part.as_ref();
        self.0
            .update(&(part.len() as u64).to_le_bytes())
            .update(part);
        self
    }
}

impl fmt::Display for Key {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0.finalize().to_hex()[..32])
    }
}

/// The BLAKE3 hash of a file, in hex, read as a stream.
pub fn hash_file(path: &Path) -> Result<String> {
    let mut hasher = blake3::Hasher::new();
    let file = File::open(path).or_input("read", path)?;
    hasher.update_reader(file).or_input("read", path)?;
    Ok(hasher.finalize().to_hex().to_string())
}

/// The hash of a file, or of the names and bytes of all files in a folder.
pub fn hash_tree(path: &Path) -> Result<String> {
    if !path.is_dir() {
        return hash_file(path);
    }
    let mut key = Key::new();
    for (name, file) in files::files_under(path)? {
        key = key.with(name).with(hash_file(&file)?);
    }
    Ok(key.to_string())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parts_of_a_key_do_not_run_together() {
        assert_ne!(
            Key::new().with("ab").with("c").to_string(),
            Key::new().with("a").with("bc").to_string()
        );
    }
}
