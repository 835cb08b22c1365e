//! Builds the file system that programs see at the `full` level.
//!
//! First the namespace's copy of every host mount is made read-only. An empty
//! root is mounted over `/`, the view is bound into it, and the helper makes it
//! its root. Nothing is unmounted, which would wait for an RCU grace period; the
//! host's tree stays underneath, reachable only through the helper's descriptor.

use std::ffi::{CStr, CString};
use std::fs::{self, File};
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::fs::symlink;
use std::path::Path;

use rustix::fs::{CWD, Mode, OFlags, open};
use rustix::mount::{self, FsMountFlags, FsOpenFlags, MountAttrFlags, MountFlags, MoveMountFlags};

use super::errno::checked;
use super::identity::Identity;
use crate::sandbox::protocol::Setup;
use crate::sandbox::scratch::MAX_ENTRIES;
use crate::sandbox::step::StepContext;
use crate::sandbox::view::Rule;

pub const DEVICES: [&str; 5] = [
    "/dev/null",
    "/dev/zero",
    "/dev/full",
    "/dev/random",
    "/dev/urandom",
];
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
            let root = mount::fsmount(
                &tmpfs,
                FsMountFlags::FSMOUNT_CLOEXEC,
                MountAttrFlags::empty(),
            )?;
            mount::move_mount(&root, "", CWD, "/", MoveMountFlags::MOVE_MOUNT_F_EMPTY_PATH)?;
            rustix::process::fchdir(root)
        };
        cover_root().step("mount in a user namespace")?;
        fs::create_dir("proc")?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOEXEC;
        mount::mount("proc", "proc", "proc", flags, c"subset=pid")
            .step("mount /proc in a user namespace")?;
        Ok(Self { host_root })
    }

    /// Gives the host's root, read-only.
    pub fn finish(self, setup: &Setup, identity: &Identity) -> io::Result<OwnedFd> {
        let devices = DEVICES.iter().map(|device| (Path::new(device), Rule::Show));
        let rules = setup
            .resolved
            .rules
            .iter()
            .map(|(path, rule)| (Path::new(path), *rule));
        for (path, rule) in devices.filter(|(device, _)| device.exists()).chain(rules) {
            apply(path, rule).step(format_args!("mount `{}`", path.display()))?;
        }
        rustix::process::chroot(".").step("change the root")?;

        let scratch = Path::new(&setup.scratch);
        fs::create_dir(scratch)?;
        let aliases = setup
            .resolved
            .aliases
            .iter()
            .map(|(name, real)| (Path::new(name), Path::new(real)));
        let streams = STREAM_LINKS
            .iter()
            .map(|(name, real)| (Path::new(name), Path::new(real)));
        let temporary = ["/tmp", "/dev/shm"].map(|name| (Path::new(name), scratch));
        for (name, real) in aliases.chain(streams).chain(temporary) {
            // Fails where the name is there already.
            _ = name
                .parent()
                .map_or(Ok(()), fs::create_dir_all)
                .and_then(|()| symlink(real, name));
        }
        seal(c"/").step("make the root read-only")?;

        // A little over the bounds, so that the helper can see them passed.
        let (size, inodes) = (setup.scratch_bytes + (64 << 10), MAX_ENTRIES + 16);
        let (user, group) = (identity.user.as_raw(), identity.group.as_raw());
        let options = CString::new(format!(
            "size={size},nr_inodes={inodes},mode=700,uid={user},gid={group}"
        ))?;
        let flags = MountFlags::NOSUID | MountFlags::NODEV | MountFlags::NOATIME;
        mount::mount("scratch", scratch, "tmpfs", flags, &*options)
            .step("mount the scratch folder")?;
        Ok(self.host_root)
    }
}

fn apply(path: &Path, rule: Rule) -> io::Result<()> {
    let inside = path.strip_prefix("/").map_err(io::Error::other)?;
    match (rule, path.is_dir()) {
        (Rule::Hide, true) => {
            return Ok(mount::mount(
                "hidden",
                inside,
                "tmpfs",
                MountFlags::empty(),
                c"mode=755",
            )?);
        }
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
        libc::syscall(
            libc::SYS_mount_setattr,
            folder,
            path.as_ptr(),
            libc::AT_RECURSIVE,
            &raw const change,
            size,
        )
    })
    .map(drop)
}
