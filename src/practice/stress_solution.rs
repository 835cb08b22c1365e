//! Stress-tests a contestant's solution: gathers the problem, the spec and the programs, then searches.

use std::path::{Path, PathBuf};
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

        let programs = Programs::new(&problem, &solution, reference.as_ref());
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
        // A count of inputs asks for plain draws, whose number means the same for every program.
        let will_hunt =
            reference_source.is_some() && generator.is_none() && self.iterations.is_none();
        let drawing = SearchOptions {
            time: options.time / if will_hunt { 2 } else { 1 },
            sources: reference_source
                .as_ref()
                .map(|source| [self.source, source]),
            ..options
        };
        let mut result = stress::search(cx, &programs, inputs, &drawing)?;
        if let Some(spec) = spec
            .as_ref()
            .filter(|_| will_hunt && result.found.is_none())
        {
            let time = options.time.saturating_sub(result.elapsed);
            let hunter = || Hunter::with(cx, &problem, spec.clone(), reference_source.clone());
            self.go_on_hunting(cx, hunter, time, &mut result)?;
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
        self.overrides.reference.is_none() || (self.locator.is_some() && has_tests)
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
            None if overrides.reference.is_none() => {
                return Err(
                    Diagnostic::input("there is nothing to compare the solution with")
                        .fix("name a problem before the source, or a reference with --ref"),
                );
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
