//! Runs rounds of inputs on the programs, and builds each round on what the earlier ones found.

use std::collections::{BTreeMap, HashSet};
use std::ops::RangeInclusive;

use super::features::{Feature, FeatureCounts, FeatureKind, Vocabulary, features};
use super::input::Input;
use super::proposals::{Parent, Proposer};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::base::rng::Rng;
use crate::base::threads::map_in_parallel;
use crate::judge::Context;
use crate::search::probes::{Ending, ProbeRun, Probed, Trace};
use crate::spec::Spec;

/// Steps for the inputs that a search starts from, which show what a run costs.
const FIRST_MAX_STEPS: u64 = 50_000_000;
const MIN_ROUND: usize = 16;
/// A round stops growing once its inputs weigh this much.
const ROUND_BYTES: u64 = 8 * MIB;
/// What the inputs to build on may weigh together.
const PARENT_BYTES: usize = 16 << 20;
/// The search ends when so many rounds in a row propose nothing that has not been tried.
const MAX_EMPTY_ROUNDS: usize = 3;
/// The key among the extremes under which a run's length is kept.
const STEPS_KEY: u32 = u32::MAX;

/// The search ends when any of these is spent.
#[derive(Clone, Copy, Debug)]
pub struct Budget {
    pub inputs: usize,
    pub bytes: u64,
    pub steps: u64,
    /// Inputs in a row that find nothing; at least half as many as it took to reach the last find.
    pub patience: usize,
}

impl Budget {
    /// For a caller that stops the search itself.
    pub const ENDLESS: Self = Self {
        inputs: usize::MAX,
        bytes: u64::MAX,
        steps: u64::MAX,
        patience: usize::MAX,
    };
}

#[derive(Clone, Debug)]
pub struct Options {
    pub seed: u64,
    pub budget: Budget,
    /// The sizes to try, most of them near the least. Where no length varies, they play no part.
    pub sizes: RangeInclusive<u64>,
    /// Inputs in a round.
    pub round: usize,
    /// A run is cut off this many steps past twice the shortest run so far.
    pub spare_steps: u64,
}

/// An input that has been run.
#[derive(Clone)]
pub struct Tried {
    pub input: Input,
    /// One for each program.
    pub traces: Vec<Trace>,
    pub features: Vec<Feature>,
    /// Whether a probe or the answer showed something that no earlier input had.
    pub is_find: bool,
    /// The extremes, the number of steps among them, on which it beat all earlier inputs.
    pub records: Vec<u64>,
}

/// A search that its caller takes on round by round.
pub struct Explorer<'a> {
    cx: &'a Context,
    spec: &'a Spec,
    programs: &'a [&'a Probed],
    options: Options,
    proposer: Proposer<'a>,
    vocabulary: Vocabulary,
    counts: FeatureCounts,
    records: BTreeMap<u64, i128>,
    /// Only ever asked for membership, so its order can't reach the output.
    seen: HashSet<blake3::Hash>,
    proposed: u64,
    spent: Spent,
    last_find: usize,
    parent_bytes: usize,
    shortest_run: Option<u64>,
}

#[derive(Default)]
struct Spent {
    inputs: usize,
    bytes: u64,
    steps: u64,
}

impl<'a> Explorer<'a> {
    /// With no `programs`, inputs are told apart only by what they are.
    pub fn new(
        cx: &'a Context,
        spec: &'a Spec,
        programs: &'a [&'a Probed],
        options: Options,
    ) -> Self {
        let mut vocabulary = Vocabulary::default();
        for literal in programs.iter().flat_map(|program| program.strings()) {
            vocabulary.add_literal(literal);
        }
        Self {
            cx,
            spec,
            programs,
            proposer: Proposer::new(spec, programs, options.sizes.clone()),
            options,
            vocabulary,
            counts: FeatureCounts::default(),
            records: BTreeMap::new(),
            seen: HashSet::new(),
            proposed: 0,
            spent: Spent::default(),
            last_find: 0,
            parent_bytes: 0,
            shortest_run: None,
        }
    }

    /// The steps at which a run is now cut off.
    pub fn max_steps(&self) -> u64 {
        let past = |shortest: u64| (2 * shortest).saturating_add(self.options.spare_steps);
        self.shortest_run
            .map_or(FIRST_MAX_STEPS.max(self.options.spare_steps), past)
    }

    /// How many more inputs the budget pays for, if they cost what the earlier ones did.
    pub fn affordable(&self) -> usize {
        let (budget, spent) = (&self.options.budget, &self.spent);
        let left = |budget: u64, spent: u64| {
            let each = (spent / self.spent.inputs.max(1) as u64).max(1);
            usize::try_from(budget.saturating_sub(spent) / each).unwrap_or(usize::MAX)
        };
        let inputs = budget.inputs.saturating_sub(spent.inputs);
        inputs
            .min(left(budget.bytes, spent.bytes))
            .min(left(budget.steps, spent.steps))
    }

    /// Proposes and tries one round. `None` once the budget is spent, or nothing is left to try.
    pub fn next_round(&mut self) -> Result<Option<Vec<Tried>>> {
        let idle = self.spent.inputs - self.last_find;
        if idle >= self.options.budget.patience.max(self.last_find / 2) || self.affordable() == 0 {
            return Ok(None);
        }
        // Early rounds are short, since little is known of what an input costs.
        let count = self
            .options
            .round
            .min(self.spent.inputs.max(MIN_ROUND))
            .min(self.affordable());
        for _ in 0..MAX_EMPTY_ROUNDS {
            let proposals = self.propose(count)?;
            let tried = self.try_inputs(proposals)?;
            if !tried.is_empty() {
                return Ok(Some(tried));
            }
        }
        Ok(None)
    }

    fn propose(&mut self, count: usize) -> Result<Vec<Input>> {
        let each = (self.spent.bytes / self.spent.inputs.max(1) as u64).max(1);
        let count = (count as u64).min((ROUND_BYTES / each).max(2));
        let numbers = Vec::from_iter(self.proposed..self.proposed + count);
        self.proposed += count;
        let (proposer, seed) = (&self.proposer, self.options.seed);
        let proposals = map_in_parallel(self.cx.jobs, &numbers, |number| {
            Ok(proposer.propose(&mut Rng::new(seed, &format!("guided/{number}"))))
        })?;
        Ok(proposals.into_iter().flatten().collect())
    }

    /// Tries those of `inputs` that are new, whatever is left of the budget.
    pub fn try_inputs(&mut self, mut inputs: Vec<Input>) -> Result<Vec<Tried>> {
        let spec = self.spec;
        inputs.retain(|input| {
            let counts =
                spec.subtasks().is_empty() || !spec.subtasks_of(&input.instance).is_empty();
            counts && self.seen.insert(blake3::hash(&input.bytes))
        });
        let traces = self.run(&inputs)?;
        for trace in traces.iter().flatten() {
            self.vocabulary.learn(&trace.output_start);
        }
        let runs: Vec<_> = inputs.iter().zip(&traces).collect();
        let vocabulary = &self.vocabulary;
        let described = map_in_parallel(self.cx.jobs, &runs, |(input, traces)| {
            let instance = &input.instance;
            Ok(features(
                &spec.measures(instance),
                &spec.subtasks_of(instance),
                traces,
                vocabulary,
            ))
        })?;
        let all = inputs.into_iter().zip(traces).zip(described);
        Ok(all
            .map(|((input, traces), features)| self.take_in(input, traces, features))
            .collect())
    }

    /// For each input, the trace of each program.
    fn run(&self, inputs: &[Input]) -> Result<Vec<Vec<Trace>>> {
        let mut traces: Vec<Vec<Trace>> = inputs.iter().map(|_| Vec::new()).collect();
        if inputs.is_empty() {
            return Ok(traces);
        }
        let runs = inputs.iter().map(|input| ProbeRun {
            input: &input.bytes,
            mutant: None,
        });
        let runs: Vec<ProbeRun> = runs.collect();
        for program in self.programs {
            for (all, trace) in
                traces
                    .iter_mut()
                    .zip(program.run(self.cx, &runs, self.max_steps())?)
            {
                all.push(trace);
            }
        }
        Ok(traces)
    }

    fn take_in(&mut self, input: Input, traces: Vec<Trace>, features: Vec<Feature>) -> Tried {
        self.spent.inputs += 1;
        self.spent.bytes += input.bytes.len() as u64;
        self.spent.steps += traces.iter().map(|trace| trace.steps).sum::<u64>();
        if let Some(steps) = traces.iter().map(|trace| trace.steps).max() {
            self.shortest_run = Some(steps.min(self.shortest_run.unwrap_or(steps)));
        }
        let mut new = features
            .iter()
            .filter(|&&feature| self.counts.get(feature) == 0)
            .peekable();
        let is_new = new.peek().is_some();
        let is_find =
            new.any(|feature| matches!(feature.kind(), FeatureKind::Probe | FeatureKind::Answer));
        self.counts.add(&features);
        if is_find {
            self.last_find = self.spent.inputs;
        }
        let records = self.note_records(&traces);
        let ended = traces
            .iter()
            .all(|trace| !matches!(trace.ending, Ending::OutOfSteps));
        if ended && (is_new || !records.is_empty()) {
            self.keep_as_parent(&input, &traces, is_find || !records.is_empty());
        }
        Tried {
            input,
            traces,
            features,
            is_find,
            records,
        }
    }

    fn note_records(&mut self, traces: &[Trace]) -> Vec<u64> {
        let mut broken = Vec::new();
        for (program, trace) in (0_u64..).zip(traces) {
            let steps = (STEPS_KEY, trace.steps.into());
            for &(key, value) in trace.extremes.iter().chain([&steps]) {
                let key = program << 32 | u64::from(key);
                if self.records.get(&key).is_none_or(|&record| value > record) {
                    self.records.insert(key, value);
                    broken.push(key);
                }
            }
        }
        broken
    }

    fn keep_as_parent(&mut self, input: &Input, traces: &[Trace], is_find: bool) {
        // Half of the room is kept for finds.
        let room = if is_find {
            PARENT_BYTES
        } else {
            PARENT_BYTES / 2
        };
        let weight = input.bytes.len() + 256;
        if self.parent_bytes + weight > room {
            return;
        }
        self.parent_bytes += weight;
        let comparisons = traces.iter().flat_map(|trace| &trace.comparisons);
        let parent = Parent {
            input: input.clone(),
            operands: comparisons.map(|&(_, left, right)| (left, right)).collect(),
        };
        if is_find {
            self.proposer.finds.push(parent);
        } else {
            self.proposer.others.push(parent);
        }
    }
}
