//! Reads a problem's folder, part by part, into a [`Package`].

use std::path::Path;

use super::data::{self, Case, OutputExample, ValidatorArgs};
use super::defaults::empty_problem;
use super::findings::{self, Finding, Findings};
use super::metadata::{Metadata, Version};
use super::model::Validator;
use super::programs;
use super::submissions::{self, Submission};
use super::{Origin, Problem, listed, plain_folder, scoring, unused};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;

/// A problem, and what its setter keeps beside it.
#[derive(Clone, Debug)]
pub struct Package {
    pub problem: Problem,
    /// What anybody who judges with it should hear.
    pub warnings: Vec<String>,
    /// Those warnings, and all else that its setter should hear.
    pub findings: Vec<Finding>,
    pub version: Version,
    pub submissions: Vec<Submission>,
    pub validators: Vec<Validator>,
    /// Whether the reference gives answers without being checked.
    pub trusts_reference: bool,
    /// Every stored test under each of its names.
    pub cases: Vec<Case>,
    /// What the validators are given for a generated test.
    pub secret_validator_args: ValidatorArgs,
    pub invalid_inputs: Vec<Case>,
    pub output_examples: Vec<OutputExample>,
}

pub fn read(cache: &Cache, root: &Path, id: &str, origin: Origin) -> Result<Package> {
    let findings = Findings::new(root);
    let mut problem = Problem {
        root: root.to_owned(),
        origin,
        ..empty_problem(id)
    };
    let metadata = Metadata::read(&mut problem, &findings)?;
    let programs = programs::read(&mut problem, &metadata, &findings)?;
    let listed = match origin {
        Origin::PlainFolder => Default::default(),
        _ => listed::read(cache, &mut problem, &findings)?,
    };
    let data = match origin {
        Origin::PlainFolder => plain_folder::read(cache, &mut problem, &metadata, &findings)?,
        _ => data::read(&mut problem, listed.folder.as_deref(), &metadata, &findings)?,
    };
    unused::validator_args(&data.cases, &programs.validators, &findings);
    for validator in &programs.validators {
        let args = data.secret_validator_args.of(&validator.name);
        problem.validators.push((validator.clone(), args));
    }
    let submissions = submissions::read(&problem, metadata.version, &findings)?;
    // Only DOMjudge states scores in a source.
    if problem.scored
        && submissions
            .iter()
            .any(|submission| submission.has_tagged_score)
    {
        scoring::apply_domjudge_rules(&mut problem);
    }
    problem.references = submissions::references(&submissions);
    // Beside a spec the reference stays, since a lockfile may rest on it.
    if let Some(named) = listed.reference.filter(|_| problem.spec.is_none()) {
        problem.references.retain(|other| other.path != named.path);
        problem.references.insert(0, named);
    }
    if problem.open_time_limit && problem.references.is_empty() {
        problem.open_time_limit = false;
        findings.warn(format!(
            "the package has no time limit, nor an accepted solution to derive one from; using {} s",
            problem.limits.cpu_ms / 1000
        ));
    }
    unused::in_problem_yaml(&problem, &metadata, &findings)?;
    unused::in_folders(&problem, metadata.version, &findings)?;
    let findings = findings.into_sorted();
    Ok(Package {
        problem,
        warnings: findings::summarise_warnings(&findings),
        findings,
        version: metadata.version,
        submissions,
        validators: programs.validators,
        trusts_reference: programs.trusts_reference,
        cases: data.cases,
        secret_validator_args: data.secret_validator_args,
        invalid_inputs: data.invalid_inputs,
        output_examples: data.output_examples,
    })
}
