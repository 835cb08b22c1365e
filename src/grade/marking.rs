//! Judges what the judgement log lacks, and turns judgements into marks.
//!
//! Equal programs are judged once, so they can't get different marks. Only a
//! judgement gives a score: every other outcome leaves the mark open.

use std::collections::{HashMap, HashSet};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;

use jiff::Timestamp;

use super::file_selection::{self, Guess, Selection, Work};
use super::final_score;
use super::gradebook::Gradebook;
use super::judgement_log::LogEntry;
use super::mark::{Mark, MarkId, MarkStatus, rounded};
use super::names;
use super::overrides::Overrides;
use super::previous_marks;
use super::stored::{JobId, LogPosition};
use super::student::Student;
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::model::{Event, Verdict};
use crate::base::text;
use crate::judge::{self, Context, Executor, Job, Options, WorkerConsistency};
use crate::language::Source;
use crate::testset::prepare;

/// A mark that waits for a judgement.
struct PendingMark {
    id: MarkId,
    job: JobId,
    guess: Option<Box<Guess>>,
}

/// Why a job has no judgement.
struct JobFailure {
    fault: Fault,
    message: String,
}

impl JobFailure {
    fn of(error: &Diagnostic) -> Self {
        let mut message = format!("not judged: {}", error.brief());
        if let Some(fix) = &error.details().fix {
            message += &format!("; {fix}");
        }
        Self {
            fault: error.fault(),
            message: text::escape(message.as_bytes()),
        }
    }
}

pub struct Marking<'a> {
    pub cx: &'a Context,
    pub executor: &'a dyn Executor,
    pub overrides: &'a Overrides,
    pub run_all_tests: bool,
    /// Only for judgements that no mark rests on.
    pub until_limit: bool,
}

impl Marking<'_> {
    /// `previous` is the file that holds the marks of the last run.
    pub fn run(&self, gradebook: &mut Gradebook, previous: &Path) -> Result<()> {
        let pending = self.open_marks(gradebook)?;
        let failures = self.judge_new_programs(gradebook, &pending)?;

        let mut consistency = WorkerConsistency::default();
        for language in self.cx.toolchain.languages() {
            consistency.expect(language);
        }
        let mut failed = Vec::new();
        for mark in pending {
            if let Some(failure) = failures.get(&mark.job) {
                apply_failure(gradebook, mark.id, failure);
                failed.push(mark.id);
            } else {
                apply_judgement(gradebook, &mark, &mut consistency);
            }
        }
        gradebook.notices.extend(consistency.differences());
        previous_marks::restore(gradebook, &failed, previous)?;
        final_score::apply(gradebook, self.overrides);
        Ok(())
    }

    /// Gives each student a mark for each problem, and lists those that have a program to judge.
    fn open_marks(&self, gradebook: &mut Gradebook) -> Result<Vec<PendingMark>> {
        let problems = gradebook.assignment.problems.len();
        let count = gradebook.students.len() * problems;
        gradebook.marks.resize_with(count, Mark::default);
        let mut pending = Vec::with_capacity(count);
        let loose_files = loose_files(&gradebook.students);
        for student in 0..gradebook.students.len() {
            let sources =
                gradebook.students[student].read_all(&gradebook.blobs, &gradebook.toolchain)?;
            for problem in 0..problems {
                let id = MarkId { student, problem };
                let chosen = self.overrides.get(&id).and_then(|decision| decision.file);
                let work = Work {
                    toolchain: &gradebook.toolchain,
                    student: &gradebook.students[student],
                    sources: &sources,
                    loose_files: &loose_files,
                };
                let selection = match sent_program(work.student, problem) {
                    Some(selection) if chosen.is_none() => selection,
                    _ => file_selection::select(&work, problem, problems, chosen),
                };
                gradebook.mark_mut(id).chosen_file = chosen;
                pending.extend(self.open_mark(gradebook, id, selection)?);
            }
        }
        Ok(pending)
    }

    fn open_mark(
        &self,
        gradebook: &mut Gradebook,
        id: MarkId,
        selection: Selection,
    ) -> Result<Option<PendingMark>> {
        let mark = gradebook.mark_mut(id);
        let guess = match selection {
            Selection::Missing => return Ok(None),
            Selection::Unclear { files, why } => {
                mark.status = MarkStatus::Unmarked;
                mark.files = files.into();
                mark.trouble = Some(why.into());
                return Ok(None);
            }
            Selection::Program { files, guess } => {
                mark.status = MarkStatus::Unmarked;
                mark.files = files.into();
                guess.map(Box::new)
            }
        };
        match self.job(gradebook, id) {
            Ok(job) => {
                let job = self.job_id(gradebook, id, &job);
                Ok(Some(PendingMark { id, job, guess }))
            }
            Err(error) if error.fault() == Fault::Judge => Err(error),
            Err(error) => {
                gradebook.mark_mut(id).trouble = Some(error.brief().into());
                Ok(None)
            }
        }
    }

    pub fn job(&self, gradebook: &Gradebook, id: MarkId) -> Result<Job> {
        let problem = &gradebook.assignment.problems[id.problem];
        let files = &gradebook.mark(id).files;
        let student = &gradebook.students[id.student];
        let source = student.program(files, &gradebook.blobs, &gradebook.toolchain)?;
        let (mut prepared, sanitize) = (problem.prepared.clone(), gradebook.assignment.sanitize);
        if sanitize {
            prepare::allow_for_sanitizers(
                self.cx,
                &source,
                &mut Arc::make_mut(&mut prepared).limits,
            );
        }
        Ok(Job {
            problem: prepared,
            source,
            options: Options {
                all: self.run_all_tests || problem.per_test,
                until_limit: self.until_limit,
                sanitize,
                ..Options::default()
            },
            ticket: gradebook.log.fresh_starts().to_string(),
        })
    }

    fn job_id(&self, gradebook: &Gradebook, id: MarkId, job: &Job) -> JobId {
        let tests_hash = &gradebook.assignment.problems[id.problem].tests_hash;
        let compiler = self.cx.toolchain.version(job.source.language());
        JobId::of(
            job,
            tests_hash,
            &compiler.unwrap_or_default(),
            &self.language_hash(&job.source),
        )
    }

    /// Finds or makes a judgement on every test up to an exceeded limit for each of these marks, and changes none of them.
    pub fn judge_on_all_tests(
        &self,
        gradebook: &Gradebook,
        marks: &[MarkId],
    ) -> Result<HashMap<MarkId, LogPosition>> {
        let thorough = Marking {
            run_all_tests: true,
            until_limit: true,
            ..*self
        };
        let mut pending = Vec::new();
        for &id in marks {
            // A kept mark's files may be no program any more.
            if let Ok(job) = thorough.job(gradebook, id) {
                let job = self.job_id(gradebook, id, &job);
                pending.push(PendingMark {
                    id,
                    job,
                    guess: None,
                });
            }
        }
        let log = &gradebook.log;
        let due: Vec<_> = pending
            .iter()
            .filter(|mark| log.find(mark.job).is_none())
            .collect();
        if !due.is_empty() {
            self.cx.stage("checking the answers", due.len());
            thorough.judge_all(gradebook, &due)?;
            log.sync()?;
        }
        let found = pending
            .iter()
            .filter_map(|mark| Some((mark.id, log.find(mark.job)?)));
        Ok(found.collect())
    }

    fn language_hash(&self, source: &Source) -> String {
        self.cx.toolchain.settings_hash(source).unwrap_or_default()
    }

    fn judge_new_programs(
        &self,
        gradebook: &mut Gradebook,
        pending: &[PendingMark],
    ) -> Result<HashMap<JobId, JobFailure>> {
        let mut due: Vec<&PendingMark> = pending.iter().collect();
        due.sort_by_key(|mark| (mark.job, mark.id));
        due.dedup_by_key(|mark| mark.job);
        let programs = due.len();
        let log = &gradebook.log;
        due.retain(|mark| {
            log.find(mark.job)
                .and_then(|position| log.read(position))
                .is_none()
        });
        due.sort_by_key(|mark| mark.id);

        self.cx.stage("grading", due.len());
        let failures = self.judge_all(gradebook, &due)?;
        gradebook.log.sync()?;
        gradebook.reused = programs - due.len();
        gradebook.judged = due.len() - failures.len();
        Ok(failures)
    }

    fn judge_all(
        &self,
        gradebook: &Gradebook,
        due: &[&PendingMark],
    ) -> Result<HashMap<JobId, JobFailure>> {
        let next = AtomicUsize::new(0);
        let (sender, failures) = mpsc::channel();
        judge::keep_busy(self.executor, || {
            while let Some(mark) = due.get(next.fetch_add(1, Ordering::Relaxed)) {
                match self.judge(gradebook, mark) {
                    Ok(None) => {}
                    Ok(Some(failure)) => _ = sender.send(Ok((mark.job, failure))),
                    Err(error) => {
                        // No thread takes another job.
                        next.store(due.len(), Ordering::Relaxed);
                        _ = sender.send(Err(error));
                    }
                }
                self.cx.emit(Event::Step);
            }
        });
        failures.try_iter().collect()
    }

    /// `Err` only where the run can't go on; one job's failure is its own.
    fn judge(&self, gradebook: &Gradebook, mark: &PendingMark) -> Result<Option<JobFailure>> {
        let job = self.job(gradebook, mark.id)?;
        let judgement = match self.executor.execute(&job, None) {
            Ok(judgement) => judgement,
            Err(error) => return Ok(Some(JobFailure::of(&error))),
        };
        if judgement.verdict == Verdict::JudgeError {
            let message = format!("judge error: {}", judgement.message);
            return Ok(Some(JobFailure {
                fault: Fault::Judge,
                message,
            }));
        }
        self.cx.cache.halt_if_closing();
        let entry = LogEntry {
            tests_hash: gradebook.assignment.problems[mark.id.problem]
                .tests_hash
                .clone(),
            language_hash: self.language_hash(&job.source),
            judged_at: Timestamp::from_second(Timestamp::now().as_second()).unwrap_or_default(),
            judgement,
        };
        gradebook.log.add(mark.job, entry)?;
        Ok(None)
    }
}

/// A server has recorded which files are the program for each problem.
fn sent_program(student: &Student, problem: usize) -> Option<Selection> {
    let sent = student.sent.iter().find(|sent| sent.problem == problem)?;
    Some(Selection::Program {
        files: sent.files.clone(),
        guess: None,
    })
}

/// The files that are named after their students, as those that lie loose in the class's folder are.
fn loose_files(students: &[Student]) -> HashSet<String> {
    let mut loose = HashSet::new();
    for student in students {
        let paths = student.files.iter().map(|file| &file.path);
        let own = paths.filter(|path| names::split_extension(path).0 == student.download_name);
        loose.extend(own.cloned());
    }
    loose
}

fn apply_failure(gradebook: &mut Gradebook, id: MarkId, failure: &JobFailure) {
    let mark = gradebook.mark_mut(id);
    mark.trouble = Some(failure.message.as_str().into());
    if failure.fault == Fault::Judge {
        mark.verdict = Some(Verdict::JudgeError);
        gradebook.judge_errors += 1;
    }
}

fn apply_judgement(
    gradebook: &mut Gradebook,
    pending: &PendingMark,
    consistency: &mut WorkerConsistency,
) {
    let id = pending.id;
    gradebook.mark_mut(id).log_position = gradebook.log.find(pending.job);
    let Some(LogEntry { judgement, .. }) = gradebook.log_entry(gradebook.mark(id)) else {
        let trouble = "its judgement can't be read back; run the command again";
        gradebook.mark_mut(id).trouble = Some(trouble.into());
        return;
    };
    consistency.add(
        &judgement.language,
        &judgement.compiler,
        judgement.worker.as_ref(),
    );
    let credit = rounded(gradebook.assignment.problems[id.problem].credit(&judgement));
    let verdict = judgement.verdict;
    let guess = pending
        .guess
        .as_ref()
        .and_then(|guess| guess.explains(verdict));

    let max_score = gradebook.assignment.problems[id.problem].max_judged_score();
    let mark = gradebook.mark_mut(id);
    mark.verdict = Some(verdict);
    if !(0.0..=rounded(max_score)).contains(&credit) {
        let (score, most) = (text::number(credit, 4), text::number(max_score, 4));
        let trouble = format!(
            "it scores {score}, which is no mark from 0 to {most}; give the problem a `range` that starts at 0"
        );
        mark.trouble = Some(trouble.into());
        return;
    }
    if let Some(why) = guess
        && credit == 0.0
        && !verdict.is_accepted()
    {
        mark.trouble = Some(format!("{}, perhaps only because {why}", verdict.words()).into());
        return;
    }
    mark.status = MarkStatus::Graded;
    mark.judged_score = Some(credit);
    if let Some(why) = guess {
        mark.remark = Some(why.into());
        let is_doubtful = credit < rounded(max_score) && mark.chosen_file.is_none();
        mark.costly_guess = is_doubtful.then(|| why.into());
    } else if let Some(test) = judgement.tests.iter().find(|test| test.near_limit) {
        mark.remark = Some(format!("`{}` ran close to the time limit", test.name).into());
    }
    mark.deductions = judgement
        .deductions
        .iter()
        .map(ToString::to_string)
        .collect();
}
