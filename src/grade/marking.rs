//! Judges what the journal lacks, and turns judgements into marks.
//!
//! Equal programs are judged once, so they can't get different marks. Only a
//! judgement gives a score: every other outcome leaves the mark open.

use std::collections::HashMap;
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use super::book::{Book, Mark, Status, rounded};
use super::journal::{JobId, Record};
use super::ledger;
use super::overrides::Overrides;
use super::pick::{self, Doubt, Pick};
use crate::base::diagnostic::{Fault, Result};
use crate::base::hash::Key;
use crate::base::model::{Event, Verdict};
use crate::base::text;
use crate::judge::{self, Context, Executor, Job, Options, WorkerConsistency};
use crate::language::{Language, Source};

/// A mark that a judgement will settle.
struct Pending {
    at: usize,
    job: JobId,
    doubt: Option<Box<Doubt>>,
}

struct Failure {
    fault: Fault,
    words: String,
}

pub struct Marking<'a> {
    pub cx: &'a Context,
    pub executor: &'a dyn Executor,
    pub overrides: &'a Overrides,
    pub all: bool,
}

impl Marking<'_> {
    /// `earlier` is the ledger of the last run.
    pub fn run(&self, book: &mut Book, earlier: &Path) -> Result<()> {
        let pending = self.plan(book)?;
        let mut due: Vec<&Pending> = pending.iter().collect();
        due.sort_by_key(|pending| (pending.job, pending.at));
        due.dedup_by_key(|pending| pending.job);
        let programs = due.len();
        due.retain(|pending| {
            book.journal
                .find(pending.job)
                .and_then(|at| book.journal.read(at))
                .is_none()
        });
        due.sort_by_key(|pending| pending.at);
        book.reused = programs - due.len();

        self.cx.stage("grading", due.len());
        let failures = self.judge_all(book, &due)?;
        book.journal.sync()?;
        book.judged = due.len() - failures.len();

        let (mut failed, mut panel) = (Vec::new(), WorkerConsistency::default());
        self.cx
            .toolchain
            .languages()
            .iter()
            .for_each(|language| panel.expect(language));
        for Pending { at, job, doubt } in pending {
            match failures.get(&job) {
                Some(failure) => {
                    let mark = &mut book.marks[at];
                    mark.trouble = Some(failure.words.as_str().into());
                    mark.verdict = (failure.fault == Fault::Judge).then_some(Verdict::JudgeError);
                    book.judge_errors += usize::from(failure.fault == Fault::Judge);
                    failed.push(at);
                }
                None => settle(book, at, job, doubt.as_deref(), &mut panel),
            }
        }
        book.notices.extend(panel.differences());
        ledger::keep_earlier(book, &failed, earlier)?;
        self.score(book);
        Ok(())
    }

    fn judge_all(&self, book: &Book, due: &[&Pending]) -> Result<HashMap<JobId, Failure>> {
        let (next, (report, reports)) = (AtomicUsize::new(0), mpsc::channel());
        judge::keep_busy(self.executor, || {
            while let Some(pending) = due.get(next.fetch_add(1, Ordering::Relaxed)) {
                match self.judge(book, pending) {
                    Ok(None) => {}
                    Ok(Some(failure)) => _ = report.send(Ok((pending.job, failure))),
                    Err(error) => {
                        next.store(due.len(), Ordering::Relaxed);
                        _ = report.send(Err(error));
                    }
                }
                self.cx.emit(Event::Step);
            }
        });
        reports.try_iter().collect()
    }

    /// Gives the book an open mark for each student and problem.
    fn plan(&self, book: &mut Book) -> Result<Vec<Pending>> {
        let tasks = book.assignment.tasks.len();
        let mut pending = Vec::with_capacity(book.students.len() * tasks);
        book.marks.reserve_exact(pending.capacity());
        for student in 0..book.students.len() {
            let code = book.students[student].code(
                0..book.students[student].files.len(),
                &book.spool,
                &book.toolchain,
            )?;
            for task in 0..tasks {
                let at = book.marks.len();
                let chosen = self
                    .overrides
                    .get(&(student, task))
                    .and_then(|decision| decision.file);
                let open = |files: Vec<usize>| Mark {
                    status: Status::Unmarked,
                    files: files.into(),
                    ..Mark::default()
                };
                match pick::pick(&book.students[student], &code, task, tasks, chosen) {
                    Pick::Missing => book.marks.push(Mark::default()),
                    Pick::Unclear { files, why } => book.marks.push(Mark {
                        trouble: Some(why.into()),
                        ..open(files)
                    }),
                    Pick::Program { files, doubt } => {
                        book.marks.push(open(files));
                        match self.job(book, at) {
                            Ok(job) => {
                                pending.push(Pending {
                                    at,
                                    job: self.identify(book, at, &job),
                                    doubt: doubt.map(Box::new),
                                });
                            }
                            Err(error) if error.fault() == Fault::Judge => return Err(error),
                            Err(error) => book.marks[at].trouble = Some(error.brief().into()),
                        }
                    }
                }
            }
        }
        Ok(pending)
    }

    fn job(&self, book: &Book, at: usize) -> Result<Job> {
        let tasks = &book.assignment.tasks;
        let task = &tasks[at % tasks.len()];
        let source = book.students[at / tasks.len()].source(
            &book.marks[at].files,
            &book.spool,
            &book.toolchain,
        )?;
        let options = Options {
            all: self.all || task.per_test,
            ..Options::default()
        };
        Ok(Job {
            problem: task.problem.clone(),
            source,
            options,
            ticket: book.journal.round().to_string(),
        })
    }

    fn identify(&self, book: &Book, at: usize, job: &Job) -> JobId {
        let tasks = &book.assignment.tasks;
        let key = Key::new()
            .with(job.source.hash())
            .with(&tasks[at % tasks.len()].tests_hash)
            .with(
                serde_json::json!([
                    job.problem.limits,
                    job.problem.compile_limits,
                    job.options.all
                ])
                .to_string(),
            )
            .with(
                self.cx
                    .toolchain
                    .version(job.source.language())
                    .unwrap_or_default(),
            )
            .with(self.language_hash(&job.source));
        key.into()
    }

    fn language_hash(&self, source: &Source) -> String {
        let language = self
            .cx
            .toolchain
            .language(source.language())
            .map(Language::fingerprint);
        Key::new().with(language.unwrap_or_default()).to_string()
    }

    /// `Err` only where the run can't go on; one job's failure is its own.
    fn judge(&self, book: &Book, pending: &Pending) -> Result<Option<Failure>> {
        let job = self.job(book, pending.at)?;
        let judgement = match self.executor.execute(&job, None) {
            Ok(judgement) if judgement.verdict != Verdict::JudgeError => judgement,
            Ok(judgement) => {
                return Ok(Some(Failure {
                    fault: Fault::Judge,
                    words: format!("judge error: {}", judgement.message),
                }));
            }
            Err(error) => {
                let fix = error
                    .details()
                    .fix
                    .as_ref()
                    .map(|fix| format!("; {fix}"))
                    .unwrap_or_default();
                let words = text::escape(format!("not judged: {}{fix}", error.brief()).as_bytes());
                return Ok(Some(Failure {
                    fault: error.fault(),
                    words,
                }));
            }
        };
        let tasks = &book.assignment.tasks;
        self.cx.cache.halt_if_closing();
        book.journal.add(&Record {
            job: pending.job,
            tests_hash: tasks[pending.at % tasks.len()].tests_hash.clone(),
            language_hash: self.language_hash(&job.source),
            judged_at: jiff::Timestamp::from_second(jiff::Timestamp::now().as_second())
                .unwrap_or_default(),
            judgement,
        })?;
        Ok(None)
    }

    /// Applies late penalties and the teacher's overrides.
    fn score(&self, book: &mut Book) {
        let tasks = book.assignment.tasks.len();
        for (at, mark) in book.marks.iter_mut().enumerate() {
            let decision = self.overrides.get(&(at / tasks, at % tasks));
            if let Some((decision, score)) =
                decision.and_then(|decision| Some((decision, decision.score?)))
            {
                (mark.status, mark.score) = (Status::Overridden, Some(score));
                mark.reason = Some(decision.reason.as_str().into());
            } else if let Some(judged) = mark.judged {
                mark.penalty = if book.students[at / tasks].late {
                    book.assignment.late_penalty
                } else {
                    0.0
                };
                mark.score = Some(rounded(judged * (1.0 - mark.penalty)));
            }
        }
    }
}

fn settle(
    book: &mut Book,
    at: usize,
    job: JobId,
    doubt: Option<&Doubt>,
    panel: &mut WorkerConsistency,
) {
    let task = &book.assignment.tasks[at % book.assignment.tasks.len()];
    let mark = &mut book.marks[at];
    mark.receipt = book.journal.find(job);
    let Some(Record { judgement, .. }) =
        mark.receipt.and_then(|receipt| book.journal.read(receipt))
    else {
        mark.trouble = Some("its judgement can't be read back; run the command again".into());
        return;
    };
    panel.add(
        &judgement.language,
        &judgement.compiler,
        judgement.worker.as_ref(),
    );
    let credit = rounded(task.credit(&judgement));
    mark.verdict = Some(judgement.verdict);
    let doubt = doubt.and_then(|doubt| doubt.explains(judgement.verdict));
    match doubt.filter(|_| credit == 0.0 && !judgement.verdict.is_accepted()) {
        Some(why) => {
            mark.trouble =
                Some(format!("{}, perhaps only because {why}", judgement.verdict.words()).into())
        }
        None => {
            let close = judgement.tests.iter().find(|test| test.near_limit);
            let close = close.map(|test| format!("`{}` ran close to the time limit", test.name));
            (mark.status, mark.judged) = (Status::Graded, Some(credit));
            mark.remark = doubt.map(str::to_owned).or(close).map(Into::into);
        }
    }
}
