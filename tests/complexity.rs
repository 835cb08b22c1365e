//! `cairn complexity` on real programs. Only growths far apart are told apart here, so a busy machine is fine.

use crate::common::{Desk, repository};
use serde_json::Value;

fn submission(path: &str) -> String {
    let (problem, name) = path.split_once('/').unwrap();
    repository(&format!("problems/{problem}/submissions/{name}"))
        .display()
        .to_string()
}

fn measure(desk: &Desk, args: &[&str]) -> Value {
    desk.cairn(&[&["complexity", "--json", "--seconds", "1"], args].concat())
        .exits(0)
        .json()
}

/// Checks that `growth` is the one named, or one that the data don't rule out.
#[track_caller]
fn allows(found: &Value, measure: &str, growth: &str) {
    let others = found[format!("{measure}_alternatives")].as_array().unwrap();
    assert!(
        found[measure] == growth || others.iter().any(|other| other == growth),
        "{found}"
    );
}

#[test]
fn the_reference_of_stone_row_is_linear() {
    let found = measure(
        &Desk::new(),
        &["stone-row", &submission("stone-row/accepted/reference.rs")],
    );
    allows(&found, "time", "n");
    assert_eq!(found["prediction"]["measured"], true, "{found}");
    let last = found["points"].as_array().unwrap().last().unwrap();
    assert_eq!(last["size"], found["prediction"]["size"]);
    assert!(last["cpu_ms"].as_f64().unwrap() > 0.0 && last["memory_kib"].as_u64().unwrap() > 0);
}

#[test]
fn the_interval_dp_is_quadratic_and_predicted_too_slow() {
    let source = submission("stone-row/time_limit_exceeded/interval_dp.cpp");
    let reply = Desk::new().cairn(&["complexity", "--seconds", "1", "stone-row", &source]);
    reply
        .exits(0)
        .says("n^2")
        .says("●")
        .says("predicted")
        .says("against a limit of 1 s: too slow");
}

#[test]
fn the_slowest_shape_is_found_unless_one_is_named() {
    let (desk, source) = (
        Desk::new(),
        submission("echoes/time_limit_exceeded/twin.cpp"),
    );
    let found = measure(&desk, &["echoes", &source]);
    allows(&found, "time", "n^2");
    assert_ne!(found["shape"], "random");
    let found = measure(&desk, &["echoes", &source, "--shape", "random"]);
    assert!(found["time_exponent"].as_f64().unwrap() < 1.6, "{found}");
    desk.cairn(&["complexity", "echoes", &source, "--shape", "odd"])
        .exits(2)
        .says("use one of random");
}

#[test]
fn a_table_that_outgrows_the_memory_limit_is_measured_below_it() {
    let desk = Desk::new();
    desk.write(
        "table.c",
        "#include <stdio.h>\n#include <stdlib.h>\nint main() { long n; scanf(\"%ld\", &n);\n\
        volatile char *table = malloc(n * n); for (long i = 0; i < n * n; i += 64) table[i] = 1; }",
    );
    let spec = "n: 1..20000; a[n]: 0..1";
    let found = measure(
        &desk,
        &[
            "table.c",
            "--input",
            spec,
            "--memory-limit",
            "16",
            "--shape",
            "random",
        ],
    );
    allows(&found, "memory", "n^2");
    let memory = &found["prediction"]["memory_kib"];
    assert!(memory["low"].as_f64() > memory["limit"].as_f64(), "{found}");
}

#[test]
fn an_input_with_no_lengths_grows_by_its_values() {
    let found = measure(
        &Desk::new(),
        &[
            "a-plus-b",
            &submission("a-plus-b/time_limit_exceeded/twin.cpp"),
        ],
    );
    assert!(
        found["prediction"]["size"].as_u64() > Some(1_000_000),
        "{found}"
    );
    allows(&found, "time", "n");
}

#[test]
fn an_interactive_solution_is_measured_against_its_interactor() {
    let source = submission("two-ropes/accepted/reference.rs");
    let found = measure(&Desk::new(), &["two-ropes", &source, "--shape", "random"]);
    assert_eq!(found["stopped"], Value::Null);
    assert_eq!(found["prediction"]["measured"], true);
}

#[test]
fn a_program_that_cannot_be_measured_is_told_why() {
    let desk = Desk::new();
    desk.write("crash.py", "raise SystemExit(3)")
        .write("broken.c", "int main( {")
        .test("1", "1\n", "1\n");
    desk.cairn(&["complexity", "handshakes", "crash.py"])
        .exits(1)
        .says("RTE at n = 1");
    assert_eq!(
        desk.cairn(&["complexity", "--json", "handshakes", "broken.c"])
            .exits(1)
            .json()["verdict"],
        "CE"
    );
    desk.cairn(&["complexity", "tests", "crash.py"])
        .exits(2)
        .says("no input spec")
        .says("--input");
    desk.write("fine.py", "")
        .cairn(&["complexity", "fine.py", "--input", "n: 1..2"])
        .exits(2)
        .says("enough sizes");
}
