//! Makes a problem ready to judge: read, adjusted by the user's flags, its tests complete.

use std::path::{Path, PathBuf};

use super::complete::add_missing_tests;
use super::drawing::Drawing;
use super::listed_rules::ListedRules;
use super::reference_check::Policy;
use super::{answer_form, jury};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::Limits;
use crate::base::text;
use crate::judge::Context;
use crate::judge::compare::Rules;
use crate::language::{JuryProgram, Source};
use crate::problem::{self, GivenCheckers, Package, Problem};
use crate::search::sanitizers;

/// What the user asks for in place of the problem's own settings.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub time_limit_ms: Option<u64>,
    pub memory_bytes: Option<u64>,
    pub output_bytes: Option<u64>,
    pub seed: Option<u64>,
    pub drawing: Drawing,
    pub reference: Option<PathBuf>,
    /// Added to the flags of the built-in comparison.
    pub compare_flags: Vec<String>,
    pub input_file: Option<String>,
    pub output_file: Option<String>,
    pub reference_check: Policy,
    pub rules: ListedRules,
    pub checkers: GivenCheckers,
}

impl Overrides {
    /// Names those that change nothing about a problem that is opened but not yet complete.
    #[cfg(feature = "grade")]
    pub fn unused_on(&self, cx: &Context, problem: &Problem) -> Result<Vec<String>> {
        let mut unused = Vec::new();
        let is_asked =
            self.seed.is_some() || self.reference.is_some() || self.drawing.generator.is_some();
        if !is_asked || super::complete::usable_recipe(cx, problem)?.is_some() {
            return Ok(unused);
        }
        let id = &problem.id;
        if self.seed.is_some() {
            unused.push(format!(
                "the seed is not used for `{id}`, which generates no tests"
            ));
        }
        if self.drawing.generator.is_some() {
            unused.push(format!(
                "--generator is not used for `{id}`, which generates no tests"
            ));
        }
        if self.reference.is_some() && problem.tests.iter().all(|test| test.answer.is_some()) {
            unused.push(format!(
                "--ref is not used for `{id}`, whose tests all have answers; `cairn gen` can make more tests with it"
            ));
        }
        Ok(unused)
    }

    /// The user's own programs, which are no student's work.
    pub fn programs(&self) -> impl Iterator<Item = &PathBuf> {
        let checkers = [&self.checkers.checker, &self.checkers.interactor];
        checkers.into_iter().flatten().chain(&self.reference)
    }

    pub fn apply(&self, problem: &mut Problem) -> Result<()> {
        let limits = &mut problem.limits;
        limits.cpu_ms = self.time_limit_ms.unwrap_or(limits.cpu_ms);
        limits.memory_bytes = self.memory_bytes.unwrap_or(limits.memory_bytes);
        limits.output_bytes = self.output_bytes.unwrap_or(limits.output_bytes);
        problem.open_time_limit &= self.time_limit_ms.is_none();
        if self.input_file.is_some() {
            problem.input_file.clone_from(&self.input_file);
        }
        if self.output_file.is_some() {
            problem.output_file.clone_from(&self.output_file);
        }
        if let Some(path) = &self.reference {
            let path = path
                .metadata()
                .and_then(|_| std::path::absolute(path))
                .or_input("read", path)?;
            problem.commands.solutions.clear();
            problem.references = vec![JuryProgram {
                path,
                ..JuryProgram::default()
            }];
        }
        self.checkers.apply(problem)?;
        let has_own_driver = problem.interactor.is_some() || problem.signature.is_some();
        if problem.rules.calls.is_some() && has_own_driver {
            let message = format!("the tests of `{}` can't be Python calls", problem.id);
            return Err(Diagnostic::input(message).cause("it has an interactor or a signature"));
        }
        if !self.compare_flags.is_empty() && !problem.compares() {
            return Err(
                Diagnostic::input(format!("`{}` has a checker of its own", problem.id))
                    .fix("leave out the comparison flags"),
            );
        }
        let mut flags = self.compare_flags.clone();
        if problem.rules.calls.is_some() && problem.compares() {
            flags.push("python_values".into());
        }
        for test in &mut problem.tests {
            test.checker_args.extend_from_slice(&flags);
        }
        problem.secret_args.extend(flags);
        Ok(())
    }
}

/// Reads a problem and applies the overrides, but runs nothing.
pub fn open(cx: &Context, locator: &str, overrides: &Overrides) -> Result<Package> {
    let mut package = problem::open(&cx.cache, locator)?;
    for warning in &package.warnings {
        cx.warn(warning);
    }
    cx.sandbox.hide(&package.problem.root);
    // A zip, a file of examples or Library Checker's own folder holds the answers too.
    if Path::new(locator).is_file() || Path::new(locator).join("info.toml").is_file() {
        cx.sandbox.hide(Path::new(locator));
    }
    overrides.rules.apply(cx, &mut package.problem)?;
    overrides.apply(&mut package.problem)?;
    overrides
        .checkers
        .excuse_answers(&cx.cache, &mut package.problem)?;
    let settings = format!("{locator} {overrides:?}");
    let (locator, overrides) = (locator.to_owned(), overrides.clone());
    cx.restore_with(&package.problem.root, settings, move |cx| {
        self::package(cx, &locator, &overrides).map(drop)
    });
    Ok(package)
}

/// A package whose every test is there and has its answer.
pub fn package(cx: &Context, locator: &str, overrides: &Overrides) -> Result<Package> {
    complete(cx, open(cx, locator, overrides)?, overrides)
}

/// Gives an opened package its generated tests and missing answers.
pub fn complete(cx: &Context, mut package: Package, overrides: &Overrides) -> Result<Package> {
    super::commands::run_commands(cx, &mut package)?;
    let problem = &mut package.problem;
    answer_form::check_calls(cx, problem)?;
    let answers = add_missing_tests(cx, problem, overrides.seed, overrides.drawing)?;
    if problem.tests.is_empty() {
        return Err(
            Diagnostic::input(format!("`{}` has no tests", problem.root.display()))
                .fix("add NAME.in files, each with a NAME.ans or NAME.out"),
        );
    }
    if problem.compares() {
        for alike in problem
            .tests
            .chunk_by(|a, b| a.checker_args == b.checker_args)
        {
            vet_flags(cx, &alike[0].checker_args)?;
        }
        answer_form::check_answers(cx, problem)?;
    }
    answers.check(cx, &package.problem, overrides.reference_check.of(&package))?;
    Ok(package)
}

/// The generator that would draw the tests of an opened problem, if it draws any.
#[cfg(feature = "grade")]
pub fn generator_of(
    cx: &Context,
    problem: &Problem,
    overrides: &Overrides,
) -> Result<Option<super::drawing::GeneratorVersion>> {
    let Some(recipe) = super::complete::usable_recipe(cx, problem)?.filter(|recipe| recipe.draw)
    else {
        return Ok(None);
    };
    let locks = super::lookup::find_locks(problem, &recipe, overrides.drawing)?;
    Ok(Some(
        super::lookup::plan_of(&locks, &recipe, overrides.seed, overrides.drawing).generator,
    ))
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

/// A problem with a time limit, and its samples with their answers. Other tests are made only for an open limit.
#[cfg(feature = "web")]
pub fn with_samples(
    cx: &Context,
    locator: &str,
    overrides: &Overrides,
) -> Result<(Problem, Vec<problem::samples::Sample>)> {
    let mut package = open(cx, locator, overrides)?;
    let problem = timed(cx, package.clone(), overrides)?;
    let Problem {
        tests, commands, ..
    } = &mut package.problem;
    tests.retain(|test| test.sample);
    commands
        .inputs
        .retain(|input, _| tests.iter().any(|test| test.input == *input));
    super::commands::run_commands(cx, &mut package)?;
    super::answers::fill(cx, &mut package.problem)?;
    Ok((problem, problem::samples::samples(&package.problem)?))
}

/// Derives the time limit of a complete package that leaves it open.
pub fn settle_time_limit(cx: &Context, package: &mut Package) -> Result<()> {
    if pin_time_limit(cx, package, || Ok(None), |_| Ok(()))? {
        warn_of_derived_limit(cx, &package.problem);
    }
    Ok(())
}

/// Gives a complete package that leaves its time limit open the one that `load` finds,
/// or else derives one and hands it to `save`. Returns whether it derived one.
///
/// A derived limit varies with the machine's load, and a mark or a ranking must not.
pub fn pin_time_limit(
    cx: &Context,
    package: &mut Package,
    load: impl FnOnce() -> Result<Option<u64>>,
    save: impl FnOnce(u64) -> Result<()>,
) -> Result<bool> {
    if !package.problem.open_time_limit {
        return Ok(false);
    }
    let pinned = load()?;
    package.problem.limits.cpu_ms = match pinned {
        Some(cpu_ms) => cpu_ms,
        None => {
            let cpu_ms = jury::derive_time_limit(cx, package)?;
            save(cpu_ms)?;
            cpu_ms
        }
    };
    package.problem.open_time_limit = false;
    Ok(pinned.is_none())
}

pub fn warn_of_derived_limit(cx: &Context, problem: &Problem) {
    let seconds = text::number(problem.limits.cpu_ms as f64 / 1000.0, 3);
    cx.warn(&format!(
        "`{}` states no time limit; its solutions give {seconds} s here (--time-limit {seconds} skips timing them)",
        problem.id
    ));
}

/// Refuses comparison flags that can't be used, and warns of doubtful ones.
pub fn vet_flags(cx: &Context, flags: &[String]) -> Result<()> {
    if let Some(warning) = Rules::parse(flags)?.warning() {
        cx.warn(&warning);
    }
    Ok(())
}

/// Sanitizers make a program slower and larger; that is not the program's fault.
pub fn allow_for_sanitizers(cx: &Context, source: &Source, limits: &mut Limits) {
    if cx.toolchain.can_sanitize(source) {
        *limits = sanitizers::widened(*limits);
    }
}
