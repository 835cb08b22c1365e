//! Runs root's programs as a user with no privilege, where there is neither a namespace nor Landlock.
//!
//! Only file modes set the bounds here. The helper stays root, out of the program's reach.

use std::fs;
use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::path::Path;

use rustix::fs::{FileType, Mode, fchmod, fchown, fstat};
use rustix::process::{Gid, Resource, Uid};
use rustix::thread;

use super::input::{InputGuard, link_to};
use super::seccomp::{self, BypassToken, Filter};
use crate::sandbox::child::{self, MAX_TASKS};
use crate::sandbox::protocol::OtherUser;
use crate::sandbox::step::StepContext;

pub struct AsOtherUser {
    user: OtherUser,
    input: InputGuard,
}

impl AsOtherUser {
    pub fn new(user: &OtherUser, scratch: BorrowedFd, bypass: BypassToken) -> io::Result<Self> {
        fchown(
            scratch,
            Some(Uid::from_raw(user.id)),
            Some(Gid::from_raw(user.id)),
        )
        .step("hand over the scratch folder")?;
        if !rustix::process::getgroups()?.is_empty() {
            thread::set_thread_groups(&[]).step("leave root's groups")?;
        }
        // Kernels that only imitate Linux may lack these, and nothing is promised of them.
        if thread::set_no_new_privs(true).is_ok() && seccomp::check_support().is_ok() {
            _ = Filter::inside_namespaces(bypass).install(bypass);
        }
        Ok(Self {
            user: user.clone(),
            input: InputGuard::new(None, bypass),
        })
    }

    /// Copies a file unless its mode lets that user open it as `/dev/stdin`, and only for reading.
    pub fn protect_input(&self, input: OwnedFd) -> io::Result<OwnedFd> {
        let stat = fstat(&input)?;
        let for_others = Mode::from_raw_mode(stat.st_mode) & (Mode::ROTH | Mode::WOTH);
        if FileType::from_raw_mode(stat.st_mode) == FileType::RegularFile
            && for_others != Mode::ROTH
        {
            return Ok(self.input.sealed_copy(input.into())?.into());
        }
        self.input.protect(input)
    }

    /// Lets pipes and cairn's own output files be opened as `/dev/stdout` and its kin.
    /// No other path leads that user to them.
    pub fn open_streams(&self, streams: [BorrowedFd; 3]) {
        for (number, stream) in streams.into_iter().enumerate() {
            let name = fs::read_link(link_to(stream)).unwrap_or_default();
            let is_own_output = number > 0 && name.starts_with(Path::new(&self.user.cache_root));
            if is_own_output || name.to_string_lossy().starts_with("pipe:") {
                _ = fchmod(stream, Mode::from_raw_mode(0o666));
            }
        }
    }

    /// In the new process. Does not allocate.
    pub fn assume(&self) -> io::Result<()> {
        let (user, group) = (Uid::from_raw(self.user.id), Gid::from_raw(self.user.id));
        child::lower_limit(Resource::Nproc, MAX_TASKS)?;
        thread::set_thread_res_gid(group, group, group)?;
        thread::set_thread_res_uid(user, user, user)?;
        // Leaving root drops every capability, unless whoever started cairn asked to keep them.
        if !thread::capabilities(None)?.permitted.is_empty() {
            return Err(rustix::io::Errno::PERM.into());
        }
        Ok(())
    }
}

/// The helper outlives a judge that is killed, and no later run would know of this folder.
impl Drop for AsOtherUser {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.user.folder);
    }
}
