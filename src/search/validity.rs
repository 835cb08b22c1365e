//! Keeps out of drawing and shrinking the inputs that a validator or the reference refuses.

use std::sync::Mutex;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Limits;
use crate::base::threads::lock;
use crate::judge::{self, Context, InputValidator, RunFile, Runner};
use crate::language::Program;
use crate::problem::{Problem, SPEC_VALIDATOR};
use crate::sandbox::Ending;
use crate::spec::Spec;

/// The least time that a reference has to refuse an input.
const REFERENCE_TIME_MS: u64 = 3000;

/// `spec`, without the inputs that the problem's validators or its reference refuse.
/// `reference` stands in for the problem's own.
pub fn restrict(
    cx: &Context,
    problem: &Problem,
    spec: Spec,
    reference: Option<&Program>,
) -> Result<Spec> {
    let mut checks = Vec::new();
    for (validator, args) in &problem.validators {
        let repeats_spec = validator.name == SPEC_VALIDATOR && problem.spec.is_some();
        if repeats_spec {
            continue;
        }
        match InputValidator::build(cx, problem, validator) {
            Ok(built) => checks.push(Check::Validator(built, args.clone())),
            Err(error) => cx.warn(&format!(
                "drawn inputs are not checked by {}: {}",
                validator.name,
                error.brief()
            )),
        }
    }
    if let Some(code) = spec.refusal_code() {
        if problem.interactor.is_some() || problem.passes > 1 {
            return Err(Diagnostic::input(
                "this problem's reference can't run on an input alone, so it can't refuse one",
            )
            .fix("remove `reference refuses with` from the spec, and add an input validator"));
        }
        let program = reference
            .cloned()
            .map_or_else(|| judge::build_reference(cx, problem), Ok)?;
        checks.push(Check::Reference(program, code, Mutex::default()));
    }
    if checks.is_empty() {
        return Ok(spec);
    }
    let (cx, problem) = (cx.quiet(), problem.clone());
    Ok(spec.refusing(move |input| {
        let file = RunFile::holding(&cx.cache, input)?;
        let mut refusals = checks
            .iter()
            .map(|check| check.refusal(&cx, &problem, &file));
        refusals.find_map(Result::transpose).transpose()
    }))
}

enum Check {
    /// With its arguments.
    Validator(InputValidator, Vec<String>),
    /// With the exit code by which it refuses, and the runners that no thread is using.
    Reference(Program, u8, Mutex<Vec<Runner>>),
}

impl Check {
    fn refusal(&self, cx: &Context, problem: &Problem, input: &RunFile) -> Result<Option<String>> {
        match self {
            Self::Validator(validator, args) => {
                let why = validator.refusal(cx, input.path(), args)?;
                Ok(why.map(|why| format!("{} refuses it: {why}", validator.name())))
            }
            // Any other failure is the reference's own, and shows when it is asked for the answer.
            Self::Reference(program, code, idle) => {
                let spare = lock(idle).pop();
                let mut runner =
                    spare.map_or_else(|| reference_runner(cx, problem, program), Ok)?;
                let ending = runner.run(Some(input.path()), &[])?.ending;
                lock(idle).push(runner);
                let refuses = ending == Ending::Exited((*code).into());
                Ok(refuses.then(|| format!("the reference exits with {code}")))
            }
        }
    }
}

fn reference_runner(cx: &Context, problem: &Problem, program: &Program) -> Result<Runner> {
    let (own, jury) = (problem.limits, problem.jury_limits);
    let limits = Limits {
        cpu_ms: own.cpu_ms.max(REFERENCE_TIME_MS),
        memory_bytes: own.memory_bytes.max(jury.memory_bytes),
        ..own
    };
    Runner::for_solution(cx, problem, program, limits)
}
