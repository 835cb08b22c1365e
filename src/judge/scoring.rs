//! Folds the results of tests into those of groups, up to the problem's score.

use std::collections::HashMap;

use super::{Context, Runner, build_jury};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Award, GroupResult, TestResult, Verdict};
use crate::base::text;
use crate::problem::{Aggregation, Group, Member, Problem, VerdictRule};

/// What a problem is worth unless it says otherwise.
const USUAL_WORTH: f64 = 100.0;
/// How far a program's rounding may take its points past their maximum.
const SLACK: f64 = 1e-4;

pub fn max_score(problem: &Problem) -> f64 {
    problem
        .best_score(&problem.tree)
        .filter(|_| problem.scored)
        .map_or(USUAL_WORTH, tidy)
}

/// The result of the problem's root group. Tests that have no result earn nothing.
pub fn score(cx: &Context, problem: &Problem, results: &[TestResult]) -> Result<GroupResult> {
    let results = results
        .iter()
        .map(|result| (result.name.as_str(), result))
        .collect();
    let mut root = Scorer {
        cx,
        problem,
        results,
        whole: Vec::new(),
        grader: None,
    }
    .group(&problem.tree, true)?;
    tidy_all(&mut root);
    if !problem.scored {
        root.score = if root.passed == root.total {
            USUAL_WORTH
        } else {
            0.0
        };
        root.max_score = Some(USUAL_WORTH);
    }
    Ok(root)
}

/// The groups that carry the points: those below the levels that only wrap them.
pub fn subtasks(problem: &Problem, root: GroupResult) -> Vec<GroupResult> {
    let mut groups = if problem.scored {
        root.groups
    } else {
        Vec::new()
    };
    groups.retain(|group| {
        group.name != "sample" || !(problem.tree.ignore_sample || group.max_score == Some(0.0))
    });
    match &mut groups[..] {
        [only] if only.name == "secret" => std::mem::take(&mut only.groups),
        _ => groups,
    }
}

/// Nine times 100/9 must be 100.
fn tidy(score: f64) -> f64 {
    let rounded = (score * 1e9).round() / 1e9;
    // Adding zero turns -0 into 0.
    (if score.abs() < 1e6 { rounded } else { score }) + 0.0
}

struct Scorer<'a> {
    cx: &'a Context,
    problem: &'a Problem,
    results: HashMap<&'a str, &'a TestResult>,
    /// The groups so far whose every test passed.
    whole: Vec<&'a str>,
    grader: Option<Runner>,
}

impl<'a> Scorer<'a> {
    /// A group that is not `reached` earns nothing, though `--all` may have run its tests.
    fn group(&mut self, group: &'a Group, reached: bool) -> Result<GroupResult> {
        let reached = reached
            && group
                .requires
                .iter()
                .all(|name| self.whole.contains(&name.as_str()));
        let mut result = GroupResult {
            name: group.name.clone(),
            verdict: None,
            score: 0.0,
            max_score: self.problem.best_score(group),
            passed: 0,
            total: 0,
            failed_test: None,
            groups: Vec::new(),
        };
        let (mut counted, mut open, mut missing) = (Vec::new(), reached, false);
        for member in &group.members {
            let outcome = self.member(group, member, open, &mut result)?;
            if open && !self.problem.is_ignored(group, member) {
                counted.extend(outcome);
                missing |= outcome.is_none() || self.falls_short(group, member);
                open = group.continue_on_reject
                    || outcome.is_none_or(|(verdict, _)| verdict.is_accepted());
            }
        }
        if reached && result.passed == result.total {
            self.whole.push(&group.name);
        }
        if reached && (!counted.is_empty() || !missing) {
            let (verdict, score) = self.fold(group, &counted, missing)?;
            (result.verdict, result.score) = (Some(verdict), score);
            self.keep_within_maximum(group, &mut result)?;
        }
        Ok(result)
    }

    fn award(&self, member: &Member) -> Option<Award> {
        let &Member::Test(index) = member else {
            return None;
        };
        self.results
            .get(self.problem.tests[index].name.as_str())?
            .award
    }

    /// Whether a test earned only a part, in a group that gives all or nothing.
    fn falls_short(&self, group: &Group, member: &Member) -> bool {
        group.aggregation == Aggregation::AllOrNothing
            && matches!(self.award(member), Some(Award::Share(share)) if share < 1.0)
    }

    /// A program that gives too much has failed. Fixed points that add up to too much are cut.
    fn keep_within_maximum(&self, group: &Group, result: &mut GroupResult) -> Result<()> {
        let passed = result
            .max_score
            .filter(|&most| !self.problem.minimise && tidy(result.score) > tidy(most));
        let Some(most) = passed else {
            return Ok(());
        };
        let has_points = |member: &Member| matches!(self.award(member), Some(Award::Points(_)));
        let program = match group.aggregation {
            Aggregation::Custom(_) => Some("grader"),
            _ => group.members.iter().any(has_points).then_some("checker"),
        };
        match (group.max_score, program) {
            // That maximum was only worked out from the tests' usual worth.
            (None, _) => result.max_score = None,
            (Some(_), Some(program)) if result.score > most + SLACK => {
                let score = text::number(result.score, 6);
                return Err(Diagnostic::judge(format!(
                    "the {program} gave {score} points for data/{}",
                    group.name
                ))
                .cause(format!("it is worth at most {most}")));
            }
            (Some(_), _) => result.score = most,
        }
        Ok(())
    }

    /// A member's verdict and score, if it ran. Its tests are counted into `parent`.
    fn member(
        &mut self,
        group: &Group,
        member: &'a Member,
        reached: bool,
        parent: &mut GroupResult,
    ) -> Result<Option<(Verdict, f64)>> {
        match member {
            Member::Group(inner) => {
                let inner = self.group(inner, reached)?;
                let outcome = inner.verdict.map(|verdict| (verdict, inner.score));
                parent.passed += inner.passed;
                parent.total += inner.total;
                parent.failed_test = parent
                    .failed_test
                    .take()
                    .or_else(|| inner.failed_test.clone());
                parent.groups.push(inner);
                Ok(outcome)
            }
            &Member::Test(index) => {
                parent.total += 1;
                let Some(test) = self.results.get(self.problem.tests[index].name.as_str()) else {
                    return Ok(None);
                };
                if !test.verdict.is_accepted() {
                    parent.failed_test.get_or_insert_with(|| test.name.clone());
                    return Ok(Some((test.verdict, group.reject_score)));
                }
                parent.passed += 1;
                Ok(Some((test.verdict, test_score(self.problem, group, test)?)))
            }
        }
    }

    fn fold(
        &mut self,
        group: &Group,
        counted: &[(Verdict, f64)],
        missing: bool,
    ) -> Result<(Verdict, f64)> {
        let mut failures = counted
            .iter()
            .map(|&(verdict, _)| verdict)
            .filter(|verdict| !verdict.is_accepted());
        let failure_count = failures.clone().count();
        let scores: Vec<f64> = counted
            .iter()
            .map(|&(_, score)| score)
            .chain(missing.then_some(0.0))
            .collect();
        let score = match &group.aggregation {
            Aggregation::Custom(arguments) if !counted.is_empty() => {
                return self.ask_grader(group, arguments, counted);
            }
            Aggregation::AllOrNothing if failure_count > 0 || missing => 0.0,
            Aggregation::AllOrNothing => self.problem.best_score(group).unwrap_or_default(),
            fold => fold.combine(&scores),
        };
        let failure = match group.verdict_rule {
            _ if group.accept_if_any && failure_count < counted.len() => None,
            VerdictRule::AlwaysAccept => None,
            VerdictRule::FirstError => failures.next(),
            VerdictRule::WorstError => failures.max_by_key(|&verdict| severity(verdict)),
        };
        Ok((failure.unwrap_or(Verdict::Accepted), score))
    }

    fn ask_grader(
        &mut self,
        group: &Group,
        arguments: &[String],
        counted: &[(Verdict, f64)],
    ) -> Result<(Verdict, f64)> {
        let runner = match (&mut self.grader, &self.problem.grader) {
            (Some(runner), _) => runner,
            (unbuilt, Some(grader)) => {
                let program = build_jury(self.cx, self.problem, grader)?;
                unbuilt.insert(Runner::new(self.cx, &program, self.problem.jury_limits)?)
            }
            (_, None) => {
                return Err(Diagnostic::input(format!(
                    "group `{}` asks for a custom grader",
                    group.name
                ))
                .cause("the package has none")
                .fix("put one in graders/"));
            }
        };
        let lines = counted
            .iter()
            .map(|&(verdict, score)| format!("{} {score}\n", for_grader(verdict)));
        let place = format!("group `{}`", group.name);
        runner
            .run_bytes(lines.collect::<String>().as_bytes(), arguments)?
            .or_blame("the grader", &place)?;
        let reply =
            text::decode(&std::fs::read(runner.output()).or_judge("read", runner.output())?);
        read_grade(&reply).ok_or_else(|| {
            Diagnostic::judge(format!("the grader failed on {place}")).cause(format!(
                "it printed `{}`, not a verdict and a score",
                text::shorten(reply.trim(), 80)
            ))
        })
    }
}

fn test_score(problem: &Problem, group: &Group, test: &TestResult) -> Result<f64> {
    // A custom grader may scale the points that it is given.
    let is_bounded = !problem.minimise && !matches!(group.aggregation, Aggregation::Custom(_));
    let most = group.max_score.filter(|_| is_bounded).map(|most| {
        let shared = group.accept_score * group.members.len() as f64;
        let is_shared = group.aggregation == Aggregation::Sum && (shared - most).abs() < SLACK;
        if is_shared && !problem.checker_scores {
            group.accept_score
        } else {
            most
        }
    });
    let refuse = |points: f64, cause: String| {
        let message = format!("the checker gave test `{}` {points} points", test.name);
        Err(Diagnostic::judge(message).cause(cause).fix(
            "mend the checker; if it is testlib's and gives a percentage, add the checker arguments `full_points 100`",
        ))
    };
    let is_whole = group.aggregation == Aggregation::AllOrNothing;
    match (test.award, most) {
        (None, _) => Ok(group.accept_score),
        // A checker can't know that a test is a sample.
        (Some(_), Some(0.0)) => Ok(0.0),
        (Some(Award::Points(points)), Some(most)) if points > most + SLACK => refuse(
            points,
            format!("it is worth at most {}", text::number(most, 6)),
        ),
        (Some(Award::Points(points)), Some(most)) if is_whole && points < most - SLACK => {
            refuse(points, format!("its group earns {most} points or none"))
        }
        (Some(Award::Points(points)), _) => Ok(most.map_or(points, |most| points.min(most))),
        (Some(Award::Share(_)), None)
            if problem.checker_scores && group.accept_score == 0.0 && group.max_score.is_none() =>
        {
            Err(Diagnostic::judge(format!(
                "the checker gave test `{}` a share of its points",
                test.name
            ))
            .cause("its group has no maximum, so the checker must give the points themselves"))
        }
        (Some(Award::Share(share)), _) => Ok(share * group.accept_score),
    }
}

fn tidy_all(result: &mut GroupResult) {
    result.score = tidy(result.score);
    result.max_score = result.max_score.map(tidy);
    for group in &mut result.groups {
        tidy_all(group);
    }
}

fn severity(verdict: Verdict) -> Option<usize> {
    use Verdict::*;
    [
        WrongAnswer,
        OutputLimit,
        TimeLimit,
        MemoryLimit,
        RuntimeError,
        JudgeError,
    ]
    .iter()
    .position(|&other| other == verdict)
}

/// Graders know only four verdicts.
fn for_grader(verdict: Verdict) -> Verdict {
    match verdict {
        Verdict::MemoryLimit => Verdict::RuntimeError,
        Verdict::OutputLimit => Verdict::WrongAnswer,
        other => other,
    }
}

fn read_grade(reply: &str) -> Option<(Verdict, f64)> {
    use Verdict::*;
    let [code, score] = reply.split_whitespace().collect::<Vec<_>>()[..] else {
        return None;
    };
    let verdict = [Accepted, WrongAnswer, RuntimeError, TimeLimit]
        .into_iter()
        .find(|verdict| verdict.code() == code)?;
    Some((
        verdict,
        score.parse().ok().filter(|score: &f64| score.is_finite())?,
    ))
}
