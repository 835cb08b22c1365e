//! Turns what a raw system call returns into a `Result`.

use std::ffi::c_int;
use std::io;
use std::os::fd::{FromRawFd, OwnedFd};

pub fn checked(result: libc::c_long) -> io::Result<libc::c_long> {
    if result < 0 {
        Err(io::Error::last_os_error())
    } else {
        Ok(result)
    }
}

/// # Safety
/// `result` must come from a call that returns a new descriptor.
pub unsafe fn new_fd(result: libc::c_long) -> io::Result<OwnedFd> {
    // SAFETY: nothing else owns a new descriptor.
    checked(result).map(|fd| unsafe { OwnedFd::from_raw_fd(fd as c_int) })
}
