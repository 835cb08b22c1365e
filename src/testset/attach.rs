//! Adds a generated set to a problem's tests and to its tree of groups.
//!
//! A test counts in every subtask whose condition it meets, and is listed once.

use std::collections::BTreeMap;

use super::lock;
use super::obtain::Set;
use super::recipe::MAX_INPUT_BYTES;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::problem::{Aggregation, Group, Member, Problem, Test};
use crate::spec::Spec;

const SECRET: &str = "secret";
const FULL_MARKS: f64 = 100.0;

/// False for a package that scores groups of its own, since nothing says where a new test would count.
pub fn has_room(problem: &Problem, spec: Option<&Spec>) -> bool {
    let subtasks = spec.map_or(&[][..], Spec::subtasks);
    let is_subtask = |group: &Group| {
        subtasks
            .iter()
            .any(|subtask| group.name == format!("{SECRET}/{}", subtask.name))
    };
    let secret = problem
        .tree
        .subgroups()
        .filter(|group| group.name == SECRET);
    !problem.scored || secret.flat_map(Group::subgroups).all(is_subtask)
}

/// A subtask with no test would give its points to anything.
pub fn refuse_empty_groups(problem: &Problem) -> Result<()> {
    let secret = problem
        .tree
        .subgroups()
        .filter(|group| group.name == SECRET);
    match secret.flat_map(Group::subgroups).find(|group| group.members.is_empty()) {
        Some(group) => Err(Diagnostic::input(format!("subtask `{}` has no test", group.name))
            .in_file(&problem.root)
            .fix("add an input or a generator that meets its condition, or let cairn draw from the spec")),
        None => Ok(()),
    }
}

pub fn attach(problem: &mut Problem, spec: Option<&Spec>, set: &Set) -> Result<()> {
    let stored = problem.tests.len();
    let twins = stored_twins(problem, set)?;
    let mut indices = Vec::new();
    for locked in &set.lock.tests {
        // An input that the problem stores already still counts in its subtasks, but runs once.
        indices.push(twins.get(&locked.input).copied().unwrap_or_else(|| {
            let [input, answer] = locked.files().map(|(name, _)| set.folder.join(name));
            let mut name = locked.name.clone();
            while problem.tests[..stored].iter().any(|test| test.name == name) {
                name += "-generated";
            }
            let checker_args = problem.secret_args.clone();
            problem.tests.push(Test {
                name,
                input,
                answer: Some(answer),
                checker_args,
                ..Test::default()
            });
            problem.tests.len() - 1
        }));
    }

    match spec.filter(|spec| !spec.subtasks().is_empty()) {
        Some(spec) => {
            let mut members = stored_members(&problem.tests[..stored], spec)?;
            for (locked, &index) in set.lock.tests.iter().zip(&indices) {
                let met = members
                    .iter_mut()
                    .enumerate()
                    .filter(|(subtask, _)| locked.subtasks.contains(subtask));
                met.for_each(|(_, members)| members.push(index));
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

/// Stored tests that a generated one repeats, by hash. Only files of a matching length are read.
fn stored_twins(problem: &Problem, set: &Set) -> Result<BTreeMap<String, usize>> {
    let mut twins = BTreeMap::new();
    for (index, test) in problem.tests.iter().enumerate() {
        let bytes = test.input.metadata().map(|file| file.len()).ok();
        if set
            .lock
            .tests
            .iter()
            .any(|locked| Some(locked.bytes) == bytes)
        {
            twins.insert(lock::short_hash(&test.input)?, index);
        }
    }
    Ok(twins)
}

/// The stored secret tests of each subtask.
fn stored_members(tests: &[Test], spec: &Spec) -> Result<Vec<Vec<usize>>> {
    let mut members = vec![Vec::new(); spec.subtasks().len()];
    for (index, test) in tests.iter().enumerate().filter(|(_, test)| !test.sample) {
        let input = text::read(&test.input, MAX_INPUT_BYTES)?;
        let (_, subtasks) =
            super::place(spec, input.as_bytes()).map_err(|error| error.in_file(&test.input))?;
        subtasks
            .into_iter()
            .for_each(|subtask| members[subtask].push(index));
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
        name: SECRET.into(),
        members: subtasks.collect(),
        continue_on_reject: true,
        max_score: Some(spec.subtasks().iter().map(|subtask| subtask.points).sum()),
        ..Group::default()
    };
    let samples = (0..problem.tests.len())
        .filter(|&index| problem.tests[index].sample)
        .map(Member::Test);
    let sample = Group {
        name: "sample".into(),
        members: samples.collect(),
        max_score: Some(0.0),
        ..Group::default()
    };
    let members = [sample, secret]
        .into_iter()
        .filter(|group| !group.members.is_empty())
        .map(Member::Group);
    Group {
        members: members.collect(),
        continue_on_reject: true,
        ignore_sample: true,
        ..Group::default()
    }
}

/// In a scored problem with no subtasks, the secret tests share the points.
fn extend_secret(root: &mut Group, added: std::ops::Range<usize>) {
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
