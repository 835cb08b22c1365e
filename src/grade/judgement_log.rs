//! Keeps every judgement ever made for one output folder.
//!
//! Each is appended as one line the moment it is known, and no line is changed,
//! so a kill or a full disk can only tear the last one, which is then dropped.
//! Only a line's place stays in memory.

use std::collections::HashMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use super::stored::{FRESH_START, JobId, LogPosition, StoredLogEntry, StoredLogKey};
use crate::base::diagnostic::{IoContext, Result};
use crate::base::model::Judgement;
use crate::base::threads::lock;

pub struct LogEntry {
    pub tests_hash: String,
    /// The hash of the language's flags and other settings.
    pub language_hash: String,
    pub judged_at: jiff::Timestamp,
    pub judgement: Judgement,
}

pub struct JudgementLog {
    path: PathBuf,
    file: File,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    /// Where the last whole line ends.
    end: u64,
    fresh_starts: usize,
    /// The offset and length of each job's latest line.
    latest: HashMap<JobId, (u64, usize)>,
}

impl Index {
    fn read(file: &File) -> io::Result<Self> {
        let mut index = Self::default();
        let mut reader = BufReader::new(file);
        let mut line = Vec::new();
        while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
            if line == FRESH_START {
                index.start_afresh();
            } else if let Ok(StoredLogKey { job }) = serde_json::from_slice(&line) {
                index.latest.insert(job, (index.end, line.len()));
            }
            index.end += line.len() as u64;
            line.clear();
        }
        Ok(index)
    }

    fn start_afresh(&mut self) {
        self.latest.clear();
        self.fresh_starts += 1;
    }
}

impl JudgementLog {
    pub fn open(path: &Path) -> Result<Self> {
        let mut options = File::options();
        options.read(true).write(true).create(true).truncate(false);
        let file = options.open(path).or_input("open", path)?;
        let index = Index::read(&file).or_input("open", path)?;
        file.set_len(index.end).or_input("open", path)?;
        Ok(Self {
            path: path.to_owned(),
            file,
            index: Mutex::new(index),
        })
    }

    pub fn fresh_starts(&self) -> usize {
        lock(&self.index).fresh_starts
    }

    pub fn find(&self, job: JobId) -> Option<LogPosition> {
        let (offset, length) = *lock(&self.index).latest.get(&job)?;
        Some(LogPosition {
            job,
            offset,
            length,
        })
    }

    /// `None` if the entry has been damaged or removed.
    pub fn read(&self, position: LogPosition) -> Option<LogEntry> {
        if position.offset.checked_add(position.length as u64)? > lock(&self.index).end {
            return None;
        }
        let mut line = vec![0; position.length];
        self.file.read_exact_at(&mut line, position.offset).ok()?;
        let stored: StoredLogEntry = serde_json::from_slice(&line).ok()?;
        (stored.job == position.job).then(|| LogEntry {
            tests_hash: stored.tests_hash,
            language_hash: stored.language_hash,
            judged_at: stored.judged_at,
            judgement: stored.judgement.into(),
        })
    }

    pub fn add(&self, job: JobId, entry: LogEntry) -> Result<()> {
        let stored = StoredLogEntry {
            job,
            tests_hash: entry.tests_hash,
            language_hash: entry.language_hash,
            judged_at: entry.judged_at,
            judgement: (&entry.judgement).into(),
        };
        let mut line = serde_json::to_vec(&stored)
            .map_err(io::Error::from)
            .or_judge("write", &self.path)?;
        line.push(b'\n');
        let mut index = lock(&self.index);
        let offset = index.end;
        self.append(&mut index, &line)?;
        index.latest.insert(job, (offset, line.len()));
        Ok(())
    }

    /// Makes everything due for judging again, in this run or the ones that resume it.
    pub fn start_afresh(&self) -> Result<()> {
        let mut index = lock(&self.index);
        index.start_afresh();
        self.append(&mut index, FRESH_START)
    }

    /// A failed write is overwritten by the next, since `end` has not moved.
    fn append(&self, index: &mut Index, line: &[u8]) -> Result<()> {
        self.file
            .write_all_at(line, index.end)
            .or_input("write", &self.path)?;
        index.end += line.len() as u64;
        Ok(())
    }

    /// Makes the entries last through a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().or_input("write", &self.path)
    }
}
