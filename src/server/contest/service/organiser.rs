//! The organiser's controls: the clock, joining and the accounts.

use serde::{Deserialize, Serialize};

use super::Service;
use crate::base::diagnostic::IoContext;
use crate::base::model::Verdict;
use crate::base::threads::lock;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::schedule::{Phase, Schedule};
use crate::server::contest::store::Rejudge;
use crate::server::contest::{Clock, RequestError, RequestResult, back_up};
use crate::testset::GeneratorVersion;

#[derive(Debug, Serialize)]
pub struct Dashboard {
    /// `None` while joining is closed.
    pub join_code: Option<String>,
    /// In decimal, since JSON readers may round a 64-bit number.
    pub seed: String,
    pub generator: u32,
    pub waiting: usize,
    pub judging: usize,
    pub submissions: usize,
    pub judge_errors: usize,
    pub contestants: Vec<Contestant>,
    pub rejudges: Vec<Rejudge>,
}

#[derive(Debug, Serialize)]
pub struct Contestant {
    pub id: i64,
    pub name: String,
    pub suspended: bool,
    pub started: Option<i64>,
    /// For an assignment, what they log in with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// For an assignment, their own deadline, if they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<i64>,
}

#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(tag = "action", rename_all = "lowercase")]
pub enum ClockChange {
    Start,
    Freeze,
    Extend { minutes: u16 },
    End,
}

impl Service<'_> {
    pub fn dashboard(&self) -> RequestResult<Dashboard> {
        self.access.organiser()?;
        let contest = self.contest;
        let log = contest.store.log()?;
        let outcomes = log.values().filter_map(|it| it.outcome.as_ref());
        let people = contest
            .store
            .users()?
            .into_iter()
            .filter(|user| !user.organiser);
        let course = contest.rules.course.as_ref();
        let extension = |login: &str| {
            let deadline = course?.deadline(Some(login), self.access.now);
            deadline.due.filter(|_| deadline.extended)
        };
        Ok(Dashboard {
            join_code: contest.join_code()?,
            seed: contest.prepared.seed.unwrap_or_default().to_string(),
            generator: contest
                .prepared
                .generator
                .unwrap_or(GeneratorVersion::NEWEST)
                .number(),
            waiting: contest.pending.waiting(),
            judging: contest.pending.running(),
            submissions: log.len(),
            judge_errors: outcomes
                .filter(|outcome| outcome.verdict == Verdict::JudgeError)
                .count(),
            contestants: people
                .map(|it| Contestant {
                    id: it.id,
                    name: it.name,
                    suspended: it.suspended,
                    started: it.started,
                    extension: extension(&it.login),
                    login: course.map(|_| it.login),
                })
                .collect(),
            rejudges: contest.store.rejudges()?,
        })
    }

    pub fn change_clock(&self, change: ClockChange) -> RequestResult<()> {
        self.access.organiser()?;
        let contest = self.contest;
        self.refuse_for_assignment(
            "Change `due` or `extensions` in its file, and start the server again.",
        )?;
        let _guard = lock(&contest.write_lock);
        let mut changes = contest.store.schedule_changes()?;
        let schedule = Schedule::new(&contest.rules, &changes);
        let elapsed = self.access.elapsed().unwrap_or(0);
        let refuse = |words: &str| Err(RequestError::Conflict(words.into()));
        match (change, self.access.phase()) {
            (ClockChange::Start, Phase::Before) => changes.start = Some(self.access.now),
            (ClockChange::Start, _) => return refuse("The contest has already started."),
            _ if contest.rules.clock == Clock::Personal => {
                return refuse("Each contestant has their own clock.");
            }
            (_, Phase::Ended) => return refuse("The contest is over."),
            (_, phase) if phase != Phase::Running => {
                return refuse("The contest has not started yet.");
            }
            (ClockChange::Freeze, _) if schedule.frozen(elapsed) => {
                return refuse("It is already frozen.");
            }
            (ClockChange::Freeze, _) => changes.freeze_at = Some(elapsed),
            (ClockChange::Extend { minutes }, _) => {
                changes.extend(&schedule, elapsed, i64::from(minutes) * MINUTE)
            }
            (ClockChange::End, _) => changes.end(&schedule, elapsed),
        }
        Ok(contest.store.set_schedule_changes(&changes)?)
    }

    /// A copy of the whole database.
    pub fn backup(&self) -> RequestResult<Vec<u8>> {
        self.access.organiser()?;
        let scratch = self.contest.cx.cache.temp_dir()?;
        let copy = scratch.path().join("backup");
        back_up(self.contest.store.folder(), &copy)?;
        Ok(std::fs::read(&copy).or_judge("read", &copy)?)
    }

    pub fn set_joining(&self, open: bool) -> RequestResult<()> {
        self.access.organiser()?;
        self.refuse_for_assignment("Add the student to its roster, and start the server again.")?;
        Ok(self.contest.store.set_joining_closed(!open)?)
    }

    /// A suspended contestant can do nothing and leaves the scoreboard. Nothing is deleted.
    pub fn suspend(&self, user: i64, suspended: bool) -> RequestResult<()> {
        Ok(self
            .contest
            .store
            .set_suspended(self.find_contestant(user)?, suspended)?)
    }

    /// Gives a contestant a new password, and returns it.
    pub fn reset_password(&self, user: i64) -> RequestResult<String> {
        Ok(self.contest.reset_password(self.find_contestant(user)?)?)
    }

    fn refuse_for_assignment(&self, advice: &str) -> RequestResult<()> {
        match self.contest.rules.course {
            Some(_) => Err(RequestError::Conflict(format!(
                "This is an assignment. {advice}"
            ))),
            None => Ok(()),
        }
    }

    fn find_contestant(&self, id: i64) -> RequestResult<i64> {
        self.access.organiser()?;
        let found = self.contest.store.user(id)?.filter(|user| !user.organiser);
        found
            .map(|user| user.id)
            .ok_or_else(|| RequestError::NotFound(format!("There is no contestant {id}.")))
    }
}
