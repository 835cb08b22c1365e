//! Names the settings and folders that the format knows, but that have no effect here.
//!
//! One that could change a verdict on another judge is a warning; the others are remarks.

use super::data::Case;
use super::findings::Findings;
use super::metadata::{Metadata, Version};
use super::model::Validator;
use super::{Aggregation, Group, Origin, Problem, Protocol, TestlibArgs, Yaml, listed};
use crate::base::diagnostic::Result;
use crate::base::{files, text};

pub fn in_problem_yaml(problem: &Problem, metadata: &Metadata, findings: &Findings) -> Result<()> {
    let yaml = &metadata.yaml;
    let is = |value: &Yaml, word: &str| {
        value
            .text()
            .is_ok_and(|text| text.eq_ignore_ascii_case(word))
    };
    if let Some(languages) = yaml.get("languages").filter(|value| !is(value, "all")) {
        findings.ignored(languages, "every installed language may be used");
    }
    if let Some(writing) = yaml.get("allow_file_writing")
        && !writing.flag()?
    {
        findings.ignored(
            writing,
            "a submission may always write in its working folder",
        );
    }
    if let Some(libraries) = yaml.get("libraries") {
        findings.ignored(libraries, "put such files in include/");
    }
    if yaml.get("embargo_until").is_some() {
        findings.remark("problem.yaml: `embargo_until` is not enforced");
    }
    let none = Yaml::default();
    let limits = yaml.get("limits").unwrap_or(&none);
    for key in ["code", "validation_output"] {
        if let Some(limit) = limits.get(key) {
            findings.ignored(limit, "cairn has a limit of its own");
        }
    }
    if let Some(passes) = limits
        .get("validation_passes")
        .filter(|_| problem.passes == 1)
    {
        findings.ignored(passes, "the problem is not `multi-pass`");
    }
    let multipliers = limits.get("time_multipliers").unwrap_or(&none);
    findings.superseded(
        limits.get("time_multiplier"),
        multipliers.get("ac_to_time_limit"),
    );
    findings.superseded(
        limits.get("time_safety_margin"),
        multipliers.get("time_limit_to_tle"),
    );
    findings.superseded(yaml.get("scoring"), yaml.get("grading"));
    let grading = yaml.get("grading").or(yaml.get("scoring")).unwrap_or(&none);
    if let Some(objective) = grading
        .get("objective")
        .filter(|_| problem.minimise && !problem.scored)
    {
        findings.ignored(objective, "problem.yaml does not say `type: scoring`");
    }
    let has_word = |key: &str, word: &str| {
        let words = yaml.get(key).and_then(|value| value.words().ok());
        words.is_some_and(|words| words.iter().any(|each| each == word))
    };
    if has_word("validation", "score") && !problem.scored {
        findings.warn(
            "the checker's scores are ignored, since problem.yaml does not say `type: scoring`",
        );
    }
    if has_word("type", "pass-fail") && problem.scored {
        findings.warn("problem.yaml: `type` has both `pass-fail` and `scoring`; `scoring` counts");
    }
    Ok(())
}

/// For a problem that has been read whole.
pub fn in_folders(problem: &Problem, version: Version, findings: &Findings) -> Result<()> {
    let has = |folder: &str| {
        files::list(&problem.root.join(folder)).is_ok_and(|inside| !inside.is_empty())
    };
    let is_used = |folder: &str| {
        let folder = problem.root.join(folder);
        problem
            .jury_programs()
            .any(|program| program.path.starts_with(&folder))
    };
    for folder in ["output_validator", "output_validators"] {
        if has(folder) && !is_used(folder) && !problem.compares() {
            findings.warn(format!(
                "{folder}/ is not used, since the problem has another checker"
            ));
        }
    }
    if problem.grader.is_some() && !asks_for_grader(&problem.tree) {
        findings.remark("graders/ is not used, since no scored group says `grading: custom`");
    }
    if has("static_validator") {
        findings.warn("static_validator/ is not run");
    }
    for folder in ["answer_validators", "input_visualizer", "output_visualizer"] {
        if has(folder) {
            findings.remark(format!("{folder}/ is not run"));
        }
    }
    if problem.origin == Origin::PlainFolder {
        if listed::exists(&problem.root) {
            findings.warn("the tests that generators/ lists are left out of a plain folder; move its own tests to data/secret/");
        }
        for name in ["testdata.yaml", "test_group.yaml"] {
            if problem.root.join(name).is_file() {
                findings.warn(format!(
                    "{name} is ignored in a plain folder; put its settings in problem.yaml"
                ));
            }
        }
    }
    let mut checkers = problem.checkers.iter().chain(&problem.interactor);
    if !problem.compares() && checkers.all(|checker| checker.protocol == Protocol::Testlib) {
        let lists = problem.tests.iter().map(|test| &test.checker_args);
        let mut unused = lists
            .chain([&problem.secret_args])
            .map(|words| TestlibArgs::parse(words).unused);
        if let Some(words) = unused.find(|words| !words.is_empty()) {
            findings.warn(format!(
                "the checker arguments `{}` are ignored: a testlib checker takes only `full_points N`, `--group` and `--testset`",
                words.join(" ")
            ));
        }
    }
    // The rules of 2025-09 say so themselves.
    if problem.scored && !problem.minimise && version != Version::Current {
        points_out_of_range(problem, &problem.tree, findings);
    }
    Ok(())
}

pub fn validator_args(cases: &[Case], validators: &[Validator], findings: &Findings) {
    let is_validator = |name: &str| {
        let mut known = validators.iter().map(|validator| &validator.name);
        known.any(|known| known == name || files::split_extension(known).0 == name)
    };
    let mut named = cases.iter().flat_map(|case| case.validator_args.names());
    if let Some(name) = named.find(|name| !is_validator(name)) {
        findings.warn(format!(
            "the arguments for `{name}` are ignored: there is no such input validator"
        ));
    }
}

fn asks_for_grader(group: &Group) -> bool {
    matches!(group.aggregation, Aggregation::Custom(_)) || group.subgroups().any(asks_for_grader)
}

fn points_out_of_range(problem: &Problem, group: &Group, findings: &Findings) {
    let unbounded = Group {
        max_score: None,
        ..group.clone()
    };
    if let (Some(most), Some(reachable)) = (group.max_score, problem.best_score(&unbounded))
        && group.aggregation != Aggregation::AllOrNothing
        && reachable > most + 1e-6
    {
        let [reachable, most] = [reachable, most].map(|score| text::number(score, 4));
        findings.warn(format!(
            "the points under data/{} come to {reachable}; no more than its maximum of {most} is given",
            group.name
        ));
    }
    for inner in group.subgroups() {
        points_out_of_range(problem, inner, findings);
    }
}
