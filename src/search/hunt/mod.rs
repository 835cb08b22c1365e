//! Attacks a program that has passed its tests, guided by its own probes and the reference's.
//!
//! The probed programs only point at suspects. A find is what an ordinary run shows, on an
//! input that the reference answers without undefined behaviour of its own.

mod bands;
mod leads;
mod options;
mod pursuit;
pub mod report;
mod result;
mod sanitized;

use std::path::Path;
use std::time::{Duration, Instant};

use self::bands::Bands;
pub use self::options::HuntOptions;
use self::pursuit::Pursuit;
pub use self::result::HuntResult;
use self::sanitized::Sanitized;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::judge::{self, Context};
use crate::language::{Program, Source};
use crate::problem::Problem;
use crate::search::probes::{self, Probed};
use crate::search::stress::{self, Programs};
use crate::search::validity;
use crate::spec::{Size, Spec};

pub const DEFAULT_TIME: Duration = Duration::from_secs(5);
const SHRINK_TIME: Duration = Duration::from_secs(5);
/// The sanitizers get one part in so many of the time.
const SANITIZER_SHARE: u32 = 6;

/// What hunts on one problem share.
pub struct Hunter {
    problem: Problem,
    spec: Spec,
    /// `None` where an interactor needs no answer.
    reference: Option<Reference>,
}

struct Reference {
    source: Source,
    program: Program,
    probed: Probed,
}

impl Hunter {
    /// Fails unless `problem` has what a hunt needs. It runs nothing, and gives the spec's path.
    pub fn check(problem: &Problem) -> Result<&Path> {
        let lacks = |what| {
            Diagnostic::input(format!(
                "`{}` has no {what}, which a hunt needs",
                problem.id
            ))
        };
        let Some(spec) = &problem.spec else {
            return Err(lacks("input spec").fix("describe the input in generators/input.spec"));
        };
        if problem.references.is_empty() && Programs::need_answers(problem) {
            return Err(lacks("reference solution").fix(
                "name one with --ref SOURCE, or put one in the package's submissions/accepted/",
            ));
        }
        Ok(spec)
    }

    /// With the problem's own spec and reference.
    pub fn new(cx: &Context, problem: &Problem) -> Result<Self> {
        let spec = Spec::load(Self::check(problem)?)?;
        let spec = validity::restrict(cx, problem, spec, None)?;
        let reference =
            Programs::need_answers(problem).then(|| stress::reference_source(cx, problem));
        Self::with(cx, problem, spec, reference.transpose()?)
    }

    pub fn with(
        cx: &Context,
        problem: &Problem,
        spec: Spec,
        reference: Option<Source>,
    ) -> Result<Self> {
        let build = |source: Source| -> Result<Reference> {
            let plain = judge::build(cx, problem, &source, false)?;
            Ok(Reference {
                program: judge::expect_built(plain, "the reference", &source.name)?,
                probed: probe(cx, problem, &spec, &source)?,
                source,
            })
        };
        Ok(Self {
            problem: problem.clone(),
            reference: reference.map(build).transpose()?,
            spec,
        })
    }

    /// `source` must compile.
    pub fn hunt(&self, cx: &Context, source: &Source, options: &HuntOptions) -> Result<HuntResult> {
        let (problem, reference) = (&self.problem, self.reference.as_ref());
        cx.stage("hunting", 0);
        let plain = judge::build(cx, problem, source, false)?;
        let solution = judge::expect_built(plain, "the program", &source.name)?;
        let programs = Programs::new(problem, &solution, reference.map(|own| &own.program));
        let probed = reference
            .map(|_| probe(cx, problem, &self.spec, source))
            .transpose()?;
        let guides: Vec<&Probed> = reference
            .map(|own| &own.probed)
            .into_iter()
            .chain(&probed)
            .collect();
        let sanitizes = options.sanitize && Sanitized::suits(source);
        let sanitizer_time = options.time / SANITIZER_SHARE * u32::from(sanitizes);

        let mut pursuit = Pursuit::new(cx, &programs)?;
        let mut bands = Bands::new(cx, &self.spec, problem, &guides, options)?;
        while pursuit.result.elapsed < options.time - sanitizer_time
            && pursuit.result.found.is_none()
        {
            (options.give_way)();
            let started = Instant::now();
            let deadline = started + (options.time - pursuit.result.elapsed);
            let has_more = bands.round(|tried| pursuit.look_at(tried, deadline))?;
            pursuit.result.elapsed += started.elapsed();
            if let Some(found) = pursuit.result.found.take() {
                let found = stress::shrink(cx, &programs, &self.spec, found, SHRINK_TIME)?;
                match self.fault_of_reference(cx, &found.input)? {
                    None => pursuit.result.found = Some(found),
                    Some(fault) => {
                        pursuit.result.jury_failure = Some(fault);
                        break;
                    }
                }
            }
            if !has_more {
                pursuit.result.ran_dry = true;
                break;
            }
        }
        let (mut result, telling) = pursuit.finish();
        result.shortfall = probed.as_ref().and_then(Probed::shortfall);
        if sanitizes && result.found.is_none() {
            (options.give_way)();
            if let Some(sanitized) = Sanitized::build(cx, problem, source)? {
                let time = options
                    .time
                    .saturating_sub(result.elapsed)
                    .max(sanitizer_time);
                let started = Instant::now();
                let first = sanitized.first_stopped(cx, &telling, started + time)?;
                result.elapsed += started.elapsed();
                if let Some(input) = first {
                    result.undefined =
                        sanitized.shrunk(cx, &self.spec, programs.reference, input)?;
                }
            }
        }
        Ok(result)
    }

    /// An answer that rests on undefined behaviour is no ground for blaming another program.
    fn fault_of_reference(&self, cx: &Context, input: &[u8]) -> Result<Option<Diagnostic>> {
        let source = self.reference.as_ref().map(|own| &own.source);
        let Some(source) = source.filter(|source| Sanitized::suits(source)) else {
            return Ok(None);
        };
        let Some(sanitized) = Sanitized::build(cx, &self.problem, source)? else {
            return Ok(None);
        };
        let finding = sanitized.finding(&mut sanitized.runner(cx)?, input)?;
        Ok(finding.map(|finding| {
            let fault = Diagnostic::judge("the reference has undefined behaviour on an input");
            stress::with_input(&cx.cache, fault.cause(finding), input)
        }))
    }
}

/// `source` with as many probes as leave its answers to a few small inputs alone.
fn probe(cx: &Context, problem: &Problem, spec: &Spec, source: &Source) -> Result<Probed> {
    let mut inputs = Vec::new();
    for size in [Size::Smallest, Size::About(3), Size::About(6)] {
        inputs.push(bands::plain_draw(spec, size)?.to_bytes());
    }
    let inputs = Vec::from_iter(inputs.iter().map(Vec::as_slice));
    probes::build(cx, problem, source)?.checked(cx, &inputs)
}
