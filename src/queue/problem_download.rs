//! Brings problems and sources from the object store into a worker's cache, each once.

use std::fs::{self, File};
use std::io::Write;
use std::path::Path;

use serde::de::DeserializeOwned;

use super::error::QueueError;
use super::messages::MANIFEST;
use super::object_store::Objects;
use super::wire::WireVersionedProblem;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext};
use crate::base::hash::Key;
use crate::base::{archive, format_version};
use crate::judge::problem_bundle;
use crate::language::Source;
use crate::problem::Problem;
use crate::problem::stored::StoredProblem;

/// Why an order can't be judged.
pub enum OrderError {
    MissingObject(String),
    Failed(Diagnostic),
}

impl From<Diagnostic> for OrderError {
    fn from(error: Diagnostic) -> Self {
        Self::Failed(error)
    }
}

/// Copies the named object to a file.
type Download<'a> = &'a dyn Fn(&str, &Path) -> Result<(), OrderError>;

/// The outer error is the queue's, which is worth another try.
pub async fn download(
    objects: &Objects,
    name: &str,
    path: &Path,
) -> Result<Result<(), OrderError>, QueueError> {
    let mut file = File::create(path);
    let write = |bytes: &[u8]| {
        if let Ok(open) = &mut file
            && let Err(error) = open.write_all(bytes)
        {
            file = Err(error);
        }
    };
    let whole = objects.get(name, write).await?;
    Ok(match file.or_judge("write", path) {
        Ok(_) if whole => Ok(()),
        Ok(_) => Err(OrderError::MissingObject(name.into())),
        Err(error) => Err(error.into()),
    })
}

pub fn problem(cache: &Cache, name: &str, download: Download) -> Result<Problem, OrderError> {
    let folder = cache.get_or_fill("parcel", &Key::new().with(name), |folder| {
        let scratch = cache.temp_dir()?;
        let zip = scratch.path().join("problem.zip");
        download(name, &zip)?;
        // The sender could judge this problem, whatever its size.
        let limits = archive::Limits {
            bytes: u64::MAX,
            entries: usize::MAX,
            ratio: u64::MAX,
            any_ratio_bytes: 0,
        };
        let unpacked = archive::unpack(&zip, folder, &limits);
        unpacked.map_err(|error| {
            OrderError::from(Diagnostic::judge("can't unpack the problem").cause(error.brief()))
        })
    })?;
    let manifest = read_manifest(&folder.join(MANIFEST))?;
    Ok(problem_bundle::locate_in(manifest.into(), &folder)?)
}

fn read_manifest(path: &Path) -> Result<StoredProblem, Diagnostic> {
    let json = fs::read(path).or_judge("read", path)?;
    format_version::check_json("this job", &json, StoredProblem::NEWEST_VERSION)?;
    match parse(&json) {
        Ok(WireVersionedProblem { problem, .. }) => Ok(problem),
        Err(_) => parse(&json),
    }
}

pub fn source(cache: &Cache, name: &str, download: Download) -> Result<Source, OrderError> {
    const FILE: &str = "source.json";
    let folder = cache.get_or_fill("source", &Key::new().with(name), |it| {
        download(name, &it.join(FILE))
    })?;
    let source: Source = read(&folder.join(FILE))?;
    source.check()?;
    Ok(source)
}

fn read<T: DeserializeOwned>(path: &Path) -> Result<T, Diagnostic> {
    parse(&fs::read(path).or_judge("read", path)?)
}

pub fn parse<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Diagnostic> {
    serde_json::from_slice(bytes).map_err(|error| {
        Diagnostic::judge("the job can't be read")
            .cause(error)
            .fix("run one version of cairn on every machine")
    })
}
