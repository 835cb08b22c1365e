//! Joins a source and its local headers, modules and crates into the one file that a judge takes.
//!
//! This is done on the text, without a compiler. Only building and running the result shows that it is right.

mod c;
mod model;
mod python;
mod rust;
mod rust_modules;
mod rust_paths;
mod rust_pruning;

pub use self::model::Bundle;
use super::source::{Source, SourceOptions};
use super::syntax::Syntax;
use super::toolchain::Toolchain;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::files;

impl Toolchain {
    /// The bundles to try, the shortest first. `inlined` names registry crates to take in too.
    pub fn bundles(&self, source: &Source, inlined: &[String]) -> Result<Vec<Bundle>> {
        let language = self.language(source.language())?;
        if !inlined.is_empty() && source.syntax != Syntax::Rust {
            return Err(Diagnostic::input("--inline is only for Rust's crates")
                .fix("name the library's folder with -I"));
        }
        match source.syntax {
            Syntax::C | Syntax::Cpp => Ok(vec![c::bundle(source)?]),
            Syntax::Rust => rust::bundles(source, language, &*self.tool(language)?, inlined),
            _ if source.files.len() == 1 => Ok(vec![Bundle::of_text(source.main_text().into())]),
            Syntax::Python if language.package_code() != "python2" => {
                Ok(vec![python::bundle(source)])
            }
            _ => Err(
                Diagnostic::input(format!("files in {} can't be joined", language.name))
                    .cause("cairn bundles C, C++, Rust and Python 3"),
            ),
        }
    }

    /// The bundle as a judge would have it: alone, but for the crates that it still needs.
    pub fn source_of_bundle(&self, bundle: &Bundle, original: &Source) -> Result<Source> {
        let (_, extension) = files::split_extension(original.main_name());
        let name = format!("bundle.{extension}");
        let options = SourceOptions {
            language: Some(original.language().to_owned()),
            ..SourceOptions::default()
        };
        let file = (name.clone(), bundle.text.clone().into_bytes());
        let mut source = self.source(&name, vec![file], &options)?;
        source.local.project.clone_from(&bundle.project);
        Ok(source)
    }
}
