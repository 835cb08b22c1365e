//! Builds the file system that programs see at the `full` level.
//!
//! First the namespace's copy of every host mount is made read-only. An empty
//! root is mounted over `/`, the view is bound into it, and the helper makes it
//! its root. Nothing is unmounted, which would wait for an RCU grace period; the
//! host's tree stays underneath, reachable only through the helper's descriptor.

use std::ffi::{CStr, CString, OsStr};
use std::fs::{self, File};
use std::io::{self, Seek};
use std::os::fd::{AsFd, AsRawFd, OwnedFd};
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::fs::{CWD, Mode, OFlags, SealFlags, Stat, fcntl_add_seals, fstat, open, openat, readlink};
use rustix::mount::{self, FsMountFlags, FsOpenFlags, MountAttrFlags, MountFlags, MoveMountFlags};

use super::identity::Identity;
use super::{checked, new_fd};
use crate::sandbox::helper::Step;
use crate::sandbox::scratch::MAX_ENTRIES;
use crate::sandbox::view::Rule;
use crate::sandbox::wire::Setup;

pub const DEVICES: [&str; 5] = ["/dev/null", "/dev/zero", "/dev/full", "/dev/random", "/dev/urandom"];
const STREAM_LINKS: [(&str, &str); 4] = [
    ("/dev/fd", "/proc/self/fd"),
    ("/dev/stdin", "/proc/self/fd/0"),
    ("/dev/stdout", "/proc/self/fd/1"),
    ("/dev/stderr", "/proc/self/fd/2"),
];

/// The new root, half built. It is the working folder, while absolute paths still name the host's files.
pub struct Mounts {
    host_root: OwnedFd,
}

impl Mounts {
    pub fn begin() -> io::Result<Self> {
        let host_root = open("/", OFlags::PATH | OFlags::CLOEXEC, Mode::empty())?;
        seal(c"/").step("change mounts in a user namespace")?;
        let cover_root = || -> rustix::io::Result<()> {
            let tmpfs = mount::fsopen("tmpfs", FsOpenFlags::FSOPEN_CLOEXEC)?;
            mount::fsconfig_set_string(&tmpfs, "mode", "755")?;
            mount::fsconfig_create(&tmpfs)?;
            let root = mount::fsmount(&tmpfs, FsMountFlags::FSMOUNT_CLOEXEC, MountAttrFlags::empty())?;
            mount::move_mount(&root, "", CWD, "/", MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
            rustix::process::fchdir(root)
        };
        cover_root().step("mount in a user namespace")?;
        fs::create_dir("proc")?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount::mount("proc", "proc", "proc", flags, c"subset=pid").step("mount /proc in a user namespace")?;
        Ok(Self { host_root })
    }

    pub fn finish(self, setup: &Setup, identity: &Identity) -> io::Result<Host> {
        let devices = DEVICES.iter().map(|device| (Path::new(device), Rule::Show));
        let rules = setup.layout.rules.iter().map(|(path, rule)| (Path::new(path), *rule));
        for (path, rule) in devices.filter(|(device, _)| device.exists()).chain(rules) {
            apply(path, rule).step(format_args!("mount `{}`", path.display()))?;
        }
        rustix::process::chroot(".").step("change the root")?;

        let scratch = Path::new(&setup.scratch);
        fs::create_dir(scratch)?;
        let aliases = setup.layout.aliases.iter().map(|(name, real)| (Path::new(name), Path::new(real)));
        let streams = STREAM_LINKS.iter().map(|(name, real)| (Path::new(name), Path::new(real)));
        let temporary = ["/tmp", "/dev/shm"].map(|name| (Path::new(name), scratch));
        for (name, real) in aliases.chain(streams).chain(temporary) {
            // Fails where the name is there already.
            _ = name.parent().map_or(Ok(()), fs::create_dir_all).and_then(|()| symlink(real, name));
        }
        seal(c"/").step("make the root read-only")?;

        // A little over the bounds, so that the helper can see them passed.
        let (size, inodes) = (setup.scratch_bytes + (64 << 10), MAX_ENTRIES + 16);
        let (user, group) = (identity.user.as_raw(), identity.group.as_raw());
        let options = CString::new(format!("size={size},nr_inodes={inodes},mode=700,uid={user},gid={group}"))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        mount::mount("scratch", scratch, "tmpfs", flags, &*options).step("mount the scratch folder")?;
        let password = getrandom::u64().map_err(|error| io::Error::other(error.to_string()))?;
        Ok(Host { root: self.host_root, password: [password as u32, (password >> 32) as u32] })
    }
}

fn apply(path: &Path, rule: Rule) -> io::Result<()> {
    let inside = path.strip_prefix("/").map_err(io::Error::other)?;
    match (rule, path.is_dir()) {
        (Rule::Hide, true) => return Ok(mount::mount("hidden", inside, "tmpfs", MountFlags::empty(), c"mode=755")?),
        (Rule::Hide, false) => return Ok(mount::mount_bind("/dev/null", inside)?),
        (Rule::Show, true) => fs::create_dir_all(inside)?,
        (Rule::Show, false) => {
            inside.parent().map_or(Ok(()), fs::create_dir_all)?;
            File::create(inside)?;
        }
    }
    Ok(mount::mount_bind_recursive(path, inside)?)
}

/// Makes a mount and all below it read-only, and cuts them off from the host's mount events.
fn seal(path: &CStr) -> io::Result<()> {
    let change = libc::mount_attr {
        attr_set: libc::MOUNT_ATTR_RDONLY | libc::MOUNT_ATTR_NOSUID,
        attr_clr: 0,
        propagation: libc::MS_PRIVATE as _,
        userns_fd: 0,
    };
    // SAFETY: the path and the structure, whose size is given, outlive the call.
    checked(unsafe {
        let (folder, size) = (libc::AT_FDCWD, size_of_val(&change));
        libc::syscall(libc::SYS_mount_setattr, folder, path.as_ptr(), libc::AT_RECURSIVE, &raw const change, size)
    })
    .map(drop)
}

/// The helper's read-only way to the host's files.
pub struct Host {
    root: OwnedFd,
    password: [u32; 2],
}

impl Host {
    /// Spare arguments that let the helper's `memfd_create` through the filter it shares with programs.
    pub fn password(&self) -> [u32; 2] {
        self.password
    }

    /// The same bytes on a read-only mount. A descriptor keeps the mount that it
    /// was opened on, and `/proc/self/fd` would reopen it there for writing.
    pub fn read_only(&self, input: OwnedFd, stat: &Stat) -> io::Result<OwnedFd> {
        let mut input = File::from(input);
        let Some(mut same) = self.reopen(&input, stat) else { return self.sealed_copy(input) };
        match input.stream_position()? {
            0 => {}
            position => _ = same.seek(io::SeekFrom::Start(position))?,
        }
        Ok(same.into())
    }

    fn reopen(&self, input: &File, stat: &Stat) -> Option<File> {
        use std::os::unix::ffi::OsStrExt;
        let path = readlink(link_to(input), Vec::with_capacity(256)).ok()?;
        let path = OsStr::from_bytes(path.to_bytes().strip_prefix(b"/")?);
        let same = openat(&self.root, path, OFlags::CLOEXEC | OFlags::NOFOLLOW, Mode::empty()).ok()?;
        let found = fstat(&same).ok()?;
        ((found.st_dev, found.st_ino) == (stat.st_dev, stat.st_ino)).then(|| same.into())
    }

    /// For a file that has no name, or none that the helper can reach.
    fn sealed_copy(&self, mut input: File) -> io::Result<OwnedFd> {
        let flags = libc::MFD_CLOEXEC | libc::MFD_ALLOW_SEALING;
        let [first, second] = self.password;
        // SAFETY: the name outlives the call, which returns a new descriptor.
        let copy = unsafe { new_fd(libc::syscall(libc::SYS_memfd_create, c"input".as_ptr(), flags, first, second)) };
        let mut copy = File::from(copy?);
        io::copy(&mut input, &mut copy)?;
        fcntl_add_seals(&copy, SealFlags::WRITE | SealFlags::GROW | SealFlags::SHRINK | SealFlags::SEAL)?;
        Ok(File::open(link_to(&copy))?.into())
    }
}

fn link_to(file: &impl AsFd) -> String {
    format!("/proc/self/fd/{}", file.as_fd().as_raw_fd())
}
