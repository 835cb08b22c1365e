//! The start of an answer, by which answers are compared without reading them whole.

use std::path::Path;

use crate::base::diagnostic::{IoContext, Result};
use crate::base::files;

/// The first token of an answer, in lower case; `None` if it tells nothing of the whole.
pub type Head = Option<String>;

/// Bytes of an answer that decide its head.
const PEEK: u64 = 256;
const LONGEST_HEAD: usize = 24;

pub fn head(start: &[u8]) -> Head {
    let start = String::from_utf8_lossy(start);
    let token = start
        .split_ascii_whitespace()
        .next()
        .filter(|token| token.len() <= LONGEST_HEAD)?;
    // Three lines or more answer many questions, and the first answer is only one of them.
    let many_answers = start.trim().lines().nth(2).is_some();
    (!many_answers).then(|| token.to_ascii_lowercase())
}

pub fn read_head(answer: &Path) -> Result<Head> {
    let start = files::read_start(answer, PEEK).or_judge("read", answer)?;
    Ok(head(&start))
}
