//! Judges one program on one test at a time: runs it, checks its output, and keeps the evidence.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;

use super::checker_program::{Checker, Pass};
use super::excerpts::excerpt;
use super::interactive::{self, Interaction};
use super::recording::{RecordedRun, Recording};
use super::runner::last_lines;
use super::stream_file::RunFile;
use super::{CheckResult, Context, OutputChecker, Run, Runner, timeout_retry};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::{Crash, Failure, TestResult, Usage, Verdict};
use crate::base::{files, text};
use crate::language::Program;
use crate::problem::{Problem, Test};
use crate::sandbox::{Captured, Ending};

/// Outputs that agree this far count as equal.
const HASHED_BYTES: u64 = 1 << 18;

pub struct TestRunner {
    cache: Cache,
    solution: Runner,
    checker: OutputChecker,
    interactor: Option<Checker>,
    passes: u32,
    recording: Option<Arc<Recording>>,
}

/// How a test's last pass went.
struct PassResult {
    run: Run,
    check: CheckResult,
    transcript: Option<String>,
}

impl TestRunner {
    pub fn new(cx: &Context, problem: &Problem, program: &Program) -> Result<Self> {
        let interactor = problem
            .interactor
            .as_ref()
            .map(|interactor| Checker::new(cx, problem, interactor, "interactor", Some(program)));
        Ok(Self {
            cache: cx.cache.clone(),
            interactor: interactor.transpose()?,
            checker: OutputChecker::for_solution(cx, problem, program)?,
            solution: Runner::for_solution(cx, problem, program, problem.limits)?,
            passes: problem.passes.max(1),
            recording: cx.recording.clone(),
        })
    }

    /// Changes the time limit of later tests.
    pub fn set_time_limit(&mut self, cpu_ms: u64) {
        self.solution.set_time_limit(cpu_ms);
    }

    /// From now on only a crash or a limit fails a test, so none needs an answer.
    pub fn accept_any_output(&mut self) {
        self.checker.accept_all();
    }

    /// What the solution printed in the last test.
    pub fn output(&self) -> &Path {
        self.solution.output()
    }

    /// While `flag` is set, tests end early and their results mean nothing.
    pub(super) fn abandon_on(&mut self, flag: Arc<AtomicBool>) {
        self.solution.abandoned = flag;
    }

    /// A failure of the checker or of cairn comes back as the verdict JE.
    pub fn run(&mut self, test: &Test) -> Result<TestResult> {
        self.run_observed(test, &mut |_, _| {})
    }

    /// Shows `observe` the program's stderr and any transcript, whatever the verdict.
    pub(super) fn run_observed(
        &mut self,
        test: &Test,
        observe: &mut dyn FnMut(&Captured, Option<&str>),
    ) -> Result<TestResult> {
        let mut result = TestResult {
            name: test.name.clone(),
            verdict: Verdict::JudgeError,
            cpu_ms: 0.0,
            wall_ms: 0.0,
            memory_kib: 0,
            message: String::new(),
            sample: test.sample,
            near_limit: false,
            idle: false,
            crash: None,
            award: None,
            failure: None,
        };
        let PassResult {
            run,
            check,
            transcript,
        } = match self.run_all_passes(test) {
            Ok(result) => result,
            Err(error) if error.fault() == Fault::Input => return Err(error),
            Err(error) => {
                return Ok(TestResult {
                    message: text::escape(error.to_string().as_bytes()),
                    ..result
                });
            }
        };
        observe(&run.stderr, transcript.as_deref());
        let program = &self.solution.program;
        if let Some(recording) = &self.recording {
            let recorded = RecordedRun {
                test,
                verdict: check.verdict,
                program,
                output: self.output(),
                stderr: &run.stderr,
                transcript: transcript.as_deref(),
            };
            recording.add(&self.cache, &recorded)?;
        }
        if !check.verdict.is_accepted() {
            let has_wrong_output = check.verdict == Verdict::WrongAnswer
                && transcript.is_none()
                && run.fault.is_none()
                && !self.checker.reads_managers_verdict();
            let is_debugged_fault =
                program.is_debug() && run.fault.is_some() && transcript.is_none();
            let shows_output =
                (has_wrong_output && check.difference.is_none()) || is_debugged_fault;
            let (stderr, stack) = stderr_and_stack(program, &run);
            result.failure = Some(Box::new(Failure {
                input_path: test.input.clone(),
                input: excerpt(&test.input)?,
                difference: check.difference,
                output: shows_output.then(|| excerpt(self.output())).transpose()?,
                output_hash: has_wrong_output
                    .then(|| hash_tokens(self.output()))
                    .transpose()?,
                stderr,
                stack,
                transcript,
            }));
        }
        let limit = self.solution.limits.cpu();
        let crash = match (check.verdict, run.ending) {
            (Verdict::RuntimeError, Ending::Exited(code)) if code != 0 => {
                Some(Crash::ExitCode(code))
            }
            (Verdict::RuntimeError, Ending::Signalled(signal)) => Some(Crash::Signal(signal)),
            _ => None,
        };
        let waited_too_long = run.ending == Ending::WallLimit && run.usage.cpu <= limit;
        Ok(TestResult {
            idle: check.verdict == Verdict::TimeLimit && waited_too_long,
            crash,
            verdict: check.verdict,
            cpu_ms: run.usage.cpu_ms(),
            wall_ms: run.usage.wall_ms(),
            memory_kib: run.usage.memory_kib,
            message: check.message,
            near_limit: timeout_retry::is_near(run.ending, run.usage, limit),
            award: check.award,
            ..result
        })
    }

    /// Limits hold for each pass, so the usage reported is the greatest of any.
    fn run_all_passes(&mut self, test: &Test) -> Result<PassResult> {
        let mut previous = None;
        let mut most = Usage::default();
        for _ in 0..self.passes {
            let mut result = self.run_pass(Pass {
                test,
                previous: previous.as_ref(),
            })?;
            let usage = result.run.usage;
            most = Usage {
                cpu: most.cpu.max(usage.cpu),
                wall: most.wall.max(usage.wall),
                memory_kib: most.memory_kib.max(usage.memory_kib),
            };
            previous = result.check.next_pass.take();
            if previous.is_none() {
                result.run.usage = most;
                return Ok(result);
            }
        }
        Err(Diagnostic::judge(format!(
            "the checker asks for too many passes on test `{}`",
            test.name
        ))
        .cause(format!("the problem allows {}", self.passes))
        .fix("make the problem multi-pass, or raise `validation_passes`"))
    }

    fn run_pass(&mut self, pass: Pass) -> Result<PassResult> {
        let Some(interactor) = &mut self.interactor else {
            let run = self.solution.run_pass(pass.test, &pass.input())?;
            let check = match run.fault.clone() {
                Some((verdict, message)) => CheckResult::failed(verdict, message),
                None => self.checker.check_pass(pass, self.solution.output())?,
            };
            return Ok(PassResult {
                run,
                check,
                transcript: None,
            });
        };
        let Interaction {
            run,
            mut check,
            transcript,
        } = interactive::interact(&mut self.solution, interactor, pass)?;
        if check.verdict.is_accepted()
            && self.checker.has_checkers()
            && let Some(mut file) = interactor.interactor_output()?
        {
            let summary = RunFile::new(&self.cache, interactor.runner.limits.output_bytes)?;
            io::copy(&mut file, &mut summary.file()).or_judge("write", summary.path())?;
            let checked = self.checker.check_pass(pass, summary.path())?;
            check = CheckResult {
                award: checked.award.or(check.award),
                ..checked
            };
        }
        Ok(PassResult {
            run,
            check,
            transcript: Some(transcript),
        })
    }
}

/// A debug build's prints are kept apart from the report of its crash, which would bury them.
fn stderr_and_stack(program: &Program, run: &Run) -> (String, Option<String>) {
    if !program.is_debug() {
        return (run.stderr_tail(), None);
    }
    if run.ending == Ending::Exited(0) {
        return (run.stderr_tail(), Some(String::new()));
    }
    let (prints, stack) = program.prints_and_stack(&run.stderr);
    let prints = last_lines(&prints, !run.stderr.is_whole());
    (prints, Some(stack.unwrap_or_default()))
}

fn hash_tokens(path: &Path) -> Result<String> {
    let mut start = files::read_start(path, HASHED_BYTES).or_judge("read", path)?;
    start.make_ascii_lowercase();
    let tokens = start.split(u8::is_ascii_whitespace);
    let tokens: Vec<&[u8]> = tokens.filter(|token| !token.is_empty()).collect();
    Ok(Key::new().with(tokens.join(&b' ')).to_string())
}
