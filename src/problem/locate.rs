//! Finds the folder that a problem's name stands for, and tells which format it is in.

use std::path::{Path, PathBuf};

use super::package::{self, Package};
use super::{Origin, doctest, library, library_checker, listed, olympiad, pasted, plain_folder};
use crate::base::cache::Cache;
use crate::base::diagnostic::{Diagnostic, IoContext, Result};
use crate::base::hash::{Key, hash_file};
use crate::base::{archive, files, text};

/// Opens a library id, a package folder, a zip, a plain folder of tests or a file of examples.
pub fn open(cache: &Cache, locator: &str) -> Result<Package> {
    let path = Path::new(locator);
    if !library::has(locator) {
        return open_path(cache, path);
    }
    // A folder that only shares the name, such as one of solutions, hides nothing.
    if path.is_dir() && (origin_of(path)? == Origin::Package || plain_folder::has_tests(path)?) {
        let mut package = open_path(cache, path)?;
        if package.problem.origin != Origin::Package {
            package.warnings.push(format!(
                "using the folder `./{locator}`, not the library's problem"
            ));
        }
        return Ok(package);
    }
    package::read(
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
    let given = path;
    let path = &path.canonicalize().or_input("open", path)?;
    let (root, id) = if path.is_dir() {
        (path.clone(), files::name_of(path))
    } else if archive::is_zip(path) {
        unzip(cache, path)?
    } else if let (Some(folder), "problem.yaml" | "task.yaml" | "problem.json") =
        (path.parent(), files::name_of(path).as_str())
    {
        (folder.to_owned(), files::name_of(folder))
    } else if doctest::is_doctest(path) {
        return doctest::read(cache, path);
    } else if let Some(folder) = pasted::folder_for(cache, given)? {
        (
            folder,
            files::split_extension(&files::name_of(path)).0.to_owned(),
        )
    } else {
        return Err(
            Diagnostic::input(format!("`{}` is not a problem", path.display()))
                .cause("it is a file, but not a zip, and no line of it starts with `Input:`")
                .fix("name a folder of tests, a package, or a problem from `cairn list`"),
        );
    };
    if library_checker::is_at(&root) {
        return library_checker::read(cache, &root, &id);
    }
    match olympiad::format_of(&root) {
        Some(format) => olympiad::read(cache, &root, &id, format),
        None => package::read(cache, &root, &id, origin_of(&root)?),
    }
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
        root = only.path.clone();
        id = only.name.clone();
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
    let package = if listed::exists(root) && !plain_folder::has_tests(root)? {
        true
    } else if has(&["data/sample", "data/secret"]) {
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
    Ok(if package || olympiad::format_of(root).is_some() {
        Origin::Package
    } else {
        Origin::PlainFolder
    })
}
