//! `judge` and `run`.

use super::problems::desk;
use super::snapshot::{Snapshot, parse};

fn judged(cases: &[(&str, &str)]) -> Snapshot {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for (key, arguments) in cases {
        snapshot.run(key, &desk, &format!("judge {arguments}"));
    }
    snapshot
}

#[test]
fn judge_reports_each_verdict() {
    judged(&[
        ("accepted", "plain right.sh"),
        ("wrong", "plain wrong.sh"),
        ("crashing", "plain crashing.sh"),
        ("crashing_all", "plain crashing.sh --all"),
        ("one_test", "plain wrong.sh --test seven --memory-limit 64"),
        ("uncompilable", "plain uncompilable.sh"),
        ("endless", "plain endless.sh --time-limit 0.05"),
        ("flooding", "plain flooding.sh --output-limit 0.01"),
        ("judge_error", "faulty right.sh"),
    ])
    .check("judge_verdicts");
}

#[test]
fn judge_reports_on_each_kind_of_problem() {
    judged(&[
        ("subtasks", "scored wrong.sh"),
        ("legacy", "legacy right.sh"),
        ("checker", "checked wrong.sh"),
        ("testlib", "testlib wrong.sh"),
        ("awards", "awarding right.sh"),
        ("interactive", "interactive wrong.sh"),
        ("generated", "specified wrong.sh"),
        ("shrunk", "shrinkable wrong.sh"),
    ])
    .check("judge_problems");
}

#[test]
fn a_call_that_cannot_be_used_gives_an_error_object() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for call in [
        "no-such-command",
        "judge --no-such-flag",
        "judge absent right.sh",
        "judge plain absent",
        "run absent",
        "stress absent right.sh",
        "complexity absent right.sh",
        "show absent",
        "new plain",
        "spec n:",
        "gen absent",
        "verify absent",
        "import absent --out out",
        "export absent --format legacy --out out",
        "grade plain absent --out out",
        "doctor no-such-language",
    ] {
        snapshot.run(call, &desk, call);
    }
    snapshot.check("errors");
}

#[test]
fn judge_writes_gradescope_results() {
    let desk = desk();
    let mut snapshot = Snapshot::new().masking("output execution_time");
    for (key, arguments) in [
        ("accepted", "plain right.sh"),
        ("subtasks", "scored wrong.sh --reveal all"),
        ("score_only", "scored wrong.sh --reveal score"),
        ("uncompilable", "plain uncompilable.sh"),
        ("judge_error", "faulty right.sh"),
    ] {
        let mut call = vec!["judge", "--format", "gradescope"];
        call.extend(arguments.split(' '));
        let reply = desk.cairn(&call);
        snapshot.add(&format!("{key} exit"), &reply.code.into());
        snapshot.add(key, &parse(&reply.stdout));
    }
    snapshot.check("judge_gradescope");
}

#[test]
fn run_reports_how_the_program_ended() {
    let (desk, mut snapshot) = (desk(), Snapshot::new());
    for name in ["right", "crashing", "uncompilable"] {
        let reply = desk.cairn_with_input(&["run", "--json", &format!("{name}.sh")], "4\n");
        snapshot.add_reply(name, &reply);
    }
    snapshot.run("endless", &desk, "run endless.sh --time-limit 0.05");
    snapshot.check("run");
}
