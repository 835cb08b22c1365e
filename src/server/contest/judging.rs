//! The threads that take submissions from the queue and store their results.
//!
//! The queue lives in memory and the database says what has no verdict yet, so
//! a restart at any moment judges each submission again at worst, and counts it once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::pending_jobs::PendingJob;
use super::store::{SourceFile, StoredReport, StoredShrunk, Submission};
use super::{Contest, lock};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Judgement, TestResult, Verdict};
use crate::base::text;
use crate::judge::{self, Job, Options};
use crate::language::{Source, SourceOptions};
use crate::practice::history;
use crate::search::stress;

const SHRINK_TIME: Duration = Duration::from_secs(5);
const SHRUNK_CHARACTERS: usize = 20_000;
const STORE_RETRY: Duration = Duration::from_secs(5);

/// How far a submission that is being judged has come.
#[derive(Clone, Debug, Default)]
pub struct Progress {
    /// `None` while its problem is being prepared.
    pub total_tests: Option<usize>,
    pub tests: Vec<TestResult>,
    /// Whether a failure will be followed by a search for a smaller input.
    pub will_shrink: bool,
}

impl Contest {
    /// Queues whatever has no verdict, judge errors included, and starts judging.
    /// Returns how many submissions were waiting.
    pub fn start_judging(self: &Arc<Self>) -> Result<usize> {
        let mut strays = 0;
        for submission in self.store.log()?.values() {
            match &submission.outcome {
                _ if self.index_of_key(&submission.problem).is_none() => strays += 1,
                Some(outcome) if outcome.verdict != Verdict::JudgeError => {}
                outcome => {
                    if outcome.is_some() {
                        self.store.clear_outcome(submission.id)?;
                    }
                    self.queue
                        .push(PendingJob::first(submission.user, submission.id));
                }
            }
        }
        if strays > 0 {
            self.cx.warn(&format!(
                "{} to problems that are no longer listed will not count; if you moved a problem, give it its old path as `id:`",
                text::count(strays, "submission")
            ));
        }
        let (waiting, _) = self.queue.load();
        for rejudge in self
            .store
            .rejudges()?
            .iter()
            .filter(|rejudge| rejudge.state == "open")
        {
            let items = self
                .store
                .rejudged(rejudge.id)?
                .into_iter()
                .filter(|item| item.new.is_none());
            items.for_each(|item| {
                self.queue
                    .push(PendingJob::again(rejudge.id, item.submission))
            });
        }
        let contest = self.clone();
        thread::spawn(move || judge::keep_busy(&*contest.executor, || contest.work()));
        let contest = self.clone();
        // Finding them starts compilers, which the first visitor should not wait for.
        thread::spawn(move || _ = contest.languages());
        Ok(waiting)
    }

    fn work(&self) {
        loop {
            let task = self.queue.take();
            let stored = self.judge_and_store(task);
            if task.rejudge.is_none() {
                lock(&self.progress).remove(&task.submission);
            }
            self.queue.finish(task);
            // Most likely the disk is full. The submission is safe, so it can wait.
            if let Err(error) = stored {
                self.log(&error);
                thread::sleep(STORE_RETRY);
                self.queue.push(task);
            }
        }
    }

    /// Fails only if the database does. Any other fault is the submission's JE.
    fn judge_and_store(&self, task: PendingJob) -> Result<()> {
        let Some(submission) = self.store.log()?.get(&task.submission).cloned() else {
            return Ok(());
        };
        let files = self.store.files(submission.id)?;
        let tell = |change: &dyn Fn(&mut Progress)| {
            if task.rejudge.is_none() {
                change(lock(&self.progress).entry(submission.id).or_default());
            }
        };
        let will_shrink =
            self.rules.practice || (self.rules.open_tests && submission.contest_ms.is_none());
        tell(&|progress| progress.will_shrink = will_shrink);
        let judged = catch_panic(|| {
            let job = self.job(task, &submission, files)?;
            tell(&|progress| progress.total_tests = Some(job.problem.tests.len()));
            let on_test = |test: &TestResult| tell(&|progress| progress.tests.push(test.clone()));
            let judgement = self.executor.execute(&job, Some(&on_test))?;
            Ok((job, judgement))
        });
        self.cx.cache.halt_if_closing();
        let report = match &judged {
            Ok((_, judgement)) => StoredReport::Judged {
                judgement: Box::new(judgement.clone()),
                shrunk: None,
            },
            Err(error) => StoredReport::Failed(error.to_string()),
        };
        if report.outcome().verdict == Verdict::JudgeError {
            let cause = judged
                .as_ref()
                .map_or_else(Diagnostic::to_string, |(_, it)| it.message.clone());
            self.cx.warn(&format!(
                "submission {} met a judge error: {cause}",
                submission.id
            ));
        }
        if let Some(rejudge) = task.rejudge {
            return self.store.set_rejudged(rejudge, submission.id, &report);
        }
        self.store.set_report(submission.id, &report)?;
        let Ok((job, judgement)) = &judged else {
            return Ok(());
        };
        if self.rules.practice && judgement.verdict != Verdict::JudgeError {
            history::record(&submission.problem, &job.problem, judgement)
                .unwrap_or_else(|error| self.log(&error));
        }
        if will_shrink {
            catch_panic(|| self.shrink(submission.id, job, judgement))
                .unwrap_or_else(|error| self.log(&error));
        }
        Ok(())
    }

    fn job(
        &self,
        task: PendingJob,
        submission: &Submission,
        files: Vec<SourceFile>,
    ) -> Result<Job> {
        let gone = || {
            Diagnostic::input(format!(
                "`{}` is no longer in the contest",
                submission.problem
            ))
        };
        let index = self.index_of_key(&submission.problem).ok_or_else(gone)?;
        Ok(Job {
            problem: self.prepared.ready(&self.cx, &self.store, index)?,
            source: self.source(&submission.language, files)?,
            options: Options::default(),
            ticket: format!("{} {:?}", task.submission, task.rejudge),
        })
    }

    /// Builds a source from memory alone. The first file is the main one.
    pub(super) fn source(&self, language: &str, files: Vec<SourceFile>) -> Result<Source> {
        let name = files
            .first()
            .map(|file| file.name.clone())
            .unwrap_or_default();
        let entry = (files.len() > 1).then(|| name.clone());
        let options = SourceOptions {
            language: Some(language.into()),
            entry,
            ..SourceOptions::default()
        };
        let files = files
            .into_iter()
            .map(|file| (file.name, file.text.into_bytes()))
            .collect();
        self.cx.toolchain.source(&name, files, &options)
    }

    fn shrink(&self, submission: i64, job: &Job, judgement: &Judgement) -> Result<()> {
        if matches!(
            judgement.verdict,
            Verdict::Accepted | Verdict::CompileError | Verdict::JudgeError
        ) {
            return Ok(());
        }
        let cx = self.cx.with_jobs(1);
        let Some(found) =
            stress::shrink_failure(&cx, &job.problem, &job.source, judgement, SHRINK_TIME)?
        else {
            return Ok(());
        };
        let input = text::shorten(&text::escape(&found.input), SHRUNK_CHARACTERS);
        self.store.set_shrunk(
            submission,
            &StoredShrunk {
                input,
                result: found.result,
            },
        )
    }
}

/// Turns a panic into an error, so that one submission can't take a worker with it.
fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Diagnostic::judge("cairn crashed while judging")))
}
