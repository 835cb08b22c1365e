//! Checks that a package says what it must and has the parts that it needs.

use super::json::Check;
use crate::base::glob::Glob;
use crate::base::text;
use crate::problem::{self, Group, Origin, Package, Severity, TaskType, Version};
use crate::testset::jury::all_cases;

pub fn check(package: &Package) -> Check {
    let problem = &package.problem;
    let mut check = Check::new("metadata");
    let mut kinds = vec![if problem.scored {
        "scoring"
    } else {
        "pass-fail"
    }];
    if problem.interactor.is_some() {
        kinds.push("interactive");
    }
    kinds.extend(problem.task_type.name());
    if problem.passes > 1 {
        kinds.push("multi-pass");
    }
    check.summary = format!(
        "{}, {} of memory",
        kinds.join(", "),
        text::size(problem.limits.memory_bytes)
    );
    for finding in &package.findings {
        check.note(finding.severity, &finding.message);
    }
    let cases = all_cases(package);
    for submission in &package.submissions {
        for scope in submission
            .expectation
            .rules
            .iter()
            .filter_map(|rule| rule.scope.as_ref())
        {
            if !cases.iter().any(|case| scope.covers(&case.name))
                && !covers_a_group(scope, &problem.tree)
            {
                let words = format!(
                    "submissions.yaml: a rule for {} names no test or group",
                    submission.name
                );
                check.note(Severity::Warning, words);
            }
        }
    }
    if problem.origin != Origin::PlainFolder {
        let has_own_answers = problem.task_type == TaskType::OutputOnly;
        if problem.references.is_empty() && !has_own_answers {
            let fix = match package.version {
                Version::Cms => "add sol/solution.EXT",
                Version::Tps => "give one the verdict `model_solution` in solutions.json",
                _ => "put one in submissions/accepted/",
            };
            check.note(
                Severity::Fault,
                format!("there is no accepted submission; {fix}"),
            );
        }
        let stores_only_samples = package
            .cases
            .iter()
            .all(|case| case.name.starts_with("sample/"));
        if stores_only_samples && problem.tests.iter().all(|test| test.sample) {
            check.note(
                Severity::Fault,
                "there is no secret test; put some in data/secret/",
            );
        }
        if problem::statement(problem).is_none() {
            check.note(Severity::Remark, "there is no statement");
        }
    }
    check
}

fn covers_a_group(scope: &Glob, group: &Group) -> bool {
    group
        .subgroups()
        .any(|inner| scope.covers(&inner.name) || covers_a_group(scope, inner))
}
