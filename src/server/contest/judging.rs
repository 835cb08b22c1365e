//! The threads that take submissions from the queue and store their results.
//!
//! The queue lives in memory and the database says what has no verdict yet, so
//! a restart at any moment judges each submission again at worst, and counts it once.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::thread;
use std::time::Duration;

use super::Contest;
use super::pending_jobs::{Lane, PendingJob, Progress};
use super::prepared_problems::Version;
use super::store::{SourceFile, StoredHunt, StoredReport, StoredShrunk, Submission};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::model::{Judgement, TestResult, Verdict};
use crate::base::text;
use crate::base::threads::lock;
use crate::judge::{self, Job, Options};
use crate::language::{Source, SourceOptions};
use crate::practice::history;
use crate::search::hunt::{self, HuntOptions, Hunter};
use crate::search::stress::{self, Counterexample};

const SHRINK_TIME: Duration = Duration::from_secs(5);
const SHRUNK_CHARACTERS: usize = 20_000;
const HUNT_PAUSE: Duration = Duration::from_millis(100);
const STORE_RETRY: Duration = Duration::from_secs(5);

impl Contest {
    /// Queues whatever has no verdict, judge errors included, and starts judging.
    /// Returns how many submissions were waiting.
    pub fn start_judging(self: &Arc<Self>) -> Result<usize> {
        let mut unlisted = 0;
        for submission in self.store.log()?.values() {
            match &submission.outcome {
                _ if self.index_of_key(&submission.problem).is_none() => unlisted += 1,
                Some(outcome) if outcome.verdict != Verdict::JudgeError => {}
                outcome => {
                    if outcome.is_some() {
                        self.store.clear_outcome(submission.id)?;
                    }
                    self.pending
                        .push(PendingJob::first(submission.user, submission.id));
                }
            }
        }
        if unlisted > 0 {
            self.cx.warn(&format!(
                "{} to problems that are no longer listed will not count; if you moved a problem, give it its old path as `id:`",
                text::count(unlisted, "submission")
            ));
        }
        let waiting = self.pending.waiting();
        for rejudge in self.store.rejudges()?.iter().filter(|it| it.is_open()) {
            for item in self.store.rejudged(rejudge.id)? {
                if item.new.is_none() {
                    self.pending
                        .push(PendingJob::rejudge(rejudge.id, item.submission));
                }
            }
        }
        let contest = self.clone();
        thread::spawn(move || judge::keep_busy(&*contest.executor, || contest.work()));
        let contest = self.clone();
        // Finding them starts compilers, which the first visitor should not wait for.
        thread::spawn(move || contest.languages().count());
        if self.rules.practice {
            let contest = self.clone();
            thread::spawn(move || contest.hunt_in_spare_time());
        }
        Ok(waiting)
    }

    fn work(&self) {
        loop {
            let pending = self.pending.take();
            let stored = self.judge_and_store(pending);
            if pending.rejudge.is_none() {
                lock(&self.progress).remove(&pending.submission);
            }
            self.pending.finish(pending);
            if let Lane::Contestant(user) = pending.lane {
                self.activity.note(user);
            }
            // Most likely the disk is full. The submission is safe, so it can wait.
            if let Err(error) = stored {
                self.log(&error);
                thread::sleep(STORE_RETRY);
                self.pending.push(pending);
            }
        }
    }

    /// Fails only if the database does. Any other fault is the submission's JE.
    fn judge_and_store(&self, pending: PendingJob) -> Result<()> {
        let Some(submission) = self.store.log()?.get(&pending.submission).cloned() else {
            return Ok(());
        };
        let Some(index) = self.index_of_key(&submission.problem) else {
            return Ok(());
        };
        let draft = pending.rejudge.and_then(|_| self.prepared.draft(index));
        let version = draft.unwrap_or_else(|| self.prepared.live(index));
        let tests_version = version.record.tests_version;
        let files = self.store.files(submission.id)?;
        let update_progress = |change: &dyn Fn(&mut Progress)| {
            if pending.rejudge.is_none() {
                change(lock(&self.progress).entry(submission.id).or_default());
                self.activity.note(submission.user);
            }
        };
        let will_shrink =
            self.rules.practice || (self.rules.open_tests && submission.contest_ms.is_none());
        update_progress(&|progress| progress.will_shrink = will_shrink);
        let judged = catch_panic(|| {
            let job = self.job(pending, &submission, index, &version, files)?;
            update_progress(&|progress| progress.total_tests = Some(job.problem.tests.len()));
            let on_test =
                |test: &TestResult| update_progress(&|progress| progress.tests.push(test.clone()));
            let mut judgement = self.executor.execute(&job, Some(&on_test))?;
            if job.options.all {
                judgement.credit_each_test();
            }
            Ok((job, judgement))
        });
        self.cx.cache.halt_if_closing();
        let report = match &judged {
            Ok((_, judgement)) => StoredReport::Judged {
                judgement: Box::new(judgement.clone()),
                shrunk: None,
                hunt: None,
            },
            Err(error) => StoredReport::Failed(error.to_string()),
        };
        // Held until it is stored, so that Apply finds either this result or a job still in flight.
        let guard = lock(&self.write_lock);
        if let Some(rejudge) = pending.rejudge
            && self.store.open_rejudge()? != Some(rejudge)
        {
            return Ok(());
        }
        let is_outdated = self.prepared.live(index).record.tests_version != tests_version;
        if is_outdated && pending.rejudge.is_none() {
            drop(guard);
            update_progress(&|progress| progress.tests.clear());
            return self.judge_and_store(pending);
        }
        if report.outcome(tests_version).verdict == Verdict::JudgeError {
            let cause = match &judged {
                Ok((_, judgement)) => judgement.message.clone(),
                Err(error) => error.to_string(),
            };
            self.cx.warn(&format!(
                "submission {} met a judge error: {cause}",
                submission.id
            ));
        }
        if let Some(rejudge) = pending.rejudge {
            return self
                .store
                .set_rejudged(rejudge, submission.id, &report, tests_version);
        }
        // Before the verdict shows, so that its page knows to wait for more.
        if let Ok((job, judgement)) = &judged
            && self.rules.practice
            && judgement.verdict.is_accepted()
            && Hunter::check(&job.problem).is_ok()
        {
            self.hunts.push(submission.id, job.clone());
        }
        self.store_first_result(submission.id, index, &report, tests_version)?;
        drop(guard);
        let Ok((job, judgement)) = &judged else {
            return Ok(());
        };
        if self.rules.practice
            && judgement.verdict != Verdict::JudgeError
            && let Err(error) = history::record(&submission.problem, &job.problem, judgement)
        {
            self.log(&error);
        }
        if will_shrink
            && let Err(error) = catch_panic(|| self.shrink(submission.id, job, judgement))
        {
            self.log(&error);
        }
        Ok(())
    }

    /// If the open rejudge previews other tests for its problem, the submission joins it.
    fn store_first_result(
        &self,
        submission: i64,
        index: usize,
        report: &StoredReport,
        tests_version: u32,
    ) -> Result<()> {
        let draft = self.prepared.draft(index);
        let has_new_tests = draft.is_some_and(|it| it.record.tests_version != tests_version);
        let rejudge = self.store.open_rejudge()?.filter(|_| has_new_tests);
        let has_joined = self
            .store
            .set_report(submission, report, tests_version, rejudge)?;
        if let Some(rejudge) = rejudge.filter(|_| has_joined) {
            self.pending.push(PendingJob::rejudge(rejudge, submission));
        }
        Ok(())
    }

    fn job(
        &self,
        pending: PendingJob,
        submission: &Submission,
        index: usize,
        version: &Version,
        files: Vec<SourceFile>,
    ) -> Result<Job> {
        Ok(Job {
            problem: self.prepared.problem_of(&self.cx, &self.store, version)?,
            source: self.source(&submission.language, files)?,
            options: Options {
                all: self.rules.problems[index].per_test,
                ..Options::default()
            },
            ticket: format!("{} {:?}", pending.submission, pending.rejudge),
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
        let source = self.cx.toolchain.source(&name, files, &options)?;
        Ok(source.already_decoded())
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
        self.store.set_shrunk(submission, &to_store(found))
    }

    fn hunt_in_spare_time(&self) {
        loop {
            let (submission, job) = self.hunts.take();
            if let Err(error) = catch_panic(|| self.hunt(submission, &job)) {
                self.cx.cache.halt_if_closing();
                self.log(&error);
            }
            self.hunts.finish(submission);
            if let Some(hunted) = self
                .store
                .log()
                .ok()
                .and_then(|it| it.get(&submission).cloned())
            {
                self.activity.note(hunted.user);
            }
        }
    }

    /// Uses one core, and only while no submission waits for its verdict.
    fn hunt(&self, submission: i64, job: &Job) -> Result<()> {
        let give_way = || {
            while self.pending.unfinished() > 0 {
                thread::sleep(HUNT_PAUSE);
            }
        };
        let options = HuntOptions {
            sanitize: true,
            give_way: &give_way,
            ..HuntOptions::new(0, hunt::DEFAULT_TIME)
        };
        let cx = self.cx.quiet().with_jobs(1);
        give_way();
        let hunted = Hunter::new(&cx, &job.problem)?.hunt(&cx, &job.source, &options)?;
        hunted.warn_of_jury_failure(&cx);
        let stored = StoredHunt {
            inputs: hunted.inputs,
            failure: hunted.found.map(to_store),
            undefined_behaviour: hunted.undefined.map(to_store),
        };
        self.store.set_hunt(submission, &stored)
    }
}

fn to_store(found: Counterexample) -> StoredShrunk {
    StoredShrunk {
        input: text::shorten(&text::escape(&found.input), SHRUNK_CHARACTERS),
        result: found.result,
    }
}

/// Turns a panic into an error, so that one submission can't take a worker with it.
pub(super) fn catch_panic<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    catch_unwind(AssertUnwindSafe(work))
        .unwrap_or_else(|_| Err(Diagnostic::judge("cairn crashed while judging")))
}
