//! Writes a complete problem as a package that other judges read.
//!
//! What the target can't express is refused, never changed in silence: a problem
//! that judged differently elsewhere would be worse than none.

mod checker;
mod cms;
mod context;
mod data;
mod from_olympiad;
mod latex;
mod member_names;
mod metadata;
mod polygon;
mod programs;
mod scoring;
mod statement;
mod submissions;
mod subtasks;

use std::path::Path;

use serde::Serialize;

pub use self::context::Target;
use self::context::{Export, uses_testlib};
use super::checker_source::CheckerSource;
use super::staging::Staging;
use crate::base::diagnostic::Result;
use crate::base::{style, text};
use crate::judge::Context;
use crate::problem::{Package, Problem, Protocol, Version};
use crate::testset::prepare;

/// The `--json` of `cairn export`.
#[derive(Serialize)]
pub struct ExportReport {
    format: String,
    path: String,
    problem: String,
    tests: usize,
}

impl ExportReport {
    pub fn new(problem: &Problem, format: &str, out: &Path) -> Self {
        Self {
            format: format.to_owned(),
            path: out.to_string_lossy().into_owned(),
            problem: problem.id.clone(),
            tests: problem.tests.len(),
        }
    }

    pub fn render(&self) -> String {
        let tests = text::count(self.tests, "test");
        format!(
            "exported {} to {}: {tests}\n",
            style::name(&self.problem),
            style::name(&self.path)
        )
    }
}

/// Writes `package` to `out`: a zip if it is named like one, else a folder.
/// With `pass_fail`, subtasks become one plain list of tests.
pub fn export(
    cx: &Context,
    package: &mut Package,
    target: Target,
    pass_fail: bool,
    out: &Path,
) -> Result<()> {
    // The ICPC's own formats can leave the time limit open.
    if !matches!(target, Target::Legacy | Target::Current) {
        prepare::settle_time_limit(cx, package)?;
    }
    cx.stage("exporting", 0);
    let package = &*package;
    let problem = &package.problem;
    let named_zip = out
        .extension()
        .is_some_and(|end| end.eq_ignore_ascii_case("zip") || end.eq_ignore_ascii_case("kpp"));
    let zipped = named_zip || target == Target::Domjudge;
    let staging = if zipped {
        Staging::for_archive(out)?
    } else {
        Staging::for_folder(out)?
    };
    if target != Target::Cms {
        for name in &problem.build_rules.defines {
            cx.warn(&format!(
                "only CMS defines {name}: see that no grader or solution depends on it"
            ));
        }
    }
    let (export, checker) = start(cx, package, target, pass_fail, &staging)?;
    match target {
        Target::Cms | Target::Polygon => write_olympiad(&export, &checker)?,
        _ => {
            let folder = cx.cache.temp_dir()?;
            let converted = from_olympiad::convert(&export, folder.path())?;
            let (export, checker) = start(
                cx,
                converted.as_ref().unwrap_or(package),
                target,
                pass_fail,
                &staging,
            )?;
            write_icpc(&export, &checker, pass_fail)?;
        }
    }

    let name = if zipped {
        problem.id.as_str().into()
    } else {
        out.file_name().unwrap_or_default().to_string_lossy()
    };
    let short_name: String = name
        .to_lowercase()
        .chars()
        .filter(char::is_ascii_alphanumeric)
        .collect();
    if zipped && matches!(target, Target::Domjudge | Target::Polygon) {
        return staging.finish_as_zip("");
    }
    if zipped {
        let top = if short_name.is_empty() {
            "problem"
        } else {
            &short_name
        };
        return staging.finish_as_zip(top);
    }
    if short_name != name && matches!(target, Target::Legacy | Target::Current) {
        cx.warn(&format!("other tools want a folder's name in small letters and digits only, such as `{short_name}`"));
    }
    staging.finish_as_folder()
}

fn start<'a>(
    cx: &'a Context,
    package: &'a Package,
    target: Target,
    pass_fail: bool,
    staging: &'a Staging,
) -> Result<(Export<'a>, CheckerSource)> {
    let problem = &package.problem;
    let checkers = problem.checkers.iter().chain(&problem.interactor);
    let checker = CheckerSource::read(checkers.clone().map(|checker| &*checker.program.path))?;
    let may_score = if uses_testlib(problem) {
        checker.scores_by_testlib()
    } else if problem.manager().is_some() || checkers.clone().any(|it| it.protocol == Protocol::Cms)
    {
        true
    } else {
        package.version != Version::Legacy && checker.writes_score()
    };
    let export = Export {
        partial_credit: problem.scored && (problem.checker_scores || may_score),
        scored: problem.scored && !pass_fail && target != Target::Domjudge,
        cx,
        package,
        problem,
        target,
        staging,
    };
    Ok((export, checker))
}

fn write_icpc(export: &Export, checker: &CheckerSource, pass_fail: bool) -> Result<()> {
    let Export {
        cx,
        problem,
        target,
        ..
    } = *export;
    if problem.input_file.is_some() || problem.output_file.is_some() {
        return Err(export.cannot("named input and output files"));
    } else if problem.passes > 1 && target == Target::Legacy {
        return Err(export.cannot("several passes"));
    } else if problem.scored && target == Target::Domjudge && !pass_fail {
        cx.warn("the DOMjudge zip is pass-fail: a solution must pass the tests of every subtask");
    } else if export.scored && target == Target::Current {
        cx.warn("BAPCtools reads no scoring problem; for it, add --pass-fail");
    }
    scoring::check_partial_credit(export, checker)?;
    data::write(export)?;
    metadata::write(export)?;
    statement::write(export)?;
    programs::write(export)?;
    submissions::write(export)
}

fn write_olympiad(export: &Export, checker: &CheckerSource) -> Result<()> {
    let problem = export.problem;
    if problem.passes > 1 {
        return Err(export.cannot("several passes"));
    } else if problem
        .tests
        .iter()
        .any(|test| test.files.is_some() || !test.args.is_empty())
    {
        return Err(export.cannot("arguments or extra files for the solution"));
    }
    match export.target {
        Target::Cms => cms::write(export, checker),
        _ => polygon::write(export, checker),
    }
}
