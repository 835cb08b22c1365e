//! What the lockfile promises.

use std::fs;

use super::*;

const LOCK: &str = "testcases/sum/tests.lock";
const NO_PYTHON: &str = "version = 1\n[languages.python]\ntools = ['no-such-python']\n";

/// A package as a fresh clone has it: a lockfile, and none of its tests.
fn cloned() -> Desk {
    let desk = package(PRINT_SUM);
    desk.write("right.c", program(PRINT_SUM));
    desk.cairn(&["gen", "sum"]).exits(0);
    fs::remove_dir_all(desk.path("testcases/sum/secret")).unwrap();
    desk
}

/// Changes the first test's locked hash of `file`.
fn spoil(desk: &Desk, file: &str) {
    let mut spoilt = lock(desk, "testcases/sum");
    spoilt["tests"][0][file] = "0".repeat(32).into();
    desk.write(LOCK, spoilt.to_string());
}

#[test]
fn a_fresh_clone_judges_in_silence_and_regenerates_the_same_lock() {
    let desk = cloned();
    let before = desk.read(LOCK);
    desk.write(LOCK, format!("\u{feff}{}", before.replace('\n', "\r\n")));
    desk.cairn(&["judge", "sum", "right.c"])
        .exits(0)
        .never_says("warning");
    assert!(!desk.path("testcases/sum/secret").exists());
    fs::remove_file(desk.path(LOCK)).unwrap();
    desk.cairn(&["gen", "sum", "--update"]).exits(0);
    assert_eq!(desk.read(LOCK), before);
}

#[test]
fn another_generator_never_replaces_locked_tests_in_silence() {
    let desk = cloned();
    let mut old = lock(&desk, "testcases/sum");
    old["generator"] = "0.9".into();
    desk.write(LOCK, old.to_string());
    desk.expect("AC", &["sum", "right.c"]);

    spoil(&desk, "input");
    let spoilt = desk.read(LOCK);
    for command in [&["judge", "sum", "right.c"][..], &["gen", "sum"]] {
        desk.cairn(command)
            .exits(2)
            .says("generator 0.9 made them")
            .says("--update");
    }
    assert_eq!(desk.read(LOCK), spoilt);
    desk.cairn(&["gen", "sum", "--update"])
        .exits(0)
        .says("1 input added, 1 removed");
}

#[test]
fn an_edited_problem_outgrows_its_lock_with_a_warning() {
    let desk = cloned();
    desk.write("sum/generators/input.spec", SPEC.replace("1..100", "1..50"));
    desk.cairn(&["judge", "sum", "right.c"])
        .exits(0)
        .says("the problem has changed");
    desk.cairn(&["gen", "sum"]).exits(0).says("replaced");
    desk.cairn(&["judge", "sum", "right.c"])
        .exits(0)
        .never_says("warning");
}

#[test]
fn a_newer_or_damaged_lockfile_is_refused() {
    let desk = cloned();
    desk.write(LOCK, r#"{"version": 3}"#);
    desk.cairn(&["gen", "sum", "--update"])
        .exits(2)
        .says("newer cairn");
    desk.write(LOCK, "{\n<<<<<<< HEAD\n");
    desk.cairn(&["judge", "sum", "right.c"])
        .exits(2)
        .says("tests.lock:2");
    desk.cairn(&["gen", "sum", "--update", "--generator", "1"])
        .exits(0);
}

#[test]
fn a_stand_in_for_a_missing_compiler_is_held_to_the_lock() {
    let desk = package(PRINT_SUM);
    fs::remove_file(desk.path("sum/submissions/accepted/reference.c")).unwrap();
    desk.write(
        "sum/submissions/accepted/reference.py",
        "input()\nprint(sum(map(int, input().split())))\n",
    );
    desk.write(
        "sum/submissions/accepted/spare.c",
        program(&format!("sum += n == 40; {PRINT_SUM}")),
    );
    desk.cairn(&["gen", "sum", "--trust-ref"]).exits(0);

    desk.write(desk.config_dir().join("config.toml"), NO_PYTHON);
    let fresh = |out: &str| {
        desk.write(format!("{out}/tests.lock"), desk.read(LOCK));
        crate::common::Reply::of(
            desk.command(&["gen", "sum", "--out", out])
                .env("CAIRN_CACHE", desk.path("cache")),
        )
    };
    fresh("wrong")
        .exits(3)
        .says("the c solution that stood in disagrees");
    desk.write("sum/submissions/accepted/spare.c", program(PRINT_SUM));
    fresh("right").exits(0);
    assert_eq!(tests_in(&desk, "right"), tests_in(&desk, "testcases/sum"));
}
