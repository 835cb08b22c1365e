//! Compiles and installs the system-call filter.
//!
//! A call that is not listed fails with `ENOSYS`, as on an older kernel, so
//! runtimes fall back and calls added to Linux later stay closed. Nothing is
//! fatal: a runtime that merely tries a socket at start-up still gets its verdict.
//! Calls are matched by ranges, since installing costs time for each instruction.

use std::io;

use libc::{c_long, sock_filter};

use super::errno::checked;
use super::syscalls;
use crate::sandbox::step::StepContext;

const ALLOW: u32 = libc::SECCOMP_RET_ALLOW;
/// Skips the call and reports success.
const PRETEND: u32 = fail(0);
const DENY: u32 = fail(libc::EPERM);
/// Stands for the program's process id until that is known.
const OWN_PID: u32 = 0x7fff_fff0;

// Offsets in `struct seccomp_data`.
const NUMBER: u32 = 0;
const ARCHITECTURE: u32 = 4;
const ARGUMENTS: u32 = 16;

const NEW_NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS
    | libc::CLONE_NEWCGROUP;
const F_SETOWN_EX: i32 = 15;

const fn fail(errno: i32) -> u32 {
    libc::SECCOMP_RET_ERRNO | errno as u32
}

pub fn check_support() -> io::Result<()> {
    if syscalls::ARCHITECTURE == 0 {
        return Err(io::Error::other("it needs an x86-64 or 64-bit Arm machine"));
    }
    let action = libc::SECCOMP_RET_ERRNO;
    // SAFETY: the pointer is to a live local.
    let result = unsafe {
        libc::syscall(
            libc::SYS_seccomp,
            libc::SECCOMP_GET_ACTION_AVAIL,
            0,
            &raw const action,
        )
    };
    checked(result).map(drop).step("use seccomp")
}

/// Instructions that end by returning an action.
type Decision = Vec<sock_filter>;

fn statement(code: u32, k: u32) -> sock_filter {
    sock_filter {
        code: code as u16,
        jt: 0,
        jf: 0,
        k,
    }
}

fn jump(test: u32, k: u32, if_true: usize, if_false: usize) -> sock_filter {
    let reach = |skip| u8::try_from(skip).expect("decisions are short");
    sock_filter {
        jt: reach(if_true),
        jf: reach(if_false),
        ..statement(libc::BPF_JMP | test | libc::BPF_K, k)
    }
}

fn load(offset: u32) -> sock_filter {
    statement(libc::BPF_LD | libc::BPF_W | libc::BPF_ABS, offset)
}

fn always(action: u32) -> Decision {
    vec![statement(libc::BPF_RET | libc::BPF_K, action)]
}

/// Tests the low half of an argument, which is all that the kernel reads of those tested here.
fn if_masked(argument: u32, mask: i32, values: &[u32], then: Decision, otherwise: u32) -> Decision {
    let mut code = vec![load(ARGUMENTS + 8 * argument)];
    if mask != -1 {
        code.push(statement(
            libc::BPF_ALU | libc::BPF_AND | libc::BPF_K,
            mask as u32,
        ));
    }
    code.extend(
        values
            .iter()
            .enumerate()
            .map(|(index, &value)| jump(libc::BPF_JEQ, value, values.len() - index, 0)),
    );
    [code, always(otherwise), then].concat()
}

fn only_if(argument: u32, values: &[u32]) -> Decision {
    if_masked(argument, -1, values, always(ALLOW), DENY)
}

/// What both levels decide by a call's arguments.
fn shared_rules(bypass: BypassToken) -> Vec<(c_long, Decision)> {
    let harmless_ioctls = [
        libc::TCGETS,
        libc::TCGETS2,
        libc::TIOCGWINSZ,
        libc::TIOCGPGRP,
        libc::FIONREAD,
        libc::FIONBIO,
        libc::FIOCLEX,
        libc::FIONCLEX,
    ];
    // These would signal another process, or make it wait.
    let harmful_fcntls =
        [libc::F_SETOWN, F_SETOWN_EX, libc::F_SETLEASE].map(|command| command as u32);
    // A pair of datagram sockets could still send to any address.
    let connected = [libc::SOCK_STREAM as u32, libc::SOCK_SEQPACKET as u32];
    let ioctls = harmless_ioctls.map(|request| request as u32);
    vec![
        (
            libc::SYS_clone,
            if_masked(0, NEW_NAMESPACES, &[0], always(ALLOW), DENY),
        ),
        (
            libc::SYS_ioctl,
            if_masked(1, -1, &ioctls, always(ALLOW), fail(libc::ENOTTY)),
        ),
        (
            libc::SYS_fcntl,
            if_masked(1, -1, &harmful_fcntls, always(DENY), ALLOW),
        ),
        (libc::SYS_socket, always(fail(libc::EACCES))),
        (
            libc::SYS_socketpair,
            if_masked(
                1,
                0xf,
                &connected,
                only_if(0, &[libc::AF_UNIX as u32]),
                DENY,
            ),
        ),
        (libc::SYS_prlimit64, only_if(0, &[0])),
        (libc::SYS_sched_setaffinity, only_if(0, &[0])),
        // Mono sets each new thread's priority, and aborts if it can't.
        (libc::SYS_sched_setscheduler, always(PRETEND)),
        (libc::SYS_memfd_create, bypass.or_else(fail(libc::ENOSYS))),
        // It can take disk space past the limit on a file's size.
        (libc::SYS_fallocate, always(fail(libc::EOPNOTSUPP))),
    ]
}

/// Two spare arguments with which the helper gets through the filter that it shares with programs.
#[derive(Clone, Copy)]
pub struct BypassToken([u32; 2]);

impl BypassToken {
    pub fn new() -> io::Result<Self> {
        let bits = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Self([bits as u32, (bits >> 32) as u32]))
    }

    /// Makes a call of up to three arguments.
    ///
    /// # Safety
    /// As for that call.
    pub unsafe fn call(self, number: c_long, [first, second, third]: [usize; 3]) -> c_long {
        // SAFETY: the caller's promise.
        unsafe { libc::syscall(number, first, second, third, self.0[0], self.0[1]) }
    }

    fn or_else(self, action: u32) -> Decision {
        if_masked(
            3,
            -1,
            &self.0[..1],
            if_masked(4, -1, &self.0[1..], always(ALLOW), action),
            action,
        )
    }
}

pub struct Filter(Vec<sock_filter>);

impl Filter {
    /// For where namespaces, or a user of its own, keep a program from other processes and files.
    pub fn inside_namespaces(bypass: BypassToken) -> Self {
        let in_reach = [libc::SYS_truncate, libc::SYS_setsid, libc::SYS_setpgid];
        let allowed = [
            syscalls::SIGNALS,
            &syscalls::modes(),
            &syscalls::metadata(),
            &in_reach,
        ];
        let mut rules = shared_rules(bypass);
        rules.push((libc::SYS_seccomp, bypass.or_else(fail(libc::ENOSYS))));
        Self::compile(rules, &allowed.concat())
    }

    /// For `reduced`, filling the gaps that Landlock leaves.
    pub fn beside_landlock(bypass: BypassToken, owns_only_scratch: bool) -> Self {
        let mut rules = shared_rules(bypass);
        // With groups fixed, one `kill` ends the whole run.
        rules.extend([
            (libc::SYS_setsid, always(PRETEND)),
            (libc::SYS_setpgid, bypass.or_else(PRETEND)),
        ]);
        let mut allowed = [syscalls::SIGNALS, syscalls::CONFINING].concat();
        let mut pretended = syscalls::metadata();
        if owns_only_scratch {
            allowed.extend(syscalls::modes());
        } else {
            pretended.extend(syscalls::modes());
        }
        // Tools such as `cp` give up if these fail.
        rules.extend(pretended.iter().map(|&call| (call, always(PRETEND))));
        // Before Linux 6.2, Landlock lets a file be truncated by opening it without write access.
        let truncating = [libc::O_TRUNC as u32, libc::O_TRUNC as u32 | 0b11];
        for &(call, flags) in syscalls::OPENS {
            rules.push((
                call,
                if_masked(
                    flags,
                    libc::O_TRUNC | 0b11,
                    &truncating,
                    always(DENY),
                    ALLOW,
                ),
            ));
        }
        Self::compile(rules, &allowed)
    }

    /// For each run where Landlock does not yet cover signals: only the program itself, or its group, gets them.
    pub fn own_signals_only() -> Self {
        let mut code = Self::deciding(
            syscalls::SIGNALS
                .iter()
                .map(|&call| (call, only_if(0, &[0, OWN_PID]))),
        );
        code.extend(always(ALLOW));
        Self(code)
    }

    /// For a fork server and its runs. One that sends a signal ends there, and is made again in a new process.
    pub fn no_signals() -> Self {
        let fatal = |&call| (call, always(libc::SECCOMP_RET_KILL_PROCESS));
        let mut code = Self::deciding(syscalls::SIGNALS.iter().map(fatal));
        code.extend(always(ALLOW));
        Self(code)
    }

    /// A copy of [`own_signals_only`](Self::own_signals_only) learns here which process it is for.
    pub fn for_this_process(&mut self) -> &Self {
        let pid = rustix::process::getpid().as_raw_pid() as u32;
        for instruction in &mut self.0 {
            if instruction.k == OWN_PID {
                instruction.k = pid;
            }
        }
        self
    }

    fn deciding(rules: impl IntoIterator<Item = (c_long, Decision)>) -> Vec<sock_filter> {
        let mut code = vec![
            load(ARCHITECTURE),
            jump(libc::BPF_JEQ, syscalls::ARCHITECTURE, 1, 0),
        ];
        code.extend(always(fail(libc::ENOSYS)));
        code.push(load(NUMBER));
        for (call, decision) in rules {
            code.push(jump(libc::BPF_JEQ, call as u32, 0, decision.len()));
            code.extend(decision);
        }
        code
    }

    fn compile(rules: Vec<(c_long, Decision)>, also_allowed: &[c_long]) -> Self {
        let mut code = Self::deciding(rules);
        let mut allowed = [&syscalls::harmless(), also_allowed].concat();
        allowed.sort_unstable();
        let ranges: Vec<_> = allowed.chunk_by(|call, next| next - call <= 1).collect();
        for (index, range) in ranges.iter().enumerate() {
            let to_end = 2 * (ranges.len() - 1 - index);
            code.push(jump(libc::BPF_JGE, range[0] as u32, 0, to_end + 1));
            code.push(jump(
                libc::BPF_JGT,
                range[range.len() - 1] as u32,
                0,
                to_end + 1,
            ));
        }
        code.extend([always(fail(libc::ENOSYS)), always(ALLOW)].concat());
        Self(code)
    }

    /// Binds this process and all that it starts. Does not allocate.
    pub fn install(&self, bypass: BypassToken) -> io::Result<()> {
        let program = libc::sock_fprog {
            len: self.0.len() as u16,
            filter: self.0.as_ptr().cast_mut(),
        };
        // Without the flag, kernels before 5.16 turn on a mitigation that slows the program's own code.
        let flags = libc::SECCOMP_FILTER_FLAG_SPEC_ALLOW;
        // SAFETY: the program and its instructions outlive the call, which only reads them.
        checked(unsafe {
            let mode = libc::SECCOMP_SET_MODE_FILTER as usize;
            bypass.call(
                libc::SYS_seccomp,
                [mode, flags as usize, &raw const program as usize],
            )
        })
        .map(drop)
    }
}
