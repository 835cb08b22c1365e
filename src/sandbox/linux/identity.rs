//! Which user programs run as, and the giving up of every other privilege.
//!
//! An ordinary user's programs run as that user. Root's run as a stand-in, since
//! root ignores `RLIMIT_NPROC` and owns the system's files. The stand-in keeps
//! `CAP_DAC_OVERRIDE`: root's toolchains, cache and tests may be closed to other
//! users, and it is the mounts or Landlock, not file modes, that set the bounds.

use std::fs;
use std::io;
use std::ops::Range;
use std::os::fd::BorrowedFd;
use std::sync::atomic::{AtomicU32, Ordering};

use rustix::process::{DumpableBehavior, Gid, Uid, getegid, geteuid, set_dumpable_behavior};
use rustix::thread::{self, CapabilitiesSecureBits as Bits, CapabilitySet, CapabilitySets};

use crate::sandbox::step::StepContext;

const NOBODY: u32 = 65534;
/// The start of a range of ids that systemd's conventions leave unused.
const UNUSED_IDS: u32 = 0x7000_0000;
/// Another, for containers that have only 65,536 ids.
const UNUSED_LOW_IDS: Range<u32> = 60_706..61_184;

pub struct Identity {
    pub user: Uid,
    pub group: Gid,
    is_stand_in: bool,
}

impl Identity {
    pub fn choose() -> Self {
        match stand_in() {
            Some(id) => Self {
                user: Uid::from_raw(id),
                group: Gid::from_raw(id),
                is_stand_in: true,
            },
            None => Self {
                user: geteuid(),
                group: getegid(),
                is_stand_in: false,
            },
        }
    }

    /// Whether no process outside the sandbox has this user.
    pub fn is_exclusive(&self) -> bool {
        self.is_stand_in && self.user.as_raw() != NOBODY
    }

    /// Gives the new user namespace of `pid` the same ids as this one, as far as is allowed.
    pub fn write_maps(&self, pid: i32) -> io::Result<()> {
        if !self.is_stand_in {
            fs::write(format!("/proc/{pid}/setgroups"), "deny")?;
        }
        for (map, id) in [
            ("uid_map", self.user.as_raw()),
            ("gid_map", self.group.as_raw()),
        ] {
            let ranges = if self.is_stand_in {
                mapped_ranges(map)
            } else {
                vec![(id, 1)]
            };
            let lines: String = ranges
                .iter()
                .map(|(first, count)| format!("{first} {first} {count}\n"))
                .collect();
            fs::write(format!("/proc/{pid}/{map}"), lines)?;
        }
        Ok(())
    }

    pub fn chown_folder(&self, folder: BorrowedFd) -> io::Result<()> {
        if self.is_stand_in {
            rustix::fs::fchown(folder, Some(self.user), Some(self.group))
                .step("hand over the scratch folder")?;
        }
        Ok(())
    }

    /// Becomes this user for good, and closes the helper's memory and files to its other processes.
    pub fn assume(&self) -> io::Result<()> {
        let kept = if self.is_stand_in {
            CapabilitySet::DAC_OVERRIDE
        } else {
            CapabilitySet::empty()
        };
        let assume = || -> rustix::io::Result<()> {
            if self.is_stand_in {
                // Without the first bit, `setresuid` and `access` would drop the capability.
                thread::set_capabilities_secure_bits(
                    Bits::NO_SETUID_FIXUP | Bits::NO_ROOT | Bits::NO_ROOT_LOCKED,
                )?;
                // Some containers forbid it.
                _ = thread::set_thread_groups(&[]);
                thread::set_thread_res_gid(self.group, self.group, self.group)?;
                thread::set_thread_res_uid(self.user, self.user, self.user)?;
            }
            thread::set_capabilities(
                None,
                CapabilitySets {
                    effective: kept,
                    permitted: kept,
                    inheritable: kept,
                },
            )?;
            if self.is_stand_in {
                thread::configure_capability_in_ambient_set(kept, true)?;
            }
            thread::set_no_new_privs(true)?;
            set_dumpable_behavior(DumpableBehavior::NotDumpable)
        };
        assume().step("give up privileges")
    }
}

/// An id for root's programs, if this is a root that can change its id.
fn stand_in() -> Option<u32> {
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::SETPCAP
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::CHOWN
        | CapabilitySet::FOWNER;
    if !is_root_with(needed) {
        return None;
    }
    first_mapped([random_unused_id()?, NOBODY])
}

/// An id for one sandbox alone, if this is a root that can start and end another user's processes.
pub fn unused_id() -> Option<u32> {
    static NEXT: AtomicU32 = AtomicU32::new(0);
    let needed = CapabilitySet::SETUID
        | CapabilitySet::SETGID
        | CapabilitySet::KILL
        | CapabilitySet::DAC_OVERRIDE
        | CapabilitySet::CHOWN
        | CapabilitySet::FOWNER;
    if !is_root_with(needed) {
        return None;
    }
    let turn = std::process::id()
        .wrapping_mul(31)
        .wrapping_add(NEXT.fetch_add(1, Ordering::Relaxed));
    let low = UNUSED_LOW_IDS.start + turn % UNUSED_LOW_IDS.len() as u32;
    first_mapped([random_unused_id()?, low])
}

fn is_root_with(needed: CapabilitySet) -> bool {
    geteuid().is_root()
        && thread::capabilities(None).is_ok_and(|held| held.effective.contains(needed))
}

fn random_unused_id() -> Option<u32> {
    Some(UNUSED_IDS + (getrandom::u32().ok()? >> 5))
}

fn first_mapped(ids: [u32; 2]) -> Option<u32> {
    let maps = ["uid_map", "gid_map"].map(mapped_ranges);
    let holds = |id: u32| move |&(first, count): &(u32, u32)| id >= first && id - first < count;
    ids.into_iter()
        .find(|&id| maps.iter().all(|ranges| ranges.iter().any(holds(id))))
}

/// The first id and the length of each range that exists in this user namespace.
fn mapped_ranges(map: &str) -> Vec<(u32, u32)> {
    let Ok(text) = fs::read_to_string(format!("/proc/self/{map}")) else {
        return vec![(0, u32::MAX)];
    };
    let numbers: Vec<u32> = text
        .split_whitespace()
        .filter_map(|number| number.parse().ok())
        .collect();
    numbers
        .chunks_exact(3)
        .map(|line| (line[0], line[2]))
        .collect()
}
