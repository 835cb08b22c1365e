//! Checks a problem as its setter would: metadata, tests, checker and jury.
//!
//! Each check ends as passed, failed or skipped, and what could not be run is
//! never passed. Submissions go through the ordinary judge, and no test is run
//! once to find the time limit and again to judge by it.

mod bounds;
mod expectation;
mod generators;
mod inputs;
mod json;
mod list_report;
mod metadata;
mod outputs;
mod reference;
pub mod report;
mod submissions;
mod timing;

use std::path::Path;

pub use self::json::VerifyReport;
use self::json::{Status, TimeLimit};
pub use self::list_report::ListReport;
use super::mutants::{self, MutantOptions};
use crate::base::diagnostic::{Diagnostic, ErrorKind, Fault, Result};
use crate::base::model::{Event, Verdict};
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context};
use crate::language::JuryProgram;
use crate::problem::{self, Origin, Package, Submission, ValidatorKind, Version};
use crate::testset::jury::{self, JurySubmission};
use crate::testset::prepare::{self, Overrides};
use crate::testset::reference_check::{Answers, Policy};
use crate::testset::{self, Drawing, GeneratorVersion};

#[derive(Default)]
pub struct VerifyOptions {
    /// Runs every submission on every test.
    pub all: bool,
    /// Runs Python 3 submissions on PyPy, as most judges do.
    pub pypy: bool,
    /// If not empty, only submissions whose path holds one of these are run.
    pub only: Vec<String>,
    pub mutants: Option<MutantOptions>,
}

/// Verifies each problem in turn, and shows `on_result` each result as it comes.
pub fn verify_list(
    cx: &Context,
    problems: &[(String, Overrides)],
    options: &VerifyOptions,
    mut on_result: impl FnMut(&str, Result<&VerifyReport, &Diagnostic>),
) -> ListReport {
    let mut list = ListReport::default();
    for (locator, overrides) in problems {
        let result = verify(cx, locator, overrides, options);
        on_result(locator, result.as_ref());
        match result {
            Ok(report) => list.reports.push(report),
            Err(error) => list.unusable.push((locator.clone(), error)),
        }
    }
    list
}

pub fn verify(
    cx: &Context,
    locator: &str,
    overrides: &Overrides,
    options: &VerifyOptions,
) -> Result<VerifyReport> {
    // Not `prepare::open`: the report lists the package's warnings itself.
    let mut package = problem::open(&cx.cache, locator)?;
    cx.sandbox.hide(&package.problem.root);
    overrides.apply(&mut package.problem)?;
    testset::run_commands(cx, &mut package)?;
    // The reference is checked further down, so that a finding is a part of the report.
    let answers = Answers::of(&package.problem);
    let is_trusted = overrides.reference_check.of(&package) == Policy::Trust;
    let (package, overrides) = &complete(cx, package, overrides)?;

    let mut jury = build_everything(cx, package, options)?;
    let mut checks = vec![metadata::check(package)];
    checks.extend(inputs::validate(cx, package)?);
    checks.push(inputs::check_distinct(cx, package)?);
    checks.extend(bounds::check(cx, &package.problem)?);
    checks.extend(generators::check(cx, package, overrides)?);
    let (checker, obstacle) = outputs::check_checker(cx, package)?;
    checks.extend(checker);
    if let Some(obstacle) = &obstacle {
        for submission in &mut jury {
            submission.skip_for(obstacle);
        }
    }

    let problem = submissions::run_all(cx, &package.problem, &mut jury, options.all)?;
    let submissions: Vec<_> = jury
        .iter()
        .map(|submission| submissions::result_of(cx, &problem, submission))
        .collect();
    checks.push(outputs::check_answers(&problem, &jury));
    if !is_trusted && obstacle.is_none() {
        checks.extend(reference::check(cx, &problem, &answers, &jury)?);
    }
    let time_limit = TimeLimit::of(&problem, package.problem.open_time_limit, &jury);
    checks.push(time_limit.check(&problem));

    let mut mutants = None;
    if let Some(options) = &options.mutants {
        let timed = Package {
            problem: problem.clone(),
            ..package.clone()
        };
        mutants = Some(mutants::score(cx, &timed, options)?);
    }
    let ok = checks.iter().all(|check| check.status != Status::Failed)
        && submissions.iter().all(|result| result.ok || result.skipped)
        && mutants.as_ref().is_none_or(|mutants| mutants.survived == 0);
    let complete = checks.iter().all(|check| check.skipped.is_empty())
        && submissions.iter().all(|result| !result.skipped);
    let judge_error = obstacle.is_some_and(|error| error.fault() == Fault::Judge)
        || submissions
            .iter()
            .any(|result| result.verdict == Some(Verdict::JudgeError));
    Ok(VerifyReport {
        ok,
        complete,
        judge_error,
        format: format_name(package),
        max_score: problem.scored.then(|| judge::max_score(&problem)),
        tests: problem.tests.iter().map(|test| test.name.clone()).collect(),
        problem: problem.id,
        name: problem.name,
        time_limit,
        checks,
        submissions,
        mutants,
    })
}

/// The package with all its tests, and the overrides that gave them.
fn complete(cx: &Context, package: Package, overrides: &Overrides) -> Result<(Package, Overrides)> {
    let mut overrides = Overrides {
        reference_check: Policy::Trust,
        ..overrides.clone()
    };
    let completed = match prepare::complete(cx, package.clone(), &overrides) {
        Err(error) if error.details().kind == Some(ErrorKind::DrawsRefused) => {
            // That generator asks no validator, so the report can name the inputs that they refuse.
            overrides.drawing = Drawing {
                generator: Some(GeneratorVersion::One),
                ..Drawing::default()
            };
            prepare::complete(cx, package, &overrides)
        }
        completed => completed,
    };
    Ok((completed?, overrides))
}

fn format_name(package: &Package) -> Option<&'static str> {
    match package.version {
        _ if package.problem.origin == Origin::PlainFolder => None,
        Version::Legacy => Some("legacy"),
        Version::Draft => Some("2023-07-draft"),
        Version::Current => Some("2025-09"),
        Version::Cms => Some("cms"),
        Version::Tps => Some("tps"),
    }
}

fn is_chosen(package: &Package, submission: &Submission, only: &[String]) -> bool {
    let path = Path::new("submissions").join(&submission.name);
    let matches =
        |part: &String| path.to_string_lossy().contains(part) || Path::new(part).ends_with(&path);
    let sets_the_limit =
        package.problem.open_time_limit && jury::bounds_from_below(&submission.expectation);
    only.is_empty() || only.iter().any(matches) || sets_the_limit
}

/// Compiles all programs side by side. The package's own are then found in the cache.
fn build_everything<'a>(
    cx: &Context,
    package: &'a Package,
    options: &VerifyOptions,
) -> Result<Vec<JurySubmission<'a>>> {
    enum Work<'a> {
        Own(&'a JuryProgram),
        Submission(&'a Submission),
    }
    let problem = &package.problem;
    let validators = package.validators.iter().filter(|validator| {
        !matches!(
            validator.kind,
            ValidatorKind::Checktestdata | ValidatorKind::Viva
        )
    });
    let own = problem
        .jury_programs()
        .chain(validators.map(|validator| &validator.program));
    let work: Vec<_> = own
        .map(Work::Own)
        .chain(package.submissions.iter().map(Work::Submission))
        .collect();
    cx.stage("compiling", work.len());
    let compiled = map_in_parallel(cx.jobs, &work, |work| {
        let built = match *work {
            Work::Own(program) => {
                // The check that needs the program reports its failure.
                _ = judge::build_jury(cx, problem, program);
                None
            }
            Work::Submission(submission) if is_chosen(package, submission, &options.only) => {
                Some(JurySubmission::new(cx, package, submission, options.pypy)?)
            }
            Work::Submission(submission) => Some(JurySubmission::skipped(
                package,
                submission,
                "not chosen by --only",
            )),
        };
        cx.emit(Event::Step);
        Ok(built)
    })?;
    Ok(compiled.into_iter().flatten().collect())
}
