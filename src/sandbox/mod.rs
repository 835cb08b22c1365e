//! Runs one command under limits, kept from the rest of the machine.
//!
//! A [`Sandbox`] is the judge's end of one helper process: this binary, started
//! again. The helper confines itself once, then starts each run inside,
//! watches it, and ends whatever it leaves behind. It lives as long as its
//! socket, so nothing outlasts a judge that is killed. It also keeps the
//! judge's memory out of `ru_maxrss`: a child starts from its parent's peak.
//!
//! Whatever a program does becomes an [`Outcome`]. An error is the sandbox's own.
//! `docs/sandbox.md` says what each level stops.

#![allow(unsafe_code)]

mod child;
mod cores;
mod fifo;
mod forking;
mod helper;
mod host;
#[cfg(target_os = "linux")]
mod linux;
mod loader;
mod mirror;
mod outcome;
#[cfg(not(target_os = "linux"))]
mod portable;
mod protocol;
mod remedy;
mod scratch;
mod step;
mod system;
mod view;

use std::ffi::{CString, OsString};
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use tempfile::TempDir;

pub use self::cores::Cores;
pub use self::fifo::{fifo_folder, make_fifo};
pub use self::forking::{ForkPacing, ForkServer};
pub use self::helper::become_helper_if_asked;
use self::host::Connection;
pub use self::host::{Host, Secrecy};
use self::mirror::Mirror;
pub use self::outcome::{Captured, Ending, Outcome};
use self::protocol::{Launch, Reply, Request, ServerLaunch, Setup};
pub use self::remedy::remedy;
use self::scratch::Scratch;
pub use self::view::{View, is_system_path};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Isolation, Limits, MIB};

/// Where the scratch folder appears at the `full` level.
const MOUNTED_SCRATCH: &str = "/cairn-scratch";
const DEFAULT_PATH: &str = "/usr/local/bin:/usr/bin:/bin";
/// How often a long run is looked at, to see whether it is still wanted.
pub const POLL_INTERVAL: Timespec = Timespec {
    tv_sec: 0,
    tv_nsec: 20_000_000,
};

/// A program to run. It starts in the scratch folder, and its stack may use the whole memory limit.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Command {
    /// Absolute, or relative to the scratch folder. `PATH` is not searched.
    pub program: PathBuf,
    pub args: Vec<OsString>,
    /// Added to a plain `PATH`, and to `HOME` and `TMPDIR`, which name the scratch folder.
    pub env: Vec<(String, String)>,
    /// `output_bytes` bounds each file that is written, stdout included.
    pub limits: Limits,
    /// Time spent waiting for a core does not count towards this.
    pub wall: Duration,
    /// Ends the run as at its wall limit once it has used no CPU time for this long at a stretch.
    pub idle: Option<Duration>,
    /// The one core to start it on.
    pub core: Option<usize>,
}

/// One place to run programs, one after another. Dropping it ends everything inside.
///
/// The scratch folder is emptied by the first `put`, `make_dir` or `start`
/// after a `wait`, so that files can be read after a run. Names are relative.
pub struct Sandbox {
    helper: Connection,
    scratch: Scratch,
    /// The scratch folder, as programs name it.
    home: PathBuf,
    cache_root: PathBuf,
    /// The helper remembers it too, which spares sending it for every test.
    last: Option<(Command, Option<ForkServer>)>,
    running: bool,
    /// Holds the scratch folder at the levels that can't mount one.
    on_disk: Option<TempDir>,
    /// Holds it, and the program, where that runs as another user.
    mirror: Option<Mirror>,
}

impl Sandbox {
    pub fn new(host: &Host, view: &View) -> Result<Self> {
        let level = host.level();
        let cache = &host.cache;
        let resolved = view.resolve(cache.root(), host.hidden());
        let mirror = Mirror::if_possible(host, &resolved)?;
        let on_disk = (level != Isolation::Full && mirror.is_none())
            .then(|| cache.temp_dir())
            .transpose()?;
        let home = match (&mirror, &on_disk) {
            (Some(mirror), _) => mirror.scratch(),
            (None, Some(folder)) => folder.path().to_owned(),
            (None, None) => MOUNTED_SCRATCH.into(),
        };
        let scratch_bytes = view.scratch_bytes.clamp(MIB, 1 << 50);
        let set_up = || -> io::Result<_> {
            let helper = host.connect()?;
            let setup = Setup {
                resolved,
                scratch: home.clone().into(),
                scratch_bytes,
                other_user: mirror.as_ref().map(|mirror| mirror.user.clone()),
            };
            helper.channel.send(&Request::Setup(setup), &[], &[])?;
            let folder = helper.ready()?.pop().ok_or(io::ErrorKind::InvalidData)?;
            Ok((
                helper,
                Scratch::new(folder, scratch_bytes, level == Isolation::Reduced)?,
            ))
        };
        let (helper, scratch) = set_up().map_err(|error| {
            Diagnostic::judge(format!("can't set up the `{level}` sandbox"))
                .cause(error)
                .fix("run `cairn doctor`; `--sandbox LEVEL` picks a lower level")
        })?;
        let cache_root = cache.root().to_owned();
        Ok(Self {
            helper,
            scratch,
            home,
            cache_root,
            last: None,
            running: false,
            on_disk,
            mirror,
        })
    }

    /// Writes a file, and any folders above it. It counts towards the scratch folder's size.
    pub fn put(&mut self, name: &str, bytes: &mut dyn Read) -> Result<()> {
        self.scratch
            .put(Path::new(name), bytes, false)
            .or_judge("give the sandbox", name)
    }

    /// Copies a folder in, keeping executable bits. The name `""` is the scratch folder itself.
    pub fn put_tree(&mut self, name: &str, folder: &Path) -> Result<()> {
        self.scratch
            .put_tree(Path::new(name), folder)
            .or_judge("give the sandbox", folder)
    }

    pub fn make_dir(&mut self, name: &str) -> Result<()> {
        self.scratch
            .make_dir(Path::new(name))
            .map(drop)
            .or_judge("make the sandbox's folder", name)
    }

    /// Opens a regular file that the last run left. Never follows a link.
    pub fn open(&mut self, name: &str) -> Result<Option<File>> {
        self.scratch
            .open(Path::new(name))
            .or_judge("read the sandbox's file", name)
    }

    /// Copies a folder's regular files and folders out, keeping executable bits.
    pub fn take_tree(&mut self, name: &str, into: &Path) -> Result<()> {
        self.scratch
            .take_tree(Path::new(name), into)
            .or_judge("copy the sandbox's files to", into)
    }

    /// Starts a run. The helper keeps no pipe open, so a program that closes its output is seen to.
    pub fn start(
        &mut self,
        command: &Command,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<()> {
        self.start_on(command, None, &[stdin, stdout])
    }

    /// Whether this sandbox can keep a fork server safe from its runs.
    pub fn can_fork(&self) -> bool {
        self.helper.level != Isolation::Limits
    }

    /// Starts a run on files, forked from `server`. End it with [`wait_forked`](Self::wait_forked).
    pub fn start_forked(
        &mut self,
        command: &Command,
        server: &ForkServer,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<()> {
        self.start_on(command, Some(server), &[stdin, stdout])
    }

    /// Like [`start`](Self::start), with stderr passed through and not captured.
    pub fn start_showing_stderr(
        &mut self,
        command: &Command,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
        stderr: BorrowedFd,
    ) -> Result<()> {
        self.start_on(command, None, &[stdin, stdout, stderr])
    }

    fn start_on(
        &mut self,
        command: &Command,
        server: Option<&ForkServer>,
        streams: &[BorrowedFd],
    ) -> Result<()> {
        if self.running {
            return Err(Diagnostic::judge(
                "a program was started in a sandbox that is still running one",
            ));
        }
        self.scratch.refresh().or_judge("empty", &self.home)?;
        let mut launch = None;
        let last = self
            .last
            .as_ref()
            .map(|(command, server)| (command, server.as_ref()));
        if last != Some((command, server)) {
            launch = Some(
                self.launch(command, server)
                    .or_judge("start", &command.program)?,
            );
            self.helper
                .channel
                .set_timeout(helper::wall_ceiling(command.wall))
                .map_err(helper_lost)?;
            self.last = Some((command.clone(), server.cloned()));
        }
        self.helper
            .channel
            .send(&Request::Start(launch), &[], streams)
            .map_err(helper_lost)?;
        self.running = true;
        Ok(())
    }

    fn launch(&self, command: &Command, server: Option<&ForkServer>) -> io::Result<Launch> {
        let word = |bytes: &[u8]| match &self.mirror {
            Some(mirror) => CString::new(mirror.to_inside(bytes)),
            None => CString::new(bytes),
        };
        let variable =
            |(name, value): (&str, &[u8])| word(&[name.as_bytes(), b"=", value].concat());
        let home = self.home.as_os_str().as_bytes();
        let defaults = [
            ("PATH", DEFAULT_PATH.as_bytes()),
            ("HOME", home),
            ("TMPDIR", home),
        ];
        let env = defaults
            .into_iter()
            .filter(|(name, _)| command.env.iter().all(|(given, _)| given != name))
            .chain(
                command
                    .env
                    .iter()
                    .map(|(name, value)| (name.as_str(), value.as_bytes())),
            )
            .map(variable)
            .collect::<Result<Vec<_>, _>>()?;
        let argv = std::iter::once(command.program.as_os_str())
            .chain(command.args.iter().map(OsString::as_os_str))
            .map(|text| word(text.as_bytes()))
            .collect::<Result<Vec<_>, _>>()?;
        let server_launch = |server: &ForkServer| -> io::Result<_> {
            let mut env = env.clone();
            for (name, value) in &server.env {
                env.push(variable((name, value.as_bytes()))?);
            }
            let argv = argv.iter().take(1 + server.fixed_args).cloned().collect();
            Ok(ServerLaunch { argv, env })
        };
        Ok(Launch {
            server: server.map(server_launch).transpose()?,
            argv,
            env,
            limits: command.limits,
            wall: command.wall,
            idle: command.idle,
            core: command.core,
        })
    }

    /// Ends the run: [`wait`](Self::wait) then gives `Signalled(9)`, unless it had ended already.
    pub fn kill(&mut self) -> Result<()> {
        self.helper
            .channel
            .send(&Request::Kill, &[], &[])
            .map_err(helper_lost)
    }

    /// Returns when the run has ended, or after [ending](Self::kill) it because `stop` was set.
    pub fn kill_if(&mut self, stop: &AtomicBool) -> Result<()> {
        while poll(
            &mut [PollFd::new(self, PollFlags::IN)],
            Some(&POLL_INTERVAL),
        ) == Ok(0)
        {
            if stop.load(Ordering::Relaxed) {
                return self.kill();
            }
        }
        Ok(())
    }

    /// Waits until the program has ended and all that it started is gone.
    pub fn wait(&mut self) -> Result<Outcome> {
        self.wait_forked()?
            .ok_or_else(|| helper_lost(io::ErrorKind::InvalidData.into()))
    }

    /// Like [`wait`](Self::wait). `None` if a forked run must be made again in a new process, on new files.
    pub fn wait_forked(&mut self) -> Result<Option<Outcome>> {
        let was_running = std::mem::take(&mut self.running);
        let Some((command, _)) = self.last.as_ref().filter(|_| was_running) else {
            return Err(Diagnostic::judge(
                "a sandbox was waited for with no program running",
            ));
        };
        let message = self
            .helper
            .channel
            .receive::<Reply>()
            .map_err(helper_lost)?;
        let touched = !matches!(&message.body, Reply::Ended(report) if report.scratch_pristine);
        self.scratch.expire(touched);
        let failure = |cause: String| {
            Diagnostic::judge(format!("can't start `{}`", command.program.display()))
                .cause(cause)
                .fix("run `cairn doctor` to check the languages")
        };
        match message.body {
            Reply::InDoubt => Ok(None),
            Reply::Ended(report) => Ok(Some(Outcome {
                ending: match report.ending {
                    Ending::Signalled(libc::SIGSEGV)
                        if loader::is_too_large(&command.program, &self.cache_root) =>
                    {
                        Ending::MemoryLimit
                    }
                    ending => ending,
                },
                usage: report.usage,
                stderr: {
                    let stderr = Captured::unpack(message.blob, report.stderr_bytes);
                    match &self.mirror {
                        Some(mirror) => mirror.to_outside(stderr),
                        None => stderr,
                    }
                },
            })),
            Reply::NotExecuted(errno) => {
                loader::outcome_if_program_is_at_fault(&command.program, &self.cache_root, errno)
                    .map(Some)
                    .ok_or_else(|| failure(io::Error::from_raw_os_error(errno).to_string()))
            }
            Reply::Failed(cause) => Err(failure(cause)),
            Reply::Ready => Err(helper_lost(io::ErrorKind::InvalidData.into())),
        }
    }

    pub fn run(
        &mut self,
        command: &Command,
        stdin: BorrowedFd,
        stdout: BorrowedFd,
    ) -> Result<Outcome> {
        self.start(command, stdin, stdout)?;
        self.wait()
    }
}

/// Readable once [`Sandbox::wait`] would not block.
impl AsFd for Sandbox {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.helper.channel.as_fd()
    }
}

impl Drop for Sandbox {
    fn drop(&mut self) {
        if self.running {
            _ = self.kill().and_then(|()| self.wait_forked());
        }
        // A plain recursive removal would be stopped by a folder's mode or depth.
        if self.on_disk.is_some() || self.mirror.is_some() {
            self.scratch.expire(false);
            _ = self.scratch.refresh();
        }
    }
}

fn helper_lost(error: io::Error) -> Diagnostic {
    Diagnostic::judge("the sandbox's helper process stopped answering")
        .cause(error)
        .fix("check that the machine is not out of memory, then run the command again")
}
