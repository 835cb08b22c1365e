//! Holds a submission's results against what the package expects of it.

use crate::base::model::Verdict::{self, *};
use crate::base::model::{GroupResult, TestResult};
use crate::base::text;
use crate::problem::{Bound, Expectation, Overall, Problem, Rule};

/// A rule, with its scope turned into tests.
pub struct Scoped {
    pub rule: Rule,
    /// For each of the problem's tests, whether the rule speaks of it.
    pub covers: Vec<bool>,
}

/// The format knows four verdicts.
pub fn coarse(verdict: Verdict) -> Verdict {
    match verdict {
        MemoryLimit => RuntimeError,
        OutputLimit => WrongAnswer,
        other => other,
    }
}

/// The bound on the time limit that a legacy folder sets.
pub fn folder_bound(expectation: &Expectation) -> Option<Bound> {
    match expectation.overall {
        Some(Overall::Folder(Accepted)) => Some(Bound::Lower),
        Some(Overall::Folder(TimeLimit)) => Some(Bound::Upper),
        _ => None,
    }
}

pub fn bounds_from_below(expectation: &Expectation) -> bool {
    expectation
        .rules
        .iter()
        .map(Rule::bound)
        .chain([folder_bound(expectation)])
        .any(|bound| bound == Some(Bound::Lower))
}

/// The legacy format's own wording of a folder's meaning. Its tools look only
/// at the verdict as a whole, and real packages meet one or the other.
pub fn legacy_wording(expectation: &Expectation) -> Option<Rule> {
    let Some(Overall::Folder(verdict)) = expectation.overall else {
        return None;
    };
    let permitted = match verdict {
        WrongAnswer => Some(vec![Accepted, WrongAnswer]),
        TimeLimit => Some(vec![Accepted, WrongAnswer, TimeLimit]),
        RuntimeError => None,
        _ => return None,
    };
    Some(Rule {
        permitted,
        required: Some(vec![verdict]),
        ..Rule::default()
    })
}

/// A short name for what is expected: `AC`, `WA`, `TLE/RTE`, or `PAC` for a partial score.
pub fn label(expectation: &Expectation) -> String {
    let whole = || {
        expectation
            .rules
            .iter()
            .rev()
            .filter(|rule| rule.scope.is_none())
    };
    let verdicts = || {
        let required = whole().find_map(|rule| rule.required.as_ref());
        required.or_else(|| whole().find_map(|rule| rule.permitted.as_ref()))
    };
    match (&expectation.overall, verdicts()) {
        (Some(Overall::Folder(verdict)), _) => verdict.to_string(),
        (Some(Overall::Partial), _) => "PAC".into(),
        (Some(Overall::OneOf(verdicts)), _) | (None, Some(verdicts)) => listed(verdicts, "/"),
        (None, None) if expectation.is_stated() => "rules".into(),
        (None, None) => "any".into(),
    }
}

fn listed(verdicts: &[Verdict], separator: &str) -> String {
    verdicts
        .iter()
        .map(|verdict| verdict.code())
        .collect::<Vec<_>>()
        .join(separator)
}

pub fn describe(result: &TestResult) -> String {
    let cause = result
        .message
        .lines()
        .next()
        .filter(|_| !result.verdict.is_accepted());
    let cause = cause.map(|cause| format!(": {}", text::shorten(cause, 160)));
    format!(
        "{} on {}{}",
        result.verdict,
        result.name,
        cause.unwrap_or_default()
    )
}

impl Scoped {
    pub fn within<'a>(
        &'a self,
        results: &'a [Option<TestResult>],
    ) -> impl Iterator<Item = &'a TestResult> {
        results
            .iter()
            .zip(&self.covers)
            .filter_map(|(result, &covered)| result.as_ref().filter(|_| covered))
    }

    /// A result that the rule forbids. No later one can make up for it.
    pub fn breach<'a>(&'a self, results: &'a [Option<TestResult>]) -> Option<&'a TestResult> {
        self.within(results).find(|result| self.forbids(result))
    }

    pub fn forbids(&self, result: &TestResult) -> bool {
        !self.rule.permits(coarse(result.verdict))
    }

    /// Whether the result shows any of what the rule requires.
    pub fn may_satisfy(&self, result: &TestResult) -> bool {
        self.rule
            .required
            .as_ref()
            .is_some_and(|required| required.contains(&coarse(result.verdict)))
            || self
                .rule
                .message
                .as_ref()
                .is_some_and(|message| result.message.contains(message))
    }

    /// What the rule requires and no test has yet shown.
    pub fn lack(&self, results: &[Option<TestResult>]) -> Option<String> {
        let place = self
            .rule
            .scope
            .as_ref()
            .map_or("any test".into(), |scope| format!("`{}`", scope.text));
        if let Some(required) = &self.rule.required
            && !self
                .within(results)
                .any(|result| required.contains(&coarse(result.verdict)))
        {
            return Some(format!("no {} on {place}", listed(required, " or ")));
        }
        let message = self.rule.message.as_ref()?;
        let said = self
            .within(results)
            .any(|result| result.message.contains(message));
        (!said).then(|| format!("the checker did not say `{message}` on {place}"))
    }

    /// How the results fall short of the rule, if they do.
    pub fn miss(&self, results: &[Option<TestResult>], root: &GroupResult) -> Option<String> {
        self.breach(results)
            .map(describe)
            .or_else(|| self.lack(results))
            .or_else(|| self.wrong_score(root))
    }

    fn wrong_score(&self, group: &GroupResult) -> Option<String> {
        let (low, high) = self.rule.score?;
        if self
            .rule
            .scope
            .as_ref()
            .is_some_and(|scope| !scope.names(&group.name) || group.name.is_empty())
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
        let place = if group.name.is_empty() {
            String::new()
        } else {
            format!(" on {}", group.name)
        };
        (group.score < low - 1e-6 || group.score > high + 1e-6)
            .then(|| format!("scored {score}{place}, not {range}"))
    }
}

/// How the whole falls short of `overall`, if it does.
pub fn overall_miss(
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
    let met = match overall {
        Overall::Folder(expected) => coarse(verdict) == *expected,
        Overall::Partial if verdict.is_accepted() && is_best(problem, root) == Some(true) => {
            return Some(format!(
                "it earns the full score, {}",
                text::number(root.score, 6)
            ));
        }
        Overall::Partial => verdict.is_accepted(),
        Overall::OneOf(verdicts) => verdicts.contains(&verdict) || verdicts.contains(&first),
    };
    let deciding = || {
        failures()
            .find(|result| coarse(result.verdict) == coarse(verdict))
            .or(failures().next())
    };
    (!met).then(|| deciding().map_or("it passes every test".into(), describe))
}

/// Whether no better score can be had, where the package bounds it.
pub fn is_best(problem: &Problem, root: &GroupResult) -> Option<bool> {
    root.max_score.map(|best| {
        if problem.minimise {
            root.score <= best + 1e-6
        } else {
            root.score >= best - 1e-6
        }
    })
}
