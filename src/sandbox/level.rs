//! Starts helpers, and finds the best level at which one starts.
//!
//! The only sure probe is the real thing: on some systems a user namespace can
//! be made but not mounted in. The helper that passed is kept for the first
//! sandbox, so probing adds nothing to a command that goes on to run a program.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use super::helper::HELPER_FLAG;
use super::system;
use super::wire::{Channel, Reply};
use crate::model::Isolation;

static CAP: OnceLock<Isolation> = OnceLock::new();
static SPARE: Mutex<Option<Connection>> = Mutex::new(None);
/// Helpers that were told to go. Nobody waits while the kernel takes their namespaces down.
static LEAVING: Mutex<Vec<Child>> = Mutex::new(Vec::new());

#[derive(Clone, Debug)]
pub struct Probe {
    pub level: Isolation,
    /// Why the machine can't give a better level. `None` at the level that was asked for.
    pub why_not_better: Option<String>,
}

/// Sets the strongest level to use. Call it before anything else here.
pub fn cap(level: Isolation) {
    _ = CAP.set(level);
}

/// The level that every sandbox of this process has.
pub fn probe() -> &'static Probe {
    static PROBE: OnceLock<Probe> = OnceLock::new();
    PROBE.get_or_init(|| {
        let cap = CAP.get().copied().unwrap_or(Isolation::Full);
        let mut reasons = Vec::new();
        let mut works = |level| match Connection::start(level) {
            Ok(helper) => {
                *SPARE.lock().unwrap_or_else(PoisonError::into_inner) = Some(helper);
                true
            }
            Err(error) => {
                reasons.push(format!("`{level}` is not available: {error}"));
                false
            }
        };
        let level =
            [Isolation::Full, Isolation::Reduced].into_iter().find(|&level| level <= cap && works(level));
        let why_not_better = (!reasons.is_empty()).then(|| reasons.join("; "));
        Probe { level: level.unwrap_or(Isolation::Limits), why_not_better }
    })
}

/// A helper that has shown it can give its level, and waits to be set up.
pub struct Connection {
    pub channel: Channel,
    level: Isolation,
    process: Option<Child>,
}

impl Connection {
    pub fn take(level: Isolation) -> io::Result<Self> {
        let spare = SPARE.lock().unwrap_or_else(PoisonError::into_inner).take();
        spare.map_or_else(|| Self::start(level), Ok)
    }

    fn start(level: Isolation) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(system::own_binary()?)
            .arg0("cairn")
            .args([HELPER_FLAG, &level.to_string()])
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let helper = Self { channel: Channel::new(ours), level, process: Some(process) };
        helper.channel.set_patience(Duration::ZERO)?;
        helper.ready()?;
        Ok(helper)
    }

    /// Waits for a step of the set-up, and gives the descriptors that came with it.
    pub fn ready(&self) -> io::Result<Vec<OwnedFd>> {
        let message = self.channel.receive()?;
        match message.body {
            Reply::Ready => Ok(message.fds),
            Reply::Failed(cause) => Err(io::Error::other(cause)),
            _ => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}

impl Drop for Connection {
    fn drop(&mut self) {
        self.channel.hang_up();
        // Such a helper ends at once, and the first process of a container may never collect it.
        if self.level != Isolation::Full
            && self.channel.closes_soon()
            && let Some(mut process) = self.process.take()
        {
            _ = process.wait();
        }
        let mut leaving = LEAVING.lock().unwrap_or_else(PoisonError::into_inner);
        leaving.extend(self.process.take());
        leaving.retain_mut(|process| matches!(process.try_wait(), Ok(None)));
    }
}
