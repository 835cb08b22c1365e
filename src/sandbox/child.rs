//! Turns a new process into the program, and collects processes that have ended.

use std::ffi::{CString, c_char};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsRawFd, BorrowedFd};
use std::ptr;
use std::sync::LazyLock;
use std::time::Duration;

use rustix::process::{Resource, Rlimit, getrlimit, setrlimit};

use crate::sandbox::protocol::Launch;

/// How many processes and threads a program may have at once.
pub const MAX_TASKS: u64 = 256;
const MAX_OPEN_FILES: u64 = 1024;
/// Where a fork server finds its socket.
const CONTROL_FD: i32 = 3;

pub static MACHINE_BYTES: LazyLock<u64> = LazyLock::new(|| {
    // SAFETY: takes no pointers.
    let pages = unsafe { libc::sysconf(libc::_SC_PHYS_PAGES) };
    u64::try_from(pages).map_or(u64::MAX, |pages| pages * rustix::param::page_size() as u64)
});

/// One process at one moment.
#[derive(Clone, Debug, Default)]
pub struct ProcessSample {
    pub pid: i32,
    /// Its start time, which tells it from an earlier process with the same id.
    pub start_time: u64,
    pub threads: Vec<i32>,
    pub runnable: bool,
    pub cpu: Duration,
    /// Of the children that it has waited for.
    pub children_cpu: Duration,
    pub resident_kib: u64,
    /// Page faults, with those of the children that it has waited for.
    pub faults: u64,
}

/// Why there is no process.
pub enum NotStarted {
    /// `execve` gave this error number.
    Exec(i32),
    Other(io::Error),
}

impl From<io::Error> for NotStarted {
    fn from(error: io::Error) -> Self {
        Self::Other(error)
    }
}

/// A launch, laid out so that the new process need not allocate.
pub struct ExecImage<'a> {
    pub streams: [BorrowedFd<'a>; 3],
    /// For a fork server, its socket.
    pub control: Option<BorrowedFd<'a>>,
    launch: &'a Launch,
    stack_bytes: u64,
    argv: Vec<*const c_char>,
    env: Vec<*const c_char>,
}

impl<'a> ExecImage<'a> {
    pub fn new(launch: &'a Launch, streams: [BorrowedFd<'a>; 3]) -> Self {
        let pointers = |words: &[CString]| {
            words
                .iter()
                .map(|word| word.as_ptr())
                .chain([ptr::null()])
                .collect()
        };
        // Threads get this much each by default, and a mapping larger than the machine's memory is refused.
        let stack_bytes = launch
            .limits
            .memory_bytes
            .min(*MACHINE_BYTES / 2)
            .max(1 << 20);
        Self {
            streams,
            control: None,
            launch,
            stack_bytes,
            argv: pointers(&launch.argv),
            env: pointers(&launch.env),
        }
    }

    /// In the new process: takes the streams, a process group and the limits.
    pub fn prepare(&self) -> rustix::io::Result<()> {
        rustix::process::setpgid(None, None)?;
        rustix::stdio::dup2_stdin(self.streams[0])?;
        rustix::stdio::dup2_stdout(self.streams[1])?;
        rustix::stdio::dup2_stderr(self.streams[2])?;
        if let Some(control) = self.control {
            // SAFETY: takes no pointers. The helper's own socket has that number, and closes at `execve` anyway.
            if unsafe { libc::dup2(control.as_raw_fd(), CONTROL_FD) } < 0 {
                return Err(rustix::io::Errno::BADF);
            }
        }
        // The hard limit stays, since solutions often raise their own stack limit.
        let maximum = getrlimit(Resource::Stack).maximum;
        let stack = self.stack_bytes.min(maximum.unwrap_or(u64::MAX));
        setrlimit(
            Resource::Stack,
            Rlimit {
                current: Some(stack),
                maximum,
            },
        )?;
        lower_limit(Resource::Fsize, cut_off_size(self.launch))?;
        lower_limit(Resource::Nofile, MAX_OPEN_FILES)
    }

    /// In the new process: returns only to give the error number.
    pub fn exec(&self) -> i32 {
        // SAFETY: both arrays end in null, and point into `launch`, which outlives them.
        unsafe { libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr()) };
        io::Error::last_os_error()
            .raw_os_error()
            .unwrap_or(libc::EINVAL)
    }
}

/// One byte past the output limit, so that a file's size shows whether the limit was passed.
pub fn cut_off_size(launch: &Launch) -> u64 {
    launch.limits.output_bytes.min(1 << 60) + 1
}

/// Sets a limit for good, or keeps the hard limit if that is lower.
pub fn lower_limit(resource: Resource, limit: u64) -> rustix::io::Result<()> {
    let limit = Some(limit.min(getrlimit(resource).maximum.unwrap_or(u64::MAX)));
    setrlimit(
        resource,
        Rlimit {
            current: limit,
            maximum: limit,
        },
    )
}

/// Limits that are the same for every run, set on the helper to be inherited.
pub fn set_lasting_limits() {
    // Unlike 0, a limit of 1 also keeps Linux from piping the core to a crash reporter.
    _ = lower_limit(Resource::Core, u64::from(cfg!(target_os = "linux")));
}

/// Undoes what `nohup`, a shell or the Rust runtime did to signals, which programs would inherit.
pub fn reset_signals() {
    // SAFETY: no handler is installed, and the set is filled before it is read.
    unsafe {
        for signal in 1..32 {
            libc::signal(signal, libc::SIG_DFL);
        }
        let mut none = MaybeUninit::uninit();
        libc::sigemptyset(none.as_mut_ptr());
        libc::sigprocmask(libc::SIG_SETMASK, none.as_ptr(), ptr::null_mut());
    }
}

/// Kills a process that the helper started, or with a negative id its group.
pub fn kill(id: i32) {
    assert!(
        id.abs() > 1,
        "{id} would name more than one process or group"
    );
    // SAFETY: takes no pointers.
    unsafe { libc::kill(id, libc::SIGKILL) };
}

/// A child that has ended. It is left unreaped, so its id can't yet pass to another process.
pub fn peek() -> Option<i32> {
    // SAFETY: all zeros is a valid `siginfo_t`, and is what "no child has ended" leaves.
    unsafe {
        let mut info: libc::siginfo_t = std::mem::zeroed();
        libc::waitid(
            libc::P_ALL,
            0,
            &mut info,
            libc::WEXITED | libc::WNOHANG | libc::WNOWAIT,
        );
        Some(info.si_pid()).filter(|&pid| pid != 0)
    }
}

/// What a process used, with the children that it waited for.
pub struct Reaped {
    pub status: i32,
    pub cpu: Duration,
    pub peak_kib: u64,
    pub faults: u64,
}

pub enum Wait {
    Reaped(Reaped),
    StillRunning,
    NoChildren,
}

/// Collects the child `pid`, or any child for -1.
pub fn reap(pid: i32, block: bool) -> Wait {
    let mut status = 0;
    // SAFETY: all zeros is a valid `rusage`.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    loop {
        // SAFETY: both pointers are to live locals.
        match unsafe {
            libc::wait4(
                pid,
                &mut status,
                if block { 0 } else { libc::WNOHANG },
                &mut usage,
            )
        } {
            0 => return Wait::StillRunning,
            -1 if io::Error::last_os_error().kind() == io::ErrorKind::Interrupted => {}
            -1 => return Wait::NoChildren,
            _ => break,
        }
    }
    let time = |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let per_kib = if cfg!(target_os = "macos") { 1024 } else { 1 };
    let cpu = time(usage.ru_utime) + time(usage.ru_stime);
    Wait::Reaped(Reaped {
        status,
        cpu,
        peak_kib: usage.ru_maxrss as u64 / per_kib,
        faults: (usage.ru_minflt + usage.ru_majflt) as u64,
    })
}
