//! Writes a complete problem as a package that other judges read.
//!
//! What the target can't express is refused, never changed in silence: a problem
//! that judged differently elsewhere would be worse than none.

mod data;
mod latex;
mod metadata;
mod programs;
mod scoring;
mod statement;
mod submissions;

use std::path::Path;

use super::staging::Staging;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::files_under;
use crate::judge::Context;
use crate::problem::{Package, Problem};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Legacy,
    Current,
    /// Legacy with no scoring, its files at the root of a zip.
    Domjudge,
}

struct Export<'a> {
    cx: &'a Context,
    package: &'a Package,
    problem: &'a Problem,
    target: Target,
    /// Whether the result keeps the problem's scoring.
    scored: bool,
    staging: Staging,
}

/// Writes `package` to `out`: a zip if it is named like one, else a folder.
/// With `pass_fail`, subtasks become one plain list of tests.
pub fn export(
    cx: &Context,
    package: &Package,
    target: Target,
    pass_fail: bool,
    out: &Path,
) -> Result<()> {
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
    let scored = problem.scored && !pass_fail && target != Target::Domjudge;
    let export = Export {
        cx,
        package,
        problem,
        target,
        scored,
        staging,
    };
    if problem.input_file.is_some() || problem.output_file.is_some() {
        return Err(export.cannot("named input and output files"));
    } else if problem.passes > 1 && target == Target::Legacy {
        return Err(export.cannot("several passes"));
    } else if problem.scored && target == Target::Domjudge && !pass_fail {
        cx.warn("the DOMjudge zip is pass-fail: a solution must pass the tests of every subtask");
    } else if scored && target == Target::Current {
        cx.warn("BAPCtools reads no scoring problem; for it, add --pass-fail");
    }
    data::write(&export)?;
    metadata::write(&export)?;
    statement::write(&export)?;
    programs::write(&export)?;
    submissions::write(&export)?;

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
    match target {
        Target::Domjudge => export.staging.finish_as_zip(""),
        _ if zipped => export.staging.finish_as_zip(if short_name.is_empty() {
            "problem"
        } else {
            &short_name
        }),
        _ => {
            if short_name != name {
                cx.warn(&format!("other tools want a folder's name in small letters and digits only, such as `{short_name}`"));
            }
            export.staging.finish_as_folder()
        }
    }
}

impl Export<'_> {
    fn is_current(&self) -> bool {
        self.target == Target::Current
    }

    fn cannot(&self, feature: &str) -> Diagnostic {
        let format = if self.is_current() {
            "2025-09"
        } else {
            "legacy"
        };
        Diagnostic::input(format!(
            "`{}` can't be exported in this format",
            self.problem.id
        ))
        .cause(format!(
            "it uses {feature}, which the {format} format can't express"
        ))
    }

    /// `text` with the problem's constants filled in, since only some readers know them.
    fn with_constants(&self, text: String) -> String {
        crate::base::text::fill_in(text, &self.problem.constants)
    }

    /// Copies a file or a folder of the problem's, with its constants filled in.
    fn copy_tree(&self, name: &str, from: &Path) -> Result<()> {
        use std::os::unix::fs::PermissionsExt;
        if from.is_dir() {
            let files = files_under(from)?;
            return files
                .iter()
                .try_for_each(|(inner, path)| self.copy_tree(&format!("{name}/{inner}"), path));
        }
        match std::fs::read_to_string(from) {
            Ok(text) => self.staging.write(name, self.with_constants(text))?,
            Err(_) => self.staging.copy(name, from)?,
        }
        let executable = from
            .metadata()
            .is_ok_and(|file| file.permissions().mode() & 0o100 != 0);
        if executable {
            self.staging.make_executable(name)
        } else {
            Ok(())
        }
    }
}
