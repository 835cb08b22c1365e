//! The students of a class, and what each handed in.

use std::path::PathBuf;

use jiff::Timestamp;

use super::blob_store::{Blob, BlobStore};
use super::deadline::timing::Timing;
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
    /// Settings that had no effect.
    pub warnings: Vec<String>,
}

impl Class {
    pub fn empty(site: Site) -> Self {
        Self {
            site,
            students: Vec::new(),
            notices: Vec::new(),
            warnings: Vec::new(),
        }
    }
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
    pub timing: Timing,
    /// Those that are still to be read.
    pub repositories: Vec<Repository>,
    /// One for each repository that was read.
    pub commits: Vec<GradedCommit>,
    /// What they sent to a server.
    pub sent: Vec<KnownProgram>,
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

    /// When the last of these files came in, where git or a server tells.
    pub fn latest_time(&self, files: impl Iterator<Item = usize>) -> Option<Timestamp> {
        files.filter_map(|file| self.files[file].submitted).max()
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
        let sent = self.sent.iter().find(|sent| sent.files == files);
        let start = match sent {
            Some(_) => 0,
            None => dependencies::root_folder(&sources).len(),
        };
        let files: Vec<_> = files.iter().map(|&index| &self.files[index]).collect();
        let entry = files[0].path.as_str();
        let contents = files
            .iter()
            .map(|file| Ok((file.path[start..].to_owned(), blobs.get(file.blob)?)));
        let options = SourceOptions {
            entry: Some(entry[start..].into()),
            language: sent.map(|sent| sent.language.clone()),
            ..SourceOptions::default()
        };
        let source =
            toolchain.source(&entry[start..], contents.collect::<Result<_>>()?, &options)?;
        Ok(if sent.is_some() {
            source.already_decoded()
        } else {
            source
        })
    }
}

/// A program whose problem and language its author chose.
#[derive(Clone)]
pub struct KnownProgram {
    pub problem: usize,
    pub language: String,
    /// Indexes into the student's files, the entry first.
    pub files: Vec<usize>,
}

#[derive(Clone)]
pub struct Repository {
    /// Where it lies among the student's files: empty, or a path that ends in `/`.
    pub folder: String,
    pub git_dir: PathBuf,
    pub is_bare: bool,
    /// The problem, where the download's layout tells it.
    pub problem: Option<usize>,
}

impl Repository {
    /// Whether a file of the student's lies in its folder.
    pub fn holds(&self, path: &str, problem: Option<usize>) -> bool {
        path.starts_with(&self.folder) && self.problem.is_none_or(|own| problem == Some(own))
    }
}

#[derive(Clone)]
pub struct GradedCommit {
    pub id: String,
    pub later_commits: usize,
    /// What the teacher should know about its choice.
    pub doubt: Option<&'static str>,
}

#[derive(Clone)]
pub struct SubmittedFile {
    pub path: String,
    pub blob: Blob,
    /// The problem that its name points to.
    pub problem: Option<usize>,
    /// True if it replaced files that may not have been attempts at the same thing.
    pub is_guessed_latest: bool,
    /// When it was committed, or sent to a server.
    pub submitted: Option<Timestamp>,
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
