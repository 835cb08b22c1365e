//! Sorts a download into students and their source files.
//!
//! Every entry ends up as a student's file, on that student's list of skipped
//! files with the cause, or among the notices.

mod commits;
mod git;
mod listing;
mod server_data;
mod uploads;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

pub use self::commits::read_repositories;
pub use self::listing::is_in_litter;
use self::listing::{Content, ListedFile, Listing};
pub use self::server_data::{SentProgram, SentWork};
use self::uploads::{Upload, UploadReader};
use super::assignment::Assignment;
use super::blob_store::BlobStore;
use super::names;
use super::sites::Site;
use super::student::{Class, Student};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::language::Toolchain;

pub struct Intake<'a> {
    pub assignment: &'a Assignment,
    pub toolchain: &'a Toolchain,
    pub blobs: &'a BlobStore,
}

impl Intake<'_> {
    /// Reads the download at `path`, less the files and folders in `skip`.
    pub fn read_class(&self, path: &Path, site: Option<Site>, skip: &[PathBuf]) -> Result<Class> {
        let mut listing = Listing::open(path, skip)?;
        let mut notices = Vec::new();
        if !listing.litter.is_empty() {
            notices.push(format!(
                "left out as system litter: {}",
                count_by_name(&listing.litter)
            ));
        }
        while let Some(folder) = enclosing_folder(&listing.files, path)
            && !self.assignment.is_problem_name(&folder)
        {
            notices.push(format!(
                "`{folder}` was taken to hold the class, not one student"
            ));
            remove_top_folder(&mut listing.files);
        }
        let site = site.unwrap_or_else(|| Site::of_download(&names_at_depth(&listing.files, 0)));
        let names = names_at_depth(&listing.files, 0);
        if site != Site::Plain && names.iter().all(|name| site.parse_name(name).is_none()) {
            notices.push(format!(
                "--layout {} is not used: no file is named that way",
                site.name()
            ));
        }
        let is_mostly_repositories = listing.zipped_repositories() * 2 > names.len();
        if site == Site::Plain
            && is_mostly_repositories
            && self.assignment.late_policy.due.is_some()
        {
            let message = format!("`{}` holds git repositories", path.display());
            let cause = "their commits can't be read inside a zip, so the deadline would not count";
            return Err(Diagnostic::input(message)
                .cause(cause)
                .fix("unpack it, and give the folder"));
        }
        let mut class = Class {
            notices,
            ..Class::empty(site)
        };

        let mut uploads = self.find_students(listing.files, &mut class);
        uploads.sort_by_key(|upload| upload.student);
        for own in uploads.chunk_by_mut(|a, b| a.student == b.student) {
            let student = &mut class.students[own[0].student];
            self.reader_for(student).read(own, &mut listing.reader)?;
        }
        Ok(class)
    }

    /// Takes in what students sent to `cairn serve`.
    pub fn read_sent(&self, works: &[SentWork]) -> Result<Class> {
        server_data::read(works, self.blobs)
    }

    /// Reads a folder that is all one student's.
    pub fn read_student(&self, path: &Path) -> Result<Student> {
        let mut listing = Listing::open(path, &[])?;
        let mut uploads: Vec<Upload> = listing.files.into_iter().map(Upload::new).collect();
        let mut student = Student::default();
        self.reader_for(&mut student)
            .read(&mut uploads, &mut listing.reader)?;
        Ok(student)
    }

    fn reader_for<'a>(&'a self, student: &'a mut Student) -> UploadReader<'a> {
        UploadReader::new(self.assignment, self.toolchain, self.blobs, student)
    }

    /// Adds the owners of `files` to the class, with nothing read yet.
    fn find_students(&self, files: Vec<ListedFile>, class: &mut Class) -> Vec<Upload> {
        let is_by_problem = class.site == Site::Plain && self.has_problem_folders(&files);
        let mut stems = Vec::new();
        if class.site == Site::Plain {
            stems.extend(
                names_at_depth(&files, 0)
                    .into_iter()
                    .map(|name| names::stem(name).to_owned()),
            );
            stems.sort();
        }
        let mut uploads = Vec::with_capacity(files.len());
        let mut index_by_key = HashMap::new();
        for file in files {
            let mut upload = Upload::new(file);
            if is_by_problem && !self.take_problem_folder(&mut upload) {
                if !matches!(upload.content, Content::Folder) {
                    class.notices.push(format!(
                        "`{}` is in no problem's folder and was left out",
                        upload.path
                    ));
                }
                continue;
            }
            let Some(owner) = self.take_owner(&mut upload, class.site, &stems) else {
                class.notices.push(format!(
                    "`{}` belongs to no student and was left out",
                    upload.path
                ));
                continue;
            };
            upload.student = *index_by_key
                .entry(owner.key())
                .or_insert(class.students.len());
            match class.students.get_mut(upload.student) {
                Some(known) => known.late |= owner.late,
                None => class.students.push(owner),
            }
            uploads.push(upload);
        }
        uploads
    }

    /// Whether the top folders are the problems, with the students inside each.
    fn has_problem_folders(&self, files: &[ListedFile]) -> bool {
        let mut folders = files
            .iter()
            .filter_map(|file| Some(file.path.split_once('/')?.0))
            .peekable();
        folders.peek().is_some() && folders.all(|folder| self.assignment.is_problem_name(folder))
    }

    /// Takes the problem's folder off the upload's path; false if it is in none.
    fn take_problem_folder(&self, upload: &mut Upload) -> bool {
        let Some((folder, rest)) = upload.path.split_once('/') else {
            return false;
        };
        upload.problem = self.assignment.problem_of(folder);
        upload.path = rest.to_owned();
        true
    }

    /// Finds whose upload this is, and takes the part that says so off its path.
    fn take_owner(&self, upload: &mut Upload, site: Site, stems: &[String]) -> Option<Student> {
        let (top, rest) = upload.path.split_once('/').unwrap_or((&upload.path, ""));
        let mut student = Student::default();
        let mut path = rest.to_owned();
        if let Some(name) = site.parse_name(top) {
            student.name = name.student;
            student.site_id = Some(name.id.to_owned());
            student.late = name.late;
            upload.number = name.upload_number;
            path = format!("{}/{rest}", name.file).trim_matches('/').to_owned();
        } else if !rest.is_empty() || matches!(upload.content, Content::Folder) {
            student.name = top.to_owned();
        } else if is_paperwork(top) {
            return None;
        } else {
            let mut name = without_copy_number(names::stem(top).trim_end_matches(".tar"), stems);
            if upload.problem.is_none()
                && let Some((owner, problem)) = self.assignment.split_student_and_problem(name)
            {
                name = owner;
                upload.problem = Some(problem);
            }
            student.name = name.to_owned();
        }
        student.download_name.clone_from(&student.name);
        upload.path = if path.is_empty() {
            top.to_owned()
        } else {
            path
        };
        Some(student)
    }
}

/// Each name once, sorted. The top is depth 0.
fn names_at_depth(files: &[ListedFile], depth: usize) -> Vec<&str> {
    let mut names: Vec<&str> = files
        .iter()
        .filter_map(|file| file.path.split('/').nth(depth))
        .collect();
    names.sort_unstable();
    names.dedup();
    names
}

/// The one folder around the whole class, as zipping or unzipping a folder leaves.
fn enclosing_folder(files: &[ListedFile], download: &Path) -> Option<String> {
    let [top] = names_at_depth(files, 0)[..] else {
        return None;
    };
    let inner = names_at_depth(files, 1);
    if inner.is_empty() || Site::of_download(&[top]) != Site::Plain {
        return None;
    }
    let holds_class = download.file_stem().is_some_and(|stem| stem == top)
        || names::squash(top).contains("submissions")
        || Site::of_download(&inner) != Site::Plain
        || download.is_file() && inner.len() > 1;
    holds_class.then(|| top.to_owned())
}

fn remove_top_folder(files: &mut Vec<ListedFile>) {
    for file in files.iter_mut() {
        file.path = file
            .path
            .split_once('/')
            .map_or("", |(_, rest)| rest)
            .to_owned();
    }
    files.retain(|file| !file.path.is_empty());
}

fn is_paperwork(name: &str) -> bool {
    matches!(
        names::extension(name).as_str(),
        "csv" | "xlsx" | "ods" | "yaml" | "yml"
    ) || names::stem(name).eq_ignore_ascii_case("readme")
}

/// `ann` for `ann (1)`; and for `ann-1` too, if a plain `ann` is among the sorted `stems`.
fn without_copy_number<'a>(stem: &'a str, stems: &[String]) -> &'a str {
    if let Some(base) = stem
        .strip_suffix(')')
        .and_then(|rest| before_number(rest, '('))
    {
        return base;
    }
    match before_number(stem, '-') {
        Some(base) if stems.binary_search_by_key(&base, String::as_str).is_ok() => base,
        _ => stem,
    }
}

fn before_number(text: &str, separator: char) -> Option<&str> {
    let (base, number) = text.rsplit_once(separator)?;
    let base = base.trim_end();
    (number.parse::<u8>().is_ok() && !base.is_empty()).then_some(base)
}

/// The last parts of `paths`, each once, with how often it came.
fn count_by_name(paths: &[String]) -> String {
    const MOST_NAMES: usize = 20;
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for path in paths {
        *counts.entry(names::file_name(path)).or_default() += 1;
    }
    let mut shown = Vec::new();
    for (name, count) in counts.iter().take(MOST_NAMES) {
        shown.push(match count {
            1 => format!("`{name}`"),
            _ => format!("`{name}` ({count} times)"),
        });
    }
    if counts.len() > MOST_NAMES {
        shown.push(format!(
            "and {}",
            text::count(counts.len() - MOST_NAMES, "other")
        ));
    }
    shown.join(", ")
}
