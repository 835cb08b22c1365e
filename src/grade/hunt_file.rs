//! `hunted.json` in the output folder: the inputs that hunts have found, and who has been hunted.
//!
//! A field may be added if it has a default; none may be renamed or removed.

use std::collections::BTreeMap;
use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{format_version, text};

pub const NAME: &str = "hunted.json";
const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HuntFile {
    version: u32,
    /// By name.
    pub problems: BTreeMap<String, StoredProblem>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StoredProblem {
    /// Everybody is judged on these.
    pub inputs: Vec<String>,
    /// The programs that a hunt did not break, by the hash of their source.
    pub survivors: BTreeMap<String, StoredSurvivor>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredSurvivor {
    pub hunted_ms: u64,
    /// The hash of the problem's own tests at the time.
    pub tests: String,
    pub undefined_behaviour: Option<StoredFinding>,
}

#[derive(Serialize, Deserialize)]
pub struct StoredFinding {
    pub input: String,
    pub message: String,
}

impl HuntFile {
    /// Empty if there is no such file.
    pub fn read(path: &Path) -> Result<Self> {
        let json = match fs::read(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Ok(Self {
                    version: VERSION,
                    problems: BTreeMap::new(),
                });
            }
            read => text::decode(&read.or_input("read", path)?),
        };
        format_version::check_json(&format!("`{}`", path.display()), json.as_bytes(), VERSION)?;
        serde_json::from_str(&json).map_err(|error| {
            Diagnostic::input("the record of the hunts can't be read")
                .in_file(path)
                .on_line(error.line())
                .cause(error)
                .fix("mend it, or delete it to grade without the inputs that hunts found")
        })
    }

    pub fn write(&self, path: &Path) -> Result<()> {
        let json = serde_json::to_vec_pretty(self).map_err(io::Error::other);
        write_atomically(path, &json.or_judge("write", path)?)
    }
}
