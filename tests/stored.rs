//! What users stored with a release still opens. `fixtures/stored/N` holds each format at version N.

use std::fs;

use crate::common::{Desk, Reply, repository};
use serde_json::{Value, json};

#[cfg(feature = "web")]
use crate::contest::server;
#[cfg(feature = "analysis")]
use crate::hunt;

fn desk() -> Desk {
    let (desk, samples) = (Desk::new(), repository("tests/fixtures/stored/1"));
    for (from, to) in [
        (".", desk.path("")),
        ("config/cairn/.", desk.config_dir()),
        ("data/cairn/.", desk.data_dir()),
    ] {
        fs::create_dir_all(&to).unwrap();
        Reply::of(desk.program("cp").arg("-R").arg(samples.join(from)).arg(to)).exits(0);
    }
    desk
}

fn copy_sample(desk: &Desk, name: &str) {
    let sample = repository("tests/fixtures/stored").join(name).join(".");
    Reply::of(desk.program("cp").arg("-R").arg(sample).arg(desk.path(""))).exits(0);
}

#[test]
fn a_lockfile_gives_the_same_tests() {
    let desk = desk();
    let before = desk.read("generated/tests.lock");
    desk.cairn(&["gen", "double", "--out", "generated"])
        .exits(0);
    assert_eq!(desk.read("generated/tests.lock"), before);
    assert_eq!(desk.read("generated/secret/006-seven.ans"), "14\n");
}

#[test]
fn a_lockfile_of_version_2_gives_the_same_tests() {
    let desk = Desk::with_empty_cache();
    copy_sample(&desk, "2");
    let before = desk.read("generated/tests.lock");
    desk.cairn(&["gen", "peaks", "--out", "generated"])
        .exits(0)
        .never_says("warning");
    assert_eq!(desk.read("generated/tests.lock"), before);
    let groups = fs::read_dir(desk.path("generated/secret")).unwrap();
    let files = groups.flat_map(|group| fs::read_dir(group.unwrap().path()).unwrap());
    assert_eq!(files.count(), 2 * 100);
}

#[test]
fn what_a_killed_gen_wrote_is_replaced_or_removed() {
    let desk = desk();
    let sample = repository("tests/fixtures/stored/unfinished-1");
    Reply::of(
        desk.program("cp")
            .arg("-R")
            .arg(sample)
            .arg(desk.path("out")),
    )
    .exits(0);
    desk.cairn(&["gen", "double", "--generator", "1", "--out", "out"])
        .exits(0);
    assert_eq!(desk.read("out/secret/002-small-values.in"), "2\n");
    assert!(!desk.path("out/secret/009-minimum.in").exists());
}

#[test]
fn a_draft_is_known_to_be_unedited_and_its_tests_give_no_marks() {
    let desk = desk();
    copy_sample(&desk, "draft-1");
    let draft = desk.cairn(&["spec", "--draft", "sum", "--json"]).json();
    assert_eq!(draft["saved"], "sum/draft.spec");
    desk.cairn(&["grade", "made", "class", "--out", "new-marks"])
        .exits(2)
        .says("generated from a draft");
}

#[test]
fn the_files_in_generators_keep_their_meaning() {
    let desk = desk();
    let report = desk
        .cairn(&["verify", "double", "--mutants", "--json"])
        .json();
    assert_eq!(
        report["mutants"]["equivalent"][0]["reason"],
        "n is never 0."
    );
    desk.write("double/generators/valid.sh", "exit 1\n");
    desk.cairn(&["verify", "double"]).exits(1).says("valid.sh");
}

#[test]
fn a_saved_case_is_tried_first() {
    let judgement = desk().expect("WA", &["tests", "class/short.sh"]);
    assert!(
        judgement["tests"][0]["name"]
            .as_str()
            .unwrap()
            .contains("11ed88b6"),
        "{judgement}"
    );
}

#[test]
fn the_history_is_listed() {
    let list = desk().cairn(&["list", "--json"]).json();
    let problem = list["problems"]
        .as_array()
        .unwrap()
        .iter()
        .find(|it| it["id"] == "a-plus-b")
        .unwrap();
    assert_eq!(
        (&problem["history"]["solved"], &problem["history"]["tries"]),
        (&json!(true), &json!(1))
    );
}

/// This also pins the hashes of tests, sources and languages: a change to one would judge every class again.
#[test]
fn marks_stand_without_being_judged_again() {
    let desk = desk();
    let run = desk
        .cairn(&[
            "grade",
            "assignment.yaml",
            "class",
            "--out",
            "marks",
            "--json",
        ])
        .exits(0)
        .json();
    assert_eq!(
        (&run["judged"], &run["reused"], &run["changes"]),
        (&json!(0), &json!(3), &json!([]))
    );
    let results: Value = serde_json::from_str(&desk.read("marks/results.json")).unwrap();
    let scores = results["results"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["score"].as_f64().unwrap());
    assert_eq!(Vec::from_iter(scores), [50.0, 100.0, 40.0]);
}

/// The folder also records generator 1, and the newest would draw other tests.
#[test]
fn a_courses_rules_deadline_and_rubric_give_the_same_marks() {
    let desk = desk();
    fs::remove_dir_all(desk.path("marks")).unwrap();
    copy_sample(&desk, "course-1");
    let run = desk.cairn(&["grade", "week.yaml", "class", "--out", "marks", "--json"]);
    let run = run.exits(0).json();
    assert_eq!((&run["judged"], &run["changes"]), (&json!(0), &json!([])));
    assert!(
        desk.read("marks/feedback/right.txt")
            .contains("74 / 100 (95 less 20% for being late, and -2")
    );
}

#[cfg(feature = "analysis")]
#[test]
fn hunted_inputs_count_in_their_subtasks_and_stale_ones_are_named() {
    let desk = hunt::desk("a: 1..1e9, b: 1..1e9\nsubtask small 30: a <= 10\nsubtask all 70\n");
    let stored = fs::read_to_string(repository("tests/fixtures/stored/hunted-1.json")).unwrap();
    desk.write("class/ann.c", hunt::sum_after("if (a == 600613) b++;"))
        .write("out/hunted.json", &stored);
    desk.cairn(&["grade", "sum", "class", "--out", "out"])
        .exits(0)
        .says("1 input for `sum` that no problem here takes");
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(results["results"][0]["score"], 30.0);
    desk.write(
        "out/hunted.json",
        stored.replace("\"version\": 1", "\"version\": 2"),
    );
    desk.cairn(&["grade", "sum", "class", "--out", "out"])
        .exits(2)
        .says("newer");
}

#[cfg(feature = "analysis")]
#[test]
fn failing_inputs_of_version_1_open_and_newer_ones_are_refused() {
    let desk = hunt::desk("a: 1..9, b: 1..9\n");
    desk.write("class/ann.c", hunt::sum_after("a++;"));
    desk.cairn(&["grade", "sum", "class", "--out", "out"])
        .exits(0);
    // A key holds the time of its judgement, so the sample's entry is put under this run's.
    let path = "out/.cairn/examples.json";
    let own: Value = serde_json::from_str(&desk.read(path)).unwrap();
    let key = own["programs"].as_object().unwrap().keys().next().unwrap();
    let sample = fs::read_to_string(repository("tests/fixtures/stored/examples-1.json"));
    let sample = sample.unwrap().replace(&"0".repeat(32), key);
    desk.write(path, &sample);
    desk.cairn(&["grade", "sum", "class", "--out", "out"])
        .exits(0);
    let lead = "  input    4 5\n  expected 9\n  got      10\n";
    assert!(desk.read("out/feedback/ann.txt").contains(lead));

    desk.write(path, sample.replace(r#""version":1"#, r#""version":2"#));
    desk.cairn(&["grade", "sum", "class", "--out", "out"])
        .exits(2)
        .says("a newer cairn");
}

#[test]
fn an_autograder_judges() {
    let desk = desk();
    desk.write("handed-in/right.sh", desk.read("class/right.sh"));
    desk.cairn(&[
        "grade",
        "--autograder",
        "--out",
        "out",
        "autograder/problem",
        "handed-in",
    ])
    .exits(0);
    assert_eq!(
        serde_json::from_str::<Value>(&desk.read("out/results.json")).unwrap()["score"],
        100.0
    );
}

#[test]
fn an_autograder_keeps_its_deadline() {
    let desk = desk();
    let manifest = fs::read(repository(
        "tests/fixtures/stored/2/autograder-with-deadline.json",
    ));
    let metadata =
        json!({ "created_at": "2030-03-04T09:00:00Z", "users": [{ "email": "bo@example.org" }] });
    desk.write("autograder/problem/autograder.json", manifest.unwrap())
        .write("submission_metadata.json", metadata.to_string())
        .write("handed-in/right.sh", desk.read("class/right.sh"));
    desk.cairn(&[
        "grade",
        "--autograder",
        "--out",
        "out",
        "autograder/problem",
        "handed-in",
    ])
    .exits(0);
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(results["score"], 80.0);
}

#[test]
fn an_autograder_of_version_2_keeps_its_rules() {
    let desk = Desk::new();
    let problem = repository("tests/fixtures/stored/autograder-2");
    let problem = problem.to_str().unwrap();
    for (body, score) in [("2 * n", 10.0), ("8", 5.0), ("sum([n, n])", 0.0)] {
        desk.write(
            "work/sol.py",
            format!("def double(n):\n    return {body}\n"),
        );
        desk.cairn(&["grade", "--autograder", "--out", "out", problem, "work"])
            .exits(0);
        let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
        assert_eq!(results["score"], score, "{results}");
    }
}

#[test]
fn an_autograder_of_version_3_keeps_its_manager() {
    let desk = Desk::new();
    let problem = repository("tests/fixtures/stored/autograder-3");
    let problem = problem.to_str().unwrap();
    desk.write("work/sol.py", "def twice(n):\n    return n\n");
    desk.cairn(&["grade", "--autograder", "--out", "out", problem, "work"])
        .exits(0);
    let results: Value = serde_json::from_str(&desk.read("out/results.json")).unwrap();
    assert_eq!(results["score"], 50.0, "{results}");
}

/// Fails unless the second database is sound, and has every row of the first. Only the organiser's
/// password, which the test sets, may differ, with the sessions that it ends.
#[cfg(feature = "web")]
const KEEPS_EVERY_CELL: &str = r#"
import sqlite3, sys
old, new = map(sqlite3.connect, sys.argv[1:])
assert new.execute("PRAGMA user_version").fetchone() == (2,)
assert new.execute("PRAGMA integrity_check").fetchone() == ("ok",)
assert not new.execute("PRAGMA foreign_key_check").fetchall()
only = {"users": "WHERE id > 1", "sessions": "WHERE user > 1"}
for (table,) in old.execute("SELECT name FROM sqlite_schema WHERE type = 'table'").fetchall():
    columns = ", ".join(column[1] for column in old.execute(f"PRAGMA table_info({table})"))
    query = f"SELECT {columns} FROM {table} {only.get(table, '')}"
    assert set(old.execute(query)) <= set(new.execute(query)), table
"#;

#[cfg(feature = "web")]
#[test]
fn a_contest_keeps_its_accounts_submissions_and_rejudges() {
    let desk = desk();
    desk.write(
        "restored/cairn.sqlite",
        fs::read(desk.path("contest.sqlite")).unwrap(),
    );
    let server = server::Server::with(&desk, &["contest.yaml", "--data", "restored"]);
    let databases = ["contest.sqlite", "restored/cairn.sqlite"];
    let mut compare = desk.program("python3");
    Reply::of(compare.args(["-c", KEEPS_EVERY_CELL]).args(databases)).exits(0);
    let organiser = server.organiser();
    assert_eq!(organiser.standings(), ["1 Otter 1"]);
    assert_eq!(
        organiser.get("/api/submissions/1").ok()["tests"][1]["verdict"],
        "WA"
    );
    assert_eq!(
        organiser.get("/api/submissions/1/source").ok()["files"][0]["text"],
        "echo 8\n"
    );
    organiser.get("/api/clarifications").says("n is positive.");
    assert_eq!(organiser.get("/api/organiser/rejudges/1").ok()["done"], 2);

    let session = server
        .stranger()
        .post(
            "/api/login",
            json!({ "name": "Otter", "password": server::PASSWORD }),
        )
        .ok();
    let sessions = desk.data_dir().join("sessions.json");
    let moved = desk
        .read(&sessions)
        .replace("http://127.0.0.1:8730", &server.url);
    desk.write(
        sessions,
        moved.replace("made-up-token", session["token"].as_str().unwrap()),
    );
    desk.cairn(&["submit", "A", "class/right.sh"])
        .exits(0)
        .says("accepted");
}

#[cfg(feature = "web")]
#[test]
fn a_contest_of_version_2_keeps_its_teams_read_marks_and_previewed_version() {
    let desk = Desk::new();
    copy_sample(&desk, "contest-2");
    let server = server::Server::start(&desk);
    let (otter, owl) = (server.log_in("otter"), server.log_in("owl"));
    assert!(!desk.read("log").contains("changed on disk"));
    otter.get("/api/scoreboard").says("River College");
    assert_eq!(otter.get("/api/contest").ok()["unread"], 0);
    otter
        .get("/api/clarifications")
        .says("n is positive.")
        .hides(&["n is even."]);
    owl.get("/api/clarifications").says("n is even.");
    server
        .organiser()
        .get("/organiser/passwords")
        .says(server::PASSWORD);

    assert_eq!(otter.solve("A", "print(8)\n")["verdict"], "AC");
    owl.post("/api/organiser/rejudges/1/apply", json!({})).ok();
    for (id, verdict) in [(1, "WA"), (2, "AC"), (3, "WA")] {
        assert_eq!(otter.result(&json!(id))["verdict"], verdict);
    }
}

#[cfg(feature = "web")]
#[test]
fn an_assignments_server_keeps_its_accounts_late_work_and_deductions() {
    let desk = Desk::new();
    copy_sample(&desk, "assignment-2");
    let server = server::Server::with(&desk, &["week.yaml"]);
    let ann = server.log_in("ann");
    let submission = ann.get("/api/submissions/1").ok();
    assert_eq!(
        [&submission["score"], &submission["late_penalty"]],
        [80.0, 0.1]
    );
    assert_eq!(
        submission["deductions"],
        json!([{ "fault": "memory_leak", "share": 0.2, "message": "" }])
    );
    ann.get("/submissions/1")
        .says("20% off for a memory leak on a hidden test");
    server
        .organiser()
        .get("/submissions/1")
        .says("20% off for a memory leak: ");
    desk.cairn(&["grade", "week.yaml", "week-data", "--out", "marks"])
        .exits(0);
    assert!(
        desk.read("marks/feedback/ann-a.txt")
            .contains("Total: 72 / 100")
    );
}

#[cfg(feature = "web")]
#[test]
fn practice_keeps_what_a_hunt_found() {
    let desk = Desk::new();
    copy_sample(&desk, "practice-2");
    let server = server::Server::with(&desk, &["--data", "server"]);
    let hunt = &server.stranger().get("/api/submissions/1").ok()["hunt"];
    assert_eq!(hunt["failure"]["verdict"], "WA");
    assert!(
        hunt["failure"]["input"]
            .as_str()
            .unwrap()
            .starts_with("600613 ")
    );
}
