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
use std::sync::{Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{IoContext, Result};
use crate::base::hash::Key;
use crate::base::model::Judgement;

/// After this line, no earlier judgement is used again.
const FRESH_START: &[u8] = b"{\"rejudge\":true}\n";

/// The hash of all that shapes a judgement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub struct JobId([u64; 2]);

impl From<Key> for JobId {
    fn from(key: Key) -> Self {
        let bits = u128::from_str_radix(&key.to_string(), 16).unwrap_or_default();
        Self([(bits >> 64) as u64, bits as u64])
    }
}

#[derive(Serialize, Deserialize)]
pub struct Record {
    pub job: JobId,
    pub tests_hash: String,
    /// The hash of the language's flags and other settings.
    pub language_hash: String,
    pub judged_at: jiff::Timestamp,
    #[serde(with = "crate::judge::stored")]
    pub judgement: Judgement,
}

/// Where a record is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Receipt {
    job: JobId,
    offset: u64,
    length: usize,
}

pub struct Journal {
    path: PathBuf,
    file: File,
    index: Mutex<Index>,
}

#[derive(Default)]
struct Index {
    end: u64,
    /// How many fresh starts there have been.
    round: usize,
    latest: HashMap<JobId, (u64, usize)>,
}

impl Journal {
    pub fn open(path: &Path) -> Result<Self> {
        #[derive(Deserialize)]
        struct Head {
            job: JobId,
        }
        let open = || -> io::Result<Self> {
            let file = File::options()
                .read(true)
                .write(true)
                .create(true)
                .truncate(false)
                .open(path)?;
            let (mut index, mut reader, mut line) =
                (Index::default(), BufReader::new(&file), Vec::new());
            while reader.read_until(b'\n', &mut line)? > 0 && line.ends_with(b"\n") {
                if line == FRESH_START {
                    index.latest.clear();
                    index.round += 1;
                } else if let Ok(Head { job }) = serde_json::from_slice(&line) {
                    index.latest.insert(job, (index.end, line.len()));
                }
                index.end += line.len() as u64;
                line.clear();
            }
            file.set_len(index.end)?;
            Ok(Self {
                path: path.to_owned(),
                file,
                index: Mutex::new(index),
            })
        };
        open().or_input("open", path)
    }

    fn index(&self) -> MutexGuard<'_, Index> {
        self.index.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn round(&self) -> usize {
        self.index().round
    }

    pub fn find(&self, job: JobId) -> Option<Receipt> {
        self.index()
            .latest
            .get(&job)
            .map(|&(offset, length)| Receipt {
                job,
                offset,
                length,
            })
    }

    /// `None` if the record has been damaged or removed.
    pub fn read(&self, receipt: Receipt) -> Option<Record> {
        let within = receipt.offset.checked_add(receipt.length as u64)? <= self.index().end;
        let mut line = within.then(|| vec![0; receipt.length])?;
        self.file.read_exact_at(&mut line, receipt.offset).ok()?;
        serde_json::from_slice(&line)
            .ok()
            .filter(|record: &Record| record.job == receipt.job)
    }

    pub fn add(&self, record: &Record) -> Result<()> {
        let mut line = serde_json::to_vec(record)
            .map_err(io::Error::from)
            .or_judge("write", &self.path)?;
        line.push(b'\n');
        let mut index = self.index();
        let offset = self.append(&mut index, &line)?;
        index.latest.insert(record.job, (offset, line.len()));
        Ok(())
    }

    /// Makes everything due for judging again, in this run or the ones that resume it.
    pub fn start_afresh(&self) -> Result<()> {
        let mut index = self.index();
        index.latest.clear();
        index.round += 1;
        self.append(&mut index, FRESH_START).map(drop)
    }

    /// A failed write is overwritten by the next, since `end` has not moved.
    fn append(&self, index: &mut Index, line: &[u8]) -> Result<u64> {
        let offset = index.end;
        self.file
            .write_all_at(line, offset)
            .or_input("write", &self.path)?;
        index.end += line.len() as u64;
        Ok(offset)
    }

    /// Makes the records last through a power cut.
    pub fn sync(&self) -> Result<()> {
        self.file.sync_data().or_input("write", &self.path)
    }
}
