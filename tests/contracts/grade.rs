//! `grade`: what it prints, writes and keeps for the next run.

use serde_json::Value;

use super::problems::{RIGHT, UNCOMPILABLE, WRONG, desk};
use super::snapshot::{Snapshot, parse, parse_csv, parse_lines, run};
use crate::common::Desk;

const ASSIGNMENT: &str = "version: 1\ntitle: Week 1\npoints: 20\nlate_penalty: 10%\n\
    roster: roster.csv\nproblems:\n  - {problem: scored, weight: 3}\n\
    \x20 - {problem: plain, weight: 1, per_test: true}\n";

const ROSTER: &str = "name,id,late\nAnn,1,no\nBo,2,yes\nCy,3,no\nDi,4,no\n";

const GRADE: &str = "grade assignment.yaml class --out out --trusted --jobs 1";

/// A class with marks that are full, partial, late, missing and unclear.
fn class() -> Desk {
    let desk = desk();
    desk.write("assignment.yaml", ASSIGNMENT)
        .write("roster.csv", ROSTER)
        .write("class/ann/scored.sh", RIGHT)
        .write("class/ann/plain.sh", UNCOMPILABLE)
        .write("class/ann/essay.txt", "Twice.\n")
        .write("class/bo/scored.sh", WRONG)
        .write("class/bo/plain.sh", WRONG)
        .write("class/cy/other.sh", RIGHT);
    desk
}

fn results(desk: &Desk) -> Value {
    parse(&desk.read("out/results.json"))
}

#[test]
fn grade_writes_results_and_spreadsheets() {
    let (desk, mut snapshot) = (class(), Snapshot::new());
    snapshot.run("first", &desk, GRADE);
    let overrides = desk.read("out/overrides.csv");
    snapshot.add("overrides", &parse_csv(&overrides));
    desk.write("out/overrides.csv", overrides + "Ann,plain,80,a typo,\n");
    snapshot.run("overridden", &desk, GRADE);
    snapshot.add("results", &results(&desk));
    for name in ["grades", "totals"] {
        snapshot.add(name, &parse_csv(&desk.read(format!("out/{name}.csv"))));
    }
    assert!(desk.path("out/index.html").is_file());
    snapshot.check("grade");
}

#[test]
fn grade_keeps_a_journal_and_a_ledger() {
    let desk = class();
    let mut snapshot = Snapshot::new().masking("receipt.offset receipt.length");
    run(&desk, GRADE).exits(0);
    let stored = |name: &str| desk.read(format!("out/.cairn/{name}"));
    let journal = stored("journal.jsonl");
    let mut records = parse_lines(&journal);
    let by_job = |record: &Value| record["job"].to_string();
    records.as_array_mut().unwrap().sort_by_key(by_job);
    snapshot.add("journal", &records);
    snapshot.add("ledger", &parse_lines(&stored("marks.jsonl")));
    snapshot.add("version", &stored("version").into());

    run(&desk, &format!("{GRADE} --rejudge")).exits(0);
    let added = stored("journal.jsonl").split_off(journal.len());
    snapshot.add("fresh_start", &added.lines().next().into());
    snapshot.check("grade_stored");
}

#[test]
fn grade_writes_for_course_sites() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    desk.write("canvas/doejane_LATE_11_901_sol.sh", RIGHT)
        .write("moodle/Jane Doe_17_assignsubmission_file_/sol.sh", RIGHT);
    for site in ["canvas", "moodle"] {
        let call = format!("grade plain {site} --out {site}-out --title Sums --trusted");
        snapshot.run(site, &desk, &call);
        let sheet = desk.read(format!("{site}-out/{site}.csv"));
        snapshot.add(&format!("{site} sheet"), &sheet.into());
        let results = parse(&desk.read(format!("{site}-out/results.json")));
        snapshot.add(&format!("{site} layout"), &results["layout"]);
    }
    snapshot.check("grade_sites");
}

#[test]
fn grade_reports_close_pairs_and_judge_errors() {
    let desk = desk();
    let mut snapshot = Snapshot::new().masking("shares strength tokens");
    let copied = "import sys\ndef twice(n):\n    total = 0\n    for step in range(2):\n\
        \x20       total += n if n > 0 else -abs(n)\n    return total\n\
        for line in sys.stdin.read().splitlines():\n    print(twice(int(line.strip())))\n";
    desk.write("class/ann.py", copied)
        .write("class/bo.py", copied.replace("total", "result"));
    snapshot.run("pair", &desk, "grade plain class --out out --trusted");
    desk.write("alone/ann.sh", RIGHT);
    snapshot.run("faulty", &desk, "grade faulty alone --out out2 --trusted");
    let results = parse(&desk.read("out2/results.json"));
    snapshot.add("faulty results", &results["results"]);
    snapshot.check("grade_findings");
}

/// A change to one of these would judge every class again.
#[test]
fn the_hash_of_a_problems_tests_stays() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    desk.write("class/ann.sh", UNCOMPILABLE);
    for arguments in [
        "plain",
        "plain --tolerance 1e-6",
        "plain --any-order --case-sensitive",
        "scored",
        "checked",
        "awarding",
        "testlib",
        "interactive",
        "legacy",
        "elaborate",
        "specified",
    ] {
        let call = format!("grade {arguments} class --out out --trusted");
        run(&desk, &call).exits(0);
        snapshot.add(arguments, &results(&desk)["problems"][0]["tests_hash"]);
    }
    snapshot.check("tests_hash");
}
