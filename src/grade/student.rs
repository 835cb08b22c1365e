//! The students of a class, and what each handed in.

use super::blob_store::{Blob, BlobStore};
use super::dependencies;
use super::sites::Site;
use super::source_text::SourceText;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::language::{Source, SourceOptions, Toolchain};

pub struct Class {
    /// Where the download is from.
    pub site: Site,
    pub students: Vec<Student>,
    pub notices: Vec<String>,
}

#[derive(Clone, Default)]
pub struct Student {
    pub name: String,
    /// The name that the download gives; the roster may have a better one.
    pub download_name: String,
    /// The course site's number for them.
    pub site_id: Option<String>,
    /// An index into the roster's entries.
    pub roster_index: Option<usize>,
    pub late: bool,
    /// The team whose work this is, the same for each member.
    pub team: Option<String>,
    pub files: Vec<SubmittedFile>,
    pub skipped: Vec<SkippedFile>,
    /// Why we can't say that they handed in nothing.
    pub possible_work: Option<String>,
}

impl Student {
    /// The same from run to run, with a roster or without.
    pub fn key(&self) -> String {
        match &self.site_id {
            Some(id) => format!("id:{id}"),
            None if self.download_name.is_empty() => format!("listed:{}", self.name),
            None => format!("name:{}", self.download_name),
        }
    }

    /// The skipped files that may have held code for `problem`.
    pub fn lost_files(&self, problem: usize) -> impl Iterator<Item = &SkippedFile> {
        self.skipped
            .iter()
            .filter(move |file| file.is_loss_for(problem))
    }

    pub fn read_all(&self, blobs: &BlobStore, toolchain: &Toolchain) -> Result<Vec<SourceText>> {
        self.read_files(0..self.files.len(), blobs, toolchain)
    }

    pub fn read_files(
        &self,
        files: impl Iterator<Item = usize>,
        blobs: &BlobStore,
        toolchain: &Toolchain,
    ) -> Result<Vec<SourceText>> {
        let read = |file: &SubmittedFile| {
            let text = text::decode(&blobs.get(file.blob)?);
            Ok(SourceText::new(toolchain, &file.path, text))
        };
        files.map(|index| read(&self.files[index])).collect()
    }

    /// The program made of `files`, the entry first, named from the folder that their includes start in.
    pub fn program(
        &self,
        files: &[usize],
        blobs: &BlobStore,
        toolchain: &Toolchain,
    ) -> Result<Source> {
        let sources = self.read_files(files.iter().copied(), blobs, toolchain)?;
        let start = dependencies::root_folder(&sources).len();
        let files: Vec<_> = files.iter().map(|&index| &self.files[index]).collect();
        let entry = files[0].path.as_str();
        let contents = files
            .iter()
            .map(|file| Ok((file.path[start..].to_owned(), blobs.get(file.blob)?)));
        let options = SourceOptions {
            entry: Some(entry[start..].into()),
            ..SourceOptions::default()
        };
        toolchain.source(&entry[start..], contents.collect::<Result<_>>()?, &options)
    }
}

#[derive(Clone)]
pub struct SubmittedFile {
    pub path: String,
    pub blob: Blob,
    /// The problem that its name points to.
    pub problem: Option<usize>,
    /// True if it replaced files that may not have been attempts at the same thing.
    pub is_guessed_latest: bool,
}

#[derive(Clone)]
pub struct SkippedFile {
    pub path: String,
    pub why: String,
    pub problem: Option<usize>,
    /// True if it may have held code that counts.
    pub is_loss: bool,
}

impl SkippedFile {
    pub fn is_loss_for(&self, problem: usize) -> bool {
        self.is_loss && self.problem.is_none_or(|own| own == problem)
    }

    pub fn describe(&self) -> String {
        format!("`{}` {}", self.path, self.why)
    }
}
