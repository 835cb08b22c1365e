//! The organiser's hand on the clock, from the start to the final results.

use serde::Deserialize;

use super::Service;
use crate::base::model::Verdict;
use crate::base::text;
use crate::base::threads::lock;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::schedule::{Phase, Schedule, ScheduleChanges};
use crate::server::contest::scoreboard::SubmissionOutcome;
use crate::server::contest::{Clock, RequestError, RequestResult};

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum ClockChange {
    Start,
    Freeze,
    Extend {
        minutes: u16,
    },
    End,
    Finalise,
    /// Takes back the last `Extend`, or `Finalise`.
    Undo,
}

fn refuse<T>(words: impl Into<String>) -> RequestResult<T> {
    Err(RequestError::Conflict(words.into()))
}

impl Service<'_> {
    pub fn change_clock(&self, change: ClockChange) -> RequestResult<()> {
        self.access.organiser()?;
        let contest = self.contest;
        self.refuse_for_assignment(
            "Change `due` or `extensions` in its file, and start the server again.",
        )?;
        let _guard = lock(&contest.write_lock);
        let mut changes = contest.store.schedule_changes()?;
        match (change, self.access.phase()) {
            (ClockChange::Start, Phase::Before) => changes.start = Some(self.access.now),
            (ClockChange::Start, _) => return refuse("The contest has already started."),
            _ if contest.rules.clock == Clock::Personal => {
                return refuse("Each contestant has their own clock.");
            }
            (_, Phase::Running) => self.change_while_running(change, &mut changes)?,
            (_, Phase::Ended) => self.change_after_end(change, &mut changes)?,
            _ => return refuse("The contest has not started yet."),
        }
        contest.store.set_last_alive(self.access.now)?;
        Ok(contest.store.set_schedule_changes(&changes)?)
    }

    fn change_while_running(
        &self,
        change: ClockChange,
        changes: &mut ScheduleChanges,
    ) -> RequestResult<()> {
        let schedule = Schedule::new(&self.contest.rules, changes);
        let elapsed = self.access.elapsed().unwrap_or(0);
        match change {
            ClockChange::Freeze if schedule.frozen(elapsed) => {
                return refuse("It is already frozen.");
            }
            ClockChange::Freeze => changes.freeze_at = Some(elapsed),
            ClockChange::Extend { minutes } => {
                changes.extend(&schedule, elapsed, i64::from(minutes) * MINUTE)
            }
            ClockChange::Undo => match changes.undoable(&schedule, elapsed) {
                Some(added) => changes.undo_extension(&schedule, elapsed, added),
                None => return refuse("There are no added minutes that are still to come."),
            },
            ClockChange::End => changes.end(&schedule, elapsed),
            ClockChange::Start | ClockChange::Finalise => {
                return refuse("The contest is still running.");
            }
        }
        Ok(())
    }

    fn change_after_end(
        &self,
        change: ClockChange,
        changes: &mut ScheduleChanges,
    ) -> RequestResult<()> {
        let schedule = Schedule::new(&self.contest.rules, changes);
        match change {
            ClockChange::Extend { minutes } if schedule.interrupted => {
                let elapsed = self.access.elapsed().unwrap_or(0);
                changes.extend(&schedule, elapsed, i64::from(minutes) * MINUTE);
            }
            ClockChange::End if schedule.interrupted => changes.interrupted = None,
            ClockChange::Finalise => {
                self.refuse_early_reveal()?;
                self.refuse_early_finalising()?;
                changes.finalised.get_or_insert(self.access.now);
            }
            ClockChange::Undo if changes.finalised.is_some() => changes.finalised = None,
            _ => return refuse("The contest is over."),
        }
        Ok(())
    }

    /// The submissions that count, and whose outcome `is_meant`.
    fn count_outcomes(
        &self,
        is_meant: fn(Option<&SubmissionOutcome>) -> bool,
    ) -> RequestResult<usize> {
        let log = self.contest.store.log()?;
        let counted = log.values().filter(|it| {
            it.contest_ms.is_some() && self.contest.index_of_key(&it.problem).is_some()
        });
        Ok(counted.filter(|it| is_meant(it.outcome.as_ref())).count())
    }

    /// A reveal goes by the standings, so it waits until nothing is about to change them.
    pub(super) fn refuse_early_reveal(&self) -> RequestResult<()> {
        if self.access.schedule.interrupted {
            return refuse("The server was down at the end. Resume or end the contest first.");
        }
        match self.count_outcomes(|outcome| outcome.is_none())? {
            0 => Ok(()),
            waiting => refuse(format!(
                "Wait for the verdicts: {} still being judged.",
                text::count(waiting, "submission")
            )),
        }
    }

    fn refuse_early_finalising(&self) -> RequestResult<()> {
        if let Some(open) = self.contest.store.open_rejudge()? {
            return refuse(format!("Apply or discard rejudge {open} first."));
        }
        match self.count_outcomes(|it| it.is_some_and(|it| it.verdict == Verdict::JudgeError))? {
            0 => Ok(()),
            failed => refuse(format!(
                "{} met a judge error. Mend the cause, and rejudge first.",
                text::count(failed, "submission")
            )),
        }
    }

    pub(super) fn refuse_if_finalised(&self) -> RequestResult<()> {
        match self.contest.store.schedule_changes()?.finalised {
            Some(_) => refuse("The results are final. The organiser can reopen them."),
            None => Ok(()),
        }
    }
}
