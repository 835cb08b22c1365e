//! Reads what a run's processes are using from `/proc`.
//!
//! Any process may vanish between two reads, and is then simply left out.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::os::unix::fs::MetadataExt;
use std::path::Path;
use std::time::Duration;

use rustix::param::{clock_ticks_per_second, page_size};

use crate::sandbox::child::ProcessSample;

const KCMP_VM: i32 = 1;
/// Too few to have made page tables worth a look.
const FEW_FAULTS: u64 = 2048;

/// The entries of a folder that are numbers.
pub fn numbers_in(folder: impl AsRef<Path>) -> Vec<i32> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

/// A process chooses its own name, which need not be UTF-8.
fn read(path: String) -> Option<String> {
    let mut bytes = Vec::with_capacity(1024);
    File::open(path)
        .ok()?
        .take(16 << 20)
        .read_to_end(&mut bytes)
        .ok()?;
    Some(String::from_utf8_lossy(&bytes).into_owned())
}

/// Goes by way of a live thread, since the first may have ended.
fn path_in(process: &ProcessSample, name: &str) -> String {
    format!(
        "/proc/{}/task/{}/{name}",
        process.pid,
        process.threads.first().unwrap_or(&process.pid)
    )
}

fn labelled(text: &str, label: &str) -> Option<u64> {
    text.lines()
        .find_map(|line| line.strip_prefix(label))?
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// The fields of a `stat` file, numbered as in proc_pid_stat(5).
struct Stat(String);

impl Stat {
    fn of(pid: i32, file: &str) -> Option<Self> {
        // The name, in brackets, may itself hold brackets and spaces.
        Some(Self(
            read(format!("/proc/{pid}/{file}"))?
                .rsplit_once(") ")?
                .1
                .to_owned(),
        ))
    }

    fn is(&self, state: char) -> bool {
        self.0.starts_with(state)
    }

    fn field(&self, number: usize) -> u64 {
        self.0
            .split(' ')
            .nth(number - 3)
            .and_then(|field| field.parse().ok())
            .unwrap_or(0)
    }
}

/// A way to find a process's children.
enum ChildFinder {
    /// The kernel lists them, but may miss some while they come and go.
    Listed,
    /// Every process, each with its parent.
    Scanned(Vec<(i32, i32)>),
}

impl ChildFinder {
    fn new(scan: bool) -> Self {
        if !scan && Path::new("/proc/thread-self/children").exists() {
            return Self::Listed;
        }
        let with_parent = |pid| Some((pid, Stat::of(pid, "stat")?.field(4) as i32));
        Self::Scanned(
            numbers_in("/proc")
                .into_iter()
                .filter_map(with_parent)
                .collect(),
        )
    }

    fn children(&self, parent: i32, threads: &[i32]) -> Vec<i32> {
        match self {
            Self::Scanned(all) => all
                .iter()
                .filter(|pair| pair.1 == parent)
                .map(|pair| pair.0)
                .collect(),
            Self::Listed => {
                let lists = threads
                    .iter()
                    .filter_map(|thread| read(format!("/proc/{parent}/task/{thread}/children")));
                lists
                    .collect::<String>()
                    .split_whitespace()
                    .filter_map(|pid| pid.parse().ok())
                    .collect()
            }
        }
    }

    fn own_children(&self) -> Vec<i32> {
        let helper = std::process::id() as i32;
        self.children(helper, &[helper])
    }
}

pub fn own_children() -> Vec<i32> {
    ChildFinder::new(false).own_children()
}

/// All processes below the helper, parents first. `alone` says that `/proc` shows no others.
pub fn descendants(alone: bool) -> Vec<ProcessSample> {
    let finder = ChildFinder::new(alone);
    let mut pending = finder.own_children();
    let mut found: Vec<ProcessSample> = Vec::new();
    while let Some(pid) = pending.pop() {
        if found.iter().all(|known| known.pid != pid)
            && let Some(process) = process(pid)
        {
            pending.extend(finder.children(pid, &process.threads));
            found.push(process);
        }
    }
    found
}

fn process(pid: i32) -> Option<ProcessSample> {
    let stat = Stat::of(pid, "stat")?;
    let mut threads = if stat.field(20) > 1 {
        numbers_in(format!("/proc/{pid}/task"))
    } else {
        vec![pid]
    };
    let mut pages = stat.field(24);
    // When only the first thread has ended, the process's own files show no memory.
    if stat.is('Z') && threads.len() > 1 {
        threads.retain(|&thread| thread != pid);
        pages = threads
            .iter()
            .find_map(|thread| Stat::of(pid, &format!("task/{thread}/stat")))?
            .field(24);
    }
    let mut process = ProcessSample {
        pid,
        start_time: stat.field(22),
        threads,
        runnable: stat.is('R'),
        cpu: cpu_clock(pid)?,
        children_cpu: Duration::from_millis(
            (stat.field(16) + stat.field(17)) * 1000 / clock_ticks_per_second(),
        ),
        resident_kib: pages * page_size() as u64 / 1024,
        faults: stat.field(10) + stat.field(11),
    };
    // Reading a vast mapping fills memory with page tables and nothing else. A usual program's are left out.
    if stat.field(10) > FEW_FAULTS {
        let tables =
            read(path_in(&process, "status")).and_then(|status| labelled(&status, "VmPTE:"));
        process.resident_kib += tables
            .filter(|&tables| tables > process.resident_kib / 4)
            .unwrap_or(0);
    }
    Some(process)
}

/// The CPU time of all of a process's threads, finer than the ticks in `stat`.
fn cpu_clock(pid: i32) -> Option<Duration> {
    let mut clock = 0;
    let mut time = libc::timespec {
        tv_sec: 0,
        tv_nsec: 0,
    };
    // SAFETY: both pointers are to live locals.
    let read = unsafe {
        libc::clock_getcpuclockid(pid, &mut clock) == 0
            && libc::clock_gettime(clock, &mut time) == 0
    };
    read.then(|| Duration::new(time.tv_sec as u64, time.tv_nsec as u32))
}

/// Resident memory with shared pages counted once.
pub fn joint_memory_kib(processes: &[ProcessSample]) -> u64 {
    let proportional = |process: &ProcessSample| {
        let Some(rollup) = read(path_in(process, "smaps_rollup")) else {
            // It has either ended, and its pages now count towards the others, or closed the file to us.
            return self::process(process.pid).map(|process| process.resident_kib);
        };
        labelled(&rollup, "Pss:")
    };
    // Between `vfork` and `execve`, a child shows its parent's memory as its own.
    let borrows = |index: usize, process: &ProcessSample| {
        let shares = |other: &ProcessSample| {
            // SAFETY: takes no pointers.
            unsafe {
                libc::syscall(
                    libc::SYS_kcmp,
                    process.pid,
                    other.pid,
                    KCMP_VM,
                    0usize,
                    0usize,
                ) == 0
            }
        };
        processes[..index]
            .iter()
            .any(|other| other.resident_kib > 0 && shares(other))
    };
    let owners = processes
        .iter()
        .enumerate()
        .filter(|&(index, process)| !borrows(index, process));
    owners
        .filter_map(|(_, process)| proportional(process))
        .sum()
}

pub fn own_peak_kib() -> u64 {
    read("/proc/self/status".into())
        .and_then(|status| labelled(&status, "VmHWM:"))
        .unwrap_or(0)
}

pub fn machine_shared_kib() -> u64 {
    let info = rustix::system::sysinfo();
    info.sharedram as u64 * u64::from(info.mem_unit) / 1024
}

/// The run's memory if the machine's shared memory grew by `growth_kib` on its account.
///
/// Nothing shows whose such pages are. So the run is charged only if it has an
/// anonymous shared mapping, and for no more pages than it has ever touched.
pub fn memory_with_shared_kib(processes: &[ProcessSample], growth_kib: u64) -> u64 {
    let shares = |process| {
        read(path_in(process, "maps")).is_some_and(|maps| maps.contains("/dev/zero (deleted)"))
    };
    if !processes.iter().any(shares) {
        return 0;
    }
    let private = processes
        .iter()
        .filter_map(|process| labelled(&read(path_in(process, "status"))?, "RssAnon:"));
    let touched =
        processes.iter().map(|process| process.faults).sum::<u64>() * page_size() as u64 / 1024;
    touched.min(private.max().unwrap_or(0) + growth_kib)
}

/// How long each thread has waited for a core while ready to run.
pub fn run_queue_delays(process: &ProcessSample) -> Vec<(i32, Duration)> {
    let delay = |&thread: &i32| {
        let numbers = read(format!("/proc/{}/task/{thread}/schedstat", process.pid))?;
        Some((
            thread,
            Duration::from_nanos(numbers.split(' ').nth(1)?.parse().ok()?),
        ))
    };
    process.threads.iter().filter_map(delay).collect()
}

/// The size of the files that are open for writing but no longer have a name, stdout aside.
pub fn unlinked_bytes(processes: &[ProcessSample]) -> u64 {
    let mut files = HashMap::new();
    for process in processes {
        let folder = path_in(process, "fd");
        for fd in numbers_in(&folder).into_iter().filter(|&fd| fd > 2) {
            let link = format!("{folder}/{fd}");
            let writable =
                || fs::symlink_metadata(&link).is_ok_and(|link| link.mode() & 0o200 != 0);
            if let Ok(file) = fs::metadata(&link)
                && file.is_file()
                && file.nlink() == 0
                && writable()
            {
                files.insert(file.ino(), file.blocks() * 512);
            }
        }
    }
    files.values().sum()
}

pub fn threads_on_machine() -> u64 {
    let count = || {
        read("/proc/loadavg".into())?
            .split(['/', ' '])
            .nth(4)?
            .parse()
            .ok()
    };
    count().unwrap_or(4096)
}
