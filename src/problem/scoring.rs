//! Turns the folders of `data/` into groups, by the legacy rules or those of 2025-09.
//!
//! The keys that a package uses decide which rules apply, since drafts of the
//! format used both sets under one version.

use super::data_folder::{Child, DataFolder};
use super::findings::Findings;
use super::metadata::Metadata;
use super::{Aggregation, Group, Member, Problem, VerdictRule, Version, Yaml};
use crate::base::diagnostic::Result;
use crate::base::text;

const LEGACY_KEYS: &[&str] = &[
    "on_reject",
    "grading",
    "grader_flags",
    "accept_score",
    "reject_score",
    "range",
];
const CURRENT_KEYS: &[&str] = &["max_score", "score_aggregation", "require_pass", "scoring"];

#[rustfmt::skip]
const GRADER_FLAGS: &[&str] = &[
    "sum", "avg", "min", "max", "worst_error", "no_errors", "first_error", "always_accept",
    "accept_if_any_accepted", "ignore_sample",
];

/// The keys that say how a group is scored, in any version.
pub fn keys() -> impl Iterator<Item = &'static str> {
    LEGACY_KEYS.iter().chain(CURRENT_KEYS).copied()
}

/// One group of the first `tests` tests, which stops at a rejection.
pub fn pass_fail(tests: usize) -> Group {
    Group {
        members: (0..tests).map(Member::Test).collect(),
        aggregation: Aggregation::AllOrNothing,
        max_score: Some(100.0),
        ..Group::default()
    }
}

pub fn build_groups(
    problem: &mut Problem,
    root: &DataFolder,
    metadata: &Metadata,
    findings: &Findings,
) -> Result<()> {
    if !problem.scored {
        if root.sets_any(&["max_score", "score_aggregation", "accept_score"]) {
            findings.warn(
                "the groups' scores are ignored, since problem.yaml does not say `type: scoring`",
            );
        } else {
            for setting in root.settings_for(&Vec::from_iter(keys())) {
                let key = setting.key();
                findings.remark(format!(
                    "data/: `{key}` is not used: a pass-fail problem needs every test passed"
                ));
            }
        }
        problem.tree = pass_fail(problem.tests.len());
        problem.checker_scores = false;
    } else if root.sets_any(CURRENT_KEYS)
        || (metadata.version == Version::Current && !root.sets_any(LEGACY_KEYS))
    {
        for setting in root.settings_for(LEGACY_KEYS) {
            findings.ignored(
                setting,
                "the groups are scored by the keys of 2025-09, such as `max_score`",
            );
        }
        let samples = root.subfolders().filter(|folder| folder.name == "sample");
        let own = CURRENT_KEYS.iter().filter_map(|key| root.settings.get(key));
        for setting in own.chain(samples.flat_map(|folder| folder.settings_for(CURRENT_KEYS))) {
            findings.ignored(setting, "only data/secret and its groups are scored");
        }
        let mut rules = CurrentRules {
            findings,
            earlier: Vec::new(),
            unbounded: false,
        };
        problem.tree = rules.root(root)?;
        problem.checker_scores |= rules.unbounded;
    } else {
        // Before `testdata.yaml`, these settings stood in `problem.yaml`.
        let grading = metadata
            .yaml
            .get("grading")
            .or(metadata.yaml.get("scoring"));
        let oldest = Vec::from_iter(grading);
        // With a custom grader, any word may be meant for it.
        for setting in root
            .settings_for(&["grader_flags"])
            .into_iter()
            .filter(|_| problem.grader.is_none())
        {
            for flag in setting
                .words()?
                .iter()
                .filter(|flag| !GRADER_FLAGS.contains(&flag.as_str()))
            {
                let place = format!(
                    "{}:{}",
                    findings.relative_path(setting.file()),
                    setting.line()
                );
                findings.warn(format!("{place}: unknown grader flag `{flag}` is ignored"));
            }
        }
        problem.tree = legacy_group(root, &oldest, problem)?;
    }
    Ok(())
}

/// DOMjudge never scores the samples, and the first failure decides. Where no checker can
/// give scores, it also takes `accept_score` for the worth of a whole group, not of each test.
pub fn apply_domjudge_rules(problem: &mut Problem) {
    fn adapt(group: &mut Group, may_score: bool) {
        group.verdict_rule = VerdictRule::FirstError;
        if !may_score && group.subgroups().next().is_none() {
            group.aggregation = Aggregation::AllOrNothing;
            group.max_score = Some(group.accept_score);
        }
        for member in &mut group.members {
            if let Member::Group(inner) = member {
                adapt(inner, may_score);
            }
        }
    }
    problem.tree.ignore_sample = true;
    adapt(
        &mut problem.tree,
        !problem.checkers.is_empty() || problem.interactor.is_some(),
    );
}

/// `above` holds the settings of the folder's ancestors, nearest first.
fn legacy_group(folder: &DataFolder, above: &[&Yaml], problem: &Problem) -> Result<Group> {
    let chain = [&[&folder.settings], above].concat();
    let setting = |key| chain.iter().find_map(|settings| settings.get(key));
    let choice = |key, no, yes| {
        setting(key).map_or(Ok(false), |word| word.choice(&[(no, false), (yes, true)]))
    };
    let is_root = folder.name.is_empty();
    // An inherited range bounds a score, but does not say what the group is worth.
    let range = if is_root {
        setting("range")
    } else {
        folder.settings.get("range")
    };
    let best = range
        .map(score_range)
        .transpose()?
        .map(|(low, high)| if problem.minimise { low } else { high });
    let mut group = Group {
        name: folder.name.clone(),
        continue_on_reject: choice("on_reject", "break", "continue")?,
        verdict_rule: VerdictRule::WorstError,
        accept_score: setting("accept_score").map_or(Ok(1.0), Yaml::number)?,
        reject_score: setting("reject_score").map_or(Ok(0.0), Yaml::number)?,
        max_score: best.filter(|best| best.is_finite()),
        ..Group::default()
    };
    let flags = setting("grader_flags").map_or(Ok(Vec::new()), Yaml::words)?;
    if choice("grading", "default", "custom")? {
        if let (None, Some(grading)) = (&problem.grader, setting("grading")) {
            return Err(grading
                .error("`grading: custom` needs a grader")
                .fix("put the program in `graders/`"));
        }
        group.aggregation = Aggregation::Custom(flags);
    } else {
        for flag in &flags {
            match flag.as_str() {
                "sum" => group.aggregation = Aggregation::Sum,
                "avg" => group.aggregation = Aggregation::Average,
                "min" => group.aggregation = Aggregation::Min,
                "max" => group.aggregation = Aggregation::Max,
                "worst_error" | "no_errors" => group.verdict_rule = VerdictRule::WorstError,
                "first_error" => group.verdict_rule = VerdictRule::FirstError,
                "always_accept" => group.verdict_rule = VerdictRule::AlwaysAccept,
                "accept_if_any_accepted" => group.accept_if_any = true,
                "ignore_sample" => group.ignore_sample = is_root,
                // Flags for a custom grader are inherited by groups that don't use it.
                _ => {}
            }
        }
    }
    for child in &folder.children {
        match child {
            Child::Test(index) => group.members.push(Member::Test(*index)),
            Child::Folder(inner) if inner.forms_group() => group
                .members
                .push(Member::Group(legacy_group(inner, &chain, problem)?)),
            Child::Folder(_) => {}
        }
    }
    Ok(group)
}

fn score_range(value: &Yaml) -> Result<(f64, f64)> {
    let bounds: Vec<_> = value
        .words()?
        .iter()
        .map(|word| word.replace(".inf", "inf").parse::<f64>())
        .collect();
    match bounds[..] {
        [Ok(low), Ok(high)] if low <= high => Ok((low, high)),
        _ => Err(value.expected("the lowest and the highest score, such as `0 100`")),
    }
}

struct CurrentRules<'a> {
    findings: &'a Findings,
    /// The groups that a later one may require.
    earlier: Vec<String>,
    /// Whether some test's worth is for the checker to say.
    unbounded: bool,
}

impl CurrentRules<'_> {
    fn root(&mut self, root: &DataFolder) -> Result<Group> {
        let mut group = Group {
            continue_on_reject: true,
            ignore_sample: true,
            ..Group::default()
        };
        for folder in root.subfolders().filter(|folder| folder.forms_group()) {
            let member = if folder.name == "sample" {
                self.earlier.push(folder.name.clone());
                let members = folder.all_tests();
                Group {
                    name: folder.name.clone(),
                    members,
                    max_score: Some(0.0),
                    ..pass_fail(0)
                }
            } else {
                self.group(folder)?
            };
            group.max_score = member.max_score;
            group.members.push(Member::Group(member));
        }
        Ok(group)
    }

    fn group(&mut self, folder: &DataFolder) -> Result<Group> {
        let (name, secret) = (&folder.name, folder.name == "secret");
        let drafted = folder.settings.get("scoring");
        let setting = |key, draft_key| folder.settings.get(key).or_else(|| drafted?.get(draft_key));
        let aggregations = [
            ("pass-fail", Aggregation::AllOrNothing),
            ("sum", Aggregation::Sum),
            ("min", Aggregation::Min),
        ];
        let aggregation = match setting("score_aggregation", "aggregation") {
            Some(word) => word.choice(&aggregations)?,
            None if secret => Aggregation::Sum,
            None => Aggregation::AllOrNothing,
        };
        let max_score = match setting("max_score", "score") {
            Some(value) if value.text() == Ok("unbounded") => None,
            Some(value) => {
                let score = value.number().ok().filter(|&score| score >= 0.0);
                Some(score.ok_or_else(|| value.expected("a number of points, or `unbounded`"))?)
            }
            None => secret.then_some(100.0),
        };
        let mut group = Group {
            name: name.clone(),
            continue_on_reject: aggregation == Aggregation::Sum,
            // These rules give no verdict. Whatever earns a part of a sum counts as accepted.
            accept_if_any: aggregation == Aggregation::Sum,
            aggregation,
            max_score,
            requires: setting("require_pass", "require_pass")
                .map_or(Ok(Vec::new()), |value| self.required(value))?,
            ..Group::default()
        };
        if max_score.is_some_and(|score| score.fract() != 0.0) {
            self.findings.remark(format!(
                "data/{name}: version 2025-09 wants a whole `max_score`"
            ));
        }
        if folder.settings.get("static_validation_score").is_some() {
            self.findings.warn(format!(
                "data/{name}: cairn runs no static validator; the tests get its points"
            ));
        }
        let is_group = |inner: &DataFolder| !inner.settings.file().as_os_str().is_empty();
        if folder.subfolders().any(is_group) {
            self.add_subgroups(folder, &mut group)?;
        } else {
            for setting in folder
                .subfolders()
                .flat_map(|inner| inner.settings_for(CURRENT_KEYS))
            {
                self.findings.ignored(
                    setting,
                    "the folder above it has no test_group.yaml, so it is no group",
                );
            }
            group.members = folder.all_tests();
            let parts = if group.aggregation == Aggregation::Sum {
                group.members.len().max(1)
            } else {
                1
            };
            group.accept_score = max_score.unwrap_or(0.0) / parts as f64;
            match (max_score, &group.aggregation) {
                (None, Aggregation::AllOrNothing) => {
                    self.findings.fault(format!(
                        "data/{name} needs a `max_score`; it is worth nothing"
                    ));
                    group.max_score = Some(0.0);
                }
                (None, _) => self.unbounded = true,
                _ => {}
            }
        }
        self.earlier.push(name.clone());
        Ok(group)
    }

    fn add_subgroups(&mut self, folder: &DataFolder, group: &mut Group) -> Result<()> {
        let mut total = Some(0.0);
        for child in &folder.children {
            match child {
                Child::Folder(inner) if inner.forms_group() => {
                    let inner = self.group(inner)?;
                    total = total
                        .zip(inner.max_score)
                        .map(|(total, score)| total + score);
                    group.members.push(Member::Group(inner));
                }
                Child::Folder(inner) => self
                    .findings
                    .fault(format!("data/{} holds no test", inner.name)),
                Child::Test(index) => group.members.push(Member::Test(*index)),
            }
        }
        let name = &folder.name;
        if group
            .members
            .iter()
            .any(|member| matches!(member, Member::Test(_)))
        {
            self.findings.fault(format!(
                "data/{name} holds both groups and tests; those tests are worth nothing"
            ));
        }
        if let (Aggregation::Sum, Some(total), Some(stated)) =
            (&group.aggregation, total, group.max_score)
            && (total - stated).abs() > 1e-6
        {
            let [sum, most] = [total, stated].map(|score| text::number(score, 4));
            let message =
                format!("the groups of data/{name} add up to {sum}, but its `max_score` is {most}");
            if total > stated {
                self.findings.fault(message)
            } else {
                self.findings.warn(message)
            }
        }
        Ok(())
    }

    fn required(&self, value: &Yaml) -> Result<Vec<String>> {
        let find = |item: &Yaml| {
            let name = item.text()?.trim_end_matches('/');
            let known = self
                .earlier
                .iter()
                .find(|known| *known == name || known.strip_prefix("secret/") == Some(name));
            match known {
                // With no samples there is nothing to pass.
                None if name == "sample" => Ok(None),
                None => Err(item.expected("`sample` or a group that comes earlier")),
                Some(known) => Ok(Some(known.clone())),
            }
        };
        value
            .items()
            .iter()
            .filter_map(|item| find(item).transpose())
            .collect()
    }
}

/// Makes each test of a [`pass_fail`] group worth an equal part of it.
pub fn share_equally(group: &mut Group) {
    group.aggregation = Aggregation::Sum;
    group.continue_on_reject = true;
    group.accept_score = 100.0 / group.members.len().max(1) as f64;
}
