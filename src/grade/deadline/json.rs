//! The fields of `results.json` for the deadline, the commit and the rubric.
//!
//! Scripts read these fields, so one may be added, and none renamed or removed.

use jiff::Timestamp;
use serde::Serialize;

use crate::grade::assignment::Assignment;
use crate::grade::gradebook::Gradebook;
use crate::grade::mark::MarkId;

#[derive(Serialize)]
pub struct PolicyJson {
    due: Option<Timestamp>,
    time_zone: Option<String>,
    late_penalty_per_day: bool,
    late_cap: Option<f64>,
    grace_until: Option<Timestamp>,
    cutoff: Option<Timestamp>,
}

impl PolicyJson {
    pub fn new(assignment: &Assignment) -> Self {
        let policy = &assignment.late_policy;
        let due = policy.due.as_ref();
        Self {
            due: due.map(|due| due.timestamp()),
            time_zone: due.map(|due| due.strftime("%:Q").to_string()),
            late_penalty_per_day: policy.is_per_day(),
            late_cap: policy.cap,
            grace_until: due.map(|due| policy.on_time_until(due)),
            cutoff: due
                .zip(policy.cutoff)
                .map(|(due, it)| it.counted_from(due).timestamp()),
        }
    }
}

#[derive(Serialize)]
pub struct MarkFactsJson<'a> {
    late: bool,
    days_late: Option<u32>,
    submitted: Option<Timestamp>,
    /// The student's own.
    due: Option<Timestamp>,
    commits: Vec<&'a str>,
    rubric: Vec<HeadingJson<'a>>,
}

#[derive(Serialize)]
struct HeadingJson<'a> {
    heading: &'a str,
    points: Option<f64>,
    max_points: f64,
}

impl<'a> MarkFactsJson<'a> {
    pub fn new(gradebook: &'a Gradebook, id: MarkId) -> Self {
        let (student, mark) = (&gradebook.students[id.student], gradebook.mark(id));
        let due = student.timing.due(&gradebook.assignment.late_policy);
        let rubric = gradebook
            .rubric_points(id)
            .map(|(heading, points)| HeadingJson {
                heading: &heading.name,
                points,
                max_points: heading.max_points,
            });
        Self {
            late: mark.lateness.is_late,
            days_late: mark.lateness.days,
            submitted: mark.submitted,
            due: due.map(|due| due.timestamp()),
            commits: student
                .commits
                .iter()
                .map(|commit| commit.id.as_str())
                .collect(),
            rubric: rubric.collect(),
        }
    }
}
