//! Shows a search what happens inside a program, and runs it cheaply on many inputs.
//!
//! Probes are written into the source and numbered in its order, so no compiler's choices
//! decide what a search sees. Each probe can also slip, so one build holds all mutants.
//! A source that can't take them gets fewer, and in the end only its answers are seen.

mod batch;
#[cfg(feature = "analysis")]
mod instrument;
mod runtime;
mod site;
mod trace;

use std::time::{Duration, Instant};

use self::batch::Batches;
pub use self::batch::{Ending, Record};
pub use self::site::MutantSite;
use self::site::{Detail, Instrumented};
pub use self::trace::{Trace, hash_of_tokens};
use crate::base::diagnostic::Result;
use crate::judge::{self, Context};
use crate::language::syntax::Syntax;
use crate::language::{Build, Source};
use crate::problem::Problem;

const SHORT_WHILE: Duration = Duration::from_millis(500);
const DETAILS: [Detail; 3] = [Detail::Everything, Detail::Branches, Detail::Nothing];

#[derive(Clone, Copy)]
pub struct ProbeRun<'a> {
    pub input: &'a [u8],
    /// An index into [`Probed::mutants`].
    pub mutant: Option<u32>,
}

pub struct Probed {
    problem: Problem,
    source: Source,
    instrumented: Instrumented,
    mutants: Vec<MutantSite>,
    batches: Batches,
    /// What to try if this build proves unfaithful.
    lesser: &'static [Detail],
}

/// Builds `source` with all the probes that it can take. Each run gets the problem's limits.
pub fn build(cx: &Context, problem: &Problem, source: &Source) -> Result<Probed> {
    Probed::new(cx, problem, source, &DETAILS)
}

/// Builds `source` for cheap runs alone.
pub fn build_plain(cx: &Context, problem: &Problem, source: &Source) -> Result<Probed> {
    Probed::new(cx, problem, source, &[Detail::Nothing])
}

impl Probed {
    fn new(
        cx: &Context,
        problem: &Problem,
        source: &Source,
        details: &'static [Detail],
    ) -> Result<Self> {
        let mut lesser = if runtime::fits(problem, source) {
            details
        } else {
            &[]
        };
        let mut looping = None;
        while looping.is_none()
            && let Some(&detail) = lesser.split_off_first()
        {
            let Some(instrumented) = instrument(source, detail) else {
                continue;
            };
            let whole = runtime::attach(source, &instrumented.text, instrumented.sites.len());
            if let Build::Built(program) = judge::build(cx, problem, &whole, false)? {
                looping = Some((instrumented, Batches::new(problem, program, true)));
            }
        }
        let (instrumented, batches) = match looping {
            Some(built) => built,
            None => (Instrumented::default(), ordinary(cx, problem, source)?),
        };
        let mut mutants = Vec::new();
        for (site, kind) in (0..).zip(&instrumented.sites) {
            mutants.extend(kind.slips().iter().map(|&slip| MutantSite { site, slip }));
        }
        Ok(Self {
            problem: problem.clone(),
            source: source.clone(),
            instrumented,
            mutants,
            batches,
            lesser,
        })
    }

    /// Falls back on fewer probes until it does on `inputs` what ordinary runs do.
    pub fn checked(mut self, cx: &Context, inputs: &[&[u8]]) -> Result<Self> {
        if !self.batches.has_loop {
            return Ok(self);
        }
        let requests: Vec<_> = inputs.iter().map(|&input| (input, None)).collect();
        let answer = |record: Record| {
            (record.ending == Ending::Finished).then(|| hash_of_tokens(&record.output))
        };
        let plain = ordinary(cx, &self.problem, &self.source)?;
        let expected = plain.run(cx, &requests, u64::MAX, answer)?;
        while self.batches.has_loop
            && self.batches.run(cx, &requests, u64::MAX, answer)? != expected
        {
            self = Self::new(cx, &self.problem, &self.source, self.lesser)?;
        }
        Ok(self)
    }

    pub fn is_instrumented(&self) -> bool {
        !self.instrumented.sites.is_empty()
    }

    /// What to tell the user, if a source in a language with probes did not take them all.
    pub fn shortfall(&self) -> Option<String> {
        if !cfg!(feature = "analysis") || !runtime::fits(&self.problem, &self.source) {
            return None;
        }
        let seen = match self.lesser {
            [Detail::Branches, ..] => return None,
            [] => "answers",
            _ => "branches and answers",
        };
        Some(format!(
            "`{}` does not build or run the same with probes in it, so only its {seen} guide the search",
            self.source.name
        ))
    }

    /// Whether a run costs a fork of a compiled program. The language decides, never a clock.
    pub fn runs_are_cheap(&self) -> bool {
        self.batches.has_loop && self.source.syntax() != Syntax::Python
    }

    /// Whether many inputs share one start of the program.
    pub fn runs_in_batches(&self) -> bool {
        self.batches.has_loop
    }

    /// The source's whole numbers, sorted.
    pub fn constants(&self) -> &[i128] {
        &self.instrumented.constants
    }

    /// The source's strings and characters, other than formats, sorted.
    pub fn strings(&self) -> &[Vec<u8>] {
        &self.instrumented.strings
    }

    pub fn mutants(&self) -> &[MutantSite] {
        &self.mutants
    }

    /// Runs on all of the context's cores. The traces are in order, and the same for any number of them.
    pub fn run(&self, cx: &Context, runs: &[ProbeRun], max_steps: u64) -> Result<Vec<Trace>> {
        let mutant = |run: &ProbeRun| run.mutant.map(|number| self.mutants[number as usize]);
        let requests: Vec<_> = runs.iter().map(|run| (run.input, mutant(run))).collect();
        let sites = &self.instrumented.sites;
        self.batches.run(cx, &requests, max_steps, |record| {
            Trace::new(&record, sites)
        })
    }

    /// Whole outputs for the first of `inputs`: one at least, and as many as run in about half a second.
    pub fn first_outputs(&self, cx: &Context, inputs: &[&[u8]]) -> Result<Vec<Record>> {
        let requests: Vec<_> = inputs.iter().map(|&input| (input, None)).collect();
        let (started, mut records) = (Instant::now(), self.batches.run_first(cx, &requests)?);
        while !self.batches.has_loop
            && records.len() < inputs.len()
            && started.elapsed() < SHORT_WHILE
        {
            records.extend(self.batches.run_first(cx, &requests[records.len()..])?);
        }
        Ok(records)
    }
}

fn ordinary(cx: &Context, problem: &Problem, source: &Source) -> Result<Batches> {
    let build = judge::build(cx, problem, source, false)?;
    let program = judge::expect_built(build, "the program", &source.name)?;
    Ok(Batches::new(problem, program, false))
}

fn instrument(source: &Source, detail: Detail) -> Option<Instrumented> {
    // Rust's loop is started from `main`, which takes a parser to find.
    #[cfg(feature = "analysis")]
    if detail != Detail::Nothing || source.syntax() == Syntax::Rust {
        return instrument::instrument(source.syntax(), source.main_text(), detail);
    }
    (detail == Detail::Nothing).then(|| Instrumented {
        text: source.main_text().into(),
        ..Instrumented::default()
    })
}
