//! Runs one program, many times, in one sandbox, and says how each run ended.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use super::communication::{Communication, Ended};
use super::stream_file::RunFile;
use super::timeout_retry::Retries;
use super::{Context, timeout_retry};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Limits, MIB, Usage, Verdict};
use crate::base::{files, text};
use crate::language::Program;
use crate::problem::{Problem, Test, WorkingFolder};
use crate::sandbox::{
    Captured, Command, Cores, Ending, ForkPacing, ForkServer, Outcome, Sandbox, View,
};

/// Room for a program's own files, beyond its output.
const SPARE_SCRATCH: u64 = 64 * MIB;

pub struct Run {
    pub ending: Ending,
    pub usage: Usage,
    pub stderr: Captured,
    /// The verdict and its cause, unless it exited with 0 within the limits.
    pub fault: Option<(Verdict, String)>,
}

impl Run {
    /// Makes a fault of the jury's program, `who`, a judge error.
    pub fn or_blame(self, who: &str, on: &str) -> Result<Self> {
        match &self.fault {
            None => Ok(self),
            Some((_, cause)) => Err(Diagnostic::judge(format!("{who} failed on {on}"))
                .cause(format!("{cause}\n{}", self.stderr_tail()))),
        }
    }

    /// The last few lines of stderr, safe to show.
    pub fn stderr_tail(&self) -> String {
        let cut = self.stderr.total > self.stderr.tail.len() as u64;
        last_lines(&text::escape_output(&self.stderr.tail), cut)
    }
}

/// The end of escaped text, after a line of `…` if any of its start is missing.
pub(super) fn last_lines(escaped: &str, cut: bool) -> String {
    const LINES: usize = 12;
    let lines: Vec<&str> = escaped.trim_end().lines().collect();
    let skipped = lines.len().saturating_sub(LINES);
    let shown = lines[skipped..].iter().map(|line| text::shorten(line, 200));
    (cut || skipped > 0)
        .then(|| "…".to_owned())
        .into_iter()
        .chain(shown)
        .collect::<Vec<_>>()
        .join("\n")
}

pub struct Runner {
    cache: Cache,
    pub(super) sandbox: Sandbox,
    pub(super) program: Program,
    pub(super) limits: Limits,
    margin_percent: u64,
    pub(super) cores: Cores,
    pub(super) run_lock: Arc<super::run_lock::RunLock>,
    /// Whether the program finds its own files in its working folder, as included data must be found.
    shows_sources: bool,
    working_folder: Option<Arc<WorkingFolder>>,
    input_file: Option<String>,
    output_file: Option<String>,
    any_exit_code: bool,
    /// Takes the place of the one sandbox in a task of several processes.
    communication: Option<Box<Communication>>,
    output: RunFile,
    fork_pacing: ForkPacing,
    /// Set from outside once the present run's result is of no use.
    pub(super) abandoned: Arc<AtomicBool>,
}

impl Runner {
    pub fn new(cx: &Context, program: &Program, limits: Limits) -> Result<Self> {
        Self::with_room(cx, program, limits, 0)
    }

    /// For a generator or a validator, which starts in `folder` if there is one.
    pub fn in_folder(
        cx: &Context,
        program: &Program,
        limits: Limits,
        folder: Option<Arc<WorkingFolder>>,
    ) -> Result<Self> {
        Ok(Self {
            working_folder: folder,
            ..Self::new(cx, program, limits)?
        })
    }

    /// The sandbox's name for the file that the program knows as `name`.
    pub fn place_of(&self, name: &str) -> String {
        let folder = self.working_folder.as_ref().map_or("", |it| &it.name);
        files::join(folder, name)
    }

    /// For a solution, which may use the problem's named files.
    pub fn for_solution(
        cx: &Context,
        problem: &Problem,
        program: &Program,
        limits: Limits,
    ) -> Result<Self> {
        let copies_files =
            problem.input_file.is_some() || problem.tests.iter().any(|test| test.files.is_some());
        let room = if copies_files {
            largest_test(problem) + 4 * SPARE_SCRATCH
        } else {
            0
        };
        let runner = Self::with_room(cx, program, limits, room)?;
        Ok(Self {
            shows_sources: !problem.includes.is_empty(),
            input_file: problem.input_file.clone(),
            output_file: problem.output_file.clone(),
            any_exit_code: problem.rules.any_exit_code,
            communication: Communication::new(cx, problem, &view_of(program, limits, 0))?
                .map(Box::new),
            ..runner
        })
    }

    /// With `room` more bytes of scratch, for files that are put there.
    pub(super) fn with_room(
        cx: &Context,
        program: &Program,
        limits: Limits,
        room: u64,
    ) -> Result<Self> {
        Ok(Self {
            cache: cx.cache.clone(),
            sandbox: Sandbox::new(&cx.sandbox, &view_of(program, limits, room))?,
            program: program.clone(),
            limits,
            margin_percent: cx.margin_percent,
            cores: cx.cores.clone(),
            run_lock: cx.run_lock.clone(),
            shows_sources: false,
            working_folder: None,
            input_file: None,
            output_file: None,
            any_exit_code: false,
            communication: None,
            output: RunFile::new(&cx.cache, 0)?,
            fork_pacing: ForkPacing::default(),
            abandoned: Arc::default(),
        })
    }

    /// Changes the time limit of later runs.
    pub fn set_time_limit(&mut self, cpu_ms: u64) {
        self.limits.cpu_ms = cpu_ms;
    }

    /// What the last run printed. Read it, or [save](Self::save_output) it, before the next.
    pub fn output(&self) -> &Path {
        self.output.path()
    }

    pub fn save_output(&self, to: &Path) -> Result<()> {
        let copy = || io::copy(&mut File::open(self.output())?, &mut File::create(to)?);
        copy().map(drop).or_judge("write", to)
    }

    /// Copies the files that the last run left in its working folder into the new folder `to`.
    pub fn save_files(&mut self, to: &Path) -> Result<()> {
        std::fs::create_dir(to).or_judge("create", to)?;
        self.sandbox.take_tree("", to)
    }

    pub fn run(&mut self, input: Option<&Path>, args: &[String]) -> Result<Run> {
        self.run_with(input, args, &|_| Ok(()))
    }

    /// Runs on a test's input, with its arguments and files.
    pub fn run_test(&mut self, test: &Test) -> Result<Run> {
        self.run_pass(test, &test.input)
    }

    pub(super) fn run_pass(&mut self, test: &Test, input: &Path) -> Result<Run> {
        if let Some(outputs) = self.program.clone().outputs() {
            return self.take_submitted_output(outputs.get(&test.name).map(Vec::as_slice));
        }
        self.run_with(Some(input), &test.args, &|sandbox| {
            test.files
                .as_ref()
                .map_or(Ok(()), |files| sandbox.put_tree("", files))
        })
    }

    fn take_submitted_output(&mut self, submitted: Option<&[u8]>) -> Result<Run> {
        self.output = RunFile::holding(&self.cache, submitted.unwrap_or_default())?;
        let mut run = self.assess(Ending::Exited(0), Usage::default(), Captured::default());
        if submitted.is_none() {
            run.fault = Some((
                Verdict::WrongAnswer,
                "no output file was submitted for it".into(),
            ));
        }
        Ok(run)
    }

    pub fn run_bytes(&mut self, input: &[u8], args: &[String]) -> Result<Run> {
        let spool = RunFile::holding(&self.cache, input)?;
        self.run(Some(spool.path()), args)
    }

    /// Runs on the caller's own streams, as a terminal user would.
    pub fn run_attached(&mut self, args: &[String], wall: Duration) -> Result<Run> {
        let command = Command {
            wall,
            ..self.command(args)
        };
        let (stdin, stdout, stderr) = (io::stdin(), io::stdout(), io::stderr());
        self.sandbox.start_showing_stderr(
            &command,
            stdin.as_fd(),
            stdout.as_fd(),
            stderr.as_fd(),
        )?;
        let outcome = self.sandbox.wait()?;
        Ok(self.assess(outcome.ending, outcome.usage, outcome.stderr))
    }

    /// Runs after `put_files` has filled the working folder.
    pub fn run_with(
        &mut self,
        input: Option<&Path>,
        args: &[String],
        put_files: &dyn Fn(&mut Sandbox) -> Result<()>,
    ) -> Result<Run> {
        let run_lock = self.run_lock.clone();
        let (run, had_company) = run_lock.among_others(|| self.attempt(input, args, put_files));
        let mut run = run?;
        let mut retries = Retries::new(self.limits, had_company);
        while let Some(retry) = retries.after(run.ending, run.usage) {
            run = retry.run(&run_lock, || {
                if self.is_abandoned() {
                    return Ok(run);
                }
                self.attempt(input, args, put_files)
            })?;
        }
        Ok(run)
    }

    fn attempt(
        &mut self,
        input: Option<&Path>,
        args: &[String],
        put_files: &dyn Fn(&mut Sandbox) -> Result<()>,
    ) -> Result<Run> {
        let command = self.command(args);
        if let Some(communication) = &mut self.communication {
            self.output = RunFile::new(&self.cache, self.limits.output_bytes)?;
            let input = input.unwrap_or(Path::new("/dev/null"));
            let ended = communication.run(&command, input, &self.output, &self.abandoned)?;
            return self.assess_together(ended);
        }
        let program = self.program.clone();
        let mut server = program
            .fork_server()
            .filter(|_| self.working_folder.is_none())
            .filter(|_| self.sandbox.can_fork() && self.fork_pacing.allows());
        loop {
            if let Some(run) = self.start_and_wait(input, args, put_files, server)? {
                self.fork_pacing.note_run(run.usage);
                return Ok(run);
            }
            self.fork_pacing.note_doubt();
            server = None;
        }
    }

    /// `None` only if the run was forked and is in doubt.
    fn start_and_wait(
        &mut self,
        input: Option<&Path>,
        args: &[String],
        put_files: &dyn Fn(&mut Sandbox) -> Result<()>,
        server: Option<&ForkServer>,
    ) -> Result<Option<Run>> {
        let input = input.unwrap_or(Path::new("/dev/null"));
        if self.shows_sources {
            for (name, bytes) in self.program.sources() {
                self.sandbox.put(name, &mut bytes.as_slice())?;
            }
        }
        if let Some(folder) = &self.working_folder {
            self.sandbox.make_dir(&folder.name)?;
            for (name, path) in &folder.files {
                let mut file = File::open(path).or_input("read", path)?;
                self.sandbox.put(&self.place_of(name), &mut file)?;
            }
        }
        put_files(&mut self.sandbox)?;
        if let Some(name) = &self.input_file {
            self.sandbox
                .put(name, &mut File::open(input).or_input("read", input)?)?;
        }
        let stdin = File::open(input).or_input("read", input)?;
        self.output = RunFile::new(&self.cache, self.limits.output_bytes)?;
        let command = self.command(args);
        let (stdin, stdout) = (stdin.as_fd(), self.output.file().as_fd());
        match server {
            Some(server) => self.sandbox.start_forked(&command, server, stdin, stdout)?,
            None => self.sandbox.start(&command, stdin, stdout)?,
        }
        self.sandbox.kill_if(&self.abandoned)?;
        let Some(outcome) = self.sandbox.wait_forked()? else {
            return Ok(None);
        };
        self.output.check_room()?;
        // A program that ignores the named file is judged on what it printed.
        if let Some(name) = &self.output_file
            && let Some(mut file) = self.sandbox.open(name)?
        {
            self.output = RunFile::new(&self.cache, self.limits.output_bytes)?;
            io::copy(&mut file, &mut self.output.file()).or_judge("copy", name)?;
        }
        Ok(Some(self.assess(
            outcome.ending,
            outcome.usage,
            outcome.stderr,
        )))
    }

    /// The first of the submission's processes that failed stands for all.
    fn assess_together(&self, ended: Ended) -> Result<Run> {
        let usage = ended.usage();
        let assess =
            |process: &Outcome| self.assess(process.ending, process.usage, process.stderr.clone());
        let mut runs = ended.processes.iter().map(assess);
        let failed = runs.find(|run| run.fault.is_some());
        let mut run =
            failed.unwrap_or_else(|| self.assess(Ending::Exited(0), usage, Captured::default()));
        if !self.is_abandoned() {
            run.fault = ended.blame(run.fault)?;
        }
        Ok(Run { usage, ..run })
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.abandoned.load(Ordering::Relaxed)
    }

    pub(super) fn command(&self, args: &[String]) -> Command {
        let stopping = timeout_retry::stopping_limits(self.limits, self.margin_percent);
        let mut command = Command {
            wall: self.limits.wall(),
            ..self.program.command(stopping, args)
        };
        if let Some(folder) = &self.working_folder {
            let program = std::mem::replace(&mut command.program, "/bin/sh".into());
            let enter = ["-c", "cd \"./$0\" && exec \"$@\"", &folder.name].map(Into::into);
            command
                .args
                .splice(..0, enter.into_iter().chain([program.into()]));
        }
        command
    }

    pub(super) fn assess(&self, ending: Ending, usage: Usage, mut stderr: Captured) -> Run {
        let tidied = std::str::from_utf8(&stderr.tail).map(|tail| self.program.tidy(tail));
        if let Ok(tail) = tidied
            && !tail.is_empty()
        {
            stderr.total -= (stderr.tail.len() - tail.len()) as u64;
            stderr.tail = tail.into_bytes();
        }
        Run {
            fault: self.fault(ending, usage, &stderr),
            ending,
            usage,
            stderr,
        }
    }

    fn fault(&self, ending: Ending, usage: Usage, stderr: &Captured) -> Option<(Verdict, String)> {
        let seconds = |time: Duration| format!("{} s", text::number(time.as_secs_f64(), 3));
        let (cpu, limit) = (seconds(usage.cpu), seconds(self.limits.cpu()));
        let memory = || {
            format!(
                "needed more than {} of memory",
                text::size(self.limits.memory_bytes)
            )
        };
        let crash = |how: String| match self.program.explain_crash(stderr) {
            Some(why) => (Verdict::RuntimeError, format!("{how}: {why}")),
            None => (Verdict::RuntimeError, how),
        };
        Some(match ending {
            Ending::CpuLimit => (
                Verdict::TimeLimit,
                format!("stopped after {cpu} of CPU time; the limit is {limit}"),
            ),
            _ if usage.cpu > self.limits.cpu() => (
                Verdict::TimeLimit,
                format!("used {cpu} of CPU time; the limit is {limit}"),
            ),
            Ending::WallLimit => (
                Verdict::TimeLimit,
                format!(
                    "idle (asleep, or waiting for input): {cpu} of CPU time in {}",
                    seconds(usage.wall)
                ),
            ),
            Ending::MemoryLimit => (Verdict::MemoryLimit, memory()),
            Ending::OutputLimit => (
                Verdict::OutputLimit,
                format!("wrote more than {}", text::size(self.limits.output_bytes)),
            ),
            Ending::Exited(0) => return None,
            _ if self.program.ran_out_of_memory(stderr) => (Verdict::MemoryLimit, memory()),
            Ending::Exited(_)
                if self.any_exit_code && self.program.explain_crash(stderr).is_none() =>
            {
                return None;
            }
            Ending::Exited(code) => crash(format!("exit code {code}")),
            Ending::Signalled(signal) => crash(signal_in_words(signal)),
        })
    }
}

fn view_of(program: &Program, limits: Limits, room: u64) -> View {
    View {
        readable: program.readable(),
        scratch_bytes: limits.output_bytes.saturating_add(room + SPARE_SCRATCH),
    }
}

/// The size of the largest test, input and answer together.
pub(super) fn largest_test(problem: &Problem) -> u64 {
    let size = |path: &Path| path.metadata().map_or(0, |metadata| metadata.len());
    problem
        .tests
        .iter()
        .map(|test| size(&test.input) + test.answer.as_deref().map_or(0, size))
        .max()
        .unwrap_or(0)
}

fn signal_in_words(signal: i32) -> String {
    match signal {
        libc::SIGSEGV => "segmentation fault (SIGSEGV: a bad index or pointer, or a full stack)",
        libc::SIGABRT => "aborted (SIGABRT)",
        libc::SIGFPE => "arithmetic error (SIGFPE: a division by zero, most likely)",
        libc::SIGBUS => "bad memory access (SIGBUS)",
        libc::SIGILL => "illegal instruction (SIGILL: a missing `return`, or code for another CPU)",
        libc::SIGTRAP => "trap (SIGTRAP)",
        libc::SIGKILL => "killed (SIGKILL)",
        libc::SIGPIPE => "wrote to a closed pipe (SIGPIPE)",
        libc::SIGSYS => "made a forbidden system call (SIGSYS)",
        _ => return format!("killed by signal {signal}"),
    }
    .to_owned()
}
