//! Seeks inputs that break programs which pass every test, and keeps them for good.
//!
//! A program that nothing breaks is only *possibly* right: a search proves nothing,
//! so it is never counted as killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use serde::Serialize;

use super::survey::{self, Mutant, Options};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::model::{Event, Judgement, Verdict};
use crate::base::rng::Rng;
use crate::base::text;
use crate::judge::{self, Context};
use crate::language::{Build, Program, Source, SourceOptions};
use crate::problem::{Package, Problem, Test};
use crate::search::stress;
use crate::spec::Spec;
use crate::testset::{self, GENERATORS, KEPT_INPUTS, LOCK_FILE};

/// Whole test sets from other seeds, whose large boundary pairs a stress test would not draw.
const OTHER_SETS: usize = 2;

pub struct Effort {
    pub seed: u64,
    /// For stress-testing each program.
    pub time: Duration,
    /// Whether surviving mutants are among the programs.
    pub mutants: bool,
}

#[derive(Serialize)]
pub struct Hardening {
    /// The mutants killed, and counted, before hardening.
    pub killed_before: usize,
    pub mutants: usize,
    pub programs: Vec<Attempt>,
    /// The files added to the problem.
    pub inputs: Vec<PathBuf>,
    /// Where a problem that can't be changed in place was copied.
    pub copied_to: Option<PathBuf>,
}

#[derive(Serialize)]
pub struct Attempt {
    pub name: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub mutant: Option<Mutant>,
    #[serde(flatten)]
    pub outcome: Outcome,
}

#[derive(Serialize)]
#[serde(tag = "outcome", rename_all = "snake_case")]
pub enum Outcome {
    Broken {
        verdict: Verdict,
        input: PathBuf,
        preview: String,
    },
    PossiblyEquivalent,
    FailsAlready {
        verdict: Verdict,
    },
    Skipped {
        reason: String,
    },
}

struct Search<'a> {
    cx: Context,
    problem: &'a Problem,
    spec: Spec,
    reference: Program,
    effort: &'a Effort,
    /// The problem's own folder, or the one that it will be copied to.
    home: PathBuf,
    /// The inputs found so far, as the tests of a problem.
    found: Problem,
    other_sets: Vec<Problem>,
}

/// `package.problem` must be complete, with its time limit settled.
pub fn harden(
    cx: &Context,
    package: &Package,
    sources: &[PathBuf],
    effort: &Effort,
) -> Result<Hardening> {
    let problem = &package.problem;
    let spec = problem.spec.as_deref().ok_or_else(|| {
        Diagnostic::input(format!(
            "`{}` has no input spec, so there is nothing to draw inputs from",
            problem.id
        ))
        .fix("describe the input in generators/input.spec")
    })?;
    if let Some(missing) = sources.iter().find(|path| !path.exists()) {
        missing.metadata().or_input("read", missing)?;
    }
    let mut search = Search {
        cx: cx.quiet(),
        problem,
        spec: Spec::load(spec)?,
        home: home(cx, problem)?,
        reference: judge::build_reference(cx, problem)?,
        effort,
        found: testset::without_tests(problem),
        other_sets: Vec::new(),
    };
    let survey = survey::take_stock(cx, package, effort.mutants.then(Options::default).as_ref())?;

    cx.stage(
        "seeking inputs that break them",
        survey.survivors.len() + survey.passing_wrong.len() + sources.len(),
    );
    let mut programs = Vec::new();
    let mut record = |name: String, mutant, outcome| {
        cx.emit(Event::Step);
        programs.push(Attempt {
            name,
            mutant,
            outcome,
        });
    };
    for mutant in survey.survivors {
        let outcome = search.attack(&mutant.built.0, &mutant.built.1)?;
        record(
            format!("{}:{}", mutant.source, mutant.line_number),
            Some(mutant),
            outcome,
        );
    }
    for (name, source, program) in &survey.passing_wrong {
        record(name.clone(), None, search.attack(source, program)?);
    }
    for path in sources {
        let outcome = match search.attack_file(path) {
            Err(error) if error.fault() == Fault::Input => Outcome::Skipped {
                reason: error.brief(),
            },
            outcome => outcome?,
        };
        record(path.display().to_string(), None, outcome);
    }
    let inputs: Vec<PathBuf> = search
        .found
        .tests
        .into_iter()
        .map(|test| test.input)
        .collect();
    let copied_to = (search.home != problem.root && !inputs.is_empty()).then_some(search.home);
    Ok(Hardening {
        killed_before: survey.killed,
        mutants: survey.total,
        programs,
        inputs,
        copied_to,
    })
}

/// A library problem or a zip lives in the cache, where nothing lasts.
fn home(cx: &Context, problem: &Problem) -> Result<PathBuf> {
    if !problem.root.starts_with(cx.cache.root()) {
        return Ok(problem.root.clone());
    }
    let copy = PathBuf::from(&problem.id);
    if copy.symlink_metadata().is_ok() {
        return Err(Diagnostic::input(format!(
            "the problem can't be copied to `./{}`, which exists",
            problem.id
        ))
        .cause("hardening adds files to a problem, so this one has to be copied out first")
        .fix(
            "name that folder as the problem if it is an earlier copy, or run this somewhere else",
        ));
    }
    Ok(copy)
}

impl Search<'_> {
    fn attack_file(&mut self, path: &Path) -> Result<Outcome> {
        let source = self.cx.toolchain.read(path, &SourceOptions::default())?;
        let verdict = judged(&self.cx, self.problem, &source)?.verdict;
        match judge::build(&self.cx, self.problem, &source, false)? {
            Build::Built(program) if verdict.is_accepted() => self.attack(&source, &program),
            _ => Ok(Outcome::FailsAlready { verdict }),
        }
    }

    fn attack(&mut self, source: &Source, program: &Program) -> Result<Outcome> {
        if !self.found.tests.is_empty()
            && let Some((verdict, input)) = failure(&judged(&self.cx, &self.found, source)?)
        {
            return broken(verdict, input);
        }
        let plan = stress::SearchOptions {
            seed: self.effort.seed,
            time: self.effort.time,
            iterations: None,
        };
        let hunted = stress::hunt(
            &self.cx,
            self.problem,
            &self.spec,
            program,
            &self.reference,
            &plan,
        )?
        .found;
        let found = match hunted {
            Some(found) => Some((found.result.verdict, found.input)),
            None => self.try_other_sets(source)?,
        };
        match found {
            Some((verdict, input)) => broken(verdict, self.keep(&input)?),
            None => Ok(Outcome::PossiblyEquivalent),
        }
    }

    fn try_other_sets(&mut self, source: &Source) -> Result<Option<(Verdict, Vec<u8>)>> {
        for number in 0..OTHER_SETS {
            if self.other_sets.len() == number {
                let seed = Rng::new(self.effort.seed, &format!("harden/{number}")).next_u64();
                self.other_sets
                    .extend(testset::with_other_tests(&self.cx, self.problem, seed)?);
            }
            let Some(set) = self.other_sets.get(number) else {
                break;
            };
            let judgement = judged(&self.cx, set, source)?;
            if let Some((verdict, input)) = failure(&judgement) {
                return Ok(Some(
                    match stress::shrink_failure(
                        &self.cx,
                        set,
                        source,
                        &judgement,
                        self.effort.time,
                    )? {
                        Some(shrunk) => (shrunk.result.verdict, shrunk.input),
                        None => (verdict, fs::read(&input).or_judge("read", &input)?),
                    },
                ));
            }
        }
        Ok(None)
    }

    /// Adds `input` to the problem at once, so that an interrupted run loses nothing.
    fn keep(&mut self, input: &[u8]) -> Result<PathBuf> {
        if !self.home.exists() {
            copy_out(&self.problem.root, &self.home)?;
        }
        let name = format!("hardened-{}", &blake3::hash(input).to_hex()[..8]);
        let path = self
            .home
            .join(GENERATORS)
            .join(KEPT_INPUTS)
            .join(format!("{name}.in"));
        write_atomically(&path, input)?;
        testset::add_test(
            &self.cx,
            &mut self.found,
            Test {
                name,
                input: path.clone(),
                ..Test::default()
            },
        )?;
        Ok(path)
    }
}

fn judged(cx: &Context, problem: &Problem, source: &Source) -> Result<Judgement> {
    let judgement = judge::judge(cx, problem, source, &judge::Options::default())?;
    if judgement.verdict == Verdict::JudgeError {
        return Err(
            Diagnostic::judge(format!("judge error on `{}`", source.name)).cause(judgement.message),
        );
    }
    Ok(judgement)
}

fn failure(judgement: &Judgement) -> Option<(Verdict, PathBuf)> {
    let test = judgement.first_failure()?;
    Some((test.verdict, test.failure.as_ref()?.input_path.clone()))
}

fn broken(verdict: Verdict, input: PathBuf) -> Result<Outcome> {
    let preview = text::shorten(
        &judge::excerpt(&input)?.text.trim_end().replace('\n', " ⏎ "),
        48,
    );
    Ok(Outcome::Broken {
        verdict,
        input,
        preview,
    })
}

/// Copies a problem whole or not at all. Its lockfile stays behind, since its tests are about to change.
fn copy_out(from: &Path, to: &Path) -> Result<()> {
    let staging = crate::base::atomic_write::temporary_folder_beside(to)?;
    let staged = staging.path().join("problem");
    crate::base::files::copy_tree(from, &staged, &|entry| entry.file_name() != LOCK_FILE)?;
    fs::rename(&staged, to).or_input("create", to)
}
