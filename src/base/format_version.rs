//! Refuses a stored file that a newer cairn wrote.
//!
//! Read the version alone and check it first: a newer file may hold keys that
//! this cairn would refuse with a less useful message.

use super::diagnostic::{Diagnostic, Result};

/// Fails if `found` is past `newest`. `what` names the file's kind, as in "this lockfile".
pub fn check(what: &str, found: u64, newest: u32) -> Result<()> {
    if found <= u64::from(newest) {
        return Ok(());
    }
    Err(Diagnostic::input(format!("{what} has version {found}"))
        .cause(format!(
            "a newer cairn wrote it; this one reads up to version {newest}"
        ))
        .fix("use a newer cairn"))
}

/// Checks the `version` field of a JSON object. Any other fault is left to the format's own reader.
pub fn check_json(what: &str, json: &[u8], newest: u32) -> Result<()> {
    #[derive(serde::Deserialize)]
    struct Versioned {
        version: u64,
    }
    match serde_json::from_slice(json) {
        Ok(Versioned { version }) => check(what, version, newest),
        Err(_) => Ok(()),
    }
}
