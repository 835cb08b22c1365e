//! `spec`, `gen` and the lockfile, where they do not depend on what is drawn.

use super::problems::{add_threshold, desk};
use super::snapshot::{Snapshot, as_set, parse, run};

#[test]
fn spec_checks_files_and_draws_inputs() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    desk.write("large.in", "100\n")
        .write("one.spec", "n: 3..3; a[n]: 7..7\nsubtask all 100\n");
    let spec = "spec specified/generators/input.spec";
    snapshot.run("valid", &desk, &format!("{spec} plain/sample-1.in"));
    snapshot.run("invalid", &desk, &format!("{spec} plain/seven.in large.in"));
    snapshot.run("drawn", &desk, "spec one.spec --seed 5");

    desk.write("many.spec", "n: 2..9; a[n]: 1..9; tree(n)\n");
    let listed = run(&desk, "spec many.spec --shapes").exits(0).json();
    snapshot.add("shapes", &as_set(&listed["shapes"]));
    snapshot.check("spec");
}

#[test]
fn gen_writes_tests_and_a_lockfile() {
    let (desk, mut snapshot) = (desk(), Snapshot::new().masking("generator"));
    snapshot.run("first", &desk, "gen specified");
    let lock = parse(&desk.read("testcases/specified/tests.lock"));
    snapshot.add("lock", &lock);
    for test in lock["tests"].as_array().unwrap() {
        for extension in ["in", "ans"] {
            let name = format!("{}.{extension}", test["name"].as_str().unwrap());
            let text = desk.read(format!("testcases/specified/{name}"));
            snapshot.add(&format!("file {name}"), &text.into());
        }
    }
    desk.write("specified/generators/inputs/three.in", "4\n");
    snapshot.run("changed", &desk, "gen specified --seed 7 --update");
    snapshot.run("stored_only", &desk, "gen scored --out out");
    snapshot.check("gen");
}

#[test]
fn hardening_reports_each_program() {
    let (desk, mut snapshot) = (desk(), Snapshot::new().masking("generator"));
    add_threshold(&desk);
    let answer = |condition| format!("read n\ntest {condition} && echo True || echo False\n");
    desk.write("late.sh", answer("$n -gt 5"))
        .write("never.sh", "echo False\n")
        .write("same.sh", answer("$n -ge 5"));
    let call = "gen threshold --seed 1 --trusted --no-mutants";
    let broken = format!("{call} --seconds 60 --harden late.sh never.sh");
    snapshot.run("broken", &desk, &broken);
    let unbroken = format!("{call} --seconds 0.05 --harden same.sh");
    snapshot.run("unbroken", &desk, &unbroken);
    snapshot.check("gen_harden");
}
