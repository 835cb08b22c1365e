//! Gradescope's autograder: writes the zip, and judges one submission inside it.
//!
//! The zip holds cairn itself and a problem that is ready to judge, so the site
//! generates nothing and times nothing. Its scripts run `cairn grade --autograder`.

use std::path::Path;
use std::{fs, io};

use serde::{Deserialize, Serialize};

use super::Reveal;
use super::assignment::Assignment;
use super::intake::Intake;
use super::pick::{self, Pick};
use super::spool::Spool;
use crate::base::archive::Packer;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::model::{Judgement, MIB};
use crate::base::text;
use crate::judge::{Context, Executor, Job, Options, problem_bundle};
use crate::problem::Problem;
use crate::problem::stored::StoredProblem;

const VERSION: u32 = 1;
const MANIFEST: &str = "autograder.json";

/// How the site's results are to look.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Wishes {
    pub reveal: Reveal,
    /// What full marks are worth there; by default, the problem's own maximum.
    pub points: Option<f64>,
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    version: u32,
    wishes: Wishes,
    /// Its paths are relative to the manifest.
    problem: StoredProblem,
}

/// Writes the zip for a prepared problem. `binary` is the cairn to put in it, by default this one.
pub fn write_zip(
    cx: &Context,
    problem: &Problem,
    wishes: Wishes,
    binary: Option<&Path>,
    out: &Path,
) -> Result<()> {
    let own = || std::env::current_exe().or_judge("find", "cairn");
    if binary.is_none() && !cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        return Err(Diagnostic::input("this cairn can't run on Gradescope")
            .fix("give --binary a build for x86-64 Linux"));
    }
    let binary = binary.map_or_else(own, |path| Ok(path.to_owned()))?;
    let folder = out
        .parent()
        .filter(|parent| !parent.as_os_str().is_empty())
        .unwrap_or(Path::new("."));
    fs::create_dir_all(folder).or_input("create", folder)?;
    let draft =
        tempfile::NamedTempFile::with_prefix_in(".cairn-", folder).or_input("write", out)?;
    let mut zip = Packer::create(draft.path())?;
    zip.add(
        "setup.sh",
        true,
        include_bytes!("../../templates/grade/setup.sh"),
    )?;
    zip.add(
        "run_autograder",
        true,
        include_bytes!("../../templates/grade/run_autograder"),
    )?;
    zip.add("cairn", true, &fs::read(&binary).or_input("read", &binary)?)?;
    let problem = problem_bundle::pack(cx, problem, &mut zip, "problem/")?;
    let manifest = serde_json::json!(Manifest {
        version: VERSION,
        wishes,
        problem: (&problem).into()
    })
    .to_string();
    zip.add(&format!("problem/{MANIFEST}"), false, manifest.as_bytes())?;
    zip.finish()?;
    draft
        .persist(out)
        .map(drop)
        .map_err(io::Error::from)
        .or_input("write", out)
}

pub enum Outcome {
    Judged(Box<Judgement>, Wishes),
    /// Nothing could be judged, for a cause that the student can mend.
    Unclear(String),
}

/// Judges the files in `submission` on the problem unpacked in `folder`.
pub fn judge(
    cx: &Context,
    executor: &dyn Executor,
    folder: &Path,
    submission: &Path,
) -> Result<Outcome> {
    let folder = folder.canonicalize().or_input("read", folder)?;
    cx.sandbox.hide(&folder);
    let path = folder.join(MANIFEST);
    let manifest: Option<Manifest> = serde_json::from_str(&text::read(&path, 64 * MIB)?).ok();
    let Some(Manifest {
        version: VERSION,
        wishes,
        problem,
    }) = manifest
    else {
        return Err(
            Diagnostic::input("this autograder was made by another version of cairn")
                .in_file(path)
                .fix("export it again"),
        );
    };
    let problem = problem_bundle::locate_in(problem.into(), &folder)?;

    let spool = Spool::new_in(cx.cache.private_dir())?;
    let intake = Intake {
        assignment: &Assignment::default(),
        toolchain: &cx.toolchain,
        spool: &spool,
    };
    let student = intake.read_one(submission)?;
    let code = student.code(0..student.files.len(), &spool, &cx.toolchain)?;
    let files = match pick::pick(&student, &code, 0, 1, None) {
        Pick::Program { files, .. } => files,
        Pick::Unclear { why, .. } => return Ok(Outcome::Unclear(why)),
        Pick::Missing => return Ok(Outcome::Unclear("no source file was handed in".into())),
    };
    let source = student.source(&files, &spool, &cx.toolchain)?;
    let job = Job {
        problem: problem.into(),
        source,
        options: Options::default(),
        ticket: String::new(),
    };
    Ok(Outcome::Judged(
        executor.execute(&job, None)?.into(),
        wishes,
    ))
}
