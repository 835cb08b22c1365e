//! Writes a problem's tests, after hardening them if asked.

pub mod report;

use std::path::PathBuf;

use serde::Serialize;

use super::mutants::{self, HardenOptions, HardenReport};
use crate::base::diagnostic::Result;
use crate::judge::Context;
use crate::testset::drafts::DraftReport;
use crate::testset::prepare::{self, Overrides};
use crate::testset::{self, Published, Request};

/// The `--json` of `cairn gen`.
#[derive(Serialize)]
pub struct GenerateReport {
    #[serde(flatten)]
    pub set: Published,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hardening: Option<HardenReport>,
}

/// `reference` stands in for the problem's own, and `draft` for a spec that it lacks.
pub fn generate(
    cx: &Context,
    locator: &str,
    reference: Option<PathBuf>,
    request: &Request,
    harden: Option<&HardenOptions>,
    draft: Option<&DraftReport>,
) -> Result<GenerateReport> {
    let overrides = Overrides {
        seed: request.seed,
        drawing: request.drawing,
        reference,
        reference_check: request.reference_check,
        ..Overrides::default()
    };
    let mut locator = locator.to_owned();
    let mut hardening = None;
    if let Some(options) = harden {
        let mut package = prepare::package(cx, &locator, &overrides)?;
        prepare::settle_time_limit(cx, &mut package)?;
        let report = mutants::harden(cx, &package, options)?;
        if let Some(copy) = &report.copied_to {
            locator = format!("./{}", copy.display());
        }
        hardening = Some(report);
    }
    let mut package = prepare::open(cx, &locator, &overrides)?;
    if let Some(draft) = draft {
        package.problem.spec = Some(draft.path()?);
    }
    testset::run_commands(cx, &mut package)?;
    let request = Request {
        reference_check: request.reference_check.of(&package),
        ..request.clone()
    };
    let set = testset::publish(cx, package.problem, &request)?;
    Ok(GenerateReport { set, hardening })
}
