//! The system calls that programs may make, by architecture.
//!
//! Left out on purpose: sockets, tracing, mounts and namespaces, `io_uring`,
//! System V IPC, message queues, keyrings, `memfd_create`, extended attributes,
//! file watches, priorities, and `clone3` and `openat2`, whose flags a filter can't read.

use libc::*;

pub use self::native::{ARCHITECTURE, OPENS};

/// Calls whose first argument names the process to signal.
pub const SIGNALS: &[c_long] = &[
    SYS_kill,
    SYS_tkill,
    SYS_tgkill,
    SYS_rt_sigqueueinfo,
    SYS_rt_tgsigqueueinfo,
];
/// Calls with which a process can only confine itself further.
pub const CONFINING: &[c_long] = &[
    SYS_landlock_create_ruleset,
    SYS_landlock_add_rule,
    SYS_landlock_restrict_self,
    SYS_seccomp,
];
const FCHMODAT2: c_long = 452;

/// Calls that need no look at their arguments, at either level.
pub fn harmless() -> Vec<c_long> {
    [HARMLESS, native::HARMLESS].concat()
}

/// Calls that change a file's mode, which Landlock does not guard.
pub fn modes() -> Vec<c_long> {
    [&[SYS_fchmod, SYS_fchmodat, FCHMODAT2], native::MODES].concat()
}

/// Calls that change a file's owner or times, which Landlock does not guard either.
pub fn metadata() -> Vec<c_long> {
    [&[SYS_fchown, SYS_fchownat, SYS_utimensat], native::METADATA].concat()
}

#[rustfmt::skip]
const HARMLESS: &[c_long] = &[
    // Files that are open already, or that the mounts or Landlock guard.
    SYS_read, SYS_write, SYS_readv, SYS_writev, SYS_pread64, SYS_pwrite64, SYS_preadv, SYS_pwritev,
    SYS_preadv2, SYS_pwritev2, SYS_lseek, SYS_openat, SYS_close, SYS_close_range, SYS_dup, SYS_dup3,
    SYS_pipe2, SYS_splice, SYS_tee, SYS_copy_file_range, SYS_ftruncate, SYS_flock, SYS_fsync, SYS_fdatasync,
    SYS_fstat, SYS_newfstatat, SYS_statx, SYS_statfs, SYS_fstatfs, SYS_faccessat, SYS_faccessat2,
    SYS_readlinkat, SYS_getdents64, SYS_getcwd, SYS_chdir, SYS_fchdir, SYS_mkdirat, SYS_unlinkat,
    SYS_renameat2, SYS_linkat, SYS_symlinkat, SYS_mknodat, SYS_umask,
    // Memory.
    SYS_brk, SYS_mmap, SYS_munmap, SYS_mremap, SYS_mprotect, SYS_madvise, SYS_msync, SYS_mincore, SYS_mlock,
    SYS_munlock, SYS_membarrier, SYS_get_mempolicy,
    // Its own processes and threads.
    SYS_execve, SYS_execveat, SYS_exit, SYS_exit_group, SYS_wait4, SYS_waitid, SYS_set_tid_address,
    SYS_set_robust_list, SYS_rseq, SYS_futex, SYS_prctl, SYS_kcmp, SYS_sched_yield,
    // Signals that it receives.
    SYS_rt_sigaction, SYS_rt_sigprocmask, SYS_rt_sigreturn, SYS_rt_sigpending, SYS_rt_sigsuspend,
    SYS_rt_sigtimedwait, SYS_sigaltstack, SYS_signalfd4, SYS_restart_syscall,
    // Time and waiting.
    SYS_clock_gettime, SYS_clock_getres, SYS_clock_nanosleep, SYS_nanosleep, SYS_gettimeofday, SYS_times,
    SYS_getitimer, SYS_setitimer, SYS_timer_create, SYS_timer_settime, SYS_timer_gettime,
    SYS_timer_getoverrun, SYS_timer_delete, SYS_timerfd_create, SYS_timerfd_settime, SYS_timerfd_gettime,
    SYS_ppoll, SYS_pselect6, SYS_epoll_create1, SYS_epoll_ctl, SYS_epoll_pwait, SYS_eventfd2,
    // Socket pairs.
    SYS_sendto, SYS_recvfrom, SYS_sendmsg, SYS_recvmsg, SYS_shutdown, SYS_getsockname, SYS_getpeername,
    SYS_getsockopt,
    // Questions.
    SYS_getpid, SYS_getppid, SYS_gettid, SYS_getpgid, SYS_getsid, SYS_getuid, SYS_geteuid, SYS_getgid,
    SYS_getegid, SYS_getresuid, SYS_getresgid, SYS_getgroups, SYS_capget, SYS_getrusage, SYS_getpriority,
    SYS_getcpu, SYS_getrandom, SYS_uname, SYS_sysinfo, SYS_sched_getaffinity, SYS_sched_getparam,
    SYS_sched_getscheduler, SYS_sched_get_priority_min, SYS_sched_get_priority_max,
    // With no capability, these can only set an id to itself, as `posix_spawn` and `make` do.
    SYS_setuid, SYS_setgid, SYS_setresuid, SYS_setresgid,
];

#[cfg(target_arch = "x86_64")]
mod native {
    use libc::*;

    /// `AUDIT_ARCH_X86_64`.
    pub const ARCHITECTURE: u32 = 0xC000_003E;
    /// Each with the position of its flags.
    pub const OPENS: &[(c_long, u32)] = &[(SYS_open, 1), (SYS_openat, 2)];
    pub const MODES: &[c_long] = &[SYS_chmod];
    pub const METADATA: &[c_long] = &[SYS_chown, SYS_lchown, SYS_utime, SYS_utimes, SYS_futimesat];
    #[rustfmt::skip]
    pub const HARMLESS: &[c_long] = &[
        SYS_open, SYS_creat, SYS_stat, SYS_lstat, SYS_access, SYS_readlink, SYS_getdents, SYS_mkdir,
        SYS_rmdir, SYS_unlink, SYS_rename, SYS_renameat, SYS_link, SYS_symlink, SYS_mknod, SYS_dup2,
        SYS_pipe, SYS_sendfile, SYS_fadvise64, SYS_fork, SYS_vfork, SYS_arch_prctl, SYS_getrlimit,
        SYS_setrlimit, SYS_getpgrp, SYS_time, SYS_alarm, SYS_pause, SYS_poll, SYS_select, SYS_epoll_create,
        SYS_epoll_wait, SYS_eventfd, SYS_signalfd,
    ];
}

#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
mod native {
    use libc::{SYS_openat, c_long};

    /// `AUDIT_ARCH_AARCH64`.
    pub const ARCHITECTURE: u32 = 0xC000_00B7;
    pub const OPENS: &[(c_long, u32)] = &[(SYS_openat, 2)];
    pub const MODES: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    /// `renameat`, `sendfile`, `getrlimit`, `setrlimit` and `fadvise64`, which `libc` does not name on every target.
    pub const HARMLESS: &[c_long] = &[38, 71, 163, 164, 223];
}

/// No table, so no filter: such a machine gets the `limits` level.
#[cfg(not(any(
    target_arch = "x86_64",
    all(target_arch = "aarch64", target_endian = "little")
)))]
mod native {
    use libc::c_long;

    pub const ARCHITECTURE: u32 = 0;
    pub const OPENS: &[(c_long, u32)] = &[];
    pub const MODES: &[c_long] = &[];
    pub const METADATA: &[c_long] = &[];
    pub const HARMLESS: &[c_long] = &[];
}
