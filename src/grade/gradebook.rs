//! A graded class, as the reports see it.
//!
//! It holds a few numbers for each mark. Sources and judgements stay on disk
//! until a report asks for one, so memory hardly grows with the class.

use std::sync::Arc;

use super::assignment::Assignment;
use super::blob_store::BlobStore;
use super::copies::{Author, Copies};
use super::disputes::Dispute;
use super::judgement_log::{JudgementLog, LogEntry};
use super::mark::{Mark, MarkChange, MarkId, MarkStatus, rounded};
use super::mistakes::Mistakes;
use super::reveal::Reveal;
use super::roster::{Roster, RosterEntry};
use super::rubric::Heading;
use super::sites::Site;
use super::source_text::SourceText;
use super::student::Student;
use crate::base::diagnostic::Result;
use crate::language::Toolchain;

pub struct Gradebook {
    pub assignment: Assignment,
    pub reveal: Reveal,
    /// Where the download is from.
    pub site: Site,
    pub roster: Option<Roster>,
    /// In order of name.
    pub students: Vec<Student>,
    /// Settings that had no effect, and what to know before a course site imports the totals.
    pub warnings: Vec<String>,
    /// What else concerns no one mark.
    pub notices: Vec<String>,
    pub disputes: Vec<Dispute>,
    pub mistakes: Mistakes,
    pub copies: Copies,
    pub changes: Vec<MarkChange>,
    /// How many programs this run judged.
    pub judged: usize,
    /// How many it found judged already.
    pub reused: usize,
    pub judge_errors: usize,
    /// Each student's marks in turn.
    pub(super) marks: Vec<Mark>,
    pub(super) log: JudgementLog,
    pub(super) blobs: BlobStore,
    pub(super) toolchain: Arc<Toolchain>,
}

impl Gradebook {
    pub fn marks_of(&self, student: usize) -> &[Mark] {
        let problems = self.assignment.problems.len();
        &self.marks[student * problems..][..problems]
    }

    pub fn mark(&self, id: MarkId) -> &Mark {
        &self.marks_of(id.student)[id.problem]
    }

    pub fn mark_mut(&mut self, id: MarkId) -> &mut Mark {
        &mut self.marks[id.student * self.assignment.problems.len() + id.problem]
    }

    /// The mark at this place among all marks.
    pub fn mark_id(&self, index: usize) -> MarkId {
        let problems = self.assignment.problems.len();
        MarkId {
            student: index / problems,
            problem: index % problems,
        }
    }

    pub fn marks(&self) -> impl Iterator<Item = (MarkId, &Mark)> {
        self.marks
            .iter()
            .enumerate()
            .map(|(index, mark)| (self.mark_id(index), mark))
    }

    pub fn log_entry(&self, mark: &Mark) -> Option<LogEntry> {
        self.log.read(mark.log_position?)
    }

    pub fn roster_entry(&self, student: usize) -> Option<&RosterEntry> {
        let index = self.students[student].roster_index?;
        Some(&self.roster.as_ref()?.entries[index])
    }

    pub fn student_id(&self, student: usize) -> Option<&str> {
        let listed = self
            .roster_entry(student)
            .and_then(|entry| entry.id.as_deref());
        listed.or(self.students[student].site_id.as_deref())
    }

    /// When the work of a mark came in, and how that stands to the student's deadline.
    pub fn describe_lateness(&self, id: MarkId) -> Option<String> {
        let mark = Some(self.mark(id)).filter(|mark| mark.status != MarkStatus::Missing)?;
        let timing = &self.students[id.student].timing;
        timing.describe(&self.assignment.late_policy, mark.submitted, mark.lateness)
    }

    /// Each heading of the rubric, with any points that a mark has under it.
    pub fn rubric_points(&self, id: MarkId) -> impl Iterator<Item = (&Heading, Option<f64>)> {
        let headings = &self.assignment.problems[id.problem].rubric.headings;
        headings.iter().zip(self.mark(id).points.iter().copied())
    }

    /// The files that a mark rests on, the entry first.
    pub fn file_names(&self, id: MarkId) -> Vec<&str> {
        let files = &self.students[id.student].files;
        self.mark(id)
            .files
            .iter()
            .map(|&file| files[file].path.as_str())
            .collect()
    }

    pub fn sources(&self, id: MarkId) -> Result<Vec<SourceText>> {
        let files = self.mark(id).files.iter().copied();
        self.students[id.student].read_files(files, &self.blobs, &self.toolchain)
    }

    pub fn sources_of(&self, author: Author, problem: usize) -> Result<Vec<SourceText>> {
        match author {
            Author::Student(student) => self.sources(MarkId { student, problem }),
            Author::Archived(index) => {
                let program = &self.copies.archive.programs[index];
                let student = &self.copies.archive.authors[program.author].student;
                student.read_files(program.files.iter().copied(), &self.blobs, &self.toolchain)
            }
        }
    }

    /// Each file of a student's that no mark rests on, with the cause.
    pub fn left_out(&self, student: usize) -> Vec<(&str, &str)> {
        let Student { files, skipped, .. } = &self.students[student];
        let mut left_out: Vec<_> = skipped
            .iter()
            .map(|file| (&*file.path, &*file.why))
            .collect();
        for (index, file) in files.iter().enumerate() {
            if !self
                .marks_of(student)
                .iter()
                .any(|mark| mark.files.contains(&index))
            {
                left_out.push((&file.path, "not part of a judged program"));
            }
        }
        left_out
    }

    /// The weighted share of full marks. There is none while any mark is open, or if nothing came in.
    pub fn share(&self, student: usize) -> Option<f64> {
        let marks = self.marks_of(student);
        let is_open = marks.iter().any(|mark| mark.status == MarkStatus::Unmarked);
        if is_open || marks.iter().all(|mark| mark.score.is_none()) {
            return None;
        }
        let mut earned = 0.0;
        let mut weights = 0.0;
        for (problem, mark) in self.assignment.problems.iter().zip(marks) {
            if problem.max_score > 0.0 {
                earned += problem.weight * mark.score.unwrap_or(0.0) / problem.max_score;
                weights += problem.weight;
            }
        }
        Some(if weights > 0.0 { earned / weights } else { 0.0 })
    }

    pub fn total(&self, student: usize) -> Option<f64> {
        Some(rounded(self.share(student)? * self.assignment.points))
    }
}
