//! The `limits` level on systems other than Linux.
//!
//! There is no way here to adopt orphans, so a run is its process group, and
//! only its first process is sampled.

use std::fs::File;
use std::io::{self, Read};
use std::os::fd::OwnedFd;
use std::path::PathBuf;
use std::time::Duration;

use super::child::{self, ExecImage, NotStarted, ProcessSample};
use super::protocol::Setup;
use crate::base::model::Isolation;

pub fn own_binary() -> io::Result<PathBuf> {
    std::env::current_exe()
}

pub fn close_inherited_files() {
    for fd in 3..256 {
        // SAFETY: the helper has opened nothing yet, so nothing owns these.
        unsafe { libc::close(fd) };
    }
}

pub fn unused_id() -> Option<u32> {
    None
}

pub struct IsolationSetup;

impl IsolationSetup {
    pub fn begin(level: Isolation) -> io::Result<Self> {
        if level == Isolation::Limits {
            Ok(Self)
        } else {
            Err(io::Error::other("it needs Linux"))
        }
    }

    pub fn finish(self, setup: &Setup) -> io::Result<(Confinement, OwnedFd)> {
        std::env::set_current_dir(&setup.scratch)?;
        Ok((Confinement, File::open(".")?.into()))
    }
}

pub struct Confinement;

impl Confinement {
    pub fn protect_input(&self, input: OwnedFd) -> io::Result<OwnedFd> {
        Ok(input)
    }

    pub fn spawn(&self, image: &ExecImage) -> Result<i32, NotStarted> {
        let (mut reader, writer) = io::pipe()?;
        // SAFETY: the helper has one thread, and the child only execs or exits.
        let pid = unsafe { libc::fork() };
        if pid == 0 {
            let errno = image
                .prepare()
                .map_or_else(|error| error.raw_os_error(), |()| image.exec());
            _ = rustix::io::write(&writer, &errno.to_ne_bytes());
            // SAFETY: ends the child without running the helper's destructors.
            unsafe { libc::_exit(127) };
        }
        if pid < 0 {
            return Err(io::Error::last_os_error().into());
        }
        drop(writer);
        let mut errno = [0; 4];
        if reader.read_exact(&mut errno).is_err() {
            return Ok(pid);
        }
        child::reap(pid, true);
        Err(NotStarted::Exec(i32::from_ne_bytes(errno)))
    }

    pub fn processes(&self, first: i32) -> Vec<ProcessSample> {
        sample(first).into_iter().collect()
    }

    pub fn kill_orphans(&self) {}
}

#[cfg(target_os = "macos")]
fn sample(pid: i32) -> Option<ProcessSample> {
    // `mach_timebase_info`, which the `libc` crate has deprecated.
    unsafe extern "C" {
        fn mach_timebase_info(ratio: *mut [u32; 2]) -> i32;
    }
    let mut ratio = [1, 1];
    // SAFETY: all zeros is a valid `rusage_info_v2`, the type that this flavour fills.
    let info = unsafe {
        let mut info: libc::rusage_info_v2 = std::mem::zeroed();
        mach_timebase_info(&mut ratio);
        (libc::proc_pid_rusage(pid, libc::RUSAGE_INFO_V2, (&raw mut info).cast()) == 0)
            .then_some(info)?
    };
    let ticks = info.ri_user_time + info.ri_system_time;
    let cpu = Duration::from_nanos(ticks * u64::from(ratio[0]) / u64::from(ratio[1]));
    Some(ProcessSample {
        pid,
        cpu,
        resident_kib: info.ri_resident_size / 1024,
        ..ProcessSample::default()
    })
}

/// The wall limit ends the run, and the totals at its end decide.
#[cfg(not(target_os = "macos"))]
fn sample(_pid: i32) -> Option<ProcessSample> {
    None
}

pub fn joint_memory_kib(processes: &[ProcessSample]) -> u64 {
    processes.iter().map(|process| process.resident_kib).sum()
}

pub fn own_peak_kib() -> u64 {
    0
}

pub fn machine_shared_kib() -> u64 {
    0
}

pub fn memory_with_shared_kib(_processes: &[ProcessSample], _growth_kib: u64) -> u64 {
    0
}

pub fn run_queue_delays(_process: &ProcessSample) -> Vec<(i32, Duration)> {
    Vec::new()
}

pub fn unlinked_bytes(_processes: &[ProcessSample]) -> u64 {
    0
}
