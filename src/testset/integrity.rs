//! Checks that a folder of tests holds what its lockfile says.
//!
//! Hashing a whole set takes longer than judging a fast solution on it. So a
//! clean result is remembered under the files' inodes and change times, which
//! the kernel moves on any write and nobody can set back.

use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::lockfile::{self, TestSet};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::judge::Context;

const KIND: &str = "checked";
/// A file this fresh could be written again within one tick of a coarse clock.
const MIN_AGE: Duration = Duration::from_secs(2);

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

    let mut stamps = Vec::new();
    let mut newest = 0;
    for (name, hash) in &files {
        let Ok(file) = set.folder.join(name).metadata() else {
            return complain(name, "is missing");
        };
        let stamp = [
            file.dev(),
            file.ino(),
            file.len(),
            file.ctime() as u64,
            file.ctime_nsec() as u64,
        ];
        stamps.extend(stamp.into_iter().flat_map(u64::to_le_bytes));
        stamps.extend(hash.bytes());
        newest = newest.max(file.ctime().max(0) as u64);
    }
    let key = Key::new().with(stamps);
    if cx.cache.get(KIND, &key).is_some() {
        return Ok(true);
    }

    let old_enough = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .is_ok_and(|now| now > Duration::from_secs(newest) + MIN_AGE);
    for (name, hash) in &files {
        if lockfile::short_hash(&set.folder.join(name))? != *hash {
            return complain(name, "does not match its lockfile");
        }
    }
    if old_enough {
        cx.cache
            .get_or_fill(KIND, &key, |_| Ok::<(), Diagnostic>(()))?;
    }
    Ok(true)
}
