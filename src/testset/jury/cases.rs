//! Lists a complete package's inputs under every name that they have.

use std::collections::HashSet;

use crate::problem::{Case, Package, Test};

/// The tests that the package does not store.
pub fn generated_tests(package: &Package) -> impl Iterator<Item = &Test> {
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
        .chain(generated_tests(package).map(case))
        .collect()
}
