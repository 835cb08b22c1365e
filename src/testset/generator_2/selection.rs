//! The tests chosen so far, and what is left of the budget.

use std::collections::BTreeSet;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::search::guided::{Input, Origin};
use crate::spec::Spec;
use crate::testset::lockfile::hash_bytes;

/// A test to be. It holds no data, so that a whole set is never in memory.
#[derive(Clone)]
pub struct Choice {
    pub label: String,
    pub origin: Origin,
    pub hash: String,
    pub bytes: u64,
}

pub struct Selection {
    pub max_tests: usize,
    pub bytes_left: u64,
    pub choices: Vec<Choice>,
    hashes: BTreeSet<String>,
}

impl Choice {
    pub fn new(label: impl Into<String>, input: &Input) -> Self {
        Self {
            label: label.into(),
            origin: input.origin.clone(),
            hash: hash_bytes(&input.bytes),
            bytes: input.bytes.len() as u64,
        }
    }

    pub fn input(&self, spec: &Spec) -> Result<Input> {
        Input::make(spec, self.origin.clone()).ok_or_else(|| self.lost())
    }

    pub fn lost(&self) -> Diagnostic {
        Diagnostic::judge(format!(
            "cairn could not make the test `{}` again",
            self.label
        ))
        .fix("this is a fault in cairn; please report it, with the spec")
    }
}

impl Selection {
    pub fn new(max_tests: usize, max_bytes: u64) -> Self {
        Self {
            max_tests,
            bytes_left: max_bytes,
            choices: Vec::new(),
            hashes: BTreeSet::new(),
        }
    }

    pub fn room(&self) -> usize {
        self.max_tests.saturating_sub(self.choices.len())
    }

    pub fn has(&self, choice: &Choice) -> bool {
        self.hashes.contains(&choice.hash)
    }

    /// Adds `choice` if it is new and fits, and says whether it did.
    pub fn add(&mut self, choice: Choice) -> bool {
        self.room() > 0 && choice.bytes <= self.bytes_left && self.force(choice)
    }

    /// Adds `choice` if it is new, whatever the budget.
    pub fn force(&mut self, choice: Choice) -> bool {
        let is_new = self.hashes.insert(choice.hash.clone());
        if is_new {
            self.bytes_left = self.bytes_left.saturating_sub(choice.bytes);
            self.choices.push(choice);
        }
        is_new
    }
}
