//! Holds the code to the layout in `docs/architecture.md`.

mod imports;

use std::collections::BTreeSet;

use self::imports::{Crate, ItemPath};
use crate::common::repository;

/// Each folder imports only from the rows above its own.
const ROWS: [&[&str]; 11] = [
    &["base"],
    &["sandbox", "spec"],
    &["language"],
    &["problem"],
    &["judge"],
    &["search"],
    &["testset"],
    &["setter", "grade", "queue"],
    &["practice"],
    &["server", "api"],
    &["cli"],
];

fn row_of(module: &ItemPath) -> usize {
    let Some(folder) = module.first() else {
        return ROWS.len();
    };
    let row = ROWS.iter().position(|row| row.contains(&folder.as_str()));
    row.unwrap_or_else(|| panic!("`{folder}` has no row"))
}

#[test]
fn a_folder_imports_only_from_the_rows_above_it() {
    let code = Crate::read(&repository("src"));
    let mut faults = Vec::new();
    for module in code.0.keys() {
        for imported in code.imported_by(module) {
            if imported.first() != module.first() && row_of(&imported) >= row_of(module) {
                faults.push(format!(
                    "{} imports {}",
                    module.join("/"),
                    imported.join("/")
                ));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// The shortest chain of imports that leads from `start` back to it.
fn circle_from(code: &Crate, start: &ItemPath) -> Option<Vec<ItemPath>> {
    let mut chains = std::collections::VecDeque::from([vec![start.clone()]]);
    let mut seen = BTreeSet::new();
    while let Some(chain) = chains.pop_front() {
        for next in code.imported_by(chain.last().unwrap()) {
            if next == *start {
                return Some(chain);
            }
            if seen.insert(next.clone()) {
                chains.push_back([&chain[..], &[next]].concat());
            }
        }
    }
    None
}

#[test]
fn no_files_import_each_other_in_a_circle() {
    let code = Crate::read(&repository("src"));
    let mut circles = BTreeSet::new();
    for module in code.0.keys() {
        if let Some(mut circle) = circle_from(&code, module) {
            let first = circle
                .iter()
                .position(|file| Some(file) == circle.iter().min());
            circle.rotate_left(first.unwrap());
            let names: Vec<_> = circle.iter().map(|file| file.join("/")).collect();
            circles.insert(names.join(" > "));
        }
    }
    assert!(
        circles.is_empty(),
        "\n{}",
        Vec::from_iter(circles).join("\n")
    );
}

#[test]
fn only_the_command_line_prints_or_knows_clap() {
    let mut faults = Vec::new();
    for (path, module) in Crate::read(&repository("src")).0 {
        let code = module
            .code
            .lines()
            .filter(|line| !line.trim().starts_with('"'));
        let code: String = code.collect();
        for word in ["println!(", " print!(", "eprint!(", "clap::"] {
            if code.contains(word) && path.first().is_some_and(|folder| folder != "cli") {
                faults.push(format!("{} has {word}", path.join("/")));
            }
        }
    }
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}
