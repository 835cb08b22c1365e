//! Chooses the commit of each repository that counts, and makes its files the student's.
//!
//! That is the last one before the student's deadline. Only if it holds no work of theirs does
//! a later one count, as late work.

use std::collections::BTreeSet;

use jiff::{SignedDuration, Timestamp};

use super::git::{Commit, Git};
use super::listing::Listing;
use super::uploads::{Upload, UploadReader};
use crate::base::diagnostic::{Diagnostic, Fault, Result};
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::grade::assignment::Assignment;
use crate::grade::blob_store::BlobStore;
use crate::grade::deadline::policy::LatePolicy;
use crate::grade::deadline::timing::Timing;
use crate::grade::names;
use crate::grade::student::{Class, GradedCommit, Repository, SkippedFile, Student, SubmittedFile};
use crate::judge::Context;

/// Makes the commits with which GitHub Classroom sets a repository up.
const CLASSROOM: &str = "github-classroom[bot]";

/// Call it once each student's deadline is known.
pub fn read_repositories(
    cx: &Context,
    assignment: &Assignment,
    blobs: &BlobStore,
    class: &mut Class,
) -> Result<()> {
    let reader = CommitReader {
        cx,
        assignment,
        blobs,
    };
    let mut owners: Vec<usize> = (0..class.students.len()).collect();
    owners.retain(|&index| !class.students[index].repositories.is_empty());
    let read = map_in_parallel(cx.jobs, &owners, |&index| {
        reader.read(&class.students[index])
    })?;
    for (index, student) in owners.into_iter().zip(read) {
        class.students[index] = student;
    }

    for student in &class.students {
        for doubt in student.commits.iter().filter_map(|commit| commit.doubt) {
            class.notices.push(format!("`{}`: {doubt}", student.name));
        }
    }
    let went_on = |student: &&Student| student.commits.iter().any(|it| it.later_commits > 0);
    if let Some(names) = names::first_few(class.students.iter().filter(went_on).map(|it| &*it.name))
    {
        class.notices.push(format!(
            "commits after the deadline were not graded for {names}; \
             a student's `submitted` or `days late` in the roster takes them, as late work"
        ));
    }
    Ok(())
}

struct CommitReader<'a> {
    cx: &'a Context,
    assignment: &'a Assignment,
    blobs: &'a BlobStore,
}

/// A repository's commits, the oldest first.
struct History {
    commits: Vec<Commit>,
    /// For each, the latest date up to it: no commit was made before its parent.
    times: Vec<Timestamp>,
}

impl History {
    fn new(commits: Vec<Commit>) -> Self {
        let mut times: Vec<Timestamp> = commits.iter().map(|commit| commit.time).collect();
        for index in 1..times.len() {
            times[index] = times[index].max(times[index - 1]);
        }
        Self { commits, times }
    }

    fn last_by(&self, moment: Timestamp) -> Option<usize> {
        self.times
            .partition_point(|&time| time <= moment)
            .checked_sub(1)
    }

    fn may_be_backdated(&self, limit: Timestamp) -> bool {
        let first_late = self.last_by(limit).map_or(0, |last| last + 1);
        self.commits[first_late..]
            .iter()
            .any(|commit| commit.time <= limit)
    }
}

/// The moments that part one student's commits.
struct Window {
    /// Their deadline, or when the roster says that they handed in.
    limit: Timestamp,
    /// The last at which late work earns anything.
    closes: Timestamp,
}

impl Window {
    fn of(timing: &Timing, policy: &LatePolicy) -> Self {
        let Some(due) = timing.due(policy) else {
            return Self {
                limit: Timestamp::MAX,
                closes: Timestamp::MAX,
            };
        };
        let on_time = policy.on_time_until(due);
        let limit = match timing.stated(policy) {
            Some(stated) if timing.days_late.is_some() => stated.max(on_time),
            // A roster's times are often whole minutes.
            Some(stated) => stated + SignedDuration::from_secs(59),
            None => on_time,
        };
        let closes = policy.closes(due).unwrap_or(Timestamp::MAX);
        Self {
            limit,
            closes: closes.max(limit),
        }
    }
}

impl CommitReader<'_> {
    /// The student with a commit's files in place of each clone's. Without a deadline, a clone
    /// is a folder like any other.
    fn read(&self, student: &Student) -> Result<Student> {
        let mut student = student.clone();
        for repository in std::mem::take(&mut student.repositories) {
            if !repository.is_bare && self.assignment.late_policy.due.is_none() {
                continue;
            }
            let mut git = Git::open(self.cx, &repository.git_dir)?;
            student = match self.read_repository(&mut git, &repository, &student) {
                Err(error) if error.fault() == Fault::Input => {
                    let mut student = without_folder(&student, &repository);
                    student.skipped.push(SkippedFile {
                        path: format!("{}.git", repository.folder),
                        why: format!("can't be read: {}", error.brief()),
                        problem: repository.problem,
                        is_loss: true,
                    });
                    student
                }
                read => read?,
            };
        }
        Ok(student)
    }

    /// `found` is the student as their folder shows them.
    fn read_repository(
        &self,
        git: &mut Git,
        repository: &Repository,
        found: &Student,
    ) -> Result<Student> {
        let history = History::new(git.history()?);
        let Some(newest) = history.commits.len().checked_sub(1) else {
            if found
                .files
                .iter()
                .any(|file| repository.holds(&file.path, file.problem))
            {
                return Err(Diagnostic::input(
                    "it has files, but none was ever committed",
                ));
            }
            return Ok(found.clone());
        };
        let policy = &self.assignment.late_policy;
        let window = Window::of(&found.timing, policy);
        let in_time = history.last_by(window.limit);
        if in_time.is_none() && git.is_shallow() {
            let message = "it is a shallow clone, which lacks the commits before the deadline";
            return Err(Diagnostic::input(message));
        }
        let choices = [in_time, history.last_by(window.closes), Some(newest)];
        let choices: BTreeSet<usize> = choices.into_iter().flatten().collect();
        let rest = without_folder(found, repository);
        let (mut chosen, mut student) = (newest, rest.clone());
        for choice in choices {
            chosen = choice;
            student = self.with_commit(git, &history.commits[choice], repository, &rest)?;
            if self.has_own_work(&history.commits[..=choice], &student, rest.files.len())? {
                break;
            }
        }

        let own_files = &mut student.files[rest.files.len()..];
        let mut time = history.times[chosen];
        if time > window.limit {
            time = history.times[last_change(git, &history, chosen, own_files, repository)?];
        }
        for file in own_files {
            file.submitted = Some(time);
        }
        let doubt = if history.may_be_backdated(window.limit) {
            Some("a commit is dated before the deadline, but follows one that is dated after it")
        } else if chosen == newest && self.has_uncommitted_changes(found, &student, repository)? {
            Some("the clone has changes that were never committed, and they do not count")
        } else {
            None
        };
        let commit = &history.commits[chosen];
        student.commits.push(GradedCommit {
            id: commit.id.clone(),
            later_commits: newest - chosen,
            doubt,
        });
        Ok(student)
    }

    fn with_commit(
        &self,
        git: &mut Git,
        commit: &Commit,
        repository: &Repository,
        rest: &Student,
    ) -> Result<Student> {
        let listing = Listing::of_tree(git.tree(&commit.id)?, &repository.folder);
        let mut uploads: Vec<Upload> = listing.files.into_iter().map(Upload::new).collect();
        for upload in &mut uploads {
            upload.problem = repository.problem;
        }
        let mut student = rest.clone();
        let reader = UploadReader::new(
            self.assignment,
            &self.cx.toolchain,
            self.blobs,
            &mut student,
        );
        reader.read(&mut uploads, git)?;
        Ok(student)
    }

    /// Whether the files from `first` on are more than what was handed out.
    fn has_own_work(&self, commits: &[Commit], student: &Student, first: usize) -> Result<bool> {
        // Classroom's commit follows the template's history, and comes before the student's first.
        let is_set_up = commits.iter().position(|commit| commit.author == CLASSROOM);
        if is_set_up.is_some_and(|at| {
            commits[at..]
                .iter()
                .all(|commit| commit.author == CLASSROOM)
        }) {
            return Ok(false);
        }
        let starters = || {
            self.assignment
                .problems
                .iter()
                .flat_map(|problem| &problem.starter)
        };
        let sources =
            student.read_files(first..student.files.len(), self.blobs, &self.cx.toolchain)?;
        let is_own =
            |text: &str| !text.is_empty() && starters().all(|starter| starter.text.trim() != text);
        let has_lost_file = student.skipped.iter().any(|file| file.is_loss);
        Ok(has_lost_file || sources.iter().any(|source| is_own(source.text.trim())))
    }

    /// Whether a source that was `found` in the clone's folder differs from the commit's.
    fn has_uncommitted_changes(
        &self,
        found: &Student,
        committed: &Student,
        repository: &Repository,
    ) -> Result<bool> {
        for file in found
            .files
            .iter()
            .filter(|file| repository.holds(&file.path, file.problem))
        {
            let Some(twin) = committed.files.iter().find(|twin| twin.path == file.path) else {
                return Ok(true);
            };
            // Git may have changed the line ends.
            if text::decode(&self.blobs.get(file.blob)?)
                != text::decode(&self.blobs.get(twin.blob)?)
            {
                return Ok(true);
            }
        }
        Ok(false)
    }
}

/// The last commit up to `chosen` that changed one of `files`: a README makes a program no later.
fn last_change(
    git: &mut Git,
    history: &History,
    chosen: usize,
    files: &[SubmittedFile],
    repository: &Repository,
) -> Result<usize> {
    let paths: Vec<&str> = files
        .iter()
        .map(|file| &file.path[repository.folder.len()..])
        .collect();
    // Any other name may not be the one that git knows the file by.
    let is_plain = |path: &&str| {
        path.is_ascii() && !path.contains('\\') && !path.to_lowercase().contains(".zip/")
    };
    if !paths.iter().all(is_plain) {
        return Ok(chosen);
    }
    let id = git.last_change(&history.commits[chosen].id, &paths)?;
    Ok(history
        .commits
        .iter()
        .position(|commit| commit.id == id)
        .unwrap_or(chosen))
}

fn without_folder(student: &Student, repository: &Repository) -> Student {
    let mut rest = student.clone();
    rest.files
        .retain(|file| !repository.holds(&file.path, file.problem));
    rest.skipped
        .retain(|file| !repository.holds(&file.path, file.problem));
    rest
}
