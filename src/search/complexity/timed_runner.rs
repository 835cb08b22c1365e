//! Runs the program once on one input, alone or against the problem's interactor.

use std::fs;

use tempfile::TempDir;

use super::inputs::Input;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Verdict;
use crate::judge::{Context, Runner, TestRunner};
use crate::language::Program;
use crate::problem::{Problem, Test};

/// One measurement.
#[derive(Clone, Copy, Debug)]
pub struct Point {
    pub size: u64,
    pub cpu_ms: f64,
    pub memory_kib: u64,
}

/// The smallest input on which the program failed.
#[derive(Clone, Debug)]
pub struct EarlyFailure {
    pub size: u64,
    pub verdict: Verdict,
    pub message: String,
}

pub enum TimedRunner {
    Alone(Box<Runner>),
    /// With the test that each input is written to, and the folder that holds it.
    Interactive(Box<(TestRunner, Test, TempDir)>),
}

impl TimedRunner {
    pub fn new(cx: &Context, problem: &Problem, program: &Program) -> Result<Self> {
        let cx = &cx.quiet().without_margin();
        if problem.interactor.is_none() {
            return Ok(Self::Alone(Box::new(Runner::for_solution(
                cx,
                problem,
                program,
                problem.limits,
            )?)));
        }
        let folder = cx.cache.temp_dir()?;
        let (input, answer) = (folder.path().join("input"), folder.path().join("answer"));
        fs::write(&answer, "").or_judge("write", &answer)?;
        let test = Test {
            input,
            answer: Some(answer),
            checker_args: problem.secret_args.clone(),
            ..Test::default()
        };
        Ok(Self::Interactive(Box::new((
            TestRunner::new(cx, problem, program)?,
            test,
            folder,
        ))))
    }

    pub fn run(&mut self, input: &Input) -> Result<Result<Point, EarlyFailure>> {
        let (cpu_ms, memory_kib, fault) = match self {
            Self::Alone(runner) => {
                let run = runner.run_bytes(&input.bytes, &[])?;
                (
                    run.usage.cpu.as_secs_f64() * 1000.0,
                    run.usage.memory_kib,
                    run.fault,
                )
            }
            Self::Interactive(parts) => {
                let (test_runner, test, _) = &mut **parts;
                fs::write(&test.input, &input.bytes).or_judge("write", &test.input)?;
                let result = test_runner.run(test)?;
                let fault = (result.verdict != Verdict::Accepted)
                    .then_some((result.verdict, result.message));
                (result.cpu_ms, result.memory_kib, fault)
            }
        };
        Ok(match fault {
            None => Ok(Point {
                size: input.size,
                cpu_ms,
                memory_kib,
            }),
            Some((verdict, message)) => Err(EarlyFailure {
                size: input.size,
                verdict,
                message,
            }),
        })
    }
}
