//! Forks runs from an interpreter that has already started, and vouches only for those that are plain.
//!
//! The server is confined like any run, and holds no code of the program. It speaks on a socket:
//!
//! - `ready`, once, when it has started;
//! - it is sent `run`, each argument after a NUL, and the three streams;
//! - it answers with the run's wait status, CPU microseconds and peak KiB.
//!
//! A run that comes near a limit, fails or leaves a process is in doubt. The server is then
//! ended with it, and the judge makes the run again in a new process.

use std::io::{self, IoSlice, PipeWriter};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, fstat, tell};
use rustix::net::{
    AddressFamily, RecvFlags, SendAncillaryBuffer, SendAncillaryMessage, SendFlags, SocketFlags,
    SocketType, recv, sendmsg, socketpair,
};

use super::watch::{self, Helper, Run};
use crate::base::model::Limits;
use crate::sandbox::child::{self, ExecImage, Reaped};
use crate::sandbox::forking::LONGEST_FORKED_RUN;
use crate::sandbox::outcome::Ending;
use crate::sandbox::protocol::{Launch, Reply, ServerLaunch};
use crate::sandbox::system;

const LONGEST_MESSAGE: usize = 1 << 16;
/// How an interpreter ends on an uncaught exception, which the fork could have caused.
const UNCAUGHT: i32 = 1;

/// What is fixed when a server starts. A run that differs needs another.
#[derive(PartialEq)]
struct Settings {
    launch: ServerLaunch,
    memory_bytes: u64,
    output_bytes: u64,
    /// Of stdin and stdout. An interpreter sizes its buffers by them.
    block_sizes: [u64; 2],
}

pub(super) struct Server {
    settings: Settings,
    /// `None` once it has been collected.
    pid: Option<i32>,
    control: OwnedFd,
    /// What starting cost, which a new process would have been charged.
    start_cpu: Duration,
    resident_kib: u64,
}

/// Gives the reply and its raw bytes. `slot` keeps the server between runs.
pub(super) fn run(
    helper: &Helper,
    slot: &mut Option<Server>,
    launch: &Launch,
    streams: Vec<OwnedFd>,
) -> (Reply, Vec<u8>) {
    // Whatever went wrong, a new process either does without it or reports it.
    try_run(helper, slot, launch, streams).unwrap_or((Reply::InDoubt, Vec::new()))
}

fn try_run(
    helper: &Helper,
    slot: &mut Option<Server>,
    launch: &Launch,
    streams: Vec<OwnedFd>,
) -> Option<(Reply, Vec<u8>)> {
    let [stdin, stdout] = <[OwnedFd; 2]>::try_from(streams).ok()?;
    let stdin = helper
        .confinement
        .input_for_fork(stdin, stdout.as_fd())
        .ok()??;
    let stats = [fstat(&stdin).ok()?, fstat(&stdout).ok()?];
    let settings = Settings {
        launch: launch.server.clone()?,
        memory_bytes: launch.limits.memory_bytes,
        output_bytes: launch.limits.output_bytes,
        block_sizes: stats.map(|stat| stat.st_blksize as u64),
    };
    let mut server = match slot.take().filter(|server| server.settings == settings) {
        Some(server) => server,
        None => Server::start(helper, launch, settings, stdin.as_fd(), stdout.as_fd())?,
    };
    let output_mode = Mode::from_raw_mode(stats[1].st_mode);
    let reply = server.run(helper, launch, stdin, stdout, output_mode)?;
    *slot = Some(server);
    Some(reply)
}

/// The limits within which no difference from a new process could change a verdict.
fn safe_limits(limits: Limits) -> Limits {
    Limits {
        // The limit given is up to half as much again as the problem's.
        cpu_ms: limits.cpu_ms / 3,
        memory_bytes: limits.memory_bytes / 4 * 3,
        ..limits
    }
}

impl Server {
    fn start(
        helper: &Helper,
        launch: &Launch,
        settings: Settings,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Option<Self> {
        let (control, theirs) = socketpair(
            AddressFamily::UNIX,
            SocketType::SEQPACKET,
            SocketFlags::CLOEXEC,
            None,
        )
        .ok()?;
        let (stderr_reader, stderr) = watch::stderr_pipe().ok()?;
        let own = Launch {
            argv: settings.launch.argv.clone(),
            env: settings.launch.env.clone(),
            server: None,
            ..*launch
        };
        let mut image = ExecImage::new(&own, [stdin, stdout, stderr.as_fd()]);
        image.control = Some(theirs.as_fd());
        let (pid, started_at) = watch::spawn(helper, &image).ok()?;
        drop(theirs);

        let mut run = Run::new(helper, &own, (pid, started_at), None, stderr_reader);
        run.watch(Some(control.as_fd()));
        run.read_stderr();
        // What it did to its streams, it would not do again for each run.
        let was_silent = run.stderr.total == 0
            && tell(stdin) == Ok(0)
            && fstat(stdout).is_ok_and(|file| file.st_size == 0);
        let is_ready = receive(&control).is_some_and(|message| message == "ready");
        match &helper.confinement.processes(pid)[..] {
            // A fork keeps only one thread.
            [process] if is_ready && was_silent && process.threads.len() == 1 => Some(Self {
                settings,
                pid: Some(pid),
                control,
                start_cpu: process.cpu,
                resident_kib: process.resident_kib,
            }),
            _ => {
                run.end_all();
                run.clear_if_abandoned();
                None
            }
        }
    }

    fn run(
        &mut self,
        helper: &Helper,
        launch: &Launch,
        stdin: OwnedFd,
        stdout: OwnedFd,
        output_mode: Mode,
    ) -> Option<(Reply, Vec<u8>)> {
        let pid = self.pid?;
        let budget = self.budget(launch)?;
        let (stderr_reader, stderr) = watch::stderr_pipe().ok()?;
        let started_at = Instant::now();
        self.ask(launch, stdin.as_fd(), stdout.as_fd(), &stderr)
            .ok()?;

        let mut run = Run::new(
            helper,
            &budget,
            (pid, started_at),
            Some(stdout),
            stderr_reader,
        );
        run.is_forked = true;
        run.watch(Some(self.control.as_fd()));
        let wall = started_at.elapsed();
        // A process that the run left has come to the helper by now, or its parent has.
        let reaped = receive(&self.control)
            .and_then(|message| parse_report(&message))
            .filter(|_| system::own_children() == [pid]);
        let Some(reaped) = reaped else {
            run.end_all();
            run.clear_if_abandoned();
            self.pid = None;
            return None;
        };
        run.meter.add_reaped(&reaped);
        let mut result = run.finish(reaped.status, wall, output_mode);
        run.clear_if_abandoned();
        if !matches!(result.ending, Ending::Exited(code) if code != UNCAUGHT) {
            return None;
        }
        result.usage.cpu += self.start_cpu;
        result.usage.wall += self.start_cpu;
        // A forked process counts the interpreter's code only as it touches it again.
        result.usage.memory_kib = result.usage.memory_kib.max(self.resident_kib);
        Some((Reply::Ended(result), run.stderr.pack()))
    }

    /// What a run may use on top of the server's own time and memory.
    fn budget(&self, launch: &Launch) -> Option<Launch> {
        let safe = safe_limits(launch.limits);
        let time = safe
            .cpu()
            .checked_sub(self.start_cpu)?
            .min(LONGEST_FORKED_RUN);
        Some(Launch {
            argv: Vec::new(),
            env: Vec::new(),
            limits: Limits {
                cpu_ms: time.as_millis() as u64,
                memory_bytes: safe.memory_bytes.checked_sub(self.resident_kib * 1024)?,
                ..safe
            },
            wall: time.min(launch.wall / 2),
            server: None,
            ..*launch
        })
    }

    fn ask(
        &self,
        launch: &Launch,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
        stderr: &PipeWriter,
    ) -> io::Result<()> {
        let mut message = b"run".to_vec();
        for argument in &launch.argv[self.settings.launch.argv.len()..] {
            message.push(0);
            message.extend(argument.as_bytes());
        }
        if message.len() > LONGEST_MESSAGE {
            return Err(io::ErrorKind::ArgumentListTooLong.into());
        }
        let streams = [stdin, stdout, stderr.as_fd()];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut rights = SendAncillaryBuffer::new(&mut space);
        rights.push(SendAncillaryMessage::ScmRights(&streams));
        sendmsg(
            &self.control,
            &[IoSlice::new(&message)],
            &mut rights,
            SendFlags::NOSIGNAL,
        )?;
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        if let Some(pid) = self.pid {
            child::kill(pid);
            child::reap(pid, true);
        }
    }
}

/// The message that is waiting, if one is.
fn receive(control: &OwnedFd) -> Option<String> {
    let mut buffer = [0; 128];
    let (length, _) = recv(control, &mut buffer, RecvFlags::DONTWAIT).ok()?;
    String::from_utf8(buffer[..length].to_vec()).ok()
}

fn parse_report(message: &str) -> Option<Reaped> {
    let mut words = message.split(' ');
    Some(Reaped {
        status: words.next()?.parse().ok()?,
        cpu: Duration::from_micros(words.next()?.parse().ok()?),
        peak_kib: words.next()?.parse().ok()?,
        faults: 0,
    })
}
