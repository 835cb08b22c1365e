//! A problem, packed once and put in the object store as seldom as possible.

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::time::Instant;

use tempfile::TempDir;

use super::Trouble;
use super::messages::MANIFEST;
use super::object_store::Objects;
use crate::base::archive::Packer;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::hash::hash_file;
use crate::judge::{Context, problem_bundle};
use crate::problem::Problem;

pub struct Shipment {
    pub hash: String,
    /// The languages of its checkers, interactor and grader.
    pub languages: BTreeSet<String>,
    zip: PathBuf,
    _folder: TempDir,
    /// When the store was last known to have it.
    stocked: tokio::sync::Mutex<Option<Instant>>,
}

impl Shipment {
    pub fn pack(cx: &Context, problem: &Problem) -> Result<Self> {
        let folder = cx.cache.temp_dir()?;
        let zip = folder.path().join("problem.zip");
        let pack = || {
            let mut packer = Packer::create(&zip)?;
            let packed = problem_bundle::pack(cx, problem, &mut packer, "")?;
            packer.add(
                MANIFEST,
                false,
                serde_json::json!(crate::problem::stored::StoredProblem::from(&packed))
                    .to_string()
                    .as_bytes(),
            )?;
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
            stocked: tokio::sync::Mutex::default(),
        })
    }

    /// Sees that the store has it. `missed` is when an order was sent whose worker did not find it.
    pub async fn stock(&self, objects: &Objects, missed: Option<Instant>) -> Result<(), Trouble> {
        let mut stocked = self.stocked.lock().await;
        if stocked.is_some() && *stocked > missed {
            return Ok(());
        }
        if missed.is_some() || !objects.has(&self.hash).await? {
            objects
                .put(&self.hash, tokio::fs::File::open(&self.zip).await?)
                .await?;
        }
        *stocked = Some(Instant::now());
        Ok(())
    }
}
