//! Remembers what the user has tried and solved.
//!
//! It is a log in the user's data folder, one JSON object a line. Appending needs
//! no lock between judges, and a line torn by a crash costs only that line.

use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::PathBuf;

use jiff::Timestamp;
use serde::{Deserialize, Serialize};

use crate::base::diagnostic::{IoContext, Result};
use crate::base::format_version;
use crate::base::model::{Judgement, Verdict};
use crate::base::user_folders;
use crate::problem::{Origin, Problem};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct StoredAttempt {
    version: u32,
    at: Timestamp,
    /// A library id, or an absolute path.
    problem: String,
    name: String,
    verdict: Verdict,
    score: f64,
    max_score: f64,
}

/// All attempts at one problem.
#[derive(Clone, Debug, Serialize)]
pub struct Standing {
    pub problem: String,
    pub name: String,
    pub solved: bool,
    pub tries: u64,
    pub best_score: f64,
    pub max_score: f64,
    pub last_tried: Timestamp,
}

fn path() -> Result<PathBuf> {
    Ok(user_folders::data()?.join("history.jsonl"))
}

/// Adds a judgement of the problem that the user called `locator`.
pub fn record(locator: &str, problem: &Problem, judgement: &Judgement) -> Result<()> {
    let key = match problem.origin {
        Origin::Library => problem.id.clone(),
        _ => fs::canonicalize(locator)
            .or_input("find", locator)?
            .to_string_lossy()
            .into_owned(),
    };
    let attempt = StoredAttempt {
        version: VERSION,
        at: Timestamp::now(),
        problem: key,
        name: problem.name.clone(),
        verdict: judgement.verdict,
        score: judgement.score,
        max_score: judgement.max_score,
    };
    let path = path()?;
    let append = || -> io::Result<()> {
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        // The leading break ends any torn line before this one.
        let line = format!("\n{}", serde_json::to_string(&attempt)?);
        File::options()
            .append(true)
            .create(true)
            .open(&path)?
            .write_all(line.as_bytes())
    };
    append().or_input("write", &path)
}

/// The standing of every problem tried, by library id or path.
pub fn standings() -> Result<BTreeMap<String, Standing>> {
    let (path, mut standings) = (path()?, BTreeMap::new());
    if !path.exists() {
        return Ok(standings);
    }
    for line in BufReader::new(File::open(&path).or_input("read", &path)?).split(b'\n') {
        let line = line.or_input("read", &path)?;
        format_version::check_json("the history", &line, VERSION)
            .map_err(|error| error.in_file(&path))?;
        let Ok(attempt) = serde_json::from_slice::<StoredAttempt>(&line) else {
            continue;
        };
        let earlier: Option<Standing> = standings.remove(&attempt.problem);
        let standing = Standing {
            problem: attempt.problem.clone(),
            name: attempt.name,
            solved: attempt.verdict.is_accepted()
                || earlier.as_ref().is_some_and(|earlier| earlier.solved),
            tries: earlier.as_ref().map_or(0, |earlier| earlier.tries) + 1,
            best_score: earlier.map_or(attempt.score, |earlier| {
                earlier.best_score.max(attempt.score)
            }),
            max_score: attempt.max_score,
            last_tried: attempt.at,
        };
        standings.insert(attempt.problem, standing);
    }
    Ok(standings)
}
