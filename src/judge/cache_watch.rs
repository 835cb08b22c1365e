//! Tells whether what a judgement took from the cache stayed whole.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::base::cache::Cache;
use crate::base::model::TestResult;
use crate::base::threads::lock;
use crate::problem::Problem;

pub(super) struct CacheWatch {
    cache: Cache,
    /// Tells this process's temporary folder from one that was made in its place.
    claim: Option<u64>,
    /// Each entry in use, with its stamp when it was first seen; `None` if it was damaged.
    entries: Mutex<BTreeMap<PathBuf, Option<String>>>,
    programs: Mutex<Vec<PathBuf>>,
}

impl CacheWatch {
    /// Starts with the entries that hold the problem's files.
    pub fn new(cache: &Cache, problem: &Problem) -> Self {
        let watch = Self {
            cache: cache.clone(),
            claim: cache.claim().ok(),
            entries: Mutex::default(),
            programs: Mutex::default(),
        };
        watch.add(&problem.root);
        for test in &problem.tests {
            watch.add(&test.input);
            if let Some(answer) = &test.answer {
                watch.add(answer);
            }
        }
        watch
    }

    fn add(&self, path: &Path) {
        if let Some(entry) = self.cache.entry_holding(path) {
            let mut entries = lock(&self.entries);
            let stamp = |entry: &PathBuf| self.cache.stamp_if_whole(entry);
            entries.entry(entry).or_insert_with_key(stamp);
        }
    }

    pub fn add_program(&self, folder: &Path) {
        self.add(folder);
        let mut programs = lock(&self.programs);
        if !programs.iter().any(|known| known == folder) {
            programs.push(folder.to_owned());
        }
    }

    /// Whether every entry was whole when it was first seen.
    pub fn began_whole(&self) -> bool {
        lock(&self.entries).values().all(Option::is_some)
    }

    /// Whether nothing has been touched since, and the programs and the failed tests are as stored.
    pub fn stayed_whole(&self, problem: &Problem, results: &[TestResult]) -> bool {
        let is_untouched = |(entry, stamp): (&PathBuf, &Option<String>)| {
            stamp.is_some() && self.cache.stamp_if_whole(entry) == *stamp
        };
        if self.cache.claim().ok() != self.claim || !lock(&self.entries).iter().all(is_untouched) {
            return false;
        }
        let programs = lock(&self.programs);
        let mut parts: Vec<&Path> = programs.iter().map(PathBuf::as_path).collect();
        for result in results {
            if !result.verdict.is_accepted()
                && let Some(test) = problem.tests.iter().find(|test| test.name == result.name)
            {
                parts.push(&test.input);
                parts.extend(test.answer.as_deref());
            }
        }
        self.cache.verify_bytes(&parts)
    }
}
