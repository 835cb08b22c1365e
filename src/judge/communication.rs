//! Runs the processes of a communication or two-step task side by side, joined by FIFOs.
//!
//! They are real FIFOs, since managers and stubs open them by name, in either direction,
//! and signal by closing them. Each process has a sandbox of its own that shows only its
//! FIFOs. A process whose partner has ended is not left waiting for it to open one.

use std::fs::File;
use std::io::{self, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::OpenOptionsExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use tempfile::TempDir;

use super::build::build_jury;
use super::stream_file::RunFile;
use super::{Context, cms_outcome};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Usage, Verdict};
use crate::base::text;
use crate::problem::{Problem, TaskType};
use crate::sandbox::{self, Command, Cores, Ending, Outcome, Sandbox, View};

const TICK: Duration = Duration::from_millis(20);
/// How long one side may outlast the other, and still count as having ended with it.
const GRACE: Duration = Duration::from_millis(250);
/// A dialogue that keeps going may last this many times the wall limit.
const TOTAL_FACTOR: u32 = 4;

pub struct Communication {
    cache: Cache,
    cores: Cores,
    processes: Vec<Process>,
    manager: Option<(Process, Command)>,
    manager_decides: bool,
    _fifos: TempDir,
}

struct Process {
    sandbox: Sandbox,
    fifos: Vec<PathBuf>,
    args: Vec<String>,
    streams: Streams,
}

#[derive(Clone, Copy, PartialEq)]
enum Streams {
    /// It opens its FIFOs itself, and what it prints is dropped.
    None,
    Fifos,
    Input,
    Output,
    /// The input is in `input.txt` too.
    Manager,
}

/// How each process of one run ended.
pub struct Ended {
    pub processes: Vec<Outcome>,
    manager: Option<Outcome>,
    /// Whether the manager ended well before the submission did.
    manager_ended_first: bool,
}

impl Communication {
    /// `None` for a task of one process. `view` is that of the submission.
    pub fn new(cx: &Context, problem: &Problem, view: &View) -> Result<Option<Self>> {
        if matches!(problem.task_type, TaskType::Batch | TaskType::OutputOnly) {
            return Ok(None);
        }
        let folder = sandbox::fifo_folder(&cx.sandbox)?;
        let process = |view: &View, fifos: Vec<PathBuf>, args, streams| -> Result<Process> {
            let readable = [&view.readable[..], &fifos].concat();
            let sandbox = Sandbox::new(&cx.sandbox, &View { readable, ..*view })?;
            Ok(Process {
                sandbox,
                fifos,
                args,
                streams,
            })
        };
        let names = |fifos: &[PathBuf]| {
            Vec::from_iter(fifos.iter().map(|it| it.to_string_lossy().into_owned()))
        };
        let (mut processes, mut manager) = (Vec::new(), None);
        if let Some(stated) = problem.manager() {
            let mut all = Vec::new();
            for number in 0..stated.processes {
                let up = make_fifo(folder.path(), &format!("u{number}_to_m"))?;
                let down = make_fifo(folder.path(), &format!("m_to_u{number}"))?;
                all.extend([up.clone(), down.clone()]);
                let fifos = vec![down, up];
                let (mut args, streams) = match stated.uses_stdio {
                    true => (Vec::new(), Streams::Fifos),
                    false => (names(&fifos), Streams::None),
                };
                args.extend((stated.processes > 1).then(|| number.to_string()));
                processes.push(process(view, fifos, args, streams)?);
            }
            let program = build_jury(cx, problem, &stated.program)?;
            let view = View {
                readable: program.readable(),
                scratch_bytes: problem.jury_limits.output_bytes,
            };
            let args = names(&all);
            manager = Some((
                process(&view, all, args, Streams::Manager)?,
                program.command(problem.jury_limits, &[]),
            ));
        } else {
            let fifo = vec![make_fifo(folder.path(), "fifo")?];
            for (step, streams) in [("0", Streams::Input), ("1", Streams::Output)] {
                let args = [vec![step.into()], names(&fifo)].concat();
                processes.push(process(view, fifo.clone(), args, streams)?);
            }
        }
        Ok(Some(Self {
            cache: cx.cache.clone(),
            cores: cx.cores.clone(),
            processes,
            manager,
            manager_decides: problem.manager_decides(),
            _fifos: folder,
        }))
    }

    /// Leaves in `output` what the manager or the second step printed. Of a manager that
    /// decides, that is its [reply](cms_outcome::reply).
    pub fn run(
        &mut self,
        command: &Command,
        input: &Path,
        output: &RunFile,
        abandoned: &AtomicBool,
    ) -> Result<Ended> {
        let count = self.processes.len();
        // A process may have to wait for all the others.
        let idle = command.wall * count as u32;
        let command = Command {
            wall: idle * TOTAL_FACTOR,
            idle: Some(idle),
            ..command.clone()
        };
        let verdict = RunFile::new(&self.cache, command.limits.output_bytes)?;
        let printed = if self.manager_decides {
            &verdict
        } else {
            output
        };
        let mut all = Vec::from_iter(self.processes.iter_mut().map(|it| (it, command.clone())));
        if let Some((process, own)) = &mut self.manager {
            all.push((
                process,
                Command {
                    wall: own.wall + command.wall,
                    ..own.clone()
                },
            ));
        }
        // Taking turns on one core costs far less than waking another for each message.
        let reserved = self.cores.reserve();
        for (_, command) in &mut all {
            command.core = reserved.as_ref().map(|core| core.number);
        }
        let mut ends = run_all(all, count, input, printed.file(), abandoned)?;
        let manager = ends.split_off(count).pop();
        // One process's failure may end the others.
        ends.sort_by_key(|(_, at)| *at);
        if let Some((manager, _)) = manager.as_ref().filter(|_| self.manager_decides) {
            let reply = cms_outcome::reply(verdict.path(), &manager.stderr)?;
            output
                .file()
                .write_all(reply.as_bytes())
                .or_judge("write", output.path())?;
        }
        let is_before_all = |at: Instant| {
            let mut failures = ends.iter().filter(|(it, _)| it.ending != Ending::Exited(0));
            failures.all(|(_, own)| at + GRACE < *own)
        };
        Ok(Ended {
            manager_ended_first: manager.as_ref().is_some_and(|(_, at)| is_before_all(*at)),
            manager: manager.map(|(outcome, _)| outcome),
            processes: ends.into_iter().map(|(outcome, _)| outcome).collect(),
        })
    }
}

/// Runs each process on a thread, and gives how and when it ended. The first `count` are the submission's.
fn run_all(
    all: Vec<(&mut Process, Command)>,
    count: usize,
    input: &Path,
    output: &File,
    abandoned: &AtomicBool,
) -> Result<Vec<(Outcome, Instant)>> {
    let fifos = Vec::from_iter(all.iter().map(|(process, _)| process.fifos.clone()));
    let stops = Vec::from_iter(all.iter().map(|_| AtomicBool::new(false)));
    let mut ends: Vec<Option<(Result<Outcome>, Instant)>> = all.iter().map(|_| None).collect();
    thread::scope(|scope| {
        let (sender, receiver) = mpsc::channel();
        for (index, (process, command)) in all.into_iter().enumerate() {
            let (sender, stop) = (sender.clone(), &stops[index]);
            scope.spawn(move || sender.send((index, process.run(command, input, output, stop))));
        }
        drop(sender);
        loop {
            match receiver.recv_timeout(TICK) {
                Ok((index, outcome)) => ends[index] = Some((outcome, Instant::now())),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => return,
            }
            let ended = ends.iter().zip(&fifos).filter(|(end, _)| end.is_some());
            for fifo in ended.flat_map(|(_, fifos)| fifos) {
                release(fifo);
            }
            let is_broken = ends.iter().flatten().any(|(outcome, _)| outcome.is_err());
            let has_failed = ends[..count].iter().flatten().any(|(outcome, at)| {
                outcome
                    .as_ref()
                    .is_ok_and(|it| it.ending != Ending::Exited(0))
                    && at.elapsed() > GRACE
            });
            if is_broken || has_failed || abandoned.load(Ordering::Relaxed) {
                for stop in &stops {
                    stop.store(true, Ordering::Relaxed);
                }
                // A thread may be waiting to open a process's streams.
                fifos.iter().flatten().for_each(|fifo| release(fifo));
            }
        }
    });
    ends.into_iter()
        .flatten()
        .map(|(outcome, at)| Ok((outcome?, at)))
        .collect()
}

impl Process {
    fn run(
        &mut self,
        mut command: Command,
        input: &Path,
        output: &File,
        stop: &AtomicBool,
    ) -> Result<Outcome> {
        command.args.extend(self.args.iter().map(Into::into));
        let read_input = || File::open(input).or_input("read", input);
        let null = || {
            File::options()
                .read(true)
                .write(true)
                .open("/dev/null")
                .or_judge("open", "/dev/null")
        };
        let output = || output.try_clone().or_judge("open", "the output");
        let (stdin, stdout) = match self.streams {
            Streams::None => (null()?, null()?),
            Streams::Fifos => {
                open_both(&self.fifos[0], &self.fifos[1]).or_judge("open", &self.fifos[0])?
            }
            Streams::Input => (read_input()?, null()?),
            Streams::Output => (null()?, output()?),
            Streams::Manager => {
                self.sandbox.put("input.txt", &mut read_input()?)?;
                (read_input()?, output()?)
            }
        };
        self.sandbox
            .start(&command, stdin.as_fd(), stdout.as_fd())?;
        drop((stdin, stdout));
        self.sandbox.kill_if(stop)?;
        self.sandbox.wait()
    }
}

impl Ended {
    /// As in CMS, the processes of a communication task share the time limit, and two steps each have their own.
    pub fn usage(&self) -> Usage {
        let usages = || self.processes.iter().map(|process| process.usage);
        let times = usages().map(|usage| usage.cpu);
        Usage {
            cpu: if self.manager.is_some() {
                times.sum()
            } else {
                times.max().unwrap_or_default()
            },
            wall: usages().map(|usage| usage.wall).max().unwrap_or_default(),
            memory_kib: usages()
                .map(|usage| usage.memory_kib)
                .max()
                .unwrap_or_default(),
        }
    }

    /// The submission's fault, given that of its processes, or the manager's as an error.
    ///
    /// A crash on either side tends to crash the other, and no clock tells which came first.
    /// So the manager's failure is the problem's fault, unless the submission plainly caused it.
    pub fn blame(&self, fault: Option<(Verdict, String)>) -> Result<Option<(Verdict, String)>> {
        let Some(manager) = &self.manager else {
            return Ok(fault);
        };
        let said = cms_outcome::message(&manager.stderr);
        let how = match (manager.ending, fault) {
            (Ending::Exited(0), Some((verdict, cause))) if !said.is_empty() => {
                return Ok(Some((
                    verdict,
                    format!("{cause}; the manager says: {said}"),
                )));
            }
            (Ending::Exited(0), fault) => return Ok(fault),
            (Ending::Signalled(libc::SIGPIPE), None) => {
                return Ok(Some((
                    Verdict::WrongAnswer,
                    "it stopped listening to the manager".into(),
                )));
            }
            (Ending::Signalled(libc::SIGPIPE | libc::SIGKILL), Some(fault)) => {
                return Ok(Some(fault));
            }
            (_, Some(fault)) if fault.0 != Verdict::RuntimeError && !self.manager_ended_first => {
                return Ok(Some(fault));
            }
            (Ending::Exited(code), _) => format!("exit code {code}"),
            (Ending::Signalled(signal), _) => format!("killed by signal {signal}"),
            _ => "it passed the limits of a jury program".into(),
        };
        let stderr = text::shorten(text::escape(&manager.stderr.tail).trim(), 400);
        Err(Diagnostic::judge("the manager failed")
            .cause(format!("{how}\n{stderr}"))
            .fix("mend it: whatever a submission sends or leaves out, a manager must exit with 0"))
    }
}

fn make_fifo(folder: &Path, name: &str) -> Result<PathBuf> {
    let path = folder.join(name);
    sandbox::make_fifo(&path).or_judge("create", &path)?;
    Ok(path)
}

/// Each `open` waits for the manager's, which come in either order.
fn open_both(to_read: &Path, to_write: &Path) -> io::Result<(File, File)> {
    thread::scope(|scope| {
        let reader = scope.spawn(|| File::open(to_read));
        let writer = File::options().write(true).open(to_write);
        let reader = reader.join().map_err(|_| io::ErrorKind::Other)?;
        Ok((reader?, writer?))
    })
}

/// Lets whoever waits to open a FIFO go on, and find its other end closed.
fn release(fifo: &Path) {
    _ = File::options()
        .read(true)
        .write(true)
        .custom_flags(libc::O_NONBLOCK)
        .open(fifo);
}
