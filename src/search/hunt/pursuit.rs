//! Picks the suspects among a round's inputs, and puts them to ordinary runs.

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;
use std::time::Instant;

use super::HuntResult;
use crate::base::diagnostic::{Fault, Result};
use crate::base::model::{MIB, Verdict};
use crate::judge::Context;
use crate::search::guided::Tried;
use crate::search::probes::Ending;
use crate::search::stress::{Comparison, InputTester, Programs, is_overwhelmed, with_input};

/// One input in so many gets an ordinary run anyway: probes can hide a fault that depends on the build.
const SPOT_CHECK_EVERY: u64 = 32;
/// Runs that were cut off are the dearest to repeat, and most are merely long.
const MAX_CUT_OFF_PER_ROUND: usize = 24;
const MAX_TELLING_BYTES: u64 = 64 * MIB;

/// Why an input gets an ordinary run, the best reason first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Suspicion {
    Differs,
    CutOff,
    SpotCheck,
}

pub struct Pursuit<'a> {
    cx: &'a Context,
    tester: InputTester,
    compares: bool,
    /// Hashes of an answer and an output that differ, and passed all the same.
    passing_pairs: HashSet<(u64, u64)>,
    /// Inputs that did something new, and those that hold each extreme.
    finds: Vec<Rc<[u8]>>,
    record_holders: BTreeMap<u64, Rc<[u8]>>,
    find_bytes: u64,
    pub result: HuntResult,
}

impl<'a> Pursuit<'a> {
    pub fn new(cx: &'a Context, programs: &Programs) -> Result<Self> {
        Ok(Self {
            cx,
            tester: InputTester::new(cx, programs)?,
            compares: programs.problem.compares(),
            passing_pairs: HashSet::new(),
            finds: Vec::new(),
            record_holders: BTreeMap::new(),
            find_bytes: 0,
            result: HuntResult::default(),
        })
    }

    pub fn look_at(&mut self, round: Vec<Tried>, deadline: Instant) -> Result<()> {
        let mut suspects = Vec::new();
        for tried in &round {
            self.result.inputs += 1;
            self.result.largest_size = self.result.largest_size.max(tried.input.instance.size());
            self.keep_if_telling(tried);
            suspects.extend(self.suspicion(tried).map(|suspicion| (suspicion, tried)));
        }
        suspects.sort_by_key(|&(suspicion, tried)| (suspicion, tried.input.bytes.len()));
        let mut cut_off = 0;
        for (index, (suspicion, tried)) in suspects.into_iter().enumerate() {
            cut_off += usize::from(suspicion == Suspicion::CutOff);
            let pair = pair_of(tried).filter(|_| self.compares && suspicion == Suspicion::Differs);
            let is_spared = (index > 0 && Instant::now() > deadline)
                || (suspicion == Suspicion::CutOff && cut_off > MAX_CUT_OFF_PER_ROUND);
            if is_spared {
                self.result.inputs -= u64::from(suspicion != Suspicion::SpotCheck);
            } else if !pair.is_some_and(|pair| self.passing_pairs.contains(&pair))
                && self.passes(&tried.input.bytes)?
            {
                self.passing_pairs.extend(pair);
            }
            if self.result.found.is_some() {
                break;
            }
        }
        Ok(())
    }

    fn suspicion(&self, tried: &Tried) -> Option<Suspicion> {
        let is_cut_off = tried
            .traces
            .iter()
            .any(|trace| trace.ending == Ending::OutOfSteps);
        match pair_of(tried) {
            _ if is_cut_off => Some(Suspicion::CutOff),
            Some((answer, output)) if answer == output => {
                let is_due = self.result.inputs.is_multiple_of(SPOT_CHECK_EVERY);
                let is_probed = tried.traces.iter().any(|trace| trace.steps > 0);
                (is_probed && (is_due || tried.is_find)).then_some(Suspicion::SpotCheck)
            }
            _ => Some(Suspicion::Differs),
        }
    }

    fn passes(&mut self, input: &[u8]) -> Result<bool> {
        let failure = match self.tester.compare(input) {
            Ok(Comparison::Passed { .. }) => return Ok(true),
            // A timeout on the very edge would not come again.
            Ok(Comparison::Failed(found)) => {
                if found.result.verdict != Verdict::TimeLimit || !found.result.near_limit {
                    self.result.found = Some(*found);
                }
                None
            }
            // A brute force may well be too slow.
            Ok(Comparison::ReferenceFailed(run)) if is_overwhelmed(&run) => None,
            Ok(Comparison::ReferenceFailed(run)) => {
                let blame = run.or_blame("the reference", "an input").err();
                blame.map(|error| with_input(&self.cx.cache, error, input))
            }
            Err(error) if error.fault() == Fault::Input => return Err(error),
            Err(error) => Some(error),
        };
        self.result.inputs -= u64::from(self.result.found.is_none());
        self.result.jury_failure = self.result.jury_failure.take().or(failure);
        Ok(false)
    }

    fn keep_if_telling(&mut self, tried: &Tried) {
        let is_wanted =
            (tried.is_find || tried.traces.is_empty()) && self.find_bytes < MAX_TELLING_BYTES;
        if !is_wanted && tried.records.is_empty() {
            return;
        }
        let input: Rc<[u8]> = tried.input.bytes[..].into();
        for &key in &tried.records {
            self.record_holders.insert(key, input.clone());
        }
        if is_wanted {
            self.find_bytes += input.len() as u64;
            self.finds.push(input);
        }
    }

    /// The result, and the inputs most likely to pass a bound: the longest of the extreme ones first.
    pub fn finish(self) -> (HuntResult, Vec<Rc<[u8]>>) {
        let mut extreme = Vec::from_iter(self.record_holders.into_values());
        extreme.sort_by_key(|input| std::cmp::Reverse(input.len()));
        let mut seen = HashSet::new();
        let telling = extreme.into_iter().chain(self.finds);
        (
            self.result,
            telling
                .filter(|input| seen.insert(Rc::as_ptr(input)))
                .collect(),
        )
    }
}

/// The hashes of the answer and the output, if both programs finished.
fn pair_of(tried: &Tried) -> Option<(u64, u64)> {
    let [answer, output] = &tried.traces[..] else {
        return None;
    };
    let both_finished = [answer.ending, output.ending] == [Ending::Finished; 2];
    both_finished.then_some((answer.output_hash, output.output_hash))
}
