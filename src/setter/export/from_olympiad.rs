//! Makes an olympiad task one that the ICPC formats can say.

use std::fs;
use std::path::Path;

use super::checker::{self, Credit, LINE_SENSITIVE, Scale};
use super::context::Export;
use crate::base::diagnostic::{IoContext, Result};
use crate::language::JuryProgram;
use crate::problem::{Checker, Package, Protocol, TaskType, Test};

/// The package with a testlib checker, written into `folder`, in place of CMS's checker or comparison.
/// `None` if it has neither.
pub fn convert(export: &Export, folder: &Path) -> Result<Option<Package>> {
    let problem = export.problem;
    match problem.task_type {
        TaskType::Communication(_) | TaskType::TwoSteps => {
            return Err(export.cannot("several processes"));
        }
        TaskType::OutputOnly if !export.is_current() => {
            return Err(export.cannot("submitted outputs"));
        }
        _ => {}
    }
    let is_by_lines = |test: &Test| test.checker_args.iter().any(|it| it == LINE_SENSITIVE);
    let has_cms_checker = problem
        .checkers
        .iter()
        .any(|it| it.protocol == Protocol::Cms);
    if !(has_cms_checker || problem.compares() && problem.tests.iter().any(is_by_lines)) {
        return Ok(None);
    }
    let scale = Scale {
        credit: Credit::Partial,
        full: 1.0,
    };
    let path = folder.join("check.cpp");
    fs::write(&path, checker::as_cpp(export, Protocol::Testlib, scale)?)
        .or_judge("write", &path)?;
    let mut package = export.package.clone();
    package.problem.checkers = vec![Checker {
        program: JuryProgram {
            path,
            ..JuryProgram::default()
        },
        protocol: Protocol::Testlib,
    }];
    for test in &mut package.problem.tests {
        test.checker_args = vec!["full_points".into(), "100".into()];
    }
    if problem.task_name.is_some() && !package.validators.is_empty() {
        export.cx.warn(
            "the task's validators are left out: this format would not call them as they expect",
        );
        package.validators.clear();
    }
    Ok(Some(package))
}
