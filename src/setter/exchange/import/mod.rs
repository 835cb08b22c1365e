//! Turns what other tools keep into problems that cairn judges.

mod polygon;
mod polygon_xml;
mod task;

use std::fs;
use std::path::{Path, PathBuf};

pub use self::task::Task;
use super::safe_name;
use super::staging::Staging;
use crate::base::archive;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::judge::Context;
use crate::problem::{self, Origin};

/// What was imported.
pub struct Imported {
    /// `polygon`, `cph` or `oj`.
    pub format: &'static str,
    pub problems: Vec<PathBuf>,
}

/// Imports `from` into the new folder `out`.
pub fn import(cx: &Context, from: &Path, out: &Path) -> Result<Imported> {
    from.metadata().or_input("read", from)?;
    let staging = Staging::for_folder(out)?;
    let unpacked = cx.cache.temp_dir()?;
    let folder = if from.is_file() && archive::is_zip(from) {
        archive::unpack(from, unpacked.path(), &archive::Limits::default())?;
        unpacked.path()
    } else if from.ends_with("problem.xml") {
        from.parent()
            .filter(|parent| !parent.as_os_str().is_empty())
            .unwrap_or(Path::new("."))
    } else {
        from
    };
    let polygon_root = [folder.to_owned()]
        .into_iter()
        .chain(children(folder))
        .filter(|root| root.join("problem.xml").is_file());
    let (format, names) = match (
        &polygon_root.collect::<Vec<_>>()[..],
        &cph_files(folder)[..],
    ) {
        ([root], _) => (
            "polygon",
            polygon::import(cx, root, &staging).map(|()| Vec::new())?,
        ),
        ([_, _, ..], _) => {
            return Err(Diagnostic::input(format!(
                "`{}` holds several Polygon packages",
                from.display()
            ))
            .fix("import one at a time"));
        }
        ([], files @ [_, ..]) => ("cph", import_cph(cx, files, &staging)?),
        ([], []) => (
            "oj",
            import_tests(cx, folder, from, &staging).map(|()| Vec::new())?,
        ),
    };
    staging.finish_as_folder()?;
    let problems = if names.is_empty() {
        vec![out.to_owned()]
    } else {
        names.iter().map(|name| out.join(name)).collect()
    };
    Ok(Imported { format, problems })
}

fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path())
        .collect();
    paths.sort();
    paths
}

/// cph's files for a folder, or for one source. They are matched by the source's
/// name, since the hash in theirs changes when the folder is moved.
fn cph_files(from: &Path) -> Vec<PathBuf> {
    let is_prob = |path: &Path| {
        path.extension()
            .is_some_and(|end| end.eq_ignore_ascii_case("prob"))
    };
    if from.is_dir() {
        return [from.to_owned(), from.join(".cph")]
            .iter()
            .flat_map(|folder| children(folder))
            .filter(|path| is_prob(path))
            .collect();
    } else if is_prob(from) {
        return vec![from.to_owned()];
    }
    let name = from.file_name().unwrap_or_default().to_string_lossy();
    let mut files = children(&from.with_file_name(".cph"));
    files.retain(|path| is_prob(path) && cph_source(path) == name);
    files
}

/// `sol.cpp`, from `.sol.cpp_HASH.prob`.
fn cph_source(file: &Path) -> String {
    let stem = file.file_stem().unwrap_or_default().to_string_lossy();
    stem.rsplit_once('_')
        .map_or(&*stem, |(source, _)| source)
        .trim_start_matches('.')
        .to_owned()
}

/// Gives the sub-folders that it made, if there are several problems.
fn import_cph(cx: &Context, files: &[PathBuf], staging: &Staging) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for file in files {
        let task = Task::load(file)?;
        let mut folder = String::new();
        if files.len() > 1 {
            let source = cph_source(file);
            let stem = safe_name(source.rsplit_once('.').map_or(&*source, |(stem, _)| stem));
            let numbered = (2..).map(|number| format!("{stem}-{number}"));
            names.extend(
                [stem.clone()]
                    .into_iter()
                    .chain(numbered)
                    .find(|name| !staging.has(name)),
            );
            folder = format!("{}/", names[names.len() - 1]);
        }
        task.warnings().iter().for_each(|warning| cx.warn(warning));
        task.files()
            .iter()
            .try_for_each(|(name, text)| staging.write(&format!("{folder}{name}"), text))?;
    }
    Ok(names)
}

/// `oj` keeps `test/NAME.in` with `test/NAME.out`, which is a plain folder already.
fn import_tests(cx: &Context, folder: &Path, shown: &Path, staging: &Staging) -> Result<()> {
    let opened = folder
        .is_dir()
        .then(|| problem::open(&cx.cache, &Path::new(".").join(folder).to_string_lossy()));
    let problem = opened
        .transpose()?
        .map(|package| package.problem)
        .filter(|problem| !problem.tests.is_empty());
    let problem = problem.ok_or_else(|| {
        Diagnostic::input(format!(
            "there is nothing to import in `{}`",
            shown.display()
        ))
        .cause("it has no problem.xml (Polygon), no .prob file (cph) and no .in files (oj)")
    })?;
    if problem.origin != Origin::PlainFolder {
        return Err(Diagnostic::input(format!(
            "`{}` is a problem package, and needs no import",
            shown.display()
        ))
        .fix("give it to `cairn judge` or `cairn verify` as it is"));
    }
    for test in &problem.tests {
        staging.copy(&format!("tests/{}.in", test.name), &test.input)?;
        match &test.answer {
            Some(answer) => staging.copy(&format!("tests/{}.ans", test.name), answer)?,
            None => cx.warn(&format!(
                "test `{}` has no answer; `cairn judge --ref SOURCE` will give it one",
                test.name
            )),
        }
    }
    staging.write(
        "problem.yaml",
        task::metadata(
            &problem.name,
            problem.limits.cpu_ms,
            problem.limits.memory_bytes >> 20,
        ),
    )
}
