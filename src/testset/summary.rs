//! What `cairn gen` says of the set that it wrote. These types are its `--json`.

use std::collections::BTreeMap;
use std::path::Path;

use serde::Serialize;

use super::answer_head::{Head, read_head};
use super::generator_1::{self, AnswerClasses};
use super::lockfile::{Lock, LockedTest, TestSet};
use crate::base::diagnostic::Result;
use crate::problem::Problem;
use crate::spec::Spec;

#[derive(Serialize)]
pub struct Published {
    pub problem: String,
    pub path: String,
    pub seed: u64,
    pub generator: String,
    /// All tests written, the problem's stored ones included.
    pub tests: usize,
    pub generated: usize,
    pub bytes: u64,
    /// Inputs that the folder's earlier lockfile lacked, and inputs that only it had.
    pub added: usize,
    pub removed: usize,
    /// Tests with the same input as before and another answer.
    pub changed_answers: usize,
    pub replaced_lock: bool,
    pub groups: Vec<GroupSummary>,
    /// Whether a lockfile held the set to an earlier generator.
    #[serde(skip)]
    pub is_outdated: bool,
}

/// The generated tests that count in one subtask, or in the whole problem.
#[derive(Serialize)]
pub struct GroupSummary {
    pub name: String,
    pub max_score: Option<f64>,
    pub tests: usize,
    pub largest_size: u64,
    /// Where answers are few: how often each comes up at the largest size.
    pub answers_at_largest: BTreeMap<String, usize>,
}

impl Published {
    /// `stored` counts the problem's own tests; `before` is what the folder's earlier lockfile held.
    pub(super) fn new(
        problem: Problem,
        stored: usize,
        out: &Path,
        before: &[LockedTest],
        lock: Lock,
        groups: Vec<GroupSummary>,
    ) -> Self {
        let mut kept = 0;
        let mut changed_answers = 0;
        for test in &lock.tests {
            if let Some(earlier) = before.iter().find(|earlier| earlier.input == test.input) {
                kept += 1;
                changed_answers += usize::from(earlier.answer != test.answer);
            }
        }
        Self {
            problem: problem.id,
            path: out.display().to_string(),
            seed: lock.seed,
            generator: lock.generator,
            tests: stored + lock.tests.len(),
            generated: lock.tests.len(),
            bytes: lock.tests.iter().map(|test| test.bytes).sum(),
            added: lock.tests.len() - kept,
            removed: before.len().saturating_sub(kept),
            changed_answers,
            replaced_lock: !before.is_empty() && before != lock.tests,
            groups,
            is_outdated: false,
        }
    }
}

pub fn summarise_groups(set: &TestSet, spec: &Spec) -> Result<Vec<GroupSummary>> {
    let mut tests: Vec<(&LockedTest, Head)> = Vec::new();
    for test in &set.lock.tests {
        tests.push((
            test,
            read_head(&set.folder.join(format!("{}.ans", test.name)))?,
        ));
    }
    let few_answers = AnswerClasses::of(tests.iter().map(|(_, head)| head)).few;
    let mut groups = Vec::new();
    for scope in generator_1::scopes(spec) {
        let is_member = |test: &LockedTest| scope.is_none_or(|own| test.subtasks.contains(&own));
        let members = || set.lock.tests.iter().filter(|test| is_member(test));
        let largest_size = members().map(|test| test.size).max().unwrap_or(0);
        let mut answers_at_largest = BTreeMap::new();
        for (test, head) in &tests {
            if few_answers && let Some(head) = head {
                let count = answers_at_largest.entry(head.clone()).or_default();
                if is_member(test) && test.size == largest_size {
                    *count += 1;
                }
            }
        }
        let subtask = scope.map(|index| &spec.subtasks()[index]);
        groups.push(GroupSummary {
            name: subtask.map_or("secret", |subtask| &subtask.name).to_owned(),
            max_score: subtask.map(|subtask| subtask.points),
            tests: members().count(),
            largest_size,
            answers_at_largest,
        });
    }
    Ok(groups)
}
