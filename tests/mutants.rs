//! `cairn verify --mutants` and `cairn gen --harden`.

use std::fs;

use crate::common::Desk;
use serde_json::Value;

const YAML: &str = "problem_format_version: 2025-09\nname: Pass\nuuid: 0a0b0c0d-1111-4222-8333-444455556666\nlimits:\n  time_limit: 1\n";
const PYTHON: &str = "mark = int(input())\nprint('pass' if mark >= 5 else 'fail')\n";
const RECORDS: &str = "pass/generators/equivalent.toml";

/// "Is the mark at least 5?", with tests too far from 5 to pin it down.
fn weak_package(name: &str, reference: &str) -> Desk {
    let desk = Desk::new();
    desk.write("pass/problem.yaml", YAML)
        .write("pass/statement/problem.en.md", "Is the mark at least 5?\n")
        .write("pass/generators/input.spec", "mark: 0..9\n")
        .write("pass/generators/tests.toml", "version = 1\ndraw = false\n")
        .write(format!("pass/submissions/accepted/{name}"), reference);
    for (name, mark, answer) in [
        ("sample/1", 9, "pass"),
        ("secret/low", 4, "fail"),
        ("secret/high", 8, "pass"),
    ] {
        desk.write(format!("pass/data/{name}.in"), format!("{mark}\n"));
        desk.write(format!("pass/data/{name}.ans"), format!("{answer}\n"));
    }
    desk
}

fn mutants(desk: &Desk, args: &[&str]) -> Value {
    desk.cairn(&[&["verify", "pass", "--mutants", "--json"], args].concat())
        .json()["mutants"]
        .clone()
}

fn survivors(mutants: &Value) -> Vec<&str> {
    mutants["survivors"]
        .as_array()
        .unwrap()
        .iter()
        .map(|mutant| mutant["becomes"].as_str().unwrap())
        .collect()
}

#[test]
fn survivors_are_shown_as_one_line_diffs_and_spare_tests_are_named() {
    let desk = weak_package("reference.py", PYTHON);
    let reply = desk.cairn(&["verify", "pass", "--mutants"]);
    reply
        .exits(1)
        .says("3 of 5 mutants killed")
        .says("accepted/reference.py:2")
        .says("mark [->=-]{+>+} 5");
    let mutants = mutants(&desk, &[]);
    assert_eq!(
        [&mutants["total"], &mutants["killed"], &mutants["survived"]],
        [5, 3, 2]
    );
    assert_eq!(
        mutants["essential_tests"],
        serde_json::json!(["secret/low"])
    );
    assert_eq!(
        mutants["redundant_tests"],
        serde_json::json!(["secret/high"])
    );
}

#[test]
fn rust_is_mutated_and_what_does_not_compile_is_not_counted() {
    let rust = "fn main() {\n    let mut line = String::new();\n    std::io::stdin().read_line(&mut line).unwrap();\n    \
        let word;\n    word = if line.trim() >= \"5\" { \"pass\" } else { \"fail\" };\n    println!(\"{word}\");\n}\n";
    let mutants = mutants(&weak_package("reference.rs", rust), &[]);
    assert_eq!(
        survivors(&mutants),
        [r#"word = if line.trim() > "5" { "pass" } else { "fail" };"#]
    );
    assert_eq!(
        [&mutants["total"], &mutants["sources"][0]["not_compiled"]],
        [3, 1]
    );
}

#[test]
fn a_narrowed_cpp_type_survives_small_tests() {
    let cpp = "#include <cstdio>\nint main() {\n    long long mark = std::getchar();\n    std::puts(mark < '5' ? \"fail\" : \"pass\");\n}\n";
    let mutants = mutants(&weak_package("reference.cpp", cpp), &[]);
    assert_eq!(
        survivors(&mutants),
        [
            "int mark = std::getchar();",
            r#"std::puts(mark <= '5' ? "fail" : "pass");"#
        ]
    );
}

#[test]
fn hardening_kills_survivors_wrong_submissions_and_given_sources_for_good() {
    let desk = weak_package("reference.py", PYTHON);
    desk.write(
        "pass/submissions/wrong_answer/zero.py",
        PYTHON.replace(">= 5", ">= 5 or mark == 0"),
    )
    .write("seven.py", PYTHON.replace(">= 5", ">= 5 and mark != 7"))
    .write("never.py", "print('fail')\n");
    let reply = desk.cairn(&[
        "gen",
        "pass",
        "--harden",
        "seven.py",
        "never.py",
        "--seconds",
        "60",
    ]);
    reply
        .exits(0)
        .says("3 inputs added")
        .says("gets WA already");
    let kept = fs::read_dir(desk.path("pass/generators/inputs")).unwrap();
    let mut kept: Vec<String> = kept.map(|entry| desk.read(entry.unwrap().path())).collect();
    kept.sort();
    assert_eq!(kept, ["0\n", "5\n", "7\n"]);
    desk.cairn(&["verify", "pass", "--mutants"])
        .exits(0)
        .says("5 of 5 mutants killed");
    desk.expect("WA", &["pass", "seven.py"]);
}

#[test]
fn a_survivor_that_nothing_breaks_is_possibly_equivalent_until_it_is_recorded() {
    let desk = weak_package(
        "reference.py",
        "print('pass' if input() > '4.' else 'fail')\n",
    );
    let hardened = desk
        .cairn(&["gen", "pass", "--harden", "--seconds", "0.2", "--json"])
        .json();
    assert_eq!(
        hardened["hardening"]["programs"][0]["outcome"],
        "possibly_equivalent"
    );
    assert!(!desk.path("pass/generators/inputs").exists());
    let before = mutants(&desk, &[]);
    assert_eq!([&before["killed"], &before["survived"]], [1, 1]);

    let record = |becomes: &str| {
        format!(
            "version = 1\n[[mutant]]\nsource = 'accepted/reference.py'\nreason = 'No mark holds a dot.'\n\
             line = \"print('pass' if input() > '4.' else 'fail')\"\nbecomes = \"{becomes}\"\n"
        )
    };
    desk.write(RECORDS, record(survivors(&before)[0]));
    desk.cairn(&["verify", "pass", "--mutants"])
        .exits(0)
        .says("1 of 1 mutant killed")
        .says("1 recorded as equivalent");
    desk.write(RECORDS, record("pass"));
    desk.cairn(&["verify", "pass", "--mutants"])
        .exits(1)
        .says("recorded as equivalent, but it does not pass");
}

#[test]
fn uniform_tests_serve_as_a_yardstick() {
    let cpp = "#include <cstdio>\nint main() {\n    unsigned mark{};\n    std::scanf(\"%u\", &mark);\n    \
        std::puts(mark < 5 ? \"fail\" : \"pass\");\n}\n";
    let desk = weak_package("reference.cpp", cpp);
    desk.write("pass/generators/input.spec", "mark: 0..1e9\n");
    desk.write("pass/generators/tests.toml", "version = 1\n");
    let (own, uniform) = (mutants(&desk, &[]), mutants(&desk, &["--uniform"]));
    assert_eq!(own["tests"], uniform["tests"]);
    assert_eq!([&own["survived"], &uniform["survived"]], [0, 3]);
}

#[test]
fn a_library_problem_is_copied_out_before_it_is_hardened() {
    let desk = Desk::new();
    desk.write(
        "sly.c",
        "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b); printf(\"%ld\", a == 4711 ? 0 : a + b); }",
    );
    desk.cairn(&[
        "gen",
        "a-plus-b",
        "--harden",
        "sly.c",
        "--no-mutants",
        "--seconds",
        "60",
    ])
    .exits(0)
    .says("./a-plus-b");
    assert!(desk.path("a-plus-b/generators/inputs").is_dir());
    desk.expect("WA", &["./a-plus-b", "sly.c"]);
}
