//! Tags that change when what the viewer may see does, and the signals to look at them again.
//!
//! Each is a hash of the viewer's own view. So an event that carries them tells nothing
//! that a page would not, and code that writes need not say whom its change concerns.

use std::hash::{DefaultHasher, Hash, Hasher};

use serde::Serialize;
use tokio::sync::watch;

use super::{Overview, Service};
use crate::server::contest::schedule::Phase;
use crate::server::contest::store::Clarification;
use crate::server::contest::{Clock, RequestError, RequestResult};

/// On a personal clock, others' results appear as time passes.
const PERSONAL_CLOCK_STEP_MS: i64 = 5000;

#[derive(Debug, Default, Serialize)]
pub struct Versions {
    /// The phase, the clock, the viewer's account, the clarifications and the problems.
    pub contest: String,
    /// The viewer's submissions and trial runs. For the organiser, everything.
    pub submissions: String,
    /// `None` where the viewer has none.
    pub scoreboard: Option<String>,
    /// Whether the scoreboard is a large one that has yet to catch up.
    #[serde(skip)]
    is_behind: bool,
}

impl Versions {
    pub fn differ_from(&self, other: &Self) -> bool {
        self.contest != other.contest
            || self.submissions != other.submissions
            || self.scoreboard != other.scoreboard
    }
}

/// What to wait for before the versions are worth looking at again.
pub struct Signals {
    pub writes: watch::Receiver<u64>,
    pub own_work: watch::Receiver<u64>,
    /// A moment at which they may change with no signal.
    pub moment: Option<i64>,
}

impl Service<'_> {
    /// The overview with its versions, and what will tell of their next change.
    pub fn watch(&self) -> RequestResult<(Overview, Signals)> {
        let (mut writes, own_work) = (self.contest.store.writes(), self.own_work());
        let site = self.overview()?;
        // The viewer's account and the schedule were read when this service was made.
        if *writes.borrow() != self.writes || site.versions.is_behind {
            writes.mark_changed();
        }
        let signals = Signals {
            writes,
            own_work,
            moment: next_moment(&site),
        };
        Ok((site, signals))
    }

    fn own_work(&self) -> watch::Receiver<u64> {
        match &self.access.user {
            Some(user) if user.organiser => self.contest.activity.of_anyone(),
            // Ids start at 1, so nothing is ever noted for a stranger.
            user => self
                .contest
                .activity
                .of(user.as_ref().map_or(0, |it| it.id)),
        }
    }

    pub(super) fn versions(
        &self,
        site: &Overview,
        clarifications: &[Clarification],
    ) -> RequestResult<Versions> {
        let scoreboard = match self.shared_scoreboard(false) {
            Ok(found) => Some(found),
            Err(error @ RequestError::Failed(_)) => return Err(error),
            Err(_) => None,
        };
        let stored = match self.access.member() {
            Ok(user) if user.organiser => self.writes,
            Ok(user) => self.contest.store.revision(Some(user.id))?,
            Err(_) => 0,
        };
        let mut state = serde_json::to_value(site).unwrap_or_default();
        state["now"].take();
        let is_member = self.access.member().is_ok();
        let news = Vec::from_iter(
            clarifications
                .iter()
                .map(|it| (it.id, it.answered, it.public)),
        );
        let problems = self.contest.prepared.live_numbers();
        Ok(Versions {
            contest: tag((state.to_string(), is_member, news, problems)),
            submissions: tag((stored, *self.own_work().borrow())),
            scoreboard: scoreboard.as_ref().map(|(board, _)| tag(board.version)),
            is_behind: scoreboard.is_some_and(|(_, is_current)| !is_current),
        })
    }
}

fn tag(facts: impl Hash) -> String {
    let mut hasher = DefaultHasher::new();
    facts.hash(&mut hasher);
    format!("{:016x}", hasher.finish())
}

fn next_moment(site: &Overview) -> Option<i64> {
    let freeze = site
        .start
        .zip(site.freeze_at_ms)
        .map(|(start, at)| start + at);
    let closing = site.assignment.as_ref().and_then(|it| it.closes);
    let is_moving = site.clock == Clock::Personal && site.phase == Phase::Running;
    let step = is_moving.then_some(site.now + PERSONAL_CLOCK_STEP_MS);
    let moments = [site.deadline(), freeze, closing, step].into_iter();
    moments.flatten().filter(|&at| at >= site.now).min()
}
