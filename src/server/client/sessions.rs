//! The servers that this user has logged in to, as `sessions.json` holds them.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use crate::base::atomic_write::AtomicFile;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{format_version, user_folders};

const VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct StoredSessions {
    version: u32,
    pub latest: Option<String>,
    pub tokens: BTreeMap<String, String>,
}

impl StoredSessions {
    /// A missing or damaged file only means logging in again.
    pub fn load() -> Result<Self> {
        let path = path()?;
        let bytes = fs::read(&path).unwrap_or_default();
        format_version::check_json("this file", &bytes, VERSION)
            .map_err(|error| error.in_file(&path).fix("use a newer cairn, or delete it"))?;
        Ok(Self {
            version: VERSION,
            ..serde_json::from_slice(&bytes).unwrap_or_default()
        })
    }

    pub fn save(&self) -> Result<()> {
        let bytes = serde_json::to_vec_pretty(self)
            .map_err(|error| Diagnostic::judge("can't save the log-in").cause(error))?;
        AtomicFile::create_private(&path()?)?.write(&bytes)
    }
}

fn path() -> Result<PathBuf> {
    Ok(user_folders::data()?.join("sessions.json"))
}
