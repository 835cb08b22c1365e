//! Runs a solution against an interactor, and blames the side that failed first.
//!
//! "First" is a matter of cause, not of clocks. When a side stops, the other is
//! given a moment before it sees the end of its input. An interactor that
//! rejects in that moment has rejected what the solution wrote; one that rejects
//! only afterwards is reacting to the solution's crash.

use std::os::fd::AsFd;
use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, poll};

use super::checker_program::{Checker, Pass};
use super::relay::{Relay, Transcript};
use super::runner::{POLL_INTERVAL, Run, Runner};
use super::{CheckResult, timeout_retry};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Verdict;
use crate::sandbox::{Command, Ending};

const GRACE: Duration = Duration::from_millis(250);
/// Only pauses this long count as waiting, so that many quick exchanges cost nothing.
const PAUSE: Duration = Duration::from_millis(100);
/// An exchange that never pauses may last this many times as long as one that does.
const BUSY_FACTOR: u32 = 4;

pub struct Interaction {
    pub run: Run,
    pub check: CheckResult,
    pub transcript: String,
}

pub fn interact(
    solution: &mut Runner,
    interactor: &mut Checker,
    pass: Pass,
) -> Result<Interaction> {
    let run_lock = solution.run_lock.clone();
    let idle_limit = solution.limits.wall();
    let (dialogue, had_company) =
        run_lock.among_others(|| Dialogue::run(solution, interactor, pass, idle_limit));
    let mut dialogue = dialogue?;
    let doubtful = timeout_retry::is_doubtful(
        dialogue.solution.ending,
        dialogue.solution.usage,
        solution.limits.cpu(),
        had_company,
    );
    if doubtful && !dialogue.interactor_failed_first && !solution.is_abandoned() {
        // The interactor's thinking time is not the solution's idleness.
        let thinking = dialogue.interactor.usage.cpu > dialogue.solution.usage.wall / 4;
        let idle_limit = if thinking {
            idle_limit + interactor.runner.limits.wall()
        } else {
            idle_limit
        };
        dialogue = run_lock.alone(|| Dialogue::run(solution, interactor, pass, idle_limit))?;
    }
    let check = match dialogue.solution.fault.clone() {
        Some((verdict, mut message)) if !dialogue.interactor_failed_first => {
            if verdict == Verdict::TimeLimit && dialogue.solution.ending == Ending::WallLimit {
                message += "; is the output flushed after each line?";
            }
            CheckResult::failed(verdict, message)
        }
        _ => interactor.read_result(pass, &dialogue.interactor)?,
    };
    Ok(Interaction {
        run: dialogue.solution,
        check,
        transcript: dialogue.transcript,
    })
}

struct Dialogue {
    solution: Run,
    interactor: Run,
    interactor_failed_first: bool,
    transcript: String,
}

/// One of the two programs, with the relay that carries what it writes.
struct Side {
    output: Relay,
    run: Option<Run>,
    /// When the other side had read all that this one will ever say.
    silent_since: Option<Instant>,
    /// Whether the other side has been shown the end of its input.
    hung_up: bool,
}

impl Side {
    fn new(output: Relay) -> Self {
        Self {
            output,
            run: None,
            silent_since: None,
            hung_up: false,
        }
    }

    /// Hangs up at once if this side ended well, else after a moment.
    fn hang_up_when_due(&mut self, ended_well: bool) {
        if self.hung_up || !self.output.is_drained() {
            return;
        }
        if self.silent_since.is_none() && self.output.is_read_out() {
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
    /// Lets the two talk until both have ended, or have paused for `idle_limit` in all.
    fn run(
        solution: &mut Runner,
        interactor: &mut Checker,
        pass: Pass,
        idle_limit: Duration,
    ) -> Result<Self> {
        let [mut solution_side, mut interactor_side] =
            start(solution, interactor, pass, idle_limit * BUSY_FACTOR)?;
        let (mut transcript, mut buffer) = (Transcript::default(), vec![0; 1 << 16]);
        let (mut last_word, mut paused) = (Instant::now(), Duration::ZERO);
        let (mut interactor_failed_first, mut stalled) = (false, false);
        while solution_side.run.is_none() || interactor_side.run.is_none() {
            let [solution_ended, interactor_ended] = wait([
                (&solution_side, solution),
                (&interactor_side, &interactor.runner),
            ]);
            if solution_side.output.pump(&mut buffer, &mut transcript)
                | interactor_side.output.pump(&mut buffer, &mut transcript)
            {
                let pause = last_word.elapsed();
                if pause > PAUSE {
                    paused += pause;
                }
                last_word = Instant::now();
            }
            if solution_ended {
                solution_side.run = Some(finish(solution)?);
            }
            if interactor_ended {
                let run = interactor_side.run.insert(finish(&mut interactor.runner)?);
                if interactor.ended_badly(run) {
                    interactor_failed_first = !solution_side.hung_up;
                    if solution_side.run.is_none() {
                        solution_side.run = Some(stop(solution)?);
                        interactor_failed_first |=
                            solution_side.run.as_ref().is_some_and(was_stopped);
                    }
                }
            }
            // As on other judges, a solution that only closes its output is judged by how it then ends.
            if let Some(ended_well) = solution_side.run.as_ref().map(|run| run.fault.is_none()) {
                solution_side.hang_up_when_due(ended_well);
            }
            interactor_side.hang_up_when_due(interactor_side.run.is_some());
            let crashed_first = solution_side.hung_up
                && solution_side
                    .run
                    .as_ref()
                    .is_some_and(|run| run.fault.is_some());
            stalled = solution_side.run.is_none() && paused + last_word.elapsed() > idle_limit;
            if stalled || solution.is_abandoned() || crashed_first {
                break;
            }
        }
        let mut run = solution_side.run.map_or_else(|| stop(solution), Ok)?;
        if stalled && was_stopped(&run) {
            run = solution.assess(Ending::WallLimit, run.usage, run.stderr);
        }
        let interactor = interactor_side
            .run
            .map_or_else(|| stop(&mut interactor.runner), Ok)?;
        Ok(Self {
            solution: run,
            interactor,
            interactor_failed_first,
            transcript: transcript.render(),
        })
    }
}

fn start(
    solution: &mut Runner,
    interactor: &mut Checker,
    pass: Pass,
    wall: Duration,
) -> Result<[Side; 2]> {
    let relay = |check| Relay::new(check).or_judge("make a pipe for", &pass.test.name);
    let (from_solution, solution_writes, interactor_reads) = relay(b'>')?;
    let (from_interactor, interactor_writes, solution_reads) = relay(b'<')?;

    let interactor_wall = wall + interactor.runner.limits.wall();
    let command = Command {
        wall: interactor_wall,
        ..interactor.runner.command(&interactor.arguments(pass.test))
    };
    pass.put_files(&mut interactor.runner.sandbox)?;
    if let Some(files) = &pass.test.files {
        solution.sandbox.put_tree("", files)?;
    }
    interactor.runner.sandbox.start(
        &command,
        interactor_reads.as_fd(),
        interactor_writes.as_fd(),
    )?;
    let command = Command {
        wall,
        ..solution.command(&pass.test.args)
    };
    solution
        .sandbox
        .start(&command, solution_reads.as_fd(), solution_writes.as_fd())?;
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

fn was_stopped(run: &Run) -> bool {
    run.ending == Ending::Signalled(libc::SIGKILL)
}
