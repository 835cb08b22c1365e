//! Runs a solution against an interactor once, and finds the side that failed first.
//!
//! "First" is a matter of cause, not of clocks. When a side stops, the other is
//! given a moment before it sees the end of its input. An interactor that
//! rejects in that moment has rejected what the solution wrote; one that rejects
//! only afterwards is reacting to the solution's crash.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::pipes::{DirectPipe, Pipe, Relay};
use super::transcript::Transcript;
use crate::base::diagnostic::{IoContext, Result};
use crate::judge::checker_program::{Checker, Pass};
use crate::judge::runner::{Run, Runner};
use crate::sandbox::{Command, Ending, POLL_INTERVAL};

const GRACE: Duration = Duration::from_millis(250);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wiring {
    /// Through the judge, which gives up after this many messages.
    Relayed {
        most_messages: u64,
    },
    Direct,
}

#[derive(Clone, Copy)]
pub struct Patience {
    /// How long the solution may wait or sleep at a stretch.
    pub idle: Duration,
    /// How long the whole dialogue may last.
    pub total: Duration,
}

pub struct Dialogue {
    pub solution: Run,
    pub interactor: Run,
    pub interactor_failed_first: bool,
    /// Whether it was stopped for having too many messages, so that it decides nothing.
    pub cut_short: bool,
    pub transcript: String,
}

/// One of the two programs, with the pipe that carries what it writes.
struct Side {
    output: Box<dyn Pipe>,
    run: Option<Run>,
    /// When the other side had read all that this one will ever write.
    silent_since: Option<Instant>,
    /// Whether the other side has been shown the end of its input.
    hung_up: bool,
}

impl Side {
    fn new(output: Box<dyn Pipe>) -> Self {
        Self {
            output,
            run: None,
            silent_since: None,
            hung_up: false,
        }
    }

    fn end(&mut self, run: Run, other: &mut Self) {
        self.run = Some(run);
        self.output.writer_ended();
        other.output.reader_ended();
    }

    /// Hangs up at once if this side ended well, else after a moment.
    fn hang_up_when_due(&mut self, ended_well: bool) {
        if self.hung_up || !self.output.is_drained() {
            return;
        }
        if self.silent_since.is_none() && self.output.unread() == 0 {
            self.silent_since = Some(Instant::now());
        }
        if ended_well
            || self
                .silent_since
                .is_some_and(|since| since.elapsed() > GRACE)
        {
            self.output.close();
            self.hung_up = true;
        }
    }
}

impl Dialogue {
    pub fn run(
        solution: &mut Runner,
        interactor: &mut Checker,
        pass: Pass,
        wiring: Wiring,
        patience: Patience,
    ) -> Result<Self> {
        let reserved = match wiring {
            Wiring::Direct => solution.cores.reserve(),
            Wiring::Relayed { .. } => None,
        };
        let core = reserved.as_ref().map(|core| core.number);
        let [mut solution_side, mut interactor_side] =
            start(solution, interactor, pass, wiring, patience, core)?;
        let mut transcript = Transcript::default();
        let mut buffer = vec![0; 1 << 16];
        let mut messages = 0;
        let mut interactor_failed_first = false;
        let mut cut_short = false;
        while solution_side.run.is_none() || interactor_side.run.is_none() {
            let [solution_ended, interactor_ended] = wait([
                (&solution_side, solution),
                (&interactor_side, &interactor.runner),
            ]);
            for side in [&mut solution_side, &mut interactor_side] {
                if side.output.pump(&mut buffer, &mut transcript) {
                    messages += 1;
                }
            }
            if solution_ended {
                solution_side.end(finish(solution)?, &mut interactor_side);
            }
            if interactor_ended {
                let run = finish(&mut interactor.runner)?;
                if interactor.ended_badly(&run) {
                    interactor_failed_first = !solution_side.hung_up;
                    if solution_side.run.is_none() {
                        let stopped = stop(solution)?;
                        interactor_failed_first |=
                            stopped.ending == Ending::Signalled(libc::SIGKILL);
                        solution_side.end(stopped, &mut interactor_side);
                    }
                }
                interactor_side.end(run, &mut solution_side);
            }
            // As on other judges, a solution that only closes its output is judged by how it then ends.
            let solution_ending = solution_side
                .run
                .as_ref()
                .map(|run| (run.ending, run.fault.is_none()));
            if let Some((ending, ended_well)) = solution_ending {
                solution_side.hang_up_when_due(ended_well);
                // After a wait that long, the interactor has had its moment.
                if ending == Ending::WallLimit || (solution_side.hung_up && !ended_well) {
                    break;
                }
            }
            interactor_side.hang_up_when_due(interactor_side.run.is_some());
            let both_running = solution_side.run.is_none() && interactor_side.run.is_none();
            cut_short = both_running
                && matches!(wiring, Wiring::Relayed { most_messages } if messages > most_messages);
            if cut_short || solution.is_abandoned() {
                break;
            }
        }
        Ok(Self {
            solution: solution_side.run.map_or_else(|| stop(solution), Ok)?,
            interactor: interactor_side
                .run
                .map_or_else(|| stop(&mut interactor.runner), Ok)?,
            interactor_failed_first,
            cut_short,
            transcript: transcript.render(),
        })
    }
}

fn start(
    solution: &mut Runner,
    interactor: &mut Checker,
    pass: Pass,
    wiring: Wiring,
    patience: Patience,
    core: Option<usize>,
) -> Result<[Side; 2]> {
    let open = || match wiring {
        Wiring::Relayed { .. } => Ok((Relay::open(b'>')?, Relay::open(b'<')?)),
        Wiring::Direct => Ok((DirectPipe::open(true)?, DirectPipe::open(false)?)),
    };
    let ((from_solution, to_interactor), (from_interactor, to_solution)) =
        open().or_judge("make a pipe for", &pass.test.name)?;

    interactor
        .folder
        .fill(pass, &mut interactor.runner.sandbox)?;
    if let Some(files) = &pass.test.files {
        solution.sandbox.put_tree("", files)?;
    }
    let command = Command {
        wall: patience.total + interactor.runner.limits.wall(),
        core,
        ..interactor.runner.command(&interactor.arguments(pass.test))
    };
    let (stdin, stdout) = (to_interactor.reader.as_fd(), to_solution.writer.as_fd());
    interactor.runner.sandbox.start(&command, stdin, stdout)?;
    let command = Command {
        wall: patience.total,
        idle: Some(patience.idle),
        core,
        ..solution.command(&pass.test.args)
    };
    let (stdin, stdout) = (to_solution.reader.as_fd(), to_interactor.writer.as_fd());
    solution.sandbox.start(&command, stdin, stdout)?;
    Ok([Side::new(from_solution), Side::new(from_interactor)])
}

/// Waits briefly for something to happen, and says which programs have ended.
fn wait(sides: [(&Side, &Runner); 2]) -> [bool; 2] {
    let mut watched = Vec::with_capacity(6);
    let slots = sides.map(|(side, runner)| {
        watched.extend(side.output.waits_for());
        side.run.is_none().then(|| {
            watched.push(PollFd::new(&runner.sandbox, PollFlags::IN));
            watched.len() - 1
        })
    });
    // An interrupted wait reports nothing, and the caller comes round again.
    _ = poll(&mut watched, Some(&POLL_INTERVAL));
    slots.map(|slot| slot.is_some_and(|slot| !watched[slot].revents().is_empty()))
}

fn finish(runner: &mut Runner) -> Result<Run> {
    let outcome = runner.sandbox.wait()?;
    Ok(runner.assess(outcome.ending, outcome.usage, outcome.stderr))
}

fn stop(runner: &mut Runner) -> Result<Run> {
    runner.sandbox.kill()?;
    finish(runner)
}
