//! What the steps of an import share.

use std::path::PathBuf;

use super::xml;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::Context;
use crate::setter::checker_source::CheckerSource;
use crate::setter::staging::Staging;

pub struct Import<'a> {
    /// With the interactor.
    pub checker: CheckerSource,
    pub cx: &'a Context,
    pub root: PathBuf,
    pub staging: &'a Staging,
    pub problem: &'a xml::Problem,
    pub testset: &'a xml::Testset,
}

impl Import<'_> {
    /// A file that the package names, which must lie inside it.
    pub fn file(&self, name: &str) -> Result<PathBuf> {
        let path = self.root.join(name);
        let found = path.canonicalize().or_input("read", &path)?;
        if found.starts_with(&self.root) {
            return Ok(found);
        }
        Err(
            Diagnostic::input(format!("`{name}` lies outside the package"))
                .in_file(self.root.join("problem.xml")),
        )
    }
}
