//! Reads one student's uploads into the blob store, within fixed bounds.
//!
//! The bounds are per student, so a zip bomb costs nobody else anything.

use std::cmp::Reverse;

use super::listing::{Content, ListedFile, Listing, ReadContent};
use crate::base::diagnostic::Result;
use crate::base::model::MIB;
use crate::grade::assignment::Assignment;
use crate::grade::blob_store::BlobStore;
use crate::grade::dependencies;
use crate::grade::names;
use crate::grade::sites::{self, canvas};
use crate::grade::source_text;
use crate::grade::student::{Repository, SkippedFile, Student, SubmittedFile};
use crate::language::Toolchain;

const SOURCE_BYTES: u64 = 2 * MIB;
const ALL_SOURCE_BYTES: u64 = 16 * MIB;
const ALL_ZIP_BYTES: u64 = 128 * MIB;
const ZIP_DEPTH: usize = 3;
const SOURCE_FILES: usize = 200;
const REPOSITORIES: usize = 20;
const LISTED_FILES: usize = 50;
const OTHER_ARCHIVES: [&str; 7] = ["rar", "7z", "tar", "gz", "tgz", "bz2", "xz"];

pub struct Upload {
    pub path: String,
    pub content: Content,
    /// An index into the class's students.
    pub student: usize,
    /// The problem, where the download's layout already tells it.
    pub problem: Option<usize>,
    /// The site's number for it, which grows with each upload.
    pub number: Option<u64>,
    /// Its name before a number was taken off.
    numbered_name: Option<String>,
    is_guessed_latest: bool,
}

impl Upload {
    pub fn new(file: ListedFile) -> Self {
        Self {
            path: file.path,
            content: file.content,
            student: 0,
            problem: None,
            number: None,
            numbered_name: None,
            is_guessed_latest: false,
        }
    }
}

pub struct UploadReader<'a> {
    assignment: &'a Assignment,
    toolchain: &'a Toolchain,
    blobs: &'a BlobStore,
    student: &'a mut Student,
    /// The problem of the upload that is being read, where the layout tells it.
    problem: Option<usize>,
    source_bytes_left: u64,
    zip_bytes_left: u64,
    /// How many skipped files did not fit on the student's list.
    unlisted: usize,
    has_unlisted_loss: bool,
}

impl<'a> UploadReader<'a> {
    pub fn new(
        assignment: &'a Assignment,
        toolchain: &'a Toolchain,
        blobs: &'a BlobStore,
        student: &'a mut Student,
    ) -> Self {
        Self {
            assignment,
            toolchain,
            blobs,
            student,
            problem: None,
            source_bytes_left: ALL_SOURCE_BYTES,
            zip_bytes_left: ALL_ZIP_BYTES,
            unlisted: 0,
            has_unlisted_loss: false,
        }
    }

    pub fn read(mut self, uploads: &mut [Upload], reader: &mut dyn ReadContent) -> Result<()> {
        let mut renamed = Vec::new();
        for upload in self.latest_attempts(uploads) {
            self.problem = upload.problem;
            let file = self.student.files.len();
            self.add(upload, &upload.path, &upload.content, reader, 0)?;
            let files = &self.student.files;
            if files.get(file).is_some_and(|file| file.path == upload.path) {
                renamed.extend(upload.numbered_name.take().map(|name| (file, name)));
            }
        }
        self.restore_included_names(renamed)?;
        if self.unlisted > 0 {
            self.student.skipped.push(SkippedFile {
                path: "…".into(),
                why: format!("{} more files were left out", self.unlisted),
                problem: None,
                is_loss: self.has_unlisted_loss,
            });
        }
        self.student.files.shrink_to_fit();
        Ok(())
    }

    /// The number in `part-1.h` is the student's own if another file asks for that name.
    fn restore_included_names(&mut self, renamed: Vec<(usize, String)>) -> Result<()> {
        if renamed.is_empty() {
            return Ok(());
        }
        let sources = self.student.read_all(self.blobs, self.toolchain)?;
        let named: Vec<String> = sources.iter().flat_map(dependencies::references).collect();
        for (file, name) in renamed {
            if named.iter().any(|path| names::file_name(path) == name) {
                self.student.files[file].path = name;
            }
        }
        Ok(())
    }

    /// Gives numbered uploads their own names back, and keeps the latest of each name.
    fn latest_attempts<'u>(&mut self, uploads: &'u mut [Upload]) -> Vec<&'u mut Upload> {
        uploads.sort_by_cached_key(|upload| (self.original_name(upload), Reverse(upload.number)));
        let mut latest: Vec<&mut Upload> = Vec::new();
        for upload in uploads {
            let name = self.original_name(upload);
            match latest.last_mut() {
                Some(kept) if upload.number.is_some() && kept.path == name => {
                    // Without a first `lab.py`, `lab-1.py` and `lab-2.py` may be two things.
                    kept.is_guessed_latest = upload.path != name;
                    self.ignore(
                        &upload.path,
                        &format!("a later upload of `{name}` replaces it"),
                    );
                }
                _ => {
                    if upload.path != name {
                        upload.numbered_name = Some(std::mem::replace(&mut upload.path, name));
                    }
                    latest.push(upload);
                }
            }
        }
        latest
    }

    fn original_name(&self, upload: &Upload) -> String {
        if upload.number.is_some()
            && let Some(original) = canvas::without_attempt(&upload.path)
        {
            // The number in `lab-1.py` is the student's own if it names a problem.
            let problem = self.assignment.problem_of(&upload.path);
            if problem.is_none() || problem == self.assignment.problem_of(&original) {
                return original;
            }
        }
        upload.path.clone()
    }

    /// Adds `upload` itself, or a file that lies `depth` zips deep in it.
    fn add(
        &mut self,
        upload: &Upload,
        path: &str,
        content: &Content,
        reader: &mut dyn ReadContent,
        depth: usize,
    ) -> Result<()> {
        let extension = names::extension(path);
        if let Content::Folder = content {
            return Ok(());
        }
        if let Content::Repository { git_dir, is_bare } = content {
            // What went through a course site is handed in as it is.
            if self.student.site_id.is_some() || self.student.repositories.len() == REPOSITORIES {
                self.ignore(path, "the history of this repository is not read");
                return Ok(());
            }
            self.student.repositories.push(Repository {
                folder: path.trim_end_matches(".git").to_owned(),
                git_dir: git_dir.clone(),
                is_bare: *is_bare,
                problem: self.problem,
            });
        } else if let Content::Unreadable(why) = content {
            self.lose(path, &format!("can't be read: {why}"));
        } else if extension == "zip" {
            match self.open_zip(content, reader, depth) {
                Ok(zip) => self.add_zip(upload, path, zip, depth + 1)?,
                Err(why) => self.lose(path, &format!("can't be unpacked: {why}")),
            }
        } else if OTHER_ARCHIVES.contains(&extension.as_str()) {
            self.lose(path, "can't be unpacked: only zip archives are opened");
        } else if sites::is_typed_text(path) {
            self.ignore(path, "typed into the course site, not a source file");
        } else if source_text::family_of(self.toolchain, path).is_none() {
            self.ignore(path, "not source code in a known language");
        } else if self.student.files.len() == SOURCE_FILES || self.source_bytes_left == 0 {
            self.lose(path, "can't be read: the submission is too large");
        } else {
            match read_within(reader, content, SOURCE_BYTES, &mut self.source_bytes_left) {
                Ok(bytes) => {
                    let file = SubmittedFile {
                        path: path.to_owned(),
                        blob: self.blobs.put(&bytes)?,
                        problem: self.problem_of(path),
                        is_guessed_latest: upload.is_guessed_latest,
                        submitted: None,
                    };
                    self.student.files.push(file);
                }
                Err(why) => self.lose(path, &format!("can't be read: {why}")),
            }
        }
        Ok(())
    }

    fn open_zip(
        &mut self,
        content: &Content,
        reader: &mut dyn ReadContent,
        depth: usize,
    ) -> Result<Listing, String> {
        if depth == ZIP_DEPTH {
            return Err(format!("zips are opened only {ZIP_DEPTH} deep"));
        }
        let bytes = read_within(
            reader,
            content,
            self.zip_bytes_left,
            &mut self.zip_bytes_left,
        )?;
        Listing::of_bytes(bytes)
    }

    fn add_zip(
        &mut self,
        upload: &Upload,
        path: &str,
        mut zip: Listing,
        depth: usize,
    ) -> Result<()> {
        for file in zip.files {
            let path = format!("{path}/{}", file.path);
            self.add(upload, &path, &file.content, &mut zip.reader, depth)?;
        }
        for name in zip.litter {
            self.ignore(&format!("{path}/{name}"), "system litter");
        }
        Ok(())
    }

    fn problem_of(&self, path: &str) -> Option<usize> {
        self.problem.or_else(|| self.assignment.problem_of(path))
    }

    /// Skips a file that holds no code that counts.
    fn ignore(&mut self, path: &str, why: &str) {
        self.skip(path, why, false);
    }

    /// Skips a file that may hold code that counts.
    fn lose(&mut self, path: &str, why: &str) {
        self.skip(path, why, true);
    }

    fn skip(&mut self, path: &str, why: &str, is_loss: bool) {
        if self.student.skipped.len() < LISTED_FILES {
            let file = SkippedFile {
                path: path.to_owned(),
                why: why.to_owned(),
                problem: self.problem_of(path),
                is_loss,
            };
            self.student.skipped.push(file);
        } else {
            self.unlisted += 1;
            self.has_unlisted_loss |= is_loss;
        }
    }
}

/// Takes the read off `bytes_left`. One that fails counts in full, since it may have cost that much.
fn read_within(
    reader: &mut dyn ReadContent,
    content: &Content,
    limit: u64,
    bytes_left: &mut u64,
) -> Result<Vec<u8>, String> {
    let bytes = reader.read(content, limit);
    let cost = bytes.as_ref().map_or(limit, |bytes| bytes.len() as u64);
    *bytes_left = bytes_left.saturating_sub(cost);
    bytes
}
