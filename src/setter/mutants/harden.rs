//! Seeks inputs that break programs which pass every test, and keeps them for good.
//!
//! A program that nothing breaks is only *possibly* right: a search proves nothing,
//! so it is never counted as killed.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::json::{HardenReport, HardenResult, HardenedProgram};
use super::score::{self, MutantOptions};
use crate::base::atomic_write::{temporary_folder_beside, write_atomically};
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::files;
use crate::base::model::{Event, Judgement, Verdict};
use crate::base::rng::Rng;
use crate::base::text;
use crate::judge::{self, Context};
use crate::language::{Source, SourceOptions};
use crate::problem::{Package, Problem, Test};
use crate::search::hunt::{HuntOptions, Hunter};
use crate::search::stress;
use crate::testset::{self, GENERATORS, KEPT_INPUTS, LOCK_FILE};

/// Whole test sets from other seeds, whose large boundary pairs a hunt would not draw.
const OTHER_SETS: usize = 2;
/// Names the random stream of those seeds.
const SEED_STREAM: &str = "harden";

pub struct HardenOptions {
    /// Programs to break, besides the package's wrong submissions.
    pub sources: Vec<PathBuf>,
    pub seed: u64,
    /// For hunting each program.
    pub time: Duration,
    /// Whether surviving mutants are among the programs.
    pub mutants: bool,
}

struct Hardener<'a> {
    cx: Context,
    problem: &'a Problem,
    hunter: Hunter,
    options: &'a HardenOptions,
    /// The problem's own folder, or the one that it will be copied to.
    folder: PathBuf,
    /// The inputs found so far, as the tests of a problem.
    found: Problem,
    other_sets: Vec<Problem>,
}

/// `package.problem` must be complete, with its time limit settled.
pub fn harden(cx: &Context, package: &Package, options: &HardenOptions) -> Result<HardenReport> {
    let problem = &package.problem;
    let sources = &options.sources;
    if problem.spec.is_none() {
        return Err(Diagnostic::input(format!(
            "`{}` has no input spec, so there is nothing to draw inputs from",
            problem.id
        ))
        .fix("describe the input in generators/input.spec"));
    }
    for path in sources {
        path.metadata().or_input("read", path)?;
    }
    let mut hardener = Hardener {
        cx: cx.quiet(),
        problem,
        folder: writable_folder(cx, problem)?,
        hunter: Hunter::new(cx, problem)?,
        options,
        found: testset::without_tests(problem),
        other_sets: Vec::new(),
    };
    let mutants = options.mutants.then(MutantOptions::default);
    let (before, survivors) = score::find_survivors(cx, package, mutants.as_ref())?;

    cx.stage(
        "seeking inputs that break them",
        survivors.len() + sources.len(),
    );
    let mut programs = Vec::new();
    for survivor in survivors {
        let outcome = hardener.try_to_break(&survivor.source)?;
        cx.emit(Event::Step);
        programs.push(HardenedProgram {
            name: survivor.name,
            mutant: survivor.mutant,
            outcome,
        });
    }
    for path in sources {
        let outcome = match hardener.try_to_break_file(path) {
            Err(error) if error.fault() == Fault::Input => HardenResult::Skipped {
                reason: error.brief(),
            },
            outcome => outcome?,
        };
        cx.emit(Event::Step);
        programs.push(HardenedProgram {
            name: path.display().to_string(),
            mutant: None,
            outcome,
        });
    }
    let inputs: Vec<PathBuf> = hardener
        .found
        .tests
        .into_iter()
        .map(|test| test.input)
        .collect();
    let copied_to =
        (hardener.folder != problem.root && !inputs.is_empty()).then_some(hardener.folder);
    Ok(HardenReport {
        killed_before: before.killed,
        mutants: before.total,
        programs,
        inputs,
        copied_to,
    })
}

/// A library problem or a zip lives in the cache, where nothing lasts.
fn writable_folder(cx: &Context, problem: &Problem) -> Result<PathBuf> {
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

impl Hardener<'_> {
    fn try_to_break_file(&mut self, path: &Path) -> Result<HardenResult> {
        let source = self.cx.toolchain.read(path, &SourceOptions::default())?;
        let verdict = judged(&self.cx, self.problem, &source)?.verdict;
        if !verdict.is_accepted() {
            return Ok(HardenResult::FailsAlready { verdict });
        }
        self.try_to_break(&source)
    }

    fn try_to_break(&mut self, source: &Source) -> Result<HardenResult> {
        if !self.found.tests.is_empty()
            && let Some((verdict, input)) = failure(&judged(&self.cx, &self.found, source)?)
        {
            return broken(verdict, input);
        }
        let options = HuntOptions::new(self.options.seed, self.options.time);
        let hunted = self.hunter.hunt(&self.cx, source, &options)?;
        if let Some(failure) = hunted.jury_failure {
            return Err(failure);
        }
        let found = match hunted.found {
            Some(found) => Some((found.result.verdict, found.input)),
            None => self.try_other_sets(source)?,
        };
        match found {
            Some((verdict, input)) => broken(verdict, self.keep(&input)?),
            None => Ok(HardenResult::PossiblyEquivalent),
        }
    }

    fn try_other_sets(&mut self, source: &Source) -> Result<Option<(Verdict, Vec<u8>)>> {
        for number in 0..OTHER_SETS {
            if self.other_sets.len() == number {
                let seed =
                    Rng::new(self.options.seed, &format!("{SEED_STREAM}/{number}")).next_u64();
                self.other_sets
                    .extend(testset::with_other_tests(&self.cx, self.problem, seed)?);
            }
            let Some(set) = self.other_sets.get(number) else {
                break;
            };
            let judgement = judged(&self.cx, set, source)?;
            let Some((verdict, input)) = failure(&judgement) else {
                continue;
            };
            let shrunk =
                stress::shrink_failure(&self.cx, set, source, &judgement, self.options.time)?;
            return Ok(Some(match shrunk {
                Some(shrunk) => (shrunk.result.verdict, shrunk.input),
                None => (verdict, fs::read(&input).or_judge("read", &input)?),
            }));
        }
        Ok(None)
    }

    /// Adds `input` to the problem at once, so that an interrupted run loses nothing.
    fn keep(&mut self, input: &[u8]) -> Result<PathBuf> {
        if !self.folder.exists() {
            copy_out(&self.problem.root, &self.folder)?;
        }
        let name = format!("hardened-{}", &blake3::hash(input).to_hex()[..8]);
        let path = self
            .folder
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

fn broken(verdict: Verdict, input: PathBuf) -> Result<HardenResult> {
    let preview = text::shorten(
        &judge::excerpt(&input)?.text.trim_end().replace('\n', " ⏎ "),
        48,
    );
    Ok(HardenResult::Broken {
        verdict,
        input,
        preview,
    })
}

/// Copies a problem whole or not at all. Its lockfile stays behind, since its tests are about to change.
fn copy_out(from: &Path, to: &Path) -> Result<()> {
    let staging = temporary_folder_beside(to)?;
    let staged = staging.path().join("problem");
    files::copy_tree(from, &staged, &|entry| entry.file_name() != LOCK_FILE)?;
    fs::rename(&staged, to).or_input("create", to)
}
