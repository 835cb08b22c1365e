//! Makes one file of a solution, and proves it: the file alone is compiled and run on the samples.

use super::unanswered;
use crate::base::diagnostic::Result;
use crate::base::model::{Judgement, Verdict};
use crate::judge::{self, Context, Options};
use crate::language::bundle::Bundle;
use crate::language::{Build, Source};
use crate::problem::{self, Origin, Problem};
use crate::testset::prepare::{self, Overrides};

pub struct BundleRequest<'a> {
    pub source: &'a Source,
    /// The registry's crates to take in too.
    pub inlined: &'a [String],
    /// The problem whose samples to run.
    pub locator: Option<&'a str>,
    pub overrides: Overrides,
}

pub enum Check {
    CompileError(String),
    /// There was nothing to run it on.
    Compiled,
    Judged(Box<Judgement>),
}

pub struct BundledSolution {
    pub bundle: Bundle,
    pub check: Check,
}

impl BundledSolution {
    pub fn verdict(&self) -> Option<Verdict> {
        match &self.check {
            Check::CompileError(_) => Some(Verdict::CompileError),
            Check::Compiled => None,
            Check::Judged(judgement) => Some(judgement.verdict),
        }
    }

    pub fn is_usable(&self) -> bool {
        self.verdict().is_none_or(Verdict::is_accepted)
    }

    pub fn message(&self) -> &str {
        match &self.check {
            Check::CompileError(message) => message,
            Check::Compiled => "",
            Check::Judged(judgement) => match judgement.first_failure() {
                Some(test) => &test.message,
                None => &judgement.message,
            },
        }
    }

    pub fn passed(&self) -> usize {
        let Check::Judged(judgement) = &self.check else {
            return 0;
        };
        let tests = judgement.tests.iter();
        tests.filter(|test| test.verdict.is_accepted()).count()
    }
}

impl BundleRequest<'_> {
    /// The shortest bundle that passes, or else the last that was tried.
    pub fn run(&self, cx: &Context) -> Result<BundledSolution> {
        let problem = self.problem(cx)?;
        let mut bundles = cx.toolchain.bundles(self.source, self.inlined)?;
        let fullest = bundles.pop().unwrap_or_default();
        for bundle in bundles {
            let bundled = self.check(cx, problem.as_ref(), bundle)?;
            if bundled.is_usable() {
                return Ok(bundled);
            }
        }
        self.check(cx, problem.as_ref(), fullest)
    }

    /// `None` if there is no test with an answer.
    fn problem(&self, cx: &Context) -> Result<Option<Problem>> {
        let Some(locator) = self.locator else {
            return Ok(None);
        };
        let mut package = prepare::open(cx, locator, &self.overrides)?;
        unanswered::take_from(&mut package.problem);
        if package.problem.tests.is_empty() && package.problem.spec.is_none() {
            return Ok(None);
        }
        let mut package = prepare::complete(cx, package, &self.overrides)?;
        prepare::settle_time_limit(cx, &mut package)?;
        Ok(Some(package.problem))
    }

    fn check(
        &self,
        cx: &Context,
        problem: Option<&Problem>,
        bundle: Bundle,
    ) -> Result<BundledSolution> {
        let source = cx.toolchain.source_of_bundle(&bundle, self.source)?;
        let Some(problem) = problem else {
            judge::announce_build(cx, &source);
            let check = match judge::build(cx, &problem::empty_problem("bundle"), &source, false)? {
                Build::Built(_) => Check::Compiled,
                Build::Failed(message) => Check::CompileError(message),
            };
            return Ok(BundledSolution { bundle, check });
        };
        // A plain folder holds the samples and the user's own cases, and all of them count.
        let is_plain = problem.origin == Origin::PlainFolder;
        let samples = problem.tests.iter().filter(|test| test.sample && !is_plain);
        let options = Options {
            only: samples.map(|test| test.name.clone()).collect(),
            ..Options::default()
        };
        let judgement = judge::judge(cx, problem, &source, &options)?;
        let check = match judgement.verdict {
            Verdict::CompileError => Check::CompileError(judgement.message),
            _ => Check::Judged(judgement.into()),
        };
        Ok(BundledSolution { bundle, check })
    }
}
