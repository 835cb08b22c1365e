//! Runs a C or C++ program with sanitizers, to show undefined behaviour that did no harm this time.

use std::rc::Rc;
use std::time::{Duration, Instant};

use crate::base::diagnostic::{Fault, Result};
use crate::base::model::Verdict;
use crate::judge::{self, Context, Runner};
use crate::language::syntax::Syntax;
use crate::language::{Build, Program, Source};
use crate::problem::Problem;
use crate::search::sanitizers;
use crate::search::stress::{self, Comparison, Counterexample, InputTester, Programs};
use crate::spec::Spec;

const SHRINK_TIME: Duration = Duration::from_secs(2);
/// How the reports of a fault in the program start. A sanitizer that can't start says other things.
const FINDINGS: [&str; 3] = [
    "ERROR: AddressSanitizer: ",
    ": runtime error: ",
    "Assertion '",
];

pub struct Sanitized {
    /// With room for the sanitizers in its limits.
    problem: Problem,
    program: Program,
}

impl Sanitized {
    pub fn suits(source: &Source) -> bool {
        matches!(source.syntax(), Syntax::C | Syntax::Cpp)
    }

    /// `None`, with a warning, where the sanitizers are not installed.
    pub fn build(cx: &Context, problem: &Problem, source: &Source) -> Result<Option<Self>> {
        let program = match judge::build(cx, problem, source, true) {
            Ok(Build::Built(program)) => program,
            Err(error) if error.fault() != Fault::Input => return Err(error),
            _ => {
                cx.warn(&format!(
                    "`{}` does not build with sanitizers, so it is not checked for undefined behaviour",
                    source.name
                ));
                return Ok(None);
            }
        };
        let problem = Problem {
            limits: sanitizers::widened(problem.limits),
            ..problem.clone()
        };
        Ok(Some(Self { problem, program }))
    }

    pub fn runner(&self, cx: &Context) -> Result<Runner> {
        Runner::for_solution(cx, &self.problem, &self.program, self.problem.limits)
    }

    /// What a sanitizer stops the program for on `input`.
    pub fn finding(&self, runner: &mut Runner, input: &[u8]) -> Result<Option<String>> {
        let run = runner.run_bytes(input, &[])?;
        let ends = [&run.stderr.head, &run.stderr.tail].map(|end| String::from_utf8_lossy(end));
        let is_finding = FINDINGS
            .iter()
            .any(|words| ends.iter().any(|end| end.contains(words)));
        let crash = run
            .fault
            .filter(|&(verdict, _)| is_finding && verdict == Verdict::RuntimeError);

        Ok(crash
            .map(|(_, cause)| cause)
            .filter(|cause| !sanitizers::ran_out_of_room(cause)))
    }

    pub fn first_stopped<'a>(
        &self,
        cx: &Context,
        inputs: &'a [Rc<[u8]>],
        deadline: Instant,
    ) -> Result<Option<&'a [u8]>> {
        // Without its interactor, a program would read the jury's file as if it were the dialogue.
        if !Programs::need_answers(&self.problem) {
            return Ok(None);
        }
        let mut runner = self.runner(cx)?;
        for input in inputs {
            if self.finding(&mut runner, input)?.is_some() {
                return Ok(Some(input));
            }
            if Instant::now() > deadline {
                break;
            }
        }
        Ok(None)
    }

    pub fn shrunk(
        &self,
        cx: &Context,
        spec: &Spec,
        reference: Option<&Program>,
        input: &[u8],
    ) -> Result<Option<Counterexample>> {
        let programs = Programs::new(&self.problem, &self.program, reference);
        let Comparison::Failed(found) = InputTester::new(cx, &programs)?.compare(input)? else {
            return Ok(None);
        };
        stress::shrink(cx, &programs, spec, *found, SHRINK_TIME).map(Some)
    }
}
