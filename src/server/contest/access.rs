//! Who may see and do what. Every such rule is in this file.
//!
//! A program chooses its own output, stderr, exit code, time and memory, so any
//! of them can carry a hidden input out. Of a hidden test a contestant learns
//! only its number and verdict, and only up to the first one that failed.

use std::collections::HashSet;

use serde::Serialize;

use super::course::ShownDeadline;
use super::rules::{Clock, ContestRules};
use super::schedule::{Phase, Schedule};
use super::scoreboard::ScoreboardFilter;
use super::store::{Clarification, Submission, User};
use super::{RequestError, RequestResult};
use crate::base::model::{Deduction, Judgement, MemoryFault, TestResult, Verdict};
use crate::judge::json::{DifferenceJson, ExcerptJson};

/// One viewer at one moment.
pub struct Access<'a> {
    pub rules: &'a ContestRules,
    pub schedule: Schedule,
    pub user: Option<User>,
    pub now: i64,
}

#[derive(Debug, Serialize)]
pub struct ShownTest {
    /// Its place in the order of judging, from 1.
    pub number: usize,
    pub verdict: Verdict,
    pub sample: bool,
    #[serde(flatten)]
    pub details: Option<TestDetails>,
}

#[derive(Debug, Serialize)]
pub struct TestDetails {
    pub name: String,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    pub message: String,
    pub failure: Option<ShownFailure>,
}

/// A failure without the server's own paths.
#[derive(Debug, Serialize)]
pub struct ShownFailure {
    pub input: ExcerptJson,
    pub difference: Option<DifferenceJson>,
    pub output: Option<ExcerptJson>,
    pub stderr: String,
    pub transcript: Option<String>,
}

/// A share of the score that an assignment's rules took off.
#[derive(Debug, Serialize)]
pub struct ShownDeduction {
    pub fault: MemoryFault,
    pub share: f64,
    /// Empty if a hidden test showed it.
    pub message: String,
}

impl TestDetails {
    pub(super) fn of(test: &TestResult) -> Self {
        let failure = test.failure.clone().map(|it| ShownFailure {
            input: (&it.input).into(),
            difference: it.difference.as_ref().map(Into::into),
            output: it.output.as_ref().map(Into::into),
            stderr: it.stderr,
            transcript: it.transcript,
        });

        Self {
            name: test.name.clone(),
            cpu_ms: test.cpu_ms,
            memory_kib: test.memory_kib,
            message: test.message.clone(),
            failure,
        }
    }
}

impl Access<'_> {
    /// The organiser or a judge: they see the same.
    pub fn is_organiser(&self) -> bool {
        self.user
            .as_ref()
            .is_some_and(|user| user.organiser && !user.suspended)
    }

    /// Whether this viewer has a clock of their own.
    fn on_own_clock(&self) -> bool {
        self.rules.clock == Clock::Personal && !self.is_organiser()
    }

    /// When this viewer's contest starts, if that is settled.
    pub fn start(&self) -> Option<i64> {
        let own = self.user.as_ref().and_then(|user| user.started);
        if self.on_own_clock() && self.has_opened() {
            own
        } else {
            self.schedule.start
        }
    }

    fn has_opened(&self) -> bool {
        self.schedule.start.is_some_and(|start| start <= self.now)
    }

    /// This viewer's contest time, once it has begun.
    pub fn elapsed(&self) -> Option<i64> {
        self.start()
            .map(|start| self.now - start)
            .filter(|&elapsed| elapsed >= 0)
    }

    /// This viewer's own, if the server runs an assignment.
    pub fn deadline(&self) -> Option<ShownDeadline> {
        let student = self.user.as_ref().filter(|user| !user.organiser);
        let login = student.map(|user| user.login.as_str());
        Some(self.rules.course.as_ref()?.deadline(login, self.now))
    }

    fn is_off_roster(&self, user: &User) -> bool {
        let course = self.rules.course.as_ref().filter(|_| !user.organiser);
        course.is_some_and(|course| course.enrolment.owner_of(&user.login).is_none())
    }

    pub fn phase(&self) -> Phase {
        match self.deadline().map(|deadline| deadline.closes) {
            Some(Some(closes)) if closes < self.now => return Phase::Ended,
            Some(_) => return Phase::Running,
            None => {}
        }
        match self.elapsed() {
            _ if self.rules.practice => Phase::Practice,
            None if self.on_own_clock() && self.has_opened() => Phase::Ready,
            None => Phase::Before,
            // Personal clocks have no common end.
            Some(_) if self.rules.clock == Clock::Personal && self.is_organiser() => Phase::Running,
            Some(elapsed) if elapsed < self.schedule.length => Phase::Running,
            Some(_) => Phase::Ended,
        }
    }

    /// Whether the freeze covers this viewer's scoreboard. A personal one lifts at its own end.
    pub fn frozen(&self) -> bool {
        let applies = self.rules.clock == Clock::Shared
            || (self.on_own_clock() && self.phase() == Phase::Running);
        applies
            && self
                .elapsed()
                .is_some_and(|elapsed| self.schedule.frozen(elapsed))
    }

    pub fn member(&self) -> RequestResult<&User> {
        match &self.user {
            None => Err(RequestError::SignIn("Log in first.".into())),
            Some(user) if user.suspended => Err(RequestError::Forbidden(
                "The organiser has suspended your account.".into(),
            )),
            Some(user) if self.is_off_roster(user) => Err(RequestError::Forbidden(
                "You are no longer on the roster. Ask your teacher.".into(),
            )),
            Some(user) => Ok(user),
        }
    }

    /// Answering, rejudging and the unfrozen scoreboard.
    pub fn jury(&self) -> RequestResult<&User> {
        let refusal =
            || RequestError::Forbidden("Only the organiser and judges may do that.".into());
        Some(self.member()?)
            .filter(|user| user.organiser)
            .ok_or_else(refusal)
    }

    /// The clock, the reveal, accounts and backups.
    pub fn organiser(&self) -> RequestResult<()> {
        match self.member()? {
            user if user.organiser && !user.judge => Ok(()),
            _ => Err(RequestError::Forbidden(
                "Only the organiser may do that.".into(),
            )),
        }
    }

    /// Statements, samples, pictures, names, even how many problems there are.
    pub fn problems(&self) -> RequestResult<()> {
        match self.phase() {
            _ if self.member()?.organiser => Ok(()),
            Phase::Before => Err(RequestError::Forbidden(
                "The contest has not started yet.".into(),
            )),
            Phase::Ready => Err(RequestError::Forbidden(
                "Start your clock to see the problems.".into(),
            )),
            Phase::Practice | Phase::Running | Phase::Ended => Ok(()),
        }
    }

    /// The contest time that a submission made now would count at, if it would count.
    pub fn submit(&self) -> RequestResult<Option<i64>> {
        self.problems()?;
        match self.phase() {
            _ if self.is_organiser() => Ok(None),
            Phase::Running => Ok(self.elapsed()),
            Phase::Ended if self.rules.course.is_some() => Err(RequestError::Forbidden(
                "The deadline has passed, and no more work is taken.".into(),
            )),
            Phase::Ended if self.schedule.interrupted => Err(RequestError::Forbidden(
                "The server was down at the end. Wait for the organiser to resume or end the contest.".into(),
            )),
            Phase::Ended if !self.rules.upsolving => {
                Err(RequestError::Forbidden("The contest is over.".into()))
            }
            _ => Ok(None),
        }
    }

    /// A submission's existence, source and result.
    pub fn sees_submission(&self, submission: &Submission) -> bool {
        self.member()
            .is_ok_and(|user| user.organiser || user.id == submission.user)
    }

    /// Hidden tests, shrunk inputs and editorials.
    pub fn sees_solutions(&self) -> bool {
        self.rules.practice
            || self.is_organiser()
            || (self.rules.open_tests && self.phase() == Phase::Ended && !self.schedule.interrupted)
    }

    /// Why something of ours or the problem's failed, which may quote anything.
    pub fn sees_faults(&self) -> bool {
        self.rules.practice || self.is_organiser()
    }

    pub fn show_tests(&self, tests: &[TestResult]) -> Vec<ShownTest> {
        let mut shown = Vec::new();
        for (index, test) in tests.iter().enumerate() {
            let open = test.sample || self.sees_solutions();
            if !open
                && self
                    .rules
                    .course
                    .as_ref()
                    .is_some_and(|it| !it.shows_verdicts)
            {
                continue;
            }
            let open = open && (test.verdict != Verdict::JudgeError || self.sees_faults());
            let details = open.then(|| TestDetails::of(test));
            shown.push(ShownTest {
                number: index + 1,
                verdict: test.verdict,
                sample: test.sample,
                details,
            });
            if !open && !test.verdict.is_accepted() {
                break;
            }
        }
        shown
    }

    pub fn show_deductions(&self, judgement: &Judgement) -> Vec<ShownDeduction> {
        let show = |it: &Deduction| {
            let mut samples = judgement.tests.iter().filter(|test| test.sample);
            let is_open = self.sees_solutions() || samples.any(|test| test.name == it.test);
            ShownDeduction {
                fault: it.fault,
                share: it.share,
                message: if is_open {
                    it.message.clone()
                } else {
                    String::new()
                },
            }
        };
        judgement.deductions.iter().map(show).collect()
    }

    /// The compiler's message, which no test has touched, or a judge error's cause.
    pub fn show_message(&self, judgement: &Judgement) -> String {
        let shown = judgement.verdict == Verdict::CompileError || self.sees_faults();
        if shown {
            judgement.message.clone()
        } else {
            String::new()
        }
    }

    pub fn sees_clarification(&self, it: &Clarification) -> bool {
        // A public answer may quote a statement, so before the start only general announcements show.
        let harmless = it.asker.is_none() && it.problem.is_none();
        let public = it.public && (harmless || self.problems().is_ok());
        self.member()
            .is_ok_and(|user| user.organiser || it.asker == Some(user.id) || public)
    }

    /// What the scoreboard may use. The organiser gets everyone's view unless they ask for
    /// the `unfrozen` one, since theirs is the screen that is projected.
    pub fn scoreboard_filter(
        &self,
        unfrozen: bool,
        revealed: HashSet<(i64, usize)>,
    ) -> RequestResult<ScoreboardFilter> {
        if self.rules.practice {
            return Err(RequestError::NotFound("Practice has no scoreboard.".into()));
        }
        if self.rules.course.is_some() {
            return Err(RequestError::NotFound(
                "An assignment has no scoreboard.".into(),
            ));
        }
        if unfrozen {
            self.jury()?;
            return Ok(ScoreboardFilter::default());
        }
        if !self.rules.public_scoreboard {
            self.member()?;
        }
        Ok(match self.rules.clock {
            Clock::Shared => ScoreboardFilter {
                horizon: None,
                freeze_at: self.schedule.freeze_at,
                revealed,
            },
            Clock::Personal if self.is_organiser() => ScoreboardFilter::default(),
            Clock::Personal => ScoreboardFilter {
                horizon: Some(self.elapsed().unwrap_or(-1)),
                freeze_at: self.schedule.freeze_at.filter(|_| self.frozen()),
                revealed,
            },
        })
    }

    /// Whether the scoreboard has a column for each problem.
    pub fn sees_columns(&self) -> bool {
        self.is_organiser() || self.elapsed().is_some()
    }
}
