//! Checks the reference before its answers are believed.
//!
//! It is run with sanitizers, run a second time, and compared with the other accepted
//! solutions. The work is bounded by counts of tests, and its result is cached.

mod finding;
mod trial;

use std::collections::HashSet;

use self::finding::Finding;
pub use self::finding::Outcome;
use self::trial::{Kind, Rival, Trials};
use super::lockfile::TestSet;
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::hash::{Key, hash_tree};
use crate::base::{files, text};
use crate::judge::{self, Context};
use crate::language::{JuryProgram, Program};
use crate::problem::{Origin, Package, Problem, Test};
use crate::search::stress::Programs;

const KIND: &str = "reference-check";
/// Raised whenever a check may find more, so that cached results are not taken for its.
const VERSION: u8 = 1;
const MOST_OTHER_SOLUTIONS: usize = 8;

/// What a finding does. Each is more lenient than the one before.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Policy {
    #[default]
    Stop,
    /// For tests that people have been judged on already.
    Warn,
    /// The reference is not checked.
    Trust,
}

impl Policy {
    /// This policy, unless the package asks that its reference be trusted.
    pub fn of(self, package: &Package) -> Self {
        if package.trusts_reference {
            Self::Trust
        } else {
            self
        }
    }

    pub fn trusting_if(is_trusted: bool) -> Self {
        if is_trusted { Self::Trust } else { Self::Stop }
    }

    /// This policy, but one that does not stop if the tests are `in_use`.
    #[cfg(any(feature = "grade", feature = "web"))]
    pub fn lenient_if(self, in_use: bool) -> Self {
        if in_use { self.max(Self::Warn) } else { self }
    }
}

/// Tells the answers that the reference gave from those that the problem stores or has locked.
pub struct Answers {
    stored: HashSet<String>,
    /// The names of the problem's stored inputs.
    inputs: HashSet<String>,
    generated: Key,
    policy_for_generated: Policy,
}

impl Answers {
    /// For a problem that has not been given tests or answers yet.
    pub fn of(problem: &Problem) -> Self {
        let name = |test: &Test| test.name.clone();
        let answered = problem.tests.iter().filter(|test| test.answer.is_some());
        Self {
            stored: answered.map(name).collect(),
            inputs: problem.tests.iter().map(name).collect(),
            generated: Key::new(),
            policy_for_generated: Policy::Stop,
        }
    }

    /// Notes the generated tests, and whether one of `locks` vouches for their answers.
    pub(super) fn add_generated(&mut self, set: &TestSet, locks: &[TestSet]) {
        self.generated = set.lock.fold_into(Key::new());
        let vouches = |locked: &&TestSet| {
            locked.lock.recipe == set.lock.recipe
                && locked.lock.first_difference(&set.lock, true).is_none()
        };
        self.policy_for_generated = match locks.iter().find(vouches) {
            None => Policy::Stop,
            // Such a lock may be from a release that checked no reference.
            Some(locked) if locked.lock.generator == "1.1" => Policy::Warn,
            Some(_) => Policy::Trust,
        };
    }

    pub fn is_stored(&self, test: &Test) -> bool {
        self.stored.contains(&test.name)
    }

    /// Checks the reference on the tests of the complete `problem` that it answered.
    pub(super) fn check(&self, cx: &Context, problem: &Problem, policy: Policy) -> Result<()> {
        // The library's references are checked where the library is built.
        let is_own = |reference: &JuryProgram| reference.path.starts_with(&problem.root);
        if problem.origin == Origin::Library && problem.references.iter().all(is_own) {
            return Ok(());
        }
        let answered = problem.tests.iter().filter(|test| !self.is_stored(test));
        let (filled, generated): (Vec<&Test>, Vec<&Test>) =
            answered.partition(|test| self.inputs.contains(&test.name));
        // Such an answer lies in the cache, under a hash of its input and of the reference.
        let answers = filled.iter().filter_map(|test| test.answer.as_deref());
        let filled_key = answers.fold(Key::new(), |key, path| {
            key.with(path.as_os_str().as_encoded_bytes())
        });
        enforce(cx, problem, &filled, filled_key, policy)?;
        let policy = policy.max(self.policy_for_generated);
        enforce(cx, problem, &generated, self.generated.clone(), policy)
    }
}

fn enforce(
    cx: &Context,
    problem: &Problem,
    tests: &[&Test],
    key: Key,
    policy: Policy,
) -> Result<()> {
    if policy == Policy::Trust || tests.is_empty() || !Programs::need_answers(problem) {
        return Ok(());
    }
    let key = with_programs(key, problem, tests)?;
    let checked = cx.cache.get_or_fill(KIND, &key, |folder| {
        let outcome = examine(cx, problem, tests, &|_| true, true)?;
        for remark in &outcome.remarks {
            cx.warn(remark);
        }
        outcome
            .finding
            .map_or(Ok(()), |finding| finding.store(folder))
    });
    let error = match checked {
        Ok(folder) => Finding::load(&folder)?.map(|finding| finding.to_error()),
        // Locked tests can be used with no compiler for their reference.
        Err(error) if policy == Policy::Warn && error.fault() == Fault::Input => None,
        Err(error) => Some(error),
    };
    match (error, policy) {
        (None, _) => Ok(()),
        (Some(error), Policy::Stop) => Err(error),
        (Some(error), _) => {
            let brief = error.brief();
            cx.warn(&format!(
                "{brief}; its tests are in use, so they stay, but their answers may be wrong (`cairn verify` says more)"
            ));
            Ok(())
        }
    }
}

fn with_programs(mut key: Key, problem: &Problem, tests: &[&Test]) -> Result<Key> {
    key = key.with([VERSION]);
    let programs = problem.references.iter().chain(problem.jury_programs());
    for path in programs.map(|program| &program.path) {
        key = key.with(files::name_of(path)).with(hash_tree(path)?);
    }
    for test in tests {
        key = key.with(&test.name).with(test.checker_args.join("\n"));
    }
    Ok(key)
}

/// For `verify`, which judges the other solutions itself: checks the reference on all tests.
pub fn examine_alone(
    cx: &Context,
    problem: &Problem,
    answers: &Answers,
) -> Result<Option<Outcome>> {
    if problem.references.is_empty() || !Programs::need_answers(problem) {
        return Ok(None);
    }
    let tests = Vec::from_iter(&problem.tests);
    examine(cx, problem, &tests, &|test| !answers.is_stored(test), false).map(Some)
}

fn examine(
    cx: &Context,
    problem: &Problem,
    tests: &[&Test],
    is_own_answer: &(dyn Fn(&Test) -> bool + Sync),
    with_others: bool,
) -> Result<Outcome> {
    cx.stage("checking the reference", 0);
    let (index, reference) = first_that_builds(cx, problem)?;
    let own = &problem.references[index];
    let trials = Trials::new(cx, problem, &reference, name_of(problem, own));
    let mut outcome = Outcome::default();
    let mut rivals = vec![(Kind::Sanitized, own), (Kind::Repeated, own)];
    if with_others {
        let others = &problem.references[index + 1..];
        let compared = others.iter().take(MOST_OTHER_SOLUTIONS);
        rivals.extend(compared.map(|other| (Kind::Other, other)));
        if others.len() > MOST_OTHER_SOLUTIONS {
            outcome.remarks.push(format!(
                "the reference is compared with {MOST_OTHER_SOLUTIONS} of {} other accepted solutions; `cairn verify` runs all",
                others.len()
            ));
        }
    }
    for (kind, solution) in rivals {
        let name = name_of(problem, solution);
        let program = match build(cx, problem, solution, kind == Kind::Sanitized) {
            Ok(program) if kind == Kind::Sanitized && !program.is_sanitized() => continue,
            Ok(program) => program,
            Err(error) => {
                outcome.remarks.push(kind.remark(&name, &error.brief()));
                continue;
            }
        };
        let rival = Rival {
            kind,
            name,
            program,
        };
        trials.try_on(&rival, tests, is_own_answer, &mut outcome)?;
        if outcome.finding.is_some() {
            break;
        }
    }
    Ok(outcome)
}

/// Adds to `error`, which says that the reference failed on `test`, what a sanitizer sees there.
pub(super) fn explain_failure(
    cx: &Context,
    problem: &Problem,
    test: &Test,
    error: Diagnostic,
) -> Diagnostic {
    let explain = || -> Result<Option<Finding>> {
        let (index, reference) = first_that_builds(cx, problem)?;
        let own = &problem.references[index];
        let rival = Rival {
            kind: Kind::Sanitized,
            name: name_of(problem, own),
            program: build(cx, problem, own, true)?,
        };
        let mut outcome = Outcome::default();
        if rival.program.is_sanitized() {
            let trials = Trials::new(cx, problem, &reference, rival.name.clone());
            trials.try_on(&rival, &[test], &|_| false, &mut outcome)?;
        }
        Ok(outcome.finding)
    };
    let Ok(Some(finding)) = explain() else {
        return error;
    };
    let cause = error.details().cause.clone().unwrap_or_default();
    error.cause(format!(
        "{}\nwith sanitizers: {}",
        cause.trim_end(),
        finding.cause
    ))
}

/// The solution that gives the answers here, with its place among the references.
fn first_that_builds(cx: &Context, problem: &Problem) -> Result<(usize, Program)> {
    for (index, reference) in problem.references.iter().enumerate() {
        match build(cx, problem, reference, false) {
            Err(error) if error.fault() == Fault::Input => {}
            built => return Ok((index, built?)),
        }
    }
    Ok((0, judge::build_reference(cx, problem)?))
}

fn build(
    cx: &Context,
    problem: &Problem,
    solution: &JuryProgram,
    sanitize: bool,
) -> Result<Program> {
    let source = judge::read_jury_source(cx, problem, solution)?;
    let built = judge::build(cx, problem, &source, sanitize)?;
    judge::expect_built(built, "the solution", name_of(problem, solution))
}

fn name_of(problem: &Problem, solution: &JuryProgram) -> String {
    let name = match solution.path.strip_prefix(&problem.root) {
        Ok(inside) => inside.display().to_string(),
        Err(_) => files::name_of(&solution.path),
    };
    text::escape_line(name.as_bytes())
}
