//! Gives a program its input in a form that it can't change.
//!
//! A descriptor that is open for reading is not enough: `/proc/self/fd` reopens
//! the file for writing, on the mount that it came from. So at `full` the helper
//! opens the file again on a read-only mount, and at `reduced` Landlock refuses.
//! Neither works for a file with no name, which is copied and sealed.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Seek, SeekFrom};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;

use rustix::fs::{
    FileType, Mode, OFlags, SealFlags, Stat, fcntl_add_seals, fstat, openat, readlink,
};

use super::errno::new_fd;
use super::seccomp::BypassToken;

pub struct InputGuard {
    /// At `full`, the host's root with every mount read-only.
    host_root: Option<OwnedFd>,
    bypass: BypassToken,
}

impl InputGuard {
    pub fn new(host_root: Option<OwnedFd>, bypass: BypassToken) -> Self {
        Self { host_root, bypass }
    }

    pub fn protect(&self, input: OwnedFd) -> io::Result<OwnedFd> {
        let stat = fstat(&input)?;
        let mut input = File::from(input);
        let protected = match (FileType::from_raw_mode(stat.st_mode), &self.host_root) {
            // It would lead, by `..`, to the host's files.
            (FileType::Directory, _) => return Err(io::ErrorKind::IsADirectory.into()),
            (FileType::RegularFile, _) if stat.st_nlink == 0 => self.sealed_copy(input)?,
            (FileType::RegularFile, Some(root)) => match reopen(root, &input, &stat) {
                Some(mut same) => {
                    if let position @ 1.. = input.stream_position()? {
                        same.seek(SeekFrom::Start(position))?;
                    }
                    same
                }
                None => self.sealed_copy(input)?,
            },
            _ => input,
        };
        Ok(protected.into())
    }

    pub fn sealed_copy(&self, input: File) -> io::Result<File> {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        // SAFETY: the name outlives the call, which returns a new descriptor.
        let copy = unsafe {
            new_fd(self.bypass.call(
                libc::SYS_memfd_create,
                [c"input".as_ptr() as usize, flags as usize, 0],
            ))
        };
        let copy = File::from(copy?);
        while rustix::io::retry_on_intr(|| rustix::fs::sendfile(&copy, &input, None, 1 << 30))? > 0
        {
        }
        fcntl_add_seals(
            &copy,
            SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL,
        )?;
        // Older kernels refuse a shared mapping of a sealed file that is open for writing.
        File::open(link_to(&copy))
    }
}

fn reopen(root: &OwnedFd, input: &File, stat: &Stat) -> Option<File> {
    let path = readlink(link_to(input), Vec::with_capacity(256)).ok()?;
    let path = OsStr::from_bytes(path.to_bytes().strip_prefix(b"/")?);
    let same = openat(
        root,
        path,
        OFlags::CLOEXEC | OFlags::NOFOLLOW,
        Mode::empty(),
    )
    .ok()?;
    let found = fstat(&same).ok()?;
    ((found.st_dev, found.st_ino) == (stat.st_dev, stat.st_ino)).then(|| same.into())
}

pub fn link_to(file: impl AsFd) -> String {
    format!("/proc/self/fd/{}", file.as_fd().as_raw_fd())
}
