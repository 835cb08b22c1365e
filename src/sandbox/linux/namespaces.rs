//! Moves the helper into new user, mount, PID, network, IPC and host-name namespaces.
//!
//! Only a new process can be the first of a PID namespace, so the helper forks.
//! The outer half maps the ids and then just waits. When the inner half ends,
//! for whatever reason, the kernel kills everything else in the namespace.

use std::io::{self, Read, Write};

use super::errno::checked;
use super::identity::Identity;
use crate::sandbox::child;
use crate::sandbox::step::StepContext;

const NAMESPACES: i32 = libc::CLONE_NEWUSER
    | libc::CLONE_NEWNS
    | libc::CLONE_NEWPID
    | libc::CLONE_NEWNET
    | libc::CLONE_NEWIPC
    | libc::CLONE_NEWUTS;
/// From this version on, `RLIMIT_NPROC` is counted for each user namespace.
const OLDEST_KERNEL: [u32; 2] = [5, 14];

/// Returns in the inner process, or with an error in the outer one.
pub fn enter(identity: &Identity) -> io::Result<()> {
    let release = rustix::system::uname()
        .release()
        .to_string_lossy()
        .into_owned();
    let version = release
        .split(|letter: char| !letter.is_ascii_digit())
        .map_while(|number| number.parse::<u32>().ok());
    if version.lt(OLDEST_KERNEL) {
        return Err(io::Error::other(format!(
            "it needs Linux 5.14 or later, and this is {release}"
        )));
    }
    let (mut mapped, mut tell_mapped) = io::pipe()?;
    // SAFETY: with no new stack this is `fork`, and the helper has one thread.
    let pid = unsafe {
        libc::syscall(
            libc::SYS_clone,
            (NAMESPACES | libc::SIGCHLD) as usize,
            0usize,
            0usize,
            0usize,
            0usize,
        )
    };
    let pid = checked(pid).step("create a user namespace")? as i32;
    if pid == 0 {
        drop(tell_mapped);
        if mapped.read_exact(&mut [0]).is_err() {
            std::process::exit(1);
        }
        // Leaves the outer half's process group, which a program could otherwise join and signal.
        rustix::process::setpgid(None, None)?;
        _ = rustix::system::sethostname(b"cairn");
        return Ok(());
    }
    let result = identity
        .write_maps(pid)
        .and_then(|()| tell_mapped.write_all(&[1]));
    drop(tell_mapped);
    child::reap(pid, true);
    result.step("map ids into a user namespace")?;
    std::process::exit(0)
}
