//! A file of code as text, with what its name says of its language.

use super::names;
use crate::language::syntax::{self, Syntax};
use crate::language::{Toolchain, entry};

#[derive(Default)]
pub struct SourceText {
    pub name: String,
    pub family: String,
    pub syntax: Syntax,
    pub text: String,
}

impl SourceText {
    /// A file in no language counts as a header.
    pub fn new(toolchain: &Toolchain, path: &str, text: String) -> Self {
        let language = toolchain.language_of(names::file_name(path));
        Self {
            name: path.to_owned(),
            family: family_of(toolchain, path).unwrap_or("c").to_owned(),
            syntax: language.map_or(Syntax::Cpp, |language| language.syntax),
            text,
        }
    }

    pub fn starts_program(&self) -> bool {
        entry::starts_program(&self.name, &self.text, self.syntax)
    }
}

/// The [family](crate::language::Language::family) of a source file or header.
pub fn family_of<'a>(toolchain: &'a Toolchain, path: &str) -> Option<&'a str> {
    match toolchain.language_of(names::file_name(path)) {
        Some(language) => Some(language.family()),
        None => syntax::is_header(path).then_some("c"),
    }
}
