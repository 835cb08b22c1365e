//! A package's own programs: what they find around them, and the most that they may give.

use super::{ECHO, add_tests, package};

const CURRENT: &str = "problem_format_version: 2025-09\nname: P\nuuid: 1";

/// Accepts if it can open all of `names`.
fn wants(names: &[&str]) -> String {
    let opens: String = names
        .iter()
        .map(|name| format!("fopen(\"{name}\", \"r\") && "))
        .collect();
    format!("#include <stdio.h>\nint main(void) {{ return {opens}1 ? 42 : 43; }}\n")
}

#[test]
fn each_program_finds_the_files_that_the_format_promises_it() {
    let desk = package(CURRENT);
    add_tests(&desk, &["secret/1"]);
    let solution = "#include <stdio.h>\nint main(void) { return !fopen(\"table.txt\", \"r\"); }\n";
    desk.write("p/data/secret/1.files/extra.txt", "x")
        .write("p/include/default/table.txt", "x")
        .write(
            "p/input_validators/v/v.c",
            wants(&["extra.txt", "words.txt"]),
        )
        .write("p/input_validators/v/words.txt", "x")
        .write(
            "p/output_validator/check.c",
            wants(&["reads.c", "table.txt"]),
        )
        .write("p/submissions/accepted/reads.c", solution);
    desk.cairn(&["verify", "p"]).exits(0);
}

#[test]
fn a_leftover_file_beside_the_checker_is_named_and_ignored() {
    let desk = package("validation: custom");
    add_tests(&desk, &["secret/1!"]);
    desk.write("p/output_validators/check.c", wants(&[]))
        .write("p/output_validators/check.template", "?")
        .write("p/output_validators/check.c~", "?")
        .write("p/output_validators/__pycache__/a.pyc", "?");
    desk.cairn(&["judge", "p", "echo.c"])
        .exits(0)
        .says("check.template is ignored");
}

#[test]
fn no_score_passes_its_maximum() {
    let desk = package("type: scoring");
    add_tests(&desk, &["secret/1", "secret/2"]);
    desk.write("p/data/testdata.yaml", "accept_score: 60\nrange: 0 100\n");
    let reply = desk.cairn(&["judge", "p", "echo.c", "--json"]);
    assert_eq!(reply.says("come to 120").json()["score"], 100.0);

    desk.write("p/data/testdata.yaml", "grading: custom\nrange: 0 100\n")
        .write(
            "p/graders/g.c",
            "#include <stdio.h>\nint main(void) { puts(\"AC 101\"); }\n",
        )
        .cairn(&["judge", "p", "echo.c"])
        .exits(3)
        .says("the grader gave 101 points");
}

#[test]
fn a_setting_with_no_effect_is_named() {
    const SCORING: &str = "type: scoring";
    for (yaml, file, text, words) in [
        ("languages: [cpp]", "", "", "`languages` is ignored"),
        (
            "allow_file_writing: false",
            "",
            "",
            "`allow_file_writing` is ignored",
        ),
        ("grading: {objectve: min}", "", "", "write `objective`"),
        (
            "grading: {objective: min}",
            "",
            "",
            "`objective` is ignored",
        ),
        ("", "problem.yml", "name: x", "problem.yml is ignored"),
        (
            "",
            "domjudge-problem.ini",
            "time_limit = 1",
            "write `timelimit`",
        ),
        (
            "",
            "data/secret/testdata.yml",
            "accept_score: 2",
            "testdata.yml is ignored",
        ),
        ("", "data/secret/2.yaml", "args: [a]", "2.yaml is ignored"),
        (
            "",
            "data/secret/1.yaml",
            "input_validator_args: {gone: [a]}",
            "no such input validator",
        ),
        (
            SCORING,
            "data/secret/1.yaml",
            "max_score: 2",
            "`max_score` is ignored",
        ),
        (
            SCORING,
            "data/secret/testdata.yaml",
            "grader_flags: mni",
            "unknown grader flag `mni`",
        ),
        (
            SCORING,
            "data/secret/testdata.yaml",
            "max_score: 5\non_reject: break",
            "`on_reject` is ignored",
        ),
        (
            SCORING,
            "data/test_group.yaml",
            "max_score: 5",
            "`max_score` is ignored",
        ),
        (
            "",
            "submissions/submissions.yaml",
            "accepted/*: {secret/1: {permited: [AC]}}",
            "`permited` is ignored",
        ),
    ] {
        let desk = package(yaml);
        add_tests(&desk, &["secret/1"]);
        desk.write("p/submissions/accepted/echo.c", ECHO);
        if !file.is_empty() {
            desk.write(format!("p/{file}"), text);
        }
        desk.cairn(&["judge", "p", "echo.c"]).exits(0).says(words);
    }
}
