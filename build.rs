//! Embeds the practice library: `problems/<id>/` and the lockfiles in `testcases/<id>/`.

use std::fmt::Write as _;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let variable = |name| {
        env::var_os(name)
            .map(PathBuf::from)
            .ok_or_else(|| io::Error::other(name))
    };
    let root = variable("CARGO_MANIFEST_DIR")?;
    // Cargo reruns the script on every build if a watched path is missing.
    for watched in ["build.rs", "problems", "testcases"] {
        if root.join(watched).exists() {
            println!("cargo::rerun-if-changed={watched}");
        }
    }
    let mut table = String::from("&[\n");
    for (id, folder) in children(&root.join("problems"))? {
        if !folder.join("problem.yaml").is_file() {
            continue;
        }
        let mut files = Vec::new();
        collect(&folder, "", &mut files)?;
        for name in ["tests.lock", "generator-1/tests.lock"] {
            let lock = root.join("testcases").join(&id).join(name);
            if lock.is_file() {
                files.push((format!("generators/{name}"), lock));
            }
        }
        _ = writeln!(table, "Embedded {{ id: {id:?}, files: &[");
        for (name, path) in files {
            _ = writeln!(table, "    ({name:?}, include_bytes!({path:?})),");
        }
        table += "] },\n";
    }
    fs::write(variable("OUT_DIR")?.join("library.rs"), table + "]\n")
}

fn collect(folder: &Path, prefix: &str, files: &mut Vec<(String, PathBuf)>) -> io::Result<()> {
    for (name, path) in children(folder)? {
        if path.is_dir() {
            collect(&path, &format!("{prefix}{name}/"), files)?;
        } else {
            files.push((format!("{prefix}{name}"), path));
        }
    }
    Ok(())
}

/// Sorted, and without what editors and interpreters leave behind.
fn children(folder: &Path) -> io::Result<Vec<(String, PathBuf)>> {
    let mut children = Vec::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            children.push((
                entry.file_name().to_string_lossy().into_owned(),
                entry.path(),
            ));
        }
    }
    children.retain(|(name, _)| {
        !name.starts_with('.') && !name.ends_with('~') && name != "__pycache__"
    });
    children.sort();
    Ok(children)
}
