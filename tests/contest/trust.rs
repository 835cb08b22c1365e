//! What a contestant must not see or do, and what a crash must not lose.

use serde_json::{Value, json};

use super::server::{CODE, HIDDEN, LEAKY, PASSWORD, Person, RIGHT, Server, contest};

/// Every route that reads, as a page and in the API.
fn everything(person: &Person) -> impl Iterator<Item = super::server::Answer> {
    let both = [
        "/problems/A",
        "/problems/a?from=1",
        "/problems/B",
        "/submissions",
        "/submissions?user=2",
        "/submissions?problem=A",
        "/submissions/1",
        "/submissions/2",
        "/scoreboard",
        "/scoreboard?unfrozen=true",
        "/clarifications",
        "/organiser",
        "/organiser/rejudges/1",
    ];
    let api = [
        "/contest",
        "/languages",
        "/problems",
        "/problems/A/statement/0",
        "/problems/A/statement/1",
        "/problems/A/editorial/0",
        "/problems/A/attachments/tool.py",
        "/problems/A/attachments/..%2Fdata%2Fsecret%2Ftelling-name.in",
        "/problems/A/starter?language=python",
        "/submissions/1/source",
        "/organiser/results.csv",
        "/organiser/backup",
    ];
    let pages = both.into_iter().chain(["/"]).map(String::from);
    pages
        .chain(
            both.into_iter()
                .chain(api)
                .map(|route| format!("/api{route}")),
        )
        .map(|route| person.get(&route))
}

#[test]
fn no_route_shows_a_problem_before_the_start_or_to_a_stranger() {
    let desk = contest("public_scoreboard: true");
    let server = Server::start(&desk);
    let (organiser, otter) = (server.organiser(), server.join("Otter"));
    organiser.solve("A", RIGHT);
    organiser
        .post(
            "/api/clarifications",
            json!({ "problem": "A", "text": "Pebbles are never negative." }),
        )
        .ok();
    let secrets = [
        "Pebbles",
        "pebbles",
        "Boulders",
        "testing tool",
        "M5 35",
        "input()",
    ];
    everything(&otter).for_each(|answer| _ = answer.hides(&secrets));
    assert_eq!(otter.get("/api/scoreboard").ok()["problems"], json!([]));
    otter.submit("A", RIGHT).is(403).says("not started");

    organiser.clock("start");
    everything(&server.stranger()).for_each(|answer| _ = answer.hides(&secrets));
    for secret in &secrets[..5] {
        assert!(
            everything(&otter).any(|answer| answer.text.contains(secret)),
            "{secret} never shows"
        );
    }
    assert_eq!(server.stranger().standings(), ["1 Otter 0"]);
}

#[test]
fn no_route_shows_a_hidden_test_or_anothers_code_or_question() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (organiser, otter, heron) = (
        server.organiser(),
        server.join("Otter"),
        server.join("Heron"),
    );
    organiser.clock("start");
    let result = otter.solve("A", LEAKY);
    otter.solve("B", LEAKY);
    otter
        .post("/api/clarifications", json!({ "text": "A private worry" }))
        .ok();
    organiser
        .post(
            "/api/clarifications/1/answer",
            json!({ "text": "A private comfort" }),
        )
        .ok();
    organiser.post("/api/organiser/rejudges", json!({})).ok();
    assert_eq!(
        result["tests"][1],
        json!({ "number": 2, "verdict": "WA", "sample": false })
    );
    assert_eq!(result["tests"][0]["name"], "sample/1");
    organiser
        .get("/submissions/1")
        .says(HIDDEN)
        .says("telling-name");

    let folder = desk.path("");
    let secrets = [
        HIDDEN,
        "telling-name",
        "The trick",
        "argon2",
        CODE,
        folder.to_str().unwrap(),
    ];
    for _ in ["during", "after"] {
        everything(&otter).for_each(|answer| _ = answer.hides(&secrets));
        everything(&heron)
            .for_each(|answer| _ = answer.hides(&secrets).hides(&["sys.stderr", "A private"]));
        organiser.post("/api/organiser/clock", json!({ "action": "end" }));
    }
    assert_eq!(
        heron.get("/api/submissions/1").is(404).text,
        heron.get("/api/submissions/9").text.replace('9', "1")
    );
}

#[test]
fn a_frozen_result_reaches_only_its_author_until_it_is_revealed() {
    let seen_by_a_rival = |source| {
        let desk = contest("");
        let server = Server::start(&desk);
        let (organiser, otter, heron) = (
            server.organiser(),
            server.join("Otter"),
            server.join("Heron"),
        );
        organiser.clock("start");
        organiser.clock("freeze");
        assert_eq!(otter.solve("A", source)["verdict"] == "AC", source == RIGHT);
        otter.solve("A", "syntax error");
        organiser.post("/api/organiser/reveal", json!({})).is(409);
        organiser
            .post(
                "/api/organiser/clock",
                json!({ "action": "extend", "minutes": 600 }),
            )
            .ok();
        organiser.clock("end");
        let mut board = heron.get("/api/scoreboard").ok();
        board["elapsed_ms"].take();
        let seen = (
            board,
            heron.get("/api/problems").ok(),
            organiser.standings(),
        );
        heron.get("/api/scoreboard?unfrozen=true").is(403);
        organiser.post("/api/organiser/reveal", json!({})).ok();
        (seen, heron.standings())
    };
    let (right, wrong) = (seen_by_a_rival(RIGHT), seen_by_a_rival(LEAKY));
    assert_eq!(right.0, wrong.0);
    assert_eq!(
        [right.1, wrong.1],
        [["1 Otter 1", "2 Heron 0"], ["1 Heron 0", "1 Otter 0"]]
    );
}

#[test]
fn only_the_organiser_may_use_the_controls() {
    let desk = contest("");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    for (route, body) in [
        ("/api/organiser/clock", json!({ "action": "start" })),
        ("/api/organiser/reveal", json!({ "all": true })),
        ("/api/organiser/joining", json!({ "open": false })),
        (
            "/api/organiser/contestants/2/suspension",
            json!({ "suspended": true }),
        ),
        ("/api/organiser/contestants/2/password", json!({})),
        ("/api/organiser/rejudges", json!({})),
        ("/api/organiser/rejudges/1/apply", json!({})),
        ("/api/organiser/rejudges/1/discard", json!({})),
        ("/api/clarifications/1/answer", json!({ "text": "yes" })),
    ] {
        otter.post(route, body.clone()).is(403);
        server.stranger().post(route, body).is(401);
    }
    for name in ["Organiser", " OTTER ", "ｏｔｔｅｒ"] {
        server
            .stranger()
            .post(
                "/api/join",
                json!({ "name": name, "password": PASSWORD, "code": CODE }),
            )
            .is(409);
    }
}

#[test]
fn other_sites_and_foreign_hosts_are_refused() {
    let desk = contest("");
    let server = Server::with(&desk, &["contest.yaml", "--allow-host", "judge.example"]);
    let organiser = server.organiser();
    let start = |headers: &[_]| {
        organiser.send(
            "/api/organiser/clock",
            Some(json!({ "action": "start" })),
            headers,
        )
    };
    for header in [
        ("origin", "http://other.example"),
        ("origin", "http://127.0.0.1:1"),
        ("origin", "null"),
        ("sec-fetch-site", "same-site"),
        ("host", "other.example"),
    ] {
        start(&[header]).is(403).says("\"error\"");
        organiser.send("/api/organiser", None, &[header]).is(403);
    }
    start(&[("content-type", "text/plain")]).is(415);
    start(&[("content-type", "application/x-www-form-urlencoded")]).is(415);
    organiser
        .send("/", None, &[("host", "other.example")])
        .is(403)
        .says("--allow-host");
    let linked = organiser.send("/", None, &[("sec-fetch-site", "cross-site")]);
    assert!(
        linked.is(200).headers["content-security-policy"]
            .to_str()
            .unwrap()
            .starts_with("default-src 'none'")
    );
    start(&[
        ("host", "judge.example"),
        ("origin", "https://judge.example"),
    ])
    .ok();
}

#[test]
fn sizes_and_rates_are_limited_for_each_contestant_alone() {
    let desk = contest("limits: {source_kib: 1, submissions_per_minute: 2}");
    let server = Server::start(&desk);
    let (otter, heron) = (server.join("Otter"), server.join("Heron"));
    server.organiser().clock("start");
    otter
        .submit("A", &"#".repeat(1025))
        .is(413)
        .says("limit of 1 KiB");
    otter.submit("A", " \n").is(422).says("empty");
    otter.submit("Z", RIGHT).is(404).says("There are A, B");
    let draft = |more: Value| {
        let mut draft = json!({ "problem": "A", "source": RIGHT });
        draft
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        otter.post("/api/submissions", draft)
    };
    draft(json!({ "language": "rust" }))
        .is(422)
        .says("Choose one of: c, python");
    draft(json!({ "file_name": "../a.py" })).is(422);
    draft(json!({ "source": 7 })).is(422).says("\"error\"");
    draft(json!({ "file_name": "A.PY" })).ok();
    otter.submit("A", RIGHT).ok();
    assert!(
        otter
            .submit("A", RIGHT)
            .is(429)
            .says("2 submissions a minute")
            .headers
            .contains_key("retry-after")
    );
    heron.submit("A", RIGHT).ok();

    let log_in = |name, password| {
        server
            .stranger()
            .post("/api/login", json!({ "name": name, "password": password }))
    };
    (0..10).for_each(|_| _ = log_in("Otter", "a wrong guess").is(401));
    log_in("otter", PASSWORD).is(429);
    log_in("Heron", PASSWORD).ok();
}

#[test]
fn a_killed_server_judges_what_was_waiting_and_counts_a_retry_once() {
    let desk = contest("limits: {waiting: 3}");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    let seed = server.organiser().get("/api/organiser").ok()["seed"].clone();
    let slow = format!(
        "import time\nif (line := input()) == '1 2': time.sleep(3)\n{}",
        RIGHT.replace("input()", "line")
    );
    let draft = |key, source: &str| json!({ "problem": "A", "language": "python", "source": source, "key": key });
    let drafts = [
        draft("one", &slow),
        draft("two", LEAKY),
        draft("three", RIGHT),
    ];
    let ids = drafts
        .clone()
        .map(|draft| otter.post("/api/submissions", draft).ok()["id"].clone());
    otter
        .submit("A", RIGHT)
        .is(429)
        .says("3 submissions waiting");
    desk.cairn(&["serve", "contest.yaml", "--port", "0"])
        .exits(2)
        .says("another cairn server");
    drop(server);

    let server = Server::start(&desk);
    let otter = Person {
        url: server.url.clone(),
        ..otter
    };
    assert_eq!(
        drafts.map(|draft| otter.post("/api/submissions", draft).ok()["id"].clone()),
        ids
    );
    otter.post("/api/submissions", draft("one", RIGHT)).is(409);
    assert_eq!(
        ids.map(|id| otter.result(&id)["verdict"].clone()),
        ["AC", "WA", "AC"]
    );
    let dashboard = server.organiser().get("/api/organiser").ok();
    assert_eq!(
        (&dashboard["submissions"], &dashboard["seed"]),
        (&json!(3), &seed)
    );
}

#[test]
fn a_submission_cannot_read_the_database_or_the_tests() {
    let desk = contest("");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    let paths =
        ["contest-data/cairn.sqlite", "pebbles/data/secret/zeros.ans"].map(|name| desk.path(name));
    assert!(paths.iter().all(|path| path.exists()));
    let source = format!(
        "for path in {paths:?}:\n  try: open(path); print('read')\n  except OSError: pass\n{RIGHT}"
    );
    assert_eq!(otter.solve("A", &source)["verdict"], "AC");
    desk.cairn(&["serve", "contest.yaml", "--sandbox", "limits"])
        .exits(2)
        .says("--trusted");
}
