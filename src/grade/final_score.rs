//! Takes each mark from what the tests gave to its score.
//!
//! The rubric's points are added, the late penalty is taken off that sum, and an adjustment
//! comes last. A score that the teacher sets replaces all of this.

use super::deadline::policy::Lateness;
use super::gradebook::Gradebook;
use super::mark::{Mark, MarkId, MarkStatus, rounded, signed};
use super::overrides::{Override, Overrides, Score};
use super::rubric::Rubric;

pub fn apply(gradebook: &mut Gradebook, overrides: &Overrides) {
    for index in 0..gradebook.marks.len() {
        let id = gradebook.mark_id(index);
        let doubt = record_lateness(gradebook, id);
        let decision = overrides.get(&id);
        let rubric = &gradebook.assignment.problems[id.problem].rubric;
        let mark = &mut gradebook.marks[index];
        if !decision.is_some_and(|it| matches!(it.score, Some(Score::Set(_)))) {
            mark.points = match decision {
                Some(decision) => decision.points.as_slice().into(),
                None => vec![None; rubric.headings.len()].into(),
            };
            add_up(mark, rubric, doubt);
        }
        if let Some(decision) = decision {
            apply_override(mark, decision);
        }
    }
}

/// Gives the reason, if a person must say what the lateness costs.
fn record_lateness(gradebook: &mut Gradebook, id: MarkId) -> Option<&'static str> {
    let policy = &gradebook.assignment.late_policy;
    let student = &gradebook.students[id.student];
    let mark = gradebook.mark(id);
    let own_time = student.latest_time(mark.files.iter().copied());
    // Where files have their own times, one late problem makes no other late.
    let is_flagged = student.late && student.latest_time(0..student.files.len()).is_none();
    let found = student.timing.lateness(policy, own_time, is_flagged);
    let unclear = Lateness {
        is_late: true,
        ..Lateness::default()
    };
    let lateness = found.unwrap_or(unclear);
    let is_late_commit =
        lateness.is_late && !student.commits.is_empty() && student.timing.stated(policy).is_none();
    let doubt = if is_late_commit && !policy.takes_late_work() {
        Some(
            "no work was committed by the deadline, and no `late_penalty` says what a later commit is worth",
        )
    } else {
        found.err()
    };
    let submitted = student
        .timing
        .moment(own_time)
        .filter(|_| mark.status != MarkStatus::Missing);
    let mark = gradebook.mark_mut(id);
    mark.lateness = lateness;
    mark.submitted = submitted;
    doubt
}

fn add_up(mark: &mut Mark, rubric: &Rubric, doubt: Option<&str>) {
    let Some(judged) = mark.judged_score else {
        if mark.points.iter().any(Option::is_some) {
            add_trouble(
                mark,
                "so the rubric's points have no score to add to; give a `score`",
            );
        }
        return;
    };
    if let Some(why) = doubt {
        mark.status = MarkStatus::Unmarked;
        add_trouble(mark, why);
        return;
    }
    let headings = rubric.headings.iter().zip(&mark.points);
    let open = headings.filter(|(_, points)| points.is_none());
    let open: Vec<&str> = open.map(|(heading, _)| heading.name.as_str()).collect();
    if !open.is_empty() {
        mark.status = MarkStatus::Unmarked;
        mark.awaited = Some(open.join(", ").into());
        return;
    }
    let by_person: f64 = mark.points.iter().flatten().sum();
    mark.penalty = mark.lateness.penalty;
    mark.score = Some(rounded((judged + by_person) * (1.0 - mark.penalty)));
}

fn add_trouble(mark: &mut Mark, words: &str) {
    let is_missing = mark.status == MarkStatus::Missing;
    let earlier = mark
        .trouble
        .as_deref()
        .or(is_missing.then_some("nothing was handed in"));
    mark.trouble = Some(match earlier {
        Some(earlier) => format!("{earlier}; {words}").into(),
        None => words.into(),
    });
}

fn apply_override(mark: &mut Mark, decision: &Override) {
    let reason = &decision.reason;
    if !decision.comment.is_empty() {
        mark.comment = Some(decision.comment.as_str().into());
    }
    match (decision.score, mark.score) {
        (Some(Score::Set(score)), _) => {
            mark.status = MarkStatus::Overridden;
            mark.score = Some(score);
            mark.override_reason = Some(reason.as_str().into());
        }
        (Some(Score::Adjusted(points)), Some(score)) => {
            // A kept mark still needs a look.
            if mark.is_graded() {
                mark.status = MarkStatus::Overridden;
            }
            mark.score = Some(rounded((score + points).max(0.0)));
            mark.adjustment = Some(points);
            mark.override_reason = Some(format!("adjusted by {}: {reason}", signed(points)).into());
        }
        // It applies once the points are in.
        (Some(Score::Adjusted(_)), None) if mark.awaited.is_some() => {}
        (Some(Score::Adjusted(points)), None) => {
            add_trouble(
                mark,
                &format!("so there is no score to adjust by {}", signed(points)),
            );
        }
        (None, _) if !reason.is_empty() => {
            let remark = mark.remark.iter().map(|remark| format!("{remark}; "));
            mark.remark =
                Some(format!("{}your reason: {reason}", remark.collect::<String>()).into());
        }
        (None, _) => {}
    }
}
