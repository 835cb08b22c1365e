//! Checks that a folder of tests holds what its lockfile says.
//!
//! Hashing a whole set takes longer than judging a fast solution on it. So a
//! clean result is remembered under the files' inodes and change times, which
//! the kernel moves on any write and nobody can set back.

use std::os::unix::fs::MetadataExt;
use std::time::{Duration, SystemTime, UNIX_EPOCH};

use super::lock;
use super::obtain::Set;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::judge::Context;

const KIND: &str = "checked";
/// A file this fresh could be written again within one tick of a coarse clock.
const SETTLED: Duration = Duration::from_secs(2);

/// Warns if the folder holds only some of them, or others. A fresh clone holds none.
pub fn holds_its_tests(cx: &Context, set: &Set) -> Result<bool> {
    let files: Vec<(String, &str)> = set
        .lock
        .tests
        .iter()
        .flat_map(lock::Locked::files)
        .collect();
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

    let (mut stamps, mut newest) = (Vec::new(), 0);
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
        stamps.extend(
            stamp
                .into_iter()
                .flat_map(u64::to_le_bytes)
                .chain(hash.bytes()),
        );
        newest = newest.max(file.ctime().max(0) as u64);
    }
    let key = Key::new().with(stamps);
    if cx.cache.get(KIND, &key).is_some() {
        return Ok(true);
    }

    let settled = SystemTime::now()
        .duration_since(UNIX_EPOCH)
        .is_ok_and(|now| now > Duration::from_secs(newest) + SETTLED);
    for (name, hash) in &files {
        if lock::short_hash(&set.folder.join(name))? != *hash {
            return complain(name, "does not match its lockfile");
        }
    }
    if settled {
        cx.cache
            .get_or_fill(KIND, &key, |_| Ok::<(), Diagnostic>(()))?;
    }
    Ok(true)
}
