//! Every route of the API, as a stranger, a contestant and the organiser.

use serde_json::json;

use super::contest::{Running, add_answer, desk, get, post, snapshot, solve, submit};
use super::problems::{RIGHT, WRONG};
use super::snapshot::{as_set, by_field, parse_csv};
use crate::contest::server::{CODE, PASSWORD, Server};

const READING: &str = "/api/health /api/contest /api/languages /api/problems /api/problems/a
    /api/problems/Z /api/problems/A/attachments/tool.txt /api/problems/A/attachments/absent
    /api/problems/A/statement/0 /api/problems/A/statement/9 /api/problems/A/editorial/0
    /api/problems/A/starter?language=python /api/problems/A/starter
    /api/submissions /api/submissions?problem=B&user=2&before=4 /api/submissions/1
    /api/submissions/3 /api/submissions/4 /api/submissions/99 /api/submissions/1/source
    /api/scoreboard /api/scoreboard?unfrozen=true /api/clarifications /api/organiser
    /api/organiser/rejudges/9 /api/organiser/results.csv /api/organiser/backup /api/absent";

#[test]
fn each_caller_reads_what_they_may() {
    let contest = Running::start("");
    for (who, person) in [
        ("stranger", &contest.server.stranger()),
        ("contestant", &contest.contestant),
        ("organiser", &contest.organiser),
    ] {
        let mut snapshot = snapshot().masking("body.source body.judging");
        get(&mut snapshot, who, person, READING);
        snapshot.check(&format!("api_{who}"));
    }
}

#[test]
fn people_join_log_in_and_log_out() {
    let (desk, mut snapshot) = (desk(""), snapshot());
    let server = Server::start(&desk);
    let stranger = server.stranger();
    for (case, route, name, password, code) in [
        ("new", "/api/join", "Otter", PASSWORD, CODE),
        ("taken", "/api/join", "Otter", PASSWORD, CODE),
        ("wrong_code", "/api/join", "Heron", PASSWORD, "wrong"),
        ("no_name", "/api/join", "", PASSWORD, CODE),
        ("known", "/api/login", "Otter", PASSWORD, ""),
        ("wrong_password", "/api/login", "Otter", "wrong", ""),
    ] {
        let body = json!({ "name": name, "password": password, "code": code });
        post(&mut snapshot, case, &stranger, route, body);
    }
    post(&mut snapshot, "empty", &stranger, "/api/login", json!({}));
    for (case, header) in [
        ("not_json", ("content-type", "text/plain")),
        ("foreign_origin", ("origin", "http://other.example")),
        ("foreign_host", ("host", "other.example")),
    ] {
        let answer = stranger.send("/api/logout", Some(json!({})), &[header]);
        add_answer(&mut snapshot, case, &answer);
    }
    let early = server.join("Heron");
    get(&mut snapshot, "early", &early, "/api/contest /api/problems");
    post(&mut snapshot, "early", &early, "/api/start", json!({}));
    post(&mut snapshot, "early", &early, "/api/logout", json!({}));
    get(&mut snapshot, "logged_out", &early, "/api/problems");
    snapshot.check("api_accounts");
}

#[test]
fn contestants_start_submit_and_ask() {
    let rules = "clock: personal\nscoring: ioi\nlimits: {source_kib: 1}";
    let (desk, mut snapshot) = (desk(rules), snapshot());
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    get(&mut snapshot, "ready", &otter, "/api/contest");
    post(&mut snapshot, "ready", &otter, "/api/start", json!({}));

    // Sent again once it is judged, since the first reply races with the judge.
    let route = "/api/submissions";
    let draft = json!({
        "problem": "A", "file_name": "a.sh", "source": RIGHT, "key": "once",
        "extra_files": [{ "name": "notes.txt", "text": "Twice.\n" }],
    });
    otter.result(&otter.post(route, draft.clone()).ok()["id"]);
    post(&mut snapshot, "retried", &otter, route, draft.clone());
    post(&mut snapshot, "stranger", &server.stranger(), route, draft);
    add_answer(&mut snapshot, "no_problem", &submit(&otter, "Z", RIGHT));
    let large = submit(&otter, "A", &"#".repeat(2000));
    add_answer(&mut snapshot, "too_large", &large);
    let routes = "/api/scoreboard /api/submissions/1/source";
    get(&mut snapshot, "judged", &otter, routes);
    let heron = server.join("Heron");
    get(&mut snapshot, "other", &heron, "/api/submissions/1");

    for case in ["first", "second", "third", "too_fast"] {
        let question = json!({ "text": "Why?" });
        post(&mut snapshot, case, &otter, "/api/clarifications", question);
    }
    snapshot.check("api_submitting");
}

#[test]
fn the_organiser_runs_the_contest() {
    let (contest, mut snapshot) = (Running::start("open_tests: true"), snapshot());
    let (organiser, otter) = (&contest.organiser, &contest.contestant);
    let stranger = contest.server.stranger();
    for (route, body) in [
        (
            "clarifications/1/answer",
            json!({ "text": "Yes.", "public": true }),
        ),
        (
            "organiser/clock",
            json!({ "action": "extend", "minutes": 5 }),
        ),
        ("organiser/joining", json!({ "open": false })),
        ("organiser/reveal", json!({})),
        (
            "organiser/contestants/2/suspension",
            json!({ "suspended": false }),
        ),
        ("organiser/contestants/9/password", json!({})),
        ("organiser/rejudges/9/apply", json!({})),
        ("organiser/rejudges/9/discard", json!({})),
    ] {
        let route = format!("/api/{route}");
        post(&mut snapshot, "stranger", &stranger, &route, body.clone());
        post(&mut snapshot, "contestant", otter, &route, body.clone());
        post(&mut snapshot, "organiser", organiser, &route, body);
    }
    let (route, news) = (
        "/api/clarifications",
        json!({ "text": "Five more minutes." }),
    );
    post(&mut snapshot, "organiser", organiser, route, news);
    get(&mut snapshot, "answered", otter, route);

    organiser.clock("freeze");
    solve(otter, "B", RIGHT);
    get(
        &mut snapshot,
        "frozen",
        otter,
        "/api/contest /api/scoreboard",
    );
    organiser.clock("end");
    let route = "/api/organiser/reveal";
    post(&mut snapshot, "ended", organiser, route, json!({}));
    solve(otter, "B", WRONG);
    let routes =
        "/api/scoreboard /api/submissions/1 /api/submissions/6 /api/problems/A/editorial/0";
    get(&mut snapshot, "ended", otter, routes);
    let standings = organiser.get("/api/organiser/results.csv");
    snapshot.add("standings", &parse_csv(&standings.text)["columns"]);

    let route = "/api/organiser/contestants/2/password";
    post(&mut snapshot, "organiser", organiser, route, json!({}));
    snapshot.check("api_organising");
}

#[test]
fn a_rejudge_is_previewed_then_discarded_or_applied() {
    let (contest, mut snapshot) = (Running::start(""), snapshot());
    let organiser = &contest.organiser;
    contest.desk.write("scored/data/secret/small/1.ans", "7\n");
    snapshot.add("preview", &contest.rejudge());
    for (who, person) in [("contestant", &contest.contestant), ("second", organiser)] {
        post(
            &mut snapshot,
            who,
            person,
            "/api/organiser/rejudges",
            json!({}),
        );
    }
    let route = "/api/organiser/rejudges/1/discard";
    post(&mut snapshot, "organiser", organiser, route, json!({}));
    contest.rejudge();
    let route = "/api/organiser/rejudges/2/apply";
    post(&mut snapshot, "organiser", organiser, route, json!({}));
    let dashboard = organiser.get("/api/organiser").ok();
    snapshot.add("rejudges", &dashboard["rejudges"]);
    snapshot.check("api_rejudging");
}

#[test]
fn practice_needs_no_account() {
    let (desk, mut snapshot) = (desk(""), snapshot());
    let server = Server::with(&desk, &[]);
    let visitor = server.stranger();
    let routes = "/api/contest /api/submissions /api/scoreboard /api/organiser /";
    get(&mut snapshot, "visitor", &visitor, routes);
    let problems = by_field(&visitor.get("/api/problems").ok()["problems"], "label");
    let mut problem = problems["a-plus-b"].clone();
    problem["tags"] = as_set(&problem["tags"]);
    snapshot.add("listed", &problem);
    snapshot.check("api_practice");
}
