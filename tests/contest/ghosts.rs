//! The teams of a past contest on a personal clock's scoreboard.

use serde_json::{Value, json};

use super::server::{RIGHT, Server, contest};

/// Made-up standings. Swifts solve A at once; the rest comes later.
pub fn ranklist() -> Value {
    let at = |result: &str, minute: i32| json!({ "result": result, "time": [minute * 60, "s"] });
    json!({
        "contest": { "duration": [2, "h"] },
        "problems": [{ "alias": "B" }, { "alias": "A" }, { "alias": "C" }],
        "sorter": { "algorithm": "ICPC", "config": { "penalty": [20, "min"] } },
        "rows": [
            {
                "user": { "name": { "fallback": "<i>Swifts</i>" }, "organization": "Cliff Academy" },
                "statuses": [
                    { "solutions": [at("WA", -10), at("CE", 11), at("FB", 30), at("WA", 31)] },
                    { "solutions": [at("FB", 0)] },
                    { "solutions": [at("FB", 5)] },
                ],
            },
            {
                "user": { "name": "Moles", "official": false },
                "statuses": [{ "result": "RJ", "tries": 2 }, { "result": "AC", "tries": 3, "time": [1, "h"] }],
            },
        ],
    })
}

#[test]
fn ghosts_appear_as_the_viewers_clock_reaches_their_tries() {
    let desk = contest("clock: personal\nghosts: past.srk.json");
    desk.write("past.srk.json", ranklist().to_string());
    let server = Server::start(&desk);
    let log = desk.read("log");
    assert!(
        log.contains("don't count: C") && log.contains("lacks the times"),
        "{log}"
    );
    let otter = server.join("Otter");
    assert_eq!(
        otter.standings(),
        ["1 <i>Swifts</i> 0", "1 Moles 0", "1 Otter 0"]
    );
    otter.post("/api/start", json!({})).ok();
    assert_eq!(otter.standings()[0], "1 <i>Swifts</i> 1");
    otter.solve("A", RIGHT);
    otter.solve("B", RIGHT);
    assert_eq!(
        otter.standings(),
        ["1 Otter 2", "2 <i>Swifts</i> 1", "3 Moles 0"]
    );

    let organiser = server.organiser();
    let rows = &organiser.get("/api/scoreboard").ok()["rows"];
    let facts = |row: &Value| {
        json!([
            row["ghost"],
            row["penalty"],
            row["cells"][1]["tries"],
            row["category"]
        ])
    };
    assert_eq!(facts(&rows[1]), json!([true, 50, 2, null]));
    assert_eq!(facts(&rows[2]), json!([true, 100, 2, "Unofficial"]));
    organiser.get("/clics/contests").is(404);
}

#[test]
fn standings_that_cannot_be_replayed_are_refused_with_the_cause() {
    let good = ranklist().to_string();
    for (rules, standings, words) in [
        ("", good.clone(), "add `clock: personal`"),
        (
            "clock: personal",
            good.replace("ICPC", "score"),
            "ranked by points",
        ),
        (
            "clock: personal",
            good.replace("alias\":\"", "alias\":\"P"),
            "PB, PA, PC",
        ),
        (
            "clock: personal",
            good.replace("[1800,", "[1e300,"),
            "Swifts</i>` has the time",
        ),
        ("clock: personal", good[..200].into(), "line 1 column 200"),
        (
            "clock: personal",
            "rank,name\n1,Moles\n".into(),
            "Standard Ranklist",
        ),
    ] {
        let desk = contest(&format!("ghosts: past.json\n{rules}"));
        desk.write("past.json", standings);
        desk.cairn(&["serve", "--port", "0", "contest.yaml"])
            .exits(2)
            .says(words);
    }
}
