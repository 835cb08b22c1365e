//! Saves a case that the user typed or pasted where `judge` will find it. It never replaces a file.

use std::path::{Path, PathBuf};

use crate::base::atomic_write::AtomicFile;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{files, text};
use crate::judge::Context;
use crate::problem::{self, Origin, Problem};
use crate::search::stress::saved_cases;
use crate::spec::Spec;

/// Sorts after `sample` and `test`: a problem's saved cases are filed under its first test.
const STEM: &str = "user";

/// Where a problem's new cases go.
pub struct Destination {
    folder: PathBuf,
    /// A package or a library problem, which is left as it is.
    package: Option<Problem>,
}

pub struct AddedCase {
    /// As `--test` takes it.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl Destination {
    /// A locator that names nothing yet is a new folder of tests.
    pub fn of(cx: &Context, locator: &str) -> Result<Self> {
        let path = Path::new(locator);
        let plain = |folder: PathBuf| Self {
            folder,
            package: None,
        };
        let problem = match problem::open(&cx.cache, locator) {
            Ok(package) => package.problem,
            Err(_) if !path.exists() => return Ok(plain(path.to_owned())),
            Err(error) => return Err(error),
        };
        // An `.in` file would take the place of tests in any other layout.
        let is_in_other_layout = !problem.tests.is_empty() && !problem::has_in_files(path)?;
        if problem.origin != Origin::PlainFolder || !path.is_dir() || is_in_other_layout {
            return Ok(Self {
                folder: saved_cases::folder_for_problem(&problem)?,
                package: Some(problem),
            });
        }
        let inner = ["tests", "test"].map(|name| path.join(name));
        let folder = inner.into_iter().find(|folder| folder.is_dir());
        Ok(plain(folder.unwrap_or_else(|| path.to_owned())))
    }

    pub fn add(
        &self,
        cx: &Context,
        name: Option<&str>,
        input: &[u8],
        answer: Option<&[u8]>,
    ) -> Result<AddedCase> {
        let input = as_file(input).ok_or_else(|| {
            Diagnostic::input("the input is empty, so nothing is saved")
                .fix("type or pipe it, or pass --input TEXT")
        })?;
        let answer = answer.and_then(as_file);
        if let Some(problem) = &self.package {
            check_case(cx, problem, &input, answer.is_some())?;
        }
        std::fs::create_dir_all(&self.folder).or_input("create", &self.folder)?;
        let name = self.free_name(name)?;
        let folder = self.folder.strip_prefix(".").unwrap_or(&self.folder);
        let write = |extension: &str, text: &str| -> Result<PathBuf> {
            let path = folder.join(format!("{name}.{extension}"));
            let file = AtomicFile::create(&path)?;
            std::fs::write(file.path(), text).or_input("write", &path)?;
            file.commit_new()?;
            Ok(path)
        };
        let answer = answer.map(|answer| write("ans", &answer)).transpose()?;
        let input = write("in", &input)?;
        let name = match self.package {
            Some(_) => format!("saved/{name}"),
            None => name,
        };
        Ok(AddedCase {
            name,
            input,
            answer,
        })
    }

    fn free_name(&self, wanted: Option<&str>) -> Result<String> {
        let entries = files::list(&self.folder)?;
        let is_taken = |name: &str| {
            let mut stems = entries.iter().map(|entry| entry.stem());
            stems.any(|stem| stem.eq_ignore_ascii_case(name))
        };
        let Some(name) = wanted else {
            let mut names = (1..).map(|number| format!("{STEM}-{number}"));
            return Ok(names.find(|name| !is_taken(name)).unwrap_or_default());
        };
        let name = name.strip_suffix(".in").unwrap_or(name);
        if name.is_empty() || name.starts_with('.') || name.contains('/') {
            return Err(Diagnostic::input(format!("`{name}` can't name a test"))
                .fix("give a file's name, with no folder and no leading dot"));
        }
        if is_taken(name) {
            return Err(Diagnostic::input(format!("there is a `{name}` already"))
                .in_file(&self.folder)
                .fix("choose another --name, or leave it out"));
        }
        Ok(name.to_owned())
    }
}

/// With LF line ends and one of them last. `None` for blank text.
fn as_file(bytes: &[u8]) -> Option<String> {
    // A web page's no-break spaces come along when it is copied.
    let text = text::decode(bytes).replace('\u{a0}', " ");
    let is_blank = text.trim().is_empty();
    (!is_blank).then(|| format!("{}\n", text.trim_end_matches('\n')))
}

/// `judge` passes over a saved case that is not valid, so it is refused here.
fn check_case(cx: &Context, problem: &Problem, input: &str, has_answer: bool) -> Result<()> {
    let id = &problem.id;
    if let Some(spec) = &problem.spec
        && let Err(mismatch) = Spec::load(spec)?.read(input.as_bytes())
    {
        return Err(
            Diagnostic::input(format!("this is no valid input of `{id}`")).cause(mismatch.brief()),
        );
    }
    match (problem.references.is_empty(), has_answer) {
        (true, false) => Err(Diagnostic::input(format!(
            "`{id}` has no reference to answer the case"
        ))
        .fix("pass --answer TEXT")),
        (false, true) => {
            cx.warn(&format!("the reference of `{id}` overrules this answer"));
            Ok(())
        }
        _ => Ok(()),
    }
}
