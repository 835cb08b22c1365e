//! Prints statements as a PDF: a cover, and each problem with its limits, subtasks and samples.
//!
//! The statements become the same HTML that the server shows, and a browser prints that.

mod page;
mod tools;

use std::path::Path;

use serde::Serialize;

use self::page::Page;
pub use self::page::{Cover, Entry};
use crate::base::atomic_write::{copy_atomically, temporary_folder_beside};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::{style, text};
use crate::judge::Context;

/// The `--json` of `cairn export --format pdf`.
#[derive(Serialize)]
pub struct BookletReport {
    format: &'static str,
    path: String,
    /// The problem's id, or the contest's name.
    problem: String,
    problems: Vec<String>,
    /// The samples that it shows.
    tests: usize,
}

impl BookletReport {
    pub fn new(name: &str, entries: &[Entry], out: &Path) -> Self {
        Self {
            format: "pdf",
            path: out.to_string_lossy().into_owned(),
            problem: name.to_owned(),
            problems: entries.iter().map(|it| it.problem.id.clone()).collect(),
            tests: entries.iter().map(|it| it.samples.len()).sum(),
        }
    }

    pub fn render(&self) -> String {
        format!(
            "printed {} to {}: {}, {}\n",
            style::name(&self.problem),
            style::name(&self.path),
            text::count(self.problems.len(), "problem"),
            text::count(self.tests, "sample"),
        )
    }
}

/// Fails, and says what to install, if nothing here can print.
pub fn check_browser() -> Result<()> {
    tools::find_browser().map(drop)
}

pub fn print(cx: &Context, cover: Option<&Cover>, entries: &[Entry], out: &Path) -> Result<()> {
    let browser = tools::find_browser()?;
    cx.stage("printing", 0);
    // Not in the cache: a browser from a snap can read neither hidden folders in the home nor /tmp.
    let folder = temporary_folder_beside(&std::path::absolute(out).or_input("write", out)?)?;
    let html = Page::new(cx, cover, entries, folder.path())?.to_html()?;
    copy_atomically(&tools::print(&browser, &html, folder.path())?, out)
}
