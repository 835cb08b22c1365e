//! One student, and what they handed in.

use super::pick;
use super::spool::{Blob, Spool};
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::language::{Source, SourceOptions, Toolchain};

#[derive(Default)]
pub struct Student {
    pub name: String,
    /// The name that the download gives; the roster may have a better one.
    pub given_name: String,
    /// The course site's number for them.
    pub site_id: Option<String>,
    /// Their place in the roster.
    pub row: Option<usize>,
    pub late: bool,
    pub files: Vec<HandedFile>,
    pub skipped: Vec<Skipped>,
    /// Why we can't say that they handed in nothing.
    pub uncertain: Option<String>,
}

impl Student {
    /// The same from run to run, with a roster or without.
    pub fn key(&self) -> String {
        match &self.site_id {
            Some(id) => format!("id:{id}"),
            None if self.given_name.is_empty() => format!("listed:{}", self.name),
            None => format!("name:{}", self.given_name),
        }
    }

    pub fn code(
        &self,
        files: impl IntoIterator<Item = usize>,
        spool: &Spool,
        toolchain: &Toolchain,
    ) -> Result<Vec<Code>> {
        let read = |at: usize| {
            let file = &self.files[at];
            let family = pick::family_of(toolchain, &file.path)
                .unwrap_or_default()
                .to_owned();
            Ok(Code {
                name: file.path.clone(),
                family,
                text: text::decode(&spool.get(file.blob)?),
            })
        };
        files.into_iter().map(read).collect()
    }

    /// The program made of `files`, the entry first, named from the folder that holds them all.
    pub fn source(&self, files: &[usize], spool: &Spool, toolchain: &Toolchain) -> Result<Source> {
        let files: Vec<_> = files.iter().map(|&at| &self.files[at]).collect();
        let entry = files[0].path.as_str();
        let mut cuts = entry.rmatch_indices('/').map(|(at, _)| at + 1);
        let cut = cuts
            .find(|&cut| {
                files
                    .iter()
                    .all(|file| file.path.starts_with(&entry[..cut]))
            })
            .unwrap_or(0);
        let contents = files
            .iter()
            .map(|file| Ok((file.path[cut..].to_owned(), spool.get(file.blob)?)));
        let options = SourceOptions {
            entry: Some(entry[cut..].into()),
            ..SourceOptions::default()
        };
        toolchain.source(&entry[cut..], contents.collect::<Result<_>>()?, &options)
    }
}

pub struct HandedFile {
    pub path: String,
    pub blob: Blob,
    /// The problem that its name points to.
    pub task: Option<usize>,
    /// True if it stands in for files that may not have been attempts at the same thing.
    pub guessed: bool,
}

pub struct Skipped {
    pub path: String,
    pub why: String,
    pub task: Option<usize>,
    /// True if it may have held code that counts.
    pub loss: bool,
}

impl Skipped {
    pub fn is_loss_for(&self, task: usize) -> bool {
        self.loss && self.task.is_none_or(|own| own == task)
    }
}

/// A source file's text.
pub struct Code {
    pub name: String,
    pub family: String,
    pub text: String,
}
