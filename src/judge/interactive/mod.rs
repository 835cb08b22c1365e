//! Judges one pass of an interactive test.
//!
//! A dialogue starts relayed, which gives a transcript. One that turns out long
//! starts again over direct pipes, so that the solution is not charged for the
//! relay. That choice never depends on how the dialogue was going.

mod dialogue;
mod pipes;
mod transcript;

use std::time::Duration;

use self::dialogue::{Dialogue, Patience, Wiring};
use super::CheckResult;
use super::checker_program::{Checker, Pass};
use super::runner::{Run, Runner};
use super::timeout_retry::Retries;
use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::base::text;
use crate::sandbox::Ending;

/// Relaying this many adds a few milliseconds to the solution's time.
const MOST_RELAYED_MESSAGES: u64 = 1000;
/// A dialogue that keeps going may last this many times the wall limit.
const TOTAL_FACTOR: u32 = 4;
/// A direct dialogue that failed within this time is run again for its transcript.
const WORTH_REPEATING: Duration = Duration::from_secs(2);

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
    let wall = solution.limits.wall();
    let mut attempts = Attempts {
        solution,
        interactor,
        pass,
        wiring: Wiring::Relayed {
            most_messages: MOST_RELAYED_MESSAGES,
        },
        patience: Patience {
            idle: wall,
            total: wall * TOTAL_FACTOR,
        },
        early_transcript: String::new(),
    };
    let dialogue = attempts.run_until_certain()?;
    let check = attempts.check(&dialogue)?;
    let mut transcript = dialogue.transcript;
    if attempts.wiring == Wiring::Direct && !check.verdict.is_accepted() {
        transcript = attempts.recover_transcript(&dialogue.solution, &check);
    }
    Ok(Interaction {
        run: dialogue.solution,
        check,
        transcript,
    })
}

struct Attempts<'a> {
    solution: &'a mut Runner,
    interactor: &'a mut Checker,
    pass: Pass<'a>,
    wiring: Wiring,
    patience: Patience,
    /// Of the relayed start of a dialogue that went on over direct pipes.
    early_transcript: String,
}

impl Attempts<'_> {
    fn run(&mut self) -> Result<Dialogue> {
        let dialogue = Dialogue::run(
            self.solution,
            self.interactor,
            self.pass,
            self.wiring,
            self.patience,
        )?;
        if !dialogue.cut_short {
            return Ok(dialogue);
        }
        self.early_transcript = dialogue.transcript;
        self.wiring = Wiring::Direct;
        self.run()
    }

    /// Runs it again while a timeout may be the machine's doing, or the interactor's.
    fn run_until_certain(&mut self) -> Result<Dialogue> {
        let run_lock = self.solution.run_lock.clone();
        let (dialogue, had_company) = run_lock.among_others(|| self.run());
        let mut dialogue = dialogue?;
        let Run { ending, usage, .. } = dialogue.solution;
        if ending == Ending::WallLimit && dialogue.interactor.usage.cpu > usage.wall / 4 {
            // The interactor's thinking time is not the solution's.
            let thinking_time = self.interactor.runner.limits.wall();
            self.patience.idle += thinking_time;
            self.patience.total += thinking_time;
            return run_lock.among_others(|| self.run()).0;
        }
        let mut retries = Retries::new(self.solution.limits, had_company);
        while !dialogue.interactor_failed_first
            && !self.solution.is_abandoned()
            && let Some(retry) = retries.after(dialogue.solution.ending, dialogue.solution.usage)
        {
            dialogue = retry.run(&run_lock, || self.run())?;
        }
        Ok(dialogue)
    }

    fn check(&mut self, dialogue: &Dialogue) -> Result<CheckResult> {
        let run = &dialogue.solution;
        let fault = run
            .fault
            .clone()
            .filter(|_| !dialogue.interactor_failed_first);
        let Some((verdict, mut message)) = fault else {
            return self.interactor.read_result(self.pass, &dialogue.interactor);
        };
        let waited = run.ending == Ending::WallLimit && run.usage.cpu <= self.solution.limits.cpu();
        if waited && run.usage.wall >= self.patience.total {
            let seconds = text::number(self.patience.total.as_secs_f64(), 1);
            message = format!("the dialogue was still going on after {seconds} s");
        } else if waited {
            message += "; is the output flushed after each line?";
        }
        Ok(CheckResult::failed(verdict, message))
    }

    /// The end of a direct dialogue that failed, from a relayed run that fails alike.
    /// That run decides nothing.
    fn recover_transcript(&mut self, failed: &Run, check: &CheckResult) -> String {
        if failed.usage.wall < WORTH_REPEATING && check.verdict != Verdict::TimeLimit {
            let limit_ms = self.solution.limits.cpu_ms;
            self.solution
                .set_time_limit(limit_ms * u64::from(TOTAL_FACTOR));
            self.wiring = Wiring::Relayed {
                most_messages: u64::MAX,
            };
            let run_lock = self.solution.run_lock.clone();
            let repeated = run_lock.among_others(|| self.run()).0;
            self.solution.set_time_limit(limit_ms);
            if let Ok(repeated) = repeated
                && self
                    .check(&repeated)
                    .is_ok_and(|again| again.verdict == check.verdict)
            {
                return repeated.transcript;
            }
        }
        format!(
            "{}\n… (the rest was too long to record)",
            self.early_transcript
        )
    }
}
