//! Asks the reference about inputs, and keeps those worth having as candidates.
//!
//! A candidate lives on disk, so that a whole set is never in memory. Every candidate
//! has been read back by the spec, whatever made it.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

use super::answer_head::{Head, read_head};
use super::lockfile;
use super::recipe::{MAX_INPUT_BYTES, size_and_subtasks};
use super::reference_check;
use super::stored::StoredStep;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};

use crate::base::model::{Event, Limits};
use crate::base::threads::{in_parallel, map_in_parallel};
use crate::judge::{self, Context, Runner};
use crate::language::{Program, Source};
use crate::problem::{Problem, Test};
use crate::search::stress::{self, Programs};
use crate::spec::{Instance, Spec};

/// A valid input with its answer, not yet named or ordered.
#[derive(Clone, Debug)]
pub struct Candidate {
    pub label: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    pub input_hash: String,
    pub bytes: u64,
    pub size: u64,
    pub subtasks: Vec<usize>,
    pub head: Head,
    /// How generator 2 made it; empty for any other input.
    pub origin: Vec<StoredStep>,
}

/// What the threads of one generation share.
pub struct GenerationContext<'a> {
    pub cx: &'a Context,
    pub problem: &'a Problem,
    spec: Option<&'a Spec>,
    /// `None` where answers come from interaction, and so are left empty.
    reference: Option<Program>,
    folder: TempDir,
    candidates: AtomicUsize,
}

/// Runs the reference for one thread.
pub struct Oracle<'a> {
    generation: &'a GenerationContext<'a>,
    runner: Option<Runner>,
}

/// Whether the reference can give an answer by running once on the input.
pub fn has_answers(problem: &Problem) -> bool {
    Programs::need_answers(problem) && !problem.manager_decides()
}

/// Generous limits: whether the reference fits the problem's own is for `verify` to say.
pub fn reference_limits(problem: &Problem) -> Limits {
    let (own, jury) = (problem.limits, problem.jury_limits);
    Limits {
        cpu_ms: own.cpu_ms.max(jury.cpu_ms),
        memory_bytes: own.memory_bytes.max(jury.memory_bytes),
        output_bytes: own.output_bytes.max(MAX_INPUT_BYTES),
    }
}

impl<'a> GenerationContext<'a> {
    pub fn new(cx: &'a Context, problem: &'a Problem, spec: Option<&'a Spec>) -> Result<Self> {
        let reference = has_answers(problem)
            .then(|| judge::build_reference(cx, problem))
            .transpose()?;
        Ok(Self {
            cx,
            problem,
            spec,
            reference,
            folder: cx.cache.temp_dir()?,
            candidates: AtomicUsize::new(0),
        })
    }

    /// The language of the solution that answers in the reference's place, if one does.
    pub fn stand_in(&self) -> Option<&str> {
        let language = self.reference.as_ref()?.language();
        let first =
            judge::read_jury_source(self.cx, self.problem, self.problem.references.first()?)
                .ok()?;
        (first.language() != language).then_some(language)
    }

    /// The source of the solution that answers, if one does.
    pub fn reference_source(&self) -> Option<Source> {
        stress::source_of(self.cx, self.problem, self.reference.as_ref()?)
    }

    pub fn oracle(&self) -> Result<Oracle<'_>> {
        let start = |program| {
            Runner::for_solution(
                self.cx,
                self.problem,
                program,
                reference_limits(self.problem),
            )
        };
        Ok(Oracle {
            generation: self,
            runner: self.reference.as_ref().map(start).transpose()?,
        })
    }

    /// Does `work` on each item, on all cores, as one stage of the progress bar.
    pub fn run_stage<T: Sync, R: Send>(
        &self,
        stage: &str,
        items: &[T],
        work: impl Fn(&mut Oracle, &T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        if items.is_empty() {
            return Ok(Vec::new());
        }
        self.cx.stage(stage, items.len());
        let step = |oracle: &mut Oracle, item: &T| {
            let result = work(oracle, item)?;
            self.cx.emit(Event::Step);
            Ok(result)
        };
        in_parallel(self.cx.jobs, items, || self.oracle(), step)
    }

    /// Like [`run_stage`](Self::run_stage), for work that needs no answers.
    pub fn map<T: Sync, R: Send>(
        &self,
        stage: &str,
        items: &[T],
        work: impl Fn(&T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        self.cx.stage(stage, items.len());
        map_in_parallel(self.cx.jobs, items, |item| {
            work(item).inspect(|_| self.cx.emit(Event::Step))
        })
    }
}

impl Oracle<'_> {
    /// How the answer to `instance` begins.
    pub fn answer_head(&mut self, instance: &Instance) -> Result<Head> {
        self.run(&instance.to_bytes())?.map_or(Ok(None), read_head)
    }

    /// Runs the reference, and gives the file that holds its answer.
    fn run(&mut self, input: &[u8]) -> Result<Option<&Path>> {
        let Some(runner) = &mut self.runner else {
            return Ok(None);
        };
        let run = runner.run_bytes(input, &[])?;
        if run.fault.is_some() {
            let GenerationContext { cx, problem, .. } = self.generation;
            let kept = stress::keep(&cx.cache, input)?;
            let on = format!("the generated input `{}`", kept.display());
            let test = Test {
                name: "generated".into(),
                input: kept,
                ..Test::default()
            };
            run.or_blame("the reference", &on)
                .map_err(|error| reference_check::explain_failure(cx, problem, &test, error))?;
        }
        Ok(Some(runner.output()))
    }

    /// Makes a candidate of an input drawn from the spec.
    pub fn keep(&mut self, label: &str, instance: &Instance) -> Result<Candidate> {
        let generation = self.generation;
        let input = instance.to_bytes();
        self.keep_bytes(label, &input, |error| {
            match stress::keep(&generation.cx.cache, &input) {
                Ok(kept) => Diagnostic::judge("cairn drew an input that breaks the spec")
                    .in_file(kept)
                    .cause(error.brief())
                    .fix("this is a fault in cairn; please report it, with the spec"),
                Err(error) => error,
            }
        })
    }

    /// Makes a candidate of any input. `explain` words the error if it is not valid.
    pub fn keep_bytes(
        &mut self,
        label: &str,
        input: &[u8],
        explain: impl FnOnce(Diagnostic) -> Diagnostic,
    ) -> Result<Candidate> {
        let bytes = input.len() as u64;
        let (size, subtasks) = match self.generation.spec {
            Some(spec) => size_and_subtasks(spec, input).map_err(explain)?,
            None => (bytes, Vec::new()),
        };
        let number = self.generation.candidates.fetch_add(1, Ordering::Relaxed);
        let folder = self.generation.folder.path();
        let input_path = folder.join(format!("{number}.in"));
        let answer = folder.join(format!("{number}.ans"));
        fs::write(&input_path, input).or_judge("write", &input_path)?;
        store_answer(self.run(input)?, &answer)?;
        Ok(Candidate {
            label: label.to_owned(),
            input: input_path,
            head: read_head(&answer)?,
            answer,
            input_hash: lockfile::hash_bytes(input),
            bytes,
            size,
            subtasks,
            origin: Vec::new(),
        })
    }
}

/// Copies a run's output, without the permissions of the runner's file. No output is an empty answer.
pub fn store_answer(output: Option<&Path>, answer: &Path) -> Result<()> {
    let mut file = File::create(answer).or_judge("write", answer)?;
    if let Some(output) = output {
        let mut output = File::open(output).or_judge("write", answer)?;
        io::copy(&mut output, &mut file).or_judge("write", answer)?;
    }
    Ok(())
}

impl Candidate {
    pub fn instance(&self, spec: &Spec) -> Result<Instance> {
        spec.read(&fs::read(&self.input).or_judge("read", &self.input)?)
    }
}
