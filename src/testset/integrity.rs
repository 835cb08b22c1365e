//! Checks that a folder of tests holds what its lockfile says.
//!
//! Hashing a whole set takes longer than judging a fast solution on it. So a
//! clean result is remembered under the files' inodes and change times, which
//! the kernel moves on any write and nobody can set back.

use super::lockfile::{self, TestSet};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::listing::{Listing, Reach};
use crate::judge::Context;

const KIND: &str = "checked";

/// Warns if a test is missing or differs, but not if there are none at all, as in a fresh clone.
pub fn matches_lockfile(cx: &Context, set: &TestSet) -> Result<bool> {
    let files: Vec<_> = set.lock.test_files().collect();
    let complain = |name: &str, how: &str| {
        let path = set.folder.join(name);
        cx.warn(&format!(
            "`{}` {how}, so that folder is not used; `cairn gen` restores it",
            path.display()
        ));
        Ok(false)
    };
    if !set.folder.join("secret").is_dir() {
        return Ok(false);
    }

    let (mut listing, mut key) = (Listing::default(), Key::new());
    for (name, hash) in &files {
        let path = set.folder.join(name);
        listing.add(&path, Reach::Folder, &|_| false);
        if !listing.contains(&path) {
            return complain(name, "is missing");
        }
        key = key.with(name).with(hash);
    }
    let key = key.with(listing.stamp(&set.folder));
    if cx.cache.get(KIND, &key).is_some() {
        return Ok(true);
    }

    let has_settled = listing.has_settled();
    for (name, hash) in &files {
        if lockfile::short_hash(&set.folder.join(name))? != *hash {
            return complain(name, "does not match its lockfile");
        }
    }
    if has_settled {
        cx.cache
            .get_or_fill(KIND, &key, |_| Ok::<(), Diagnostic>(()))?;
    }
    Ok(true)
}
