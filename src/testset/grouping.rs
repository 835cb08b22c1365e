//! Adds a generated set to a problem's tests and to its tree of groups.
//!
//! A test counts in every subtask whose condition it meets, and is listed once.

use std::collections::BTreeMap;
use std::ops::Range;

use super::lockfile::{self, LockedTest, TestSet};
use super::recipe::{MAX_INPUT_BYTES, size_and_subtasks};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::problem::{Aggregation, Group, Member, Problem, Test, testlib_group};
use crate::spec::Spec;

const SECRET: &str = "secret";
const FULL_MARKS: f64 = 100.0;

/// False for a package that scores groups of its own, since nothing says where a new test would count.
pub fn takes_generated_tests(problem: &Problem, spec: Option<&Spec>) -> bool {
    let subtasks = spec.map_or(&[][..], Spec::subtasks);
    let is_subtask = |group: &Group| {
        subtasks
            .iter()
            .any(|subtask| group.name == format!("{SECRET}/{}", subtask.name))
    };
    !problem.scored || secret_groups(problem).all(is_subtask)
}

fn secret_groups(problem: &Problem) -> impl Iterator<Item = &Group> {
    let secret = problem
        .tree
        .subgroups()
        .filter(|group| group.name == SECRET);
    secret.flat_map(Group::subgroups)
}

/// A subtask with no test would give its points to anything.
pub fn refuse_empty_groups(problem: &Problem) -> Result<()> {
    let Some(group) = secret_groups(problem).find(|group| group.members.is_empty()) else {
        return Ok(());
    };
    let fix =
        "add an input or a generator that meets its condition, or let cairn draw from the spec";
    Err(
        Diagnostic::input(format!("subtask `{}` has no test", group.name))
            .in_file(&problem.root)
            .fix(fix),
    )
}

pub fn add_tests(problem: &mut Problem, spec: Option<&Spec>, set: &TestSet) -> Result<()> {
    let stored = problem.tests.len();
    let duplicates = stored_duplicates(problem, set)?;
    let mut indices = Vec::new();
    let checker_asks_for_group = testlib_group::checker_asks_for_group(problem);
    for locked in &set.lock.tests {
        // An input that the problem stores already still counts in its subtasks, but runs once.
        if let Some(&index) = duplicates.get(&locked.input) {
            indices.push(index);
            continue;
        }
        let [input, answer] = locked.files().map(|(name, _)| set.folder.join(name));
        indices.push(problem.tests.len());
        let mut checker_args = problem.secret_args.clone();
        if checker_asks_for_group {
            testlib_group::add_group(&mut checker_args, &locked.name);
        }
        problem.tests.push(Test {
            name: unused_name(locked, &problem.tests[..stored]),
            input,
            answer: Some(answer),
            checker_args,
            ..Test::default()
        });
    }

    match spec.filter(|spec| !spec.subtasks().is_empty()) {
        Some(spec) => {
            let mut members = stored_members(&problem.tests[..stored], spec)?;
            for (locked, &index) in set.lock.tests.iter().zip(&indices) {
                for (subtask, members) in members.iter_mut().enumerate() {
                    if locked.subtasks.contains(&subtask) {
                        members.push(index);
                    }
                }
            }
            problem.tree = subtask_tree(problem, spec, members);
            problem.scored = true;
        }
        None if problem.scored => extend_secret(&mut problem.tree, stored..problem.tests.len()),
        None => problem
            .tree
            .members
            .extend((stored..problem.tests.len()).map(Member::Test)),
    }
    Ok(())
}

/// Adds one test to a complete problem, in each subtask whose condition it meets.
/// False, and nothing is added, if its input is not valid.
#[cfg(feature = "grade")]
pub fn add_one(problem: &mut Problem, spec: &Spec, test: Test) -> Result<bool> {
    let input = text::read(&test.input, MAX_INPUT_BYTES)?;
    let Ok((_, subtasks)) = size_and_subtasks(spec, input.as_bytes()) else {
        return Ok(false);
    };
    let index = problem.tests.len();
    problem.tests.push(test);
    match (spec.subtasks(), problem.scored) {
        ([], false) => problem.tree.members.push(Member::Test(index)),
        ([], true) => extend_secret(&mut problem.tree, index..index + 1),
        (all, _) => {
            for subtask in subtasks {
                let name = format!("{SECRET}/{}", all[subtask].name);
                add_to_group(&mut problem.tree, &name, index);
            }
        }
    }
    Ok(true)
}

#[cfg(feature = "grade")]
fn add_to_group(group: &mut Group, name: &str, test: usize) {
    if group.name == name {
        return group.members.push(Member::Test(test));
    }
    for member in &mut group.members {
        if let Member::Group(inner) = member {
            add_to_group(inner, name, test);
        }
    }
}

fn unused_name(locked: &LockedTest, stored: &[Test]) -> String {
    let mut name = locked.name.clone();
    while stored.iter().any(|test| test.name == name) {
        name += "-generated";
    }
    name
}

/// Stored tests that a generated one repeats, by hash. Only files of a matching length are read.
fn stored_duplicates(problem: &Problem, set: &TestSet) -> Result<BTreeMap<String, usize>> {
    let mut duplicates = BTreeMap::new();
    for (index, test) in problem.tests.iter().enumerate() {
        let bytes = test.input.metadata().map(|file| file.len()).ok();
        if set
            .lock
            .tests
            .iter()
            .any(|locked| Some(locked.bytes) == bytes)
        {
            duplicates.insert(lockfile::short_hash(&test.input)?, index);
        }
    }
    Ok(duplicates)
}

/// The stored secret tests of each subtask.
fn stored_members(tests: &[Test], spec: &Spec) -> Result<Vec<Vec<usize>>> {
    let mut members = vec![Vec::new(); spec.subtasks().len()];
    for (index, test) in tests.iter().enumerate().filter(|(_, test)| !test.sample) {
        let input = text::read(&test.input, MAX_INPUT_BYTES)?;
        let (_, subtasks) = size_and_subtasks(spec, input.as_bytes())
            .map_err(|error| error.in_file(&test.input))?;
        for subtask in subtasks {
            members[subtask].push(index);
        }
    }
    Ok(members)
}

fn subtask_tree(problem: &Problem, spec: &Spec, members: Vec<Vec<usize>>) -> Group {
    let subtasks = spec
        .subtasks()
        .iter()
        .zip(members)
        .map(|(subtask, mut members)| {
            members.sort_unstable();
            members.dedup();
            Member::Group(Group {
                name: format!("{SECRET}/{}", subtask.name),
                members: members.into_iter().map(Member::Test).collect(),
                // A checker's share of a test is the share of the subtask; the worst counts.
                aggregation: if problem.checker_scores {
                    Aggregation::Min
                } else {
                    Aggregation::AllOrNothing
                },
                accept_score: subtask.points,
                max_score: Some(subtask.points),
                ..Group::default()
            })
        });
    let secret = Group {
        members: subtasks.collect(),
        continue_on_reject: true,
        max_score: Some(spec.subtasks().iter().map(|subtask| subtask.points).sum()),
        ..Group::default()
    };
    Group::root(Group::of_samples(&problem.tests), secret)
}

/// In a scored problem with no subtasks, the secret tests share the points.
fn extend_secret(root: &mut Group, added: Range<usize>) {
    if root.subgroups().all(|group| group.name != SECRET) {
        let secret = Group {
            name: SECRET.into(),
            continue_on_reject: true,
            max_score: Some(FULL_MARKS),
            ..Group::default()
        };
        root.members.push(Member::Group(secret));
    }
    for member in &mut root.members {
        if let Member::Group(secret) = member
            && secret.name == SECRET
        {
            secret.members.extend(added.clone().map(Member::Test));
            if let Some(total) = secret.max_score {
                let sharers = if secret.aggregation == Aggregation::Sum {
                    secret.members.len().max(1)
                } else {
                    1
                };
                secret.accept_score = total / sharers as f64;
            }
        }
    }
}
