//! When a contest starts, freezes and ends. All times are milliseconds.
//!
//! The organiser's changes are kept apart from the file's rules, and none of
//! them can show a result that was hidden or hide one that was shown.

use serde::Serialize;

use super::clock::YEAR;
use super::rules::ContestRules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Phase {
    Practice,
    Before,
    /// A personal clock that its owner may start.
    Ready,
    Running,
    Ended,
}

/// What the organiser has changed while the server ran.
#[derive(Clone, Copy, Debug, Default)]
pub struct ScheduleChanges {
    pub start: Option<i64>,
    pub length: Option<i64>,
    pub freeze_at: Option<i64>,
    pub thawed: bool,
    pub thawed_at: Option<i64>,
    /// The length that was added last, while that can be undone.
    pub added: Option<i64>,
    /// When the server went down, if it stayed down past the end and the organiser has yet to act.
    pub interrupted: Option<i64>,
    /// When the organiser declared the results final.
    pub finalised: Option<i64>,
}

/// The rules with the organiser's changes applied.
#[derive(Clone, Copy, Debug)]
pub struct Schedule {
    pub start: Option<i64>,
    pub length: i64,
    /// The contest time from which results are hidden, until all are revealed.
    pub freeze_at: Option<i64>,
    /// Whether the end fell in an outage, so that the contest may yet go on.
    pub interrupted: bool,
}

impl Schedule {
    pub fn new(rules: &ContestRules, changes: &ScheduleChanges) -> Self {
        let length = changes.length.unwrap_or(rules.duration_ms);
        let freeze_at = changes.freeze_at.unwrap_or(length - rules.freeze_ms);
        Self {
            start: changes.start.or(rules.start),
            length,
            freeze_at: (freeze_at < length && !changes.thawed).then_some(freeze_at),
            interrupted: changes.interrupted.is_some(),
        }
    }

    /// The moment of the end, once the start is settled.
    pub fn end(&self) -> Option<i64> {
        Some(self.start? + self.length)
    }

    pub fn frozen(&self, elapsed: i64) -> bool {
        self.freeze_at.is_some_and(|at| elapsed >= at)
    }
}

impl ScheduleChanges {
    /// Ends the contest. If it had not frozen yet, it never does.
    pub fn end(&mut self, schedule: &Schedule, elapsed: i64) {
        self.freeze_at = schedule.freeze_at.or(Some(schedule.length));
        self.length = Some(elapsed);
    }

    /// Adds time, to the end or else to now. A freeze that has begun stays where it is; one to
    /// come moves with the end.
    pub fn extend(&mut self, schedule: &Schedule, elapsed: i64, extra: i64) {
        if schedule.frozen(elapsed) {
            self.freeze_at = schedule.freeze_at;
        }
        let length = (schedule.length.max(elapsed) + extra).min(YEAR);
        self.length = Some(length);
        self.added = Some(length - schedule.length);
        self.interrupted = None;
    }

    /// The addition that could be taken back without ending the contest.
    pub fn undoable(&self, schedule: &Schedule, elapsed: i64) -> Option<i64> {
        self.added.filter(|added| elapsed < schedule.length - added)
    }

    /// Takes `added` back. A freeze that would then lie in the past begins now.
    pub fn undo_extension(&mut self, schedule: &Schedule, elapsed: i64, added: i64) {
        if let Some(at) = schedule.freeze_at.filter(|at| at - added < elapsed) {
            self.freeze_at = Some(at.min(elapsed));
        }
        self.length = Some(schedule.length - added);
        self.added = None;
    }

    pub fn thaw(&mut self, now: i64) {
        self.thawed = true;
        self.thawed_at = Some(now);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn changing_the_end_neither_lifts_a_freeze_nor_backdates_one() {
        let rules = ContestRules {
            duration_ms: 100,
            freeze_ms: 30,
            ..ContestRules::default()
        };
        let freeze_after = |change: &dyn Fn(&mut ScheduleChanges, &Schedule)| {
            let mut changes = ScheduleChanges::default();
            change(
                &mut changes,
                &Schedule::new(&rules, &ScheduleChanges::default()),
            );
            Schedule::new(&rules, &changes).freeze_at
        };
        assert_eq!(
            freeze_after(&|changes, schedule| changes.extend(schedule, 80, 50)),
            Some(70)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.extend(schedule, 60, 50)),
            Some(120)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.end(schedule, 80)),
            Some(70)
        );
        assert_eq!(
            freeze_after(&|changes, schedule| changes.end(schedule, 60)),
            None
        );
        for (elapsed, freeze_at) in [(65, 70), (90, 90), (99, 99)] {
            let undo = |changes: &mut ScheduleChanges, schedule: &Schedule| {
                changes.extend(schedule, 60, 50);
                changes.undo_extension(&Schedule::new(&rules, changes), elapsed, 50);
            };
            assert_eq!(freeze_after(&undo), Some(freeze_at));
        }
    }
}
