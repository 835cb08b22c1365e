//! A graded class, as the reports see it.
//!
//! It holds a few numbers for each mark. Sources and judgements stay on disk
//! until a report asks for one, so memory hardly grows with the class.

use std::sync::Arc;

use serde::Serialize;

use super::Reveal;
use super::assignment::Assignment;
use super::intake::{Class, Layout};
use super::journal::{Journal, Receipt, Record};
use super::ledger::Change;
use super::roster::{Person, Roster};
use super::similarity::{Norm, Pair};
use super::spool::Spool;
use super::student::{Code, Student};
use crate::base::diagnostic::Result;
use crate::base::model::Verdict;
use crate::language::Toolchain;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Graded,
    Overridden,
    /// Judging failed this time, so the earlier mark stands.
    Kept,
    /// There is work, but a person has to decide.
    Unmarked,
    #[default]
    Missing,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Graded => "graded",
            Self::Overridden => "overridden",
            Self::Kept => "kept",
            Self::Unmarked => "unmarked",
            Self::Missing => "missing",
        }
    }
}

/// One student on one problem.
#[derive(Default)]
pub struct Mark {
    pub status: Status,
    pub verdict: Option<Verdict>,
    /// What the tests gave, before a late penalty or an override.
    pub judged: Option<f64>,
    pub score: Option<f64>,
    /// The share that was taken off for lateness.
    pub penalty: f64,
    /// Why it is unmarked or kept.
    pub trouble: Option<Box<str>>,
    /// A guess that the mark rests on.
    pub remark: Option<Box<str>>,
    /// The teacher's reason for an override.
    pub reason: Option<Box<str>>,
    /// Indexes into the student's files, the entry first.
    pub files: Box<[usize]>,
    pub(super) receipt: Option<Receipt>,
}

/// A close pair of programs for one problem.
pub struct Suspect {
    pub task: usize,
    pub pair: Pair,
    pub(super) norm: usize,
}

pub struct Book {
    pub assignment: Assignment,
    pub reveal: Reveal,
    pub layout: Layout,
    pub roster: Option<Roster>,
    /// In order of name.
    pub students: Vec<Student>,
    /// What concerns no one mark.
    pub notices: Vec<String>,
    pub suspects: Vec<Suspect>,
    pub changes: Vec<Change>,
    /// How many programs this run judged, and how many it found judged already.
    pub judged: usize,
    pub reused: usize,
    pub judge_errors: usize,
    /// Each student's marks in turn.
    pub(super) marks: Vec<Mark>,
    pub(super) norms: Vec<Norm>,
    pub(super) journal: Journal,
    pub(super) spool: Spool,
    pub(super) toolchain: Arc<Toolchain>,
}

impl Book {
    /// A book with no marks yet.
    pub(super) fn new(
        assignment: Assignment,
        class: Class,
        journal: Journal,
        spool: Spool,
        toolchain: Arc<Toolchain>,
    ) -> Self {
        Self {
            assignment,
            reveal: Reveal::default(),
            layout: class.layout,
            roster: None,
            students: class.students,
            notices: class.notices,
            suspects: Vec::new(),
            changes: Vec::new(),
            judged: 0,
            reused: 0,
            judge_errors: 0,
            marks: Vec::new(),
            norms: Vec::new(),
            journal,
            spool,
            toolchain,
        }
    }

    pub fn marks_of(&self, student: usize) -> &[Mark] {
        let tasks = self.assignment.tasks.len();
        &self.marks[student * tasks..][..tasks]
    }

    /// Every mark, with its student and problem.
    pub fn marks(&self) -> impl Iterator<Item = (usize, usize, &Mark)> {
        let tasks = self.assignment.tasks.len();
        self.marks
            .iter()
            .enumerate()
            .map(move |(at, mark)| (at / tasks, at % tasks, mark))
    }

    pub fn record(&self, mark: &Mark) -> Option<Record> {
        self.journal.read(mark.receipt?)
    }

    pub fn person(&self, student: usize) -> Option<&Person> {
        Some(&self.roster.as_ref()?.people[self.students[student].row?])
    }

    pub fn id(&self, student: usize) -> Option<&str> {
        let listed = self.person(student).and_then(|person| person.id.as_deref());
        listed.or(self.students[student].site_id.as_deref())
    }

    pub fn code_of(&self, student: usize, task: usize) -> Result<Vec<Code>> {
        self.students[student].code(
            self.marks_of(student)[task].files.iter().copied(),
            &self.spool,
            &self.toolchain,
        )
    }

    pub fn norm(&self, suspect: &Suspect) -> &Norm {
        &self.norms[suspect.norm]
    }

    /// Each file of a student's that no mark rests on, with the cause.
    pub fn left_out(&self, student: usize) -> Vec<(&str, &str)> {
        let Student { files, skipped, .. } = &self.students[student];
        let unused = |at: &usize| {
            self.marks_of(student)
                .iter()
                .all(|mark| !mark.files.contains(at))
        };
        let unused = (0..files.len())
            .filter(unused)
            .map(|at| (&*files[at].path, "not part of a judged program"));
        skipped
            .iter()
            .map(|file| (&*file.path, &*file.why))
            .chain(unused)
            .collect()
    }

    /// The weighted share of full marks. There is none while any mark is open, or if nothing came in.
    pub fn share(&self, student: usize) -> Option<f64> {
        let marks = self.marks_of(student);
        let open = marks.iter().any(|mark| mark.status == Status::Unmarked);
        if open || marks.iter().all(|mark| mark.score.is_none()) {
            return None;
        }
        let counted = || {
            self.assignment
                .tasks
                .iter()
                .zip(marks)
                .filter(|(task, _)| task.max_score > 0.0)
        };
        let earned =
            counted().map(|(task, mark)| task.weight * mark.score.unwrap_or(0.0) / task.max_score);
        let weight: f64 = counted().map(|(task, _)| task.weight).sum();
        Some(if weight > 0.0 {
            earned.sum::<f64>() / weight
        } else {
            0.0
        })
    }

    pub fn total(&self, student: usize) -> Option<f64> {
        self.share(student)
            .map(|share| rounded(share * self.assignment.points))
    }
}

/// To four places, so that nine ninths are one.
pub fn rounded(score: f64) -> f64 {
    (score * 1e4).round() / 1e4 + 0.0
}
