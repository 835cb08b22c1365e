//! Taking a submission in, and showing what became of it.

use std::collections::HashMap;

use serde::de::IntoDeserializer;
use serde::{Deserialize, Deserializer, Serialize};

use super::{Service, ShownTest, TestDetails};
use crate::base::model::Verdict;
use crate::base::text;
use crate::base::threads::lock;
use crate::server::contest::access::ShownDeduction;
use crate::server::contest::clock::MINUTE;
use crate::server::contest::pending_jobs::PendingJob;
use crate::server::contest::store::{
    NewSubmission, SourceFile, StoredReport, StoredShrunk, Submission, User,
};
use crate::server::contest::{OfferedLanguage, RequestError, RequestResult};

const PAGE_SIZE: usize = 100;
const MAX_FILES: usize = 50;
const MAX_NAME_BYTES: usize = 200;

#[derive(Debug, Serialize, Deserialize)]
pub struct SubmissionRequest {
    pub problem: String,
    pub source: String,
    /// Either of these two is enough.
    pub language: Option<String>,
    pub file_name: Option<String>,
    /// Headers or modules that the source needs.
    #[serde(default)]
    pub extra_files: Vec<SourceFile>,
    /// Sending the same key again returns the first submission instead of making another.
    pub key: Option<String>,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct SubmissionFilter {
    #[serde(default, deserialize_with = "unless_empty")]
    pub problem: Option<String>,
    pub user: Option<i64>,
    #[serde(default, deserialize_with = "unless_empty")]
    pub verdict: Option<Verdict>,
    /// Only submissions with a lower id.
    pub before: Option<i64>,
}

/// A form sends an empty value for "any".
fn unless_empty<'de, D: Deserializer<'de>, T: Deserialize<'de>>(
    field: D,
) -> Result<Option<T>, D::Error> {
    let text = Some(String::deserialize(field)?).filter(|text| !text.is_empty());
    text.map(|text| T::deserialize(text.into_deserializer()))
        .transpose()
}

#[derive(Debug, Serialize)]
pub struct SubmissionList {
    /// The newest first.
    pub submissions: Vec<ListedSubmission>,
    /// The `before` that gives the next page, if there is one.
    pub before: Option<i64>,
}

#[derive(Debug, Serialize)]
pub struct ListedSubmission {
    pub id: i64,
    pub user: i64,
    pub user_name: String,
    pub problem: String,
    pub problem_name: String,
    pub language: String,
    pub language_name: String,
    pub at: i64,
    pub contest_ms: Option<i64>,
    pub verdict: Option<Verdict>,
    /// Absent for a judge error, which earns no mark at all.
    pub score: Option<f64>,
    pub max_score: Option<f64>,
    /// For an assignment, the share that it loses if it is late.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub late_penalty: Option<f64>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum SubmissionStatus {
    Waiting,
    Preparing,
    Judging,
    /// The verdict is known, and a smaller failing input is being sought.
    Shrinking,
    Done,
}

#[derive(Debug, Serialize)]
pub struct ShownSubmission {
    #[serde(flatten)]
    pub summary: ListedSubmission,
    pub status: SubmissionStatus,
    pub message: String,
    pub compiler: Option<String>,
    /// Who judged it, if not the server itself.
    pub worker: Option<String>,
    pub total_tests: usize,
    pub tests: Vec<ShownTest>,
    pub subtasks: Vec<ShownSubtask>,
    pub deductions: Vec<ShownDeduction>,
    pub shrunk: Option<ShownShrunk>,
    /// Whether an input that breaks it is being sought, though it passed.
    pub hunting: bool,
    pub hunt: Option<ShownHunt>,
}

#[derive(Debug, Serialize)]
pub struct ShownHunt {
    pub inputs: usize,
    pub failure: Option<ShownShrunk>,
    pub undefined_behaviour: Option<ShownShrunk>,
}

impl ShownSubmission {
    pub fn passed(&self) -> usize {
        self.tests
            .iter()
            .filter(|test| test.verdict.is_accepted())
            .count()
    }

    pub fn first_failure(&self) -> Option<&ShownTest> {
        self.tests.iter().find(|test| !test.verdict.is_accepted())
    }

    pub fn has_details(&self) -> bool {
        self.tests.iter().any(|test| test.details.is_some())
    }
}

#[derive(Debug, Serialize)]
pub struct ShownSubtask {
    pub name: String,
    pub score: f64,
    pub max_score: Option<f64>,
}

#[derive(Debug, Serialize)]
pub struct ShownShrunk {
    pub input: String,
    pub verdict: Verdict,
    pub result: TestDetails,
}

impl From<StoredShrunk> for ShownShrunk {
    fn from(stored: StoredShrunk) -> Self {
        Self {
            input: stored.input,
            verdict: stored.result.verdict,
            result: TestDetails::of(&stored.result),
        }
    }
}

impl Service<'_> {
    /// Stores a submission and returns its id. Once this returns, it will be judged.
    pub fn submit(&self, request: SubmissionRequest) -> RequestResult<i64> {
        let contest = self.contest;
        let user = self.access.member()?.id;
        let listing = &contest.rules.problems[self.find_problem(&request.problem)?];
        if request.key.as_ref().is_some_and(|key| key.len() > 100) {
            return Err(RequestError::Invalid("A key has at most 100 bytes.".into()));
        }
        let (language, files) = self.check_program(&request)?;

        let _guard = lock(&contest.write_lock);
        // Before the other checks: a retry of what was taken in time is never too late or too many.
        if let Some(key) = &request.key
            && let Some(id) = contest.store.submission_with_key(user, key)?
        {
            let same = contest
                .store
                .log()?
                .get(&id)
                .is_some_and(|it| it.problem == listing.key);
            let same = same && contest.store.files(id)? == files;
            return if same {
                Ok(id)
            } else {
                Err(RequestError::Conflict(
                    "That key belongs to another submission.".into(),
                ))
            };
        }
        let contest_ms = self.access.submit()?;
        self.check_rate(user)?;
        let id = contest.store.add_submission(&NewSubmission {
            user,
            problem: &listing.key,
            language: &language.id,
            at: self.access.now,
            contest_ms,
            retry_key: request.key.as_deref(),
            files: &files,
        })?;
        contest.pending.push(PendingJob::first(user, id));
        contest.activity.note(user);
        Ok(id)
    }

    /// Its language and its files, the main one first.
    pub(super) fn check_program(
        &self,
        request: &SubmissionRequest,
    ) -> RequestResult<(&OfferedLanguage, Vec<SourceFile>)> {
        let language = self.choose_language(request)?;
        let name = request.file_name.clone().filter(|name| !name.is_empty());
        let extension = language.extensions.first().map_or("txt", |it| it);
        let main = SourceFile {
            name: name.unwrap_or_else(|| format!("solution.{extension}")),
            text: request.source.clone(),
        };
        let files = self.check_files(language, main, request.extra_files.clone())?;
        Ok((language, files))
    }

    fn choose_language(&self, request: &SubmissionRequest) -> RequestResult<&OfferedLanguage> {
        let contest = self.contest;
        let wanted = match (&request.language, &request.file_name) {
            (Some(id), _) if !id.is_empty() => Some(id),
            (_, Some(name)) => contest.cx.toolchain.language_of(name).map(|it| &it.id),
            _ => None,
        };
        if let Some(language) = contest.languages().find(|it| Some(&it.id) == wanted) {
            return Ok(language);
        }
        let cause = match wanted {
            Some(id) => format!("This server does not take {}.", text::shorten(id, 20)),
            None => "The language is not clear.".into(),
        };
        let ids: Vec<_> = contest.languages().map(|it| it.id.as_str()).collect();
        Err(RequestError::Invalid(format!(
            "{cause} Choose one of: {}.",
            ids.join(", ")
        )))
    }

    fn check_files(
        &self,
        language: &OfferedLanguage,
        main: SourceFile,
        extra: Vec<SourceFile>,
    ) -> RequestResult<Vec<SourceFile>> {
        if main.text.trim().is_empty() {
            return Err(RequestError::Invalid("The source is empty.".into()));
        }
        let files: Vec<_> = [main].into_iter().chain(extra).collect();
        let bytes: usize = files.iter().map(|file| file.text.len()).sum();
        let limit = self.contest.rules.limits.source_kib << 10;
        if bytes > limit {
            let (size, limit) = (text::size(bytes as u64), text::size(limit as u64));
            return Err(RequestError::TooLarge(format!(
                "The source has {size}, which is over the limit of {limit}."
            )));
        }
        if files.len() > MAX_FILES || files.iter().any(|file| file.name.len() > MAX_NAME_BYTES) {
            let words = format!(
                "A submission has at most {MAX_FILES} files, with names of up to {MAX_NAME_BYTES} bytes."
            );
            return Err(RequestError::TooLarge(words));
        }
        // Refused now, while its author can mend it, rather than as a judge error later.
        self.contest
            .source(&language.id, files.clone())
            .map_err(|error| RequestError::Invalid(error.brief()))?;
        Ok(files)
    }

    fn check_rate(&self, user: i64) -> RequestResult<()> {
        if self.access.is_organiser() {
            return Ok(());
        }
        let limits = self.contest.rules.limits;
        let now = self.access.now;
        let log = self.contest.store.log()?;
        let mine = log.values().rev().filter(|it| it.user == user);
        if let Some(oldest) = mine.clone().nth(limits.submissions_per_minute - 1)
            && oldest.at > now - MINUTE
        {
            let words = format!(
                "You may make {} a minute.",
                text::count(limits.submissions_per_minute, "submission")
            );
            return Err(RequestError::too_fast(&words, oldest.at + MINUTE - now));
        }
        let waiting = mine
            .filter(|it| it.outcome.is_none() && self.contest.index_of_key(&it.problem).is_some())
            .count();
        if waiting >= limits.waiting {
            let words = format!(
                "You already have {} waiting for a verdict.",
                text::count(waiting, "submission")
            );
            return Err(RequestError::too_fast(&words, 5000));
        }
        Ok(())
    }

    pub fn submissions(&self, filter: &SubmissionFilter) -> RequestResult<SubmissionList> {
        self.access.member()?;
        let problem = filter.problem.as_deref();
        let problem = problem.map(|label| self.find_problem(label)).transpose()?;
        let key = problem.map(|index| &self.contest.rules.problems[index].key);
        let log = self.contest.store.log()?;
        let found = log
            .range(..filter.before.unwrap_or(i64::MAX))
            .rev()
            .map(|(_, it)| it)
            .filter(|it| {
                filter.user.is_none_or(|user| it.user == user)
                    && self.access.sees_submission(it)
                    && filter.verdict.is_none_or(|verdict| {
                        it.outcome.as_ref().is_some_and(|it| it.verdict == verdict)
                    })
                    && key.is_none_or(|key| it.problem == *key)
            });
        let names = self.names()?;
        let mut submissions: Vec<_> = found
            .filter_map(|it| self.summarise(it, &names))
            .take(PAGE_SIZE + 1)
            .collect();
        let before = (submissions.len() > PAGE_SIZE).then(|| submissions[PAGE_SIZE - 1].id);
        submissions.truncate(PAGE_SIZE);
        Ok(SubmissionList {
            submissions,
            before,
        })
    }

    /// The accounts of those whose submissions the viewer may see.
    pub(super) fn names(&self) -> RequestResult<HashMap<i64, User>> {
        let user = self.access.member()?;
        let users = if user.organiser {
            self.contest.store.users()?
        } else {
            vec![user.clone()]
        };
        Ok(users.into_iter().map(|user| (user.id, user)).collect())
    }

    pub(super) fn summarise(
        &self,
        it: &Submission,
        names: &HashMap<i64, User>,
    ) -> Option<ListedSubmission> {
        let marked = it
            .outcome
            .as_ref()
            .filter(|outcome| outcome.verdict != Verdict::JudgeError);
        let author = names.get(&it.user)?;
        let course = self
            .contest
            .rules
            .course
            .as_ref()
            .filter(|_| !author.organiser);
        let deadline = course.map(|course| course.deadline(Some(&author.login), it.at));
        Some(ListedSubmission {
            id: it.id,
            user: it.user,
            user_name: author.name.clone(),
            problem: self.label_of(&it.problem)?,
            problem_name: self.problem_name(self.contest.index_of_key(&it.problem)?),
            language: it.language.clone(),
            language_name: self.contest.language_name(&it.language),
            at: it.at,
            contest_ms: it.contest_ms,
            verdict: it.outcome.as_ref().map(|outcome| outcome.verdict),
            score: marked.map(|outcome| outcome.score),
            max_score: marked.map(|outcome| outcome.max_score),
            late_penalty: deadline.filter(|it| it.late).map(|it| it.late_penalty),
        })
    }

    /// Another's submission gets the same answer as one that does not exist.
    fn find_submission(&self, id: i64) -> RequestResult<ListedSubmission> {
        let names = self.names()?;
        let log = self.contest.store.log()?;
        let found = log.get(&id).filter(|it| self.access.sees_submission(it));
        let missing =
            || RequestError::NotFound(format!("There is no submission {id} that you may see."));
        found
            .and_then(|it| self.summarise(it, &names))
            .ok_or_else(missing)
    }

    pub fn files(&self, id: i64) -> RequestResult<Vec<SourceFile>> {
        Ok(self.contest.store.files(self.find_submission(id)?.id)?)
    }

    pub fn submission(&self, id: i64) -> RequestResult<ShownSubmission> {
        // Read first: progress is dropped only after the result is stored, so one of them is always found.
        let progress = lock(&self.contest.progress).get(&id).cloned();
        let summary = self.find_submission(id)?;
        let status = match (summary.verdict, &progress) {
            (None, None) => SubmissionStatus::Waiting,
            (None, Some(it)) if it.total_tests.is_none() => SubmissionStatus::Preparing,
            (None, Some(_)) => SubmissionStatus::Judging,
            (Some(verdict), Some(it)) if it.will_shrink && !verdict.is_accepted() => {
                SubmissionStatus::Shrinking
            }
            (Some(_), _) => SubmissionStatus::Done,
        };
        let hunting = summary.verdict.is_some() && self.contest.hunts.holds(id);
        let report = if summary.verdict.is_some() {
            self.contest.store.report(id)?
        } else {
            None
        };
        let progress = progress.unwrap_or_default();
        let mut shown = ShownSubmission {
            summary,
            status,
            message: String::new(),
            compiler: None,
            worker: None,
            total_tests: progress.total_tests.unwrap_or(0),
            tests: self.access.show_tests(&progress.tests),
            subtasks: Vec::new(),
            deductions: Vec::new(),
            shrunk: None,
            hunting,
            hunt: None,
        };
        match report {
            Some(StoredReport::Judged {
                judgement,
                shrunk,
                hunt,
            }) => {
                shown.message = self.access.show_message(&judgement);
                shown.total_tests = judgement.total_tests;
                shown.tests = self.access.show_tests(&judgement.tests);
                shown.deductions = self.access.show_deductions(&judgement);
                shown.compiler = Some(judgement.compiler);
                shown.worker = judgement.worker.map(|worker| worker.name);
                let subtasks = judgement
                    .subtasks
                    .into_iter()
                    .filter(|_| shown.summary.score.is_some());
                shown.subtasks = subtasks
                    .map(|it| ShownSubtask {
                        name: it.name,
                        score: it.score,
                        max_score: it.max_score,
                    })
                    .collect();
                if self.access.sees_solutions() {
                    shown.shrunk = shrunk.map(Into::into);
                    shown.hunt = hunt.map(|it| ShownHunt {
                        inputs: it.inputs as usize,
                        failure: it.failure.map(Into::into),
                        undefined_behaviour: it.undefined_behaviour.map(Into::into),
                    });
                }
            }
            Some(StoredReport::Failed(cause)) if self.access.sees_faults() => shown.message = cause,
            Some(StoredReport::Failed(_)) | None => {}
        }
        Ok(shown)
    }
}
