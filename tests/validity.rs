//! What a validator or the reference refuses is neither drawn nor shrunk to.

use std::fs;
use std::path::Path;

use crate::common::Desk;

const SPEC: &str = "n: 1..12; a[n]: 1..9\n";
const REFUSING_SPEC: &str = "n: 1..12; a[n]: 1..9\nreference refuses with 7\n";

/// Reads an array, then does `rest`. The problem allows only arrays of three or more with an odd sum.
fn program(rest: &str) -> String {
    format!(
        "#include <stdio.h>\nint main(void) {{ int n, x, sum = 0, most = 0; scanf(\"%d\", &n);\n\
         for (int i = 0; i < n; i++) {{ scanf(\"%d\", &x); sum += x; if (x > most) most = x; }}\n\
         int valid = n >= 3 && sum % 2; {rest} }}\n"
    )
}

fn package(spec: &str, reference: &str) -> Desk {
    let desk = Desk::new();
    desk.write(
        "p/problem.yaml",
        "limits: {time_limit: 2}\ntrust_reference: true\n",
    )
    .write("p/generators/input.spec", spec)
    .write("p/submissions/accepted/sum.c", program(reference))
    .write("wrong.c", program("printf(\"%d\\n\", sum + (most > 5));"))
    .write("right.c", program("printf(\"%d\\n\", valid ? sum : 0);"));
    desk
}

fn is_valid(input: &str) -> bool {
    let numbers: Vec<u32> = input
        .split_whitespace()
        .map(|word| word.parse().unwrap())
        .collect();
    numbers[0] >= 3 && numbers[1..].iter().sum::<u32>() % 2 == 1
}

fn inputs_under(folder: &Path) -> Vec<String> {
    let mut inputs = Vec::new();
    for path in fs::read_dir(folder)
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if path.is_dir() {
            inputs.extend(inputs_under(&path));
        } else if path.extension().is_some_and(|extension| extension == "in") {
            inputs.push(fs::read_to_string(path).unwrap());
        }
    }
    inputs
}

#[track_caller]
fn assert_keeps_to_valid_inputs(desk: &Desk) {
    let stress = |source| {
        desk.cairn(&[
            "stress",
            "p",
            source,
            "--json",
            "--seed",
            "1",
            "--iterations",
            "60",
        ])
    };
    stress("right.c").exits(0);
    let report = stress("wrong.c").exits(1).json().to_string();
    let least = ["3\\n1 1 7\\n", "3\\n1 2 6\\n"];
    assert!(least.iter().any(|input| report.contains(input)), "{report}");
    desk.cairn(&["gen", "p", "--out", "made"]).exits(0);
    let inputs = inputs_under(&desk.path("made"));
    assert!(
        inputs.len() >= 10 && inputs.iter().all(|input| is_valid(input)),
        "{inputs:?}"
    );
}

#[test]
fn a_validator_marks_inputs_invalid() {
    let desk = package(SPEC, "printf(\"%d\\n\", sum);");
    desk.write(
        "p/input_validators/odd.c",
        program("return valid ? 42 : 43;"),
    );
    assert_keeps_to_valid_inputs(&desk);
}

#[test]
fn an_edited_validator_is_asked_again() {
    let desk = package("n: 3..3; a[n]: 1..3\n", "printf(\"%d\\n\", sum);");
    desk.write("p/input_validators/odd.c", program("return 42;"));
    desk.expect("WA", &["p", "right.c", "--no-shrink"]);
    desk.write(
        "p/input_validators/odd.c",
        program("return valid ? 42 : 43;"),
    );
    desk.expect("AC", &["p", "right.c"]);
}

#[test]
fn a_reference_marks_inputs_invalid_by_the_stated_exit_code() {
    let desk = package(
        REFUSING_SPEC,
        "if (!valid) return 7; printf(\"%d\\n\", sum);",
    );
    assert_keeps_to_valid_inputs(&desk);
}

#[test]
fn another_exit_code_or_refusing_everything_is_an_error() {
    let desk = package(SPEC, "return 7;");
    let stress = |spec: &str| {
        desk.cairn(&[
            "stress",
            "right.c",
            "--ref",
            "p/submissions/accepted/sum.c",
            "--input",
            spec,
        ])
    };
    stress(&REFUSING_SPEC.replace('7', "8"))
        .exits(3)
        .says("the reference failed");
    stress(REFUSING_SPEC)
        .exits(2)
        .says("in a row")
        .says("the reference exits with 7");
}
