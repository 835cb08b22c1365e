//! The report, in a real browser.

use super::class::program;
use super::*;
use crate::common::browser::Browser;

#[test]
fn the_report_sorts_filters_and_shows_every_name_as_text() {
    let desk = desk();
    let hostile =
        "# </pre></script><script>alert(1)</script>\nprint('<img/src=x/onerror=alert(2)>')\n";
    desk.write("class/<script>.py", hostile)
        .write("class/bo #1?.py", NEARLY)
        .write("class/\"'><svg onload=alert(3)>.txt", "");
    desk.write("class/Zoë.py", program("py", 1, "a + b", false))
        .write("class/anwar.py", program("py", 1, "a + b", true));
    desk.grade(&[
        "tests",
        "class",
        "--per-test",
        "--title",
        "</title><script>alert(4)</script>",
    ])
    .exits(0);
    let browser = Browser::start();
    browser.open_file(&desk.path("out/index.html"));
    let names = || browser.texts("#marks tbody td:first-child");
    assert_eq!(
        names(),
        [
            "anwar",
            "bo #1?",
            "<script>",
            "\"'><svg onload=alert(3)>",
            "Zoë"
        ]
    );
    assert_eq!(browser.text("h1"), "</title><script>alert(4)</script>");
    assert_eq!(browser.texts("#spread b"), ["1", "1", "2"]);
    assert_eq!(
        browser.texts("#hardest tr:first-child td"),
        ["3", "-7654 1", "", "2 of 4"]
    );
    browser.screenshot("grade-index");

    browser.click("#marks th:last-child button");
    assert_eq!(
        browser.texts("#marks td.number"),
        ["–", "0", "66.67", "100", "100"]
    );
    browser.click("#marks th:last-child button");
    assert_eq!(names()[..3], ["anwar", "Zoë", "bo #1?"]);
    browser.fill("#filter", "zoe");
    assert_eq!(names(), ["Zoë"]);
    browser.fill("#filter", "nobody");
    assert!(browser.text("#no-match").contains("fits “nobody”"));
    browser.fill("#filter", "wa");
    assert_eq!(names(), ["bo #1?", "<script>"]);
    browser.follow("bo #1?");
    browser.wait_for_text("h1", "bo #1?");
    browser.back();
    // The browser may put the box's text back before the page's script has run.
    browser.wait_until(
        "document.readyState === 'complete' && document.querySelector('#filter')?.value === 'wa'",
    );
    assert_eq!(names(), ["bo #1?", "<script>"]);
    browser.refresh();
    assert_eq!(names(), ["bo #1?", "<script>"]);
    browser.fill("#filter", "<SCR");
    assert_eq!(names(), ["<script>"]);

    browser.follow("<script>");
    assert_eq!(browser.text("h1"), "<script>");
    assert_eq!(
        browser.texts(".listing code"),
        hostile.lines().collect::<Vec<_>>()
    );
    assert_eq!(
        [browser.text("ins"), browser.text("del")],
        ["3", "<img/src=x/onerror=alert(2)>"]
    );
    assert_eq!(browser.texts(".tests .badge"), ["WA"; 3]);
    assert_eq!(
        browser.run("return document.querySelectorAll('script, img').length"),
        0
    );
    browser.screenshot("grade-student");

    browser.follow("←");
    browser.follow("bo #1?");
    assert_eq!(browser.text(".failure h3"), "First failure: 3");
    assert_eq!(browser.texts(".failure .prose code"), ["-7653", "7655"]);
    browser.follow("←");
    browser.follow("Side by side");
    assert_eq!(browser.texts(".pair h2 a"), ["anwar", "Zoë"]);
    let lefts =
        browser.run("return [...document.querySelectorAll('.card')].map(card => card.offsetLeft)");
    assert!(
        lefts[0].as_i64() < lefts[1].as_i64(),
        "not side by side: {lefts}"
    );
    assert!(
        browser
            .texts(".card:first-child mark")
            .concat()
            .contains("left")
    );
    browser.screenshot("grade-pair");

    browser.resize(390, 800);
    for page in ["index.html", "students/bo-1.html", "pairs/1.html"] {
        browser.open_file(&desk.path("out").join(page));
        assert_eq!(
            browser.run("return document.documentElement.scrollWidth <= innerWidth"),
            true,
            "{page} overflows"
        );
    }
    assert_eq!(browser.errors(), [""; 0]);
}
