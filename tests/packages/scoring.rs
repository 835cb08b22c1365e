use std::fs;
use std::os::unix::fs::symlink;

use super::{add_tests, package, test_names};
use crate::common::Desk;

const CURRENT: &str = "problem_format_version: 2025-09\ntype: scoring";

/// The usual recipe for subtasks in the legacy format.
fn legacy_subtasks(groups: &[(&str, u32)]) -> Desk {
    let desk = package("type: scoring");
    desk.write(
        "p/data/testdata.yaml",
        "on_reject: continue\ngrader_flags: ignore_sample\nrange: 0 100",
    );
    desk.write(
        "p/data/secret/testdata.yaml",
        "grader_flags: first_error accept_if_any_accepted",
    );
    for (name, points) in groups {
        let settings = format!("on_reject: break\ngrader_flags: min\naccept_score: {points}");
        desk.write(format!("p/data/secret/{name}/testdata.yaml"), settings);
    }
    desk
}

#[test]
fn legacy_subtasks_score_and_stop_by_their_own_settings() {
    let desk = legacy_subtasks(&[("a", 30), ("b", 45), ("c", 25)]);
    add_tests(
        &desk,
        &[
            "sample/1",
            "secret/a/1",
            "secret/a/2",
            "secret/b/1!",
            "secret/b/2",
            "secret/c/1",
        ],
    );
    let json = desk.expect("WA", &["p", "echo.c"]);
    assert_eq!([&json["score"], &json["max_score"]], [55.0, 100.0]);
    assert_eq!(json["package_verdict"], "AC");
    assert!(!test_names(&json).contains(&"secret/b/2"));
}

#[test]
fn a_test_that_groups_share_runs_once_unless_its_arguments_differ() {
    let desk = legacy_subtasks(&[("a", 10), ("copy", 20), ("link", 30), ("own", 40)]);
    add_tests(&desk, &["secret/a/1"]);
    let file =
        |group: &str, extension: &str| desk.path(format!("p/data/secret/{group}/1.{extension}"));
    for extension in ["in", "ans"] {
        fs::copy(file("a", extension), file("copy", extension)).unwrap();
        symlink(format!("../a/1.{extension}"), file("link", extension)).unwrap();
        symlink(format!("../a/1.{extension}"), file("own", extension)).unwrap();
    }
    desk.write(
        "p/data/secret/own/1.yaml",
        "output_validator_args: [case_sensitive]",
    );
    let json = desk.expect("AC", &["p", "echo.c"]);
    assert_eq!(test_names(&json), ["secret/a/1", "secret/own/1"]);
    assert_eq!(json["score"], 100.0);
}

#[test]
fn tests_that_differ_only_late_in_the_file_stay_apart() {
    let desk = legacy_subtasks(&[("a", 10), ("b", 90)]);
    let [one, two] = ["1", "2"].map(|end| "x".repeat(10_000) + end);
    desk.write("p/data/secret/a/1.in", &one)
        .write("p/data/secret/a/1.ans", &one);
    desk.write("p/data/secret/b/1.in", &two)
        .write("p/data/secret/b/1.ans", &one);
    assert_eq!(desk.expect("WA", &["p", "echo.c"])["score"], 10.0);
}

#[test]
fn a_custom_grader_folds_the_checkers_scores() {
    let desk = package("type: scoring\nvalidation: custom score");
    add_tests(&desk, &["secret/1", "secret/2"]);
    desk.write(
        "p/output_validators/v.py",
        "import sys\nopen(sys.argv[3] + 'score.txt', 'w').write('3.5')\nexit(42)",
    );
    desk.write(
        "p/data/secret/testdata.yaml",
        "grading: custom\ngrader_flags: 10",
    );
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(2)
        .says("needs a grader");
    let grader = "import sys\nprint('AC', int(sys.argv[1]) * sum(float(line.split()[1]) for line in sys.stdin))";
    desk.write("p/graders/g.py", grader);
    assert_eq!(desk.expect("AC", &["p", "echo.c"])["score"], 70.0);
    // The range bounds what the grader gives, not what it is given.
    desk.write(
        "p/data/secret/testdata.yaml",
        "grading: custom\ngrader_flags: 0\nrange: 0 0",
    );
    assert_eq!(desk.expect("AC", &["p", "echo.c"])["score"], 0.0);
}

#[test]
fn secret_tests_share_100_points_in_2025_09_and_samples_earn_nothing() {
    let desk = package(CURRENT);
    add_tests(
        &desk,
        &[
            "sample/1!",
            "secret/1",
            "secret/2!",
            "secret/more/3",
            "secret/more/4",
        ],
    );
    assert_eq!(desk.expect("WA", &["p", "echo.c"])["score"], 75.0);
}

#[test]
fn groups_of_2025_09_aggregate_and_depend_on_each_other() {
    let desk = package(CURRENT);
    for (name, settings) in [
        ("a", "max_score: 10"),
        ("b", "max_score: 20"),
        (
            "c",
            "max_score: 30\nscore_aggregation: sum\nrequire_pass: [sample, secret/a]",
        ),
        ("d", "max_score: 15\nscore_aggregation: min"),
        ("e", "max_score: 25\nrequire_pass: secret/b"),
    ] {
        desk.write(format!("p/data/secret/{name}/test_group.yaml"), settings);
    }
    add_tests(
        &desk,
        &[
            "sample/1",
            "secret/a/1",
            "secret/b/1",
            "secret/b/2!",
            "secret/c/1!",
            "secret/c/2",
        ],
    );
    add_tests(
        &desk,
        &["secret/c/3", "secret/d/1", "secret/d/2", "secret/e/1"],
    );
    let json = desk.expect("WA", &["p", "echo.c"]);
    assert_eq!(json["score"], 10.0 + 20.0 + 15.0);
    assert!(!test_names(&json).contains(&"secret/e/1"));
    desk.write(
        "p/data/secret/a/test_group.yaml",
        "max_score: 10\nrequire_pass: secret/e",
    );
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(2)
        .says("test_group.yaml:2")
        .says("comes earlier");
}
