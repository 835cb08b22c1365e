//! Keeps out of drawing and shrinking the inputs that a validator or the reference refuses.

use std::sync::Mutex;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::Limits;
use crate::base::threads::lock;
use crate::judge::{self, Context, RunFile, Runner};
use crate::language::Program;
use crate::problem::{Problem, SPEC_VALIDATOR, Validator, ValidatorKind};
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
        let built = match validator.kind {
            ValidatorKind::Script(language) => Err(format!("cairn can't run {language} scripts")),
            _ => judge::build_jury(cx, problem, &validator.program).map_err(|error| error.brief()),
        };
        match built {
            Ok(program) => checks.push(Check::new(
                program,
                Role::Validator(validator.clone(), args.clone()),
            )),
            Err(why) => cx.warn(&format!(
                "drawn inputs are not checked by {}: {why}",
                validator.name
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
        checks.push(Check::new(program, Role::Reference(code)));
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

enum Role {
    /// With its arguments.
    Validator(Validator, Vec<String>),
    /// With the exit code by which it refuses.
    Reference(u8),
}

struct Check {
    program: Program,
    role: Role,
    /// Runners that no thread is using.
    idle: Mutex<Vec<Runner>>,
}

impl Check {
    fn new(program: Program, role: Role) -> Self {
        Self {
            program,
            role,
            idle: Mutex::default(),
        }
    }

    fn runner(&self, cx: &Context, problem: &Problem) -> Result<Runner> {
        let (own, jury) = (problem.limits, problem.jury_limits);
        match self.role {
            Role::Validator(..) => Runner::new(cx, &self.program, jury),
            Role::Reference(_) => {
                let limits = Limits {
                    cpu_ms: own.cpu_ms.max(REFERENCE_TIME_MS),
                    memory_bytes: own.memory_bytes.max(jury.memory_bytes),
                    ..own
                };
                Runner::for_solution(cx, problem, &self.program, limits)
            }
        }
    }

    fn refusal(&self, cx: &Context, problem: &Problem, input: &RunFile) -> Result<Option<String>> {
        let idle = lock(&self.idle).pop();
        let mut runner = idle.map_or_else(|| self.runner(cx, problem), Ok)?;
        let refusal = match &self.role {
            Role::Validator(validator, args) => {
                let why = judge::validator_refusal(&mut runner, validator, input.path(), args)?;
                why.map(|why| format!("{} refuses it: {why}", validator.name))
            }
            // Any other failure is the reference's own, and shows when it is asked for the answer.
            &Role::Reference(code) => {
                let ending = runner.run(Some(input.path()), &[])?.ending;
                (ending == Ending::Exited(code.into()))
                    .then(|| format!("the reference exits with {code}"))
            }
        };
        lock(&self.idle).push(runner);
        Ok(refusal)
    }
}
