//! The one folder that a program may write, handled as hostile.
//!
//! Every name is opened a step at a time from the folder's descriptor, and no
//! link is followed. No mode, depth or kind of file that a program leaves can
//! make reading or emptying the folder fail.

use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt};
use std::path::{Component, Path};

use rustix::fs::{
    AtFlags, Dir, FileType, Gid, Mode, OFlags, Stat, Timespec, Timestamps, Uid, chmodat, fchmod,
    fchown, fstat, futimens, mkdirat, openat, renameat, statat, unlinkat,
};
use rustix::io::Errno;

use crate::base::text;

pub const MAX_ENTRIES: u64 = 20_000;
const MAX_DEPTH: usize = 64;
const BLOCK: u64 = 4096;
/// The folder's times before every run, so that they carry nothing over.
const PRISTINE: Timespec = Timespec {
    tv_sec: 1_000_000_000,
    tv_nsec: 0,
};
const FOLDER: OFlags = OFlags::DIRECTORY
    .union(OFlags::NOFOLLOW)
    .union(OFlags::CLOEXEC);

/// The judge's hold on the folder, used only while nothing runs.
pub struct Scratch {
    root: OwnedFd,
    /// The user that programs run as, if that is not the judge's.
    owner: Option<(Uid, Gid)>,
    capacity: u64,
    used: u64,
    /// Where `chmod` does nothing, a linker can't mark its output.
    all_executable: bool,
    touched: bool,
    expired: bool,
}

impl Scratch {
    pub fn new(root: OwnedFd, capacity: u64, all_executable: bool) -> io::Result<Self> {
        let stat = fstat(&root)?;
        let owner = (Uid::from_raw(stat.st_uid), Gid::from_raw(stat.st_gid));
        let owner = Some(owner).filter(|&(user, _)| user != rustix::process::geteuid());
        Ok(Self {
            root,
            owner,
            capacity,
            used: 0,
            all_executable,
            touched: true,
            expired: true,
        })
    }

    /// Notes that a run is over, and whether it left any trace.
    pub fn expire(&mut self, touched: bool) {
        self.touched |= touched;
        self.expired = true;
    }

    /// Empties the folder if a run has ended since it was last emptied.
    pub fn refresh(&mut self) -> io::Result<()> {
        if self.expired && self.touched {
            empty(self.root.as_fd())?;
            futimens(
                &self.root,
                &Timestamps {
                    last_access: PRISTINE,
                    last_modification: PRISTINE,
                },
            )?;
            self.touched = false;
            self.used = 0;
        }
        self.expired = false;
        Ok(())
    }

    pub fn make_dir(&mut self, name: &Path) -> io::Result<OwnedFd> {
        self.refresh()?;
        self.touched = true;
        let mut folder = self.root.try_clone()?;
        for step in steps(name)? {
            match mkdirat(&folder, step, Mode::RWXU) {
                Ok(()) | Err(Errno::EXIST) => {
                    folder = openat(&folder, step, FOLDER, Mode::empty())?
                }
                Err(error) => return Err(error.into()),
            }
            self.chown(&folder)?;
        }
        Ok(folder)
    }

    pub fn put(&mut self, name: &Path, bytes: &mut dyn Read, executable: bool) -> io::Result<()> {
        let (parent, leaf) = name
            .parent()
            .zip(name.file_name())
            .ok_or(io::ErrorKind::InvalidFilename)?;
        let flags =
            OFlags::WRONLY | OFlags::CREATE | OFlags::TRUNC | OFlags::NOFOLLOW | OFlags::CLOEXEC;
        let mut file = File::from(openat(
            self.make_dir(parent)?,
            leaf,
            flags,
            Mode::RUSR | Mode::WUSR,
        )?);
        fchmod(
            &file,
            Mode::from_raw_mode(if executable { 0o755 } else { 0o644 }),
        )?;
        self.chown(&file)?;
        let room = self.capacity.saturating_sub(self.used);
        self.used += io::copy(&mut bytes.take(room + 1), &mut file)?.next_multiple_of(BLOCK);
        if self.used > self.capacity {
            return Err(io::Error::other(format!(
                "its folder holds only {}",
                text::size(self.capacity)
            )));
        }
        Ok(())
    }

    /// `folder` is the judge's own, so links in it are followed.
    pub fn put_tree(&mut self, name: &Path, folder: &Path) -> io::Result<()> {
        if name.components().count() > MAX_DEPTH {
            return Err(io::Error::other(format!(
                "folders are nested over {MAX_DEPTH} deep"
            )));
        }
        self.make_dir(name)?;
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            let (from, to) = (entry.path(), name.join(entry.file_name()));
            let metadata = from.metadata()?;
            if metadata.is_dir() {
                self.put_tree(&to, &from)?;
            } else if metadata.is_file() {
                self.put(&to, &mut File::open(from)?, metadata.mode() & 0o100 != 0)?;
            }
        }
        Ok(())
    }

    fn chown(&self, file: impl AsFd) -> io::Result<()> {
        Ok(self.owner.map_or(Ok(()), |(user, group)| {
            fchown(file, Some(user), Some(group))
        })?)
    }

    pub fn open(&self, name: &Path) -> io::Result<Option<File>> {
        let (parent, leaf) = name
            .parent()
            .zip(name.file_name())
            .ok_or(io::ErrorKind::InvalidFilename)?;
        let Some(folder) = self.find_folder(parent)? else {
            return Ok(None);
        };
        Ok(force_open(folder.as_fd(), leaf, FileType::RegularFile)?.map(File::from))
    }

    /// A missing folder counts as an empty one.
    pub fn take_tree(&self, name: &Path, into: &Path) -> io::Result<()> {
        fs::create_dir_all(into)?;
        self.find_folder(name)?
            .map_or(Ok(()), |folder| self.copy_out(folder.as_fd(), into, 0))
    }

    fn copy_out(&self, folder: BorrowedFd, into: &Path, depth: usize) -> io::Result<()> {
        for name in list(folder)? {
            let to = into.join(&name);
            // Past this the path might be too long to create.
            if to.as_os_str().len() > 1000 {
                continue;
            }
            if let Some(file) = force_open(folder, &name, FileType::RegularFile)? {
                let mut file = File::from(file);
                let executable = self.all_executable || file.metadata()?.mode() & 0o100 != 0;
                let mode = if executable { 0o755 } else { 0o644 };
                let mut copy = File::options()
                    .write(true)
                    .create(true)
                    .truncate(true)
                    .mode(mode)
                    .open(to)?;
                io::copy(&mut file, &mut copy)?;
            } else if depth < MAX_DEPTH
                && let Some(inner) = force_open(folder, &name, FileType::Directory)?
            {
                fs::create_dir_all(&to)?;
                self.copy_out(inner.as_fd(), &to, depth + 1)?;
            }
        }
        Ok(())
    }

    fn find_folder(&self, name: &Path) -> io::Result<Option<OwnedFd>> {
        fchmod(&self.root, Mode::RWXU)?;
        let mut folder = self.root.try_clone()?;
        for step in steps(name)? {
            let Some(inner) = force_open(folder.as_fd(), step, FileType::Directory)? else {
                return Ok(None);
            };
            folder = inner;
        }
        Ok(Some(folder))
    }
}

fn steps(name: &Path) -> io::Result<Vec<&OsStr>> {
    let step = |component| match component {
        Component::Normal(step) => Some(Ok(step)),
        Component::CurDir => None,
        _ => Some(Err(io::Error::other(
            "the name leads out of the scratch folder",
        ))),
    };
    name.components().filter_map(step).collect()
}

fn list(folder: BorrowedFd) -> io::Result<Vec<OsString>> {
    let names = Dir::read_from(folder)?
        .map(|entry| Ok(OsStr::from_bytes(entry?.file_name().to_bytes()).into()));
    names
        .filter(|name| !name.as_ref().is_ok_and(|name| name == "." || name == ".."))
        .collect()
}

fn kind(stat: &Stat) -> FileType {
    FileType::from_raw_mode(stat.st_mode)
}

/// Opens an entry if it is of the wanted kind, whatever its mode.
fn force_open(folder: BorrowedFd, name: &OsStr, wanted: FileType) -> io::Result<Option<OwnedFd>> {
    let stat = match statat(folder, name, AtFlags::SYMLINK_NOFOLLOW) {
        Ok(stat) if kind(&stat) == wanted => stat,
        Ok(_) | Err(Errno::NOENT) => return Ok(None),
        Err(error) => return Err(error.into()),
    };
    let mode = Mode::from_raw_mode(stat.st_mode);
    let needed = if wanted == FileType::Directory {
        Mode::RWXU
    } else {
        Mode::RUSR
    };
    if !mode.contains(needed) {
        chmodat(folder, name, mode | needed, AtFlags::empty())?;
    }
    Ok(Some(openat(
        folder,
        name,
        OFlags::NOFOLLOW | OFlags::CLOEXEC,
        Mode::empty(),
    )?))
}

/// Removes everything in `root`. Inner folders are moved up to it, so depth costs no stack.
pub fn empty(root: BorrowedFd) -> io::Result<()> {
    fchmod(root, Mode::RWXU)?;
    let mut pending = list(root)?;
    let mut serial = 0u64;
    while let Some(name) = pending.pop() {
        if unlinkat(root, &name, AtFlags::empty()).is_ok() {
            continue;
        }
        let Some(folder) = force_open(root, &name, FileType::Directory)? else {
            continue;
        };
        for inner in list(folder.as_fd())? {
            if unlinkat(&folder, &inner, AtFlags::empty()).is_ok() {
                continue;
            }
            // Moving a folder rewrites its `..`, which takes permission.
            force_open(folder.as_fd(), &inner, FileType::Directory)?;
            pending.push(loop {
                serial += 1;
                match renameat(&folder, &inner, root, serial.to_string()) {
                    Ok(()) => break serial.to_string().into(),
                    Err(Errno::EXIST | Errno::NOTEMPTY | Errno::NOTDIR) => {}
                    Err(error) => return Err(error.into()),
                }
            });
        }
        unlinkat(root, &name, AtFlags::REMOVEDIR)?;
    }
    Ok(())
}

/// What the folder holds. Taking it changes nothing, so it is safe while a program runs.
#[derive(Debug, Default)]
pub struct ScratchUsage {
    pub bytes: u64,
    pub entries: u64,
    /// Some folder could not be looked into.
    pub incomplete: bool,
    /// Some file has exactly the size at which the kernel cuts writes off.
    pub cut_off: bool,
}

impl ScratchUsage {
    pub fn of(root: BorrowedFd, cut_off_size: u64) -> Self {
        let mut usage = Self::default();
        usage.visit(root, cut_off_size, 0);
        usage
    }

    fn visit(&mut self, folder: BorrowedFd, cut_off_size: u64, depth: usize) {
        let names = match list(folder) {
            Ok(names) if depth <= MAX_DEPTH => names,
            Err(error) if error.kind() == io::ErrorKind::NotFound => return,
            _ => {
                self.incomplete = true;
                return;
            }
        };
        self.entries += names.len() as u64;
        for name in names {
            if self.entries > MAX_ENTRIES {
                return;
            }
            let Ok(stat) = statat(folder, &name, AtFlags::SYMLINK_NOFOLLOW) else {
                continue;
            };
            if kind(&stat) == FileType::RegularFile {
                self.bytes = self
                    .bytes
                    .saturating_add((stat.st_size as u64).next_multiple_of(BLOCK));
                self.cut_off |= stat.st_size as u64 == cut_off_size;
            } else if kind(&stat) == FileType::Directory {
                match openat(folder, &name, FOLDER, Mode::empty()) {
                    Ok(inner) => self.visit(inner.as_fd(), cut_off_size, depth + 1),
                    Err(error) => self.incomplete |= error == Errno::ACCESS,
                }
            }
        }
    }

    /// Whether the folder is just as [`Scratch::refresh`] leaves it.
    pub fn is_pristine(&self, root: BorrowedFd) -> bool {
        self.entries == 0
            && fstat(root).is_ok_and(|stat| {
                Mode::from_raw_mode(stat.st_mode) == Mode::RWXU
                    && [stat.st_atime, stat.st_mtime] == [PRISTINE.tv_sec; 2]
                    && [stat.st_atime_nsec, stat.st_mtime_nsec] == [0; 2]
            })
    }
}

#[cfg(test)]
mod tests {
    use std::os::unix::fs::symlink;

    use super::*;

    fn scratch_in(folder: &Path) -> Scratch {
        let mut scratch = Scratch::new(File::open(folder).unwrap().into(), 1 << 20, false).unwrap();
        scratch.refresh().unwrap();
        scratch
    }

    #[test]
    fn links_are_never_followed_out() {
        let [folder, outside, taken] = [(); 3].map(|()| tempfile::tempdir().unwrap());
        fs::write(outside.path().join("answer"), "42").unwrap();
        let mut scratch = scratch_in(folder.path());
        scratch
            .put(Path::new("a/real"), &mut &b"kept"[..], true)
            .unwrap();
        symlink(outside.path(), folder.path().join("folder")).unwrap();
        symlink(outside.path().join("answer"), folder.path().join("file")).unwrap();
        for name in ["file", "folder/answer", "a", "missing/file"] {
            assert!(scratch.open(Path::new(name)).unwrap().is_none(), "{name}");
        }
        assert!(
            scratch
                .put(Path::new("../file"), &mut io::empty(), false)
                .is_err()
        );
        scratch.take_tree(Path::new(""), taken.path()).unwrap();
        assert_eq!(fs::read_dir(taken.path()).unwrap().count(), 1);
        assert_ne!(
            taken.path().join("a/real").metadata().unwrap().mode() & 0o100,
            0
        );
        scratch.expire(true);
        scratch.refresh().unwrap();
        assert!(outside.path().join("answer").exists());
    }

    #[test]
    fn deep_and_locked_folders_are_removed() {
        let folder = tempfile::tempdir().unwrap();
        let root = File::open(folder.path()).unwrap();
        let mut deepest = OwnedFd::from(root.try_clone().unwrap());
        for _ in 0..3000 {
            mkdirat(&deepest, "1", Mode::RWXU).unwrap();
            let inner = openat(&deepest, "1", FOLDER, Mode::empty()).unwrap();
            fchmod(&deepest, Mode::empty()).unwrap();
            deepest = inner;
        }
        drop(deepest);
        assert!(ScratchUsage::of(root.as_fd(), 1).incomplete);
        empty(root.as_fd()).unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn more_than_fits_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        assert!(
            scratch_in(folder.path())
                .put(Path::new("endless"), &mut io::repeat(1), false)
                .is_err()
        );
    }
}
