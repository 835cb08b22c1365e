//! What every object of the API is drawn from: the contest as one viewer may see it now.

use std::collections::BTreeMap;

use super::values::relative_time;
use crate::server::contest::service::Service;
use crate::server::contest::store::{Submission, SubmissionLog, User};
use crate::server::contest::{RequestError, RequestResult, Scoring};

pub struct View<'a> {
    pub(super) service: &'a Service<'a>,
    pub(super) log: SubmissionLog,
    /// Those on the scoreboard, by id.
    pub(super) teams: BTreeMap<i64, User>,
}

impl Service<'_> {
    /// For whoever may see the scoreboard.
    pub fn clics(&self) -> RequestResult<View<'_>> {
        if !self.contest.rules.has_common_end() {
            return Err(RequestError::NotFound(
                "The Contest API is only for a contest with a shared clock.".into(),
            ));
        }
        self.access.scoreboard_filter(false, Default::default())?;
        let log = self.contest.store.log()?;
        let users = self.contest.store.users()?.into_iter();
        let teams = users.filter(|user| user.entrant().is_some());
        Ok(View {
            service: self,
            log,
            teams: teams.map(|user| (user.id, user)).collect(),
        })
    }
}

impl View<'_> {
    pub(super) fn is_scored(&self) -> bool {
        self.service.contest.rules.scoring == Scoring::Ioi
    }

    /// Zero for any moment while the start is not settled.
    pub(super) fn contest_time(&self, unix_ms: i64) -> String {
        relative_time(
            self.service
                .access
                .schedule
                .start
                .map_or(0, |start| unix_ms - start),
        )
    }

    /// Those that count, and that the viewer may see.
    pub(super) fn visible_submissions(&self) -> impl Iterator<Item = &Submission> {
        self.log.values().map(|it| &**it).filter(|it| {
            it.contest_ms.is_some()
                && self.service.access.sees_submission(it)
                && self.teams.contains_key(&it.user)
                && self.service.contest.index_of_key(&it.problem).is_some()
        })
    }
}
