//! Versions of problems, and the rejudges that bring them in.

use std::fs;
use std::os::unix::fs::symlink;

use serde_json::{Value, json};

use super::server::{FRAGILE, HIDDEN, Person, RIGHT, Server, contest};
use crate::common::Desk;

fn apply(organiser: &Person, scope: Value) -> Value {
    let (route, preview) = rejudge(organiser, scope);
    organiser.post(&format!("{route}/apply"), json!({})).ok();
    preview
}

/// Of every submission, the oldest first, once all have one.
fn verdicts(organiser: &Person) -> Vec<String> {
    let of = |list: &Value| -> Option<Vec<String>> {
        let submissions = list["submissions"].as_array()?.iter().rev();
        submissions
            .map(|it| Some(it["verdict"].as_str()?.into()))
            .collect()
    };
    of(&organiser.wait("/api/submissions", |list| of(list).is_some())).unwrap()
}

/// `FRAGILE` fails it.
fn add_negative_test(desk: &Desk) {
    desk.write("pebbles/data/secret/minus.in", "-1 1\n")
        .write("pebbles/data/secret/minus.ans", "0\n");
}

fn rejudge(organiser: &Person, scope: Value) -> (String, Value) {
    let route = format!(
        "/api/organiser/rejudges/{}",
        organiser.post("/api/organiser/rejudges", scope).ok()["id"]
    );
    let preview = organiser.wait(&route, |preview| preview["done"] == preview["total"]);
    (route, preview)
}

#[test]
fn a_rejudge_changes_nothing_until_applied_and_a_judge_error_keeps_the_earlier_result() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    otter.solve("A", FRAGILE);
    add_negative_test(&desk);
    let (route, preview) = rejudge(&organiser, json!({ "problem": "A", "verdict": "AC" }));
    assert_eq!(
        [
            &preview["changes"][0]["new"]["verdict"],
            &preview["moves"][0]["name"]
        ],
        ["WA", "Otter"]
    );
    organiser.post("/api/organiser/rejudges", json!({})).is(409);
    organiser.post(&format!("{route}/discard"), json!({})).ok();
    organiser.post(&format!("{route}/apply"), json!({})).is(409);
    assert_eq!(otter.standings(), ["1 Otter 1"]);

    desk.write(
        "pebbles/output_validator/check.py",
        format!("raise SystemExit('broken on {HIDDEN}')\n"),
    );
    let (route, preview) = rejudge(&organiser, json!({ "submission": 1 }));
    assert_eq!(
        (&preview["changes"], &preview["errors"][0]["new"]["verdict"]),
        (&json!([]), &json!("JE"))
    );
    organiser.post(&format!("{route}/apply"), json!({})).ok();
    assert_eq!(otter.standings(), ["1 Otter 1"]);

    // A new submission meets the broken checker. It waits, at no cost, for a mended one.
    let heron = server.join("Heron");
    assert_eq!(heron.solve("A", RIGHT)["verdict"], "JE");
    heron.get("/api/submissions/2").hides(&[HIDDEN]);
    organiser.get("/submissions/2").says("broken on");
    assert_eq!(
        heron.get("/api/scoreboard").ok()["rows"][1]["cells"][0]["pending"],
        1
    );
    fs::remove_dir_all(desk.path("pebbles/output_validator")).unwrap();
    apply(&organiser, json!({ "verdict": "JE" }));
    assert_eq!(verdicts(&organiser), ["WA", "AC"]);
    organiser
        .get("/api/submissions?verdict=WA&problem=A&user=2")
        .says("Otter");
    organiser
        .get("/api/submissions?verdict=WA&user=3")
        .hides(&["Otter", "Heron"]);
}

#[test]
fn no_edit_reaches_contestants_by_itself_or_through_a_preview_or_a_restart() {
    let desk = contest("");
    // Part of the checker and one answer lie outside the package.
    let checker = "#include \"../../shared/same.h\"\nint main(int n, char **argv) { return same(argv[2]); }\n";
    let same = "#include <stdio.h>\nint same(char *path) { long a = -7, b; scanf(\"%ld\", &a);\n\
                fscanf(fopen(path, \"r\"), \"%ld\", &b); return a == b ? 42 : 43; }\n";
    desk.write("pebbles/output_validator/check.c", checker)
        .write("shared/same.h", same)
        .write("shared/zero", "0\n");
    let zeros = desk.path("pebbles/data/secret/zeros.ans");
    fs::remove_file(&zeros).unwrap();
    symlink(desk.path("shared/zero"), zeros).unwrap();
    let server = Server::start(&desk);
    let (organiser, mut otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    let changed = json!({ "changed": true });
    organiser
        .post("/api/organiser/rejudges", changed.clone())
        .is(409)
        .says("No problem has changed");

    desk.write("shared/zero", "1\n")
        .write("shared/same.h", same.replace("42", "43"))
        .write("pebbles/statement/problem.en.md", "A misprint.\n");
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");
    let (route, preview) = rejudge(&organiser, changed.clone());
    assert_eq!(preview["changes"][0]["new"]["verdict"], "WA");
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");
    otter.get("/api/problems/A").says("Two heaps");
    let copies = || {
        fs::read_dir(desk.path("contest-data/problem-versions"))
            .unwrap()
            .count()
    };
    assert_eq!(copies(), 3);
    organiser.post(&format!("{route}/discard"), json!({})).ok();
    assert_eq!(copies(), 2);

    drop(server);
    let server = Server::start(&desk);
    let organiser = server.organiser();
    otter.url.clone_from(&server.url);
    assert!(desk.read("log").contains("`pebbles` has changed on disk"));
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "AC");

    // A new statement alone judges nothing again.
    desk.write("shared/zero", "0\n")
        .write("shared/same.h", same);
    let preview = apply(&organiser, changed.clone());
    assert_eq!(preview["total"], 0);
    assert_eq!(
        preview["versions"],
        json!([{ "problem": "A", "version": 2, "new_tests": false }])
    );
    otter.get("/api/problems/A").says("A misprint");
    assert_eq!(verdicts(&organiser), ["AC"; 3]);

    // A package that can't be used is named by its own path, and leaves the contest as it is.
    desk.write("boulders/data/secret/small/2.in", "1 1\n");
    organiser
        .post("/api/organiser/rejudges", changed)
        .is(500)
        .hides(&["problem-versions"]);
    assert_eq!(copies(), 2);
}

#[test]
fn apply_covers_every_submission_of_the_old_version_wherever_it_was_at_the_time() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    otter.solve("A", "print(3)\n");
    otter.solve("A", FRAGILE);
    add_negative_test(&desk);
    let (route, preview) = rejudge(&organiser, json!({ "submission": 1 }));
    assert_eq!(preview["total"], 2);
    assert_eq!(otter.solve("A", FRAGILE)["verdict"], "AC");

    // The preview outlives a restart. Apply then finds one being rejudged, or being judged.
    drop(server);
    let server = Server::start(&desk);
    let organiser = server.organiser();
    let otter = Person {
        url: server.url.clone(),
        ..otter
    };
    let slow = format!("import time\ntime.sleep(0.2)\n{FRAGILE}");
    otter.submit("A", &slow).ok();
    otter.submit("A", &slow).ok();
    otter.wait("/api/submissions/4", |it| it["verdict"] == "AC");
    organiser.post(&format!("{route}/apply"), json!({})).ok();
    assert_eq!(verdicts(&organiser), ["WA"; 5]);

    for file in ["minus.in", "minus.ans"] {
        fs::remove_file(desk.path("pebbles/data/secret").join(file)).unwrap();
    }
    let (route, _) = rejudge(&organiser, json!({ "changed": true }));
    organiser.submit("A", &slow).ok();
    organiser.wait("/api/submissions/6", |it| it["status"] != "waiting");
    organiser.post(&format!("{route}/apply"), json!({})).ok();
    assert_eq!(verdicts(&organiser)[1..], ["AC"; 5]);
    let problem = &organiser.get("/api/organiser").ok()["problems"][0];
    assert_eq!([&problem["version"], &problem["outdated"]], [3, 0]);
}

#[test]
fn a_task_named_by_its_file_is_copied_whole_and_a_new_model_solution_means_new_tests() {
    let desk = contest("");
    let listing = desk.read("contest.yaml");
    let task = json!({
        "name": "sum", "type": "Batch", "time_limit": 5, "memory_limit": 256,
        "has_grader": false, "has_checker": false,
    });
    let subtasks = json!({ "subtasks": { "all": { "index": 0, "score": 100 } } });
    desk.write(
        "contest.yaml",
        listing.replace("pebbles", "task/problem.json"),
    )
    .write("task/problem.json", task.to_string())
    .write("task/subtasks.json", subtasks.to_string())
    .write(
        "task/solutions.json",
        r#"{"model.py": {"verdict": "model_solution"}}"#,
    )
    .write("task/gen/data", "@subtask all\nmanual minus.in\n")
    .write("task/gen/manual/minus.in", "-1 1\n")
    .write("task/solution/model.py", FRAGILE);
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    assert_eq!(otter.solve("A", RIGHT)["verdict"], "WA");
    desk.write("task/solution/model.py", RIGHT);
    apply(&organiser, json!({ "changed": true }));
    assert_eq!(verdicts(&organiser), ["AC"]);
}

#[test]
fn subtasks_of_two_versions_never_add_up() {
    let desk = contest("scoring: ioi");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    let large_only = format!("print(3 if input() == '1 2' else {HIDDEN})\n");
    otter.solve("B", &large_only);
    otter.solve("B", &large_only.replace(HIDDEN, &format!("'{HIDDEN} '")));
    let secret = desk.path("boulders/data/secret");
    fs::rename(secret.join("large"), secret.join("huge")).unwrap();
    // It fails on the second submission, which so keeps its result from the old version.
    let checker = "import sys\nout = sys.stdin.read()\nassert ' ' not in out\n\
                   sys.exit(42 if out == open(sys.argv[2]).read() else 43)\n";
    desk.write("boulders/output_validator/check.py", checker);
    let preview = apply(&organiser, json!({ "submission": 1 }));
    assert_eq!(preview["moves"], json!([]));
    assert_eq!(preview["errors"][0]["submission"]["id"], 2);
    assert_eq!(otter.standings(), ["1 Otter 70"]);
    organiser
        .get("/organiser")
        .says("1 result from older tests");
}
