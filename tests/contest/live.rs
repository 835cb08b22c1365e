//! What open pages and the event stream learn without asking.

use std::io::{BufRead, BufReader};
use std::time::Duration;

use serde_json::{Value, json};

use super::pages::{assert_no_errors, confirm, log_in, look};
use super::server::{LEAKY, Person, RIGHT, Server, contest};
use crate::common::browser::Browser;

fn announce(organiser: &Person, problem: &str, text: &str) {
    let request = json!({ "problem": problem, "text": text });
    organiser.post("/api/clarifications", request).ok();
}

fn id_of(person: &Person) -> Value {
    person.get("/api/contest").ok()["user"]["id"].clone()
}

/// The data of each event.
fn events(person: &Person) -> impl Iterator<Item = Value> + use<> {
    let request = ureq::get(format!("{}/api/events", person.url))
        .header("authorization", format!("Bearer {}", person.token));
    let patience = Some(Duration::from_secs(180));
    let request = request.config().proxy(None).timeout_global(patience);
    let stream = request.build().call().unwrap().into_body().into_reader();
    let lines = BufReader::new(stream).lines().map(Result::unwrap);
    lines.filter_map(|line| serde_json::from_str(line.strip_prefix("data: ")?).ok())
}

#[test]
fn events_tell_only_of_what_their_watcher_may_see() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (otter, heron, organiser) = (
        server.join("Otter"),
        server.join("Heron"),
        server.organiser(),
    );
    let now = |person: &Person| events(person).next().unwrap();
    let parts =
        |event: &Value| ["contest", "submissions", "scoreboard"].map(|it| event[it].clone());
    assert_eq!(now(&server.stranger())["scoreboard"], Value::Null);

    let mut stream = events(&otter);
    let first = stream.next().unwrap();
    organiser.clock("start");
    stream
        .find(|event| event["contest"] != first["contest"])
        .unwrap();

    // Neither a frozen result nor a private answer moves anything, nor does a preview.
    organiser.clock("freeze");
    heron.solve("A", RIGHT);
    let before = parts(&now(&otter));
    let tag = otter.get("/api/scoreboard").headers["etag"].clone();
    let unchanged = [("if-none-match", tag.to_str().unwrap())];
    heron
        .post("/api/clarifications", json!({ "text": "Why?" }))
        .ok();
    organiser
        .post("/api/clarifications/1/answer", json!({ "text": "So." }))
        .ok();
    desk.write("pebbles/data/secret/zeros.ans", "1\n");
    let rejudge = organiser.post("/api/organiser/rejudges", json!({})).ok();
    let route = format!("/api/organiser/rejudges/{}", rejudge["id"]);
    organiser.wait(&route, |it| it["done"] == 1);
    assert_eq!(parts(&now(&otter)), before);
    organiser.post(&format!("{route}/apply"), json!({})).ok();
    assert_eq!(heron.result(&json!(1))["verdict"], "WA");
    // Only the problem's new version is news.
    assert_eq!(parts(&now(&otter))[1..], before[1..]);
    otter.send("/api/scoreboard", None, &unchanged).is(304);

    otter.solve("A", LEAKY);
    stream
        .find(|it| it["submissions"] != before[1] && it["scoreboard"] != before[2])
        .unwrap();
    otter.send("/api/scoreboard", None, &unchanged).is(200);

    // What is read belongs to the account, and a corrected answer is new again.
    let unread = |person: &Person| person.get("/api/contest").ok()["unread"].clone();
    heron
        .post("/api/clarifications/read", json!({ "until": 1 }))
        .ok();
    assert_eq!([unread(&heron), unread(&otter)], [1, 0]);
    heron.post("/api/clarifications/read", json!({})).ok();
    assert_eq!(unread(&heron), 0);
    let correction = json!({ "text": "No.", "public": true });
    organiser
        .post("/api/clarifications/1/answer", correction)
        .ok();
    assert_eq!([unread(&heron), unread(&otter)], [1, 1]);

    // The stream ends with its session.
    otter.post("/api/logout", json!({})).ok();
    stream.for_each(drop);
}

#[test]
fn a_contestants_pages_follow_the_contest_and_keep_what_is_typed() {
    let desk = contest("upsolving: false");
    let server = Server::start(&desk);
    let (otter, heron, organiser) = (
        server.join("Otter"),
        server.join("Heron"),
        server.organiser(),
    );
    let account = format!("/api/organiser/contestants/{}", id_of(&otter));
    let browser = Browser::start();
    log_in(&browser, &server, "Otter");
    let url = |route| format!("{}{route}", server.url);

    browser.open(&url("/problems/A"));
    browser.wait_for_text("main", "has not started");
    organiser.clock("start");
    browser.wait_for_text("h1", "Counting Pebbles");
    browser.wait_until(r"/^(1:\d\d|2:00) left · Counting Pebbles/.test(document.title)");

    // A correction is in sight, however far down the page is scrolled.
    browser.resize(375, 500);
    browser.fill("#editor textarea", "typed");
    announce(&organiser, "A", "Heaps may be <i>empty</i>.");
    browser.wait_for_text("#news", "Heaps may be <i>empty</i>.");
    browser.wait_until("document.title.startsWith('(1) ')");
    let in_sight = "scrollY > 0 && ['news', 'clock'].every(id => document.getElementById(id).getBoundingClientRect().top >= 0)";
    assert_eq!(browser.run(&format!("return {in_sight}")), true);
    assert_eq!(browser.run("return document.activeElement.value"), "typed");
    look(&browser, "announcement");
    browser.click("#mark-read");
    otter.wait("/api/contest", |it| it["unread"] == 0);
    browser.wait_until("!document.querySelector('.news') && !document.title.startsWith('(')");
    assert!(browser.text(".correction").contains("Heaps may be"));

    // More tabs than a browser has connections. Questions in a hidden one are not read.
    browser.open(&url("/clarifications"));
    browser.fill("#ask textarea", "Half a quest");
    let questions_tab = browser.open_tab(&url("/scoreboard"));
    for _ in 0..5 {
        browser.open_tab(&url("/scoreboard"));
    }
    announce(&organiser, "", "Pizza.");
    browser.wait_for_tab(&["(1) ", "Questions"]);
    assert_eq!(otter.get("/api/contest").ok()["unread"], 1);

    // A link keeps the focus while the scoreboard changes.
    browser.run("document.querySelector('#standings a').focus()");
    heron.solve("A", RIGHT);
    browser.wait_for_text("#standings .first", "1 try");
    assert_eq!(
        browser.run("return document.activeElement.pathname"),
        "/problems/A"
    );

    browser.close_tab(&questions_tab);
    browser.wait_for_text(".note[data-new]", "Pizza.");
    otter.wait("/api/contest", |it| it["unread"] == 0);
    let suspend = |suspended| {
        let request = json!({ "suspended": suspended });
        organiser
            .post(&format!("{account}/suspension"), request)
            .ok()
    };
    suspend(true);
    browser.wait_for_text("main", "has suspended your account");
    suspend(false);
    browser.wait_until("document.querySelector('#ask textarea')?.value === 'Half a quest'");

    otter.solve("A", LEAKY);
    browser.open(&url("/problems/A"));
    organiser.clock("end");
    browser.wait_for_text("#closed", "The contest is over");
    let editor = "return [document.querySelector('#editor textarea').value, document.querySelector('#send').disabled]";
    assert_eq!(browser.run(editor), json!(["typed", true]));
    otter
        .get("/submissions/2")
        .is(200)
        .hides(&["Edit and resubmit"]);
    let bad_address = otter.get("/submissions?user=me");
    bad_address
        .is(400)
        .says("Not a usable address")
        .hides(&["deserialize"]);

    organiser
        .post(&format!("{account}/password"), json!({}))
        .ok();
    browser.wait_for_text("#logged-out", "password was replaced");
    assert_no_errors(&browser);
}

#[test]
fn the_organisers_pages_keep_what_is_typed_and_every_screen_follows_a_reveal() {
    let desk = contest("public_scoreboard: true");
    let server = Server::start(&desk);
    let (otter, organiser) = (server.join("Otter"), server.organiser());
    organiser.clock("start");
    let browser = Browser::start();
    log_in(&browser, &server, "organiser");
    let url = |route| format!("{}{route}", server.url);

    // A draft under one question holds back neither another's answer, nor its own in silence.
    for text in ["One?", "Two?"] {
        otter
            .post("/api/clarifications", json!({ "text": text }))
            .ok();
    }
    browser.open(&url("/clarifications"));
    browser.fill("#note-1 textarea", "A draft");
    browser.fill("#note-2 textarea", "Yes.");
    browser.click("#note-2 [name=public]");
    browser.wait_for_text("#note-2", "Answered to everyone");
    organiser
        .post("/api/clarifications/1/answer", json!({ "text": "First." }))
        .ok();
    browser.wait_for_text("#note-1", "First.");
    let draft = "return document.querySelector('[data-outdated] textarea').value";
    assert_eq!(browser.run(draft), "A draft");
    browser.click("[data-outdated] button");
    browser.answer_dialog(false);

    browser.open(&url("/organiser"));
    browser.fill("[name=minutes]", "25");
    confirm(&browser, "form[action$='/password'] button");
    browser.wait_for_text("#people [role=alert]", "The new password is");
    let names = (1..=55).map(|number| format!("A team with a long name {number:02}"));
    let teams = Vec::from_iter(names.map(|name| server.join(&name)));
    organiser.clock("freeze");
    browser.wait_for_text("#controls", "is frozen");
    browser.wait_for_text("#people", "name 55");
    let owner = "return document.querySelector('#people [role=alert]').closest('tr').innerText";
    assert!(browser.run(owner).as_str().unwrap().contains("Otter"));
    confirm(&browser, "#extend");
    organiser.wait("/api/contest", |it| it["duration_ms"] == 145 * 60_000);
    browser.click("form[action$='/suspension'] button");
    browser.answer_dialog(false);

    // A stranger's screen turns to the page of the revealed cell, and scrolls to it.
    for team in [&teams[0], &teams[44], &teams[54]] {
        team.solve("A", LEAKY);
    }
    organiser.clock("end");
    browser.click("#log-out");
    browser.wait_for_text("#login", "Log in");
    browser.follow("Scoreboard");
    browser.wait_for_text("#paging", "Page 1 of 2");
    assert_eq!(browser.texts("#standings tbody tr").len(), 50);
    for name in ["name 55", "name 45"] {
        organiser.post("/api/organiser/reveal", json!({})).ok();
        browser.wait_for_text("tr:has([data-revealed])", name);
        let cell = "document.querySelector('[data-revealed]').getBoundingClientRect()";
        browser.wait_until(&format!("{cell}.top > 0 && {cell}.bottom < innerHeight"));
    }
    look(&browser, "paged");
    browser.fill("[name=find]", "OTT\n");
    browser.wait_until("document.querySelectorAll('#standings tbody tr').length === 1");
    let rows = |query| organiser.get(query).ok()["rows"].as_array().unwrap().len();
    assert_eq!(
        [rows("/api/scoreboard"), rows("/api/scoreboard?page=2")],
        [56, 6]
    );
    teams[54].get("/scoreboard?page=1").says(r#"class="me""#);
    assert_no_errors(&browser);
}
