//! Tries fresh inputs on all cores until one fails or the time is up.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use super::evidence::{ANSWER_BYTES, Evidence};
use super::input_tester::{self, Comparison, InputTester, Programs};
use super::screen::Screen;
use super::size_schedule::{SizeSchedule, Step};
use super::{Counterexample, shrink};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Event, Limits};
use crate::base::rng::Rng;
use crate::base::threads::{in_parallel, lock};
use crate::judge::{Context, Run, Runner};
use crate::language::{Program, Source};
use crate::spec::Spec;

/// With the iteration, names the numbers that a seed gives. A change would make seeds find other inputs.
const RANDOM_STREAM: &str = "stress";
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// With nothing to shrink by, how long to look for a smaller failure after the first.
const SEARCH_AFTER_FIND: Duration = Duration::from_secs(1);

const CRASHES_BEFORE_BLAME: u64 = 60;

/// These get ordinary runs: most bugs show before a second build would be ready, and the
/// schedule learns from each what the reference can take.
const UNSCREENED: u64 = 220;
/// What a thread draws for one batch at most.
const BATCH_INPUTS: usize = 200;
const BATCH_BYTES: usize = 1 << 20;
const BATCH_DRAWING_TIME: Duration = Duration::from_millis(500);

/// How long to search. Shrinking a find may take longer.
#[derive(Clone, Copy)]
pub struct SearchOptions<'a> {
    pub seed: u64,
    pub time: Duration,
    pub iterations: Option<u64>,
    /// The solution's and the reference's, if batch runs may screen the inputs.
    pub sources: Option<[&'a Source; 2]>,
    /// How much sooner to stop if a slow reference holds the sizes back.
    pub spared_if_slow: Duration,
    /// Draws only inputs above this size, and mostly the largest.
    pub above_size: Option<u64>,
    /// Takes an input on which the reference crashes for one that breaks a rule that the spec lacks.
    pub trusts_reference: bool,
}

#[derive(Debug)]
pub struct StressResult {
    pub seed: u64,
    /// How many inputs the solution ran on, up to the one found.
    pub iterations: u64,
    /// How many of those differed from each other.
    pub distinct: u64,
    /// How many more a guided search then tried.
    pub guided: u64,
    pub elapsed: Duration,
    /// The largest size tried, if a spec tells sizes.
    pub largest_size: Option<u64>,
    /// What a slow reference kept from being tried.
    pub limitation: Option<String>,
    /// The largest size that the reference proved fit for, with values of any size.
    pub affordable_size: Option<u64>,
    /// How many inputs were left out because the reference crashed.
    pub left_out: u64,
    /// Whether anything checked the outputs.
    pub is_checked: bool,
    /// How many inputs the solution then ran on alone, and the largest size among them.
    pub beyond_reference: Option<(u64, u64)>,
    /// Whether the input that was found comes with no answer to check a mended solution by.
    pub is_find_unanswered: bool,
    /// Why finding nothing may prove nothing.
    pub doubts: Vec<String>,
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

pub fn search(
    cx: &Context,
    programs: &Programs,
    inputs: Inputs,
    plan: &SearchOptions,
) -> Result<StressResult> {
    let started = Instant::now();
    let state = Mutex::new(State {
        schedule: SizeSchedule::new(inputs.spec().map(Spec::shapes).unwrap_or_default())
            .above(plan.above_size),
        next: 0,
        left_out: 0,
        end: plan.iterations.unwrap_or(u64::MAX),
        deadline: started + plan.time,
        evidence: Evidence::default(),
        is_screen_begun: false,
        largest_size: None,
        found: None,
        error: None,
    });
    let search = Search {
        cx,
        inputs,
        programs,
        plan,
        screen: OnceLock::new(),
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
    if found.is_none() && state.evidence.runs == 0 {
        return Err(Diagnostic::judge("the reference finished on no input")
            .fix("give a faster one, or smaller inputs"));
    }
    let iterations = match inputs.spec() {
        Some(_) => state.evidence.runs.min(first_found.saturating_add(1)),
        None => state.evidence.runs,
    };
    let doubts = match found {
        Some(_) => Vec::new(),
        None => state
            .evidence
            .doubts(matches!(inputs, Inputs::Generator(..))),
    };
    Ok(StressResult {
        seed: plan.seed,
        iterations,
        distinct: state.evidence.distinct.min(iterations),
        guided: 0,
        elapsed: started.elapsed(),
        largest_size: state.largest_size,
        limitation: state.schedule.limitation(),
        affordable_size: state.schedule.affordable_size(),
        left_out: state.left_out,
        is_checked: programs.checks_output,
        beyond_reference: None,
        is_find_unanswered: !programs.checks_output,
        doubts,
        found,
    })
}

struct Search<'a> {
    cx: &'a Context,
    inputs: Inputs<'a>,
    programs: &'a Programs<'a>,
    plan: &'a SearchOptions<'a>,
    screen: OnceLock<Screen>,
    state: Mutex<State>,
}

struct State {
    schedule: SizeSchedule,
    next: u64,
    left_out: u64,
    /// No iteration from this one on is needed.
    end: u64,
    deadline: Instant,
    evidence: Evidence,
    is_screen_begun: bool,
    largest_size: Option<u64>,
    /// Each with its iteration: the earliest counts, whichever core met it.
    found: Option<(u64, Counterexample)>,
    error: Option<(u64, Diagnostic)>,
}

/// The input of one iteration.
struct Case {
    iteration: u64,
    input: Vec<u8>,
    /// If a spec gave it: what was asked for, and the size that came of it.
    drawn: Option<(Step, u64)>,
}

impl Search<'_> {
    fn state(&self) -> MutexGuard<'_, State> {
        lock(&self.state)
    }

    fn work(&self, tester: &mut InputTester, mut generator: Option<&mut Runner>) {
        loop {
            let (mut cases, mut bytes) = (Vec::new(), 0);
            let wanted = self.screen.get().map_or(1, |_| BATCH_INPUTS);
            let started = Instant::now();
            while cases.len() < wanted
                && bytes < BATCH_BYTES
                && (cases.is_empty() || started.elapsed() < BATCH_DRAWING_TIME)
                && let Some(iteration) = self.take()
            {
                match self.case(iteration, generator.as_deref_mut()) {
                    Ok(case) => {
                        bytes += case.input.len();
                        cases.push(case);
                    }
                    Err(error) => self.note_error(iteration, error),
                }
            }
            let Some(first) = cases.first() else {
                return;
            };
            if let Err(error) = self
                .try_cases(&cases, tester)
                .and_then(|()| self.begin_screen(first))
            {
                self.note_error(first.iteration, error);
            }
        }
    }

    fn take(&self) -> Option<u64> {
        let mut state = self.state();
        let spared = self.plan.spared_if_slow * u32::from(state.schedule.is_held_back());
        let has_time = state.next == 0 || Instant::now() + spared < state.deadline;
        let open = state.next < state.end && has_time;
        if !open {
            return None;
        }
        state.next += 1;
        Some(state.next - 1)
    }

    /// Builds the screen once it will pay. The other threads go on meanwhile.
    fn begin_screen(&self, case: &Case) -> Result<()> {
        let mut state = self.state();
        let will_pay = state.next >= UNSCREENED
            && state.end.saturating_sub(state.next) >= UNSCREENED
            && Instant::now() + SEARCH_AFTER_FIND < state.deadline;
        let Some(sources) = self
            .plan
            .sources
            .filter(|_| will_pay && !state.is_screen_begun)
        else {
            return Ok(());
        };
        state.is_screen_begun = true;
        drop(state);
        let input = self.programs.given(&case.input)?;
        if let Some(screen) = Screen::build(self.cx, self.programs, sources, &input)? {
            _ = self.screen.set(screen);
        }
        Ok(())
    }

    fn case(&self, iteration: u64, generator: Option<&mut Runner>) -> Result<Case> {
        let (input, drawn) = match (generator, self.inputs.spec()) {
            (Some(generator), _) => (self.generated(generator, iteration)?, None),
            (None, Some(spec)) => {
                let mut rng = Rng::new(self.plan.seed, &format!("{RANDOM_STREAM} {iteration}"));
                let step = self.state().schedule.step(iteration, &mut rng);
                let instance = spec.draw(&step.draw_request(), &mut rng)?;
                (instance.to_bytes(), Some((step, instance.size())))
            }
            (None, None) => return Err(Diagnostic::judge("the generator was not started")),
        };
        Ok(Case {
            iteration,
            input,
            drawn,
        })
    }

    /// The first case always gets an ordinary run, in case a fault shows only in that build.
    fn try_cases(&self, cases: &[Case], tester: &mut InputTester) -> Result<()> {
        let mut cleared = vec![None].into_iter();
        for (index, case) in cases.iter().enumerate() {
            let state = self.state();
            if case.iteration >= state.end || (index > 0 && Instant::now() > state.deadline) {
                break;
            }
            drop(state);
            if let Some(screen) = self.screen.get().filter(|_| cleared.len() == 0) {
                let given = cases[index..]
                    .iter()
                    .map(|case| self.programs.given(&case.input));
                let given: Vec<_> = given.collect::<Result<_>>()?;
                let inputs = Vec::from_iter(given.iter().map(|input| &input[..]));
                cleared = screen.clear(self.cx, &inputs)?.into_iter();
            }
            match cleared.next().flatten() {
                Some(cleared) => {
                    self.note_pass(case, cleared.reference_time, Some(&cleared.output))
                }
                None => {
                    if let Err(error) = self.try_ordinarily(case, tester) {
                        self.note_error(case.iteration, error);
                    }
                }
            }
            self.cx.emit(Event::Step);
        }
        Ok(())
    }

    fn try_ordinarily(&self, case: &Case, tester: &mut InputTester) -> Result<()> {
        match tester.compare(&case.input)? {
            Comparison::Passed { reference_time } => {
                let read = |_| input_tester::read(tester.test_runner.output(), ANSWER_BYTES as u64);
                let output = self.programs.reference.map(read).transpose()?;
                self.note_pass(case, reference_time, output.as_deref());
            }
            Comparison::Failed(found) => self.note_failure(case.iteration, *found),
            Comparison::ReferenceFailed(run) if self.leaves_out(&run) => {}
            Comparison::ReferenceFailed(run) => {
                let step_back = |(step, _)| self.state().schedule.step_back(step);
                if !(input_tester::is_overwhelmed(&run) && case.drawn.is_some_and(step_back)) {
                    return self.blame_reference(run, &case.input);
                }
            }
        }
        Ok(())
    }

    /// A reference that has crashed again and again, and never answered, is just broken.
    fn leaves_out(&self, run: &Run) -> bool {
        let mut state = self.state();
        let may_be_sound = state.evidence.runs > 0 || state.left_out < CRASHES_BEFORE_BLAME;
        let is_left_out =
            self.plan.trusts_reference && may_be_sound && !input_tester::is_overwhelmed(run);
        state.left_out += u64::from(is_left_out);
        is_left_out
    }

    fn generated(&self, generator: &mut Runner, iteration: u64) -> Result<Vec<u8>> {
        let seed = self.plan.seed.wrapping_add(iteration).to_string();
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
        match self.inputs.spec() {
            Some(spec) => self.validated(spec, &input, &seed),
            None => Ok(input),
        }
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

    fn note_pass(&self, case: &Case, reference_time: Duration, output: Option<&[u8]>) {
        let mut state = self.state();
        state.evidence.note_input(&case.input);
        if let Some(output) = output {
            state.evidence.note_answer(output);
        }
        if let Some((step, size)) = case.drawn {
            state.largest_size = state.largest_size.max(Some(size));
            state.schedule.reference_took(step, reference_time);
        }
    }

    fn note_error(&self, iteration: u64, error: Diagnostic) {
        let mut state = self.state();
        state.end = state.end.min(iteration);
        if state
            .error
            .as_ref()
            .is_none_or(|&(earlier, _)| iteration < earlier)
        {
            state.error = Some((iteration, error));
        }
    }

    fn note_failure(&self, iteration: u64, found: Counterexample) {
        let shrinkable = self.inputs.spec().is_some();
        let rank = |iteration, found: &Counterexample| {
            (if shrinkable { 0 } else { found.input.len() }, iteration)
        };
        let mut state = self.state();
        state.evidence.note_input(&found.input);
        if shrinkable {
            state.end = state.end.min(iteration);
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
        let input = &*self.programs.given(input)?;
        let blame = run.or_blame("the reference", "an input").map(drop);
        blame.map_err(|error| input_tester::with_input(&self.cx.cache, error, input))
    }
}
