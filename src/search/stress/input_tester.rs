//! Runs the reference and then the solution on one input.

use std::borrow::Cow;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::Counterexample;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::{Limits, MIB, Verdict};
use crate::base::{files, text};
use crate::judge::{self, Context, Run, RunFile, Runner, TestRunner};
use crate::language::{Program, Source};
use crate::problem::{Problem, Test};
use crate::spec::calls::Interface;

/// A brute force is not held to the problem's limits.
const REFERENCE_TIME_MS: u64 = 3000;
const REFERENCE_MEMORY: u64 = 1024 * MIB;
/// An output without end is not worth keeping whole.
const KEPT_OUTPUT: u64 = MIB;

/// The two programs, and how their outputs are compared.
#[derive(Clone)]
pub struct Programs<'a> {
    pub problem: &'a Problem,
    pub solution: &'a Program,
    /// `None` where nothing needs an answer, or nothing can give one.
    pub reference: Option<&'a Program>,
    pub checker_args: Vec<String>,
    /// If not, only a crash or a limit is a failure.
    pub checks_output: bool,
    /// Where the programs take in JSON what a spec draws.
    pub interface: Option<Arc<Interface>>,
}

impl<'a> Programs<'a> {
    pub fn new(
        problem: &'a Problem,
        solution: &'a Program,
        reference: Option<&'a Program>,
    ) -> Self {
        let checker_args = problem.secret_args.clone();
        Self {
            problem,
            solution,
            reference: reference.filter(|_| Self::need_answers(problem)),
            checker_args,
            checks_output: true,
            interface: None,
        }
    }

    /// What the programs read for an input that was drawn.
    pub fn given<'b>(&self, input: &'b [u8]) -> Result<Cow<'b, [u8]>> {
        given(self.interface.as_deref(), input)
    }

    /// Whether a reference can, and must, be run on the input alone.
    pub fn need_answers(problem: &Problem) -> bool {
        problem.interactor.is_none() && problem.passes <= 1
    }
}

fn given<'a>(interface: Option<&Interface>, input: &'a [u8]) -> Result<Cow<'a, [u8]>> {
    match interface {
        Some(interface) => interface.to_json(input).map(Cow::Owned),
        None => Ok(Cow::Borrowed(input)),
    }
}

/// The first of the problem's references whose language is installed.
pub fn reference_source(cx: &Context, problem: &Problem) -> Result<Source> {
    // This has the words for a problem that has none.
    let reference = judge::build_reference(cx, problem)?;
    source_of(cx, problem, &reference)
        .ok_or_else(|| Diagnostic::judge("the reference changed while it was being read"))
}

/// The source that the problem's `reference` was built from.
pub fn source_of(cx: &Context, problem: &Problem, reference: &Program) -> Option<Source> {
    let read = |own| judge::read_jury_source(cx, problem, own).ok();
    let mut sources = problem.references.iter().filter_map(read);
    sources.find(|source| source.language() == reference.language())
}

/// Whether a run needed more time or memory than it had.
pub fn is_overwhelmed(run: &Run) -> bool {
    matches!(
        run.fault,
        Some((Verdict::TimeLimit | Verdict::MemoryLimit, _))
    )
}

pub enum Comparison {
    Passed { reference_time: Duration },
    Failed(Box<Counterexample>),
    ReferenceFailed(Run),
}

pub struct InputTester {
    cache: Cache,
    reference: Option<Runner>,
    pub test_runner: TestRunner,
    test: Test,
    interface: Option<Arc<Interface>>,
}

impl InputTester {
    pub fn new(cx: &Context, programs: &Programs) -> Result<Self> {
        let problem = programs.problem;
        let limits = Limits {
            cpu_ms: problem.limits.cpu_ms.max(REFERENCE_TIME_MS),
            memory_bytes: problem.limits.memory_bytes.max(REFERENCE_MEMORY),
            ..problem.limits
        };
        let reference = programs
            .reference
            .map(|program| Runner::for_solution(cx, problem, program, limits));
        let mut test_runner = TestRunner::new(cx, problem, programs.solution)?;
        if !programs.checks_output {
            test_runner.accept_any_output();
        }
        Ok(Self {
            cache: cx.cache.clone(),
            interface: programs.interface.clone(),
            reference: reference.transpose()?,
            test_runner,
            test: Test {
                name: "stress".into(),
                checker_args: programs.checker_args.clone(),
                ..Test::default()
            },
        })
    }

    /// A checker's failure is an error that names the kept input.
    /// A counterexample holds the input as it was drawn, since that is what can be shrunk.
    pub fn compare(&mut self, drawn: &[u8]) -> Result<Comparison> {
        let input = &*given(self.interface.as_deref(), drawn)?;
        let input_file = RunFile::holding(&self.cache, input)?;
        self.test.input = input_file.path().to_owned();
        let mut reference_time = Duration::ZERO;
        if let Some(reference) = &mut self.reference {
            let run = reference.run(Some(input_file.path()), &[])?;
            if run.fault.is_some() {
                return Ok(Comparison::ReferenceFailed(run));
            }
            reference_time = run.usage.cpu;
            self.test.answer = Some(reference.output().to_owned());
        }
        let result = self.test_runner.run(&self.test)?;
        match result.verdict {
            Verdict::Accepted => Ok(Comparison::Passed { reference_time }),
            Verdict::JudgeError => Err(with_input(
                &self.cache,
                Diagnostic::judge(result.message),
                input,
            )),
            _ => Ok(Comparison::Failed(Box::new(Counterexample {
                input: drawn.to_vec(),
                expected: self
                    .test
                    .answer
                    .as_deref()
                    .map_or(Ok(Vec::new()), |answer| read(answer, u64::MAX))?,
                actual: read(self.test_runner.output(), KEPT_OUTPUT)?,
                result,
                original_bytes: input.len() as u64,
                out_of_time: false,
            }))),
        }
    }
}

pub fn read(path: &Path, most: u64) -> Result<Vec<u8>> {
    files::read_start(path, most).or_judge("read", path)
}

/// Keeps an input where the user can find it.
pub fn keep(cache: &Cache, input: &[u8]) -> Result<PathBuf> {
    let write =
        |folder: &Path| std::fs::write(folder.join("input.in"), input).or_judge("write", folder);
    Ok(cache
        .get_or_fill("input", &Key::new().with(input), write)?
        .join("input.in"))
}

/// Adds the input that caused an error: its start, and the path of a kept copy.
pub fn with_input(cache: &Cache, error: Diagnostic, input: &[u8]) -> Diagnostic {
    let start = text::shorten(text::escape(&input[..input.len().min(200)]).trim_end(), 120);
    let cause = error
        .details()
        .cause
        .as_deref()
        .unwrap_or_default()
        .trim_end();
    let cause = format!("{cause}\nthe input:\n{start}");
    let error = error.cause(cause.trim_start());
    match keep(cache, input) {
        Ok(path) => error.in_file(path),
        Err(_) => error,
    }
}
