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
use super::runner::{GLANCE, Run, Runner};
use super::{CheckResult, timeout_retry};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Verdict;
use crate::sandbox::{Command, Ending};

const MOMENT: Duration = Duration::from_millis(250);
/// Only pauses this long count as waiting, so that many quick exchanges cost nothing.
const PAUSE: Duration = Duration::from_millis(100);
/// An exchange that never pauses may last this many times as long as one that does.
const LIVELY: u32 = 4;

pub struct Conversation {
    pub run: Run,
    pub mark: CheckResult,
    pub transcript: String,
}

pub fn converse(
    solution: &mut Runner,
    interactor: &mut Checker,
    pass: Pass,
) -> Result<Conversation> {
    let run_lock = solution.run_lock.clone();
    let patience = solution.limits.wall();
    let (talk, had_company) =
        run_lock.among_others(|| Talk::hold(solution, interactor, pass, patience));
    let mut talk = talk?;
    let doubtful = timeout_retry::is_doubtful(
        talk.solution.ending,
        talk.solution.usage,
        solution.limits.cpu(),
        had_company,
    );
    if doubtful && !talk.interactor_failed_first && !solution.is_abandoned() {
        // The interactor's thinking time is not the solution's idleness.
        let thinking = talk.interactor.usage.cpu > talk.solution.usage.wall / 4;
        let patience = if thinking {
            patience + interactor.runner.limits.wall()
        } else {
            patience
        };
        talk = run_lock.alone(|| Talk::hold(solution, interactor, pass, patience))?;
    }
    let mark = match talk.solution.fault.clone() {
        Some((verdict, mut message)) if !talk.interactor_failed_first => {
            if verdict == Verdict::TimeLimit && talk.solution.ending == Ending::WallLimit {
                message += "; is the output flushed after each line?";
            }
            CheckResult::failed(verdict, message)
        }
        _ => interactor.read_result(pass, &talk.interactor)?,
    };
    Ok(Conversation {
        run: talk.solution,
        mark,
        transcript: talk.transcript,
    })
}

struct Talk {
    solution: Run,
    interactor: Run,
    interactor_failed_first: bool,
    transcript: String,
}

/// One of the two programs, with the relay that carries what it says.
struct Side {
    says: Relay,
    run: Option<Run>,
    /// When the other side had read all that this one will ever say.
    silent_since: Option<Instant>,
    /// Whether the other side has been shown the end of its input.
    hung_up: bool,
}

impl Side {
    fn new(says: Relay) -> Self {
        Self {
            says,
            run: None,
            silent_since: None,
            hung_up: false,
        }
    }

    /// Hangs up at once if this side ended well, else after a moment.
    fn hang_up_when_due(&mut self, ended_well: bool) {
        if self.hung_up || !self.says.is_spent() {
            return;
        }
        if self.silent_since.is_none() && self.says.is_read_out() {
            self.silent_since = Some(Instant::now());
        }
        if ended_well
            || self
                .silent_since
                .is_some_and(|since| since.elapsed() > MOMENT)
        {
            self.says.close();
            self.hung_up = true;
        }
    }
}

impl Talk {
    /// Lets the two talk until both have ended, or have paused for `patience` in all.
    fn hold(
        solution: &mut Runner,
        interactor: &mut Checker,
        pass: Pass,
        patience: Duration,
    ) -> Result<Self> {
        let [mut player, mut referee] = start(solution, interactor, pass, patience * LIVELY)?;
        let (mut transcript, mut buffer) = (Transcript::default(), vec![0; 1 << 16]);
        let (mut last_word, mut paused) = (Instant::now(), Duration::ZERO);
        let (mut interactor_failed_first, mut stalled) = (false, false);
        while player.run.is_none() || referee.run.is_none() {
            let [player_ended, referee_ended] =
                wait([(&player, solution), (&referee, &interactor.runner)]);
            if player.says.pump(&mut buffer, &mut transcript)
                | referee.says.pump(&mut buffer, &mut transcript)
            {
                paused += Some(last_word.elapsed())
                    .filter(|&pause| pause > PAUSE)
                    .unwrap_or_default();
                last_word = Instant::now();
            }
            if player_ended {
                player.run = Some(finish(solution)?);
            }
            if referee_ended {
                let run = referee.run.insert(finish(&mut interactor.runner)?);
                if interactor.ended_badly(run) {
                    interactor_failed_first = !player.hung_up;
                    if player.run.is_none() {
                        player.run = Some(stop(solution)?);
                        interactor_failed_first |= player.run.as_ref().is_some_and(was_stopped);
                    }
                }
            }
            // As on other judges, a solution that only closes its output is judged by how it then ends.
            if let Some(ended_well) = player.run.as_ref().map(|run| run.fault.is_none()) {
                player.hang_up_when_due(ended_well);
            }
            referee.hang_up_when_due(referee.run.is_some());
            let crashed_first =
                player.hung_up && player.run.as_ref().is_some_and(|run| run.fault.is_some());
            stalled = player.run.is_none() && paused + last_word.elapsed() > patience;
            if stalled || solution.is_abandoned() || crashed_first {
                break;
            }
        }
        let mut run = player.run.map_or_else(|| stop(solution), Ok)?;
        if stalled && was_stopped(&run) {
            run = solution.assess(Ending::WallLimit, run.usage, run.stderr);
        }
        let interactor = referee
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
    let relay = |mark| Relay::new(mark).or_judge("make a pipe for", &pass.test.name);
    let (player_says, player_writes, referee_reads) = relay(b'>')?;
    let (referee_says, referee_writes, player_reads) = relay(b'<')?;

    let referee_wall = wall + interactor.runner.limits.wall();
    let command = Command {
        wall: referee_wall,
        ..interactor.runner.command(&interactor.arguments(pass.test))
    };
    pass.put_files(&mut interactor.runner.sandbox)?;
    if let Some(files) = &pass.test.files {
        solution.sandbox.put_tree("", files)?;
    }
    interactor
        .runner
        .sandbox
        .start(&command, referee_reads.as_fd(), referee_writes.as_fd())?;
    let command = Command {
        wall,
        ..solution.command(&pass.test.args)
    };
    solution
        .sandbox
        .start(&command, player_reads.as_fd(), player_writes.as_fd())?;
    Ok([Side::new(player_says), Side::new(referee_says)])
}

/// Waits briefly for something to happen, and says which programs have ended.
fn wait(sides: [(&Side, &Runner); 2]) -> [bool; 2] {
    let mut watched = Vec::with_capacity(6);
    let slots = sides.map(|(side, runner)| {
        watched.extend(side.says.waits_for());
        side.run.is_none().then(|| {
            watched.push(PollFd::new(&runner.sandbox, PollFlags::IN));
            watched.len() - 1
        })
    });
    // An interrupted wait reports nothing, and the caller comes round again.
    _ = poll(&mut watched, Some(&GLANCE));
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
