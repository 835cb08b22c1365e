//! Keeps what a program read and wrote on each test, for a contestant to look at.
//!
//! A judgement holds only the evidence of failures, and may be stored or sent. A recording
//! stays in the process that asked for it.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::excerpts;
use crate::base::cache::Cache;
use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::{MIB, Verdict};
use crate::base::text;
use crate::base::threads::lock;
use crate::language::Program;
use crate::problem::Test;
use crate::sandbox::Captured;

const SHOWN_LINES: usize = 30;
const SHOWN_WIDTH: usize = 200;
/// How much of a file is read in order to show its start, or to compare its layout.
const READ_BYTES: u64 = 64 << 10;
/// A larger output is not worth a copy in the cache.
const MOST_KEPT_BYTES: u64 = 16 * MIB;

/// As much of a stream as fits a screen, safe to print.
#[derive(Clone, Debug, Default)]
pub struct ShownStream {
    pub text: String,
    /// The size of the whole.
    pub bytes: u64,
    pub is_cut: bool,
    /// A file that holds the whole, if there is one.
    pub whole: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub struct Streams {
    pub input: ShownStream,
    pub output: ShownStream,
    /// Only beside a wrong output.
    pub answer: Option<ShownStream>,
    /// Its end, less any report of a crash.
    pub stderr: ShownStream,
    /// The part of that report that is about the user's code.
    pub stack: Option<String>,
    pub transcript: Option<String>,
}

/// A wrong output and its answer, both whole.
#[derive(Clone, Debug)]
pub struct WrongOutput {
    pub output: Vec<u8>,
    pub answer: Vec<u8>,
}

/// One test's run, as its runner has it.
pub(super) struct RecordedRun<'a> {
    pub test: &'a Test,
    pub verdict: Verdict,
    pub program: &'a Program,
    pub output: &'a Path,
    pub stderr: &'a Captured,
    pub transcript: Option<&'a str>,
}

#[derive(Default)]
pub struct Recording {
    keeps_streams: bool,
    streams: Mutex<HashMap<String, Streams>>,
    wrong_outputs: Mutex<HashMap<String, WrongOutput>>,
}

impl Recording {
    /// Short wrong outputs are kept in any case.
    pub fn new(keeps_streams: bool) -> Self {
        Self {
            keeps_streams,
            ..Self::default()
        }
    }

    /// Of the last run of the test with this name.
    pub fn streams(&self, test: &str) -> Option<Streams> {
        lock(&self.streams).get(test).cloned()
    }

    pub fn wrong_output(&self, test: &str) -> Option<WrongOutput> {
        lock(&self.wrong_outputs).get(test).cloned()
    }

    /// Adds the streams that `other` has kept.
    pub fn take_in(&self, other: &Self) {
        let streams = lock(&other.streams).clone();
        lock(&self.streams).extend(streams);
    }

    pub(super) fn add(&self, cache: &Cache, run: &RecordedRun) -> Result<()> {
        let name = &run.test.name;
        let is_wrong = run.verdict == Verdict::WrongAnswer && run.transcript.is_none();
        let answer = run.test.answer.as_deref().filter(|_| is_wrong);
        if let Some(answer) = answer
            && let Ok(answer) = text::read_bytes(answer, READ_BYTES)
            && let Ok(output) = text::read_bytes(run.output, READ_BYTES)
        {
            lock(&self.wrong_outputs).insert(name.clone(), WrongOutput { output, answer });
        }
        if !self.keeps_streams {
            return Ok(());
        }
        let (stderr, stack) = end_of_stderr(cache, run)?;
        let streams = Streams {
            input: start_of(&run.test.input)?,
            output: start_of_temporary(cache, run.output)?,
            answer: answer.map(start_of).transpose()?,
            stderr,
            stack,
            transcript: run.transcript.map(str::to_owned),
        };
        lock(&self.streams).insert(name.clone(), streams);
        Ok(())
    }
}

/// The lines joined, and whether any was too wide.
fn narrowed(lines: &[&str]) -> (String, bool) {
    let shown: Vec<String> = lines
        .iter()
        .map(|line| text::shorten(line, SHOWN_WIDTH))
        .collect();
    (shown.join("\n"), shown != lines)
}

fn start_of(path: &Path) -> Result<ShownStream> {
    let start = excerpts::of_file(path, READ_BYTES)?;
    let lines = Vec::from_iter(start.text.lines());
    let (text, is_narrowed) = narrowed(&lines[..lines.len().min(SHOWN_LINES)]);
    Ok(ShownStream {
        text,
        bytes: start.bytes,
        is_cut: is_narrowed || lines.len() > SHOWN_LINES || start.cut,
        whole: Some(path.to_owned()),
    })
}

fn start_of_temporary(cache: &Cache, path: &Path) -> Result<ShownStream> {
    let mut shown = start_of(path)?;
    shown.whole = None;
    if shown.is_cut && shown.bytes <= MOST_KEPT_BYTES {
        let bytes = fs::read(path).or_judge("read", path)?;
        shown.whole = Some(keep(cache, "output.txt", &bytes)?);
    }
    Ok(shown)
}

fn end_of_stderr(cache: &Cache, run: &RecordedRun) -> Result<(ShownStream, Option<String>)> {
    let (prints, stack) = if run.verdict == Verdict::RuntimeError {
        run.program.prints_and_stack(run.stderr)
    } else {
        (text::escape_output(run.stderr.unbroken_end()), None)
    };
    let lines = Vec::from_iter(prints.lines());
    let skipped = lines.len().saturating_sub(SHOWN_LINES);
    let (text, is_narrowed) = narrowed(&lines[skipped..]);
    let is_cut = is_narrowed || skipped > 0 || !run.stderr.is_whole();
    let mut whole = None;
    if (is_cut || stack.is_some()) && run.stderr.is_whole() {
        whole = Some(keep(cache, "stderr.txt", &run.stderr.head)?);
    }
    let shown = ShownStream {
        text,
        bytes: run.stderr.total.max(run.stderr.head.len() as u64),
        is_cut,
        whole,
    };
    Ok((shown, stack))
}

fn keep(cache: &Cache, name: &str, bytes: &[u8]) -> Result<PathBuf> {
    let write = |folder: &Path| fs::write(folder.join(name), bytes).or_judge("write", folder);
    let key = Key::new().with(name).with(bytes);
    Ok(cache.get_or_fill("shown", &key, write)?.join(name))
}
