//! Tests that are not named `NAME.in` and `NAME.ans`.

use std::os::unix::fs::PermissionsExt;

use super::{ECHO, test_names};
use crate::common::Desk;

/// Each input and its answer hold the same text, which no other pair has.
fn desk_with(pairs: &[(&str, &str)]) -> Desk {
    let desk = Desk::new();
    desk.write("echo.c", ECHO);
    for (input, answer) in pairs {
        desk.write(input, input).write(answer, input);
    }
    desk
}

#[test]
fn inputs_and_answers_are_paired_in_every_usual_layout() {
    for (input, answer, name) in [
        ("in/#.txt", "out/#.txt", "#"),
        ("in/in#.txt", "out/in#.txt", "in#"),
        ("input/input0#.txt", "output/output#.txt", "0#"),
        ("tests/test_inputs/#", "tests/test_expected/#", "test/#"),
        ("input#.txt", "output#.txt", "#"),
        ("input_#.txt", "expected_output_#.txt", "#"),
        ("sampleInput#.txt", "sampleOutput#.txt", "sample#"),
        ("#-in.txt", "#-out.txt", "#"),
        ("tests/0#", "tests/0#.a", "0#"),
        ("#.dat", "#.ans", "#"),
        ("task.in.#", "task.out.#", "task.#"),
        ("I.#", "O.#", "#"),
        ("tests/t#/input.txt", "tests/t#/output.txt", "t#"),
        ("Case_#/input.txt", "Case_#/output.txt", "Case_#"),
        ("in/#.in", "out/#.out", "in/#"),
    ] {
        let numbered = |pattern: &str| ["2", "10"].map(|number| pattern.replace('#', number));
        let ([a, b], [a_answer, b_answer]) = (numbered(input), numbered(answer));
        let desk = desk_with(&[(&a, &a_answer), (&b, &b_answer)]);
        desk.write("input.py", "").write("notes.txt", "");
        let reply = desk.cairn(&["judge", "--json", "echo.c"]);
        reply.exits(0).never_says("warning");
        assert_eq!(test_names(&reply.json()), numbered(name), "{input}");
    }
}

#[test]
fn what_a_run_or_a_build_leaves_behind_is_no_test() {
    let desk = desk_with(&[("in1.txt", "ans1.txt"), ("input.txt", "output.txt")]);
    desk.write("out1.txt", "stale").write("out2.txt", "");
    desk.write("main", b"\x7fELF").write("main.out", "printed");
    std::fs::set_permissions(desk.path("main"), PermissionsExt::from_mode(0o755)).unwrap();
    let reply = desk.cairn(&["judge", "--json", ".", "echo.c"]);
    reply
        .exits(0)
        .says("input.txt is left out")
        .says("out2.txt has no input");
    assert_eq!(test_names(&reply.json()), ["1"]);
}

#[test]
fn a_folder_of_in_files_keeps_its_tests_and_names_what_is_left_out() {
    let desk = desk_with(&[("a.in", "a.ans"), ("input1.txt", "output1.txt")]);
    let reply = desk.cairn(&["judge", "--json", ".", "echo.c"]);
    reply
        .exits(0)
        .says("1 test left out, such as input1.txt with output1.txt");
    assert_eq!(test_names(&reply.json()), ["a"]);
}

#[test]
fn an_added_case_joins_the_tests_of_another_layout() {
    let desk = desk_with(&[("in/1.txt", "out/1.txt")]);
    desk.cairn(&["add", "--input", "5", "--answer", "5"])
        .exits(0);
    assert_eq!(test_names(&desk.expect("AC", &[])), ["saved/user-1", "1"]);
}

#[test]
fn an_ambiguous_folder_is_refused_with_both_files() {
    for (extra, cause) in [
        (
            "in1.txt",
            "both `in1.txt` and `input1.txt` could be the input for `output1.txt`",
        ),
        (
            "out1.txt",
            "both `out1.txt` and `output1.txt` could be the answer to `input1.txt`",
        ),
    ] {
        let desk = desk_with(&[("input1.txt", "output1.txt")]);
        desk.write(extra, "")
            .cairn(&["judge", "echo.c"])
            .exits(2)
            .says(cause);
    }
}
