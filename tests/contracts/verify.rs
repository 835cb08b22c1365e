//! `verify`.

use serde_json::Value;

use super::problems::{CRASHING, RIGHT, WRONG, add_threshold, desk};
use super::snapshot::{Snapshot, by_field, run};
use crate::common::Desk;

fn snapshot() -> Snapshot {
    Snapshot::new().masking("below.factor below.path below.test inputs.skipped")
}

/// Checks may be added, and so may remarks on the metadata.
fn allow_new_checks(report: &mut Value) {
    report["checks"] = by_field(&report["checks"], "name");
    let remarks = &mut report["checks"]["metadata"]["findings"];
    remarks.as_array_mut().unwrap().truncate(1);
}

fn verify(snapshot: &mut Snapshot, key: &str, desk: &Desk, arguments: &str) {
    let reply = run(desk, &format!("verify {arguments}"));
    let mut report = reply.json();
    match report.get_mut("problems").and_then(Value::as_array_mut) {
        Some(problems) => problems.iter_mut().for_each(allow_new_checks),
        None => allow_new_checks(&mut report),
    }
    snapshot.add(&format!("{key} exit"), &reply.code.into());
    snapshot.add(key, &report);
}

#[test]
fn verify_reports_on_a_package() {
    let (desk, mut snapshot) = (desk(), snapshot());
    desk.write("specified/submissions/wrong_answer/wrong.sh", WRONG)
        .write("specified/submissions/run_time_error/crashing.sh", CRASHING);
    verify(&mut snapshot, "sound", &desk, "specified");
    desk.write("checked/submissions/accepted/wrong.sh", WRONG)
        .write("checked/submissions/wrong_answer/right.sh", RIGHT)
        .write("checked/generators/input.spec", "n: 1..9\n")
        .write(
            "checked/generators/tests.toml",
            "version = 1\ndraw = false\n",
        );
    verify(&mut snapshot, "faulty", &desk, "checked");
    snapshot.check("verify");
}

#[test]
fn verify_reports_mutants() {
    let (desk, mut snapshot) = (desk(), snapshot());
    add_threshold(&desk);
    let equivalent = "version = 1\n\n[[mutant]]\nsource = \"accepted/reference.py\"\n\
        line = \"print(int(input()) >= 5)\"\nbecomes = \"print(int(input()) >= 6)\"\n\
        reason = \"Made up.\"\n";
    desk.write("threshold/generators/equivalent.toml", equivalent);
    verify(&mut snapshot, "package", &desk, "threshold --mutants");
    snapshot.check("verify_mutants");
}

#[test]
fn verify_reports_on_a_contest_file() {
    let (desk, mut snapshot) = (desk(), snapshot());
    let contest = "version: 1\nduration: 2h\nproblems: [scored, absent]\n";
    desk.write("contest.yaml", contest);
    verify(&mut snapshot, "contest", &desk, "contest.yaml");
    snapshot.check("verify_contest");
}
