//! Checks inputs: the valid pass every validator, the invalid fail one, and none is there twice.

use std::collections::{BTreeMap, HashSet};
use std::fs;
use std::path::Path;

use super::Check;
use crate::base::diagnostic::{Fault, IoContext, Result};
use crate::base::hash::hash_file;
use crate::base::model::Event;
use crate::base::text;
use crate::base::threads::in_parallel;
use crate::base::threads::map_in_parallel;
use crate::judge::{self, Context, Runner};
use crate::problem::{self, Case, Origin, Package, Severity, Test, Validator, ValidatorKind};
use crate::sandbox::Ending;
use crate::spec::Spec;

/// The tests that the package does not store.
pub fn generated(package: &Package) -> impl Iterator<Item = &Test> {
    let stored: HashSet<&str> = package
        .cases
        .iter()
        .map(|case| case.test.as_str())
        .collect();
    package
        .problem
        .tests
        .iter()
        .filter(move |test| !stored.contains(test.name.as_str()))
}

/// Every input under each of its names, stored or generated.
pub fn all_cases(package: &Package) -> Vec<Case> {
    let case = |test: &Test| Case {
        name: test.name.clone(),
        test: test.name.clone(),
        input: test.input.clone(),
        validator_args: package.secret_validator_args.clone(),
    };
    package
        .cases
        .iter()
        .cloned()
        .chain(generated(package).map(case))
        .collect()
}

/// The check of the tests' inputs and, if there are any, that of the invalid ones.
pub fn validate(cx: &Context, package: &Package) -> Result<Vec<Check>> {
    let mut cases = all_cases(package);
    let valid = cases.len();
    cases.extend(package.invalid_inputs.iter().cloned());
    let (mut inputs, mut invalid) = (Check::new("inputs"), Check::new("invalid inputs"));
    let mut judges: Vec<(String, Vec<Option<String>>)> = Vec::new();
    if let Some(path) = &package.problem.spec {
        let spec = Spec::load(path)?;
        let refusal = |(): &mut (), case: &Case| {
            Ok(spec
                .read(&fs::read(&case.input).or_input("read", &case.input)?)
                .err()
                .map(|error| {
                    let line = error.details().place.as_ref().and_then(|place| place.line);
                    let cause = error
                        .details()
                        .cause
                        .as_ref()
                        .map(|cause| format!(": {cause}"));
                    let line = line.map(|line| format!("line {line}: "));
                    format!(
                        "{}{}{}",
                        line.unwrap_or_default(),
                        error.details().message,
                        cause.unwrap_or_default()
                    )
                }))
        };
        judges.push((
            "the input spec".into(),
            in_parallel(cx.jobs, &cases, || Ok(()), refusal)?,
        ));
    }
    for validator in &package.validators {
        let name = &validator.name;
        if let ValidatorKind::Script(language) = validator.kind {
            inputs.skip(format!("{name}: cairn can't run {language} scripts"));
            continue;
        }
        match refusals(cx, package, validator, &cases) {
            Ok(refusals) => judges.push((name.clone(), refusals)),
            Err(error) if error.fault() == Fault::Input => {
                inputs.skip(format!("{name}: {}", error.brief()))
            }
            Err(error) => inputs.note(Severity::Fault, error.to_string()),
        }
    }
    let all_ran = inputs.skipped.is_empty() && inputs.findings.is_empty() && !judges.is_empty();
    if package.validators.is_empty() && judges.is_empty() {
        inputs.skip("there is no input validator and no generators/input.spec");
    }

    let refusal = |index: usize| {
        judges
            .iter()
            .find_map(|(name, refusals)| Some((name, refusals[index].as_ref()?)))
    };
    let mut passed = 0;
    for (index, case) in cases[..valid].iter().enumerate() {
        match refusal(index) {
            Some((name, why)) => inputs.note(
                Severity::Fault,
                format!("{} is refused by {name}: {why}", case.name),
            ),
            None => passed += 1,
        }
    }
    let names: Vec<_> = judges.iter().map(|(name, _)| name.as_str()).collect();
    inputs.summary = match &names[..] {
        [] => "not validated".into(),
        names => format!("{passed} of {valid} pass {}", names.join(" and ")),
    };
    if package.problem.origin != Origin::PlainFolder {
        for test in package
            .problem
            .tests
            .iter()
            .filter(|test| problem::is_unclean(&test.input))
        {
            inputs.note(
                Severity::Warning,
                format!(
                    "{}.in has CRLF, a BOM or UTF-16, and programs will see it",
                    test.name
                ),
            );
        }
    }

    let mut refused = 0;
    for (index, case) in cases.iter().enumerate().skip(valid) {
        match refusal(index) {
            Some(_) => refused += 1,
            None if all_ran => invalid.note(
                Severity::Fault,
                format!("{} is accepted as valid", case.name),
            ),
            None => invalid.skip(format!(
                "{}: no validator that could be run refuses it",
                case.name
            )),
        }
    }
    invalid.summary = format!("{refused} of {} are refused", cases.len() - valid);
    Ok([inputs]
        .into_iter()
        .chain((cases.len() > valid).then_some(invalid))
        .collect())
}

/// For each case, why the validator refuses it, if it does.
fn refusals(
    cx: &Context,
    package: &Package,
    validator: &Validator,
    cases: &[Case],
) -> Result<Vec<Option<String>>> {
    let program = judge::build_jury(cx, &package.problem, &validator.program)?;
    let call = |case: &Case| (case.test.clone(), case.validator_args.of(&validator.name));
    let calls: BTreeMap<_, &Path> = cases
        .iter()
        .map(|case| (call(case), &*case.input))
        .collect();
    let calls: Vec<_> = calls.into_iter().collect();
    let valid = Ending::Exited(if validator.kind == ValidatorKind::Testlib {
        0
    } else {
        42
    });
    cx.stage("validating inputs", calls.len());
    let set_up = || Runner::new(cx, &program, package.problem.jury_limits);
    let answers = in_parallel(cx.jobs, &calls, set_up, |runner, ((_, args), input)| {
        let run = runner.run(Some(input), args)?;
        cx.emit(Event::Step);
        if run.ending == valid {
            return Ok(None);
        }
        let said = [run.stderr_tail(), judge::excerpt(runner.output())?.text];
        let said = said
            .iter()
            .find_map(|said| said.lines().rfind(|line| !line.trim().is_empty()));
        Ok(Some(match (run.ending, said, run.fault) {
            (Ending::Exited(_), Some(said), Some(_)) => text::shorten(said.trim(), 160),
            (_, _, Some((_, cause))) => cause,
            (_, _, None) => "exit code 0, where a valid input needs 42".into(),
        }))
    })?;
    let by_call: BTreeMap<_, _> = calls
        .into_iter()
        .map(|(call, _)| call)
        .zip(answers)
        .collect();
    Ok(cases
        .iter()
        .map(|case| by_call[&call(case)].clone())
        .collect())
}

/// Finds tests that repeat another. A link is on purpose, and so is a sample
/// among the secret tests or, where groups are scored, a test in two of them.
pub fn distinct(cx: &Context, package: &Package) -> Result<Check> {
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
        .map(|pair| (pair.0.name.as_str(), pair))
        .collect();
    let mut same: BTreeMap<_, Vec<String>> = BTreeMap::new();
    for case in all_cases(package)
        .into_iter()
        .filter(|case| !case.input.is_symlink())
    {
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
    check.summary = format!(
        "{} among {}",
        if count == 0 {
            "none".into()
        } else {
            count.to_string()
        },
        text::count(problem.tests.len(), "test")
    );
    for names in repeats {
        check.note(
            Severity::Fault,
            format!("{} have the same input", names.join(" and ")),
        );
    }
    Ok(check)
}
