//! Checks the reference with sanitizers, and that it answers alike on a second run.

use super::json::Check;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::judge::{self, Context};
use crate::problem::{Problem, Severity};
use crate::testset::jury::JurySubmission;
use crate::testset::reference_check::{self, Answers};

/// `None` if there is no reference to check. Why it can't be built, the submissions' results say.
pub fn check(
    cx: &Context,
    problem: &Problem,
    answers: &Answers,
    jury: &[JurySubmission],
) -> Result<Option<Check>> {
    if judge::build_reference(cx, problem).is_err() {
        return Ok(None);
    }
    let Some(outcome) = reference_check::examine_alone(cx, problem, answers)? else {
        return Ok(None);
    };
    let mut check = Check::new("reference");
    let again = format!(
        "the same again on {}",
        text::count(outcome.repeated, "test")
    );
    check.summary = match outcome.sanitized {
        _ if outcome.finding.is_some() => "not to be trusted".into(),
        0 => again,
        count => format!("{again}; clean with sanitizers on {count}"),
    };
    for remark in outcome.remarks {
        check.note(Severity::Remark, remark);
    }
    if let Some(finding) = outcome.finding {
        // Where no answer is the reference's, and a second solution bears each out, no test is wrong.
        let is_borne_out = |index: usize| {
            let accepted = jury.iter().filter(|it| it.expectation.is_accepted());
            let runs = accepted.filter_map(|it| it.runs[index].as_ref());
            answers.is_stored(&problem.tests[index])
                && runs.filter(|run| run.verdict.is_accepted()).count() > 1
        };
        let severity = if (0..problem.tests.len()).all(is_borne_out) {
            Severity::Warning
        } else {
            Severity::Fault
        };
        check.note(severity, format!("{}: {}", finding.message, finding.cause));
    }
    Ok(Some(check))
}
