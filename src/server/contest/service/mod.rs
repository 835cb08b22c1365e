//! What one viewer can ask of the contest.
//!
//! Each method first asks `access`, and returns a value that is safe to hand to
//! the viewer whole: the API sends it as JSON, and a page fills a template with it.

mod accounts;
mod clarifications;
pub mod clics;
mod clock_controls;
mod notices;
mod organiser;
mod problems;
mod rejudging;
mod scoreboard_pages;
mod standings;
mod submissions;
mod trials;
mod versions;

use serde::Serialize;

pub use self::clarifications::{AnswerRequest, ClarificationRequest, ShownClarification};
pub use self::clock_controls::ClockChange;
pub use self::notices::{Notice, ReadRequest};
pub use self::organiser::Dashboard;
pub use self::problems::{ListedProblem, ShownProblem};
pub use self::rejudging::{RejudgePreview, RejudgeScope};
pub use self::scoreboard_pages::{ScoreboardPart, ScoreboardQuery};
pub use self::submissions::{
    ListedSubmission, ShownSubmission, SubmissionFilter, SubmissionList, SubmissionRequest,
    SubmissionStatus,
};
pub use self::trials::{ShownTrial, TrialRequest, TrialStatus};
pub use self::versions::{Signals, Versions};
use super::access::Access;
pub use super::access::ShownTest;
use super::access::TestDetails;
use super::clock;
use super::course::ShownDeadline;
use super::rules::{Clock, SubmissionLimits};
use super::schedule::{Phase, Schedule};
use super::scoreboard::Scoring;
use super::{Contest, RequestError, RequestResult};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;

pub struct Service<'a> {
    contest: &'a Contest,
    access: Access<'a>,
    /// How many writes the database had had when `access` was read.
    writes: u64,
}

/// What anyone may know of the contest, and where the viewer stands in it.
#[derive(Debug, Serialize)]
pub struct Overview {
    pub name: String,
    pub phase: Phase,
    pub frozen: bool,
    /// Whether the server was down at the end, and the organiser has yet to resume or end it.
    pub interrupted: bool,
    /// Whether a join code is taken.
    pub joining: bool,
    pub scoring: Scoring,
    pub clock: Clock,
    pub now: i64,
    pub start: Option<i64>,
    pub duration_ms: i64,
    pub freeze_at_ms: Option<i64>,
    pub penalty_minutes: i64,
    pub upsolving: bool,
    pub public_scoreboard: bool,
    pub limits: SubmissionLimits,
    pub user: Option<Member>,
    /// For the organiser, questions without an answer.
    pub open_questions: usize,
    /// When the latest answer or announcement that the viewer can see was made.
    pub latest_answer: Option<i64>,
    /// How many of those the viewer has not read.
    pub unread: usize,
    pub open_for_submissions: bool,
    /// The unread, with the latest first.
    #[serde(skip)]
    pub notices: Vec<Notice>,
    /// As they were before any later fact was read, so that no change falls between the two.
    #[serde(skip)]
    pub versions: Versions,
    /// The viewer's own deadline, if the server runs an assignment.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assignment: Option<ShownDeadline>,
}

#[derive(Debug, Serialize)]
pub struct Member {
    pub id: i64,
    pub name: String,
    pub login: String,
    /// Set for a judge too.
    pub organiser: bool,
    pub judge: bool,
}

impl Contest {
    pub fn service(&self, token: Option<&str>) -> Result<Service<'_>> {
        let (now, writes) = (clock::now(), *self.store.writes().borrow());
        let mut schedule = Schedule::new(&self.rules, &self.store.schedule_changes()?);
        // Personal clocks wait for nobody, unless the file gives an opening time.
        if self.rules.clock == Clock::Personal && schedule.start.is_none() {
            schedule.start = Some(0);
        }
        let access = Access {
            rules: &self.rules,
            schedule,
            user: self.identify(token, now)?,
            now,
        };
        Ok(Service {
            contest: self,
            access,
            writes,
        })
    }
}

impl Service<'_> {
    pub fn overview(&self) -> RequestResult<Overview> {
        let Access {
            rules,
            schedule,
            now,
            ref user,
        } = self.access;
        let clarifications = self.visible_clarifications()?;
        let notices = self.notices(&clarifications)?;
        let open = clarifications.iter().filter(|it| {
            it.question.is_some() && it.answer.is_none() && self.access.is_organiser()
        });
        let mut site = Overview {
            name: rules.name.clone(),
            phase: self.access.phase(),
            frozen: self.access.frozen(),
            interrupted: schedule.interrupted,
            joining: self.contest.is_joining_open()?,
            scoring: rules.scoring,
            clock: rules.clock,
            now,
            start: self.access.start().filter(|&start| start > 0),
            duration_ms: schedule.length,
            freeze_at_ms: schedule.freeze_at,
            penalty_minutes: rules.penalty_minutes,
            upsolving: rules.upsolving,
            public_scoreboard: rules.public_scoreboard,
            limits: rules.limits,
            user: user.as_ref().map(|it| Member {
                id: it.id,
                name: it.name.clone(),
                login: it.login.clone(),
                organiser: it.organiser,
                judge: it.judge,
            }),
            open_questions: open.count(),
            assignment: self.access.deadline(),
            latest_answer: clarifications.iter().filter_map(|it| it.answered).max(),
            unread: notices.len(),
            open_for_submissions: self.access.submit().is_ok(),
            notices,
            versions: Versions::default(),
        };
        site.versions = self.versions(&site, &clarifications)?;
        Ok(site)
    }

    /// Starts the viewer's personal clock.
    pub fn start_clock(&self) -> RequestResult<()> {
        let user = self.access.member()?;
        if self.access.phase() != Phase::Ready {
            return Err(RequestError::Conflict(
                "You have no clock waiting to be started.".into(),
            ));
        }
        Ok(self.contest.store.start_clock(user.id, self.access.now)?)
    }

    /// The index of a problem that the viewer may see.
    fn find_problem(&self, label: &str) -> RequestResult<usize> {
        self.access.problems()?;
        self.contest.index_of_label(label).ok_or_else(|| {
            let labels = self
                .contest
                .rules
                .problems
                .iter()
                .map(|listing| listing.label.as_str());
            let hint = if self.contest.rules.practice {
                text::closest(label, labels)
                    .map(|near| format!(" Did you mean {near}?"))
                    .unwrap_or_default()
            } else {
                format!(" There are {}.", labels.collect::<Vec<_>>().join(", "))
            };
            RequestError::NotFound(format!(
                "There is no problem {}.{hint}",
                text::shorten(label, 40)
            ))
        })
    }

    fn label_of(&self, key: &str) -> Option<String> {
        self.contest
            .index_of_key(key)
            .map(|index| self.contest.rules.problems[index].label.clone())
    }

    /// Logs a fault of ours, and returns its words if the viewer may read them.
    pub fn report_fault(&self, error: &Diagnostic) -> Option<String> {
        self.contest.log(error);
        self.access.sees_faults().then(|| error.to_string())
    }
}

impl Overview {
    pub fn is_practice(&self) -> bool {
        self.phase == Phase::Practice
    }

    pub fn has_scoreboard(&self) -> bool {
        !self.is_practice() && self.assignment.is_none()
    }

    pub fn is_unread(&self, clarification: &i64) -> bool {
        self.notices.iter().any(|it| it.id == *clarification)
    }

    pub fn is_organiser(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.organiser)
    }

    pub fn is_judge(&self) -> bool {
        self.user.as_ref().is_some_and(|user| user.judge)
    }

    /// The moment that the viewer is counting down to: the start, then the end.
    pub fn deadline(&self) -> Option<i64> {
        if let Some(assignment) = &self.assignment {
            return assignment.due.filter(|&due| self.now < due);
        }
        match self.phase {
            Phase::Before => self.start,
            Phase::Running if self.clock == Clock::Personal && self.is_organiser() => None,
            Phase::Running => self.start.map(|start| start + self.duration_ms),
            Phase::Practice | Phase::Ready | Phase::Ended => None,
        }
    }

    /// How long before the end the scoreboard freezes.
    pub fn freeze_length(&self) -> Option<i64> {
        self.freeze_at_ms.map(|at| self.duration_ms - at)
    }
}
