//! What a cache entry held when it was stored, by which damage is told.
//!
//! The first line is the stamp of the entry's files, so an untouched entry is
//! recognised without reading it. The second has their hashes, as JSON.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;

use super::files;
use super::listing::Listing;

type Hashes = BTreeMap<String, String>;

/// The manifest of `entry` as it is now.
pub fn describe(entry: &Path) -> io::Result<String> {
    let listing = Listing::of_tree(entry);
    let hashes = serde_json::to_string(&listing.contents(entry))?;
    Ok(format!("{}\n{hashes}", listing.stamp(entry)))
}

/// Does not wait for the disk: a torn manifest is only a miss.
pub fn store(manifest: &Path, text: &str) -> io::Result<()> {
    let folder = files::parent(manifest);
    fs::create_dir_all(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    file.write_all(text.as_bytes())?;
    file.persist(manifest)?;
    Ok(())
}

/// The stamp of `entry`, if it still holds what was stored.
pub fn check(manifest: &Path, entry: &Path) -> Option<String> {
    let text = fs::read_to_string(manifest).ok()?;
    let (stored_stamp, hashes) = text.split_once('\n')?;
    let listing = Listing::of_tree(entry);
    let stamp = listing.stamp(entry);
    if stamp != stored_stamp {
        // A cache that was copied or restored has new stamps on the same bytes.
        if listing.contents(entry) != serde_json::from_str::<Hashes>(hashes).ok()? {
            return None;
        }
        _ = store(manifest, &format!("{stamp}\n{hashes}"));
    }
    Some(stamp)
}

/// Whether these parts of `entry` hold the bytes that were stored, whatever their stamps say.
pub fn check_bytes(manifest: &Path, entry: &Path, parts: &[&Path]) -> bool {
    let text = fs::read_to_string(manifest).unwrap_or_default();
    let hashes = text.split_once('\n').unwrap_or_default().1;
    let Ok(stored) = serde_json::from_str::<Hashes>(hashes) else {
        return false;
    };
    let mut found = parts
        .iter()
        .flat_map(|part| Listing::of_tree(part).contents(entry));
    found.all(|(name, hash)| stored.get(&name) == Some(&hash))
}
