//! The helper process: confines itself, then serves runs until the judge hangs up.
//!
//! It has one thread, an empty environment and a session of its own. Ctrl-C
//! therefore reaches only the judge, and the helper is still there to end the
//! program when the socket closes.

#[cfg(target_os = "linux")]
mod fork_server;
mod meter;
mod watch;

use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;

use rustix::fs::Mode;

use self::watch::Helper;
pub(super) use self::watch::wall_ceiling;
use super::protocol::{Channel, Launch, Reply, Request};
use super::{child, system};
use crate::base::model::Isolation;

pub(super) const HELPER_FLAG: &str = "--sandbox-helper";

/// Never returns if this process was started as a sandbox's helper.
pub fn become_helper_if_asked() {
    let mut args = std::env::args_os().skip(1);
    if args.next().is_some_and(|flag| flag == HELPER_FLAG)
        && let Some(level) = args
            .next()
            .and_then(|level| Isolation::named(level.to_str()?))
    {
        system::close_inherited_files();
        let Ok(socket) = io::stdin().as_fd().try_clone_to_owned() else {
            std::process::exit(1)
        };
        let channel = Channel::new(socket.into());
        if let Err(error) = serve(&channel, level) {
            _ = channel.send(&Reply::Failed(error.to_string()), &[], &[]);
        }
        std::process::exit(0);
    }
}

fn serve(channel: &Channel, level: Isolation) -> io::Result<()> {
    _ = rustix::process::setsid();
    rustix::process::umask(Mode::from_raw_mode(0o022));
    child::reset_signals();
    let isolation = system::IsolationSetup::begin(level)?;
    channel.send(&Reply::Ready, &[], &[])?;

    let Request::Setup(setup) = channel.receive()?.body else {
        return Err(io::ErrorKind::InvalidData.into());
    };
    let (sigchld_reader, sigchld_writer) = UnixStream::pair()?;
    sigchld_reader.set_nonblocking(true)?;
    signal_hook::low_level::pipe::register(libc::SIGCHLD, sigchld_writer)?;
    child::set_lasting_limits();
    let (confinement, scratch) = isolation.finish(&setup)?;
    channel.send(&Reply::Ready, &[], &[scratch.as_fd()])?;

    let helper = Helper {
        channel,
        level,
        confinement,
        scratch,
        scratch_bytes: setup.scratch_bytes,
        sigchld_reader,
        helper_peak: meter::HelperPeak::default(),
    };
    let mut last: Option<Launch> = None;
    #[cfg(target_os = "linux")]
    let mut server = None;
    loop {
        let message = channel.receive()?;
        // A kill that comes after the end of its run has nothing left to do.
        let Request::Start(launch) = message.body else {
            continue;
        };
        last = launch.or(last);
        let launch = last.as_ref().ok_or(io::ErrorKind::InvalidData)?;
        #[cfg(target_os = "linux")]
        if launch.server.is_some() {
            let (reply, blob) = fork_server::run(&helper, &mut server, launch, message.fds);
            channel.send(&reply, &blob, &[])?;
            continue;
        } else {
            // A run in a new process has the sandbox to itself.
            server = None;
        }
        let (reply, blob) = watch::run(&helper, launch, message.fds)
            .unwrap_or_else(|error| (Reply::Failed(error.to_string()), Vec::new()));
        channel.send(&reply, &blob, &[])?;
    }
}
