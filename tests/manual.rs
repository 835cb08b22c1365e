//! Runs the manual's examples.
//!
//! A block marked `title=NAME` is a file. A block that starts with `$ cairn` is a
//! command, and each line under it, up to any `(` or `…`, must be in what it prints.

use crate::common::{BINARY, Desk, Reply, repository};

/// Gives the exit codes.
fn run_page(name: &str) -> Vec<Option<i32>> {
    let (desk, page) = (
        Desk::new(),
        std::fs::read_to_string(repository(name)).unwrap(),
    );
    let mut codes = Vec::new();
    for block in page.split("```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap();
        if let Some((_, name)) = info.split_once("title=") {
            desk.write(name, body);
        } else if let Some((command, shown)) = body
            .strip_prefix("$ cairn")
            .and_then(|rest| rest.split_once('\n'))
        {
            let reply =
                Reply::of(
                    desk.program("sh")
                        .args(["-c", &format!("\"$0\"{command}"), BINARY]),
                );
            for line in shown.lines() {
                reply.says(line.split(['(', '…']).next().unwrap().trim());
            }
            codes.push(reply.code);
        }
    }
    codes
}

#[test]
fn the_page_on_stress_testing_finds_each_of_its_bugs() {
    assert_eq!(run_page("docs/stress.md"), [Some(1); 3]);
}

#[test]
fn the_page_on_leetcode_passes_its_examples_and_finds_its_bug() {
    assert_eq!(run_page("docs/leetcode.md"), [Some(0), Some(1)]);
}

#[test]
#[cfg(feature = "analysis")]
fn the_page_on_hunting_finds_its_bug() {
    assert_eq!(run_page("docs/hunting.md"), [Some(1)]);
}

#[test]
#[cfg(all(feature = "analysis", feature = "grade"))]
fn the_page_on_assignments_shows_a_broken_rule_and_a_wrong_type() {
    assert_eq!(run_page("docs/assignments.md"), [Some(1); 2]);
}

#[test]
fn the_setters_page_goes_from_new_to_a_hardened_export() {
    assert_eq!(run_page("docs/setter.md"), [0, 0, 0, 0, 1, 0, 0].map(Some));
}

#[test]
fn the_page_on_debugging_finds_its_crash() {
    assert_eq!(run_page("docs/debugging.md"), [Some(0), Some(1)]);
}
