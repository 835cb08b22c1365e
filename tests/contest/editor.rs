//! The editor, its drafts and its trial runs, in a real browser.

use rustix::process::Signal;
use serde_json::json;

use super::pages::{assert_no_errors, confirm, log_in, look};
use super::server::{RIGHT, Server, contest};
use crate::common::browser::Browser;

const SOURCE: &str = "#editor textarea";
const TAB: &str = "\u{E004}";
const SHIFT: &str = "\u{E008}";
const CONTROL: &str = "\u{E009}";
const ESCAPE: &str = "\u{E00C}";
const LEFT: &str = "\u{E012}";
/// Lets go of Shift and Control.
const RELEASE: &str = "\u{E000}";

#[track_caller]
fn holds(browser: &Browser, source: &str) {
    let field = format!("document.querySelector('{SOURCE}')");
    browser.wait_until(&format!("{field}?.value === {}", json!(source)));
}

fn faulty_lines(browser: &Browser) -> Vec<String> {
    browser.texts("#editor .faulty")
}

#[test]
fn code_is_written_tried_and_never_lost_in_the_page() {
    let desk = contest("");
    let server = Server::start(&desk);
    let otter = server.join("Otter");
    server.organiser().clock("start");
    let browser = Browser::start();
    log_in(&browser, &server, "Otter");
    let problem = format!("{}/problems/A", server.url);
    browser.open(&problem);

    // Tab and Enter indent, a brace steps back, and Escape lets the keyboard out.
    browser.click("#submit option[value=c]");
    let keys =
        format!("{TAB}{SHIFT}{TAB}{RELEASE}int main(void) {{\nint a = 1; // <b>\nreturn oops;\n}}");
    browser.press(SOURCE, &keys);
    let broken = "int main(void) {\n    int a = 1; // <b>\n    return oops;\n}";
    holds(&browser, broken);
    browser.press(SOURCE, TAB);
    holds(&browser, &format!("{broken}   "));
    browser.press(SOURCE, &format!("{CONTROL}z{RELEASE}"));
    browser.wait_until(&format!(
        "!document.querySelector('{SOURCE}').value.endsWith(' ')"
    ));
    browser.press(SOURCE, &format!("{CONTROL}{SHIFT}z{RELEASE}{ESCAPE}{TAB}"));
    assert_eq!(browser.run("return document.activeElement.id"), "send");
    assert_eq!(browser.texts("#editor .token-keyword"), ["return"]);
    assert_eq!(browser.texts("#editor .token-comment"), ["// <b>"]);
    assert_eq!(browser.texts("#editor pre > span").len(), 4);

    let width = || {
        browser
            .run("return document.querySelector('#editor').clientWidth")
            .as_i64()
    };
    let before = width();
    browser.press("#divider", LEFT);
    assert!(width() > before);

    // A compiler's error is marked, and moves with its line.
    browser.click("#run-samples");
    browser.wait_for_text("#line-errors", "Line 3");
    assert_eq!(faulty_lines(&browser), ["return oops;"]);
    look(&browser, "editor-error");
    browser.run(&format!(
        "const it = document.querySelector('{SOURCE}'); it.focus(); it.setSelectionRange(0, 0)"
    ));
    browser.press(SOURCE, "\n");
    browser.wait_for_text("#line-errors", "Line 4");
    assert_eq!(faulty_lines(&browser), ["return oops;"]);

    // A file asks before it replaces the draft, which is kept either way.
    let draft = format!("\n{broken}   ");
    desk.write("a.py", RIGHT);
    let open_file = |answer| {
        browser.press("#upload", desk.path("a.py").to_str().unwrap());
        browser.answer_dialog(answer);
    };
    open_file(false);
    holds(&browser, &draft);
    open_file(true);
    holds(&browser, RIGHT);
    assert_eq!(browser.text("#drafts summary"), "Other drafts (1)");
    assert_eq!(faulty_lines(&browser), [""; 0]);

    browser.click("#run-samples");
    browser.wait_for_text("#trial", "Samples passed");
    browser.click("#own-input summary");
    browser.fill("#own-input textarea", &format!("20 22{CONTROL}\u{E007}"));
    browser.wait_for_text("#trial .output", "42");
    look(&browser, "editor-run");
    assert_eq!(otter.get("/api/submissions").ok()["submissions"], json!([]));

    // A server that hangs is reported, and the retry counts once.
    server.signal(Signal::STOP);
    browser.click("#send");
    browser.wait_for_text("#submit [role=alert]", "did not answer");
    server.signal(Signal::CONT);
    browser.click("#send");
    browser.wait_for_text("#verdict", "Accepted");
    assert_eq!(browser.texts(".source .token-type").len(), 5);
    assert!(browser.text(".facts").contains("A. Counting Pebbles"));
    assert!(browser.text(".facts").contains("Python"));
    otter.get("/api/submissions/2").is(404);

    // A fix outlasts a reload, Back, and the earlier submission.
    browser.resize(375, 700);
    browser.follow("Edit and resubmit");
    holds(&browser, RIGHT);
    browser.wait_until("document.querySelector('#editor').getBoundingClientRect().top < 400");
    browser.resize(1200, 800);
    browser.press(SOURCE, "# fix");
    let fixed = format!("{RIGHT}# fix");
    browser.refresh();
    holds(&browser, &fixed);
    browser.follow("Submissions");
    browser.back();
    holds(&browser, &fixed);
    browser.follow("#1");
    browser.follow("Edit and resubmit");
    browser.answer_dialog(false);
    holds(&browser, &fixed);

    // A second tab starts from the draft, and neither overwrites the other, even once closed.
    let first_tab = browser.open_tab(&problem);
    holds(&browser, &fixed);
    browser.press(SOURCE, " two");
    browser.close_tab(&first_tab);
    holds(&browser, &fixed);
    browser.press(SOURCE, " one");
    browser.wait_for_text("#drafts summary", "(2)");
    browser.click("#drafts summary");
    look(&browser, "editor-drafts");
    confirm(&browser, "#drafts li button");
    holds(&browser, &format!("{fixed} two"));
    browser.click("#drafts li:last-child button");
    browser.answer_dialog(true);
    holds(&browser, &draft);

    // The coloured copy stays under a source that is scrolled to its far corner.
    desk.write(
        "a.py",
        format!("{}# {}", "x = '石'\n".repeat(300), "long\t".repeat(60)),
    );
    open_file(true);
    browser.wait_until("document.querySelectorAll('#editor pre > span').length === 301");
    browser.press(SOURCE, "end");
    let scrolled =
        "[...document.querySelector('#editor').children].map(it => [it.scrollLeft, it.scrollTop])";
    browser.wait_until(&format!(
        "(([a, b]) => b[0] > 0 && b[1] > 0 && a.join() === b.join())({scrolled})"
    ));
    look(&browser, "editor-long");
    assert_no_errors(&browser);

    drop(server);
    browser.wait_until("!document.querySelector('#offline').hidden");
}
