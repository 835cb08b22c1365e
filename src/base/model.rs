//! What every folder shares: verdicts, limits, results and events.
//!
//! Strings that came from a program are already [escaped](crate::base::text::escape)
//! when they arrive here. What is printed or stored has types of its own, in
//! `judge::json` and `judge::stored`; only the codes of verdicts and levels are fixed here.

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub const MIB: u64 = 1 << 20;

/// What a test, or a whole submission, came to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Verdict {
    /// The output is right.
    #[serde(rename = "AC")]
    Accepted,
    /// The output is wrong.
    #[serde(rename = "WA")]
    WrongAnswer,
    /// Too much CPU time, or idle for too long.
    #[serde(rename = "TLE")]
    TimeLimit,
    /// Too much resident memory.
    #[serde(rename = "MLE")]
    MemoryLimit,
    /// Too much output.
    #[serde(rename = "OLE")]
    OutputLimit,
    /// A crash, or an exit code other than 0.
    #[serde(rename = "RTE")]
    RuntimeError,
    /// The source does not compile.
    #[serde(rename = "CE")]
    CompileError,
    /// The checker, the reference or cairn failed, so the score is unknown.
    #[serde(rename = "JE")]
    JudgeError,
}

impl Verdict {
    #[cfg(feature = "web")]
    pub(crate) const ALL: [Self; 8] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
    ];

    /// Such as `AC`.
    pub fn code(self) -> &'static str {
        self.names().0
    }

    pub(crate) fn words(self) -> &'static str {
        self.names().1
    }

    fn names(self) -> (&'static str, &'static str) {
        match self {
            Self::Accepted => ("AC", "accepted"),
            Self::WrongAnswer => ("WA", "wrong answer"),
            Self::TimeLimit => ("TLE", "time limit exceeded"),
            Self::MemoryLimit => ("MLE", "memory limit exceeded"),
            Self::OutputLimit => ("OLE", "output limit exceeded"),
            Self::RuntimeError => ("RTE", "run-time error"),
            Self::CompileError => ("CE", "compile error"),
            Self::JudgeError => ("JE", "judge error"),
        }
    }

    /// Whether it is `AC`.
    pub fn is_accepted(self) -> bool {
        self == Self::Accepted
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.code())
    }
}

/// How well programs are kept from the rest of the machine, weakest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Limits,
    Reduced,
    Full,
}

impl Isolation {
    pub const ALL: [Self; 3] = [Self::Limits, Self::Reduced, Self::Full];

    pub fn name(self) -> &'static str {
        match self {
            Self::Limits => "limits",
            Self::Reduced => "reduced",
            Self::Full => "full",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|level| level.name() == name)
    }
}

impl fmt::Display for Isolation {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.pad(self.name())
    }
}

/// What one run of a program may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Limits {
    /// CPU time, all threads and children included.
    pub cpu_ms: u64,
    /// Peak resident memory, children included.
    pub memory_bytes: u64,
    pub output_bytes: u64,
}

impl Limits {
    pub fn cpu(&self) -> Duration {
        Duration::from_millis(self.cpu_ms)
    }

    /// The wall-clock limit, which catches programs that sleep or block.
    pub fn wall(&self) -> Duration {
        self.cpu() * 2 + Duration::from_secs(1)
    }
}

/// What one run of a program used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Usage {
    pub cpu: Duration,
    pub wall: Duration,
    pub memory_kib: u64,
}

impl Usage {
    pub fn cpu_ms(&self) -> f64 {
        self.cpu.as_micros() as f64 / 1000.0
    }

    pub fn wall_ms(&self) -> f64 {
        self.wall.as_micros() as f64 / 1000.0
    }
}

/// The start of a file that may be far too long to show.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Excerpt {
    pub text: String,
    /// The size of the whole.
    pub bytes: u64,
    pub cut: bool,
}

/// A short window on a stream, around the token where it went wrong.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Window {
    pub line: u64,
    /// The token's position on its line, from 1.
    pub position: u64,
    /// Earlier lines, then the start of the token's own line.
    pub before: String,
    /// Empty at the end of the stream.
    pub token: String,
    pub after: String,
}

/// The first place where output and answer part.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Difference {
    pub expected: Window,
    pub actual: Window,
}

/// What helps to understand a failed test. All of it is test data or derives
/// from it, so none of it may be shown for a hidden test.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Failure {
    pub input_path: PathBuf,
    pub input: Excerpt,
    pub difference: Option<Difference>,
    /// The output, where a checker judged it and so no difference is known.
    pub output: Option<Excerpt>,
    /// Equal for wrong outputs that have the same tokens, in any letter case.
    pub output_hash: Option<String>,
    /// The tail of the program's stderr.
    pub stderr: String,
    /// Only of a debug build: the user's part of a crash's report, which `stderr` then leaves out.
    /// Empty if there was none. Not stored.
    pub stack: Option<String>,
    /// The tail of an interaction: `<` lines are the judge's, `>` the program's.
    pub transcript: Option<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct TestResult {
    pub name: String,
    pub verdict: Verdict,
    pub cpu_ms: f64,
    pub wall_ms: f64,
    pub memory_kib: u64,
    /// Why it failed. May quote the test's data.
    pub message: String,
    /// True for a test that the statement shows.
    pub sample: bool,
    /// True where a slightly faster or slower machine might decide otherwise.
    pub near_limit: bool,
    /// True where it ran out of time asleep or waiting. Not stored or printed.
    pub idle: bool,
    /// How a program that got RTE ended. Not stored or printed.
    pub crash: Option<Crash>,
    /// What the checker awarded, if it gives scores.
    pub award: Option<Award>,
    pub failure: Option<Box<Failure>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Crash {
    ExitCode(i32),
    Signal(i32),
}

/// A checker's score for one test.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Award {
    Points(f64),
    /// A share of the test's worth, from 0 to 1.
    Share(f64),
}

/// The result of a group of tests, such as a subtask.
#[derive(Clone, Debug, PartialEq)]
pub struct GroupResult {
    pub name: String,
    /// By the package's own rule. `None` if the group did not run.
    pub verdict: Option<Verdict>,
    pub score: f64,
    /// `None` where the package sets no bound.
    pub max_score: Option<f64>,
    pub passed: usize,
    pub total: usize,
    /// The first test in the group that failed.
    pub failed_test: Option<String>,
    pub groups: Vec<GroupResult>,
}

/// Who judged a job from a queue, with what tells it from other workers.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct WorkerInfo {
    pub name: String,
    /// Its time for a fixed piece of work.
    pub probe_ms: f64,
    /// A hash of cairn's version and the language's definition.
    pub settings: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum MemoryFault {
    #[serde(rename = "memory_error")]
    Error,
    #[serde(rename = "memory_leak")]
    Leak,
}

/// A share of the score that a course's rules took off.
#[derive(Clone, Debug, PartialEq)]
pub struct Deduction {
    pub fault: MemoryFault,
    /// From 0 to 1.
    pub share: f64,
    /// The first test that showed it.
    pub test: String,
    /// What happened and where. It holds none of the test's data.
    pub message: String,
}

impl fmt::Display for Deduction {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = (self.share * 1e4).round() / 100.0;
        write!(out, "{percent}% off: {}", self.message)
    }
}

/// Everything known about one source on one problem.
#[derive(Clone, Debug, PartialEq)]
pub struct Judgement {
    pub problem: String,
    pub language: String,
    pub verdict: Verdict,
    /// Means nothing when the verdict is JE.
    pub score: f64,
    pub max_score: f64,
    pub sandbox: Isolation,
    /// The compiler's message for CE, the cause for JE, else empty.
    pub message: String,
    pub limits: Limits,
    /// The compiler's or interpreter's name and version.
    pub compiler: String,
    /// Absent where it was judged on the machine that asked.
    pub worker: Option<WorkerInfo>,
    pub source_hash: String,
    pub sanitized: bool,
    /// How many tests the problem has; `tests` leaves out those that did not run.
    pub total_tests: usize,
    /// The groups that carry points. Empty for a pass-fail problem.
    pub subtasks: Vec<GroupResult>,
    /// The verdict by the package's own rules, which may accept a partial solution.
    pub package_verdict: Verdict,
    pub tests: Vec<TestResult>,
    /// Already taken off `score`, but not off the subtasks' scores.
    pub deductions: Vec<Deduction>,
}

impl Judgement {
    /// What the deductions leave of a score, from 0 to 1.
    pub fn kept_share(&self) -> f64 {
        let lost: f64 = self.deductions.iter().map(|it| it.share).sum();
        (1.0 - lost).max(0.0)
    }

    /// The score if each test is worth an equal share of `max_score`.
    pub fn score_per_test(&self, max_score: f64) -> f64 {
        let passed = self.tests.iter().filter(|it| it.verdict.is_accepted());
        max_score * passed.count() as f64 / self.total_tests.max(1) as f64 * self.kept_share()
    }

    /// Scores it by the test, in place of the problem's own scoring. Every test must have run.
    pub fn credit_each_test(&mut self) {
        self.score = self.score_per_test(self.max_score);
        self.subtasks.clear();
    }

    /// The test that decided the verdict.
    pub fn first_failure(&self) -> Option<&TestResult> {
        self.tests
            .iter()
            .find(|test| test.verdict == self.verdict && !test.verdict.is_accepted())
    }

    pub fn slowest(&self) -> Option<&TestResult> {
        self.tests
            .iter()
            .max_by(|a, b| a.cpu_ms.total_cmp(&b.cpu_ms))
    }

    pub fn peak_memory_kib(&self) -> u64 {
        self.tests
            .iter()
            .map(|test| test.memory_kib)
            .max()
            .unwrap_or(0)
    }
}

/// What long work tells its watcher.
#[derive(Clone, Debug)]
pub enum Event<'a> {
    /// A new stage of `steps` steps begins; 0 steps means that they aren't counted.
    Stage {
        name: &'a str,
        steps: usize,
    },
    /// One step of the stage is done.
    Step,
    Warning(&'a str),
}
