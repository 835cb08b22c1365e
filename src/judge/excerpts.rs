//! The start of a file or a stream that may be far too long to show.

use std::path::Path;

use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Excerpt;
use crate::base::{files, text};

/// As much of a file as a judgement keeps, safe to show.
pub fn excerpt(path: &Path) -> Result<Excerpt> {
    of_file(path, 1024)
}

pub(super) fn of_file(path: &Path, most_bytes: u64) -> Result<Excerpt> {
    let start = files::read_start(path, most_bytes).or_judge("read", path)?;
    let total = path.metadata().or_judge("read", path)?.len();
    Ok(of_stream(&start, total))
}

/// `start` is what was kept of `total` bytes.
pub(super) fn of_stream(start: &[u8], total: u64) -> Excerpt {
    Excerpt {
        text: text::escape_output(start),
        bytes: total,
        cut: total > start.len() as u64,
    }
}
