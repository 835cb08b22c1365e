//! What the writers of a package's parts share.

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files::files_under;
use crate::base::text;
use crate::judge::Context;
use crate::language::Source;
use crate::problem::{Package, Problem, Protocol, Test};
use crate::setter::staging::Staging;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Target {
    Legacy,
    Current,
    /// Legacy with no scoring, its files at the root of a zip.
    Domjudge,
    Cms,
    Polygon,
}

pub struct Export<'a> {
    pub cx: &'a Context,
    pub package: &'a Package,
    pub problem: &'a Problem,
    pub target: Target,
    /// Whether the result keeps the problem's scoring.
    pub scored: bool,
    /// Whether the checker may give a part of a test's points.
    pub partial_credit: bool,
    pub staging: &'a Staging,
}

impl Export<'_> {
    pub fn is_current(&self) -> bool {
        self.target == Target::Current
    }

    /// Whether the script around a testlib program must write scores.
    pub fn wrapper_scores(&self) -> bool {
        self.scored && self.partial_credit && uses_testlib(self.problem)
    }

    pub fn cannot(&self, feature: &str) -> Diagnostic {
        let format = match self.target {
            Target::Current => "2025-09",
            Target::Legacy | Target::Domjudge => "legacy",
            Target::Cms => "CMS",
            Target::Polygon => "Polygon",
        };
        Diagnostic::input(format!(
            "`{}` can't be exported in this format",
            self.problem.id
        ))
        .cause(format!(
            "it uses {feature}, which the {format} format can't express"
        ))
    }

    pub fn cannot_compare(&self) -> Diagnostic {
        self.cannot("exact lines or any order, a pattern, numbers only or Python calls")
            .fix("give the problem a checker")
    }

    pub fn write_test(&self, test: &Test, input: &str, answer: &str) -> Result<()> {
        self.staging.copy(input, &test.input)?;
        match &test.answer {
            Some(path) => self.staging.copy(answer, path),
            None => self.staging.write(answer, ""),
        }
    }

    /// `text` with the problem's constants filled in, since only some readers know them.
    pub fn with_constants(&self, text: String) -> String {
        text::fill_in(text, &self.problem.constants)
    }

    pub fn write_source(&self, folder: &str, source: &Source) -> Result<()> {
        for (name, bytes) in source.files() {
            self.staging.write(&format!("{folder}/{name}"), bytes)?;
        }
        Ok(())
    }

    /// Copies a file or a folder of the problem's, with its constants filled in.
    pub fn copy_tree(&self, name: &str, from: &Path) -> Result<()> {
        if from.is_dir() {
            for (inner, path) in files_under(from)? {
                self.copy_tree(&format!("{name}/{inner}"), &path)?;
            }
            return Ok(());
        }
        match fs::read_to_string(from) {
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

pub fn uses_testlib(problem: &Problem) -> bool {
    let mut checkers = problem.checkers.iter().chain(&problem.interactor);
    checkers.any(|checker| checker.protocol == Protocol::Testlib)
}
