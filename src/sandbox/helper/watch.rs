//! Watches one run from start to end, and leaves no process behind.
//!
//! The helper sleeps until the program ends, writes to stderr or is due to be
//! sampled, so a run shorter than one tick costs no sampling at all.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};
use rustix::fs::{FileType, Mode, OFlags, fchmod, fcntl_setfl, fstat};

use super::meter::{HelperPeak, Meter};
use crate::base::model::{Isolation, Usage};
use crate::sandbox::child::{self, ExecImage, MAX_TASKS, NotStarted, ProcessSample, Wait};
use crate::sandbox::cores;
use crate::sandbox::outcome::{Captured, Ending};
use crate::sandbox::protocol::{Channel, Launch, Reply, Request, RunResult};
use crate::sandbox::scratch::{self, ScratchUsage};
use crate::sandbox::step::StepContext;
use crate::sandbox::system::{self, Confinement};

const TICK: Duration = Duration::from_millis(10);
/// The scratch folder and the run queue are looked at on every so many ticks.
const SLOW_TICKS: u32 = 5;

/// What the helper keeps from one run to the next.
pub(super) struct Helper<'a> {
    pub channel: &'a Channel,
    pub level: Isolation,
    pub confinement: Confinement,
    pub scratch: OwnedFd,
    pub scratch_bytes: u64,
    /// Gets a byte with each `SIGCHLD`.
    pub sigchld_reader: UnixStream,
    pub helper_peak: HelperPeak,
}

/// The longest that a run can last, however busy the machine is.
pub fn wall_ceiling(wall: Duration) -> Duration {
    wall.saturating_mul(10)
}

/// Runs the program on `streams`; gives the reply and its raw bytes.
pub(super) fn run(
    helper: &Helper,
    launch: &Launch,
    streams: Vec<OwnedFd>,
) -> io::Result<(Reply, Vec<u8>)> {
    let mut streams = streams.into_iter();
    let (stdin, stdout) = streams
        .next()
        .zip(streams.next())
        .ok_or(io::ErrorKind::InvalidData)?;
    let stdin = helper
        .confinement
        .protect_input(stdin)
        .step("prepare its input")?;
    let (stderr_reader, stderr_writer) = stderr_pipe()?;
    let shown_stderr = streams.next();
    let stderr = shown_stderr
        .as_ref()
        .map_or(stderr_writer.as_fd(), AsFd::as_fd);
    let output = fstat(&stdout)?;

    let image = ExecImage::new(launch, [stdin.as_fd(), stdout.as_fd(), stderr]);
    let (pid, started_at) = match cores::start_on(launch.core, || spawn(helper, &image)) {
        Ok(started) => started,
        Err(NotStarted::Exec(errno)) => return Ok((Reply::NotExecuted(errno), Vec::new())),
        Err(NotStarted::Other(error)) => return Err(error),
    };
    drop((stdin, shown_stderr));
    let is_file = FileType::from_raw_mode(output.st_mode) == FileType::RegularFile;
    let mut run = Run::new(
        helper,
        launch,
        (pid, started_at),
        is_file.then_some(stdout),
        stderr_reader,
    );
    run.watch(None);
    let wall = started_at.elapsed();
    let status = run.end_all();
    let report = run.finish(status, wall, Mode::from_raw_mode(output.st_mode));
    run.clear_if_abandoned();
    Ok((Reply::Ended(report), run.stderr.pack()))
}

/// The helper keeps the writing end open too, which spares a wake-up when the program closes its copy.
pub(super) fn stderr_pipe() -> io::Result<(PipeReader, PipeWriter)> {
    let (reader, writer) = io::pipe()?;
    fcntl_setfl(&reader, OFlags::NONBLOCK)?;
    Ok((reader, writer))
}

pub(super) fn spawn(helper: &Helper, image: &ExecImage) -> Result<(i32, Instant), NotStarted> {
    let mut tries = 0;
    loop {
        let started_at = Instant::now();
        match helper.confinement.spawn(image) {
            // Another thread of the judge forked while the file was being written, and has yet to exec.
            Err(NotStarted::Exec(libc::ETXTBSY)) if tries < 500 => std::thread::sleep(TICK),
            result => return result.map(|pid| (pid, started_at)),
        }
        tries += 1;
    }
}

pub(super) struct Run<'a> {
    helper: &'a Helper<'a>,
    launch: &'a Launch,
    /// The helper's child, whose end is the run's.
    pid: i32,
    /// That child is a fork server, and no part of what is measured.
    pub is_forked: bool,
    started_at: Instant,
    /// How long it has neither used CPU time nor been ready to.
    idle_for: Duration,
    output_file: Option<OwnedFd>,
    stderr_reader: PipeReader,
    pub stderr: Captured,
    pub meter: Meter,
    out_of_time: bool,
    overflowed: bool,
    /// The judge is gone.
    abandoned: bool,
}

impl<'a> Run<'a> {
    pub fn new(
        helper: &'a Helper<'a>,
        launch: &'a Launch,
        (pid, started_at): (i32, Instant),
        output_file: Option<OwnedFd>,
        stderr_reader: PipeReader,
    ) -> Self {
        Self {
            helper,
            launch,
            pid,
            is_forked: false,
            started_at,
            output_file,
            stderr_reader,
            stderr: Captured::default(),
            idle_for: Duration::ZERO,
            meter: Meter::default(),
            out_of_time: false,
            overflowed: false,
            abandoned: false,
        }
    }

    /// Returns when the program has ended or has to, or a fork server speaks on `control`.
    pub fn watch(&mut self, control: Option<BorrowedFd>) {
        let mut sampled_at = self.started_at;
        let mut ticks = 0;
        let mut due = self.started_at + TICK;
        loop {
            let helper = self.helper;
            let mut fds = [
                helper.channel.as_fd(),
                helper.sigchld_reader.as_fd(),
                self.stderr_reader.as_fd(),
                control.unwrap_or(helper.channel.as_fd()),
            ]
            .map(|fd| PollFd::from_borrowed_fd(fd, PollFlags::IN));
            let timeout = due.saturating_duration_since(Instant::now());
            _ = poll(&mut fds, timeout.try_into().ok().as_ref());
            let [judge_spoke, child_ended, wrote, server_spoke] =
                fds.map(|fd| !fd.revents().is_empty());
            if child_ended {
                _ = rustix::io::read(&helper.sigchld_reader, &mut [0; 256]);
            }
            if self.has_ended() {
                return;
            }
            if judge_spoke {
                self.abandoned = helper.channel.receive::<Request>().is_err();
                return;
            }
            if server_spoke && control.is_some() {
                return;
            }
            if wrote {
                self.read_stderr();
            }
            let time = Instant::now();
            if time >= due {
                ticks += 1;
                if self.must_stop(time - sampled_at, ticks % SLOW_TICKS == 0) {
                    return;
                }
                sampled_at = time;
                due = Instant::now() + TICK;
            }
        }
    }

    /// Collects orphans on the way, but not so many that a stream of them could stall the watch.
    fn has_ended(&mut self) -> bool {
        for pid in std::iter::from_fn(child::peek).take(MAX_TASKS as usize) {
            if pid == self.pid {
                return true;
            }
            self.collect(pid, true);
        }
        false
    }

    fn collect(&mut self, pid: i32, block: bool) -> Wait {
        let mut wait = child::reap(pid, block);
        if let Wait::Reaped(reaped) = &mut wait {
            if pid == self.pid {
                self.helper.helper_peak.correct(reaped);
            }
            self.meter.add_reaped(reaped);
        }
        wait
    }

    /// Takes one pipeful; false if there was none.
    pub fn read_stderr(&mut self) -> bool {
        let mut buffer = [std::mem::MaybeUninit::uninit(); 64 << 10];
        let Ok((bytes, _)) = rustix::io::read(&self.stderr_reader, &mut buffer) else {
            return false;
        };
        self.stderr.push(bytes);
        !bytes.is_empty()
    }

    fn must_stop(&mut self, interval: Duration, thorough: bool) -> bool {
        let elapsed = self.started_at.elapsed();
        let mut processes = self.helper.confinement.processes(self.pid);
        processes.retain(|process| !self.is_forked || process.pid != self.pid);
        let cpu_before = self.meter.cpu();
        self.meter.sample_cpu(&processes, interval);
        self.meter
            .sample_memory(&processes, self.launch.limits.memory_bytes / 1024, thorough);
        let wall = self.launch.wall;
        let overdue = |meter: &Meter| elapsed.saturating_sub(meter.core_wait) > wall;
        if thorough || overdue(&self.meter) {
            self.meter.sample_delays(&processes);
            self.check_scratch(&processes);
        }
        self.check_output_file();
        // The kernel counts a wait for a core only once it is over.
        let queued =
            self.meter.cpu() == cpu_before && processes.iter().any(|process| process.runnable);
        self.out_of_time = elapsed > wall_ceiling(wall) || overdue(&self.meter) && !queued;
        if self.meter.cpu() == cpu_before && !queued {
            self.idle_for += interval;
        } else {
            self.idle_for = Duration::ZERO;
        }
        self.out_of_time |= self.launch.idle.is_some_and(|most| self.idle_for > most);
        let tasks: usize = processes.iter().map(|process| process.threads.len()).sum();
        let too_many_tasks = self.helper.level != Isolation::Limits && tasks as u64 > MAX_TASKS;
        if too_many_tasks {
            self.stderr
                .push(format!("cairn: over {MAX_TASKS} processes and threads\n").as_bytes());
        }
        too_many_tasks || self.limit_passed(self.meter.cpu()).is_some()
    }

    fn check_output_file(&mut self) -> Option<Mode> {
        let stat = fstat(self.output_file.as_ref()?).ok()?;
        self.overflowed |= stat.st_size as u64 > self.launch.limits.output_bytes;
        Some(Mode::from_raw_mode(stat.st_mode))
    }

    fn check_scratch(&mut self, processes: &[ProcessSample]) -> ScratchUsage {
        let mut usage = ScratchUsage::of(
            self.helper.scratch.as_fd(),
            child::cut_off_size(self.launch),
        );
        // At `full` the kernel bounds the folder; here only what can be seen is bounded.
        if self.helper.level == Isolation::Reduced {
            usage.bytes = usage
                .bytes
                .saturating_add(system::unlinked_bytes(processes));
            self.overflowed |= usage.incomplete;
        }
        self.overflowed |= usage.cut_off
            || usage.bytes > self.helper.scratch_bytes
            || usage.entries > scratch::MAX_ENTRIES;
        usage
    }

    fn limit_passed(&self, cpu: Duration) -> Option<Ending> {
        let limits = &self.launch.limits;
        if self.meter.peak_kib > limits.memory_bytes / 1024 {
            Some(Ending::MemoryLimit)
        } else if self.overflowed {
            Some(Ending::OutputLimit)
        } else if cpu > limits.cpu() {
            Some(Ending::CpuLimit)
        } else if self.out_of_time {
            Some(Ending::WallLimit)
        } else {
            None
        }
    }

    pub fn clear_if_abandoned(&self) {
        if self.abandoned && self.helper.level != Isolation::Full {
            _ = scratch::empty(self.helper.scratch.as_fd());
        }
    }

    /// Sums the run up, once its processes are gone. `status` is the first one's.
    pub fn finish(&mut self, status: i32, wall: Duration, output_mode: Mode) -> RunResult {
        // Bounded, since at `limits` on some systems a stray may survive to keep writing.
        for _ in 0..32 {
            if !self.read_stderr() {
                break;
            }
        }
        // The judge must still be able to read the output.
        if let (Some(mode), Some(file)) = (self.check_output_file(), &self.output_file)
            && mode != output_mode
        {
            _ = fchmod(file, output_mode);
        }
        let scratch_pristine = self
            .check_scratch(&[])
            .is_pristine(self.helper.scratch.as_fd());
        let by_status = match libc::WIFSIGNALED(status).then(|| libc::WTERMSIG(status)) {
            Some(libc::SIGXFSZ) => Ending::OutputLimit,
            Some(signal) => Ending::Signalled(signal),
            None => Ending::Exited(libc::WEXITSTATUS(status)),
        };
        let cpu = self.meter.final_cpu();
        RunResult {
            ending: self.limit_passed(cpu).unwrap_or(by_status),
            usage: Usage {
                cpu,
                wall,
                memory_kib: self.meter.peak_kib,
            },
            stderr_bytes: self.stderr.total,
            scratch_pristine,
        }
    }

    /// Kills and collects every process of the run; gives the wait status of the first.
    pub fn end_all(&mut self) -> i32 {
        child::kill(-self.pid);
        child::kill(self.pid);
        let status = match self.collect(self.pid, true) {
            Wait::Reaped(reaped) => reaped.status,
            _ => libc::SIGKILL,
        };
        // Orphans come to the helper, so with no child left there is no descendant either.
        loop {
            match self.collect(-1, false) {
                Wait::NoChildren => return status,
                Wait::Reaped(_) => {}
                Wait::StillRunning => {
                    self.helper.confinement.kill_orphans();
                    std::thread::sleep(Duration::from_micros(200));
                }
            }
        }
    }
}
