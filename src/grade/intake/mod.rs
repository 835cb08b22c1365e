//! Sorts a download into students and their source files.
//!
//! Every entry ends up as a student's file, on that student's list of skipped
//! files with the cause, or among the notices.

mod listing;
mod loader;
mod sites;

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use self::listing::{Content, Entry, Listing};
use self::loader::{Loader, Upload};
pub use self::sites::Layout;
use super::assignment::Assignment;
use super::names;
use super::spool::Spool;
use super::student::Student;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::language::Toolchain;

pub struct Class {
    pub layout: Layout,
    pub students: Vec<Student>,
    pub notices: Vec<String>,
}

pub struct Intake<'a> {
    pub assignment: &'a Assignment,
    pub toolchain: &'a Toolchain,
    pub spool: &'a Spool,
}

impl Intake<'_> {
    /// Reads the download at `path`, less the files and folders in `skip`.
    pub fn read(&self, path: &Path, layout: Option<Layout>, skip: &[PathBuf]) -> Result<Class> {
        let Listing {
            mut entries,
            litter,
            mut reader,
        } = Listing::open(path, skip)?;
        let mut notices = Vec::new();
        if !litter.is_empty() {
            notices.push(format!("left out as system litter: {}", some_of(&litter)));
        }
        while let Some(wrapper) =
            wrapper(&entries, path).filter(|name| !self.assignment.is_task(name))
        {
            notices.push(format!(
                "`{wrapper}` was taken to hold the class, not one student"
            ));
            entries.retain_mut(|entry| {
                entry.path.drain(..entry.path.len().min(wrapper.len() + 1));
                !entry.path.is_empty()
            });
        }
        let layout = layout.unwrap_or_else(|| Layout::detect(&tops(&entries)));
        let by_problem = layout == Layout::Plain && self.has_problem_folders(&entries);
        let mut stems: Vec<String> = Vec::new();
        if layout == Layout::Plain {
            stems = tops(&entries)
                .into_iter()
                .map(|top| names::stem(top).to_owned())
                .collect();
            stems.sort();
        }

        let mut owners: Vec<(usize, Upload)> = Vec::with_capacity(entries.len());
        let (mut students, mut numbers) = (Vec::<Student>::new(), HashMap::new());
        for mut entry in entries {
            let mut task = None;
            if by_problem {
                let Some((folder, rest)) = entry.path.split_once('/') else {
                    if !matches!(entry.content, Content::Folder) {
                        notices.push(format!(
                            "`{}` is in no problem's folder and was left out",
                            entry.path
                        ));
                    }
                    continue;
                };
                (task, entry.path) = (self.assignment.task_of(folder), rest.to_owned());
            }
            let Some((student, upload)) = self.owner(entry, task, layout, &stems, &mut notices)
            else {
                continue;
            };
            let number = *numbers.entry(student.key()).or_insert(students.len());
            match students.get_mut(number) {
                Some(known) => known.late |= student.late,
                None => students.push(student),
            }
            owners.push((number, upload));
        }
        drop((numbers, stems));
        owners.sort_by_key(|&(number, _)| number);
        for uploads in owners.chunk_by_mut(|a, b| a.0 == b.0) {
            let student = &mut students[uploads[0].0];
            Loader::new(self, student).load(
                uploads.iter_mut().map(|(_, upload)| upload).collect(),
                &mut reader,
            )?;
        }
        Ok(Class {
            layout,
            students,
            notices,
        })
    }

    /// Reads a folder that is all one student's.
    pub fn read_one(&self, path: &Path) -> Result<Student> {
        let Listing {
            entries,
            mut reader,
            ..
        } = Listing::open(path, &[])?;
        let upload = |entry| Upload {
            entry,
            task: None,
            number: None,
            guessed: false,
        };
        let mut uploads: Vec<Upload> = entries.into_iter().map(upload).collect();
        let mut student = Student::default();
        Loader::new(self, &mut student).load(uploads.iter_mut().collect(), &mut reader)?;
        Ok(student)
    }

    /// Whether the top folders are the problems, with the students inside each.
    fn has_problem_folders(&self, entries: &[Entry]) -> bool {
        let mut folders = entries
            .iter()
            .filter_map(|entry| Some(entry.path.split_once('/')?.0))
            .peekable();
        folders.peek().is_some() && folders.all(|folder| self.assignment.is_task(folder))
    }

    fn owner(
        &self,
        entry: Entry,
        mut task: Option<usize>,
        layout: Layout,
        stems: &[String],
        notices: &mut Vec<String>,
    ) -> Option<(Student, Upload)> {
        let (top, rest) = entry.path.split_once('/').unwrap_or((&entry.path, ""));
        let mut student = Student::default();
        let (mut path, mut number) = (rest.to_owned(), None);
        if let Some(label) = layout.label(top) {
            (student.name, student.site_id) = (label.name, Some(label.id.to_owned()));
            (student.late, number) = (label.late, label.upload);
            path = format!("{}/{rest}", label.file)
                .trim_matches('/')
                .to_owned();
        } else if !rest.is_empty() || matches!(entry.content, Content::Folder) {
            student.name = top.to_owned();
        } else if is_paperwork(top) {
            notices.push(format!("`{top}` belongs to no student and was left out"));
            return None;
        } else {
            let mut name = first_copy(names::stem(top).trim_end_matches(".tar"), stems);
            if let (None, Some((person, named))) = (task, self.assignment.split_task_off(name)) {
                (name, task) = (person, Some(named));
            }
            (student.name, path) = (name.to_owned(), top.to_owned());
        }
        student.given_name.clone_from(&student.name);
        if path.is_empty() {
            path = top.to_owned();
        }
        Some((
            student,
            Upload {
                entry: Entry {
                    path,
                    content: entry.content,
                },
                task,
                number,
                guessed: false,
            },
        ))
    }
}

fn tops(entries: &[Entry]) -> Vec<&str> {
    let mut tops: Vec<&str> = entries
        .iter()
        .filter_map(|entry| entry.path.split('/').next())
        .collect();
    tops.sort_unstable();
    tops.dedup();
    tops
}

/// The one folder around everything else, as zipping or unzipping a folder leaves.
fn wrapper(entries: &[Entry], download: &Path) -> Option<String> {
    let [top] = tops(entries)[..] else {
        return None;
    };
    let mut inner: Vec<&str> = entries
        .iter()
        .filter_map(|entry| entry.path.split('/').nth(1))
        .collect();
    inner.sort_unstable();
    inner.dedup();
    let same_name = download.file_stem().is_some_and(|stem| stem == top);
    let usual_name = names::squash(top).contains("submissions");
    let holds_class = same_name
        || usual_name
        || Layout::detect(&inner) != Layout::Plain
        || download.is_file() && inner.len() > 1;
    (!inner.is_empty() && Layout::detect(&[top]) == Layout::Plain && holds_class)
        .then(|| top.to_owned())
}

fn is_paperwork(name: &str) -> bool {
    matches!(
        names::extension(name).as_str(),
        "csv" | "xlsx" | "ods" | "yaml" | "yml"
    ) || names::stem(name).eq_ignore_ascii_case("readme")
}

/// `ann` for `ann (1)`; and for `ann-1` too, if there is a plain `ann`.
fn first_copy<'a>(stem: &'a str, stems: &[String]) -> &'a str {
    let before = |text: &'a str, mark| {
        let (base, number) = text.rsplit_once(mark)?;
        number
            .parse::<u8>()
            .is_ok()
            .then_some(base.trim_end())
            .filter(|base| !base.is_empty())
    };
    let known = |base: &&str| {
        stems
            .binary_search_by(|stem| stem.as_str().cmp(base))
            .is_ok()
    };
    stem.strip_suffix(')')
        .and_then(|open| before(open, '('))
        .or(before(stem, '-').filter(known))
        .unwrap_or(stem)
}

/// The last parts of `paths`, each once, with how often it came.
fn some_of(paths: &[String]) -> String {
    let mut counts: BTreeMap<&str, usize> = BTreeMap::new();
    for path in paths {
        *counts.entry(names::file_name(path)).or_default() += 1;
    }
    let show = |(name, &count): (&&str, &usize)| match count {
        1 => format!("`{name}`"),
        _ => format!("`{name}` ({count} times)"),
    };
    let mut shown: Vec<String> = counts.iter().take(20).map(show).collect();
    if counts.len() > 20 {
        shown.push(format!("and {}", text::count(counts.len() - 20, "other")));
    }
    shown.join(", ")
}
