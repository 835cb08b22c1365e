//! Checks a problem as its setter would: metadata, tests, checker and jury.
//!
//! Each check ends as passed, failed or skipped, and what could not be run is
//! never passed. Submissions go through the ordinary judge, and no test is run
//! once to find the time limit and again to judge by it.

mod contest;
mod expectation;
mod inputs;
mod jury;
mod outputs;
pub mod report;
mod timing;
mod trial;

use std::path::PathBuf;

use serde::Serialize;

pub use self::contest::Contest;
pub use self::timing::{Room, TimeLimit};
use super::mutants;
use crate::base::diagnostic::{Fault, Result};
use crate::base::model::{Event, Verdict};
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context};
use crate::language::JuryProgram;
use crate::problem::{self, Finding, Origin, Package, Severity, ValidatorKind, Version};
use crate::testset;

#[derive(Default)]
pub struct Options {
    /// Runs every submission on every test.
    pub all: bool,
    /// Runs Python 3 submissions on PyPy, as most judges do.
    pub pypy: bool,
    /// If not empty, only submissions whose path holds one of these are run.
    pub only: Vec<String>,
    /// The seed that the tests were generated with, if not the problem's own.
    pub seed: Option<u64>,
    pub mutants: Option<mutants::Options>,
}

#[derive(Serialize)]
pub struct Report {
    pub problem: String,
    pub name: String,
    /// Whether no fault was found.
    pub ok: bool,
    /// Whether nothing was skipped.
    pub complete: bool,
    /// `None` for a plain folder.
    pub format: Option<Version>,
    /// `None` for a pass-fail problem.
    pub max_score: Option<f64>,
    pub time_limit: TimeLimit,
    pub tests: Vec<String>,
    pub checks: Vec<Check>,
    pub submissions: Vec<Outcome>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutants: Option<mutants::Survey>,
    /// Whether one of the problem's own programs broke down.
    #[serde(skip)]
    pub judge_error: bool,
}

#[derive(Serialize)]
pub struct Check {
    pub name: &'static str,
    pub status: Status,
    pub summary: String,
    pub findings: Vec<Finding>,
    /// What could not be run, and why.
    pub skipped: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Passed,
    Failed,
    Skipped,
}

/// What became of one of the jury's submissions.
#[derive(Default, Serialize)]
pub struct Outcome {
    /// Under `submissions/`.
    pub path: String,
    pub expected: String,
    /// That of the first test that failed; `None` if it was skipped.
    pub verdict: Option<Verdict>,
    pub ok: bool,
    pub skipped: bool,
    pub language: Option<String>,
    pub score: Option<f64>,
    /// Of its slowest run.
    pub cpu_ms: f64,
    /// Why it missed or was skipped, or what is odd though it passed.
    pub message: String,
    /// In the order of [`Report::tests`]; `None` where it did not run.
    pub tests: Vec<Option<Cell>>,
}

#[derive(Clone, Copy, Serialize)]
pub struct Cell {
    pub verdict: Verdict,
    pub cpu_ms: f64,
}

impl Check {
    fn new(name: &'static str) -> Self {
        Self {
            name,
            status: Status::Passed,
            summary: String::new(),
            findings: Vec::new(),
            skipped: Vec::new(),
        }
    }

    fn note(&mut self, severity: Severity, message: impl Into<String>) {
        if severity == Severity::Fault {
            self.status = Status::Failed;
        }
        self.findings.push(Finding {
            severity,
            message: message.into(),
        });
    }

    fn skip(&mut self, what: impl Into<String>) {
        if self.status == Status::Passed {
            self.status = Status::Skipped;
        }
        self.skipped.push(what.into());
    }
}

/// Verifies a package whose tests and answers are complete.
pub fn verify(cx: &Context, package: &Package, options: &Options) -> Result<Report> {
    let mut trials = build_everything(cx, package, options)?;
    let mut checks = vec![metadata(package)];
    checks.extend(inputs::validate(cx, package)?);
    checks.push(inputs::distinct(cx, package)?);
    checks.extend(generators(cx, package, options.seed)?);
    let (checker, obstacle) = outputs::checker(cx, package)?;
    checks.extend(checker);
    if let Some(obstacle) = &obstacle {
        trials.iter_mut().for_each(|trial| trial.give_up(obstacle));
    }

    let problem = jury::sit(cx, &package.problem, &mut trials, options.all)?;
    let submissions = trials
        .iter()
        .map(|trial| trial.outcome(cx, &problem))
        .collect::<Vec<_>>();
    checks.push(outputs::answers(&problem, &trials));
    let time_limit = TimeLimit::of(&problem, package.problem.open_time_limit, &trials);
    checks.push(time_limit.check(&problem));

    let survey = |options| {
        mutants::survey(
            cx,
            &Package {
                problem: problem.clone(),
                ..package.clone()
            },
            options,
        )
    };
    let mutants = options.mutants.as_ref().map(survey).transpose()?;
    Ok(Report {
        ok: checks.iter().all(|check| check.status != Status::Failed)
            && submissions
                .iter()
                .all(|outcome| outcome.ok || outcome.skipped)
            && mutants.as_ref().is_none_or(|survey| survey.survived == 0),
        complete: checks.iter().all(|check| check.skipped.is_empty())
            && submissions.iter().all(|outcome| !outcome.skipped),
        judge_error: obstacle.is_some_and(|error| error.fault() == Fault::Judge)
            || submissions
                .iter()
                .any(|outcome| outcome.verdict == Some(Verdict::JudgeError)),
        format: (problem.origin != Origin::PlainFolder).then_some(package.version),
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

/// The time limit that the format's rule gives a package that leaves it open.
pub fn derive_time_limit(cx: &Context, package: &Package) -> Result<u64> {
    let problem = &package.problem;
    let bounding = package
        .submissions
        .iter()
        .filter(|submission| expectation::bounds_from_below(&submission.expectation));
    let bounding: Vec<_> = bounding.collect();
    cx.stage("compiling the jury's solutions", bounding.len());
    let mut trials = map_in_parallel(cx.jobs, &bounding, |submission| {
        let trial = trial::Trial::new(cx, package, submission, false);
        cx.emit(Event::Step);
        trial
    })?;
    jury::measure(cx, problem, &mut trials, false)?;
    timing::derive(problem, &trials).ok_or_else(|| timing::why_underived(problem, &trials))
}

/// Compiles all programs side by side. The package's own are then found in the cache.
fn build_everything<'a>(
    cx: &Context,
    package: &'a Package,
    options: &Options,
) -> Result<Vec<trial::Trial<'a>>> {
    enum Work<'a> {
        Own(&'a JuryProgram),
        Submission(&'a problem::Submission),
    }
    let problem = &package.problem;
    let validators = package
        .validators
        .iter()
        .filter(|validator| !matches!(validator.kind, ValidatorKind::Script(_)));
    let own = problem
        .jury_programs()
        .chain(validators.map(|validator| &validator.program));
    let work: Vec<_> = own
        .map(Work::Own)
        .chain(package.submissions.iter().map(Work::Submission))
        .collect();
    let chosen = |submission: &problem::Submission| {
        let path = PathBuf::from("submissions").join(&submission.name);
        options.only.is_empty()
            || options.only.iter().any(|part| {
                path.to_string_lossy().contains(part) || PathBuf::from(part).ends_with(&path)
            })
            || (problem.open_time_limit && expectation::bounds_from_below(&submission.expectation))
    };
    cx.stage("compiling", work.len());
    let trials = map_in_parallel(cx.jobs, &work, |work| {
        let trial = match *work {
            Work::Own(program) => {
                // The check that needs the program reports its failure.
                _ = judge::build_jury(cx, problem, program);
                None
            }
            Work::Submission(submission) if chosen(submission) => {
                Some(trial::Trial::new(cx, package, submission, options.pypy)?)
            }
            Work::Submission(submission) => Some(trial::Trial::skipped(
                package,
                submission,
                "not chosen by --only",
            )),
        };
        cx.emit(Event::Step);
        Ok(trial)
    })?;
    Ok(trials.into_iter().flatten().collect())
}

fn metadata(package: &Package) -> Check {
    let problem = &package.problem;
    let mut check = Check::new("metadata");
    let kinds = [
        (
            true,
            if problem.scored {
                "scoring"
            } else {
                "pass-fail"
            },
        ),
        (problem.interactor.is_some(), "interactive"),
        (problem.passes > 1, "multi-pass"),
    ];
    let kinds: Vec<_> = kinds
        .iter()
        .filter(|(applies, _)| *applies)
        .map(|(_, kind)| *kind)
        .collect();
    check.summary = format!(
        "{}, {} of memory",
        kinds.join(", "),
        text::size(problem.limits.memory_bytes)
    );
    for finding in &package.findings {
        check.note(finding.severity, &finding.message);
    }
    if problem.origin != Origin::PlainFolder {
        if problem.references.is_empty() {
            check.note(
                Severity::Fault,
                "there is no accepted submission; put one in submissions/accepted/",
            );
        }
        if package
            .cases
            .iter()
            .all(|case| case.name.starts_with("sample/"))
            && problem.tests.iter().all(|test| test.sample)
        {
            check.note(
                Severity::Fault,
                "there is no secret test; put some in data/secret/",
            );
        }
        if problem::statement(problem).is_none() {
            check.note(Severity::Remark, "there is no statement");
        }
    }
    check
}

fn generators(cx: &Context, package: &Package, seed: Option<u64>) -> Result<Option<Check>> {
    let problem = &package.problem;
    let generated = inputs::generated(package).count();
    if generated == 0 {
        return Ok(None);
    }
    let mut check = Check::new("generators");
    check.summary = format!(
        "{} made again, byte for byte",
        text::count(generated, "test")
    );
    for fault in testset::check_determinism(cx, problem, seed)? {
        check.summary = "not deterministic".into();
        check.note(Severity::Fault, fault);
    }
    Ok(Some(check))
}
