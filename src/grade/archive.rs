//! Programs from earlier years, which are compared with the class's and never run or graded.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::file_selection::{self, Guess, Selection, Work};
use super::intake::Intake;
use super::names;
use super::source_text::family_of;
use super::student::{Student, SubmittedFile};
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};

#[derive(Default)]
pub struct Archive {
    pub authors: Vec<ArchivedAuthor>,
    pub programs: Vec<ArchivedProgram>,
    /// What could not be compared.
    pub notices: Vec<String>,
}

pub struct ArchivedAuthor {
    /// The name of the folder or zip that they are in, such as a year.
    pub source: String,
    pub student: Student,
}

pub struct ArchivedProgram {
    /// An index into the archive's authors.
    pub author: usize,
    pub problem: usize,
    /// Indexes into the author's files, the entry first.
    pub files: Vec<usize>,
}

impl Archive {
    /// `skip` are the absolute paths of this year's files, which an archive may lie around.
    pub fn read(intake: &Intake, paths: &[PathBuf], skip: &[PathBuf]) -> Result<Self> {
        let mut archive = Self::default();
        let mut seen = HashSet::new();
        for path in paths {
            let root = path.canonicalize().or_input("read", path)?;
            if !seen.insert(root.clone()) {
                continue;
            }
            let before = archive.programs.len();
            for download in downloads(&root, skip)? {
                archive.add_download(intake, &download, skip)?;
            }
            if archive.programs.len() == before {
                let message = format!("the archive `{}` holds no program", path.display());
                return Err(Diagnostic::input(message)
                    .cause("this class's own files don't count, nor do those that are named after no problem of several")
                    .fix("give an earlier year's download, a folder of years, or one source file"));
            }
        }
        Ok(archive)
    }

    fn add_download(&mut self, intake: &Intake, path: &Path, skip: &[PathBuf]) -> Result<()> {
        let name = text::escape_line(files::name_of(path).as_bytes());
        let (source, students) = if path.is_file() && family_of(intake.toolchain, &name).is_some() {
            let folder = files::name_of(files::parent(path));
            let student = lone_file(intake, path, &name)?;
            (text::escape_line(folder.as_bytes()), vec![student])
        } else {
            let source = name.strip_suffix(".zip").unwrap_or(&name).to_owned();
            (source, intake.read_class(path, None, skip)?.students)
        };
        let mut incomplete = Vec::new();
        for student in students {
            let before = self.programs.len();
            self.add_programs(intake, &student)?;
            if self.programs.len() == before || student.skipped.iter().any(|it| it.is_loss) {
                incomplete.push(student.name.clone());
            }
            let source = source.clone();
            self.authors.push(ArchivedAuthor { source, student });
        }
        if let Some(names) = names::first_few(incomplete.iter().map(String::as_str)) {
            self.notices.push(format!(
                "in the archive `{source}`, no program or not every file could be read of {names}"
            ));
        }
        Ok(())
    }

    /// Where it is unclear which of several programs counts, each is compared.
    fn add_programs(&mut self, intake: &Intake, student: &Student) -> Result<()> {
        let sources = student.read_all(intake.blobs, intake.toolchain)?;
        let work = Work {
            toolchain: intake.toolchain,
            student,
            sources: &sources,
            loose_files: &HashSet::new(),
        };
        let problems = intake.assignment.problems.len();
        for problem in 0..problems {
            let programs = match file_selection::select(&work, problem, problems, None) {
                Selection::Missing => Vec::new(),
                Selection::Unclear { .. }
                | Selection::Program {
                    guess: Some(Guess::Entry(_)),
                    ..
                } => {
                    let may_fit = |&file: &usize| {
                        student.files[file].problem.is_none_or(|own| own == problem)
                    };
                    (0..sources.len())
                        .filter(may_fit)
                        .map(|it| vec![it])
                        .collect()
                }
                Selection::Program { files, .. } => vec![files],
            };
            for files in programs {
                self.programs.push(ArchivedProgram {
                    author: self.authors.len(),
                    problem,
                    files,
                });
            }
        }
        Ok(())
    }
}

/// What is in `root`, if that is all folders and zips that are named after years; else `root`.
fn downloads(root: &Path, skip: &[PathBuf]) -> Result<Vec<PathBuf>> {
    let mut downloads = vec![root.to_owned()];
    if root.is_dir() {
        let mut entries = files::list(root)?;
        entries.retain(|it| !it.file_name().starts_with('.') && !skip.contains(&it.path));
        entries.retain(|it| it.is_folder() || it.extension() == "zip");
        let years = entries.iter().filter(|it| has_year(it.file_name())).count();
        if years > 0 && years == entries.len() {
            downloads = entries.into_iter().map(|entry| entry.path).collect();
        }
    }
    downloads.retain(|path| !skip.contains(path));
    Ok(downloads)
}

/// As `2023`, `fall-2023` and `year-2` do, and a student's `ann2023` or `20231234` does not.
fn has_year(name: &str) -> bool {
    let words: Vec<&str> = name.split(|it: char| !it.is_alphanumeric()).collect();
    let is_year = |word: &&str| word.parse().is_ok_and(|it: u32| (1990..2100).contains(&it));
    let is_upload = name.contains("assignsubmission") || name.matches('_').count() >= 3;
    !is_upload && (words.iter().any(is_year) || name.to_lowercase().starts_with("year"))
}

/// A single program, such as one from the web.
fn lone_file(intake: &Intake, path: &Path, name: &str) -> Result<Student> {
    let file = SubmittedFile {
        path: name.to_owned(),
        blob: intake.blobs.put(&text::read_bytes(path, 2 * MIB)?)?,
        problem: intake.assignment.problem_of(name),
        is_guessed_latest: false,
        submitted: None,
    };
    Ok(Student {
        name: names::stem(name).to_owned(),
        files: vec![file],
        ..Student::default()
    })
}
