//! The organiser's and judges' pages, in a real browser.

use serde_json::json;

use super::clock::let_hours_pass;
use super::ghosts::ranklist;
use super::pages::{assert_no_errors, confirm, log_in, look};
use super::server::{LEAKY, PASSWORD, RIGHT, Server, contest, contest_of_teams};
use crate::common::browser::Browser;

#[test]
fn a_contest_of_teams_is_run_from_its_pages() {
    let desk = contest_of_teams("");
    let server = Server::start(&desk);
    server.organiser().clock("start");
    drop(server);
    let_hours_pass(&desk);
    let server = Server::start(&desk);
    let (otter, heron) = (server.log_in("otter"), server.log_in("heron"));
    let browser = Browser::start();
    let open = |route: &str| browser.open(&format!("{}{route}", server.url));
    log_in(&browser, &server, "organiser");

    // Resume after the outage, add too much, and take it back.
    open("/organiser");
    browser.wait_for_text("#controls", "still down at the end");
    look(&browser, "organiser-outage");
    confirm(&browser, "#resume");
    browser.wait_for_text("#controls", "Running");
    browser.fill("[name=minutes]", "250");
    confirm(&browser, "#extend");
    browser.wait_for_text("#controls", "You added 4 h 10 min");
    look(&browser, "organiser-teams");
    confirm(&browser, "#undo");
    browser.wait_until("!document.querySelector('#undo')");

    // Each step of a suspension asks first.
    confirm(&browser, "#suspension-3 button");
    browser.wait_for_text("#account-3", "Suspended");
    browser.click("#suspension-3 button");
    browser.answer_dialog(false);
    heron.get("/api/problems").is(403);
    confirm(&browser, "#suspension-3 button");
    browser.wait_until("!document.querySelector('#account-3 .bad')");

    open("/organiser");
    browser.follow("Print passwords");
    browser.wait_for_text(".slip", PASSWORD);
    assert_eq!(
        browser.texts(".slip h2"),
        ["Otters", "<b>Herons</b>", "Judge Owl"]
    );
    look(&browser, "passwords");

    // Filters combine.
    otter.solve("A", LEAKY);
    otter.solve("A", RIGHT);
    heron.solve("A", LEAKY);
    open("/submissions");
    browser.click("#filter option[value=WA]");
    browser.click("#filter button");
    browser.wait_until("document.querySelectorAll('#list tbody tr').length === 2");
    browser.follow("Otters");
    browser.wait_for_text("#filter", "one contestant");
    assert_eq!(browser.texts("#list tbody td:first-child"), ["#1"]);
    look(&browser, "submissions-filtered");

    open("/scoreboard");
    assert_eq!(
        browser.texts("#standings .who small"),
        ["River College", "Marsh School"]
    );
    look(&browser, "scoreboard-teams");
    browser.follow("Seniors");
    browser.wait_for_text("#categories .primary", "Seniors");
    assert_eq!(browser.texts("#standings tbody .number"), ["1"]);

    // Answer, publish, correct and withdraw.
    otter
        .post("/api/clarifications", json!({ "text": "Empty heaps?" }))
        .ok();
    open("/clarifications");
    browser.fill("#answer-1 textarea", "Never.\n\"Really\".");
    browser.click("#answer-1 .primary");
    browser.wait_for_text("#note-1", "Answered privately");
    confirm(&browser, "#publish-1");
    browser.wait_for_text("#note-1", "Answered to everyone");
    heron
        .get("/api/clarifications")
        .says(r#""Never.\n\"Really\".""#);
    browser.click("#note-1 summary");
    browser.fill("#note-1 textarea", "Sometimes.");
    look(&browser, "answer-corrected");
    confirm(&browser, "#correct-1");
    browser.wait_for_text("#note-1 > .lines", "Sometimes.");
    heron.get("/api/clarifications").says("Sometimes.");
    confirm(&browser, "#withdraw-1");
    browser.wait_for_text("#note-1", "Withdrawn");
    heron.get("/api/clarifications").hides(&["Sometimes."]);

    // A change on disk is previewed and discarded, then applied.
    desk.write("pebbles/data/secret/zeros.ans", "1\n");
    for (button, outcome) in [("#discard", "Discarded"), ("#apply", "Applied")] {
        assert_eq!(otter.standings()[0], "1 Otters 1");
        open("/organiser");
        browser.click("#rejudge-changed button");
        browser.wait_for_text("#preview", "1 of 3 results would change");
        assert!(
            browser
                .text("#preview .notice")
                .contains("would go to version 2")
        );
        look(&browser, "rejudge-version");
        browser.click(button);
        browser.wait_for_text("#preview", outcome);
    }
    assert_eq!(otter.standings()[1], "1 Otters 0");

    open("/organiser");
    confirm(&browser, "#end");
    browser.wait_for_text("#controls", "Finalise");
    confirm(&browser, "#finalise");
    browser.wait_for_text("#controls", "The results are final");
    assert_no_errors(&browser);

    let desk = contest("clock: personal\nghosts: past.srk.json");
    desk.write("past.srk.json", ranklist().to_string());
    let server = Server::start(&desk);
    server.join("Otter").post("/api/start", json!({})).ok();
    log_in(&browser, &server, "Otter");
    browser.open(&format!("{}/scoreboard", server.url));
    browser.wait_for_text("#standings tbody tr", "<i>Swifts</i> ghost");
    assert_eq!(browser.texts("#standings tbody .total b"), ["1", "0", "0"]);
    look(&browser, "ghosts");
}
