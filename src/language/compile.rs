//! Runs a compiler in the sandbox, and decides whose fault a failure is.
//!
//! A compile error is a verdict, so it is given only when the source is to
//! blame. Whenever that is in doubt, the language's self-test is compiled as a
//! control. What the machine did wrong is an error, and is never cached.

use std::fs::{self, File};
use std::io::{Read, Seek};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};

use super::crash;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Limits, MIB};
use crate::base::text;
use crate::sandbox::Host;
use crate::sandbox::{Command, Ending, Outcome, Sandbox, View};

pub const DEFAULT_COMPILE_LIMITS: Limits = Limits {
    cpu_ms: 60_000,
    memory_bytes: 2048 * MIB,
    output_bytes: 256 * MIB,
};
/// The folder in which a compiler leaves what it made.
pub(super) const OUT: &str = ".out";
/// Where a compiler keeps a cache of its own, the scratch folder being its home.
pub(super) const OWN_CACHE: &str = if cfg!(target_os = "macos") {
    "Library/Caches"
} else {
    ".cache"
};
/// Bounds each file that a compiler writes. The scratch folder holds several such, so
/// that a source meets this limit first, and a lack of space is the machine's.
const MAX_FILE_BYTES: u64 = 256 * MIB;
const MESSAGE_LINES: usize = 60;
const MESSAGE_WIDTH: usize = 300;
const MESSAGE_BYTES: usize = 6000;
/// How compilers report that the machine failed them.
const MACHINE_TROUBLE: [&str; 8] = [
    "No space left on device",
    "Disk quota exceeded",
    "Input/output error",
    "Resource temporarily unavailable",
    "Too many open files",
    "Killed signal terminated program",
    "Terminated signal terminated program",
    "terminated with signal 9",
];

/// Why nothing was built.
pub(super) enum CompileFailure {
    /// The compiler rejected the source, and would again.
    Rejected(String),
    /// The compile passed a limit. That depends on the limits and the machine, so it is not kept.
    Stopped(String),
    Error(Diagnostic),
}

impl From<Diagnostic> for CompileFailure {
    fn from(error: Diagnostic) -> Self {
        Self::Error(error)
    }
}

/// One run of a compiler.
pub(super) struct CompileJob<'a> {
    pub cache: &'a Cache,
    pub sandbox: &'a Host,
    pub readable: Vec<PathBuf>,
    pub files: Vec<(&'a str, &'a [u8])>,
    /// A folder that the compiler finds as its own cache, under [`OWN_CACHE`].
    pub primed_cache: Option<PathBuf>,
    pub command: Command,
    /// The folder of the scratch space to keep.
    pub keep: &'a str,
}

impl CompileJob<'_> {
    /// Runs it, and on success copies what it made to `into`.
    pub fn run(mut self, into: &Path) -> Result<(), CompileFailure> {
        self.command.limits.output_bytes = MAX_FILE_BYTES;
        let (mut outcome, mut message) = self.attempt(into)?;
        if outcome.ending == Ending::WallLimit && !was_idle(&outcome) {
            self.command.wall *= 10;
            (outcome, message) = self.attempt(into)?;
        } else if outcome.ending == Ending::WallLimit
            || machine_trouble(&outcome, &message).is_some()
        {
            (outcome, message) = self.attempt(into)?;
        }
        if let Some(cause) = machine_trouble(&outcome, &message) {
            return Err(Diagnostic::judge(
                "the compiler could not finish, through no fault of the source",
            )
            .cause(cause)
            .fix("check the machine's load, free memory and disk space, then try again")
            .into());
        }
        let Limits {
            cpu_ms,
            memory_bytes,
            ..
        } = self.command.limits;
        let reason = match outcome.ending {
            Ending::Exited(0) => return Ok(()),
            Ending::Exited(_) | Ending::Signalled(_) if !message.trim().is_empty() => {
                return Err(CompileFailure::Rejected(message));
            }
            Ending::Exited(code) => format!("the compiler failed with exit code {code}"),
            Ending::Signalled(signal) => format!("the compiler crashed with signal {signal}"),
            Ending::CpuLimit => format!("compiling took more than {} s", cpu_ms as f64 / 1000.0),
            Ending::WallLimit => "the compiler waited for something that never came".into(),
            Ending::MemoryLimit => format!(
                "compiling took more than {} of memory",
                text::size(memory_bytes)
            ),
            Ending::OutputLimit => format!(
                "the compiler wrote more than {}",
                text::size(MAX_FILE_BYTES)
            ),
        };
        Err(CompileFailure::Stopped(format!("{reason}\n{message}")))
    }

    fn attempt(&self, into: &Path) -> Result<(Outcome, String)> {
        let view = View {
            readable: self.readable.clone(),
            scratch_bytes: 4 * MAX_FILE_BYTES,
        };
        let mut sandbox = Sandbox::new(self.sandbox, &view)?;
        sandbox.make_dir(OUT)?;
        if let Some(folder) = &self.primed_cache {
            sandbox.put_tree(OWN_CACHE, folder)?;
        }
        for (name, mut bytes) in self.files.iter().copied() {
            sandbox.put(name, &mut bytes)?;
        }
        let folder = self.cache.temp_dir()?;
        let path = folder.path().join("stdout");
        let create = File::options()
            .read(true)
            .write(true)
            .create_new(true)
            .open(&path);
        let mut stdout = create.or_judge("create", &path)?;
        let nothing = File::open("/dev/null").or_judge("open", "/dev/null")?;
        let outcome = sandbox.run(&self.command, nothing.as_fd(), stdout.as_fd())?;
        if outcome.ending == Ending::Exited(0) {
            sandbox.take_tree(self.keep, into)?;
        }
        let mut said = outcome.stderr.head.clone();
        stdout
            .rewind()
            .and_then(|()| stdout.take(1 << 16).read_to_end(&mut said))
            .or_judge("read", &path)?;
        Ok((outcome, text::escape(&said)))
    }
}

fn was_idle(outcome: &Outcome) -> bool {
    outcome.usage.cpu * 100 < outcome.usage.wall
}

fn machine_trouble(outcome: &Outcome, message: &str) -> Option<String> {
    // A source can have any words printed, but only in an excerpt or after its own `file:line:`.
    let is_compilers_own = |line: &&str| {
        let after_place = line
            .split(':')
            .nth(1)
            .is_some_and(|number| number.parse::<u32>().is_ok());
        let about_writing = [
            "error writing",
            "error closing",
            "cannot write",
            "can't write",
        ];
        !line.starts_with([' ', '\t'])
            && !line.contains(" | ")
            && (!after_place || about_writing.iter().any(|words| line.contains(words)))
    };
    match outcome.ending {
        Ending::WallLimit if !was_idle(outcome) => {
            Some("the machine is too busy to give it time".into())
        }
        Ending::Signalled(libc::SIGKILL | libc::SIGTERM | libc::SIGINT | libc::SIGHUP) => {
            Some("it was killed".into())
        }
        Ending::Exited(1..) | Ending::Signalled(_) => {
            let mut lines = message.lines().filter(is_compilers_own);
            lines
                .find(|line| MACHINE_TROUBLE.iter().any(|words| line.contains(words)))
                .map(str::to_owned)
        }
        _ => None,
    }
}

/// Whether a compiler's first complaint is about a line of the source, and not about a missing file.
pub(super) fn blames_source(message: &str, files: &[(String, String)]) -> bool {
    let lost_file = [
        "No such file",
        "file not found",
        "can't find crate",
        "Permission denied",
        "undefined reference",
    ];
    message
        .lines()
        .take(4)
        .any(|line| crash::place_on(line, files).is_some())
        && !lost_file.iter().any(|words| message.contains(words))
}

pub(super) fn cut_short(message: &str) -> String {
    let mut shown = String::new();
    for (number, line) in message.trim_end().lines().enumerate() {
        if number == MESSAGE_LINES || shown.len() > MESSAGE_BYTES {
            return shown + "… (cut short)";
        }
        shown.extend([text::shorten(line, MESSAGE_WIDTH).as_str(), "\n"]);
    }
    shown.trim_end().into()
}

/// Writes one file of a cache entry.
pub(super) fn store(folder: &Path, name: &str, bytes: &[u8]) -> Result<()> {
    let path = folder.join(name);
    path.parent()
        .map_or(Ok(()), fs::create_dir_all)
        .and_then(|()| fs::write(&path, bytes))
        .or_judge("write", &path)
}
