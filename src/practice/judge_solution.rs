//! Judges a contestant's solution: saved cases first, a failure shrunk, the attempt remembered.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use super::{hints, history, unanswered};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Judgement, TestResult, Verdict};
use crate::judge::compare::Rules;
use crate::judge::{Context, Options, Recording, Streams};
use crate::language::Source;
use crate::problem::{Origin, Package, Problem, Test};
use crate::search::hunt::{HuntOptions, HuntResult, Hunter};
use crate::search::stress::{self, Counterexample, saved_cases};
use crate::testset::prepare::{self, Overrides};

const SHRINK_TIME: Duration = Duration::from_secs(2);

pub struct JudgeRequest<'a> {
    pub locator: &'a str,
    pub overrides: Overrides,
    pub source_path: &'a Path,
    pub source: &'a Source,
    pub options: Options,
    /// Whether to look for a smaller input than the test that failed.
    pub shrink: bool,
    /// How long to hunt a solution that passes.
    pub hunt: Option<Duration>,
    /// Whether to keep what the solution read and wrote on every test.
    pub verbose: bool,
}

pub struct JudgedSolution {
    pub judgement: Judgement,
    pub shrunk: Option<Counterexample>,
    pub hunt: Option<HuntResult>,
    pub problem_has_spec: bool,
    /// The judged tests at length, if that was asked for.
    pub shown: Vec<ShownTest>,
    /// The inputs that ran well but have no answer.
    pub unchecked: Vec<ShownTest>,
    pub hints: Vec<String>,
}

pub struct ShownTest {
    pub result: TestResult,
    pub streams: Streams,
}

impl JudgedSolution {
    /// Whether there is no verdict, since no input that ran has an answer.
    pub fn has_no_verdict(&self) -> bool {
        self.judgement.tests.is_empty() && !self.unchecked.is_empty()
    }
}

impl JudgeRequest<'_> {
    /// The problem, with its tests and the limits that this source runs under.
    pub fn problem(&self, cx: &Context) -> Result<Problem> {
        self.complete(cx, self.open(cx)?)
    }

    fn open(&self, cx: &Context) -> Result<Package> {
        // A missing compiler should be known before any test is generated.
        cx.toolchain.compiler_of(self.source)?;
        prepare::open(cx, self.locator, &self.overrides)
    }

    fn complete(&self, cx: &Context, package: Package) -> Result<Problem> {
        let mut package = prepare::complete(cx, package, &self.overrides)?;
        prepare::settle_time_limit(cx, &mut package)?;
        Ok(self.with_own_limits(cx, package.problem))
    }

    fn with_own_limits(&self, cx: &Context, mut problem: Problem) -> Problem {
        if self.options.sanitize {
            prepare::allow_for_sanitizers(cx, self.source, &mut problem.limits);
        }
        problem
    }

    /// The problem, and apart from it the inputs that have no answer.
    fn problem_and_unanswered(&self, cx: &Context) -> Result<(Problem, Vec<Test>)> {
        let mut package = self.open(cx)?;
        let inputs = unanswered::take_from(&mut package.problem);
        if package.problem.tests.is_empty() && !inputs.is_empty() {
            return Ok((self.with_own_limits(cx, package.problem), inputs));
        }
        Ok((self.complete(cx, package)?, inputs))
    }

    /// Judges the tests that were asked for, and runs the unanswered `inputs` that were.
    fn judge(
        &self,
        cx: &Context,
        problem: &Problem,
        mut inputs: Vec<Test>,
        recording: &Arc<Recording>,
    ) -> Result<(Judgement, Vec<ShownTest>)> {
        let mut options = self.options.clone();
        let is_choice = !options.only.is_empty();
        if is_choice {
            let is_answered = |name: &str| problem.tests.iter().any(|test| test.name == name);
            let means = |name: &String, input: &Test| {
                unanswered::is_named(input, name) && !is_answered(name)
            };
            inputs.retain(|input| options.only.iter().any(|name| means(name, input)));
            let only = &mut options.only;
            only.retain(|name| !inputs.iter().any(|input| means(name, input)));
        }
        let judge_tests = || {
            let cx = cx.recorded_by(recording);
            saved_cases::judge_with_cases(&cx, problem, self.source_path, self.source, &options)
        };
        if inputs.is_empty() {
            return Ok((judge_tests()?, Vec::new()));
        }
        let chose_only_inputs = is_choice && options.only.is_empty();
        let has_tests = !problem.tests.is_empty() && !chose_only_inputs;
        let judged = has_tests.then(judge_tests).transpose()?;
        let own_recording = Arc::new(Recording::new(true));
        let cx = cx.recorded_by(&own_recording);
        let ran = unanswered::run(&cx, problem, inputs, self.source, &options)?;
        let (judgement, unchecked) = unanswered::join(judged, ran);
        let mut unchecked = show(&unchecked, &own_recording);
        for test in &mut unchecked {
            test.streams.answer = None;
        }
        if self.verbose {
            recording.take_in(&own_recording);
        }
        Ok((judgement, unchecked))
    }

    fn hints(
        &self,
        problem: &Problem,
        judgement: &Judgement,
        recording: &Recording,
    ) -> Vec<String> {
        let uses_files = problem.input_file.is_some() || problem.output_file.is_some();
        let mut found = hints::for_source(self.source, judgement.verdict, uses_files);
        if self.source.is_command() && judgement.verdict == Verdict::RuntimeError {
            found.push(hints::COMMAND_VIEW.into());
        }
        let reads_values = Rules::parse(&problem.secret_args).is_ok_and(|it| it.reads_values());
        let failed = judgement
            .first_failure()
            .filter(|_| problem.compares() && !reads_values);
        if let Some(wrong) = failed.and_then(|test| recording.wrong_output(&test.name))
            && judgement.verdict == Verdict::WrongAnswer
        {
            found.extend(hints::for_layout(&wrong).map(String::from));
        }
        found
    }

    pub fn run(&self, cx: &Context) -> Result<JudgedSolution> {
        let (problem, inputs) = self.problem_and_unanswered(cx)?;
        if self.hunt.is_some() && self.source.is_outputs() {
            return Err(Diagnostic::input("output files can't be run on new inputs")
                .fix("leave out --hunt"));
        } else if self.hunt.is_some() {
            Hunter::check(&problem)?;
        }
        if self.source.is_command() && !problem.includes.is_empty() {
            cx.warn("the problem's included files are no part of what --command runs");
        }
        let recording = Arc::new(Recording::new(self.verbose));
        let (mut judgement, unchecked) = self.judge(cx, &problem, inputs, &recording)?;
        let ran_all_tests = self.options.only.is_empty();
        let mut shrunk = None;
        if self.shrink && ran_all_tests && !self.source.is_outputs() {
            // The verdict stands whatever becomes of this extra.
            match stress::shrink_failure(cx, &problem, self.source, &judgement, SHRINK_TIME) {
                Ok(found) => shrunk = found,
                Err(error) => cx.warn(&format!(
                    "the failing input could not be shrunk: {}",
                    error.brief()
                )),
            }
        }
        let mut hunt = None;
        if let Some(time) = self.hunt.filter(|_| judgement.verdict.is_accepted()) {
            let hunted = self.hunt(cx, &problem, time)?;
            if let Some(found) = &hunted.found {
                saved_cases::add_to_judgement(cx, &problem, found, &mut judgement)?;
                shrunk = Some(found.clone());
            }
            hunt = Some(hunted);
        }
        // A library problem is solved only on its own terms, and sanitizers loosen any problem's limits.
        let on_its_terms =
            problem.origin != Origin::Library || self.overrides == Overrides::default();
        if on_its_terms
            && ran_all_tests
            && !judgement.sanitized
            && !self.source.is_debug()
            && !problem.tests.is_empty()
            && judgement.verdict != Verdict::JudgeError
            && let Err(error) = history::record(self.locator, &problem, &judgement)
        {
            cx.warn(&error.brief());
        }
        Ok(JudgedSolution {
            shown: show(&judgement.tests, &recording),
            unchecked,
            hints: self.hints(&problem, &judgement, &recording),
            judgement,
            shrunk,
            hunt,
            problem_has_spec: problem.spec.is_some(),
        })
    }

    fn hunt(&self, cx: &Context, problem: &Problem, time: Duration) -> Result<HuntResult> {
        let options = HuntOptions {
            sanitize: true,
            ..HuntOptions::new(self.overrides.seed.unwrap_or_default(), time)
        };
        let mut hunted = Hunter::new(cx, problem)?.hunt(cx, self.source, &options)?;
        if self.options.sanitize && hunted.found.is_none() {
            hunted.found = hunted.undefined.take();
        }
        hunted.warn_of_jury_failure(cx);
        Ok(hunted)
    }
}

fn show(results: &[TestResult], recording: &Recording) -> Vec<ShownTest> {
    let with_streams = |result: &TestResult| {
        Some(ShownTest {
            streams: recording.streams(&result.name)?,
            result: result.clone(),
        })
    };
    results.iter().filter_map(with_streams).collect()
}
