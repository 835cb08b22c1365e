//! Tries one rival against the reference: on a sample of the tests, then on ever smaller inputs.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

use super::finding::{Finding, Outcome};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::hash::hash_file;
use crate::base::model::{Limits, MIB, Verdict};
use crate::base::text;
use crate::base::threads::in_parallel;
use crate::judge::{self, Context, OutputChecker, Runner};
use crate::language::Program;
use crate::problem::{Problem, Test};
use crate::search::{sanitizers, stress, validity};
use crate::spec::{CandidateResult, Spec};

const SMALL_BYTES: u64 = 64 << 10;
/// How many small tests a rival runs on: most if it starts in milliseconds, else a few.
const MANY_SMALL: usize = 250;
const FEW_SMALL: usize = 40;
const LARGE: usize = 6;
const QUICK_LANGUAGES: [&str; 4] = ["c", "cpp", "rust", "go"];
const SHRINK_TRIES: usize = 400;
/// A smaller input is only easier to read, so this bound changes no result.
const SHRINK_TIME: Duration = Duration::from_secs(10);
const MOST_SHRUNK_BYTES: u64 = 16 * MIB;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    /// The reference, built with sanitizers or overflow checks.
    Sanitized,
    /// The reference once more.
    Repeated,
    /// Another accepted solution.
    Other,
}

impl Kind {
    pub fn remark(self, name: &str, why: &str) -> String {
        match self {
            Self::Sanitized => {
                format!("`{name}` could not be fully checked with sanitizers: {why}")
            }
            Self::Repeated => format!("`{name}` could not be run a second time: {why}"),
            Self::Other => {
                format!("`{name}` could not be fully compared with the reference: {why}")
            }
        }
    }
}

/// A program that must bear out the reference's answers.
pub struct Rival {
    pub kind: Kind,
    pub name: String,
    pub program: Program,
}

/// What a rival did on one input, other than agree.
enum Objection {
    /// A sanitizer's report, or a crash of a reference that had run through before.
    Crash(String),
    Differs(String),
    /// It was too slow, or failed in a way that says nothing of the reference.
    Unable(String),
}

pub struct Trials<'a> {
    cx: Context,
    problem: &'a Problem,
    reference: &'a Program,
    reference_name: String,
}

/// Runs a rival, for one thread.
struct RivalRunner {
    kind: Kind,
    program: Program,
    runner: Runner,
    checker: OutputChecker,
}

impl<'a> Trials<'a> {
    pub fn new(cx: &Context, problem: &'a Problem, reference: &'a Program, name: String) -> Self {
        Self {
            cx: cx.without_margin(),
            problem,
            reference,
            reference_name: name,
        }
    }

    /// Stops at the first objection, smallest test first, whatever `--jobs` is.
    pub fn try_on(
        &self,
        rival: &Rival,
        tests: &[&Test],
        is_own_answer: &(dyn Fn(&Test) -> bool + Sync),
        outcome: &mut Outcome,
    ) -> Result<()> {
        let is_quick = QUICK_LANGUAGES.contains(&rival.program.language());
        let tests = sample(tests, if is_quick { MANY_SMALL } else { FEW_SMALL });
        let numbered = Vec::from_iter(tests.iter().copied().enumerate());
        let first = AtomicUsize::new(usize::MAX);
        let start = || self.runner(rival);
        let objections = in_parallel(self.cx.jobs, &numbered, start, |runner, &(index, test)| {
            if index > first.load(Ordering::Relaxed) {
                return Ok(None);
            }
            let objection = match runner.object(test)? {
                // The reference may just be at odds with a stored answer, which is for `verify` to say.
                Some(Objection::Differs(_)) if !is_own_answer(test) => {
                    self.object_afresh(&mut self.plain_runner()?, runner, test)?
                }
                objection => objection,
            };
            if objection.is_some() {
                first.fetch_min(index, Ordering::Relaxed);
            }
            Ok(objection)
        })?;
        let ran = tests.len().min(first.into_inner());
        match rival.kind {
            Kind::Sanitized => outcome.sanitized = ran,
            Kind::Repeated => outcome.repeated = ran,
            Kind::Other => {}
        }
        match objections.into_iter().flatten().next() {
            None => {}
            Some(Objection::Unable(why)) => {
                let why = format!("on test `{}`: {why}", tests[ran].name);
                outcome.remarks.push(rival.kind.remark(&rival.name, &why));
            }
            // A plain crash on a stored test is that submission's verdict in `verify`.
            Some(Objection::Crash(_))
                if rival.kind == Kind::Repeated && !is_own_answer(tests[ran]) => {}
            Some(objection) => outcome.finding = Some(self.finding(rival, tests[ran], objection)?),
        }
        Ok(())
    }

    fn limits(&self, kind: Kind) -> Limits {
        let (own, jury) = (self.problem.limits, self.problem.jury_limits);
        let memory_bytes = own.memory_bytes.max(jury.memory_bytes);
        Limits {
            cpu_ms: own.cpu_ms * if kind == Kind::Other { 2 } else { 5 },
            memory_bytes: memory_bytes * if kind == Kind::Sanitized { 2 } else { 1 },
            output_bytes: own.output_bytes.max(64 * MIB),
        }
    }

    fn runner(&self, rival: &Rival) -> Result<RivalRunner> {
        let limits = self.limits(rival.kind);
        Ok(RivalRunner {
            kind: rival.kind,
            program: rival.program.clone(),
            runner: Runner::for_solution(&self.cx, self.problem, &rival.program, limits)?,
            checker: OutputChecker::for_solution(&self.cx, self.problem, &rival.program)?,
        })
    }

    fn plain_runner(&self) -> Result<Runner> {
        let limits = self.limits(Kind::Repeated);
        Runner::for_solution(&self.cx, self.problem, self.reference, limits)
    }

    /// The rival's objection to the answer that the reference gives now.
    fn object_afresh(
        &self,
        reference: &mut Runner,
        rival: &mut RivalRunner,
        test: &Test,
    ) -> Result<Option<Objection>> {
        let answered = reference.run_test(test)?.fault.is_none();
        rival.object(&Test {
            answer: answered.then(|| reference.output().to_owned()),
            ..test.clone()
        })
    }

    fn finding(&self, rival: &Rival, test: &Test, objection: Objection) -> Result<Finding> {
        let (input, objection) = match self.shrink(rival, test, &objection)? {
            Some((input, objection)) => (input, objection),
            None => (test.input.clone(), objection),
        };
        let reference = format!("the reference `{}`", self.reference_name);
        let message = match (&objection, rival.kind) {
            (_, Kind::Other) => format!("{reference} and `{}` disagree", rival.name),
            (_, Kind::Repeated) => format!("{reference} does not do the same on a second run"),
            (Objection::Crash(_), _) => {
                format!("{reference} has a fault that may spoil its answers")
            }
            _ => format!("{reference} gives another answer when it is run again, with sanitizers"),
        };
        let (Objection::Crash(what) | Objection::Differs(what) | Objection::Unable(what)) =
            objection;
        let mut origin = format!("test `{}`", test.name);
        if input != test.input {
            origin = format!("shrunk from {origin}, and kept as {}", input.display());
        }
        Ok(Finding {
            message,
            cause: format!("{what}\non this input ({origin}):\n{}", start_of(&input)?),
        })
    }

    /// A file with a smaller valid input that draws the same kind of objection, and that objection.
    fn shrink(
        &self,
        rival: &Rival,
        test: &Test,
        original: &Objection,
    ) -> Result<Option<(PathBuf, Objection)>> {
        let Some(spec) = &self.problem.spec else {
            return Ok(None);
        };
        let spec = validity::restrict(&self.cx, self.problem, Spec::load(spec)?, None)?;
        let bytes = text::read_bytes(&test.input, MOST_SHRUNK_BYTES);
        let Ok(start) = bytes.and_then(|bytes| spec.read(&bytes)) else {
            return Ok(None);
        };
        let folder = self.cx.cache.temp_dir()?;
        let smaller = Test {
            input: folder.path().join("input.in"),
            ..test.clone()
        };
        let (mut reference, mut runner) = (self.plain_runner()?, self.runner(rival)?);
        let (mut best, mut tries) = (None, 0);
        let deadline = Instant::now() + SHRINK_TIME;
        spec.shrink(start, &mut |candidate| {
            tries += 1;
            let bytes = candidate.to_bytes();
            let is_spent = tries > SHRINK_TRIES || Instant::now() > deadline;
            if is_spent || fs::write(&smaller.input, &bytes).is_err() {
                return CandidateResult::Stop;
            }
            match self.object_afresh(&mut reference, &mut runner, &smaller) {
                Ok(Some(objection))
                    if std::mem::discriminant(&objection) == std::mem::discriminant(original) =>
                {
                    best = Some((bytes, objection));
                    CandidateResult::Fails
                }
                _ => CandidateResult::Passes,
            }
        });
        let Some((bytes, objection)) = best else {
            return Ok(None);
        };
        Ok(Some((stress::keep(&self.cx.cache, &bytes)?, objection)))
    }
}

impl RivalRunner {
    /// With no answer to compare, only a crash is an objection.
    fn object(&mut self, test: &Test) -> Result<Option<Objection>> {
        let run = self.runner.run_test(test)?;
        if let Some((verdict, cause)) = run.fault {
            let report = self.program.explain_crash(&run.stderr);
            let report = report.filter(|report| !sanitizers::ran_out_of_room(report));
            return Ok(Some(match (verdict, self.kind, report) {
                (Verdict::RuntimeError, Kind::Sanitized, Some(report)) => Objection::Crash(report),
                (Verdict::RuntimeError, Kind::Repeated, _) => Objection::Crash(cause),
                _ => Objection::Unable(cause),
            }));
        }
        let output = self.runner.output();
        let Some(answer) = &test.answer else {
            return Ok(None);
        };
        if hash_file(answer)? == hash_file(output)? {
            return Ok(None);
        }
        Ok(match self.checker.check(test, output) {
            Ok(check) if check.verdict.is_accepted() => None,
            Ok(check) => Some(Objection::Differs(check.message)),
            // That is how a checker says that an output is better than the answer.
            Err(error) if error.fault() == Fault::Judge => {
                Some(Objection::Differs(in_short(&error)))
            }
            Err(error) => return Err(error),
        })
    }
}

fn in_short(error: &Diagnostic) -> String {
    let cause = error.details().cause.as_deref().unwrap_or_default();
    format!("the checker failed: {}", cause.trim().replace('\n', ": "))
}

/// Up to `small` small tests and a few large ones, evenly spread by size and in that order.
fn sample<'a>(tests: &[&'a Test], small: usize) -> Vec<&'a Test> {
    let size = |test: &&Test| test.input.metadata().map_or(0, |file| file.len());
    let mut tests = tests.to_vec();
    tests.sort_by_cached_key(size);
    let (short, long) = tests.split_at(tests.partition_point(|test| size(test) <= SMALL_BYTES));
    [spread(short, small), spread(long, LARGE)].concat()
}

/// The last item is always among them.
fn spread<T: Copy>(items: &[T], most: usize) -> Vec<T> {
    let count = items.len().min(most);
    (1..=count)
        .map(|step| items[step * items.len() / count - 1])
        .collect()
}

fn start_of(input: &Path) -> Result<String> {
    const LINES: usize = 5;
    let excerpt = judge::excerpt(input)?;
    let lines = excerpt.text.lines().take(LINES);
    let mut lines: Vec<String> = lines.map(|line| text::shorten(line, 240)).collect();
    if excerpt.cut || excerpt.text.lines().count() > LINES {
        lines.push(format!("… ({} in all)", text::size(excerpt.bytes)));
    }
    Ok(lines.join("\n"))
}
