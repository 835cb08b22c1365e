//! Makes a problem ready to judge: read, adjusted by the user's flags, its tests complete.

use std::path::PathBuf;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::Limits;
use crate::base::text;
use crate::judge::Context;
use crate::judge::compare::Rules;
use crate::language::JuryProgram;
use crate::problem::{self, Package, Problem};
use crate::testset;

/// What the user asks for in place of the problem's own settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub time_limit_ms: Option<u64>,
    pub memory_bytes: Option<u64>,
    pub output_bytes: Option<u64>,
    pub seed: Option<u64>,
    pub reference: Option<PathBuf>,
    /// Added to the flags of the built-in comparison.
    pub compare_flags: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
}

impl Overrides {
    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let limits = &mut problem.limits;
        limits.cpu_ms = self.time_limit_ms.unwrap_or(limits.cpu_ms);
        limits.memory_bytes = self.memory_bytes.unwrap_or(limits.memory_bytes);
        limits.output_bytes = self.output_bytes.unwrap_or(limits.output_bytes);
        problem.open_time_limit &= self.time_limit_ms.is_none();
        problem.input_file = self.input_file.clone().or(problem.input_file.take());
        problem.output_file = self.output_file.clone().or(problem.output_file.take());
        if let Some(path) = &self.reference {
            let path = path
                .metadata()
                .and_then(|_| std::path::absolute(path))
                .or_input("read", path)?;
            problem.references = vec![JuryProgram {
                path,
                ..JuryProgram::default()
            }];
        }
        if !self.compare_flags.is_empty() && !problem.compares() {
            return Err(
                Diagnostic::input(format!("`{}` has a checker of its own", problem.id))
                    .fix("leave out the comparison flags"),
            );
        }
        let flag_lists = problem
            .tests
            .iter_mut()
            .map(|test| &mut test.checker_args)
            .chain([&mut problem.secret_args]);
        flag_lists.for_each(|flags| flags.extend_from_slice(&self.compare_flags));
        Ok(())
    }
}

/// Reads a problem and applies the overrides, but runs nothing.
pub fn open(cx: &Context, locator: &str, overrides: &Overrides) -> Result<Package> {
    let mut package = problem::open(&cx.cache, locator)?;
    package.warnings.iter().for_each(|warning| cx.warn(warning));
    cx.sandbox.hide(&package.problem.root);
    overrides.apply(&mut package.problem)?;
    Ok(package)
}

/// A package whose every test is there and has its answer.
pub fn package(cx: &Context, locator: &str, overrides: &Overrides) -> Result<Package> {
    complete(cx, open(cx, locator, overrides)?, overrides)
}

/// Gives an opened package its generated tests and missing answers.
pub fn complete(cx: &Context, mut package: Package, overrides: &Overrides) -> Result<Package> {
    let problem = &mut package.problem;
    testset::complete(cx, problem, overrides.seed)?;
    if problem.tests.is_empty() {
        return Err(
            Diagnostic::input(format!("`{}` has no tests", problem.root.display()))
                .fix("add NAME.in files, each with a NAME.ans or NAME.out"),
        );
    }
    if problem.compares() {
        let alike = problem
            .tests
            .chunk_by(|a, b| a.checker_args == b.checker_args);
        alike
            .map(|tests| &tests[0].checker_args)
            .try_for_each(|flags| vet_flags(cx, flags))?;
    }
    Ok(package)
}

/// A problem that can be judged: complete, and with a time limit.
pub fn problem(cx: &Context, locator: &str, overrides: &Overrides) -> Result<Problem> {
    let mut package = package(cx, locator, overrides)?;
    settle_time_limit(cx, &mut package)?;
    Ok(package.problem)
}

/// A problem with a time limit. Its tests are made only if that has to be derived from them.
pub fn timed(cx: &Context, mut package: Package, overrides: &Overrides) -> Result<Problem> {
    if package.problem.open_time_limit {
        package = complete(cx, package, overrides)?;
        settle_time_limit(cx, &mut package)?;
    }
    Ok(package.problem)
}

/// Derives the time limit of a complete package that leaves it open.
pub fn settle_time_limit(cx: &Context, package: &mut Package) -> Result<()> {
    if package.problem.open_time_limit {
        let cpu_ms = crate::setter::verify::derive_time_limit(cx, package)?;
        (
            package.problem.limits.cpu_ms,
            package.problem.open_time_limit,
        ) = (cpu_ms, false);
        let seconds = text::number(cpu_ms as f64 / 1000.0, 3);
        cx.warn(&format!(
            "`{}` states no time limit; its solutions give {seconds} s here (--time-limit {seconds} skips timing them)",
            package.problem.id
        ));
    }
    Ok(())
}

/// Refuses comparison flags that can't be used, and warns of doubtful ones.
pub fn vet_flags(cx: &Context, flags: &[String]) -> Result<()> {
    Rules::parse(flags)?
        .warning()
        .iter()
        .for_each(|warning| cx.warn(warning));
    Ok(())
}

/// Sanitizers make a program slower and larger; that is not the program's fault.
pub fn allow_for_sanitizers(limits: &mut Limits) {
    limits.cpu_ms *= 5;
    limits.memory_bytes = limits.memory_bytes * 4 + (512 << 20);
}
