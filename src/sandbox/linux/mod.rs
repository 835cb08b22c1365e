//! The three levels on Linux.
//!
//! At `full` the helper is the first process of new namespaces, and programs
//! inherit its whole confinement, so a run costs little more than `vfork` and `execve`.
//! At `reduced` they inherit its seccomp filter, but each run enters Landlock for
//! itself: the helper has to stay outside, where programs can't touch it.

mod errno;
mod identity;
mod input;
mod landlock;
mod mounts;
mod namespaces;
mod other_user;
mod procfs;
mod seccomp;
mod syscalls;

use std::cell::Cell;
use std::ffi::{c_int, c_void};
use std::fs::{self, File};
use std::io;
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::PathBuf;

use rustix::fs::{FileType, fstat};
use rustix::process::{Resource, Signal, getpid};

use self::errno::checked;
use self::identity::Identity;
pub use self::identity::unused_id;
use self::input::InputGuard;
use self::landlock::Landlock;
use self::mounts::Mounts;
use self::other_user::AsOtherUser;
pub use self::procfs::{
    joint_memory_kib, machine_shared_kib, memory_with_shared_kib, own_children, own_peak_kib,
    run_queue_delays, unlinked_bytes,
};
use self::seccomp::{BypassToken, Filter};
use super::child::{self, ExecImage, MAX_TASKS, NotStarted, ProcessSample};
use super::protocol::Setup;
use super::step::StepContext;
use crate::base::model::Isolation;

/// Past this, copying an input costs about what forking saves.
const LARGEST_COPIED_INPUT: i64 = 16 << 20;

/// Still the running binary after an upgrade has replaced the file.
pub fn own_binary() -> io::Result<PathBuf> {
    Ok("/proc/self/exe".into())
}

pub fn close_inherited_files() {
    // SAFETY: the helper has opened nothing yet, so nothing owns these.
    unsafe {
        if libc::syscall(libc::SYS_close_range, 3, u32::MAX, 0) != 0 {
            for fd in procfs::numbers_in("/proc/self/fd") {
                if fd > 2 {
                    libc::close(fd);
                }
            }
        }
    }
}

/// The part of the set-up that shows whether a level can be had, and needs no view.
pub enum IsolationSetup {
    Full(Identity, Mounts),
    Reduced(Identity, Landlock),
    Limits,
}

impl IsolationSetup {
    pub fn begin(level: Isolation) -> io::Result<Self> {
        _ = rustix::thread::set_name(c"cairn-sandbox");
        // Before Linux 6.4, rustix reads this from /proc/self/auxv, which closes with the helper's memory.
        _ = rustix::param::page_size();
        // Should the machine run out of memory, a program is to go before the judge.
        _ = fs::write("/proc/self/oom_score_adj", "1000");
        if level != Isolation::Limits {
            seccomp::check_support()?;
        }
        if level != Isolation::Full {
            rustix::process::set_child_subreaper(Some(getpid())).step("adopt orphans")?;
        }
        Ok(match level {
            Isolation::Full => {
                let identity = Identity::choose();
                namespaces::enter(&identity)?;
                Self::Full(identity, Mounts::begin()?)
            }
            Isolation::Reduced => Self::Reduced(Identity::choose(), Landlock::new()?),
            Isolation::Limits => Self::Limits,
        })
    }

    /// Finishes the confinement, and enters and opens the scratch folder.
    pub fn finish(self, setup: &Setup) -> io::Result<(Confinement, OwnedFd)> {
        let enter_scratch = || -> io::Result<OwnedFd> {
            std::env::set_current_dir(&setup.scratch).step("enter the scratch folder")?;
            Ok(File::open(".")?.into())
        };
        let bypass = BypassToken::new()?;
        let install = |filter: Filter| filter.install(bypass).step("install the seccomp filter");
        match self {
            Self::Full(identity, mounts) => {
                let input = InputGuard::new(Some(mounts.finish(setup, &identity)?), bypass);
                let scratch = enter_scratch()?;
                identity.assume()?;
                // Counted for each user namespace, and the helper is one of them.
                child::lower_limit(Resource::Nproc, MAX_TASKS + 1)?;
                install(Filter::inside_namespaces(bypass))?;
                Ok((Confinement::Full(input, bypass), scratch))
            }
            Self::Reduced(identity, mut landlock) => {
                let scratch = enter_scratch()?;
                landlock.allow(&setup.resolved, scratch.as_fd())?;
                identity.chown_folder(scratch.as_fd())?;
                identity.assume()?;
                install(Filter::beside_landlock(bypass, identity.is_exclusive()))?;
                let reduced = Reduced {
                    input: InputGuard::new(None, bypass),
                    identity,
                    landlock,
                    bypass,
                    pinned: Cell::default(),
                };
                Ok((Confinement::Reduced(reduced), scratch))
            }
            Self::Limits => {
                let scratch = enter_scratch()?;
                let confinement = match &setup.other_user {
                    Some(user) => {
                        Confinement::OtherUser(AsOtherUser::new(user, scratch.as_fd(), bypass)?)
                    }
                    None => Confinement::Limits,
                };
                Ok((confinement, scratch))
            }
        }
    }
}

pub enum Confinement {
    Full(InputGuard, BypassToken),
    Reduced(Reduced),
    OtherUser(AsOtherUser),
    Limits,
}

pub struct Reduced {
    input: InputGuard,
    identity: Identity,
    landlock: Landlock,
    bypass: BypassToken,
    /// The program's folder in `/proc`. Landlock's rule for it lasts only while it is cached.
    pinned: Cell<Option<File>>,
}

impl Reduced {
    fn spawn(&self, image: &ExecImage) -> Result<i32, NotStarted> {
        let ruleset = self
            .landlock
            .ruleset(image.streams)
            .step("make the Landlock rules")?;
        let mut signals = if image.control.is_some() {
            Some(Filter::no_signals())
        } else {
            (!self.landlock.scopes_signals()).then(Filter::own_signals_only)
        };
        // The limit counts all of the user's threads. They are at most the machine's, with room for more.
        let others = if self.identity.is_exclusive() {
            1
        } else {
            procfs::threads_on_machine() + MAX_TASKS
        };
        let pid = vfork(image, &mut || {
            die_with_helper()?;
            child::lower_limit(Resource::Nproc, others + MAX_TASKS)?;
            // SAFETY: takes no pointers.
            checked(unsafe { self.bypass.call(libc::SYS_setpgid, [0; 3]) })?;
            ruleset.enter()?;
            signals.as_mut().map_or(Ok(()), |filter| {
                filter.for_this_process().install(self.bypass)
            })
        })?;
        self.pinned.set(File::open(format!("/proc/{pid}")).ok());
        Ok(pid)
    }
}

fn die_with_helper() -> io::Result<()> {
    Ok(rustix::process::set_parent_process_death_signal(Some(
        Signal::KILL,
    ))?)
}

impl Confinement {
    /// Gives an input that the program can't reopen for writing.
    pub fn protect_input(&self, input: OwnedFd) -> io::Result<OwnedFd> {
        match self {
            Self::Full(guard, _) | Self::Reduced(Reduced { input: guard, .. }) => {
                guard.protect(input)
            }
            Self::OtherUser(user) => user.protect_input(input),
            Self::Limits => Ok(input),
        }
    }

    /// The input for a forked run, or `None` if a run on these streams needs a new process.
    pub fn input_for_fork(
        &self,
        input: OwnedFd,
        output: BorrowedFd,
    ) -> io::Result<Option<OwnedFd>> {
        let reduced = match self {
            Self::Full(guard, _) => return guard.protect(input).map(Some),
            Self::Reduced(reduced) => reduced,
            Self::OtherUser(_) | Self::Limits => return Ok(None),
        };
        // The server's Landlock rules were made before this run's files were known,
        // so `/dev/stdin` and `/dev/stdout` open only if they lead to memory.
        let stat = fstat(&input)?;
        if fstat(output)?.st_nlink != 0 || stat.st_size > LARGEST_COPIED_INPUT {
            return Ok(None);
        }
        if FileType::from_raw_mode(stat.st_mode) != FileType::RegularFile {
            return Ok(Some(input));
        }
        Ok(Some(reduced.input.sealed_copy(input.into())?.into()))
    }

    pub fn spawn(&self, image: &ExecImage) -> Result<i32, NotStarted> {
        match self {
            Self::Full(_, bypass) if image.control.is_some() => {
                let filter = Filter::no_signals();
                vfork(image, &mut || filter.install(*bypass))
            }
            Self::Full(..) => vfork(image, &mut || Ok(())),
            Self::OtherUser(user) => {
                user.open_streams(image.streams);
                // A change of user clears the signal, so that comes second.
                vfork(image, &mut || {
                    user.assume().and_then(|()| die_with_helper())
                })
            }
            Self::Reduced(reduced) => reduced.spawn(image),
            Self::Limits => vfork(image, &mut die_with_helper),
        }
    }

    /// Every process of the run, parents first.
    pub fn processes(&self, _first: i32) -> Vec<ProcessSample> {
        procfs::descendants(matches!(self, Self::Full(..)))
    }

    /// Kills at least the helper's own children, whose children then become its own.
    pub fn kill_orphans(&self) {
        if matches!(self, Self::Full(..)) && getpid().is_init() {
            // SAFETY: takes no pointers. From the first process of a PID namespace, -1 is that namespace.
            unsafe { libc::kill(-1, libc::SIGKILL) };
        } else {
            // Nobody else can reap these, so their ids can't have passed to strangers.
            for pid in procfs::own_children() {
                child::kill(pid);
            }
        }
    }
}

/// Starts the program without copying the helper's address space. `confine`
/// runs in the new process, in the helper's memory, and must not allocate.
fn vfork(
    image: &ExecImage,
    confine: &mut dyn FnMut() -> io::Result<()>,
) -> Result<i32, NotStarted> {
    extern "C" fn enter(body: *mut c_void) -> c_int {
        // SAFETY: `body` is the pointer passed below, whose owner is suspended.
        unsafe { (*body.cast::<&mut dyn FnMut()>())() };
        127
    }
    #[repr(align(16))]
    struct Stack([MaybeUninit<u8>; 32 << 10]);

    let mut failure = None;
    let mut body: &mut dyn FnMut() = &mut || {
        failure = Some(match confine().and_then(|()| Ok(image.prepare()?)) {
            Ok(()) => NotStarted::Exec(image.exec()),
            Err(error) => NotStarted::Other(error),
        });
    };
    let mut stack = Stack([MaybeUninit::uninit(); _]);
    let flags = libc::CLONE_VM | libc::CLONE_VFORK | libc::SIGCHLD;
    // SAFETY: the helper has one thread, which is suspended until the child has
    // called `execve` or ended; the child has its own stack.
    let pid = unsafe {
        libc::clone(
            enter,
            stack.0.as_mut_ptr_range().end.cast(),
            flags,
            (&raw mut body).cast(),
        )
    };
    checked(pid.into()).step("start a process")?;
    let Some(failure) = failure else {
        return Ok(pid);
    };
    child::reap(pid, true);
    Err(failure)
}
