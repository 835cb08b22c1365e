//! Reads olympiad tasks in place: CMS's Italian format and TPS.
//!
//! Each format's reader describes a [`Task`](task::Task), which then becomes a package.

mod cms;
mod cms_scoring;
mod cms_solutions;
mod gen_file;
mod programs;
mod settings;
mod task;
mod tps;
mod tps_tests;
mod working_folder;

use std::path::Path;

use super::defaults::empty_problem;
use super::findings::Findings;
use super::{Origin, Package, Problem, Version};
use crate::base::cache::Cache;
use crate::base::diagnostic::Result;
use crate::base::model::MIB;

/// Neither format states one, and CMS's own is a setting of the server.
const OUTPUT_LIMIT: u64 = 128 * MIB;

/// The format of the task in `root`, if it is one.
pub fn format_of(root: &Path) -> Option<Version> {
    let has = |names: &[&str]| names.iter().any(|name| root.join(name).exists());
    if has(&["problem.yaml"]) {
        None
    } else if has(&["task.yaml", "task.yaml.orig"]) && has(&["gen", "sol", "input", "managers"]) {
        Some(Version::Cms)
    } else if has(&["problem.json"]) && has(&["subtasks.json", "solutions.json", "gen/data"]) {
        Some(Version::Tps)
    } else {
        None
    }
}

pub fn read(cache: &Cache, root: &Path, id: &str, format: Version) -> Result<Package> {
    let findings = Findings::new(root);
    let mut problem = Problem {
        root: root.to_owned(),
        origin: Origin::Package,
        scored: true,
        ..empty_problem(id)
    };
    problem.limits.output_bytes = OUTPUT_LIMIT;
    let task = match format {
        Version::Tps => tps::read(cache, &mut problem, &findings)?,
        _ => cms::read(cache, &mut problem, &findings)?,
    };
    task.into_package(problem, format, findings)
}
