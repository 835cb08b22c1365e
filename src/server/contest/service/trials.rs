//! Taking a trial run in, and showing what it printed.

use serde::{Deserialize, Serialize};

use super::submissions::SubmissionRequest;
use super::{Service, ShownTest};
use crate::base::model::Verdict;
use crate::base::text;
use crate::judge::json::ExcerptJson;
use crate::judge::{TrialOutcome, TrialTest};
use crate::server::contest::store::SourceFile;
use crate::server::contest::trial_queue::{Trial, TrialJob, TrialState};
use crate::server::contest::{RequestError, RequestResult};

#[derive(Debug, Deserialize)]
pub struct TrialRequest {
    #[serde(flatten)]
    pub program: SubmissionRequest,
    /// Without one, the samples are run.
    pub input: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum TrialStatus {
    Waiting,
    Running,
    Done,
}

#[derive(Debug, Serialize)]
pub struct ShownTrial {
    pub id: i64,
    pub problem: String,
    pub language: String,
    pub own_input: bool,
    pub status: TrialStatus,
    pub verdict: Option<Verdict>,
    pub message: String,
    pub tests: Vec<ShownTrialTest>,
    #[serde(skip)]
    pub main_file: SourceFile,
}

#[derive(Debug, Serialize)]
pub struct ShownTrialTest {
    #[serde(flatten)]
    pub test: ShownTest,
    pub output: ExcerptJson,
    pub stderr: ExcerptJson,
    pub transcript: Option<String>,
}

impl Service<'_> {
    pub fn start_trial(&self, request: TrialRequest) -> RequestResult<ShownTrial> {
        let contest = self.contest;
        let user = self.access.member()?.id;
        let problem = self.find_problem(&request.program.problem)?;
        self.access.submit()?;
        if contest.rules.limits.runs_per_minute == 0 {
            let words = "The organiser has turned trial runs off.";
            return Err(RequestError::Forbidden(words.into()));
        }
        let (language, files) = self.check_program(&request.program)?;
        if contest.cx.toolchain.version(&language.id).is_err() {
            return Err(RequestError::Conflict(format!(
                "{} is judged on other machines, so it can be submitted but not run here.",
                language.name
            )));
        }
        let input = request.input.map(|text| self.check_input(&text));
        let input = input.transpose()?;
        let outline = self.outline(&request.program.problem)?;
        if input.is_some() && outline.manager().is_some() {
            let words = "Only the jury's manager reads this problem's input, so it runs on the samples alone.";
            return Err(RequestError::Invalid(words.into()));
        }
        if input.is_none() && !outline.tests.iter().any(|test| test.sample) {
            let words = "This problem has no samples to run. Give an input of your own.";
            return Err(RequestError::Invalid(words.into()));
        }
        let job = TrialJob {
            user,
            problem,
            language: language.id.clone(),
            files,
            input,
        };
        let trial = contest.trials.push(job, self.access.now)?;
        contest.activity.note(user);
        Ok(self.show_trial(&trial))
    }

    /// Gives it the line ends that tests have, the last one included.
    fn check_input(&self, input: &str) -> RequestResult<String> {
        let limit = self.contest.rules.limits.source_kib << 10;
        if input.len() > limit {
            let limit = text::size(limit as u64);
            let words = format!("An input may have at most {limit}.");
            return Err(RequestError::TooLarge(words));
        }
        Ok(input.lines().flat_map(|line| [line, "\n"]).collect())
    }

    /// Nobody else's can be seen, not even by the organiser.
    pub fn trial(&self, id: i64) -> RequestResult<ShownTrial> {
        let user = self.access.member()?.id;
        let found = self.contest.trials.find(user, |it| it.id == id);
        found.map(|it| self.show_trial(&it)).ok_or_else(|| {
            RequestError::NotFound(format!("You have no run {id}. Only the latest are kept."))
        })
    }

    pub fn latest_trial(&self, label: &str) -> RequestResult<Option<ShownTrial>> {
        let (user, problem) = (self.access.member()?.id, self.find_problem(label)?);
        let trials = &self.contest.trials;
        let found = trials.find(user, |it| it.job.problem == problem);
        Ok(found.map(|it| self.show_trial(&it)))
    }

    fn show_trial(&self, trial: &Trial) -> ShownTrial {
        let job = &trial.job;
        let mut shown = ShownTrial {
            id: trial.id,
            problem: self.contest.rules.problems[job.problem].label.clone(),
            language: job.language.clone(),
            own_input: job.input.is_some(),
            status: TrialStatus::Done,
            verdict: None,
            message: String::new(),
            tests: Vec::new(),
            main_file: job.files[0].clone(),
        };
        match &trial.state {
            TrialState::Running if self.contest.has_core_for_trial(trial.id) => {
                shown.status = TrialStatus::Running;
            }
            TrialState::Waiting | TrialState::Running => shown.status = TrialStatus::Waiting,
            TrialState::Done(outcome) => self.show_outcome(outcome, &mut shown),
        }
        shown
    }

    fn show_outcome(&self, outcome: &Result<TrialOutcome, String>, shown: &mut ShownTrial) {
        let verdict = match outcome {
            Ok(TrialOutcome::Refused(message)) => {
                shown.message.clone_from(message);
                Verdict::CompileError
            }
            Ok(TrialOutcome::Ran(tests)) => {
                shown.tests = self.show_trial_tests(tests);
                let mut verdicts = tests.iter().map(|it| it.result.verdict);
                let first_failure = verdicts.find(|it| !it.is_accepted());
                first_failure.unwrap_or(Verdict::Accepted)
            }
            Err(cause) => {
                if self.access.sees_faults() {
                    shown.message.clone_from(cause);
                }
                Verdict::JudgeError
            }
        };
        shown.verdict = Some(verdict);
    }

    fn show_trial_tests(&self, tests: &[TrialTest]) -> Vec<ShownTrialTest> {
        let results: Vec<_> = tests.iter().map(|it| it.result.clone()).collect();
        let shown = self.access.show_tests(&results).into_iter().zip(tests);
        let with_streams = |(test, ran): (ShownTest, &TrialTest)| ShownTrialTest {
            test,
            output: (&ran.output).into(),
            stderr: (&ran.stderr).into(),
            transcript: ran.transcript.clone(),
        };
        shown.map(with_streams).collect()
    }
}
