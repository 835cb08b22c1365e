//! Makes chosen tests from their records. A fresh set and a locked one both come this way.

use super::selection::Choice;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::search::guided::PairMemo;
use crate::spec::Spec;
use crate::testset::candidate::{Candidate, GenerationContext};
use crate::testset::lockfile::TestSet;
use crate::testset::stored;

/// The drawn tests of a lock.
pub fn locked_choices(spec: &Spec, set: &TestSet) -> Result<Vec<Choice>> {
    let mut choices = Vec::new();
    for test in set.lock.tests.iter().filter(|test| !test.origin.is_empty()) {
        let file_name = test.name.rsplit('/').next().unwrap_or_default();
        let label = file_name
            .split_once('-')
            .map_or(file_name, |(_number, label)| label);
        choices.push(Choice {
            label: label.into(),
            origin: stored::read_origin(spec, &test.origin)
                .ok_or_else(|| damaged(set, &test.name))?,
            hash: test.input.clone(),
            bytes: test.bytes,
        });
    }
    Ok(choices)
}

fn damaged(set: &TestSet, name: &str) -> Diagnostic {
    Diagnostic::input(format!(
        "the lockfile's steps for the test `{name}` don't suit the spec"
    ))
    .in_file(set.lock_path())
    .fix("restore it from version control, or write a new one with `cairn gen PROBLEM --update`")
}

/// `locked` is the lock that the choices come from, if one.
pub fn make(
    generation: &GenerationContext,
    spec: &Spec,
    choices: &[Choice],
    locked: Option<&TestSet>,
) -> Result<Vec<Candidate>> {
    let mut groups: Vec<(usize, &[Choice])> = choices
        .chunk_by(|left, right| left.origin.is_twin_of(&right.origin))
        .enumerate()
        .collect();
    // The heaviest go first, so that no core is left to finish one alone.
    groups.sort_by_key(|(_, group)| std::cmp::Reverse(group[0].bytes * group.len() as u64));
    let mut made = generation.run_stage("making tests", &groups, |oracle, &(number, group)| {
        let mut memo = PairMemo::default();
        let mut candidates = Vec::new();
        for choice in group {
            let lost = || locked.map_or_else(|| choice.lost(), |set| damaged(set, &choice.label));
            let instance = choice.origin.make(spec, &mut memo).ok_or_else(lost)?;
            let mut candidate = oracle.keep(&choice.label, &instance)?;
            if locked.is_none() && candidate.input_hash != choice.hash {
                return Err(choice.lost());
            }
            candidate.origin = stored::write_origin(choice.origin.clone());
            candidates.push(candidate);
        }
        Ok((number, candidates))
    })?;
    made.sort_by_key(|&(number, _)| number);
    Ok(made
        .into_iter()
        .flat_map(|(_, candidates)| candidates)
        .collect())
}
