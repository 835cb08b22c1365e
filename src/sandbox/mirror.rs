//! Lays out the files of a program that runs as another user, and closes hidden folders to that user.
//!
//! The cache is root's alone. So the entries that a sandbox shows are repeated in a folder that
//! only its own user can enter, and paths are turned on their way in and out.

use std::fs::{self, Permissions};
use std::io;
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{FileTypeExt, MetadataExt, PermissionsExt, chown};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::host::{Host, Secrecy};
use super::outcome::Captured;
use super::protocol::OtherUser;
use super::system;
use super::view::{ResolvedView, Rule};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};

/// Not `TMPDIR`, which may be closed to other users.
pub(super) const PARENT: &str = "/tmp";
const FOR_OTHERS: u32 = 0o007;
const STICKY: u32 = 0o1000;
const LINKED_BYTES: u64 = 32 << 20;

pub struct Mirror {
    pub user: OtherUser,
    folder: TempDir,
    /// As they are named outside. Each is linked into `folder`.
    fifos: Vec<PathBuf>,
}

impl Mirror {
    /// `None` if programs are not to run as another user, or this one can't.
    pub fn if_possible(host: &Host, view: &ResolvedView) -> Result<Option<Self>> {
        let Some(id) = host.probe().other_user.then(system::unused_id).flatten() else {
            return Ok(None);
        };
        let cache_root = host.cache.root();
        let shown = view.rules.iter().filter(|(_, rule)| *rule == Rule::Show);
        let (fifos, others): (Vec<_>, Vec<_>) = shown
            .map(|(path, _)| Path::new(path))
            .partition(|path| path.metadata().is_ok_and(|it| it.file_type().is_fifo()));
        let (cached, installed): (Vec<_>, Vec<_>) = others
            .into_iter()
            .partition(|path| path.starts_with(cache_root));
        let secrecy = host.secrecy();
        if let Some(path) = installed
            .iter()
            .find(|path| !path.starts_with("/etc") && !is_open_to_others(path))
        {
            if secrecy != Secrecy::Required {
                return Ok(None);
            }
            return Err(Diagnostic::judge(format!("only root can use `{}`", path.display()))
                .cause("on this machine, running a submission as another user is all that keeps the answers from it")
                .fix("install the language where every user can read it, such as under /usr or /opt"));
        }
        if secrecy != Secrecy::AsTheyAre {
            for path in host
                .hidden()
                .iter()
                .map(PathBuf::as_path)
                .chain([cache_root])
            {
                close(path, &installed, secrecy)?;
            }
        }
        Self::new(id, cache_root, &cached, &fifos)
            .map(Some)
            .or_judge("lay out a program's files in", PARENT)
    }

    fn new(id: u32, cache_root: &Path, cached: &[&Path], fifos: &[&Path]) -> io::Result<Self> {
        let folder = closed_folder()?;
        let user = OtherUser {
            id,
            folder: folder.path().into(),
            cache_root: cache_root.into(),
        };
        let fifos = Vec::from_iter(fifos.iter().map(PathBuf::from));
        let mirror = Self {
            user,
            folder,
            fifos,
        };
        fs::create_dir(mirror.scratch())?;
        for (number, fifo) in mirror.fifos.iter().enumerate() {
            fs::hard_link(fifo, mirror.fifo(number))?;
        }
        for path in cached {
            let inside = path.strip_prefix(cache_root).map_err(io::Error::other)?;
            let copy = mirror.cache().join(inside);
            for folder in copy.ancestors().skip(1).take(inside.components().count()) {
                make_open_folder(folder)?;
            }
            repeat(path, &copy)?;
        }
        chown(&mirror.folder, None, Some(id))?;
        fs::set_permissions(&mirror.folder, Permissions::from_mode(0o750))?;
        Ok(mirror)
    }

    pub fn scratch(&self) -> PathBuf {
        self.folder.path().join("scratch")
    }

    fn cache(&self) -> PathBuf {
        self.folder.path().join("cache")
    }

    fn fifo(&self, number: usize) -> PathBuf {
        self.folder.path().join(format!("fifo-{number}"))
    }

    /// A word of a command, with the cache's paths and the FIFOs as the program must name them.
    pub fn to_inside(&self, word: &[u8]) -> Vec<u8> {
        let is_named = |fifo: &PathBuf| fifo.as_os_str().as_bytes() == word;
        if let Some(number) = self.fifos.iter().position(is_named) {
            return self.fifo(number).into_os_string().into_encoded_bytes();
        }
        replace(
            word,
            self.user.cache_root.as_bytes(),
            self.cache().as_os_str().as_bytes(),
        )
    }

    pub fn to_outside(&self, stderr: Captured) -> Captured {
        let cache = self.cache();
        let turn = |bytes| {
            replace(
                bytes,
                cache.as_os_str().as_bytes(),
                self.user.cache_root.as_bytes(),
            )
        };
        let (head, tail) = (turn(&stderr.head), turn(&stderr.tail));
        let left_out = stderr.total - stderr.head.len() as u64;
        Captured {
            total: left_out + head.len().max(tail.len()) as u64,
            head,
            tail,
        }
    }
}

/// A new folder on the file system of the mirrors, which only its owner can enter.
pub(super) fn closed_folder() -> io::Result<TempDir> {
    tempfile::Builder::new()
        .prefix("cairn-")
        .permissions(Permissions::from_mode(0o700))
        .tempdir_in(Path::new(PARENT).canonicalize()?)
}

fn is_open_to_others(path: &Path) -> bool {
    let allows = |path: &Path, bit: u32| path.metadata().is_ok_and(|file| file.mode() & bit != 0);
    allows(path, 0o005) && path.ancestors().skip(1).all(|folder| allows(folder, 0o001))
}

/// Takes other users' rights off a hidden path, unless they or the program need it.
fn close(path: &Path, installed: &[&Path], secrecy: Secrecy) -> Result<()> {
    if !is_open_to_others(path) {
        return Ok(());
    }
    let mode = path.metadata().or_judge("read", path)?.mode();
    let is_shared = mode & STICKY != 0 || installed.iter().any(|needed| needed.starts_with(path));
    let closed =
        !is_shared && fs::set_permissions(path, Permissions::from_mode(mode & !FOR_OTHERS)).is_ok();
    if closed || secrecy != Secrecy::Required {
        return Ok(());
    }
    Err(
        Diagnostic::judge(format!("can't keep `{}` from submissions", path.display()))
            .cause("on this machine only its mode could, and it is shared or can't be changed")
            .fix("put it in a folder that only root can enter"),
    )
}

fn make_open_folder(path: &Path) -> io::Result<()> {
    fs::create_dir_all(path)?;
    fs::set_permissions(path, Permissions::from_mode(0o755))
}

/// Links only the largest files, such as a precompiled header: a new link counts as a change to the cache's file.
fn repeat(from: &Path, to: &Path) -> io::Result<()> {
    let file = from.metadata()?;
    if file.is_dir() {
        make_open_folder(to)?;
        for entry in fs::read_dir(from)? {
            let name = entry?.file_name();
            repeat(&from.join(&name), &to.join(&name))?;
        }
        return Ok(());
    }
    let mode = if file.mode() & 0o100 == 0 {
        0o644
    } else {
        0o755
    };
    let can_link = mode == 0o644 && file.mode() & FOR_OTHERS == mode & FOR_OTHERS;
    if can_link && file.len() >= LINKED_BYTES && fs::hard_link(from, to).is_ok() {
        return Ok(());
    }
    fs::copy(from, to)?;
    fs::set_permissions(to, Permissions::from_mode(mode))
}

fn replace(mut bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(bytes.len());
    while let Some(at) = bytes.windows(old.len()).position(|window| window == old) {
        replaced.extend([&bytes[..at], new].concat());
        bytes = &bytes[at + old.len()..];
    }
    replaced.extend(bytes);
    replaced
}
