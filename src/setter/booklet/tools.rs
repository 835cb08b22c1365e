//! The outside programs that printing needs: a browser, and Poppler for pictures that are PDFs.

use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::MIB;
use crate::base::{files, text};
use crate::language::find_program;

const BROWSERS: [&str; 6] = [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "google-chrome-stable",
    "microsoft-edge",
    "brave-browser",
];
const MAX_TIME: Duration = Duration::from_secs(300);
const MAX_PDF_PAGES: &str = "100";
/// The longer side of a page that becomes a picture: A4 at 250 dots an inch.
const PAGE_PIXELS: &str = "2900";

pub fn find_browser() -> Result<PathBuf> {
    BROWSERS.into_iter().find_map(find_program).ok_or_else(|| {
        Diagnostic::input("printing a PDF needs a browser")
            .cause(format!("none of {} is on the PATH", BROWSERS.join(", ")))
            .fix("install Chromium or Chrome (Debian: `apt install chromium`)")
    })
}

/// Prints `html` as a page in `folder`, and gives the PDF's path.
pub fn print(browser: &Path, html: &str, folder: &Path) -> Result<PathBuf> {
    let (page, pdf) = (folder.join("booklet.html"), folder.join("booklet.pdf"));
    fs::write(&page, html).or_input("write", &page)?;
    let mut command = Command::new(browser);
    command.args([
        "--headless",
        "--disable-gpu",
        "--no-first-run",
        "--disable-background-networking",
        "--host-resolver-rules=MAP * ~NOTFOUND",
        "--no-pdf-header-footer",
        "--generate-pdf-document-outline",
        "--user-data-dir=profile",
        "--print-to-pdf=booklet.pdf",
    ]);
    // Chromium refuses to start as root with its own sandbox.
    if rustix::process::geteuid().is_root() {
        command.arg("--no-sandbox");
    }
    let said = run(command.arg(&page), folder)?;
    if !pdf.is_file() {
        return Err(
            Diagnostic::judge(format!("`{}` printed no PDF", browser.display())).cause(said),
        );
    }
    Ok(pdf)
}

/// Makes a picture of each page of `pdf` in the new folder `into`, and gives their names in order.
pub fn pictures_of(pdf: &Path, into: &Path) -> Result<Vec<String>> {
    let Some(program) = find_program("pdftoppm") else {
        return Err(
            Diagnostic::input("putting a PDF into the booklet needs `pdftoppm`")
                .in_file(pdf)
                .fix("install Poppler (Debian, Ubuntu: `apt install poppler-utils`)"),
        );
    };
    fs::create_dir(into).or_input("create", into)?;
    let mut command = Command::new(program);
    command.args([
        "-png",
        "-cropbox",
        "-scale-to",
        PAGE_PIXELS,
        "-l",
        MAX_PDF_PAGES,
    ]);
    let said = run(command.arg(pdf).arg("page"), into)?;
    let pages = files::list(into)?
        .into_iter()
        .filter(|it| it.extension() == "png");
    let names = Vec::from_iter(pages.map(|page| page.name));
    if names.is_empty() {
        return Err(Diagnostic::input("the PDF can't be read")
            .in_file(pdf)
            .cause(said));
    }
    if names.len().to_string() == MAX_PDF_PAGES {
        return Err(
            Diagnostic::input(format!("the PDF has {MAX_PDF_PAGES} pages or more")).in_file(pdf),
        );
    }
    Ok(names)
}

/// Runs `command` in `folder`, and gives the last line that it said.
fn run(command: &mut Command, folder: &Path) -> Result<String> {
    let program = PathBuf::from(command.get_program());
    let log = folder.join("log");
    let mut child = command
        .current_dir(folder)
        .stdin(Stdio::null())
        .stdout(Stdio::null())
        .stderr(File::create(&log).or_input("write", &log)?)
        .spawn()
        .or_input("start", &program)?;
    if child
        .wait_timeout(MAX_TIME)
        .or_judge("wait for", &program)?
        .is_none()
    {
        _ = child.kill();
        _ = child.wait();
        let seconds = MAX_TIME.as_secs();
        return Err(Diagnostic::judge(format!(
            "`{}` did not end in {seconds} s",
            program.display()
        )));
    }
    let said = text::read(&log, MIB).unwrap_or_default();
    Ok(said
        .trim_end()
        .lines()
        .next_back()
        .unwrap_or_default()
        .to_owned())
}
