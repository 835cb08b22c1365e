//! A source under the file names that its compiler insists on.
//!
//! Messages are turned back, so that users see only the names that they gave.

use std::path::Path;

use super::compile::{self, OUT};
use super::definition::Language;
use super::java;
use super::source::{DRIVER_PREFIX, Source};
use super::syntax::Syntax;
use crate::base::text;

pub(super) struct BuildFiles<'a> {
    pub source: &'a Source,
    /// The user's name and the compiler's, where they differ.
    renamed: Vec<(&'a str, String)>,
}

impl<'a> BuildFiles<'a> {
    pub fn new(source: &'a Source, language: &Language) -> Self {
        let rename = |(number, unit): (usize, &'a String)| {
            let path = Path::new(unit);
            let name = match source.syntax {
                Syntax::Java => {
                    let class = java::outline(source.text_of(unit)).public_class;
                    let stem = class.unwrap_or_else(|| {
                        path.file_stem()
                            .unwrap_or_default()
                            .to_string_lossy()
                            .into()
                    });
                    // A folder of its own keeps two files that want one name apart.
                    let name = format!("{stem}.java");
                    if path.ends_with(&name) {
                        unit.clone()
                    } else {
                        format!(".{number}/{name}")
                    }
                }
                Syntax::Other | Syntax::JavaScript => {
                    let own = path.extension().unwrap_or_default();
                    let known = language
                        .extensions
                        .iter()
                        .find(|known| own.eq_ignore_ascii_case(known));
                    path.with_extension(known.or(language.extensions.first())?)
                        .to_string_lossy()
                        .into_owned()
                }
                _ => return None,
            };
            (name != *unit).then_some((unit.as_str(), name))
        };
        Self {
            source,
            renamed: source.units.iter().enumerate().filter_map(rename).collect(),
        }
    }

    pub fn name_of<'s>(&'s self, file: &'s str) -> &'s str {
        self.renamed
            .iter()
            .find(|(own, _)| *own == file)
            .map_or(file, |(_, name)| name)
    }

    pub fn files(&self) -> Vec<(&str, &[u8])> {
        let files = self
            .source
            .files()
            .filter(|(name, _)| !Path::new(name).starts_with(OUT));
        files
            .map(|(name, bytes)| (self.name_of(name), bytes))
            .collect()
    }

    /// Base names in the build, each with the name to show, drivers aside.
    pub fn users_files(&self) -> Vec<(String, String)> {
        let base = |name: &str| name.rsplit('/').next().unwrap_or(name).to_owned();
        let own = self
            .source
            .files
            .keys()
            .filter(|name| !name.to_ascii_lowercase().starts_with(DRIVER_PREFIX));
        own.map(|name| (base(self.name_of(name)), name.clone()))
            .collect()
    }

    pub fn main_class(&self) -> Option<String> {
        self.source
            .class
            .clone()
            .or_else(|| java::outline(self.source.text_of(&self.source.entry)).main_class)
    }

    pub fn class(&self) -> String {
        let class = (self.source.syntax == Syntax::Java)
            .then(|| self.main_class())
            .flatten();
        class.unwrap_or_else(|| "Main".into())
    }

    /// A compiler's message in terms of the user's own file names, cut short.
    pub fn reword(&self, message: &str) -> String {
        let restore = |message: String, (own, name): &(&str, String)| {
            message.replace(name, &text::escape_line(own.as_bytes()))
        };
        let mut message =
            compile::cut_short(&self.renamed.iter().fold(message.to_owned(), restore));
        if message.contains("fatal error: ") && message.contains("No such file") {
            message += "\nnote: a compiler sees only headers in or below the source's folder; --include DIR adds more";
        }
        message
    }
}
