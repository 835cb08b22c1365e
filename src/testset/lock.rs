//! `tests.lock`: the hashes of a generated test set, committed in place of its data.
//!
//! It is JSON with one test to a line, so that a change reads well in a diff.

use std::collections::BTreeMap;
use std::path::{Component, Path};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::Key;
use crate::base::hash::hash_file;
use crate::base::model::MIB;
use crate::base::text;

pub const LOCK_FILE: &str = "tests.lock";
pub const NEWER: &str = "the lockfile was written by a newer cairn";
const FORMAT_VERSION: u32 = 1;
/// 128 bits, in hex.
const HASH_LENGTH: usize = 32;

#[derive(Clone, Debug, PartialEq, Eq, Deserialize)]
pub struct Lock {
    /// The version of the generator that made the tests.
    pub generator: String,
    pub seed: u64,
    /// The hash of the problem's files that shape them.
    pub recipe: String,
    pub tests: Vec<Locked>,
    /// Other files that `gen` wrote beside the tests, such as samples, with their hashes.
    #[serde(default)]
    pub copies: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Locked {
    pub name: String,
    /// The input's size by the spec's measure, its `n`.
    pub size: u64,
    pub bytes: u64,
    pub subtasks: Vec<usize>,
    pub input: String,
    pub answer: String,
}

pub fn hash_bytes(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..HASH_LENGTH].to_owned()
}

pub fn short_hash(path: &Path) -> Result<String> {
    hash_file(path).map(|hash| hash[..HASH_LENGTH].to_owned())
}

impl Locked {
    /// The test's two files, each with its hash.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (format!("{}.in", self.name), &self.input),
            (format!("{}.ans", self.name), &self.answer),
        ]
    }
}

impl Lock {
    /// Reads the lockfile in `folder`, if there is one.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LOCK_FILE);
        if !path.is_file() {
            return Ok(None);
        }
        Self::parse(&text::read(&path, 16 * MIB)?)
            .map(Some)
            .map_err(|error| error.in_file(path))
    }

    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        let damaged = |cause: String| {
            Diagnostic::input("the lockfile can't be read")
                .cause(cause)
                .fix("restore it from version control, or write a new one with `cairn gen PROBLEM --update`")
        };
        let unreadable =
            |error: serde_json::Error| damaged(error.to_string()).on_line(error.line().max(1));
        let Versioned { version } = serde_json::from_str(text).map_err(unreadable)?;
        if version > FORMAT_VERSION {
            return Err(Diagnostic::input(NEWER)
                .cause(format!(
                    "it has version {version}, and this cairn reads up to {FORMAT_VERSION}"
                ))
                .fix("upgrade cairn"));
        }
        let lock: Self = serde_json::from_str(text).map_err(unreadable)?;
        // These names are joined to a folder, and then read or deleted.
        let escapes = |name: &str| {
            !Path::new(name)
                .components()
                .all(|part| matches!(part, Component::Normal(_)))
        };
        let names = lock
            .tests
            .iter()
            .map(|test| &test.name)
            .chain(lock.copies.keys());
        match names.into_iter().find(|name| escapes(name)) {
            Some(name) => Err(damaged(format!("`{name}` is not a path inside its folder"))),
            None => Ok(lock),
        }
    }

    pub fn to_text(&self) -> String {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("strings and integers always serialise")
        }
        let lines = |rows: Vec<String>| {
            rows.iter()
                .map(|row| format!("\n    {row}"))
                .collect::<Vec<_>>()
                .join(",")
                + "\n  "
        };
        format!(
            "{{\n  \"version\": {FORMAT_VERSION},\n  \"generator\": {},\n  \"seed\": {},\n  \"recipe\": {},\n  \
             \"tests\": [{}],\n  \"copies\": {{{}}}\n}}\n",
            json(&self.generator),
            self.seed,
            json(&self.recipe),
            lines(self.tests.iter().map(json).collect()),
            lines(
                self.copies
                    .iter()
                    .map(|(name, hash)| format!("{}: {}", json(name), json(hash)))
                    .collect()
            ),
        )
    }

    /// Adds what the lock says of its tests to `key`.
    pub fn fold_into(&self, key: Key) -> Key {
        self.tests.iter().fold(key, |key, test| {
            key.with(&test.name).with(&test.input).with(&test.answer)
        })
    }

    /// How `other` first departs from these tests, in words.
    pub fn first_difference(&self, other: &Self, compare_answers: bool) -> Option<String> {
        let differing = self
            .tests
            .iter()
            .zip(&other.tests)
            .find_map(|(ours, theirs)| {
                if ours.name != theirs.name || ours.input != theirs.input {
                    Some(format!("test `{}` has another input", ours.name))
                } else {
                    (compare_answers && ours.answer != theirs.answer)
                        .then(|| format!("test `{}` has another answer", ours.name))
                }
            });
        let (ours, theirs) = (self.tests.len(), other.tests.len());
        differing.or_else(|| {
            (ours != theirs).then(|| format!("there are {theirs} tests in place of {ours}"))
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(name: &str) -> Lock {
        let (input, answer) = (hash_bytes(b"1\n"), hash_bytes(b"2\n"));
        let test = Locked {
            name: name.into(),
            size: 1,
            bytes: 2,
            subtasks: vec![0, 2],
            input,
            answer,
        };
        let copies = BTreeMap::from([("sample/\"1\".in".into(), hash_bytes(b""))]);
        Lock {
            generator: "1.1".into(),
            seed: u64::MAX,
            recipe: "r".into(),
            tests: vec![test; 2],
            copies,
        }
    }

    #[test]
    fn a_lock_reads_back_as_written() {
        assert_eq!(
            Lock::parse(&lock("secret/1").to_text()).unwrap(),
            lock("secret/1")
        );
    }

    #[test]
    fn a_name_that_leaves_the_folder_is_refused() {
        for name in ["../notes", "/notes", "secret/../../notes"] {
            assert!(
                Lock::parse(&lock(name).to_text())
                    .unwrap_err()
                    .brief()
                    .contains("inside its folder")
            );
        }
    }

    #[test]
    fn a_newer_format_is_refused_by_its_version_alone() {
        assert!(
            Lock::parse(r#"{"version": 2}"#)
                .unwrap_err()
                .brief()
                .contains("newer cairn")
        );
    }
}
