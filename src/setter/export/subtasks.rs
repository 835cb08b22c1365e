//! Says a problem's scoring as CMS and Polygon do: a sum of subtasks, each decided by its worst test.

use super::context::Export;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::judge;
use crate::problem::{Aggregation, Group, Member};

pub struct Subtask {
    pub points: f64,
    /// Indices of the problem's tests, in order, with those of the groups that it requires.
    pub tests: Vec<usize>,
    /// Whether a test's part of the points earns nothing.
    pub is_whole: bool,
}

/// Samples that count nowhere come first, worth nothing.
pub fn flatten(export: &Export) -> Result<Vec<Subtask>> {
    let problem = export.problem;
    if !export.scored {
        let tests = (0..problem.tests.len()).collect();
        return Ok(vec![Subtask {
            points: 100.0,
            tests,
            is_whole: true,
        }]);
    } else if problem.minimise {
        return Err(cannot(export, "a score to minimise"));
    }
    let mut subtasks = Vec::new();
    add(export, &problem.tree, &[], &mut subtasks)?;
    let total: f64 = subtasks.iter().map(|subtask| subtask.points).sum();
    if (total - judge::max_score(problem)).abs() > 1e-6 {
        return Err(cannot(
            export,
            "groups whose points don't add up to their maximum",
        ));
    }
    let counts = |index: &usize| subtasks.iter().any(|it| it.tests.contains(index));
    let tests = Vec::from_iter((0..problem.tests.len()).filter(|index| !counts(index)));
    if !tests.is_empty() {
        subtasks.insert(
            0,
            Subtask {
                points: 0.0,
                tests,
                is_whole: true,
            },
        );
    }
    Ok(subtasks)
}

/// Whether each test is a subtask, and all are worth the same.
pub fn is_plain_sum(subtasks: &[Subtask]) -> bool {
    let mut numbered = subtasks.iter().zip(0..);
    numbered
        .all(|(subtask, index)| subtask.tests == [index] && subtask.points == subtasks[0].points)
}

fn add(
    export: &Export,
    group: &Group,
    required: &[usize],
    subtasks: &mut Vec<Subtask>,
) -> Result<()> {
    let problem = export.problem;
    let unfit = || {
        cannot(
            export,
            &format!("the scoring rule of group `{}`", group.name),
        )
    };
    let mut required = required.to_vec();
    add_required_tests(&problem.tree, group, &mut required);
    if export.partial_credit && !required.is_empty() {
        return Err(cannot(
            export,
            "partial credit beside a group that requires another",
        ));
    }
    let subtask = |points, own: &[usize], is_whole| {
        let mut tests = [&required, own].concat();
        tests.sort_unstable();
        tests.dedup();
        Subtask {
            points,
            tests,
            is_whole,
        }
    };
    let best = problem.best_score(group).ok_or_else(unfit)?;
    let members = Vec::from_iter(
        group
            .members
            .iter()
            .filter(|it| !problem.is_ignored(group, it)),
    );
    let is_flat = group.subgroups().next().is_none();
    match group.aggregation {
        _ if group.reject_score != 0.0 => return Err(unfit()),
        Aggregation::Custom(_) => return Err(unfit()),
        _ if best == 0.0 => subtasks.push(subtask(0.0, &tests_in(group), true)),
        Aggregation::AllOrNothing => subtasks.push(subtask(best, &tests_in(group), true)),
        Aggregation::Min if is_flat && (problem.checker_scores || group.accept_score == best) => {
            subtasks.push(subtask(best, &tests_in(group), false));
        }
        Aggregation::Sum | Aggregation::Average
            if group.continue_on_reject || members.len() == 1 =>
        {
            let is_average = group.aggregation == Aggregation::Average;
            let each = group.accept_score
                / if is_average {
                    members.len() as f64
                } else {
                    1.0
                };
            for member in members {
                match member {
                    Member::Group(_) if is_average => return Err(unfit()),
                    Member::Group(inner) => add(export, inner, &required, subtasks)?,
                    &Member::Test(index) => subtasks.push(subtask(each, &[index], false)),
                }
            }
        }
        _ => return Err(unfit()),
    }
    Ok(())
}

fn cannot(export: &Export, feature: &str) -> Diagnostic {
    export
        .cannot(feature)
        .fix("drop the scoring with --pass-fail")
}

fn tests_in(group: &Group) -> Vec<usize> {
    let mut tests = Vec::new();
    for member in &group.members {
        match member {
            Member::Group(inner) => tests.extend(tests_in(inner)),
            &Member::Test(index) => tests.push(index),
        }
    }
    tests
}

fn add_required_tests(root: &Group, group: &Group, tests: &mut Vec<usize>) {
    for required in group
        .requires
        .iter()
        .filter_map(|name| super::scoring::find(root, name))
    {
        super::scoring::collect_tests(root, required, tests);
    }
}
