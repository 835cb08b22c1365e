//! The output folder: claims it, and replaces its reports without ever leaving half of one.
//!
//! Reports are written in full under `.cairn/draft`, and only then renamed into
//! place, so a full disk leaves the earlier ones whole. A report that somebody
//! has edited is moved to `edited/`, never overwritten.

use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use super::sites::TABLE_FILES;
use super::{overrides, stored};
use crate::base::atomic_write::write_atomically;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{files, format_version};

const REPORT_FOLDERS: [&str; 3] = ["students", "feedback", "pairs"];
/// What this run's marks are called until they become the previous marks.
const STAGED_MARKS: &str = "ledger";

/// Enough of a report's hash to tell whether it has been edited.
type ReportHash = [u8; 8];

fn report_files() -> impl Iterator<Item = &'static str> {
    let tables = ["grades.csv", "totals.csv"].into_iter().chain(TABLE_FILES);
    tables.chain(["results.json", "index.html"])
}

pub struct OutputFolder {
    path: PathBuf,
    /// Holds what lasts from one run to the next.
    pub state: PathBuf,
    _lock: File,
}

impl OutputFolder {
    pub fn claim(path: &Path) -> Result<Self> {
        let state = path.join(".cairn");
        if !state.exists()
            && let Some(name) = report_files()
                .chain(REPORT_FOLDERS)
                .find(|name| path.join(name).exists())
        {
            return Err(
                Diagnostic::input(format!("`{}` already holds `{name}`", path.display()))
                    .cause("cairn did not write it, and would replace it")
                    .fix("give --out a new or empty folder"),
            );
        }
        fs::create_dir_all(&state).or_input("create", path)?;
        let lock = File::open(&state).or_input("open", &state)?;
        if !wait_for_lock(&lock) {
            let message = format!("another cairn is grading into `{}`", path.display());
            return Err(
                Diagnostic::input(message).fix("wait for it to finish, or give another --out")
            );
        }
        let folder = Self {
            path: path.to_owned(),
            state,
            _lock: lock,
        };
        folder.check_or_write_version()?;
        if !folder.overrides().exists() {
            write_atomically(&folder.overrides(), overrides::HEADER.as_bytes())?;
        }
        Ok(folder)
    }

    fn check_or_write_version(&self) -> Result<()> {
        let path = self.state.join("version");
        let Ok(text) = fs::read_to_string(&path) else {
            return write_atomically(&path, format!("{}\n", stored::VERSION).as_bytes());
        };
        let version = text.trim().parse().map_err(|_| {
            Diagnostic::input("the version of these results is not a number")
                .in_file(&path)
                .fix("use a newer cairn, or give another --out")
        })?;
        format_version::check(
            &format!("`{}`", self.path.display()),
            version,
            stored::VERSION,
        )
    }

    /// Whether writing results into `out` would touch `path`.
    pub fn would_replace(out: &Path, path: &Path) -> bool {
        path == out
            || REPORT_FOLDERS
                .iter()
                .any(|name| path.starts_with(out.join(name)))
    }

    pub fn overrides(&self) -> PathBuf {
        self.path.join("overrides.csv")
    }

    /// The marks of the last run that finished.
    pub fn previous_marks(&self) -> PathBuf {
        self.state.join("marks.jsonl")
    }

    pub fn judgement_log(&self) -> PathBuf {
        self.state.join("journal.jsonl")
    }

    pub fn stage_reports(&self) -> Result<StagedReports<'_>> {
        let path = self.state.join("draft");
        _ = fs::remove_dir_all(&path);
        for name in REPORT_FOLDERS {
            fs::create_dir_all(path.join(name)).or_input("create", &path)?;
        }
        Ok(StagedReports {
            folder: self,
            path,
            hashes: Vec::new(),
        })
    }
}

/// The children of a run that was killed may hold the lock for a moment.
fn wait_for_lock(lock: &File) -> bool {
    for _ in 0..20 {
        if lock.try_lock().is_ok() {
            return true;
        }
        thread::sleep(Duration::from_millis(100));
    }
    false
}

/// Reports that are written but not yet in place.
pub struct StagedReports<'a> {
    folder: &'a OutputFolder,
    path: PathBuf,
    hashes: Vec<ReportHash>,
}

impl StagedReports<'_> {
    pub fn write(
        &mut self,
        name: &str,
        fill: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<()> {
        let path = self.path.join(name);
        let write = || {
            let mut out = BufWriter::new(File::create(&path)?);
            fill(&mut out)?;
            out.flush()?;
            hash_report(&path)
        };
        let hash = write().or_input("write", self.folder.path.join(name))?;
        self.hashes.push(hash);
        Ok(())
    }

    /// Puts the reports in place, and then the marks. Gives the new paths of edited reports.
    pub fn publish(
        mut self,
        write_marks: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> Result<Vec<PathBuf>> {
        let out = &self.folder.path;
        self.write(STAGED_MARKS, write_marks)?;

        // If the swap is cut short, old and new reports are mixed, and neither may look edited.
        let hash_file = self.folder.state.join("written");
        let old_hashes = fs::read(&hash_file).unwrap_or_default();
        let mut unedited: Vec<ReportHash> = old_hashes.as_chunks().0.to_vec();
        unedited.extend(&self.hashes);
        unedited.sort_unstable();
        write_atomically(&hash_file, unedited.as_flattened())?;
        for name in [STAGED_MARKS, "grades.csv", "results.json"] {
            let file = File::open(self.path.join(name)).or_input("write", out)?;
            file.sync_data().or_input("write", out)?;
        }

        let edited = move_edited_reports(out, &unedited).or_input("replace the reports in", out)?;
        self.swap().or_input("replace the reports in", out)?;
        // If this fails, the longer list is still right.
        _ = write_atomically(&hash_file, self.hashes.as_flattened());
        Ok(edited)
    }

    fn swap(&self) -> io::Result<()> {
        for name in REPORT_FOLDERS {
            let target = self.folder.path.join(name);
            if target.exists() {
                fs::rename(&target, self.path.join(format!("old-{name}")))?;
            }
            fs::rename(self.path.join(name), target)?;
        }
        for name in report_files() {
            let target = self.folder.path.join(name);
            if self.path.join(name).exists() {
                fs::rename(self.path.join(name), target)?;
            } else if target.exists() {
                fs::remove_file(target)?;
            }
        }
        fs::rename(self.path.join(STAGED_MARKS), self.folder.previous_marks())
    }
}

impl Drop for StagedReports<'_> {
    fn drop(&mut self) {
        _ = fs::remove_dir_all(&self.path);
    }
}

/// Moves each report whose hash is not among `unedited`, which is sorted, to `edited/N/`.
fn move_edited_reports(out: &Path, unedited: &[ReportHash]) -> io::Result<Vec<PathBuf>> {
    let mut moved = Vec::new();
    let mut move_if_edited = |name: &Path| -> io::Result<()> {
        let report = out.join(name);
        let is_unedited =
            hash_report(&report).is_ok_and(|hash| unedited.binary_search(&hash).is_ok());
        if is_unedited || !report.exists() {
            return Ok(());
        }
        let mut places = (1..).map(|number| out.join(format!("edited/{number}")).join(name));
        let place = places.find(|place| !place.exists()).unwrap_or_default();
        fs::create_dir_all(files::parent(&place))?;
        fs::rename(&report, &place)?;
        moved.push(place);
        Ok(())
    };
    for folder in REPORT_FOLDERS {
        for child in fs::read_dir(out.join(folder)).into_iter().flatten() {
            let name = child?.file_name();
            if !name.as_encoded_bytes().starts_with(b".") {
                move_if_edited(&Path::new(folder).join(name))?;
            }
        }
    }
    for name in report_files() {
        move_if_edited(Path::new(name))?;
    }
    Ok(moved)
}

fn hash_report(path: &Path) -> io::Result<ReportHash> {
    let mut hasher = blake3::Hasher::new();
    hasher.update_reader(File::open(path)?)?;
    let mut hash = ReportHash::default();
    hasher.finalize_xof().fill(&mut hash);
    Ok(hash)
}
