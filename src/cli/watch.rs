//! `cairn judge --watch`: judges again on every save.
//!
//! It looks at the files a few times a second, which works with every editor's
//! way of saving and on network and container mounts, where change events don't.
//! Each run is a child process, so that an outdated one can be ended at once.

use std::io::IsTerminal;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use wait_timeout::ChildExt;

use super::app::{App, Exit};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::style;

const POLL_INTERVAL: Duration = Duration::from_millis(80);
/// How long an outdated run gets to clear its files.
const TIME_TO_EXIT: Duration = Duration::from_secs(2);
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

/// `look` describes the files as they are now, or gives `None` in the middle of a save.
pub fn run(app: &App, mut look: impl FnMut() -> Option<String>) -> Result<Exit> {
    let mut judged = look();
    let mut seen = judged.clone();
    let mut running = Some(start(app)?);
    loop {
        std::thread::sleep(POLL_INTERVAL);
        if running
            .take_if(|child| !matches!(child.try_wait(), Ok(None)))
            .is_some()
        {
            app.note(&style::paint(
                style::DIM,
                "watching for changes; Ctrl-C ends it",
            ));
        }
        let now = look();
        // A change counts once it has held still for one interval.
        if now.is_some() && now == seen && now != judged {
            if let Some(child) = &mut running {
                stop(child);
            }
            running = Some(start(app)?);
            judged.clone_from(&now);
        }
        seen = now;
    }
}

fn start(app: &App) -> Result<Child> {
    if std::io::stdout().is_terminal() && !app.json() {
        eprint!("{CLEAR_SCREEN}");
    }
    let arguments = std::env::args_os()
        .skip(1)
        .filter(|argument| argument != "--watch");
    std::env::current_exe()
        .and_then(|cairn| {
            Command::new(cairn)
                .args(arguments)
                .stdin(Stdio::null())
                .spawn()
        })
        .or_judge("start", "cairn")
}

fn stop(child: &mut Child) {
    _ = kill_process(Pid::from_child(child), Signal::TERM);
    if !matches!(child.wait_timeout(TIME_TO_EXIT), Ok(Some(_))) {
        _ = child.kill().and_then(|()| child.wait());
    }
}
