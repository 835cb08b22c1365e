//! Outages, added minutes, and the steps after the end.

use serde_json::json;

use super::server::{Answer, LEAKY, Person, RIGHT, Server, contest};
use crate::common::{Desk, Reply};

fn add_minutes(organiser: &Person, minutes: u32) -> Answer {
    organiser.post(
        "/api/organiser/clock",
        json!({ "action": "extend", "minutes": minutes }),
    )
}

/// Moves the contest of a stopped server three hours into the past.
pub fn let_hours_pass(desk: &Desk) {
    let script = r#"
import sqlite3
sqlite3.connect("contest-data/cairn.sqlite").executescript("""
    UPDATE settings SET value = value - 10800000 WHERE name = 'last alive';
    UPDATE settings SET value = json_set(value, '$.start', json_extract(value, '$.start') - 10800000)
        WHERE name = 'clock';
""")
"#;
    Reply::of(desk.program("python3").args(["-c", script])).exits(0);
}

#[test]
fn a_contest_whose_end_fell_in_an_outage_stays_closed_until_it_is_resumed() {
    let desk = contest("open_tests: true");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    drop(server);
    let_hours_pass(&desk);

    drop(Server::start(&desk));
    let server = Server::start(&desk);
    let organiser = server.organiser();
    let otter = Person {
        url: server.url.clone(),
        ..otter
    };
    assert_eq!(otter.get("/api/contest").ok()["interrupted"], true);
    assert!(desk.read("log").contains("the server was down at the end"));
    otter.get("/api/problems/A").hides(&["The trick"]);
    otter.get("/scoreboard").hides(&["Final standings"]);
    otter.submit("A", LEAKY).is(403).says("down at the end");

    add_minutes(&organiser, 30).ok();
    let overview = otter.get("/api/contest").ok();
    let left = overview["start"].as_i64().unwrap() + overview["duration_ms"].as_i64().unwrap()
        - overview["now"].as_i64().unwrap();
    assert!((25 * 60_000..=30 * 60_000).contains(&left), "{overview}");
    otter.solve("A", RIGHT);
    assert_eq!(otter.standings(), ["1 Otter 1"]);

    // An end that the server saw is the end.
    organiser.clock("end");
    drop(server);
    let server = Server::start(&desk);
    add_minutes(&server.organiser(), 30).is(409);
}

#[test]
fn added_minutes_can_be_taken_back_and_a_reveal_waits_for_the_verdicts() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    let clock = |action| organiser.post("/api/organiser/clock", json!({ "action": action }));
    let minutes = || {
        otter.get("/api/contest").ok()["duration_ms"]
            .as_i64()
            .unwrap()
            / 60_000
    };
    organiser.clock("start");
    add_minutes(&organiser, 250).ok();
    assert_eq!(minutes(), 370);
    clock("undo").ok();
    clock("undo").is(409);
    assert_eq!(minutes(), 120);

    // These outlast the test, which does not wait for them.
    organiser.clock("freeze");
    for _ in 0..5 {
        otter.submit("A", "import time\ntime.sleep(600)\n").ok();
    }
    clock("finalise").is(409).says("still running");
    organiser.clock("end");
    organiser
        .post("/api/organiser/reveal", json!({ "all": true }))
        .is(409)
        .says("still being judged");
    clock("finalise").is(409);
}
