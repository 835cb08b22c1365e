//! Tries fresh inputs on all cores until one fails or the time is up.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::input_tester::{self, Comparison, InputTester, Programs};
use super::size_schedule::SizeSchedule;
use super::{Counterexample, shrink};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Event, Limits, Verdict};
use crate::base::rng::Rng;
use crate::base::threads::{in_parallel, lock};
use crate::judge::{Context, Run, Runner};
use crate::language::Program;
use crate::problem::Problem;
use crate::spec::Spec;

/// With the iteration, names the numbers that a seed gives. A change would make seeds find other inputs.
const RANDOM_STREAM: &str = "stress";
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// With nothing to shrink by, how long to look for a smaller failure after the first.
const SEARCH_AFTER_FIND: Duration = Duration::from_secs(1);

/// How long to search. Shrinking a find may take longer.
#[derive(Clone, Copy, Debug)]
pub struct SearchOptions {
    pub seed: u64,
    pub time: Duration,
    pub iterations: Option<u64>,
}

#[derive(Debug)]
pub struct StressResult {
    pub seed: u64,
    /// How many inputs the solution ran on, up to the one found.
    pub iterations: u64,
    pub elapsed: Duration,
    /// The largest size tried, if a spec tells sizes.
    pub largest_size: Option<u64>,
    /// What a slow reference kept from being tried.
    pub limitation: Option<String>,
    pub found: Option<Counterexample>,
}

#[derive(Clone, Copy)]
pub enum Inputs<'a> {
    Spec(&'a Spec),
    /// A program that takes a seed; a spec, if there is one, checks and shrinks what it prints.
    Generator(&'a Program, Option<&'a Spec>),
}

impl<'a> Inputs<'a> {
    fn spec(self) -> Option<&'a Spec> {
        match self {
            Self::Spec(spec) => Some(spec),
            Self::Generator(_, spec) => spec,
        }
    }
}

/// Stress-tests `solution` on inputs from `spec`, checked as the problem checks its own.
pub fn hunt(
    cx: &Context,
    problem: &Problem,
    spec: &Spec,
    solution: &Program,
    reference: &Program,
    plan: &SearchOptions,
) -> Result<StressResult> {
    search(
        cx,
        &Programs::new(problem, solution, Some(reference)),
        Inputs::Spec(spec),
        plan,
    )
}

pub fn search(
    cx: &Context,
    programs: &Programs,
    inputs: Inputs,
    plan: &SearchOptions,
) -> Result<StressResult> {
    let started = Instant::now();
    let state = Mutex::new(State {
        schedule: SizeSchedule::new(inputs.spec().map(Spec::shapes).unwrap_or_default()),
        next: 0,
        end: plan.iterations.unwrap_or(u64::MAX),
        deadline: started + plan.time,
        judged: 0,
        largest_size: None,
        found: None,
        error: None,
    });
    let search = Search {
        cx,
        inputs,
        seed: plan.seed,
        state,
    };
    cx.stage("searching", plan.iterations.unwrap_or(0) as usize);
    let set_up = || {
        let generator = match inputs {
            Inputs::Generator(program, _) => {
                let problem = programs.problem;
                let output_bytes = problem
                    .jury_limits
                    .output_bytes
                    .max(problem.limits.output_bytes);
                Some(Runner::new(
                    cx,
                    program,
                    Limits {
                        output_bytes,
                        ..problem.jury_limits
                    },
                )?)
            }
            Inputs::Spec(_) => None,
        };
        Ok((InputTester::new(cx, programs)?, generator))
    };
    in_parallel(
        cx.jobs,
        &vec![(); cx.jobs],
        set_up,
        |(tester, generator), ()| {
            search.work(tester, generator.as_mut());
            Ok(())
        },
    )?;

    let state = search
        .state
        .into_inner()
        .unwrap_or_else(PoisonError::into_inner);
    let first_found = state
        .found
        .as_ref()
        .map_or(u64::MAX, |&(iteration, _)| iteration);
    if let Some((_, error)) = state
        .error
        .filter(|&(iteration, _)| iteration < first_found)
    {
        return Err(error);
    }
    let mut found = state.found.map(|(_, found)| found);
    if let Some(spec) = inputs.spec() {
        found = found
            .map(|found| shrink::shrink(cx, programs, spec, found, SHRINK_TIME))
            .transpose()?;
    }
    if found.is_none() && state.judged == 0 {
        return Err(Diagnostic::judge("the reference finished on no input")
            .fix("give a faster one, or smaller inputs"));
    }
    Ok(StressResult {
        seed: plan.seed,
        iterations: if inputs.spec().is_some() {
            state.judged.min(first_found.saturating_add(1))
        } else {
            state.judged
        },
        elapsed: started.elapsed(),
        largest_size: state.largest_size,
        limitation: state.schedule.limitation(),
        found,
    })
}

struct Search<'a> {
    cx: &'a Context,
    inputs: Inputs<'a>,
    seed: u64,
    state: Mutex<State>,
}

struct State {
    schedule: SizeSchedule,
    next: u64,
    end: u64,
    deadline: Instant,
    judged: u64,
    largest_size: Option<u64>,
    /// Each with its iteration: the earliest counts, whichever core met it.
    found: Option<(u64, Counterexample)>,
    error: Option<(u64, Diagnostic)>,
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn work(&self, tester: &mut InputTester, mut generator: Option<&mut Runner>) {
        while let Some(iteration) = self.take() {
            let outcome = match (self.inputs, generator.as_deref_mut()) {
                (Inputs::Spec(spec), _) => self.try_drawn(spec, iteration, tester),
                (_, Some(generator)) => self.try_generated(generator, iteration, tester),
                (_, None) => return,
            };
            self.cx.emit(Event::Step);
            if let Err(error) = outcome {
                let mut state = self.state();
                state.end = 0;
                if state
                    .error
                    .as_ref()
                    .is_none_or(|&(earlier, _)| iteration < earlier)
                {
                    state.error = Some((iteration, error));
                }
            }
        }
    }

    fn take(&self) -> Option<u64> {
        let mut state = self.state();
        let open = state.next < state.end && (state.next == 0 || Instant::now() < state.deadline);
        if !open {
            return None;
        }
        state.next += 1;
        Some(state.next - 1)
    }

    fn try_drawn(&self, spec: &Spec, iteration: u64, tester: &mut InputTester) -> Result<()> {
        let mut rng = Rng::new(self.seed, &format!("{RANDOM_STREAM} {iteration}"));
        let step = self.state().schedule.step(iteration, &mut rng);
        let instance = spec.draw(&step.draw_request(), &mut rng)?;
        let input = instance.to_bytes();
        match tester.compare(&input)? {
            Comparison::Passed { reference_time } => {
                let mut state = self.state();
                state.judged += 1;
                state.largest_size = state.largest_size.max(Some(instance.size()));
                state.schedule.reference_took(step, reference_time);
            }
            Comparison::Failed(found) => self.note_failure(iteration, *found),
            Comparison::ReferenceFailed(run) => {
                let overwhelmed = matches!(
                    run.fault,
                    Some((Verdict::TimeLimit | Verdict::MemoryLimit, _))
                );
                if !(overwhelmed && self.state().schedule.step_back(step)) {
                    return self.blame_reference(run, &input);
                }
            }
        }
        Ok(())
    }

    fn try_generated(
        &self,
        generator: &mut Runner,
        iteration: u64,
        tester: &mut InputTester,
    ) -> Result<()> {
        let seed = self.seed.wrapping_add(iteration).to_string();
        generator
            .run(None, std::slice::from_ref(&seed))?
            .or_blame("the generator", &format!("seed {seed}"))?;
        let input = input_tester::read(generator.output(), u64::MAX)?;
        if input.trim_ascii().is_empty() {
            return Err(Diagnostic::judge(format!(
                "the generator printed nothing for seed {seed}"
            ))
            .fix("it gets the seed as its one argument, and prints the input on stdout"));
        }
        let input = match self.inputs.spec() {
            Some(spec) => self.validated(spec, &input, &seed)?,
            None => input,
        };
        match tester.compare(&input)? {
            Comparison::Passed { .. } => self.state().judged += 1,
            Comparison::Failed(found) => self.note_failure(iteration, *found),
            Comparison::ReferenceFailed(run) => return self.blame_reference(run, &input),
        }
        Ok(())
    }

    /// A generator's input as the spec would write it. Stray spaces are forgiven; broken rules are not.
    fn validated(&self, spec: &Spec, input: &[u8], seed: &str) -> Result<Vec<u8>> {
        let tidied = || {
            let lines = input.trim_ascii_end().split(|&byte| byte == b'\n');
            lines
                .flat_map(|line| [line.trim_ascii_end(), b"\n"])
                .flatten()
                .copied()
                .collect::<Vec<u8>>()
        };
        spec.read(input)
            .or_else(|_| spec.read(&tidied()))
            .map(|instance| instance.to_bytes())
            .map_err(|error| {
                let blame = Diagnostic::judge(format!(
                    "the generator printed an invalid input for seed {seed}"
                ));
                input_tester::with_input(&self.cx.cache, blame.cause(error.brief()), input)
            })
    }

    fn note_failure(&self, iteration: u64, found: Counterexample) {
        let shrinkable = self.inputs.spec().is_some();
        let rank = |iteration, found: &Counterexample| {
            (if shrinkable { 0 } else { found.input.len() }, iteration)
        };
        let mut state = self.state();
        state.judged += 1;
        if shrinkable {
            state.end = 0;
        }
        state.deadline = state.deadline.min(Instant::now() + SEARCH_AFTER_FIND);
        if state
            .found
            .as_ref()
            .is_none_or(|(earlier, best)| rank(iteration, &found) < rank(*earlier, best))
        {
            state.found = Some((iteration, found));
        }
    }

    fn blame_reference(&self, run: Run, input: &[u8]) -> Result<()> {
        let blame = run.or_blame("the reference", "an input").map(drop);
        blame.map_err(|error| input_tester::with_input(&self.cx.cache, error, input))
    }
}
