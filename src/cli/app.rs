//! What every command shares: global flags, the two output streams, exit codes.

use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::process::ExitCode;
use std::sync::{Arc, Once, OnceLock};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::interrupt;
use super::progress::Progress;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::environment::is_switched_on;
use crate::base::model::{Event, Isolation, Verdict};
use crate::base::style;
use crate::base::text;
use crate::judge::Context;
use crate::language::HeaderTiming;
use crate::sandbox::Secrecy;

/// The version of the JSON that commands print.
const SCHEMA: u32 = 1;
/// Each job has a thread and a helper process.
const MOST_JOBS: usize = 256;

/// The first write to stdout that failed.
static STDOUT_ERROR: OnceLock<Diagnostic> = OnceLock::new();

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    /// Accepted, nothing found, or the work was done.
    Done = 0,
    /// Rejected, or a counterexample or fault was found.
    Rejected = 1,
    /// A wrong call, or a problem or file that can't be used.
    Unusable = 2,
    JudgeError = 3,
}

impl From<Verdict> for Exit {
    fn from(verdict: Verdict) -> Self {
        match verdict {
            Verdict::Accepted => Self::Done,
            Verdict::JudgeError => Self::JudgeError,
            _ => Self::Rejected,
        }
    }
}

impl From<Exit> for ExitCode {
    fn from(exit: Exit) -> Self {
        Self::from(exit as u8)
    }
}

#[derive(clap::Args)]
#[command(next_help_heading = "Options of every command")]
pub struct GlobalArgs {
    /// Programs to run at once [default: one for each core]
    #[arg(short, long, global = true, value_name = "N")]
    jobs: Option<NonZeroUsize>,
    /// Print one JSON object in place of the report
    #[arg(long, global = true)]
    json: bool,
    /// The strongest isolation to use [default: the best that this machine has]
    #[arg(long, global = true, value_name = "LEVEL", env = "CAIRN_SANDBOX", value_parser = isolation_parser())]
    sandbox: Option<Isolation>,
}

fn isolation_parser() -> impl TypedValueParser<Value = Isolation> {
    PossibleValuesParser::new(Isolation::ALL.map(Isolation::name))
        .try_map(|name| Isolation::named(&name).ok_or("unknown level"))
}

pub struct App {
    global: GlobalArgs,
    header_timing: HeaderTiming,
    progress: Arc<Progress>,
    cache: OnceLock<Cache>,
    context: OnceLock<Context>,
    isolation_warning: Once,
}

impl App {
    pub fn new(global: GlobalArgs, header_timing: HeaderTiming) -> Self {
        Self {
            global,
            header_timing,
            progress: Arc::default(),
            cache: OnceLock::new(),
            context: OnceLock::new(),
            isolation_warning: Once::new(),
        }
    }

    pub fn cache(&self) -> Result<Cache> {
        if let Some(cache) = self.cache.get() {
            return Ok(cache.clone());
        }
        let cache = Cache::open_default()?;
        interrupt::clear_on_signal(&cache);
        Ok(self.cache.get_or_init(|| cache).clone())
    }

    pub fn jobs(&self) -> usize {
        let jobs = self
            .global
            .jobs
            .or_else(|| std::thread::available_parallelism().ok());
        jobs.map_or(1, usize::from).min(MOST_JOBS)
    }

    fn strongest_isolation(&self) -> Isolation {
        self.global.sandbox.unwrap_or(Isolation::Full)
    }

    /// What commands that run programs need. Says once if isolation falls short.
    pub fn context(&self) -> Result<Context> {
        let cx = self.context_without_warning()?;
        let probe = cx.sandbox.probe();
        if probe.level < self.strongest_isolation() {
            let why = probe.why_not_better.as_deref().unwrap_or_default();
            let user = if probe.other_user {
                ", with programs run as another user where they can be"
            } else {
                ""
            };
            let warning = format!(
                "isolation is `{}`{user}: {why} (see `cairn doctor`)",
                probe.level
            );
            self.isolation_warning.call_once(|| self.warn(&warning));
        }
        Ok(cx)
    }

    pub fn context_without_warning(&self) -> Result<Context> {
        if let Some(context) = self.context.get() {
            return Ok(context.clone());
        }
        let progress = self.progress.clone();
        let watcher = move |event: Event| progress.show(&event);
        let context = Context::new(
            self.cache()?,
            self.strongest_isolation(),
            self.jobs(),
            watcher,
        )?;
        let header_timing = if is_switched_on("CAIRN_BACKGROUND")? {
            self.header_timing
        } else {
            HeaderTiming::BeforeFirstSource
        };
        context.toolchain.set_header_timing(header_timing);
        Ok(self.context.get_or_init(|| context).clone())
    }

    pub fn context_if_made(&self) -> Option<&Context> {
        self.context.get()
    }

    /// Refuses to run other people's code with no isolation, unless it is `trusted`.
    pub fn require_isolation(&self, trusted: bool) -> Result<()> {
        let sandbox = self.context_without_warning()?.sandbox;
        sandbox.set_secrecy(Secrecy::Closed);
        if trusted || sandbox.level() > Isolation::Limits {
            return Ok(());
        }
        let cause = if sandbox.probe().other_user {
            "programs would run as another user, but could still use all that is open to every user"
        } else {
            "at that level a program can read and change all that you can"
        };
        Err(Diagnostic::input("refusing to run other people's code at the `limits` level")
            .cause(cause)
            .fix("see `cairn doctor` for a stronger level, or pass --trusted if you trust the code"))
    }

    pub fn json(&self) -> bool {
        self.global.json
    }

    /// Prints a result: `json` if that was asked for, else what `render` gives.
    pub fn report(&self, json: &impl Serialize, render: impl FnOnce() -> String) {
        self.progress.clear();
        if self.json() {
            print_json(json)
        } else {
            self.print(&render())
        }
    }

    /// Writes to stdout. A failure is reported when the command ends.
    pub fn print(&self, text: &str) {
        self.progress.clear();
        let mut out = anstream::stdout().lock();
        note_write(out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    }

    /// Writes a file's text to stdout, with any escape codes in it left as they are.
    pub fn print_verbatim(&self, text: &str) {
        self.progress.clear();
        let mut out = io::stdout().lock();
        note_write(out.write_all(text.as_bytes()).and_then(|()| out.flush()));
    }

    /// Fails if stdout is on a full disk, where a program that was handed it has lost output.
    pub fn check_room_on_stdout(&self) -> Result<()> {
        let stdout = io::stdout();
        let is_file = rustix::fs::fstat(&stdout)
            .is_ok_and(|file| rustix::fs::FileType::from_raw_mode(file.st_mode).is_file());
        let is_full = if is_file {
            rustix::fs::fstatvfs(&stdout).is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail == 0)
        } else {
            rustix::io::write(&stdout, &[]) == Err(rustix::io::Errno::NOSPC)
        };
        if is_full {
            return Err(rustix::io::Errno::NOSPC.into()).or_input("write to", "stdout");
        }
        Ok(())
    }

    pub fn log_progress(&self) -> Result<()> {
        self.progress.log_when_captured()
    }

    /// Writes a line to stderr.
    pub fn note(&self, text: &str) {
        self.progress.note(text);
    }

    pub fn warn(&self, words: &str) {
        self.progress.show(&Event::Warning(words));
    }

    pub fn fail(&self, error: &Diagnostic) -> Exit {
        self.progress.clear();
        let words = text::escape(error.to_string().as_bytes());
        self.note(&format!(
            "{} {words}",
            style::paint(style::BAD.bold(), "error:")
        ));
        if self.json() {
            print_json_error(error);
        }
        match error.fault() {
            Fault::Input => Exit::Unusable,
            Fault::Judge => Exit::JudgeError,
        }
    }
}

impl Drop for App {
    fn drop(&mut self) {
        self.progress.clear();
        // Threads that outlive the command may still hold the cache.
        if let Some(cache) = self.cache.get() {
            _ = std::fs::remove_dir_all(cache.private_dir());
        }
    }
}

/// Keeps the failure of a write to stdout. A closed pipe is the reader's choice, not an error.
pub fn note_write(written: io::Result<()>) {
    let is_closed = |error: &io::Error| error.kind() == io::ErrorKind::BrokenPipe;
    if !written.as_ref().is_err_and(is_closed)
        && let Err(error) = written.or_input("write to", "stdout")
    {
        _ = STDOUT_ERROR.set(error);
    }
}

/// `exit`, unless what the command printed was lost.
pub fn unless_output_was_lost(exit: Exit) -> Exit {
    let Some(error) = STDOUT_ERROR.get() else {
        return exit;
    };
    let label = style::paint(style::BAD.bold(), "error:");
    _ = writeln!(anstream::stderr(), "{label} {error}");
    match exit {
        Exit::JudgeError => exit,
        _ => Exit::Unusable,
    }
}

pub fn print_json_error(error: &Diagnostic) {
    #[derive(Serialize)]
    struct ErrorJson {
        error: String,
    }
    print_json(&ErrorJson {
        error: error.to_string(),
    });
}

fn print_json(json: &impl Serialize) {
    #[derive(Serialize)]
    struct Versioned<'a, T> {
        schema: u32,
        #[serde(flatten)]
        json: &'a T,
    }
    let mut out = std::io::BufWriter::new(std::io::stdout().lock());
    let written = serde_json::to_writer(
        &mut out,
        &Versioned {
            schema: SCHEMA,
            json,
        },
    );
    note_write(written.map_err(io::Error::from));
    note_write(writeln!(out).and_then(|()| out.flush()));
}
