//! Builds the reference with probes in it, and says how much searching it can bear.
//!
//! The effort goes by language and by counted steps. A clock would give each machine other tests.

use super::levels::{Level, step_seed};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::language::syntax::Syntax;
use crate::problem::Problem;
use crate::search::guided::{Budget, Evidence, Input};
use crate::search::probes::{self, ProbeRun, Probed};
use crate::spec::{Shape, Size, Spec};
use crate::testset::candidate::{GenerationContext, reference_limits};

/// Sizes of the inputs on which the probed build must agree with the plain one, and with itself.
const TRIAL_SIZES: [u64; 8] = [1, 3, 5, 7, 9, 12, 16, 20];
const PLAIN_TRIALS: usize = 3;

/// Where a validator has to be started for each input, which costs far more than a probed run.
const MAX_FILTERED_INPUTS: usize = 2500;

pub struct Guide {
    pub program: Probed,
    pub evidence: Evidence,
    pub effort: Effort,
}

#[derive(Clone, Copy)]
pub struct Effort {
    pub search: Budget,
    pub mutants: Budget,
    pub spare_steps: u64,
}

const fn budget(inputs: usize, steps: u64, patience: usize) -> Budget {
    Budget {
        inputs,
        bytes: 16 * MIB,
        steps,
        patience,
    }
}

impl Effort {
    const COMPILED: Self = Self {
        search: budget(20_000, 300_000_000, 2000),
        mutants: budget(4000, 60_000_000, 0),
        spare_steps: 1_000_000,
    };
    const INTERPRETED: Self = Self {
        search: budget(2500, 4_000_000, 500),
        mutants: budget(600, 1_000_000, 0),
        spare_steps: 30_000,
    };
    /// Each input costs a start of the program, which may be a whole virtual machine.
    const ONE_BY_ONE: Self = Self {
        search: budget(120, u64::MAX, 60),
        mutants: budget(0, 0, 0),
        spare_steps: 0,
    };
    /// For inputs that are described and not run.
    pub const UNRUN: Self = Self {
        search: budget(2000, u64::MAX, usize::MAX),
        ..Self::ONE_BY_ONE
    };
}

/// `None` where the reference gives no answers on its own, as in an interactive problem.
pub fn build_guide(
    generation: &GenerationContext,
    spec: &Spec,
    level: &Level,
    seed: u64,
) -> Result<Option<Guide>> {
    let cx = generation.cx;
    let Some(source) = generation.reference_source() else {
        return Ok(None);
    };
    let problem = Problem {
        limits: reference_limits(generation.problem),
        ..generation.problem.clone()
    };
    let mut trials = Vec::new();
    for size in TRIAL_SIZES {
        let request = level.request(Size::About(size), Shape::Random);
        trials.extend(Input::draw_cheaply(
            spec,
            request,
            step_seed(seed, &format!("trial/{size}")),
        ));
    }
    let trials: Vec<&[u8]> = trials.iter().map(|input| &input.bytes[..]).collect();
    let plain_trials = &trials[..trials.len().min(PLAIN_TRIALS)];
    let mut program = probes::build(cx, &problem, &source)?.checked(cx, plain_trials)?;
    let mut shortfall = program.shortfall();
    if program.is_instrumented() {
        let runs = trials.iter().map(|&input| ProbeRun {
            input,
            mutant: None,
        });
        let runs: Vec<ProbeRun> = runs.collect();
        let steps = effort_for(&program).spare_steps;
        if program.run(cx, &runs, steps)? != program.run(cx, &runs, steps)? {
            program = probes::build_plain(cx, &problem, &source)?.checked(cx, plain_trials)?;
            shortfall = Some(format!(
                "`{}` takes another course on each run, as by the order of a hash table, so only its answers guide the search",
                source.name
            ));
        }
    }
    let has_probes = matches!(
        source.syntax(),
        Syntax::C | Syntax::Cpp | Syntax::Rust | Syntax::Python
    );
    if let Some(language) = generation.stand_in() {
        shortfall = Some(format!(
            "the {language} solution stands in for the reference, so this seed gives other tests than where the reference runs"
        ));
    } else if has_probes && !cfg!(feature = "analysis") {
        shortfall = Some(
            "this cairn was built without the feature `analysis`, so this seed gives other and weaker tests than in a full build".into(),
        );
    }
    if let Some(words) = shortfall {
        cx.warn(&words);
    }
    let mut effort = effort_for(&program);
    if spec.is_filtered() {
        effort.search.inputs = effort.search.inputs.min(MAX_FILTERED_INPUTS);
    }
    Ok(Some(Guide {
        evidence: match source.syntax() {
            Syntax::C | Syntax::Cpp => Evidence::Course,
            _ => Evidence::Answer,
        },
        effort,
        program,
    }))
}

fn effort_for(program: &Probed) -> Effort {
    if program.runs_are_cheap() && program.is_instrumented() {
        Effort::COMPILED
    } else if program.runs_in_batches() {
        Effort::INTERPRETED
    } else {
        Effort::ONE_BY_ONE
    }
}
