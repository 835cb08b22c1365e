//! The kinds of contest, and the organiser's tools.

use serde_json::{Value, json};

use super::server::{CODE, HIDDEN, LEAKY, PASSWORD, RIGHT, Server, contest};

#[test]
fn ioi_scoring_adds_the_best_of_each_subtask_and_the_csv_keeps_names_as_text() {
    let desk = contest("scoring: ioi");
    let server = Server::start(&desk);
    let (organiser, otter, _) = (
        server.organiser(),
        server.join("Otter"),
        server.join("=1+1, \"é\""),
    );
    organiser.clock("start");
    let only = |answer: &str| format!("print(3 if input() == '1 2' else {answer})\n");
    assert_eq!(otter.solve("B", &only("4"))["score"], 30.0);
    assert_eq!(otter.solve("B", &only(HIDDEN))["score"], 70.0);
    assert_eq!(otter.standings()[0], "1 Otter 100");
    assert_eq!(
        organiser.get("/api/organiser/results.csv").text,
        "\u{feff}rank,name,score,A score,A tries,B score,B tries,pending\n\
         1,Otter,100,0,0,100,2,0\n2,\"'=1+1, \"\"é\"\"\",0,0,0,0,0,0\n"
    );
}

#[test]
fn a_contest_keeps_the_times_in_its_file_and_upsolving_does_not_count() {
    let desk = contest("start: 2001-01-01 10:00Z\nopen_tests: true");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    assert_eq!(otter.get("/api/contest").ok()["phase"], "ended");
    assert_eq!(otter.solve("A", RIGHT)["contest_ms"], Value::Null);
    assert_eq!(otter.standings(), ["1 Otter 0"]);
    assert_eq!(
        otter.solve("A", LEAKY)["tests"][1]["name"],
        "secret/telling-name"
    );
    otter.get("/problems/A").says("The trick");

    let desk = contest("start: 2001-01-01 10:00Z\nupsolving: false");
    let server = Server::start(&desk);
    server.join("Otter").submit("A", RIGHT).is(403).says("over");

    let desk = contest("start: 2999-01-01 10:00");
    let server = Server::start(&desk);
    server.join("Otter").get("/api/problems").is(403);
}

#[test]
fn a_personal_clock_starts_when_its_owner_says_and_shows_rivals_at_the_same_moment() {
    let desk = contest("clock: personal");
    let server = Server::start(&desk);
    let (otter, heron) = (server.join("Otter"), server.join("Heron"));
    otter
        .get("/api/problems/A")
        .is(403)
        .says("Start your clock");
    otter.post("/api/start", json!({})).ok();
    otter.post("/api/start", json!({})).is(409);
    // A solve at 0 ms would show at once on any clock.
    otter.wait("/api/scoreboard", |board| {
        board["elapsed_ms"].as_i64() > Some(1000)
    });
    let solved_at = otter.solve("A", RIGHT)["contest_ms"].as_i64().unwrap();
    heron.get("/api/problems/A").is(403);
    assert_eq!(heron.standings(), ["1 Heron 0", "1 Otter 0"]);
    heron.post("/api/start", json!({})).ok();
    let board = heron.wait("/api/scoreboard", |board| board["rows"][0]["score"] == 1.0);
    assert!(
        board["elapsed_ms"].as_i64().unwrap() >= solved_at,
        "{board}"
    );
}

#[test]
fn the_organiser_manages_accounts_and_answers_questions() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter, heron) = (
        server.organiser(),
        server.join("Otter"),
        server.join("Heron"),
    );
    let enter = |route, name, password, code| {
        server.stranger().post(
            route,
            json!({ "name": name, "password": password, "code": code }),
        )
    };
    enter("/api/join", "Vole", PASSWORD, "fir-cone").is(401);
    enter("/api/join", "Vole", "short", CODE).is(422);
    enter("/api/join", "Vo\u{202e}le", PASSWORD, CODE).is(422);
    enter("/api/join", "Vole", PASSWORD, " PINE CONE ").ok();
    organiser
        .post("/api/organiser/joining", json!({ "open": false }))
        .ok();
    enter("/api/join", "Wren", PASSWORD, CODE).is(403);

    organiser.clock("start");
    otter
        .post(
            "/api/clarifications",
            json!({ "problem": "a", "text": "May a heap be empty?" }),
        )
        .ok();
    assert_eq!(organiser.get("/api/contest").ok()["open_questions"], 1);
    organiser
        .post(
            "/api/clarifications/1/answer",
            json!({ "text": "Yes.", "public": true }),
        )
        .ok();
    heron
        .get("/api/clarifications")
        .says("May a heap")
        .says("Yes.")
        .hides(&["Otter"]);

    let password = organiser
        .post("/api/organiser/contestants/2/password", json!({}))
        .ok();
    otter.get("/api/problems").is(401);
    enter(
        "/api/login",
        "otter",
        password["password"].as_str().unwrap(),
        "",
    )
    .ok();
    organiser
        .post(
            "/api/organiser/contestants/3/suspension",
            json!({ "suspended": true }),
        )
        .ok();
    heron.submit("A", RIGHT).is(403).says("suspended");
    assert_eq!(organiser.standings(), ["1 Otter 0", "1 Vole 0"]);
    organiser.post("/api/logout", json!({})).ok();
    organiser.get("/api/organiser").is(401);
}

#[test]
fn a_backup_of_a_running_server_can_be_served_and_holds_no_password_or_token() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.clock("start");
    otter.solve("A", RIGHT);
    organiser
        .get("/api/organiser/backup")
        .says("SQLite format 3")
        .says("$argon2id$")
        .hides(&[PASSWORD, &otter.token]);
    desk.write("restored/note", "");
    let back_up = || desk.cairn(&["serve", "contest.yaml", "--backup", "restored/cairn.sqlite"]);
    back_up().exits(0);
    back_up().exits(2).says("does not exist yet");
    let restored = Server::with(&desk, &["contest.yaml", "--data", "restored"]);
    assert_eq!(restored.organiser().standings(), ["1 Otter 1"]);
}

#[test]
fn a_contest_that_cannot_run_is_refused_before_it_listens() {
    let desk = contest("");
    let serve = |args: &[&str]| desk.cairn(&[&["serve", "--port", "0"], args].concat());
    for (text, words) in [
        ("duration: 1h\nfreez: 1m\nproblems: [pebbles]", "bad.yaml:2"),
        ("duration: 1h\nproblems: [pebles]", "no problem `pebles`"),
        (
            "duration: 1h\nlanguages: [pyton]\nproblems: [pebbles]",
            "did you mean `python`",
        ),
        ("version: 9", "version 9"),
    ] {
        desk.write("bad.yaml", text);
        serve(&["bad.yaml"])
            .exits(2)
            .says(words)
            .never_says("http://");
    }
    serve(&["pebbles"]).exits(2).says("not a contest file");
    serve(&["--allow-host", "judge.example"])
        .exits(2)
        .says("this machine only");
    desk.write(
        "damaged/cairn.sqlite",
        "not a database, but somebody's notes",
    );
    serve(&["contest.yaml", "--data", "damaged"])
        .exits(2)
        .says("put a backup in its place");
    assert_eq!(
        desk.read("damaged/cairn.sqlite"),
        "not a database, but somebody's notes"
    );
}

#[test]
fn generated_tests_come_from_the_contests_private_seed() {
    let desk = contest("");
    // Wrong only on inputs that look random.
    let shy = "a = list(map(int, input().split()))\nprint(sum(a) + (len({x - y for x, y in zip(a, a[1:])}) > 20))\n";
    desk.write("pebbles/generators/input.spec", "a[30]: 0..1e6\n")
        .write("shy.py", shy);
    desk.write("pebbles/submissions/accepted/sum.py", RIGHT);
    let failing_input = |result: &Value| {
        let last = result["tests"].as_array().unwrap().last().unwrap();
        last["failure"]["input"]["text"]
            .as_str()
            .unwrap_or_else(|| panic!("{result}"))
            .to_owned()
    };
    let server = Server::start(&desk);
    let organiser = server.organiser();
    let in_contest = failing_input(&organiser.solve("A", shy));
    let dashboard = organiser.get("/api/organiser").ok();
    let judge =
        |more: &[&str]| failing_input(&desk.expect("WA", &[&["pebbles", "shy.py"], more].concat()));
    assert_eq!(
        judge(&["--seed", dashboard["seed"].as_str().unwrap()]),
        in_contest
    );
    assert_ne!(judge(&[]), in_contest);
}
