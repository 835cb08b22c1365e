//! A problem, packed once and put in the object store as seldom as possible.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use tempfile::TempDir;

use super::error::QueueError;
use super::messages::{MANIFEST, canonical_json};
use super::object_store::Objects;
use super::wire::WireVersionedProblem;
use crate::base::archive::Packer;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::hash_file;
use crate::judge::{Context, problem_bundle};
use crate::problem::Problem;
use crate::problem::stored::StoredProblem;

pub struct ProblemUpload {
    pub hash: String,
    /// The languages of its checkers, interactor and grader.
    pub languages: BTreeSet<String>,
    zip: PathBuf,
    _folder: TempDir,
    /// When the store was last known to have it.
    stored_at: tokio::sync::Mutex<Option<Instant>>,
}

impl ProblemUpload {
    pub fn pack(cx: &Context, problem: &Problem) -> Result<Self> {
        let folder = cx.cache.temp_dir()?;
        let zip = folder.path().join("problem.zip");
        let pack = || {
            let mut packer = Packer::create(&zip)?;
            let packed = problem_bundle::pack(cx, problem, &mut packer, "")?;
            let problem = StoredProblem::from(&packed);
            let manifest = match problem.version() {
                1 => canonical_json(&problem)?,
                version => canonical_json(&WireVersionedProblem { version, problem })?,
            };
            packer.add(MANIFEST, false, &manifest[..])?;
            packer.finish()
        };
        // No fault in this is the submission's.
        pack().map_err(|error| {
            Diagnostic::judge("can't pack the problem for the queue").cause(error.brief())
        })?;
        let languages = problem
            .jury_programs()
            .flat_map(|it| cx.toolchain.needed_by(it, &problem.constants));
        Ok(Self {
            hash: hash_file(&zip)?,
            languages: languages.collect(),
            zip,
            _folder: folder,
            stored_at: tokio::sync::Mutex::default(),
        })
    }

    /// Sees that the store has it. `missed` is when an order was sent whose worker did not find it.
    pub async fn ensure_stored(
        &self,
        objects: &Objects,
        missed: Option<Instant>,
    ) -> Result<(), QueueError> {
        let mut stored_at = self.stored_at.lock().await;
        if stored_at.is_some_and(|stored| missed.is_none_or(|missed| stored > missed)) {
            return Ok(());
        }
        if missed.is_some() || !objects.has(&self.hash).await? {
            objects
                .put(&self.hash, tokio::fs::File::open(&self.zip).await?)
                .await?;
        }
        *stored_at = Some(Instant::now());
        Ok(())
    }
}
