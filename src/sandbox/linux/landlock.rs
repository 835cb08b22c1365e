//! Confines a program's files with Landlock, at the `reduced` level.
//!
//! Each run gets its own domain, which also keeps it from tracing any process
//! outside. The last rule names the new process's folder in `/proc`, so it is
//! added between `vfork` and `execve`, where only bare system calls are safe.

use std::fs;
use std::io;
use std::os::fd::{AsFd, AsRawFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::FileTypeExt;
use std::path::Path;
use std::ptr;

use rustix::fs::{FileType, Mode, OFlags, fstat, open};

use super::errno::{checked, new_fd};
use super::mounts::DEVICES;
use crate::sandbox::step::StepContext;
use crate::sandbox::view::{ResolvedView, Rule};

// From <linux/landlock.h>.
const EXECUTE: u64 = 1 << 0;
const WRITE_FILE: u64 = 1 << 1;
const READ_FILE: u64 = 1 << 2;
const READ_DIR: u64 = 1 << 3;
const MAKE_CHAR: u64 = 1 << 6;
const MAKE_BLOCK: u64 = 1 << 11;
const TRUNCATE: u64 = 1 << 14;
const SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS: u64 = 0b11;
const ASK_VERSION: u32 = 1;
const RULE_PATH_BENEATH: u32 = 1;

#[repr(C)]
struct RulesetAttr {
    handled_access_fs: u64,
    handled_access_net: u64,
    scoped: u64,
}

#[repr(C, packed)]
struct PathBeneathAttr {
    allowed_access: u64,
    parent_fd: i32,
}

pub struct Landlock {
    version: libc::c_long,
    grants: Vec<(OwnedFd, u64)>,
}

impl Landlock {
    pub fn new() -> io::Result<Self> {
        // SAFETY: asking for the version reads no memory.
        let version = unsafe {
            libc::syscall(
                libc::SYS_landlock_create_ruleset,
                ptr::null::<u8>(),
                0usize,
                ASK_VERSION,
            )
        };
        Ok(Self {
            version: checked(version).step("use Landlock")?,
            grants: Vec::new(),
        })
    }

    pub fn scopes_signals(&self) -> bool {
        self.version >= 6
    }

    /// The rights over files that this kernel can deny. Seccomp covers `ioctl`.
    fn handled(&self) -> u64 {
        (1 << (12 + self.version.min(3))) - 1
    }

    pub fn allow(&mut self, resolved: &ResolvedView, scratch: BorrowedFd) -> io::Result<()> {
        let with = |wanted| {
            resolved
                .rules
                .iter()
                .filter(move |(_, rule)| *rule == wanted)
                .map(|(path, _)| Path::new(path))
        };
        for shown in with(Rule::Show) {
            self.allow_all_but(shown, &with(Rule::Hide).collect::<Vec<_>>())?;
            if fs::metadata(shown).is_ok_and(|file| file.file_type().is_fifo()) {
                self.grant(shown, READ_FILE | WRITE_FILE | TRUNCATE)?;
            }
        }
        for device in DEVICES {
            self.grant(Path::new(device), READ_FILE | WRITE_FILE | TRUNCATE)?;
        }
        self.grants
            .push((scratch.try_clone_to_owned()?, !(MAKE_CHAR | MAKE_BLOCK)));
        Ok(())
    }

    /// Landlock can only grant, so a folder above a hidden one is granted entry by entry.
    fn allow_all_but(&mut self, path: &Path, hidden: &[&Path]) -> io::Result<()> {
        if !hidden.iter().any(|hidden| hidden.starts_with(path)) {
            self.grant(path, EXECUTE | READ_FILE | READ_DIR)?;
        } else if !hidden.contains(&path) {
            for entry in fs::read_dir(path).into_iter().flatten().flatten() {
                self.allow_all_but(&entry.path(), hidden)?;
            }
        }
        Ok(())
    }

    fn grant(&mut self, path: &Path, access: u64) -> io::Result<()> {
        let file = match open(
            path,
            OFlags::PATH | OFlags::NOFOLLOW | OFlags::CLOEXEC,
            Mode::empty(),
        ) {
            Err(rustix::io::Errno::NOENT | rustix::io::Errno::ACCESS) => return Ok(()),
            file => file.step(format_args!("open `{}`", path.display()))?,
        };
        match FileType::from_raw_mode(fstat(&file)?.st_mode) {
            FileType::Symlink => {}
            FileType::Directory => self.grants.push((file, access)),
            _ => self.grants.push((file, access & !READ_DIR)),
        }
        Ok(())
    }

    /// The rules for one run, in which `/dev/stdin` and its kin can be opened.
    pub fn ruleset(&self, streams: [BorrowedFd; 3]) -> io::Result<Ruleset> {
        let scoped = if self.scopes_signals() {
            SCOPE_ABSTRACT_SOCKETS_AND_SIGNALS
        } else {
            0
        };
        let attr = RulesetAttr {
            handled_access_fs: self.handled(),
            handled_access_net: 0,
            scoped,
        };
        // SAFETY: the structure, whose size is given, outlives the call, which returns a new descriptor.
        let fd = unsafe {
            new_fd(libc::syscall(
                libc::SYS_landlock_create_ruleset,
                &raw const attr,
                size_of_val(&attr),
                0,
            ))
        };
        let ruleset = Ruleset(fd?);
        for (file, access) in &self.grants {
            ruleset.add(file.as_fd(), access & self.handled())?;
        }
        let output = READ_FILE | WRITE_FILE | TRUNCATE;
        for (stream, access) in streams.into_iter().zip([READ_FILE, output, output]) {
            // Pipes take no rule and need none.
            _ = ruleset.add(stream, access & self.handled());
        }
        Ok(ruleset)
    }
}

pub struct Ruleset(OwnedFd);

impl Ruleset {
    fn add(&self, file: BorrowedFd, allowed_access: u64) -> io::Result<()> {
        let rule = PathBeneathAttr {
            allowed_access,
            parent_fd: file.as_raw_fd(),
        };
        // SAFETY: the rule outlives the call.
        let result = unsafe {
            libc::syscall(
                libc::SYS_landlock_add_rule,
                self.0.as_raw_fd(),
                RULE_PATH_BENEATH,
                &raw const rule,
                0,
            )
        };
        checked(result).map(drop)
    }

    /// In the new process: runtimes read their own maps, but other processes' command lines stay closed.
    pub fn enter(&self) -> io::Result<()> {
        let own = open(c"/proc/self", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        self.add(own.as_fd(), READ_FILE | READ_DIR)?;
        // SAFETY: takes no pointers.
        checked(unsafe { libc::syscall(libc::SYS_landlock_restrict_self, self.0.as_raw_fd(), 0) })
            .map(drop)
    }
}
