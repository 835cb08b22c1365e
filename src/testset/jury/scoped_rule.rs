//! One rule of what a package expects of a submission, applied to the problem's tests.

use std::collections::{HashMap, HashSet};

use super::cases::all_cases;
use crate::base::model::{GroupResult, TestResult, Verdict};
use crate::base::text;
use crate::problem::{Group, Member, Package, Problem, Rule};

#[derive(Clone)]
pub struct ScopedRule {
    pub rule: Rule,
    /// For each of the problem's tests, whether the rule speaks of it.
    pub covers: Vec<bool>,
    /// The names of tests on which any verdict is permitted all the same.
    pub spared: HashSet<String>,
}

/// The nearest of the four verdicts that the package format knows.
pub fn format_verdict(verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::MemoryLimit => Verdict::RuntimeError,
        Verdict::OutputLimit => Verdict::WrongAnswer,
        other => other,
    }
}

pub fn join_verdicts(verdicts: &[Verdict], separator: &str) -> String {
    verdicts
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(separator)
}

pub fn describe(result: &TestResult) -> String {
    let words = format!("{} on {}", result.verdict, result.name);
    match result.message.lines().next() {
        Some(cause) if !result.verdict.is_accepted() => {
            format!("{words}: {}", text::shorten(cause, 160))
        }
        _ => words,
    }
}

impl ScopedRule {
    /// A shared test lies in a scope under any of its names, or as a member of any of its groups.
    pub fn new(package: &Package, rule: &Rule) -> Self {
        let tests = &package.problem.tests;
        let mut covers = vec![rule.scope.is_none(); tests.len()];
        if let Some(glob) = &rule.scope {
            let indexes: HashMap<&str, usize> = tests
                .iter()
                .map(|test| test.name.as_str())
                .zip(0..)
                .collect();
            for case in all_cases(package) {
                if glob.covers(&case.name)
                    && let Some(&index) = indexes.get(case.test.as_str())
                {
                    covers[index] = true;
                }
            }
            let mut groups = vec![&package.problem.tree];
            while let Some(group) = groups.pop() {
                let in_scope = !group.name.is_empty() && glob.covers(&group.name);
                for member in &group.members {
                    match member {
                        Member::Group(inner) => groups.push(inner),
                        Member::Test(index) => covers[*index] |= in_scope,
                    }
                }
            }
        }
        let is_partial =
            rule.scope.is_none() && rule.permitted.as_deref() != Some(&[Verdict::Accepted]);
        Self {
            spared: if is_partial {
                unscored_samples(&package.problem)
            } else {
                HashSet::new()
            },
            rule: rule.clone(),
            covers,
        }
    }

    /// A result that the rule forbids. No later one can make up for it.
    pub fn forbidden_result<'a>(
        &'a self,
        results: &'a [Option<TestResult>],
    ) -> Option<&'a TestResult> {
        covered(results, &self.covers).find(|result| self.forbids(result))
    }

    pub fn forbids(&self, result: &TestResult) -> bool {
        !self.rule.permits(format_verdict(result.verdict)) && !self.spared.contains(&result.name)
    }

    /// Whether the result shows any of what the rule requires.
    pub fn may_satisfy(&self, result: &TestResult) -> bool {
        self.requires_verdict_of(result) || self.requires_message_of(result)
    }

    fn requires_verdict_of(&self, result: &TestResult) -> bool {
        let required = self.rule.required.as_ref();
        required.is_some_and(|required| required.contains(&format_verdict(result.verdict)))
    }

    fn requires_message_of(&self, result: &TestResult) -> bool {
        let message = self.rule.message.as_ref();
        message.is_some_and(|message| result.message.contains(message))
    }

    /// What the rule requires and no test has yet shown.
    pub fn unmet_requirement(&self, results: &[Option<TestResult>]) -> Option<String> {
        let place = match &self.rule.scope {
            Some(scope) => format!("`{}`", scope.text),
            None => "any test".into(),
        };
        if let Some(required) = &self.rule.required
            && !covered(results, &self.covers).any(|result| self.requires_verdict_of(result))
        {
            return Some(format!("no {} on {place}", join_verdicts(required, " or ")));
        }
        let message = self.rule.message.as_ref()?;
        let said = covered(results, &self.covers).any(|result| self.requires_message_of(result));
        (!said).then(|| format!("the checker did not say `{message}` on {place}"))
    }

    /// How the results fall short of the rule, if they do.
    pub fn mismatch(&self, results: &[Option<TestResult>], root: &GroupResult) -> Option<String> {
        self.forbidden_result(results)
            .map(describe)
            .or_else(|| self.unmet_requirement(results))
            .or_else(|| self.wrong_score(root))
    }

    fn wrong_score(&self, group: &GroupResult) -> Option<String> {
        let (low, high) = self.rule.score?;
        let is_root = group.name.is_empty();
        if let Some(scope) = &self.rule.scope
            && (is_root || !scope.names(&group.name))
        {
            return group
                .groups
                .iter()
                .find_map(|inner| self.wrong_score(inner));
        }
        let [score, from, to] = [group.score, low, high].map(|score| text::number(score, 6));
        let range = if low == high {
            from
        } else {
            format!("{from} to {to}")
        };
        let place = if is_root {
            String::new()
        } else {
            format!(" on {}", group.name)
        };
        (group.score < low - 1e-6 || group.score > high + 1e-6)
            .then(|| format!("scored {score}{place}, not {range}"))
    }
}

/// The samples that count in no subtask. A solution for one subtask need not pass those of another.
fn unscored_samples(problem: &Problem) -> HashSet<String> {
    let secret = problem
        .tree
        .subgroups()
        .filter(|group| group.name != "sample");
    let mut groups = Vec::from_iter(secret.flat_map(Group::subgroups));
    if !problem.scored || !problem.tree.ignore_sample || groups.is_empty() {
        return HashSet::new();
    }
    let samples = problem.tests.iter().filter(|test| test.sample);
    let mut names: HashSet<String> = samples.map(|test| test.name.clone()).collect();
    while let Some(group) = groups.pop() {
        for member in &group.members {
            match member {
                Member::Group(inner) => groups.push(inner),
                Member::Test(index) => _ = names.remove(&problem.tests[*index].name),
            }
        }
    }
    names
}

/// The results of the tests that have run and that `covers` marks.
pub fn covered<'a>(
    results: &'a [Option<TestResult>],
    covers: &[bool],
) -> impl Iterator<Item = &'a TestResult> {
    let marked = results.iter().zip(covers).filter(|(_, covered)| **covered);
    marked.filter_map(|(result, _)| result.as_ref())
}
