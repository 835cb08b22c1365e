//! Accounts from a file, and what judges may do.

use serde_json::json;

use super::server::{CODE, PASSWORD, RIGHT, Server, contest, contest_of_teams};

#[test]
fn the_accounts_follow_their_file_from_one_start_to_the_next() {
    let desk = contest("accounts: teams.csv");
    desk.write(
        "contest.yaml",
        desk.read("contest.yaml").replace("join_code", "#"),
    );
    let head = "Spring round;;\r\n\r\nTEAM NAME;School;Division;Shirt\r\n";
    desk.write(
        "teams.csv",
        format!("{head}Émus; Plains High ;Juniors;M\r\n;;\r\n=Voles;;juniors;L\r\n"),
    );
    let server = Server::start(&desk);
    assert!(desk.read("log").contains("does not use the column `Shirt`"));
    let organiser = server.organiser();
    let rows = &organiser.get("/api/scoreboard").ok()["rows"];
    assert_eq!([&rows[0]["category"], &rows[1]["category"]], ["Juniors"; 2]);
    assert_eq!(
        [&rows[1]["name"], &rows[1]["affiliation"]],
        ["Émus", "Plains High"]
    );
    let enter = |server: &Server, route, name: &str, password: &str| {
        let credentials = json!({ "name": name, "password": password, "code": CODE });
        server.stranger().post(route, credentials)
    };
    enter(&server, "/api/join", "Wren", PASSWORD).is(403);
    let issued = |row: usize| {
        let list = desk.read("contest-data/accounts.csv");
        list.lines()
            .nth(row)
            .unwrap()
            .split(',')
            .nth(2)
            .unwrap()
            .to_owned()
    };
    let first = issued(1);
    enter(&server, "/api/login", "émus", &first).ok();
    let reset = organiser
        .post("/api/organiser/contestants/2/password", json!({}))
        .ok();
    assert_eq!(reset["password"], issued(1));
    organiser
        .get("/organiser/passwords")
        .says(&issued(1))
        .says(&issued(2))
        .hides(&[&first]);

    drop(server);
    desk.write("teams.csv", "login,name\némus,The Émus\nwren,Wrens\n");
    let server = Server::start(&desk);
    assert!(desk.read("log").contains("`=voles` is no longer in"));
    assert_eq!(
        server.organiser().standings(),
        ["1 The Émus 0", "1 Wrens 0"]
    );
    enter(&server, "/api/login", "émus", &issued(1)).ok();
    enter(&server, "/api/login", "wren", &issued(3)).ok();

    drop(server);
    desk.write("teams.csv", "name\n=Voles\n");
    assert_eq!(Server::start(&desk).organiser().standings(), ["1 =Voles 0"]);
}

#[test]
fn a_faulty_accounts_file_is_refused_with_its_line_and_cause() {
    let desk = contest_of_teams("");
    Server::start(&desk).join("Wren");
    for (table, line, words) in [
        ("name\nVoles\nVOLES\n", 3, "line 2 has it too"),
        ("name,role\nVoles,coach\n", 2, "`coach` is not a role"),
        ("name,password\nVoles,short\n", 2, "from 8 to 200"),
        ("name,school\n,Plains High\n", 2, "no name or login"),
        ("name\nVo\u{202e}les\n", 2, "invisible"),
        ("login\nOrganiser\n", 2, "cairn's own"),
        ("login,role\nwren,judge\n", 2, "already joined as `wren`"),
    ] {
        desk.write("teams.csv", table);
        let refusal = desk.cairn(&["serve", "--port", "0", "contest.yaml"]);
        refusal
            .exits(2)
            .says(&format!("teams.csv:{line}"))
            .says(words);
    }
}

#[test]
fn a_judge_answers_and_rejudges_but_leaves_the_clock_and_the_accounts_alone() {
    let desk = contest_of_teams("");
    let server = Server::start(&desk);
    let [organiser, otter, owl] = ["organiser", "otter", "owl"].map(|it| server.log_in(it));
    let namesake = json!({ "name": "otters", "password": PASSWORD, "code": CODE });
    server.stranger().post("/api/join", namesake).is(409);
    organiser.clock("start");
    otter.solve("A", RIGHT);
    owl.solve("A", RIGHT);
    assert_eq!(owl.standings(), ["1 Otters 1", "2 <b>Herons</b> 0"]);
    owl.get("/api/submissions/1/source").ok();
    owl.get("/api/scoreboard?unfrozen=true").ok();
    owl.post("/api/organiser/rejudges", json!({})).ok();
    owl.get("/organiser")
        .is(200)
        .hides(&["End now", "New password"]);
    for route in ["/api/organiser/backup", "/organiser/passwords"] {
        owl.get(route).is(403);
        otter.get(route).is(403);
    }
    for (route, body) in [
        ("clock", json!({ "action": "end" })),
        ("reveal", json!({})),
        ("joining", json!({ "open": false })),
        ("contestants/2/password", json!({})),
        ("contestants/2/suspension", json!({ "suspended": true })),
    ] {
        owl.post(&format!("/api/organiser/{route}"), body).is(403);
    }

    // Both have the question open, and the judge is quicker.
    otter
        .post("/api/clarifications", json!({ "text": "Empty heaps?" }))
        .ok();
    let seen = &owl.get("/api/clarifications").ok()["clarifications"][0]["at"];
    let route = "/api/clarifications/1/answer";
    owl.post(route, json!({ "text": "Never.", "seen": seen }))
        .ok();
    organiser
        .post(route, json!({ "text": "Often.", "seen": seen }))
        .is(409)
        .says("Never.");
    organiser.get("/api/clarifications").says("Judge Owl");
    otter
        .get("/api/clarifications")
        .says("Never.")
        .hides(&["Owl"]);
    otter
        .post("/api/clarifications/1/withdraw", json!({}))
        .is(403);
    owl.post("/api/clarifications/1/withdraw", json!({})).ok();
    otter.get("/api/clarifications").hides(&["Never."]);

    let suspension = json!({ "suspended": true });
    organiser
        .post("/api/organiser/contestants/4/suspension", suspension)
        .ok();
    owl.get("/api/submissions/1/source").is(403);
}
