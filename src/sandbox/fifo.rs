//! Makes a FIFO that programs in several sandboxes can share.

use std::ffi::CString;
use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use tempfile::TempDir;

use super::host::Host;
use super::mirror;
use crate::base::diagnostic::{IoContext, Result};

/// A new folder to make FIFOs in. Another user gets links to them, and a link can't leave its file system.
pub fn fifo_folder(host: &Host) -> Result<TempDir> {
    if host.probe().other_user {
        return mirror::closed_folder().or_judge("make a folder in", mirror::PARENT);
    }
    host.cache.temp_dir()
}

/// It is open to all, since programs may run as another user, so its folder should not be.
pub fn make_fifo(path: &Path) -> io::Result<()> {
    let name = CString::new(path.as_os_str().as_bytes())?;
    // SAFETY: `name` ends in a NUL byte and outlives the call.
    if unsafe { libc::mkfifo(name.as_ptr(), 0o600) } != 0 {
        return Err(io::Error::last_os_error());
    }
    fs::set_permissions(path, Permissions::from_mode(0o666))
}
