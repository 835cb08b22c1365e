//! What one student has for one problem.

use jiff::Timestamp;

use super::deadline::policy::Lateness;
use super::stored::LogPosition;
use crate::base::model::{Judgement, Verdict};

/// Indexes into the class's students and the assignment's problems.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct MarkId {
    pub student: usize,
    pub problem: usize,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum MarkStatus {
    Graded,
    Overridden,
    /// Judging failed this time, so the earlier mark stands.
    Kept,
    /// There is work, but a person has to decide.
    Unmarked,
    #[default]
    Missing,
}

impl MarkStatus {
    /// As every report has it, those that scripts read included.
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

#[derive(Default)]
pub struct Mark {
    pub status: MarkStatus,
    pub verdict: Option<Verdict>,
    /// What the tests gave, before a late penalty or an override.
    pub judged_score: Option<f64>,
    pub score: Option<f64>,
    /// The share that was taken off for lateness.
    pub penalty: f64,
    pub lateness: Lateness,
    pub submitted: Option<Timestamp>,
    /// What a person gave under each of the rubric's headings. Empty if they set the whole score.
    pub points: Box<[Option<f64>]>,
    /// Why it is unmarked or kept.
    pub trouble: Option<Box<str>>,
    /// The rubric's headings that have no points yet, if nothing else keeps it unmarked.
    pub awaited: Option<Box<str>>,
    /// A guess that the mark rests on.
    pub remark: Option<Box<str>>,
    /// What the course's rules took off `judged_score`, in words.
    pub deductions: Box<[String]>,
    /// That guess, if the program did not earn full marks.
    pub costly_guess: Option<Box<str>>,
    pub override_reason: Option<Box<str>>,
    /// What the teacher added to the score.
    pub adjustment: Option<f64>,
    /// The teacher's words for the student.
    pub comment: Option<Box<str>>,
    /// The teacher's choice of entry, as an index into the student's files.
    pub chosen_file: Option<usize>,
    /// Indexes into the student's files, the entry first.
    pub files: Box<[usize]>,
    pub log_position: Option<LogPosition>,
}

impl Mark {
    pub fn is_graded(&self) -> bool {
        self.status == MarkStatus::Graded
    }

    /// What the tests and the rubric gave together, before a late penalty or an override.
    pub fn earned(&self) -> Option<f64> {
        Some(rounded(
            self.judged_score? + self.points.iter().flatten().sum::<f64>(),
        ))
    }

    pub fn describe_awaited(&self) -> Option<String> {
        Some(format!(
            "waits for your points for {}",
            self.awaited.as_ref()?
        ))
    }

    /// All that the teacher should know about it, but its numbers.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if let Some(reason) = &self.override_reason {
            notes.push(format!("overridden: {reason}"));
        }
        notes.extend(self.trouble.as_deref().map(str::to_owned));
        notes.extend(self.describe_awaited());
        notes.extend_from_slice(&self.deductions);
        notes.extend(self.remark.as_deref().map(str::to_owned));
        notes.extend(
            self.comment
                .iter()
                .map(|comment| format!("comment: {comment}")),
        );
        notes
    }
}

/// A mark that is not what it was in the run before.
pub struct MarkChange {
    pub student: String,
    pub problem: String,
    pub old: Option<f64>,
    pub new: Option<f64>,
    pub reason: String,
}

/// `+5` or `-5`.
pub fn signed(adjustment: f64) -> String {
    format!("{:+}", rounded(adjustment))
}

/// To four places, so that nine ninths are one.
pub fn rounded(score: f64) -> f64 {
    // Adding zero turns -0 into 0.
    (score * 1e4).round() / 1e4 + 0.0
}

pub fn passed_tests(judgement: &Judgement) -> usize {
    judgement
        .tests
        .iter()
        .filter(|test| test.verdict.is_accepted())
        .count()
}
