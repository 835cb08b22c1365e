//! Holds a submission's results against what the package expects of it.

use std::collections::HashSet;

use super::json::{SubmissionResult, TestRun};
use crate::base::diagnostic::Result;
use crate::base::model::Verdict::{
    self, Accepted, JudgeError, RuntimeError, TimeLimit, WrongAnswer,
};
use crate::base::model::{GroupResult, TestResult};
use crate::base::text;
use crate::judge::{self, Context};
use crate::problem::{Expectation, Overall, Problem, Rule};
use crate::testset::jury::{
    JurySubmission, ScopedRule, State, describe, format_verdict, join_verdicts,
};

/// How a submission's runs compare with its expectation.
pub struct Assessment {
    root: GroupResult,
    pub mismatch: Option<String>,
    /// Whether it passes only by [`legacy_rule`].
    by_legacy_rule: bool,
}

pub fn assess(cx: &Context, problem: &Problem, submission: &JurySubmission) -> Result<Assessment> {
    let results = submission.results(problem);
    let ran: Vec<_> = results.iter().flatten().cloned().collect();
    let root = judge::score(cx, problem, &ran)?;
    let overall = submission.expectation.overall.as_ref();
    let mut mismatch =
        overall.and_then(|overall| overall_mismatch(problem, overall, &results, &root));
    let by_legacy_rule = mismatch.is_some()
        && legacy_rule(submission.expectation, results.len())
            .is_some_and(|rule| rule.mismatch(&results, &root).is_none());
    if mismatch.is_none() || by_legacy_rule {
        mismatch = submission
            .rules
            .iter()
            .find_map(|rule| rule.mismatch(&results, &root));
    }
    Ok(Assessment {
        root,
        mismatch,
        by_legacy_rule,
    })
}

pub fn result_of(cx: &Context, problem: &Problem, submission: &JurySubmission) -> SubmissionResult {
    let expectation = submission.expectation;
    let runs = submission.results(problem);
    let test_run = |run: &TestResult| TestRun {
        verdict: run.verdict,
        cpu_ms: run.cpu_ms,
    };
    let mut result = SubmissionResult {
        path: submission.name.to_owned(),
        expected: label(expectation),
        cpu_ms: runs
            .iter()
            .flatten()
            .map(|run| run.cpu_ms)
            .fold(0.0, f64::max),
        tests: runs.iter().map(|run| run.as_ref().map(test_run)).collect(),
        ..SubmissionResult::default()
    };
    match &submission.state {
        State::Skipped(why) => {
            result.skipped = true;
            result.message = why.clone();
        }
        State::Stopped(verdict, message) => {
            record_stop(&mut result, expectation, *verdict, message.clone())
        }
        State::Ready(source, _) => match assess(cx, problem, submission) {
            Err(error) => record_stop(&mut result, expectation, JudgeError, error.to_string()),
            Ok(assessment) => {
                let failure = runs.iter().flatten().find(|run| !run.verdict.is_accepted());
                let remark = remark(problem, expectation, &assessment, failure);
                result.verdict = Some(failure.map_or(Accepted, |failure| failure.verdict));
                result.ok = assessment.mismatch.is_none();
                result.language = Some(source.language().to_owned());
                result.score = problem.scored.then_some(assessment.root.score);
                result.message = assessment.mismatch.unwrap_or(remark);
            }
        },
    }
    result
}

/// A compile error or a judge error is a mismatch, unless the package expects just that.
fn record_stop(
    result: &mut SubmissionResult,
    expectation: &Expectation,
    verdict: Verdict,
    message: String,
) {
    result.verdict = Some(verdict);
    match &expectation.overall {
        Some(Overall::OneOf(verdicts)) if verdicts.contains(&verdict) => result.ok = true,
        _ => result.message = message,
    }
}

/// What is odd about a submission, even if it meets its expectation.
fn remark(
    problem: &Problem,
    expectation: &Expectation,
    assessment: &Assessment,
    failure: Option<&TestResult>,
) -> String {
    let score = text::number(assessment.root.score, 6);
    let loses_points =
        expectation.is_accepted() && is_best(problem, &assessment.root) == Some(false);
    let Some(failure) = failure else {
        if loses_points {
            return format!("it passes every test, yet scores only {score}");
        }
        return String::new();
    };
    let fails_otherwise =
        expectation.overall != Some(Overall::Folder(format_verdict(failure.verdict)));
    let failure = describe(failure);
    if loses_points {
        format!("it scores only {score}, so it belongs in partially_accepted: {failure}")
    } else if expectation.is_accepted() {
        format!("{failure} does not count")
    } else if assessment.by_legacy_rule && fails_otherwise {
        format!("a judge that stops early sees {failure}")
    } else {
        String::new()
    }
}

/// The legacy format's own wording of a folder's meaning. Its tools look only
/// at the verdict as a whole, and real packages meet one or the other.
pub fn legacy_rule(expectation: &Expectation, tests: usize) -> Option<ScopedRule> {
    let Some(Overall::Folder(verdict)) = expectation.overall else {
        return None;
    };
    let permitted = match verdict {
        WrongAnswer => Some(vec![Accepted, WrongAnswer]),
        TimeLimit => Some(vec![Accepted, WrongAnswer, TimeLimit]),
        RuntimeError => None,
        _ => return None,
    };
    let rule = Rule {
        permitted,
        required: Some(vec![verdict]),
        ..Rule::default()
    };
    Some(ScopedRule {
        rule,
        covers: vec![true; tests],
        spared: HashSet::new(),
    })
}

/// A short name for what is expected: `AC`, `WA`, `TLE/RTE`, or `PAC` for a partial score.
fn label(expectation: &Expectation) -> String {
    let whole = || {
        expectation
            .rules
            .iter()
            .rev()
            .filter(|rule| rule.scope.is_none())
    };
    let required = whole().find_map(|rule| rule.required.as_ref());
    let permitted = whole().find_map(|rule| rule.permitted.as_ref());
    match (&expectation.overall, required.or(permitted)) {
        (Some(Overall::Folder(verdict)), _) => verdict.to_string(),
        (Some(Overall::Partial), _) => "PAC".into(),
        (Some(Overall::OneOf(verdicts)), _) | (None, Some(verdicts)) => {
            join_verdicts(verdicts, "/")
        }
        (None, None) if expectation.rules.iter().any(Rule::asks_something) => "rules".into(),
        (None, None) => "any".into(),
    }
}

/// How the whole falls short of `overall`, if it does.
fn overall_mismatch(
    problem: &Problem,
    overall: &Overall,
    results: &[Option<TestResult>],
    root: &GroupResult,
) -> Option<String> {
    let failures = || {
        results
            .iter()
            .flatten()
            .filter(|result| !result.verdict.is_accepted())
    };
    let verdict = root.verdict.unwrap_or(Accepted);
    let first = failures().next().map_or(Accepted, |result| result.verdict);
    // Only the legacy format's groups can accept what fails a subtask.
    let earns = verdict.is_accepted() || (problem.scored && root.score > 0.0);
    let met = match overall {
        Overall::Folder(expected) => format_verdict(verdict) == *expected,
        Overall::Partial if earns && is_best(problem, root) == Some(true) => {
            return Some(format!(
                "it earns the full score, {}",
                text::number(root.score, 6)
            ));
        }
        Overall::Partial => earns,
        Overall::OneOf(verdicts) => verdicts.contains(&verdict) || verdicts.contains(&first),
    };
    if met {
        return None;
    }
    let counts =
        |result: &TestResult| !(result.sample && problem.scored && problem.tree.ignore_sample);
    let deciding = failures()
        .find(|result| counts(result) && format_verdict(result.verdict) == format_verdict(verdict));
    Some(
        deciding
            .or(failures().next())
            .map_or("it passes every test".into(), describe),
    )
}

/// Whether no better score can be had, where the package bounds it.
fn is_best(problem: &Problem, root: &GroupResult) -> Option<bool> {
    root.max_score.map(|best| {
        if problem.minimise {
            root.score <= best + 1e-6
        } else {
            root.score >= best - 1e-6
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::model::Verdict::MemoryLimit;

    fn results(verdicts: &[Verdict]) -> Vec<Option<TestResult>> {
        let result = |(index, &verdict): (usize, _)| TestResult {
            name: index.to_string(),
            verdict,
            cpu_ms: 1.0,
            wall_ms: 1.0,
            memory_kib: 0,
            message: String::new(),
            sample: false,
            near_limit: false,
            idle: false,
            crash: None,
            award: None,
            failure: None,
        };
        verdicts.iter().enumerate().map(result).map(Some).collect()
    }

    fn folder(verdict: Verdict) -> Expectation {
        Expectation {
            overall: Some(Overall::Folder(verdict)),
            rules: Vec::new(),
        }
    }

    #[test]
    fn a_slow_submission_may_also_be_wrong_but_a_wrong_one_may_not_be_slow() {
        let results = results(&[Accepted, WrongAnswer, TimeLimit]);
        let slow = legacy_rule(&folder(TimeLimit), 3).unwrap();
        assert!(slow.forbidden_result(&results).is_none());
        assert_eq!(slow.unmet_requirement(&results), None);
        let wrong = legacy_rule(&folder(WrongAnswer), 3).unwrap();
        assert_eq!(
            wrong.forbidden_result(&results).map(describe).unwrap(),
            "TLE on 2"
        );
    }

    #[test]
    fn a_required_verdict_must_come_on_a_covered_test() {
        let results = results(&[MemoryLimit, Accepted]);
        let mut rule = legacy_rule(&folder(RuntimeError), 2).unwrap();
        assert_eq!(rule.unmet_requirement(&results), None);
        rule.covers[0] = false;
        assert_eq!(
            rule.unmet_requirement(&results).unwrap(),
            "no RTE on any test"
        );
    }

    #[test]
    fn a_label_prefers_what_is_required_to_what_is_permitted() {
        let rule = Rule {
            permitted: Some(vec![Accepted, TimeLimit, RuntimeError]),
            required: Some(vec![TimeLimit, RuntimeError]),
            ..Rule::default()
        };
        assert_eq!(
            label(&Expectation {
                overall: None,
                rules: vec![rule]
            }),
            "TLE/RTE"
        );
        assert_eq!(label(&Expectation::default()), "any");
    }
}
