//! Checks inputs: the valid pass every validator, the invalid fail one, and none is there twice.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use super::json::Check;
use crate::base::diagnostic::{Fault, IoContext, Result};
use crate::base::hash::hash_file;
use crate::base::model::Event;
use crate::base::text;
use crate::base::threads::map_in_parallel;
use crate::judge::{Context, InputValidator};
use crate::problem::{self, Case, Origin, Package, Severity, Validator, testlib_group};
use crate::spec::Spec;
use crate::testset::jury::all_cases;

/// A validator that could be run, and for each case why it refuses it, if it does.
struct Validation {
    name: String,
    refusals: Vec<Option<String>>,
}

/// The check of the tests' inputs and, if there are any, that of the invalid ones.
pub fn validate(cx: &Context, package: &Package) -> Result<Vec<Check>> {
    let mut cases = all_cases(package);
    let valid = cases.len();
    cases.extend(package.invalid_inputs.iter().cloned());
    let mut inputs = Check::new("inputs");
    let validations = run_validators(cx, package, &cases, &mut inputs)?;
    let all_ran =
        inputs.skipped.is_empty() && inputs.findings.is_empty() && !validations.is_empty();
    if package.validators.is_empty() && validations.is_empty() {
        inputs.skip("there is no input validator and no generators/input.spec");
    }

    let refusal = |index: usize| {
        validations
            .iter()
            .find_map(|it| Some((&it.name, it.refusals[index].as_ref()?)))
    };
    let mut passed = 0;
    for (index, Case { name, .. }) in cases[..valid].iter().enumerate() {
        match refusal(index) {
            Some((by, why)) => {
                inputs.note(Severity::Fault, format!("{name} is refused by {by}: {why}"))
            }
            None => passed += 1,
        }
    }
    let names: Vec<_> = validations.iter().map(|it| it.name.as_str()).collect();
    inputs.summary = match &names[..] {
        [] => "not validated".into(),
        names => format!("{passed} of {valid} pass {}", names.join(" and ")),
    };
    for test in &package.problem.tests {
        if package.problem.origin != Origin::PlainFolder && problem::is_unclean(&test.input) {
            let words = format!(
                "{}.in has CRLF, a BOM or UTF-16, and programs will see it",
                test.name
            );
            inputs.note(Severity::Warning, words);
        }
    }
    if cases.len() == valid {
        return Ok(vec![inputs]);
    }

    let mut invalid = Check::new("invalid inputs");
    let mut refused = 0;
    for (index, Case { name, .. }) in cases.iter().enumerate().skip(valid) {
        match refusal(index) {
            Some(_) => refused += 1,
            None if all_ran => {
                invalid.note(Severity::Fault, format!("{name} is accepted as valid"))
            }
            None => invalid.skip(format!("{name}: no validator that could be run refuses it")),
        }
    }
    invalid.summary = format!("{refused} of {} are refused", cases.len() - valid);
    Ok(vec![inputs, invalid])
}

/// Notes in `check` the validators that can't be run.
fn run_validators(
    cx: &Context,
    package: &Package,
    cases: &[Case],
    check: &mut Check,
) -> Result<Vec<Validation>> {
    let mut validations = Vec::new();
    if let Some(path) = &package.problem.spec {
        let spec = Spec::load(path)?;
        let refusals = map_in_parallel(cx.jobs, cases, |case| spec_refusal(&spec, &case.input))?;
        validations.push(Validation {
            name: "the input spec".into(),
            refusals,
        });
    }
    for validator in &package.validators {
        let name = validator.name.clone();
        match refusals(cx, package, validator, cases) {
            Ok(refusals) => validations.push(Validation { name, refusals }),
            Err(error) if error.fault() == Fault::Input => {
                check.skip(format!("{name}: {}", error.brief()))
            }
            Err(error) => check.note(Severity::Fault, error.to_string()),
        }
    }
    Ok(validations)
}

fn spec_refusal(spec: &Spec, input: &Path) -> Result<Option<String>> {
    let Err(error) = spec.read(&fs::read(input).or_input("read", input)?) else {
        return Ok(None);
    };
    let details = error.details();
    let mut parts = Vec::new();
    if let Some(line) = details.place.as_ref().and_then(|place| place.line) {
        parts.push(format!("line {line}"));
    }
    parts.push(details.message.clone());
    parts.extend(details.cause.clone());
    Ok(Some(parts.join(": ")))
}

/// For each case, why the validator refuses it, if it does.
fn refusals(
    cx: &Context,
    package: &Package,
    validator: &Validator,
    cases: &[Case],
) -> Result<Vec<Option<String>>> {
    let built = InputValidator::build(cx, &package.problem, validator)?;
    let asks_for_group = testlib_group::asks_for_group(&validator.program.path, "validator");
    let call = |case: &Case| {
        let mut args = case.validator_args.of(&validator.name);
        if asks_for_group {
            testlib_group::add_group(&mut args, &case.name);
        }
        (case.test.clone(), args)
    };
    let calls: BTreeMap<_, &Path> = cases
        .iter()
        .filter(|case| case.validator_args.is_for(&validator.name))
        .map(|case| (call(case), &*case.input))
        .collect();
    let calls: Vec<_> = calls.into_iter().collect();
    cx.stage("validating inputs", calls.len());
    let answers = map_in_parallel(cx.jobs, &calls, |((_, args), input)| {
        let refusal = built.refusal(cx, input, args)?;
        cx.emit(Event::Step);
        Ok(refusal)
    })?;
    let by_call: BTreeMap<_, _> = calls
        .into_iter()
        .map(|(call, _)| call)
        .zip(answers)
        .collect();
    Ok(cases
        .iter()
        .map(|case| {
            case.validator_args
                .is_for(&validator.name)
                .then(|| by_call[&call(case)].clone())?
        })
        .collect())
}

/// Finds tests that repeat another. A link is on purpose, and so is a sample
/// among the secret tests or, where groups are scored, a test in two of them.
pub fn check_distinct(cx: &Context, package: &Package) -> Result<Check> {
    let problem = &package.problem;
    let hashes = map_in_parallel(cx.jobs, &problem.tests, |test| {
        // An interactor may take a part of the test from the answer file.
        let answer = test
            .answer
            .as_deref()
            .filter(|_| problem.interactor.is_some());
        let files = [&*test.input].into_iter().chain(answer).map(hash_file);
        files.collect::<Result<String>>()
    })?;
    let tests: BTreeMap<&str, _> = problem
        .tests
        .iter()
        .zip(&hashes)
        .map(|(test, hash)| (test.name.as_str(), (test, hash)))
        .collect();
    let mut same: BTreeMap<_, Vec<String>> = BTreeMap::new();
    let mut paths = HashSet::new();
    for case in all_cases(package) {
        // Tests that share a generator's command share its file.
        if case.input.is_symlink() || !paths.insert(case.input.clone()) {
            continue;
        }
        let Some(&(test, hash)) = tests.get(case.test.as_str()) else {
            continue;
        };
        let folder = case.name.rsplit_once('/').map_or("", |(folder, _)| folder);
        let group = if problem.scored {
            folder.to_owned()
        } else {
            test.sample.to_string()
        };
        same.entry((group, hash, &test.args, &test.checker_args, &test.files))
            .or_default()
            .push(case.name);
    }
    let mut repeats: Vec<_> = same.into_values().filter(|names| names.len() > 1).collect();
    repeats.sort();
    let mut check = Check::new("duplicates");
    let count = repeats.iter().map(|names| names.len() - 1).sum::<usize>();
    let tests = text::count(problem.tests.len(), "test");
    check.summary = match count {
        0 => format!("none among {tests}"),
        _ => format!("{count} among {tests}"),
    };
    for names in repeats {
        check.note(
            Severity::Fault,
            format!("{} have the same input", names.join(" and ")),
        );
    }
    Ok(check)
}
