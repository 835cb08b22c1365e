//! Holds the code to the layers in `docs/architecture.md`.

mod common;

use std::fs;
use std::path::{Path, PathBuf};

use common::repository;

/// Each module with the number of its layer, read from the manual's table.
fn layers() -> Vec<(String, usize)> {
    let page = fs::read_to_string(repository("docs/architecture.md")).unwrap();
    let rows = page
        .lines()
        .skip_while(|line| !line.starts_with("| Layer"))
        .skip(2)
        .take_while(|line| line.starts_with('|'));
    let modules = |row: &str| {
        row.split('|').nth(2).unwrap().split('`').skip(1).step_by(2).map(String::from).collect::<Vec<_>>()
    };
    rows.enumerate()
        .flat_map(|(layer, row)| modules(row).into_iter().map(move |module| (module, layer)))
        .collect()
}

fn rust_files(path: &Path) -> Vec<PathBuf> {
    match fs::read_dir(path) {
        // The drivers are wrapped around submissions; they are not cairn's own code.
        Ok(_) if path.ends_with("drivers") => Vec::new(),
        Ok(entries) => entries.flat_map(|entry| rust_files(&entry.unwrap().path())).collect(),
        Err(_) => path.extension().filter(|&end| end == "rs").map(|_| path.to_owned()).into_iter().collect(),
    }
}

/// The first word of each path after `crate::`.
fn imports(code: &str) -> Vec<&str> {
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths
        .filter_map(|path| path.trim_start().split(|letter: char| !letter.is_alphanumeric()).next())
        .collect()
}

#[test]
fn no_module_imports_from_a_later_layer_and_only_the_command_line_prints() {
    let (layers, source) = (layers(), repository("src"));
    let layer_of = |module: &str| layers.iter().find(|(name, _)| name == module).map(|&(_, layer)| layer);
    let mut faults = Vec::new();
    for file in rust_files(&source) {
        let top = Path::new(file.strip_prefix(&source).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        if matches!(module, "lib" | "main") {
            continue;
        }
        let own = layer_of(module).unwrap_or_else(|| panic!("`{module}` is in no layer"));
        let code = fs::read_to_string(&file).unwrap();
        let later = imports(&code).into_iter().filter(|import| layer_of(import) > Some(own));
        faults.extend(later.map(|import| format!("{} imports {import}", file.display())));
        let prints = |line: &str| {
            ["print", "eprint"].iter().any(|start| line.trim_start().starts_with(start))
                && line.contains("!(")
        };
        if !matches!(module, "cli" | "harness") && code.lines().any(prints) {
            faults.push(format!("{} prints", file.display()));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}
