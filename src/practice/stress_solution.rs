//! Stress-tests a contestant's solution: gathers the problem, the spec and the programs, then searches.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::rng;
use crate::judge::{self, Context};
use crate::language::{Build, Program, Source, SourceOptions};
use crate::problem::{self, Problem};
use crate::search::hunt::{HuntOptions, Hunter};
use crate::search::stress::{
    self, Counterexample, Inputs, Programs, SearchOptions, StressResult, saved_cases,
};
use crate::search::validity;
use crate::spec::Spec;
use crate::testset::call_examples::CallExamples;
use crate::testset::prepare::{self, Overrides};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const NO_DEADLINE: Duration = Duration::from_secs(365 * 24 * 3600);
/// A fresh seed stays below this, so that a generator may read it as an `int`.
const FRESH_SEEDS: u64 = 1_000_000_000;

pub struct StressRequest<'a> {
    pub locator: Option<&'a str>,
    /// Its seed is the search's, and its reference replaces the problem's.
    pub overrides: Overrides,
    pub source: &'a Source,
    pub sanitize: bool,
    /// In place of the problem's own.
    pub spec: Option<Spec>,
    pub is_spec_drafted: bool,
    pub generator: Option<&'a Path>,
    /// How the reference and the generator are read.
    pub source_options: SourceOptions,
    pub time: Option<Duration>,
    pub iterations: Option<u64>,
}

pub enum StressOutcome {
    CompileError {
        seed: u64,
        message: String,
    },
    Searched {
        problem: Box<Problem>,
        result: Box<StressResult>,
    },
}

impl StressRequest<'_> {
    pub fn run(&self, cx: &Context) -> Result<StressOutcome> {
        let problem = self.open_problem(cx)?;
        let spec = match (&self.spec, &problem.spec) {
            (Some(spec), _) => Some(spec.clone()),
            (None, path) => path.as_deref().map(Spec::load).transpose()?,
        };
        if spec.is_none() && self.generator.is_none() {
            return Err(nothing_to_draw_from());
        }
        let reference_source = self.read(cx, self.overrides.reference.as_deref())?;
        let generator = self.read(cx, self.generator)?;

        cx.stage("compiling", 0);
        let (solution, others) = std::thread::scope(|scope| {
            let solution = scope.spawn(|| judge::build(cx, &problem, self.source, self.sanitize));
            let others =
                build_reference_and_generator(cx, &problem, reference_source.clone(), generator);
            let solution = solution
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            (solution, others)
        });
        let options = self.search_options();
        let solution = match solution? {
            Build::Built(program) => program,
            Build::Failed(message) => {
                return Ok(StressOutcome::CompileError {
                    seed: options.seed,
                    message,
                });
            }
        };
        let (reference, generator) = others?;
        let spec = spec
            .map(|spec| validity::restrict(cx, &problem, spec, reference.as_ref()))
            .transpose()?;

        let examples = CallExamples::of(&problem, self.source)?.filter(|_| spec.is_some());
        let programs = Programs {
            checks_output: reference.is_some() || self.needs_no_answers(&problem),
            interface: examples.map(|examples| Arc::new(examples.interface)),
            ..Programs::new(&problem, &solution, reference.as_ref())
        };
        if problem.compares() {
            prepare::vet_flags(cx, &programs.checker_args)?;
        }
        let inputs = match (&generator, &spec) {
            (Some(generator), spec) => Inputs::Generator(generator, spec.as_ref()),
            (None, Some(spec)) => Inputs::Spec(spec),
            (None, None) => return Err(nothing_to_draw_from()),
        };
        let reference_source = match reference_source {
            // Batch runs and probes are built without sanitizers.
            _ if self.sanitize || reference.is_none() => None,
            Some(source) => Some(source),
            None => Some(stress::reference_source(cx, &problem)?),
        };
        let mut result = self.search(cx, &programs, inputs, reference_source.as_ref(), options)?;
        if let Some(found) = &mut result.found {
            found.input = programs.given(&found.input)?.into_owned();
        }
        if result.found.is_none()
            && reference_source.is_some_and(|source| source.main_text() == self.source.main_text())
        {
            result
                .doubts
                .push("the solution and the reference are the same code".into());
        }
        Ok(StressOutcome::Searched {
            problem: problem.into(),
            result: result.into(),
        })
    }

    /// Whether outputs can be judged with no reference. A package's checker may well read the answer.
    fn needs_no_answers(&self, problem: &Problem) -> bool {
        !Programs::need_answers(problem) || self.overrides.checkers.checker.is_some()
    }

    /// Draws inputs of rising size, then the largest if no reference could follow, and then hunts.
    fn search(
        &self,
        cx: &Context,
        programs: &Programs,
        inputs: Inputs,
        reference: Option<&Source>,
        options: SearchOptions,
    ) -> Result<StressResult> {
        // A count of inputs asks for plain draws, whose number means the same for every program.
        let timed_spec = match inputs {
            Inputs::Spec(spec) if self.iterations.is_none() => Some(spec),
            _ => None,
        };
        let is_alone = programs.reference.is_none() && Programs::need_answers(programs.problem);
        // Probes would be given the arguments as they are drawn.
        let will_hunt = reference.is_some() && programs.interface.is_none();
        let is_halved = timed_spec.is_some() && (will_hunt || is_alone);
        let quarter = options.time / 4;
        let drawing = SearchOptions {
            time: options.time / if is_halved { 2 } else { 1 },
            spared_if_slow: quarter * u32::from(timed_spec.is_some() && !is_halved),
            sources: reference.map(|source| [self.source, source]),
            trusts_reference: self.is_spec_drafted && programs.interface.is_some(),
            ..options
        };
        let mut result = stress::search(cx, programs, inputs, &drawing)?;
        let Some(spec) = timed_spec.filter(|_| result.found.is_none()) else {
            return Ok(result);
        };
        if is_alone || result.limitation.is_some() {
            let large = SearchOptions {
                time: if is_alone { drawing.time } else { quarter },
                ..drawing
            };
            stress::search_large_inputs(cx, programs, spec, &large, &mut result)?;
        }
        if will_hunt && result.found.is_none() {
            let time = options.time.saturating_sub(result.elapsed);
            let hunter = || Hunter::with(cx, programs.problem, spec.clone(), reference.cloned());
            self.go_on_hunting(cx, hunter, time, &mut result)?;
        }
        Ok(result)
    }

    /// Spends `time` more on a search that the programs' own branches guide.
    fn go_on_hunting(
        &self,
        cx: &Context,
        hunter: impl FnOnce() -> Result<Hunter>,
        time: Duration,
        result: &mut StressResult,
    ) -> Result<()> {
        let Some(max_size) = result.affordable_size.filter(|_| !time.is_zero()) else {
            return Ok(());
        };
        let started = Instant::now();
        let options = HuntOptions {
            max_size,
            ..HuntOptions::new(result.seed, time)
        };
        let hunted = hunter()?.hunt(cx, self.source, &options)?;
        if let Some(failure) = hunted.jury_failure.filter(|_| hunted.found.is_none()) {
            return Err(failure);
        }
        result.guided = hunted.inputs;
        result.elapsed += started.elapsed();
        if hunted.found.is_some() {
            result.doubts.clear();
        }
        result.found = hunted.found;
        Ok(())
    }

    /// Whether a find can be judged again as a case of the problem, which takes tests.
    pub fn saves_with_problem(&self, problem: &Problem) -> bool {
        let has_tests = !problem.tests.is_empty() || problem.spec.is_some();
        let has_own_reference =
            self.overrides.reference.is_none() && !problem.references.is_empty();
        self.locator.is_some() && (has_tests || has_own_reference)
    }

    /// Saves a case where `judge` will find it for the source at `source_path`. Gives the input's path.
    pub fn save(
        &self,
        cx: &Context,
        problem: &Problem,
        source_path: &Path,
        found: &Counterexample,
    ) -> Result<PathBuf> {
        let folder = match &self.overrides.reference {
            Some(path) if !self.saves_with_problem(problem) => {
                let reference = cx.toolchain.read(path, &self.source_options)?;
                saved_cases::folder_for_pair(source_path, path, &reference)?
            }
            _ => saved_cases::folder_for_problem(problem)?,
        };
        saved_cases::save(&folder, found)
    }

    fn read(&self, cx: &Context, path: Option<&Path>) -> Result<Option<Source>> {
        path.map(|path| cx.toolchain.read(path, &self.source_options))
            .transpose()
    }

    fn search_options(&self) -> SearchOptions<'static> {
        let default_time = if self.iterations.is_some() {
            NO_DEADLINE
        } else {
            DEFAULT_TIME
        };
        SearchOptions {
            seed: self
                .overrides
                .seed
                .unwrap_or_else(|| rng::fresh_seed() % FRESH_SEEDS),
            time: self.time.unwrap_or(default_time),
            iterations: self.iterations,
            sources: None,
            spared_if_slow: Duration::ZERO,
            above_size: None,
            trusts_reference: false,
        }
    }

    /// The problem without its generated tests, unless they are needed to derive its time limit.
    fn open_problem(&self, cx: &Context) -> Result<Problem> {
        let overrides = &self.overrides;
        let mut problem = match self.locator {
            Some(locator) => {
                let with_own_seed = Overrides {
                    seed: None,
                    ..overrides.clone()
                };
                prepare::timed(cx, prepare::open(cx, locator, overrides)?, &with_own_seed)?
            }
            None => {
                let mut problem = problem::empty_problem("stress");
                overrides.apply(&mut problem)?;
                problem
            }
        };
        if self.sanitize {
            prepare::allow_for_sanitizers(cx, self.source, &mut problem.limits);
        }
        Ok(problem)
    }
}

fn nothing_to_draw_from() -> Diagnostic {
    Diagnostic::input("there is nothing to make inputs from").fix(
        "describe them, as in --input 'n: 1..100; a[n]: 1..1e9', or give a generator with --gen",
    )
}

fn build_reference_and_generator(
    cx: &Context,
    problem: &Problem,
    reference: Option<Source>,
    generator: Option<Source>,
) -> Result<(Option<Program>, Option<Program>)> {
    let build = |role: &str, problem: &Problem, source: &Source| {
        judge::expect_built(
            judge::build(cx, problem, source, false)?,
            role,
            &source.name,
        )
    };
    let reference = match reference {
        _ if !Programs::need_answers(problem) => None,
        Some(source) => Some(build("the reference", problem, &source)?),
        None if problem.references.is_empty() => None,
        None => Some(judge::build_reference(cx, problem)?),
    };
    let generator = match generator {
        Some(source) => Some(build(
            "the generator",
            &problem::empty_problem("generator"),
            &source,
        )?),
        None => None,
    };
    Ok((reference, generator))
}
