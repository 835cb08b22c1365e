//! Gradescope's autograder: writes the zip, and judges one submission inside it.
//!
//! The zip holds cairn itself and a problem that is ready to judge, so the site
//! generates nothing and times nothing. Its scripts run `cairn grade --autograder`.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use zip::ZipWriter;
use zip::write::SimpleFileOptions;

use super::Reveal;
use super::assignment::Assignment;
use super::intake::Intake;
use super::pick::{self, Pick};
use super::spool::Spool;
use crate::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::{Context, Executor, Job, Options};
use crate::model::{Judgement, MIB};
use crate::package::Problem;
use crate::toolchain::SourceOptions;
use crate::{sandbox, text};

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
    problem: Problem,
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
    let folder = out.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."));
    fs::create_dir_all(folder).or_input("create", folder)?;
    let (file, draft) =
        tempfile::NamedTempFile::with_prefix_in(".cairn-", folder).or_input("write", out)?.into_parts();
    let mut zip = Packer { zip: ZipWriter::new(io::BufWriter::new(file)), out };
    zip.add("setup.sh", 0o755, &mut &include_bytes!("../../templates/grade/setup.sh")[..])?;
    zip.add("run_autograder", 0o755, &mut &include_bytes!("../../templates/grade/run_autograder")[..])?;
    zip.add("cairn", 0o755, &mut File::open(&binary).or_input("read", &binary)?)?;

    let mut problem = Problem { references: Vec::new(), spec: None, root: PathBuf::new(), ..problem.clone() };
    let checkers = problem.checkers.iter().chain(&problem.interactor).map(|checker| &checker.program);
    let programs: Vec<_> = checkers.chain(&problem.grader).cloned().collect();
    for (number, path) in problem.paths_mut().into_iter().enumerate().filter(|(_, path)| path.is_absolute()) {
        let lone = programs.iter().find(|program| program.path == *path && path.is_file());
        let read =
            |language| cx.toolchain.read(path, &SourceOptions { language, ..SourceOptions::default() }).ok();
        let mut name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
        match lone.and_then(|program| read(program.language.clone())) {
            // A checker's local headers go with it.
            Some(source) => {
                for (file, mut bytes) in source.files() {
                    zip.add(&format!("problem/{number}/{file}"), 0o644, &mut bytes)?;
                }
                name = source.main_name().into();
            }
            None => zip.add_tree(&format!("problem/{number}/{name}"), path)?,
        }
        *path = format!("{number}/{name}").into();
    }
    let manifest = serde_json::json!(Manifest { version: VERSION, wishes, problem }).to_string();
    zip.add(&format!("problem/{MANIFEST}"), 0o644, &mut manifest.as_bytes())?;
    zip.zip.finish().map_err(io::Error::from).and_then(|mut file| file.flush()).or_input("write", out)?;
    draft.persist(out).map_err(io::Error::from).or_input("write", out)
}

struct Packer<'a> {
    zip: ZipWriter<io::BufWriter<File>>,
    out: &'a Path,
}

impl Packer<'_> {
    fn add(&mut self, name: &str, mode: u32, bytes: &mut dyn io::Read) -> Result<()> {
        let options = SimpleFileOptions::default().unix_permissions(mode).compression_level(Some(1));
        let started = self.zip.start_file(name, options).map_err(io::Error::from);
        started.and_then(|()| io::copy(bytes, &mut self.zip)).map(drop).or_input("write", self.out)
    }

    fn add_tree(&mut self, name: &str, path: &Path) -> Result<()> {
        use std::os::unix::fs::PermissionsExt;
        let metadata = path.metadata().or_input("read", path)?;
        if !metadata.is_dir() {
            let mode = 0o644 | metadata.permissions().mode() & 0o111;
            return self.add(name, mode, &mut File::open(path).or_input("read", path)?);
        }
        let added = self.zip.add_directory(name, SimpleFileOptions::default());
        added.map_err(io::Error::from).or_input("write", self.out)?;
        fs::read_dir(path).or_input("read", path)?.try_for_each(|child| {
            let child = child.or_input("read", path)?;
            self.add_tree(&format!("{name}/{}", child.file_name().to_string_lossy()), &child.path())
        })
    }
}

pub enum Outcome {
    Judged(Box<Judgement>, Wishes),
    /// Nothing could be judged, for a cause that the student can mend.
    Unclear(String),
}

/// Judges the files in `submission` on the problem unpacked in `folder`.
pub fn judge(cx: &Context, executor: &dyn Executor, folder: &Path, submission: &Path) -> Result<Outcome> {
    let folder = folder.canonicalize().or_input("read", folder)?;
    sandbox::hide(&folder);
    let path = folder.join(MANIFEST);
    let manifest: Option<Manifest> = serde_json::from_str(&text::read(&path, 64 * MIB)?).ok();
    let Some(Manifest { version: VERSION, wishes, mut problem }) = manifest else {
        return Err(Diagnostic::input("this autograder was made by another version of cairn")
            .in_file(path)
            .fix("export it again"));
    };
    problem.paths_mut().into_iter().for_each(|path| *path = folder.join(&path));

    let spool = Spool::new_in(cx.cache.private_dir())?;
    let intake = Intake { assignment: &Assignment::default(), toolchain: &cx.toolchain, spool: &spool };
    let student = intake.read_one(submission)?;
    let code = student.code(0..student.files.len(), &spool, &cx.toolchain)?;
    let files = match pick::pick(&student, &code, 0, 1, None) {
        Pick::Program { files, .. } => files,
        Pick::Unclear { why, .. } => return Ok(Outcome::Unclear(why)),
        Pick::Missing => return Ok(Outcome::Unclear("no source file was handed in".into())),
    };
    let source = student.source(&files, &spool, &cx.toolchain)?;
    let job = Job { problem: problem.into(), source, options: Options::default() };
    Ok(Outcome::Judged(executor.execute(&job, &|_| {})?.into(), wishes))
}
