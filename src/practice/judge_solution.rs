//! Judges a contestant's solution: saved cases first, a failure shrunk, the attempt remembered.

use std::path::Path;
use std::time::Duration;

use super::history;
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, Verdict};
use crate::judge::{Context, Options};
use crate::language::Source;
use crate::problem::{Origin, Problem};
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
}

pub struct JudgedSolution {
    pub judgement: Judgement,
    pub shrunk: Option<Counterexample>,
    pub hunt: Option<HuntResult>,
    pub problem_has_spec: bool,
}

impl JudgeRequest<'_> {
    /// The problem, with its tests and the limits that this source runs under.
    pub fn problem(&self, cx: &Context) -> Result<Problem> {
        // A missing compiler should be known before any test is generated.
        cx.toolchain.version(self.source.language())?;
        let mut problem = prepare::problem(cx, self.locator, &self.overrides)?;
        if self.options.sanitize {
            prepare::allow_for_sanitizers(cx, self.source, &mut problem.limits);
        }
        Ok(problem)
    }

    pub fn run(&self, cx: &Context) -> Result<JudgedSolution> {
        let problem = self.problem(cx)?;
        if self.hunt.is_some() {
            Hunter::check(&problem)?;
        }
        let mut judgement = saved_cases::judge_with_cases(
            cx,
            &problem,
            self.source_path,
            self.source,
            &self.options,
        )?;
        let ran_all_tests = self.options.only.is_empty();
        let mut shrunk = None;
        if self.shrink && ran_all_tests {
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
            && judgement.verdict != Verdict::JudgeError
            && let Err(error) = history::record(self.locator, &problem, &judgement)
        {
            cx.warn(&error.brief());
        }
        Ok(JudgedSolution {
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
