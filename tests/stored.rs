//! What users stored with a release still opens. `fixtures/stored/N` holds each format at version N.

use std::fs;

use crate::common::{Desk, Reply, repository};
use serde_json::{Value, json};

#[cfg(feature = "web")]
use crate::contest::server;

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
    let sample = repository("tests/fixtures/stored/course-1/.");
    fs::remove_dir_all(desk.path("marks")).unwrap();
    Reply::of(desk.program("cp").arg("-R").arg(sample).arg(desk.path(""))).exits(0);
    let run = desk.cairn(&["grade", "week.yaml", "class", "--out", "marks", "--json"]);
    let run = run.exits(0).json();
    assert_eq!((&run["judged"], &run["changes"]), (&json!(0), &json!([])));
    assert!(
        desk.read("marks/feedback/right.txt")
            .contains("74 / 100 (95 less 20% for being late, and -2")
    );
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
    let sample = repository("tests/fixtures/stored/contest-2/.");
    Reply::of(desk.program("cp").arg("-R").arg(sample).arg(desk.path(""))).exits(0);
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
