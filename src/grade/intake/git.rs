//! Reads a student's repository with git, which runs in the sandbox and sees only that repository.
//!
//! A repository's configuration can name programs for git to start. The commands used here
//! start none: they check nothing out, show no diff and may not fetch.

use std::fs::{self, File};
use std::os::fd::AsFd;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::Timestamp;

use crate::base::diagnostic::{Diagnostic, Fault, IoContext, Result};
use crate::base::model::{Limits, MIB};
use crate::base::text;
use crate::judge::Context;
use crate::language::find_program;
use crate::sandbox::{Command, Ending, Sandbox, View};

const LIMITS: Limits = Limits {
    cpu_ms: 10_000,
    memory_bytes: 1024 * MIB,
    output_bytes: 128 * MIB,
};
const WALL: Duration = Duration::from_secs(30);
const MOST_COMMITS: usize = 100_000;
const MOST_ENTRIES: usize = 100_000;
const ENVIRONMENT: [(&str, &str); 7] = [
    ("GIT_CONFIG_NOSYSTEM", "1"),
    ("GIT_NO_REPLACE_OBJECTS", "1"),
    ("GIT_GRAFT_FILE", "/dev/null/none"),
    ("GIT_NO_LAZY_FETCH", "1"),
    // For versions of git that don't know the one above.
    ("GIT_ALLOW_PROTOCOL", "none"),
    ("GIT_LITERAL_PATHSPECS", "1"),
    ("LC_ALL", "C"),
];

pub struct Commit {
    pub id: String,
    pub time: Timestamp,
    pub author: String,
}

pub struct TreeEntry {
    pub path: Vec<u8>,
    pub id: String,
    pub kind: EntryKind,
}

pub enum EntryKind {
    File { size: u64 },
    Link,
    Submodule,
}

/// An error with the input's fault is this repository's alone.
pub struct Git {
    sandbox: Sandbox,
    program: PathBuf,
    git_dir: PathBuf,
    scratch: tempfile::TempDir,
}

/// Whether `folder` holds a repository's own files, as `.git` and a bare repository do.
pub fn is_git_dir(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && folder.join("objects").is_dir()
}

impl Git {
    pub fn open(cx: &Context, git_dir: &Path) -> Result<Self> {
        let Some(program) = find_program("git").and_then(|path| path.canonicalize().ok()) else {
            let error =
                Diagnostic::input("the submissions are git repositories, and git is missing");
            return Err(error.fix("install git"));
        };
        // A git from outside the system's folders has its libraries beside its `bin`.
        let libraries = program.ancestors().nth(2).map(|prefix| prefix.join("lib"));
        let readable = [git_dir.to_owned(), program.clone()]
            .into_iter()
            .chain(libraries);
        let view = View {
            readable: readable.collect(),
            scratch_bytes: MIB,
        };
        Ok(Self {
            sandbox: Sandbox::new(&cx.sandbox, &view)?,
            program,
            git_dir: git_dir.to_owned(),
            scratch: cx.cache.temp_dir()?,
        })
    }

    pub fn is_shallow(&self) -> bool {
        self.git_dir.join("shallow").exists()
    }

    /// The commits that the main branch has gone through, the oldest first.
    pub fn history(&mut self) -> Result<Vec<Commit>> {
        match self.history_of("HEAD") {
            Err(error) if error.fault() == Fault::Input => {}
            history => return history,
        }
        // A repository that was made for `master` may have been pushed to as `main`.
        let branches = self.run(&[
            "for-each-ref",
            "--format=%(refname)",
            "refs/heads",
            "refs/remotes",
        ])?;
        let branches = String::from_utf8_lossy(&branches);
        match branches.lines().collect::<Vec<_>>()[..] {
            [] => Ok(Vec::new()),
            [only] => self.history_of(only),
            _ => Err(Diagnostic::input(
                "its HEAD leads to no commit, and it has several branches",
            )),
        }
    }

    fn history_of(&mut self, name: &str) -> Result<Vec<Commit>> {
        let most = format!("--max-count={MOST_COMMITS}");
        let format = "--format=%H %ct %an";
        let listed = self.run(&[
            "rev-list",
            "--first-parent",
            "--encoding=UTF-8",
            &most,
            format,
            name,
            "--",
        ])?;
        let listed = String::from_utf8_lossy(&listed);
        let mut commits = Vec::new();
        for line in listed
            .lines()
            .rev()
            .filter(|line| !line.starts_with("commit "))
        {
            let commit = read_commit(line);
            commits.push(commit.ok_or_else(|| Diagnostic::input("a commit has no readable date"))?);
        }
        Ok(commits)
    }

    /// The last commit up to `commit` that changed any of `paths`.
    pub fn last_change(&mut self, commit: &str, paths: &[&str]) -> Result<String> {
        let start = ["rev-list", "--first-parent", "--max-count=1", commit, "--"];
        let id = self.run(&[&start, paths].concat())?;
        Ok(String::from_utf8_lossy(id.trim_ascii()).into_owned())
    }

    pub fn tree(&mut self, commit: &str) -> Result<Vec<TreeEntry>> {
        let listed = self.run(&["ls-tree", "-r", "-l", "-z", "--full-tree", commit])?;
        let records = listed
            .split(|&byte| byte == 0)
            .filter(|record| !record.is_empty());
        if records.clone().count() > MOST_ENTRIES {
            return Err(Diagnostic::input(format!(
                "it has more than {MOST_ENTRIES} files"
            )));
        }
        let entries: Option<Vec<TreeEntry>> = records.map(read_entry).collect();
        entries.ok_or_else(|| Diagnostic::input("some of its files are missing; clone it whole"))
    }

    pub fn blob(&mut self, id: &str) -> Result<Vec<u8>> {
        self.run(&["cat-file", "blob", id])
    }

    fn run(&mut self, args: &[&str]) -> Result<Vec<u8>> {
        let mut all = vec![
            "--no-pager".into(),
            "--git-dir".into(),
            self.git_dir.clone().into(),
        ];
        all.extend(args.iter().map(Into::into));
        let command = Command {
            program: self.program.clone(),
            args: all,
            env: ENVIRONMENT
                .map(|(name, value)| (name.into(), value.into()))
                .into(),
            limits: LIMITS,
            wall: WALL,
            idle: None,
            core: None,
        };
        let path = self.scratch.path().join("output");
        let output = File::create(&path).or_judge("create", &path)?;
        let nothing = File::open("/dev/null").or_judge("open", "/dev/null")?;
        let outcome = self
            .sandbox
            .run(&command, nothing.as_fd(), output.as_fd())?;
        match outcome.ending {
            Ending::Exited(0) => fs::read(&path).or_judge("read", &path),
            Ending::Exited(_) | Ending::Signalled(_) => {
                let said = String::from_utf8_lossy(&outcome.stderr.head);
                let said = said.replace(&*self.git_dir.to_string_lossy(), ".git");
                let first = text::shorten(said.lines().next().unwrap_or_default(), 200);
                Err(Diagnostic::input(format!(
                    "git says `{}`",
                    text::escape_line(first.as_bytes())
                )))
            }
            _ => Err(Diagnostic::input(
                "it is too large or too slow for git to read",
            )),
        }
    }
}

/// `ID SECONDS AUTHOR`.
fn read_commit(line: &str) -> Option<Commit> {
    let mut fields = line.splitn(3, ' ');
    Some(Commit {
        id: fields.next()?.into(),
        time: Timestamp::from_second(fields.next()?.parse().ok()?).ok()?,
        author: fields.next().unwrap_or_default().into(),
    })
}

/// `MODE TYPE ID SIZE`, a tab, and the path.
fn read_entry(record: &[u8]) -> Option<TreeEntry> {
    let tab = record.iter().position(|&byte| byte == b'\t')?;
    let fields: Vec<&str> = str::from_utf8(&record[..tab])
        .ok()?
        .split_whitespace()
        .collect();
    let (id, kind) = match fields[..] {
        ["120000", _, id, _] => (id, EntryKind::Link),
        [_, "commit", id, _] => (id, EntryKind::Submodule),
        [_, _, id, size] => (
            id,
            EntryKind::File {
                size: size.parse().ok()?,
            },
        ),
        _ => return None,
    };
    Some(TreeEntry {
        path: record[tab + 1..].to_vec(),
        id: id.into(),
        kind,
    })
}
