//! What the judge and its helper say to each other, over one local socket.
//!
//! A message is two lengths, JSON and raw bytes, with file descriptors attached.
//! Both ends are the same binary, so the format has no version. Reads never run
//! ahead of a message, so the socket is readable exactly when one is waiting.

use std::ffi::{CString, OsString};
use std::io::{self, IoSlice, IoSliceMut, Read, Write};
use std::mem::MaybeUninit;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use rustix::io::retry_on_intr;
use rustix::net::{
    RecvAncillaryBuffer, RecvAncillaryMessage, RecvFlags, SendAncillaryBuffer,
    SendAncillaryMessage, SendFlags, recvmsg, sendmsg,
};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::outcome::Ending;
use super::view::ResolvedView;
use crate::base::model::{Limits, Usage};

/// How long a helper may take beyond its run before it is given up on.
const GRACE: Duration = Duration::from_secs(120);

#[derive(Serialize, Deserialize)]
pub enum Request {
    /// Comes once, first. The reply carries the scratch folder.
    Setup(Setup),
    /// Carries stdin, stdout and perhaps stderr. `None` repeats the last launch.
    Start(Option<Launch>),
    Kill,
}

#[derive(Serialize, Deserialize)]
pub struct Setup {
    pub resolved: ResolvedView,
    pub scratch: OsString,
    pub scratch_bytes: u64,
    pub other_user: Option<OtherUser>,
}

/// At `limits`, the user that root's programs run as.
#[derive(Clone, Serialize, Deserialize)]
pub struct OtherUser {
    pub id: u32,
    /// Holds the scratch folder and the program's files. The helper removes it when it ends.
    pub folder: OsString,
    pub cache_root: OsString,
}

#[derive(Serialize, Deserialize)]
pub struct Launch {
    pub argv: Vec<CString>,
    pub env: Vec<CString>,
    pub limits: Limits,
    pub wall: Duration,
    pub idle: Option<Duration>,
    pub core: Option<usize>,
    /// If given, the run is forked from this.
    pub server: Option<ServerLaunch>,
}

#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct ServerLaunch {
    /// The start of the run's own, which goes on with its arguments.
    pub argv: Vec<CString>,
    pub env: Vec<CString>,
}

#[derive(Serialize, Deserialize)]
pub enum Reply {
    Ready,
    /// The raw bytes are the captured stderr.
    Ended(RunResult),
    /// `execve` failed with this error number.
    NotExecuted(i32),
    /// A forked run could not be made, or might have ended otherwise in a new process.
    InDoubt,
    Failed(String),
}

#[derive(Serialize, Deserialize)]
pub struct RunResult {
    pub ending: Ending,
    pub usage: Usage,
    pub stderr_bytes: u64,
    pub scratch_pristine: bool,
}

pub struct Message<T> {
    pub body: T,
    pub blob: Vec<u8>,
    pub fds: Vec<OwnedFd>,
}

pub struct Channel(UnixStream);

impl Channel {
    pub fn new(socket: UnixStream) -> Self {
        Self(socket)
    }

    /// Makes `receive` fail once a reply is well overdue.
    pub fn set_timeout(&self, longest_run: Duration) -> io::Result<()> {
        let timeout = longest_run.saturating_add(GRACE);
        self.0
            .set_read_timeout((timeout.as_secs() < 1 << 24).then_some(timeout))
    }

    pub fn hang_up(&self) {
        _ = self.0.shutdown(std::net::Shutdown::Write);
    }

    /// Whether the other end closes within a second.
    pub fn closes_soon(&self) -> bool {
        let timed = self.0.set_read_timeout(Some(Duration::from_secs(1)));
        timed
            .and_then(|()| io::copy(&mut &self.0, &mut io::sink()))
            .is_ok()
    }

    pub fn send(&self, body: &impl Serialize, blob: &[u8], fds: &[BorrowedFd]) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(512 + blob.len());
        bytes.resize(8, 0);
        serde_json::to_writer(&mut bytes, body)?;
        let lengths = (bytes.len() as u64 - 8) << 32 | blob.len() as u64;
        bytes[..8].copy_from_slice(&lengths.to_ne_bytes());
        bytes.extend(blob);
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = SendAncillaryBuffer::new(&mut space);
        if !fds.is_empty() {
            control.push(SendAncillaryMessage::ScmRights(fds));
        }
        let sent = retry_on_intr(|| {
            sendmsg(
                &self.0,
                &[IoSlice::new(&bytes)],
                &mut control,
                SendFlags::empty(),
            )
        })?;
        (&self.0).write_all(&bytes[sent..])
    }

    pub fn receive<T: DeserializeOwned>(&self) -> io::Result<Message<T>> {
        #[cfg(target_os = "linux")]
        let flags = RecvFlags::CMSG_CLOEXEC;
        #[cfg(not(target_os = "linux"))]
        let flags = RecvFlags::empty();
        let mut lengths = [0; 8];
        let mut space = [MaybeUninit::uninit(); rustix::cmsg_space!(ScmRights(3))];
        let mut control = RecvAncillaryBuffer::new(&mut space);
        let got = retry_on_intr(|| {
            recvmsg(
                &self.0,
                &mut [IoSliceMut::new(&mut lengths)],
                &mut control,
                flags,
            )
        })?;
        if got.bytes == 0 {
            return Err(io::Error::new(
                io::ErrorKind::UnexpectedEof,
                "the process has ended",
            ));
        }
        let mut fds = Vec::new();
        for message in control.drain() {
            if let RecvAncillaryMessage::ScmRights(rights) = message {
                fds.extend(rights);
            }
        }
        #[cfg(not(target_os = "linux"))]
        fds.iter()
            .try_for_each(|fd| rustix::io::fcntl_setfd(fd, rustix::io::FdFlags::CLOEXEC))?;
        (&self.0).read_exact(&mut lengths[got.bytes..])?;
        let lengths = u64::from_ne_bytes(lengths);
        let json_length = (lengths >> 32) as usize;
        let mut bytes = vec![0; json_length + lengths as u32 as usize];
        (&self.0).read_exact(&mut bytes)?;
        let blob = bytes.split_off(json_length);
        Ok(Message {
            body: serde_json::from_slice(&bytes)?,
            blob,
            fds,
        })
    }
}

impl AsFd for Channel {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.0.as_fd()
    }
}
