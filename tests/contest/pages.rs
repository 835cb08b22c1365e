//! The pages, in a real browser. Set CAIRN_SCREENSHOTS to a folder to keep a picture of each.

use serde_json::json;

use super::server::{CODE, FRAGILE, HIDDEN, LEAKY, PASSWORD, RIGHT, Server, contest};
use crate::common::Desk;
use crate::common::browser::Browser;

/// Checks that the page fits a phone, and takes its pictures.
pub fn look(browser: &Browser, name: &str) {
    browser.screenshot(&format!("web-{name}"));
    browser.prefer_dark(true);
    browser.resize(375, 900);
    browser.screenshot(&format!("web-{name}-phone"));
    assert_eq!(
        browser.run("return document.documentElement.scrollWidth <= innerWidth"),
        true,
        "{name} overflows"
    );
    browser.prefer_dark(false);
    browser.resize(1200, 800);
}

fn submit(browser: &Browser, source: &str, verdict: &str) {
    browser.click("#submit option[value=python]");
    browser.fill("#submit textarea", source);
    browser.click("#send");
    browser.wait_for_text("#verdict", verdict);
}

pub fn confirm(browser: &Browser, button: &str) {
    browser.click(button);
    browser.answer_dialog(true);
}

pub fn log_in(browser: &Browser, server: &Server, name: &str) {
    browser.open(&server.url);
    browser.fill("#login [name=name]", name);
    browser.fill("#login [name=password]", &format!("{PASSWORD}\n"));
    browser.wait_for_text(".account", "Log out");
}

/// Waits until the scoreboard lists these names and solve counts, in order.
fn standings(browser: &Browser, rows: &str) {
    let row = "row => row.cells[1].innerText + ' ' + row.cells[2].innerText";
    browser.wait_until(&format!(
        "[...document.querySelectorAll('#standings tbody tr')].map({row}).join(', ') === {rows:?}"
    ));
}

/// Refusals that the test asks for are logged too; anything else is a script or policy error.
pub fn assert_no_errors(browser: &Browser) {
    let errors: Vec<_> = browser
        .errors()
        .into_iter()
        .filter(|error| !error.contains("status of 40"))
        .collect();
    assert_eq!(errors, [""; 0]);
}

#[test]
fn a_whole_contest_is_played_in_the_browser() {
    let desk = contest("");
    let server = Server::start(&desk);
    let (otter, organiser) = (Browser::start(), Browser::start());
    let open = |browser: &Browser, route: &str| browser.open(&format!("{}{route}", server.url));

    // Join.
    open(&otter, "/scoreboard");
    otter.fill("#join [name=code]", "a wrong code");
    otter.fill("#join [name=name]", "<b>Otter</b>");
    otter.fill("#join [name=password]", PASSWORD);
    otter.click("#join button");
    otter.wait_for_text("#join [role=alert]", "not the join code");
    look(&otter, "welcome");
    otter.fill("#join [name=code]", CODE);
    otter.click("#join button");
    otter.wait_for_text("h1", "You’re in");
    look(&otter, "waiting");
    let heron = server.join("Heron");

    log_in(&organiser, &server, "organiser");
    organiser.follow("Organiser");
    confirm(&organiser, "#start");
    organiser.wait_for_text("#controls", "Running");

    // Read: the problems arrive by themselves.
    otter.wait_for_text("#problems", "Counting Pebbles");
    otter.follow("Counting Pebbles");
    otter.wait_until("document.querySelector('.statement img')?.naturalWidth === 90");
    assert_eq!(
        otter.run("return document.querySelector('.statement msup') instanceof MathMLElement"),
        true
    );
    otter.click("[data-copy]");
    otter.wait_for_text("[data-copy]", "Copied");
    look(&otter, "problem");

    // Fail, then pass.
    submit(&otter, LEAKY, "Wrong answer");
    assert!(otter.text("#failure").contains("hidden") && !otter.text("body").contains(HIDDEN));
    look(&otter, "rejected");
    otter.follow("Edit and resubmit");
    otter.wait_until("document.querySelector('#submit textarea')?.value.includes('sys.stderr')");
    submit(&otter, FRAGILE, "Accepted");
    assert_eq!(otter.texts(".tests .good").len(), 3);
    heron.solve("A", RIGHT);
    otter.follow("Scoreboard");
    standings(&otter, "Heron 1, <b>Otter</b> 1");

    // Ask, and be answered.
    otter.follow("Questions");
    otter.fill("#ask textarea", "Is <i>zero</i> a heap?");
    otter.click("#ask button");
    otter.wait_for_text("#notes", "Not answered yet");
    open(&organiser, "/clarifications");
    look(&organiser, "questions");
    organiser.fill("#note-1 textarea", "It is.");
    organiser.click("#note-1 [name=public]");
    organiser.wait_for_text("#note-1", "Answered to everyone");
    otter.wait_for_text("#notes", "It is.");
    assert!(otter.text("#notes").contains("<i>zero</i>"));

    // Freeze, and solve from a file while frozen.
    organiser.follow("Organiser");
    look(&organiser, "organiser");
    confirm(&organiser, "#freeze");
    organiser.wait_for_text("#controls", "is frozen");
    open(&otter, "/problems/B");
    desk.write("b.py", [b"# caf\xe9\r\n", RIGHT.as_bytes()].concat());
    otter.press("#upload", desk.path("b.py").to_str().unwrap());
    otter.wait_until("document.querySelector('#submit textarea').value.startsWith('# café')");
    otter.click("#send");
    otter.wait_for_text("#verdict", "Accepted");
    heron.solve("B", LEAKY);
    otter.follow("Submissions");
    look(&otter, "submissions");
    otter.follow("Scoreboard");
    standings(&otter, "Heron 1, <b>Otter</b> 1");
    assert_eq!(otter.texts("#standings .wait").len(), 2);
    look(&otter, "frozen");

    // Reveal, from the bottom up.
    confirm(&organiser, "#end");
    organiser.wait_for_text("#controls", "Go to the reveal");
    organiser.follow("Go to the reveal");
    organiser.click("#reveal-next");
    standings(&organiser, "<b>Otter</b> 2, Heron 1");
    assert_eq!(organiser.texts("#standings .wait").len(), 1);
    look(&organiser, "reveal");
    organiser.click("#reveal-next");
    otter.wait_for_text("h1", "Final standings");
    standings(&otter, "<b>Otter</b> 2, Heron 1");
    assert_eq!(otter.texts("#chart .legend li"), ["<b>Otter</b>", "Heron"]);
    look(&otter, "final");
    otter.resize(375, 900);
    let fits = "it => it.scrollWidth <= it.clientWidth";
    let all_fit =
        format!("return [...document.querySelectorAll('#standings-frame, #chart')].every({fits})");
    assert_eq!(otter.run(&all_fit), true);
    otter.resize(1200, 800);

    // Rejudge with a new test, which Otter's A fails.
    desk.write("pebbles/data/secret/minus.in", "-1 1\n")
        .write("pebbles/data/secret/minus.ans", "0\n");
    organiser.follow("Organiser");
    organiser.click("#rejudge option[value=A]");
    organiser.click("#rejudge button");
    organiser.wait_for_text("#preview", "1 of 3 results would change");
    assert!(
        organiser.text("#changes").contains("secret/minus")
            && organiser.text("#moves").contains("2 → 1")
    );
    look(&organiser, "rejudge");
    assert_eq!(heron.standings()[0], "1 <b>Otter</b> 2");
    organiser.click("#apply");
    otter.wait_until("document.querySelectorAll('#standings .bad').length === 2");

    otter.follow("Problems");
    look(&otter, "problems");
    heron.solve("B", RIGHT);
    heron.get("/").says("Solved after the end");
    let problems = heron.get("/api/problems").ok()["problems"].clone();
    assert_eq!(
        [&problems[0]["upsolved"], &problems[1]["upsolved"]],
        [false, true]
    );
    open(&otter, "/organiser");
    otter.wait_for_text("main", "Only the organiser");
    look(&otter, "refused");
    otter.click("#log-out");
    otter.wait_for_text("#login", "Log in");
    assert_no_errors(&otter);
    assert_no_errors(&organiser);
}

#[test]
fn practice_needs_no_account_and_shows_the_diff_and_a_shrunk_input() {
    let desk = Desk::new();
    let server = Server::with(&desk, &[]);
    server.stranger().get("/api/health").ok();
    let browser = Browser::start();
    desk.write("sum.py", RIGHT);
    desk.cairn(&["judge", "a-plus-b", "sum.py"]).exits(0);
    browser.open(&server.url);
    assert!(
        browser
            .text("tr:has([href$='/a-plus-b'])")
            .contains("Solved")
    );
    look(&browser, "practice");
    browser.click("a[href='/problems/stone-row']");
    for (language, offered) in [("c", false), ("python", true)] {
        browser.click(&format!("#submit option[value={language}]"));
        let hint =
            "return document.querySelector('#editor textarea').placeholder.includes('function')";
        assert_eq!(browser.run(hint), offered);
    }
    browser.click("#starter");
    browser
        .wait_until("document.querySelector('#submit textarea').value.includes('class Solution')");
    look(&browser, "practice-problem");

    // Right on short rows only, so that the test that fails it is too long to read.
    let source = r#"#include <stdio.h>
int n, p[20], best[20];
int main(void) {
    if (scanf("%d", &n) != 1 || n > 20) return puts("maybe") < 0;
    for (int i = 0; i < n && scanf("%d", &p[i]) == 1; i++) best[i] = p[i];
    for (int size = 1; size < n; size++)
        for (int i = 0; i + size < n; i++) {
            int left = p[i] - best[i + 1], right = p[i + size] - best[i];
            best[i] = left > right ? left : right;
        }
    puts(best[0] > 0 ? "true" : "false");
}"#;
    let draft = json!({ "problem": "stone-row", "language": "c", "source": source });
    let id = server.stranger().post("/api/submissions", draft).ok()["id"].clone();
    browser.open(&format!("{}/submissions/{id}", server.url));
    assert_eq!(server.stranger().result(&id)["score"], 20.0);
    browser.wait_for_text("#shrunk", "maybe");
    assert_eq!(browser.text("#failure mark.bad"), "maybe");
    assert!(browser.text("#failure h2").starts_with("Test secret/"));
    assert!(browser.text("#shrunk pre").len() < browser.text("#failure pre").len());
    look(&browser, "practice-result");
    desk.cairn(&["list"]).says("tried 20/100");
    assert_no_errors(&browser);
}

#[test]
#[cfg(feature = "analysis")]
fn practice_hunts_an_accepted_submission_and_shows_the_find() {
    let desk = Desk::new();
    let server = Server::with(&desk, &[]);
    let visitor = server.stranger();
    // A hunt's time is wall time, so on a busy machine only its first round is sure to run.
    // That round lists small values from -15 up, and no test has this pair.
    let source = "#include <stdio.h>\nint main(void) { long a, b; scanf(\"%ld %ld\", &a, &b);\n\
        printf(\"%ld\\n\", a == -15 && b == -12 ? 0 : a + b); }";
    let draft = json!({ "problem": "a-plus-b", "language": "c", "source": source });
    let id = visitor.post("/api/submissions", draft).ok()["id"].clone();
    let browser = Browser::start();
    browser.open(&format!("{}/submissions/{id}", server.url));
    browser.wait_for_text("#hunt", "-15 -12");
    look(&browser, "practice-hunt");
    let shown = visitor.result(&id);
    assert_eq!(shown["verdict"], "AC");
    assert_eq!(shown["hunt"]["failure"]["verdict"], "WA");
    assert_no_errors(&browser);
}

#[test]
fn a_plain_folders_sample_is_judged_first_and_its_failure_is_shown() {
    let desk = Desk::new();
    let rules = format!("duration: 1h\njoin_code: {CODE}\nproblems: [sums]\n");
    desk.write("contest.yaml", rules);
    for name in ["1", "sample1"] {
        desk.write(format!("sums/{name}.in"), "1 2\n")
            .write(format!("sums/{name}.ans"), "3\n");
    }
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    otter.solve("A", "print('<four>')");
    let page = otter.get("/submissions/1");
    page.says("Test sample1: wrong answer")
        .says("Expected, at line 1");
    page.says("<code>&#60;four&#62;</code>").hides(&["`"]);
}
