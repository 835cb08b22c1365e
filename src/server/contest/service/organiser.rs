//! What the organiser's page shows, and the backup.

use serde::Serialize;

use super::Service;
use crate::base::diagnostic::IoContext;
use crate::base::model::Verdict;
use crate::server::contest::store::{Rejudge, User};
use crate::server::contest::{RequestError, RequestResult, back_up};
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
    pub judges: Vec<Contestant>,
    pub problems: Vec<LiveVersion>,
    pub rejudges: Vec<Rejudge>,
    /// The length that was added last, while that can be undone.
    pub added_ms: Option<i64>,
    /// When the server went down, if the contest is interrupted.
    pub interrupted_at: Option<i64>,
    pub finalised_at: Option<i64>,
    /// Whether there are passwords to print.
    pub has_passwords: bool,
}

impl Dashboard {
    pub fn has_logins(&self) -> bool {
        self.contestants
            .iter()
            .chain(&self.judges)
            .any(|it| it.login.is_some())
    }
}

#[derive(Debug, Serialize)]
pub struct Contestant {
    pub id: i64,
    pub name: String,
    pub suspended: bool,
    pub started: Option<i64>,
    /// For an account from a roster or an accounts file, what they log in with.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub login: Option<String>,
    /// For an assignment, their own deadline, if they have one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub extension: Option<i64>,
    pub affiliation: Option<String>,
    pub category: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct LiveVersion {
    pub label: String,
    pub version: u32,
    /// When it was read from disk.
    pub at: i64,
    /// The results that count, and that come from the tests of an earlier version.
    pub outdated: usize,
}

impl Service<'_> {
    pub fn dashboard(&self) -> RequestResult<Dashboard> {
        self.access.jury()?;
        let contest = self.contest;
        let log = contest.store.log()?;
        let outcomes = log.values().filter_map(|it| it.outcome.as_ref());
        let users = contest.store.users()?;
        let accounts = |is_meant: fn(&&User) -> bool| {
            let users = users.iter().filter(is_meant);
            users.map(|user| self.contestant(user)).collect()
        };
        let changes = contest.store.schedule_changes()?;
        let elapsed = self.access.elapsed().unwrap_or(0);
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
            contestants: accounts(|user| !user.organiser),
            judges: accounts(|user| user.judge),
            problems: self.live_versions()?,
            rejudges: contest.store.rejudges()?,
            added_ms: changes.undoable(&self.access.schedule, elapsed),
            interrupted_at: changes.interrupted,
            finalised_at: changes.finalised,
            has_passwords: contest.password_list().is_file(),
        })
    }

    fn contestant(&self, user: &User) -> Contestant {
        let course = self.contest.rules.course.as_ref();
        let deadline = course.map(|course| course.deadline(Some(&user.login), self.access.now));
        Contestant {
            id: user.id,
            name: user.name.clone(),
            suspended: user.suspended,
            started: user.started,
            login: (course.is_some() || user.listed.is_some()).then(|| user.login.clone()),
            extension: deadline.filter(|it| it.extended).and_then(|it| it.due),
            affiliation: user.affiliation.clone(),
            category: user.category.clone(),
        }
    }

    fn live_versions(&self) -> RequestResult<Vec<LiveVersion>> {
        let log = self.contest.store.log()?;
        let listings = self.contest.rules.problems.iter().enumerate();
        let versions = listings.map(|(index, listing)| {
            let live = &self.contest.prepared.live(index).record;
            let outcomes = log
                .values()
                .filter(|it| it.contest_ms.is_some() && it.problem == listing.key)
                .filter_map(|it| it.outcome.as_ref());
            LiveVersion {
                label: listing.label.clone(),
                version: live.number,
                at: live.at,
                outdated: outcomes
                    .filter(|it| it.version != live.tests_version)
                    .count(),
            }
        });
        Ok(versions.collect())
    }

    /// A copy of the whole database.
    pub fn backup(&self) -> RequestResult<Vec<u8>> {
        self.access.organiser()?;
        let scratch = self.contest.cx.cache.temp_dir()?;
        let copy = scratch.path().join("backup");
        back_up(self.contest.store.folder(), &copy)?;
        Ok(std::fs::read(&copy).or_judge("read", &copy)?)
    }

    pub(super) fn refuse_for_assignment(&self, advice: &str) -> RequestResult<()> {
        match self.contest.rules.course {
            Some(_) => Err(RequestError::Conflict(format!(
                "This is an assignment. {advice}"
            ))),
            None => Ok(()),
        }
    }
}
