//! Turns what other tools keep into problems that cairn judges.

mod companion;
mod polygon;

use std::path::{Path, PathBuf};

use serde::Serialize;

#[cfg(feature = "web")]
pub use self::companion::CompanionProblem;
use super::package_text::safe_name;
use super::staging::Staging;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::{archive, files, style, text};
use crate::judge::Context;
use crate::problem::{self, Origin};

/// The `--json` of `cairn import`.
#[derive(Serialize)]
pub struct ImportReport {
    /// `polygon`, `cph` or `oj`.
    format: &'static str,
    problems: Vec<ImportedProblem>,
}

#[derive(Serialize)]
struct ImportedProblem {
    name: String,
    path: String,
    tests: usize,
}

impl ImportReport {
    pub fn render(&self) -> String {
        let mut out = String::new();
        for ImportedProblem { name, path, tests } in &self.problems {
            let tests = text::count(*tests, "test");
            out += &format!(
                "imported {} into {}: {tests}\n",
                style::name(name),
                style::name(path)
            );
        }
        out
    }
}

/// Imports `from` into the new folder `out`.
pub fn import(cx: &Context, from: &Path, out: &Path) -> Result<ImportReport> {
    from.metadata().or_input("read", from)?;
    let staging = Staging::for_folder(out)?;
    let unpacked = cx.cache.temp_dir()?;
    let folder = if from.is_file() && archive::is_zip(from) {
        archive::unpack(from, unpacked.path(), &archive::Limits::default())?;
        unpacked.path()
    } else if from.ends_with("problem.xml") {
        files::parent(from)
    } else {
        from
    };
    let mut polygon_roots = children(folder);
    polygon_roots.push(folder.to_owned());
    polygon_roots.retain(|root| root.join("problem.xml").is_file());
    if polygon_roots.len() > 1 {
        let message = format!("`{}` holds several Polygon packages", from.display());
        return Err(Diagnostic::input(message).fix("import one at a time"));
    }
    let cph = cph_files(folder);
    let mut paths = vec![out.to_owned()];
    let format = if let [root] = &polygon_roots[..] {
        polygon::import(cx, root, &staging)?;
        "polygon"
    } else if let [file] = &cph[..] {
        import_cph(cx, file, "", &staging)?;
        "cph"
    } else if !cph.is_empty() {
        paths.clear();
        for file in &cph {
            let name = unused_folder(&cph_source(file), &staging);
            import_cph(cx, file, &name, &staging)?;
            paths.push(out.join(name));
        }
        "cph"
    } else {
        import_oj(cx, folder, from, &staging)?;
        "oj"
    };
    staging.finish_as_folder()?;

    let mut problems = Vec::new();
    for path in paths {
        let path = path.to_string_lossy().into_owned();
        let problem = problem::open(&cx.cache, &path)?.problem;
        problems.push(ImportedProblem {
            name: problem.name,
            path,
            tests: problem.tests.len(),
        });
    }
    Ok(ImportReport { format, problems })
}

/// Hidden ones too, as cph's are. What is not a readable folder has none.
fn children(folder: &Path) -> Vec<PathBuf> {
    let mut paths = Vec::new();
    _ = files::visit(folder, &mut |entry| {
        paths.push(entry.path.clone());
        Ok(false)
    });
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

fn unused_folder(source: &str, staging: &Staging) -> String {
    let stem = safe_name(files::split_extension(source).0);
    let mut name = stem.clone();
    let mut number = 1;
    while staging.has(&name) {
        number += 1;
        name = format!("{stem}-{number}");
    }
    name
}

fn import_cph(cx: &Context, file: &Path, folder: &str, staging: &Staging) -> Result<()> {
    let problem = companion::CompanionProblem::load(file)?;
    for warning in problem.warnings() {
        cx.warn(&warning);
    }
    for (name, text) in problem.files() {
        staging.write(&files::join(folder, &name), text)?;
    }
    Ok(())
}

/// `oj` keeps `test/NAME.in` with `test/NAME.out`, which is a plain folder already.
fn import_oj(cx: &Context, folder: &Path, shown: &Path, staging: &Staging) -> Result<()> {
    let nothing = || {
        Diagnostic::input(format!(
            "there is nothing to import in `{}`",
            shown.display()
        ))
        .cause("it has no problem.xml (Polygon), no .prob file (cph) and no .in files (oj)")
    };
    if !folder.is_dir() {
        return Err(nothing());
    }
    let problem = problem::open(&cx.cache, &Path::new(".").join(folder).to_string_lossy())?.problem;
    if problem.tests.is_empty() {
        return Err(nothing());
    }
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
        companion::metadata(
            &problem.name,
            problem.limits.cpu_ms,
            problem.limits.memory_bytes >> 20,
        ),
    )
}
