//! What all sandboxes share: the level that this machine gives, and the folders to hide.
//!
//! The only sure probe is the real thing: on some systems a user namespace can
//! be made but not mounted in. The helper that passed is kept for the first
//! sandbox, so probing adds nothing to a command that goes on to run a program.

use std::collections::BTreeSet;
use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::helper::HELPER_FLAG;
use super::protocol::{Channel, Reply};
use super::system;
use crate::base::cache::Cache;
use crate::base::model::Isolation;
use crate::base::threads::lock;

#[derive(Clone, Debug)]
pub struct Probe {
    pub level: Isolation,
    /// Why the machine can't give a better level. `None` at the level that was asked for.
    pub why_not_better: Option<String>,
    /// Root fell back to `limits`, and can at least run programs as another user.
    pub other_user: bool,
}

/// What to do about hidden folders where only file modes can hide them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Secrecy {
    /// Nothing: the code is the user's own.
    #[default]
    AsTheyAre,
    /// Close them to other users.
    Closed,
    /// Also refuse to run a program that could still reach them.
    Required,
}

/// Helpers that were told to go. Nobody waits while the kernel takes their namespaces down.
type ExitingHelpers = Arc<Mutex<Vec<Child>>>;

pub struct Host {
    pub(super) cache: Cache,
    strongest: Isolation,
    probe: OnceLock<Probe>,
    spare: Mutex<Option<Connection>>,
    exiting: ExitingHelpers,
    hidden: Mutex<BTreeSet<PathBuf>>,
    secrecy: Mutex<Secrecy>,
}

impl Host {
    /// Uses the best level that the machine has, up to `strongest`.
    pub fn new(cache: Cache, strongest: Isolation) -> Self {
        Self {
            cache,
            strongest,
            probe: OnceLock::new(),
            spare: Mutex::default(),
            exiting: ExitingHelpers::default(),
            hidden: Mutex::default(),
            secrecy: Mutex::default(),
        }
    }

    /// The level that every sandbox has.
    pub fn level(&self) -> Isolation {
        self.probe().level
    }

    /// Tells apart all the ways of confining a program that let it read different things.
    pub fn strength(&self) -> &'static str {
        if self.probe().other_user && self.secrecy() == Secrecy::Required {
            "other user"
        } else {
            self.level().name()
        }
    }

    pub fn probe(&self) -> &Probe {
        self.probe.get_or_init(|| self.find_level())
    }

    fn find_level(&self) -> Probe {
        let mut level = Isolation::Limits;
        let mut reasons = Vec::new();
        for candidate in [Isolation::Full, Isolation::Reduced] {
            if candidate > self.strongest {
                continue;
            }
            match Connection::start(candidate, &self.exiting) {
                Ok(helper) => {
                    *lock(&self.spare) = Some(helper);
                    level = candidate;
                    break;
                }
                Err(error) => reasons.push(format!("`{candidate}` is not available: {error}")),
            }
        }
        Probe {
            level,
            other_user: level == Isolation::Limits
                && self.strongest > level
                && system::unused_id().is_some(),
            why_not_better: (!reasons.is_empty()).then(|| reasons.join("; ")),
        }
    }

    /// Keeps a folder of secrets from every sandbox made from now on, even if it
    /// lies under `/usr` or a toolchain.
    pub fn hide(&self, path: &Path) {
        if let Ok(path) = path.canonicalize() {
            lock(&self.hidden).insert(path);
        }
    }

    pub fn set_secrecy(&self, secrecy: Secrecy) {
        *lock(&self.secrecy) = secrecy;
    }

    pub(super) fn secrecy(&self) -> Secrecy {
        *lock(&self.secrecy)
    }

    pub(super) fn hidden(&self) -> BTreeSet<PathBuf> {
        lock(&self.hidden).clone()
    }

    pub(super) fn connect(&self) -> io::Result<Connection> {
        let level = self.level();
        let spare = lock(&self.spare).take();
        spare.map_or_else(|| Connection::start(level, &self.exiting), Ok)
    }
}

/// A helper that has shown it can give its level, and waits to be set up.
pub struct Connection {
    pub channel: Channel,
    pub level: Isolation,
    process: Option<Child>,
    exiting: ExitingHelpers,
}

impl Connection {
    fn start(level: Isolation, exiting: &ExitingHelpers) -> io::Result<Self> {
        let (ours, theirs) = UnixStream::pair()?;
        let process = Command::new(system::own_binary()?)
            .arg0("cairn")
            .args([HELPER_FLAG, &level.to_string()])
            .env_clear()
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        let helper = Self {
            channel: Channel::new(ours),
            level,
            process: Some(process),
            exiting: exiting.clone(),
        };
        helper.channel.set_timeout(Duration::ZERO)?;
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
        let mut exiting = lock(&self.exiting);
        exiting.extend(self.process.take());
        exiting.retain_mut(|process| matches!(process.try_wait(), Ok(None)));
    }
}
