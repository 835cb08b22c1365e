//! `cairn serve assignment.yaml`, and `cairn grade` on its data folder.

use std::os::unix::fs::PermissionsExt;

use jiff::{SignedDuration, Timestamp};
use serde_json::json;

use super::server::{self, LEAKY, Person, RIGHT, Server};
use crate::common::Desk;

const ROSTER: &str = "name,login,extension\nAnn A,ann,\nBo B,bo,3 days\nCy C,cy,\n";

/// Writes `week.yaml`, which was due so many hours ago.
fn set_assignment(desk: &Desk, hours_ago: i64, keys: &str) {
    let due = Timestamp::now() - SignedDuration::from_hours(hours_ago);
    let problems = "problems: [{problem: pebbles, name: heaps, per_test: true}, boulders]";
    desk.write(
        "week.yaml",
        format!("title: Week 1\ndue: {due}\nroster: class.csv\n{keys}\n{problems}\n"),
    );
}

fn log_in(desk: &Desk, server: &Server, login: &str) -> Person {
    let accounts = desk.read("week-data/accounts.csv");
    let mut rows = accounts.lines().map(|line| Vec::from_iter(line.split(',')));
    let password = rows.find(|row| row[1] == login).unwrap()[2];
    let credentials = json!({ "name": login, "password": password });
    let session = server.stranger().post("/api/login", credentials).ok();
    Person {
        url: server.url.clone(),
        token: session["token"].as_str().unwrap().into(),
    }
}

fn grades(desk: &Desk) -> Vec<String> {
    desk.cairn(&["grade", "week.yaml", "week-data", "--out", "marks"])
        .exits(0);
    let table = desk.read("marks/grades.csv");
    let row = |line: &str| {
        let cells = Vec::from_iter(line.split(','));
        [cells[0], cells[2], cells[4], cells[7]].join("|")
    };
    table.lines().skip(1).map(row).collect()
}

#[test]
fn students_submit_until_their_own_deadline_and_are_graded_from_the_data_folder() {
    let desk = server::contest("");
    desk.write("class.csv", ROSTER);
    set_assignment(&desk, -1, "late_penalty: 10%/day");
    let server = Server::with(&desk, &["week.yaml"]);
    let mode = desk
        .path("week-data/accounts.csv")
        .metadata()
        .unwrap()
        .permissions()
        .mode();
    assert_eq!(mode & 0o077, 0);
    let joining = json!({ "name": "Eve", "password": server::PASSWORD, "code": "" });
    server.stranger().post("/api/join", joining).is(403);
    server
        .stranger()
        .get("/")
        .is(200)
        .hides(&["Join", "Scoreboard"]);
    let ann = log_in(&desk, &server, "ann");
    ann.get("/api/scoreboard").is(404);
    ann.get("/")
        .is(200)
        .says("last submission")
        .hides(&["Scoreboard", "Solved by", "Bo B"]);
    ann.solve("A", RIGHT);
    let partly = ann.solve("A", "a, b = input().split()\nprint(3 if a == '1' else 0)\n");
    assert_eq!(partly["score"].as_f64().unwrap().round(), 67.0);
    let organiser = server.organiser();
    organiser.solve("B", RIGHT);
    organiser
        .get("/organiser")
        .is(200)
        .says("Bo B")
        .hides(&["Join code"]);
    organiser
        .post("/api/organiser/clock", json!({ "action": "end" }))
        .is(409);
    assert_eq!(
        grades(&desk)[..2],
        ["Ann A|heaps|66.6667|no", "Ann A|boulders||no"]
    );
    drop(server);

    // The same hand-in is now 30 hours late, but for Bo.
    set_assignment(&desk, 30, "late_penalty: 10%/day");
    desk.write("class.csv", ROSTER.replace("Cy C,cy", "Di D,di"));
    let server = Server::with(&desk, &["week.yaml"]);
    let [ann, bo, cy, di] = ["ann", "bo", "cy", "di"].map(|login| log_in(&desk, &server, login));
    ann.get("/problems/B").says("loses 20% of its score");
    assert_eq!(di.solve("B", RIGHT)["late_penalty"], 0.2);
    assert_eq!(bo.solve("B", RIGHT).get("late_penalty"), None);
    cy.submit("B", RIGHT)
        .is(403)
        .says("no longer on the roster");
    assert_eq!(
        grades(&desk),
        [
            "Ann A|heaps|53.3334|yes",
            "Ann A|boulders||no",
            "Bo B|heaps||no",
            "Bo B|boulders|100|no",
            "Di D|heaps||no",
            "Di D|boulders|80|yes",
        ]
    );
    drop(server);

    for closing in [
        "reveal: score",
        "reveal: score\nlate_penalty: 10%/day\ncutoff: 1 day",
    ] {
        set_assignment(&desk, 30, closing);
        let server = Server::with(&desk, &["week.yaml"]);
        let [ann, bo] = ["ann", "bo"].map(|login| log_in(&desk, &server, login));
        ann.submit("A", RIGHT).is(403).says("deadline has passed");
        assert_eq!(bo.solve("A", LEAKY)["tests"].as_array().unwrap().len(), 1);
    }
    desk.cairn(&[
        "serve",
        "contest.yaml",
        "--port",
        "0",
        "--data",
        "week-data",
    ])
    .exits(2)
    .says("holds an assignment");
}

#[test]
fn an_assignments_languages_flags_and_bans_hold_on_the_server() {
    let desk = server::contest("");
    desk.write("class.csv", "name,login\nAnn A,ann\n");
    set_assignment(
        &desk,
        -1,
        "languages: [c]\nflags: {c: [-Wall, -Werror]}\nbanned: [qsort]",
    );
    let server = Server::with(&desk, &["week.yaml"]);
    let ann = log_in(&desk, &server, "ann");
    ann.get("/problems/A").says("heaps</h1>").says("qsort");
    ann.submit("A", RIGHT).is(422).says("Choose one of: c.");
    let globals = "char first; int order(const void *a, const void *b) { return 0; }";
    for (body, cause) in [
        ("int unused;", "unused"),
        ("qsort(&first, 1, 1, order);", "qsort"),
    ] {
        let source = format!("#include <stdlib.h>\n{globals}\nint main(void) {{ {body} }}\n");
        let request = json!({ "problem": "A", "language": "c", "source": source });
        let result = ann.result(&ann.post("/api/submissions", request).ok()["id"]);
        assert_eq!(result["verdict"], "CE");
        let message = result["message"].as_str().unwrap();
        assert!(message.contains(cause), "{message}");
        assert_eq!(message.contains("-Werror"), cause == "unused", "{message}");
    }
}

#[test]
fn an_assignment_needs_a_roster_whose_logins_differ() {
    let desk = server::contest("");
    let serve = || desk.cairn(&["serve", "week.yaml", "--port", "0"]);
    desk.write(
        "week.yaml",
        "due: 2030-03-01 20:00 UTC\nproblems: [pebbles]\n",
    );
    serve().exits(2).says("no `roster`");
    set_assignment(&desk, 0, "");
    desk.write("class.csv", "name,login\nAnn A,ann\nAnn B,ANN\n");
    serve().exits(2).says("class.csv:2").says("two accounts");
}
