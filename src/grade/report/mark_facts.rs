//! When a piece of work came in, from which commit, and what a person gave for it.
//!
//! The student and the teacher are told the same.

use super::numbers::points;
use crate::base::text;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::{MarkId, MarkStatus};

const SHORT_ID: usize = 10;

pub fn lines(gradebook: &Gradebook, id: MarkId) -> Vec<String> {
    let mark = gradebook.mark(id);
    let mut lines = Vec::from_iter(gradebook.describe_lateness(id));
    for commit in &gradebook.students[id.student].commits {
        let mut line = format!(
            "graded at commit {}",
            commit.id.get(..SHORT_ID).unwrap_or_default()
        );
        if commit.later_commits > 0 {
            line += &format!(
                "; {} did not count",
                text::count(commit.later_commits, "later commit")
            );
        }
        lines.push(line);
    }
    if let Some(judged) = mark.judged_score
        && !mark.points.is_empty()
        && mark.status != MarkStatus::Unmarked
    {
        let most = gradebook.assignment.problems[id.problem].max_judged_score();
        lines.push(format!("tests: {} / {}", points(judged), points(most)));
        for (heading, given) in gradebook.rubric_points(id) {
            let (given, most) = (points(given.unwrap_or(0.0)), points(heading.max_points));
            lines.push(format!("{}: {given} / {most}", heading.name));
        }
    }
    lines
}
