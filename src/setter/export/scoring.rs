//! Says a problem's scoring in the target's terms.

use super::context::{Export, Target, uses_testlib};
use super::member_names::member_names;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::problem::{Aggregation, Group, Member, TestlibArgs, VerdictRule, Version};
use crate::setter::checker_source::CheckerSource;
use crate::setter::package_text::{list, quoted};

/// Refuses a checker whose scores the target would read otherwise.
pub fn check_partial_credit(export: &Export, checker: &CheckerSource) -> Result<()> {
    let problem = export.problem;
    if uses_testlib(problem) {
        let mut arguments = problem.tests.iter().map(|test| &test.checker_args);
        if export.target == Target::Domjudge
            && arguments
                .clone()
                .any(|words| *words != problem.tests[0].checker_args)
        {
            return Err(export
                .cannot("checker arguments that differ from test to test")
                .fix("make the checker give a percentage, or export as 2025-09"));
        }
        let has_scale = arguments.any(|words| TestlibArgs::parse(words).full_points.is_some());
        if problem.scored && !export.scored && checker.gives_points() && !has_scale {
            return Err(export
                .cannot("a checker's points in a pass-fail problem")
                .fix(
                    "say what a perfect output gets, with the checker arguments `full_points N`",
                ));
        }
    } else if export.partial_credit && !export.scored {
        export.cx.warn("the scores are dropped: whatever the checker accepts will pass, however few points it gives");
    } else if export.partial_credit
        && !export.is_current()
        && (checker.writes_multiplier() || !problem.checker_scores)
    {
        return Err(cannot(
            export,
            "a checker that gives a share, or scores only some outputs",
        ));
    }
    Ok(())
}

/// What the script around a testlib program must know of a group.
pub fn wrapper_arguments(export: &Export, group: &Group) -> Vec<String> {
    if !export.wrapper_scores() {
        return Vec::new();
    }
    let best = export.problem.best_score(group);
    let (credit, worth) = match group.aggregation {
        _ if best == Some(0.0) && !export.problem.minimise => ("none", 0.0),
        Aggregation::AllOrNothing => ("whole", best.unwrap_or_default()),
        _ => ("partial", group.accept_score),
    };
    vec![
        "credit".into(),
        credit.into(),
        "worth".into(),
        worth.to_string(),
    ]
}

/// The groups as they will be written: a root that holds `sample` and `secret`.
pub fn arrange(export: &Export) -> Result<Group> {
    let problem = export.problem;
    let tests = |sample| {
        (0..problem.tests.len())
            .filter(move |&index| problem.tests[index].sample == sample)
            .map(Member::Test)
    };
    let sample = Group {
        members: tests(true).collect(),
        ..Group::default()
    };
    let mut root = if export.scored && find(&problem.tree, "secret").is_some() {
        problem.tree.clone()
    } else {
        // The format wants secret tests, so samples stand in where there are none.
        let only_samples = problem.tests.iter().all(|test| test.sample);
        let members = tests(only_samples).collect();
        let secret = if export.scored {
            problem.tree.clone()
        } else {
            Group {
                members,
                ..Group::default()
            }
        };
        Group::root(sample, secret)
    };
    if export.scored {
        let whole = root.clone();
        rewrite_requirements(export, &whole, &mut root)?;
    }
    Ok(root)
}

pub fn find<'a>(group: &'a Group, name: &str) -> Option<&'a Group> {
    group.subgroups().find_map(|inner| {
        if inner.name == name {
            Some(inner)
        } else {
            find(inner, name)
        }
    })
}

/// 2025-09 names a required group by its new path. In the legacy format a group takes in its tests instead.
fn rewrite_requirements(export: &Export, root: &Group, group: &mut Group) -> Result<()> {
    if export.is_current() {
        for name in &mut group.requires {
            let is_pass_fail =
                |required: &Group| required.name == "sample" || is_all_or_nothing(export, required);
            if !find(root, name).is_none_or(is_pass_fail) {
                return Err(cannot(
                    export,
                    &format!("a group that requires `{name}`, which has partial credit"),
                ));
            }
            *name = new_path(export, root, name).unwrap_or_default();
        }
    } else if !group.requires.is_empty() {
        if !is_all_or_nothing(export, group) {
            return Err(cannot(
                export,
                "a group with partial credit that requires another",
            ));
        }
        let mut tests = Vec::new();
        collect_tests(root, group, &mut tests);
        group.max_score = export.problem.best_score(group);
        if group.aggregation != Aggregation::Min {
            group.aggregation = Aggregation::AllOrNothing;
        }
        group.members = tests.into_iter().map(Member::Test).collect();
    }
    for member in &mut group.members {
        if let Member::Group(inner) = member {
            rewrite_requirements(export, root, inner)?;
        }
    }
    Ok(())
}

/// The tests that `group` needs, each once.
pub fn collect_tests(root: &Group, group: &Group, tests: &mut Vec<usize>) {
    for required in group.requires.iter().filter_map(|name| find(root, name)) {
        collect_tests(root, required, tests);
    }
    for member in &group.members {
        match member {
            Member::Group(inner) => collect_tests(root, inner, tests),
            Member::Test(index) if tests.contains(index) => {}
            &Member::Test(index) => tests.push(index),
        }
    }
}

fn new_path(export: &Export, group: &Group, name: &str) -> Option<String> {
    group
        .members
        .iter()
        .zip(member_names(export, group))
        .find_map(|(member, step)| match member {
            Member::Group(inner) if inner.name == name => Some(step),
            Member::Group(inner) => Some(format!("{step}/{}", new_path(export, inner, name)?)),
            Member::Test(_) => None,
        })
}

fn is_all_or_nothing(export: &Export, group: &Group) -> bool {
    let has_one_score = match group.aggregation {
        Aggregation::Min => true,
        Aggregation::Custom(_) => false,
        _ => group.members.len() == 1,
    };
    let is_plain = has_one_score && group.reject_score == 0.0 && !export.partial_credit;
    group.subgroups().next().is_none()
        && (is_plain || group.aggregation == Aggregation::AllOrNothing)
}

fn cannot(export: &Export, feature: &str) -> Diagnostic {
    export
        .cannot(feature)
        .fix("choose the other version, or drop the scoring with --pass-fail")
}

/// The scoring keys of the group's settings file. The root has depth 0.
pub fn settings(export: &Export, group: &Group, depth: usize) -> Result<String> {
    match (export.scored, export.is_current()) {
        (false, _) => Ok(String::new()),
        (true, false) => legacy(export, group),
        (true, true) => current(export, group, depth),
    }
}

fn legacy(export: &Export, group: &Group) -> Result<String> {
    let best = export.problem.best_score(group);
    let (fold, accept_score) = match &group.aggregation {
        Aggregation::AllOrNothing if group.subgroups().next().is_some() => {
            return Err(cannot(export, "a pass-fail group of groups"));
        }
        Aggregation::AllOrNothing => ("min", best.unwrap_or_default()),
        Aggregation::Sum | Aggregation::Custom(_) => ("sum", group.accept_score),
        Aggregation::Average => ("avg", group.accept_score),
        Aggregation::Min => ("min", group.accept_score),
        Aggregation::Max => ("max", group.accept_score),
    };
    let rule = match group.verdict_rule {
        VerdictRule::FirstError => "first_error",
        VerdictRule::WorstError => "worst_error",
        VerdictRule::AlwaysAccept => "always_accept",
    };
    // The legacy format drops the score of a result that is not accepted.
    let partial_sum = group.aggregation == Aggregation::Sum
        && !group.name.is_empty()
        && export.package.version != Version::Legacy;
    let mut flags = vec![rule, fold];
    if group.accept_if_any || partial_sum {
        flags.push("accept_if_any_accepted");
    }
    if group.ignore_sample {
        flags.push("ignore_sample");
    }
    let (grading, flags) = match &group.aggregation {
        Aggregation::Custom(arguments) => ("custom", arguments.join(" ")),
        _ => ("default", flags.join(" ")),
    };
    let range = match best {
        Some(best) if export.problem.minimise => format!("{best} inf"),
        Some(best) if group.reject_score >= 0.0 => format!("0 {best}"),
        Some(best) => format!("-inf {best}"),
        None => "-inf inf".into(),
    };
    Ok(format!(
        "on_reject: {}\ngrading: {grading}\ngrader_flags: {}\naccept_score: {accept_score}\nreject_score: {}\nrange: {range}\n",
        if group.continue_on_reject {
            "continue"
        } else {
            "break"
        },
        quoted(&flags),
        group.reject_score,
    ))
}

fn current(export: &Export, group: &Group, depth: usize) -> Result<String> {
    let problem = export.problem;
    let best = problem.best_score(group);
    if depth == 0 || group.name == "sample" {
        let sample_scores =
            find(group, "sample").is_some_and(|sample| problem.best_score(sample) != Some(0.0));
        if problem.minimise
            || matches!(group.aggregation, Aggregation::Custom(_))
            || (sample_scores && !group.ignore_sample)
        {
            return Err(cannot(
                export,
                "a custom grader, samples that score, or a score to minimise",
            ));
        }
        return Ok(String::new());
    }
    let groups = group.subgroups().count();
    let aggregation = match group.aggregation {
        _ if groups > 0 && (depth > 1 || groups < group.members.len()) => None,
        _ if group.reject_score != 0.0 => None,
        _ if group.aggregation == Aggregation::AllOrNothing || is_all_or_nothing(export, group) => {
            Some("pass-fail")
        }
        Aggregation::Min => Some("min"),
        Aggregation::Sum if group.continue_on_reject || group.members.len() == 1 => Some("sum"),
        Aggregation::Average
            if group.continue_on_reject && groups == 0 && !problem.checker_scores =>
        {
            Some("sum")
        }
        _ => None,
    };
    let aggregation = aggregation.ok_or_else(|| {
        cannot(
            export,
            &format!("the scoring rule of group `{}`", group.name),
        )
    })?;
    if let Some(best) = best.filter(|best| (best - best.round()).abs() > 1e-9 || *best < 0.0) {
        return Err(export
            .cannot(&format!("a group worth {} points", text::number(best, 9)))
            .fix("give each group a whole number of points, choose the other version, or drop the scoring with --pass-fail"));
    }
    let is_out_of_place = |inner: &Group| {
        (best.is_some() && problem.best_score(inner).is_none())
            || (aggregation == "pass-fail" && !is_all_or_nothing(export, inner))
    };
    if let Some(inner) = group.subgroups().find(|inner| is_out_of_place(inner)) {
        return Err(cannot(
            export,
            &format!("the scoring rule of group `{}`", inner.name),
        ));
    }
    let max_score = best.map_or("unbounded".into(), |best| text::number(best, 9));
    Ok(format!(
        "max_score: {max_score}\nscore_aggregation: {aggregation}\n{}",
        list("require_pass", &group.requires)
    ))
}
