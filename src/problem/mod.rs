//! Reads any package into one [`Problem`].
//!
//! Versions and dialects end here: nothing below knows which one was read. Old
//! and new names are taken under any version, since real packages mix them, and
//! only what can't be judged is refused. No program is run.

mod clean_tests;
mod data;
mod findings;
mod library;
mod metadata;
mod model;
mod plain_folder;
mod programs;
mod scoring;
pub mod statement;
pub mod stored;
mod submissions;
mod yaml;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use self::clean_tests::is_unclean;
pub use self::data::{Case, OutputExample, ValidatorArgs};
use self::findings::Findings;
pub use self::findings::{Finding, Severity};
pub use self::library::{LibraryEntry, library};
use self::metadata::Metadata;
pub use self::metadata::Version;
pub use self::model::*;
pub use self::programs::{Validator, ValidatorKind};
pub use self::statement::{Statement, StatementFormat, editorial, statement};
pub use self::stored::content_hash;
pub use self::submissions::{Bound, Expectation, Overall, Rule, Submission};
pub use self::yaml::Yaml;
use crate::base::archive;
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::files;
pub use crate::base::glob::Glob;
use crate::base::hash::Key;
use crate::base::hash::hash_file;
use crate::base::model::{Limits, MIB};
use crate::base::text;

/// A problem, and what its setter keeps beside it.
#[derive(Clone, Debug)]
pub struct Package {
    pub problem: Problem,
    /// What anybody who judges with it should hear.
    pub warnings: Vec<String>,
    /// Those warnings, and all else that its setter should hear.
    pub findings: Vec<Finding>,
    pub version: Version,
    pub submissions: Vec<Submission>,
    pub validators: Vec<Validator>,
    /// Every stored test under each of its names.
    pub cases: Vec<Case>,
    /// What the validators are given for a generated test.
    pub secret_validator_args: ValidatorArgs,
    pub invalid_inputs: Vec<Case>,
    pub output_examples: Vec<OutputExample>,
}

/// Opens a library id, a package folder, a zip or a plain folder of tests.
pub fn open(cache: &Cache, locator: &str) -> Result<Package> {
    let path = Path::new(locator);
    if !library::has(locator) {
        return open_path(cache, path);
    }
    // A folder that only shares the name, such as one of solutions, hides nothing.
    if path.is_dir() {
        let mut package = open_path(cache, path)?;
        if package.problem.origin == Origin::Package {
            return Ok(package);
        }
        if !package.problem.tests.is_empty() {
            package.warnings.push(format!(
                "using the folder `./{locator}`, not the library's problem"
            ));
            return Ok(package);
        }
    }
    read(
        cache,
        &library::unpack(cache, locator)?,
        locator,
        Origin::Library,
    )
}

fn open_path(cache: &Cache, path: &Path) -> Result<Package> {
    if !path.exists() {
        let hint = text::closest(&path.to_string_lossy(), library::ids());
        return Err(
            Diagnostic::input(format!("there is no problem `{}`", path.display()))
                .cause("it is not a folder, a zip or the id of a library problem")
                .fix(
                    hint.map_or("check the path, or see `cairn list`".into(), |id| {
                        format!("try `{id}`")
                    }),
                ),
        );
    }
    let path = &path.canonicalize().or_input("open", path)?;
    let (root, id) = if path.is_dir() {
        (path.clone(), files::name_of(path))
    } else if archive::is_zip(path) {
        unzip(cache, path)?
    } else if let (Some(folder), "problem.yaml") = (path.parent(), files::name_of(path).as_str()) {
        (folder.to_owned(), files::name_of(folder))
    } else {
        return Err(
            Diagnostic::input(format!("`{}` is not a problem", path.display()))
                .cause("it is a file, but not a zip")
                .fix("name a folder of tests, a package, or a problem from `cairn list`"),
        );
    };
    read(cache, &root, &id, origin_of(&root)?)
}

/// The unpacked problem's folder and id. DOMjudge's zips have no folder inside.
fn unzip(cache: &Cache, zip: &Path) -> Result<(PathBuf, String)> {
    let key = Key::new().with(hash_file(zip)?);
    let mut root = cache.get_or_fill("zip", &key, |folder| {
        archive::unpack(zip, folder, &archive::Limits::default())
    })?;
    let mut id = files::split_extension(&files::name_of(zip)).0.to_owned();
    while let [only] = &files::list(&root)?[..]
        && only.is_folder()
        && !only.path.is_symlink()
        && only.name != "data"
    {
        (root, id) = (only.path.clone(), only.name.clone());
    }
    Ok((root, id))
}

fn origin_of(root: &Path) -> Result<Origin> {
    let has = |names: &[&str]| names.iter().any(|name| root.join(name).exists());
    if has(&["problem.xml"]) && !has(&["problem.yaml"]) {
        return Err(
            Diagnostic::input(format!("`{}` is a Polygon package", root.display()))
                .fix("convert it with `cairn import`"),
        );
    }
    let described = has(&["problem.yaml", "domjudge-problem.ini"]);
    let package = if has(&["data/sample", "data/secret"]) {
        described
            || has(&[
                "submissions",
                "output_validator",
                "output_validators",
                "data/testdata.yaml",
            ])
    } else {
        described && has(&["generators", "submissions"]) && !plain_folder::has_tests(root)?
    };
    Ok(if package {
        Origin::Package
    } else {
        Origin::PlainFolder
    })
}

fn read(cache: &Cache, root: &Path, id: &str, origin: Origin) -> Result<Package> {
    let notes = Findings::new(root);
    let mut problem = Problem {
        root: root.to_owned(),
        origin,
        ..empty_problem(id)
    };
    let metadata = Metadata::read(&mut problem, &notes)?;
    let validators = programs::read(&mut problem, &metadata, &notes)?;
    let data = match origin {
        Origin::PlainFolder => plain_folder::read(cache, &mut problem, &metadata, &notes)?,
        _ => data::read(&mut problem, &metadata, &notes)?,
    };
    let submissions = submissions::read(&problem, metadata.version, &notes)?;
    // Only DOMjudge states scores in a source.
    if problem.scored
        && submissions
            .iter()
            .any(|submission| submission.has_tagged_score)
    {
        scoring::as_on_domjudge(&mut problem);
    }
    problem.references = submissions::references(&submissions);
    if problem.open_time_limit && problem.references.is_empty() {
        problem.open_time_limit = false;
        notes.warn(format!(
            "the package has no time limit, nor an accepted solution to derive one from; using {} s",
            problem.limits.cpu_ms / 1000
        ));
    }
    let findings = notes.into_findings();
    Ok(Package {
        problem,
        warnings: findings::for_everybody(&findings),
        findings,
        version: metadata.version,
        submissions,
        validators,
        cases: data.cases,
        secret_validator_args: data.secret_validator_args,
        invalid_inputs: data.invalid_inputs,
        output_examples: data.output_examples,
    })
}

/// A problem with a plain folder's defaults and no tests.
pub fn empty_problem(id: &str) -> Problem {
    let generous = |output_bytes| Limits {
        cpu_ms: 60_000,
        memory_bytes: 2048 * MIB,
        output_bytes,
    };
    Problem {
        id: id.into(),
        name: id.into(),
        root: PathBuf::new(),
        origin: Origin::PlainFolder,
        limits: Limits {
            cpu_ms: 2000,
            memory_bytes: 512 * MIB,
            output_bytes: 64 * MIB,
        },
        open_time_limit: false,
        timing: TimingRule {
            accepted_factor: 2.0,
            slow_factor: 1.5,
            resolution_ms: 1000,
        },
        compile_limits: generous(512 * MIB),
        // The format's 8 MiB would not do: generators run under these limits too.
        jury_limits: generous(1024 * MIB),
        tests: Vec::new(),
        tree: scoring::pass_fail(0),
        scored: false,
        checkers: Vec::new(),
        interactor: None,
        checker_scores: false,
        passes: 1,
        grader: None,
        input_file: None,
        output_file: None,
        includes: BTreeMap::new(),
        signature: None,
        spec: None,
        references: Vec::new(),
        constants: BTreeMap::new(),
        secret_args: Vec::new(),
        minimise: false,
    }
}
