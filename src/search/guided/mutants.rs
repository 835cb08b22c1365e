//! Finds, for each mutant of a program, an input that tells it from the program.

use super::explore::{Budget, Tried};
use crate::base::diagnostic::Result;
use crate::judge::Context;
use crate::search::probes::{Ending, ProbeRun, Probed, Trace};

/// A mutant that runs this many times as long as the program counts as killed.
const SLOWDOWN: u64 = 4;
const SPARE_STEPS: u64 = 20_000;
/// Longer runs than this many times the median are left out, so that a mutant that loops is cut off early.
const MAX_MEDIANS: u64 = 16;

/// What shows that a mutant differs.
#[derive(Clone, Copy)]
pub enum Evidence {
    Answer,
    /// Any change in what the probes see. A slip in C may read stray memory, and then the
    /// answer depends on the compiler. That the run went another way does not.
    Course,
}

impl Evidence {
    fn tells_apart(self, original: &Trace, mutant: &Trace) -> bool {
        let same_answer =
            mutant.ending == original.ending && mutant.output_hash == original.output_hash;
        match self {
            Self::Answer => !same_answer,
            Self::Course => !same_answer || mutant != original,
        }
    }
}

/// The indices of the inputs that first killed some mutant. Each input's first trace is the program's.
///
/// Every living mutant gets the next inputs that reach its site, twice as many in each wave.
pub fn find_killers(
    cx: &Context,
    program: &Probed,
    inputs: &[&Tried],
    evidence: Evidence,
    mut budget: Budget,
) -> Result<Vec<usize>> {
    let trace = |index: usize| &inputs[index].traces[0];
    let mut usable: Vec<usize> = (0..inputs.len()).collect();
    usable.retain(|&index| matches!(trace(index).ending, Ending::Finished));
    let mut lengths: Vec<u64> = usable.iter().map(|&index| trace(index).steps).collect();
    lengths.sort_unstable();
    let Some(&median) = lengths.get(lengths.len() / 2) else {
        return Ok(Vec::new());
    };
    let longest = (MAX_MEDIANS * median + SPARE_STEPS).min(lengths[lengths.len() - 1]);
    usable.retain(|&index| trace(index).steps <= longest);

    let mut living = Vec::new();
    for (number, mutant) in (0..).zip(program.mutants()) {
        let reaching = usable
            .iter()
            .copied()
            .filter(move |&index| trace(index).reached(mutant.site));
        living.push((number, reaching));
    }
    let mut killers = Vec::new();
    let mut wave = 1;
    while !living.is_empty() && budget.inputs > 0 && budget.steps > 0 && budget.bytes > 0 {
        let affordable = budget
            .inputs
            .min((budget.steps / (median + 1)).max(1) as usize);
        let share = wave.min((affordable / living.len()).max(1));
        let mut trials: Vec<(u32, usize)> = Vec::new();
        living.retain_mut(|(number, reaching)| {
            let before = trials.len();
            trials.extend(reaching.take(share).map(|index| (*number, index)));
            trials.len() > before
        });
        trials.truncate(affordable);
        let runs = trials.iter().map(|&(number, index)| ProbeRun {
            input: &inputs[index].input.bytes,
            mutant: Some(number),
        });
        let results = program.run(
            cx,
            &runs.collect::<Vec<_>>(),
            SLOWDOWN * longest + SPARE_STEPS,
        )?;
        let mut killed = Vec::new();
        for (&(number, index), result) in trials.iter().zip(results) {
            budget.inputs -= 1;
            budget.steps = budget.steps.saturating_sub(result.steps);
            budget.bytes = budget
                .bytes
                .saturating_sub(inputs[index].input.bytes.len() as u64);
            if evidence.tells_apart(trace(index), &result) && killed.last() != Some(&number) {
                killed.push(number);
                killers.push(index);
            }
        }
        living.retain(|(number, _)| killed.binary_search(number).is_err());
        wave *= 2;
    }
    killers.sort_unstable();
    killers.dedup();
    Ok(killers)
}
