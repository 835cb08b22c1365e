//! `tests.lock`: the hashes of a generated test set, committed in place of its data.
//!
//! It is JSON with one test to a line, so that a change reads well in a diff.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::drawing::{GeneratorVersion, SetBudget, SetPlan};
use super::stored::StoredStep;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::stays_inside;
use crate::base::hash::{Key, hash_file};
use crate::base::model::MIB;
use crate::base::{format_version, text};

pub const LOCK_FILE: &str = "tests.lock";
/// A folder beside a lock, for the one that generator 1 gave. The library has these.
pub const GENERATOR_1_FOLDER: &str = "generator-1";
/// Version 2 adds the budget and each drawn test's `origin`. A lock with neither is written as version 1.
const FORMAT_VERSION: u32 = 2;
const MAX_BYTES: u64 = 16 * MIB;
/// 128 bits, in hex.
const HASH_LENGTH: usize = 32;

/// A lockfile, and the folder that holds it and perhaps its tests.
#[derive(Clone)]
pub struct TestSet {
    pub folder: PathBuf,
    pub lock: Lock,
}

/// The file's content. The names of its fields, and of a test's, are the stored format.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
pub struct Lock {
    /// The version of the generator that made the tests.
    pub generator: String,
    pub seed: u64,
    pub max_tests: Option<usize>,
    pub max_bytes: Option<u64>,
    /// The hash of the problem's files that shape them.
    pub recipe: String,
    pub tests: Vec<LockedTest>,
    /// Other files that `gen` wrote beside the tests, such as samples, with their hashes.
    #[serde(default)]
    pub copies: BTreeMap<String, String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LockedTest {
    pub name: String,
    /// The input's size by the spec's measure, its `n`.
    pub size: u64,
    pub bytes: u64,
    pub subtasks: Vec<usize>,
    pub input: String,
    pub answer: String,
    /// How to make the input again without a search.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub origin: Vec<StoredStep>,
}

pub fn hash_bytes(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..HASH_LENGTH].to_owned()
}

pub fn short_hash(path: &Path) -> Result<String> {
    hash_file(path).map(|hash| hash[..HASH_LENGTH].to_owned())
}

impl LockedTest {
    /// The test's two files, each with its hash.
    pub fn files(&self) -> [(String, &str); 2] {
        [
            (format!("{}.in", self.name), &self.input),
            (format!("{}.ans", self.name), &self.answer),
        ]
    }
}

fn check_version(text: &str) -> Result<()> {
    format_version::check_json("this lockfile", text.as_bytes(), FORMAT_VERSION)
}

impl TestSet {
    /// Reads the lockfile in `folder`, if there is one.
    pub fn find(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LOCK_FILE);
        if !path.is_file() {
            return Ok(None);
        }
        let lock =
            Lock::parse(&text::read(&path, MAX_BYTES)?).map_err(|error| error.in_file(path))?;
        Ok(Some(Self {
            folder: folder.to_owned(),
            lock,
        }))
    }

    /// As [`find`](Self::find), but a damaged lockfile counts as none. A newer one is still refused.
    pub fn find_unless_damaged(folder: &Path) -> Result<Option<Self>> {
        let path = folder.join(LOCK_FILE);
        if path.is_file()
            && let Ok(text) = text::read(&path, MAX_BYTES)
        {
            check_version(&text).map_err(|error| error.in_file(path))?;
        }
        Ok(Self::find(folder).unwrap_or(None))
    }

    pub fn cached(folder: PathBuf) -> Result<Self> {
        Self::find(&folder)?.ok_or_else(|| {
            Diagnostic::judge("the cache has lost part of a test set")
                .in_file(&folder)
                .fix("delete that folder")
        })
    }

    pub fn lock_path(&self) -> PathBuf {
        self.folder.join(LOCK_FILE)
    }
}

impl Lock {
    fn parse(text: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            #[serde(rename = "version")]
            _required: u32,
        }
        let damaged = |cause: String| {
            Diagnostic::input("the lockfile can't be read")
                .cause(cause)
                .fix("restore it from version control, or write a new one with `cairn gen PROBLEM --update`")
        };
        let unreadable =
            |error: serde_json::Error| damaged(error.to_string()).on_line(error.line().max(1));
        check_version(text)?;
        serde_json::from_str::<Versioned>(text).map_err(unreadable)?;
        let lock: Self = serde_json::from_str(text).map_err(unreadable)?;
        // These names are joined to a folder, and then read or deleted.
        for name in lock
            .tests
            .iter()
            .map(|test| &test.name)
            .chain(lock.copies.keys())
        {
            if !stays_inside(name) {
                return Err(damaged(format!("`{name}` is not a path inside its folder")));
            }
        }
        Ok(lock)
    }

    pub fn has_origins(&self) -> bool {
        self.tests.iter().any(|test| !test.origin.is_empty())
    }

    /// What the set was made by.
    pub fn plan(&self) -> SetPlan {
        let is_second = self.has_origins() || self.generator.starts_with("2.");
        SetPlan {
            seed: self.seed,
            generator: if is_second {
                GeneratorVersion::Two
            } else {
                GeneratorVersion::One
            },
            budget: SetBudget {
                max_tests: self.max_tests,
                max_bytes: self.max_bytes,
            },
        }
    }

    pub fn to_text(&self) -> String {
        fn json(value: &impl Serialize) -> String {
            serde_json::to_string(value).expect("strings and integers always serialise")
        }
        fn one_to_a_line(rows: impl Iterator<Item = String>) -> String {
            let lines: Vec<_> = rows.map(|row| format!("\n    {row}")).collect();
            lines.join(",") + "\n  "
        }
        let copy = |(name, hash)| format!("{}: {}", json(name), json(hash));
        let is_first_version = self.plan().budget.is_default() && !self.has_origins();
        let version = if is_first_version { 1 } else { FORMAT_VERSION };
        let mut fields = vec![
            format!("\"version\": {version}"),
            format!("\"generator\": {}", json(&self.generator)),
            format!("\"seed\": {}", self.seed),
        ];
        fields.extend(self.max_tests.map(|most| format!("\"max_tests\": {most}")));
        fields.extend(self.max_bytes.map(|most| format!("\"max_bytes\": {most}")));
        fields.extend([
            format!("\"recipe\": {}", json(&self.recipe)),
            format!(
                "\"tests\": [{}]",
                one_to_a_line(self.tests.iter().map(json))
            ),
            format!(
                "\"copies\": {{{}}}",
                one_to_a_line(self.copies.iter().map(copy))
            ),
        ]);
        format!("{{\n  {}\n}}\n", fields.join(",\n  "))
    }

    /// The generated tests' files, each with its hash.
    pub fn test_files(&self) -> impl Iterator<Item = (String, &str)> {
        self.tests.iter().flat_map(LockedTest::files)
    }

    /// Adds what the lock says of its tests to `key`.
    pub fn fold_into(&self, key: Key) -> Key {
        self.tests.iter().fold(key, |key, test| {
            key.with(&test.name).with(&test.input).with(&test.answer)
        })
    }

    /// How `other` first departs from these tests, in words.
    pub fn first_difference(&self, other: &Self, compare_answers: bool) -> Option<String> {
        for (ours, theirs) in self.tests.iter().zip(&other.tests) {
            if ours.name != theirs.name || ours.input != theirs.input {
                return Some(format!("test `{}` has another input", ours.name));
            }
            if compare_answers && ours.answer != theirs.answer {
                return Some(format!("test `{}` has another answer", ours.name));
            }
        }
        let (ours, theirs) = (self.tests.len(), other.tests.len());
        (ours != theirs).then(|| format!("there are {theirs} tests in place of {ours}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lock(name: &str) -> Lock {
        let (input, answer) = (hash_bytes(b"1\n"), hash_bytes(b"2\n"));
        let test = LockedTest {
            name: name.into(),
            size: 1,
            bytes: 2,
            subtasks: vec![0, 2],
            input,
            answer,
            origin: vec![StoredStep::Text("1\n".into())],
        };
        let copies = BTreeMap::from([("sample/\"1\".in".into(), hash_bytes(b""))]);
        Lock {
            generator: "1.1".into(),
            seed: u64::MAX,
            max_tests: Some(2),
            max_bytes: None,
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
            Lock::parse(r#"{"version": 3}"#)
                .unwrap_err()
                .to_string()
                .contains("newer cairn")
        );
    }
}
